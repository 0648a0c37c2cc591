package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// A function holds what a wave has met in a kernel or function so far.
type function struct {
	kernel   *kernel.Kernel
	known    *waveFacts // what the graph shows
	called   bool
	indexing indexing
	accesses map[int]*accessCount // by index in Code
	branches []branchCount
	loops    []loopCount
}

type count struct {
	times   float64
	assumed Assumptions
	open    bool // it was not decided, at least once
	// openInTrial says that it is not decided for a run of trips at once, so that a sample can miss a case.
	openInTrial bool
}

type accessCount struct {
	count
	mix   mixture
	first Access
	early bool // open is only for trips that have no bound
}

type branchCount struct {
	count
	taken    float64
	sides    [2]bool // whether constants have sent it on, and to its target
	presumed [2]bool // the same, where a lane is only taken to be active
}

type loopCount struct {
	count
	runs   float64
	most   uint64
	exit   int
	atMost bool
	// unbounded says that an entry had no bound. One that ended without meeting the header is only open.
	unbounded bool
}

func newFunction(k *kernel.Kernel, known *waveFacts) *function {
	return &function{
		kernel: k, known: known, indexing: indexingOf(k), accesses: map[int]*accessCount{},
		branches: make([]branchCount, len(k.Blocks)), loops: make([]loopCount, len(k.Loops)),
	}
}

// meet counts one meeting, and reports whether it is more than a trial's.
func (s *stepper) meet(c *count, decided bool) bool {
	if decided && c.openInTrial {
		s.gains++
	}
	if s.muted {
		c.openInTrial = c.openInTrial || !decided
		return false
	}
	c.times, c.assumed = c.times+s.weight, c.assumed|s.assumed
	if s.sampled && c.openInTrial {
		c.assumed |= AssumedSample
	}
	return true
}

func (s *stepper) countBranch(odds float64, decided bool) {
	c := &s.frame.branches[s.from]
	if !s.meet(&c.count, decided) {
		return
	}
	side := int(odds + 0.5)
	switch c.taken += s.weight * float64(side); {
	case decided:
		c.sides[side] = true
	case odds == 0.5:
		c.open = true
	default:
		c.presumed[side] = true
	}
}

func (s *stepper) countAccess(index int, p *probe) {
	s.grow()
	for _, r := range p.operands {
		s.force(r)
	}
	c := s.frame.accesses[index]
	if c == nil {
		c = &accessCount{}
		s.frame.accesses[index] = c
	}
	a := s.eval.access(index, p)
	if !s.meet(&c.count, a.doubt()&^activeInDoubt == 0) {
		return
	}
	if !a.Known() {
		c.open, c.early = true, s.unbounded && (c.early || !c.open)
		return
	}
	if c.first.Active == 0 {
		c.first = a
	}
	c.assumed |= a.Assumed
	c.first.Align = min(c.first.Align, a.Align, shapeBytes)
	c.mix.add(Variant{a.Lanes, a.Rows, a.Active, s.weight})
}

// countLoop counts an entry of a loop, whose runs are 0 if they are not known.
func (s *stepper) countLoop(loop int, runs uint64, exit int, atMost bool) {
	c := &s.frame.loops[loop]
	first := c.times == 0
	if !s.meet(&c.count, runs > 0 && !atMost) {
		return
	}
	if !first && c.exit != exit {
		exit = kernel.None
	}
	c.runs, c.most, c.exit = c.runs+s.weight*float64(runs), max(c.most, runs), exit
	c.open, c.atMost = c.open || runs == 0, c.atMost || atMost
}

// facts gives what the graph shows, with the counts wherever they say more.
func (f *function) facts() *waveFacts {
	w := &waveFacts{code: f.known.code, accesses: slices.Clone(f.known.accesses), branches: slices.Clone(f.known.branches), loops: slices.Clone(f.known.loops)}
	for l := range w.loops {
		f.loops[l].improve(&w.loops[l])
	}
	for b := range w.branches {
		if c := &f.branches[b]; c.times == 0 || !f.oddsMislead(w, b) {
			c.improve(&w.branches[b])
		} else {
			w.branches[b].times = c.times
		}
	}
	for i := range w.accesses {
		index := w.code.accesses[i]
		w.accesses[i].fact.Inst, w.accesses[i].times = index, 0
		if c := f.accesses[index]; c != nil && c.times > 0 {
			c.improve(&w.accesses[i], !f.inCountedLoops(f.kernel.BlockAt(index)))
		}
	}
	return w
}

// inCountedLoops reports whether the loop around a block, if there is one, has a count.
func (f *function) inCountedLoops(block int) bool {
	loop := f.kernel.Blocks[block].Loop
	return loop == kernel.None || !f.loops[loop].open
}

// oddsMislead reports whether a branch that goes both ways is better left to its loop's
// count, or has odds that hang on trips that are not known.
func (f *function) oddsMislead(w *waveFacts, index int) bool {
	block, c := &f.kernel.Blocks[index], &f.branches[index]
	if block.Loop == kernel.None || c.sides != [2]bool{true, true} && c.presumed == [2]bool{} {
		return false
	}
	if c := &f.loops[block.Loop]; f.kernel.Loops[block.Loop].Irreducible { // the odds alone count such a loop
		return c.unbounded || c.atMost
	}
	loop := &w.loops[block.Loop].fact
	inside := func(b int) bool { return b != kernel.None && f.kernel.InLoop(b, block.Loop) }
	return !f.inCountedLoops(index) || (loop.AtMost || loop.Mean == 0) && (!inside(block.Taken) || !inside(block.Next))
}

func (c *loopCount) improve(m *met[Loop]) {
	m.times = c.times
	if l := &m.fact; c.times > 0 && !c.open && !l.exact() && (!c.atMost || l.Runs == 0 || c.runs/c.times < float64(l.Runs)) {
		l.Runs, l.Mean, l.Exit, l.AtMost, l.Endless, l.Assumed = c.most, c.runs/c.times, c.exit, c.atMost, false, c.assumed
	}
}

func (c *branchCount) improve(m *met[Branch]) {
	m.times = c.times
	b := &m.fact
	onward, taken := c.sides[0] || c.presumed[0], c.sides[1] || c.presumed[1]
	switch presumed := c.presumed != [2]bool{}; {
	case c.times == 0 || c.open || b.Direction != Undecided || presumed && onward != taken:
		return
	case onward && taken:
		if b.Mixed, b.Odds = true, c.taken/c.times; presumed {
			c.assumed |= AssumedActive
		}
	case taken:
		b.Direction = Taken
	default:
		b.Direction = NotTaken
	}
	b.Assumed = c.assumed
}

// improve replaces an access by its counts. Where the trips around it are not known, a mix of them is a guess.
func (c *accessCount) improve(m *met[Access], tripsUnknown bool) {
	m.times = c.times
	if len(c.mix.variants) == 0 || c.open && !c.early {
		return
	}
	a := c.first
	a.Assumed = c.assumed
	if c.mix.applyTo(&a); c.open {
		a.Assumed |= AssumedTrips
	}
	if a.doubt() < m.fact.doubt() || a.doubt() == m.fact.doubt() && a.Assumed&AssumedActive != 0 && a.Mix != nil && !tripsUnknown {
		m.fact = a
	}
}
