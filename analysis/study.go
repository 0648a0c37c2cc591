package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

var errNoFocus = errors.New("the kernel has no such region")

// A study is what the steps of one kernel's analysis work from.
type study struct {
	setup *setup
	// classes has the kernel as each class of its waves runs it, and group their timing.
	// What is the same for all is read from fn, the first.
	classes []*function
	group   timing.Group
	fn      *function
	untimed []*untimedCalls // by class

	occupancy occupancy.Result
	load      sched.Load
	regions   []*region // the whole kernel first
	focus     *region
	ownRun    unitRun     // the dispatch at Options.Memory, once it is timed
	expected  timedKernel // the kernel under the cache model, once it is timed
	flow      *dataFlow   // nil under FiguresOnly
	notes     []kernel.Diagnostic
}

// A region is a Region with what it was measured from.
type region struct {
	out     *Region
	loop    int             // of the function, or kernel.None
	measure *timing.Measure // kept only for the kernel and the focus
	shown   bool            // a short report has its table
	steady  timing.Steady
	terms   []term
	// waitStalls are those of a loop's own waits, in a steady trip.
	waitStalls []timing.Stall
}

// dataFlow is what follows from the registers that the code reads and writes.
type dataFlow struct {
	code     *flow.Code
	liveness *flow.Liveness
	waits    *flow.Waits
	lint     lint.Report
}

// newStudy lists a kernel's regions and settles its occupancy. With errNoFocus, the
// study holds the regions that there are.
func newStudy(setup *setup, classes []*function, group timing.Group, used usedOptions) (s *study, err error) {
	machine, opts := setup.machine, setup.opts
	fn := classes[0]
	s = &study{setup: setup, classes: classes, group: group, fn: fn}
	for _, class := range classes {
		s.untimed = append(s.untimed, newUntimedCalls(class))
	}
	ranges, err := rangeMarks(fn.kernel, opts.Ranges, used)
	if err != nil {
		return nil, err
	}
	s.listRegions(ranges)
	if !s.selectFocus(opts.Region) {
		return s, errNoFocus
	}
	if s.occupancy, err = occupancy.Of(machine, fn.resources.Usage); err != nil {
		return nil, &kernel.Error{File: setup.module.File, Line: fn.line(0), Cause: fn.kernel.Name + ": " + err.Error(), Err: err}
	}
	s.load = sched.LoadOf(cmp.Or(float64(opts.Waves), s.occupancy.WavesPerSIMD), s.occupancy.WavesPerGroup)
	if opts.Detail&FiguresOnly == 0 {
		code := flow.New(fn.kernel)
		s.flow = &dataFlow{code: code, waits: code.Waits(lint.Limits(machine))}
		if !s.isSummary() || opts.Detail&(WithRows|WithRuler) != 0 {
			s.flow.liveness = code.Liveness()
		}
		s.flow.lint = lint.Check(code, s.flow.waits, s.fn.evidence.facts, machine, s.setup.opts.Language != "")
	}
	return s, nil
}

func (s *study) isSummary() bool { return s.setup.opts.Detail&SummaryOnly != 0 }

func (s *study) whole() *region { return s.regions[0] }

// slowestIn returns the class whose waves take longest in a measure.
func (s *study) slowestIn(m *timing.Measure) *function { return s.classes[m.Ways()[0].Class] }

// listRegions lists the kernel, and then its marks and loops in code order.
func (s *study) listRegions(ranges []kernel.Mark) {
	k := s.fn.kernel
	add := func(name string, kind RegionKind, first, end, loop int) {
		s.regions = append(s.regions, &region{loop: loop, out: &Region{
			Name: name, Kind: kind, First: first, End: end, FirstLine: s.fn.line(first), LastLine: s.fn.line(end - 1),
		}})
	}
	add(k.Name, KernelRegion, 0, len(k.Code), kernel.None)
	for _, mark := range slices.Concat(k.Marks, ranges) {
		if mark.First < mark.End {
			add(mark.Name, MarkedRegion, mark.First, mark.End, kernel.None)
		} else {
			s.note(kernel.SeverityWarning, diag.EmptyRegion, min(mark.First, len(k.Code)-1), "the region "+mark.Name+" holds no instruction")
		}
	}
	for l := range k.Loops {
		first, end := len(k.Code), 0
		for _, b := range k.Loops[l].Blocks {
			first, end = min(first, k.Blocks[b].First), max(end, k.Blocks[b].End)
		}
		add(k.Loops[l].Name, LoopRegion, first, end, l)
	}
	slices.SortStableFunc(s.regions[1:], func(a, b *region) int {
		return cmp.Or(cmp.Compare(a.out.First, b.out.First), cmp.Compare(b.out.End, a.out.End))
	})
}

// selectFocus keeps the kernel and the regions of a name, and reports whether there is
// one. With no name it keeps all, and the focus is the kernel.
func (s *study) selectFocus(name string) bool {
	if s.focus = s.whole(); name == "" {
		if s.isSummary() {
			s.regions = s.regions[:1]
		}
		return true
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		kept := s.regions[:1:1]
		for _, reg := range s.regions[1:] {
			if same(reg.out.Name, name) {
				kept = append(kept, reg)
			}
		}
		if len(kept) > 1 || same(s.fn.kernel.Name, name) {
			s.regions, s.focus = kept, kept[min(1, len(kept)-1)]
			return true
		}
	}
	return false
}

func (s *study) regionNames() []string {
	names := make([]string, len(s.regions))
	for i, reg := range s.regions {
		names[i] = reg.out.Name
	}
	return names
}

// note adds a diagnostic at an instruction, or at no place for kernel.None.
func (s *study) note(severity kernel.Severity, code diag.Code, index int, message string) {
	d := kernel.Diagnostic{Severity: severity, Code: code.String(), Line: s.fn.line(index), Message: message}
	if index != kernel.None {
		d.Column = int(s.fn.kernel.Code[index].Column)
	}
	s.notes = append(s.notes, d)
}

func (s *study) regName(r isa.Reg) string { return s.setup.module.Arch.RegName(r) }
