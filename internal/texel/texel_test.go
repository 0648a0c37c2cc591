package texel

import (
	"bytes"
	"math"
	"testing"
)

func floats(x ...float32) (channels [4]uint32) {
	for i := range x {
		channels[i] = math.Float32bits(x[i])
	}
	return channels
}

func TestKnownElements(t *testing.T) {
	for _, c := range []struct {
		format   string
		element  []byte
		channels [4]uint32
	}{
		{"8_8_8_8_unorm", []byte{0, 51, 255, 102}, floats(0, 0.2, 1, 0.4)},
		{"8_8_snorm", []byte{0x81, 0x7f}, floats(-1, 1, 0, 1)},
		{"8_snorm_ogl", []byte{0x80}, floats(-1, 0, 0, 1)},
		{"16_16_sscaled", []byte{0xfe, 0xff, 0, 1}, floats(-2, 256, 0, 1)},
		{"16_sint", []byte{0xfe, 0xff}, [4]uint32{0xfffffffe, 0, 0, 1}},
		{"16_16_float", []byte{0, 0x3c, 0, 0xc1}, floats(1, -2.5, 0, 1)},
		{"2_10_10_10_uint", []byte{1, 8, 0x30, 0xc0}, [4]uint32{1, 2, 3, 3}},
		{"10_10_10_2_uint", []byte{0x07, 0x20, 0xc0, 0}, [4]uint32{3, 1, 2, 3}},
		{"10_11_11_float", []byte{0xc0, 0x03, 0x20, 0x70}, floats(1, 2, 0.5, 1)},
		{"32_32_32_uint", []byte{1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0x80}, [4]uint32{1, 2, 1 << 31, 1}},
	} {
		f, _ := Parse(c.format)
		stored := make([]byte, f.Bytes())
		if f.Store(stored, c.channels); f.Load(c.element) != c.channels || !bytes.Equal(stored, c.element) {
			t.Errorf("%s: loads %#x, stores %#x", c.format, f.Load(c.element), stored)
		}
	}
}

func TestStoresSaturate(t *testing.T) {
	for format, want := range map[string][]byte{"8_8_8_8_unorm": {0, 255, 0, 128}, "8_8_8_8_snorm": {0x81, 127, 0, 64}, "8_8_8_8_srgb": {0, 255, 0, 128}} {
		f, _ := Parse(format)
		got := make([]byte, 4)
		if f.Store(got, floats(-3, 3, float32(math.NaN()), 0.5)); !bytes.Equal(got, want) {
			t.Errorf("%s stores %v, want %v", format, got, want)
		}
	}
}

func TestEveryByteSurvivesALoadAndStore(t *testing.T) {
	for _, number := range []Number{Unorm, Uscaled, Sscaled, Uint, Sint, SnormOGL, SRGB} {
		for b := range 256 {
			f, got := Format{1, number}, []byte{0}
			if f.Store(got, f.Load([]byte{byte(b)})); int(got[0]) != b {
				t.Errorf("%s turns %d into %d", f, b, got[0])
			}
		}
	}
}
