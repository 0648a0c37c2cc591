package lint

import (
	"cmp"
	"fmt"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// cause says what the first of a pair does, as in "the v_mov_b32 on line 4 writes v1".
func (f *findings) cause(h *hazard) string {
	if h.rule.followsRegisters() {
		return f.name(h.first) + " writes " + f.kernel.Arch.RegName(h.reg)
	}
	return f.name(h.first) + " " + cmp.Or(h.rule.deed, "writes a hardware register")
}

func (f *findings) missingWaitStates(hazards []hazard) {
	k := f.kernel
	longestNop := k.Arch.MaxWaitStates()
	f.addEach(diag.MissingWaitStates, len(hazards), func(i int) int { return hazards[i].second }, func(i int) {
		h, more := &hazards[i], ""
		if h.lacks() > longestNop {
			more = ", and more to make up the rest,"
		}
		f.add(kernel.SeverityWarning, diag.MissingWaitStates, h.second, "%s needs %s after %s, and has %d; put s_nop %d%s before this line",
			k.Code[h.second].Mnemonic(), words.Count(h.needs, "wait state"), f.cause(h), h.has, min(h.lacks(), longestNop)-1, more)
	})
}

// disputedWaitStates reports the first pair of each rule, since code that follows the other source has many.
func (f *findings) disputedWaitStates(hazards []hazard) {
	counts := map[*hazardRule]int{}
	for i := range hazards {
		counts[hazards[i].rule]++
	}
	for i := range hazards {
		h := &hazards[i]
		others := counts[h.rule] - 1
		if others < 0 {
			continue
		}
		delete(counts, h.rule)
		verdict, rest := "LLVM leaves %d, but AMD's manual does not ask for that", ""
		if h.rule.onlyIn == manual {
			verdict = "AMD's manual asks for %d, but LLVM does not leave that"
		}
		if others > 0 {
			rest = fmt.Sprintf(" (and %s like it)", words.Count(others, "later pair"))
		}
		f.add(kernel.SeverityNote, diag.DisputedWaitStates, h.second, "%s has %s after %s%s; "+verdict,
			f.kernel.Code[h.second].Mnemonic(), words.Count(h.has, "wait state"), f.cause(h), rest, h.needs)
	}
}
