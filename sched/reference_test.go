package sched

// The reference scheduler states the issue rules as plainly as it can: it goes cycle
// by cycle, sorts the waves in each, and counts the operations in flight. It shares
// only the source of its draws with the fast one.

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

type refIssue struct {
	cycle    int64
	wave, op int
}

type refStep struct {
	op    int
	cost  *model.Cost
	taken bool
}

type refFlight struct {
	counter isa.Counter
	count   int
	order   model.Order
	falls   float64
}

type refFetch struct{ size, onL2, sent, returns float64 }

type refWrite struct {
	cycle int64
	sgprs uint64
}

type refWave struct {
	index, pc     int
	priority      uint8
	born          int64 // in turns
	free          int64 // the cycle from which its last instruction lets it go on
	parked, ended bool
	member        int // of reference.members
	life          int // its passes; a new kernel starts from 0
	luck          luck
	before        model.Flags
	flights       []refFlight
	writes        []refWrite
	matrix        *model.Cost // its last matrix instruction
	matrixAt      int64
	afterMatrix   bool // that was its last instruction of all
}

type reference struct {
	m       *machines.Machine
	rules   *rules      // for the draws
	members [][]refStep // the path of each wave of a group
	load    Load
	waves   []*refWave
	slots   [4][model.NumCategories]int64
	pipes   [model.NumPorts]float64
	pairs   [2]float64
	issues  []refIssue

	matrixFree [4]int64
	queued     [3][]float64 // when each instruction leaves the queue of an LDS port, or of vector memory
	fetches    []refFetch
	rotates    bool
}

func wholeTurns[T int | uint16](cycles T) int64 { return int64(math.Ceil(float64(cycles)/4)) * 4 }

// runReference gives at least the first n issues.
func runReference(m *machines.Machine, classes []Class, load Load, spread float64, n int) []refIssue {
	r := &reference{m: m, rules: &New(m).rules, load: load}
	for _, class := range classes {
		var steps []refStep
		for _, span := range class.Program.Path {
			for op := span.First; op < span.End; op++ {
				steps = append(steps, refStep{int(op), &class.Program.Ops[op], span.Taken && op == span.End-1})
			}
		}
		r.members = append(r.members, slices.Repeat([][]refStep{steps}, class.Waves)...)
		r.rotates = r.rotates || class.Waves%4 != 0
	}
	r.rotates = r.rotates || len(r.members) != min(load.GroupWaves, load.Waves)
	groups := math.Ceil(float64(load.Waves) / float64(load.GroupWaves))
	for i := range load.Waves {
		born := int64(math.Round(spread * float64(i/load.GroupWaves) / groups / 4))
		w := &refWave{index: i, member: i%load.GroupWaves + i/load.GroupWaves, born: born, free: 4*born + int64(i%4)}
		w.life = i / load.GroupWaves * lifePasses / int(groups)
		w.luck.seed(i, r.rules)
		r.waves = append(r.waves, w)
	}
	for cycle := int64(0); len(r.issues) < n || cycle%4 != 0; cycle++ {
		r.visit(cycle)
	}
	return r.issues
}

func (r *reference) path(w *refWave) []refStep { return r.members[w.member%len(r.members)] }

func (r *reference) visit(cycle int64) {
	simd := int(cycle % 4)
	var waves []*refWave
	for i := simd; i < len(r.waves); i += 4 {
		if r.ready(r.waves[i], cycle) {
			waves = append(waves, r.waves[i])
		}
	}
	slices.SortStableFunc(waves, func(a, b *refWave) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.born, b.born))
	})
	if r.rules.isUpset(cycle / 4) {
		rivals := slices.Clone(waves)
		waves = slices.DeleteFunc(waves, func(w *refWave) bool {
			category := r.path(w)[w.pc].cost.Category
			return category != model.IssueInternal && slices.ContainsFunc(rivals[slices.Index(rivals, w)+1:], func(v *refWave) bool {
				return v.priority == w.priority && r.path(v)[v.pc].cost.Category == category
			})
		})
	}
	issued := 0
	for _, w := range waves {
		c := r.path(w)[w.pc].cost
		if c.Category != model.IssueInternal {
			if issued == r.m.Unit.IssuePerTurn || r.slots[simd][c.Category] > cycle {
				continue
			}
			issued++
			r.slots[simd][c.Category] = cycle + int64(c.Slot)
		}
		r.issue(w, c, cycle)
	}
}

