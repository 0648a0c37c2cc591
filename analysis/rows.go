package analysis

import (
	"math"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// listRows gives a row for each instruction of a pass, in code order.
func listRows(s *study, m *timing.Measure, steady *timing.Steady) []Row {
	var critical []bool
	if s.flow != nil {
		critical = m.Critical()
	}
	k := s.fn.kernel
	blocks := m.Pass.InCodeOrder()
	rows, at := make([]Row, m.Pass.Instructions()), 0
	stalls := m.Lone.Stalls
	reasons := make([]Share, 0, len(stalls))
	idleShare := idleShare(&m.Lone, steady.Cycles)
	labels := k.Labels[sort.Search(len(k.Labels), func(l int) bool { return k.Labels[l].Index >= blocks[0].First }):]
	for _, b := range blocks {
		for i := b.First; i < b.End; i, at = i+1, at+1 {
			row := &rows[at]
			describeRow(s, row, i, s.group.MeanCost(m.Pass, i))
			row.Executions, row.Critical = words.Round(b.Runs), critical != nil && critical[at] && b.Runs > 0
			for ; len(labels) > 0 && labels[0].Index <= i; labels = labels[1:] {
				if labels[0].Index == i && row.Label == "" {
					row.Label = labels[0].Name
				}
			}

			own := 0
			for own < len(stalls) && int(stalls[own].Index) == i {
				own++
			}
			row.Stall, row.Reasons, reasons = sumStalls(stalls[:own], reasons)
			stalls = stalls[own:]
			exposed := row.Stall * idleShare
			if ports := portsWithCallees(s, m.Pass, i); ports != nil {
				row.Ports = ports
			} else if steady.Exposed != nil && !math.IsNaN(steady.Exposed[at]) {
				exposed = steady.Exposed[at] * b.Runs
			}
			row.Exposed = words.Round(min(exposed, row.Stall))
		}
	}
	return rows
}

func addLoadedTimes(s *study, m *timing.Measure, rows []Row) error {
	if s.setup.opts.Detail&WithLoaded == 0 {
		return nil
	}
	times, err := m.LoadedTimes(s.load)
	for i, cycles := range times {
		rows[i].Loaded = float32(words.Round(cycles))
	}
	return err
}

// portsWithCallees gives the busy times of one execution of a call with its callees', and nil for another instruction.
func portsWithCallees(s *study, pass *timing.Pass, index int) *Ports {
	if !s.fn.kernel.Code[index].Op.Has(isa.Call | isa.IndirectJump) {
		return nil
	}
	var pressure model.Pressure
	timed := false
	for class, share := range pass.Shares(index) {
		for _, call := range s.classes[class].timed.CallsIn(index, index+1) {
			pressure.Merge(new(call.Work().Pressure), share)
			timed = true
		}
	}
	if !timed {
		return nil
	}
	pressure.Add(s.fn.timed.Cost(index), 1, s.setup.machine.Unit.SIMDs)
	return new(portsOf(&pressure))
}

// idleShare gives the part of each stall that is exposed where no schedule says:
// the SIMD's time beyond the issue of the waves, spread evenly over the stalls.
func idleShare(lone *timing.Lone, throughput float64) float64 {
	stalled := lone.Total - lone.Issue
	if stalled <= 0 {
		return 0
	}
	issue := lone.Issue + lone.Reasons[timing.InCallee]
	return min(1, max(0, throughput-issue)/stalled)
}

// sumStalls joins one instruction's stalls by reason. It carves the shares out of store.
func sumStalls(stalls []timing.Stall, store []Share) (total float64, shares, rest []Share) {
	switch len(stalls) {
	case 0:
		return 0, nil, store
	case 1:
		total = words.Round(stalls[0].Cycles)
		store = append(store, Share{stalls[0].Reason.String(), total})
	default:
		var time timing.Breakdown
		for _, s := range stalls {
			time[s.Reason] += s.Cycles
			total += s.Cycles
		}
		total, store = words.Round(total), appendShares(store, &time)
	}
	return total, slices.Clip(store), store[len(store):]
}

// describeRow fills what follows from an instruction and its cost.
func describeRow(s *study, row *Row, i int, op *model.Cost) {
	in := &s.fn.kernel.Code[i]
	*row = Row{
		Line: int(in.Line), Offset: int(in.Offset), Text: in.Text, Class: in.Op.Class().String(),
		Port: op.Port.String(), Ports: s.setup.rowPorts.of(op), Issue: int32(op.Hold), Latency: max(op.Latency, int32(op.Hold)),
	}
	if row.Text == "" {
		row.Text = in.String()
	}
	if p := s.setup.opts.Profiles[s.fn.kernel]; p != nil && len(p.Lanes) > i && p.Executions[i] > 0 {
		row.ActiveLanes = float32(words.Round(float64(p.Lanes[i]) / float64(p.Executions[i])))
	}
	if s.flow == nil {
		return
	}
	row.LiveVGPRs, row.LiveSGPRs = int16(s.flow.liveness.VGPRs[i]), int16(s.flow.liveness.SGPRs[i])
	if agprs := s.flow.liveness.AGPRs; agprs != nil {
		row.LiveAGPRs = int16(agprs[i])
	}
	if in.Op.Has(isa.Wait) {
		covered := s.flow.waits.At(i).Covered
		row.WaitsFor = make([]int, 0, len(covered))
		for _, p := range covered {
			row.WaitsFor = append(row.WaitsFor, s.fn.line(int(p.Op)))
		}
		row.WaitsFor = slices.Compact(row.WaitsFor)
	}
}
