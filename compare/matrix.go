package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
)

// A MatrixChange sets side by side the regions that do the two versions' matrix work. Its
// figures are shares and rates, so the regions need not match, as after unrolling.
type MatrixChange struct {
	// OldRegion and NewRegion are "" for the whole kernel, and for a side with no matrix work.
	OldRegion  string `json:"old_region"`
	NewRegion  string `json:"new_region"`
	Efficiency Change `json:"efficiency"`
	TFLOPS     Change `json:"tflops"`
	// Estimated says that a side's throughput is from the bounds.
	Estimated bool `json:"estimated,omitempty"`
	// Idle has the largest change first. It is empty unless both sides know their causes.
	Idle []IdleChange `json:"idle_causes,omitempty"`
}

// An IdleChange is the share of the throughput for which one cause idles the matrix unit.
type IdleChange struct {
	Cause string `json:"cause"`
	Change
}

// matrixChange is nil if neither version has matrix work.
func matrixChange(old, now *digest) *MatrixChange {
	none := &analysis.Region{Kind: analysis.KernelRegion, Matrix: &analysis.MatrixUse{Idle: 1}}
	before, after := cmp.Or(old.MatrixRegion(), none), cmp.Or(now.MatrixRegion(), none)
	if before == after {
		return nil
	}
	name := func(r *analysis.Region) string {
		if r.Kind == analysis.KernelRegion {
			return ""
		}
		return r.Name
	}
	noise := math.Hypot(ratio(errorOf(before), before.Throughput), ratio(errorOf(after), after.Throughput))
	rate := func(old, now float64) Change {
		c := (&metric{moreIsGood: true}).judge(old, now)
		if c.Verdict != Same && math.Abs(now-old) <= noise*old {
			c.Verdict = Noise
		}
		return c
	}
	m := &MatrixChange{
		OldRegion: name(before), NewRegion: name(after), Estimated: before.Method == analysis.Bounded || after.Method == analysis.Bounded,
		Efficiency: rate(before.Matrix.Efficiency, after.Matrix.Efficiency), TFLOPS: rate(before.Matrix.TFLOPS, after.Matrix.TFLOPS),
	}
	explained := func(r *analysis.Region) bool { return r.Matrix.Idle == 0 || len(r.Matrix.Causes) > 0 }
	if !explained(before) || !explained(after) {
		return m
	}
	for _, cause := range slices.Concat(before.Matrix.Causes, after.Matrix.Causes) {
		share := func(r *analysis.Region) float64 {
			return round(ratio(shareOf(r.Matrix.Causes, cause.Name), r.Throughput))
		}
		if !slices.ContainsFunc(m.Idle, func(c IdleChange) bool { return c.Cause == cause.Name }) {
			m.Idle = append(m.Idle, IdleChange{cause.Name, change(share(before), share(after))})
		}
	}
	slices.SortStableFunc(m.Idle, func(a, b IdleChange) int { return cmp.Compare(math.Abs(b.New-b.Old), math.Abs(a.New-a.Old)) })
	return m
}
