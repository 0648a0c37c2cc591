package model

// Pressure is the busy time of each port, in the unit of throughput: cycles of
// one SIMD for one wave's work, while the other SIMDs do the same.
type Pressure struct {
	// Each port is as busy as the busiest of its parts, and which part that is
	// shows only in the sums.
	slot, pipe [NumPorts]float64
	pairPort   float64
}

// Add counts the given number of executions of c on a compute unit of simds SIMDs.
func (p *Pressure) Add(c *Cost, executions float64, simds int) {
	turn := uint32(simds) // a slot is held for whole turns
	p.slot[c.Category.Port()] += executions * float64((uint32(c.Slot)+turn-1)/turn*turn)
	shared := executions * float64(simds)
	p.pipe[c.Port] += shared * float64(c.Pipe)
	p.pipe[L2] += shared * float64(c.L2)
	p.pipe[DRAM] += shared * float64(c.DRAM)
	p.pairPort += executions * float64(min(simds, 2)) * float64(c.PairPort)
}

// Merge adds q, the given number of times.
func (p *Pressure) Merge(q *Pressure, times float64) {
	for port := range NumPorts {
		p.slot[port] += times * q.slot[port]
		p.pipe[port] += times * q.pipe[port]
	}
	p.pairPort += times * q.pairPort
}

// Ports gives each port's busy time. SALU includes the issue turns of scalar loads.
func (p *Pressure) Ports() (busy [NumPorts]float64) {
	for port := VALU; port < NumPorts; port++ {
		busy[port] = max(p.slot[port], p.pipe[port])
	}
	busy[LDS] = max(busy[LDS], p.pairPort)
	return busy
}

// Busy gives the time for which one execution keeps each port busy, in the unit
// of Pressure. For many instructions use a Pressure: the parts of a port overlap.
func (c *Cost) Busy(simds int) [NumPorts]float64 {
	var p Pressure
	p.Add(c, 1, simds)
	return p.Ports()
}
