package isa

// NoWait stands for a counter that an s_waitcnt does not wait on.
const NoWait = -1

// Waits are the counts at or below which an s_waitcnt lets a wave go on.
type Waits struct{ VM, Exp, LGKM int }

var noWaits = Waits{NoWait, NoWait, NoWait}

func (w Waits) byCounter() [NumCounters]int {
	return [NumCounters]int{VMCnt: w.VM, ExpCnt: w.Exp, LGKMCnt: w.LGKM}
}

// Imm returns the operand of gfx6's s_waitcnt with these fields, as LLVM writes
// it. Inst.SetWaits serves every generation.
func (w Waits) Imm() int32 { return int32(w.VM&15 | w.Exp&7<<4 | w.LGKM&15<<8) }

// A waitField is the place of one counter in the operand of s_waitcnt.
type waitField struct {
	runs   layout
	noWait int // the least count that does not wait, which is what LLVM writes
}

// largest returns the most that the field holds.
func (f *waitField) largest() int { return 1<<f.runs.width(immField) - 1 }

// count reads the field from an operand, and gives NoWait if it does not wait.
func (f *waitField) count(imm int32) int {
	n := 0
	for _, run := range f.runs {
		n |= int(run.extract(uint32(imm)))
	}
	if n >= f.noWait {
		return NoWait
	}
	return n
}

// set returns the operand with n in the field.
func (f *waitField) set(imm int32, n int) int32 {
	for _, run := range f.runs {
		imm = imm&^int32(run.place(^uint32(0))) | int32(run.place(uint32(n)))
	}
	return imm
}

// Waits returns the fields of an s_waitcnt, and three times NoWait for any
// other instruction.
func (in *Inst) Waits() Waits {
	if !in.Op.Has(Wait) {
		return noWaits
	}
	fields := &in.Arch.generation().waitFields
	return Waits{VM: fields[VMCnt].count(in.Imm), Exp: fields[ExpCnt].count(in.Imm), LGKM: fields[LGKMCnt].count(in.Imm)}
}

// SetWaits gives an s_waitcnt its counts. One that its field cannot hold means no wait.
func (in *Inst) SetWaits(w Waits) {
	fields := &in.Arch.generation().waitFields
	in.Imm = 0
	for c, n := range w.byCounter() {
		if n < 0 || n > fields[c].noWait {
			n = fields[c].noWait
		}
		in.Imm = fields[c].set(in.Imm, n)
	}
}

// WaitStates returns how many wait states the instruction puts between its
// neighbours: 1, or more for an s_nop.
func (in *Inst) WaitStates() int {
	if !in.Op.Has(Nop) {
		return 1
	}
	return int(in.Imm&in.Arch.generation().nopMask) + 1
}

// SleepPeriods returns the count that the hardware reads from an s_sleep, and 0
// for any other instruction.
func (in *Inst) SleepPeriods() int {
	if !in.Op.Has(Sleep) {
		return 0
	}
	return int(in.Imm & in.Arch.generation().sleepMask)
}
