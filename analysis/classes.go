package analysis

// The waves of a group fall into classes by the way that they take: by a run's counts
// if there are any, and else by what constants decide.

import (
	"maps"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// alike is the share of their instructions in which two waves of a run may differ and still be one class.
const alike = 0.02

// viewsOf gives a view for each class of a kernel's waves.
func viewsOf(k *kernel.Kernel, facts *lanes.Facts, common *view) (views []*view) {
	withCallees := func(facts *lanes.Facts) map[*kernel.Kernel]*lanes.Facts {
		all := map[*kernel.Kernel]*lanes.Facts{k: facts}
		maps.Copy(all, facts.Callees)
		return all
	}
	if common.profiles[k] == nil {
		for _, class := range facts.Classes {
			views = append(views, newView(class.Waves, common.profiles, withCallees(class.Facts)))
		}
	} else if classes := ranksAlike(k, common.profiles); len(classes) > 1 {
		for _, ranks := range classes {
			views = append(views, newView(ranks, sumRanks(common.profiles, ranks), withCallees(facts)))
		}
	}
	switch {
	case views != nil:
		return views
	case facts.Callees != nil:
		return []*view{newView(common.waves, common.profiles, withCallees(facts))}
	}
	return []*view{common}
}

// ranksAlike sorts the ranks of a run's waves into classes. Each rank is alike to the first of its class.
func ranksAlike(k *kernel.Kernel, profiles map[*kernel.Kernel]*Profile) (classes [][]int) {
	for rank := range profiles[k].Waves {
		at := slices.IndexFunc(classes, func(class []int) bool { return distance(profiles, class[0], rank) <= alike })
		if at < 0 {
			at, classes = len(classes), append(classes, nil)
		}
		classes[at] = append(classes[at], rank)
	}
	return classes
}

// distance gives the share of their executions that two ranks do not have in common. An
// access counts once more for its pattern. A barrier that only one of them passes sets them out of step.
func distance(profiles map[*kernel.Kernel]*Profile, rankA, rankB int) float64 {
	var apart, all uint64
	count := func(a, b uint64) { apart, all = apart+max(a, b)-min(a, b), all+max(a, b) }
	var accessesApart, accesses uint64
	for k, p := range profiles {
		if p == nil {
			continue
		}
		a, b := p.rank(rankA), p.rank(rankB)
		for i := range a.Executions {
			if (a.Executions[i] == 0) != (b.Executions[i] == 0) && k.Code[i].Op.Has(isa.Barrier) {
				return 1
			}
			count(a.Executions[i], b.Executions[i])
		}
		for i, patterns := range a.Patterns {
			for pattern, n := range patterns {
				accessesApart, accesses = accessesApart+n-min(n, b.Patterns[i][pattern]), accesses+n
			}
		}
	}
	return max(float64(apart)/float64(max(all, 1)), float64(accessesApart)/float64(max(accesses, 1)))
}

// rank gives the counts of one rank of wave; none if the profile does not reach so far.
func (p *Profile) rank(rank int) *Profile {
	if rank < len(p.Waves) && p.Waves[rank] != nil {
		return p.Waves[rank]
	}
	return emptyProfile(len(p.Executions))
}

func emptyProfile(instructions int) *Profile {
	return &Profile{
		Executions: make([]uint64, instructions), Taken: make([]uint64, instructions),
		Patterns: map[int]map[model.Pattern]uint64{}, Callees: map[int]map[*kernel.Kernel]uint64{},
	}
}

// sumRanks gives the profiles of some ranks of wave together.
func sumRanks(profiles map[*kernel.Kernel]*Profile, ranks []int) map[*kernel.Kernel]*Profile {
	sums := map[*kernel.Kernel]*Profile{}
	for k, whole := range profiles {
		if whole == nil {
			continue
		}
		sum := emptyProfile(len(whole.Executions))
		sums[k], sum.TexelBytes = sum, whole.TexelBytes
		for _, rank := range ranks {
			p := whole.rank(rank)
			for i := range sum.Executions {
				sum.Executions[i] += p.Executions[i]
				sum.Taken[i] += p.Taken[i]
			}
			addCounts(sum.Patterns, p.Patterns)
			addCounts(sum.Callees, p.Callees)
		}
	}
	return sums
}

func addCounts[K comparable](sums, more map[int]map[K]uint64) {
	for index, counts := range more {
		if sums[index] == nil {
			sums[index] = map[K]uint64{}
		}
		for key, n := range counts {
			sums[index][key] += n
		}
	}
}
