package analysis

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func (r *report) explainWaits() {
	k, whole := r.kernel, r.regions[0]
	operations := 0
	for _, w := range r.waits.List {
		operations += len(w.Covered)
	}
	store := make([]Operation, 0, operations)
	stalls := whole.measure.lone.stalls
	r.Waits = make([]Wait, 0, len(r.waits.List))
	for _, w := range r.waits.List {
		row := &whole.Rows[w.Index]
		out := Wait{Line: row.Line, Text: row.Text, Executions: row.Executions, TripStall: round(r.tripStalls[w.Index])}
		if l := k.Blocks[k.BlockAt(w.Index)].Loop; l != kernel.None {
			out.Loop = k.Loops[l].Name
		}
		for _, p := range w.Covered {
			store = append(store, Operation{
				Line: r.line(int(p.Op)), Mnemonic: k.Code[p.Op].Op.String(), Counter: p.Queue.Counter().String(),
				FirstUse: r.line(r.waits.FirstNeed(w.Index, p)),
			})
		}
		out.Operations, store = slices.Clip(store), store[len(store):]
		for ; len(stalls) > 0 && int(stalls[0].index) <= w.Index; stalls = stalls[1:] {
			s := stalls[0]
			if int(s.index) < w.Index || !isWaitStall(s.reason) {
				continue
			}
			out.Stall += s.cycles
			for at, p := range w.Covered {
				if op := &out.Operations[at]; p.Op == s.blame && op.Counter == s.reason.String() {
					op.Stall = round(op.Stall + s.cycles)
				}
			}
		}
		out.Exposed = min(row.Exposed, round(out.Stall))
		out.Stall, out.Hidden = round(out.Stall), round(max(0, out.Stall-out.Exposed))
		r.Waits = append(r.Waits, out)
	}
}

func (r *report) listBranches() {
	k := r.kernel
	for b := range k.Blocks {
		block := &k.Blocks[b]
		if !r.whole.rules.Branches[b].Conditional || block.Order == kernel.None {
			continue
		}
		asked, from := r.branchAt(b)
		odds := r.whole.plan.Odds(b)
		out := Branch{Line: r.line(block.End - 1), Divergent: r.facts.Branches[b].Divergent, Taken: round(odds), From: from}
		if r.setByTrips(b) {
			out.Loop, out.From = k.Loops[block.Loop].Name, r.counts[block.Loop].from
			if from == FromUser && round(asked.Odds) != out.Taken {
				r.note(kernel.SeverityNote, "branch-overruled", block.End-1,
					"this branch is the way out of "+out.Loop+", so the loop's trips set its probability")
			}
		}
		r.Branches = append(r.Branches, out)
	}
}

// setByTrips reports whether a block's branch is the one by which its loop was made to leave.
func (u *unit) setByTrips(block int) bool {
	loop := u.kernel.Blocks[block].Loop
	return loop != kernel.None && u.whole.plan.Exit(loop) == block
}

func (r *report) findPeak() {
	live := r.liveness
	r.Peak = &Peak{
		VGPRs: int(live.VGPRs[live.PeakVGPRs]), Line: r.line(live.PeakVGPRs), Values: []Value{},
		SGPRs: int(live.SGPRs[live.PeakSGPRs]), SGPRLine: r.line(live.PeakSGPRs),
	}
	for _, v := range live.ValuesAt(live.PeakVGPRs) {
		if v.Reg >= isa.V0 {
			out := Value{Register: v.Reg.String(), LastUse: r.line(v.LastUse), Defined: make([]int, len(v.Defs))}
			for i, def := range v.Defs {
				out.Defined[i] = r.line(def)
			}
			r.Peak.Values = append(r.Peak.Values, out)
		}
	}
}

func (r *report) costSourceLines() {
	k, rows := r.kernel, r.regions[0].Rows
	type place struct {
		file string
		line int
	}
	found := map[place]int{}
	for s, source := range k.Sources {
		end := len(k.Code)
		if s+1 < len(k.Sources) {
			end = k.Sources[s+1].Index
		}
		if source.Index >= end {
			continue
		}
		at, ok := found[place{source.File, source.Line}]
		if !ok {
			at = len(r.SourceLines)
			found[place{source.File, source.Line}] = at
			r.SourceLines = append(r.SourceLines, SourceLine{File: source.File, Line: source.Line})
		}
		out := &r.SourceLines[at]
		for i := source.Index; i < end; i++ {
			row := &rows[i]
			out.Instructions++
			out.Stall = round(out.Stall + row.Stall)
			out.Latency = round(out.Latency + row.Stall + row.Executions*float64(row.Issue))
			out.Ports.add(row.Ports, row.Executions)
		}
	}
	slices.SortFunc(r.SourceLines, func(a, b SourceLine) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

func (p *Ports) add(q *Ports, times float64) {
	sums := [...]*float64{&p.VALU, &p.SALU, &p.SMEM, &p.VMEM, &p.LDS, &p.Export, &p.Branch, &p.L2, &p.DRAM}
	for i, share := range q.Shares() {
		*sums[i] = round(*sums[i] + times*share.Cycles)
	}
}
