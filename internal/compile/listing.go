package compile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A listing is the text that a job builds. LLVM's output goes in as it is; the
// driver's machine code is written in the same form, which llvm-mc assembles.
type listing struct {
	bytes.Buffer
	fromLLVM bool
	names    map[string]bool
	files    []string // those that .file lines have numbered, from 1
}

// finish returns the text, with the chip that it was compiled for. LLVM's
// processor numbers alone do not tell Pitcairn from Cape Verde.
func (l *listing) finish(out *Output) []byte {
	if !l.fromLLVM {
		fmt.Fprintf(l, "\t.amd_amdgpu_isa \"%s--%s\"\n", mesaTriple, targetOf(out.Chip).Name)
	}
	fmt.Fprintf(l, "; Compiled by gcnca with %s\n; Chip: %s\n", out.Compilers(), out.Chip)
	return l.Bytes()
}

// symbol makes a name that an assembler takes and no other shader has.
func (l *listing) symbol(title string) string {
	base := []byte(title[:min(len(title), 200)])
	for i, c := range base {
		if !isWordByte(c) {
			base[i] = '_'
		}
	}
	if !isIdentifier(string(base)) {
		base = append([]byte{'_'}, base...)
	}
	if l.names == nil {
		l.names = map[string]bool{}
	}
	name := string(base)
	for n := 2; l.names[name]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	l.names[name] = true
	return name
}

// codeFacts are what is known of a shader's code, beside the code.
type codeFacts struct {
	starts   map[int]int           // the driver's blocks, by offset
	origins  map[int][]radv.Origin // by block; nil if there are no source lines
	tables   []descriptorTable
	pointers []int // the SGPRs that point to tables
	formats  bool  // the resources' formats are the source's word
}

// addShader writes a compiled shader, and returns its name.
func (l *listing) addShader(arch isa.Arch, s shader, e *radv.Executable, about codeFacts) (string, error) {
	words, data, err := e.Words()
	if err != nil {
		return "", err
	}
	number := len(l.names)
	name := l.symbol(s.title)
	fmt.Fprintf(l, "\t.text\n\t.globl\t%[1]s\n\t.p2align\t8\n\t.type\t%[1]s,@function\n%[1]s:\n", name)
	figure := func(name string) int { value, _ := e.Statistic(name); return value }
	if err := l.addCode(arch, words, len(data), number, figure("VGPRs"), about); err != nil {
		return "", err
	}
	fmt.Fprintf(l, ".Lfunc_end%[2]d:\n\t.size\t%[1]s, .Lfunc_end%[2]d-%[1]s\n", name, number)

	fmt.Fprintf(l, "; Kernel info:\n; Stage: %s\n; Convention: radv\n%s", s.Stage, shapeComment(s.GroupShape))
	fmt.Fprintf(l, "; NumSgprs: %d\n; NumVgprs: %d\n", figure("SGPRs"), figure("VGPRs"))
	fmt.Fprintf(l, "; SpilledSgprs: %d\n; SpilledVgprs: %d\n", figure("Spilled SGPRs"), figure("Spilled VGPRs"))
	fmt.Fprintf(l, "; ScratchSize: %d\n", figure("Scratch size")/isa.Lanes) // the driver counts a wave's
	fmt.Fprintf(l, "; LDSByteSize: %d bytes/workgroup\n", figure("LDS size"))

	if len(data) > 0 {
		fmt.Fprintf(l, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t2\n.Lconstants%d:\n", number)
		for _, word := range data {
			fmt.Fprintf(l, "\t.long\t0x%08x\n", word)
		}
	}
	return name, nil
}

func shapeComment(shape [3]int) string {
	if shape[0] == 0 {
		return ""
	}
	return fmt.Sprintf("; GroupShape: %d,%d,%d\n", shape[0], shape[1], shape[2])
}

// addCode disassembles a shader, which dataWords of constants follow in memory.
func (l *listing) addCode(arch isa.Arch, words []uint32, dataWords, number, vgprs int, about codeFacts) error {
	var code []byte
	for _, word := range words {
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	var insts []isa.Inst
	isTarget := map[int]bool{}
	for at := 0; at < len(code); {
		in, err := arch.Decode(code[at:])
		if err != nil {
			return fmt.Errorf("the driver's code cannot be decoded at byte %d: %w", at, err)
		}
		if delta, ok := in.BranchDelta(); ok {
			isTarget[at+delta] = true
		}
		dropUndefinedChannels(&in, vgprs)
		insts = append(insts, in)
		at += in.Size()
	}
	labels := map[int]string{}
	for at := 0; at <= len(code); at += 4 {
		if isTarget[at] {
			labels[at] = fmt.Sprintf(".LBB%d_%d", number, len(labels)+1)
		}
	}

	addends, resources := constantAddends(insts, len(code), 4*dataWords), resourcesOf(insts, about.tables, about.pointers)
	lines := linesOf(insts, about.starts, about.origins)
	at := 0
	for i := range insts {
		in := &insts[i]
		if labels[at] != "" {
			fmt.Fprintf(l, "%s:\n", labels[at])
		}
		target := ""
		if delta, ok := in.BranchDelta(); ok {
			target = labels[at+delta]
		}
		text := string(in.Append(nil, target))
		if addend, ok := addends[i]; ok {
			text = fmt.Sprintf("%s, .Lconstants%d@rel32@lo%+d", text[:strings.LastIndex(text, ",")], number, addend)
		}
		if about.origins != nil && (i == 0 || lines[i] != lines[i-1]) {
			l.addLocation(lines[i])
		}
		if r, ok := resources[i]; ok {
			if text += " ; Resource: " + resourceName(r.Name); about.formats && r.Format != "" {
				text += ", " + r.Format
			}
		}
		fmt.Fprintf(l, "\t%s\n", text)
		at += in.Size()
	}
	if labels[at] != "" {
		fmt.Fprintf(l, "%s:\n", labels[at])
	}
	return nil
}

func (l *listing) addLocation(p kernel.Position) {
	if !slices.Contains(l.files, p.File) {
		l.files = append(l.files, p.File)
		fmt.Fprintf(l, "\t.file\t%d %s\n", len(l.files), quoteString(cmp.Or(p.File, "(driver)")))
	}
	fmt.Fprintf(l, "\t.loc\t%d %d\n", slices.Index(l.files, p.File)+1, p.Line)
}

// resourceName keeps of a name what cannot end a comment, or pass for a marker.
func resourceName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (isWordByte(byte(r)) || strings.ContainsRune(".@$", r)) {
			return r
		}
		return '_'
	}, name[:min(len(name), 200)])
}

