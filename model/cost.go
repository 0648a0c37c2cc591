// Package model says what one instruction costs on one machine: the port that it
// takes, how long it holds its wave, and when its result is there. The costs are
// those of an idle chip; package sched adds the time that waves spend queueing.
package model

import "github.com/gcnca/gcnca/isa"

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
	NumPorts // one more than the last port that every machine has
)

// The ports that only some machines have.
const (
	Matrix = NumPorts + iota // the matrix unit of each SIMD

	// MaxPorts is above every Port: the length of a table by port.
	MaxPorts
)

// String gives the port's name in reports.
func (p Port) String() string {
	if p >= MaxPorts {
		return "unknown"
	}
	return [MaxPorts]string{"none", "valu", "salu", "smem", "vmem", "lds", "export", "branch", "l2", "dram", "matrix"}[p]
}

// A Level is where a vector memory access is served from.
type Level uint8

// The levels, nearest first.
const (
	FromL1 Level = iota
	FromL2
	FromDRAM
	Auto // each access has its own Traffic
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
	SetsPriority                   // gives the wave Cost.Priority
	DelaysSALU                     // a VALU instruction after which scalar ALU instructions are delayed
	AwaitsVALU                     // a scalar ALU instruction, or on some chips a branch on a mask, which suffers that delay
	WritesMask                     // writes VCC or EXEC
	WritesSCC                      // writes SCC
	TestsMask                      // branches on VCCZ or EXECZ: delayed directly after WritesMask
	TestsSCC                       // branches on SCC: delayed directly after WritesMask or WritesSCC
	AwaitsMatrix                   // cannot issue while its SIMD's matrix unit is busy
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
	// Banks is the time on the LDS banks of a vector memory instruction that loads into LDS.
	Banks float32
	// Latency runs from issue until the result is usable and the counters fall,
	// on an idle chip, the instruction's own time in the pipes included. The
	// scheduler adds the time spent queueing.
	Latency int32

	// Matrix is zero but for a matrix instruction. Such a one has the category IssueVector
	// and the port Matrix, and its Slot is the time for which it closes the vector ALU.
	Matrix MatrixWork

	Hold     uint16 // how long it holds its wave
	Slot     uint16 // how long it holds its category's slot in the SIMD
	PairPort uint16 // time on the LDS port that two SIMDs share
	Fetch    uint16 // delay before it issues, from its place in the fetch block
	Taken    uint16 // delay after Hold if it branches, the target's fetch delay included
	NotTaken uint16 // delay after Hold if it is a conditional branch that falls through

	// Fetched is what a vector load takes of the bytes that can be in flight from beyond L1.
	Fetched uint16

	Flags    Flags
	Category Category
	Port     Port // the main port
	Order    Order
	Priority uint8 // with SetsPriority; higher goes first

	// Raises is what it adds to each counter. They fall after Latency, but for
	// the expcnt of a vector store or atomic, which falls when it leaves the pipe.
	Raises [isa.NumCounters]uint8
	// Wait holds, with Waits, the most that each counter may be, or NoWait.
	Wait [isa.NumCounters]uint8
}

// MatrixWork is what a matrix instruction asks of its SIMD's matrix unit.
type MatrixWork struct {
	// Flops counts a multiply-add as two. For a sparse instruction it includes the zeros.
	Flops uint32
	// Cycles is how long it holds the unit, from issue. The next one waits for that.
	Cycles uint16
	// Chained is the least time from its issue to that of one that adds to its result.
	Chained uint16
	// BeforeMemory is the least time from its issue to its wave's next LDS or vector memory instruction.
	BeforeMemory uint16
	// Result and Addend are the first registers of D and C, which have Regs each.
	// Addend is zero where C is a constant.
	Result, Addend isa.Reg
	Regs           uint8
}

// AddsTo reports whether w's addend overlaps the result of an earlier instruction.
func (w *MatrixWork) AddsTo(earlier *MatrixWork) bool {
	return w.Addend < earlier.Result+isa.Reg(earlier.Regs) && earlier.Result < w.Addend+isa.Reg(w.Regs)
}
