package model

import (
	"cmp"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

// A Model costs instructions on one machine. It is safe for parallel use.
//
// Most of a cost follows from the opcode's class alone, so New builds one Cost
// for each class. Cost copies it, and adds what depends on the operands, the
// place in the code and the memory access.
type Model struct {
	machine *machines.Machine
	classes [isa.MaxClasses]Cost
}

// A Place is where an instruction stands, in bytes from a start that is aligned
// to a fetch block.
type Place struct {
	Offset uint32
	Target uint32 // a direct branch's target
	// TargetBytes is the size of the instruction there, or 0 if there is none.
	TargetBytes uint32
}

// New returns the model of a machine.
func New(machine *machines.Machine) *Model {
	m := &Model{machine: machine}
	m.addALUs()
	m.addMatrix()
	m.addControl()
	m.addMemory()
	return m
}

// holding is the cost of an instruction that holds its wave and its slot alike.
func holding(category Category, cycles int) Cost {
	return Cost{Category: category, Port: category.Port(), Hold: uint16(cycles), Slot: uint16(cycles), Latency: int32(cycles)}
}

// slotless is the cost of an instruction that holds its wave and no slot.
func slotless(cycles int) Cost { return Cost{Hold: uint16(cycles), Latency: int32(cycles)} }

func (m *Model) addALUs() {
	c := &m.machine.Cycles
	for class, cycles := range [...]int{
		isa.ClassVALU: c.VALU, isa.ClassCvt32: c.Cvt32, isa.ClassTrans32: c.Trans32, isa.ClassMul32: c.Mul32,
		isa.ClassQSAD: c.QSAD, isa.ClassDiv32: c.Div32, isa.ClassFMA32: c.FMA32, isa.ClassAdd64: c.Add64,
		isa.ClassDivScale64: c.DivScale64, isa.ClassCvt64: c.Cvt64, isa.ClassInt64: c.Int64,
		isa.ClassMul64: c.Mul64, isa.ClassTrans64: c.Trans64, isa.ClassInterp: c.Interp,
		isa.ClassMad64: c.Mad64, isa.ClassTrans16: c.Trans16, isa.ClassSwap: c.Swap,
		isa.ClassAccMove: c.AccMove, isa.ClassPacked32: c.Packed32, isa.ClassCvtSmall: c.CvtSmall,
		isa.ClassCvtSmall32: c.CvtSmall32, isa.ClassLaneSwap: c.LaneSwap,
	} {
		if cycles > 0 {
			m.classes[class] = holding(IssueVector, cycles)
		}
	}
	m.classes[isa.ClassSALU] = holding(IssueScalar, c.SALU)
	m.classes[isa.ClassSALU8] = holding(IssueScalar, c.SALU8)
}

func (m *Model) addControl() {
	c := &m.machine.Cycles
	m.classes[isa.ClassBranch] = holding(IssueBranch, c.Branch)
	m.classes[isa.ClassEnd] = holding(IssueBranch, c.Control)
	m.classes[isa.ClassMessage] = holding(IssueBranch, c.Message)
	m.classes[isa.ClassControl] = slotless(c.Control)
}

// Cost returns what an instruction costs. The access counts only for memory
// instructions.
func (m *Model) Cost(in *isa.Inst, place Place, access Access) Cost {
	class, space := in.Op.Class(), in.Space()
	c := m.classes[class]
	switch {
	case space != isa.NoSpace:
		m.memory(&c, in, space, &access)
	case class == isa.ClassMatrix:
		m.matrix(&c, in)
	case c.Category == IssueVector:
		m.vectorALU(&c, in)
	case class == isa.ClassSALU || class == isa.ClassSALU8:
		m.scalarALU(&c, in)
	case class == isa.ClassBranch:
		m.branch(&c, in, place)
	default:
		m.control(&c, in)
	}
	if in.Size() > 4 {
		c.Fetch = m.longFetch(place.Offset, in.Size(), int(c.Hold))
	}
	return c
}

func (m *Model) vectorALU(c *Cost, in *isa.Inst) {
	c.Flags |= stateWrites(in)
	// Of the opcodes that write scalar registers, the carry-writing adds and the
	// lane reads delay the scalar unit; compares and v_div_scale do so on some chips.
	carries := in.SDst.Kind == isa.Register && in.Op.Encoding() == isa.VOP2
	if m.machine.Fetch.ComparesDelaySALU {
		carries = in.SDst.Kind == isa.Register
	}
	if carries || in.Dst.Kind == isa.Register && !in.Dst.Reg.IsVector() {
		c.Flags |= DelaysSALU
		c.SGPRs = scalarBits(in.Dst) | scalarBits(in.SDst)
	}
}

func (m *Model) scalarALU(c *Cost, in *isa.Inst) {
	c.Flags |= AwaitsVALU | stateWrites(in)
	c.SGPRs = scalarBits(in.Dst) | scalarBits(in.Src[0]) | scalarBits(in.Src[1])
}

// stateWrites tells which of the things that a branch tests are written.
func stateWrites(in *isa.Inst) (flags Flags) {
	if in.Op.Has(isa.WritesExec) || isMask(in.Dst) || isMask(in.SDst) {
		flags |= WritesMask
	}
	if in.Op.Has(isa.WritesSCC) {
		flags |= WritesSCC
	}
	return flags
}

func isMask(o isa.Operand) bool {
	return o.Kind == isa.Register && (o.Reg&^1 == isa.VCCLo || o.Reg&^1 == isa.ExecLo)
}

// scalarBits returns an operand's registers in the form of Cost.SGPRs.
func scalarBits(o isa.Operand) uint64 {
	if o.Kind != isa.Register || o.Reg > isa.ExecHi {
		return 0
	}
	return (1<<o.Count - 1) << (o.Reg % 64)
}

func (m *Model) control(c *Cost, in *isa.Inst) {
	cycles := &m.machine.Cycles
	switch op := in.Op; {
	case op.Has(isa.Wait):
		waits := in.Waits()
		c.Flags |= Waits
		// isa.NoWait is -1, which narrows to NoWait.
		c.Wait = [isa.NumCounters]uint8{isa.VMCnt: uint8(waits.VM), isa.ExpCnt: uint8(waits.Exp), isa.LGKMCnt: uint8(waits.LGKM)}
	case op.Has(isa.Nop):
		*c = slotless(cycles.Nop * in.WaitStates())
	case op.Has(isa.Sleep):
		*c = slotless(max(cycles.Sleep*in.SleepPeriods(), cycles.Control))
	case op.Has(isa.Barrier):
		*c = slotless(cmp.Or(cycles.Barrier, cycles.Control))
		c.Flags |= Barrier
	case op.Has(isa.SetsPriority):
		c.Flags |= SetsPriority
		c.Priority = uint8(in.Imm & 3)
	case op.Has(isa.Message):
		m.joinQueues(c, in)
		c.Latency = int32(m.machine.Latency.Message)
	}
}

func (m *Model) branch(c *Cost, in *isa.Inst, place Place) {
	cycles, fetch := &m.machine.Cycles, &m.machine.Fetch
	taken := cycles.BranchTaken
	if !in.Op.Has(isa.Branch) || in.Op.Has(isa.Fork|isa.Call) {
		taken = cycles.Jump
	}
	if in.Op.Has(isa.Branch) && place.Target > place.Offset {
		taken += fetch.TargetCycles * max(m.position(place.Target)-fetch.TargetAfter, 0)
	}
	if m.position(place.Target)+int(place.TargetBytes/4) > fetch.BlockDwords {
		taken += fetch.StraddlingTarget
	}
	c.Taken = uint16(taken - cycles.Branch)
	if !in.Op.Has(isa.Conditional) {
		return
	}
	c.NotTaken = uint16(fetch.NotTakenCycles * max(m.position(place.Offset)-fetch.NotTakenAfter, 0))
	switch {
	case in.Op.Has(isa.Fork):
		c.Flags |= WritesMask
	case in.Op.Has(isa.ReadsSCC):
		c.Flags |= TestsSCC
	case in.Op.Has(isa.ReadsVCC | isa.ReadsExec):
		c.Flags |= TestsMask
		if fetch.ComparesDelaySALU {
			c.Flags |= AwaitsVALU
			c.SGPRs = scalarBits(isa.Operand{Kind: isa.Register, Reg: isa.VCCLo, Count: 2})
		}
	}
}

// position returns the index of an offset's dword in its fetch block.
func (m *Model) position(offset uint32) int { return int(offset/4) & (m.machine.Fetch.BlockDwords - 1) }

// longFetch returns the delay of an instruction of more than a dword. One that takes n > 1
// turns has none in the block's last n dwords. One of over two dwords counts by its last two.
func (m *Model) longFetch(offset uint32, size, hold int) uint16 {
	fetch, turn := &m.machine.Fetch, m.machine.Unit.TurnCycles
	position := m.position(offset)
	if position+size/4-2 < fetch.LongFrom || hold > turn && (fetch.BlockDwords-position)*turn <= hold {
		return 0
	}
	return uint16(fetch.LongCycles)
}
