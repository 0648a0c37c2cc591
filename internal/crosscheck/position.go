package crosscheck

import (
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A position is where a frame stands in its function's graph.
type position struct {
	block int
	open  []openLoop // the outermost first
	// split says that the latest change of EXEC in this block put some lanes to sleep, and not all.
	split bool
}

type openLoop struct {
	loop int
	runs uint64 // of the header
}

func (c *checker) followPosition(f *frame, s *emu.Step) {
	fn := f.fn
	b := int(fn.blockOf[s.Index])
	block := &fn.Blocks[b]
	if s.Index == block.First || b != f.block {
		c.enterBlock(f, b)
	}
	if s.Index == block.End-1 && fn.Code[s.Index].Op.Has(isa.Conditional) {
		for _, v := range f.views {
			c.compareBranch(v, f, s)
		}
	}
	for _, write := range s.Writes {
		if write.Reg == isa.ExecLo {
			exec := pair(s, isa.ExecLo)
			f.split = exec != 0 && exec != s.Exec && exec&^s.Exec == 0
		}
	}
}

func pair(s *emu.Step, r isa.Reg) uint64 { return uint64(s.Value(r, 0)) | uint64(s.Value(r+1, 0))<<32 }

func (c *checker) enterBlock(f *frame, b int) {
	f.block, f.split = b, false
	c.leaveLoops(f, b, true)
	innermost := f.fn.Blocks[b].Loop
	if innermost == kernel.None {
		return
	}
	known := len(f.open)
	f.open = append(f.open, make([]openLoop, f.fn.Loops[innermost].Depth-known)...)
	for l, depth := innermost, len(f.open); depth > known; l, depth = f.fn.Loops[l].Parent, depth-1 {
		f.open[depth-1].loop = l
	}
	if f.fn.Loops[innermost].Header == b {
		f.open[len(f.open)-1].runs++
	}
}

// leaveLoops closes the open loops that do not hold a block, which may be
// kernel.None. Unless whole, they were cut short.
func (c *checker) leaveLoops(f *frame, block int, whole bool) {
	for len(f.open) > 0 {
		top := f.open[len(f.open)-1]
		if block != kernel.None && f.fn.InLoop(block, top.loop) {
			return
		}
		f.open = f.open[:len(f.open)-1]
		for _, v := range f.views {
			c.compareTrips(f.fn, v, top, whole)
		}
	}
}
