package load

import (
	"bytes"
	"errors"
	"unsafe"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/listing"
	"github.com/gcnca/gcnca/load/internal/marks"
	"github.com/gcnca/gcnca/load/internal/meta"
	"github.com/gcnca/gcnca/load/internal/object"
)

// commentMarks are the marks that a listing's comments set in each kernel.
type commentMarks = map[*kernel.Kernel][]marks.Event

// decode is decodeAny for callers that have no machine to refuse another generation's code.
func decode(name string, data []byte, opts Options) (*kernel.Module, commentMarks, error) {
	m, events, err := decodeAny(name, data, opts)
	if err == nil {
		err = checkGeneration(m, opts)
	}
	return m, events, err
}

// decodeAny reads data as code for the chip that the options choose, if it can be.
func decodeAny(name string, data []byte, opts Options) (*kernel.Module, commentMarks, error) {
	choice, err := opts.choice(name)
	if err != nil {
		return nil, nil, err
	}
	m, events, err := readFormat(name, data, opts, choice)
	if err == nil {
		err = moveToChosenChip(m, choice)
	}
	return m, events, err
}

// readFormat hands data to the reader of its format.
func readFormat(name string, data []byte, opts Options, choice meta.Choice) (*kernel.Module, commentMarks, error) {
	if isBinaryCode(name, data, opts) {
		return moduleOf(readBinaryCode(name, data, opts, choice))
	}
	clean := textfile.Clean(data)
	if bytes.IndexByte(bytes.TrimRight(clean, "\x00"), 0) >= 0 {
		return nil, nil, noCode(name, "it has NUL bytes, so it is not text, and it is no ELF object; for bare machine code, pass --raw")
	}
	// The instructions' text is cut from the file's, which is too large to copy.
	clean = bytes.TrimRight(clean, "\x00")
	text := unsafe.String(unsafe.SliceData(clean), len(clean))
	if object.IsHex(text) {
		return moduleOf(object.Hex(name, text, choice))
	}
	settings := listing.Options{Choice: choice, Limits: listing.Limits{
		LineBytes: maxLineBytes, Instructions: maxInstructions, Annotations: maxAnnotations, DataBytes: maxDataBytes, MetadataBytes: maxMetadataBytes,
		Expansion: expansionLimits,
	}}
	if d := opts.Definitions; d != nil {
		settings.Defines, settings.Folders = d.Symbols, d.Folders
	}
	m, events, err := listing.Read(name, text, settings)
	if errors.Is(err, listing.ErrNoListing) {
		err = noCode(name, "gcnca reads assembly listings, hex dumps, ELF objects and raw code")
	}
	return m, events, err
}

func moduleOf(p *object.Program, err error) (*kernel.Module, commentMarks, error) {
	if err != nil {
		return nil, nil, err
	}
	return p.Module, nil, nil
}

func noCode(name, suggestion string) error {
	return &kernel.Error{File: name, Cause: ErrNoCode.Error(), Suggestion: suggestion, Err: ErrNoCode}
}
