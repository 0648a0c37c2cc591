package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// The entries of a diff's lists, without Style.All.
const (
	diffMovers = 5
	diffPlaces = 10
)

func (p *printer) diffTotals(d *compare.Diff) {
	noise, others := 0, 0
	for _, pair := range d.Pairs {
		switch pair.Verdict {
		case compare.Noise:
			noise++
		case compare.Same:
			others++
		}
	}
	title := fmt.Sprintf("%s in both versions: %s helped, %s hurt, %s the same",
		words.CountFigure(float64(len(d.Pairs)), "kernel"), whole(len(d.Helped)), whole(len(d.Hurt)), whole(others))
	if len(d.Pairs) == 0 {
		title = "No kernel is in both versions, by file and name"
	}
	for _, part := range []struct {
		n    int
		what string
	}{{noise, "within the noise"}, {len(d.Added), "added"}, {len(d.Removed), "removed"}} {
		if part.n > 0 {
			title += ", " + whole(part.n) + " " + part.what
		}
	}
	p.title(title)
	p.diffSides(d.Old, d.New)
	if len(d.Pairs) == 0 {
		return
	}
	g := &grid{columns: []column{
		{"total", fixed}, {"old", numeric}, {"new", numeric}, {"change", numeric},
		{"affected only", numeric}, {"change", numeric}, {"helped", numeric}, {"hurt", numeric},
	}}
	if c := d.Microseconds; c != nil {
		g.add("expected µs", words.Figure(c.Old), words.Figure(c.New), diffPercent(*c), "", "", "", "")
	}
	leftOut := 0
	for _, t := range d.Totals {
		leftOut = max(leftOut, t.LeftOut)
		if t.All.Old == 0 && t.All.New == 0 && t.Key != "scratch_bytes" {
			continue
		}
		affected := ""
		if t.Helped+t.Hurt > 0 {
			affected = words.Figure(t.Affected.Old) + " -> " + words.Figure(t.Affected.New)
		}
		g.add(t.Label, words.Figure(t.All.Old), words.Figure(t.All.New), diffPercent(t.All), affected, diffPercent(t.Affected),
			unlessZero(float64(t.Helped)), unlessZero(float64(t.Hurt)))
	}
	p.table(g)
	if leftOut > 0 {
		p.paragraph("The totals of cycles leave out " + words.CountFigure(float64(leftOut), "kernel") + " in which loops with assumed trips changed.")
	}
	p.diffDoubts(d)
	p.diffAssumptions(d)
}

// diffDoubts counts the kernels whose cycles were not scheduled in full.
func (p *printer) diffDoubts(d *compare.Diff) {
	var estimated, atLeast, timed, assumed float64
	for _, pair := range d.Pairs {
		if pair.Time != nil {
			timed++
		}
		if len(pair.AssumedTrips) > 0 {
			assumed++
		}
		old, now := basis(pair.Headline.OldBasis), basis(pair.Headline.NewBasis)
		if old.and(now).estimated() {
			estimated++
		}
		if old.AtLeast || now.AtLeast {
			atLeast++
		}
	}
	if timed > 0 {
		p.paragraph("The expected time of the dispatch decides the verdict of " + words.CountFigure(timed, "kernel") + ".")
	}
	if assumed > 0 {
		p.paragraph("Trips are assumed in " + words.CountFigure(assumed, "kernel") + " with changed code; --details names the loops.")
	}
	if estimated > 0 {
		p.paragraph("The cycles and verdicts of " + words.CountFigure(estimated, "kernel") + " are estimates from the bounds; --full schedules them.")
	}
	if atLeast > 0 {
		p.paragraph("The cycles of " + words.CountFigure(atLeast, "kernel") + " are lower bounds, which leave out a call that could not be timed.")
	}
}

// diffAssumptions counts the kernels whose cycles rest on each kind of assumption.
func (p *printer) diffAssumptions(d *compare.Diff) {
	var topics []string
	counts := map[string]int{}
	for _, pair := range d.Pairs {
		for i, a := range pair.Assumptions {
			if slices.ContainsFunc(pair.Assumptions[:i], func(b analysis.Assumption) bool { return b.Topic == a.Topic }) {
				continue
			}
			if counts[a.Topic]++; counts[a.Topic] == 1 {
				topics = append(topics, a.Topic)
			}
		}
	}
	slices.SortStableFunc(topics, func(a, b string) int { return counts[b] - counts[a] })
	for i, topic := range topics {
		topics[i] = topic + " " + whole(counts[topic])
	}
	if len(topics) > 0 {
		p.paragraph("Kernels with an assumption, which --details states: " + strings.Join(topics, ", ") + ".")
	}
}

func (p *printer) diffMovers(d *compare.Diff) {
	var spilling, warned []int
	for i, pair := range d.Pairs {
		if slices.ContainsFunc(pair.Metrics[:3], func(m compare.Metric) bool { return m.Verdict == compare.Hurt }) {
			spilling = append(spilling, i)
		}
		if len(pair.Warnings) > 0 {
			warned = append(warned, i)
		}
	}
	p.diffList(d, "More spills or scratch", spilling)
	p.diffList(d, "Hurt most", d.Hurt)
	p.diffList(d, "Helped most", d.Helped)
	p.diffWarnings(d, warned)
}

