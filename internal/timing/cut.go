package timing

// A sample with fewer trips overweighs the code around its loop. Where that code stalls more
// than the loop, as a matrix product's stores do, the sample's ratio to its bound is too high.
// The sample's time plus that of the missing trips is then the lower, and the nearer.

import (
	"context"
	"math"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

const (
	// worthRestoring is how far above its bound a pass must lie.
	worthRestoring = 1.01
	// mostlyOneLoop is the share of the instructions that a sample and one loop's missing trips must make up.
	mostlyOneLoop = 0.9
)

// A cut is the trips of one loop that a sample lacks.
type cut struct {
	loop   int
	trips  float64
	sample float64 // its instructions
}

// longestCut finds the outermost loop of a whole pass of which a sample lacks most instructions, if that is most of what it lacks.
func (m *Measure) longestCut(s sample) (c cut, found bool) {
	if !s.shortened || m.Pass.Extent != Whole {
		return c, false
	}
	k, visits, longest := m.classes[0].function.listing.Kernel, m.visits(s), 0.0
	for l, loop := range k.Loops {
		if loop.Parent != kernel.None {
			continue
		}
		lacked := 0.0
		for _, b := range loop.Blocks {
			runs, _ := m.Pass.Runs(k.Blocks[b].First)
			for _, made := range visits[k.Blocks[b].First:k.Blocks[b].End] {
				lacked += runs - made
			}
		}
		if first := k.Blocks[loop.Header].First; lacked > longest && visits[first] > 0 {
			runs, _ := m.Pass.Runs(first)
			c, longest = cut{l, runs - visits[first], float64(s.length())}, lacked
		}
	}
	return c, c.trips > 0 && c.sample+longest >= mostlyOneLoop*m.Work.Executed
}

// restore gives the cycles of a pass, and their error, from those of its sample and of the trips that were cut.
func (m *Measure) restore(ctx context.Context, c cut, run sched.Result, load sched.Load, budget *Budget) (cycles, margin float64, err error) {
	g := make(Group, len(m.classes))
	for i, class := range m.classes {
		g[i] = Class{class.function, m.Pass.members[i].waves}
	}
	trip := g.Measure(g.Trip(c.loop))
	if trip.Pass.waves() != m.Pass.waves() { // the others would fill its slots
		return math.Inf(1), 0, nil
	}
	steady, err := trip.Throughput(ctx, load, budget)
	if err != nil || steady.Method == Bounded {
		return math.Inf(1), 0, err
	}
	rest := max(m.Work.Executed/(c.sample+c.trips*trip.Work.Executed), 1)
	return rest * (run.Cycles + c.trips*steady.Cycles), rest * math.Hypot(run.Error, c.trips*steady.Error), nil
}

func (p *Pass) waves() (n int) {
	for _, m := range p.members {
		n += len(m.waves)
	}
	return n
}
