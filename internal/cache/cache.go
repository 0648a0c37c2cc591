// Package cache finds which level of memory serves each vector access.
//
// The model looks at a sample of cache lines, and for each at everything that touches it.
// Groups run in rounds that fill the chip, dealt in turn to the compute units and so to the
// dies, and those of a round keep in step. Time counts a wave's accesses, and those between
// two waits come at once. Within each cache, a touch then has a gap since the line was
// last touched there. The gaps also tell how many lines a span of time touches (Denning
// and Schwartz, 1972), and a touch hits if those of its gap fit in the cache, as they would
// under LRU (reuse.go).
//
// A line's touches come from a run (record.go), or from the code. There the accesses of a
// group are a shape that each group and trip moves (streams.go), and the touches of a
// line are found by solving for the groups and trips (search.go). Neither the number of
// groups nor the trips add to the work.
package cache

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A Launch is how a kernel's groups come to a chip.
type Launch struct {
	Machine  *machines.Machine
	Groups   [3]int  // zero if they are not known
	About    float64 // if they are not, roughly how many there are, or 0
	Resident int     // the groups that a compute unit holds
}

// round gives the groups that run at once.
func (l *Launch) round() int { return l.Machine.Chip.ComputeUnits * max(l.Resident, 1) }

// A role is what an access does to the caches.
type role struct {
	reads, writes bool
	passesL1      bool // it leaves no line there, and finds none
}

func roleOf(in *isa.Inst) role {
	atomic := in.Op.Has(isa.Atomic)
	return role{reads: !in.Op.Has(isa.Store), writes: atomic || in.Op.Has(isa.Store), passesL1: in.CachePolicy().MissesL1}
}

// The caches, nearest first.
const (
	l1 = iota
	l2
	lastLevel
	numCaches
)

// A tier is all the caches of one level.
type tier struct {
	index     int
	lineBytes int
	lines     float64 // that one holds
	copies    int
}

func tiersOf(m *machines.Machine) []tier {
	line := max(m.Cache.LineBytes, m.Cache.L2LineBytes)
	tiers := []tier{
		{l1, m.Cache.LineBytes, float64(m.Cache.L1Bytes) / float64(m.Cache.LineBytes), m.Chip.ComputeUnits},
		{l2, line, float64(m.L2BytesPerDie()) / float64(line), max(m.Chip.Dies, 1)},
	}
	if m.Chip.LLCMiB > 0 {
		tiers = append(tiers, tier{lastLevel, line, float64(m.Chip.LLCMiB) * (1 << 20) / float64(line), 1})
	}
	return tiers
}

// byLine splits tiers into those that have one size of line.
func byLine(tiers []tier) [][]tier {
	if tiers[l1].lineBytes == tiers[l2].lineBytes {
		return [][]tier{tiers}
	}
	return [][]tier{tiers[:l2], tiers[l2:]}
}

// A flow is the bytes that one execution of an access moves, by cache: those that the
// cache lacks, and those that it will write back.
type flow struct {
	lines           float64 // of L1, that it touches
	bunching        float64 // as in model.Traffic
	missed, dirtied [numCaches]float64
}

// traffic turns a flow into what the cost model takes.
func (f *flow) traffic(r role, tiers []tier) model.Traffic {
	touched := f.lines * float64(tiers[l1].lineBytes)
	if touched == 0 {
		return model.Traffic{}
	}
	// No cache is asked for more lines than the one before it lacks.
	fromL2 := min(f.missed[l1], touched)
	if r.writes || r.passesL1 {
		fromL2 = touched
	}
	widening := float64(tiers[l2].lineBytes / tiers[l1].lineBytes)
	var read, written [numCaches]float64
	read[l1], written[l1] = fromL2*widening, fromL2*widening
	last := len(tiers) - 1
	for c := l2; c <= last; c++ {
		if r.reads {
			read[c] = min(f.missed[c], read[c-1])
		}
		if r.writes {
			written[c] = min(f.dirtied[c], written[c-1])
		}
	}
	past := func(c int) float64 { return min(max(read[c], written[c]), fromL2) / touched }
	t := model.Traffic{
		Lines: f.lines, Bunching: f.bunching, L2Bytes: fromL2, DRAMReadBytes: read[last], DRAMWriteBytes: written[last],
		L2: fromL2/touched - past(l2), LastLevel: past(l2) - past(last), DRAM: past(last),
	}
	if last == lastLevel {
		t.LastLevelBytes = read[l2] + written[l2]
	}
	return t
}
