//go:build unix

package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestInterruptEndsWorkThatIgnoresIt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := untilInterrupted(ctx, func() error {
		interrupt()
		<-t.Context().Done()
		return nil
	})
	var stderr strings.Builder
	if status := report(&stderr, err); status != 130 || stderr.String() != "gcnca: interrupted\n" {
		t.Errorf("status %d, message %q", status, &stderr)
	}
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.Command("gcnca", "machines") // TestMain puts it on the path
	cmd.Stdout, cmd.Stderr = writer, &stderr
	err = errors.Join(reader.Close(), cmd.Run(), writer.Close())
	if cmd.ProcessState.ExitCode() != 141 || !strings.Contains(stderr.String(), "closed the pipe") {
		t.Errorf("%v, message %q", err, &stderr)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		if !strings.Contains(cmd.Example, "gcnca "+cmd.Name()) || cmd.Short == "" {
			t.Errorf("%s lacks a summary or an example", cmd.Name())
		}
	}
}
