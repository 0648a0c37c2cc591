package machines

// What follows from the figures.

import "cmp"

// L2BytesPerCycle returns one compute unit's share of the peak L2 bandwidth.
func (m *Machine) L2BytesPerCycle() float64 {
	return float64(m.Chip.L2Slices*m.Chip.L2SliceBytes) / float64(m.Chip.ComputeUnits)
}

// LLCBytesPerCycle returns one compute unit's share of the last-level cache's
// peak bandwidth, or 0 if there is none.
func (m *Machine) LLCBytesPerCycle() float64 { return m.perUnitCycle(m.Chip.LLCGBPerSecond) }

// UnitsPerL2 returns how many compute units share one L2.
func (m *Machine) UnitsPerL2() int { return max(m.Chip.ComputeUnits/max(m.Chip.Dies, 1), 1) }

// L2BytesPerDie returns the size of the L2 that UnitsPerL2 compute units share.
func (m *Machine) L2BytesPerDie() int { return m.Chip.L2KiB << 10 / max(m.Chip.Dies, 1) }

// SustainedMHz returns the clock that the board holds under load.
func (m *Machine) SustainedMHz() float64 { return m.Chip.ClockMHz * cmp.Or(m.Chip.SustainedClock, 1) }

// HasMatrixUnit reports whether each SIMD has a matrix unit.
func (m *Machine) HasMatrixUnit() bool { return m.Matrix.Issue > 0 }

// DRAMBytesPerCycle returns one compute unit's share of the peak DRAM
// bandwidth, before the efficiency.
func (m *Machine) DRAMBytesPerCycle() float64 { return m.perUnitCycle(m.Chip.DRAMGBPerSecond) }

func (m *Machine) perUnitCycle(gbPerSecond float64) float64 {
	return gbPerSecond * 1000 / m.Chip.ClockMHz / float64(m.Chip.ComputeUnits)
}

// LaunchRate returns the most waves that the chip starts in a cycle, in groups
// of so many. Pixel waves have a rate of their own.
func (m *Machine) LaunchRate(groupWaves int) float64 {
	rate := float64(m.Chip.ShaderEngines) / float64(m.Chip.WaveLaunchCycles)
	if m.Chip.GroupLaunchCycles > 0 {
		rate = min(rate, float64(groupWaves*max(m.Chip.Dies, 1))/float64(m.Chip.GroupLaunchCycles))
	}
	return rate
}
