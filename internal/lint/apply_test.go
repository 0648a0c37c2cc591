package lint

import (
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// Apply returns a copy of a kernel with the edit made. Indexes, offsets and the
// graph are brought up to date; each instruction keeps its line.
func (e *Edit) Apply(k *kernel.Kernel) (*kernel.Kernel, error) {
	edited := *k
	edited.Code = slices.Clone(k.Code)
	wait := k.Code[e.Index]
	wait.Inst, wait.Text = e.Inst, e.Inst.String()
	if e.Kind == Loosen {
		edited.Code[e.Index] = wait
		return &edited, nil
	}
	// The instructions after the wait, up to end, move up by one.
	end := len(k.Code) + 1
	edited.Code = slices.Delete(edited.Code, e.Index, e.Index+1)
	if e.Kind == Move {
		end = e.Before
		wait.Offset = k.Code[e.Before].Offset - uint32(wait.Size())
		edited.Code = slices.Insert(edited.Code, e.Before-1, wait)
	}
	for i := e.Index; i < min(end-1, len(edited.Code)); i++ {
		edited.Code[i].Offset -= uint32(wait.Size())
	}
	shift := func(index int) int {
		if index > e.Index && index < end {
			return index - 1
		}
		return index
	}
	for i := range edited.Code {
		edited.Code[i].Target = int32(shift(int(edited.Code[i].Target)))
	}
	edited.Labels = changed(k.Labels, func(l *kernel.Label) { l.Index = shift(l.Index) })
	edited.Marks = changed(k.Marks, func(m *kernel.Mark) { m.First, m.End = shift(m.First), shift(m.End) })
	edited.Hints = changed(k.Hints, func(h *kernel.Hint) { h.Index = shift(h.Index) })
	edited.Calls = changed(k.Calls, func(c *kernel.Call) { c.Index = shift(c.Index) })
	edited.Sources = changed(k.Sources, func(s *kernel.Source) { s.Index = shift(s.Index) })
	return &edited, edited.BuildGraph()
}

func changed[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}
