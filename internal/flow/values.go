package flow

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Value is what a live register holds.
type Value struct {
	Reg     isa.Reg
	Defs    []int // the instructions that may have written it, in code order
	Input   bool  // it may be what the register held when the kernel started
	LastUse int   // of the instructions that may read it from here on, the last in the code; or kernel.None
}

// ValuesAt explains the counts at an instruction, such as a peak: it returns a
// Value for each register counted there, in the order of the registers.
func (l *Liveness) ValuesAt(index int) []Value {
	sets := l.Sets(index, index+1)[0]
	countedAfter := map[int]bool{scalarFile: countSGPRs(&sets.After) > countSGPRs(&sets.Before)}
	for file := range maxVectorFiles {
		countedAfter[file] = bankOf(&sets.After, file).count() > bankOf(&sets.Before, file).count()
	}
	var values []Value
	search := valueSearch{Liveness: l, seen: make([]bool, len(l.code.Kernel.Blocks))}
	for r := range isa.Reg(isa.NumAllRegs) {
		set, point := &sets.Before, index
		if countedAfter[fileOf(r)] {
			set, point = &sets.After, index+1
		}
		if set.Has(r) && (r.IsVector() || r <= isa.VCCHi) {
			v := Value{Reg: r, LastUse: kernel.None}
			home := l.code.Kernel.BlockAt(index)
			search.findDefs(&v, home, point)
			search.findLastUse(&v, home, point)
			values = append(values, v)
		}
	}
	return values
}

type valueSearch struct {
	*Liveness
	seen  []bool
	queue []int
}

func (s *valueSearch) push(b int) {
	if !s.seen[b] {
		s.seen[b] = true
		s.queue = append(s.queue, b)
	}
}

// run visits the queued blocks, and those that the visits push.
func (s *valueSearch) run(visit func(b int)) {
	for visited := 0; visited < len(s.queue); {
		visited++
		visit(s.queue[visited-1])
	}
	for _, b := range s.queue {
		s.seen[b] = false
	}
	s.queue = s.queue[:0]
}

// findDefs looks back from the point before Code[point], in block home.
func (s *valueSearch) findDefs(v *Value, home, point int) {
	blocks := s.code.Kernel.Blocks
	scan := func(b, end int) {
		for _, at := range slices.Backward(s.code.sitesIn(v.Reg, blocks[b].First, end)) {
			if at.role().Writes() {
				v.Defs = append(v.Defs, at.index())
			}
			if s.ends(at, v.Reg) {
				return
			}
		}
		if !s.neededAt(b, v.Reg) {
			return
		}
		v.Input = v.Input || b == 0 && s.defined[0].Has(v.Reg)
		for _, pred := range blocks[b].Preds {
			s.push(pred)
		}
	}
	scan(home, point)
	s.run(func(b int) { scan(b, blocks[b].End) })
	slices.Sort(v.Defs)
	v.Defs = slices.Compact(v.Defs)
}

// findLastUse looks ahead from that point.
func (s *valueSearch) findLastUse(v *Value, home, point int) {
	blocks := s.code.Kernel.Blocks
	scan := func(b, first int) {
		for _, at := range s.code.sitesIn(v.Reg, first, blocks[b].End) {
			if !at.role().Writes() {
				v.LastUse = max(v.LastUse, at.index())
			} else if s.ends(at, v.Reg) {
				return
			}
		}
		for _, to := range blocks[b].Succs() {
			if to != kernel.None && s.neededAt(to, v.Reg) {
				s.push(to)
			}
		}
	}
	scan(home, point)
	s.run(func(b int) { scan(b, blocks[b].First) })
}
