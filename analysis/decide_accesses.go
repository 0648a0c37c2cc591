package analysis

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// An accessOrigin says where the pattern of an access came from, and what it rests on.
type accessOrigin struct {
	from  Origin
	rests lanes.Assumptions
}

// spaceNames names the spaces in which the pattern of the lanes' addresses matters.
var spaceNames = map[isa.Space]string{
	isa.SpaceLDS: "lds", isa.SpaceBuffer: "buffer", isa.SpaceImage: "image",
	isa.SpaceFlat: "flat", isa.SpaceGlobal: "global", isa.SpaceScratch: "scratch",
}

// patternSpace gives the space of an instruction whose pattern matters, or isa.NoSpace.
// Flat, global and scratch accesses count as buffer ones, whose costs they have.
func patternSpace(in *isa.Inst) isa.Space {
	space := in.Space()
	if space.IsFlat() {
		space = isa.SpaceBuffer
	}
	if touchesMemory(in.Op) && spaceNames[space] != "" {
		return space
	}
	return isa.NoSpace
}

// decideAccesses lists the memory instructions that have a pattern or a hint.
func decideAccesses(k *kernel.Kernel, e *evidence, costs *model.Model) (accesses []timing.Access, origins []accessOrigin) {
	patterns := patternCache{}
	for i := range k.Code {
		in := &k.Code[i].Inst
		if !touchesMemory(in.Op) {
			continue
		}
		load, hinted := e.hints.loads[i]
		if patternSpace(in) == isa.NoSpace && !hinted {
			continue
		}
		a, origin := timing.Access{Index: i}, accessOrigin{from: Assumed}
		if e.profile != nil {
			a.TexelBytes = uint8(e.profile.TexelBytes[i])
		}
		if hinted {
			load.applyTo(&a)
		}
		if e.profile != nil && len(e.profile.Patterns[i]) > 0 {
			a.Mix, origin.from = mixOf(e.profile.Patterns[i]), FromRun
			a.Pattern = a.Mix[0].Pattern
		} else if found := e.facts.Access(i); found != nil && found.Known() {
			if patterns.infer(costs, in, ofElectedLane(k, found), &a); a.Pattern.Known {
				origin = accessOrigin{Inferred, found.Assumed}
			}
			if found.Assumed&lanes.AssumedTrips != 0 {
				origin.from = Assumed
			}
		}
		accesses, origins = append(accesses, a), append(origins, origin)
	}
	return accesses, origins
}

func (l Load) applyTo(a *timing.Access) {
	a.Level, a.OwnLevel, a.ScalarMiss = l.Level, l.HasLevel, l.HasLevel && l.Level != model.FromL1
	a.Latency, a.Filter, a.Anisotropy = int32(l.Latency), l.Filter, uint8(l.Anisotropy)
	if l.TexelBytes > 0 {
		a.TexelBytes = uint8(l.TexelBytes)
	}
}

// A patternKey holds all that model.Pattern reads: lane vectors are shared, so
// equal accesses are found by pointer.
type patternKey struct {
	inst        isa.Inst
	lanes, rows *lanes.Addresses
	active      uint64
	element     uint8
}

type patternCache map[patternKey]model.Pattern

// infer gives an access the pattern of its inferred addresses, or their mix.
func (c patternCache) infer(costs *model.Model, in *isa.Inst, found *lanes.Access, a *timing.Access) {
	element := a.TexelBytes
	if found.Assumed&lanes.AssumedStride != 0 {
		element = 0 // the addresses are for a dword a channel, and the model scales them
	}
	a.Pattern = c.of(costs, in, lanes.Variant{Lanes: found.Lanes, Rows: found.Rows, Active: found.Active}, element)
	if found.Mix == nil {
		return
	}
	const resolution = 1 << 40 // of a share
	counts := map[model.Pattern]uint64{}
	for _, variant := range found.Mix {
		counts[c.of(costs, in, variant, element)] += uint64(math.Ceil(variant.Share * resolution))
	}
	if len(counts) > 1 {
		a.Mix = mixOf(counts)
		a.Pattern = a.Mix[max(0, slices.IndexFunc(a.Mix, func(part timing.PatternShare) bool { return part.Active > 0 }))].Pattern
	}
}

// of gives the pattern of some addresses, for elements of a size that is 0 if unknown.
func (c patternCache) of(costs *model.Model, in *isa.Inst, found lanes.Variant, element uint8) model.Pattern {
	key := patternKey{*in, found.Lanes, found.Rows, found.Active, element}
	key.inst.Dst.Reg, key.inst.Src[0].Reg, key.inst.Src[1].Reg = 0, 0, 0
	pattern, ok := c[key]
	if !ok {
		pattern = costs.Pattern(in, &model.Lanes{
			Active: found.Active, ElementBytes: int(element),
			Address: (*[isa.Lanes]uint64)(found.Lanes), Row: (*[isa.Lanes]uint64)(found.Rows),
		})
		c[key] = pattern
	}
	return pattern
}
