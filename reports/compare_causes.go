package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
)

func (p *printer) compareAnswer(t *compare.Table) {
	first := t.Entries[0]
	byRate := func(a, b *compare.Entry) int { return cmp.Compare(a.RateRatio, b.RateRatio) }
	fastest, slowest := slices.MaxFunc(t.Entries, byRate), slices.MinFunc(t.Entries, byRate)
	if expectedUnit(t) == "microseconds" && len(t.Entries) > 1 {
		byTime := func(a, b *compare.Entry) int {
			return cmp.Compare(a.Kernel.Expected.Microseconds, b.Kernel.Expected.Microseconds)
		}
		least, most := slices.MinFunc(t.Entries, byTime), slices.MaxFunc(t.Entries, byTime)
		if byTime(least, most) != 0 {
			p.paragraph(fmt.Sprintf("The dispatch is expected to take from %s on %s to %s on %s. The ratios below are for --memory %s, with no launch cost.",
				microseconds(least.Kernel.Expected.Microseconds), machineLabel(least), microseconds(most.Kernel.Expected.Microseconds), machineLabel(most), first.Kernel.Memory))
		}
	}
	switch {
	case len(t.Entries) == 1:
	case fastest.RateRatio == slowest.RateRatio:
		p.paragraph("Every whole chip runs it at the same rate.")
	case fastest == first:
		p.paragraph(fmt.Sprintf("%s is fastest as a whole chip; the slowest, %s, has %s its rate.",
			machineLabel(first), machineLabel(slowest), ratioText(slowest.RateRatio)))
	default:
		p.paragraph(fmt.Sprintf("%s is fastest as a whole chip, with %s the rate of %s.",
			machineLabel(fastest), ratioText(fastest.RateRatio), machineLabel(first)))
	}
	far := slices.MaxFunc(t.Entries, func(a, b *compare.Entry) int {
		return cmp.Compare(distanceFromOne(a.CycleRatio), distanceFromOne(b.CycleRatio))
	})
	if causes := realCauses(far); len(causes) > 0 && !far.WithinNoise && distanceFromOne(far.CycleRatio) >= 0.01 {
		c := slices.MaxFunc(causes, func(a, b compare.Cause) int { return cmp.Compare(a.CycleShare, b.CycleShare) })
		part := "the chief cause"
		if c.CycleShare <= 1 {
			part = gapShare(c.CycleShare, 0) + " of that gap"
		}
		p.paragraph(fmt.Sprintf("%s takes %s the cycles; %s is the %s: %s.", machineLabel(far), ratioText(far.CycleRatio), part, c.Name, c.Detail))
	}
	var marks legend
	for _, e := range t.Entries {
		marks.note(basisOf(e.Kernel.Regions[0]))
		marks.note(basisOf(e.Kernel.Headline()))
	}
	if marks.atLeast {
		p.paragraph("A call could not be timed, so the cycles are lower bounds and their ratios prove nothing.")
	}
	if marks.estimated {
		p.paragraph("The ratios and causes come from an estimate from the bounds; --full schedules it.")
	}
	var others, launchBound []string
	for _, e := range t.Entries {
		if e.LaunchBound {
			launchBound = append(launchBound, machineLabel(e))
		}
		if e.CodeDiffers {
			others = append(others, machineLabel(e))
		}
	}
	if len(launchBound) > 0 {
		p.paragraph("The kernel is so short that starting waves, and not running them, limits the rate of " + strings.Join(launchBound, ", ") + ".")
	}
	switch {
	case len(others) > 0:
		p.paragraph("The source was compiled for each chip. The code for " + strings.Join(others, ", ") + " differs from that for " + machineLabel(first) + ".")
	case t.Compiled && len(t.Entries) > 1:
		p.paragraph("The source was compiled for each chip, and gave the same code.")
	}
	if r := first.Kernel.Headline(); r.Kind != analysis.KernelRegion {
		p.paragraph("Cycles are for one " + passNoun(r) + " of " + elide(r.Name, nameWidth) + "; the chip's rate is for the whole kernel.")
	}
}

// realCauses leaves out the noise.
func realCauses(e *compare.Entry) []compare.Cause {
	return slices.DeleteFunc(slices.Clone(e.Causes), func(c compare.Cause) bool { return c.Name == compare.NoiseCause })
}

func signedFigure(x float64) string {
	if x > 0 {
		return "+" + words.Figure(x)
	}
	return unlessZero(x)
}

// gapShare leaves out the share of a gap too small to divide.
func gapShare(share, ratio float64) string {
	switch {
	case share == 0 || math.Abs(ratio-1) < 0.01:
		return ""
	case math.Abs(share) < 0.005:
		return "0%"
	}
	return words.Figure(math.Round(100*share)) + "%"
}

func (p *printer) compareCauses(t *compare.Table) {
	first := t.Entries[0]
	explained := false
	for _, e := range t.Entries[1:] {
		title := machineLabel(e) + " against " + machineLabel(first)
		causes := slices.DeleteFunc(slices.Clone(e.Causes), func(c compare.Cause) bool {
			const unseen = 0.001
			return math.Abs(c.RateFactor-1) < unseen && math.Abs(c.Cycles) < unseen*first.Kernel.Headline().Throughput
		})
		if len(causes) == 0 {
			p.heading(title, "No figure that differs makes a difference to this kernel.")
			continue
		}
		if causes[0].Name == compare.NoiseCause {
			p.heading(title, "No cause was found: no figure that differs makes more difference than the noise.")
			continue
		}
		cycles := ratioText(e.CycleRatio) + " the cycles"
		if e.CycleRatio == 1 {
			cycles = "The same cycles"
		} else if e.WithinNoise {
			cycles = "The same cycles within the noise"
		}
		p.heading(title, cycles+", and "+ratioText(e.RateRatio)+" the whole chip's rate.")
		g := &grid{columns: []column{
			{"cause", fixed}, {"cycles", numeric}, {"of gap", numeric}, {"rate", numeric}, {"of gap", numeric}, {"what differs", wrapped},
		}}
		// Where large causes cancel, their shares of the small gap that is left would only confuse.
		cycleRatio, rateRatio := e.CycleRatio, e.RateRatio
		for _, c := range causes {
			if math.Abs(c.CycleShare) > 2 {
				cycleRatio = 1
			}
			if math.Abs(c.RateShare) > 2 {
				rateRatio = 1
			}
		}
		for _, c := range causes {
			detail := c.Detail
			if len(c.Opcodes) > 0 {
				detail += " (" + words.AndMore(c.Opcodes, 3) + ")"
			}
			g.add(c.Name, signedFigure(c.Cycles), gapShare(c.CycleShare, cycleRatio),
				ratioText(c.RateFactor), gapShare(c.RateShare, rateRatio), detail)
		}
		p.table(g)
		explained = true
	}
	if explained {
		p.blankLine()
		p.paragraph("Each cause was swapped and the kernel analyzed again. Cycles add up to the gap, and rates multiply to the ratio; a negative share works against the gap.")
	}
}
