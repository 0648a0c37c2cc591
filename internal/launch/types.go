package launch

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/gcnca/gcnca/internal/ieee"
)

// A Type is the type of a resource's elements, such as "f32".
type Type string

// The types that other code names. The rest are in typeNames.
const (
	U8  Type = "u8"
	U32 Type = "u32"
	I32 Type = "i32"
	F32 Type = "f32"
)

var typeNames = []Type{U8, "i8", "u16", "i16", U32, I32, "u64", "i64", "f16", F32, "f64", "bf16", "fp8", "bf8", "fp8_fnuz", "bf8_fnuz"}

// Format returns the format of a float type that Go lacks.
func (t Type) Format() (ieee.Format, bool) {
	switch t {
	case "f16":
		return ieee.Half, true
	case "bf16":
		return ieee.BFloat, true
	case "fp8":
		return ieee.E4M3, true
	case "bf8":
		return ieee.E5M2, true
	case "fp8_fnuz":
		return ieee.E4M3FNUZ, true
	case "bf8_fnuz":
		return ieee.E5M2FNUZ, true
	}
	return ieee.Format{}, false
}

// Size returns an element's size in bytes.
func (t Type) Size() int {
	switch t[1] {
	case '8':
		return 1
	case '1':
		return 2
	case '3':
		return 4
	case '6':
		return 8
	}
	f, _ := t.Format()
	return f.Bits() / 8
}

func (t Type) float() bool  { return t[0] != 'u' && t[0] != 'i' }
func (t Type) signed() bool { return t[0] == 'i' }

// get returns the bits of element i.
func (t Type) get(data []byte, i int) uint64 {
	var bytes [8]byte
	copy(bytes[:], data[i*t.Size():][:t.Size()])
	return binary.LittleEndian.Uint64(bytes[:])
}

func (t Type) put(data []byte, i int, bits uint64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], bits)
	copy(data[i*t.Size():], bytes[:t.Size()])
}

func (t Type) integer(bits uint64) int64 {
	spare := 64 - 8*t.Size()
	return int64(bits) << spare >> spare
}

// number returns an element's value.
func (t Type) number(bits uint64) float64 {
	switch f, small := t.Format(); {
	case t.signed():
		return float64(t.integer(bits))
	case !t.float():
		return float64(bits)
	case small:
		return f.Value(uint32(bits))
	case t.Size() == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// floatBits returns the element of a float type that is nearest to x.
func (t Type) floatBits(x float64) uint64 {
	switch f, small := t.Format(); {
	case small:
		return uint64(f.Round(x, ieee.Nearest))
	case t == F32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// bounds returns the integers that a launch file can give an integer type.
func (t Type) bounds() (low, high int64) {
	if spare := 64 - 8*t.Size(); t.signed() {
		return math.MinInt64 >> spare, math.MaxInt64 >> spare
	}
	return 0, int64(min(uint64(math.MaxUint64)>>(64-8*t.Size()), math.MaxInt64))
}

// format prints an element so that different bits never look alike.
func (t Type) format(bits uint64) string {
	switch x := t.number(bits); {
	case t.signed():
		return strconv.FormatInt(t.integer(bits), 10)
	case !t.float():
		return strconv.FormatUint(bits, 10)
	case math.IsNaN(x):
		return fmt.Sprintf("NaN(%#x)", bits)
	default:
		return strconv.FormatFloat(x, 'g', -1, max(8*t.Size(), 32))
	}
}

// A Difference is an element that is not what it should be.
type Difference struct {
	Index int    `json:"index"`
	Got   string `json:"got"`
	Want  string `json:"want"`
}

// Compare holds got against want, which have the same length. It returns how
// many elements differ by more than the resource's tolerance, and the first few.
func (r *Resource) Compare(got, want []byte, few int) (count int, first []Difference) {
	if string(got) == string(want) {
		return 0, nil
	}
	t := r.Type
	for i := range len(want) / t.Size() {
		g, w := t.get(got, i), t.get(want, i)
		if g == w || r.Tolerance != nil && within(t.number(g), t.number(w), *r.Tolerance) {
			continue
		}
		if count++; count <= few {
			first = append(first, Difference{i, t.format(g), t.format(w)})
		}
	}
	return count, first
}

func within(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}
