package model

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/isa"
)

// Traffic is what the mean execution of a vector access asks of the memory beyond L1.
// The zero Traffic asks for nothing.
type Traffic struct {
	Lines float64 // of L1, that it touches
	// These are the shares of those lines that each level serves; L1 has the rest.
	// A written line counts at the farthest level to which it is written back.
	L2, LastLevel, DRAM float64
	// These are the bytes that move to or from each level.
	L2Bytes, LastLevelBytes, DRAMReadBytes, DRAMWriteBytes float64
	// Bunching is how much more of its lines fall in the fullest bank of L1 than if they
	// were spread evenly: 0 for adjacent lines, and 3 if all are in one bank of four.
	Bunching float64
	// IdleUnits is the share of the compute units that leave their bandwidth to the others.
	IdleUnits float64
}

// L1 gives the share of the lines that L1 serves.
func (t *Traffic) L1() float64 { return max(1-t.L2-t.LastLevel-t.DRAM, 0) }

// DRAMBytes gives the bytes that cross the memory bus.
func (t *Traffic) DRAMBytes() float64 { return t.DRAMReadBytes + t.DRAMWriteBytes }

// Traffic gives that of an access: the cache model's, or all its bytes at one level.
func (m *Model) Traffic(in *isa.Inst, access Access) Traffic {
	if access.Level == Auto && access.Traffic != nil {
		return *access.Traffic
	}
	_, moved := m.Bytes(in, access)
	return m.trafficAt(in, access.Level, float64(moved))
}

func (m *Model) trafficAt(in *isa.Inst, level Level, bytes float64) Traffic {
	t := Traffic{Lines: bytes / float64(m.machine.Cache.LineBytes)}
	switch {
	case level == FromDRAM && in.Op.Has(isa.Store|isa.Atomic):
		t.DRAM, t.L2Bytes, t.DRAMWriteBytes = 1, bytes, bytes
	case level == FromDRAM && !in.Op.Has(isa.Query):
		t.DRAM, t.L2Bytes, t.DRAMReadBytes = 1, bytes, bytes
	case level == FromL2 || level == FromDRAM || m.MissesL1(in):
		t.L2, t.L2Bytes = 1, bytes
	}
	return t
}

// serve gives a cost its times beyond L1, and returns the latency of an access that moves so many bytes.
func (m *Model) serve(c *Cost, in *isa.Inst, access *Access, moved int) float64 {
	machine, chip := m.machine, &m.machine.Chip
	// Memory keeps its own clock, so a slower shader clock has more bytes in each cycle.
	t, clock := access.Traffic, machine.SustainedMHz()/chip.ClockMHz
	if access.Level != Auto || t == nil {
		t, clock = new(m.trafficAt(in, access.Level, float64(moved))), 1
	}
	writes, efficiency, busy := in.Op.Has(isa.Store|isa.Atomic), chip.L2ReadEfficiency, 1-t.IdleUnits
	if writes {
		efficiency = chip.L2WriteEfficiency
	}
	c.L2 = float32(busy * t.L2Bytes / (machine.L2BytesPerCycle() * cmp.Or(efficiency, 1)))
	if in.Op.Has(isa.Load) {
		c.Fetched = uint16(min(math.Round(t.L2Bytes*(1+t.Bunching)), math.MaxUint16))
	}
	far := t.DRAMReadBytes/(machine.DRAMBytesPerCycle()*chip.DRAMReadEfficiency) + t.DRAMWriteBytes/(machine.DRAMBytesPerCycle()*chip.DRAMWriteEfficiency)
	if t.LastLevelBytes > 0 && chip.LLCGBPerSecond > 0 { // it stands before the DRAM channels, and shares their port
		far = max(far, t.LastLevelBytes/machine.LLCBytesPerCycle())
	}
	c.DRAM = float32(busy * clock * far)

	latency := &machine.Latency
	nearest := float64(latency.L1)
	if writes { // L1 writes through, and L2 does the atomics
		nearest = float64(latency.L2)
	}
	if in.Op.Has(isa.Store) { // it is done once L2 has it
		return nearest
	}
	// It waits for its slowest line, and its lines are taken to miss independently.
	anyOf := func(share float64) float64 {
		if share <= 0 || share >= 1 {
			return min(max(share, 0), 1)
		}
		return 1 - math.Pow(1-share, max(t.Lines, 1))
	}
	lastLevel := float64(cmp.Or(latency.LLC, latency.L2))
	return nearest + anyOf(t.L2+t.LastLevel+t.DRAM)*(float64(latency.L2)-nearest) +
		anyOf(t.LastLevel+t.DRAM)*(lastLevel-float64(latency.L2)) + anyOf(t.DRAM)*(float64(latency.DRAM)-lastLevel)
}
