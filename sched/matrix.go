package sched

// Each SIMD's matrix unit runs on while its waves issue other work. A matrix instruction
// takes the vector slot like any other, and closes it for its Slot, but it also needs the
// unit to be free. On some chips packed arithmetic needs that too.

import "github.com/gcnca/gcnca/model"

// The arbiter keeps the vector instructions that wait for the unit in categories of their own.
const (
	issueMatrix = model.NumCategories + iota
	issuePacked
	allCategories
)

// categoryOf gives the category in which c waits.
func categoryOf(c *model.Cost) model.Category {
	switch {
	case c.Matrix.Cycles != 0:
		return issueMatrix
	case c.Flags&model.AwaitsMatrix != 0:
		return issuePacked
	}
	return c.Category
}

// chains reports whether an instruction that adds to the result of c must wait longer than the unit is busy.
func chains(c *model.Cost) bool { return c.Matrix.Chained > c.Matrix.Cycles }

func usesMemory(c *model.Cost) bool {
	return c.Category == model.IssueLDS || c.Category == model.IssueVMEM
}

// holdMatrix gives a SIMD's matrix unit to c, which issues in turn now.
func (u *unit) holdMatrix(s *simd, c *model.Cost, now int64) {
	free := now + turns(c.Matrix.Cycles)
	u.hold(s, issueMatrix, free)
	if u.packed {
		u.block(s, issuePacked, free+u.rules.packedAfter)
	}
}

// A matrixHistory is what a wave's last matrix instruction means for its next instructions.
type matrixHistory struct {
	last       model.MatrixWork
	chainFrom  int64 // for one that adds to its result
	memoryFrom int64 // for a memory instruction straight after it
}

func (h *matrixHistory) noteMatrix(c *model.Cost, now int64) {
	h.last, h.memoryFrom = c.Matrix, now+turns(c.Matrix.BeforeMemory)
	if h.chainFrom = 0; chains(c) {
		h.chainFrom = now + turns(c.Matrix.Chained)
	}
}

// afterMatrix gives the first turn from at in which c may issue.
func (h *matrixHistory) afterMatrix(c *model.Cost, at int64, e *Event) int64 {
	from := at
	switch {
	case usesMemory(c):
		from = max(at, h.memoryFrom)
	case c.Matrix.Cycles != 0 && c.Matrix.AddsTo(&h.last):
		from = max(at, h.chainFrom)
	}
	h.memoryFrom = 0
	e.stall(MatrixBusy, from-at)
	return from
}

// A loneUnit is the vector ALU and matrix unit of a wave that has its SIMD to itself.
type loneUnit struct{ vectorFree, matrixFree, packedFree int64 }

// admit gives the first turn from at in which the vector instruction c may issue, and issues it then.
func (u *loneUnit) admit(r *rules, c *model.Cost, at int64, e *Event) int64 {
	from := max(at, u.vectorFree)
	switch categoryOf(c) {
	case issuePacked:
		from = max(from, u.packedFree)
	case issueMatrix:
		from = max(from, u.matrixFree)
		u.vectorFree, u.matrixFree = from+slotTurns(c), from+turns(c.Matrix.Cycles)
		u.packedFree = u.matrixFree + r.packedAfter
	}
	e.stall(MatrixBusy, from-at)
	return from
}
