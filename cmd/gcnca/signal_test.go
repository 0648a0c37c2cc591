//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The input is a named pipe, so the signal comes while the command surely runs.
func TestSignalLeavesTheOldOutput(t *testing.T) {
	for command, sig := range map[string]syscall.Signal{
		"analyze": syscall.SIGINT, "compare": syscall.SIGINT, "crosscheck": syscall.SIGTERM, "asm": syscall.SIGHUP,
	} {
		if signal.Ignored(sig) && sig == syscall.SIGHUP {
			continue // under nohup
		}
		dir := t.TempDir()
		input, output := filepath.Join(dir, "in.s"), filepath.Join(dir, "out")
		var stderr strings.Builder
		cmd := exec.Command("gcnca", command, input, "-o", output)
		cmd.Stderr = &stderr
		if err := errors.Join(syscall.Mkfifo(input, 0o600), os.WriteFile(output, []byte("old"), 0o600), cmd.Start()); err != nil {
			t.Fatal(err)
		}
		pipe, err := os.OpenFile(input, os.O_WRONLY, 0)
		err = errors.Join(err, cmd.Process.Signal(sig), cmd.Wait(), pipe.Close())
		kept, _ := os.ReadFile(output)
		files, _ := os.ReadDir(dir)
		if cmd.ProcessState.ExitCode() != 130 || stderr.String() != "gcnca: interrupted\n" || string(kept) != "old" || len(files) != 2 {
			t.Errorf("%s: %v, message %q, output %q among %d files", command, err, &stderr, kept, len(files))
		}
	}
}
