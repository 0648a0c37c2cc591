package load

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
	"github.com/gcnca/gcnca/load/internal/object"
)

func isBinaryCode(name string, data []byte, opts Options) bool {
	return opts.Raw || object.IsELF(data) || strings.EqualFold(filepath.Ext(name), ".bin")
}

func readBinaryCode(name string, data []byte, opts Options, choice meta.Choice) (*object.Program, error) {
	if object.IsELF(data) && !opts.Raw {
		return object.Read(name, data, choice)
	}
	return object.Raw(name, data, choice)
}

// Disassemble writes an object, raw code or a hex dump as a listing that
// Assemble and llvm-mc accept. The lines of the loaded module count in it.
func Disassemble(w io.Writer, name string, data []byte, opts Options) error {
	l, err := OpenBytes(name, data, opts)
	if err != nil {
		return err
	}
	s, err := l.only()
	if err != nil {
		return err
	}
	return s.disassemble(w)
}

func (s source) disassemble(w io.Writer) error {
	name, data, opts := s.name, s.data, s.opts
	choice, err := opts.choice(name)
	if err != nil {
		return err
	}
	var p *object.Program
	if isBinaryCode(name, data, opts) {
		p, err = readBinaryCode(name, data, opts, choice)
	} else if text := cleanText(data); object.IsHex(text) {
		p, err = object.Hex(name, text, choice)
	} else {
		err = &kernel.Error{File: name, Cause: "this is not an ELF object or a hex dump", Err: ErrNoCode,
			Suggestion: "if it is bare machine code, pass --raw"}
	}
	if err == nil {
		err = cmp.Or(checkGeneration(p.Module, opts), moveToChosenChip(p.Module, choice))
	}
	if err != nil {
		return err
	}
	return p.Disassemble(w)
}

func cleanText(data []byte) string { return string(textfile.Clean(data)) }
