package timing

import (
	"iter"
	"math"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// A classPass is the way of one class of waves through a part of a function.
type classPass struct {
	extent Extent
	graph  *routedGraph
	loop   int // of the graph; kernel.None unless the pass is a trip
	flow   *route.Flow
	// barriers counts those that the waves pass before they enter the loop, where other classes may differ in that.
	barriers int
}

func newClassPass(extent Extent, g *routedGraph, loop int) *classPass {
	return &classPass{extent: extent, graph: g, loop: loop, flow: g.plan.Flow(loop)}
}

// blocks yields the blocks that the pass covers, whether it runs them or not.
func (p *classPass) blocks() iter.Seq[BlockRun] {
	return func(yield func(BlockRun) bool) {
		code, base := p.graph.code, p.graph.base
		visit := func(b int) bool {
			runs, taken := p.flow.Block(b)
			return yield(BlockRun{base + code.Blocks[b].First, base + code.Blocks[b].End, runs, taken, b})
		}
		if p.loop != kernel.None {
			for _, b := range code.Loops[p.loop].Blocks {
				if !visit(b) {
					return
				}
			}
			return
		}
		for b := range code.Blocks {
			if !visit(b) {
				return
			}
		}
	}
}

// blockAt gives the block of the pass's graph that holds an instruction, or kernel.None.
func (p *classPass) blockAt(index int) int {
	if index -= p.graph.base; index >= 0 && index < len(p.graph.code.Code) {
		return p.graph.code.BlockAt(index)
	}
	return kernel.None
}

func (p *classPass) runs(index int) (runs float64) {
	if b := p.blockAt(index); b != kernel.None {
		runs, _ = p.flow.Block(b)
	}
	return runs
}

// sameWay reports whether two passes over the same code run each block as often.
func (p *classPass) sameWay(other *classPass) bool {
	for b := range p.blocks() {
		if runs, taken := other.flow.Block(b.block); runs != b.Runs || taken != b.Taken {
			return false
		}
	}
	return true
}

// shortest gives the pass with each unknown branch on its shortest side: p itself if that is the same.
func (p *classPass) shortest() *classPass {
	for b := range p.blocks() {
		if b.Runs > 0 && p.graph.guesses(b.block) {
			if other := (&classPass{p.extent, p.graph, p.loop, p.graph.shortestPlan().Flow(p.loop), p.barriers}); !p.sameWay(other) {
				return other
			}
			break
		}
	}
	return p
}

// A classMeasure is what a pass costs a wave of one class, with no regard to the others.
type classMeasure struct {
	function *Function
	pass     *classPass
	work     Work
	lone     Lone
	// repeated is a lone wave's time without the loads that lead up to the pass.
	repeated  float64
	shortener *route.Shortener
	mixed     bool // passes differ from each other
	size      int  // the pass's instructions with its callees' samples, each once
}

func (f *Function) measure(p *classPass) *classMeasure {
	m := &classMeasure{function: f, pass: p, work: f.workOf(p), mixed: p.flow.Mixed()}
	m.shortener = p.flow.Shortener(func(b int) float64 {
		block := &p.graph.code.Blocks[b]
		return float64(f.length(p.graph.base+block.First, p.graph.base+block.End))
	})
	for b := range p.blocks() {
		m.size += f.length(b.First, b.End)
	}
	if p.extent == Range {
		m.repeated = m.runLone(false).Total
	}
	if m.lone = m.runLone(true); p.extent != Range {
		m.repeated = m.lone.Total
	}
	return m
}

// launched reports whether the pass is a wave's whole life.
func (m *classMeasure) launched() bool {
	return m.pass.extent == Whole && m.function.listing.Kernel.Stage != kernel.Function
}

// walk appends one more sample of the pass to a path, of at most limit blocks.
func (m *classMeasure) walk(w *route.Walker, into *path, limit int) {
	t := m.function.timer
	t.steps, _ = w.Pass(t.steps[:0], limit)
	m.function.follow(m.pass.graph, t.steps, into)
}

// leadIn appends the code that runs before a range, whose loads may still be in flight.
func (m *classMeasure) leadIn(p *path) {
	if g := m.pass.graph; m.pass.extent == Range {
		m.function.leadUpTo(g.base, leadInstructions, g.base, g.base+len(g.code.Code), p)
	}
}

// steadyLimit gives the most instructions of a pass for which all waves are scheduled.
func (m *classMeasure) steadyLimit() int {
	return max(steadyInstructions, min(steadyTimesSize*m.size, m.size+steadyGrowth))
}

// steadyPath fills p with the pass, its loops shortened, and reports whether that is the true pass.
func (m *classMeasure) steadyPath(short route.Shortening, p *path) (exact bool) {
	f := m.function
	p.reset()
	m.walk(m.pass.flow.Walker(short), p, 4*m.steadyLimit())
	// A walk that was given up at its limit is not the pass.
	exact = !short.Cut && !m.mixed && math.Abs(float64(sched.Program{Path: p.spans}.Len())-m.work.Executed) <= 0.5
	for b := range m.pass.blocks() {
		from, to := f.callRange(b.First, b.End)
		for _, sample := range f.inlined[from:to] {
			exact = exact && (sample.exact || b.Runs == 0)
		}
	}
	return exact
}
