package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// accessFacts are what is known of one memory instruction.
type accessFacts struct {
	index int
	model.Access
	ownLevel bool // the user gave this instruction a level
	from     Origin
	rests    lanes.Assumptions
	// mix holds the patterns of a run, the commonest first.
	mix   []patternShare
	bytes float64 // moved by one execution
}

type patternShare struct {
	model.Pattern
	share float64
}

func (a *accessFacts) at(level model.Level) model.Access {
	access := a.Access
	if !a.ownLevel {
		access.Level = level
	}
	return access
}

// spaceOf names the memory whose pattern matters to an instruction, or gives "".
func spaceOf(in *isa.Inst) string {
	switch {
	case !touchesMemory(in.Op):
		return ""
	case in.Enc == isa.DS && !in.Has(isa.GDS):
		return "lds"
	case in.Enc == isa.MIMG:
		return "image"
	case in.Enc.IsVectorMemory():
		return "buffer"
	}
	return ""
}

// A patternKey holds all that model.Pattern reads: lane vectors are shared, so
// equal accesses are found by pointer.
type patternKey struct {
	inst        isa.Inst
	lanes, rows *lanes.Addresses
	active      uint64
	element     uint8
}

func (u *unit) findAccesses() {
	k := u.kernel
	patterns := map[patternKey]model.Pattern{}
	for i := range k.Code {
		in := &k.Code[i].Inst
		if !touchesMemory(in.Op) {
			continue
		}
		load, hinted := u.userLoads[i]
		if spaceOf(in) == "" && !hinted {
			continue
		}
		a := accessFacts{index: i, from: Assumed}
		if u.profile != nil {
			a.TexelBytes = uint8(u.profile.TexelBytes[i])
		}
		if hinted {
			a.take(load)
		}
		if u.profile != nil && len(u.profile.Patterns[i]) > 0 {
			a.mix, a.from = mixOf(u.profile.Patterns[i]), FromRun
			a.Pattern = a.mix[0].Pattern
		} else if found := u.facts.Access(i); found != nil && found.Known() {
			element := a.TexelBytes
			if found.Assumed&lanes.AssumedStride != 0 {
				element = 0 // the addresses are for a dword a channel, and the model scales them
			}
			key := patternKey{*in, found.Lanes, found.Rows, found.Active, element}
			key.inst.Dst.Reg, key.inst.Src[0].Reg, key.inst.Src[1].Reg = 0, 0, 0
			pattern, ok := patterns[key]
			if !ok {
				pattern = u.model.Pattern(in, &model.Lanes{
					Active: found.Active, ElementBytes: int(element),
					Address: (*[isa.Lanes]uint64)(found.Lanes), Row: (*[isa.Lanes]uint64)(found.Rows),
				})
				patterns[key] = pattern
			}
			if a.Pattern = pattern; pattern.Known {
				a.from, a.rests = Inferred, found.Assumed
			}
		}
		a.countBytes(u.model, in)
		u.accesses = append(u.accesses, a)
	}
}

func (a *accessFacts) take(load Load) {
	a.Level, a.ownLevel, a.ScalarMiss = load.Level, load.HasLevel, load.HasLevel && load.Level != model.FromL1
	a.Latency, a.Filter, a.Anisotropy = int32(load.Latency), load.Filter, uint8(load.Anisotropy)
	if load.TexelBytes > 0 {
		a.TexelBytes = uint8(load.TexelBytes)
	}
}

func (a *accessFacts) countBytes(m *model.Model, in *isa.Inst) {
	mix := a.mix
	if mix == nil {
		mix = []patternShare{{a.Pattern, 1}}
	}
	for _, part := range mix {
		access := a.Access
		access.Pattern = part.Pattern
		_, moved := m.Bytes(in, access)
		a.bytes += part.share * float64(moved)
	}
}

func mixOf(counts map[model.Pattern]uint64) []patternShare {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	mix := make([]patternShare, 0, len(counts))
	for pattern, count := range counts {
		mix = append(mix, patternShare{pattern, float64(count) / max(total, 1)})
	}
	slices.SortFunc(mix, func(a, b patternShare) int {
		if a.share != b.share {
			return cmp.Compare(b.share, a.share)
		}
		return cmp.Compare(fmt.Sprint(b.Pattern), fmt.Sprint(a.Pattern))
	})
	return mix
}

