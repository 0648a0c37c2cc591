package analysis

// The source lines of a result's parts.

import (
	"slices"
	"sort"

	"github.com/gcnca/gcnca/internal/sourceline"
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
		if reg.out.Source = compiledPosition(k, reg.out.First); reg.loop != kernel.None {
			reg.out.Source = loopPosition(k, reg.loop)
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
	out.Diagnostics = foldRepeats(out.Diagnostics)
	if out.Peak != nil {
		place(&out.Peak.Source, out.Peak.Line)
	}
	for i := range out.Advice {
		if a := &out.Advice[i]; a.Sources == nil {
			a.Sources = positionsOfLines(k, a.Lines)
		}
	}
}

// foldRepeats keeps the first of the diagnostics that say the same of one source line,
// as those of an unrolled loop do.
func foldRepeats(all []kernel.Diagnostic) []kernel.Diagnostic {
	kept, first := all[:0], map[kernel.Diagnostic]int{}
	for _, d := range all {
		key := d
		key.Line, key.Column = 0, 0
		if at, ok := first[key]; ok && !d.Source.IsZero() {
			kept[at].Repeats++
			continue
		}
		first[key], kept = len(kept), append(kept, d)
	}
	return kept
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

// positionOfLine gives the source of the instruction on a line of the listing.
func positionOfLine(k *kernel.Kernel, line int) kernel.Position {
	first := sort.Search(len(k.Code), func(i int) bool { return int(k.Code[i].Line) >= line })
	if first == len(k.Code) || int(k.Code[first].Line) != line {
		return kernel.Position{}
	}
	return compiledPosition(k, first)
}

// compiledPosition gives the source line by which to name an instruction. One that was
// written by hand has none: the user knows it by its line in the listing.
func compiledPosition(k *kernel.Kernel, index int) kernel.Position {
	p := k.PositionNear(index)
	if k.Module != nil && len(k.Module.Origins) > 0 && (k.Origin(index) != nil || p.Line == int(k.Code[index].Line) && p.File == k.Module.File) {
		return kernel.Position{}
	}
	return p
}

// loopPosition is compiledPosition for a loop.
func loopPosition(k *kernel.Kernel, loop int) kernel.Position {
	if compiledPosition(k, k.Blocks[k.Loops[loop].Header].First).IsZero() {
		return kernel.Position{}
	}
	return sourceline.LoopStatement(k, loop)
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
