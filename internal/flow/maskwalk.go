package flow

// This file walks the code with the state of maskvalues.go. A pass takes the
// blocks in Order. At a loop's header it guesses what the back edges will bring;
// a back edge that proves a guess wrong weakens it, and the pass runs again.

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A loopGuess says how far to distrust the state in which a loop is entered.
type loopGuess struct {
	deeper          bool   // EXEC changes from trip to trip, so it gets a level of its own
	noQuads         bool   // the loop ends whole-quad mode
	varied, unknown uint64 // pairs that stay within the mask at the entry, and pairs that do not
}

// maxMaskPasses is the pass in which every guess is the weakest, and so right.
const maxMaskPasses = 8

type maskWalk struct {
	*Code
	exits   []maskState // by block
	headers []maskState // by loop
	guesses []loopGuess
}

func (c *Code) followMasks() {
	k := c.Kernel
	c.masks = masks{depth: make([]uint8, len(k.Code)), moves: make([]move, len(k.Code)), exitDepth: make([]uint8, len(k.Blocks)), lowestRing: 1}
	for i := range c.masks.depth {
		c.masks.depth[i] = 1
	}
	for b := range c.masks.exitDepth {
		c.masks.exitDepth[b] = 1
	}
	if !c.writesExec() {
		return
	}
	w := maskWalk{c, make([]maskState, len(k.Blocks)), make([]maskState, len(k.Loops)), make([]loopGuess, len(k.Loops))}
	for pass := 1; !w.pass() && pass < maxMaskPasses; pass++ {
		if pass == maxMaskPasses-1 {
			for l := range w.guesses {
				w.guesses[l] = loopGuess{deeper: true, noQuads: true, unknown: ^uint64(0)}
			}
		}
	}
	for _, m := range c.masks.moves {
		if m.kind == toQuads || m.kind != stay && m.level == 0 {
			c.masks.lowestRing = 0
		}
	}
}

func (c *Code) writesExec() bool {
	for _, t := range c.touches {
		if t.Reg()&^1 == isa.ExecLo && t.Role().Writes() {
			return true
		}
	}
	return false
}

// pass walks the kernel once, and reports whether every guess held.
func (w *maskWalk) pass() bool {
	k := w.Kernel
	held := true
	for _, b := range w.order {
		block := &k.Blocks[b]
		s := w.enter(int(b))
		for i := block.First; i < block.End; i++ {
			w.masks.depth[i] = s.depth
			if last := w.elseEnd(&s, i, block.End); last != kernel.None {
				i = w.takeElse(&s, i, last)
			} else {
				w.masks.moves[i] = w.step(&s, i)
			}
		}
		w.exits[b], w.masks.exitDepth[b] = s, s.depth
		for _, to := range block.Succs() {
			if to != kernel.None && w.isBackEdge(int(b), to) {
				held = w.checkGuess(k.Blocks[to].Loop, &s) && held
			}
		}
	}
	return held
}

// enter merges the states of a block's forward edges.
func (w *maskWalk) enter(b int) maskState {
	block := &w.Kernel.Blocks[b]
	s := maskState{depth: 1}
	if b != 0 {
		s.depth = 0
		for _, pred := range block.Preds {
			if !w.isBackEdge(pred, b) {
				s.depth = max(s.depth, w.exits[pred].depth)
			}
		}
	}
	first := true
	for _, pred := range block.Preds {
		if w.isBackEdge(pred, b) {
			continue
		}
		t := w.exits[pred].at(s.depth)
		if !first && t != s {
			t.quads = t.quads && s.quads
			for p, v := range &s.pairs {
				t.pairs[p] = t.pairs[p].either(v)
			}
		}
		s, first = t, false
	}
	if l := block.Loop; l != kernel.None && w.Kernel.Loops[l].Header == b {
		s = w.guesses[l].weaken(s)
		w.headers[l] = s
	}
	return s
}

func (g *loopGuess) weaken(s maskState) maskState {
	for p, v := range &s.pairs {
		if g.unknown>>p&1 != 0 {
			s.pairs[p] = unknownMask
		} else if g.varied>>p&1 != 0 {
			s.pairs[p] = mask(within, min(v.level(), s.depth))
		}
	}
	s.quads = s.quads && !g.noQuads
	if (g.deeper || s.depth == 0) && s.depth < maxDepth {
		s = s.at(s.depth + 1)
	}
	return s
}

