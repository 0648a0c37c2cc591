package listing

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/marks"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A listing is read for one target, first the chosen or the oldest. A reading stops
// with a turn when it finds that another would do better: a header names a chip, a
// line is valid only on later targets, or its words are a later target's. Each turn
// rules targets out, so a few readings settle it. A line that no target reads
// turns nothing, and stays a fault of its own.

// A plan says how to read a listing.
type plan struct {
	target meta.Target
	named  bool       // the file names the target's chip
	family bool       // the file names the generation
	others []isa.Arch // those that the code may still turn to, oldest first
	expand bool
	probe  bool // the first error ends the reading

	evidence string // what has ruled the older targets out
	line     int
	byWords  bool // only code words have, which may be stale
}

// Read returns the kernels of a listing, with no graphs yet, and for each the marks
// that its comments set.
func Read(name, text string, opts Options) (*kernel.Module, map[*kernel.Kernel][]marks.Event, error) {
	s := &source{Options: opts, name: name}
	s.found = s.locate(text)
	first := plan{target: meta.Unnamed(opts.Archs[0]), others: opts.Archs[1:], expand: !s.found && needsExpansion(s.saved)}
	if opts.Chosen.Readable {
		first.target, first.others = opts.Chosen, opts.Archs
	}
	r := s.settle(first)
	if err := r.result(); err != nil {
		return nil, nil, err
	}
	s.noteAssumedTarget(r)
	events := map[*kernel.Kernel][]marks.Event{}
	for _, f := range r.functions {
		if len(f.events) > 0 {
			events[f.Kernel] = f.events
		}
	}
	return r.module, events, nil
}

// settle follows the turns from a plan, and returns the best reading.
func (s *source) settle(p plan) *reader {
	r := s.read(p)
	if r.turn == nil {
		return r
	}
	next := s.settle(*r.turn)
	switch {
	case next.named:
	case r.turn.byWords && next.faults() > 0:
		// Words that an edit has left behind may by chance be a later target's.
		p.others = nil
		if kept := s.settle(p); kept.faults() <= next.faults() {
			return kept
		}
	case r.refusal != nil && next.refusal != nil && r.progress >= next.progress:
		return r // Each target stops the expansion, and this one came further.
	}
	return next
}

// faults counts the errors and the lines whose words disagree with their text.
func (r *reader) faults() int {
	if r.refusal != nil {
		return r.limits.Instructions
	}
	return len(r.errs.Errors) + r.hex.mismatches
}

func (r *reader) isAsChosen() bool { return r.Chosen.Readable && r.Chosen.Arch == r.arch }

// turnTo stops the reading in favour of the oldest other target that passes a test,
// and reports whether there is one.
func (r *reader) turnTo(evidence string, byWords bool, fits func(isa.Arch) bool) bool {
	if r.isAsChosen() && !byWords || r.stopped() {
		return false
	}
	archs := slices.DeleteFunc(slices.Clone(r.others), func(a isa.Arch) bool { return a == r.arch || !fits(a) })
	if len(archs) == 0 {
		return false
	}
	line, _ := r.origin(r.line)
	r.turn = &plan{target: meta.Unnamed(archs[0]), others: archs[1:], family: r.family, expand: r.expand, evidence: evidence, line: line, byWords: byWords}
	return true
}

// nameTarget takes the chip or the family that a header names.
func (r *reader) nameTarget(name string) {
	t := r.Named(name)
	sameGeneration := t.Readable && t.Arch.Generation() == r.arch.Generation()
	switch {
	case t.Generation == "":
	case !t.Among(r.Archs):
		r.refuseGeneration(t.Generation, "the file names the target "+name, r.line)
	case r.named && !sameGeneration:
		r.refuse(&kernel.Error{Line: r.line, Cause: fmt.Sprintf("the file names both %s and a target of %s", name, r.target.Generation)})
	case r.named:
		t.Record(r.module)
	case t.Processor != "" && (t.Arch != r.arch || r.askedTarget && t.Chip != r.target.Chip):
		r.turn = &plan{target: t, named: true, expand: r.expand}
	case t.Processor != "":
		r.target, r.named, r.others = t, true, nil
		t.Record(r.module)
	default:
		r.nameFamily(t, name, sameGeneration)
	}
}

// nameFamily keeps the reading to one generation, whose variants the code tells apart.
func (r *reader) nameFamily(t meta.Target, name string, sameGeneration bool) {
	isOther := func(a isa.Arch) bool { return a.Generation() != t.Arch }
	switch {
	case sameGeneration:
		r.others, r.family = slices.DeleteFunc(slices.Clone(r.others), isOther), true
	case r.family:
		r.refuse(&kernel.Error{Line: r.line, Cause: fmt.Sprintf("the file names both %s and a target of %s", name, r.target.Generation)})
	default:
		line, _ := r.origin(r.line)
		archs := slices.DeleteFunc(slices.Clone(r.Archs), isOther)
		r.turn = &plan{target: meta.Unnamed(archs[0]), others: archs[1:], family: true, expand: r.expand, evidence: "it names only the family " + name, line: line}
	}
}

