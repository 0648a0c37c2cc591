package emu

import (
	"math"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
)

// A sampleForm lists what a sampling opcode's address holds, in order, around
// the coordinates. With one mip level, all that only chooses a level is read and
// then has no effect.
type sampleForm struct {
	offset, bias, reference, gradients bool
	level                              bool // or a clamp on it, after the coordinates
	gather                             bool
	row                                bool // a gather of four texels along x
}

func sampling() table {
	t := table{"image_gather4h": sampleForm{gather: true, row: true}.run}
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
	truncates  bool   // coordinates, where it would else round them to the filter's steps
	seamless   bool   // a cube's filter reaches into the next face
	reduction  uint32 // a filter takes the weighted mean, the least or the greatest
	linear     [3]bool
	border     [4]uint32
}

// The values of a sampler's fields that have a meaning of their own here.
const (
	bilinear      = 1
	pointDepth    = 1
	linearDepth   = 2
	leastTexel    = 1
	greatestTexel = 2
	halfBorder    = 4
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
		truncates:  samplerTruncate.of(d) != 0, seamless: a.shape == launch.ImageCube && samplerFacesApart.of(d) == 0,
	}
	if w.run.rules.reductionFilters {
		s.reduction = samplerReduction.of(d)
	}
	if s.compare&(less|greater) == less|greater { // "ne" and "always" hold of a NaN
		s.compare |= unordered
	}
	if samplerDegamma.of(d) != 0 && a.format.Number == texel.Unorm && a.format.ChannelBits() == 8 {
		s.format.Number = texel.SRGB
	}
	linear := filter == bilinear && !a.format.Integer()
	if form.gather {
		linear = !a.format.Integer() || !w.run.rules.nearestIntegerTap
	}
	for axis := range a.dimensions() {
		s.linear[axis] = linear
	}
	if form.row {
		s.linear[1] = false
		w.note("AMD does not say which texels image_gather4h takes; here they are the four nearest in the row")
	}
	if depth := samplerDepthFilter.of(d); a.dimensions() == 3 && (depth == pointDepth || depth == linearDepth) {
		s.linear[2] = depth == linearDepth && !a.format.Integer()
	}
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
	for range 2 * pick(in.Mods.Has(isa.A16), (s.dimensions()+1)/2, s.dimensions()) {
		optional(form.gradients, after+1)
	}
	coordinates := s.coordinates(after)
	if form.level {
		s.nextCoordinate(0)
	}

	if s.record = w.accessing(ImageSpace, s.exec, s.format.Bytes(), true, false); s.record != nil {
		s.record.Filtered = s.linear[0] && !form.gather
	}
	mask, count := enabled(in)
	footprint := pick(form.row, [4][2]int32{{-1, 0}, {0, 0}, {1, 0}, {2, 0}}, [4][2]int32{{0, 1}, {1, 1}, {1, 0}, {0, 0}})
	for lane := range lanesOf(s.exec) {
		corner, weights := s.position(lane, coordinates, offsets[lane])
		s.recordTexel(lane, corner)
		if !form.gather {
			s.setChannels(lane, s.blend(lane, corner, weights, references[lane]))
			continue
		}
		for i, step := range footprint {
			at := [3]int32{corner[0] + step[0], corner[1] + step[1], corner[2]}
			w.run.result[i][lane] = s.fetch(lane, at, references[lane])[firstLane(mask)]
		}
	}
	s.deliver(pick(form.gather, 4, count))
}

// The filter places a sample in steps of this part of a texel.
const filterSteps = 256

// position returns the first texel of a sample, and on each axis the weight of
// the next one.
func (s *sampler) position(lane int, coordinates [3]*vec, offsets uint32) (corner [3]int32, weights [3]float64) {
	const far = 1 << 30
	for axis := range s.dimensions() {
		x, size := float64(single(coordinates[axis][lane])), float64(s.size[axis])
		if s.shape == launch.ImageCube {
			x-- // a face runs from 1 to 2
		}
		if s.normalised {
			x = float64(x * size)
		}
		x = pick(s.truncates, math.Floor, math.Round)(x*filterSteps)/filterSteps + float64(int32(offsets<<(26-8*axis))>>26)
		if mode := s.clamps >> (3 * axis) & 7; mode&^1 == halfBorder || s.seamless {
			// The sample stays within the image, though half of its filter may not.
			x = min(max(x, pick(mode&1 == 0 || s.seamless, 0, -size)), size-pick(s.linear[axis], 0, 0.5))
		}
		if s.linear[axis] {
			x -= 0.5
		}
		corner[axis] = int32(saturate(math.Floor(x), -far, far))
		if s.linear[axis] && math.Abs(x) < far {
			weights[axis] = x - math.Floor(x)
		}
	}
	if s.dimensions() < 3 {
		whole := pick(s.truncates, math.Floor, math.RoundToEven)
		slice := int32(saturate(whole(float64(single(coordinates[2][lane]))), -far, far))
		if s.shape == launch.ImageCube { // cubes are eight faces apart in the coordinate
			cube, face := slice>>3, min(slice&7, 5)
			slice = pick(s.imageAccess.run.rules.clampsCubeFace, cube, median(cube, 0, (s.size[2]-1)/6))*6 + face
		}
		corner[2] = median(slice, 0, s.size[2]-1)
	}
	return corner, weights
}

// acrossEdge moves a texel that lies just outside a cube's face to the next face.
// Past a corner, where no texel lies, it takes one of the three that meet there.
func (s *sampler) acrossEdge(at [3]int32) [3]int32 {
	side := float64(s.size[0])
	u, v := (2*float64(at[0])+1)/side-1, (2*float64(at[1])+1)/side-1
	if max(math.Abs(u), math.Abs(v)) < 1 {
		return at
	}
	d := [6][3]float64{{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}}[at[2]%6]
	f := cubeFace(d[0], d[1], d[2])
	texelAt := func(x float64) int32 { return int32(saturate((x/math.Abs(f.major)+1)/2*side, 0, side-1)) }
	return [3]int32{texelAt(f.s), texelAt(f.t), at[2]/6*6 + int32(f.id)}
}

// wrap brings a coordinate into the image, or leaves it outside for the border.
// The modes come in pairs, of which the second mirrors: repeat, and clamp to the
// edge, half way to the border and to the border.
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
	return pick(mode < halfBorder, median(x, 0, size-1), x)
}

// fetch returns one texel or, with a reference, the outcome of comparing with it.
func (s *sampler) fetch(lane int, at [3]int32, reference uint32) [4]uint32 {
	if s.unbound {
		return selectChannels([4]uint32{}, s.selects, s.format.One())
	}
	if s.seamless {
		at = s.acrossEdge(at)
	}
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
		if s.format.Number == texel.Unorm {
			a = min(max(a, 0), 1)
		}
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
	first := true
	for neighbour := range 8 {
		at, weight := corner, 1.0
		for axis := range at {
			at[axis] += int32(neighbour >> axis & 1)
			weight *= pick(at[axis] == corner[axis], 1-weights[axis], weights[axis])
		}
		if weight == 0 {
			continue
		}
		for i, channel := range s.fetch(lane, at, reference) {
			switch x := float64(single(channel)); s.reduction {
			case leastTexel:
				sum[i] = pick(first, x, min(sum[i], x))
			case greatestTexel:
				sum[i] = pick(first, x, max(sum[i], x))
			default:
				sum[i] += float64(weight * x)
			}
		}
		first = false
	}
	for i, x := range sum {
		out[i] = math.Float32bits(float32(x))
	}
	return out
}
