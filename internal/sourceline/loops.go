package sourceline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// A LoopTrips gives a loop of the code its part of the trips of a loop in the source.
type LoopTrips struct {
	Loop  int
	Trips float64
}

// Trips shares out the trips of the loop on a line. The remark, if any, says what the
// user would not expect.
func (f *File) Trips(line int, trips float64) (list []LoopTrips, remark *kernel.Diagnostic) {
	k, loops := f.kernel, f.loopsOn(line)
	if loops == nil {
		return nil, nil
	}
	factor, known := 1, false
	if k.Module != nil && k.Module.Unrolled != nil {
		known = true
		for p, by := range k.Module.Unrolled {
			if SameFile(p.File, f.name) && p.Line == f.text.loopAround(k.LoopPosition(loops[0]).Line) {
				factor, known = max(by, 1), by > 0
			}
		}
	}
	// Unrolling leaves a long loop, and may leave a short one for the trips that remain.
	var sizes []int
	for _, l := range loops {
		first, end := extent(k, l)
		sizes = append(sizes, end-first)
	}
	least, most := slices.Min(sizes), slices.Max(sizes)
	var parts []string
	for n, l := range loops {
		share := trips
		if factor > 1 {
			if share = math.Floor(trips / float64(factor)); 2*sizes[n] < least+most && 10*most > 11*least {
				share = math.Mod(trips, float64(factor))
			}
		}
		list = append(list, LoopTrips{l, share})
		parts = append(parts, fmt.Sprintf("%s gets %s", k.Loops[l].Name, words.Precise(share)))
	}
	remark = &kernel.Diagnostic{Severity: kernel.SeverityNote, Code: diag.SourcePlace.String(), Source: kernel.Position{File: f.name, Line: line}}
	switch shares := strings.Join(parts, ", "); {
	case factor > 1:
		remark.Message = fmt.Sprintf("the compiler unrolled this loop %d times, so of its %s trips %s", factor, words.Precise(trips), shares)
	case !known && len(loops) > 1:
		remark.Severity = kernel.SeverityWarning
		remark.Message = "this line became several loops, and of its trips " + shares + "; if the compiler unrolled it, give each label its own"
	case k.LoopPosition(loops[0]).Line != line && !f.text.startsLoop(line):
		remark.Message = "the trips go to the loop around this line, that of " + k.LoopPosition(loops[0]).String()
	default:
		return list, nil
	}
	return list, remark
}

// LoopStatement is Kernel.LoopPosition, but with the source at hand it gives the first line
// of the loop's statement where the last branch is that of a break.
func LoopStatement(k *kernel.Kernel, loop int) kernel.Position {
	p := k.LoopPosition(loop)
	if p.IsZero() || k.Module == nil || k.Module.SourceText == nil {
		return p
	}
	text := Read(k.Module.SourceText(p.File))
	first := text.loopAround(p.Line)
	if parent := k.Loops[loop].Parent; parent != kernel.None {
		if outer := k.LoopPosition(parent); outer.File == p.File && text.loopAround(outer.Line) == first {
			return p // The compiler made this loop within that statement.
		}
	}
	return kernel.Position{File: p.File, Line: first}
}

// loopsOn lists the loops that a line's statement became, or else those of the innermost loop around it.
func (f *File) loopsOn(line int) (loops []int) {
	k := f.kernel
	wanted := f.text.loopAround(line)
	if f.text.code == "" {
		wanted = f.loopWithCodeOf(line)
	}
	for l := range k.Loops {
		// A loop's branch may bear any line of its statement, such as that of a break.
		p := k.LoopPosition(l)
		if p.File == f.name && f.text.loopAround(p.Line) == wanted &&
			!slices.ContainsFunc(loops, func(outer int) bool { return k.InLoop(k.Loops[l].Header, outer) }) {
			loops = append(loops, l)
		}
	}
	return loops
}

// loopWithCodeOf does for a file that is not at hand what Text.loopAround does.
func (f *File) loopWithCodeOf(line int) int {
	k, around := f.kernel, kernel.None
	for l := range k.Loops {
		if k.LoopPosition(l) == (kernel.Position{File: f.name, Line: line}) {
			return line
		}
	}
	for i := range k.Code {
		if f.lines[i] != line {
			continue
		}
		if l := k.Blocks[k.BlockAt(i)].Loop; l != kernel.None && (around == kernel.None || k.Loops[l].Depth > k.Loops[around].Depth) {
			around = l
		}
	}
	if around == kernel.None {
		return line
	}
	return k.LoopPosition(around).Line
}
