// Package marks turns the marks in a kernel, from comments and from binary
// marks, into regions.
package marks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// An Event opens or closes a region before the instruction at Index.
type Event struct {
	Opens        bool
	Name         string // "" for an unnamed region, or for the latest one
	Index        int
	Line, Column int
}

// A binary mark is two s_nop instructions. The first has one of these operands,
// and the second the mark's number times 16. The hardware reads only the low
// bits, which are zero.
const (
	beginOperand = 0x4d40
	endOperand   = 0x4d50
	numberShift  = 4
)

func binaryMark(code []kernel.Instruction) (Event, bool) {
	if len(code) < 2 || code[0].Imm != beginOperand && code[0].Imm != endOperand ||
		!code[0].Op.Has(isa.Nop) || !code[1].Op.Has(isa.Nop) || code[1].Imm%(1<<numberShift) != 0 {
		return Event{}, false
	}
	event := Event{Opens: code[0].Imm == beginOperand, Line: int(code[0].Line), Column: int(code[0].Column)}
	if number := int(code[1].Imm >> numberShift); number > 0 {
		event.Name = "mark" + strconv.Itoa(number)
	}
	return event, true
}

// Strip removes a kernel's binary marks, mends every index into its code, and
// returns the events with those of the binary marks among them.
func Strip(k *kernel.Kernel, events []Event) []Event {
	var moved []int // each instruction's new index; nil until a mark is found
	kept := 0
	for i := 0; i < len(k.Code); i++ {
		event, found := binaryMark(k.Code[i:])
		if found && moved == nil {
			moved = make([]int, len(k.Code)+1)
			for j := range i {
				moved[j] = j
			}
		}
		if found {
			event.Index = i
			events = append(events, event)
			moved[i], moved[i+1] = kept, kept
			i++
			continue
		}
		if moved != nil {
			moved[i], k.Code[kept] = kept, k.Code[i]
		}
		kept++
	}
	if moved == nil {
		return events
	}
	moved[len(k.Code)], k.Code = kept, k.Code[:kept]
	slices.SortStableFunc(events, func(a, b Event) int { return a.Index - b.Index })
	for i := range k.Code {
		if target := &k.Code[i].Target; *target != kernel.None {
			*target = int32(moved[*target])
		}
	}
	mend(events, moved, func(e *Event) *int { return &e.Index })
	mend(k.Labels, moved, func(l *kernel.Label) *int { return &l.Index })
	mend(k.Hints, moved, func(h *kernel.Hint) *int { return &h.Index })
	mend(k.Bindings, moved, func(b *kernel.Binding) *int { return &b.Index })
	mend(k.Calls, moved, func(c *kernel.Call) *int { return &c.Index })
	mend(k.Sources, moved, func(s *kernel.Source) *int { return &s.Index })
	return events
}

func mend[T any](list []T, moved []int, index func(*T) *int) {
	for i := range list {
		at := index(&list[i])
		*at = moved[*at]
	}
}

// Pair fills k.Marks. A name that opens again, as when a compiler unrolls a
// marked loop, gives regions "name", "name#2" and so on. The caller adds the
// file to an error.
func Pair(k *kernel.Kernel, events []Event, maxDepth int) *kernel.Error {
	if len(events) == 0 {
		return nil
	}
	type openRegion struct {
		Event
		mark int
	}
	var open []openRegion
	warn := func(code diag.Code, line int, format string, name string) {
		k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: code.String(), Line: line, Message: fmt.Sprintf(format, name)})
	}
	finish := func(region openRegion, end int) {
		mark := &k.Marks[region.mark]
		if mark.End = end; end == mark.First {
			warn(diag.EmptyMark, region.Line, "the region %s holds no instruction, and is left out; a compiler may have moved the code past its marks", mark.Name)
		}
	}
	names := newNamer(events)
	for _, e := range events {
		if e.Opens {
			if len(open) == maxDepth {
				return &kernel.Error{Line: e.Line, Column: e.Column, Cause: fmt.Sprintf("more than the limit of %d marked regions are open here", maxDepth)}
			}
			open = append(open, openRegion{e, len(k.Marks)})
			k.Marks = append(k.Marks, kernel.Mark{Name: names.next(e.Name), First: e.Index})
			continue
		}
		i := len(open) - 1
		for i >= 0 && e.Name != "" && e.Name != open[i].Name && e.Name != k.Marks[open[i].mark].Name {
			i--
		}
		if i < 0 {
			return unmatched(e, names.stated[e.Name])
		}
		finish(open[i], e.Index)
		open = slices.Delete(open, i, i+1)
	}
	for _, region := range open {
		warn(diag.OpenMark, region.Line, "the region %s is never closed, so it runs to the end of its function", k.Marks[region.mark].Name)
		finish(region, len(k.Code))
	}
	k.Marks = slices.DeleteFunc(k.Marks, func(m kernel.Mark) bool { return m.First == m.End })
	return nil
}

func unmatched(e Event, opensElsewhere bool) *kernel.Error {
	err := &kernel.Error{Line: e.Line, Column: e.Column, Cause: "this end mark matches no open region"}
	if e.Name != "" {
		err.Cause = "no region named " + e.Name + " is open at this end mark"
	}
	if opensElsewhere {
		err.Suggestion = "a compiler may have copied or reordered the marks' blocks; put both marks in the same block or loop"
	}
	return err
}

// A namer gives each region of a kernel a name of its own.
type namer struct {
	stated  map[string]bool
	uses    map[string]int
	unnamed int
}

func newNamer(events []Event) *namer {
	n := &namer{stated: map[string]bool{}, uses: map[string]int{}}
	for _, e := range events {
		if e.Opens && e.Name != "" {
			n.stated[e.Name] = true
		}
	}
	return n
}

func (n *namer) next(stated string) string {
	if stated != "" && n.uses[stated] == 0 {
		n.uses[stated]++
		return stated
	}
	for {
		var name string
		if stated == "" {
			n.unnamed++
			name = "mark" + strconv.Itoa(n.unnamed)
		} else {
			n.uses[stated]++
			name = stated + "#" + strconv.Itoa(n.uses[stated])
		}
		if !n.stated[name] {
			return name
		}
	}
}
