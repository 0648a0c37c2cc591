// Package listing reads assembly text in every dialect that tools print.
//
// The dialects differ in what surrounds the instructions, so one reader walks
// the lines and each dialect's file handles its own headers and directives.
// First the listing is found among whatever was saved with it (extract.go). Each
// line is then split into labels, a statement and comments. Instructions are
// laid out one after another, as an assembler would. Branches are resolved when
// their function ends, and literals that name addresses when the file does. A
// listing may be read again, for another target (settle.go) or with its macros
// expanded (expansion.go).
//
// A line that is not understood is stray. Stray lines before and after a
// function's code are ignored; one between two instructions is an error.
package listing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/expand"
	"github.com/gcnca/gcnca/load/internal/link"
	"github.com/gcnca/gcnca/load/internal/marks"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// ErrNoListing is the error for text that holds no instruction.
var ErrNoListing = errors.New("no listing")

// Limits bound what a listing may ask for.
type Limits struct {
	LineBytes, Instructions, Annotations, DataBytes, MetadataBytes int
	Expansion                                                      expand.Limits
}

// Options say what a listing's text cannot.
type Options struct {
	meta.Choice
	Limits  Limits
	Defines []string // each NAME or NAME=VALUE
	Folders []string // where to look for included files
}

// A source is what all the readings of a listing share.
type source struct {
	Options
	extractedText
	name  string
	found bool // the text holds a line of code
}

// The values of Module.Dialect.
const (
	dialectBare      = "bare"
	dialectAMD       = "amd"
	dialectMulti2Sim = "multi2sim"
	dialectMulti2C   = "multi2c"
	dialectCLRX      = "clrx"
	dialectLLVM      = "llvm"
	dialectMesa      = "mesa"
	dialectPyramid   = "pyramid"
	dialectObjdump   = "llvm-objdump"
	dialectRGA       = "rga-llvm"
	dialectRGATable  = "rga-csv"
	dialectUMR       = "umr"
)

type reader struct {
	*source
	extractedText
	plan
	turn    *plan    // ends the reading in favour of another
	arch    isa.Arch // that of the plan's target
	limits  Limits
	module  *kernel.Module
	errs    kernel.ErrorList
	refusal *kernel.Error     // ends the reading, and is then the only error
	warned  map[diag.Code]int // diagnostics so far, by code

	// The line being read.
	line      int
	raw       string
	rest      string // the text after it
	inComment bool   // a /* comment is open
	closing   int    // see fromLastClosing
	stray     *kernel.Error
	block     func(statement string) // takes the lines of a block that is open

	code      []kernel.Instruction // of all functions, which take slices of it
	functions []*function
	fn        *function // the latest, which footers describe
	events    []marks.Event
	hints     []kernel.Hint // like events, they wait for the next instruction

	callees     []callee
	annotations int // labels, marks and hints so far

	layout
	symbolTable
	expansionState
	hex     hexTally
	amd     amdState
	clrx    clrxState
	llvm    llvmState
	mesa    mesaState
	objdump objdumpState
}

// read reads the listing by a plan, up to its end or to a turn.
func (s *source) read(p plan) *reader {
	r := &reader{source: s, extractedText: s.extractedText, plan: p, arch: p.target.Arch, limits: s.Limits, warned: map[diag.Code]int{}}
	r.module = &kernel.Module{File: s.name, Dialect: cmp.Or(s.dialect, dialectBare), Arch: r.arch}
	if p.named {
		p.target.Record(r.module)
	}
	if p.expand && r.expandText() || !p.expand && s.found {
		r.readLines()
		r.finish()
	}
	return r
}

// result returns the error of a reading, or nil.
func (r *reader) result() error {
	if r.refusal == nil && (len(r.errs.Errors) > 0 || len(r.module.Kernels) == 0) {
		r.refuseOtherLanguages(r.found || r.expand)
	}
	switch {
	case r.refusal != nil:
		return r.refusal
	case len(r.errs.Errors) > 0:
		slices.SortStableFunc(r.errs.Errors, func(a, b *kernel.Error) int { return a.Line - b.Line })
		for _, e := range r.errs.Errors {
			r.place(e)
		}
		return r.errs.Err()
	case len(r.module.Kernels) == 0:
		return ErrNoListing
	}
	return nil
}

