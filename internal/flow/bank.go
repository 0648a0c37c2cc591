package flow

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// A bank is a set of the registers of one file. It knows a register only by its
// number within the file, so each file needs a bank of its own.
type bank [4]uint64

const bankRegisters = 64 * len(bank{})

// The register files. The vector files count from zero, to index tables of banks.
const (
	scalarFile = iota - 1
	vgprFile
	agprFile
	maxVectorFiles
)

// vectorBanks holds a bank for each vector file.
type vectorBanks [maxVectorFiles]bank

// fileOf returns vgprFile or agprFile, and scalarFile for any other register.
func fileOf(r isa.Reg) int { return int(r)/bankRegisters + scalarFile }

// bankOf returns the part of a set that holds one file.
func bankOf(set *isa.Regs, file int) *bank { return (*bank)(set[(file-scalarFile)*len(bank{}):]) }

func (b *bank) add(r isa.Reg)      { b[r>>6&3] |= 1 << (r & 63) }
func (b *bank) remove(r isa.Reg)   { b[r>>6&3] &^= 1 << (r & 63) }
func (b *bank) has(r isa.Reg) bool { return b[r>>6&3]>>(r&63)&1 != 0 }
func (b *bank) include(c *bank)    { b[0] |= c[0]; b[1] |= c[1]; b[2] |= c[2]; b[3] |= c[3] }
func (b *bank) intersect(c *bank)  { b[0] &= c[0]; b[1] &= c[1]; b[2] &= c[2]; b[3] &= c[3] }

func (b *bank) count() int {
	return bits.OnesCount64(b[0]) + bits.OnesCount64(b[1]) + bits.OnesCount64(b[2]) + bits.OnesCount64(b[3])
}
