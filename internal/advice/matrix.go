package advice

// A wave issues one instruction at a time, but a matrix instruction runs on after its
// turn. So other work is free where it stands between two of them, and costs its whole time
// where it stands in a run of its own. The change deals the matrix instructions of a block
// out among the others. Both keep their own order, so no wait needs another count. Only loads
// from memory may fall behind, so that the first products need not wait for their issue.

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// matrixOverlap proposes an order in which other work runs beside the matrix unit.
type matrixOverlap struct{}

func (matrixOverlap) name() string { return "matrix-overlap" }

// A dealing is one way to merge the two sorts of work.
type dealing struct {
	hoists          bool // loads first go up past waits
	crossesBarriers bool // products may pass a barrier, which orders only memory
	defersLoads     bool
}

var dealings = [...]dealing{{}, {crossesBarriers: true, defersLoads: true}, {crossesBarriers: true}, {hoists: true, crossesBarriers: true}}

func isMatrix(in *isa.Inst) bool { return in.Op.Class() == isa.ClassMatrix }

func (matrixOverlap) propose(_ context.Context, s *Subject) (o offer, _ error) {
	pressure := &s.Focus.Measure.Work.Pressure
	busy := pressure.Busy(model.Matrix)
	if _, most := s.Focus.Measure.Work.Busiest(); busy <= Noticeable*s.Focus.Cycles || !s.gains(most) || !s.canReorder() {
		return o, nil
	}
	var stretches []*stretch
	for b := range s.blocks() {
		cycles := 0.0
		for i := b.First; i < b.End; i++ {
			cycles += b.Runs * float64(s.Function.Cost(i).Matrix.Cycles)
		}
		if cycles >= worthRestructuring*busy {
			stretches = append(stretches, s.stretches(b.First, b.End, isMatrix)...)
		}
	}
	o.rivals = true
	var tried [][]ListingEdit
	for _, way := range dealings {
		var changed []*stretch
		for _, t := range stretches {
			if t = t.clone(); way.hoists {
				s.hoistLoads(t)
			}
			s.interleave(t, way)
			changed = append(changed, t)
		}
		r := s.reordered(changed)
		if r == nil {
			continue
		}
		p, ok := r.propose(func(moves string, at []int) string { return s.overlapMessage(r, moves, at) })
		if ok && !slices.ContainsFunc(tried, func(edits []ListingEdit) bool { return slices.Equal(edits, p.edits) }) {
			o.proposals, tried = append(o.proposals, p), append(tried, p.edits)
		}
	}
	return o, nil
}

func (s *Subject) overlapMessage(r *reordering, moves string, at []int) string {
	idle := percent(1 - s.Focus.Measure.Work.Pressure.Busy(model.Matrix)/s.Focus.Cycles)
	switch rounds, groups := r.rhythm(); {
	case s.Language == Assembly:
	case (s.Language == OpenCL || s.Language == HIP) && len(groups) > 0:
		return fmt.Sprintf("The matrix unit is idle %s of the time, and the work on %s could run beside it. Ask for that order after it, with %s of "+
			"`__builtin_amdgcn_sched_group_barrier(8, 1, 0)` for an MFMA and then %s. The gain is that of the edits to the listing which --details gives",
			idle, s.place(at), words.Count(rounds, "round"), words.And(groups))
	default:
		moves += ", in the listing that --isa saves"
	}
	return fmt.Sprintf("The matrix unit is idle %s of the time. To let other work run beside it, %s", idle, moves)
}

// scheduleGroups are the masks by which LLVM's sched_group_barrier names each sort of work.
var scheduleGroups = [...]struct {
	category model.Category
	mask     int
	name     string
}{{model.IssueLDS, 0x80, "LDS"}, {model.IssueVMEM, 0x10, "memory"}, {model.IssueVector, 0x2, "VALU work"}}

// rhythm counts the matrix instructions, and gives the groups that spread the other work evenly among them.
func (r *reordering) rhythm() (products int, groups []string) {
	var counts [model.NumCategories]int
	for _, t := range r.stretches {
		for _, step := range t.order {
			if isMatrix(&step.Inst) {
				products++
			} else if step.from != kernel.None {
				counts[r.s.Function.Cost(step.from).Category]++
			}
		}
	}
	for _, g := range scheduleGroups {
		if count := counts[g.category]; count > 0 {
			groups = append(groups, fmt.Sprintf("`(%d, %d, 0)` for %s", g.mask, (count+products-1)/products, g.name))
		}
	}
	return products, groups
}

