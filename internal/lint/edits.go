package lint

// A wait is too strict if some operation that it ends could stay in flight. To
// find out, each such operation is followed past the wait, along every path,
// until a later wait ends it or an instruction needs it. What cannot be proved
// within the allowance counts as needed.
//
// A wait may also order memory, which no register shows: it is left alone if an
// operation would reach a barrier, a message, an atomic, an invalidation, a call
// or a return, or if a store or a coherent load would reach any other access.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// An EditKind is a way to make a wait cheaper.
type EditKind uint8

// The kinds of edit.
const (
	Remove EditKind = iota + 1 // delete the wait
	Loosen                     // replace it with Inst
	Move                       // delete it, and put Inst before Code[Before], later in its block
)

// An Edit changes one s_waitcnt without causing a missing wait, a missing wait state or a stale VCCZ.
type Edit struct {
	Kind   EditKind
	Index  int // of the wait
	Before int // for Move; else kernel.None
	Inst   isa.Inst
	// ReliesOn lists the later waits that take over its work.
	ReliesOn []int
}

// An EditSet holds edits that are safe all together. The zero EditSet is empty.
type EditSet struct{ changed, reliedOn map[int]bool }

// Admits reports whether an edit may join the set: no wait is changed twice, or both changed and relied on.
func (s *EditSet) Admits(e *Edit) bool {
	return !s.changed[e.Index] && !s.reliedOn[e.Index] && !slices.ContainsFunc(e.ReliesOn, func(w int) bool { return s.changed[w] })
}

// Add puts in an edit that the set admits.
func (s *EditSet) Add(e *Edit) {
	if s.changed == nil {
		s.changed, s.reliedOn = map[int]bool{}, map[int]bool{}
	}
	s.changed[e.Index] = true
	for _, w := range e.ReliesOn {
		s.reliedOn[w] = true
	}
}

// Describe says what to do, as a sentence without its full stop.
func (e *Edit) Describe(k *kernel.Kernel) string {
	switch {
	case e.Kind == Loosen:
		return fmt.Sprintf("loosen this wait to %s", e.Inst)
	case e.Kind == Move && e.Inst.Waits() == k.Code[e.Index].Waits():
		return fmt.Sprintf("move this wait down to before line %d", k.Code[e.Before].Line)
	case e.Kind == Move:
		return fmt.Sprintf("move this wait down to before line %d, as %s", k.Code[e.Before].Line, e.Inst)
	case len(e.ReliesOn) > 0:
		return fmt.Sprintf("remove this wait: the one on line %d does its work", k.Code[e.ReliesOn[0]].Line)
	}
	return "remove this wait: nothing needs it"
}

// DescribeCompiled says what is wrong with a wait that a compiler placed, which no edit of source can move.
func (e *Edit) DescribeCompiled(k *kernel.Kernel) string {
	switch e.Kind {
	case Loosen:
		return fmt.Sprintf("the compiler waits here for more than it must, since %s would do", e.Inst)
	case Move:
		return "the compiler's wait here could come later, before the " + k.Code[e.Before].Mnemonic() + " on " + sourceLine(k, e.Before)
	default:
		return "the compiler has put a needless wait here"
	}
}

// How many instructions one operation is followed for, and how many all of a
// kernel's are: a fixed number, and more for each instruction of the kernel.
const (
	stepsPerOperation   = 512
	stepsPerKernel      = 1 << 16
	stepsPerInstruction = 8
)

// A verdict says whether an operation needs the wait that ends it. Of two, the higher holds.
type verdict uint8

const (
	harmless verdict = iota // a later wait ends it in time
	needed                  // an instruction would touch its registers too soon
	ordered                 // the wait orders it against other memory operations
)

type editSearch struct {
	*flow.Code
	waits       *flow.Waits
	largest     waitCounts
	allowance   int            // the steps that are left
	unsafe      map[int32]bool // operations that lack a wait somewhere
	repairsVCCZ []bool         // by instruction; nil if scalar loads do VCCZ no harm
	lastFence   int            // the latest wait that was left alone for ordering memory

	wait, block int
	reliesOn    []int
	paths       []path
	visited     []path // the blocks entered, each with the least age so far
	moveTo      int    // the first instruction of the block that needs an operation
}

