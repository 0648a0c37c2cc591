package analysis

// How well a region feeds the matrix unit, and where the unit's idle time goes.

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// A MatrixUse says how busy a SIMD's matrix unit is in a region's steady state.
type MatrixUse struct {
	// Efficiency is the unit's busy time over the region's throughput, from 0 to 1.
	Efficiency float64 `json:"efficiency"`
	// TFLOPS is the whole chip's rate at its top clock. A multiply-add counts as two.
	TFLOPS float64 `json:"tflops"`
	// Idle is the rest of the throughput.
	Idle float64 `json:"idle_cycles"`
	// Causes splits Idle by kind, and Gaps gives its largest parts by place. Both are largest
	// first, and empty where the region was not scheduled.
	Causes []Share     `json:"idle_causes,omitempty"`
	Gaps   []MatrixGap `json:"gaps,omitempty"`
}

// A MatrixGap is a run of instructions at which the waves stand while the matrix unit is idle.
type MatrixGap struct {
	Cause     string  `json:"cause"`
	FirstLine int     `json:"first_line"`
	LastLine  int     `json:"last_line"`
	Cycles    float64 `json:"cycles"` // in one pass
}

// The causes of a MatrixGap.
const (
	GapMemoryWait = "memory-wait"   // a wait for vector memory
	GapLDSWait    = "lds-wait"      // a wait for LDS or scalar loads
	GapBarrier    = "barrier"       // all of the SIMD's waves wait for those of other SIMDs
	GapConflict   = "bank-conflict" // the issue of, or wait for, LDS accesses that conflict
	GapLDS        = "lds"           // the issue of LDS accesses
	GapMemory     = "vmem"          // the issue of vector memory accesses
	GapVALU       = "valu"          // vector arithmetic
	GapOther      = "other"         // scalar work, branches, s_nop
)

// MatrixRegion returns the region by which to judge the use of the matrix unit, or nil if
// the headline has no matrix work. It is the focus if the user chose one. Otherwise it is
// the innermost loop that does most of the kernel's matrix work, or else the kernel.
func (k *Kernel) MatrixRegion() *Region {
	hot := k.Headline()
	if hot.Matrix == nil {
		return nil
	}
	if k.Focus > 0 {
		return hot
	}
	work := func(r *Region) float64 { return r.Matrix.Efficiency * r.Throughput }
	half := work(hot) / 2
	for _, r := range k.Regions { // each comes before those that it holds
		if r.Loop != nil && r.Matrix != nil && r.Passes*work(r) > half {
			hot = r
		}
	}
	return hot
}

const mostGaps = 8

func describeMatrix(s *study, m *timing.Measure, steady *timing.Steady) *MatrixUse {
	busy, machine := m.Work.Pressure.Busy(model.Matrix), s.setup.machine
	if busy == 0 {
		return nil
	}
	passesPerMicrosecond := float64(machine.Chip.ComputeUnits*machine.Unit.SIMDs) * float64(machine.Chip.ClockMHz) / steady.Cycles
	idle := steady.Cycles - busy
	out := &MatrixUse{
		Efficiency: math.Round(busy/steady.Cycles*1e4) / 1e4, Idle: words.Round(idle),
		TFLOPS: words.Round(m.Work.Pressure.MatrixFlops() * passesPerMicrosecond / 1e6),
	}
	if steady.MatrixIdle == nil || out.Idle == 0 {
		return out
	}
	gaps, total := findGaps(s.fn, m, steady.MatrixIdle)
	for i := range gaps {
		gap := &gaps[i]
		gap.Cycles *= idle / total // the sample may have had fewer trips
		at := slices.IndexFunc(out.Causes, func(c Share) bool { return c.Name == gap.Cause })
		if at < 0 {
			at, out.Causes = len(out.Causes), append(out.Causes, Share{Name: gap.Cause})
		}
		out.Causes[at].Cycles, gap.Cycles = out.Causes[at].Cycles+gap.Cycles, words.Round(gap.Cycles)
	}
	for i := range out.Causes {
		out.Causes[i].Cycles = words.Round(out.Causes[i].Cycles)
	}
	sortShares(out.Causes)
	slices.SortStableFunc(gaps, func(a, b MatrixGap) int { return cmp.Compare(b.Cycles, a.Cycles) })
	out.Gaps = slices.Clone(gaps[:min(len(gaps), mostGaps)])
	return out
}

// findGaps joins neighbouring rows whose idle time has one cause.
func findGaps(fn *function, m *timing.Measure, idleByRow []float64) (gaps []MatrixGap, total float64) {
	row, open := 0, false
	for _, b := range m.Pass.InCodeOrder() {
		for i := b.First; i < b.End; i, row = i+1, row+1 {
			cycles := idleByRow[row] * b.Runs
			if !(cycles > 0) {
				open = false
				continue
			}
			if cause := gapCause(fn, &m.Lone, i); !open || gaps[len(gaps)-1].Cause != cause {
				gaps = append(gaps, MatrixGap{Cause: cause, FirstLine: fn.line(i)})
			}
			last := &gaps[len(gaps)-1]
			last.LastLine, last.Cycles, total, open = fn.line(i), last.Cycles+cycles, total+cycles, true
		}
	}
	return gaps, total
}

// gapCause names what a wave does at an instruction.
func gapCause(fn *function, lone *timing.Lone, index int) string {
	switch cost := fn.timed.Cost(index); {
	case cost.Flags&model.Barrier != 0:
		return GapBarrier
	case cost.Flags&model.Waits != 0:
		return waitCause(fn, lone, index)
	case cost.Category == model.IssueVMEM:
		return GapMemory
	case cost.Category == model.IssueVector:
		return GapVALU
	case cost.Category != model.IssueLDS:
		return GapOther
	case conflicts(fn, index):
		return GapConflict
	}
	return GapLDS
}

// waitCause goes by what a lone wave waits longest for there, and else by the wait's counters.
func waitCause(fn *function, lone *timing.Lone, index int) string {
	longest := timing.Stall{Reason: timing.Reason(sched.LGKMCnt), Blame: kernel.None}
	if fn.timed.Cost(index).Wait[isa.VMCnt] != model.NoWait {
		longest.Reason = timing.Reason(sched.VMCnt)
	}
	from := sort.Search(len(lone.Stalls), func(i int) bool { return int(lone.Stalls[i].Index) >= index })
	for _, stall := range lone.Stalls[from:] {
		if int(stall.Index) != index {
			break
		}
		if stall.Reason.IsWait() && stall.Cycles > longest.Cycles {
			longest = stall
		}
	}
	switch {
	case sched.Reason(longest.Reason) != sched.LGKMCnt:
		return GapMemoryWait
	case longest.Blame != kernel.None && conflicts(fn, int(longest.Blame)):
		return GapConflict
	}
	return GapLDSWait
}

func conflicts(fn *function, index int) bool {
	access := fn.timed.Listing().AccessAt(index)
	return access != nil && access.WorstWays() > 1
}
