package analysis

// Where a kernel's time gathers: its hottest loop, and its opcodes.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// leastHotShare is the part of a kernel's latency below which no loop stands for it.
const leastHotShare = 0.2

// HotLoop returns the loop that takes most time apart from the loops within it, or nil
// if none takes much of the kernel's.
func (k *Kernel) HotLoop() *Region { return hotLoop(k.Regions) }

func hotLoop(regions []*Region) (hot *Region) {
	own := make([]float64, len(regions))
	var around []int
	for i, r := range regions {
		if r.Kind != LoopRegion {
			continue
		}
		for len(around) > 0 && regions[around[len(around)-1]].End <= r.First {
			around = around[:len(around)-1]
		}
		if len(around) > 0 {
			own[around[len(around)-1]] -= r.Share
		}
		own[i], around = r.Share, append(around, i)
	}
	most := 0.0
	for i, r := range regions {
		if r.Share >= leastHotShare && own[i] > most {
			hot, most = r, own[i]
		}
	}
	return hot
}

// An Opcode is the work that the instructions of one mnemonic give a port in one pass.
// Those of callees count too. One that uses no port has the Port "none", and its wave's cycles.
type Opcode struct {
	Mnemonic   string  `json:"mnemonic"`
	Class      string  `json:"class"`
	Port       string  `json:"port"`
	Executions float64 `json:"executions"`
	Cycles     float64 `json:"cycles"`
}

// sumOpcodes sums the rows of a pass, and the functions that they call, by opcode and port.
func sumOpcodes(s *study, pass *timing.Pass, rows []Row) []Opcode {
	tally, at := opcodeTally{setup: s.setup, ofCallee: map[*timing.Function][]Opcode{}}, 0
	for _, b := range pass.InCodeOrder() {
		for i := b.First; i < b.End; i, at = i+1, at+1 {
			in, cost := &s.fn.kernel.Code[i].Inst, s.fn.timed.Cost(i)
			if !in.Op.Has(isa.Call | isa.IndirectJump) {
				tally.count(in, cost, rows[at].Ports, b.Runs)
				continue
			}
			tally.count(in, cost, s.setup.rowPorts.of(cost), b.Runs)
			for class, share := range pass.Shares(i) {
				tally.addCalls(s.classes[class].timed.CallsIn(i, i+1), share*b.Runs)
			}
		}
	}
	list := tally.finish()
	for i := range list {
		list[i].Executions, list[i].Cycles = words.Round(list[i].Executions), words.Round(list[i].Cycles)
	}
	slices.SortStableFunc(list, func(a, b Opcode) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return list
}

// An opcodeTally counts like instructions first, since kernels are long and their kinds few.
type opcodeTally struct {
	setup    *setup
	ofCallee map[*timing.Function][]Opcode
	index    map[instKind]int
	kinds    []instCount
	list     []Opcode
}

type instKind struct {
	op    isa.Op
	ports *Ports // instructions share them
}

type instCount struct {
	in         *isa.Inst
	cost       *model.Cost
	ports      *Ports
	executions float64
}

func (t *opcodeTally) count(in *isa.Inst, cost *model.Cost, ports *Ports, executions float64) {
	key := instKind{in.Op, ports}
	n, ok := t.index[key]
	if !ok {
		if t.index == nil {
			t.index = map[instKind]int{}
		}
		n, t.index[key], t.kinds = len(t.kinds), len(t.kinds), append(t.kinds, instCount{in, cost, ports, 0})
	}
	t.kinds[n].executions += executions
}

func (t *opcodeTally) add(o Opcode, times float64) {
	if o.Cycles*times == 0 {
		return
	}
	n := slices.IndexFunc(t.list, func(p Opcode) bool { return p.Mnemonic == o.Mnemonic && p.Class == o.Class && p.Port == o.Port })
	if n < 0 {
		n, t.list = len(t.list), append(t.list, Opcode{Mnemonic: o.Mnemonic, Class: o.Class, Port: o.Port})
	}
	t.list[n].Executions += times * o.Executions
	t.list[n].Cycles += times * o.Cycles
}

func (t *opcodeTally) addCalls(calls []timing.Call, times float64) {
	for _, call := range calls {
		for _, target := range call.Targets {
			if times*target.Times == 0 { // as in a function's calls of itself
				continue
			}
			for _, o := range t.callee(target.Function) {
				t.add(o, times*target.Times)
			}
		}
	}
}

// callee gives the opcodes of one call of a function.
func (t *opcodeTally) callee(f *timing.Function) []Opcode {
	list, ok := t.ofCallee[f]
	if !ok {
		own, code := opcodeTally{setup: t.setup, ofCallee: t.ofCallee}, f.Listing().Kernel.Code
		for i := range code {
			own.count(&code[i].Inst, f.Cost(i), t.setup.rowPorts.of(f.Cost(i)), f.Runs(i))
			own.addCalls(f.CallsIn(i, i+1), f.Runs(i))
		}
		list = own.finish()
		t.ofCallee[f] = list
	}
	return list
}

func (t *opcodeTally) finish() []Opcode {
	for _, kind := range t.kinds {
		ports := kind.ports.All()
		if kind.cost.Port == model.NoPort {
			ports = slices.Values([]Share{{model.NoPort.String(), float64(kind.cost.Hold)}})
		}
		for port := range ports {
			t.add(Opcode{kind.in.Mnemonic(), kind.in.Op.Class().String(), port.Name, 1, port.Cycles}, kind.executions)
		}
	}
	return t.list
}
