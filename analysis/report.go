package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// mostPerCode is how many diagnostics of one code a kernel gets.
const mostPerCode = lint.MaxPerCode

var errNoFocus = errors.New("the kernel has no such region")

// A report is one kernel's result in the making.
type report struct {
	*unit
	*Kernel
	load    sched.Load
	regions []*region // as Kernel.Regions
	side    allowance

	liveness *flow.Liveness
	waits    *flow.Waits
	lint     lint.Report
	// tripStalls holds, by wait, its stall in a steady trip of its innermost loop.
	tripStalls   map[int]float64
	untimedEdits int
}

// A region is a Region with what it was measured from. Only the kernel and the
// focus keep their measures.
type region struct {
	*Region
	loop    int // of the unit, or kernel.None
	measure *measure
	steady  steady
	terms   []term
}

func (r *report) figuresOnly() bool { return r.opts.Detail&FiguresOnly != 0 }
func (r *report) focus() *region    { return r.regions[r.Focus] }

// newReport settles the occupancy and lists the regions. The first report of a
// module also carries the diagnostics of the file.
func (u *unit) newReport(first bool, side allowance) (*report, error) {
	k, m := u.kernel, u.machine
	r := &report{unit: u, side: side, Kernel: &Kernel{
		File: u.module.File, Name: k.Name, Stage: k.Stage, Dialect: u.module.Dialect, ASIC: m.Name,
		Machine:      Machine{Board: m.Board, Target: m.Target, ComputeUnits: m.Chip.ComputeUnits, ClockMHz: m.Chip.ClockMHz},
		Instructions: len(k.Code), Resources: u.resources, Memory: levelNames[u.base.level],
		Assumptions: []Assumption{}, Diagnostics: []kernel.Diagnostic{},
	}}
	if first {
		r.Diagnostics = append(r.Diagnostics, u.module.Diagnostics...)
	}
	for _, figure := range m.Overrides() {
		r.Machine.Overrides = append(r.Machine.Overrides, figure.Key+"="+figure.Value)
	}
	for i := range k.Code {
		r.CodeBytes += k.Code[i].Size()
	}
	if err := r.listRegions(); err != nil {
		return r, err
	}
	var err error
	if r.Occupancy, err = occupancy.Of(m, u.resources.Usage); err != nil {
		return nil, &kernel.Error{File: u.module.File, Line: u.line(0), Cause: k.Name + ": " + err.Error(), Err: err}
	}
	r.load = r.loadOf(r.Occupancy.WavesPerSIMD)
	if u.opts.Waves > 0 {
		r.load = r.loadOf(float64(u.opts.Waves))
	}
	return r, nil
}

func (r *report) loadOf(wavesPerSIMD float64) sched.Load {
	return sched.Load{Waves: int(wavesPerSIMD * float64(r.machine.Unit.SIMDs)), GroupWaves: r.Occupancy.WavesPerGroup}
}

func (r *report) listRegions() error {
	k := r.kernel
	add := func(name string, kind RegionKind, first, end, loop int) {
		r.regions = append(r.regions, &region{loop: loop, Region: &Region{
			Name: name, Kind: kind, First: first, End: end, FirstLine: r.line(first), LastLine: r.line(end - 1),
		}})
	}
	add(k.Name, KernelRegion, 0, len(k.Code), kernel.None)
	ranges, err := r.rangeMarks()
	if err != nil {
		return err
	}
	for _, mark := range slices.Concat(k.Marks, ranges) {
		if mark.First < mark.End {
			add(mark.Name, MarkedRegion, mark.First, mark.End, kernel.None)
		} else {
			r.note(kernel.SeverityWarning, "empty-region", min(mark.First, len(k.Code)-1), "the region "+mark.Name+" holds no instruction")
		}
	}
	for l := range k.Loops {
		first, end := len(k.Code), 0
		for _, b := range k.Loops[l].Blocks {
			first, end = min(first, k.Blocks[b].First), max(end, k.Blocks[b].End)
		}
		add(k.Loops[l].Name, LoopRegion, first, end, l)
	}
	slices.SortStableFunc(r.regions[1:], func(a, b *region) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.End, a.End))
	})
	if err := r.selectRegion(); err != nil {
		return err
	}
	for _, reg := range r.regions {
		r.Regions = append(r.Regions, reg.Region)
	}
	return nil
}

// selectRegion keeps the kernel and the regions that Options.Region names.
func (r *report) selectRegion() error {
	name := r.opts.Region
	if name == "" {
		return nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		kept := r.regions[:1:1]
		for _, reg := range r.regions[1:] {
			if same(reg.Name, name) {
				kept = append(kept, reg)
			}
		}
		if len(kept) > 1 || same(r.Name, name) {
			r.regions, r.Focus = kept, min(1, len(kept)-1)
			return nil
		}
	}
	return errNoFocus
}

func (r *report) regionNames() []string {
	names := make([]string, len(r.regions))
	for i, reg := range r.regions {
		names[i] = reg.Name
	}
	return names
}

// note adds a diagnostic at an instruction, or at no place for kernel.None.
func (r *report) note(severity kernel.Severity, code string, index int, message string) {
	d := kernel.Diagnostic{Severity: severity, Code: code, Line: r.line(index), Message: message}
	if index != kernel.None {
		d.Column = int(r.kernel.Code[index].Column)
	}
	r.Diagnostics = append(r.Diagnostics, d)
}

func (r *report) gatherDiagnostics() {
	k := r.kernel
	for l := range k.Loops {
		if r.facts.Loops[l].Endless {
			r.note(kernel.SeverityWarning, "endless-loop", k.Blocks[k.Loops[l].Header].First,
				"the loop "+k.Loops[l].Name+" never ends; the figures count "+counted(r.tripsOf(l), "trip", "trips")+" of it")
		}
	}
	r.Diagnostics = append(r.Diagnostics, slices.Concat(k.Diagnostics, r.notes, r.lint.Diagnostics)...)
	slices.SortStableFunc(r.Diagnostics, func(a, b kernel.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
}
