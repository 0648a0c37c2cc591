package analysis

import (
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// A function is a kernel or function as one class of waves runs it, with its loops,
// branches and accesses decided.
type function struct {
	launch        lanes.Options // what its facts were inferred under
	kernel        *kernel.Kernel
	resources     occupancy.Resources
	resourceNotes []kernel.Diagnostic
	evidence      evidence
	groupFacts    *lanes.Facts // those that hold for every wave

	loops         []loopCount    // by loop
	accessOrigins []accessOrigin // as timed's accesses
	// callees gives, by the index of a call, the functions of its targets.
	callees map[int][]*function
	// unknownCalls go to code that is not in the module. recursiveCalls go back into a
	// function that has not returned, and only a run says how often.
	unknownCalls, recursiveCalls []int
	// reentries counts the recursive calls that came to it in a run.
	reentries uint64

	traffic *trafficBasis // nil until its accesses have their traffic

	timed *timing.Function // nil until it is planned
	// withoutCalls stands in for timed where the function calls itself.
	withoutCalls func() *timing.Function
	// tripLatency holds, by loop, the latency of a steady trip once it is known.
	tripLatency []float64
}

// The evidence is what can answer the questions that code leaves open, firmest first.
type evidence struct {
	hints   hints
	profile *Profile // nil without a run
	facts   *lanes.Facts
}

func (fn *function) line(index int) int {
	if index == kernel.None {
		return 0
	}
	return int(fn.kernel.Code[index].Line)
}