// meanCost gives the mean over the patterns of a run.
func (a *accessFacts) meanCost(m *model.Model, in *isa.Inst, place model.Place, access model.Access) model.Cost {
	mean := m.Cost(in, place, access)
	var pipe, l2, dram, latency, pairPort float64
	for _, part := range a.mix {
		access.Pattern = part.Pattern
		cost := m.Cost(in, place, access)
		pipe += part.share * float64(cost.Pipe)
		l2 += part.share * float64(cost.L2)
		dram += part.share * float64(cost.DRAM)
		latency += part.share * float64(cost.Latency)
		pairPort += part.share * float64(cost.PairPort)
	}
	mean.Pipe, mean.L2, mean.DRAM = float32(pipe), float32(l2), float32(dram)
	mean.Latency, mean.PairPort = int32(math.Round(latency)), uint16(math.Round(pairPort))
	return mean
}

// worstWays gives the worst bank conflict that the instruction has; 1 is none.
func (a *accessFacts) worstWays() int {
	ways := max(1, int(a.Pattern.Ways))
	for _, part := range a.mix {
		ways = max(ways, int(part.Ways))
	}
	return ways
}

// conflictCycles gives what bank conflicts add to an access's time on its port. A
// write has time to spare, so a small conflict can cost it nothing.
func (u *unit) conflictCycles(a *accessFacts) float64 {
	op := &u.timing.ops[a.index]
	if a.worstWays() == 1 || op.Port != model.LDS {
		return 0
	}
	free, simds := u.model.Cost(&u.kernel.Code[a.index].Inst, model.Place{}, model.Access{}), u.machine.Unit.SIMDs
	return round(op.Busy(simds)[model.LDS] - free.Busy(simds)[model.LDS])
}

func conflictCure(atomic bool) string {
	if atomic {
		return "give each lane its own dword and bank, since atomics on one dword take turns too"
	}
	return "pad the rows or change the stride"
}

func (u *unit) bytesMoved(index int) float64 {
	at := sort.Search(len(u.accesses), func(a int) bool { return u.accesses[a].index >= index })
	if at < len(u.accesses) && u.accesses[at].index == index {
		return u.accesses[at].bytes
	}
	return 0
}

// listAccesses describes each access, and warns of bank conflicts.
func (r *report) listAccesses() {
	k := r.kernel
	phrases := map[lanes.Assumptions][]string{}
	conflicts := 0
	for at := range r.accesses {
		a := &r.accesses[at]
		in := &k.Code[a.index].Inst
		out := Access{
			Line: r.line(a.index), Mnemonic: in.Op.String(), Space: spaceOf(in), From: a.from,
			Coalesced: a.Pattern.Coalesced,
		}
		if out.Space == "" {
			continue
		}
		op := &r.timing.ops[a.index]
		out.Cycles, out.Pattern = round(op.Busy(r.machine.Unit.SIMDs)[op.Port]), a.describe(out.Space)
		if _, ok := phrases[a.rests]; !ok {
			phrases[a.rests] = a.rests.Phrases()
		}
		out.Rests = phrases[a.rests]
		if out.Space != "lds" {
			out.Level = levelNames[a.at(r.base.level).Level]
		} else if out.ConflictWays = a.worstWays(); r.conflictCycles(a) > 0 {
			if conflicts++; conflicts <= mostPerCode {
				r.note(kernel.SeverityWarning, "bank-conflict", a.index, fmt.Sprintf(
					"%s has a %s, and keeps LDS busy for %s cycles instead of %s; %s",
					out.Mnemonic, out.Pattern, number(out.Cycles), number(out.Cycles-r.conflictCycles(a)), conflictCure(in.Op.Has(isa.Atomic))))
			}
		}
		r.Accesses = append(r.Accesses, out)
	}
	if conflicts > mostPerCode {
		r.note(kernel.SeverityWarning, "bank-conflict", kernel.None, fmt.Sprintf("%d more accesses have bank conflicts", conflicts-mostPerCode))
	}
}

func (a *accessFacts) describe(space string) string {
	p := a.Pattern
	switch {
	case space == "lds" && a.worstWays() > 1 && len(a.mix) > 1:
		return fmt.Sprintf("bank conflict of up to %d ways", a.worstWays())
	case space == "lds" && p.Ways > 1:
		return fmt.Sprintf("%d-way bank conflict", p.Ways)
	case space == "lds":
		return "no bank conflict"
	case space == "image" && p.Scattered:
		return "scattered texels"
	case space == "image":
		return "neighbouring texels"
	case !p.Known:
		return "not coalesced"
	}
	lines := counted(float64(p.Lines), "cache line", "cache lines")
	switch {
	case p.Coalesced:
		return "coalesced, " + lines
	case p.Scattered:
		return "scattered, " + lines
	}
	return "contiguous, " + lines
}
