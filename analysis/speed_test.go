package analysis_test

import (
	"fmt"
	"testing"

	"github.com/gcnca/gcnca/analysis"
)

// The default analysis of code in which every kind of advice has candidates.
func BenchmarkAnalyze(b *testing.B) {
	m := machine(b, "pitcairn")
	body := []string{
		"buffer_load_dword v2, v1, s[0:3], 0 offen", "ds_read_b32 v5, v1", "s_waitcnt vmcnt(0) lgkmcnt(0)", "v_mul_lo_u32 v4, v4, v3",
		"v_fma_f32 v3, v3, v3, v6", "v_fma_f32 v3, v3, v2, v5", "v_add_f32 v6, v3, v6", "s_add_u32 s4, s4, 1",
	}
	for _, n := range []int{1_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			module := parse(b, "v_lshlrev_b32 v1, 3, v0\n"+repeat(n/len(body), body...)+"s_endpgm")
			for b.Loop() {
				run(b, module, m, analysis.Options{})
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/inst")
		})
	}
}
