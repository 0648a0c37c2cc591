package load

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Assemble returns the machine code of a listing's kernels, each at its
// address, with s_nop between them and the data that stands among them.
// Calls among them are resolved. The listing must be for gfx6.
func Assemble(name string, data []byte) ([]byte, error) {
	code, _, err := AssembleWith(name, data, Options{})
	return code, err
}

// AssembleWith is Assemble for an input that is read with options. It also warns
// where the code may not be what the text meant, or where llvm-mc refuses the text.
func AssembleWith(name string, data []byte, opts Options) (code []byte, warnings []kernel.Diagnostic, err error) {
	if len(data) > MaxFileBytes {
		return nil, nil, tooLarge(name)
	}
	m, _, err := decode(name, data, opts)
	if err != nil {
		return nil, nil, err
	}
	text := ""
	if m.Dialect != "elf" && m.Dialect != "raw" && m.Dialect != "hex" {
		text = cleanText(data)
	}
	spelled := spelledLines(text)
	if text != "" {
		if warnings, err = assemblyWarnings(name, text, m, spelled); err != nil {
			return nil, nil, err
		}
	}
	if code, err = layOut(name, text, m, spelled); err != nil {
		return nil, nil, err
	}
	return code, warnings, nil
}

// assemblyWarnings fails on an instruction that no chip can run.
func assemblyWarnings(name, text string, m *kernel.Module, spelled map[int32][]byte) (warnings []kernel.Diagnostic, err error) {
	for _, k := range m.Kernels {
		doubted := map[int32]bool{}
		for _, d := range k.Diagnostics {
			switch d.Code {
			case diag.BranchTarget.String():
				d.Message = "this branch's target is no instruction of the listing; its offset is written as it stands"
			case diag.CannotEncode.String():
				doubted[int32(d.Line)] = true
			case diag.HexMismatch.String():
			default:
				continue
			}
			warnings = append(warnings, d)
		}
		for i := range k.Code {
			in := &k.Code[i]
			if doubted[in.Line] {
				if _, _, err := in.Arch.Parse(in.String(), nil); err != nil {
					return nil, errorAt(name, text, in, err.Error())
				}
			}
			if reason := in.LLVMRefusal(); reason != "" && spelled[in.Line] == nil {
				warnings = append(warnings, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.NotInLLVM.String(), Line: int(in.Line),
					Message: "llvm-mc refuses this: " + reason})
			}
		}
	}
	slices.SortStableFunc(warnings, func(a, b kernel.Diagnostic) int { return a.Line - b.Line })
	return slices.CompactFunc(warnings, func(a, b kernel.Diagnostic) bool { return a.Line == b.Line && a.Message == b.Message }), nil
}

// layOut encodes the kernels. The loader has given each branch to a label its offset.
func layOut(name, text string, m *kernel.Module, spelled map[int32][]byte) (code []byte, err error) {
	nop := m.Arch.Inst(isa.MustOp("s_nop"))
	padding, _ := isa.Encode(nil, &nop)
	kernels := slices.SortedStableFunc(slices.Values(m.Kernels), func(a, b *kernel.Kernel) int { return cmp.Compare(a.Address, b.Address) })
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
			if words := spelled[in.Line]; len(words) == in.Size() {
				code = append(code, words...)
				continue
			}
			if code, err = isa.Encode(code, &in.Inst); err != nil {
				return nil, errorAt(name, text, in, err.Error())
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

// spelledLines returns the bytes of each ".long" line, by its number.
func spelledLines(text string) map[int32][]byte {
	spelled, number := map[int32][]byte{}, int32(0)
	for line := range strings.Lines(text) {
		number++
		if words := spelledWords(line); words != nil {
			spelled[number] = words
		}
	}
	return spelled
}

// errorAt shows the line of an instruction that cannot be encoded.
func errorAt(name, text string, in *kernel.Instruction, cause string) error {
	e := &kernel.Error{File: name, Line: int(in.Line), Cause: cause}
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; number == e.Line {
			e.Source = line
		}
	}
	return e
}
