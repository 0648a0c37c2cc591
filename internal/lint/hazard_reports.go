package lint

import (
	"cmp"
	"fmt"
	"slices"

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

// second names the second of a pair. DPP is a cause of hazards that its mnemonic does not show.
func (f *findings) second(h *hazard) string {
	in := &f.kernel.Code[h.second]
	if isDPP(&in.Inst) {
		return in.Mnemonic() + " with DPP"
	}
	return in.Mnemonic()
}

// habitualPairs is how many pairs of a doubted rule show that the code's author does not follow it. Fewer may be a slip.
const habitualPairs = 4

func (f *findings) missingWaitStates(all []hazard) {
	k := f.kernel
	longestNop := k.Arch.MaxWaitStates()
	hazards, others := firstOfRules(all, func(r *hazardRule) bool { return r.doubt != "" })
	hazards = slices.DeleteFunc(hazards, func(h hazard) bool {
		habit := h.rule.doubt != "" && others[h.rule]+1 >= habitualPairs
		if habit {
			f.add(kernel.SeverityNote, diag.DisputedWaitStates, h.second, "%s has %s after %s%s; LLVM leaves %d, but %s",
				f.second(&h), words.Count(h.has, "wait state"), f.cause(&h), laterPairs(others[h.rule]), h.needs, h.rule.doubt)
		}
		return habit
	})
	f.addEach(diag.MissingWaitStates, len(hazards), func(i int) int { return hazards[i].second }, func(i int) {
		h, doubt, more := &hazards[i], "", ""
		if h.rule.doubt != "" {
			doubt = laterPairs(others[h.rule]) + "; " + h.rule.doubt
		} else if h.spansMatrix {
			doubt = ", though a matrix instruction between them may hold the wave for longer"
		}
		if h.lacks() > longestNop {
			more = ", and more to make up the rest,"
		}
		f.add(kernel.SeverityWarning, diag.MissingWaitStates, h.second, "%s needs %s after %s, and has %d%s; put s_nop %d%s before this line",
			f.second(h), words.Count(h.needs, "wait state"), f.cause(h), h.has, doubt, min(h.lacks(), longestNop)-1, more)
	})
}

// disputedWaitStates reports the first pair of each rule, since code that follows the other source has many.
func (f *findings) disputedWaitStates(all []hazard) {
	hazards, others := firstOfRules(all, func(*hazardRule) bool { return true })
	for i := range hazards {
		h, verdict := &hazards[i], "LLVM leaves %d, but AMD's manual does not ask for that"
		if h.rule.onlyIn == manual {
			verdict = "AMD's manual asks for %d, but LLVM does not leave that"
		}
		f.add(kernel.SeverityNote, diag.DisputedWaitStates, h.second, "%s has %s after %s%s; "+verdict,
			f.second(h), words.Count(h.has, "wait state"), f.cause(h), laterPairs(others[h.rule]), h.needs)
	}
}

// firstOfRules drops all but the first hazard of the chosen rules, and counts those dropped.
func firstOfRules(all []hazard, chosen func(*hazardRule) bool) (kept []hazard, dropped map[*hazardRule]int) {
	dropped = map[*hazardRule]int{}
	for _, h := range all {
		if n, seen := dropped[h.rule]; seen && chosen(h.rule) {
			dropped[h.rule] = n + 1
		} else {
			kept, dropped[h.rule] = append(kept, h), 0
		}
	}
	return kept, dropped
}

func laterPairs(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (as in %s)", words.Count(n, "later pair"))
}
