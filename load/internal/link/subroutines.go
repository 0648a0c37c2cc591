package link

import (
	"maps"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A subroutine is called code that starts inside its host.
type subroutine struct {
	stub    *kernel.Kernel
	host    *kernel.Kernel
	start   int
	onEntry state
	writes  isa.Regs // with those of the subroutines that it calls
}

// callSubroutine points a call at the subroutine at host.Code[start], and returns
// what is still known after it.
func (r *resolver) callSubroutine(call *kernel.Call, host *kernel.Kernel, start int, known state) state {
	if r.subroutines == nil {
		return nil
	}
	sub := r.hosted[host][int32(start)]
	if sub == nil {
		stub := &kernel.Kernel{Stage: kernel.Function, Arch: host.Arch, AddressBias: host.AddressBias, Address: host.Address + uint64(host.Code[start].Offset)}
		sub = &subroutine{stub: stub, host: host, start: start, onEntry: known}
		if r.hosted[host] == nil {
			r.hosted[host] = map[int32]*subroutine{}
		}
		r.hosted[host][int32(start)], r.subroutines[stub], r.changed = sub, sub, true
	} else if joined := sub.onEntry.meet(known); !slices.Equal(joined, sub.onEntry) {
		sub.onEntry, r.changed = joined, true
	}
	call.Callee = sub.stub
	return known.without(func(f fact) bool { return f.scratch || sub.writes.Has(f.reg) })
}

// findWrites brings each subroutine's writes up to date with the calls found so far.
// It gives up, and returns false, if the subroutines share too much code.
func (r *resolver) findWrites() bool {
	budget := sharingBudget(r.module)
	callers := map[*subroutine][]*subroutine{}
	var uses isa.Uses
	for _, sub := range r.subroutines {
		body, before := reachable(sub.host, sub.start), sub.writes
		if budget -= len(body); budget < 0 {
			r.changed = true
			return false
		}
		for _, i := range body {
			sub.host.Code[i].Uses(&uses)
			sub.writes.Include(&uses.Writes)
			if call := callAt(sub.host, i); call != nil && r.subroutines[call.Callee] != nil {
				callee := r.subroutines[call.Callee]
				callers[callee] = append(callers[callee], sub)
			}
		}
		r.changed = r.changed || sub.writes != before
	}
	for todo := slices.Collect(maps.Keys(callers)); len(todo) > 0; todo = todo[1:] {
		for _, caller := range callers[todo[0]] {
			before := caller.writes
			if caller.writes.Include(&todo[0].writes); caller.writes != before {
				todo, r.changed = append(todo, caller), true
			}
		}
	}
	return true
}

// sharingBudget is how many instructions the subroutines of a module may have together.
// Code that several of them reach counts for each.
func sharingBudget(m *kernel.Module) int {
	budget := 1 << 16
	for _, k := range m.Kernels {
		budget += 2 * len(k.Code)
	}
	return budget
}

// reachable returns, in rising order, the instructions that a wave can come to from
// start without following a call.
func reachable(k *kernel.Kernel, start int) []int {
	seen := map[int]bool{}
	for todo := []int{start}; len(todo) > 0; todo = todo[1:] {
		for i := todo[0]; i < len(k.Code) && !seen[i]; i++ {
			in := &k.Code[i]
			if seen[i] = true; jumps(in) {
				todo = append(todo, int(in.Target))
			}
			if !fallsThrough(in) {
				break
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func callAt(k *kernel.Kernel, index int) *kernel.Call {
	if at, found := slices.BinarySearchFunc(k.Calls, index, func(c kernel.Call, index int) int { return c.Index - index }); found {
		return &k.Calls[at]
	}
	return nil
}
