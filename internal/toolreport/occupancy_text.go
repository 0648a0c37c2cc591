package toolreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/jedib0t/go-pretty/v6/table"
)

func (e *OccupancyEntry) writeText(w io.Writer) {
	m, r, u := e.machine, &e.Occupancy, &e.Usage
	line := func(title, format string, args ...any) {
		fmt.Fprintf(w, "%-11s%s\n", title, safetext.Line(fmt.Sprintf(format, args...)))
	}
	if e.File != "" {
		line("Kernel", "%s in %s", cxxname.Short(e.Name), e.File)
	}
	line("Machine", "%s (%s)", m.Name, m.Board)
	for _, figure := range m.Overrides() {
		line("", "with %s = %s", figure.Key, figure.Value)
	}
	line("Occupancy", "%v of %d waves per SIMD; a compute unit holds %d x %d (groups x waves)",
		r.WavesPerSIMD, m.Unit.WavesPerSIMD, r.Groups, r.WavesPerGroup)
	limiters := []string{words.Resource(r.Limiter)}
	for _, tied := range r.Tied {
		limiters = append(limiters, words.Resource(tied))
	}
	line("Limiter", "%s", strings.Join(limiters, " and "))
	if r.Next != nil {
		line("Next step", "%s", r.Next.Text)
	}
	if e.assumedGroup {
		line("Assumed", "groups of %d work-items; set that with --group-size", u.GroupSize)
	}
	if u.TrapHandler {
		line("Note", "a trap handler takes %d more SGPRs", m.Registers.TrapSGPRs)
	}

	resources := PlainTable("Resource", "Used", "Allocated", "Waves it allows", "Free to add")
	resources.AppendRow(table.Row{"VGPRs", u.VGPRs, r.AllocatedVGPRs, r.Limits.VGPRs, r.Headroom.VGPRs})
	switch {
	case m.Registers.AGPRAlignment > 0:
		resources.AppendRow(table.Row{"AGPRs", u.AGPRs, "with VGPRs", r.Limits.VGPRs, r.Headroom.AGPRs})
	case m.Registers.MaxAGPRs > 0:
		resources.AppendRow(table.Row{"AGPRs", u.AGPRs, r.AllocatedVGPRs, r.Limits.VGPRs, r.Headroom.AGPRs})
	}
	resources.AppendRows([]table.Row{
		{"SGPRs", u.SGPRs, r.AllocatedSGPRs, r.Limits.SGPRs, r.Headroom.SGPRs},
		{"LDS bytes", u.LDSBytes, r.AllocatedLDSBytes, r.Limits.LDS, r.Headroom.LDSBytes},
		{"Group size", u.GroupSize, r.WavesPerGroup * m.Unit.WaveLanes, r.Limits.Groups, r.WavesPerGroup*m.Unit.WaveLanes - u.GroupSize},
	})
	fmt.Fprintf(w, "\n%s\n\nWaves per SIMD as one resource changes (* now, 0 cannot launch):\n\n%s\n", resources.Render(), e.stairTable())

	if len(e.Diagnostics) > 0 {
		fmt.Fprintln(w)
	}
	for _, d := range e.Diagnostics {
		place := e.File
		if d.Line > 0 {
			place = fmt.Sprintf("%s:%d:%d", e.File, d.Line, max(d.Column, 1))
		}
		fmt.Fprintln(w, safetext.Line(fmt.Sprintf("%s: %s: %s [%s]", place, d.Severity, d.Message, d.Code)))
	}
}

// stairTable sets the staircases side by side.
func (e *OccupancyEntry) stairTable() string {
	var stairs [][]occupancy.Stair
	var now []int
	var titles []string
	rows := 0
	add := func(title string, steps []occupancy.Stair, amount int) {
		if len(steps) > 0 {
			stairs, now, titles = append(stairs, steps), append(now, amount), append(titles, "  "+title, "Waves")
			rows = max(rows, len(steps))
		}
	}
	add("VGPRs", e.Stairs.VGPRs, e.Usage.VGPRs)
	add("AGPRs", e.Stairs.AGPRs, e.Usage.AGPRs)
	add("SGPRs", e.Stairs.SGPRs, e.Usage.SGPRs)
	add("LDS bytes", e.Stairs.LDS, e.Usage.LDSBytes)
	add("Group size", e.Stairs.GroupSize, e.Usage.GroupSize)
	t := PlainTable(titles...)
	for i := range rows {
		var row table.Row
		for resource, steps := range stairs {
			if i >= len(steps) {
				row = append(row, "", "")
				continue
			}
			mark, step := " ", steps[i]
			if step.From <= now[resource] && now[resource] <= step.To {
				mark = "*"
			}
			row = append(row, fmt.Sprintf("%s %d-%d", mark, step.From, step.To), fmt.Sprint(step.WavesPerSIMD))
		}
		t.AppendRow(row)
	}
	return t.Render()
}
