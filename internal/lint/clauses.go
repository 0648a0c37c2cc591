package lint

// With XNACK on, a page fault replays a whole clause: a run of scalar memory
// instructions, or of vector memory ones, with nothing between them. So no member
// of a longer clause may overwrite a source of one, and no store may follow a load,
// whose second run could see it. Any other instruction ends a clause.

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Before this version of the code object, a target that leaves XNACK out means off.
const firstVersionWithAnyXNACK = 4

// replaysClauses says whether the file makes its code for XNACK, or for either setting.
func replaysClauses(c *subject) presence {
	k := c.Kernel
	setting := kernel.AnySetting
	if k.Module != nil {
		setting = k.Module.XNACK
	}
	switch _, canReplay := k.Arch.XNACKMask(); {
	case !canReplay || setting == kernel.Off:
		return absent
	case setting == kernel.On || k.ABI.CodeObjectVersion >= firstVersionWithAnyXNACK:
		return present
	}
	return suspected
}

func joinsClause(in *isa.Inst) bool { return isScalarMemory(in) || isVectorMemory(in) }

// How many members of a clause are read on either side of a pair. LLVM, whose rule
// this is, looks back over five and leaves faults beyond them. Edits look further.
const (
	reportedReach = 5
	guardedReach  = 64
)

// spoilsClause reports whether second cannot be replayed with the clause that ends at
// first. If waits or s_nops part the two, it reports whether some clause is safe only thanks to them.
func spoilsClause(c *subject, first, second int) bool {
	code := c.Kernel.Code
	parted := second > first+1
	inClause := func(i int) bool {
		return i >= 0 && i < len(code) && (parted && code[i].Op.Has(isa.Wait|isa.Nop) ||
			joinsClause(&code[i].Inst) && isScalarMemory(&code[i].Inst) == isScalarMemory(&code[second].Inst))
	}
	if !inClause(first) {
		return false
	}
	from, to, reach := first, second, reportedReach
	if parted {
		reach = guardedReach
	}
	for second-from < reach && inClause(from-1) {
		from--
	}
	for parted && to-second < reach && inClause(to+1) {
		to++
	}
	var clause replay
	for i := from; i < second; i++ {
		// Only the first fault of a clause is reported. Its cure starts a new clause.
		if clause.add(c, i) && !parted {
			clause = replay{}
			clause.add(c, i)
		}
	}
	for i := second; i <= to; i++ {
		if clause.add(c, i) {
			return true
		}
	}
	return false
}

// A replay holds the registers of a clause.
type replay struct{ reads, writes isa.Regs }

// add puts instruction i at the end, and reports whether the clause then cannot be replayed.
func (r *replay) add(c *subject, i int) (spoils bool) {
	loads := r.writes != isa.Regs{}
	for _, t := range c.Touches(i) {
		if t.Role().Writes() {
			r.writes.Add(t.Reg(), 1)
		} else if t.Role().Certain() {
			r.reads.Add(t.Reg(), 1)
		}
	}
	overwrites := !slices.EqualFunc(r.reads[:], r.writes[:], func(reads, writes uint64) bool { return reads&writes == 0 })
	return loads && (overwrites || c.Kernel.Code[i].Op.Has(isa.Store|isa.Atomic))
}
