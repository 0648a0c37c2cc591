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

	// A pass for all waves has at most steadyInstructions, or steadyTimesSize times the region's own.
	steadyInstructions = 2000
	steadyTimesSize    = 8

	// A path that repeats its code is cut down to sampledInstructions, or to the region's
	// own length if that is more. A piece is long enough for most loads to keep their waits.
	sampledInstructions = 2000
	pieceInstructions   = 125

	// A function takes in inlineBudget instructions of its callees' paths, and
	// leastInlined of each whatever their number.
	inlineBudget = 8000
	leastInlined = 16
)

// A Budget is a number of instructions that the scheduler may still issue.
type Budget int64

// Unlimited returns a budget that never runs out.
func Unlimited() *Budget { return new(Budget(math.MaxInt64)) }

func (b *Budget) spend(issues int64) bool {
	if issues > int64(*b) {
		return false
	}
	*b -= Budget(issues)
	return true
}
