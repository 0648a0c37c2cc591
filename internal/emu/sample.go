package emu

import (
	"math"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
)

// A sampleForm lists what a sampling opcode's address holds, in order, around
// the coordinates. With one mip level, all that only chooses a level is read and
// then has no effect.
type sampleForm struct {
	offset, bias, reference, gradients bool
	level                              bool // or a clamp on it, after the coordinates
	gather                             bool
}

func sampling() table {
	t := table{}
	for infix, form := range map[string]sampleForm{
		"": {}, "_lz": {}, "_l": {level: true}, "_cl": {level: true},
		"_b": {bias: true}, "_b_cl": {bias: true, level: true},
		"_d": {gradients: true}, "_d_cl": {gradients: true, level: true},
		"_cd": {gradients: true}, "_cd_cl": {gradients: true, level: true},
	} {
		for _, c := range []string{"", "_c"} {
			for _, o := range []string{"", "_o"} {
				form.reference, form.offset, form.gather = c != "", o != "", false
				t["image_sample"+c+infix+o] = form.run
				if form.gather = true; !form.gradients {
					t["image_gather4"+c+infix+o] = form.run
				}
			}
		}
	}
	return t
}

// A sampler is an image under a sampler descriptor.
type sampler struct {
	imageAccess
	sampleForm
	clamps     uint32
	compare    relation
	normalised bool
	linear     [3]bool
	border     [4]uint32
}

// The values of a sampler's fields that have a meaning of their own here.
const (
	bilinear      = 1
	pointDepth    = 1
	opaqueBlack   = 1
	opaqueWhite   = 2
	borderInTable = 3
)

func (form sampleForm) open(w *wave, in *op) (sampler, bool) {
	a, ok := w.openImage(in)
	if !ok {
		return sampler{}, false
	}
	var words [4]uint32
	d := words[:]
	w.descriptor(in.Src[3].Reg, d)
	if a.guessed {
		clear(d)
	}
	filter, border := samplerMagnify.of(d), samplerBorder.of(d)
	lacking := ""
	switch {
	case filter > bilinear || samplerMinify.of(d) > bilinear:
		lacking = "anisotropic filtering"
	case filter != samplerMinify.of(d):
		lacking = "a sampler with different filters for magnifying and minifying"
	case border == borderInTable:
		lacking = "a border colour from a table"
	}
	if lacking != "" {
		w.fail(Unsupported, noLane, "%s is not simulated", lacking)
	}
	s := sampler{
		imageAccess: a, sampleForm: form, clamps: samplerClamps.of(d), compare: relation(samplerCompare.of(d)),
		normalised: samplerUnnormalised.of(d) == 0 && !in.Has(isa.Unorm),
	}
	for axis := range a.dimensions() {
		s.linear[axis] = form.gather || filter == bilinear && !a.format.Integer()
	}
	s.linear[2] = s.linear[2] && samplerDepthFilter.of(d) != pointDepth
	for i := range s.border {
		s.border[i] = a.format.One() * bit[uint32](border == opaqueWhite || border == opaqueBlack && i == 3)
	}
	return s, lacking == ""
}

func (form sampleForm) run(w *wave, in *op) {
	s, ok := form.open(w, in)
	if !ok {
		return
	}
	optional := func(present bool, more int) *vec {
		if present {
			return s.next(more)
		}
		return &noSource
	}
	after := int(bit[uint32](form.level))
	offsets := optional(form.offset, 0)
	optional(form.bias, 0)
	references := optional(form.reference, 0)
	for range 2 * s.dimensions() {
		optional(form.gradients, after+1)
	}
	coordinates := s.coordinates(after)
	optional(form.level, 0)

	if s.record = w.accessing(ImageSpace, s.exec, s.format.Bytes(), true, false); s.record != nil {
		s.record.Filtered = s.linear[0] && !form.gather
	}
	mask, count := enabled(in)
	for lane := range lanesOf(s.exec) {
		corner, weights := s.position(lane, coordinates, offsets[lane])
		s.recordTexel(lane, corner)
		if !form.gather {
			s.setChannels(lane, s.blend(lane, corner, weights, references[lane]))
			continue
		}
		for i, step := range [...][2]int32{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
			at := [3]int32{corner[0] + step[0], corner[1] + step[1], corner[2]}
			w.run.result[i][lane] = s.fetch(lane, at, references[lane])[firstLane(mask)]
		}
	}
	s.deliver(pick(form.gather, 4, count))
}

