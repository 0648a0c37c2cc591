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
