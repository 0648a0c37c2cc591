// Package expand does what an assembler does before it encodes: it includes
// files, expands macros and repetitions, and picks the branches of conditionals.
// It takes LLVM's forms and CLRX's, and follows llvm-mc where they differ.
//
// The result is a plain listing, with the origin of each line. Assignments stay
// in it, in their order, so operands keep their symbols:
//
//	.macro clear first, count       i = 4
//	  i = \first                    v_mov_b32 v[i], 0
//	  .rept \count                  i = i + 1
//	    v_mov_b32 v[i], 0     →     v_mov_b32 v[i], 0
//	    i = i + 1                   i = i + 1
//	  .endr
//	.endm
//	clear 4, 2
//
// Nothing is laid out here, so a condition or a count cannot depend on an address.
package expand

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Limits bound an expansion. Lines and Bytes count all that macros, repetitions
// and included files supply, whether it is kept or skipped.
type Limits struct{ Depth, Lines, Bytes, LineBytes, Includes int }

// A Host is the reader of the listing, which knows its comments and its target.
type Host interface {
	// Split parts a line from its comment. It follows /* comments */ of several
	// lines in inComment; closedLater says that a */ is still to come.
	Split(line string, closedLater bool, inComment *bool) (statement, comment string)
	// Predefined gives the value of a symbol that the user or the assembler defines.
	Predefined(name string) (value int64, defined bool)
	// IsChip and IsGeneration report whether a name stands for the target's.
	IsChip(name string) bool
	IsGeneration(name string) bool
}

// A Config says how to expand.
type Config struct {
	Host
	Limits
	Arch    isa.Arch
	Folders []string // where to look for included files
}

// An Output is an expanded listing.
type Output struct {
	Text string
	// Messages are what .warning and .print said. Their lines count in Text.
	Messages []kernel.Diagnostic
	Included bool // a file was included
	CLRX     bool // the source is in CLRX's forms
	// LinesRead measures how far a failed expansion came.
	LinesRead int
	places    []place
	edges     map[int]Edge
}

// Origin returns the line of the main file that a line of Text stands for, and
// where its text was written, or nil if that is the same line.
func (o *Output) Origin(line int) (int, *kernel.Origin) {
	if line < 1 || line > len(o.places) {
		return 0, nil
	}
	return o.places[line-1].resolve()
}

// An Edge marks the comment beside the use of a macro, a repetition or an include.
// It may hold marks and hints, so Text has it both before and after the expansion.
type Edge uint8

// The edges.
const (
	BeforeUse Edge = iota + 1
	AfterUse
)

// Edge returns what a line of Text is, or 0.
func (o *Output) Edge(line int) Edge { return o.edges[line] }

// A frame is a use of a macro, a repetition or an included file. The main file has none.
type frame struct {
	kind, file string // as in kernel.Origin
	use        place
	depth      int

	// What use resolves to, once it has been asked for.
	line  int
	outer *kernel.Origin
}

// A place is a line of a frame's file.
type place struct {
	frame *frame
	line  int
}

func (p place) resolve() (int, *kernel.Origin) {
	if p.frame == nil {
		return p.line, nil
	}
	f := p.frame
	if f.line == 0 {
		f.line, f.outer = f.use.resolve()
	}
	return f.line, &kernel.Origin{Kind: f.kind, File: f.file, Line: p.line, Outer: f.outer}
}

// These end the reading of a macro, and of everything. Neither is a fault.
var (
	errExit = errors.New(".exitm")
	errEnd  = errors.New(".end")
)

type expander struct {
	Config
	Output
	main  string   // the main file's name
	lines []string // of the output

	at      place // the line being read
	current line

	linesRead, bytesRead, inclusions int
	files                            map[string][]line
	including                        []string // the files that are open

	macros     map[string]*macro
	macroUses  int
	alternate  bool // .altmacro
	conditions []condition

	inMetadata, inKernelCode bool

	symbolTable
	clrxState
}

// Text expands the text of the named file. Its error is a *kernel.Error, beside
// which the Output has only LinesRead.
func Text(name, text string, c Config) (*Output, error) {
	x := &expander{Config: c, main: name, files: map[string][]line{}, macros: map[string]*macro{}}
	x.edges = map[int]Edge{}
	x.startSymbols()
	x.including = []string{identity(name)}
	err := x.run(&cursor{lines: x.splitFile(text)})
	if err == nil && len(x.conditions) > 0 {
		open := x.conditions[len(x.conditions)-1]
		x.at, x.current = open.at, open.line
		err = x.failf("this condition has no .endif")
	}
	if err != nil && !errors.Is(err, errEnd) {
		return &Output{LinesRead: x.linesRead + len(x.lines)}, err
	}
	x.qualifyForwardReferences()
	out := x.Output // so that the expander's memory is freed
	out.Text = strings.Join(x.lines, "\n")
	return &out, nil
}

// A cursor walks the lines of a frame.
type cursor struct {
	frame     *frame
	lines     []line
	arguments *arguments // nil in a file
}

