package reports

// The part of a diff in which each side has its own dispatch.

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
)

// worthSaying is the factor from which a change in the waves' own work stands beside a verdict that hides it.
const worthSaying = 1.2

func timeText(t *compare.TimeChange) string {
	c := t.Microseconds
	return oldToNew(basis(t.OldBasis).phrase(words.Figure(c.Old)), basis(t.NewBasis).phrase(words.Figure(c.New))) + " µs"
}

func groupsText(groups [3]int) string {
	n := len(groups)
	for n > 1 && groups[n-1] <= 1 {
		n--
	}
	return joinInts(groups[:n], "x")
}

// diffTime gives the verdict by the expected time, and then leads over to the cycles of a wave.
func (p *printer) diffTime(pair *compare.Pair) {
	t := pair.Time
	c, doubt := t.Microseconds, verdictDoubt(pair, t.OldBasis, t.NewBasis)
	if pair.WorkDiffers() {
		doubt = ", for different work" + doubt
	}
	times := timeText(t) + " expected for " + oldToNew(groupsText(t.OldGroups), groupsText(t.NewGroups)) + " groups"
	change := diffPercent(c)
	var answer string
	switch c.Verdict {
	case compare.Same:
		answer = "The same time" + doubt + ": " + times + "."
	case compare.Noise:
		answer = "Within the noise" + doubt + ": " + times + " (" + change + "; the noise is ± " + words.Figure(t.Noise) + " µs)."
	default:
		if speed := words.Speed(c.Old, c.New); max(c.Old, c.New) >= 1.5*min(c.Old, c.New) {
			change += ", " + speed
		}
		answer = map[compare.Verdict]string{compare.Helped: "Faster", compare.Hurt: "Slower"}[c.Verdict] + doubt + ": " + times + " (" + change + ")."
	}
	if t.Memory == "l1" && t.Cycles.Verdict != c.Verdict && !pair.WorkDiffers() && max(t.Cycles.Old, t.Cycles.New) >= worthSaying*min(t.Cycles.Old, t.Cycles.New) {
		answer += " Where all loads hit, the new code is " + words.Speed(t.Cycles.Old, t.Cycles.New) + " for the same data."
	}
	p.paragraph(answer + assumedTripsText(pair))
	p.diffCauses(t.Causes)
	p.blankLine()
	level := "If every load finds its data in " + strings.ToUpper(t.Memory)
	if t.Memory == "auto" {
		level = "Under the cache model"
	}
	p.paragraph(fmt.Sprintf("%s, the new code's waves together are %s: %s waves of %s cycles.",
		level, words.Speed(t.Cycles.Old, t.Cycles.New), changeText(t.Waves), throughputText(pair.Headline)))
}

func addTimeRows(g *grid, t *compare.TimeChange, marks *legend) {
	if t == nil {
		return
	}
	old, now := basis(t.OldBasis), basis(t.NewBasis)
	c := t.Microseconds
	g.add("expected µs", marks.figure(c.Old, old), marks.figure(c.New, now), old.and(now).cell(diffPercent(c)), diffVerdict(c))
	g.add("best-case µs", marks.figure(t.Best.Old, old), marks.figure(t.Best.New, now), old.and(now).cell(diffPercent(t.Best)), "")
	g.add("DRAM traffic", words.Bytes(t.DRAMBytes.Old), words.Bytes(t.DRAMBytes.New), diffPercent(t.DRAMBytes), "")
}
