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
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

var errNoFocus = errors.New("the kernel has no such region")

// A study is what the steps of one kernel's analysis work from.
type study struct {
	setup     *setup
	fn        *function
	occupancy occupancy.Result
	load      sched.Load
	regions   []*region // the whole kernel first
	focus     *region
	code      *dataFlow // nil under FiguresOnly
	// whatIf is the budget of the advice, the memory levels and the wave curve.
	whatIf *timing.Budget
	notes  []kernel.Diagnostic
}

// A region is a Region with what it was measured from.
type region struct {
	out     *Region
	loop    int             // of the function, or kernel.None
	measure *timing.Measure // kept only for the kernel and the focus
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
func newStudy(setup *setup, fn *function, used usedOptions) (s *study, err error) {
	machine, opts := setup.machine, setup.opts
	s = &study{setup: setup, fn: fn, whatIf: setup.budget(min(whatIfBudget, whatIfBudgetForFile/setup.kernels))}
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
	s.load = s.loadOf(cmp.Or(float64(opts.Waves), s.occupancy.WavesPerSIMD))
	if opts.Detail&FiguresOnly == 0 {
		code := flow.New(fn.kernel)
		s.code = &dataFlow{code: code, liveness: code.Liveness(), waits: code.Waits(lint.Limits(machine))}
		s.code.lint = lint.Check(code, s.code.waits, machine)
	}
	return s, nil
}

func (s *study) whole() *region { return s.regions[0] }

func (s *study) loadOf(wavesPerSIMD float64) sched.Load {
	return sched.Load{Waves: int(wavesPerSIMD * float64(s.setup.machine.Unit.SIMDs)), GroupWaves: s.occupancy.WavesPerGroup}
}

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

// describeKernel fills the parts of a result that need no timing.
func describeKernel(s *study) *Kernel {
	k, m, module := s.fn.kernel, s.setup.machine, s.setup.module
	out := &Kernel{
		File: module.File, Name: k.Name, Stage: k.Stage, Dialect: module.Dialect, ASIC: m.Name,
		Machine:      Machine{Board: m.Board, Target: m.Target, ComputeUnits: m.Chip.ComputeUnits, ClockMHz: m.Chip.ClockMHz},
		Instructions: len(k.Code), Resources: s.fn.resources, Occupancy: s.occupancy,
		Memory: levelNames[s.setup.opts.Memory], Focus: slices.Index(s.regions, s.focus),
	}
	for _, figure := range m.Overrides() {
		out.Machine.Overrides = append(out.Machine.Overrides, figure.Key+"="+figure.Value)
	}
	for i := range k.Code {
		out.CodeBytes += k.Code[i].Size()
	}
	return out
}

// gatherDiagnostics sorts those of the steps, the loader and the lint by line.
func gatherDiagnostics(s *study, withFile bool) []kernel.Diagnostic {
	k := s.fn.kernel
	for l := range k.Loops {
		if s.fn.evidence.facts.Loops[l].Endless {
			s.note(kernel.SeverityWarning, diag.EndlessLoop, k.Blocks[k.Loops[l].Header].First,
				"the loop "+k.Loops[l].Name+" never ends; the figures count "+words.CountPrecise(s.fn.trips(l), "trip", "trips")+" of it")
		}
	}
	all := []kernel.Diagnostic{}
	if withFile {
		all = append(all, s.setup.module.Diagnostics...)
	}
	all = append(all, slices.Concat(s.notes, k.Diagnostics, s.fn.resourceNotes)...)
	if s.code != nil {
		all = append(all, s.code.lint.Diagnostics...)
	}
	slices.SortStableFunc(all, func(a, b kernel.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return all
}

func (s *study) regName(r isa.Reg) string { return s.setup.module.Arch.RegName(r) }
