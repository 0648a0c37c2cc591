package link

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/kernel"
)

// SplitSubroutines makes a function of each subroutine that ResolveCalls found, and
// lists it after its host. Its instructions keep their addresses and lines. The host
// gives up those that it cannot reach itself, so its offsets have gaps.
//
// A function starts with its first instruction. So the calls to a subroutine that
// branches to code above its start become unresolved.
func SplitSubroutines(m *kernel.Module) {
	for _, k := range m.Kernels {
		for _, call := range k.Calls {
			// An s_call_b64 has a Target only for the assembler. Its Callee says where it leads.
			k.Code[call.Index].Target = kernel.None
		}
	}
	stubs := stubsByHost(m)
	if len(stubs) == 0 {
		return
	}
	bodies := map[*kernel.Kernel][]int{}
	for host, list := range stubs {
		for _, stub := range list {
			// A binary mark may have stood at the start.
			start, _ := indexAt(host, stub.Address)
			if body := reachable(host, start); len(body) > 0 && body[0] == start {
				bodies[stub] = body
			}
		}
	}
	unresolved, names := false, map[string]bool{}
	for _, k := range m.Kernels {
		names[k.Name] = true
		for i := range k.Calls {
			call := &k.Calls[i]
			if isStub(call.Callee) && bodies[call.Callee] == nil {
				call.Callee = nil
			}
			unresolved = unresolved || call.Callee == nil && call.Symbol == ""
		}
	}
	var kernels []*kernel.Kernel
	for _, host := range m.Kernels {
		kernels = append(kernels, host)
		given := map[int]bool{}
		for n, stub := range stubs[host] {
			if body := bodies[stub]; body != nil {
				stub.Name, stub.Module = newName(host, body[0], n+1, names), m
				take(stub, host, body)
				kernels = append(kernels, stub)
				for _, i := range body {
					given[i] = true
				}
			}
		}
		// An unresolved call may lead to any of the host's code, and on from there.
		if len(given) > 0 && !unresolved {
			shrink(host, given)
		}
	}
	m.Kernels = kernels
	for _, k := range m.Kernels {
		for i := range k.Calls {
			if call := &k.Calls[i]; call.Callee != nil && call.Symbol == "" {
				call.Symbol = call.Callee.Name
			}
		}
	}
}

// isStub tells the stubs by their module, which the loader has given to all else.
func isStub(k *kernel.Kernel) bool { return k != nil && k.Module == nil }

// stubsByHost returns the stubs that calls lead to, each list by address.
func stubsByHost(m *kernel.Module) map[*kernel.Kernel][]*kernel.Kernel {
	called := map[*kernel.Kernel]bool{}
	for _, k := range m.Kernels {
		for _, call := range k.Calls {
			if isStub(call.Callee) {
				called[call.Callee] = true
			}
		}
	}
	if len(called) == 0 {
		return nil
	}
	stubs, kernels := map[*kernel.Kernel][]*kernel.Kernel{}, layoutOf(m)
	for _, stub := range slices.SortedFunc(maps.Keys(called), func(a, b *kernel.Kernel) int { return cmp.Compare(a.Address, b.Address) }) {
		host := kernels.around(stub.Address)
		stubs[host] = append(stubs[host], stub)
	}
	return stubs
}

// newName names a subroutine by its label, or else by its number in its host.
func newName(host *kernel.Kernel, start, number int, used map[string]bool) string {
	name := fmt.Sprint(host.Name, ".sub", number)
	if labels := from(host.Labels, start+1, labelIndex); len(labels) < len(host.Labels) {
		if label := host.Labels[len(host.Labels)-len(labels)-1]; label.Index == start && label.Name != "" && !used[label.Name] {
			name = label.Name
		}
	}
	for used[name] {
		name += "_"
	}
	used[name] = true
	return name
}

func shrink(host *kernel.Kernel, given map[int]bool) {
	for _, i := range reachable(host, 0) {
		delete(given, i)
	}
	remove(host, func(i int) bool { return given[i] })
}

// Cut removes Code[first:end], to which no branch leads. The rest keeps its offsets.
func Cut(k *kernel.Kernel, first, end int) {
	remove(k, func(i int) bool { return i >= first && i < end })
}

func remove(host *kernel.Kernel, unwanted func(index int) bool) {
	var kept []int
	for i := range host.Code {
		if !unwanted(i) {
			kept = append(kept, i)
		}
	}
	whole := *host
	take(host, &whole, kept)
	host.Labels = append(host.Labels, moved(from(whole.Labels, len(whole.Code), labelIndex), len(kept), labelIndex)...)
	host.Hints = append(host.Hints, moved(from(whole.Hints, len(whole.Code), hintIndex), len(kept), hintIndex)...)
}

// take gives k the instructions of host at some rising indices, with all that is attached to them.
func take(k, host *kernel.Kernel, indices []int) {
	k.Code, k.Labels, k.Hints, k.Calls, k.Sources, k.Marks = nil, nil, nil, nil, nil, nil
	k.Bindings = nil
	for to, i := range indices {
		k.Bindings = append(k.Bindings, moved(at(host.Bindings, i, bindingIndex), to, bindingIndex)...)
		in := host.Code[i]
		if in.Offset -= uint32(k.Address - host.Address); in.Target != kernel.None {
			in.Target = int32(sort.SearchInts(indices, int(in.Target)))
		}
		k.Code = append(k.Code, in)
		k.Labels = append(k.Labels, moved(at(host.Labels, i, labelIndex), to, labelIndex)...)
		k.Hints = append(k.Hints, moved(at(host.Hints, i, hintIndex), to, hintIndex)...)
		k.Calls = append(k.Calls, moved(at(host.Calls, i, callIndex), to, callIndex)...)
		begun := host.Sources[:len(host.Sources)-len(from(host.Sources, i+1, sourceIndex))]
		if last := len(begun) - 1; last >= 0 && (to == 0 || begun[last].Index > indices[to-1]) {
			k.Sources = append(k.Sources, moved(begun[last:], to, sourceIndex)...)
		}
	}
	for _, mark := range host.Marks {
		if mark.First, mark.End = sort.SearchInts(indices, mark.First), sort.SearchInts(indices, mark.End); mark.First < mark.End {
			k.Marks = append(k.Marks, mark)
		}
	}
}

func bindingIndex(b *kernel.Binding) *int { return &b.Index }

func labelIndex(l *kernel.Label) *int   { return &l.Index }
func hintIndex(h *kernel.Hint) *int     { return &h.Index }
func callIndex(c *kernel.Call) *int     { return &c.Index }
func sourceIndex(s *kernel.Source) *int { return &s.Index }

// from returns the end of a list in code order: the entries at an instruction or after it.
func from[T any](list []T, i int, index func(*T) *int) []T {
	return list[sort.Search(len(list), func(n int) bool { return *index(&list[n]) >= i }):]
}

// at returns the entries at one instruction.
func at[T any](list []T, i int, index func(*T) *int) []T {
	list = from(list, i, index)
	return list[:len(list)-len(from(list, i+1, index))]
}

// moved returns copies of entries, attached to another instruction.
func moved[T any](list []T, to int, index func(*T) *int) []T {
	list = slices.Clone(list)
	for n := range list {
		*index(&list[n]) = to
	}
	return list
}