// position returns the first texel of a sample, and on each axis the weight of
// the next one, in the steps of 1/256 that the filter has.
func (s *sampler) position(lane int, coordinates [3]*vec, offsets uint32) (corner [3]int32, weights [3]float64) {
	const far = 1 << 30
	for axis := range s.dimensions() {
		x := float64(single(coordinates[axis][lane]))
		if s.shape == launch.ImageCube {
			x-- // a face runs from 1 to 2
		}
		if s.normalised {
			x = float64(x * float64(s.size[axis]))
		}
		if s.linear[axis] {
			x = math.Round((x-0.5)*256) / 256
		}
		corner[axis] = int32(saturate(math.Floor(x), -far, far)) + int32(offsets<<(26-8*axis))>>26
		if s.linear[axis] && math.Abs(x) < far {
			weights[axis] = x - math.Floor(x)
		}
	}
	if s.dimensions() < 3 {
		slice := int32(saturate(math.RoundToEven(float64(single(coordinates[2][lane]))), 0, far))
		if s.shape == launch.ImageCube {
			slice = slice/8*6 + slice%8 // cubes are eight faces apart in the coordinate
		}
		corner[2] = min(slice, s.size[2]-1)
	}
	return corner, weights
}

// wrap brings a coordinate into the image, or leaves it outside for the border.
// The modes come in pairs, of which the second mirrors: repeat, clamp to the
// edge, and twice clamp to the border.
func wrap(x, size int32, mode uint32) int32 {
	switch {
	case mode == 0:
		return (x%size + size) % size
	case mode == 1:
		x = wrap(x, 2*size, 0)
		return min(x, 2*size-1-x)
	case mode&1 != 0:
		x = max(x, -1-x)
	}
	return pick(mode < 4, median(x, 0, size-1), x)
}

// fetch returns one texel or, with a reference, the outcome of comparing with it.
func (s *sampler) fetch(lane int, at [3]int32, reference uint32) [4]uint32 {
	for axis := range s.dimensions() {
		at[axis] = wrap(at[axis], s.size[axis], s.clamps>>(3*axis)&7)
	}
	channels := s.border
	if element := s.imageAccess.run.element[:s.format.Bytes()]; s.holds(at) {
		s.loadBytes(lane, s.address(at), element)
		channels = s.format.Load(element)
	}
	if s.reference {
		a, b := single(reference), single(channels[0])
		passed := math.Float32bits(float32(s.compare.lanes(bit[uint64](a <= b), bit[uint64](a >= b)) & 1))
		return [4]uint32{passed, passed, passed, passed}
	}
	return selectChannels(channels, s.selects, s.format.One())
}

func (s *sampler) blend(lane int, corner [3]int32, weights [3]float64, reference uint32) (out [4]uint32) {
	if weights == [3]float64{} {
		return s.fetch(lane, corner, reference)
	}
	var sum [4]float64
	for neighbour := range 8 {
		at, weight := corner, 1.0
		for axis := range at {
			at[axis] += int32(neighbour >> axis & 1)
			weight *= pick(at[axis] == corner[axis], 1-weights[axis], weights[axis])
		}
		if weight != 0 {
			for i, channel := range s.fetch(lane, at, reference) {
				sum[i] += float64(weight * float64(single(channel)))
			}
		}
	}
	for i, x := range sum {
		out[i] = math.Float32bits(float32(x))
	}
	return out
}
