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
// own, and an instruction is as late as its longest queue makes it.
type pipes struct {
	free     [model.NumPorts]int64
	pairFree [simds / simdsPerPort]int64

	pairQueues [simds / simdsPerPort]queue
	vmemQueue  queue
	inFlight   window
}

func (p *pipes) reset() {
	clear(p.free[:])
	clear(p.pairFree[:])
	for i := range p.pairQueues {
		p.pairQueues[i].entered = 0
	}
	p.vmemQueue.entered = 0
	p.inFlight.reset()
}

// A service says how an instruction went through the pipes, in turns of its SIMD.
type service struct {
	admitted int64 // a finite queue has room for it
	start    int64 // it is at the head of every queue
	leftPipe int64 // it has left its main port's pipe
	done     int64
	busiest  model.Port // the longest queue
	// afterPipes is the part of its latency that it spends in no pipe, in ticks. Only that varies.
	afterPipes int64
}

func ticks(cycles float32) int64 { return int64(float64(cycles*ticksPerCycle) + 0.5) }

// serve queues c, which issues in turn now of a SIMD.
func (p *pipes) serve(r *rules, c *model.Cost, simd int, now int64) service {
	phase := int64(simd) * ticksPerCycle
	issue := now*ticksPerTurn + phase
	sent, limited := issue, r.inFlight > 0 && c.Fetched > 0
	if limited {
		sent = p.inFlight.roomFor(int64(c.Fetched), r.inFlight, issue)
	}
	start, end, busiest := sent, sent, c.Port
	queue := func(port model.Port, free *int64, busy int64) {
		if *free > start {
			start, busiest = *free, port
		}
		*free = max(*free, sent) + busy
		end = max(end, *free)
	}
	if c.Pipe > 0 {
		queue(c.Port, &p.free[c.Port], ticks(c.Pipe))
	}
	leftPipe, admitted := end, issue
	if c.PairPort > 0 {
		queue(model.LDS, &p.pairFree[simd/simdsPerPort], int64(c.PairPort)*ticksPerCycle)
	}
	switch {
	case r.ldsQueue > 0 && c.Category == model.IssueLDS:
		admitted = max(issue, p.pairQueues[simd/simdsPerPort].enter(r.ldsQueue, end))
	case r.vmemQueue > 0 && c.Category == model.IssueVMEM:
		admitted = max(issue, p.vmemQueue.enter(r.vmemQueue, leftPipe))
	}
	if c.Banks > 0 {
		queue(model.LDS, &p.free[model.LDS], ticks(c.Banks))
	}
	if c.L2 > 0 {
		queue(model.L2, &p.free[model.L2], ticks(c.L2))
	}
	if c.DRAM > 0 {
		queue(model.DRAM, &p.free[model.DRAM], ticks(c.DRAM))
	}
	turnOf := func(tick int64) int64 { return (tick - phase + ticksPerTurn - 1) >> turnBits }
	done := max(end, start+int64(c.Latency)*ticksPerCycle)
	if limited {
		done = max(done, sent+p.inFlight.delay+int64(c.Latency)*ticksPerCycle)
		p.inFlight.add(burden{int64(c.Fetched), ticks(c.L2 * r.crowding)}, done)
	}
	return service{
		admitted:   turnOf(admitted),
		start:      turnOf(start),
		leftPipe:   turnOf(leftPipe),
		done:       turnOf(done),
		afterPipes: done - end,
		busiest:    busiest,
	}
}
