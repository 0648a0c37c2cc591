package sched

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

type stalls = [NumReasons]int64

func TestLoneRules(t *testing.T) {
	onSGPR := func(c model.Cost, n int) model.Cost { c.SGPRs = 1 << n; return c }
	slowScalar := with(scalarLoad, func(c *model.Cost) { c.Latency, c.Raises[isa.LGKMCnt] = 200, 1 })
	tests := []struct {
		name               string
		program            Program
		kernel, dependency bool
		cycles             int64
		stalls             stalls
		blame              int // by the last instruction, counting from 1
	}{
		{name: "one instruction a turn", program: straight(valu, salu, valu), cycles: 12},
		{name: "a long operation holds its wave", program: straight(slow, salu), cycles: 20},
		{name: "a wait issues when the counter falls", program: straight(load, valu, wait(0, skip, skip)),
			cycles: 124, stalls: stalls{VMCnt: 112}, blame: 1},
		{name: "the second load queues for 12 cycles", program: straight(load, load, wait(0, skip, skip)),
			cycles: 140, stalls: stalls{VMCnt: 128}, blame: 2},
		{name: "vmcnt(1) leaves the last load out", program: straight(load, farLoad, wait(1, skip, skip)),
			cycles: 124, stalls: stalls{VMCnt: 112}, blame: 1},
		{name: "vector memory returns in order", program: straight(farLoad, load, wait(1, skip, skip)),
			cycles: 404, stalls: stalls{VMCnt: 392}, blame: 1},
		{name: "LDS overtakes a scalar load", program: straight(slowScalar, ldsRead, wait(skip, skip, 1)),
			cycles: 72, stalls: stalls{LGKMCnt: 60}, blame: 2},
		{name: "a wide scalar load counts twice", program: straight(scalarLoad, wait(skip, skip, 1)),
			cycles: 36, stalls: stalls{LGKMCnt: 28}, blame: 1},
		{name: "a store frees its data on leaving the pipe", program: straight(store, wait(skip, 0, skip)),
			cycles: 20, stalls: stalls{ExpCnt: 12}, blame: 1},
		{name: "a wait blames the last counter", program: straight(load, ldsRead, wait(0, 0, 0)),
			cycles: 124, stalls: stalls{VMCnt: 112}, blame: 1},
		{name: "the 16th load finds vmcnt full", program: straight(times(16, load)...),
			cycles: 124, stalls: stalls{CounterFull: 60}, blame: 1},
		{name: "DRAM spaces loads by its share", program: straight(farLoad, farLoad, farLoad, wait(0, skip, skip)),
			cycles: 476, stalls: stalls{VMCnt: 460}, blame: 3},
		{name: "an uncounted operation waits for its pipe", program: straight(invalidate, invalidate, valu),
			cycles: 20, stalls: stalled(portBusy(model.VMEM), 8)},
		{name: "a kernel drains", program: straight(store, valu), kernel: true,
			cycles: 120, stalls: stalls{Drain: 112}, blame: 1},
		{name: "a region does not", program: straight(store, valu), cycles: 8},
		{name: "a taken branch", program: loop(valu, branch), cycles: 24, stalls: stalls{Branch: 16}},
		{name: "a late fall through", program: straight(with(branch, func(c *model.Cost) { c.NotTaken = 8 })),
			cycles: 12, stalls: stalls{Branch: 8}},
		{name: "a branch straight after its condition", program: straight(carry, flagged(branch, model.TestsMask)),
			cycles: 12, stalls: stalls{Branch: 4}},
		{name: "a branch later", program: straight(carry, valu, flagged(branch, model.TestsMask)), cycles: 12},
		{name: "SCC does not delay a branch on VCC", cycles: 8,
			program: straight(flagged(salu, model.WritesSCC), flagged(branch, model.TestsMask))},
		{name: "a late fetch", program: straight(with(valu, func(c *model.Cost) { c.Fetch = 4 })),
			cycles: 8, stalls: stalls{Fetch: 4}},
		{name: "scalar after carry", program: straight(carry, valu, salu), cycles: 20, stalls: stalls{SALUDelay: 8}},
		{name: "independent scalar after carry", dependency: true,
			program: straight(onSGPR(carry, 1), onSGPR(salu, 2)), cycles: 8},
		{name: "dependent scalar after two carries", dependency: true,
			program: straight(onSGPR(carry, 1), onSGPR(carry, 2), onSGPR(salu, 1)), cycles: 20, stalls: stalls{SALUDelay: 8}},
		{name: "a lone wave passes a barrier", program: straight(load, barrier), cycles: 8},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			m := testMachine()
			m.Fetch.VALUToSALUAlways = !test.dependency
			var got stalls
			var blame int
			cycles := New(m).Lone(test.program, test.kernel, func(e *Event) {
				for reason, n := range e.Stalls {
					got[reason] += n
				}
				blame = e.Blame + 1
			})
			if cycles != test.cycles || got != test.stalls || blame != test.blame {
				t.Errorf("got %d cycles, stalls %v, blame %d; want %d, %v, %d", cycles, got, blame, test.cycles, test.stalls, test.blame)
			}
		})
	}
}

