package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
)

func sweptValue(e *compare.Entry) string { return e.Label[strings.LastIndex(e.Label, "=")+1:] }

func (p *printer) compareSweep(t *compare.Table) {
	for _, v := range t.Sweeps {
		own := v.Spans[v.OwnSpan]
		lead := fmt.Sprintf("%s has %s = %s and is bound by %s", elide(v.Machine, machineLabelWidth), v.Key,
			strings.TrimSpace(v.Own+" "+v.Unit), own.Bottleneck)
		switch {
		case len(v.Spans) == 1:
			p.paragraph(lead + ". That holds at every value tried, " + spanText(own) + ".")
			continue
		case own.From == own.To:
			p.paragraph(lead + ". That holds at no other value tried.")
		default:
			p.paragraph(lead + ". That holds " + spanText(own) + ".")
		}
		p.listGap()
		for i, s := range v.Spans {
			if i != v.OwnSpan {
				p.item("- ", "It is bound by "+s.Bottleneck+" "+spanText(s)+".", "")
			}
		}
	}
	if r := t.Entries[0].Kernel.Headline(); r.Kind != analysis.KernelRegion {
		p.paragraph("Cycles are for one " + passNoun(r) + " of " + elide(r.Name, nameWidth) + "; the chip's rate is for the whole kernel.")
	}
	scale, prefix := rateUnit(t)
	g := &grid{columns: []column{
		{"machine", elided}, {"value", numeric}, {"waves", numeric}, {"latency", numeric}, {"throughput", numeric}, {"ratio", numeric},
		{"bottleneck", fixed}, {prefix + " waves/s", numeric}, {"ratio", numeric}, {"expected us", numeric},
	}}
	var marks legend
	for _, e := range t.Entries {
		k, r := e.Kernel, e.Kernel.Headline()
		machine := e.Label[:max(strings.LastIndex(e.Label, " "), 0)]
		g.add(machine, sweptValue(e), words.Figure(k.Occupancy.WavesPerSIMD), marks.figure(r.Latency, basisOf(r).exact()), marks.figure(r.Throughput, basisOf(r)),
			cycleRatioCell(t, e), r.Bottleneck, marks.rate(k, scale), rateRatioCell(t, e), expectedMicroseconds(k))
	}
	p.spacedTable(g)
	p.paragraph(marks.String())
	k, key := t.Entries[0].Kernel, t.Sweeps[0].Key
	if level, ok := strings.CutPrefix(key, "latency."); ok && slices.Contains([]string{"l1", "l2", "dram"}, level) && level != k.Memory {
		p.blankLine()
		p.paragraph("Vector memory is served from " + k.Memory + " here; --memory " + level + " makes every access feel " + key + ".")
	}
}

func spanText(s compare.Span) string {
	cycles := words.Figure(s.FromCycles)
	if to := words.Figure(s.ToCycles); to != cycles {
		cycles += " to " + to
	}
	b := estimatedIf(s.Estimated)
	b.AtLeast = s.AtLeast
	if cycles = b.phrase(cycles); s.From == s.To {
		return "at " + s.From + " (" + cycles + " cycles)"
	}
	return "from " + s.From + " to " + s.To + " (" + cycles + " cycles)"
}

func expectedMicroseconds(k *analysis.Kernel) string {
	if k.Expected == nil || k.Expected.ExpectedDispatch == nil {
		return ""
	}
	return basisOf(k.Regions[0]).cell(words.Figure(k.Expected.Microseconds))
}
