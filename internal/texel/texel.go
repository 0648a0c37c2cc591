// Package texel converts between registers and the data formats of buffers and
// images.
package texel

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/gcnca/gcnca/internal/ieee"
)

// A Number is a number format, numbered as in a descriptor.
type Number uint8

// The number formats.
const (
	Unorm Number = iota
	Snorm
	Uscaled
	Sscaled
	Uint
	Sint
	SnormOGL
	Float
	_
	SRGB
)

var numberNames = [...]string{"unorm", "snorm", "uscaled", "sscaled", "uint", "sint", "snorm_ogl", "float", SRGB: "srgb"}

// layouts are the data formats by number. A name lists the fields from the top
// bit down; the widths run from the first channel, in the lowest bits.
var layouts = [...]struct {
	name   string
	widths []int
}{
	1:  {"8", []int{8}},
	2:  {"16", []int{16}},
	3:  {"8_8", []int{8, 8}},
	4:  {"32", []int{32}},
	5:  {"16_16", []int{16, 16}},
	6:  {"10_11_11", []int{11, 11, 10}},
	7:  {"11_11_10", []int{10, 11, 11}},
	8:  {"10_10_10_2", []int{2, 10, 10, 10}},
	9:  {"2_10_10_10", []int{10, 10, 10, 2}},
	10: {"8_8_8_8", []int{8, 8, 8, 8}},
	11: {"32_32", []int{32, 32}},
	12: {"16_16_16_16", []int{16, 16, 16, 16}},
	13: {"32_32_32", []int{32, 32, 32}},
	14: {"32_32_32_32", []int{32, 32, 32, 32}},
}

// A Format is a data format and a number format, as a descriptor holds them.
type Format struct {
	Data   uint8
	Number Number
}

// Dwords returns the format of one to four unsigned 32-bit channels.
func Dwords(channels int) Format {
	return Format{[...]uint8{4, 11, 13, 14}[channels-1], Uint}
}

// Parse returns the format with a name such as "8_8_8_8_unorm".
func Parse(name string) (Format, bool) {
	for data := range layouts {
		for number := range numberNames {
			if f := (Format{uint8(data), Number(number)}); f.Known() && strings.EqualFold(name, f.String()) {
				return f, true
			}
		}
	}
	return Format{}, false
}

// Known reports whether the package can convert the format. The methods that
// describe or convert a format need this to hold.
func (f Format) Known() bool {
	if f.Data == 0 || int(f.Data) >= len(layouts) || int(f.Number) >= len(numberNames) {
		return false
	}
	switch f.Number {
	case Float:
		return f.ChannelBits() >= 16 || f.ChannelBits() == 0 && f.Channels() == 3
	case SRGB:
		return f.ChannelBits() == 8
	}
	return numberNames[f.Number] != ""
}

func (f Format) String() string {
	if !f.Known() {
		return fmt.Sprintf("data format %d with number format %d", f.Data, f.Number)
	}
	return layouts[f.Data].name + "_" + numberNames[f.Number]
}

// Channels returns the number of channels.
func (f Format) Channels() int { return len(layouts[f.Data].widths) }

// ChannelBits returns the width of each channel, or 0 if they differ.
func (f Format) ChannelBits() int {
	if widths := layouts[f.Data].widths; widths[0]%8 == 0 {
		return widths[0]
	}
	return 0
}

// Bytes returns the size of an element.
func (f Format) Bytes() int {
	if bits := f.ChannelBits(); bits != 0 {
		return bits / 8 * f.Channels()
	}
	return 4
}

// Integer reports whether registers hold the channels as integers.
func (f Format) Integer() bool { return f.Number == Uint || f.Number == Sint }

// One returns the number 1 as a register holds it in this format.
func (f Format) One() uint32 {
	if f.Integer() {
		return 1
	}
	return math.Float32bits(1)
}