func stalled(r Reason, cycles int64) (s stalls) {
	s[r] = cycles
	return s
}

func TestSteadyWaitsForTheTripBefore(t *testing.T) {
	var heard []Event
	cycles, passes := New(testMachine()).Steady(loop(wait(0, skip, skip), load, branch), func(e *Event) { heard = append(heard, *e) })
	if cycles != 124 || passes != 1 || len(heard) != 3 {
		t.Fatalf("%g cycles over %d passes and %d events, want 124, 1 and 3", cycles, passes, len(heard))
	}
	if e := heard[0]; e.Start != 0 || e.Stalls[VMCnt] != 96 || e.Blame != 1 || e.BlameNumber != -2 {
		t.Errorf("the wait is %+v", e)
	}
}

func TestThroughputByHand(t *testing.T) {
	conflict := with(ldsRead, func(c *model.Cost) { c.Pipe = 64 })
	chase := straight(load, wait(0, skip, skip))
	tests := []struct {
		name    string
		program Program
		load    Load
		cycles  float64
		busiest model.Port
	}{
		{"full rate, one wave", straight(times(100, valu)...), Load{Waves: 4}, 400, model.VALU},
		{"full rate, ten waves", straight(times(100, valu)...), Load{Waves: 40}, 400, model.VALU},
		{"quarter rate", straight(times(100, slow)...), Load{Waves: 32}, 1600, model.VALU},
		{"one wave cannot co-issue", straight(times(100, valu, salu)...), Load{Waves: 4}, 800, model.VALU},
		{"eight waves do", straight(times(100, valu, salu)...), Load{Waves: 32}, 400, model.VALU},
		{"scalar loads share the scalar slot", straight(times(50, scalarLoad, salu)...), Load{Waves: 32}, 400, model.SALU},
		{"LDS", straight(times(100, ldsRead)...), Load{Waves: 32}, 800, model.LDS},
		{"two SIMDs share an LDS port", straight(times(100, ldsRead)...), Load{Waves: 2}, 1600, model.LDS},
		{"LDS conflicts", straight(times(100, conflict)...), Load{Waves: 32}, 25600, model.LDS},
		{"vector memory", straight(times(100, load)...), Load{Waves: 32}, 6400, model.VMEM},
		{"DRAM", straight(times(100, farLoad)...), Load{Waves: 32}, 13800, model.DRAM},
		{"exports", straight(times(100, export)...), Load{Waves: 32}, 6400, model.Export},
		{"a chase is bound by latency", chase, Load{Waves: 4}, 124, model.VMEM},
		{"one wave in the unit", chase, Load{Waves: 1}, 496, model.VMEM},
		{"other waves hide a taken branch", loop(valu, valu, branch), Load{Waves: 40}, 8, model.VALU},
		{"a kernel's slot waits for its store", straight(store), Load{Waves: 4, Kernel: true}, 120, model.VMEM},
		// The fourth store leaves the pipe's queue at cycle 48, and the group goes on at 168.
		{"a group ends as one", straight(store), Load{Waves: 4, GroupWaves: 4, Kernel: true}, 168, model.VMEM},
		// Two waves of a SIMD take 16 cycles each, and the later one's barrier takes 4.
		{"a barrier makes a convoy", straight(slow, barrier), Load{Waves: 8, GroupWaves: 8}, 18, model.VALU},
	}
	for _, test := range tests {
		for _, opts := range []Options{{}, longRun(test.program, test.load, 0)} {
			r := throughput(t, New(testMachine()), test.program, test.load, opts)
			if math.Abs(r.Cycles/test.cycles-1) > 0.01 || r.Busiest != test.busiest {
				t.Errorf("%s, raw %t: %g cycles with %v busiest, want %g with %v", test.name, opts.raw, r.Cycles, r.Busiest, test.cycles, test.busiest)
			}
		}
	}
}

