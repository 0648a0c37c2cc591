package listing

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
)

// Pyramid prints a syntax of its own, which is rewritten here into llvm-mc's:
//
//	S_BUFFER_LOAD_DWORD s4, s8[4], 16    s_buffer_load_dword s4, s[8:11], 4
//	DS_WRITE_B32 v6, v2[16]              ds_write_b32 v2, v6 offset:16
//
// Some of its lines are also valid upper-case assembly that means something
// else, so the dialect is decided once for the file.

// detectPyramid looks for spellings that only Pyramid has.
func (r *reader) detectPyramid() {
	for raw := range filledLines(r.text) {
		if raw = trim(raw); raw == "" || !isUpper(raw[0]) {
			continue
		}
		s := strings.ToLower(splitLine(raw, false, new(bool), false).statement)
		if !inFamily(s) && !strings.HasPrefix(s, "exp") {
			continue
		}
		at := strings.IndexByte(s, '[')
		if at > 0 && isDigit(s[at-1]) || strings.Contains(s, "lkgmcnt") || strings.Contains(s, "ds[") || strings.Contains(s, "[lo]") ||
			strings.HasPrefix(s[len(firstWord(s)):], "(") || strings.HasPrefix(s, "exp_fp16") {
			r.module.Dialect = dialectPyramid
			r.warn(nil, diag.LossyListing, 0, "Pyramid's text leaves out some operands: masks and carries are taken to be VCC, long encodings to be short "+
				"where they can be, and image addresses as narrow as they can be; dependencies, live registers and code size may be off")
			return
		}
	}
}

// pyramidOperand rewrites registers: s8[4], EXEC[LO], TT2.
func pyramidOperand(s string) string {
	core := strings.Trim(s, "-|")
	name, inside, found := strings.Cut(strings.TrimSuffix(core, "]"), "[")
	n := span(name, isLetter)
	file := name[:n]
	if file == "tt" {
		file = "ttmp"
	}
	first, _ := strconv.Atoi(name[n:])
	count, err := strconv.Atoi(inside)
	rewritten := file + name[n:]
	switch {
	case core == "lds[m0]":
		rewritten = "lds_direct"
	case found && err == nil:
		rewritten = fmt.Sprintf("%s[%d:%d]", file, first, first+count-1)
	case found:
		rewritten = name + "_" + inside
	}
	return strings.Replace(s, core, rewritten, 1)
}

func fieldsOf(s, separators string) []string {
	return strings.FieldsFunc(s, func(c rune) bool { return c == ' ' || c == '\t' || strings.ContainsRune(separators, c) })
}

// A pyramidLine is an instruction in lower case, in parts.
type pyramidLine struct {
	arch     isa.Arch
	name     string
	op       isa.Op
	argument string // in brackets after the mnemonic
	operands string
}

// fromPyramid returns a line in llvm-mc's syntax, or as it is if its form is not known.
func fromPyramid(arch isa.Arch, text string) string {
	lower := strings.ToLower(text)
	l := pyramidLine{arch: arch, name: firstWord(lower)}
	l.operands = lower[len(l.name):]
	if inside, ok := strings.CutPrefix(l.operands, "("); ok {
		l.argument, l.operands, _ = strings.Cut(inside, ")")
	}
	compressed := l.name == "exp_fp16"
	if compressed {
		l.name = "exp"
	}
	var known bool
	if l.op, known = lookup(arch, l.name); !known {
		l.name += "_b32" // as V_MOVRELD is printed
		if l.op, known = lookup(arch, l.name); !known {
			return text
		}
	}
	var operands []string
	switch enc := l.op.Encoding(); {
	case l.op.Has(isa.Branch):
		return text
	case enc == isa.SOPP:
		return l.name + " " + l.control()
	case enc == isa.EXP:
		return l.export(compressed)
	case enc == isa.VINTRP:
		f := append(fieldsOf(l.operands, "=+*"), "", "", "")
		source := cmp.Or(f[2], f[1])
		return fmt.Sprintf("%s %s, %s, attr%s", l.name, f[0], source, strings.TrimPrefix(l.argument, "a"))
	case enc == isa.DS:
		return l.lds()
	case enc == isa.MUBUF, enc == isa.MTBUF:
		return l.buffer()
	case enc == isa.MIMG:
		return l.image()
	case l.op.Has(isa.Relative):
		operands = l.relative()
	case strings.Contains(l.operands, "hwreg"):
		operands = l.hardwareRegister()
	default:
		return l.arithmetic()
	}
	return l.name + " " + strings.Join(operands, ", ")
}

