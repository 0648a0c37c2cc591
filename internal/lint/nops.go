package lint

import (
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A padding is the s_nops on one path between a pair, with the states that the pair can spare.
type padding struct {
	nops  []int
	spare int
}

// A longNop is an s_nop of which fewer wait states would do.
type longNop struct{ index, enough int }

// findLongNops shortens each s_nop in turn as far as its pairs allow, so all the cuts can be made together.
func findLongNops(k *kernel.Kernel, s *spacing) (long []longNop) {
	across := map[int][]*padding{}
	for p := range s.paddings {
		for _, i := range s.paddings[p].nops {
			across[i] = append(across[i], &s.paddings[p])
		}
	}
	for i := range k.Code {
		in := &k.Code[i]
		// The text of a macro serves all its uses.
		if !in.Op.Has(isa.Nop) || s.spacers[i] || k.Blocks[k.BlockAt(i)].Order == kernel.None || k.Origin(i) != nil || followsPC(k, i) {
			continue
		}
		cut := in.WaitStates()
		for _, p := range across[i] {
			cut = min(cut, p.spare)
		}
		if cut <= 0 {
			continue
		}
		for _, p := range across[i] {
			p.spare -= cut
		}
		long = append(long, longNop{i, in.WaitStates() - cut})
	}
	return long
}

func (f *findings) needlessWaitStates(long []longNop) {
	for _, nop := range long[:min(len(long), MaxPerCode)] {
		if has := f.kernel.Code[nop.index].WaitStates(); nop.enough == 0 {
			f.add(kernel.SeverityNote, diag.NeedlessWaitStates, nop.index, "remove this s_nop: no known hazard needs its %s", words.Count(has, "wait state"))
		} else {
			f.add(kernel.SeverityNote, diag.NeedlessWaitStates, nop.index, "shorten this to s_nop %d: known hazards need only %d of its %d wait states",
				nop.enough-1, nop.enough, has)
		}
	}
	if len(long) > MaxPerCode {
		f.addRest(kernel.SeverityNote, diag.NeedlessWaitStates, long[MaxPerCode].index, len(long)-MaxPerCode)
	}
}