func TestWavesThatDifferByHand(t *testing.T) {
	busy, idle := times(100, valu), times(1, valu)
	pass := func(parts ...[]model.Cost) Program { return straight(slices.Concat(parts...)...) }
	meet := times(1, barrier)
	for _, test := range []struct {
		name    string
		classes []Class
		waves   int
		cycles  float64
	}{
		{"one group takes as long as its busy wave", []Class{{pass(busy, meet, idle), 1}, {pass(meet, idle), 3}}, 4, 408},
		{"many groups share the work among the SIMDs", []Class{{pass(busy, meet, idle), 1}, {pass(meet, idle), 3}}, 40, 104},
		{"waves that work in turn add up", []Class{{pass(busy, meet, idle), 2}, {pass(idle, meet, busy), 2}}, 4, 804},
		{"with no barrier they overlap", []Class{{pass(busy, idle), 2}, {pass(idle, busy), 2}}, 4, 404},
		{"a barrier does not wait for a wave that has ended", []Class{{pass(busy, meet, busy), 1}, {pass(idle), 3}}, 4, 804},
	} {
		r, err := New(testMachine()).GroupThroughput(t.Context(), test.classes, Load{Waves: test.waves, GroupWaves: 4, Kernel: true}, Options{})
		if err != nil || math.Abs(r.Cycles/test.cycles-1) > 0.01 || r.Bound > 1.001*test.cycles {
			t.Errorf("%s: %+v, %v; want %g cycles", test.name, r, err, test.cycles)
		}
	}
}

func TestSpreadLatenciesKeepTheirMean(t *testing.T) {
	p := straight(farLoad, farLoad, farLoad, wait(0, skip, skip))
	fixed := throughput(t, New(testMachine()), p, Load{Waves: 1}, Options{raw: true})
	varied := throughput(t, New(varyingMachine()), p, Load{Waves: 1}, Options{raw: true})
	if math.Abs(varied.Cycles/fixed.Cycles-1) > 0.01 || varied.Error < 10*fixed.Error {
		t.Errorf("%+v with a spread, and %+v without", varied, fixed)
	}
}

// firstSIMD gives the events of SIMD 0 when two waves start together on each SIMD.
func firstSIMD(p Program, n int) (events []Event) {
	traceFrom(New(testMachine()), []Class{{p, 1}}, Load{Waves: 8, GroupWaves: 8}, 0, 4*n, func(e *Event) {
		if e.SIMD == 0 {
			events = append(events, *e)
		}
	})
	return events
}

func TestALoserIsNotSelectedAndThenFindsThePortBusy(t *testing.T) {
	events := firstSIMD(straight(slow, barrier), 4)
	loser := events[2]
	if loser.Wave != 4 || loser.Issue != 16 || loser.Stalls[NotSelected] != 4 || loser.Stalls[portBusy(model.VALU)] != 12 {
		t.Errorf("the younger wave's instruction is %+v", loser)
	}
	if winner := events[1]; winner.Wave != 0 || winner.Issue != 16 || winner.Stalls != (stalls{Barrier: 16}) {
		t.Errorf("the older wave's barrier is %+v", winner)
	}
}

func TestPriorityRanksAboveAge(t *testing.T) {
	p := straight(setPriority(1), valu, valu, setPriority(0), valu, valu, valu)
	var waves []int
	for _, e := range firstSIMD(p, 14) {
		if p.Ops[e.Op].Category == model.IssueVector {
			waves = append(waves, e.Wave)
		}
	}
	if want := []int{0, 0, 4, 4, 0, 0, 0}; !slices.Equal(waves[:len(want)], want) {
		t.Errorf("the vector ALU ran waves %v, want %v first", waves, want)
	}
}

