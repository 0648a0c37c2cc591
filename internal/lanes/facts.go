package lanes

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Options say how the kernel is launched.
type Options struct {
	// GroupSize is the number of work-items in a group; 0 means one full wave.
	GroupSize int
	// Shape is the group's extent in x, y and z. It counts only with
	// ShapeStated, and then overrides GroupSize.
	Shape [3]int
	// ShapeStated says that the user or the file gave the shape. Without it v0
	// counts the group's work-items, v1 and v2 are unknown, and what follows
	// from v0 is flagged as assumed.
	ShapeStated bool
	// SizeStated says that the user or the file gave GroupSize, so that code may read it.
	SizeStated bool
	// Groups is the size of the dispatch, or zero if that is not known.
	Groups [3]int
	// Arguments are the numbers that the kernel is passed, given or not.
	Arguments []Argument
}

// An Argument is a kernel argument, push constant or uniform, of at most 8 bytes.
type Argument struct {
	Name string
	// Block is 0 for the kernel's arguments or push constants, and counts its uniform blocks from 1.
	Block, Offset, Size int
	Float, Pointer      bool
	Given               bool
	Value               uint64
}

// Facts are what the code shows without being run.
type Facts struct {
	Accesses   []Access   // one for each reachable LDS, buffer and image instruction, in code order
	Branches   []Branch   // by block; the zero Branch where the block has no conditional branch
	Loops      []Loop     // by loop
	Multiplies []Multiply // one for each reachable v_mul_lo_u32 and v_mul_lo_i32, in code order

	// Classes partitions the group's waves, if they differ in anything that costs time.
	// The fields above hold only what is true of the whole group.
	Classes []Class
	// Callees holds the facts of functions as these waves call them, directly or not,
	// where known arguments make those better than the function's own.
	Callees map[*kernel.Kernel]*Facts
}

// A Class is waves of a group that behave alike.
type Class struct {
	Waves []int  // in rising order
	Facts *Facts // what holds for these waves; it has no Classes
}

// Access returns the facts of the memory instruction at an index in Code, or nil.
func (f *Facts) Access(inst int) *Access {
	i, found := slices.BinarySearchFunc(f.Accesses, inst, func(a Access, inst int) int { return cmp.Compare(a.Inst, inst) })
	if !found {
		return nil
	}
	return &f.Accesses[i]
}

// Multiply returns what is known of the operands of the multiply at an index in Code.
func (f *Facts) Multiply(inst int) Fit {
	i, found := slices.BinarySearchFunc(f.Multiplies, inst, func(m Multiply, inst int) int { return cmp.Compare(m.Inst, inst) })
	if !found {
		return FitUnknown
	}
	return f.Multiplies[i].Fit
}

// Addresses holds one value for each lane of a wave. Equal ones are shared
// between accesses, so the pointer can key a cache. Do not change them.
type Addresses [isa.Lanes]uint64

// An Access is where the lanes of one memory instruction go.
type Access struct {
	Inst int // index in Code
	// Lanes is each lane's byte address, less a part that is the same in every
	// lane; nil if it is not known. Inactive lanes hold 0.
	//
	// For LDS it is the address register alone: the instruction's offsets are
	// not added. For a buffer it is the whole address: index times stride,
	// swizzling and the instruction's offset included. For an image it is the
	// first coordinate in texels, and Rows is the second.
	Lanes *Addresses
	// Rows is an image access's second coordinate; nil for other accesses.
	Rows *Addresses
	// Align is a power of two that divides the part left out of Lanes: 1 if
	// nothing is known of it, and Exact if there is no such part.
	Align uint32
	// Active has a bit for each lane that runs the instruction. Without
	// AssumedActive it is exact; with it, these lanes may run and no others do.
	Active uint64
	// Scratch says that the descriptor swizzles by lane, as private memory's does.
	Scratch bool
	Assumed Assumptions
	// Mix is nil if every execution, in any wave and on any trip, is as above.
	// Otherwise it lists them all, and the above is the first that has a lane.
	Mix []Variant
}

// A Variant is the addresses of a share of an instruction's executions, as in an Access.
type Variant struct {
	Lanes, Rows *Addresses
	Active      uint64
	Share       float64
}

// Exact is the Align of addresses that are known in full.
const Exact = 1 << 31

// Known reports whether the lanes' addresses were found.
func (a *Access) Known() bool { return a.Lanes != nil }

// Assumptions are what a fact rests on, beyond the code and the stated launch.
type Assumptions uint16

