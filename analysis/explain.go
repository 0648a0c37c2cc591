package analysis

// The parts of a result that explain the figures: waits, the register peak and source lines.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func explainWaits(s *study) []Wait {
	fn, k, waits := s.fn, s.fn.kernel, s.flow.waits
	tripStalls := map[int]float64{}
	for _, reg := range s.regions {
		for _, stall := range reg.waitStalls {
			tripStalls[int(stall.Index)] += stall.Cycles
		}
	}
	operations := 0
	for _, w := range waits.List {
		operations += len(w.Covered)
	}
	store := make([]Operation, 0, operations)
	stalls := s.whole().measure.Lone.Stalls
	list := make([]Wait, 0, len(waits.List))
	for _, w := range waits.List {
		row := &s.whole().out.Rows[w.Index]
		out := Wait{Line: row.Line, Text: row.Text, Executions: row.Executions, TripStall: words.Round(tripStalls[w.Index])}
		if l := k.Blocks[k.BlockAt(w.Index)].Loop; l != kernel.None {
			out.Loop = k.Loops[l].Name
		}
		for _, p := range w.Covered {
			store = append(store, Operation{
				Line: fn.line(int(p.Op)), Mnemonic: k.Code[p.Op].Mnemonic(), Counter: p.Queue.Counter().String(),
				FirstUse: fn.line(waits.FirstNeed(w.Index, p)),
			})
		}
		out.Operations, store = slices.Clip(store), store[len(store):]
		for ; len(stalls) > 0 && int(stalls[0].Index) <= w.Index; stalls = stalls[1:] {
			stall := stalls[0]
			if int(stall.Index) < w.Index || !stall.Reason.IsWait() {
				continue
			}
			out.Stall += stall.Cycles
			for at, p := range w.Covered {
				if op := &out.Operations[at]; p.Op == stall.Blame && op.Counter == stall.Reason.String() {
					op.Stall = words.Round(op.Stall + stall.Cycles)
				}
			}
		}
		out.Exposed = min(row.Exposed, words.Round(out.Stall))
		out.Stall, out.Hidden = words.Round(out.Stall), words.Round(max(0, out.Stall-out.Exposed))
		list = append(list, out)
	}
	return list
}

func findPeak(s *study) *Peak {
	fn, live := s.fn, s.flow.liveness
	peak := &Peak{
		VGPRs: int(live.VGPRs[live.PeakVGPRs]), Line: fn.line(live.PeakVGPRs), Values: valuesAt(s, live.PeakVGPRs, isa.Reg.IsVGPR),
		SGPRs: int(live.SGPRs[live.PeakSGPRs]), SGPRLine: fn.line(live.PeakSGPRs),
	}
	if at := live.PeakAGPRs; at != kernel.None {
		peak.AGPRs, peak.AGPRLine, peak.AGPRValues = int(live.AGPRs[at]), fn.line(at), valuesAt(s, at, isa.Reg.IsAGPR)
	}
	return peak
}

// valuesAt describes the registers of one file that are live at an instruction.
func valuesAt(s *study, index int, inFile func(isa.Reg) bool) []Value {
	fn, values := s.fn, []Value{}
	for _, v := range s.flow.liveness.ValuesAt(index) {
		if inFile(v.Reg) {
			out := Value{Register: s.regName(v.Reg), LastUse: fn.line(v.LastUse), Defined: make([]int, len(v.Defs))}
			for i, def := range v.Defs {
				out.Defined[i] = fn.line(def)
			}
			values = append(values, out)
		}
	}
	return values
}

func costSourceLines(s *study) (lines []SourceLine) {
	k, rows := s.fn.kernel, s.whole().out.Rows
	type place struct {
		file string
		line int
	}
	found := map[place]int{}
	for n, source := range k.Sources {
		end := len(k.Code)
		if n+1 < len(k.Sources) {
			end = k.Sources[n+1].Index
		}
		if source.Index >= end {
			continue
		}
		at, ok := found[place{source.File, source.Line}]
		if !ok {
			at = len(lines)
			found[place{source.File, source.Line}] = at
			lines = append(lines, SourceLine{File: source.File, Line: source.Line})
		}
		out := &lines[at]
		for i := source.Index; i < end; i++ {
			row := &rows[i]
			out.Instructions++
			out.Stall = words.Round(out.Stall + row.Stall)
			out.Latency = words.Round(out.Latency + row.Stall + row.Executions*float64(row.Issue))
			out.Ports.add(row.Ports, row.Executions)
		}
	}
	slices.SortFunc(lines, func(a, b SourceLine) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return lines
}