func (r *reader) readLines() {
	lines := strings.Count(r.text, "\n") + 1
	if r.refusePlainExcess(lines); r.stopped() {
		return
	}
	r.startSymbols()
	r.next, r.closing = textBase, fromLastClosing(r.text)
	// A line of code takes at least a dozen bytes, bar a few such as "s_nop 0".
	r.code = make([]kernel.Instruction, 0, min(lines, len(r.text)/12+1, r.limits.Instructions))
	r.detectPyramid()
	r.detectMesa()
	for r.rest = r.text; r.rest != "" && !r.stopped(); {
		r.raw, r.rest, _ = strings.Cut(r.rest, "\n")
		r.line++
		switch {
		case len(r.raw) > r.limits.LineBytes:
			r.refuse(&kernel.Error{Line: r.line, Cause: fmt.Sprintf("the line is longer than the limit of %d bytes", r.limits.LineBytes)})
		case r.llvm.yamlLine > 0:
			r.metadataLine()
		case r.raw == regionEnd:
			r.inComment = false
			if r.fn != nil && len(r.fn.Code) > 0 && r.is(dialectBare) {
				r.endFunction()
			}
		case r.is(dialectMesa) && r.mesaLine(trim(r.raw)):
		default:
			r.readLine()
		}
		if r.raw == "" { // A second empty line ends nothing that the first has not.
			empty := span(r.rest, func(c byte) bool { return c == '\n' })
			r.rest, r.line = r.rest[empty:], r.line+empty
		}
	}
}

func (r *reader) readLine() {
	l := splitLine(r.raw, len(r.rest) >= r.closing, &r.inComment, r.is(dialectCLRX))
	comment, besideCode := l.comment, l.statement != ""
	if !besideCode && r.expansion != nil && r.useComment(comment) {
		return
	}
	r.markComment(comment, besideCode, true)
	switch {
	case l.statement == "":
		r.comment(l.comment)
	case r.block != nil:
		r.block(l.statement)
	case r.skipsOtherSection(l.statement):
	default:
		for l.statement != "" {
			next := ""
			if r.is(dialectCLRX) {
				l.statement, next = cutStatement(l.statement)
			}
			r.statement(l)
			l = line{statement: next}
		}
	}
	if besideCode {
		r.markComment(comment, true, false)
	}
}

// statement reads labels and what follows them.
func (r *reader) statement(l line) {
	labels, body := cutLabels(l.statement)
	word := firstWord(body)
	_, known := lookup(r.arch, word)
	known = (known || r.is(dialectPyramid) && hasPrefix(word, "exp_")) && !strings.HasPrefix(trim(body[len(word):]), "=")
	defineLabels := func() {
		for labels != "" {
			var name string
			name, labels = cutLabel(labels)
			r.label(name, l.comment)
		}
	}
	switch {
	case body == "":
		defineLabels()
	case known && !r.isProseAtEdge(body):
		words := r.hexOf(l)
		defineLabels()
		r.instruction(body, words)
		r.noteCallee(l.comment)
		r.noteBinding(l.comment)
	case !r.expand && (body[0] == '.' || isAssignment(body)) && expand.Handles(body):
		r.turnToExpansion()
	case body[0] == '.' && !isAssignment(body):
		defineLabels()
		r.directive(word, trim(body[len(word):]))
		if word == ".loc" {
			r.noteInlining(l.comment)
		}
	case r.objdumpLine(l), r.amdLine(l.statement):
	case isAssignment(l.statement):
		r.assignment(body)
	case !known && (resemblesInstruction(body) || r.hexOf(l).addressed && r.open()):
		defineLabels()
		r.instruction(body, r.hexOf(l))
	default:
		r.strayLine(l.statement, "this line is not an instruction, a label or a directive", "if it is a remark, put ; before it")
	}
}

// comment reads a line that holds only a comment.
func (r *reader) comment(text string) {
	if text == "" {
		return
	}
	if text[0] == '#' && isPreprocessor(text) {
		r.strayLine(text, "gcnca does not run the C preprocessor", "run the file through clang -E -x assembler-with-cpp first")
		return
	}
	text = trim(strings.TrimLeft(text, ";/#"))
	if r.is(dialectRGA) || r.is(dialectObjdump) {
		r.sourceComment(text)
	} else if !r.llvmComment(text) {
		r.amdFact(text, true)
	}
}

// isProseAtEdge reports whether a line that opens with a mnemonic is a sentence
// about it. Between instructions it still ends as an error.
func (r *reader) isProseAtEdge(body string) bool {
	if startsRegister(trim(body[len(firstWord(body)):])) || !isProse(body) {
		return false
	}
	_, err := r.arch.ParseLenient(body, r.resolve)
	return err != nil
}

func (r *reader) strayLine(text, cause, suggestion string) {
	if r.open() && (len(r.fn.Code) > 0 || r.fn.delimited) && r.stray == nil {
		r.stray = &kernel.Error{Line: r.line, Column: r.column(text), Cause: cause, Suggestion: suggestion}
	}
	if _, origin := r.origin(r.line); origin != nil || r.mayBeCode(text) {
		r.warn(nil, diag.IgnoredText, r.line, "this line is taken for text around the listing, though it looks like code")
	}
}

