package isa

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// The edits by which a definition turns the record of the generation before it into its own.

// rowsOf yields the rows of the opcodes that Op.String names so.
func (g *generation) rowsOf(names string) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for name := range strings.FieldsSeq(names) {
			if !yield(&g.rows[MustOp(name)]) {
				return
			}
		}
	}
}

// inherited yields the rows of a format that earlier generations added.
func (g *generation) inherited(enc Encoding) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for i := range g.rows[:g.firstAdded] {
			if r := &g.rows[i]; r.enc == enc && !yield(r) {
				return
			}
		}
	}
}

func (g *generation) drop(names string) {
	for r := range g.rowsOf(names) {
		r.enc = 0
	}
}

func (g *generation) dropWhere(gone func(*row) bool) {
	for i := range g.rows {
		if r := &g.rows[i]; gone(r) {
			r.enc = 0
		}
	}
}

// place gives opcodes consecutive codes in a format.
func (g *generation) place(enc Encoding, code uint16, names string) {
	for r := range g.rowsOf(names) {
		r.enc, r.code = enc, code
		code++
	}
}

// respell takes pairs "a=b", and has the generation spell opcode a as b.
func (g *generation) respell(pairs string) {
	for pair := range strings.FieldsSeq(pairs) {
		name, spelling, _ := strings.Cut(pair, "=")
		g.rows[MustOp(name)].name = spelling
	}
}

// A move gives the codes from first to last new ones, which start at to.
type move struct{ first, last, to uint16 }

func moved(code uint16, moves []move) (uint16, bool) {
	for _, m := range moves {
		if code >= m.first && code <= m.last {
			return m.to + code - m.first, true
		}
	}
	return 0, false
}

// renumber moves the inherited opcodes of a format, and drops those that no move covers.
func (g *generation) renumber(enc Encoding, moves []move) {
	for r := range g.inherited(enc) {
		var kept bool
		if r.code, kept = moved(r.code, moves); !kept {
			r.enc = 0
		}
	}
}

// namePair names a pair of registers and its halves.
func (g *generation) namePair(name string, low Reg) {
	g.namedRegisters = append(g.namedRegisters, namedRegister{name, low, 2}, namedRegister{name + "_lo", low, 1}, namedRegister{name + "_hi", low + 1, 1})
}

func (g *generation) unnamePair(low Reg) {
	g.namedRegisters = slices.DeleteFunc(g.namedRegisters, func(n namedRegister) bool { return n.reg&^1 == low })
}

// Formats may share their list of flags, so each of these edits makes a copy.

func (f *format) dropFlag(flag Flags) {
	f.flags = slices.DeleteFunc(slices.Clone(f.flags), func(b flagBit) bool { return b.flag == flag })
}

func (f *format) addFlagAfter(flag Flags, added flagBit) {
	f.flags = slices.Insert(slices.Clone(f.flags), slices.IndexFunc(f.flags, func(b flagBit) bool { return b.flag == flag })+1, added)
}

func (f *format) renameFlags(to map[string]string) {
	f.flags = slices.Clone(f.flags)
	for i, b := range f.flags {
		f.flags[i].name = cmp.Or(to[b.name], b.name)
	}
}

// with returns the layout with runs in place of any that their fields had.
func (l layout) with(runs ...bitRun) layout {
	kept := slices.DeleteFunc(slices.Clone(l), func(old bitRun) bool { return layout(runs).width(old.field) > 0 })
	return append(kept, runs...)
}

// with returns the names with words for the values from first on.
func (n names) with(first int, words ...string) names {
	all := make([]string, max(len(n.words), first+len(words)))
	copy(all, n.words)
	copy(all[first:], words)
	return names{n.prefix, all}
}
