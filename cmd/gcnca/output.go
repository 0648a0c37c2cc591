package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

// holdBack is how much output waits in memory. A report that fails or is
// interrupted within it leaves nothing on standard output.
const holdBack = 256 << 10

// writeOutput sends what render writes to path, or for "" and "-" to standard
// output. The writer is buffered and keeps its first error, so render need not
// check its writes. If render fails, a file is left as it was.
func writeOutput(cmd *cobra.Command, path string, render func(io.Writer) error) error {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return stream(cmd.Context(), "standard output", cmd.OutOrStdout(), render)
	}
	return writeFile(cmd.Context(), path, render)
}

// writeFile writes a file whole or not at all. It keeps an old file's
// permissions and follows symbolic links. Devices and pipes are written in place.
func writeFile(ctx context.Context, path string, render func(io.Writer) error) error {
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
	defer unfinished.discard(out)
	if old != nil {
		// Some file systems have no permissions to set, which is no reason to fail.
		_ = out.Chmod(old.Mode().Perm())
	}
	if err := stream(ctx, path, out, render); err != nil {
		return err
	}
	if err := cmp.Or(out.Sync(), out.Close(), ctx.Err()); err != nil {
		return writeError(path, err)
	}
	return writeError(path, os.Rename(out.Name(), target))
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

func stream(ctx context.Context, name string, w io.Writer, render func(io.Writer) error) error {
	watched := &watchedWriter{ctx: ctx, w: w}
	buffer := bufio.NewWriterSize(watched, holdBack)
	// The wrapper keeps bufio.NewWriter from adopting the buffer, and then flushing it early.
	if err := render(struct{ io.Writer }{buffer}); err != nil && watched.err == nil {
		return err
	}
	return writeError(name, buffer.Flush())
}

// writeError names the user's path in err, where the system names a temporary one.
func writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// A watchedWriter stops at its first error or when ctx ends, and remembers why.
type watchedWriter struct {
	ctx context.Context
	w   io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, err error) {
	if w.err = cmp.Or(w.err, w.ctx.Err()); w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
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

func (t *temporaries) discardAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for file := range t.files {
		t.remove(file)
	}
}

func (t *temporaries) remove(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
	delete(t.files, file)
}

// jsonSchema is the version of the JSON that the commands print.
const jsonSchema = 1

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
