package launch

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/internal/texel"
)

// The largest extents that descriptors can hold.
const (
	maxStride    = 1<<14 - 1
	maxImageSide = 1 << 14
	maxSlices    = 1 << 13
)

// plainName reports whether a name can be part of a file's name.
func plainName(name string) bool {
	return name != "" && len(name) <= 128 && !strings.ContainsFunc(name, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-.$", c)
	})
}

// declare adds a resource under the section's name, or else under unnamed.
func (s section) declare(kind Kind, unnamed string) *Resource {
	key := "name"
	if kind == Export {
		key = "target"
	}
	r := &Resource{Kind: kind, Name: cmp.Or(s.text(key), unnamed), Type: U32, Format: texel.Dwords(1)}
	switch {
	case r.Name == "":
		s.fail(key, "missing")
	case !plainName(r.Name):
		s.fail(key, "a name has up to 128 letters, digits and _-.$, unlike %q", r.Name)
	case len(s.Resources) == MaxResources:
		s.fail("", "a launch may have at most %d buffers, images, samplers, tables and exports", MaxResources)
	}
	if s.err != nil {
		return r
	}
	if s.named[r.Name] != nil {
		s.fail(key, "%q is named twice", r.Name)
	}
	s.named[r.Name] = r
	s.Resources = append(s.Resources, r)
	return r
}

func (s section) format(usual texel.Format) texel.Format {
	f, ok := texel.Parse(s.text("format"))
	if s.has("format") && !ok {
		s.fail("format", "want a format such as 32_uint, 8_8_8_8_unorm or 32_32_32_32_float, not %q", s.text("format"))
	}
	if !ok {
		return usual
	}
	return f
}

func (s section) readBuffer(r *Resource) {
	s.allow("name type stride format", dataKeys, expectKeys)
	s.need("type")
	r.Stride, r.Format = s.integer("stride", 0, maxStride), s.format(r.Format)
	if r.Format.Number == texel.SRGB {
		s.fail("format", "only an image can be sRGB")
	}
	s.readBufferData(r)
}

func (s section) readBufferData(r *Resource) {
	r.Type = s.elementType(U32)
	s.readExpect(r, s.readData(r, unknownSize))
}

func (s section) readImage(r *Resource) {
	s.allow("name type format size shape", dataKeys, expectKeys)
	s.need("format", "size")
	r.Format, r.Size = s.format(r.Format), s.box("size", 1, maxImageSide)
	r.Shape = Image1D + Shape(max(len(s.list("size")), 1)-1)
	if s.has("shape") {
		r.Shape = Image1D + Shape(choice(s, "shape", "1d", "2d", "3d", "cube", "1d_array", "2d_array"))
	}
	if extents := map[Shape]int{Image1D: 1, Image2D: 2, Image1DArray: 2}[r.Shape]; len(s.list("size")) != cmp.Or(extents, 3) {
		s.fail("size", "this shape has %d extents", cmp.Or(extents, 3))
	}
	if r.Shape == Image1DArray {
		r.Size[1], r.Size[2] = 1, r.Size[1]
	}
	if r.Size[2] > maxSlices {
		s.fail("size", "an image may have at most %d slices", maxSlices)
	} else if r.Shape == ImageCube && r.Size[2]%6 != 0 {
		s.fail("size", "a cube has six slices")
	}
	r.Type = s.elementType(channelType(r.Format))
	bytes := int64(r.Size[0]) * int64(r.Size[1]) * int64(r.Size[2]) * int64(r.Format.Bytes())
	s.readExpect(r, s.readData(r, bytes))
}

// channelType returns the type in which a format's channels lie in memory.
func channelType(f texel.Format) Type {
	switch {
	case f.ChannelBits() == 0:
		return U32
	case f.Number == texel.Float:
		return Type(fmt.Sprint("f", f.ChannelBits()))
	case f.Number == texel.Sint || f.Number == texel.Snorm || f.Number == texel.Sscaled || f.Number == texel.SnormOGL:
		return Type(fmt.Sprint("i", f.ChannelBits()))
	}
	return Type(fmt.Sprint("u", f.ChannelBits()))
}

func (s section) readSampler(r *Resource) {
	s.allow("name filter address compare border unnormalized truncate")
	// A word's place in its list is its number in the descriptor.
	r.Sampling = Sampling{
		Filter:       uint32(choice(s, "filter", "point", "linear")),
		Address:      uint32(choice(s, "address", "wrap", "mirror", "edge", "mirror_once", "", "", "border")),
		Compare:      uint32(choice(s, "compare", "never", "lt", "eq", "le", "gt", "ne", "ge", "always")),
		Border:       uint32(choice(s, "border", "transparent", "black", "white")),
		Unnormalised: s.flag("unnormalized"),
	}
	if s.has("truncate") {
		r.Sampling.Truncate = new(s.flag("truncate"))
	}
}

func (s section) readExport(r *Resource) {
	s.allow("target type", expectKeys)
	for r.Target < ExportTargets && ExportName(r.Target) != r.Name {
		r.Target++
	}
	if r.Target == ExportTargets || strings.HasPrefix(r.Name, "target") {
		s.fail("target", "want mrt0 to mrt7, mrtz, pos0 to pos3 or param0 to param31, not %q", r.Name)
	}
	r.Type = []Type{F32, U32, I32}[choice(s, "type", F32, U32, I32)]
	s.readExpect(r, s.readData(r, int64(s.GroupCount())*int64(s.GroupItems())*ExportBytes))
}

func (s section) readTable(r *Resource) {
	s.allow("name entries")
	s.need("entries")
	next := 0
	for _, child := range s.sections("entries") {
		child.allow("offset type value pointer descriptor")
		entry := Entry{Offset: next, Value: child.readValue()}
		if child.has("offset") {
			entry.Offset = child.integer("offset", 0, MaxBytes)
		}
		if entry.Offset%4 != 0 {
			child.fail("offset", "want a multiple of 4 bytes, not %d", entry.Offset)
		} else if entry.Offset < next {
			child.fail("offset", "byte %d lies before the end of the last entry, at %d", entry.Offset, next)
		}
		next = entry.Offset + 4*entry.Dwords()
		r.Entries = append(r.Entries, entry)
	}
	s.reserve("entries", int64(next), func() { r.Data = make([]byte, next) })
}
