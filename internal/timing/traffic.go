package timing

import "github.com/gcnca/gcnca/model"

// Traffic sums that of vector accesses.
type Traffic struct {
	Lines               float64
	l2, lastLevel, dram float64 // of the lines
	L2Bytes, DRAMBytes  float64
}

func (t *Traffic) add(one model.Traffic, times float64) {
	t.merge(&Traffic{one.Lines, one.Lines * one.L2, one.Lines * one.LastLevel, one.Lines * one.DRAM, one.L2Bytes, one.DRAMBytes()}, times)
}

func (t *Traffic) merge(other *Traffic, times float64) {
	t.Lines += times * other.Lines
	t.l2 += times * other.l2
	t.lastLevel += times * other.lastLevel
	t.dram += times * other.dram
	t.L2Bytes += times * other.L2Bytes
	t.DRAMBytes += times * other.DRAMBytes
}

// Mean gives the shares of the levels over all the lines, of which there must be some.
func (t *Traffic) Mean() model.Traffic {
	return model.Traffic{L2: t.l2 / t.Lines, LastLevel: t.lastLevel / t.Lines, DRAM: t.dram / t.Lines}
}

// Recosted gives the function anew, after its accesses have got their Traffic. It keeps its route.
func (f *Function) Recosted() *Function { return f.recosted(f.listing, Change{}) }

// SameCosts reports whether a pass costs the same in a group that differs in its memory's level alone.
func (g Group) SameCosts(other Group, p *Pass) bool {
	for _, m := range p.members {
		if !g[m.class].Function.sameCosts(other[m.class].Function, m.pass) {
			return false
		}
	}
	return true
}
