package listing

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/expand"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// Text is expanded only when a reading meets a statement that needs it. The reader
// then counts the lines of the expanded text, and maps them back when it is done.

type expansionState struct {
	expansion   *expand.Output // nil if the text is read as it is
	progress    int            // how far an expansion that failed came
	askedTarget bool           // the text depends on the target
	openUses    []openUse
}

// An openUse is a use of a macro whose comment is waiting for its end.
type openUse struct{ line, firstInstruction int }

func needsExpansion(text string) bool {
	for line := range filledLines(text) {
		if s := trim(line); strings.HasPrefix(s, ".") && expand.Handles(s) {
			return true
		}
	}
	return false
}

// turnToExpansion starts the reading again on the expanded text.
func (r *reader) turnToExpansion() {
	next := r.plan
	next.expand, next.byWords = true, false
	r.turn = &next
}

// expandText replaces the text by its expansion, and reports whether that was possible.
func (r *reader) expandText() bool {
	text := r.text
	if (r.margins != nil || !r.found) && needsExpansion(r.saved) {
		text = r.saved // What looked like a margin is the use of a macro.
	}
	out, err := expand.Text(r.name, text, expand.Config{Host: host{r}, Limits: r.limits.Expansion, Arch: r.arch, Folders: r.Folders})
	if e, failed := errors.AsType[*kernel.Error](err); failed {
		if r.askedTarget && r.Chosen.Processor == "" && !r.named && !errors.Is(e, expand.ErrLimit) {
			r.turnTo("its expansion fails for "+r.arch.String(), false, func(a isa.Arch) bool { return a.Generation() != r.arch.Generation() })
			e.Suggestion = cmp.Or(e.Suggestion, "the expansion depends on the target, which --asic chooses")
		}
		r.refusal, r.progress = e, out.LinesRead
		return false
	}
	r.expansion, r.extractedText = out, extractedText{saved: out.Text, text: out.Text, pastedAt: r.pastedAt}
	r.module.Diagnostics = append(r.module.Diagnostics, out.Messages...)
	r.module.UsesDefinitions = r.module.UsesDefinitions || out.Included
	if out.CLRX {
		r.module.Dialect = dialectCLRX
	}
	return true
}

// A host answers the expander's questions.
type host struct{ *reader }

func (host) Split(text string, closedLater bool, inComment *bool) (statement, comment string) {
	l := splitLine(text, closedLater, inComment, false)
	return l.statement, l.comment
}

func (h host) Predefined(name string) (int64, bool) { return h.predefined(name) }

func (h host) IsChip(name string) bool {
	h.askedTarget = true
	return h.target.Chip != "" && meta.ParseTarget(name).Chip == h.target.Chip
}

func (h host) IsGeneration(name string) bool {
	h.askedTarget = true
	return meta.ParseTarget(name).Generation == h.target.Generation
}

// predefined gives the value of a symbol from the command line, or of one in which
// llvm-mc states the target.
func (r *reader) predefined(name string) (int64, bool) {
	for _, definition := range slices.Backward(r.Defines) {
		if defined, expression, hasValue := strings.Cut(definition, "="); defined == name {
			r.module.UsesDefinitions = true
			if !hasValue {
				return 1, true
			}
			value, _, err := isa.Eval(expression, nil)
			return value, err == nil
		}
	}
	place := 0 // of the digit, from the end of the processor's name
	switch name {
	case ".option.machine_version_major", ".amdgcn.gfx_generation_number":
		r.askedTarget = true
		return int64(r.arch.Major()), true
	case ".option.machine_version_minor", ".amdgcn.gfx_generation_minor":
		place = 2
	case ".option.machine_version_stepping", ".amdgcn.gfx_generation_stepping":
		place = 1
	default:
		return 0, false
	}
	r.askedTarget = true
	processor := r.target.ProcessorOrOldest()
	digit, err := strconv.ParseInt(processor[len(processor)-place:][:1], 16, 8)
	return digit, err == nil
}

// useComment reads the comment beside a macro's use, which the expander puts before
// and after the expansion, and reports whether the line is one. Its marks then enclose
// all of the expansion, and its hints go to each instruction that can take them.
func (r *reader) useComment(comment string) bool {
	switch r.expansion.Edge(r.line) {
	case expand.BeforeUse:
		r.openUses = append(r.openUses, openUse{r.line, len(r.code)})
		r.markComment(comment, true, true)
	case expand.AfterUse:
		if len(r.openUses) == 0 { // The use began within metadata.
			return false
		}
		use := r.openUses[len(r.openUses)-1]
		r.openUses = r.openUses[:len(r.openUses)-1]
		r.markComment(comment, true, false)
		r.spreadHints(use)
	default:
		return false
	}
	return true
}

