package randcl

import (
	"fmt"
	"slices"
	"strings"
)

const barrier = "barrier(CLK_LOCAL_MEM_FENCE);"

// A body writes the statements of one function. Its data is in the integers a
// and b and the floats x and y, and l is the work-item's number in its group.
type body struct {
	*generator
	text     strings.Builder
	indent   int
	isKernel bool
	// The sizes of the arrays, or 0: the words of the tile that the group shares, those
	// of LDS that each work-item keeps to itself, and those of a private array.
	tile, own, private int
}

func (b *body) line(format string, args ...any) {
	fmt.Fprintf(&b.text, strings.Repeat("  ", b.indent)+format+"\n", args...)
}

// braces writes a heading, and what inside writes as its block.
func (b *body) braces(heading string, inside func()) {
	b.line("%s {", heading)
	b.indent++
	inside()
	b.indent--
	b.line("}")
}

func (b *body) declareData() {
	b.line("uint a = in[l], b = a >> 3;")
	b.line("float x = (float)(a & 255), y = 1.5f;")
}

func (b *body) declareArrays() {
	if !b.oneIn(3) {
		b.tile = pick(b.generator, 256, 512, 1024, 2048)
		b.line("local uint tile[%d];", b.tile)
		b.line("for (uint i = l; i < %d; i += %d) tile[i] = in[i];", b.tile, b.items)
		b.line(barrier)
	}
	if b.oneIn(4) {
		b.own = pick(b.generator, 1, 2, 3, 4, 8)
		b.line("local uint own[%d];", b.own*b.items)
		b.line("for (uint i = 0; i < %d; i++) own[l * %[1]d + i] = a + i;", b.own)
	}
	if b.oneIn(4) {
		b.private = pick(b.generator, 4, 8, 20)
		b.line("uint p[%d];", b.private)
		b.line("for (uint i = 0; i < %d; i++) p[i] = b * i;", b.private)
	}
}

func (b *body) block(s scope) {
	for range b.between(1, 3) {
		b.statement(s)
	}
}

func (b *body) statement(s scope) {
	if b.IntN(maxDepth+1) <= s.depth {
		b.work(s)
		return
	}
	s.depth++
	switch choice := b.IntN(12); {
	case choice < 5 && s.runs*2 <= maxRuns:
		b.loop(s)
	case choice == 5:
		b.selection(s)
	case choice == 6 && b.oneIn(2):
		b.line("b += %s(in, l, %s, a);", b.function(s), b.term(s, b.oneIn(2)))
	case choice == 7 && s.together && b.tile > 0 && s.runs*8 <= maxRuns:
		b.reduction()
	default:
		b.branch(s)
	}
}

// work writes straight code: perhaps an access to memory, and arithmetic.
func (b *body) work(s scope) {
	switch choice := b.IntN(10); {
	case choice < 2:
		b.line("a += in[%s & %d];", b.index(s), inputWords-1)
	case choice < 4 && b.tile > 0:
		b.line("b += tile[%s & %d];", b.index(s), b.tile-1)
	case choice == 4 && b.tile > 0 && s.together:
		b.line(barrier)
		b.line("tile[%s] = a;", b.ownElement(s, b.between(1, b.tile/b.items)))
		b.line(barrier)
	case choice == 5 && b.isKernel:
		width := pick(b.generator, 1, 1, 2, 4, 5, 16)
		b.line("out[%d + %s] = b;", b.reserve(width*b.items), b.ownElement(s, width))
	case choice == 6 && b.own > 0:
		b.line("own[l * %d + %s %% %[1]d] += a;", b.own, b.term(s, false))
		b.line("b ^= own[l * %d + %s %% %[1]d];", b.own, b.counter(s, false))
	case choice == 7 && b.private > 0:
		b.line("p[%s %% %d] += a;", b.term(s, b.oneIn(2)), b.private)
		b.line("b ^= p[%s %% %d];", b.counter(s, false), b.private)
	}
	for range pick(b.generator, 1, 1, 2, 3, 5, 8) {
		b.line("%s", b.arithmetic(s))
	}
}

// ownElement returns an index below width times the group's size that no other
// work-item gets from the same expression.
func (b *body) ownElement(s scope, width int) string {
	if b.oneIn(2) {
		return fmt.Sprintf("l * %d + %s %% %[1]d", width, b.term(s, false))
	}
	return fmt.Sprintf("%s %% %d * %d + l", b.term(s, false), width, b.items)
}

