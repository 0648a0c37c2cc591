package reports

// The builds of a sweep of macros, fastest first.

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// rankedRows is how many builds a table shows, without Style.All.
const rankedRows = 20

// RankingsText writes a table of builds for each kernel and machine.
func RankingsText(w io.Writer, all *compare.Rankings, style Style) error {
	return newPrinter(w, style, false).rankings(all)
}

// RankingsMarkdown is RankingsText for a pull request.
func RankingsMarkdown(w io.Writer, all *compare.Rankings, style Style) error {
	return newPrinter(w, style, true).rankings(all)
}

func (p *printer) rankings(all *compare.Rankings) error {
	for i, r := range all.Rankings {
		if i > 0 {
			p.line()
		}
		p.ranking(r)
	}
	var failed []string
	for _, b := range all.Failed {
		name := b.File + " with " + b.Label()
		if b.Machine != "" {
			name += " on " + b.Machine
		}
		failed = append(failed, name+": "+errorLine(b.Error))
	}
	p.someItems("Could not be built or analyzed", "builds", failed)
	return p.Flush()
}

// errorLine picks the line of a compiler's log that gives the first error.
func errorLine(log string) string {
	lines := strings.Split(log, "\n")
	return lines[max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }), 0)]
}

func rankingAnswer(r *compare.Ranking) string {
	best, unit, lead := r.Builds[0], " µs expected", "Fastest: "
	if !r.ByTime {
		unit, lead = " cycles per wave expected", "Fewest cycles: "
	}
	answer := lead + best.Label() + ", " + basis(best.Basis).phrase(words.Figure(best.Time)) + unit
	var tied []string
	for _, b := range r.Builds {
		if b.Tied {
			tied = append(tied, b.Label())
		}
	}
	switch {
	case tied != nil:
		answer += "; " + words.AndMore(tied, 3) + words.Form(len(tied), " is", " are") + " within the noise of it"
	case len(r.Builds) > 1:
		answer += "; " + r.Builds[1].Label() + " takes " + words.Rough(100*(r.Builds[1].Ratio-1)) + "% longer"
	}
	if slices.ContainsFunc(r.Warnings, func(w compare.Remark) bool { return w.Kind == "work" }) {
		return "No build can be called the fastest, since they do different work."
	}
	if !r.ByTime {
		return answer + ". That ranks them only if a wave does the same work in each; --groups ranks whole dispatches."
	}
	return answer + "."
}

func (p *printer) ranking(r *compare.Ranking) {
	p.title(elide(cxxname.Short(r.Name), nameWidth) + " in " + r.File + " on " + r.Machine + ": " + words.Count(len(r.Builds), "build"))
	p.paragraph(rankingAnswer(r))
	p.listGap()
	for _, w := range r.Warnings {
		p.item("- ", "warning: "+w.Message, inkAlert)
	}
	unit := "cycles"
	if r.ByTime {
		unit = "µs"
	}
	g := &grid{columns: []column{
		{"build", wrapped}, {unit, numeric}, {"ratio", numeric}, {"limit", fixed}, {"best case", numeric}, {"groups", numeric}, {"size", numeric},
		{"waves", numeric}, {"VGPRs", numeric}, {"LDS", numeric}, {"scratch", numeric},
	}}
	var marks legend
	var assumed []string
	said := map[string]bool{}
	shown := firstUnlessAll(p, r.Builds, rankedRows)
	for _, b := range shown {
		k, f := b.Kernel, figuresOfBuild(r, b)
		g.add(b.Label(), marks.figure(b.Time, basis(b.Basis)), ratioText(b.Ratio), f.limit, words.Figure(f.best), f.groups, whole(k.Resources.GroupSize),
			words.Figure(k.Occupancy.WavesPerSIMD), whole(k.Resources.VGPRs), unlessZero(float64(k.Resources.LDSBytes)), unlessZero(float64(k.Resources.ScratchBytes)))
		for _, a := range k.Assumptions {
			// The memory level is no assumption of the expected time.
			if brief := cmp.Or(a.Brief, a.Message); a.Headline && a.Topic != "memory" && !said[brief] {
				assumed, said[brief] = append(assumed, compareAssumption(a)), true
			}
		}
	}
	p.spacedTable(g)
	p.dropped(len(r.Builds)-len(shown), "builds")
	p.paragraph(strings.TrimSpace("The best case has every access hit L1. " + marks.String()))
	p.someItems("Assumed", "assumptions", assumed)
}

type buildFigures struct {
	best          float64
	limit, groups string
}

func figuresOfBuild(r *compare.Ranking, b *compare.RankedBuild) buildFigures {
	switch k := b.Kernel; {
	case r.ByTime:
		return buildFigures{k.Expected.BestMicroseconds, k.Expected.Limit, groupsText(k.Dispatch.Groups)}
	case k.Expected != nil:
		return buildFigures{best: k.Expected.BestThroughput, limit: k.Expected.Bottleneck}
	default:
		return buildFigures{best: b.Time, limit: k.Regions[0].Bottleneck}
	}
}

// RankingsCSV writes a line for each build of each kernel, and one for each build that failed.
func RankingsCSV(w io.Writer, all *compare.Rankings) error {
	s := &sheet{out: csv.NewWriter(w)}
	for _, r := range all.Rankings {
		for i, b := range r.Builds {
			s.text("file", r.File)
			s.text("name", r.Name)
			s.text("machine", r.Machine)
			s.text("defines", b.Label())
			s.text("error", "")
			s.rankedBuild(r, b, i+1)
			s.end()
		}
	}
	for _, b := range all.Failed {
		s.text("file", b.File)
		s.text("name", "")
		s.text("machine", b.Machine)
		s.text("defines", b.Label())
		s.text("error", errorLine(b.Error))
		if start := len(s.cells); len(all.Rankings) > 0 { // the same columns, empty
			s.rankedBuild(all.Rankings[0], all.Rankings[0].Builds[0], 0)
			clear(s.cells[start:])
		}
		s.end()
	}
	s.out.Flush()
	return s.out.Error()
}

func (s *sheet) rankedBuild(r *compare.Ranking, b *compare.RankedBuild, rank int) {
	k, f := b.Kernel, figuresOfBuild(r, b)
	s.number("rank", float64(rank))
	s.numberIf(r.ByTime, "microseconds", b.Time)
	s.numberIf(!r.ByTime, "expected_cycles", b.Time)
	s.number("ratio", b.Ratio)
	s.flag("tied_with_fastest", b.Tied)
	s.text("limit", f.limit)
	s.text("groups", f.groups)
	s.number("group_size", float64(k.Resources.GroupSize))
	s.number("throughput_cycles", k.Regions[0].Throughput)
	s.number("waves_per_simd", k.Occupancy.WavesPerSIMD)
	s.number("vgprs", float64(k.Resources.VGPRs))
	s.number("lds_bytes", float64(k.Resources.LDSBytes))
	s.number("scratch_bytes", float64(k.Resources.ScratchBytes))
	s.text("warnings", joinRemarks(r.Warnings))
}
