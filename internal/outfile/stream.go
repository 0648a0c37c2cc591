package outfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
)

// holdBack is how much output waits in memory. A report that fails or is
// interrupted within it leaves nothing on standard output.
const holdBack = 256 << 10

// Stream sends what render writes to w, which errors call name. The writer that
// render gets is buffered and keeps its first error, so render need not check its writes.
func Stream(ctx context.Context, name string, w io.Writer, render func(io.Writer) error) error {
	watched := Watch(ctx, w)
	buffer := bufio.NewWriterSize(watched, holdBack)
	// The wrapper keeps bufio.NewWriter from adopting the buffer, and then flushing it early.
	if err := render(struct{ io.Writer }{buffer}); err != nil && watched.err == nil {
		return err
	}
	return Error(name, buffer.Flush())
}

// Error is the error of a failed write, or nil. It gives the user's name for the
// file, where the system gives a temporary one.
func Error(name string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// A Watched writer stops at its first error or when its context ends, and remembers why.
type Watched struct {
	ctx context.Context
	w   io.Writer
	err error
}

func (w *Watched) Write(p []byte) (n int, err error) {
	if w.err = cmp.Or(w.err, w.ctx.Err()); w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}

// Watch returns a writer to w that stops when ctx ends.
func Watch(ctx context.Context, w io.Writer) *Watched { return &Watched{ctx: ctx, w: w} }

// Err says why the writer stopped, or is nil.
func (w *Watched) Err() error { return w.err }
