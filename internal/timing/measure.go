package timing

import (
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
)

// A Measure is what one pass through a function costs.
type Measure struct {
	Pass *Pass
	Work Work
	Lone Lone

	function *Function
	// repeated is a lone wave's time without the loads that lead up to the pass.
	repeated  float64
	shortener *route.Shortener
	mixed     bool // passes differ from each other
	size      int  // the pass's instructions with its callees' samples, each once
}

// Measure times a pass of the function, or of one that it was made from.
func (f *Function) Measure(p *Pass) *Measure {
	m := &Measure{Pass: p, Work: f.WorkOf(p), function: f, mixed: p.flow.Mixed()}
	m.shortener = p.flow.Shortener(func(b int) float64 {
		block := &p.graph.code.Blocks[b]
		return float64(f.length(p.graph.base+block.First, p.graph.base+block.End))
	})
	for b := range p.Blocks() {
		m.size += f.length(b.First, b.End)
	}
	if p.Extent == Range {
		m.repeated = m.runLone(false).Total
	}
	if m.Lone = m.runLone(true); p.Extent != Range {
		m.repeated = m.Lone.Total
	}
	return m
}

// Launched reports whether the pass is a wave's whole life.
func (m *Measure) Launched() bool {
	return m.Pass.Extent == Whole && m.function.listing.Kernel.Stage != kernel.Function
}

// ShortestLatency gives a lone wave's time with each unknown branch on its shortest side.
func (m *Measure) ShortestLatency() float64 {
	if other := m.Pass.shortest(); other != nil {
		return min(m.Lone.Total, m.function.Measure(other).Lone.Total)
	}
	return m.Lone.Total
}

// walk appends one more sample of the pass to a path, of at most limit blocks.
func (m *Measure) walk(w *route.Walker, into *path, limit int) {
	t := m.function.timer
	t.steps, _ = w.Pass(t.steps[:0], limit)
	m.function.follow(m.Pass.graph, t.steps, into)
}

// leadIn appends the code that runs before a range, whose loads may still be in flight.
func (m *Measure) leadIn(p *path) {
	if g := m.Pass.graph; m.Pass.Extent == Range {
		m.function.leadUpTo(g.base, leadInstructions, g.base, g.base+len(g.code.Code), p)
	}
}