func (r *reference) ready(w *refWave, cycle int64) bool {
	c := r.path(w)[w.pc].cost
	from := w.free + wholeTurns(c.Fetch)
	if c.Flags&model.TestsMask != 0 && w.before&model.WritesMask != 0 {
		from += wholeTurns(r.m.Fetch.MaskBranch)
	}
	if c.Flags&model.TestsSCC != 0 && w.before&(model.WritesMask|model.WritesSCC) != 0 {
		from += wholeTurns(r.m.Fetch.SCCBranch)
	}
	if w.parked || cycle < from {
		return false
	}
	if !r.matrixAdmits(w, c, cycle) {
		return false
	}
	w.writes = slices.DeleteFunc(w.writes, func(v refWrite) bool { return cycle >= v.cycle+int64(r.m.Fetch.VALUToSALU) })
	for _, write := range w.writes {
		if c.Flags&model.AwaitsVALU != 0 && (r.m.Fetch.VALUToSALUAlways || write.sgprs&c.SGPRs != 0) {
			return false
		}
	}
	w.flights = slices.DeleteFunc(w.flights, func(f refFlight) bool { return f.falls <= float64(cycle) })
	var counts [isa.NumCounters]int
	for _, f := range w.flights {
		counts[f.counter] += f.count
	}
	for i, full := range []int{r.m.Counters.VM, r.m.Counters.Exp, r.m.Counters.LGKM} {
		if counts[i]+int(c.Raises[i]) > full || c.Flags&model.Waits != 0 && counts[i] > int(c.Wait[i]) {
			return false
		}
	}
	return true
}

func (r *reference) matrixAdmits(w *refWave, c *model.Cost, cycle int64) bool {
	free := r.matrixFree[w.index%4]
	switch {
	case c.Flags&model.AwaitsMatrix != 0:
		return free == 0 || cycle >= free+wholeTurns(r.m.Matrix.PackedAfter)
	case c.Matrix.Cycles > 0:
		return cycle >= free && (w.matrix == nil || !c.Matrix.AddsTo(&w.matrix.Matrix) || cycle >= w.matrixAt+int64(w.matrix.Matrix.Chained))
	case w.afterMatrix && (c.Category == model.IssueLDS || c.Category == model.IssueVMEM):
		return cycle >= w.matrixAt+int64(w.matrix.Matrix.BeforeMemory)
	}
	return true
}

func (r *reference) issue(w *refWave, c *model.Cost, cycle int64) {
	step := r.path(w)[w.pc]
	r.issues = append(r.issues, refIssue{cycle, w.index, step.op})
	w.free, w.before = cycle+wholeTurns(c.Hold), c.Flags
	if c.Flags&model.Waits != 0 {
		w.luck.draw(r.rules)
	}
	if w.afterMatrix = c.Matrix.Cycles > 0; w.afterMatrix {
		w.matrix, w.matrixAt, r.matrixFree[w.index%4] = c, cycle, cycle+wholeTurns(c.Matrix.Cycles)
	}
	r.send(w, c, cycle)
	if step.taken {
		w.free += wholeTurns(c.Taken)
	} else {
		w.free += wholeTurns(c.NotTaken)
	}
	if c.Flags&model.DelaysSALU != 0 {
		w.writes = append(w.writes, refWrite{cycle, c.SGPRs})
	}
	if c.Flags&model.SetsPriority != 0 {
		w.priority = c.Priority
	}
	if w.pc++; w.pc == len(r.path(w)) {
		if w.pc, w.ended = 0, r.load.Kernel; r.rotates {
			w.member++
		}
		w.life++
		w.luck.draw(r.rules)
	}
	if w.parked = w.ended || c.Flags&model.Barrier != 0; w.parked {
		r.release(w)
	} else if w.pc == 0 && w.life%lifePasses == 0 {
		w.born = w.free / 4
	}
}

func (w *refWave) holdUntil(cycle float64) {
	for float64(w.free) < cycle {
		w.free += 4
	}
}

// enter gives the cycle in which the instruction that is a queue's depth ahead leaves.
func enter(queue *[]float64, depth int, leaves float64) (room float64) {
	if depth > 0 && len(*queue) >= depth {
		room = (*queue)[len(*queue)-depth]
	}
	*queue = append(*queue, leaves)
	return room
}

