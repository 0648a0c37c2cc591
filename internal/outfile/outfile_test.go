//go:build unix

package outfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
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
		err := Write(ctx, link, func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 2*holdBack))
			return end()
		})
		if err == nil {
			t.Fatal("no error")
		}
		want("old")
	}

	if err := Write(t.Context(), link, writeNew); err != nil {
		t.Fatal(err)
	}
	want("new")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
		t.Errorf("permissions became %v", info.Mode())
	}

	// A link to a file that is not there yet.
	if err := errors.Join(os.Remove(target), Write(t.Context(), link, writeNew)); err != nil {
		t.Fatal(err)
	}
	want("new")
}