func TestStarvedWavesDoNotHangARun(t *testing.T) {
	p := straight(valu, setPriority(3), valu, valu, valu)
	r := throughput(t, New(testMachine()), p, Load{Waves: 40}, Options{raw: true})
	if math.Abs(r.Cycles-16) > 0.2 {
		t.Errorf("%g cycles, want 16", r.Cycles)
	}
}

func TestExposedByHand(t *testing.T) {
	tests := []struct {
		name    string
		program Program
		load    Load
		want    []float64
	}{
		{"nothing hides a lone wave", loop(load, wait(0, skip, skip), branch), Load{Waves: 1}, []float64{0, 116, 16}},
		{"the drain", straight(store, valu), Load{Waves: 1, Kernel: true}, []float64{0, 112}},
		{"a saturated ALU hides all", straight(load, wait(0, skip, skip), op(model.IssueVector, 256)), Load{Waves: 40}, []float64{0, 0, 0}},
		{"a saturated pipe hides nothing", straight(load, wait(0, skip, skip), valu), Load{Waves: 40}, []float64{0, 60, 0}},
	}
	for _, test := range tests {
		got := make([]float64, len(test.want))
		throughput(t, New(testMachine()), test.program, test.load, Options{Exposed: got})
		if !slices.EqualFunc(got, test.want, func(a, b float64) bool { return math.Abs(a-b) <= 0.03*b }) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestIssuesForetellsARun(t *testing.T) {
	p, load := straight(slices.Concat(times(1, farLoad, wait(0, skip, skip)), times(20, valu))...), Load{Waves: 12}
	r := throughput(t, New(testMachine()), p, load, Options{})
	if want := Issues(p.Len(), load); r.Issued < want || r.Issued > want*11/10 {
		t.Errorf("%d issues foretold for %+v", want, r)
	}
}

func TestBadRequests(t *testing.T) {
	s, p := New(testMachine()), straight(valu)
	for name, request := range map[string]struct {
		Program
		Load
		Options
	}{
		"no wave":             {p, Load{}, Options{}},
		"too many waves":      {p, Load{Waves: 41}, Options{}},
		"span past the end":   {Program{p.Ops, []Span{{End: 2}}}, Load{Waves: 1}, Options{}},
		"no room for exposed": {p, Load{Waves: 1}, Options{Exposed: []float64{}}},
	} {
		if _, err := s.Throughput(t.Context(), request.Program, request.Load, request.Options); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if r := throughput(t, s, Program{}, Load{Waves: 4}, Options{raw: true}); r.Cycles != 0 {
		t.Errorf("an empty program takes %g cycles", r.Cycles)
	}
}

// lateCancel reports cancellation from its third poll on, when a run is under way.
type lateCancel struct {
	context.Context
	polls int
}

func (c *lateCancel) Err() error {
	if c.polls++; c.polls > 2 {
		return context.Canceled
	}
	return nil
}

func TestCancellationStopsARun(t *testing.T) {
	s := New(testMachine())
	_, err := s.Throughput(&lateCancel{Context: t.Context()}, straight(times(1000, valu)...), Load{Waves: 40}, Options{raw: true, leastIssues: 1 << 30})
	if !errors.Is(err, context.Canceled) || s.unit.issued > 2*cancelInterval {
		t.Errorf("error %v after %d issues", err, s.unit.issued)
	}
}

func TestRunsDoNotAllocate(t *testing.T) {
	s, p := New(testMachine()), mixedProgram(200)
	opts := Options{raw: true, Exposed: make([]float64, len(p.Ops))}
	if n := testing.AllocsPerRun(3, func() {
		throughput(t, s, p, Load{Waves: 40, GroupWaves: 4}, opts)
		s.Steady(p, func(*Event) {})
	}); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestEveryReasonHasItsOwnName(t *testing.T) {
	// A busy branch unit and a branch's delay are both "branch" to the reader.
	seen := map[string]bool{"": true}
	for r := range NumReasons {
		if seen[r.String()] && r != portBusy(model.Branch) {
			t.Errorf("reason %d is named %q", r, r)
		}
		seen[r.String()] = true
	}
}
