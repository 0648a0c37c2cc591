package main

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

// writeFile writes a file whole or not at all.
func writeFile(ctx context.Context, path string, render func(io.Writer) error) error {
	var files fileSet
	defer files.discard()
	if err := files.add(ctx, path, render); err != nil {
		return err
	}
	return files.commit()
}

// A fileSet holds files that are written but not yet in place, so that a full
// disk or an interrupt cannot leave some of them new and some old.
type fileSet []pendingFile

type pendingFile struct {
	temporary    *os.File
	path, target string // as the user gave it, and with links followed
}

// add writes a temporary file beside path. It keeps an old file's permissions
// and follows symbolic links. Devices and pipes are written in place, at once.
func (s *fileSet) add(ctx context.Context, path string, render func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeError(path, err)
	}
	if old != nil {
		// Opening also refuses a folder and a read-only file, as a shell would.
		out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return writeError(path, err)
		}
		if !old.Mode().IsRegular() || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") {
			return cmp.Or(stream(ctx, path, out, render), writeError(path, out.Close()))
		}
		if err := out.Close(); err != nil {
			return writeError(path, err)
		}
	}
	target := followLinks(path)
	out, err := unfinished.create(target)
	if err != nil {
		return writeError(path, err)
	}
	*s = append(*s, pendingFile{out, path, target})
	if old != nil {
		// Some file systems have no permissions to set, which is no reason to fail.
		_ = out.Chmod(old.Mode().Perm())
	}
	if err := stream(ctx, path, out, render); err != nil {
		return err
	}
	return writeError(path, cmp.Or(out.Sync(), out.Close(), ctx.Err()))
}

// commit puts the files in place. Call it only if every add succeeded.
func (s *fileSet) commit() error {
	for _, f := range *s {
		if err := os.Rename(f.temporary.Name(), f.target); err != nil {
			return writeError(f.path, err)
		}
	}
	return nil
}

// discard removes what commit has not put in place.
func (s *fileSet) discard() {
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

// unfinished holds the temporary files being written, so that main can remove
// them when it gives up on an interrupted command.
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

// discardAll is for the end of the program. It keeps the lock, so that a
// command that still runs can make no more.
func (t *temporaries) discardAll() {
	t.mu.Lock()
	for file := range t.files {
		t.remove(file)
	}
}

func (t *temporaries) remove(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
	delete(t.files, file)
}