func diffPlace(k compare.Place) string {
	return elide(cxxname.Short(k.Name), nameWidth) + " in " + k.File
}

func (p *printer) diffList(d *compare.Diff, title string, pairs []int) {
	if len(pairs) == 0 {
		return
	}
	p.heading(title, "")
	p.listGap()
	shown, indent := firstUnlessAll(p, pairs, diffMovers), "  "
	if p.markdown {
		indent = "  - "
	}
	for _, i := range shown {
		pair := d.Pairs[i]
		c, change := pair.Judged(), throughputText(pair.Headline)+" cycles"
		if pair.Time != nil {
			change = timeText(pair.Time)
		}
		if c.Verdict != compare.Same {
			change = diffPercent(c) + ", " + change
		}
		p.item("- ", diffPlace(pair.New)+": "+change, "")
		causes := remarkTexts(pair.Causes)
		switch first := pair.FirstCause(); {
		case first == "":
		case len(causes) > 1 && pair.Causes[0].Kind == "spills" && first == causes[0]:
			p.item(indent, first, "")
			p.item(indent, causes[1], "")
		default:
			p.item(indent, first, "")
		}
		if pair.WorkDiffers() {
			p.item(indent, "warning: the work differs, so this may mislead", inkAlert)
		}
		if pair.Guessed {
			p.item(indent, "warning: loops with assumed trips changed, so the cycles may mislead", inkAlert)
		} else if len(pair.AssumedTrips) > 0 {
			p.item(indent, "with assumed trips for "+words.AndMore(pair.AssumedTrips, 3), "")
		}
		p.diffCommand(indent, pair.Command)
	}
	p.dropped(len(pairs)-len(shown), "kernels")
}

// diffCommand writes a command so that it can be pasted. One with a
// character that cannot be shown would not work, and is left out.
func (p *printer) diffCommand(indent, command string) {
	switch {
	case command == "" || printable(command) != command:
	case p.markdown:
		fence := "`"
		for strings.Contains(command, fence) {
			fence += "`"
		}
		p.line(indent, fence, " ", command, " ", fence)
	default:
		for _, line := range shellLines(command, pageWidth-len(indent)) {
			p.line(indent, p.paint(inkFaint, line))
		}
	}
}

// shellLines breaks a shell command between words, with a backslash at each break.
func shellLines(command string, width int) (lines []string) {
	const mark = ` \`
	start, space, quoted := 0, 0, false
	for i := 0; i <= len(command); i++ {
		switch {
		case i == len(command) || command[i] == ' ' && !quoted:
			if space > start && displayWidth(command[start:i])+len(mark) > width {
				lines, start = append(lines, command[start:space]+mark), space
			}
			space = i
		case command[i] == '\'':
			quoted = !quoted
		case command[i] == '\\' && !quoted:
			i++
		}
	}
	return append(lines, command[start:])
}

// diffWarnings gives once a warning that several kernels share.
func (p *printer) diffWarnings(d *compare.Diff, pairs []int) {
	var messages []string
	kernels := map[string][]compare.Place{}
	for _, i := range pairs {
		for _, w := range d.Pairs[i].Warnings {
			if kernels[w.Message] == nil {
				messages = append(messages, w.Message)
			}
			kernels[w.Message] = append(kernels[w.Message], d.Pairs[i].New)
		}
	}
	if len(messages) == 0 {
		return
	}
	slices.SortStableFunc(messages, func(a, b string) int { return len(kernels[b]) - len(kernels[a]) })
	p.heading("Warnings", "")
	p.listGap()
	shown := firstUnlessAll(p, messages, diffPlaces)
	for _, message := range shown {
		who := diffPlace(kernels[message][0])
		if n := len(kernels[message]) - 1; n > 0 {
			who += " and " + whole(n) + " more"
		}
		p.item("- ", who+": "+message, "")
	}
	p.dropped(len(messages)-len(shown), "warnings")
}

func (p *printer) diffUnpaired(d *compare.Diff) {
	places := func(kernels []compare.Place) (items []string) {
		for _, k := range kernels {
			items = append(items, diffPlace(k))
		}
		return items
	}
	p.someItems("Added", "kernels", places(d.Added))
	p.someItems("Removed", "kernels", places(d.Removed))
	p.someItems("Could not be analyzed", "files", d.Failed)
}

// someItems writes a list under a heading, unless it is empty. What names its items.
func (p *printer) someItems(title, what string, items []string) {
	if len(items) == 0 {
		return
	}
	p.heading(title, "")
	p.listGap()
	shown := firstUnlessAll(p, items, diffPlaces)
	for _, item := range shown {
		p.item("- ", item, "")
	}
	p.dropped(len(items)-len(shown), what)
}
