// Package load turns a file into kernels. It tells listings, hex dumps and
// object files apart by their content, and reads each as it is.
package load

import (
	"errors"
	"io"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/expand"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// MaxFileBytes is the size of the largest input, but for the objects and containers that File and Open read.
const MaxFileBytes = 256 << 20

// The other limits of an input. Past one, it is refused.
const (
	maxLineBytes     = 1 << 20
	maxInstructions  = meta.MaxInstructions
	maxAnnotations   = 4_000_000 // labels, marks and hints together
	maxMetadataBytes = 64 << 20  // a block of YAML, whose parser takes many times that
	maxDataBytes     = 64 << 20  // that a listing's directives define
	maxMarkDepth     = 64        // marked regions that are open at once
)

// expansionLimits bound what macros, repetitions and included files may supply.
var expansionLimits = expand.Limits{Depth: 100, Lines: 4_000_000, Bytes: 128 << 20, LineBytes: maxLineBytes, Includes: 10_000}

// ErrNoCode is what errors.Is finds in the error for an input that holds no
// listing or machine code, such as source code or prose.
var ErrNoCode = errors.New("no GCN code found")

// Options say what an input's content cannot.
type Options struct {
	// Raw says that the input is bare machine code. A name that ends in ".bin"
	// implies it, unless the file is an ELF object.
	Raw bool
	// Archs are the instruction sets that the input may be in. It is read as the oldest
	// that neither its target nor its code contradicts. The empty set means gfx6 alone.
	Archs isa.ArchSet
	// Chip is the chip or the gfx target that the code is to run on, or "". Code that names
	// no target is read for it, and code for another chip of its generation must fit it.
	// A file that names another generation, or has that one's words, loads as that one.
	Chip string
	// Definitions serve hand-written assembly, and may be nil.
	Definitions *Definitions
}

// Definitions are what an assembler's command line adds to a listing.
type Definitions struct {
	Symbols []string // each NAME, which is 1, or NAME=VALUE
	// Folders are searched for an included file that is neither beside the file that
	// includes it nor in the working folder.
	Folders []string
}

// File loads the file at path. Its error is a *kernel.Error or a *kernel.ErrorList.
// A container must hold one code object for the chip; Open reads any.
func File(path string, opts Options) (*kernel.Module, error) {
	l, err := Open(path, opts)
	if err != nil {
		return nil, err
	}
	defer func() { _ = l.Close() }() // it was only read
	return l.loadOnly()
}

// Read loads what r holds. The name is for messages and for Module.File.
func Read(name string, r io.Reader, opts Options) (*kernel.Module, error) {
	data, err := textfile.Read(r, MaxFileBytes)
	if err != nil {
		return nil, readError(name, err)
	}
	return Bytes(name, data, opts)
}

// Bytes loads data. The module refers to data, which must not change afterwards.
func Bytes(name string, data []byte, opts Options) (*kernel.Module, error) {
	l, err := OpenBytes(name, data, opts)
	if err != nil {
		return nil, err
	}
	return l.loadOnly()
}

func readError(name string, err error) error {
	return &kernel.Error{File: name, Cause: textfile.Cause(err), Err: err}
}

func tooLarge(name string) error {
	return &kernel.Error{File: name, Cause: textfile.TooLarge(MaxFileBytes).Error()}
}