// Load converts an element to registers. Missing channels are 0, 0, 0 and 1.
func (f Format) Load(element []byte) [4]uint32 {
	var padded [16]byte
	copy(padded[:], element)
	channels := [4]uint32{3: f.One()}
	at := 0
	for i, width := range layouts[f.Data].widths {
		field := binary.LittleEndian.Uint32(padded[at/32*4:]) >> (at % 32) & (1<<width - 1)
		channels[i] = f.numberOf(i).load(field, width)
		at += width
	}
	return channels
}

// UnsignedAlpha reports whether f is a signed 2_10_10_10, and if so returns its
// unsigned twin.
func (f Format) UnsignedAlpha() (Format, bool) {
	const twoBitAlpha = 9
	signed := f.Number == Snorm || f.Number == Sscaled || f.Number == Sint
	return Format{f.Data, f.Number &^ 1}, signed && f.Data == twoBitAlpha
}

// Store converts registers to an element.
func (f Format) Store(element []byte, channels [4]uint32) {
	var padded [16]byte
	at := 0
	for i, width := range layouts[f.Data].widths {
		word, mask := padded[at/32*4:], uint32(1<<width-1)<<(at%32)
		field := f.numberOf(i).store(channels[i], width) << (at % 32)
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|field&mask)
		at += width
	}
	copy(element, padded[:f.Bytes()])
}

// numberOf returns a channel's number format: alpha is linear in sRGB.
func (f Format) numberOf(channel int) Number {
	if f.Number == SRGB && channel == 3 {
		return Unorm
	}
	return f.Number
}

// smallFloat returns the format of a float field. Only the half has a sign.
func smallFloat(width int) ieee.Format {
	return ieee.Format{Exponent: 5, Fraction: min(width-5, 10)}
}

func (n Number) load(field uint32, width int) uint32 {
	signed := int32(field<<(32-width)) >> (32 - width)
	top := float64(uint64(1)<<width - 1)
	var x float64
	switch n {
	case Uint:
		return field
	case Sint:
		return uint32(signed)
	case Float:
		if width == 32 {
			return field
		}
		x = smallFloat(width).Value(field)
	case Unorm:
		x = float64(field) / top
	case Snorm:
		x = max(float64(signed)/((top-1)/2), -1)
	case SnormOGL:
		x = float64(2*int64(signed)+1) / top
	case Uscaled:
		x = float64(field)
	case Sscaled:
		x = float64(signed)
	case SRGB:
		if x = float64(field) / top; x <= 0.04045 {
			x /= 12.92
		} else {
			x = math.Pow((x+0.055)/1.055, 2.4)
		}
	}
	return math.Float32bits(float32(x))
}

func (n Number) store(register uint32, width int) uint32 {
	x := float64(math.Float32frombits(register))
	top := float64(uint64(1)<<width - 1)
	half := (top - 1) / 2
	switch n {
	case Uint:
		return saturate(float64(register), 0, top)
	case Sint:
		return saturate(float64(int32(register)), -half-1, half)
	case Unorm:
		return saturate(x*top, 0, top)
	case Snorm:
		return saturate(x*half, -half, half)
	case SnormOGL:
		return saturate((float64(x*top)-1)/2, -half-1, half)
	case Uscaled:
		return saturate(x, 0, top)
	case Sscaled:
		return saturate(x, -half-1, half)
	case SRGB:
		if x <= 0.0031308 {
			return saturate(x*12.92*top, 0, top)
		}
		return saturate((float64(1.055*math.Pow(x, 1/2.4))-0.055)*top, 0, top)
	}
	switch {
	case width == 32:
		return register
	case width < 16 && x < 0:
		return 0
	}
	return smallFloat(width).Round(x, ieee.Nearest)
}

// saturate rounds x to the nearest integer from low to high. NaN gives 0.
func saturate(x, low, high float64) uint32 {
	if math.IsNaN(x) {
		return 0
	}
	return uint32(int64(math.RoundToEven(min(max(x, low), high))))
}
