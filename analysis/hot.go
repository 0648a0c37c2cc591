package analysis

// Where a kernel's time gathers: its hottest loop, and its opcodes.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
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
// That of a call includes its callees'. One that uses no port has the Port "none", and its wave's cycles.
type Opcode struct {
	Mnemonic   string  `json:"mnemonic"`
	Class      string  `json:"class"`
	Port       string  `json:"port"`
	Executions float64 `json:"executions"`
	Cycles     float64 `json:"cycles"`
}

// sumOpcodes sums the rows of a pass by opcode and port.
func sumOpcodes(s *study, pass *timing.Pass, rows []Row) []Opcode {
	type kind struct {
		op    isa.Op
		ports *Ports // rows share them
	}
	type total struct {
		mnemonic   string
		row        *Row
		executions float64
	}
	var totals []total
	index, at := map[kind]int{}, 0
	for _, b := range pass.InCodeOrder() {
		for i := b.First; i < b.End; i, at = i+1, at+1 {
			in := &s.fn.kernel.Code[i]
			key := kind{in.Op, rows[at].Ports}
			n, ok := index[key]
			if !ok {
				n, index[key], totals = len(totals), len(totals), append(totals, total{in.Mnemonic(), &rows[at], 0})
			}
			totals[n].executions += b.Runs
		}
	}
	var list []Opcode
	for _, t := range totals {
		ports := t.row.Ports.All()
		if t.row.Port == "none" {
			ports = slices.Values([]Share{{t.row.Port, float64(t.row.Issue)}})
		}
		for port := range ports {
			if port.Cycles*t.executions == 0 {
				continue
			}
			n := slices.IndexFunc(list, func(o Opcode) bool { return o.Mnemonic == t.mnemonic && o.Class == t.row.Class && o.Port == port.Name })
			if n < 0 {
				n, list = len(list), append(list, Opcode{Mnemonic: t.mnemonic, Class: t.row.Class, Port: port.Name})
			}
			list[n].Executions, list[n].Cycles = words.Round(list[n].Executions+t.executions), words.Round(list[n].Cycles+port.Cycles*t.executions)
		}
	}
	slices.SortStableFunc(list, func(a, b Opcode) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return list
}
