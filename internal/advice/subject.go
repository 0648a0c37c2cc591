package advice

import (
	"context"
	"iter"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// A Subject is a timed kernel, with the region of it that is to be made faster.
type Subject struct {
	Machine      *machines.Machine
	Kernel       *kernel.Kernel
	Language     Language
	Timer        *timing.Timer
	Group        timing.Group
	Function     *timing.Function // of the focus's slowest waves
	Focus, Whole Region
	Load         sched.Load
	Level        model.Level // that the report is for

	Resources occupancy.Resources
	// NextStep is the way to more waves; nil if there is none.
	NextStep *occupancy.Step
	// FixedWaves says that the user has set the waves, whatever the resources.
	FixedWaves bool

	Launch    lanes.Options
	Facts     *lanes.Facts
	Code      *flow.Code
	Waits     *flow.Waits
	WaitEdits []lint.Edit

	// GuessedLoads have unknown addresses, and are taken to make much of the traffic.
	GuessedLoads []int
	// GuessedTrips says that the focus holds a loop whose trips are assumed.
	GuessedTrips bool
	// Microseconds is the expected time of the dispatch; 0 if there is none.
	Microseconds float64
	// Relaunch plans the kernel for another launch. It is nil where a run has decided the counts.
	Relaunch func(Launch) (*Relaunched, error)
	// Recompile builds and times the source with a change. It is nil without
	// source, and returns nil if that fails.
	Recompile func(context.Context, BuildChange) (*Recompiled, error)

	Budget *timing.Budget // for scheduling the changes
	// TimeAll lifts the limit on how many changes of one kind are measured.
	TimeAll bool

	// These are made when a kind first needs them.
	graph *graph
	sites map[int]site
	texts map[string][]string // the lines of each source file
}

// A Region is a part of the kernel as it stands.
type Region struct {
	Name          string
	First, End    int     // in the kernel's code
	Loop          int     // or kernel.None
	Passes        float64 // in one pass through the kernel
	Measure       *timing.Measure
	timing.Steady // its throughput
	// Expected and ExpectedCycles are the same under the cache model; nil and 0 if not yet timed.
	Expected       *timing.Measure
	ExpectedCycles float64
}

// A Launch is another way to start the kernel. What is zero stays as it is.
type Launch struct {
	Shape, Groups [3]int
	Trips         map[string]float64 // by a loop's name
}

// Relaunched is the kernel under another Launch.
type Relaunched struct {
	Group timing.Group
	Load  sched.Load
	// Microseconds gives the expected time of its dispatch.
	Microseconds func(context.Context) (float64, error)
}

// A Note is a remark on an instruction that does not depend on the advice being shown.
type Note struct {
	Code    diag.Code
	Index   int
	Message string
}

func (s *Subject) isWhole() bool { return s.Focus.Measure == s.Whole.Measure }

// gains reports whether a throughput is noticeably better than the focus's.
func (s *Subject) gains(cycles float64) bool { return cycles <= s.Focus.Cycles*(1-Noticeable) }

// mayGain reports whether less work on a port could help the focus: no other port is nearly full.
func (s *Subject) mayGain(port model.Port) bool {
	for other, busy := range s.Focus.Measure.Work.Pressure.All() {
		if other != port && !s.gains(busy) {
			return false
		}
	}
	return true
}

// classCycles gives the focus's time on the instructions of some cost classes.
func (s *Subject) classCycles(classes ...isa.Class) (total float64) {
	for _, class := range classes {
		total += s.Focus.Measure.Work.Classes[class].Cycles
	}
	return total
}

// expectedMeasure gives the focus under the cache model. That is its own measure where nothing differs.
func (s *Subject) expectedMeasure() *timing.Measure {
	f := &s.Focus
	if f.Expected == nil {
		if f.Expected = f.Measure; s.Level != model.Auto && f.Measure.Work.Pressure.Busy(model.VMEM) > 0 {
			f.Expected = s.Group.AtLevel(model.Auto).Measure(f.Measure.Pass)
		}
	}
	return f.Expected
}

func (s *Subject) expectedCycles(ctx context.Context) (float64, error) {
	f := &s.Focus
	if f.ExpectedCycles > 0 {
		return f.ExpectedCycles, nil
	}
	if f.ExpectedCycles = f.Cycles; s.expectedMeasure() == f.Measure {
		return f.Cycles, nil
	}
	steady, err := s.throughput(ctx, f.Expected, s.Load, f.Cycles/f.Measure.Bounds(s.Load).Cycles)
	if f.ExpectedCycles = steady.Cycles; s.Level == model.FromL1 {
		f.ExpectedCycles = max(steady.Cycles, f.Cycles)
	}
	return f.ExpectedCycles, err
}

// memoryBasis gives the focus as advice on memory is judged, with its cycles.
func (s *Subject) memoryBasis(ctx context.Context) (*timing.Measure, float64, error) {
	if s.Level != model.FromL1 {
		return s.Focus.Measure, s.Focus.Cycles, nil
	}
	cycles, err := s.expectedCycles(ctx)
	return s.expectedMeasure(), cycles, err
}

// blocks yields the parts of blocks that the focus runs, in code order.
func (s *Subject) blocks() iter.Seq[timing.BlockRun] {
	return func(yield func(timing.BlockRun) bool) {
		for _, b := range s.Focus.Measure.Pass.InCodeOrder() {
			if b.Runs > 0 && !yield(b) {
				return
			}
		}
	}
}

// running yields the instructions that the focus runs, in code order, with how often.
func (s *Subject) running() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for b := range s.blocks() {
			for i := b.First; i < b.End; i++ {
				if !yield(i, b.Runs) {
					return
				}
			}
		}
	}
}

