// Package link joins the kernels of a module: it finds whom each call reaches.
//
// A call's address is built in SGPRs, from s_getpc_b64 or from literals, and
// may then be copied, loaded through the GOT, or spilled to a VGPR's lane and
// from there to scratch. The module lies below 4 GiB, so it is enough to follow
// the low dwords. Where paths join, only what all agree on is kept.
//
// A function with a symbol is trusted to keep the calling convention. Hand-written
// code also calls subroutines, which lie inside another kernel's code and keep no
// convention: one starts with what all its callers agree on, and its callers
// forget what it writes.
package link

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Bounds that keep the work linear: the passes over a kernel, and the rounds over
// the module, each of which follows subroutines one call deeper.
const maxPasses, maxRounds = 12, 16

// A loop that hands values on from register to register loses one constant with
// each pass. After so many passes, joins keep none, so that the addresses settle.
const passesWithConstants = 3

type resolver struct {
	module    *kernel.Module
	externals map[uint64]string
	entries   map[uint64]*kernel.Kernel
	layout    layout

	subroutines map[*kernel.Kernel]*subroutine // by their stubs; nil if none are followed
	hosted      map[*kernel.Kernel]map[int32]*subroutine
	changed     bool // a subroutine was found, or less is known at one
}

// ResolveCalls fills each kernel's Calls, and the Target of an s_setpc_b64 that
// stays within its kernel. Addresses, offsets, branch targets, literals and
// m.Data must be final. Externals names the addresses that were made up for
// symbols which the module does not define.
//
// The Callee of a call to a subroutine is a stub, with an address and no code,
// until SplitSubroutines fills it.
func ResolveCalls(m *kernel.Module, externals map[uint64]string) {
	r := resolver{
		module: m, externals: externals, entries: make(map[uint64]*kernel.Kernel, len(m.Kernels)), layout: layoutOf(m),
		subroutines: map[*kernel.Kernel]*subroutine{}, hosted: map[*kernel.Kernel]map[int32]*subroutine{},
	}
	var callers []*kernel.Kernel
	for _, k := range m.Kernels {
		r.entries[k.Address] = k
		if slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return in.Op.Has(isa.Call | isa.IndirectJump) }) {
			callers = append(callers, k)
		}
	}
	for round := 1; ; round++ {
		r.changed = false
		for _, k := range callers {
			r.resolve(k)
		}
		affordable := r.findWrites()
		if !r.changed {
			return
		}
		if round == maxRounds || !affordable {
			r.subroutines, r.hosted = nil, nil
		}
	}
}

func (r *resolver) resolve(k *kernel.Kernel) {
	for _, patient := range [...]bool{true, false} {
		arriving := map[int32]state{} // by branch target
		for index, sub := range r.hosted[k] {
			arriving[index] = sub.onEntry
		}
		for pass := range maxPasses {
			if r.pass(k, arriving, patient) {
				return
			}
			if pass >= passesWithConstants {
				for target, known := range arriving {
					arriving[target] = known.without(func(f fact) bool { return f.kind == constant })
				}
			}
		}
	}
	for i := range k.Calls {
		k.Calls[i].Symbol, k.Calls[i].Callee = "", nil
	}
}

// pass walks the code once, and reports whether no back edge changed anything.
// A patient pass lets code have no say until some path has reached it, as a
// loop's latch that lies above its header needs. That may take more passes.
func (r *resolver) pass(k *kernel.Kernel, arriving map[int32]state, patient bool) bool {
	k.Calls = nil
	var known state
	stable, fallsIn, reached := true, true, true
	for i := range k.Code {
		in := &k.Code[i]
		if joined, ok := arriving[int32(i)]; ok && fallsIn && reached {
			known = known.meet(joined)
		} else if ok || !fallsIn {
			known, reached = joined, ok || !patient
		}
		before := known
		known = r.step(k, in, known)
		if in.Op.Has(isa.Call | isa.IndirectJump) {
			if host, index := r.follow(k, i, destination(k, in, before)); host != nil && reached {
				known = r.callSubroutine(&k.Calls[len(k.Calls)-1], host, index, known)
			}
		}
		if jumps(in) && reached {
			old, seen := arriving[in.Target]
			joined := known
			if seen {
				joined = old.meet(known)
			}
			arriving[in.Target] = joined
			stable = stable && (int(in.Target) > i || seen && slices.Equal(joined, old))
		}
		fallsIn = fallsThrough(in)
	}
	return stable
}

func fallsThrough(in *kernel.Instruction) bool {
	return !in.Op.Has(isa.Branch|isa.IndirectJump|isa.EndsProgram) || in.Op.Has(isa.Conditional|isa.Call)
}

// jumps reports whether an instruction may go on at its Target, and not come back.
func jumps(in *kernel.Instruction) bool { return in.Target != kernel.None && !in.Op.Has(isa.Call) }

// destination returns the address to which a call or jump leads.
func destination(k *kernel.Kernel, in *kernel.Instruction, known state) value {
	if delta, direct := in.BranchDelta(); direct {
		return value{address, uint32(k.Address) + in.Offset + uint32(delta)}
	}
	return known.source(in, 0)
}

// follow records where the call or jump at an index leads. If it is a call to a
// subroutine, that starts at host.Code[start].
func (r *resolver) follow(k *kernel.Kernel, index int, to value) (host *kernel.Kernel, start int) {
	in, call := &k.Code[index], kernel.Call{Index: index}
	isJump, target := !in.Op.Has(isa.Call), uint64(to.bits)
	if isJump {
		in.Target = kernel.None
	}
	if to.isAddress() {
		call.Symbol, call.Callee = r.externals[target], r.entries[target]
		start, found := indexAt(k, target)
		// A branch too long for its own encoding. Only a function can be its own tail call.
		if isJump && found && (call.Callee == nil && call.Symbol == "" || call.Callee == k && k.Stage != kernel.Function) {
			in.Target = int32(start)
			return nil, 0
		}
	}
	switch {
	case call.Callee != nil:
		call.Symbol = call.Callee.Name
	case isJump && to.kind < symbol: // a return
		return nil, 0
	case to.isAddress() && call.Symbol == "":
		host, start = r.layout.find(target)
	}
	k.Calls = append(k.Calls, call)
	return host, start
}

// indexAt returns the instruction of k at an address, or len(k.Code) for its end.
func indexAt(k *kernel.Kernel, address uint64) (int, bool) {
	index, found := slices.BinarySearchFunc(k.Code, address, func(in kernel.Instruction, address uint64) int {
		return cmp.Compare(k.Address+uint64(in.Offset), address)
	})
	if index > 0 && index == len(k.Code) {
		last := &k.Code[index-1]
		found = address == k.Address+uint64(last.Offset)+uint64(last.Size())
	}
	return index, found
}

// A layout is a module's kernels by address.
type layout []*kernel.Kernel

func layoutOf(m *kernel.Module) layout {
	return slices.SortedStableFunc(slices.Values(m.Kernels), func(a, b *kernel.Kernel) int { return cmp.Compare(a.Address, b.Address) })
}

// around returns the last kernel that starts at or before an address, or nil.
func (l layout) around(address uint64) *kernel.Kernel {
	if after := sort.Search(len(l), func(i int) bool { return l[i].Address > address }); after > 0 {
		return l[after-1]
	}
	return nil
}

// find returns the instruction at an address. The kernel is nil if there is none.
func (l layout) find(address uint64) (*kernel.Kernel, int) {
	if k := l.around(address); k != nil {
		if index, found := indexAt(k, address); found && index < len(k.Code) {
			return k, index
		}
	}
	return nil, 0
}
