package sched

import (
	"math"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/model"
)

func throughput(t testing.TB, s *Scheduler, p Program, load Load, opts Options) Result {
	t.Helper()
	r, err := s.Throughput(t.Context(), p, load, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// longRun runs at least so many instructions, and 40 passes of every wave.
func longRun(p Program, load Load, issues int64) Options {
	return Options{raw: true, leastIssues: max(issues, 40*p.Len()*int64(load.Waves))}
}

func TestLoneAgreesWithOneTracedWave(t *testing.T) {
	for seed := range testenv.Trials(1000) {
		r := seeded(seed)
		s, p, kernel := New(randomMachine(r)), randomProgram(r, true), r.IntN(2) == 0
		s.rules.spread = 0
		var events []Event
		cycles := s.Lone(p, kernel, func(e *Event) { events = append(events, *e) })
		var sum int64
		traceFrom(s, []Class{{p, 1}}, Load{Waves: 1, Kernel: kernel}, 0, int(p.Len()), func(e *Event) {
			if *e != events[e.Number] {
				t.Fatalf("seed %d:\ntraced %+v\nlone   %+v", seed, *e, events[e.Number])
			}
			sum += e.Held + e.Stall
		})
		if silent := s.Lone(p, kernel, nil); sum != cycles || silent != cycles {
			t.Fatalf("seed %d: the events add up to %d, the run takes %d, and %d with no listener", seed, sum, cycles, silent)
		}
	}
}

func TestEventsAccountForEveryCycleOfEveryWave(t *testing.T) {
	for seed := range testenv.Trials(200) {
		r := seeded(seed)
		s, classes, load := New(randomMachine(r)), randomClasses(r), randomLoad(r)
		ops, ends := make([][]int, load.Waves), make([]int64, load.Waves)
		err := s.GroupTrace(classes, load, 0, 2000, func(e *Event) {
			var stall int64
			for _, n := range e.Reasons() {
				stall += n
			}
			ops[e.Wave] = append(ops[e.Wave], e.Op)
			if stall != e.Stall || slices.Min(e.Stalls[:]) < 0 || e.MatrixStall < 0 || e.Number != len(ops[e.Wave])-1 ||
				e.Number > 0 && e.Start != ends[e.Wave] || e.Blame >= 0 && ops[e.Wave][e.BlameNumber] != e.Blame {
				t.Fatalf("seed %d: %+v follows an event that ends at %d", seed, *e, ends[e.Wave])
			}
			ends[e.Wave] = e.Start + e.Held + e.Stall
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSteadyMatchesManyPasses(t *testing.T) {
	for seed := range testenv.Trials(300) {
		r := seeded(seed)
		s, p := New(randomMachine(r)), randomProgram(r, false)
		got, _ := s.Steady(p, nil)
		const passes = 500
		lone := func(n int) int64 { return s.Lone(Program{p.Ops, slices.Repeat(p.Path, n)}, false, nil) }
		if want := float64(lone(2*passes)-lone(passes)) / passes; math.Abs(got/want-1) > 0.01 {
			t.Errorf("seed %d: %g cycles, but %g over a long run", seed, got, want)
		}
	}
}

func TestLongRunKeepsToTheBoundsAndTheErrorCoversIt(t *testing.T) {
	var errs []float64
	missed := 0
	for seed := range testenv.Trials(240) {
		r := seeded(seed)
		s, p, load := New(varyingMachine()), randomProgram(r, false), randomLoad(r)
		long := throughput(t, s, p, load, longRun(p, load, 400_000))
		if long.Cycles < 0.99*long.Bound {
			t.Errorf("seed %d: a long run takes %g cycles, below the bound of %g", seed, long.Cycles, long.Bound)
		}
		quick := throughput(t, s, p, load, Options{})
		errs = append(errs, math.Abs(quick.Cycles/long.Cycles-1))
		if errs[seed] > 0.05 {
			t.Errorf("seed %d, %+v: the figure is %+v, a long run gives %g", seed, load, quick, long.Cycles)
		}
		if math.Abs(quick.Cycles-long.Cycles) > quick.Error+long.Error+2*atBound*long.Cycles {
			missed++
		}
	}
	t.Logf("%s; %d beyond their error", summary(errs), missed)
	if missed > len(errs)/10 {
		t.Errorf("%d of %d figures lie further from a long run than their error says", missed, len(errs))
	}
}

func TestAUsedSchedulerGivesTheSameAsAFreshOne(t *testing.T) {
	m := testMachine()
	m.Fetch.VALUToSALUAlways = false
	used := New(m)
	for seed := range testenv.Trials(200) {
		r := seeded(seed)
		p, load := randomProgram(r, true), randomLoad(r)
		a, b := make([]float64, len(p.Ops)), slices.Repeat([]float64{7}, len(p.Ops))
		raw := r.IntN(2) == 0
		want := throughput(t, New(m), p, load, Options{raw: raw, Exposed: a})
		got := throughput(t, used, p, load, Options{raw: raw, Exposed: b})
		plain := throughput(t, used, p, load, Options{raw: raw})
		if got != want || plain != want || !slices.Equal(a, b) {
			t.Fatalf("seed %d: got %+v and %+v, want %+v; exposed %v, want %v", seed, got, plain, want, b, a)
		}
		if slices.ContainsFunc(a, func(x float64) bool { return !(x >= 0) || math.IsInf(x, 0) }) {
			t.Fatalf("seed %d: exposed %v", seed, a)
		}
	}
}

// With vector instructions and waits only, a SIMD that is not idle is nearly always
// running its vector ALU.
func TestExposedAndBusyTimeMakeUpTheThroughput(t *testing.T) {
	p := straight(slices.Concat(times(1, farLoad, wait(0, skip, skip)), times(20, slow))...)
	for waves := 4; waves <= 12; waves += 4 {
		opts := longRun(p, Load{Waves: waves}, 0)
		opts.Exposed = make([]float64, len(p.Ops))
		r := throughput(t, New(testMachine()), p, Load{Waves: waves}, opts)
		rest := r.Cycles - r.Ports[model.VALU]
		for _, cycles := range opts.Exposed {
			rest -= cycles
		}
		if rest < -2 || rest > 10 {
			t.Errorf("%d waves: %g cycles are neither exposed nor busy; the load and wait can take 0 to 8", waves, rest)
		}
	}
}

func TestMoreWavesAreNeverMuchSlower(t *testing.T) {
	for seed := range testenv.Trials(100) {
		r := seeded(seed)
		s, p, load := New(varyingMachine()), randomProgram(r, false), randomLoad(r)
		before, step := math.Inf(1), max(simds, load.GroupWaves)
		for load.Waves = step; load.Waves <= 40; load.Waves += step {
			got := throughput(t, s, p, load, Options{})
			if got.Cycles > 1.05*before || got.Cycles < got.Bound {
				t.Errorf("seed %d, %+v: %+v, but %g cycles with a wave fewer", seed, load, got, before)
			}
			before = got.Cycles
		}
	}
}

// The shortcut starts where the waves offer a port saturation times its capacity.
func TestSaturationMeetsARunAtItsEdge(t *testing.T) {
	var errs []float64
	for seed := range testenv.Trials(400) {
		r := seeded(seed)
		s, p, load := New(varyingMachine()), randomProgram(r, false), randomLoad(r)
		s.unit.layOut([]Class{{p, 1}})
		bounds, step := s.bounds(load), max(simds, load.GroupWaves)
		for load.Waves = step; load.Waves <= 40 && !bounds.At(load).Saturated; {
			load.Waves += step
		}
		if load.Waves <= 40 {
			run := throughput(t, s, p, load, Options{raw: true})
			if errs = append(errs, math.Abs(run.Cycles/run.Bound-1)); errs[len(errs)-1] > 0.02 {
				t.Errorf("seed %d, %+v: a run gives %g cycles, and the shortcut %g", seed, load, run.Cycles, run.Bound)
			}
		}
	}
	if t.Log(summary(errs)); len(errs) == 0 {
		t.Error("no program saturated a port")
	}
}

func TestSkippingEventsLeavesTheRestAsTheyWere(t *testing.T) {
	for seed := range testenv.Trials(50) {
		r := seeded(seed)
		s, p, load := New(randomMachine(r)), randomProgram(r, true), randomLoad(r)
		trace := func(skip int64, limit int) (events []Event) {
			if err := s.Trace(p, load, skip, limit, func(e *Event) { events = append(events, *e) }); err != nil {
				t.Fatal(err)
			}
			return events
		}
		if all, rest := trace(0, 500), trace(200, 300); len(all) > 0 && !slices.Equal(all[200:], rest) {
			t.Errorf("seed %d: the events after a skip differ from those of a whole trace", seed)
		}
	}
}
