package advice

import (
	"context"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// fewerConflicts proposes LDS accesses with no bank conflict.
type fewerConflicts struct{}

func (fewerConflicts) name() string { return "bank-conflict" }

func (fewerConflicts) propose(_ context.Context, s *Subject) (offer, error) {
	if !s.mayGain(model.LDS) {
		return offer{}, nil
	}
	cured, atomics := map[int]*timing.Access{}, false
	for _, class := range s.Group {
		for _, a := range class.Function.Listing().Accesses {
			if class.Function.ConflictCycles(&a) > 0 {
				free := a
				free.Pattern, free.Mix = model.Pattern{}, nil
				cured[a.Index], atomics = &free, atomics || s.Kernel.Code[a.Index].Op.Has(isa.Atomic)
			}
		}
	}
	if len(cured) == 0 {
		return offer{}, nil
	}
	p, ok := s.editAll(func(e *timing.Edit) bool {
		e.Access = cured[e.Index]
		return e.Access != nil
	})
	if !ok {
		return offer{}, nil
	}
	p.message = "Remove the LDS bank conflicts on " + words.Lines(p.lines) + ": " + ConflictCure(atomics)
	return offer{proposals: []proposal{p}}, nil
}

// ConflictCure says how to end the bank conflict of an atomic, or of a plain access.
func ConflictCure(atomic bool) string {
	if atomic {
		return "give each lane its own dword and bank, since atomics on one dword take turns too"
	}
	return "pad the rows or change the stride"
}
