package advice

import (
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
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
	Group        timing.Group
	Function     *timing.Function // of the focus's slowest waves
	Focus, Whole Region
	Load         sched.Load

	Usage occupancy.Usage
	// NextStep is the way to more waves; nil if there is none, or the user has set the waves.
	NextStep  *occupancy.Step
	Facts     *lanes.Facts
	WaitEdits []lint.Edit

	Budget *timing.Budget // for scheduling the changes
	// TimeAll lifts the limit on how many changes of one kind are measured.
	TimeAll bool
}

// A Region is a part of the kernel as it stands.
type Region struct {
	Name       string
	First, End int     // in the kernel's code
	Passes     float64 // in one pass through the kernel
	Measure    *timing.Measure
	Cycles     float64 // its throughput
}

// A Note is a remark on an instruction that does not depend on the advice being shown.
type Note struct {
	Code    diag.Code
	Index   int
	Message string
}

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

func (s *Subject) line(index int) int { return int(s.Kernel.Code[index].Line) }

// measure times the focus with a change.
func (s *Subject) measure(change timing.Change) *timing.Measure {
	return s.Group.MeasureChanged(s.Focus.Measure.Pass, change)
}

// editAll proposes one edit to each instruction that the focus runs and for which edit
// returns true. The edit starts as the instruction itself. With none, it returns false.
func (s *Subject) editAll(edit func(e *timing.Edit) bool) (p proposal, ok bool) {
	var change timing.Change
	var e timing.Edit
	for _, b := range s.Focus.Measure.Pass.InCodeOrder() {
		for i := b.First; i < b.End && b.Runs > 0; i++ {
			if e = (timing.Edit{Index: i, Inst: s.Kernel.Code[i].Inst}); edit(&e) {
				change.Edits, p.lines = append(change.Edits, e), append(p.lines, s.line(i))
			}
		}
	}
	if len(change.Edits) == 0 {
		return p, false
	}
	p.measure, p.load = s.measure(change), s.Load
	return p, true
}