// next takes a line, with the arguments put in, and makes it the current one.
func (x *expander) next(c *cursor) error {
	x.current, c.lines = c.lines[0], c.lines[1:]
	x.at = place{c.frame, x.current.number}
	if c.frame == nil {
		return nil
	}
	if c.arguments != nil {
		text, fits := c.arguments.substitute(x.current.text, x.LineBytes)
		if !fits {
			return x.refusef("this line expands to more than the limit of %d bytes", x.LineBytes)
		}
		if text != x.current.text {
			x.current = x.splitLine(text, x.current.number)
		}
	}
	return x.spend(1, len(x.current.text))
}

func (x *expander) spend(lines, bytes int) error {
	x.linesRead, x.bytesRead = x.linesRead+lines, x.bytesRead+bytes
	switch {
	case x.linesRead > x.Lines:
		return x.tooManyLines()
	case x.bytesRead > x.Bytes:
		return x.refusef("the expansion has more than the limit of %d MiB", x.Bytes>>20)
	}
	return nil
}

func (x *expander) tooManyLines() error {
	return x.refusef("the expansion has more than the limit of %d lines", x.Lines)
}

// enter makes a frame for what the current line brings in.
func (x *expander) enter(kind, file string) (*frame, error) {
	f := &frame{kind: kind, file: file, use: x.at, depth: 1}
	if x.at.frame != nil {
		f.depth += x.at.frame.depth
	}
	if f.depth > x.Depth {
		return nil, x.refusef("macros, repetitions and included files nest deeper than the limit of %d", x.Depth)
	}
	return f, nil
}

// file returns the name of the file in which the current line was written.
func (x *expander) file() string {
	if x.at.frame == nil {
		return x.main
	}
	return x.at.frame.file
}

func (x *expander) run(c *cursor) error {
	for len(c.lines) > 0 {
		if err := x.next(c); err != nil {
			return err
		}
		if err := x.statement(c); err != nil {
			return err
		}
	}
	return nil
}

// statement acts on the current line.
func (x *expander) statement(c *cursor) error {
	l := x.current
	if x.inMetadata {
		x.inMetadata = !strings.HasPrefix(l.directive, ".end_amd")
		x.emit(l.text)
		return nil
	}
	if x.skipping() {
		_, err := x.conditional(l.directive, l.operands)
		return err
	}
	if l.fault != "" {
		return x.failf("%s", l.fault)
	}
	labels := x.defineLabels(l.labels)
	if expression, ok := l.assigned(); ok && !x.inKernelCode {
		return x.assign(labels, l.word, expression)
	}
	m := x.macros[x.macroKey(l.word)]
	if m == nil && !isOwnDirective(l.directive) {
		return x.pass(labels)
	}
	if labels != "" {
		x.emit(labels)
	}
	expands := m != nil || opensRepetition(l.directive) || l.directive == ".include"
	if expands && l.comment != "" {
		x.emitEdge(x.at, l.comment, BeforeUse)
		defer x.emitEdge(x.at, l.comment, AfterUse)
	}
	if m != nil {
		return x.useMacro(m, l.operands)
	}
	return x.directive(c, l.directive, l.operands)
}

func (x *expander) emitEdge(at place, comment string, edge Edge) {
	x.at = at
	x.emit(comment)
	x.edges[len(x.lines)] = edge
}

// pass hands a line to the listing's reader.
func (x *expander) pass(labels string) error {
	l := x.current
	switch l.directive {
	case ".set", ".equ", ".equiv":
		name, expression, _ := strings.Cut(l.operands, ",")
		if name = strings.TrimSpace(name); l.directive == ".equiv" && x.symbols[x.ownName(name)] != nil {
			return x.failf("%s is already defined", name)
		}
		return x.assign(labels, name, strings.TrimSpace(expression))
	case ".amdgpu_metadata", ".amd_amdgpu_hsa_metadata", ".amdgpu_code_object_metadata", ".amdgpu_pal_metadata":
		x.inMetadata = true
	case ".amd_kernel_code_t", ".end_amd_kernel_code_t":
		x.inKernelCode = l.directive == ".amd_kernel_code_t"
	case ".hsa_code_object_version", ".hsa_code_object_isa":
		x.oldCodeObject = true
	case ".amdgpu_hsa_kernel":
		x.restartKernelCounts()
	default:
		x.noteContainer(l.directive, l.operands)
	}
	operands, err := x.withRegisters(x.qualify(l.operands))
	if err != nil {
		return err
	}
	x.stateChangingSymbols(operands)
	if operands == l.operands && labels == l.labels {
		x.emit(l.text)
	} else {
		x.emit(labels + l.word + " " + operands + " " + l.comment)
	}
	x.awaitForwardReferences()
	if l.directive == "" && l.word != "" {
		x.countRegisters(l.word, operands)
	}
	return nil
}

func (x *expander) emit(text string) {
	x.lines, x.places = append(x.lines, text), append(x.places, x.at)
}

// ErrLimit is what errors.Is finds in the error for an expansion that is past a limit.
var ErrLimit = errors.New("past a limit")

func (x *expander) refusef(format string, args ...any) *kernel.Error {
	e := x.failf(format, args...)
	e.Err = ErrLimit
	return e
}

// failf returns an error at the current line.
func (x *expander) failf(format string, args ...any) *kernel.Error {
	e := &kernel.Error{File: x.main, Source: x.current.text, Cause: fmt.Sprintf(format, args...)}
	e.Line, e.Origin = x.at.resolve()
	return e
}
