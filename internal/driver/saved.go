package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/kernel"
)

// IsReport reports whether path is a saved report, by its name or its first bytes.
func (p *Pipeline) IsReport(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return false
	}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return true
	}
	return compare.IsReport(p.head(path))
}

// stream opens a regular file, which may be larger than any listing.
func (p *Pipeline) stream(path string) (io.ReadCloser, error) {
	if IsPiped(path) {
		data, err := p.readPipe(path)
		return io.NopCloser(bytes.NewReader(data)), err
	}
	return os.Open(path)
}

// ReadReport reads a report that was saved as JSON.
func (p *Pipeline) ReadReport(ctx context.Context, path string) (*compare.Version, error) {
	name := nameOf(path)
	file, err := p.stream(path)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return nil, &kernel.Error{File: name, Cause: "cannot read it: " + err.Error(), Err: err}
	}
	defer func() { _ = file.Close() }() // it was only read
	return compare.ReadReport(name, &stoppableReader{ctx, file})
}

// A stoppableReader fails once its context ends.
type stoppableReader struct {
	ctx context.Context
	r   io.Reader
}

func (r *stoppableReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.r.Read(p)
}

// SelectSaved applies the Kernel and Region of opts to a saved report.
func SelectSaved(v *compare.Version, opts analysis.Options) error {
	if v.Select(opts.Kernel, ""); v.Len() == 0 {
		return fmt.Errorf("%s has no kernel %q", v.Name, opts.Kernel)
	}
	if v.Select("", opts.Region); v.Len() == 0 {
		return fmt.Errorf("%s has no region %q", v.Name, opts.Region)
	}
	return nil
}
