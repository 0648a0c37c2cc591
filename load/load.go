// Package load turns a file into kernels. It tells listings, hex dumps and
// object files apart by their content, and reads each as it is.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// The limits of an input. Past one, it is refused.
const (
	MaxFileBytes    = 256 << 20
	MaxLineBytes    = 1 << 20
	MaxInstructions = meta.MaxInstructions // in one file: 4,000,000
	MaxDataBytes    = 64 << 20             // that a listing's directives define
	MaxMarkDepth    = 64                   // marked regions that are open at once
)

// ErrNoCode is what errors.Is finds in the error for an input that holds no
// listing or machine code, such as source code or prose.
var ErrNoCode = errors.New("no Southern Islands code found")

// Options say what an input's content cannot.
type Options struct {
	// Raw says that the input is bare machine code. A name that ends in ".bin"
	// implies it, unless the file is an ELF object.
	Raw bool
}

// File loads the file at path. Its error is a *kernel.Error or a *kernel.ErrorList.
func File(path string, opts Options) (*kernel.Module, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer f.Close() //nolint:errcheck // It was only read.
	var size int64
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return read(path, f, size, opts)
}

// Read loads what r holds. The name is for messages and for Module.File.
func Read(name string, r io.Reader, opts Options) (*kernel.Module, error) {
	return read(name, r, 0, opts)
}

// Bytes loads data. The module refers to data, which must not change afterwards.
func Bytes(name string, data []byte, opts Options) (*kernel.Module, error) {
	if len(data) > MaxFileBytes {
		return nil, tooLarge(name)
	}
	m, comments, err := decode(name, data, opts)
	if err != nil {
		return nil, err
	}
	if err := finish(m, comments); err != nil {
		return nil, err
	}
	return m, nil
}

func read(name string, r io.Reader, size int64, opts Options) (*kernel.Module, error) {
	if size > MaxFileBytes {
		return nil, tooLarge(name)
	}
	r = io.LimitReader(r, MaxFileBytes+1)
	var data []byte
	var err error
	if size == 0 {
		data, err = io.ReadAll(r)
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(r)
		data = buffer.Bytes()
	}
	if err != nil {
		return nil, readError(name, err)
	}
	return Bytes(name, data, opts)
}

func readError(name string, err error) error {
	cause := err
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err // without the name, which the message has already
	}
	return &kernel.Error{File: name, Cause: "cannot read it: " + cause.Error(), Err: err}
}

func tooLarge(name string) error {
	return &kernel.Error{File: name, Cause: fmt.Sprintf("the input is larger than the limit of %d MiB", MaxFileBytes>>20)}
}
