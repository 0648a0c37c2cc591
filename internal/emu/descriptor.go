package emu

import (
	"math/bits"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/kernel"
)

// A field is a run of bits within one dword of a descriptor, numbered from the
// descriptor's first bit.
type field struct{ first, width int }

func (f field) of(words []uint32) uint32 {
	return words[f.first/32] >> (f.first % 32) & (1<<f.width - 1)
}

func (f field) mask() uint64 { return 1<<f.width - 1 }

func (f field) clear(words []uint32) { words[f.first/32] &^= uint32(f.mask()) << (f.first % 32) }

func (f field) set(words []uint32, value uint32) {
	words[f.first/32] |= value & (1<<f.width - 1) << (f.first % 32)
}

// The fields of a buffer descriptor, after the low half of its base.
var (
	bufferBaseHigh    = field{32, 16}
	bufferStride      = field{48, 14}
	bufferSwizzle     = field{63, 1}
	bufferRecords     = field{64, 32}
	channelSelects    = field{96, 12} // an image's too
	bufferNumber      = field{108, 3}
	bufferData        = field{111, 4}
	bufferElementSize = field{115, 2}
	bufferIndexStride = field{117, 2}
	bufferAddLane     = field{119, 1}
)

// The fields of an image descriptor, after the low dword of its base in units of 256 bytes.
var (
	imageBaseHigh   = field{32, 8}
	imageData       = field{52, 6}
	imageNumber     = field{58, 4}
	imageWidth      = field{64, 14}
	imageHeight     = field{78, 14}
	imageLastLevel  = field{112, 4}
	imageKind       = field{124, 4}
	imageDepth      = field{128, 13}
	imagePitch      = field{141, 14}
	imageWidePitch  = field{141, 16}
	imageFirstSlice = field{160, 13}
	imageLastSlice  = field{173, 13}
)

// The fields of a sampler.
var (
	samplerClamps       = field{0, 9}
	samplerCompare      = field{12, 3}
	samplerUnnormalised = field{15, 1}
	samplerDegamma      = field{20, 1}
	samplerTruncate     = field{27, 1}
	samplerFacesApart   = field{28, 1}
	samplerReduction    = field{29, 2}
	samplerMagnify      = field{84, 2}
	samplerMinify       = field{86, 2}
	samplerDepthFilter  = field{88, 2}
	samplerBorder       = field{126, 2}
)

// A channel select is three bits: 0, 1, or from firstChannel a channel of the data.
const (
	firstChannel = 4
	inOrder      = 4 | 5<<3 | 6<<6 | 7<<9
)

// selectChannels arranges loaded channels as the selects say.
func selectChannels(channels [4]uint32, selects, one uint32) (out [4]uint32) {
	for i := range out {
		if s := selects >> (3 * i) & 7; s >= firstChannel {
			out[i] = channels[s-firstChannel]
		} else if s == 1 {
			out[i] = one
		}
	}
	return out
}

// selectsOf returns the selects that drivers give a format: its own channels, and
// 0, 0, 0 and 1 for the rest. Those constants hold out of range and on a border too.
func selectsOf(f texel.Format) uint32 { return ownChannels(f) | bit[uint32](f.Channels() < 4)<<9 }

// ownChannels selects a format's channels in order, and zero for the rest.
func ownChannels(f texel.Format) uint32 { return inOrder & (1<<(3*f.Channels()) - 1) }

// placeChannels undoes selectChannels, for a store.
func placeChannels(registers [4]uint32, selects uint32) (channels [4]uint32) {
	for i := 3; i >= 0; i-- {
		if s := selects >> (3 * i) & 7; s >= firstChannel {
			channels[s-firstChannel] = registers[i]
		}
	}
	return channels
}

func (g *generation) bufferDescriptor(base uint64, bytes uint32, stride int, format texel.Format) []uint32 {
	words := []uint32{uint32(base), 0, 0, 0}
	bufferBaseHigh.set(words, uint32(base>>32))
	bufferStride.set(words, uint32(stride))
	bufferRecords.set(words, pick(g.ranges == bytesUnlessSwizzled, bytes, bytes/uint32(max(stride, 1))))
	channelSelects.set(words, selectsOf(format))
	bufferNumber.set(words, uint32(format.Number))
	bufferData.set(words, uint32(format.Data))
	return words
}

// scratchDescriptor interleaves the lanes' dwords.
func (g *generation) scratchDescriptor() []uint32 {
	words := g.bufferDescriptor(scratchBase, unbounded, 0, texel.Dwords(1))
	if g.formatWidensLanes {
		bufferData.clear(words)
	}
	bufferSwizzle.set(words, 1)
	if !g.fixedElementSize {
		bufferElementSize.set(words, uint32(bits.TrailingZeros(4/2)))
	}
	bufferIndexStride.set(words, uint32(bits.TrailingZeros(64/8)))
	bufferAddLane.set(words, 1)
	return words
}

func (g *generation) imageDescriptor(base uint64, r *launch.Resource, convention kernel.Convention) []uint32 {
	shape := r.Shape
	if g.radvHasNo1D && convention == kernel.RADV && (shape == launch.Image1D || shape == launch.Image1DArray) {
		shape++ // its 2D twin
	}
	words := []uint32{uint32(base >> 8), 7: 0}
	imageBaseHigh.set(words, uint32(base>>40))
	imageData.set(words, uint32(r.Format.Data))
	imageNumber.set(words, uint32(r.Format.Number))
	imageWidth.set(words, uint32(r.Size[0]-1))
	imageHeight.set(words, uint32(r.Size[1]-1))
	channelSelects.set(words, selectsOf(r.Format))
	imageKind.set(words, uint32(shape))
	imageDepth.set(words, uint32(r.Size[2]-1))
	imagePitch.set(words, uint32(r.Size[0]-1))
	if !g.depthIsLastSlice {
		imageLastSlice.set(words, uint32(r.Size[2]-1))
	}
	return words
}

// samplerDescriptor makes a point sampler truncate if the driver would, and the launch does not say.
func samplerDescriptor(s *launch.Sampling, driverTruncates bool) []uint32 {
	words := make([]uint32, 4)
	truncates := driverTruncates && s.Filter != bilinear
	if s.Truncate != nil {
		truncates = *s.Truncate
	}
	samplerTruncate.set(words, bit[uint32](truncates))
	samplerClamps.set(words, s.Address|s.Address<<3|s.Address<<6)
	samplerCompare.set(words, s.Compare)
	samplerUnnormalised.set(words, bit[uint32](s.Unnormalised))
	samplerMagnify.set(words, s.Filter)
	samplerMinify.set(words, s.Filter)
	samplerDepthFilter.set(words, s.Filter+1)
	samplerBorder.set(words, s.Border)
	return words
}
