package load

import (
	"cmp"
	"encoding/binary"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/object"
)

func isBinaryCode(name string, data []byte, opts Options) bool {
	return opts.Raw || object.IsELF(data) || strings.EqualFold(filepath.Ext(name), ".bin")
}

func readBinaryCode(name string, data []byte, opts Options) (*object.Program, error) {
	if object.IsELF(data) && !opts.Raw {
		return object.Read(name, data)
	}
	return object.Raw(name, data)
}

// Disassemble writes an object, raw code or a hex dump as a listing that
// Assemble and llvm-mc accept. The lines of the loaded module count in it.
func Disassemble(w io.Writer, name string, data []byte, opts Options) error {
	if len(data) > MaxFileBytes {
		return tooLarge(name)
	}
	var p *object.Program
	var err error
	if isBinaryCode(name, data, opts) {
		p, err = readBinaryCode(name, data, opts)
	} else if text := cleanText(data); object.IsHex(text) {
		p, err = object.Hex(name, text)
	} else {
		err = &kernel.Error{File: name, Cause: "this is not an ELF object or a hex dump", Err: ErrNoCode,
			Suggestion: "if it is bare machine code, pass --raw"}
	}
	if err != nil {
		return err
	}
	return p.Disassemble(w)
}

// Assemble returns the machine code of a listing's kernels, each at its
// address, with s_nop between them and the data that stands among them. Calls among them are resolved.
func Assemble(name string, data []byte) ([]byte, error) {
	if len(data) > MaxFileBytes {
		return nil, tooLarge(name)
	}
	m, _, err := decode(name, data, Options{})
	if err != nil {
		return nil, err
	}
	var lines []string
	if m.Dialect != "elf" && m.Dialect != "raw" && m.Dialect != "hex" {
		lines = strings.Split(cleanText(data), "\n")
	}
	nop, _ := isa.Lookup("s_nop")
	padding, _ := isa.Encode(nil, &isa.Inst{Op: nop, Enc: isa.SOPP})
	kernels := slices.SortedStableFunc(slices.Values(m.Kernels), func(a, b *kernel.Kernel) int { return cmp.Compare(a.Address, b.Address) })
	var code []byte
	for _, k := range kernels {
		for i := range k.Code {
			in := &k.Code[i]
			at := k.Address - kernels[0].Address + uint64(in.Offset)
			if at > MaxFileBytes {
				return nil, tooLarge(name)
			}
			for uint64(len(code)) < at {
				code = append(code, padding...)
			}
			source := ""
			if in.Line > 0 && int(in.Line) <= len(lines) {
				source = lines[in.Line-1]
			}
			if words := spelledWords(source); len(words) == in.Size() {
				code = append(code, words...)
				continue
			}
			inst := in.Inst
			if in.Target != kernel.None && !inst.SetBranchDelta(offsetOf(k, int(in.Target))-int(in.Offset)) {
				return nil, &kernel.Error{File: name, Line: int(in.Line), Source: source, Cause: "the branch's target is more than 128 KiB away"}
			}
			if code, err = isa.Encode(code, &inst); err != nil {
				return nil, &kernel.Error{File: name, Line: int(in.Line), Source: source, Cause: err.Error()}
			}
		}
	}
	return withTables(name, code, m.Data, kernels[0].Address, padding)
}

// withTables puts the data of the text section into code that starts at origin.
func withTables(name string, code []byte, data []kernel.Segment, origin uint64, padding []byte) ([]byte, error) {
	for _, table := range data {
		if table.Name != ".text" {
			continue
		}
		if table.Address < origin {
			return nil, &kernel.Error{File: name, Cause: "data comes before the first instruction, where raw code has no place for it", Suggestion: "move it after the code"}
		}
		at := int(table.Address - origin)
		if at > MaxFileBytes {
			return nil, tooLarge(name)
		}
		for len(code) < at {
			code = append(code, padding...)
		}
		code = append(code, table.Bytes[copy(code[at:], table.Bytes):]...)
	}
	return code, nil
}

func offsetOf(k *kernel.Kernel, index int) int {
	if index < len(k.Code) {
		return int(k.Code[index].Offset)
	}
	last := &k.Code[index-1]
	return int(last.Offset) + last.Size()
}

// spelledWords returns the bytes of a ".long" line. They may hold junk bits,
// which the decoded instruction has lost.
func spelledWords(line string) []byte {
	list, ok := strings.CutPrefix(strings.TrimSpace(line), ".long")
	if !ok {
		return nil
	}
	list, _, _ = strings.Cut(list, ";")
	var words []byte
	for text := range strings.SplitSeq(list, ",") {
		n, _, err := isa.Eval(text, nil)
		if err != nil {
			return nil
		}
		words = binary.LittleEndian.AppendUint32(words, uint32(n))
	}
	return words
}

func cleanText(data []byte) string { return string(textfile.Clean(data)) }
