package model

import "iter"

// Pressure is the busy time of each port, in the unit of throughput: cycles of
// one SIMD for one wave's work, while the other SIMDs do the same.
type Pressure struct {
	// Each port is as busy as the busiest of its parts, and which part that is
	// shows only in the sums.
	slot, pipe [MaxPorts]float64
	pairPort   float64
	flops      float64
}

// Add counts the given number of executions of c on a compute unit of simds SIMDs.
func (p *Pressure) Add(c *Cost, executions float64, simds int) {
	turn := uint32(simds) // a slot is held for whole turns
	p.slot[c.Category.Port()] += executions * float64((uint32(c.Slot)+turn-1)/turn*turn)
	p.slot[Matrix] += executions * float64(c.Matrix.Cycles)
	p.flops += executions * float64(c.Matrix.Flops)
	shared := executions * float64(simds)
	p.pipe[c.Port] += shared * float64(c.Pipe)
	p.pipe[L2] += shared * float64(c.L2)
	p.pipe[LDS] += shared * float64(c.Banks)
	p.pipe[DRAM] += shared * float64(c.DRAM)
	p.pairPort += executions * float64(min(simds, 2)) * float64(c.PairPort)
}

// Merge adds q, the given number of times.
func (p *Pressure) Merge(q *Pressure, times float64) {
	for port := range p.slot {
		p.slot[port] += times * q.slot[port]
		p.pipe[port] += times * q.pipe[port]
	}
	p.pairPort += times * q.pairPort
	p.flops += times * q.flops
}

// MatrixFlops gives the operations of one wave's matrix instructions.
func (p *Pressure) MatrixFlops() float64 { return p.flops }

// Busy gives one port's busy time. SALU includes the issue turns of scalar loads.
func (p *Pressure) Busy(port Port) float64 {
	switch {
	case port == NoPort || int(port) >= len(p.slot):
		return 0
	case port == LDS:
		return max(p.slot[LDS], p.pipe[LDS], p.pairPort)
	}
	return max(p.slot[port], p.pipe[port])
}

// All yields the ports in rising order, with their busy times. It leaves out NoPort,
// and those from NumPorts on that are idle.
func (p *Pressure) All() iter.Seq2[Port, float64] {
	return func(yield func(Port, float64) bool) {
		for port := VALU; int(port) < len(p.slot); port++ {
			if busy := p.Busy(port); (port < NumPorts || busy > 0) && !yield(port, busy) {
				return
			}
		}
	}
}

// Ports gives the busy time of each port below NumPorts.
func (p *Pressure) Ports() (busy [NumPorts]float64) {
	for port := range NumPorts {
		busy[port] = p.Busy(port)
	}
	return busy
}

// Pressure gives the pressure of one execution on a compute unit of simds SIMDs.
// For many instructions add each to one Pressure: the parts of a port overlap,
// so busy times do not add up.
func (c *Cost) Pressure(simds int) *Pressure {
	p := new(Pressure)
	p.Add(c, 1, simds)
	return p
}

// Busy gives the time for which one execution keeps each port below NumPorts busy.
func (c *Cost) Busy(simds int) [NumPorts]float64 { return c.Pressure(simds).Ports() }