func (r *reader) spreadHints(use openUse) {
	f := r.fn
	if f == nil || use.firstInstruction < f.first {
		return
	}
	from := len(f.Hints)
	for from > 0 && f.Hints[from-1].Line >= use.line {
		from--
	}
	var spread []kernel.Hint
	for _, hint := range f.Hints[from:] {
		before := len(spread)
		for i := hint.Index; i < len(f.Code) && hint.Line == use.line; i++ {
			if r.takesHint(f, i, hint) {
				r.countAnnotation()
				spread = append(spread, kernel.Hint{Kind: hint.Kind, Value: hint.Value, Index: i, Line: hint.Line})
			}
		}
		if len(spread) == before {
			spread = append(spread, hint)
		}
	}
	slices.SortStableFunc(spread, func(a, b kernel.Hint) int { return a.Index - b.Index })
	f.Hints = append(f.Hints[:from], spread...)
}

// takesHint reports whether an instruction of a macro's use can take the use's hint.
// That of a loop is the branch that closes it.
func (r *reader) takesHint(f *function, index int, hint kernel.Hint) bool {
	switch op := f.Code[index].Op; hint.Kind {
	case kernel.LoadHint:
		return op.Has(isa.Load | isa.Store | isa.Atomic)
	case kernel.BranchHint:
		return op.Has(isa.Conditional)
	}
	at, found := slices.BinarySearchFunc(f.branches, index, func(b branch, index int) int { return b.index - index })
	if !found {
		return false
	}
	target := r.findLabel(f.branches[at].label)
	return target != nil && target.index >= hint.Index && target.index <= index
}

// keepExactWords keeps, as data of the text section, expanded words whose instruction
// would encode to others. No line of the file spells them, as it does for plain text.
func (r *reader) keepExactWords(in *isa.Inst) {
	if r.expansion == nil {
		return
	}
	words := r.words[:in.Size()]
	if again, _ := isa.Encode(nil, in); !bytes.Equal(again, words) {
		r.sections = append(r.sections, &section{name: textSection, address: r.fn.Address + uint64(r.fn.size), bytes: bytes.Clone(words), placed: true})
	}
}

// origin maps a line of the text that is read to the file's.
func (r *reader) origin(line int) (int, *kernel.Origin) {
	if r.expansion == nil {
		return line, nil
	}
	return r.expansion.Origin(line)
}

// placeName words a line of the text that is read, as in "line 12".
func (r *reader) placeName(line int) string {
	line, origin := r.origin(line)
	if origin != nil {
		return "line " + strconv.Itoa(line) + " (" + origin.String() + ")"
	}
	return "line " + strconv.Itoa(line)
}

// restoreLines makes all that was read count in the lines of the file.
func (r *reader) restoreLines() {
	restore := func(list []kernel.Diagnostic) {
		for i := range list {
			d := &list[i]
			var origin *kernel.Origin
			if d.Line, origin = r.origin(d.Line); origin != nil {
				d.Column, d.Message = 0, d.Message+" ("+origin.String()+")"
			}
		}
	}
	r.module.Origins = map[uint64]*kernel.Origin{}
	restore(r.module.Diagnostics)
	for _, f := range r.functions {
		restore(f.Diagnostics)
		for i := range f.Hints {
			f.Hints[i].Line, _ = r.origin(f.Hints[i].Line)
		}
		for i := range f.events {
			f.events[i].Line, _ = r.origin(f.events[i].Line)
		}
		r.restoreInstructionLines(f.Kernel)
	}
}

// restoreInstructionLines also makes the line at which each instruction was written
// its Source, unless .loc directives have given it one.
func (r *reader) restoreInstructionLines(k *kernel.Kernel) {
	var sources []kernel.Source
	expanded := false
	for i := range k.Code {
		in := &k.Code[i]
		line, origin := r.origin(int(in.Line))
		source := kernel.Source{Index: i, File: r.name, Line: line}
		if in.Line = int32(line); origin != nil {
			r.module.Origins[k.Address+uint64(in.Offset)] = origin
			source.File, source.Line, in.Column, expanded = origin.File, origin.Line, 1, true
		}
		sources = append(sources, source)
	}
	if expanded && len(k.Sources) == 0 {
		k.Sources = sources
	}
}
