package emu

// Where the elements of a matrix product lie. Items pack little-endian through a
// lane's registers. The formulas are those of section 7.1.4 of AMD's CDNA 4 manual;
// where its calculator differs, for f64 4x4x4 and for cbsz, they follow that.

import "github.com/gcnca/gcnca/isa"

// A place is a lane, and a bit counted through an operand's registers.
type place struct{ lane, bit uint16 }

// A geometry is all that a layout depends on. M and N are both side.
type geometry struct {
	side, k, blocks     int
	aBits, bBits, dBits int
	sparse              bool
	cbsz, abid, blgp    int
}

func geometryOf(m *isa.Matrix) geometry {
	g := geometry{side: m.M, k: m.K, blocks: m.Blocks, aBits: m.AType.Bits(), bBits: m.BType.Bits(), dBits: m.DType.Bits(), sparse: m.Sparse}
	if m.DType != isa.ElementF64 { // doubles are never shared out
		g.cbsz, g.abid, g.blgp = int(m.CBSZ), int(m.ABID), int(m.BLGP)
	}
	return g
}

// depth returns the items that a row of A holds.
func (g geometry) depth() int { return pick(g.sparse, g.k/2, g.k) }

// A layout lists places by block, then by A's row or B's column, then along K.
// Those of D go by block, row and column.
type layout struct {
	geometry
	a, b, d []place
	index   []place // of the two bits that say which of four each item of a sparse A is
}

func (r *run) layoutOf(g geometry) *layout {
	if l := r.layouts[g]; l != nil {
		return l
	}
	l := &layout{geometry: g}
	for block := range g.blocks {
		for i := range g.side {
			l.addRow(block, i)
		}
	}
	r.layouts[g] = l
	return l
}

func (l *layout) addRow(block, i int) {
	for k := range l.depth() {
		lane, item := l.input(l.blockOfA(block), i, k, l.depth(), l.aBits)
		l.a = append(l.a, place{uint16(lane), uint16(item * l.aBits)})
		if l.sparse {
			l.index = append(l.index, place{uint16(lane), uint16(l.indexSet() + 2*item)})
		}
	}
	for k := range l.k {
		lane, item := l.input(block, i, k, l.k, l.bBits)
		l.b = append(l.b, place{uint16(l.laneOfB(lane)), uint16(item * l.bBits)})
	}
	for j := range l.side {
		lane, item := l.output(block, i, j)
		l.d = append(l.d, place{uint16(lane), uint16(item * l.dBits)})
	}
}

// input deals a row's items to groups of lanes in runs. An operand of eight
// registers is two of four, each with half of the row.
func (g geometry) input(block, row, k, depth, bits int) (lane, item int) {
	const twoHalves = 8 * 32
	groups := isa.Lanes / (g.side * g.blocks)
	run := depth / groups
	if run*bits == twoHalves {
		run /= 2
	}
	return row + g.side*(block+g.blocks*(k/run%groups)), k%run + k/(run*groups)*run
}

// output stacks a few rows in one lane, and then moves on to other lanes.
func (g geometry) output(block, i, j int) (lane, item int) {
	stacked := pick(g.dBits == 64, 1, 4)
	abreast := max(isa.Lanes*stacked/(g.side*g.side), 1) // blocks in a register
	stacks := isa.Lanes / (abreast * g.side)
	rows := stacked * stacks
	return j + g.side*(block%abreast+abreast*(i/stacked%stacks)), i%stacked + stacked*(i/rows+g.side/rows*(block/abreast))
}

// blockOfA has each run of 2^cbsz blocks take the A of the one that abid numbers.
func (g geometry) blockOfA(block int) int {
	mask := (1<<g.cbsz - 1) & (g.blocks - 1)
	return block&^mask | g.abid&mask
}

func (g geometry) laneOfB(lane int) int {
	switch g.blgp {
	case 0:
		return lane
	case 1, 2:
		return lane%32 + 32*(g.blgp-1)
	case 3:
		return (lane + 16) % isa.Lanes
	}
	return lane%16 + 16*(g.blgp-4)
}

// indexSet returns the first bit of the part of the index register that abid picks.
func (g geometry) indexSet() int {
	width := 2 * g.depth() * g.side / isa.Lanes
	return pick(g.cbsz&3 == 0, g.abid*width%32, 0)
}
