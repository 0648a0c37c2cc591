package ieee

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"
)

func TestHalfAgainstLibrary(t *testing.T) {
	for bits := range uint32(1 << 16) {
		want := float64(float16.Frombits(uint16(bits)).Float32())
		if got := Half.Value(bits); math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("%#x is %v, want %v", bits, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		x := float32(math.Ldexp(float64(random.IntN(1<<14)-1<<13), random.IntN(50)-42))
		if got, want := Half.Round(float64(x), Nearest), float16.Fromfloat32(x).Bits(); got != uint32(want) {
			t.Fatalf("%v rounds to %#x, want %#x", x, got, want)
		}
		down, up, toZero := Half.Round(float64(x), Down), Half.Round(float64(x), Up), Half.Round(float64(x), ToZero)
		if Half.Value(down) > float64(x) || Half.Value(up) < float64(x) || max(up, down)-min(up, down) > 1 || toZero != min(up, down) {
			t.Fatalf("%v rounds down to %#x, up to %#x and inward to %#x", x, down, up, toZero)
		}
	}
}

func TestCancellationIsNegativeOnlyWhenRoundingDown(t *testing.T) {
	for r := range Rounding(4) {
		if math.Signbit(SumToOdd(1, -1, r)) != (r == Down) || math.Signbit(ScaledFMA(2, 3, -6, 1, r)) != (r == Down) {
			t.Errorf("direction %d", r)
		}
	}
}