// sharesPath decides whether the group will stay together at a choice.
func (b *body) sharesPath(s scope) bool {
	return (b.mode == Data || slices.ContainsFunc(s.counters, func(c counter) bool { return c.uniform })) && b.oneIn(2)
}

func (b *body) branch(s scope) {
	uniform := b.sharesPath(s)
	s.together = s.together && uniform
	b.braces(fmt.Sprintf("if (%s)", b.condition(s, uniform)), func() { b.block(s) })
	if b.oneIn(3) {
		b.braces("else", func() { b.block(s) })
	}
}

func (b *body) selection(s scope) {
	uniform, cases := b.sharesPath(s), b.between(2, 4)
	s.together, s.depth = s.together && uniform, max(s.depth, maxDepth-1)
	term := b.term(s, uniform)
	if term == "l" {
		term = pick(b.generator, "l", "l / 16", "l / 64")
	}
	b.braces(fmt.Sprintf("switch (%s %% %d)", term, cases+1), func() {
		for c := range cases {
			b.braces(fmt.Sprintf("case %d:", c), func() {
				if b.statement(s); !b.oneIn(4) {
					b.line("break;")
				}
			})
		}
		b.braces("default:", func() { b.work(s) })
	})
}

func (b *body) loop(s scope) {
	i := b.newName("i")
	heading, trips, uniform := b.loopHeading(s, i)
	s.counters = append(slices.Clip(s.counters), counter{i, uniform})
	s.runs, s.together = s.runs*trips, s.together && uniform
	if !b.oneIn(3) {
		b.line(`_Pragma("nounroll")`)
	}
	b.braces(heading, func() {
		if !b.oneIn(4) {
			b.block(s)
			return
		}
		leavesTogether := uniform && b.oneIn(2)
		s.together = s.together && leavesTogether
		b.statement(s)
		b.line("if (%s) %s;", b.condition(s, leavesTogether), pick(b.generator, "break", "break", "continue"))
		b.statement(s)
	})
}

// loopHeading also returns the most trips, and whether the whole group counts alike.
func (b *body) loopHeading(s scope, i string) (heading string, trips int, uniform bool) {
	trips = min(pick(b.generator, 2, 3, 4, 5, 8, 10, 16, 24, 40, 100), maxRuns/s.runs)
	switch b.IntN(9) {
	case 0, 1: // triangular, or with a bound for each work-item
		uniform = b.sharesPath(s)
		return fmt.Sprintf("for (uint %s = 0; %[1]s <= %s %% %d; %[1]s++)", i, b.term(s, uniform), trips), trips, uniform
	case 2:
		uniform = b.sharesPath(s)
		return fmt.Sprintf("for (uint %s = %s; %[1]s < %[3]d; %[1]s++)", i, b.term(s, uniform), trips), trips, uniform
	case 3: // the group strides over an array
		return fmt.Sprintf("for (uint %s = l; %[1]s < %d; %[1]s += %[3]d)", i, trips*b.items-b.IntN(b.items), b.items), trips, false
	case 4:
		trips = min(trips, 8)
		return fmt.Sprintf(pick(b.generator, "for (uint %s = %d; %[1]s > 0; %[1]s >>= 1)", "for (uint %s = 1; %[1]s <= %d; %[1]s *= 2)"), i, 1<<(trips-1)), trips, true
	case 5:
		return fmt.Sprintf("for (uint %s = %d; %[1]s > 0; %[1]s--)", i, trips), trips, true
	}
	step := pick(b.generator, 1, 1, 1, 2, 3)
	return fmt.Sprintf("for (uint %s = 0; %[1]s < %d; %[1]s += %[3]d)", i, trips*step, step), trips, true
}

// reduction sums the start of the tile in a tree, with the busy work-items side by side or spread out.
func (b *body) reduction() {
	i, width := b.newName("i"), 64
	for width*2 <= b.items {
		width *= 2
	}
	b.line(barrier)
	b.line("tile[l] = a;")
	b.line(barrier)
	heading, step := "for (uint %s = %d / 2; %[1]s > 0; %[1]s >>= 1)", "if (l < %s && l < %d) tile[l] += tile[l + %[1]s];"
	if b.oneIn(3) {
		heading, step = "for (uint %s = 1; %[1]s < %d; %[1]s *= 2)", "if ((l & (2 * %s - 1)) == 0 && l < %d) tile[l] += tile[l + %[1]s];"
	}
	b.braces(fmt.Sprintf(heading, i, width), func() {
		b.line(step, i, width)
		b.line(barrier)
	})
	b.line("a += tile[0];")
}