// mayBeCode reports whether a stray line holds an instruction, opens with a
// mnemonic, or has the form of a macro's use.
func (r *reader) mayBeCode(text string) bool {
	if at := findInstruction(r.raw); at > 0 && (strings.Contains(r.raw[at:], ",") || !strings.ContainsFunc(r.raw[:at], unicode.IsLetter)) {
		_, err := r.arch.ParseLenient(splitLine(r.raw[at:], false, new(bool), false).statement, nil)
		return err == nil
	}
	word := firstWord(text)
	operands := trim(text[len(word):])
	if _, known := lookup(r.arch, word); known && inFamily(word) {
		return true
	}
	return word != "" && isLetter(word[0]) && operands != "" && isSpace(text[len(word)]) && !isTypeName(word) && !strings.ContainsAny(operands, "=(){}") &&
		!isProse(text) && (startsRegister(operands) || isDigit(operands[0]) && strings.Contains(operands, ","))
}

// countAnnotation bounds what takes memory without being an instruction.
func (r *reader) countAnnotation() {
	if r.annotations++; r.annotations == r.limits.Annotations+1 {
		r.refuseAnnotations(r.line)
	}
}

// rejectStray reports the stray line, if any, that has turned out to be within code.
func (r *reader) rejectStray() {
	if r.stray != nil {
		r.errs.Add(r.stray)
		r.stray = nil
	}
}

func (r *reader) finish() {
	if r.stopped() {
		return
	}
	if r.block != nil {
		r.failAt(r.llvm.blockLine, 0, "this block has no end directive", "the file may be cut short")
	}
	if r.fn != nil {
		r.attachPending()
	}
	r.endFunction()
	r.refuseForeignHex()
	if r.stopped() {
		return
	}
	r.layOutData()
	r.resolveLiterals()
	for _, f := range r.functions {
		if len(f.Code) > 0 {
			r.module.Kernels = append(r.module.Kernels, f.Kernel)
		}
	}
	r.finishLLVM()
	r.finishCLRX()
	r.finishAMD()
	r.finishStages()
	if r.pastedAt > 0 {
		r.module.Diagnostics = append(r.module.Diagnostics, kernel.Diagnostic{
			Severity: kernel.SeverityNote, Code: diag.PastedListing.String(), Line: r.pastedAt,
			Message: "the listing in this comment was read, and not the source around it; --source-kind compiles the source",
		})
	}
	if len(r.errs.Errors) == 0 {
		link.ResolveCalls(r.module, r.externals)
		r.applyCallees()
		if r.expansion != nil {
			r.restoreLines()
		}
	}
}

func (r *reader) is(dialect string) bool { return r.module.Dialect == dialect }

// suggestDialect names the dialect, unless something else already has.
func (r *reader) suggestDialect(dialect string) {
	if r.is(dialectBare) {
		r.module.Dialect = dialect
	}
}

func (r *reader) stopped() bool {
	return r.refusal != nil || r.errs.More || r.turn != nil || r.probe && len(r.errs.Errors)+r.hex.mismatches > 0
}

// column returns where a part of the current line begins.
func (r *reader) column(part string) int {
	if at := strings.Index(r.raw, part); at >= 0 {
		return at + 1
	}
	return max(strings.Index(r.raw, firstWord(part)), 0) + 1
}

func (r *reader) fail(part, cause, suggestion string) {
	r.failAt(r.line, r.column(part), cause, suggestion)
}

func (r *reader) failAt(line, column int, cause, suggestion string) {
	r.errs.Add(&kernel.Error{Line: line, Column: column, Cause: cause, Suggestion: suggestion})
}

func (r *reader) refuse(e *kernel.Error) {
	if r.refusal == nil {
		r.place(e)
		r.refusal = e
	}
}

// place completes an error with the file's name and its line as it was saved.
func (r *reader) place(e *kernel.Error) {
	e.File, e.Source = r.module.File, r.savedLine(e.Line)
	if e.Column > 0 {
		e.Column += r.margin(e.Line)
	}
	e.Line, e.Origin = r.origin(e.Line)
}

// maxWarnings is how many warnings of one code a file gets.
const maxWarnings = 20

// warn adds a warning to a function, or to the module if f is nil.
func (r *reader) warn(f *function, code diag.Code, line int, message string) {
	switch r.warned[code]++; {
	case r.warned[code] > maxWarnings:
		return
	case r.warned[code] == maxWarnings:
		message += " (further warnings of this kind are left out)"
	}
	list := &r.module.Diagnostics
	if f != nil {
		list = &f.Diagnostics
	}
	*list = append(*list, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: code.String(), Line: line, Message: message})
}
