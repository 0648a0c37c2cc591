package reports

// What a page holds of a kernel. The parts that grow with the code go in
// columns, most of them as indexes into their distinct values; html/kernel_data.js
// reads them back. The rest keeps the form that it has in the JSON report.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
)

// htmlSummaryOf keeps what a table of many kernels shows. The headline is its only region.
func htmlSummaryOf(k *analysis.Kernel) *analysis.Kernel {
	headline := *k.Headline()
	headline.Rows, headline.Classes, headline.Time, headline.Loop, headline.Opcodes = nil, nil, nil, nil, nil
	summary := &analysis.Kernel{
		File: k.File, Name: k.Name, Demangled: k.Demangled, Stage: k.Stage, ASIC: k.ASIC, Machine: k.Machine, Instructions: k.Instructions,
		Resources: k.Resources, Occupancy: k.Occupancy, Regions: []*analysis.Region{&headline},
		WavesPerSecond: k.WavesPerSecond, Curve: k.Curve, Dispatch: k.Dispatch, Expected: k.Expected,
	}
	for _, a := range k.Assumptions {
		if a.Headline {
			summary.Assumptions = append(summary.Assumptions, a)
		}
	}
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote {
			summary.Diagnostics = append(summary.Diagnostics, kernel.Diagnostic{Severity: d.Severity, Code: d.Code})
		}
	}
	return summary
}

// An htmlKernel replaces the fields of a Kernel that have the same JSON names.
type htmlKernel struct {
	*analysis.Kernel
	MatrixRegion int                  `json:"matrix_region"` // -1 for none
	HotLoop      int                  `json:"hot_loop"`      // -1 for none
	Gaps         []htmlGap            `json:"gaps,omitempty"`
	SourceTexts  []htmlSourceText     `json:"source_texts,omitempty"`
	Code         htmlCode             `json:"code"`
	Regions      []htmlRegion         `json:"regions"`
	Dependencies *htmlDependencies    `json:"dependencies"`
	Ruler        *htmlRuler           `json:"ruler"`
	Timeline     *htmlTimeline        `json:"timeline"`
	Staircases   []analysis.Staircase `json:"staircases"`
}

func htmlKernelOf(k *analysis.Kernel) *htmlKernel {
	rows := k.Regions[0].Rows
	out := &htmlKernel{Kernel: k, Code: htmlCodeOf(rows), Staircases: k.Staircases, MatrixRegion: slices.Index(k.Regions, k.MatrixRegion())}
	out.HotLoop, out.Gaps = slices.Index(k.Regions, k.HotLoop()), htmlGapsOf(k)
	for _, r := range k.Regions {
		out.Regions = append(out.Regions, htmlRegionOf(r, rows))
	}
	if k.Blocks != nil {
		out.Dependencies = htmlDependenciesOf(k.Dependencies)
	}
	if k.Ruler != nil {
		out.Ruler = &htmlRuler{htmlRulerOf(k.Ruler.VGPRs), htmlRulerOf(k.Ruler.SGPRs), htmlRulerOf(k.Ruler.AGPRs), htmlColumn[analysis.RulerCount]{}}
		for _, count := range k.Ruler.Counts {
			out.Ruler.Counts.add(count)
		}
	}
	if t := k.Timeline; t != nil {
		out.Timeline = &htmlTimeline{t, htmlEventsOf(t.Lone), htmlEventsOf(t.Full)}
	}
	return out
}

// An htmlSourceText gives the place of a file's lines among the page's texts.
type htmlSourceText struct {
	File string `json:"file"`
	Text int    `json:"text"`
}

// An htmlGap is an analysis.Gap of a region, or of one of the kernel's rows.
type htmlGap struct {
	Region    int     `json:"region"`
	Row       int     `json:"row"` // -1 for the whole region
	Runs      float64 `json:"runs"`
	Measured  float64 `json:"measured"`
	Predicted float64 `json:"predicted"`
	Total     float64 `json:"total"`
}

func htmlGapsOf(k *analysis.Kernel) (gaps []htmlGap) {
	for _, g := range k.RegionGaps() {
		gaps = append(gaps, htmlGap{slices.Index(k.Regions, g.Region), -1, g.Region.Passes, g.Measured, g.Predicted, g.Total})
	}
	for _, g := range k.RowGaps() {
		row, _ := slices.BinarySearchFunc(k.Regions[0].Rows, g.Row.Offset, func(r analysis.Row, offset int) int { return r.Offset - offset })
		gaps = append(gaps, htmlGap{k.Focus, row, g.Row.Executions, g.Measured, g.Predicted, g.Total})
	}
	return gaps
}

// An htmlColumn holds each distinct value once.
type htmlColumn[T comparable] struct {
	Values []T   `json:"values"`
	Index  []int `json:"index,omitempty"`
	seen   map[T]int
}

func (c *htmlColumn[T]) add(value T) {
	at, ok := c.seen[value]
	if !ok {
		if c.seen == nil {
			c.seen = map[T]int{}
		}
		at = len(c.Values)
		c.seen[value], c.Values = at, append(c.Values, value)
	}
	c.Index = append(c.Index, at)
}

// htmlDeltas holds numbers as their differences, which are short.
type htmlDeltas struct {
	Steps []int `json:"steps,omitempty"`
	last  int
}

func (s *htmlDeltas) add(n int) { s.Steps, s.last = append(s.Steps, n-s.last), n }

// htmlCode is what the rows of every region have in common.
type htmlCode struct {
	Text     []string                    `json:"text"`
	Lines    htmlDeltas                  `json:"lines"`
	Offsets  htmlDeltas                  `json:"offsets"`
	Timings  htmlColumn[htmlTiming]      `json:"timings"`
	Live     htmlColumn[[3]int16]        `json:"live"`             // VGPRs, SGPRs and AGPRs
	Sources  htmlColumn[kernel.Position] `json:"sources,omitzero"` // empty if no row has one
	Labels   map[int]string              `json:"labels"`
	WaitsFor map[int][]int               `json:"waits_for"`
}

