package kernel

import "slices"

// preloadHeaderBytes is the code that a chip skips when it preloads arguments. It is
// there for firmware that cannot, and loads them or traps.
const preloadHeaderBytes = 256

// FromEntry returns the code that a wave runs. That is k, unless k preloads
// arguments: then it is a copy without the header that the chip skips.
func (k *Kernel) FromEntry() *Kernel {
	if k.ABI.PreloadDwords == 0 || k.headerSkipped {
		return k
	}
	skip := slices.IndexFunc(k.Code, func(in Instruction) bool { return in.Offset == preloadHeaderBytes })
	if skip < 0 || slices.ContainsFunc(k.Code[skip:], func(in Instruction) bool { return in.Target != None && int(in.Target) < skip }) {
		return k // what stands there is no header
	}
	body := *k
	body.headerSkipped, body.Address, body.Code = true, k.Address+preloadHeaderBytes, slices.Clone(k.Code[skip:])
	for i := range body.Code {
		in := &body.Code[i]
		if in.Offset -= preloadHeaderBytes; in.Target != None {
			in.Target -= int32(skip)
		}
	}
	body.Labels = after(k.Labels, skip, func(l *Label) *int { return &l.Index })
	body.Hints = after(k.Hints, skip, func(h *Hint) *int { return &h.Index })
	body.Calls = after(k.Calls, skip, func(c *Call) *int { return &c.Index })
	body.Sources = after(k.sourcesFrom(skip), skip, func(s *Source) *int { return &s.Index })
	body.Marks = nil
	for _, m := range k.Marks {
		if m.End > skip {
			body.Marks = append(body.Marks, Mark{Name: m.Name, First: max(m.First-skip, 0), End: m.End - skip})
		}
	}
	if body.BuildGraph() != nil {
		return k
	}
	return &body
}

// sourcesFrom returns k.Sources, with the one that covers an instruction starting there.
func (k *Kernel) sourcesFrom(index int) []Source {
	sources := slices.Clone(k.Sources)
	for i := range sources {
		if sources[i].Index < index && (i+1 == len(sources) || sources[i+1].Index > index) {
			sources[i].Index = index
		}
	}
	return sources
}

// after returns the items from an instruction on, with indexes that count from there.
func after[T any](items []T, first int, indexOf func(*T) *int) (kept []T) {
	for _, item := range items {
		if *indexOf(&item) -= first; *indexOf(&item) >= 0 {
			kept = append(kept, item)
		}
	}
	return kept
}
