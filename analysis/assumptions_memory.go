package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

const descriptorDefaults = lanes.AssumedDescriptor | lanes.AssumedStride

// rowsApart is assumed both of a wave's lanes and by the cache model.
const rowsApart = "the rows of an array of unknown width share no cache line"

// accessPlaces sorts the accesses by what is assumed of them.
type accessPlaces struct {
	level                places // served from Options.Memory
	buffers, lds, images places // with unknown addresses
	inferred             places
	firstTrip            places // with addresses that are known on a loop's first trip only
	sampled              places
	described            places // with an assumed buffer descriptor
	resting              places // whose pattern assumes anything else
	rests                lanes.Assumptions
	texels, elements     places // of unknown format
	filters              places
}

func (p *accessPlaces) add(sc scope, a *timing.Access, origin accessOrigin) {
	in := &sc.fn.kernel.Code[a.Index].Inst
	space, others := patternSpace(in), origin.rests
	if space == isa.SpaceBuffer {
		others &^= descriptorDefaults
	}
	unknown, described := origin.from == Assumed && origin.rests == 0, others != origin.rests
	if sc.fn.kernel.BindingAt(a.Index).Name != "" && !in.Has(isa.IdxEn) {
		described = false // A shader's own buffer is plain bytes.
	}
	others &^= lanes.AssumedTrips | lanes.AssumedSample
	p.rests |= others
	unknownFormat := in.Op.Has(isa.Formatted) && a.TexelBytes == 0 && !in.Memory().Typed
	addIf := func(to *places, holds bool) {
		if holds {
			to.add(sc, a.Index)
		}
	}
	addIf(&p.level, space.IsVectorMemory() && !a.OwnLevel)
	addIf(&p.buffers, unknown && space == isa.SpaceBuffer)
	addIf(&p.lds, unknown && space == isa.SpaceLDS)
	addIf(&p.images, unknown && space == isa.SpaceImage)
	addIf(&p.inferred, origin.from == Inferred)
	addIf(&p.firstTrip, origin.rests&lanes.AssumedTrips != 0)
	addIf(&p.sampled, origin.rests&lanes.AssumedSample != 0)
	addIf(&p.described, described)
	addIf(&p.resting, others != 0)
	addIf(&p.texels, unknownFormat && space == isa.SpaceImage)
	addIf(&p.elements, unknownFormat && space != isa.SpaceImage)
	addIf(&p.filters, in.Op.Has(isa.Sample) && a.Filter == model.AssumedFilter)
}

func assumedMemory(s *study, scopes []scope) []Assumption {
	var p accessPlaces
	for _, sc := range scopes {
		accesses := sc.fn.timed.Listing().Accesses
		for at, origin := range sc.fn.accessOrigins {
			p.add(sc, &accesses[at], origin)
		}
	}
	if len(p.level.lines) > 0 && p.level.headline == 0 && s.focus.measure.Lone.Reasons[sched.VMCnt] > 0 {
		p.level.headline = p.level.lines[0] // the focus waits for a load that was issued before it
	}
	var list []Assumption
	if level := strings.ToUpper(levelNames[s.setup.opts.Memory]); s.setup.opts.Memory != model.Auto {
		list = p.level.state("memory", "Vector memory is served from "+level+" in all figures but the expected one", "loads find their data in "+level+"; only Expected models the caches", "--memory l1|l2|dram|auto")
	}
	if s.whole().out.Ports.SMEM > 0 && slices.ContainsFunc(scopes, assumesScalarHit) {
		list = append(list, Assumption{Topic: "memory", Message: "Scalar loads hit their cache", Brief: "scalar loads hit their cache", Flag: "--load LINE=l2"})
	}
	return slices.Concat(list, p.addresses(), p.formats(s.setup.machine))
}

func (p *accessPlaces) addresses() []Assumption {
	const launch = "--launch TOML"
	resting, pitch := p.resting.usual, words.And(p.rests.Phrases())
	if p.rests&lanes.AssumedPitch != 0 {
		resting, pitch = p.resting.state, rowsApart
	}
	return slices.Concat(
		p.buffers.state("addresses", "The buffer addresses on LINES are not known; they are taken not to coalesce", "each lane touches its own cache line, at LINES", launch),
		p.lds.state("addresses", "The LDS addresses on LINES are not known; they are taken to have no bank conflict", "no LDS bank conflict at LINES", launch),
		p.images.usual("addresses", "The image coordinates on LINES are not known; neighbouring lanes are taken to use neighbouring texels",
			"neighbouring lanes use neighbouring texels", launch),
		p.firstTrip.state("addresses", "The addresses on LINES are known for a loop's first trips only; the later trips are taken to be like them",
			"later trips address memory like the first, at LINES", launch),
		p.sampled.state("addresses", "The address patterns on LINES are the mix over a sample of the trips",
			"a sample of the trips gives the addresses at LINES", launch),
		p.described.state("descriptors", "The buffer descriptors on LINES are not known; they are taken as unswizzled, with the element's size for a stride",
			"a buffer's elements lie side by side, unswizzled", launch),
		resting("descriptors", "The address patterns on LINES assume that "+strings.Join(p.rests.Phrases(), ", and that "), pitch, launch),
		p.inferred.usual("descriptors", "Base addresses are taken to be aligned, and no index to wrap around between the lanes of a wave",
			"buffers are aligned", launch),
	)
}

func (p *accessPlaces) formats(m *machines.Machine) []Assumption {
	bits, element, filter := 8*m.Assume.TexelBytes, "32 bits a channel", "point"
	if size := m.Assume.ElementBytes; size > 0 {
		element = fmt.Sprintf("%d bits an element", 8*size)
	}
	if m.Assume.Bilinear {
		filter = "bilinear"
	}
	return slices.Concat(
		p.texels.state("descriptors", fmt.Sprintf("The texel format on LINES is not known; %d bits are assumed", bits),
			fmt.Sprintf("%d-bit texels at LINES", bits), "--load LINE=rgba16f or --set assume.texel_bytes=8"),
		p.elements.state("descriptors", "The buffer format on LINES is not known; "+element+" are assumed",
			element+" in the buffer at LINES", "--load LINE=rgba16f or --set assume.element_bytes=8"),
		p.filters.state("descriptors", "The filter on LINES is not known; "+filter+" is assumed", filter+" filtering at LINES", "--load LINE=trilinear"),
	)
}

// assumesScalarHit reports whether the code has a scalar load that the user has said nothing of.
func assumesScalarHit(sc scope) bool {
	for i := range sc.fn.kernel.Code {
		if in := &sc.fn.kernel.Code[i]; in.Op.Has(isa.Load) && in.Space() == isa.SpaceScalar {
			if load := sc.fn.evidence.hints.loads[i]; !load.HasLevel && load.Latency == 0 {
				return true
			}
		}
	}
	return false
}
