package compare

import (
	"math"

	"github.com/gcnca/gcnca/analysis"
)

// The shares of a throughput that stand in for an error that it does not state.
// docs/compare.md gives the measurements behind them.
const (
	boundsAllowance      = 0.2  // it was estimated from the bounds
	unversionedAllowance = 0.03 // it was scheduled by the first release, which recorded no error
)

// A Basis says how firm a throughput is. Its fields are those of analysis.Region.
type Basis struct {
	Method  analysis.Method `json:"throughput_from,omitempty"`
	Error   float64         `json:"throughput_error_cycles,omitempty"`
	AtLeast bool            `json:"at_least,omitempty"`
}

func basisOf(r *analysis.Region) Basis { return Basis{r.Method, r.Error, r.AtLeast} }

// errorOf gives the cycles by which a region's throughput may be off.
func errorOf(r *analysis.Region) float64 {
	if r.Method == analysis.Bounded {
		return max(r.Error, boundsAllowance*r.Throughput)
	}
	return r.Error
}

// noiseBetween gives the largest gap that the errors of two throughputs can make.
func noiseBetween(a, b *analysis.Region) float64 { return round(math.Hypot(errorOf(a), errorOf(b))) }

func withinNoise(a, b *analysis.Region) bool {
	return a.Throughput != b.Throughput && math.Abs(a.Throughput-b.Throughput) <= noiseBetween(a, b)
}

// allowForMissingErrors gives an error to each scheduled region of a report that has no version.
func (v *Version) allowForMissingErrors() {
	for _, k := range v.kernels {
		for _, r := range k.Regions {
			if r.Error == 0 && r.Method != analysis.Saturated {
				r.Error = round(unversionedAllowance * r.Throughput)
			}
		}
	}
}
