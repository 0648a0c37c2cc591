package crosscheck

import (
	"fmt"
	"math"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// An accessClaim is the patterns that the default report gives a memory instruction.
type accessClaim struct {
	model.Pattern // the first, if there are several
	assumed       lanes.Assumptions
	exact         bool // the whole addresses are known, and not just the lanes' distances
	// mix is nil if all executions are alike. Its keys leave alignment out.
	mix        map[model.Pattern]*share
	executions uint64
	wrapped    bool // some had offsets that wrapped around
}

type share struct {
	inferred   float64
	executions uint64
}

// withoutAlignment is for comparing, since nothing is inferred of a base's alignment.
func withoutAlignment(p model.Pattern) model.Pattern {
	p.Unaligned = false
	return p
}

func (c *checker) accessClaim(v *view, at place) *accessClaim {
	claim := new(accessClaim)
	found := v.facts.Access(at.index)
	if found == nil || !found.Known() {
		return claim
	}
	patternOf := func(active uint64, addresses, rows *lanes.Addresses) model.Pattern {
		return withoutAlignment(c.model.Pattern(&at.fn.Code[at.index].Inst, &model.Lanes{
			Active: active, Address: (*[isa.Lanes]uint64)(addresses), Row: (*[isa.Lanes]uint64)(rows),
		}))
	}
	claim.assumed, claim.exact = found.Assumed, found.Align == lanes.Exact
	claim.Pattern = patternOf(found.Active, found.Lanes, found.Rows)
	if found.Mix != nil {
		claim.mix = map[model.Pattern]*share{}
	}
	for _, variant := range found.Mix {
		pattern := patternOf(variant.Active, variant.Lanes, variant.Rows)
		if claim.mix[pattern] == nil {
			claim.mix[pattern] = new(share)
		}
		claim.mix[pattern].inferred += variant.Share
	}
	return claim
}

func checkOf(at place) check {
	if at.fn.Code[at.index].Space().IsDataShare() {
		return conflictsCheck
	}
	return coalescingCheck
}

// costsDiffer reports whether two patterns are of different kinds.
func costsDiffer(space isa.Space, a, b model.Pattern) bool {
	return max(a.Ways, 1) != max(b.Ways, 1) || a.Coalesced != b.Coalesced || space == isa.SpaceImage && a.Scattered != b.Scattered
}

func (c *checker) compareAccess(v *view, at place, access model.Access, memory *emu.Memory) {
	space, which := at.fn.Code[at.index].Space(), checkOf(at)
	claim, ran := v.accesses[at.index], withoutAlignment(access.Pattern)
	if claim == nil {
		claim = c.accessClaim(v, at)
		v.accesses[at.index] = claim
		if site := &at.fn.sites[at.index]; claim.Known && !site.compared {
			site.compared = true
			c.compared[which]++
		}
	}
	if claim.executions++; claim.mix[ran] != nil {
		claim.mix[ran].executions++
		return
	}
	assumed := claim.assumed
	if claim.ElementBytes != ran.ElementBytes && access.TexelBytes > 0 { // the format is the descriptor's
		assumed |= lanes.AssumedDescriptor
	}
	switch {
	case claim.Known && assumed == 0:
		if ran == claim.Pattern {
			return
		}
		if !claim.exact && wraps(memory) {
			if claim.wrapped = true; c.isNew(which, at, 0, false) {
				c.note(which, at, "the offsets of %s wrapped around between its lanes, which the analysis assumes that they do not", at.mnemonic())
			}
			return
		}
	case ran.Active == 0 || claim.hasKindOf(space, ran):
		return
	case !claim.Known:
		if v.decides && c.isNew(which, at, 0, false) {
			c.note(which, at, "%s had %s; its addresses are unknown without a run, and %s is assumed",
				at.mnemonic(), describe(space, ran), describe(space, claim.Pattern))
		}
		return
	}
	if assumed != 0 && !v.decides {
		return
	}
	c.differ(which, at, assumed, func() string {
		if len(claim.mix) > 1 {
			return fmt.Sprintf("%s had %s, which is not among the %d patterns that the analysis inferred", at.mnemonic(), describe(space, ran), len(claim.mix))
		}
		return fmt.Sprintf("%s had %s, and the analysis inferred %s", at.mnemonic(), describe(space, ran), describe(space, claim.Pattern))
	})
}

func (claim *accessClaim) hasKindOf(space isa.Space, ran model.Pattern) bool {
	for pattern := range claim.mix {
		if !costsDiffer(space, pattern, ran) {
			return true
		}
	}
	return !costsDiffer(space, claim.Pattern, ran)
}

// compareMix holds the shares of an instruction's patterns to a whole run.
func (c *checker) compareMix(at place, v *view) {
	claim := v.accesses[at.index]
	if claim.assumed != 0 || claim.wrapped || at.op().Has(isa.Formatted) {
		return
	}
	// Of patterns that are equally far off, the words decide, so that map order does not.
	worst, message := shareTolerance, ""
	for pattern, part := range claim.mix {
		ran := float64(part.executions) / float64(claim.executions)
		off := math.Abs(ran - part.inferred)
		if off < worst {
			continue
		}
		text := fmt.Sprintf("%s had %s %.1f%% of the time%s, and the analysis inferred %.1f%%",
			at.mnemonic(), describe(at.fn.Code[at.index].Space(), pattern), 100*ran, v.where, 100*part.inferred)
		if off > worst || text > message {
			worst, message = off, text
		}
	}
	if message != "" {
		c.differOverall(checkOf(at), at, 0, message)
	}
}

// wraps reports whether lanes lie further apart than a signed 32-bit offset reaches.
func wraps(memory *emu.Memory) bool {
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for lane, address := range &memory.Address {
		if memory.Lanes>>lane&1 != 0 {
			lowest, highest = min(lowest, address), max(highest, address)
		}
	}
	return (memory.Space == emu.BufferSpace || memory.Space == emu.GlobalSpace) && highest > lowest && highest-lowest > math.MaxInt32
}

func describe(space isa.Space, p model.Pattern) string {
	var kind, size string
	switch {
	case space.IsDataShare():
		kind, size = "no bank conflict", words.Count(int64(p.BankCycles), "bank cycle")
		if p.Ways > 1 {
			kind = words.A(fmt.Sprintf("%d-way bank conflict", p.Ways))
		}
	case space == isa.SpaceImage:
		kind, size = "neighbouring texels", words.Count(int64(p.Elements), "texel")
		if p.Scattered {
			kind = "scattered texels"
		}
	default:
		kind, size = "no coalescing", words.Count(int64(p.Elements), "element")+", "+words.Count(int64(p.Lines), "cache line")
		if p.Coalesced {
			kind = "coalesced lanes"
		} else if p.Scattered {
			kind = "scattered lanes"
		}
	}
	if !p.Known {
		return kind
	}
	return fmt.Sprintf("%s (%s, %s)", kind, words.Count(int64(p.Active), "lane"), size)
}
