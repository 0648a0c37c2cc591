package isa

import "strconv"

// A registerFile is a run of registers that are named by a prefix and a number.
type registerFile struct {
	prefix string
	first  Reg
	size   int
}

func (f *registerFile) holds(r Reg) bool { return r >= f.first && int(r-f.first) < f.size }

// A namedRegister is a register or a pair with a name of its own.
type namedRegister struct {
	name  string
	reg   Reg
	count uint8
}

func (g *generation) indexRegisters() {
	cover := func(first Reg, count int) {
		for r, end := first, first+Reg(count); r < end; r++ {
			g.registerEnds[r] = max(g.registerEnds[r], end)
		}
	}
	for _, file := range g.numberedRegisters {
		cover(file.first, file.size)
	}
	for _, named := range g.namedRegisters {
		cover(named.reg, int(named.count))
	}
}

// exists reports whether count registers from r lie within one file or one named pair.
func (g *generation) exists(r Reg, count int) bool {
	if r.isFlag() {
		count = 1
	}
	return r < NumAllRegs && int(r)+count <= int(g.registerEnds[r])
}

// fileSize returns the number of registers in the file that starts at first, or 0 if there is none.
func (g *generation) fileSize(first Reg) int { return max(int(g.registerEnds[first])-int(first), 0) }

// longAGPRPrefix is read as "a" is.
const longAGPRPrefix = "acc"

// cutFilePrefix returns the first register and the size of the file whose prefix
// word starts with, and the rest of word. The size is 0 if there is no such file.
func (g *generation) cutFilePrefix(word string) (first Reg, size int, rest string) {
	for i := range g.numberedRegisters {
		if file := &g.numberedRegisters[i]; hasPrefix(word, file.prefix) {
			if file.first == A0 && hasPrefix(word, longAGPRPrefix) {
				return file.first, file.size, word[len(longAGPRPrefix):]
			}
			return file.first, file.size, word[len(file.prefix):]
		}
	}
	return 0, 0, word
}

// registerNamed knows the registers that one word names. A number past its
// file's end gives a Count of 0.
func (g *generation) registerNamed(word string) (Operand, bool) {
	first, size, rest := g.cutFilePrefix(word)
	if n, ok := index(rest); ok && size > 0 {
		if n >= size {
			return register(first, 0), true
		}
		return register(first+Reg(n), 1), true
	}
	for i := range g.namedRegisters {
		if named := &g.namedRegisters[i]; is(word, named.name) {
			return register(named.reg, int(named.count)), true
		}
	}
	return Operand{}, false
}

// String returns the register's name on gfx6, such as "v3" or "vcc_lo".
// Arch.RegName serves every generation.
func (r Reg) String() string { return GFX6.RegName(r) }

// String returns a register range or an inline constant as a listing for gfx6
// shows it, without modifiers.
func (o Operand) String() string { return GFX6.OperandName(o) }

func (g *generation) operandName(o Operand) string {
	switch o.Kind {
	case Register:
		return string(g.appendRegister(nil, o))
	case Inline:
		return string(appendInline(nil, o.Reg, o.Count == 2))
	case Literal:
		return "literal"
	}
	return "off"
}

func (g *generation) appendRegister(text []byte, o Operand) []byte {
	for i := range g.numberedRegisters {
		if file := &g.numberedRegisters[i]; file.holds(o.Reg) {
			return appendRange(append(text, file.prefix...), o.Reg-file.first, o.Count)
		}
	}
	for _, named := range g.namedRegisters {
		if named.reg == o.Reg && named.count == o.Count {
			return append(text, named.name...)
		}
	}
	return appendRange(append(text, "operand code "...), o.Reg, o.Count)
}

// appendRange appends "4" for one register, and "[4:7]" for several.
func appendRange(text []byte, first Reg, count uint8) []byte {
	if count <= 1 {
		return strconv.AppendInt(text, int64(first), 10)
	}
	text = strconv.AppendInt(append(text, '['), int64(first), 10)
	text = strconv.AppendInt(append(text, ':'), int64(first)+int64(count)-1, 10)
	return append(text, ']')
}