// dropUndefinedChannels turns off the channels of an export whose value the shader
// never set. The driver encodes those as v128, which would count as 129 VGPRs.
func dropUndefinedChannels(in *isa.Inst, vgprs int) {
	const undefined = 128
	if in.Enc != isa.EXP || vgprs > undefined {
		return
	}
	for i, src := range in.Src {
		if src.Kind != isa.Register || src.Reg != isa.V0+undefined {
			continue
		}
		in.Src[i] = isa.Operand{}
		if in.Has(isa.Compr) { // a register holds two channels
			in.Mask &^= 3 << (2 * i)
		} else {
			in.Mask &^= 1 << i
		}
	}
}

var getPC, scalarAdd = isa.MustOp("s_getpc_b64"), isa.MustOp("s_add_u32")

// constantAddends follows the way in which the driver's code finds its constants: s_getpc_b64,
// and later an s_add_u32 of the distance to them. In a listing the constants have a section of
// their own, so that distance becomes a relocation, whose addend this gives by the add's index.
func constantAddends(insts []isa.Inst, codeBytes, dataBytes int) map[int]int {
	pcs, addends := map[isa.Reg]int{}, map[int]int{}
	first := math.MaxInt // Later releases leave a gap after the code, so the lowest target tells the start.
	for i, at := 0, 0; i < len(insts) && dataBytes > 0; i, at = i+1, at+insts[i].Size() {
		switch in := &insts[i]; in.Op {
		case getPC:
			pcs[in.Dst.Reg] = at + in.Size()
		case scalarAdd:
			pc, ok := pcs[in.Src[0].Reg]
			delete(pcs, in.Dst.Reg)
			if target := pc + int(int32(in.Literal)); ok && in.Src[1].Kind == isa.Literal && target >= codeBytes {
				first, addends[i] = min(first, target), target+(at+4-pc) // a relocation counts from the literal's own address
			}
		}
	}
	for i := range addends {
		addends[i] -= first
	}
	return addends
}
