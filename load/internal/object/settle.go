package object

import (
	"errors"
	"fmt"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A misfit is the error for words that are no code of the instruction set that they were read as.
type misfit struct {
	err          *kernel.Error
	instructions int    // that were read before them
	evidence     string // what the words show
}

func (m *misfit) Error() string { return m.err.Error() }
func (m *misfit) Unwrap() error { return m.err }

// settle reads code that names no target. The chosen chip wins, and then the default,
// if the words decode there. Else it is the oldest instruction set that leaves the
// fewest bits without a meaning, since later ones put their fields in unused bits.
func settle(c meta.Choice, read func(isa.Arch) (*Program, error)) (*Program, error) {
	if c.Chosen.Readable {
		p, err := read(c.Chosen.Arch)
		if m, unfit := errors.AsType[*misfit](err); unfit {
			if other, otherErr := settle(meta.Choice{Archs: c.Archs}, read); otherErr == nil {
				return other, nil // The caller finds that it is not the chosen chip's.
			}
			return nil, m.err
		}
		if err == nil && !p.named && !meta.IsDefault(c.Chosen.Arch) {
			p.Module.Target = c.Chosen.Chip
			err = p.list(nil)
		}
		return p, err
	}
	var best *Program
	var fits []isa.Arch
	var first, furthest *misfit
	fewest := 0
	for _, arch := range c.Archs {
		p, err := read(arch)
		m, unfit := errors.AsType[*misfit](err)
		switch {
		case unfit:
			if first == nil {
				first = m
			}
			if furthest == nil || m.instructions > furthest.instructions ||
				m.instructions == furthest.instructions && errors.Is(furthest, meta.ErrOtherGeneration) {
				furthest = m
			}
		case err != nil && first == nil, err == nil && (p.named || meta.IsDefault(arch)):
			return p, err
		case err != nil:
		default:
			if junk := p.junk(); best == nil || junk < fewest {
				best, fewest, fits = p, junk, []isa.Arch{arch}
			} else if junk == fewest {
				fits = append(fits, arch)
			}
		}
	}
	if best == nil {
		return nil, furthest.err
	}
	evidence := "no older target was allowed"
	if first != nil {
		evidence = first.evidence
	}
	meta.AssumeTarget(best.Module, evidence, 0, fits)
	return best, best.list(nil) // The listing has gained a line for the chip.
}

// junk counts the instructions that have bits with no meaning.
func (p *Program) junk() (count int) {
	for _, b := range p.bodies {
		for i := range b.Code {
			if in := &b.Code[i]; meta.HasJunk(&in.Inst, b.bytes[in.Offset:]) {
				count++
			}
		}
	}
	return count
}

// misfitAt returns the error for the words at a byte of a kernel.
func (p *Program) misfitAt(k *kernel.Kernel, at int, sign meta.Sign, isLater bool, err error) error {
	m := &misfit{instructions: p.instructions}
	if isLater {
		m.evidence = fmt.Sprintf("byte %#x of %s has %s", at, k.Name, sign.Evidence)
		m.err = meta.OtherGeneration(sign.Generation, m.evidence)
	} else {
		m.evidence = fmt.Sprintf("byte %#x of %s is no %s instruction", at, k.Name, k.Arch)
		m.err = &kernel.Error{Cause: fmt.Sprintf("at byte %#x of %s: %v", at, k.Name, err),
			Suggestion: "the bytes may be damaged, be data, or be code for a later generation"}
	}
	return m
}
