package timing

// Some waves of a group may pass one barrier more than the others before a loop. The
// barriers then hold them out of step on every trip, so that one wave of a SIMD loads
// while the other multiplies. A trip's sample starts each class where it then stands.

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// barriersBefore counts the barriers that a wave passes on its way to a loop's first trip.
func (f *Function) barriersBefore(loop int) int {
	k := f.listing.Kernel
	header, count := k.Loops[loop].Header, 0.0
	for b := range f.whole.blocks() {
		block := &k.Blocks[b.block]
		if b.Runs == 0 || block.Order >= k.Blocks[header].Order {
			continue
		}
		around := block.Loop // only the first trip of a loop that holds both counts
		for around != kernel.None && !k.InLoop(header, around) {
			around = k.Loops[around].Parent
		}
		if around != kernel.None {
			b.Runs /= f.Runs(k.Blocks[k.Loops[around].Header].First)
		}
		for i := b.First; i < b.End; i++ {
			if f.ops[i].Flags&model.Barrier != 0 {
				count += b.Runs
			}
		}
	}
	return int(math.Round(count))
}

// findLeads sets the members' leads. Those that pass fewer barriers get to the loop first.
func (p *Pass) findLeads() {
	most := 0
	for _, m := range p.members {
		most = max(most, m.pass.barriers)
	}
	for i := range p.members {
		p.members[i].lead = most - p.members[i].pass.barriers
	}
}

// startInStep turns a member's sample round, so that those of all members start as one barrier opens.
func (m *Measure) startInStep(of int, p *path) {
	if slices.ContainsFunc(m.Pass.members, func(m member) bool { return m.lead != 0 }) {
		p.startAfterBarrier(m.classes[of].function.ops, m.Pass.members[of].lead)
	}
}

// startAfterBarrier moves the start of a path to its end, up to and including its nth barrier, counted from 0 and round.
func (p *path) startAfterBarrier(ops []model.Cost, n int) {
	type place struct {
		span int
		op   int32
	}
	var barriers []place
	for s, span := range p.spans {
		for op := span.First; op < span.End; op++ {
			if ops[op].Flags&model.Barrier != 0 {
				barriers = append(barriers, place{s, op})
			}
		}
	}
	if len(barriers) == 0 {
		return
	}
	at := barriers[n%len(barriers)]
	if span := p.spans[at.span]; at.op+1 < span.End {
		p.spans = slices.Insert(p.spans, at.span, sched.Span{First: span.First, End: at.op + 1})
		p.spans[at.span+1].First = at.op + 1
		p.notes = slices.Insert(p.notes, at.span, p.notes[at.span])
	}
	p.spans = slices.Concat(p.spans[at.span+1:], p.spans[:at.span+1])
	p.notes = slices.Concat(p.notes[at.span+1:], p.notes[:at.span+1])
}