func (r *reference) send(w *refWave, c *model.Cost, cycle int64) {
	now := float64(cycle)
	fetches, crowd := r.m.VMEM.InFlightBytes > 0 && c.Fetched > 0, 0.0
	if fetches {
		bytes := float64(c.Fetched)
		for _, f := range slices.Backward(r.fetches) {
			if now = max(now, f.sent); bytes+f.size > float64(r.m.VMEM.InFlightBytes) {
				now = max(now, f.returns)
			}
			bytes += f.size
		}
		for _, f := range r.fetches {
			if crowd > 0 || f.returns > now { // none leaves before an older one
				crowd += f.onL2
			}
		}
	}
	start, end := now, now
	queue := func(free *float64, busy float32) {
		if busy > 0 {
			start = max(start, *free)
			*free = max(*free, now) + float64(busy)
			end = max(end, *free)
		}
	}
	if c.Pipe > 0 {
		queue(&r.pipes[c.Port], c.Pipe)
	}
	leftPipe, admitted := end, 0.0
	queue(&r.pairs[w.index%4/2], float32(c.PairPort))
	switch c.Category {
	case model.IssueLDS:
		admitted = enter(&r.queued[w.index%4/2], r.m.LDS.QueueDepth, end)
	case model.IssueVMEM:
		admitted = enter(&r.queued[2], r.m.VMEM.QueueDepth, leftPipe)
	default:
	}
	for at := cycle; float64(at) < admitted; at += 4 {
		w.free += 4
	}
	queue(&r.pipes[model.LDS], c.Banks)
	queue(&r.pipes[model.L2], c.L2)
	queue(&r.pipes[model.DRAM], c.DRAM)
	done := max(end, start+float64(c.Latency))
	if fetches {
		done = max(done, now+crowd*r.m.Latency.Crowding+float64(c.Latency))
		r.fetches = append(r.fetches, refFetch{float64(c.Fetched), float64(c.L2), now, done})
	}
	done += 4 * math.Floor((done-end)*float64(w.luck.late)/(1<<spreadBits)/4+0.5)
	for _, f := range w.flights {
		if c.Order != model.AnyOrder && f.order == c.Order {
			done = max(done, f.falls)
		}
	}
	if c.Raises == [isa.NumCounters]uint8{} {
		w.holdUntil(start)
	}
	for counter := range isa.NumCounters {
		f := refFlight{counter, int(c.Raises[counter]), c.Order, done}
		if counter == isa.ExpCnt && c.Category == model.IssueVMEM {
			f.falls = r.pipes[model.VMEM]
		}
		if f.count > 0 {
			w.flights = append(w.flights, f)
		}
	}
}

// release opens the barrier of w's group, or replaces the group, if no wave of it still runs.
func (r *reference) release(w *refWave) {
	first := w.index / r.load.GroupWaves * r.load.GroupWaves
	group := r.waves[first:min(first+r.load.GroupWaves, len(r.waves))]
	if slices.ContainsFunc(group, func(v *refWave) bool { return !v.parked }) {
		return
	}
	over := !slices.ContainsFunc(group, func(v *refWave) bool { return !v.ended })
	var last int64
	for _, v := range group {
		for _, f := range v.flights {
			if over {
				v.holdUntil(f.falls)
			}
		}
		last = max(last, v.free/4)
	}
	for _, v := range group {
		if over {
			*v = refWave{index: v.index, member: v.member, luck: v.luck}
		}
		if !v.ended {
			v.parked, v.free = false, 4*last+int64(v.index%4)
			if v.pc == 0 && v.life%lifePasses == 0 {
				v.born = last
			}
		}
	}
}

func TestTraceIssuesInTheSameCyclesAsTheReference(t *testing.T) {
	const n = 3000
	for seed := range testenv.Trials(400) {
		r := seeded(seed)
		m, classes, load, spread := randomMachine(r), randomClasses(r), randomLoad(r), float64(r.IntN(900))
		want := runReference(m, classes, load, spread, n)
		i := 0
		traceFrom(New(m), classes, load, spread, n, func(e *Event) {
			if got := (refIssue{e.Issue, e.Wave, e.Op}); got != want[i] {
				t.Fatalf("seed %d, issue %d: got %+v, want %+v", seed, i, got, want[i])
			}
			i++
		})
		if i != n {
			t.Fatalf("seed %d: %d events, want %d", seed, i, n)
		}
	}
}

// Without a trace the engine takes its steps and tells nobody, so this test stops
// it after every turn and looks where the waves stand.
func TestStepsIssueInTheSameCyclesAsTheReference(t *testing.T) {
	const n = 3000
	for seed := range testenv.Trials(400) {
		r := seeded(-seed)
		m, classes, load, spread := randomMachine(r), randomClasses(r), randomLoad(r), float64(r.IntN(900))
		want := runReference(m, classes, load, spread, n)
		u := &New(m).unit
		u.layOut(classes)
		u.startInTurn(load, spread)
		type standing struct {
			pos    int32
			passes int
		}
		stood := make([]standing, load.Waves)
		stands := func(i int) standing { return standing{u.waves[i].pos, u.waves[i].passes} }
		for u.issued < n {
			for i := range stood {
				stood[i] = stands(i)
			}
			from := u.issued
			u.run(from + 1)
			last := u.now - 1
			if int(u.issued) > len(want) || int(u.issued) < len(want) && want[u.issued].cycle/turn == last {
				t.Fatalf("seed %d: the wrong number of issues in turn %d", seed, last)
			}
			for _, issue := range want[from:u.issued] {
				if issue.cycle/turn != last || int(u.places[stood[issue.wave].pos].op) != issue.op || stood[issue.wave] == stands(issue.wave) {
					t.Fatalf("seed %d: turn %d with the wave at %v, want %+v", seed, last, stood[issue.wave], issue)
				}
				stood[issue.wave] = stands(issue.wave)
			}
			for i := range stood {
				// A wave at its end moves on when its group lets it.
				if stood[i] != stands(i) && !slices.ContainsFunc(u.courses, func(c course) bool { return c.end == stood[i].pos }) {
					t.Fatalf("seed %d: wave %d issued in turn %d, unlike the reference", seed, i, last)
				}
			}
		}
	}
}
