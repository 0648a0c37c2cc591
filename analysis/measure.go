package analysis

import (
	"iter"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A pass is one way through a region.
type pass struct {
	kind   RegionKind
	course *course
	loop   int // in the course; kernel.None unless the pass is one trip
	flow   *route.Flow
}

func newPass(kind RegionKind, c *course, loop int) *pass {
	return &pass{kind: kind, course: c, loop: loop, flow: c.plan.Flow(loop)}
}

func (u *unit) wholePass() *pass {
	if u.pass == nil {
		u.pass = newPass(KernelRegion, u.whole, kernel.None)
	}
	return u.pass
}

// A stretch is a block of a pass, as indices in the unit's code.
type stretch struct {
	block       int // in the course
	first, end  int
	runs, taken float64
}

// stretches yields the blocks of the region, whether the pass runs them or not.
func (p *pass) stretches() iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		graph, base := p.course.graph, p.course.base
		visit := func(b int) bool {
			runs, taken := p.flow.Block(b)
			return yield(stretch{b, base + graph.Blocks[b].First, base + graph.Blocks[b].End, runs, taken})
		}
		if p.loop != kernel.None {
			for _, b := range graph.Loops[p.loop].Blocks {
				if !visit(b) {
					return
				}
			}
			return
		}
		for b := range graph.Blocks {
			if !visit(b) {
				return
			}
		}
	}
}

// A measure is what one pass costs under one timing.
type measure struct {
	*pass
	timing *timing
	work
	lone loneRun
	// repeated is a lone wave's pass without the loads that lead up to it.
	repeated float64

	shortener *route.Shortener
	mixed     bool // passes differ from each other
	size      int  // the region's instructions with its callees' samples, each once
}

// work is what a pass asks of the ports, callees included.
type work struct {
	pressure model.Pressure
	classes  [isa.NumClasses]classWork
	executed float64
	bytes    float64
}

type classWork struct {
	executions, cycles float64
	port               model.Port
}

func (t *timing) measure(p *pass) *measure {
	m := &measure{pass: p, timing: t, work: t.workOf(p), mixed: p.flow.Mixed()}
	m.shortener = p.flow.Shortener(func(b int) float64 {
		block := &p.course.graph.Blocks[b]
		return float64(t.length(p.course.base+block.First, p.course.base+block.End))
	})
	for s := range p.stretches() {
		m.size += t.length(s.first, s.end)
	}
	if p.kind == MarkedRegion {
		m.repeated = t.runLone(m, false).total
	}
	if m.lone = t.runLone(m, true); p.kind != MarkedRegion {
		m.repeated = m.lone.total
	}
	return m
}

func (t *timing) workOf(p *pass) (w work) {
	for s := range p.stretches() {
		if s.runs > 0 {
			w.add(t, s)
		}
	}
	return w
}

func (w *work) add(t *timing, s stretch) {
	u := t.unit
	simds := u.machine.Unit.SIMDs
	w.executed += s.runs * float64(s.end-s.first)
	for i := s.first; i < s.end; i++ {
		op := &t.ops[i]
		w.pressure.Add(op, s.runs, simds)
		class := &w.classes[u.kernel.Code[i].Op.Class()]
		cycles := max(float64(op.Slot), float64(op.Pipe)*float64(simds))
		if op.Port == model.NoPort {
			cycles = float64(op.Hold)
		}
		class.executions += s.runs
		class.cycles += s.runs * cycles
		class.port = op.Port
		if op.Port == model.VMEM {
			w.bytes += s.runs * u.bytesMoved(i)
		}
	}
	for _, c := range t.callsIn(s.first, s.end) {
		w.merge(&c.callee.pass.work, s.runs)
	}
}

func (w *work) merge(other *work, times float64) {
	w.pressure.Merge(&other.pressure, times)
	w.executed += times * other.executed
	w.bytes += times * other.bytes
	for i, class := range other.classes {
		if class.executions > 0 {
			w.classes[i].executions += times * class.executions
			w.classes[i].cycles += times * class.cycles
			w.classes[i].port = class.port
		}
	}
}

// busiest gives the port with the most work, and its time.
func (w *work) busiest() (busiest model.Port, cycles float64) {
	for port, busy := range w.pressure.Ports() {
		if busy > cycles {
			busiest, cycles = model.Port(port), busy
		}
	}
	return busiest, cycles
}

// walk appends one more sample of the pass to a path.
func (m *measure) walk(w *route.Walker, into *path, limit int) {
	u := m.timing.unit
	u.steps, _ = w.Pass(u.steps[:0], limit)
	m.follow(m.course, u.steps, into)
}

func (m *measure) follow(c *course, steps []route.Step, into *path) {
	for _, step := range steps {
		block := &c.graph.Blocks[step.Block]
		m.timing.extend(into, c.base+block.First, c.base+block.End, step.Taken, step.Weight)
	}
}
