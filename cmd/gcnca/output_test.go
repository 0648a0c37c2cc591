//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func TestFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink("target", link)); err != nil {
		t.Fatal(err)
	}
	want := func(text string) {
		t.Helper()
		got, _ := os.ReadFile(target)
		entries, _ := os.ReadDir(dir)
		if string(got) != text || len(entries) != 2 {
			t.Fatalf("the file holds %.20q among %d files, want %q among 2", got, len(entries), text)
		}
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for _, end := range []func() error{
		func() error { return errors.New("broken") },
		func() error { interrupt(); return nil },
	} {
		err := writeFile(ctx, link, func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 2*holdBack))
			return end()
		})
		if err == nil {
			t.Fatal("no error")
		}
		want("old")
	}

	if err := writeFile(t.Context(), link, writeNew); err != nil {
		t.Fatal(err)
	}
	want("new")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
		t.Errorf("permissions became %v", info.Mode())
	}

	// A link to a file that is not there yet.
	if err := errors.Join(os.Remove(target), writeFile(t.Context(), link, writeNew)); err != nil {
		t.Fatal(err)
	}
	want("new")
}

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
