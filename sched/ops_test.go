package sched

import (
	"math/rand/v2"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// testMachine has the few figures that the scheduler reads, fixed so that the
// cases worked by hand do not move with the machine files.
func testMachine() *machines.Machine {
	return &machines.Machine{
		Unit:     machines.Unit{WavesPerSIMD: 10, IssuePerTurn: 5},
		Counters: machines.Counters{VM: 15, Exp: 7, LGKM: 15},
		Fetch:    machines.Fetch{VALUToSALU: 16, VALUToSALUAlways: true, MaskBranch: 4, SCCBranch: 4},
	}
}

func op(category model.Category, cycles uint16) model.Cost {
	return model.Cost{Category: category, Port: category.Port(), Hold: cycles, Slot: cycles, Latency: int32(cycles)}
}

func with(c model.Cost, change func(*model.Cost)) model.Cost {
	change(&c)
	return c
}

func flagged(c model.Cost, flags model.Flags) model.Cost {
	c.Flags |= flags
	return c
}

const skip = model.NoWait

func wait(vm, exp, lgkm uint8) model.Cost {
	return with(flagged(nop, model.Waits), func(c *model.Cost) { c.Wait = [...]uint8{vm, exp, lgkm} })
}

func setPriority(level uint8) model.Cost {
	return with(flagged(nop, model.SetsPriority), func(c *model.Cost) { c.Priority = level })
}

var (
	nop     = op(model.IssueInternal, 4)
	valu    = op(model.IssueVector, 4)
	slow    = op(model.IssueVector, 16)
	carry   = flagged(valu, model.DelaysSALU|model.WritesMask)
	salu    = flagged(op(model.IssueScalar, 4), model.AwaitsVALU)
	barrier = flagged(nop, model.Barrier)
	branch  = with(op(model.IssueBranch, 4), func(c *model.Cost) { c.Taken = 16 })
	load    = with(op(model.IssueVMEM, 4), func(c *model.Cost) {
		c.Pipe, c.Latency, c.Order, c.Raises[isa.VMCnt] = 16, 120, model.OrderVMEM, 1
	})
	store   = with(load, func(c *model.Cost) { c.Raises[isa.ExpCnt] = 1 })
	farLoad = with(load, func(c *model.Cost) { c.Latency, c.L2, c.DRAM, c.Fetched = 400, 10, 34.5, 640 })
	ldsRead = with(op(model.IssueLDS, 4), func(c *model.Cost) {
		c.Pipe, c.PairPort, c.Latency, c.Order, c.Raises[isa.LGKMCnt] = 2, 4, 64, model.OrderLDS, 1
	})
	scalarLoad = with(op(model.IssueScalar, 4), func(c *model.Cost) {
		c.Port, c.Pipe, c.Latency, c.Raises[isa.LGKMCnt] = model.SMEM, 1, 32, 2
	})
	export = with(op(model.IssueExport, 4), func(c *model.Cost) {
		c.Pipe, c.Latency, c.Order, c.Raises[isa.ExpCnt] = 16, 16, model.OrderColour, 1
	})
	multiply = with(valu, func(c *model.Cost) {
		c.Port, c.Latency, c.Matrix = model.Matrix, 16, model.MatrixWork{Cycles: 16, Chained: 16, Result: 256, Addend: 256, Regs: 4}
	})
	packed     = flagged(valu, model.AwaitsMatrix)
	invalidate = with(op(model.IssueVMEM, 4), func(c *model.Cost) { c.Pipe = 16 })
)

func straight(ops ...model.Cost) Program {
	return Program{Ops: ops, Path: []Span{{End: int32(len(ops))}}}
}

func loop(ops ...model.Cost) Program {
	p := straight(ops...)
	p.Path[0].Taken = true
	return p
}

func times(n int, ops ...model.Cost) []model.Cost { return slices.Repeat(ops, n) }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomOp draws from every kind of operation, with figures that are no whole turns.
func randomOp(r *rand.Rand, priorities bool) model.Cost {
	var c model.Cost
	switch r.IntN(19) {
	case 16, 17:
		c = multiply
		c.Slot, c.Matrix.Cycles, c.Matrix.BeforeMemory = pick[uint16](r, 4, 8), pick[uint16](r, 8, 16, 32), pick[uint16](r, 4, 8, 16)
		c.Matrix.Chained, c.Matrix.Addend = c.Matrix.Cycles+pick[uint16](r, 0, 0, 0, 8), pick[isa.Reg](r, 256, 260)
	case 18:
		c = pick(r, packed, with(farLoad, func(c *model.Cost) { c.Banks = 8 }))
	case 0, 1:
		c = pick(r, load, store, farLoad, invalidate, export, with(export, func(c *model.Cost) { c.Order = model.OrderPosition }))
		c.Latency += r.Int32N(9)
	case 2, 3:
		c = pick(r, ldsRead, scalarLoad)
		c.Pipe *= pick[float32](r, 1, 1, 2.25, 32)
		c.Latency += pick[int32](r, 0, 0, 170)
	case 4, 5:
		level := func() uint8 { return pick[uint8](r, 0, 0, 1, 3, skip, skip) }
		c = wait(level(), level(), level())
	case 6:
		c = flagged(branch, pick(r, 0, model.TestsMask, model.TestsSCC))
		c.NotTaken = pick[uint16](r, 0, 4, 12)
	case 7:
		c = pick(r, barrier, nop, op(model.IssueInternal, 22), op(model.IssueInternal, 320))
		if priorities && r.IntN(2) == 0 {
			c = setPriority(uint8(r.IntN(4)))
		}
	case 8, 9, 10:
		c = flagged(salu, pick(r, 0, model.WritesSCC, model.WritesMask))
		c.Hold = pick[uint16](r, 4, 4, 8)
		c.Slot = pick(r, 4, c.Hold)
	default:
		c = pick(r, valu, valu, valu, carry, slow, op(model.IssueVector, 6))
	}
	c.Fetch = pick[uint16](r, 0, 0, 0, 4)
	c.SGPRs = 1<<r.IntN(3) | 1<<r.IntN(64)
	return c
}

// randomProgram mixes a few kinds of operation, so that programs differ in what
// bounds them, along a path that jumps about.
func randomProgram(r *rand.Rand, priorities bool) Program {
	kinds := make([]model.Cost, 1+r.IntN(20))
	for i := range kinds {
		kinds[i] = randomOp(r, priorities)
	}
	p := Program{Ops: make([]model.Cost, 1+r.IntN(40))}
	for i := range p.Ops {
		p.Ops[i] = pick(r, kinds...)
	}
	n := int32(len(p.Ops))
	p.Path = []Span{{End: n, Taken: r.IntN(2) == 0}}
	for range r.IntN(4) {
		first := r.Int32N(n)
		p.Path = append(p.Path, Span{First: first, End: first + r.Int32N(n-first+1), Taken: r.IntN(2) == 0})
	}
	r.Shuffle(len(p.Path), func(i, j int) { p.Path[i], p.Path[j] = p.Path[j], p.Path[i] })
	return p
}

// randomClasses gives one class, or as often a few with paths of their own.
func randomClasses(r *rand.Rand) []Class {
	classes := make([]Class, pick(r, 1, 1, 2, 3))
	for i := range classes {
		classes[i] = Class{randomProgram(r, true), pick(r, 1, 2, 3, 4, 4)}
	}
	return classes
}

// traceFrom traces the first n events, with the groups starting over the given cycles.
func traceFrom(s *Scheduler, classes []Class, load Load, spread float64, n int, listen Listener) {
	s.unit.layOut(classes)
	s.trace(load, spread, 0, n, listen)
}

// varyingMachine is testMachine with latencies that vary as the built-in machines' do.
func varyingMachine() *machines.Machine {
	m := testMachine()
	m.Latency.Spread, m.Unit.YoungestFirst = 0.25, 0.1
	return m
}

func randomLoad(r *rand.Rand) Load {
	return Load{Waves: 1 + r.IntN(40), GroupWaves: pick(r, 1, 1, 2, 3, 4, 4, 16), Kernel: r.IntN(2) == 0}
}

func randomMachine(r *rand.Rand) *machines.Machine {
	m := testMachine()
	m.Unit.IssuePerTurn = pick(r, 5, 5, 2, 1)
	m.Counters = pick(r, m.Counters, machines.Counters{VM: 2, Exp: 1, LGKM: 2}, machines.Counters{VM: 15, Exp: 7, LGKM: 31})
	m.Fetch.VALUToSALUAlways = r.IntN(3) > 0
	m.Fetch.VALUToSALU = pick(r, 16, 16, 0, 30)
	m.Latency.Spread = pick(r, 0, 0.25, 0.9)
	m.Fetch.SCCBranch = pick(r, 4, 8)
	m.Matrix.PackedAfter, m.LDS.QueueDepth, m.VMEM.QueueDepth = pick(r, 0, 12), pick(r, 0, 2, 8), pick(r, 0, 3, 12)
	m.VMEM.InFlightBytes, m.Latency.Crowding = pick(r, 0, 2048, 16384), pick(r, 0, 0.75)
	m.Unit.YoungestFirst = pick(r, 0, 0.1, 0.25)
	return m
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }
