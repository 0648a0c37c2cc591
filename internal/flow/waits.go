package flow

// What is in flight is a forward dataflow problem. For each operation the state
// has the set of its ages: how many later operations its queue may have taken,
// over all paths and earlier trips. A wait for n ends the ages from n up.
//
//	buffer_load_dword v1, ...   v1 {0}
//	s_cbranch_scc0 over
//	buffer_load_dword v2, ...   v1 {1}, v2 {0}
//	over:                       v1 {0, 1}, v2 {0}
//	s_waitcnt vmcnt(1)          v1 {0}, v2 {0}: it may wait for v1, and does not prove it
//
// An operation also has the rings of its lanes, since the other side of an "if"
// is free to use its registers.

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// bounds returns the most operations that are followed at once, of those that hold
// registers and of the others. Only long runs of scalar loads or of branches reach them.
func (l Limits) bounds() (guarding, unguarding int) {
	return max(96, 6*l.VM), max(64, 3*l.VM)
}

// Waits holds what each s_waitcnt covers, and what none does.
type Waits struct {
	Limits Limits
	// List has every s_waitcnt, in code order. An unreachable one covers nothing.
	List []Wait
	// Conflicts has, in code order, the first instruction that touches each
	// operation's registers too soon.
	Conflicts []Conflict
	// Truncated is the first instruction at which too many operations were in
	// flight to follow them all, or kernel.None; lists may then lack some.
	// Unchecked is the first at which one of those dropped held a register, so
	// that Conflicts may lack some too.
	Truncated, Unchecked int
	// HasFlat says that the kernel has flat accesses, which flat.go explains.
	HasFlat bool

	strict  bool
	global  map[int]bool // the flat accesses that the code shows to be global
	code    *Code
	entries [][]pendingOp // by block
}

// A Wait is an s_waitcnt with the operations that it may have to wait for.
type Wait struct {
	Index   int
	Covered []Pending // by Op; a store can be there for two counters
}

// A Pending is an operation that may be in flight.
type Pending struct {
	Op    int32
	Queue isa.Queue
	// Age is the fewest later operations that its queue can have taken. In a
	// Wait, it is the fewest for which the wait proves the operation done, or
	// NotProved.
	Age int8
}

// NotProved is the Age of an operation whose end may let a wait go on, although
// the wait does not prove it done: another queue shares the counter.
const NotProved = -1

// A Conflict is a register touched while an operation on it may be in flight.
type Conflict struct {
	Index   int
	Touch   Touch
	Pending Pending
}

// A pendingOp is an operation in one queue. Each block's entry keeps a list of
// them, so it is packed into two words.
type pendingOp struct {
	ages  uint64 // bit n: its queue may have taken n later operations
	lanes rings
	tag   uint32 // twice its key, plus guardsTag
}

// guardsTag marks an operation that holds registers: see Guard.
const guardsTag = 1

func newPendingOp(index int, q isa.Queue, lanes rings) pendingOp {
	return pendingOp{ages: 1, lanes: lanes, tag: uint32(index*isa.MaxQueues+int(q)) << 1}
}

// key orders operations by their instruction's index, and then by queue.
func (p pendingOp) key() int         { return int(p.tag >> 1) }
func (p pendingOp) index() int       { return p.key() / isa.MaxQueues }
func (p pendingOp) queue() isa.Queue { return isa.Queue(p.key() % isa.MaxQueues) }
func (p pendingOp) guards() bool     { return p.tag&guardsTag != 0 }

func (p pendingOp) pending() Pending {
	return Pending{int32(p.index()), p.queue(), int8(bits.TrailingZeros64(p.ages))}
}

// Waits follows the operations in flight through the whole kernel. A call ends
// them all, unless its callee is known not to start with a full wait. They are
// still checked past it only if the callee OnlyComputes.
func (c *Code) Waits(limits Limits) *Waits {
	return (&Waits{Limits: limits, code: c}).solve()
}

func (ws *Waits) solve() *Waits {
	c, k := ws.code, ws.code.Kernel
	ws.entries, ws.Truncated, ws.Unchecked = make([][]pendingOp, len(k.Blocks)), kernel.None, kernel.None
	w := &pendingWalk{Waits: ws}
	dirty := make([]bool, len(k.Blocks))
	for b := range dirty {
		dirty[b] = true
	}
	var arriving, merged, arena []pendingOp
	c.solveForward(dirty, func(b int) {
		if k.Blocks[b].Succs() == [2]int{kernel.None, kernel.None} {
			return
		}
		w.run(b)
		for _, to := range k.Blocks[b].Succs() {
			if to == kernel.None || len(w.state) == 0 {
				continue
			}
			x := c.crossing(b, to)
			arriving = append(arriving[:0], w.state...)
			for i := range arriving {
				arriving[i].lanes = x.apply(arriving[i].lanes)
			}
			merged = mergeSorted(merged[:0], ws.entries[to], arriving, pendingOp.key, func(a, b pendingOp) pendingOp {
				return pendingOp{a.ages | b.ages, a.lanes | b.lanes, a.tag | b.tag}
			})
			if merged = ws.bounded(merged, k.Blocks[to].First); !slices.Equal(merged, ws.entries[to]) {
				ws.entries[to], dirty[to] = store(&arena, ws.entries[to], merged), true
			}
		}
	})
	w.record, w.reported = true, make([]bool, len(k.Code))
	for b := range k.Blocks {
		w.run(b)
	}
	// The lists were cut from a slice that grew; cut them again from its last form.
	for i, rest := 0, w.covered; i < len(ws.List); i++ {
		n := len(ws.List[i].Covered)
		ws.List[i].Covered, rest = rest[:n:n], rest[n:]
	}
	return ws
}

// bounded drops the earliest operations that are past the bounds.
func (ws *Waits) bounded(state []pendingOp, at int) []pendingOp {
	mostGuarding, mostUnguarding := ws.Limits.bounds()
	if len(state) <= mostUnguarding {
		return state
	}
	unguarding := 0
	for _, p := range state {
		if !p.guards() {
			unguarding++
		}
	}
	extraGuarding := len(state) - unguarding - mostGuarding
	extra := unguarding - mostUnguarding
	note := func(first *int) {
		if *first == kernel.None || at < *first {
			*first = at
		}
	}
	if extraGuarding > 0 {
		note(&ws.Unchecked)
	} else if extra <= 0 {
		return state
	}
	note(&ws.Truncated)
	return slices.DeleteFunc(state, func(p pendingOp) bool {
		if p.guards() {
			extraGuarding--
			return extraGuarding >= 0
		}
		extra--
		return extra >= 0
	})
}

// At returns the s_waitcnt at an index, or nil if the instruction is no wait.
func (ws *Waits) At(index int) *Wait {
	i := sort.Search(len(ws.List), func(i int) bool { return ws.List[i].Index >= index })
	if i == len(ws.List) || ws.List[i].Index != index {
		return nil
	}
	return &ws.List[i]
}

// InFlight returns, for each of some instructions in rising order, the
// operations that may be in flight just before it, by Op.
func (ws *Waits) InFlight(indexes ...int) [][]Pending {
	k := ws.code.Kernel
	w := pendingWalk{Waits: ws}
	all := make([][]Pending, len(indexes))
	block, at := kernel.None, 0
	for n, index := range indexes {
		if b := k.BlockAt(index); b != block || index < at {
			block, at = b, k.Blocks[b].First
			w.state = append(w.state[:0], ws.entries[b]...)
		}
		w.advance(block, at, index)
		at = index
		for _, p := range w.state {
			all[n] = append(all[n], p.pending())
		}
	}
	return all
}
