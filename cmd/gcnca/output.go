package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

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

// jsonSchema is the version of the JSON that the commands print.
const jsonSchema = 1

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
