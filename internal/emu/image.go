package emu

// An image lies in memory row after row and slice after slice, whatever tiling
// its descriptor names, and has one mip level.

import (
	"encoding/binary"
	"math/bits"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
)

// unsetImageSide is the width and height of an image that nobody described.
const unsetImageSide = 64

// An imageAccess is an image descriptor, taken apart for one instruction.
type imageAccess struct {
	*wave
	in      *op
	exec    uint64
	base    uint64
	shape   launch.Shape
	size    [3]int32 // width, height and slices
	pitch   int32
	selects uint32
	format  texel.Format
	// guessed is set if the descriptor gives no image. There are then no more
	// coordinates than the instruction's address holds.
	guessed bool
	// unbound is set if the data format is the invalid one, as in a null descriptor.
	// No texel lies within such an image.
	unbound bool
	read    int // address VGPRs so far
	// With a16, widened counts the coordinates so far, and pair holds the last two.
	widened int
	pair    *vec
	record  *Memory
}

// openImage reads the descriptor, and reports whether the image can be simulated.
func (w *wave) openImage(in *op) (imageAccess, bool) {
	var words [8]uint32
	d := words[:]
	w.descriptor(in.Src[2].Reg, d[:pick(in.Has(isa.R128), 4, 8)])
	a := imageAccess{
		wave: w, in: in, exec: w.exec(), shape: launch.Shape(imageKind.of(d)),
		base:    (uint64(d[0]) | uint64(imageBaseHigh.of(d))<<32) << 8,
		size:    [3]int32{int32(imageWidth.of(d)) + 1, int32(imageHeight.of(d)) + 1, int32(imageDepth.of(d)) + 1},
		selects: channelSelects.of(d),
		format:  texel.Format{Data: uint8(imageData.of(d)), Number: texel.Number(imageNumber.of(d))},
	}
	a.pitch = max(int32(pick(w.run.rules.depthIsLastSlice, imageWidePitch, imagePitch).of(d))+1, a.size[0])
	lacking := ""
	switch {
	case w.run.hasNoLaunch() && (a.shape < launch.Image1D || !a.format.Known()):
		a.base, a.shape, a.guessed = unsetBase(d), pick(in.Has(isa.DA), launch.Image2DArray, launch.Image2D), true
		a.size, a.pitch = [3]int32{unsetImageSide, unsetImageSide, 1}, unsetImageSide
		a.selects, a.format = inOrder, texel.Dwords(1)
	case a.format.Data == 0:
		a.unbound, a.guessed, a.shape = true, true, max(a.shape, launch.Image1D)
		a.format.Data = texel.Dwords(1).Data
		w.note("an image's descriptor had no data format, so the access read zero or wrote nothing")
	case a.shape < launch.Image1D:
		w.fail(WildAddress, noLane, "the SGPRs from %s hold no image descriptor", in.Src[2].Reg)
		return a, false
	case a.shape > launch.Image2DArray:
		lacking = "a multisampled image"
	case imageLastLevel.of(d) != 0:
		lacking = "an image with mip levels"
	case !a.format.Known():
		lacking = "an image of " + a.format.String()
	case a.shape >= launch.ImageCube && !in.Has(isa.R128):
		first, last := int32(imageFirstSlice.of(d)), int32(pick(w.run.rules.depthIsLastSlice, imageDepth, imageLastSlice).of(d))
		a.base, a.size[2] = a.address([3]int32{2: first}), max(last-first, 0)+1
	}
	if in.Mask&15 == 0 {
		a.unbound, a.selects = true, 0
	}
	if lacking != "" {
		w.fail(Unsupported, noLane, "%s is not simulated", lacking)
	}
	return a, lacking == ""
}

// next reads the next address VGPR. It leaves room for as many more.
func (a *imageAccess) next(more int) *vec {
	if a.guessed && a.read+more >= int(a.in.Src[0].Count) {
		return &noSource
	}
	a.read++
	return a.vgpr(a.in.Src[0].Reg+isa.Reg(a.read-1), a.exec)
}

