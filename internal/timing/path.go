package timing

import (
	"sort"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// A path is a sample of a pass, ready for the scheduler.
type path struct {
	spans []sched.Span
	notes []spanNote // by span
}

type spanNote struct {
	weight float64 // the runs of the true pass that it stands for; 0 for code that only leads up to the pass
	call   int32   // in a callee, the index of the call; else kernel.None
}

func (p *path) reset() { p.spans, p.notes = p.spans[:0], p.notes[:0] }

func (p *path) push(first, end int, taken bool, note spanNote) {
	if first < end {
		p.spans = append(p.spans, sched.Span{First: int32(first), End: int32(end), Taken: taken})
		p.notes = append(p.notes, note)
	}
}

// instructionOf gives the instruction of the function to which an event of the path
// belongs: its own, or the call in whose callee it lies.
func (p *path) instructionOf(e *sched.Event) int {
	if call := p.notes[e.Span].call; call != kernel.None {
		return int(call)
	}
	return e.Op
}

// extend appends one run of the instructions from first to end, as changed, with
// their callees.
func (f *Function) extend(p *path, first, end int, taken bool, weight float64) {
	if first == end {
		return
	}
	own := spanNote{weight, kernel.None}
	start := first
	detours := f.detours[sort.Search(len(f.detours), func(d int) bool { return f.detours[d].at >= first }):]
	upTo := func(stop int, taken bool) {
		for ; len(detours) > 0 && detours[0].at <= stop; detours = detours[1:] {
			switch d := detours[0]; {
			case d.moved == kernel.None && d.at == stop:
				p.push(first, stop, taken, own)
				first = stop
				return
			case d.moved == kernel.None:
				p.push(first, d.at, false, own)
				first = d.at + 1
			case d.moved >= start:
				p.push(first, d.at, false, own)
				p.push(d.moved, d.moved+1, false, own)
				first = d.at
			}
		}
		p.push(first, stop, taken, own)
		first = stop
	}
	call, endCall := f.callRange(first, end)
	for j := sort.SearchInts(f.jumps, first); j < len(f.jumps) && f.jumps[j] < end; j++ {
		upTo(f.jumps[j]+1, true)
		if call < endCall && f.listing.Calls[call].Index == f.jumps[j] {
			for _, span := range f.inlined[call].spans {
				p.push(int(span.First), int(span.End), span.Taken, spanNote{weight, int32(f.jumps[j])})
			}
			call++
		}
	}
	upTo(end, taken || alwaysJumps(f.listing.Kernel.Code[end-1].Op))
}

// follow appends the blocks of a walk along a route.
func (f *Function) follow(g *routedGraph, steps []route.Step, into *path) {
	for _, step := range steps {
		block := &g.code.Blocks[step.Block]
		f.extend(into, g.base+block.First, g.base+block.End, step.Taken, step.Weight)
	}
}

// leadUpTo appends, with no weight, so many instructions of the code that most likely
// runs just before an instruction. A loop that lies from first to end is not gone round.
func (f *Function) leadUpTo(index, instructions, first, end int, p *path) {
	k := f.listing.Kernel
	block := k.BlockAt(index)
	if k.Blocks[block].Order == kernel.None {
		return
	}
	start := max(k.Blocks[block].First, index-instructions)
	within := func(b int) bool { return k.Blocks[b].First >= first && k.Blocks[b].End <= end }
	steps := f.whole.flow.Lead(block, instructions-(index-start), within)
	if len(steps) > 0 {
		oldest := &k.Blocks[steps[0].Block]
		f.extend(p, max(oldest.First, oldest.End-instructions), oldest.End, steps[0].Taken, 0)
		f.follow(f.whole.graph, steps[1:], p)
	}
	f.extend(p, start, index, false, 0)
}
