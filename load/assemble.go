package load

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Assemble returns the machine code of a listing's kernels, each at its
// address, with s_nop between them and the data that stands among them.
// Calls among them are resolved.
// The listing must be for gfx6.
func Assemble(name string, data []byte) ([]byte, error) { return AssembleWith(name, data, Options{}) }

// AssembleWith is Assemble for an input that is read with options.
func AssembleWith(name string, data []byte, opts Options) ([]byte, error) {
	if len(data) > MaxFileBytes {
		return nil, tooLarge(name)
	}
	m, _, err := decode(name, data, opts)
	if err != nil {
		return nil, err
	}
	text := ""
	if m.Dialect != "elf" && m.Dialect != "raw" && m.Dialect != "hex" {
		text = cleanText(data)
	}
	spelled := spelledLines(text)
	nop := m.Arch.Inst(isa.MustOp("s_nop"))
	padding, _ := isa.Encode(nil, &nop)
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
			if words := spelled[in.Line]; len(words) == in.Size() {
				code = append(code, words...)
				continue
			}
			inst := in.Inst
			if in.Op.Has(isa.Branch) && in.Target != kernel.None && !inst.SetBranchDelta(offsetOf(k, int(in.Target))-int(in.Offset)) {
				return nil, errorAt(name, text, in, "the branch's target is more than 128 KiB away")
			}
			if code, err = isa.Encode(code, &inst); err != nil {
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
