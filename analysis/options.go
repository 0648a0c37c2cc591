package analysis

import (
	"context"
	"errors"
	"fmt"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// Limits on what options and hint comments may ask for.
const (
	MaxTrips       = 1_000_000_000_000_000
	MaxLoadLatency = 1_000_000 // in cycles
)

// ErrNoMatch is in the chain of the error for an option that names a kernel,
// region, label or line that the input does not have.
var ErrNoMatch = errors.New("no match")

type noMatchError string

func (e noMatchError) Error() string { return string(e) }
func (noMatchError) Unwrap() error   { return ErrNoMatch }

func noMatch(format string, args ...any) error { return noMatchError(fmt.Sprintf(format, args...)) }

// Options say what the code does not. The zero value gives the default report.
type Options struct {
	// Kernel keeps only the kernels of this name or stage. Region keeps those that
	// have a region of this name, and makes it their focus.
	Kernel, Region string
	// Kernels lists those of the module to analyze, in place of Kernel. Each must have code.
	Kernels []*kernel.Kernel
	// Ranges make regions as marks do. Each is FROM:TO, by label or line. A line
	// as TO is included, and a label is not.
	Ranges []string

	// Resources overrides the group size and the LDS that the file declares.
	Resources occupancy.Overrides
	// Waves is the number of waves on each SIMD; 0 means the occupancy.
	Waves int
	// Memory is the level that serves vector memory.
	Memory model.Level
	// Groups is the size of a dispatch to time; zero means none.
	Groups [3]int

	// Args gives kernel arguments, uniforms and push constants their values, as the user writes
	// them. A key is a name, an argument's index from 0, or +OFFSET for the dword at that byte.
	Args map[string]string

	// Trips maps a loop's label, or a place in it, to its trips.
	Trips map[string]float64
	// Branches maps a line to the probability that its branch is taken.
	Branches map[int]float64
	// Loads maps a line to what is known of its memory instruction.
	Loads map[int]Load
	// BranchesAt and LoadsAt are Branches and Loads by another kind of place, which Trips also
	// takes: an address such as "0x2c0c", or a source line such as "blur.cl:14". A source line's
	// probability is that of running the body of its if. LoadsAt also takes a resource's name.
	BranchesAt map[string]float64
	LoadsAt    map[string]Load
	// Lenient turns an entry of Args, Ranges, Trips, Branches or Loads that matches nothing
	// from an error into one of Result.Unmatched, for options that are meant for many files.
	Lenient bool
	// Profiles holds the counts of a run. They rank below the user's word and above inference.
	Profiles map[*kernel.Kernel]*Profile

	// Language is that of the source which the module was compiled from, in which advice gives
	// its edits: "opencl", "hip", "glsl", "hlsl" or another word. It is "" for a listing.
	Language string
	// Recompile builds that source with a change, and analyzes it with the options that it is
	// given. Advice on registers and doubles is checked with it, from several goroutines. It may be nil.
	Recompile func(context.Context, BuildChange, Options) (*Result, error)

	// Full schedules every side figure, however long that takes.
	Full bool
	// Short fits the result to a short report: it has no curve and no levels, and has
	// the rows of the hot loop and of each mark.
	Short bool
	// Detail selects the parts of the result.
	Detail Detail

	// KeepGoing turns a kernel's error into one of Result.Faults.
	KeepGoing bool
	// OnKernel is called as each kernel ends, from several goroutines. It may be nil.
	OnKernel func()
}

// Detail selects parts of a Result.
type Detail uint8

// The parts. Each but FiguresOnly and SummaryOnly adds to the default.
const (
	FiguresOnly  Detail = 1 << iota // no curve, levels, advice, waits, live registers or lint
	WithRows                        // the rows of every region
	WithGraphs                      // Blocks, Dependencies and Staircases
	WithRuler                       // Ruler
	WithTimeline                    // Timeline
	// SummaryOnly keeps the figures of the kernel and the focus, the lint and the
	// assumptions. It has no rows and no levels.
	SummaryOnly
	WithLoaded // Row.Loaded
	// Quick makes a summary of a library faster, by short runs and by leaving out Expected.
	// It gives way to Full, and to options that need the cache model.
	Quick
)

// A Load is what the user says of one memory instruction.
type Load struct {
	Level      model.Level
	HasLevel   bool // without it, Options.Memory serves
	Latency    int  // in cycles; 0 leaves it to the level
	TexelBytes int  // 0 leaves the default
	Filter     model.Filter
	Anisotropy int // the taps of an anisotropic filter; 0 for none
}

func (o *Options) check(m *machines.Machine) error {
	if o.Waves < 0 || o.Waves > m.Unit.WavesPerSIMD {
		return fmt.Errorf("a SIMD of %s holds 1 to %d waves, not %d", m.Name, m.Unit.WavesPerSIMD, o.Waves)
	}
	if o.Memory > model.Auto {
		return fmt.Errorf("there is no memory level %d", o.Memory)
	}
	if g := o.Groups; g != [3]int{} && (g[0] < 1 || g[1] < 0 || g[2] < 0) {
		return fmt.Errorf("a dispatch cannot have %d,%d,%d groups", g[0], g[1], g[2])
	}
	for _, label := range sortedKeys(o.Trips) {
		if trips := o.Trips[label]; !(trips >= 0 && trips <= MaxTrips) {
			return fmt.Errorf("the trips of %s must be from 0 to %.0e, not %v", label, float64(MaxTrips), trips)
		}
	}
	branches, loads := byPlace(o.Branches, o.BranchesAt), byPlace(o.Loads, o.LoadsAt)
	for _, line := range sortedKeys(branches) {
		if odds := branches[line]; !(odds >= 0 && odds <= 1) {
			return fmt.Errorf("the probability of the branch on line %s must be from 0 to 1, not %v", line, odds)
		}
	}
	for _, line := range sortedKeys(loads) {
		if l := loads[line]; l.Level > model.FromDRAM || l.Latency < 0 || l.Latency > MaxLoadLatency || l.TexelBytes < 0 || l.TexelBytes > 16 {
			return fmt.Errorf("the level, latency or texel size of the load on line %s is out of range", line)
		}
	}
	return nil
}
