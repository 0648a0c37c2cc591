package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

const descriptorDefaults = lanes.AssumedDescriptor | lanes.AssumedStride

func (r *report) assumeMemory(scopes []scope) {
	var vector, buffers, lds, images, texels, elements, filters group
	var rests lanes.Assumptions
	var resting, inferred, described group
	unknownIn := map[string]*group{"lds": &lds, "buffer": &buffers, "image": &images}
	for _, s := range scopes {
		for at := range s.accesses {
			a := &s.accesses[at]
			in := &s.kernel.Code[a.index].Inst
			space := spaceOf(in)
			if space != "" && space != "lds" && !a.ownLevel {
				vector.add(s, a.index)
			}
			if a.from == Assumed && space != "" {
				unknownIn[space].add(s, a.index)
			}
			if a.from == Inferred {
				inferred.add(s, a.index)
			}
			others := a.rests
			if space == "buffer" && a.rests&descriptorDefaults != 0 {
				others &^= descriptorDefaults
				described.add(s, a.index)
			}
			if others != 0 {
				rests |= others
				resting.add(s, a.index)
			}
			if in.Op.Has(isa.Formatted) && in.Enc != isa.MTBUF && a.TexelBytes == 0 {
				if in.Enc == isa.MIMG {
					texels.add(s, a.index)
				} else {
					elements.add(s, a.index)
				}
			}
			if in.Op.Has(isa.Sample) && a.Filter == model.AssumedFilter {
				filters.add(s, a.index)
			}
		}
	}
	state := func(g group, topic, message, brief, flag string) {
		if len(g.lines) > 0 {
			r.assume(Assumption{
				Topic: topic, Message: strings.ReplaceAll(message, "LINES", onLines(g.lines)), Headline: g.headline != 0 && brief != "",
				Brief: brief, Flag: strings.ReplaceAll(flag, "LINE", fmt.Sprint(g.example())),
			})
		}
	}
	if len(vector.lines) > 0 && vector.headline == 0 && r.focus().measure.lone.reasons[sched.VMCnt] > 0 {
		vector.headline = vector.lines[0] // the focus waits for a load that was issued before it
	}
	level := strings.ToUpper(r.Memory)
	state(vector, "memory", "Vector memory is served from "+level+", since no static tool knows the hit rates", "memory from "+level, "--memory l1|l2|dram")
	if r.regions[0].Ports.SMEM > 0 && slices.ContainsFunc(scopes, scope.assumesScalarHit) {
		r.assume(Assumption{Topic: "memory", Message: "Scalar loads hit their cache", Flag: "--load LINE=l2"})
	}
	launch := "--launch TOML"
	state(buffers, "addresses", "The buffer addresses on LINES are not known; they are taken not to coalesce", "buffer accesses do not coalesce", launch)
	state(lds, "addresses", "The LDS addresses on LINES are not known; they are taken to have no bank conflict", "no bank conflicts", launch)
	state(images, "addresses", "The image coordinates on LINES are not known; neighbouring lanes are taken to use neighbouring texels", "", launch)
	state(described, "descriptors", "The buffer descriptors on LINES are not known; they are taken as unswizzled, with the element's size for a stride",
		"plain buffers", launch)
	brief := ""
	if rests&lanes.AssumedPitch != 0 {
		brief = "rows lie far apart"
	}
	state(resting, "descriptors", "The address patterns on LINES rest on this: "+strings.Join(rests.Phrases(), "; "), brief, launch)
	state(inferred, "descriptors", "Base addresses are taken to be aligned, and no index to wrap around between the lanes of a wave", "", launch)
	bits := 8 * r.machine.Assume.TexelBytes
	state(texels, "descriptors", fmt.Sprintf("The texel format on LINES is not known; %d bits are assumed", bits),
		fmt.Sprintf("%d-bit texels", bits), "--load LINE=rgba16f or --set assume.texel_bytes=8")
	element := "32 bits a channel"
	if size := r.machine.Assume.ElementBytes; size > 0 {
		element = fmt.Sprintf("%d bits an element", 8*size)
	}
	state(elements, "descriptors", "The buffer format on LINES is not known; "+element+" are assumed",
		element, "--load LINE=rgba16f or --set assume.element_bytes=8")
	filter := "point"
	if r.machine.Assume.Bilinear {
		filter = "bilinear"
	}
	state(filters, "descriptors", "The filter on LINES is not known; "+filter+" is assumed", filter+" filtering", "--load LINE=trilinear")
}

// assumesScalarHit reports whether the code has a scalar load that the user has said nothing of.
func (s scope) assumesScalarHit() bool {
	for i := range s.kernel.Code {
		if op := s.kernel.Code[i].Op; s.timing.ops[i].Port == model.SMEM && op.Has(isa.Load) {
			if load := s.userLoads[i]; !load.HasLevel && load.Latency == 0 {
				return true
			}
		}
	}
	return false
}
