package analysis

// The source lines of a result's parts.

import (
	"slices"
	"sort"

	"github.com/gcnca/gcnca/kernel"
)

// addPositions gives each part of a result its source line. It keeps those that a step has set.
func addPositions(s *study, out *Kernel) {
	k := s.fn.kernel
	if len(k.Sources) == 0 {
		return
	}
	shared := make([]kernel.Position, len(k.Sources))
	for i, source := range k.Sources {
		shared[i] = source.Position()
	}
	for _, reg := range s.regions {
		if reg.out.Source = k.PositionNear(reg.out.First); reg.loop != kernel.None {
			reg.out.Source = k.LoopPosition(reg.loop)
		}
		placeRows(k, reg.out.Rows, shared)
	}
	place := func(p *kernel.Position, line int) {
		if p.IsZero() {
			*p = positionOfLine(k, line)
		}
	}
	for i := range out.Waits {
		w := &out.Waits[i]
		place(&w.Source, w.Line)
		for j := range w.Operations {
			place(&w.Operations[j].Source, w.Operations[j].Line)
		}
	}
	for i := range out.Branches {
		place(&out.Branches[i].Source, out.Branches[i].Line)
	}
	for i := range out.Accesses {
		place(&out.Accesses[i].Source, out.Accesses[i].Line)
	}
	for i := range out.Diagnostics {
		place(&out.Diagnostics[i].Source, out.Diagnostics[i].Line)
	}
	if out.Peak != nil {
		place(&out.Peak.Source, out.Peak.Line)
	}
	for i := range out.Advice {
		if a := &out.Advice[i]; a.Sources == nil {
			a.Sources = positionsOfLines(k, a.Lines)
		}
	}
}

// placeRows points rows, which are in code order, at the positions of k.Sources.
func placeRows(k *kernel.Kernel, rows []Row, shared []kernel.Position) {
	if len(rows) == 0 {
		return
	}
	startsAfter := func(n int, row *Row) bool {
		at := k.Sources[n].Index
		return at >= len(k.Code) || int(k.Code[at].Offset) > row.Offset
	}
	n := sort.Search(len(k.Sources), func(n int) bool { return startsAfter(n, &rows[0]) })
	for i := range rows {
		for n < len(k.Sources) && !startsAfter(n, &rows[i]) {
			n++
		}
		if n > 0 && !shared[n-1].IsZero() {
			rows[i].Source = &shared[n-1]
		}
	}
}

// positionOfLine gives the source of the instruction on a line of the listing. A line
// that uses a macro holds several instructions, and has no one source.
func positionOfLine(k *kernel.Kernel, line int) kernel.Position {
	first := sort.Search(len(k.Code), func(i int) bool { return int(k.Code[i].Line) >= line })
	if first == len(k.Code) || int(k.Code[first].Line) != line || k.Origin(first) != nil {
		return kernel.Position{}
	}
	p := k.PositionNear(first)
	if k.Module != nil && len(k.Module.Origins) > 0 && p == (kernel.Position{File: k.Module.File, Line: line}) {
		return kernel.Position{} // It is the listing's own line.
	}
	return p
}

// positionsOfLines names each source line once, in the order of the lines.
func positionsOfLines(k *kernel.Kernel, lines []int) (list []kernel.Position) {
	for _, line := range lines {
		if p := positionOfLine(k, line); !p.IsZero() && !slices.Contains(list, p) {
			list = append(list, p)
		}
	}
	return list
}