// turnForText turns to the targets that read an instruction which this one does not.
func (r *reader) turnForText(text string, err error) bool {
	evidence := fmt.Sprintf("%s cannot read this %s", r.arch, firstWord(text))
	return len(r.others) > 0 && r.turnTo(evidence, false, func(a isa.Arch) bool {
		p, otherErr := a.ParseLenient(text, r.resolve)
		return otherErr == nil && (err != nil || !p.Inst.HasTrait(isa.NotOnChip))
	})
}

// turnForWords turns to the targets on which a line's words are those of its text.
func (r *reader) turnForWords(text string, words *hexWords) bool {
	evidence := fmt.Sprintf("the code words of this %s are not %s's", firstWord(text), r.arch)
	return len(r.others) > 0 && r.turnTo(evidence, true, func(a isa.Arch) bool {
		p, err := a.ParseLenient(text, r.resolve)
		decoded, wordsErr := a.Decode(words.bytes[:words.size])
		return err == nil && wordsErr == nil && decoded.Size() == words.size && decoded.Op == p.Inst.Op &&
			(a.Generation() != r.arch.Generation() || agree(&p, &decoded))
	})
}

// turnForData turns to the targets that make more sense of a data directive's words.
// The default target is left only for words that it cannot mean.
func (r *reader) turnForData(in *isa.Inst, err error) bool {
	_, isLater := meta.LaterSign(r.arch, r.words, in, err)
	decodes := err == nil && !isLater
	if decodes && (meta.IsDefault(r.arch) || r.isAsChosen() || !meta.HasJunk(in, r.words)) {
		return false
	}
	evidence := fmt.Sprintf("these words are no %s instruction", r.arch)
	return r.turnTo(evidence, !isLater, func(a isa.Arch) bool {
		in, err := a.Decode(r.words)
		_, stillLater := meta.LaterSign(a, r.words, &in, err)
		return err == nil && !stillLater && (!decodes || !meta.HasJunk(&in, r.words))
	})
}

// noteTargetsThatRead adds to an instruction's error the targets that have it, or
// why an older one that has it was ruled out.
func (r *reader) noteTargetsThatRead(e *kernel.Error, text string) {
	readers := slices.DeleteFunc(slices.Clone(r.Archs), func(a isa.Arch) bool {
		_, err := a.ParseLenient(text, r.resolve)
		return err != nil
	})
	if len(readers) == 0 {
		return
	}
	e.Suggestion = "this line is valid on " + meta.TargetNames(readers)
	switch {
	case r.named:
		e.Suggestion += ", but the file names " + r.target.Processor
	case r.evidence != "":
		e.Suggestion += fmt.Sprintf(", but the file was read as %s: on line %d, %s", r.arch, r.plan.line, r.evidence)
	case r.Chosen.Readable:
		e.Suggestion += ", but the chosen chip is " + r.Chosen.ProcessorOrOldest()
	}
}

// noteAssumedTarget says how a listing that names no chip was settled, unless as the user or the default would have it.
func (s *source) noteAssumedTarget(r *reader) {
	if r.named || r.isAsChosen() || meta.IsDefault(r.arch) && (!r.askedTarget || r.family) {
		return
	}
	evidence := r.evidence
	if evidence == "" {
		evidence = "its expansion depends on the target"
	}
	fits, latest := []isa.Arch{r.arch}, r
	for _, arch := range r.others {
		if arch.Generation() != latest.arch.Generation() {
			if !r.askedTarget && !r.hasWords && !r.spellsAlike(arch) {
				continue
			}
			latest = s.read(plan{target: meta.Unnamed(arch), expand: r.expand, probe: true})
		}
		if (latest == r || latest.turn == nil && latest.faults() == 0) && meta.RunsOn(latest.module, arch) {
			fits = append(fits, arch)
		}
	}
	meta.AssumeTarget(r.module, evidence, r.plan.line, fits)
}

// spellsAlike reports whether another generation has all the code's opcodes, by the
// same names. Older names are read on later chips, but their assemblers refuse them.
func (r *reader) spellsAlike(arch isa.Arch) bool {
	seen := map[isa.Op]bool{}
	for i := range r.code {
		if in := &r.code[i]; !seen[in.Op] {
			seen[in.Op] = true
			if there := arch.Inst(in.Op); !arch.Has(in.Op) || there.Mnemonic() != in.Mnemonic() {
				return false
			}
		}
	}
	return true
}
