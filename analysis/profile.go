package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Profile counts what a run did in one kernel or function, over all its waves.
type Profile struct {
	// By index in Code: its executions, those that branched, and the sum of their active lanes.
	Executions, Taken, Lanes []uint64
	// Patterns counts, by index in Code, the executions that had each pattern of addresses.
	Patterns map[int]map[model.Pattern]uint64
	// TexelBytes gives, by index in Code, the largest texel size that an image instruction met.
	TexelBytes map[int]int
	// Callees counts, by the index of a call in Code, how often it reached each function.
	Callees map[int]map[*kernel.Kernel]uint64
	// Addresses is nil, or what the whole run touched. Sites numbers the instructions in it, by index in Code.
	Addresses *cache.Record
	Sites     map[int]int
	// Waves is nil, or splits the counts among the waves of a group. Entry i sums the i-th busiest
	// wave of every group, by instructions executed with its callees', ties going by wave number.
	// The profiles of the functions that a kernel calls use the same ranks. Entries have no Waves.
	Waves []*Profile
	// UnitWaves is 0, or how many waves one compute unit ran. It sizes a dispatch that is not known.
	UnitWaves float64
}

func (p *Profile) fits(k *kernel.Kernel) bool {
	misfit := func(wave *Profile) bool { return wave != nil && !wave.fits(k) }
	return len(p.Executions) == len(k.Code) && len(p.Taken) == len(k.Code) && !slices.ContainsFunc(p.Waves, misfit)
}

// headerRuns gives the mean runs of a loop's header for each entry; 0 if p is nil or never entered it.
func (p *Profile) headerRuns(k *kernel.Kernel, l int) float64 {
	if p == nil {
		return 0
	}
	header := k.Loops[l].Header
	runs := float64(p.Executions[k.Blocks[header].First])
	entries := runs
	for _, pred := range k.Blocks[header].Preds {
		if k.InLoop(pred, l) {
			entries -= p.edgeRuns(k, pred, header)
		}
	}
	return runs / max(entries, 1)
}

func (p *Profile) edgeRuns(k *kernel.Kernel, from, to int) float64 {
	b := &k.Blocks[from]
	runs, taken := float64(p.Executions[b.End-1]), float64(p.Taken[b.End-1])
	switch {
	case b.Taken == b.Next || !k.Code[b.End-1].Op.Has(isa.Conditional):
		return runs
	case b.Taken == to:
		return taken
	}
	return runs - taken
}

// mixOf turns counts of patterns into shares, the commonest first.
func mixOf(counts map[model.Pattern]uint64) []timing.PatternShare {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	mix := make([]timing.PatternShare, 0, len(counts))
	for pattern, count := range counts {
		mix = append(mix, timing.PatternShare{Pattern: pattern, Share: float64(count) / max(total, 1)})
	}
	slices.SortFunc(mix, func(a, b timing.PatternShare) int {
		if a.Share != b.Share {
			return cmp.Compare(b.Share, a.Share)
		}
		return cmp.Compare(fmt.Sprint(b.Pattern), fmt.Sprint(a.Pattern))
	})
	return mix
}