func (l *pyramidLine) control() string {
	n, _ := strconv.Atoi(l.argument)
	switch {
	case l.op.Has(isa.Wait):
		counters := strings.NewReplacer("lkgmcnt(31)", "", "lkgm", "lgkm").Replace(l.operands)
		return cmp.Or(trim(counters), "vmcnt(15)")
	case l.op.Has(isa.Nop):
		return strconv.Itoa(max(n-1, 0))
	case l.op.Has(isa.Sleep):
		return strconv.Itoa(n / 64)
	case l.op.Has(isa.Message) && !strings.Contains(l.operands, "0x"):
		message := 1 // an interrupt
		for word, bits := range map[string]int{"gs:": 1, "done": 1, "cut": 1 << 4, "emit": 2 << 4} {
			if strings.Contains(l.operands, word) {
				message += bits
			}
		}
		return strconv.Itoa(message)
	}
	return l.argument + l.operands
}

// relative reads "v[m0+v4] = v[v1]". For SGPRs the width is in the opcode.
func (l *pyramidLine) relative() (operands []string) {
	for side := range strings.SplitSeq(l.operands, "=") {
		_, inside, _ := strings.Cut(side, "[")
		inside, width, _ := strings.Cut(strings.TrimPrefix(inside, "m0+"), "]")
		operands = append(operands, pyramidOperand(inside+trim(width)))
	}
	return operands
}

// hardwareRegister reads "s0 = hwreg1(end:size)", whose printer swaps two fields.
func (l *pyramidLine) hardwareRegister() (operands []string) {
	for _, side := range fieldsOf(l.operands, "=") {
		var id, end, sizeField int
		if _, err := fmt.Sscanf(side, "hwreg%d(%d:%d)", &id, &end, &sizeField); err == nil {
			side = fmt.Sprintf("hwreg(%d, %d, %d)", id, end-sizeField-1, sizeField+1)
		} else if all(side, isHex) {
			side = "0x" + side
		}
		operands = append(operands, pyramidOperand(side))
	}
	return operands
}

// arithmetic rewrites scalar and vector operations and scalar loads, and adds
// the mask or the carries that are not shown.
func (l *pyramidLine) arithmetic() string {
	text, modifiers := l.operands, ""
	for _, m := range [...][2]string{{"clamp", " clamp"}, {"omod(1)", " mul:2"}, {"omod(2)", " mul:4"}, {"omod(3)", " div:2"}} {
		if strings.Contains(text, m[0]) {
			text, modifiers = strings.Replace(text, m[0], "", 1), modifiers+m[1]
		}
	}
	pair := strings.HasPrefix(trim(text), "(")
	operands := fieldsOf(text, ",()=*+")
	if pair && len(operands) > 1 {
		operands[1] = strings.TrimSuffix(operands[1], "[lo]")
		if startsRegister(operands[1]) && hasDigitAt(operands[1], 1) {
			operands[1] += "[2]"
		}
	}
	for i := range operands {
		operands[i] = pyramidOperand(operands[i])
	}
	switch last := len(operands) - 1; {
	case last < 0:
		return l.name
	case l.op.Encoding() == isa.SMRD && all(operands[last], isDigit):
		bytes, _ := strconv.Atoi(operands[last])
		operands[last] = strconv.Itoa(bytes / 4)
	case operands[0] == "scc" || operands[0] == "vskip":
		operands = operands[1:]
	}
	first, rest := l.name+" "+strings.Join(operands[:min(len(operands), 1)], ""), operands[min(len(operands), 1):]
	tail := strings.Join(append([]string{""}, rest...), ", ")
	// The parser knows which opcodes take a carry or a mask.
	forms := []string{first + tail, first + tail + ", vcc", first + ", vcc" + tail, first + ", vcc" + tail + ", vcc"}
	if l.op.Has(isa.ReadsPC|isa.IndirectJump) && len(rest) == 1 {
		forms = append(forms, first, l.name+" "+rest[0]) // one of the two is a dummy
	}
	for _, form := range forms {
		if _, err := l.arch.ParseLenient(form+modifiers, nil); err == nil {
			return form + modifiers
		}
	}
	return forms[0] + modifiers
}

