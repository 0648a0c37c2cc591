package analysis

// The parts of a result that only some formats draw.

import (
	"bytes"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// The events that a timeline holds, and the trips of a loop that its lone wave makes.
const (
	loneEvents    = 2000
	fullEvents    = 20_000
	timelineTrips = 3
)

func (r *report) drawGraphs() {
	if r.opts.Detail&WithGraphs == 0 {
		return
	}
	r.drawStaircases()
	k, flow := r.kernel, r.wholePass().flow
	for b, block := range k.Blocks {
		runs, taken := flow.Block(b)
		out := Block{Label: r.regions[0].Rows[block.First].Label, First: block.First, End: block.End, Executions: round(runs), Edges: []Edge{}}
		if block.Loop != kernel.None {
			out.Loop = k.Loops[block.Loop].Name
		}
		for _, e := range [...]Edge{{To: block.Next, Executions: round(runs - taken)}, {To: block.Taken, Taken: true, Executions: round(taken)}} {
			if e.To != kernel.None {
				e.Back = block.Order != kernel.None && k.Blocks[e.To].Order <= block.Order
				out.Edges = append(out.Edges, e)
			}
		}
		r.Blocks = append(r.Blocks, out)
	}
	graph, focus := r.code().Dependencies(), r.focus()
	for i := focus.First; i < focus.End; i++ {
		for _, d := range graph.Of(i) {
			r.Dependencies = append(r.Dependencies, Dependency{int(d.Producer), i, d.Reg.String(), d.Loop != kernel.None})
		}
	}
	if len(graph.Incomplete) > 0 {
		r.note(kernel.SeverityNote, "dependencies-incomplete", kernel.None,
			"too many definitions of "+graph.Incomplete[0].String()+" meet somewhere, so the graph of dependencies leaves some out")
	}
}

func (r *report) drawStaircases() {
	u := r.Resources.Usage
	r.Staircases = []Staircase{
		{Resource: occupancy.VGPRs, Amount: u.VGPRs}, {Resource: occupancy.SGPRs, Amount: u.SGPRs},
		{Resource: occupancy.LDS, Amount: u.LDSBytes}, {Resource: occupancy.Groups, Amount: u.GroupSize},
	}
	for i := range r.Staircases {
		r.Staircases[i].Stairs = occupancy.Staircase(r.machine, u, r.Staircases[i].Resource)
	}
}

func (r *report) drawRuler() {
	if r.opts.Detail&WithRuler == 0 {
		return
	}
	const chunk = 4096
	code := r.code()
	n := len(r.kernel.Code)
	r.Ruler = &Ruler{VGPRs: make([]string, n), SGPRs: make([]string, n)}
	var marks [isa.NumRegs]byte
	draw := func(first, count int) string { return string(bytes.TrimRight(marks[first:first+count], " ")) }
	for first := 0; first < n; first += chunk {
		for at, sets := range r.liveness.Sets(first, min(first+chunk, n)) {
			for reg := range marks {
				marks[reg] = ' '
			}
			sets.Before.Include(&sets.After)
			for reg := range sets.Before.All() {
				marks[reg] = ':'
			}
			for _, touch := range code.Touches(first + at) {
				switch mark := &marks[touch.Reg()]; {
				case *mark == ' ':
				case !touch.Role().Writes():
					*mark = 'v'
				case *mark == 'v' || *mark == 'x':
					*mark = 'x'
				default:
					*mark = '^'
				}
			}
			r.Ruler.VGPRs[first+at], r.Ruler.SGPRs[first+at] = draw(int(isa.V0), isa.NumVGPRs), draw(0, isa.NumSGPRs)
		}
	}
}

func (r *report) drawTimeline() error {
	if r.opts.Detail&WithTimeline == 0 {
		return nil
	}
	m := r.focus().measure
	t, p := &Timeline{Lone: []Event{}, Full: []Event{}}, &r.path
	r.Timeline = t
	spans, exact := m.steadyPath()
	program := sched.Program{Ops: r.timing.ops, Path: spans}
	t.Shortened = !exact
	load := r.load
	load.Kernel = m.launched()
	passes := 2
	if m.kind == LoopRegion {
		passes = timelineTrips
	}
	wanted := int64(passes*load.Waves) * program.Len()
	t.FullCut = wanted > fullEvents
	// The waves start spread over a pass. Where one does not fit, show the time after it, when all run.
	skip := int64(load.Waves) * program.Len()
	if skip <= fullEvents {
		skip = 0
	}
	err := r.scheduler.Trace(program, load, skip, int(min(wanted, fullEvents)), func(e *sched.Event) {
		t.Full = append(t.Full, eventOf(e, p, 0))
	})
	if err != nil {
		return err
	}

	p.reset()
	walker := m.flow.Walker(m.shortener.Capped(loneEvents))
	if m.kind == MarkedRegion {
		m.leadUpTo(m.course.base, leadInstructions, r.focus().First, r.focus().End, p)
	}
	lead := len(p.spans)
	m.walk(walker, p, 4*loneEvents)
	for trip := 1; m.kind == LoopRegion && trip < timelineTrips; trip++ {
		m.walk(walker, p, 4*loneEvents)
	}
	var origin int64
	r.scheduler.Lone(sched.Program{Ops: r.timing.ops, Path: p.spans}, m.launched(), func(e *sched.Event) {
		if e.Span < lead {
			origin = e.Start + e.Held + e.Stall
		} else if t.LoneCut = len(t.Lone) == loneEvents; !t.LoneCut {
			t.Lone = append(t.Lone, eventOf(e, p, origin))
		}
	})
	sort.SliceStable(t.Full, func(a, b int) bool { return t.Full[a].Wave < t.Full[b].Wave })
	return nil
}

func eventOf(e *sched.Event, p *path, origin int64) Event {
	out := Event{
		Wave: e.Wave, SIMD: e.SIMD, Row: e.Op, Start: e.Start - origin, Issue: e.Issue - origin,
		Held: e.Issue + e.Held - origin, End: e.Start + e.Held + e.Stall - origin, Done: e.Ready - origin,
	}
	if call := p.notes[e.Span].call; call != kernel.None {
		out.Row = int(call)
	}
	var before, after int64
	for reason, cycles := range e.Stalls {
		reason := sched.Reason(reason)
		late := out.End > out.Held && (reason == sched.Branch || reason == sched.Barrier || reason == sched.Drain)
		if late && cycles > after {
			after, out.Delay = cycles, reason.String()
		} else if !late && cycles > before {
			before, out.Reason = cycles, reason.String()
		}
	}
	return out
}
