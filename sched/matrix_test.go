package sched

import (
	"math"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/model"
)

func TestMatrixUnitAndFinitePipesByHand(t *testing.T) {
	chained := with(multiply, func(c *model.Cost) { c.Matrix.Chained = 32 })
	closing := with(multiply, func(c *model.Cost) { c.Slot = 8 })
	fetch := with(load, func(c *model.Cost) { c.Pipe, c.Latency, c.Fetched = 1, 400, 1024 })
	one, two := Load{Waves: 4}, Load{Waves: 8}
	for _, test := range []struct {
		name    string
		program Program
		load    Load
		cycles  float64
	}{
		{"the unit sets the pace", straight(times(10, multiply)...), one, 160},
		{"three vector instructions hide behind each", straight(times(10, multiply, valu, valu, valu)...), one, 160},
		{"a fourth does not", straight(times(10, multiply, valu, valu, valu, valu)...), one, 200},
		{"nor does a third, where it closes the ALU for two turns", straight(times(10, closing, valu, valu, valu)...), one, 200},
		{"packed arithmetic waits for the unit", straight(times(10, multiply, packed)...), one, 200},
		{"a chain waits for its result", straight(times(10, chained)...), one, 320},
		{"a second wave fills the chain's gaps", straight(times(10, chained)...), two, 160},
		{"one wave's phases add up", straight(slices.Concat(times(10, multiply), times(43, salu))...), one, 320},
		// Eight loads fit in flight, and each is away for 400 cycles: a SIMD gets one in 200.
		{"bytes in flight", straight(times(10, fetch)...), two, 2000},
	} {
		m := testMachine()
		m.VMEM.InFlightBytes = 8192
		if r := throughput(t, New(m), test.program, test.load, Options{}); math.Abs(r.Cycles/test.cycles-1) > 0.01 {
			t.Errorf("%s: %g cycles, want %g", test.name, r.Cycles, test.cycles)
		}
	}
}
