package reports

// How well the matrix unit is fed, and where its idle time goes.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
)

// gapTitles say in words what the waves do while the matrix unit is idle.
var gapTitles = map[string]string{
	analysis.GapMemoryWait: "waiting for vector memory",
	analysis.GapLDSWait:    "waiting for LDS or scalar loads",
	analysis.GapBarrier:    "at a barrier, for the waves of other SIMDs",
	analysis.GapConflict:   "held by LDS bank conflicts",
	analysis.GapLDS:        "issuing LDS accesses",
	analysis.GapMemory:     "issuing vector memory accesses",
	analysis.GapVALU:       "doing vector arithmetic",
	analysis.GapOther:      "doing scalar work, branches or s_nop",
}

// efficiency and tflops spell the figures of a region that has a Matrix. Both are rates.
func efficiency(r *analysis.Region) string { return percent(r.Matrix.Efficiency, 1) }
func tflops(r *analysis.Region) string     { return words.Figure(r.Matrix.TFLOPS) }

// efficiencyCell is empty for a region with no matrix work.
func efficiencyCell(r *analysis.Region) string {
	if r == nil || r.Matrix == nil {
		return ""
	}
	return basisOf(r).rateCell(efficiency(r))
}

// matrixFacts lead the figures of the headline.
func (r *kernelReport) matrixFacts() {
	hot := r.k.MatrixRegion()
	if hot == nil {
		return
	}
	b := basisOf(hot)
	s := b.ratePhrase(efficiency(hot)) + " efficiency and " + tflops(hot) + " TFLOPS in " + regionName(hot)
	if f := r.focus; f != hot && f.Matrix != nil {
		s += "; " + basisOf(f).ratePhrase(efficiency(f)) + " and " + tflops(f) + " in " + regionName(f)
	}
	r.fact("Matrix", s, inkBold)
	if hot.Matrix.Idle == 0 {
		return
	}
	s = b.phrase(words.Figure(hot.Matrix.Idle)) + " of " + words.CountFigure(hot.Throughput, "cycle") + " per " + passNoun(hot)
	const mostCauses = 4
	var causes []string
	for _, c := range hot.Matrix.Causes[:min(len(hot.Matrix.Causes), mostCauses)] {
		causes = append(causes, c.Name+" "+percent(c.Cycles, hot.Matrix.Idle))
	}
	if causes != nil {
		s += ": " + strings.Join(causes, ", ")
	}
	r.fact("Matrix idle", s, "")
}

func (r *kernelReport) matrixGaps() {
	hot := r.k.MatrixRegion()
	if hot == nil || len(hot.Matrix.Gaps) == 0 || r.most.matrixGaps == 0 {
		return
	}
	use := hot.Matrix
	r.heading("Idle matrix cycles", "Where the waves stand while the unit idles, per "+passNoun(hot)+" in "+regionName(hot)+
		". Efficiency is its busy share of the time; TFLOPS is the chip's at its top clock.")
	g := grid{columns: []column{{"Lines", elided}, {"Source", elided}, {"Cause", fixed}, {"Cycles", numeric}, {"Share", numeric}, {"What the waves do", wrapped}}}
	rest := use.Idle
	for _, gap := range use.Gaps[:min(len(use.Gaps), r.most.matrixGaps)] {
		g.add(lineRange(gap.FirstLine, gap.LastLine), sourceList(r.sourcesOf(gap.FirstLine, gap.LastLine)), gap.Cause, words.Figure(gap.Cycles), percent(gap.Cycles, use.Idle), gapTitles[gap.Cause])
		rest -= gap.Cycles
	}
	if rest >= use.Idle/100 {
		g.add("", "", "", words.Figure(rest), percent(rest, use.Idle), "at other places, each with less")
	}
	r.table(&g)
}

// diffMatrix says how the matrix unit's use changed, and which causes of its idle time moved most.
func (p *printer) diffMatrix(m *compare.MatrixChange) {
	if m == nil {
		return
	}
	share := func(c compare.Change) string { return oldToNew(percent(c.Old, 1), percent(c.New, 1)) }
	place := "the whole kernel"
	if m.OldRegion+m.NewRegion != "" {
		place = oldToNew(elide(cmp.Or(m.OldRegion, "the kernel"), nameWidth), elide(cmp.Or(m.NewRegion, "the kernel"), nameWidth))
	}
	s := "Matrix efficiency in " + place + ": " + share(m.Efficiency) + ", or " + oldToNew(words.Figure(m.TFLOPS.Old), words.Figure(m.TFLOPS.New)) + " TFLOPS"
	if m.Estimated {
		s += ", by an estimate"
	}
	var moved []string
	for _, c := range slices.DeleteFunc(slices.Clone(m.Idle), func(c compare.IdleChange) bool { return max(c.New-c.Old, c.Old-c.New) < 0.01 }) {
		moved = append(moved, c.Cause+" "+share(c.Change))
	}
	if moved != nil {
		s += ". Idle time, as a share of the cycles: " + strings.Join(moved, ", ")
	}
	p.paragraph(s + ".")
}
