// Package model says what one instruction costs on one machine.
package model

// A Port is a unit whose busy time can bound the throughput.
type Port uint8

// The ports. L2 and DRAM are this compute unit's share of the chip's bandwidth.
const (
	NoPort Port = iota
	VALU
	SALU
	SMEM
	VMEM
	LDS
	Export
	Branch
	L2
	DRAM
	NumPorts
)

// String gives the port's name in reports.
func (p Port) String() string {
	return [NumPorts]string{"none", "valu", "salu", "smem", "vmem", "lds", "export", "branch", "l2", "dram"}[p]
}

// A Level is where a vector memory access is served from.
type Level uint8

// The levels, nearest first.
const (
	FromL1 Level = iota
	FromL2
	FromDRAM
)

// A Category is an issue slot of a SIMD. In one turn each category takes one
// instruction, and each from a different wave.
type Category uint8

// The categories. An internal instruction needs only its wave's turn.
const (
	IssueInternal Category = iota // s_nop, s_waitcnt, s_barrier, s_sleep, s_setprio
	IssueVector                   // vector ALU and interpolation
	IssueScalar                   // scalar ALU and scalar loads
	IssueVMEM                     // buffers and images
	IssueLDS                      // local data share
	IssueExport                   // exports and GDS
	IssueBranch                   // branches, messages and s_endpgm
	NumCategories
)

// Port gives the port that the category's slot belongs to.
func (c Category) Port() Port {
	return [NumCategories]Port{NoPort, VALU, SALU, VMEM, LDS, Export, Branch}[c]
}

// A Counter is one of a wave's counts of operations in flight.
type Counter uint8

// The counters of s_waitcnt.
const (
	VMCnt Counter = iota
	ExpCnt
	LGKMCnt
	NumCounters
)

// String gives the counter's name in assembly.
func (c Counter) String() string {
	return [NumCounters]string{"vmcnt", "expcnt", "lgkmcnt"}[c]
}

// NoWait is the threshold that leaves a counter out of a wait.
const NoWait = 0xFF

// An Order names operations of one wave that finish in the order of their issue.
type Order uint8

// The orders. Operations of different orders overtake each other.
const (
	AnyOrder Order = iota // scalar loads and messages
	OrderVMEM
	OrderLDS
	OrderGDS
	OrderColour
	OrderPosition
	OrderParameter
	NumOrders
)

// Flags mark what an instruction does to its wave besides taking time.
type Flags uint16

// The flags.
const (
	Waits        Flags = 1 << iota // holds the wave until the counters are down to Cost.Wait
	Barrier                        // holds the wave until its whole group has arrived
	Ends                           // ends the program
	SetsPriority                   // gives the wave Cost.Priority
	DelaysSALU                     // a VALU instruction after which scalar ALU instructions are delayed
	AwaitsVALU                     // a scalar ALU instruction, which suffers that delay
	WritesMask                     // writes VCC or EXEC
	WritesSCC                      // writes SCC
	TestsMask                      // branches on VCCZ or EXECZ: delayed directly after WritesMask
	TestsSCC                       // branches on SCC: delayed directly after WritesMask or WritesSCC
)

// A Cost is all that the scheduler knows of one instruction. Times are shader
// cycles; the scheduler rounds those that delay a wave up to whole turns.
type Cost struct {
	// SGPRs has bit n%64 set for scalar register n: those written, with
	// DelaysSALU, or those used, with AwaitsVALU. It counts only on a machine
	// whose VALU-to-SALU delay needs a true dependency.
	SGPRs uint64

	// Pipe is the time on the pipe that the SIMDs share and Port names: the scalar
	// cache (SMEM), the LDS banks (LDS), vector memory (VMEM) or Export.
	Pipe float32
	// L2 and DRAM are the times on this compute unit's share of their bandwidth.
	L2, DRAM float32
	// Latency runs from issue until the result is usable and the counters fall,
	// on an idle chip, the instruction's own time in the pipes included. The
	// scheduler adds the time spent queueing.
	Latency int32

	Hold     uint16 // how long it holds its wave
	Slot     uint16 // how long it holds its category's slot in the SIMD
	PairPort uint16 // time on the LDS port that two SIMDs share
	Fetch    uint16 // delay before it issues, from its place in the fetch block
	Taken    uint16 // delay after Hold if it branches, the target's fetch delay included
	NotTaken uint16 // delay after Hold if it is a conditional branch that falls through

	Flags    Flags
	Category Category
	Port     Port // the main port
	Order    Order
	Priority uint8 // with SetsPriority; higher goes first

	// Raises is what it adds to each counter. They fall after Latency, but for
	// the ExpCnt of a vector store or atomic, which falls when it leaves the pipe.
	Raises [NumCounters]uint8
	// Wait holds, with Waits, the most that each counter may be, or NoWait.
	Wait [NumCounters]uint8
}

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