// A dealer merges the matrix instructions of a stretch with the others, by a rough clock of one wave.
type dealer struct {
	*Subject
	products, others []slot
	// othersBefore gives, by product, how many others must precede it, and productsBefore the reverse.
	othersBefore, productsBefore []int
	// passed gives, by other, how many products preceded it at first.
	passed []int
	// productTime and otherTime give the cycles of each sort from an instruction on.
	productTime, otherTime []int

	now, unitFree int
	pipeFree      [model.MaxPorts]int
	done          map[int]int // by index in the code: when its result is there
}

// interleave gives a stretch the order in which other work fills the time that products hold the unit.
func (s *Subject) interleave(t *stretch, way dealing) {
	d := &dealer{Subject: s, done: map[int]int{}}
	var precede []int // by product, the others that precede it at first
	for _, step := range t.order {
		if isMatrix(&step.Inst) {
			d.products, precede = append(d.products, step), append(precede, len(d.others))
		} else {
			d.others, d.passed = append(d.others, step), append(d.passed, len(d.products))
		}
	}
	d.othersBefore, d.productsBefore = make([]int, len(d.products)), make([]int, len(d.others))
	for p := range d.products {
		for o := range d.others {
			product, other := &d.products[p], &d.others[o]
			isFence := other.Op.Has(isa.Barrier) && !way.crossesBarriers
			if o < precede[p] && (isFence || product.needs(other)) {
				d.othersBefore[p] = o + 1
			} else if o >= precede[p] && (isFence || product.clashes(&other.touches)) {
				d.productsBefore[o] = p + 1
			}
		}
	}
	for o := len(d.others) - 2; o >= 0; o-- { // an s_nop goes with what it delays
		if d.others[o].Op.Has(isa.Nop) {
			d.productsBefore[o] = min(d.productsBefore[o+1], d.passed[o])
		}
	}
	d.sumTimeLeft()
	t.order = d.deal(t.order[:0], way.defersLoads)
}

// deal appends all the instructions in their new order.
func (d *dealer) deal(order []slot, defersLoads bool) []slot {
	var deferred []slot
	emit := func(next *slot) {
		d.issue(next)
		order = append(order, *next)
	}
	for p, o := 0, 0; p < len(d.products) || o < len(d.others) || len(deferred) > 0; {
		var next *slot
		isOther := (p < len(d.products) || o < len(d.others)) && d.otherGoesNext(p, o)
		if isOther {
			next = &d.others[o]
		} else if p < len(d.products) {
			next = &d.products[p]
		}
		switch {
		case len(deferred) > 0 && (next == nil || !isOther && d.hasRoomFor(&deferred[0]) ||
			(!isOther || !d.mayDefer(next)) && slices.ContainsFunc(deferred, func(load slot) bool { return !mayOvertake(next, &load) })):
			emit(&deferred[0])
			deferred = deferred[1:]
		case !isOther:
			emit(next)
			p++
		case defersLoads && d.mayDefer(next):
			deferred, o = append(deferred, *next), o+1
		default:
			emit(next)
			o++
		}
	}
	return order
}

func (d *dealer) mayDefer(load *slot) bool {
	return d.isVectorLoad(load.from) && load.Space() != isa.SpaceFlat && !load.CachePolicy().MissesL1
}

// mayOvertake reports whether an instruction may go before an earlier load from memory.
func mayOvertake(later, load *slot) bool {
	waitsForMemory := later.Op.Has(isa.Wait) && later.Waits().VM != isa.NoWait
	return !later.clashes(&load.touches) && !later.Op.Has(isa.Barrier|isa.Nop) && !later.Space().IsVectorMemory() && !waitsForMemory && !isScalarStore(&later.Inst)
}

// hasRoomFor reports whether an access can start behind the running product, and find its pipe free.
func (d *dealer) hasRoomFor(access *slot) bool {
	cost := d.Function.Cost(access.from)
	return d.now+int(cost.Hold) <= d.unitFree && d.pipeFree[cost.Port] <= d.unitFree
}