// The assumptions.
const (
	AssumedShape      Assumptions = 1 << iota // the group is one row of Options.GroupSize work-items
	AssumedActive                             // EXEC is not known: every lane that may run is taken to run
	AssumedDescriptor                         // the descriptor is not known: a plain buffer, or an image of two dimensions
	AssumedStride                             // the descriptor's stride is the element's size
	AssumedPitch                              // a lane's part is multiplied by an unknown: rows are taken to lie far apart
	AssumedBits                               // an unknown that is ORed, XORed or masked in is taken to leave the lanes' distances alone
	AssumedSample                             // a sample of the trips stands for them all
	AssumedTrips                              // only the first trip is known, so the pattern is a guess
	AssumedAligned                            // the part that is left out of the addresses is a multiple of the element's size
	AssumedGroups                             // a sample of the groups stands for them all, and the global offset is zero
	AssumedPlace                              // a group's waves are dealt in turn to the SIMDs of an empty compute unit

	// assumedRow marks a guess that the ids along y and z are the same in a whole wave. An access turns it into AssumedShape.
	assumedRow
)

// Phrases says each assumption in words that fit a report.
func (a Assumptions) Phrases() []string {
	var phrases []string
	for i, phrase := range [...]string{
		"the group is one row of work-items",
		"every lane that may be active is active",
		"the descriptor is an ordinary one of its kind",
		"the buffer's stride is the element's size",
		"rows of unknown length share no cache line",
		"an unknown value that is the same in every lane does not change the pattern",
		"a sample of the trips stands for them all",
		"later trips are like the first",
		"the base address is aligned",
		"a sample of the groups stands for them all, with no global offset",
		"a group's waves are dealt in turn to the SIMDs of an empty compute unit",
	} {
		if a&(1<<i) != 0 {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// A Direction is where a conditional branch goes.
type Direction uint8

// The directions. Taken and NotTaken hold whenever any wave reaches the branch.
const (
	Undecided Direction = iota
	Taken
	NotTaken
)

// A Branch describes the conditional branch that ends a block.
type Branch struct {
	// Divergent says that the branch tests a mask in which lanes may differ: it
	// skips code or leaves a loop only when all lanes agree.
	Divergent bool
	Direction Direction
	// OnEntry is the direction on the first trip of each loop around the branch,
	// where constants decide that and not Direction.
	OnEntry Direction
	// Mixed says that constants send the branch both ways, and that it is taken with these Odds.
	Mixed bool
	Odds  float64
	// Assumed is what Direction or Odds rest on. With AssumedActive, where data decides
	// whether any lane enters divergent code, one is taken to.
	Assumed Assumptions
}

// A Loop describes how often a loop runs.
type Loop struct {
	// Runs is how often the header runs each time the loop is entered; 0 if that
	// is not known. A divergent loop runs until its last lane leaves.
	Runs uint64
	// Mean is the runs of the average entry, where they were counted entry by entry or
	// differ between waves; else 0. Runs is then the most.
	Mean float64
	// Exit is the block whose branch leaves the loop on the last of those runs,
	// or kernel.None. The blocks after it in the loop run once less.
	Exit int
	// AtMost says that Runs is only an upper bound: another exit may be taken
	// first, or the lanes that run longest may not be active.
	AtMost bool
	// Divergent says that lanes may leave on different trips.
	Divergent bool
	// Endless says that no exit can ever be taken.
	Endless bool
	// Waterfall says that each trip serves the lanes that share the first active
	// lane's value: one trip for each distinct value, 1 to 64.
	Waterfall bool
	// LeavesLate says that a waterfall's lanes leave at the start of the trip after
	// their own, so that the header runs once more than there are values.
	LeavesLate bool
	// Assumed is what Runs and Mean rest on: AssumedShape, AssumedSample and AssumedGroups.
	Assumed Assumptions
	// Wants is nil, unless Runs is not known for want of something that Options could give.
	Wants *Wants
}

// Wants are the options that a loop's count hangs on.
type Wants struct {
	Arguments         []string // by name, or as +OFFSET
	Groups, GroupSize bool
	// Where a lone argument x decides, the runs are Slope*x + Intercept for any x that
	// the loop's step divides, or with AtMost no more than that. Otherwise Slope is 0.
	Slope, Intercept float64
	AtMost           bool
}

// A Fit says whether a 24-bit multiply would give the same result.
type Fit uint8

// The answers.
const (
	FitUnknown   Fit = iota
	FitsUnsigned     // both operands are below 2^24: v_mul_u32_u24 would do
	FitsSigned       // both are within 24 signed bits: v_mul_i32_i24 would do
	TooWide          // an operand fits neither way
)

// A Multiply is a 32-bit vector multiply.
type Multiply struct {
	Inst int // index in Code
	Fit  Fit
}