// nextCoordinate is next for a coordinate or a level, which a16 packs two to a VGPR.
func (a *imageAccess) nextCoordinate(more int) *vec {
	if !a.in.Mods.Has(isa.A16) {
		return a.next(more)
	}
	if a.widened%2 == 0 {
		a.pair = a.next(0)
	}
	v, shift, floats := &a.run.coordinates[a.widened], a.widened%2*16, a.in.Src[3].Kind != isa.NoOperand
	fill(v, func(i int) uint32 { return pick(floats, widenHalf(a.pair[i]>>shift), a.pair[i]>>shift&0xffff) })
	a.widened++
	return v
}

// dimensions counts the axes that are not an array's index.
func (a *imageAccess) dimensions() int {
	switch a.shape {
	case launch.Image1D, launch.Image1DArray:
		return 1
	case launch.Image3D:
		return 3
	}
	return 2
}

// coordinates reads x, y and the slice, of which the image may lack some.
func (a *imageAccess) coordinates(more int) [3]*vec {
	at := [3]*vec{&noSource, &noSource, &noSource}
	for i := range a.dimensions() {
		at[i] = a.nextCoordinate(more)
	}
	if a.shape == launch.ImageCube || a.shape > launch.ImageCube && a.in.Has(isa.DA) {
		at[2] = a.nextCoordinate(more)
	}
	return at
}

func (a *imageAccess) address(at [3]int32) uint64 {
	row := int64(at[2])*int64(a.size[1]) + int64(at[1])
	return a.base + uint64((row*int64(a.pitch)+int64(at[0]))*int64(a.format.Bytes()))
}

func (a *imageAccess) holds(at [3]int32) bool {
	return !a.unbound && uint32(at[0]) < uint32(a.size[0]) && uint32(at[1]) < uint32(a.size[1]) && uint32(at[2]) < uint32(a.size[2])
}

func (a *imageAccess) recordTexel(lane int, at [3]int32) {
	if a.record != nil {
		a.record.Texel[lane], a.record.Address[lane] = at, a.address(at)&addressMask
	}
}

// texels starts an access by integer coordinates. Its result gives a lane's
// address, and whether that is within the image.
func (a *imageAccess) texels(mip, loads, stores bool) func(lane int) (uint64, bool) {
	a.record = a.accessing(ImageSpace, a.exec, a.format.Bytes(), loads, stores)
	v, level := a.coordinates(int(bit[uint32](mip))), &noSource
	if mip {
		level = a.nextCoordinate(0)
	}
	return func(lane int) (uint64, bool) {
		at := [3]int32{int32(v[0][lane]), int32(v[1][lane]), int32(v[2][lane])}
		a.recordTexel(lane, at)
		if a.unbound {
			return 0, false
		}
		if !a.holds(at) || level[lane] != 0 {
			a.note("a texel lay outside its image, so it read zero or wrote nothing")
			return 0, false
		}
		return a.address(at), true
	}
}

// enabled counts the channels that dmask enables. With none, the image counts as
// unbound and one VGPR is still written.
func enabled(in *op) (mask uint64, count int) {
	mask = uint64(max(in.Mask&15, 1))
	return mask, bits.OnesCount64(mask)
}

// setChannels puts a lane's enabled channels among the results.
func (a *imageAccess) setChannels(lane int, channels [4]uint32) {
	mask, _ := enabled(a.in)
	n := 0
	for channel := range lanesOf(mask) {
		a.run.result[n][lane] = channels[channel]
		n++
	}
}

func (a *imageAccess) channelForm() channelForm {
	return pick(a.in.Mods.Has(isa.D16), halfChannels, fullChannels)
}

func (a *imageAccess) deliver(count int) {
	a.deliverChannels(a.in, a.exec, count, a.format, a.channelForm())
}

// A conversion says how an image load or store treats a texel.
type conversion uint8

const (
	formatted conversion = iota
	packed               // its dwords as they lie
	packedSigned
)

