package crosscheck

import (
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// maxCallDepth bounds the memory of a wave that recurses without end.
const maxCallDepth = 128

// A checker is the emu.Observer that holds each step against the claims.
type checker struct {
	*Profiler
	findings
	opts                     *Options
	machine                  *machines.Machine
	scheduler                *sched.Scheduler
	root                     *kernel.Kernel
	functions                map[*kernel.Kernel]*function
	waves                    []*wave // by place in the group
	used, usedWithMadeUpData usage
	clock                    clock
	fills                    groupFills
	dataSteered              bool       // a branch ran that constants do not decide
	lostTrack                bool       // some wave went past maxCallDepth
	accessCost               model.Cost // of the latest step with addresses
}

// A function is a kernel or function that has run, with its claims.
type function struct {
	*kernel.Kernel
	claims
	costs   []model.Cost
	blockOf []int32
	sites   []site
	edges   map[edge]struct{} // those seen
	views   []*view           // that of its own facts first
}

// A site is what the checks remember of one instruction.
type site struct {
	recent   []edge // by place among its reads: the last edge seen, which spares most map lookups
	compared bool   // its branch or access has been held against a claim
}

// A place is an instruction.
type place struct {
	fn    *function
	index int
}

func (p place) line() int { return int(p.fn.Code[p.index].Line) }

func (p place) op() isa.Op { return p.fn.Code[p.index].Op }

func (p place) mnemonic() string { return p.fn.Code[p.index].Mnemonic() }

// nameOf returns a register's name in the instruction's generation.
func (p place) nameOf(r isa.Reg) string { return p.fn.Code[p.index].Arch.RegName(r) }

// A wave is the record of one running wave.
type wave struct {
	class     *lanes.Facts // what was inferred of the kernel for this wave
	number    int
	frames    []*frame // the kernel's first; those past len are kept for reuse
	calls     int64    // frames opened so far
	jumped    bool     // the last step was a call or a jump through registers
	tooDeep   bool     // it went past maxCallDepth
	pending   pendingOps
	stream    *sched.Stream
	barriers  int  // how many it has reached
	atBarrier bool // the last step was one, and it has not opened
}

// A frame is one call of a function. The static side treats a call as one
// instruction, so each frame has its own record of who wrote what.
type frame struct {
	fn     *function
	views  []*view // those that speak of this call
	serial int64
	index  int    // of its latest instruction, which is the call while a callee runs
	exec   uint64 // on entry
	writers
	position
}

func (c *checker) function(k *kernel.Kernel) *function {
	if fn := c.functions[k]; fn != nil {
		return fn
	}
	n := len(k.Code)
	fn := &function{
		Kernel: k, claims: claimsOf(k, c.machine, c.opts.Resources), costs: make([]model.Cost, n), blockOf: make([]int32, n),
		sites: make([]site, n), edges: map[edge]struct{}{},
	}
	for b := range k.Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End; i++ {
			fn.blockOf[i], fn.costs[i] = int32(b), c.cost(k, i, model.Access{})
		}
	}
	if c.opts.corrupt != nil {
		c.opts.corrupt(fn)
	}
	c.functions[k] = fn
	return fn
}

// Start implements emu.Observer.
func (c *checker) Start(started *emu.Wave) {
	c.Profiler.Start(started)
	for len(c.waves) <= started.InGroup {
		c.waves = append(c.waves, &wave{stream: c.scheduler.Stream()})
	}
	w := c.waves[started.InGroup]
	w.number, w.frames, w.jumped, w.tooDeep = started.Number, w.frames[:0], false, false
	w.pending.clear()
	if w.barriers = 0; started.InGroup == 0 {
		c.fills.atBarrier = [2][]wavesFills{}
	}
	w.stream.Reset()
	root := c.function(c.root)
	w.class = classOf(root.facts, started.InGroup)
	w.push(root, started.Exec)
	c.clock.start()
}

// Step implements emu.Observer.
func (c *checker) Step(s *emu.Step) {
	w, access := c.waves[s.Wave.InGroup], c.count(s)
	c.wave = w.number
	if w.jumped && !w.tooDeep {
		c.followJump(w, s)
	}
	if w.tooDeep {
		at := place{c.function(s.Kernel), s.Index}
		c.use(at, s)
		c.time(w, at, s, access)
		return
	}
	f := w.frames[len(w.frames)-1]
	f.index = s.Index
	at := place{f.fn, s.Index}
	w.jumped = s.Taken && at.op().Has(isa.Call|isa.IndirectJump)

	c.followRegisters(w, f, s)
	c.followPendingOps(w, f, s)
	c.followFills(w, at, s)
	c.followPosition(f, s)
	if access.Pattern.Known {
		for _, v := range f.views {
			c.compareAccess(v, at, access, &s.Memory)
		}
	}
	c.use(at, s)
	c.time(w, at, s, access)
}

// End implements emu.Observer.
func (c *checker) End(ended *emu.Wave, finished bool) {
	c.Profiler.End(ended, finished)
	w := c.waves[ended.InGroup]
	c.wave = w.number
	for i, f := range w.frames {
		// A caller's loops are cut short if the wave ends in a callee.
		c.leaveLoops(f, kernel.None, finished && !w.tooDeep && i == len(w.frames)-1)
	}
	w.atBarrier = false
	c.clock.end(w.stream.Cycles(c.root.Stage != kernel.Function), finished)
}

// followJump works out from where a jump led whether it was a call, a return or a long branch.
func (c *checker) followJump(w *wave, s *emu.Step) {
	top := w.frames[len(w.frames)-1]
	if !top.fn.Code[top.index].Op.Has(isa.Call) {
		for depth := len(w.frames) - 2; depth >= 0; depth-- {
			if caller := w.frames[depth]; caller.fn.Kernel == s.Kernel && caller.index+1 == s.Index {
				for len(w.frames) > depth+1 {
					c.pop(w, s.Exec)
				}
				return
			}
		}
		if s.Kernel == top.fn.Kernel {
			return
		}
	}
	if len(w.frames) == maxCallDepth {
		w.tooDeep, c.lostTrack = true, true
		c.note(runCheck, place{top.fn, top.index}, "calls nest more than %d deep, so from here on only the wave's time and allocation are checked", maxCallDepth)
		return
	}
	w.push(c.function(s.Kernel), s.Exec)
}

func (w *wave) push(fn *function, exec uint64) {
	depth := len(w.frames)
	if depth == cap(w.frames) || w.frames[:depth+1][depth] == nil {
		w.frames = append(w.frames, new(frame))
	}
	w.frames = w.frames[:depth+1]
	w.calls++
	f := w.frames[depth]
	f.fn, f.serial, f.index, f.exec = fn, w.calls, 0, exec
	f.views = w.viewsOf(fn, depth, f.views[:0])
	f.reset()
	f.position = position{block: kernel.None, open: f.open[:0]}
}

// pop returns from a call, after which EXEC is exec.
func (c *checker) pop(w *wave, exec uint64) {
	last := len(w.frames) - 1
	callee, caller := w.frames[last], w.frames[last-1]
	c.leaveLoops(callee, kernel.None, true)
	caller.inherit(callee, exec != callee.exec)
	w.frames = w.frames[:last]
}
