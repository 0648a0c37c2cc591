package route

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A line is one block of one instruction: a mnemonic and a branch's target.
type line struct {
	op     string
	target int
}

func plain() line      { return line{"s_nop", kernel.None} }
func end() line        { return line{"s_endpgm", kernel.None} }
func jump(to int) line { return line{"s_branch", to} }
func fork(to int) line { return line{"s_cbranch_scc0", to} }

// build makes a graph, and rules under which each instruction costs 1 and each header runs so often.
func build(t *testing.T, runs float64, lines ...line) (*kernel.Kernel, Rules) {
	t.Helper()
	k := &kernel.Kernel{}
	for _, l := range lines {
		op, ok := isa.Lookup(l.op)
		if !ok {
			t.Fatalf("no opcode %s", l.op)
		}
		k.Code = append(k.Code, kernel.Instruction{Inst: isa.Inst{Op: op, Enc: isa.SOPP}, Target: int32(l.target)})
	}
	if err := k.BuildGraph(); err != nil {
		t.Fatal(err)
	}
	var rules Rules
	for _, b := range k.Blocks {
		rules.Cost = append(rules.Cost, float64(b.End-b.First))
		rules.Branches = append(rules.Branches, Branch{Conditional: k.Code[b.End-1].Op.Has(isa.Conditional)})
	}
	for range k.Loops {
		rules.Counts = append(rules.Counts, Count{Runs: runs, Firmness: Exact, Exit: kernel.None})
	}
	return k, rules
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(b)) }

func wantRuns(t *testing.T, k *kernel.Kernel, rules Rules, want ...float64) {
	t.Helper()
	flow := New(k.Blocks, k.Loops, rules).Flow(kernel.None)
	for i := range k.Code {
		if got, _ := flow.Block(k.BlockAt(i)); !near(got, want[i]) {
			t.Errorf("instruction %d runs %v times, want %v", i, got, want[i])
		}
	}
}

func TestLongestAndShortestSide(t *testing.T) {
	k, rules := build(t, 0, fork(3), plain(), jump(6), plain(), plain(), plain(), end())
	wantRuns(t, k, rules, 1, 0, 0, 1, 1, 1, 1)
	rules.Shortest = true
	wantRuns(t, k, rules, 1, 1, 1, 0, 0, 0, 1)
	rules.Branches[0].Known, rules.Branches[0].Odds = true, 0.25
	wantRuns(t, k, rules, 1, .75, .75, .25, .25, .25, 1)
}

func TestNestedLoopsWithHugeCounts(t *testing.T) {
	for _, n := range []float64{1, 3, 2.5, 1e9, 1e15} {
		k, rules := build(t, n, plain(), plain(), plain(), fork(2), fork(1), end())
		wantRuns(t, k, rules, 1, n, n*n, n*n, n, 1)
	}
}

func TestTopTestedLoopRunsItsBodyOnceLess(t *testing.T) {
	k, rules := build(t, 5, fork(3), plain(), jump(0), end())
	wantRuns(t, k, rules, 5, 4, 4, 1)
}

func TestEarlyExitLowersACeiling(t *testing.T) {
	k, rules := build(t, 3, fork(3), plain(), fork(0), end())
	rules.Branches[0].Known, rules.Branches[0].Odds = true, 0.5
	rules.Counts[0].Firmness = Ceiling
	wantRuns(t, k, rules, 1.75, .875, .875, 1)
	rules.Counts[0].Firmness = Guess
	wantRuns(t, k, rules, 2, 1, 1, 1)
}

func TestLoopWithNoExitIsCut(t *testing.T) {
	k, rules := build(t, 8, plain(), plain(), jump(1))
	wantRuns(t, k, rules, 1, 8, 8)
}

func TestExitOnlyFromAnInnerLoop(t *testing.T) {
	k, rules := build(t, 2, plain(), fork(4), fork(1), jump(0), end())
	wantRuns(t, k, rules, 2, 4, 4, 2, 1)
}

func TestLoopOfNoTripsIsAvoided(t *testing.T) {
	k, rules := build(t, 0, fork(3), plain(), fork(1), end())
	wantRuns(t, k, rules, 1, 0, 0, 1)
}

func TestSideEntry(t *testing.T) {
	k, rules := build(t, 4, fork(2), plain(), plain(), fork(1), end())
	if !k.Loops[0].Irreducible {
		t.Fatal("the loop should be irreducible")
	}
	// Whichever block is the header, each way in gives the second block one run for each test.
	for _, odds := range []float64{0, 1} {
		rules.Branches[0].Known, rules.Branches[0].Odds = true, odds
		flow := New(k.Blocks, k.Loops, rules).Flow(kernel.None)
		first, _ := flow.Block(k.BlockAt(1))
		second, _ := flow.Block(k.BlockAt(2))
		if last, _ := flow.Block(k.BlockAt(4)); !near(second-first, odds) || !near(last, 1) {
			t.Errorf("odds %v: the blocks run %v, %v and %v times", odds, first, second, last)
		}
	}
}

