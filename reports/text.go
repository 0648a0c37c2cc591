package reports

import (
	"fmt"
	"io"
	"iter"

	"github.com/gcnca/gcnca/analysis"
)

// Text writes each kernel's whole report.
func Text(w io.Writer, kernels iter.Seq[*analysis.Kernel], _ Style) error {
	for k := range kernels {
		fmt.Fprintf(w, "Kernel %q on %s: %v waves per SIMD\n", k.Name, k.ASIC, k.Occupancy.WavesPerSIMD)
		for _, r := range k.Regions {
			if _, err := fmt.Fprintf(w, "  %q: throughput %v, latency %v, bottleneck %s\n", r.Name, r.Throughput, r.Latency, r.Bottleneck); err != nil {
				return err
			}
		}
	}
	return nil
}