// accesses yields the accesses that the focus runs in its slowest waves, with how often.
func (s *Subject) accesses() iter.Seq2[*timing.Access, float64] {
	return func(yield func(*timing.Access, float64) bool) {
		all := s.Function.Listing().Accesses
		for i := range all {
			if runs, _ := s.Focus.Measure.Pass.Runs(all[i].Index); runs > 0 && !yield(&all[i], runs) {
				return
			}
		}
	}
}

func (s *Subject) inst(index int) *isa.Inst { return &s.Kernel.Code[index].Inst }

func (s *Subject) line(index int) int { return int(s.Kernel.Code[index].Line) }

func (s *Subject) lines(indexes []int) (lines []int) {
	for _, index := range indexes {
		lines = append(lines, s.line(index))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// sharesWork reports whether the work-items of a group depend on each other.
func (s *Subject) sharesWork() bool {
	if s.Resources.GroupSize == 1 { // a compiler then reads its one lane into SGPRs
		return s.Resources.LDSBytes > 0
	}
	return s.Resources.LDSBytes > 0 || slices.ContainsFunc(s.Kernel.Code, func(in kernel.Instruction) bool {
		return in.Op.Has(isa.Barrier|isa.CrossLane|isa.Call) || in.Enc == isa.DPP || in.Space().IsDataShare() || in.Op.Class() == isa.ClassMatrix
	})
}

// loadWith gives the waves of the kernel with more VGPRs and LDS, if it can still be launched.
func (s *Subject) loadWith(vgprs, ldsBytes int) (sched.Load, bool) {
	usage := s.Resources.Usage
	if vgprs > 0 {
		usage.VGPRs = max(usage.VGPRs, s.Resources.VGPRs+vgprs)
	}
	usage.LDSBytes += ldsBytes
	fits, err := occupancy.Of(s.Machine, usage)
	if err != nil || s.FixedWaves {
		return s.Load, err == nil
	}
	return sched.LoadOf(fits.WavesPerSIMD, fits.WavesPerGroup), true
}

// changed measures the focus with instructions replaced where they stand.
func (s *Subject) changed(change timing.Change) func(model.Level) *timing.Measure {
	return func(level model.Level) *timing.Measure {
		group := s.Group
		if level != s.Level {
			group = group.AtLevel(level)
		}
		return group.MeasureChanged(s.Focus.Measure.Pass, change)
	}
}

// editAll proposes one edit to each instruction that the focus runs and for which edit
// returns true. The edit starts as the instruction itself. With none, it returns false.
func (s *Subject) editAll(edit func(e *timing.Edit) bool) (p proposal, ok bool) {
	var change timing.Change
	var e timing.Edit
	for i := range s.running() {
		if e = (timing.Edit{Index: i, Inst: *s.inst(i)}); edit(&e) {
			change.Edits, p.at = append(change.Edits, e), append(p.at, i)
		}
	}
	p.measure, p.load = s.changed(change), s.Load
	return p, len(p.at) > 0
}