type htmlTiming struct {
	Class       string         `json:"class"`
	Port        string         `json:"port"`
	Ports       analysis.Ports `json:"ports"`
	Issue       int32          `json:"issue"`
	Latency     int32          `json:"latency"`
	ActiveLanes float32        `json:"active_lanes,omitempty"`
}

func htmlCodeOf(rows []analysis.Row) htmlCode {
	code := htmlCode{Text: make([]string, len(rows)), Labels: map[int]string{}, WaitsFor: map[int][]int{}}
	hasSources := slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Source != nil })
	for i := range rows {
		row := &rows[i]
		if hasSources {
			code.Sources.add(*cmp.Or(row.Source, &kernel.Position{}))
		}
		code.Text[i] = row.Text
		code.Lines.add(row.Line)
		code.Offsets.add(row.Offset)
		code.Timings.add(htmlTiming{row.Class, row.Port, *row.Ports, row.Issue, row.Latency, row.ActiveLanes})
		code.Live.add([3]int16{row.LiveVGPRs, row.LiveSGPRs, row.LiveAGPRs})
		if row.Label != "" {
			code.Labels[i] = row.Label
		}
		if row.WaitsFor != nil {
			code.WaitsFor[i] = row.WaitsFor
		}
	}
	return code
}

type htmlRegion struct {
	*analysis.Region
	Rows  htmlDeltas           `json:"rows"` // their places among the kernel's rows
	Costs htmlColumn[htmlCost] `json:"costs"`
}

type htmlCost struct {
	Executions float64 `json:"executions"`
	Stall      float64 `json:"stall"`
	Exposed    float64 `json:"exposed"`
	Reasons    string  `json:"reasons,omitempty"` // as "vmcnt=96 fetch=4"
	Critical   bool    `json:"critical,omitempty"`
	Measured   float32 `json:"measured,omitempty"`
	Predicted  float32 `json:"predicted,omitempty"`
}

func htmlRegionOf(r *analysis.Region, all []analysis.Row) htmlRegion {
	out := htmlRegion{Region: r}
	var reasons []byte
	at := r.First
	for i := range r.Rows {
		row := &r.Rows[i]
		for at < len(all) && all[at].Offset != row.Offset { // a loop may leave out rows
			at++
		}
		out.Rows.add(at)
		at++
		reasons = reasons[:0]
		for n, share := range row.Reasons {
			if n > 0 {
				reasons = append(reasons, ' ')
			}
			reasons = strconv.AppendFloat(append(append(reasons, share.Name...), '='), share.Cycles, 'g', -1, 64)
		}
		out.Costs.add(htmlCost{row.Executions, row.Stall, row.Exposed, string(reasons), row.Critical, row.Measured, row.Loaded})
	}
	return out
}

type htmlDependencies struct {
	To        htmlDeltas         `json:"to"`
	Distances []int              `json:"distances"` // back to the producer
	Registers htmlColumn[string] `json:"registers"`
	Carried   []int              `json:"carried"` // indexes of dependencies
}

func htmlDependenciesOf(list []analysis.Dependency) *htmlDependencies {
	out := &htmlDependencies{Distances: make([]int, len(list)), Carried: []int{}}
	for i, d := range list {
		out.To.add(d.To)
		out.Distances[i] = d.To - d.From
		out.Registers.add(d.Register)
		if d.Carried {
			out.Carried = append(out.Carried, i)
		}
	}
	return out
}

type htmlRuler struct {
	VGPRs  htmlColumn[string]              `json:"vgprs"`
	SGPRs  htmlColumn[string]              `json:"sgprs"`
	AGPRs  htmlColumn[string]              `json:"agprs,omitzero"`
	Counts htmlColumn[analysis.RulerCount] `json:"counts,omitzero"`
}

// htmlRulerOf writes a run of three marks or more as the mark and its count: ":::::v" is ":5v".
func htmlRulerOf(rows []string) (column htmlColumn[string]) {
	var packed []byte
	for _, row := range rows {
		packed = packed[:0]
		for first, end := 0, 0; first < len(row); first = end {
			for end < len(row) && row[end] == row[first] {
				end++
			}
			if end-first < 3 {
				packed = append(packed, row[first:end]...)
			} else {
				packed = strconv.AppendInt(append(packed, row[first]), int64(end-first), 10)
			}
		}
		column.add(string(packed))
	}
	return column
}

type htmlTimeline struct {
	*analysis.Timeline
	Lone htmlEvents `json:"lone"`
	Full htmlEvents `json:"full"`
}

// htmlEvents holds each event relative to the one before, so that most repeat.
type htmlEvents struct {
	// Steps are the changes in wave, SIMD and row, and then the times from the last
	// event's End to Start, on to Issue, Held and End, and from Issue to Done.
	Steps   htmlColumn[[8]int64]  `json:"steps"`
	Reasons htmlColumn[[2]string] `json:"reasons"` // Reason and Delay
}

func htmlEventsOf(events []analysis.Event) (out htmlEvents) {
	var last analysis.Event
	for _, e := range events {
		out.Steps.add([8]int64{
			int64(e.Wave - last.Wave), int64(e.SIMD - last.SIMD), int64(e.Row - last.Row),
			e.Start - last.End, e.Issue - e.Start, e.Held - e.Issue, e.End - e.Held, e.Done - e.Issue,
		})
		out.Reasons.add([2]string{e.Reason, e.Delay})
		last = e
	}
	return out
}
