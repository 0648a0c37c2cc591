package sched

import "github.com/gcnca/gcnca/model"

// The pipes count in ticks, because a share of the L2 or DRAM bandwidth is no whole
// number of cycles. Integers keep a run the same whenever it starts.
const (
	turnBits      = 14
	ticksPerTurn  = 1 << turnBits
	ticksPerCycle = ticksPerTurn / turn
)

// pipes holds the tick at which each shared pipe is free. Each is a queue of its
// own, with no limit, and an instruction is as late as its longest queue makes it.
type pipes struct {
	free     [model.NumPorts]int64
	pairFree [simds / simdsPerPort]int64
}

// A service says how an instruction went through the pipes, in turns of its SIMD.
type service struct {
	start    int64 // it is at the head of every queue
	leftPipe int64 // it has left its main port's pipe
	done     int64
	busiest  model.Port // the longest queue
	// afterPipes is the part of its latency that it spends in no pipe, in ticks. Only that varies.
	afterPipes int64
}

func ticks(cycles float32) int64 { return int64(float64(cycles*ticksPerCycle) + 0.5) }

// serve queues c, which issues in turn now of a SIMD.
func (p *pipes) serve(c *model.Cost, simd int, now int64) service {
	phase := int64(simd) * ticksPerCycle
	issue := now*ticksPerTurn + phase
	start, end, busiest := issue, issue, c.Port
	queue := func(port model.Port, free *int64, busy int64) {
		if *free > start {
			start, busiest = *free, port
		}
		*free = max(*free, issue) + busy
		end = max(end, *free)
	}
	if c.Pipe > 0 {
		queue(c.Port, &p.free[c.Port], ticks(c.Pipe))
	}
	leftPipe := end
	if c.PairPort > 0 {
		queue(model.LDS, &p.pairFree[simd/simdsPerPort], int64(c.PairPort)*ticksPerCycle)
	}
	if c.L2 > 0 {
		queue(model.L2, &p.free[model.L2], ticks(c.L2))
	}
	if c.DRAM > 0 {
		queue(model.DRAM, &p.free[model.DRAM], ticks(c.DRAM))
	}
	turnOf := func(tick int64) int64 { return (tick - phase + ticksPerTurn - 1) >> turnBits }
	done := max(end, start+int64(c.Latency)*ticksPerCycle)
	return service{
		start:      turnOf(start),
		leftPipe:   turnOf(leftPipe),
		done:       turnOf(done),
		afterPipes: done - end,
		busiest:    busiest,
	}
}