func randomGraph(t *testing.T, rng *rand.Rand) (*kernel.Kernel, Rules) {
	lines := make([]line, 2+rng.IntN(30))
	for i := range lines {
		switch to := rng.IntN(len(lines) + 1); rng.IntN(8) {
		case 0:
			lines[i] = jump(to)
		case 1, 2, 3:
			lines[i] = fork(to)
		default:
			lines[i] = plain()
		}
	}
	return build(t, float64(1+rng.IntN(4)), lines...)
}

// What enters a block must leave it, whatever the shape of the graph.
func TestFlowIsConserved(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range testenv.Trials(5000) {
		k, rules := randomGraph(t, rng)
		for b := range rules.Branches {
			if rng.IntN(4) == 0 {
				rules.Branches[b].Known, rules.Branches[b].Odds = true, float64(rng.IntN(5))/4
			}
		}
		plan := New(k.Blocks, k.Loops, rules)
		flow := plan.Flow(kernel.None)
		cut := false
		for _, l := range plan.loops {
			cut = cut || l.cut > 0
		}
		inflow := make([]float64, len(k.Blocks))
		inflow[0] = 1
		for b, block := range k.Blocks {
			runs, taken := flow.Block(b)
			if !(runs >= 0 && runs < 1e12) {
				t.Fatalf("trial %d: block %d runs %v times", trial, b, runs)
			}
			if block.Taken != kernel.None {
				inflow[block.Taken] += taken
			}
			if block.Next != kernel.None {
				inflow[block.Next] += runs - taken
			}
		}
		for b := range k.Blocks {
			if runs, _ := flow.Block(b); !cut && !near(runs, inflow[b]) {
				t.Fatalf("trial %d: block %d runs %v times, but %v flows in", trial, b, runs, inflow[b])
			}
		}
	}
}

// Where passes do not differ, a walk that is not shortened is the pass itself.
func TestWalkAgreesWithFlow(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	compared := 0
	for trial := range testenv.Trials(30000) {
		k, rules := randomGraph(t, rng)
		for b := range rules.Branches {
			if trial%2 == 0 && rng.IntN(4) == 0 {
				rules.Branches[b].Known, rules.Branches[b].Odds = true, float64(rng.IntN(2))
			}
		}
		plan := New(k.Blocks, k.Loops, rules)
		flow := plan.Flow(kernel.None)
		short := flow.Shortener(func(int) float64 { return 1 }).Halved(1 << 20)
		steps, done := flow.Walker(short).Pass(nil, 1<<20)
		if !done {
			t.Fatalf("trial %d: the walk does not end", trial)
		}
		if flow.Mixed() {
			continue
		}
		compared++
		visits := make([]float64, len(k.Blocks))
		for _, s := range steps {
			visits[s.Block] += s.Weight
		}
		for b := range k.Blocks {
			if runs, _ := flow.Block(b); !near(visits[b], runs) {
				t.Fatalf("trial %d: block %d is walked %v times, and runs %v times", trial, b, visits[b], runs)
			}
		}
	}
	if compared < testenv.Trials(20000) {
		t.Errorf("only %d graphs have one path", compared)
	}
}

func TestShortenedWalkKeepsItsWeight(t *testing.T) {
	k, rules := build(t, 1e6, plain(), plain(), plain(), fork(2), fork(1), end())
	flow := New(k.Blocks, k.Loops, rules).Flow(kernel.None)
	shortener := flow.Shortener(func(int) float64 { return 1 })
	for _, short := range []Shortening{shortener.Halved(500), shortener.Capped(500)} {
		steps, _ := flow.Walker(short).Pass(nil, 1000)
		inner := 0.0
		for _, s := range steps {
			if s.Block == k.BlockAt(2) {
				inner += s.Weight
			}
		}
		if !short.Cut || len(steps) > 500 || len(steps) < 100 || !near(inner, 1e12) {
			t.Errorf("%d steps stand for %v inner trips", len(steps), inner)
		}
	}
}

// The count overrules an exit that is known to be taken; the trips that follow still take the longest way.
func TestAnOverruledExitKeepsTheLongestWay(t *testing.T) {
	k, rules := build(t, 3, fork(5), fork(4), plain(), fork(5), jump(0), end())
	rules.Branches[0].Known, rules.Branches[0].Odds = true, 1
	wantRuns(t, k, rules, 3, 2, 2, 2, 2, 1)
}

func TestASideEntryMayLeaveBeforeTheHeader(t *testing.T) {
	k, rules := build(t, 1, fork(2), plain(), plain(), fork(1), end())
	for b, odds := range map[int]float64{0: 0.5, k.BlockAt(3): 0.5} {
		rules.Branches[b].Known, rules.Branches[b].Odds = true, odds
	}
	rules.Counts[0].Firmness = Guess
	wantRuns(t, k, rules, 1, 1.5, 2, 2, 1)
}
