package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// fillRows gives a region a row for each of its instructions, in code order.
func (r *report) fillRows(reg *region, m *measure) {
	if !r.figuresOnly() {
		m.markCritical()
	}
	stretches := slices.Collect(m.stretches())
	if m.kind == LoopRegion {
		slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.first, b.first) })
	}
	k := r.kernel
	reg.Rows = make([]Row, reg.Instructions)
	rows, stalls := reg.Rows, m.lone.stalls
	reasons := make([]Share, 0, len(stalls))
	idleShare := r.idleShare(reg, m)
	labels := k.Labels[sort.Search(len(k.Labels), func(l int) bool { return k.Labels[l].Index >= reg.First }):]
	for _, s := range stretches {
		calls := r.timing.callsIn(s.first, s.end)
		for i := s.first; i < s.end; i++ {
			row := &rows[0]
			rows = rows[1:]
			r.describeRow(row, i)
			row.Executions, row.Critical = round(s.runs), r.tally.critical[i] && s.runs > 0
			for ; len(labels) > 0 && labels[0].Index <= i; labels = labels[1:] {
				if labels[0].Index == i && row.Label == "" {
					row.Label = labels[0].Name
				}
			}

			own := 0
			for own < len(stalls) && int(stalls[own].index) == i {
				own++
			}
			row.Stall, row.Reasons, reasons = sumStalls(stalls[:own], reasons)
			stalls = stalls[own:]
			exposed := row.Stall * idleShare
			if len(calls) > 0 && calls[0].index == i {
				pressure := calls[0].callee.pass.pressure
				pressure.Add(&r.timing.ops[i], 1, r.machine.Unit.SIMDs)
				ports := portsOf(pressure.Ports())
				row.Ports, calls = &ports, calls[1:]
			} else if reg.steady.exposed && !math.IsNaN(r.exposed[i]) {
				exposed = r.exposed[i] * s.runs
			}
			row.Exposed = round(min(exposed, row.Stall))
		}
	}
}

// idleShare gives the part of each stall that is exposed where no schedule says:
// the SIMD's time beyond the issue of the waves, spread evenly over the stalls.
func (r *report) idleShare(reg *region, m *measure) float64 {
	stalled := m.lone.total - m.lone.issue
	if stalled <= 0 {
		return 0
	}
	issue := m.lone.issue + m.lone.reasons[inCallee]
	return min(1, max(0, reg.steady.cycles-issue)/stalled)
}

// sumStalls joins one instruction's stalls by reason. It carves the shares out of store.
func sumStalls(stalls []stall, store []Share) (total float64, shares, rest []Share) {
	switch len(stalls) {
	case 0:
		return 0, nil, store
	case 1:
		total = round(stalls[0].cycles)
		store = append(store, Share{reasonName(stalls[0].reason), total})
	default:
		var time breakdown
		for _, s := range stalls {
			time[s.reason] += s.cycles
			total += s.cycles
		}
		total, store = round(total), time.appendShares(store)
	}
	return total, slices.Clip(store), store[len(store):]
}

// appendShares appends the reasons that took time, largest first.
func (b *breakdown) appendShares(shares []Share) []Share {
	before := len(shares)
	for reason, cycles := range b {
		if cycles > 0 {
			shares = append(shares, Share{reasonName(sched.Reason(reason)), round(cycles)})
		}
	}
	sortShares(shares[before:])
	return shares
}

// describeRow fills what is the same in every region.
func (r *report) describeRow(row *Row, i int) {
	in, op := &r.kernel.Code[i], &r.timing.ops[i]
	*row = Row{
		Line: int(in.Line), Offset: int(in.Offset), Text: in.Text, Class: in.Op.Class().String(),
		Port: op.Port.String(), Ports: r.portsOfOne(op), Issue: int32(op.Hold), Latency: max(op.Latency, int32(op.Hold)),
	}
	if row.Text == "" {
		row.Text = in.String()
	}
	if r.profile != nil && len(r.profile.Lanes) > i && r.profile.Executions[i] > 0 {
		row.ActiveLanes = float32(round(float64(r.profile.Lanes[i]) / float64(r.profile.Executions[i])))
	}
	if r.figuresOnly() {
		return
	}
	row.LiveVGPRs, row.LiveSGPRs = int16(r.liveness.VGPRs[i]), int16(r.liveness.SGPRs[i])
	if in.Op.Has(isa.Wait) {
		covered := r.waits.At(i).Covered
		row.WaitsFor = make([]int, 0, len(covered))
		for _, p := range covered {
			row.WaitsFor = append(row.WaitsFor, r.line(int(p.Op)))
		}
		row.WaitsFor = slices.Compact(row.WaitsFor)
	}
}

// A portUse is the part of a cost that sets its ports' busy time.
type portUse struct {
	pipe, l2, dram float32
	slot, pairPort uint16
	category       model.Category
	port           model.Port
}

// A portCache lets rows share their Ports. Most instructions use a port as the last one of its kind did.
type portCache struct {
	all  map[portUse]*Ports
	last [model.NumPorts]struct {
		use   portUse
		ports *Ports
	}
}

func (s *session) portsOfOne(op *model.Cost) *Ports {
	use := portUse{op.Pipe, op.L2, op.DRAM, op.Slot, op.PairPort, op.Category, op.Port}
	last := &s.rowPorts.last[op.Port]
	if last.ports == nil || last.use != use {
		if last.use, last.ports = use, s.rowPorts.all[use]; last.ports == nil {
			ports := portsOf(op.Busy(s.machine.Unit.SIMDs))
			last.ports, s.rowPorts.all[use] = &ports, &ports
		}
	}
	return last.ports
}
