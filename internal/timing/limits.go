package timing

import "math"

// Execution counts and port times are exact at any trip count. The scheduler gets
// samples of a pass instead, whose sizes in instructions are set here.
const (
	// A lone wave's sample has at most loneInstructions, or loneTimesSize times the region's own.
	loneInstructions = 4000
	loneTimesSize    = 6
	mixedSamples     = 16  // passes to sample where they differ
	leadInstructions = 256 // how far back the loads in flight at a range's start are sought
	coldInstructions = 32  // the same for a block that no sample ran

	// A pass for all waves has at most steadyInstructions, or steadyTimesSize times the
	// region's own, but never steadyGrowth more than those.
	steadyInstructions = 2000
	steadyTimesSize    = 8
	steadyGrowth       = 200_000

	// A function takes in inlineBudget instructions of its callees' paths, and
	// leastInlined of each whatever their number.
	inlineBudget = 8000
	leastInlined = 16
)

// A Budget limits the instructions that the scheduler issues. A run that it cuts short
// has a larger error, and one that it cannot pay for gives way to the bounds.
type Budget struct {
	Left   int64
	PerRun int64 // if positive, where a run ends that has not settled
	Uncut  bool  // a run that can start goes on until it has settled
	Quick  bool  // as in sched.Options
}

// Unlimited returns a budget that never runs out.
func Unlimited() *Budget { return &Budget{Left: math.MaxInt64} }

func (b *Budget) nextRun() int64 {
	switch {
	case b.Uncut:
		return 0
	case b.PerRun > 0:
		return min(b.Left, b.PerRun)
	}
	return b.Left
}
