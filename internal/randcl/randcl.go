// Package randcl writes random OpenCL programs with their launches, for tests.
//
// No program has a race or undefined behaviour. All integers are unsigned and
// every index is reduced to its array. A work-item stores only to elements of
// its own, and the shared tile is written only between two barriers, at places
// that the whole group reaches together.
package randcl

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Mode says what may decide a program's paths and addresses.
type Mode int

// The modes.
const (
	Constants Mode = iota // constants and work-item ids alone
	Data                  // loaded values too
)

// A Program is one kernel with the functions that it calls. The sources of
// programs with different seeds can be joined in one file.
type Program struct {
	Name   string // of the kernel
	Source string
	Launch string // the text of a launch file
}

const (
	groups = 2
	// inputWords is each group's part of the input. Like its part of the output, it
	// is a whole number of cache lines, so that all groups have the same patterns.
	inputWords = 1 << 14
	lineWords  = 64
	// maxRuns bounds how often one work-item runs a statement.
	maxRuns  = 300
	maxDepth = 4
)

var shapes = [][2]int{
	{64, 1}, {64, 1}, {128, 1}, {128, 1}, {192, 1}, {256, 1}, {256, 1}, {256, 1},
	{96, 1}, {100, 1}, {200, 1}, {8, 8}, {16, 16}, {32, 4}, {24, 3},
}

// A generator holds what the functions of one program share.
type generator struct {
	*rand.Rand
	mode        Mode
	name        string
	items       int // in a group
	names       int // handed out so far
	outputWords int // of one group
	functions   []string
}

// Generate returns the program of a seed.
func Generate(seed uint64, mode Mode) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(mode))), mode: mode, name: fmt.Sprint("k", seed)}
	shape := pick(g, shapes...)
	g.items = shape[0] * shape[1]
	kernel := g.kernel(shape)
	return Program{
		Name:   g.name,
		Source: strings.Join(append(g.functions, kernel), "\n"),
		Launch: fmt.Sprintf(`kernel = %q
groups = %d
group_size = [%d, %d, 1]

[[arg]]
name = "in"
type = "u32"
count = %d
random = { seed = %d }

[[arg]]
name = "out"
type = "u32"
count = %d
`, g.name, groups, shape[0], shape[1], groups*inputWords, seed%(1<<31), groups*g.outputWords),
	}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g *generator) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// reserve returns the start of a fresh part of a group's output.
func (g *generator) reserve(words int) int {
	start := g.outputWords
	g.outputWords += (words + lineWords - 1) / lineWords * lineWords
	return start
}

func (g *generator) kernel(shape [2]int) string {
	b := &body{generator: g, isKernel: true, indent: 1}
	s := scope{together: true, runs: 1}
	b.declareData()
	b.declareArrays()
	for range g.between(2, 4) {
		b.statement(s)
	}
	if g.oneIn(6) {
		b.line("out[%d + l] = a;", g.reserve(g.items))
		b.line("if (l >= %d) return;", g.between(1, g.items-1))
		s.together = false
		b.statement(s)
	}
	b.line("out[%d + l] = %s;", g.reserve(g.items), digest)

	id := "get_local_id(0)"
	if shape[1] > 1 {
		id = fmt.Sprintf("get_local_id(1) * %d + get_local_id(0)", shape[0])
	}
	return fmt.Sprintf(`kernel __attribute__((reqd_work_group_size(%d, %d, 1)))
void %s(global const uint *restrict in, global uint *restrict out) {
  const uint l = %s;
  in += get_group_id(0) * %d;
  out += get_group_id(0) * %d;
%s}
`, shape[0], shape[1], g.name, id, inputWords, g.outputWords, b.text.String())
}

// function adds a function that is called from a scope, and returns its name.
// Its parameter n is an index of the caller's.
func (g *generator) function(caller scope) string {
	name := g.newName(g.name + "_f")
	b := &body{generator: g, indent: 1}
	b.declareData()
	b.line("a ^= v;")
	b.block(scope{counters: []counter{{name: "n"}}, runs: caller.runs, depth: max(caller.depth+1, maxDepth-2)})
	b.line("return %s;", digest)
	g.functions = append(g.functions, fmt.Sprintf(
		"__attribute__((noinline)) uint %s(global const uint *in, uint l, uint n, uint v) {\n%s}\n", name, b.text.String()))
	return name
}
