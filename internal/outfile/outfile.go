// Package outfile writes output so that a failure or an interrupt leaves no
// half-written file.
package outfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Write writes a file whole or not at all.
func Write(ctx context.Context, path string, render func(io.Writer) error) error {
	var files Set
	defer files.Discard()
	if err := files.Add(ctx, path, render); err != nil {
		return err
	}
	return files.Commit()
}

// A Set holds files that are written but not yet in place, so that a full
// disk or an interrupt cannot leave some of them new and some old.
type Set []pendingFile

type pendingFile struct {
	temporary    *os.File
	path, target string // as the user gave it, and with links followed
}

// Add writes a temporary file beside path. It keeps an old file's permissions
// and follows symbolic links. Devices and pipes are written in place, at once.
func (s *Set) Add(ctx context.Context, path string, render func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Error(path, err)
	}
	if old != nil {
		// Opening also refuses a folder and a read-only file, as a shell would.
		out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return Error(path, err)
		}
		if !old.Mode().IsRegular() || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") {
			return cmp.Or(Stream(ctx, path, out, render), Error(path, out.Close()))
		}
		if err := out.Close(); err != nil {
			return Error(path, err)
		}
	}
	target := followLinks(path)
	out, err := unfinished.create(target)
	if err != nil {
		return Error(path, err)
	}
	*s = append(*s, pendingFile{out, path, target})
	if old != nil {
		// Some file systems have no permissions to set, which is no reason to fail.
		_ = out.Chmod(old.Mode().Perm())
	}
	if err := Stream(ctx, path, out, render); err != nil {
		return err
	}
	return Error(path, cmp.Or(out.Sync(), out.Close(), ctx.Err()))
}

// Commit puts the files in place. Call it only if every Add succeeded.
func (s *Set) Commit() error {
	for _, f := range *s {
		if err := os.Rename(f.temporary.Name(), f.target); err != nil {
			return Error(f.path, err)
		}
	}
	return nil
}

// Discard removes what Commit has not put in place.
func (s *Set) Discard() {
	for _, f := range *s {
		unfinished.discard(f.temporary)
	}
}

// followLinks returns the file that path stands for, which need not exist yet.
// The caller's Stat has ruled out a cycle. No path is cleaned, because ".."
// after a linked folder does not undo that folder.
func followLinks(path string) string {
	for range 255 {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(link) {
			link = dir + link
		}
		path = link
	}
	return path
}

// unfinished holds the temporary files being written, for DiscardAll.
var unfinished temporaries

type temporaries struct {
	mu    sync.Mutex
	files map[*os.File]bool
}

// create opens a new file beside target. Unlike os.CreateTemp it leaves the
// permissions to the umask.
func (t *temporaries) create(target string) (*os.File, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	dir, _ := filepath.Split(target)
	file, err := os.OpenFile(dir+".gcnca-"+rand.Text()[:12], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if t.files == nil {
		t.files = map[*os.File]bool{}
	}
	t.files[file] = true
	return file, nil
}

// discard removes a temporary file, which may already be closed and renamed.
func (t *temporaries) discard(file *os.File) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(file)
}

// DiscardAll removes every temporary file, for a program that is about to end. It
// keeps the lock, so that an interrupted command that still runs can make no more.
func DiscardAll() {
	unfinished.mu.Lock()
	for file := range unfinished.files {
		unfinished.remove(file)
	}
}

func (t *temporaries) remove(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
	delete(t.files, file)
}

// Replaced returns the first of inputs that is the same file as path, and whether there is one.
func Replaced(path string, inputs []string) (string, bool) {
	if target, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
				return input, true
			}
		}
	}
	return "", false
}