// sumTimeLeft gives each instruction the time that it and the later ones of its sort need.
func (d *dealer) sumTimeLeft() {
	d.productTime, d.otherTime = make([]int, len(d.products)+1), make([]int, len(d.others)+1)
	for p, product := range slices.Backward(d.products) {
		d.productTime[p] = d.productTime[p+1] + int(d.Function.Cost(product.from).Matrix.Cycles)
	}
	for o, other := range slices.Backward(d.others) {
		cost := d.Function.Cost(other.from)
		d.otherTime[o] = d.otherTime[o+1] + int(cost.Hold)
		if other.Space() != isa.NoSpace {
			d.otherTime[o] += int(cost.Pipe) * d.Machine.Unit.SIMDs
		} else if other.Op.Has(isa.Wait) && other.Waits().LGKM != isa.NoWait {
			d.otherTime[o] += d.Machine.Latency.LDS
		}
	}
}

// otherGoesNext chooses between the first product and the first other instruction that are left.
func (d *dealer) otherGoesNext(p, o int) bool {
	switch {
	case p == len(d.products) || o < d.othersBefore[p]:
		return true
	case o == len(d.others) || p < d.productsBefore[o]:
		return false
	}
	other := &d.others[o]
	// A load may miss, so the wait for it moves up no further than the work behind it needs.
	if other.Op.Has(isa.Wait) && other.Waits().VM != isa.NoWait && p < d.passed[o] {
		return d.productTime[p] <= d.otherTime[o]
	}
	ready, known := d.readyAt(o)
	if !known && p < d.passed[o] {
		return false
	}
	// A load is started at once where the products would hide its latency, one behind each of them.
	starts := other.Op.Has(isa.Load) && d.unitFree > d.now || p == 0 && d.passed[o] == 0 && other.Op.Has(isa.Load)
	if other.Space() != isa.NoSpace && p > 0 && d.pipeFree[d.Function.Cost(other.from).Port] > d.unitFree && p < d.passed[o] {
		return false // it would only queue for its pipe
	}
	return starts && ready <= max(d.now, d.unitFree) || max(ready, d.now)+int(d.Function.Cost(other.from).Hold) <= d.unitFree
}

// readyAt gives when another instruction could issue with no stall, if that hangs on this stretch alone.
func (d *dealer) readyAt(o int) (ready int, known bool) {
	other := &d.others[o]
	cost := d.Function.Cost(other.from)
	if p := d.productsBefore[o]; p > 0 && !other.Op.Has(isa.Barrier) {
		if product := &d.products[p-1]; other.Op.Has(isa.Nop) || other.meets(&product.writes) || other.Enc.IsVALU() {
			ready = d.done[product.from]
		}
	}
	if cost.Flags&model.AwaitsMatrix != 0 {
		ready = d.unitFree
	}
	if other.Op.Has(isa.Wait) {
		for _, pending := range d.Waits.At(other.from).Covered {
			done, isOwn := d.done[int(pending.Op)]
			if !isOwn {
				return 0, false
			}
			ready = max(ready, done)
		}
	}
	return ready, true
}

func (d *dealer) issue(next *slot) {
	cost := d.Function.Cost(next.from)
	switch {
	case isMatrix(&next.Inst):
		d.now = max(d.now, d.unitFree)
		d.unitFree = d.now + int(cost.Matrix.Cycles)
		d.done[next.from] = d.unitFree + 4*int(cost.Hold) // with the wait states after it
		d.now += int(max(cost.Hold, cost.Slot))
		return
	case next.Op.Has(isa.Wait):
		for _, pending := range d.Waits.At(next.from).Covered {
			d.now = max(d.now, d.done[int(pending.Op)])
		}
	case next.Space() != isa.NoSpace:
		// The waves of the other SIMDs run the same code, and share the pipe.
		start := max(d.now, d.pipeFree[cost.Port])
		d.pipeFree[cost.Port] = start + int(cost.Pipe)*d.Machine.Unit.SIMDs
		d.done[next.from] = d.pipeFree[cost.Port] + int(cost.Latency)
	}
	d.now += int(cost.Hold)
}