func imageLoad(mip bool, how conversion) handler {
	return func(w *wave, in *op) {
		a, ok := w.openImage(in)
		if !ok {
			return
		}
		locate, size := a.texels(mip, true, false), a.format.Bytes()
		for lane := range lanesOf(a.exec) {
			var channels [4]uint32
			if address, ok := locate(lane); ok {
				clear(w.run.element[:])
				w.loadBytes(lane, address, w.run.element[:size])
				if how == formatted {
					channels = a.format.Load(w.run.element[:])
				} else {
					for i := range channels {
						channels[i] = binary.LittleEndian.Uint32(w.run.element[4*i:])
					}
				}
			}
			switch how {
			case formatted:
				channels = selectChannels(channels, a.selects, a.format.One())
			case packedSigned:
				channels[0] = uint32(signExtend(uint64(channels[0]), min(size, 4)))
			}
			a.setChannels(lane, channels)
		}
		_, count := enabled(in)
		a.deliver(count)
	}
}

// imageStore writes whole texels, with zero for the channels that dmask omits.
func imageStore(mip bool, how conversion) handler {
	return func(w *wave, in *op) {
		a, ok := w.openImage(in)
		if !ok {
			return
		}
		locate := a.texels(mip, false, true)
		mask, count := enabled(in)
		data := w.storedChannels(in, count, a.exec, a.format, a.channelForm())
		for lane := range lanesOf(a.exec) {
			var registers [4]uint32
			for channel := range lanesOf(mask) {
				registers[channel] = data[bits.OnesCount64(mask&(1<<channel-1))][lane]
			}
			if how == formatted {
				a.format.Store(w.run.element[:], placeChannels(registers, a.selects))
			} else {
				texel.Dwords(4).Store(w.run.element[:], registers)
			}
			if address, ok := locate(lane); ok {
				w.storeBytes(lane, address, w.run.element[:a.format.Bytes()])
			}
		}
	}
}

func imageAtomic(f update, operands int) handler {
	return func(w *wave, in *op) {
		a, ok := w.openImage(in)
		if !ok {
			return
		}
		_, count := enabled(in)
		size := pick(count > operands, 8, 4)
		if size != a.format.Bytes() && !a.guessed {
			w.fail(Unsupported, noLane, "a %d-bit atomic on an image of %s is not simulated", 8*size, a.format)
			return
		}
		locate := a.texels(false, true, true)
		w.vectorAtomic(in, a.exec, operands, size, func(lane int, x, y uint64) uint64 {
			if address, ok := locate(lane); ok {
				return w.updateMemory(lane, address, size, f, x, y)
			}
			return 0
		})
	}
}

// imageSize gives the width, height, depth or slices, and the number of levels.
func imageSize(w *wave, in *op) {
	a, ok := w.openImage(in)
	if !ok {
		return
	}
	level := a.nextCoordinate(0)
	size := [4]uint32{uint32(a.size[0]), uint32(a.size[1]), uint32(a.size[2]), 1}
	if a.shape == launch.Image1DArray {
		size[1] = size[2]
	}
	if a.unbound {
		size = [4]uint32{}
	}
	for lane := range lanesOf(a.exec) {
		a.setChannels(lane, pick(level[lane] == 0, size, [4]uint32{3: size[3]}))
	}
	_, count := enabled(in)
	a.deliver(count)
}

func images() table {
	t := table{"image_get_resinfo": imageSize}
	for infix, mip := range map[string]bool{"": false, "_mip": true} {
		t["image_load"+infix] = imageLoad(mip, formatted)
		t["image_load"+infix+"_pck"] = imageLoad(mip, packed)
		t["image_load"+infix+"_pck_sgn"] = imageLoad(mip, packedSigned)
		t["image_store"+infix] = imageStore(mip, formatted)
		t["image_store"+infix+"_pck"] = imageStore(mip, packed)
	}
	for name, f := range updates() {
		t["image_atomic_"+name] = imageAtomic(f, operandsOf(name))
	}
	return t
}
