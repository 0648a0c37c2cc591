package model

import (
	"cmp"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

// addMatrix costs what only chips with a matrix unit have, but for the part that an instruction's shape decides.
func (m *Model) addMatrix() {
	unit := &m.machine.Matrix
	if !m.machine.HasMatrixUnit() {
		return
	}
	m.classes[isa.ClassMatrix] = Cost{Category: IssueVector, Port: Matrix, Hold: uint16(unit.Issue)}
	if packed := &m.classes[isa.ClassPacked32]; unit.PackedWaits {
		packed.Flags |= AwaitsMatrix
	}
}

func (m *Model) matrix(c *Cost, in *isa.Inst) {
	unit := &m.machine.Matrix
	x, _ := in.Matrix()
	cycles := matrixCycles(unit, &x)
	c.Slot = uint16(min(closedCycles(unit, &x, cycles), cycles))
	c.Latency = int32(cycles)
	c.Matrix = MatrixWork{
		Flops: uint32(x.FLOPs()), Cycles: uint16(cycles), Chained: uint16(cycles + unit.Chain), BeforeMemory: uint16(unit.IssueMemory),
		Result: x.D.Reg, Regs: x.D.Count,
	}
	if x.C.Kind == isa.Register {
		c.Matrix.Addend = x.C.Reg
	}
}

// MatrixPasses returns the turns for which an instruction holds the matrix unit, or 0 if it does not use it.
func MatrixPasses(machine *machines.Machine, in *isa.Inst) int {
	x, ok := in.Matrix()
	if !ok {
		return 0
	}
	return matrixCycles(&machine.Matrix, &x) / machine.Unit.TurnCycles
}

func matrixCycles(unit *machines.Matrix, x *isa.Matrix) int {
	bySize := func(of32, of16, of4 int) int {
		switch x.M {
		case 32:
			return of32
		case 16:
			return of16
		}
		return of4
	}
	switch {
	case x.AType == isa.ElementF64:
		return bySize(0, unit.Double16, unit.Double4)
	case x.Blocks > 1:
		return bySize(unit.Blocks32, unit.Blocks16, unit.Blocks4)
	case x.AType == isa.ElementF32:
		return bySize(unit.Single32, unit.Single16, 0)
	case mixesBytes(x):
		return bySize(unit.Narrow32, unit.Narrow16, 0) * unit.MixedByteFactor
	}
	return bySize(unit.Narrow32, unit.Narrow16, 0)
}

// closedCycles gives the time for which an instruction of so many cycles closes the vector ALU.
func closedCycles(unit *machines.Matrix, x *isa.Matrix, cycles int) int {
	switch {
	case x.AType == isa.ElementF64, x.AType == isa.ElementF32 && unit.SingleCloses:
		return cycles
	case mixesBytes(x):
		return unit.ClosedMixedByte
	case x.IsNewest() && x.Sparse && x.M == 32:
		return unit.ClosedNewestSparse32
	case x.IsNewest():
		return unit.ClosedNewest
	case x.Sparse:
		return cmp.Or(unit.ClosedSparse, unit.Closed)
	}
	return unit.Closed
}

// mixesBytes reports whether an f8f6f4 instruction has an 8-bit operand.
func mixesBytes(x *isa.Matrix) bool { return x.AnyFormat && max(x.AType.Bits(), x.BType.Bits()) == 8 }
