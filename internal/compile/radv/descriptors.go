package radv

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/compile/spirv"
)

// A PlacedBinding is a descriptor, or an array of them, in its set's table.
type PlacedBinding struct {
	spirv.Binding
	Offset, Stride int
}

// descriptorRoom gives the bytes and the alignment that RADV gives a descriptor.
func descriptorRoom(t spirv.DescriptorType) (size, align int) {
	switch t {
	case spirv.CombinedImageSampler:
		return 96, 32
	case spirv.SampledImage, spirv.InputAttachment:
		return 64, 32
	case spirv.StorageImage:
		return 32, 32
	}
	return 16, 16
}

// placeInOrder lays the sets out as those releases do that cannot be asked.
func placeInOrder(bindings []spirv.Binding) (placed []PlacedBinding) {
	end := 0
	for i, b := range slices.SortedFunc(slices.Values(bindings), func(a, b spirv.Binding) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	}) {
		if i > 0 && placed[i-1].Set != b.Set {
			end = 0
		}
		size, align := descriptorRoom(b.Type)
		offset := (end + align - 1) / align * align
		placed, end = append(placed, PlacedBinding{b, offset, size}), offset+size*int(b.Count)
	}
	return placed
}