// checkGuess holds the state on a back edge against the header's.
func (w *maskWalk) checkGuess(loop int, latch *maskState) bool {
	g, header := &w.guesses[loop], &w.headers[loop]
	if latch.depth != header.depth && !g.deeper {
		g.deeper = true
		return false
	}
	back := latch.at(header.depth)
	held := back.quads || !header.quads
	g.noQuads = g.noQuads || !held
	for p, v := range &header.pairs {
		if v.either(back.pairs[p]) == v {
			continue
		}
		held = false
		if back.pairs[p] == unknownMask || g.varied>>p&1 != 0 && v.relation() == within {
			g.unknown |= 1 << p
		}
		g.varied |= 1 << p
	}
	return held
}

// step applies instruction i.
func (w *maskWalk) step(s *maskState, i int) move {
	in := &w.Kernel.Code[i].Inst
	touches := w.Touches(i)
	var written uint64
	for j := len(touches) - 1; j >= 0 && touches[j].Role().Writes(); j-- {
		// A callee keeps the masks that its caller has saved.
		if r := touches[j].Reg(); r <= isa.ExecHi && (touches[j].Role() != MayWrite || !in.Op.Has(isa.Call)) {
			written |= 1 << (r / 2)
		}
	}
	if written == 0 {
		return move{}
	}
	exec, l := mask(equal, s.depth), logicOf(in.Op)
	result, dst := unknownMask, &in.Dst
	saves := in.Op.Has(isa.WritesExec) && in.Enc == isa.SOP1
	switch _, compares := in.Op.Compare(); {
	case compares:
		result, dst = mask(within, s.depth), &in.SDst
	case saves:
		result = l.apply(s.source(in, 0), exec)
	case l == quadLogic && s.quads && s.source(in, 0).level() > 0:
		result = mask(within, 1)
	case l != otherLogic:
		result = l.apply(s.source(in, 0), s.source(in, 1))
	}
	for pairs := written & (1<<maskPairs - 1); pairs != 0; pairs &= pairs - 1 {
		s.pairs[bits.TrailingZeros64(pairs)] = unknownMask
	}
	pair, isPair := pairOf(dst)
	if copies := copiesNewExec(); isPair && slices.Contains(copies[:], in.Op) {
		m := s.setExec(result, false)
		s.pairs[pair] = mask(equal, s.depth)
		return m
	}
	if isPair && saves {
		s.pairs[pair] = exec
	} else if isPair {
		s.pairs[pair] = result
	}
	switch {
	case written>>(isa.ExecLo/2) == 0:
		return move{}
	case l == quadLogic && !s.quads && in.Src[0].Reg == isa.ExecLo && s.depth == 1:
		return s.growToQuads()
	}
	return s.setExec(result, l == orLogic)
}

// elseEnd recognises LLVM's "else" in two steps, which wakes both sides for a moment:
//
//	s_or_saveexec_b64 s[0:1], s[2:3]
//	s_xor_b64 exec, exec, s[0:1]
//
// It returns the index of the second if only waits stand between them, else None.
func (w *maskWalk) elseEnd(s *maskState, first, end int) int {
	code := w.Kernel.Code
	save := &code[first].Inst
	if save.Enc != isa.SOP1 || logicOf(save.Op) != orLogic || s.depth == 0 || s.source(save, 0) != mask(ring, s.depth-1) {
		return kernel.None
	}
	last := first + 1
	for last < end && code[last].Op.Has(isa.Wait|isa.Nop) {
		last++
	}
	if _, ok := pairOf(&save.Dst); !ok || last == end {
		return kernel.None
	}
	if in := &code[last]; logicOf(in.Op) == xorLogic && in.Dst.Reg == isa.ExecLo && in.Enc == isa.SOP2 && in.Src[0].Reg == isa.ExecLo && in.Src[1] == save.Dst {
		return last
	}
	return kernel.None
}

// takeElse makes such an "else" one move, and returns last.
func (w *maskWalk) takeElse(s *maskState, first, last int) int {
	for i := first; i <= last; i++ {
		w.masks.depth[i], w.masks.moves[i] = s.depth, move{}
	}
	pair, _ := pairOf(&w.Kernel.Code[first].Dst)
	s.pairs[pair] = mask(equal, s.depth)
	w.masks.moves[last] = s.setExec(mask(ring, s.depth-1), false)
	return last
}