// A path is a place that an operation reaches, with its age there.
type path struct{ block, index, age int }

func findEdits(code *flow.Code, lenient *flow.Waits, spacers []bool, m *machines.Machine) []Edit {
	k, waits := code.Kernel, lenient.Strict()
	if waits.Unchecked != kernel.None || !knowsAllInFlight(k, waits.Limits) || skipsVectors(k) {
		return nil
	}
	s := &editSearch{Code: code, waits: waits, largest: largestCounts(k.Arch), allowance: stepsPerKernel}
	s.unsafe, s.lastFence = map[int32]bool{}, math.MinInt
	if m.Counters.ScalarLoadCorruptsVCCZ {
		s.repairsVCCZ = findVCCZRepairs(k)
	}
	for _, c := range waits.Conflicts {
		s.unsafe[c.Pending.Op] = true
	}
	var edits []Edit
	for n := range waits.List {
		wait := &waits.List[n]
		s.allowance += stepsPerInstruction * (wait.Index - s.wait)
		s.wait, s.reliesOn = wait.Index, s.reliesOn[:0]
		for k.Blocks[s.block].End <= s.wait {
			s.block++
		}
		// A function's first wait is for whatever its caller left in flight, and the text of a macro serves all its uses.
		forOtherCode := k.Stage == kernel.Function && s.wait == 0 || k.Origin(s.wait) != nil
		isKnown := !lenient.ReliesOnGlobal(waits, n) && (waits.Truncated == kernel.None || s.listIsWhole(wait))
		if k.Blocks[s.block].Order != kernel.None && !forOtherCode && isKnown {
			edits = s.examine(edits, wait.Covered, spacers[s.wait] || followsPC(k, s.wait))
		}
	}
	return edits
}

// skipsVectors reports whether the code may turn vector instructions off, so that
// the counters need not see the operations that the listing shows.
func skipsVectors(k *kernel.Kernel) bool {
	for i := range k.Code {
		if in := &k.Code[i].Inst; in.Op.Has(isa.SetsVSkip) || in.Op.Has(isa.SetsHWReg) && namesVskip(in) {
			return true
		}
	}
	return false
}

// followsPC reports whether an instruction lies among the two additions that make an
// address from s_getpc_b64. Their constants depend on where they stand.
func followsPC(k *kernel.Kernel, index int) bool {
	const additions, reach = 2, 8
	for i, others := index-1, 0; i >= max(0, index-reach) && others < additions; i-- {
		if op := k.Code[i].Op; op.Has(isa.ReadsPC) {
			return !op.Has(isa.Call)
		} else if !op.Has(isa.Wait | isa.Nop) {
			others++
		}
	}
	return false
}

// listIsWhole reports whether a wait is only on expcnt, whose operations all hold
// registers and so stay listed when stores are dropped.
func (s *editSearch) listIsWhole(wait *flow.Wait) bool {
	w := s.Kernel.Code[wait.Index].Waits()
	return w.VM == isa.NoWait && w.LGKM == isa.NoWait
}

