package object

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// Disassemble writes the program as a listing that llvm-mc accepts.
func (p *Program) Disassemble(w io.Writer) error { return p.list(w) }

// A lister counts the lines of a listing, and writes them if it has somewhere to.
type lister struct {
	w     io.Writer
	lines int32
	err   error
}

func (l *lister) linef(format string, args ...any) {
	if l.lines++; l.w != nil && l.err == nil {
		_, l.err = fmt.Fprintf(l.w, format+"\n", args...)
	}
}

// list gives each instruction its text and line, and writes the listing to w
// unless that is nil. One walk does both, so the lines cannot differ.
func (p *Program) list(w io.Writer) error {
	l := &lister{w: w, lines: p.start.lines}
	if l.lines == 0 {
		l.linef("\t.text")
		if p.Module.Target != "" {
			l.linef("; Chip: %s", p.Module.Target)
		}
	}
	seen := map[string]bool{}
	for n, b := range p.bodies {
		i, name := p.start.functions+n, symbolName(b.Name)
		// A function may have been listed with an earlier program's kernels.
		if seen[name] || p.start.functions > 0 && b.Stage == kernel.Function {
			name = fmt.Sprintf("%s.%d", name, i)
		}
		seen[name] = true
		l.linef("")
		if n > 0 {
			l.gap(p.bodies[n-1], b, p.bodies[0].Address)
		} else if i > 0 {
			l.linef("\t.p2align 8")
		}
		l.linef("\t.type %s,@function", name)
		l.linef("%s:", name)
		l.code(b)
		l.linef(".Lfunc_end%d:", i)
		l.linef("\t.size %s, .Lfunc_end%d-%s", name, i, name)
		if p.Module.Dialect == "elf" {
			l.resources(b.Kernel)
		} else {
			l.data(b.bytes[b.size:])
		}
	}
	p.end = position{l.lines, p.start.functions + len(p.bodies)}
	return l.err
}

// A position counts the lines and functions of a listing.
type position struct {
	lines     int32
	functions int
}

// follow puts the program's listing after that of another, which may be nil.
func (p *Program) follow(before *Program) {
	if before == nil {
		return
	}
	p.start = before.end
	for n, b := range p.bodies {
		for i := range b.Labels {
			b.Labels[i].Name = labelName(p.start.functions+n, i)
		}
	}
}

// gap keeps the distance between two functions, which the literals of calls rely on.
func (l *lister) gap(before, next body, origin uint64) {
	const longest = 1 << 16
	end := before.Address + uint64(before.size)
	switch gap := next.Address - end; {
	case gap < 256 && (next.Address-origin)%256 == 0, gap > longest:
		l.linef("\t.p2align 8")
	case gap > 0:
		l.linef("\t.fill %d, 4, %#x", gap/4, nopWord)
	}
}

// symbolName makes a name that any assembler reads as one word.
func symbolName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '.' || r == '$' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

func (l *lister) code(b body) {
	labels, calls := b.Labels, b.Calls
	var text []byte
	for i := range b.Code {
		if len(labels) > 0 && labels[0].Index == i {
			l.linef("%s:", labels[0].Name)
			labels = labels[1:]
		}
		in := &b.Code[i]
		if l.w == nil {
			label := ""
			if in.Op.Has(isa.Branch) {
				label = labelAt(b.Labels, int(in.Target))
			}
			text = in.Append(text[:0], label)
			l.lines++
			in.Text, in.Line = string(text), l.lines
			continue
		}
		note := ""
		if len(calls) > 0 && calls[0].Index == i {
			if calls[0].Symbol != "" {
				note = " ; Calls: " + symbolName(calls[0].Symbol)
			}
			calls = calls[1:]
		}
		if code := b.bytes[in.Offset:][:in.Size()]; in.AssemblesTo(code) {
			l.linef("\t%s%s", in.Text, note)
		} else {
			l.linef("\t.long %s ; %s", spellDwords(code), in.Text)
		}
	}
	for _, label := range labels {
		l.linef("%s:", label.Name)
	}
}

func labelAt(labels []kernel.Label, index int) string {
	i, _ := slices.BinarySearchFunc(labels, index, func(l kernel.Label, index int) int { return cmp.Compare(l.Index, index) })
	return labels[i].Name
}

// data lists what follows the instructions of raw code.
func (l *lister) data(rest []byte) {
	if len(rest) > 0 {
		l.linef("\t.section .rodata")
	}
	for ; len(rest) >= 4; rest = rest[4:] {
		l.linef("\t.long 0x%08x", dword(rest, 0))
	}
	for _, b := range rest {
		l.linef("\t.byte 0x%02x", b)
	}
}

// resources repeats what the object declares, in the comments that LLVM writes.
func (l *lister) resources(k *kernel.Kernel) {
	d := &k.Declared
	if k.Stage == kernel.Function {
		l.linef("; Function info:")
	} else {
		l.linef("; Kernel info:")
		l.linef("; Stage: %s", k.Stage)
	}
	if d.VGPRs+d.SGPRs > 0 {
		l.linef("; NumSgprs: %d", d.SGPRs)
		l.linef("; NumVgprs: %d", d.VGPRs)
	}
	if d.AllocatedVGPRs > 0 {
		l.linef("; SGPRBlocks: %d", d.AllocatedSGPRs/rsrc.SGPRBlock-1)
		l.linef("; VGPRBlocks: %d", d.AllocatedVGPRs/meta.VGPRBlock(k.Arch)-1)
	}
	for _, figure := range [...]struct {
		name  string
		value int
	}{
		{"NumAgprs", d.AGPRs}, {"AccumOffset", d.AccumOffset}, {"PreloadDwords", k.ABI.PreloadDwords},
		{"ScratchSize", d.ScratchBytes}, {"LDSByteSize", d.LDSBytes}, {"SpilledSGPRs", d.SpilledSGPRs}, {"SpilledVGPRs", d.SpilledVGPRs},
	} {
		if figure.value > 0 {
			l.linef("; %s: %d", figure.name, figure.value)
		}
	}
	if d.GroupShape[0] > 0 {
		l.linef("; GroupShape: %d,%d,%d", d.GroupShape[0], d.GroupShape[1], d.GroupShape[2])
	}
}

// spellDwords gives code as the operands of a .long directive.
func spellDwords(code []byte) string {
	var dwords []string
	for at := 0; at < len(code); at += 4 {
		dwords = append(dwords, fmt.Sprintf("0x%08x", dword(code, at)))
	}
	return strings.Join(dwords, ", ")
}
