package advice

// Exact changes: the same instructions in another order, which must compute the same.
//
// An instruction passes another only if they share no register that either writes. It passes
// a wait only if it touches no register that the wait guards. Memory operations of one counter
// keep their order, so a wait that a load passes just counts one more. Wait states are left to
// the lint: s_nops go where it then finds them missing, and a change that still has a finding
// more than the kernel had is not offered.

import (
	"fmt"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A ListingEdit takes out the instruction on Line, puts Text before the line Before, or does both.
type ListingEdit struct {
	Line, Before int
	Text         string
}

// A stretch is Code[first:end], within which instructions may move. The one at end is of
// the same block and stays, so that there is a line to move to.
type stretch struct {
	first, end int
	order      []slot
}

// A slot is an instruction of a stretch.
type slot struct {
	piece
	touches
	guards isa.Regs // of a wait
}

// longestStretch bounds the work on one, which can grow with the square of its length.
const longestStretch = 2000

// stretches lists those of a block that hold an instruction which passes a test.
func (s *Subject) stretches(first, end int, wanted func(*isa.Inst) bool) (list []*stretch) {
	afterPC, has := 0, false
	for i := first; i < end; i++ {
		in := s.inst(i)
		if afterPC--; in.Op.Has(isa.ReadsPC) {
			afterPC = 8 // the constants that are added to it depend on where they stand
		}
		if i < end-1 && afterPC <= 0 && i-first < longestStretch && !s.staysPut(i) {
			has = has || wanted(in)
			continue
		}
		if has && i > first+1 {
			list = append(list, s.newStretch(first, i))
		}
		first, has = i+1, false
	}
	return list
}

// staysPut reports whether nothing may pass an instruction, or it has no line of its own.
func (s *Subject) staysPut(i int) bool {
	const fences = isa.Call | isa.Trap | isa.Sleep | isa.SetsPriority | isa.Message | isa.GetsHWReg | isa.SetsHWReg | isa.SetsVSkip | isa.Invalidate
	return s.inst(i).Op.Has(fences) || s.Kernel.Origin(i) != nil || i > 0 && s.line(i-1) == s.line(i) || s.line(i+1) == s.line(i)
}

// canReorder reports whether all that orders the kernel's instructions is known.
func (s *Subject) canReorder() bool {
	return s.Waits.Unchecked == kernel.None && !slices.ContainsFunc(s.Kernel.Code, func(in kernel.Instruction) bool {
		return in.Op.Has(isa.Relative | isa.StartsIndexing | isa.SetsVSkip)
	})
}

func (s *Subject) newStretch(first, end int) *stretch {
	t := &stretch{first, end, make([]slot, 0, end-first)}
	for i := first; i < end; i++ {
		next := slot{piece: s.same(i), touches: s.touched(i)}
		if wait := s.Waits.At(i); wait != nil {
			for _, p := range wait.Covered {
				flow.Guard(s.inst(int(p.Op)), p.Queue, &next.guards)
			}
			if len(wait.Covered) == 0 || s.Kernel.Stage == kernel.Function { // it is for something that is not seen
				next.guards = isa.Regs(slices.Repeat([]uint64{^uint64(0)}, len(next.guards)))
			}
		}
		t.order = append(t.order, next)
	}
	return t
}

func (t *stretch) clone() *stretch { return &stretch{t.first, t.end, slices.Clone(t.order)} }

// needs reports whether what touches some registers must stay after a slot.
func (later *touches) needs(earlier *slot) bool {
	return later.clashes(&earlier.touches) || later.meets(&earlier.guards)
}

// mostAddressSteps is how many instructions that make its address go along with a load.
const mostAddressSteps = 4

// hoistLoads moves each load up as far as it may go, if that takes it past a wait.
func (s *Subject) hoistLoads(t *stretch) (moved bool) {
	for at := range t.order {
		load := t.order[at]
		if space := load.Space(); !load.Op.Has(isa.Load) || space == isa.SpaceScalar || space == isa.SpaceFlat || space == isa.SpaceGDS ||
			load.Has(isa.ToLDS) || load.CachePolicy().MissesL1 || load.Has(isa.GLC) {
			continue
		}
		along, party := []int{at}, load.touches
		to, goers := at, 0
		for i := at - 1; i >= 0 && s.loadMayPass(&load, &t.order[i]); i-- {
			other := &t.order[i]
			if party.needs(other) {
				if len(along) > mostAddressSteps || !isArithmetic(&other.Inst) || !overlap(&party.reads, &other.writes) {
					break
				}
				along = append(along, i)
				party.include(&other.touches)
			} else if to < at || other.Op.Has(isa.Wait) {
				to, goers = i, len(along)
			}
		}
		if to < at {
			t.lift(along[:goers], to, load.Queues()[0].Counter())
			moved = true
		}
	}
	return moved
}

// loadMayPass reports whether memory and the counters let a load go before another instruction.
func (s *Subject) loadMayPass(load, other *slot) bool {
	queue := load.Queues()[0]
	counter := queue.Counter()
	if !other.Op.Has(isa.Wait) {
		for _, q := range other.Queues() {
			if q != isa.NoQueue && q.Counter() == counter {
				return false
			}
		}
		return !other.Op.Has(isa.Barrier) && !other.Has(isa.ToLDS) && !isScalarStore(&other.Inst)
	}
	if flow.Counts(&other.Inst)[counter] >= s.Kernel.Arch.MaxWait(counter) || s.Waits.Truncated != kernel.None {
		return false
	}
	return !slices.ContainsFunc(s.Waits.At(other.from).Covered, func(p flow.Pending) bool {
		in := s.inst(int(p.Op))
		ordersMemory := in.Op.Has(isa.Store|isa.Atomic|isa.Invalidate) || in.Has(isa.ToLDS|isa.GLC) || in.CachePolicy().MissesL1
		return ordersMemory || p.Queue.Counter() == counter && p.Queue != queue
	})
}

// lift moves a load and what goes along with it, which are listed from the last, up to a place.
func (t *stretch) lift(goers []int, to int, counter isa.Counter) {
	var lifted, passed []slot
	for i := to; i <= goers[0]; i++ {
		next := t.order[i]
		if slices.Contains(goers, i) {
			lifted = append(lifted, next)
			continue
		}
		if counts := flow.Counts(&next.Inst); counts[counter] != isa.NoWait {
			counts[counter]++
			next.SetWaits(isa.Waits{VM: counts[isa.VMCnt], Exp: counts[isa.ExpCnt], LGKM: counts[isa.LGKMCnt]})
		}
		passed = append(passed, next)
	}
	copy(t.order[to:], append(lifted, passed...))
}

// fillWaits moves the arithmetic that does not need a wait, and stands behind what does, to before it.
func (t *stretch) fillWaits() (moved bool) {
	for at := range t.order {
		wait := t.order[at]
		if !wait.Op.Has(isa.Wait) {
			continue
		}
		held, free, passes := []slot{wait}, []slot(nil), false
		for _, next := range t.order[at+1:] {
			if next.Op.Has(isa.Wait | isa.Barrier) {
				break
			}
			if isArithmetic(&next.Inst) && !slices.ContainsFunc(held, func(h slot) bool { return next.needs(&h) }) {
				free, passes = append(free, next), passes || len(held) > 1
			} else {
				held = append(held, next)
			}
		}
		if passes { // else moving the wait does as much
			copy(t.order[at:], append(free, held...))
			moved = true
		}
	}
	return moved
}

// A reordering is stretches in a new order that the lint has passed.
type reordering struct {
	*drafted
	stretches []*stretch
}

// mostNopRounds bounds the rounds of s_nops, of which one adds at most one before an instruction.
const mostNopRounds = 4

// reordered adds the wait states that stretches lack, and returns nil if they are still not safe.
func (s *Subject) reordered(stretches []*stretch) *reordering {
	// What the kernel lacks as it stands is not for this change to mend.
	lacked := lint.MissingWaitStates(s.Code, s.Machine)
	for range mostNopRounds {
		d := s.newDraft()
		for _, t := range stretches {
			pieces := make([]piece, len(t.order))
			for i := range t.order {
				pieces[i] = t.order[i].piece
			}
			d.replaceRange(t.first, t.end, pieces)
		}
		out := d.layOut()
		code, padded := flow.New(out.kernel), false
		lacks := lint.MissingWaitStates(code, s.Machine)
		for i := len(lacks) - 1; i >= 0; i-- {
			from := out.all[lacks[i].Index].from
			if slices.ContainsFunc(lacked, func(l lint.Lack) bool { return l.Index == from && l.States >= lacks[i].States }) {
				continue
			}
			if padded = true; !s.pad(out, stretches, lacks[i]) {
				return nil
			}
		}
		if !padded {
			if s.warnings(code) > s.warnings(s.Code) {
				return nil
			}
			return &reordering{out, stretches}
		}
	}
	return nil
}

// pad puts an s_nop where a stretch lacks one. A lack in later code is mended at the stretch's end.
func (s *Subject) pad(out *drafted, stretches []*stretch, lack lint.Lack) bool {
	for _, t := range slices.Backward(stretches) {
		if at := lack.Index - out.start[t.first]; at >= 0 {
			nop := s.made("s_nop")
			nop.Imm = int32(min(lack.States, s.Kernel.Arch.MaxWaitStates()) - 1)
			t.order = slices.Insert(t.order, min(at, len(t.order)), slot{piece: nop})
			return true
		}
	}
	return false
}

func (s *Subject) warnings(code *flow.Code) (count int) {
	for _, d := range lint.Check(code, code.Waits(s.Waits.Limits), nil, s.Machine, false).Diagnostics {
		if d.Severity != kernel.SeverityNote {
			count++
		}
	}
	return count
}

// staying marks, by place in the order, the most instructions that can stay where they are.
// Of two ways with as many, it takes the one that moves instructions up.
func (t *stretch) staying() []bool {
	if slices.ContainsFunc(t.order, func(step slot) bool { return isMatrix(&step.Inst) }) {
		return t.stayingWithProducts()
	}
	var tails []int // by length, the run of rising indexes that starts highest
	next := make([]int, len(t.order))
	for i := len(t.order) - 1; i >= 0; i-- {
		from := t.order[i].from
		if from == kernel.None {
			continue
		}
		n := sort.Search(len(tails), func(n int) bool { return t.order[tails[n]].from < from })
		if next[i] = kernel.None; n > 0 {
			next[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		} else if n+1 < len(tails) || t.order[i].from < t.order[tails[n]].from {
			tails[n] = i
		}
	}
	stays := make([]bool, len(t.order))
	for i := tails[len(tails)-1]; i != kernel.None; i = next[i] {
		stays[i] = true
	}
	return stays
}

// stayingWithProducts keeps every matrix instruction, since they never change their order,
// and what still stands between the same two.
func (t *stretch) stayingWithProducts() []bool {
	limits, limit := make([]int, len(t.order)), t.end
	for i, step := range slices.Backward(t.order) {
		if isMatrix(&step.Inst) {
			limit = step.from
		}
		limits[i] = limit
	}
	stays, last := make([]bool, len(t.order)), kernel.None
	for i, step := range t.order {
		if stays[i] = step.from > last && step.from <= limits[i]; stays[i] {
			last = step.from
		}
	}
	return stays
}

// A move takes an instruction to just before one that stays.
type move struct{ index, before int }

// edits gives the change as edits of the listing, and the moves among them.
func (r *reordering) edits() (edits []ListingEdit, moves []move) {
	s := r.s
	for _, t := range r.stretches {
		stays := t.staying()
		for i, step := range t.order {
			before := t.end
			if ahead := slices.Index(stays[i:], true); ahead >= 0 {
				before = t.order[i+ahead].from
			}
			e := ListingEdit{Before: s.line(before), Text: step.String()}
			isSame := step.from != kernel.None && step.Inst == *s.inst(step.from)
			if isSame && stays[i] {
				continue
			}
			if isSame {
				e.Text = s.Kernel.Code[step.from].Text
			}
			if step.from != kernel.None {
				e.Line = s.line(step.from)
			}
			if edits = append(edits, e); step.from != kernel.None && !stays[i] {
				moves = append(moves, move{step.from, before})
			}
		}
	}
	return edits, moves
}

// propose offers the reordering. The message takes the words for its moves.
func (r *reordering) propose(message func(moves string, at []int) string) (proposal, bool) {
	edits, moves := r.edits()
	p := proposal{edits: edits, measure: r.measure, load: r.s.Load}
	for _, m := range moves {
		p.at = append(p.at, m.index)
	}
	if len(moves) == 0 {
		return p, false
	}
	p.message = message(r.s.describeMoves(moves, edits), p.at)
	return p, true
}

// mostMoves is how many runs of instructions a message names.
const mostMoves = 3

// chiefOpcode names the commonest opcode of Code[first:end], and a wait only if there is no other.
func (s *Subject) chiefOpcode(first, end int) (chief string) {
	counts := map[string]int{"": -1}
	for i := first; i < end; i++ {
		name := s.inst(i).Mnemonic()
		if !s.inst(i).Op.Has(isa.Wait | isa.Nop) {
			counts[name]++
		}
		if counts[name] > counts[chief] {
			chief = name
		}
	}
	return chief
}

// describeMoves joins neighbouring instructions into runs, and says where each goes.
func (s *Subject) describeMoves(moves []move, edits []ListingEdit) string {
	slices.SortFunc(moves, func(a, b move) int { return a.index - b.index })
	var runs []string
	isWhole := true
	for first, end := 0, 1; first < len(moves); first, end = end, end+1 {
		for end < len(moves) && moves[end].index == moves[end-1].index+1 {
			end++
		}
		a, b := moves[first], moves[end-1]
		what := fmt.Sprintf("the %s on line %d", s.inst(a.index).Mnemonic(), s.line(a.index))
		if end > first+1 {
			what = fmt.Sprintf("lines %d to %d (%s)", s.line(a.index), s.line(b.index), s.chiefOpcode(a.index, b.index+1))
		}
		where := fmt.Sprintf("to before line %d", s.line(a.before))
		if slices.ContainsFunc(moves[first:end], func(m move) bool { return m.before != a.before }) {
			where, isWhole = fmt.Sprintf("in among lines %d to %d", s.line(min(a.before, b.before)), s.line(max(a.before, b.before))), false
		}
		runs = append(runs, what+" "+where)
	}
	text := "move " + words.And(runs)
	if len(runs) > mostMoves {
		text, isWhole = "move "+words.AndMore(runs, mostMoves), false
	}
	var others []string
	for _, e := range edits {
		at := slices.IndexFunc(moves, func(m move) bool { return s.line(m.index) == e.Line })
		switch {
		case e.Line == 0:
			others = append(others, fmt.Sprintf("put %s before line %d", e.Text, e.Before))
		case at < 0 || e.Text != s.Kernel.Code[moves[at].index].Text:
			others = append(others, fmt.Sprintf("make line %d %s", e.Line, e.Text))
		}
	}
	switch {
	case len(others) > mostMoves:
		text, isWhole = text+", with "+words.Count(len(others), "change")+" to waits and s_nops", false
	case len(others) > 0:
		text += "; " + words.And(others)
	}
	if !isWhole {
		text += " (--details lists each edit)"
	}
	return text
}