// examine appends the edits of the current wait. One that is pinned can only be loosened.
func (s *editSearch) examine(edits []Edit, covered []flow.Pending, isPinned bool) []Edit {
	counts := noWaits
	var neededQueues [isa.MaxQueues]bool
	s.moveTo = s.Kernel.Blocks[s.block].End - 1
	endsStore := false
	for _, p := range covered {
		if s.unsafe[p.Op] {
			return edits // the wait may be a failed attempt to guard it
		}
		if p.Age == flow.NotProved {
			continue
		}
		verdict := s.follow(p)
		if verdict == ordered {
			s.lastFence = s.wait
			return edits
		}
		endsStore = endsStore || p.Queue.Counter() != isa.ExpCnt && changesMemory(&s.Kernel.Code[p.Op].Inst)
		if c, age := p.Queue.Counter(), s.largest.proving(p); verdict == needed {
			neededQueues[p.Queue] = true
			if counts[c] == isa.NoWait || age < counts[c] {
				counts[c] = age
			}
		}
	}
	edit := func(kind EditKind, before int, counts waitCounts) Edit {
		in := s.Kernel.Code[s.wait].Inst
		in.SetWaits(counts.waits())
		slices.Sort(s.reliesOn)
		s.reliesOn = slices.Compact(s.reliesOn)
		return Edit{kind, s.wait, before, in, append([]int(nil), s.reliesOn...)}
	}
	if neededQueues == [isa.MaxQueues]bool{} {
		// No register needs the wait. One that ends a store, or drains both kinds of
		// memory as a compiler's fence does, is then there for memory, and so is a wait straight after it.
		if w := s.Kernel.Code[s.wait].Waits(); endsStore || w.VM == 0 && w.LGKM == 0 || s.lastFence == s.wait-1 {
			s.lastFence = s.wait
			return edits
		}
		if isPinned || s.adjoinsFence() {
			return edits
		}
		return append(edits, edit(Remove, kernel.None, counts))
	}
	if slices.ContainsFunc(covered, func(p flow.Pending) bool {
		n := counts[p.Queue.Counter()]
		return p.Age != flow.NotProved && (n == isa.NoWait || s.largest.proving(p) < n)
	}) {
		edits = append(edits, edit(Loosen, kernel.None, counts))
	}
	if !isPinned && s.raiseForMove(&counts, &neededQueues) {
		edits = append(edits, edit(Move, s.moveTo, counts))
	}
	return edits
}

// shortenMove stops a move at a fence, and at the start of a line, which a macro may fill with many instructions.
func (s *editSearch) shortenMove() {
	code := s.Kernel.Code
	for i := s.wait + 1; i < s.moveTo; i++ {
		if in := &code[i].Inst; isFence(in) || in.Op.Has(isa.ReadsPC) || i > s.wait+stepsPerOperation {
			s.moveTo = i
		}
	}
	for s.moveTo > s.wait+1 && code[s.moveTo-1].Line == code[s.moveTo].Line {
		s.moveTo--
	}
}

// raiseForMove raises the counts by the operations that the wait would pass on
// its way down, and reports whether it would pass any instruction but waits.
func (s *editSearch) raiseForMove(counts *waitCounts, neededQueues *[isa.MaxQueues]bool) bool {
	s.shortenMove()
	var passed [isa.MaxQueues]int
	passes := false
	for i := s.wait + 1; i < s.moveTo; i++ {
		in := &s.Kernel.Code[i].Inst
		passes = passes || !in.Op.Has(isa.Wait)
		for _, q := range s.waits.Queues(i) {
			if q.InOrder() {
				passed[q]++
			}
		}
	}
	least := s.largest
	for q, isNeeded := range neededQueues {
		if c := isa.Queue(q).Counter(); isNeeded {
			least[c] = min(least[c], counts[c]+passed[q])
		}
	}
	for c, n := range counts {
		if n != isa.NoWait {
			counts[c] = least[c]
		}
	}
	return passes
}

// adjoinsFence reports whether the wait stands next to a fence, with no other
// wait or memory operation between them. Its author then meant it for memory,
// whatever is in flight.
func (s *editSearch) adjoinsFence() bool {
	const reach = 16
	code := s.Kernel.Code
	for _, step := range [...]int{-1, 1} {
		for i, n := s.wait+step, 0; i >= 0 && i < len(code) && n < reach; i, n = i+step, n+1 {
			in := &code[i].Inst
			if isFence(in) || step > 0 && s.repairsVCCZ != nil && readsVCCZ(in) {
				return true
			}
			if isAccess(in) || step < 0 && !in.Op.Has(isa.Wait) {
				break
			}
		}
	}
	return false
}
