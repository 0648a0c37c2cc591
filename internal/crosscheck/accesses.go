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

// An accessClaim is the pattern that the default report gives a memory instruction.
type accessClaim struct {
	model.Pattern
	assumed lanes.Assumptions
	exact   bool // the whole addresses are known, and not just the lanes' distances
}

func (c *checker) accessClaim(at place) *accessClaim {
	claim := new(accessClaim)
	found := at.fn.facts.Access(at.index)
	if found == nil || !found.Known() || found.Mix != nil {
		return claim
	}
	in := &at.fn.Code[at.index].Inst
	claim.assumed, claim.exact = found.Assumed, found.Align == lanes.Exact
	claim.Pattern = c.model.Pattern(in, &model.Lanes{
		Active: found.Active, Address: (*[isa.Lanes]uint64)(found.Lanes), Row: (*[isa.Lanes]uint64)(found.Rows),
	})
	return claim
}

func (c *checker) compareAccess(at place, access model.Access, memory *emu.Memory) {
	space, which := at.fn.Code[at.index].Space(), coalescingCheck
	if space.IsDataShare() {
		which = conflictsCheck
	}
	site := &at.fn.sites[at.index]
	if site.claim == nil {
		if site.claim = c.accessClaim(at); site.claim.Known {
			c.compared[which]++
		}
	}
	claim, ran := site.claim, access.Pattern
	assumed := claim.assumed
	if claim.ElementBytes != ran.ElementBytes && access.TexelBytes > 0 { // the format is the descriptor's
		assumed |= lanes.AssumedDescriptor
	}
	differs := max(claim.Ways, 1) != max(ran.Ways, 1) || claim.Coalesced != ran.Coalesced || space == isa.SpaceImage && claim.Scattered != ran.Scattered
	switch {
	case claim.Known && assumed == 0:
		// Nothing is inferred of a base's alignment.
		if ran.Unaligned = claim.Unaligned; ran == claim.Pattern {
			return
		}
		if !claim.exact && wraps(memory) {
			if c.isNew(which, at, 0, false) {
				c.note(which, at, "the offsets of %s wrapped around between its lanes, which the analysis assumes that they do not", at.mnemonic())
			}
			return
		}
	case !differs || ran.Active == 0:
		return
	case !claim.Known:
		if c.isNew(which, at, 0, false) {
			c.note(which, at, "%s had %s; its addresses are unknown without a run, and %s is assumed",
				at.mnemonic(), describe(space, ran), describe(space, claim.Pattern))
		}
		return
	}
	c.differ(which, at, assumed, func() string {
		return fmt.Sprintf("%s had %s, and the analysis inferred %s", at.mnemonic(), describe(space, ran), describe(space, claim.Pattern))
	})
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
			kind = fmt.Sprintf("a %d-way bank conflict", p.Ways)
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
