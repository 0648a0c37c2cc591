package main

import (
	"math"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

func TestTracesArePredicted(t *testing.T) {
	var loops, waves []float64
	near := 0
	for _, r := range must(traceRows(testenv.Shared(t, "traces"))) {
		region, _, err := r.analyze(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		off := errorOf(region.Throughput, r.cycles)
		if t.Logf("%s %+.1f%%", r.name, off); !r.isLoop {
			waves = append(waves, off)
			continue
		}
		if loops = append(loops, off); math.Abs(off) <= 25 {
			near++
		}
		if region.Share < 0.25 {
			t.Errorf("%s: the loop in which the chip spent its time has %.0f%% of ours", r.name, 100*region.Share)
		}
		if (r.name == "gemm-tensile" || r.name == "gemm-256x256-tuned") && math.Abs(off) > 7 {
			t.Errorf("%s, which the matrix unit bounds, is off by %+.1f%%", r.name, off)
		}
	}
	if median := quantile(loops, 0.5); median > 12 || near < len(loops)-2 {
		t.Errorf("the loops have a median error of %.1f%%, and %d of %d are within 25%%", median, near, len(loops))
	}
	if median := quantile(waves, 0.5); median > 30 {
		t.Errorf("whole waves have a median error of %.1f%%", median)
	}
}
