package crosscheck

import (
	"math/bits"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A waveTally counts what one wave of the running group has done.
type waveTally struct {
	accesses, paused int // to vector memory: so far, and when it last waited or jumped
	steps            int64
	functions        map[*kernel.Kernel]*tally
	latest           *tally
	// caller is set if the latest step, at callIndex, may have left for another function.
	caller    *tally
	callIndex int
}

// A tally is one wave's counts in one function. Emptying it takes time only for what ran.
type tally struct {
	kernel   *kernel.Kernel
	counts   []counts // by index
	reached  []int32
	accesses map[accessAt]uint64
	calls    map[callAt]uint64
}

type counts struct{ executions, taken, lanes uint64 }

type accessAt struct {
	index      int32
	texelBytes uint8
	pattern    model.Pattern
}

type callAt struct {
	index  int
	callee *kernel.Kernel
}

func (w *waveTally) count(s *emu.Step, access model.Access) {
	if w.latest == nil || w.latest.kernel != s.Kernel {
		w.latest = w.tallyOf(s.Kernel)
	}
	// A return never leads to a function's first instruction.
	if w.caller != nil && s.Index == 0 {
		w.caller.calls[callAt{w.callIndex, s.Kernel}]++
	}
	w.steps, w.caller = w.steps+1, nil

	t := w.latest
	here := &t.counts[s.Index]
	if here.executions++; here.executions == 1 {
		t.reached = append(t.reached, int32(s.Index))
	}
	here.lanes += uint64(bits.OnesCount64(s.Exec))
	if s.Taken {
		here.taken++
		if in := &s.Kernel.Code[s.Index]; in.Op.Has(isa.Call|isa.IndirectJump) && in.Target == kernel.None {
			w.caller, w.callIndex = t, s.Index
		}
	}
	if access.Pattern.Known || access.TexelBytes > 0 {
		t.accesses[accessAt{int32(s.Index), access.TexelBytes, access.Pattern}]++
	}
}

func (w *waveTally) tallyOf(k *kernel.Kernel) *tally {
	if w.functions[k] == nil {
		w.functions[k] = &tally{
			kernel: k, counts: make([]counts, len(k.Code)),
			accesses: map[accessAt]uint64{}, calls: map[callAt]uint64{},
		}
	}
	return w.functions[k]
}

func (t *tally) addTo(p *analysis.Profile) {
	for _, i := range t.reached {
		p.Executions[i] += t.counts[i].executions
		p.Taken[i] += t.counts[i].taken
		p.Lanes[i] += t.counts[i].lanes
	}
	for access, count := range t.accesses {
		i := int(access.index)
		if access.texelBytes > 0 {
			p.TexelBytes[i] = max(p.TexelBytes[i], int(access.texelBytes))
		}
		if access.pattern.Known {
			addCount(p.Patterns, i, access.pattern, count)
		}
	}
	for call, count := range t.calls {
		addCount(p.Callees, call.index, call.callee, count)
	}
}

func addCount[K comparable](byIndex map[int]map[K]uint64, index int, key K, count uint64) {
	if byIndex[index] == nil {
		byIndex[index] = map[K]uint64{}
	}
	byIndex[index][key] += count
}

func (t *tally) clear() {
	for _, i := range t.reached {
		t.counts[i] = counts{}
	}
	t.reached = t.reached[:0]
	clear(t.accesses)
	clear(t.calls)
}