func (l *pyramidLine) export(compressed bool) string {
	sources, flags, _ := strings.Cut(strings.ReplaceAll(l.operands, "____", "off"), "(")
	f, words := fieldsOf(sources, ","), append(fieldsOf(flags, ",)"), "")
	if compressed && len(f) == 4 {
		f, words = []string{f[0], f[0], f[1], f[1]}, append(words, "compr")
	}
	target := strings.NewReplacer("mrt_z", "mrtz", "_", "").Replace(words[0])
	if target == "z" {
		target = "mrtz"
	}
	return "exp " + target + " " + strings.Join(f, ", ") + " " + strings.Join(words[1:], " ")
}

// lds reads data and then addresses: "DS[v2+4]", or "v2[4]" where nothing is returned.
func (l *pyramidLine) lds() string {
	var data, offsets []string
	address, f := "", fieldsOf(l.operands, ",")
	if l.op.Has(isa.CrossLane) && len(f) == 3 {
		return fmt.Sprintf("%s %s, %s offset:%s", l.name, f[1], f[0], f[2])
	}
	for i, field := range f {
		inside, isAddress := strings.CutPrefix(field, "ds[")
		if !isAddress && i < len(f)-1 {
			data = append(data, pyramidOperand(field))
			continue
		}
		parts := append(fieldsOf(inside, "[]+"), "0", "0")
		address, offsets = parts[0], append(offsets, parts[1])
	}
	if len(data) == 0 {
		return l.name + l.operands
	}
	operands := append([]string{address}, data...)
	if l.op.Has(isa.Returns) {
		operands[0], operands[1] = operands[1], operands[0]
	}
	text := l.name + " " + strings.Join(operands, ", ")
	for i, offset := range offsets {
		if bytes, _ := strconv.Atoi(offset); l.op.Has(isa.TwoAddress) {
			unit := max(l.op.ElementBytes(), 1)
			if l.op.Has(isa.Stride64) {
				unit *= 64
			}
			text += fmt.Sprintf(" offset%d:%d", i, bytes/unit)
		} else if bytes > 0 {
			text += " offset:" + offset
		}
	}
	return text + " " + l.argument
}

// buffer reads "v6[4], s8[4] [s1+v1+v0*STRIDE] 32_FLOAT GLC".
func (l *pyramidLine) buffer() string {
	f := fieldsOf(l.operands, ",")
	if len(f) < 3 {
		return l.name + l.operands
	}
	address, soffset, flags := "off", "0", ""
	for _, term := range fieldsOf(strings.TrimSuffix(strings.TrimPrefix(f[2], "["), "]"), "+") {
		switch index, indexed := strings.CutSuffix(term, "*stride"); {
		case indexed && address != "off":
			address, flags = pyramidOperand(index+"[2]"), flags+" idxen"
		case indexed:
			address, flags = index, flags+" idxen"
		case all(term, isDigit):
			flags += " offset:" + term
		case term[0] != 'v' || !hasDigitAt(term, 1):
			soffset = pyramidOperand(term)
		case strings.HasSuffix(term, "[2]"):
			address, flags = pyramidOperand(term), flags+" addr64"
		default:
			address, flags = term, flags+" offen"
		}
	}
	for _, word := range f[3:] {
		if at := strings.LastIndexFunc(word, func(c rune) bool { return c >= '0' && c <= '9' }); at >= 0 && at+2 < len(word) {
			word = "format:[" + word[:at+1] + "," + word[at+2:] + "]"
		}
		flags += " " + strings.ReplaceAll(word, "+", " ")
	}
	data := pyramidOperand(f[0])
	if data == "lds_direct" {
		data, flags = "v0", flags+" lds"
	}
	return fmt.Sprintf("%s %s, %s, %s, %s%s", l.name, data, address, pyramidOperand(f[1]), soffset, flags)
}

// image reads "(RG) v2[2], v0, T:s12[8], S:s4[4] GLC+UNNORM".
func (l *pyramidLine) image() string {
	var operands []string
	mask, flags := 0, ""
	for _, channel := range l.argument {
		mask |= 1 << max(strings.IndexRune("rgba", channel), 0)
	}
	for i, field := range fieldsOf(strings.NewReplacer("t:", "", "s:", "", "unnorm", "unorm", "array", "da").Replace(l.operands), ",+") {
		if least, _ := l.op.AddressWidth(); i == 1 && least > 1 {
			field += fmt.Sprintf("[%d]", least)
		}
		if startsRegister(field) {
			operands = append(operands, pyramidOperand(field))
		} else {
			flags += " " + field
		}
	}
	return fmt.Sprintf("%s %s dmask:%d%s", l.name, strings.Join(operands, ", "), mask, flags)
}
