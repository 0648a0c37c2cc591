package sched

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/model"
)

// mixedProgram has about the mix of compiled code, in an order that never repeats.
func mixedProgram(n int) Program {
	r := seeded(n)
	late := with(valu, func(c *model.Cost) { c.Fetch = 4 })
	kinds := slices.Concat(times(50, valu), times(12, late), times(8, carry), times(3, slow), times(12, salu),
		times(3, load), times(3, ldsRead), times(1, scalarLoad, store, branch), times(3, wait(0, skip, skip), wait(skip, skip, 0)))
	ops := make([]model.Cost, n)
	for i := range ops {
		ops[i] = pick(r, kinds...)
	}
	return straight(ops...)
}

func BenchmarkLone(b *testing.B) {
	s, p := New(testMachine()), mixedProgram(10_000)
	var stall int64
	for b.Loop() {
		s.Lone(p, true, func(e *Event) { stall += e.Stall })
	}
	b.ReportMetric(float64(b.Elapsed())/float64(int64(b.N)*p.Len()), "ns/issue")
}

// BenchmarkThroughput times the figure with a run, and as the analysis asks for it.
func BenchmarkThroughput(b *testing.B) {
	for _, n := range []int{10, 1000, 100_000} {
		for _, waves := range []int{8, 40} {
			for _, raw := range []bool{true, false} {
				b.Run(fmt.Sprintf("instructions=%d/waves=%d/raw=%t", n, waves, raw), func(b *testing.B) {
					s, p := New(testMachine()), mixedProgram(n)
					var issued int64
					for b.Loop() {
						issued += throughput(b, s, p, Load{Waves: waves, GroupWaves: 4, Kernel: n > 10}, Options{raw: raw}).Issued
					}
					if issued > 0 {
						b.ReportMetric(float64(b.Elapsed())/float64(issued), "ns/issue")
					}
				})
			}
		}
	}
}
