package ieee

import (
	"math"
	"testing"
)

// The figures are those of the OCP's specifications and of AMD's CDNA 3 manual.
var smallFormats = []struct {
	Format
	largest, smallest float64
	nans              int
	overflow          uint32
}{
	{BFloat, 0x1.fep127, 0x1p-133, 254, 0x7f80},
	{E4M3, 448, 0x1p-9, 2, 0x7f},
	{E5M2, 57344, 0x1p-16, 6, 0x7c},
	{E4M3FNUZ, 240, 0x1p-10, 1, 0x80},
	{E5M2FNUZ, 57344, 0x1p-17, 1, 0x80},
	{E2M3, 7.5, 0.125, 0, 0x1f},
	{E3M2, 28, 0.0625, 0, 0x1f},
	{E2M1, 6, 0.5, 0, 7},
}

func TestRangesOfSmallFormats(t *testing.T) {
	for _, f := range smallFormats {
		nans := 0
		for bits := range uint32(1) << f.Bits() {
			if x := f.Value(bits); math.IsNaN(x) {
				nans++
			} else if got := f.Round(x, Nearest); got != bits {
				t.Errorf("%v: %#x is %v, which rounds to %#x", f.Format, bits, x, got)
			}
		}
		if over := f.Round(2*f.largest, Nearest); f.Largest() != f.largest || f.Value(1) != f.smallest || nans != f.nans || over != f.overflow {
			t.Errorf("%v goes from %v to %v, has %d NaNs and overflows to %#x", f.Format, f.Value(1), f.Largest(), nans, over)
		}
		if x := f.Value(f.Round(-f.smallest/4, Nearest)); x != 0 {
			t.Errorf("%v underflows to %v", f.Format, x)
		}
	}
}

func TestRoundingBetweenNeighbours(t *testing.T) {
	for _, f := range smallFormats {
		for low := range f.Format.largest() {
			at := func(part float64) float64 { return f.Value(low) + part*(f.Value(low+1)-f.Value(low)) }
			got := [...]uint32{
				f.Round(at(0.49), Nearest), f.Round(at(0.5), Nearest), f.Round(at(0.51), Nearest),
				f.Dither(at(0), math.MaxUint32), f.Dither(at(0.25), 3<<30-1), f.Dither(at(0.25), 3<<30),
			}
			if want := [...]uint32{low, low + low%2, low + 1, low, low, low + 1}; got != want {
				t.Fatalf("%v: %#x, want %#x", f.Format, got, want)
			}
		}
	}
}

func TestScales(t *testing.T) {
	if Scale(0) != 0x1p-127 || Scale(127) != 1 || Scale(254) != 0x1p127 || !math.IsNaN(Scale(255)) {
		t.Error(Scale(0), Scale(127), Scale(254), Scale(255))
	}
}
