package threadtrace

// What a trace says of a dispatch without saying how long it took: the paths of its
// waves, the size of their groups, and how many shared a SIMD.

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

const (
	simds = 4
	// releaseCycles is how far apart the SIMDs see one barrier open.
	releaseCycles = 4
)

// A Run is a trace whose listing has been loaded.
type Run struct {
	trace  *Trace
	kernel *kernel.Kernel
	rowOf  []int // by index in the kernel's code; -1 for none
	index  []int // by row; -1 for none
}

// Bind joins a trace to the kernel that its listing gave.
func (t *Trace) Bind(l *Listing, k *kernel.Kernel) *Run {
	r := &Run{t, k, make([]int, len(k.Code)), slices.Repeat([]int{-1}, len(t.rows))}
	for i := range k.Code {
		if r.rowOf[i] = l.rows[k.Code[i].Line]; r.rowOf[i] >= 0 {
			r.index[r.rowOf[i]] = i
		}
	}
	return r
}

// Counts are what some waves did, by index in the kernel's code.
type Counts struct{ Executions, Taken []uint64 }

func (r *Run) newCounts() Counts {
	return Counts{make([]uint64, len(r.rowOf)), make([]uint64, len(r.rowOf))}
}

func (r *Run) count(w *wave, into Counts) {
	for n, s := range w.steps {
		if i := r.index[s.row]; i >= 0 {
			into.Executions[i]++
			// The next row may be a branch's target, where the trace leaves out the code between.
			if n+1 < len(w.steps) && r.index[w.steps[n+1].row] != i+1 {
				into.Taken[i]++
			}
		}
	}
}

// Counts gives those of all the waves.
func (r *Run) Counts() Counts {
	if len(r.trace.waves) == 0 {
		return r.countsFromSums()
	}
	all := r.newCounts()
	for i := range r.trace.waves {
		r.count(&r.trace.waves[i], all)
	}
	return all
}

// countsFromSums works out how often each branch was taken: what enters a block comes
// from the blocks before it, and what leaves it goes to those after it.
func (r *Run) countsFromSums() Counts {
	k, c := r.kernel, r.newCounts()
	runs := make([]uint64, len(k.Blocks))
	for b, block := range k.Blocks {
		runs[b] = math.MaxUint64 // the least, as a barrier may count twice
		for i := block.First; i < block.End; i++ {
			if r.rowOf[i] < 0 {
				runs[b] = 0
			} else {
				runs[b] = min(runs[b], r.trace.rows[r.rowOf[i]].hits)
			}
		}
		for i := block.First; i < block.End; i++ {
			c.Executions[i] = runs[b]
		}
	}
	unexplained, open := slices.Clone(runs), make([]int, len(k.Blocks)) // a block's entries, and its edges not yet counted
	open[0]++                                                           // the waves' start
	var undecided []int
	flow := func(from, to int, n uint64) {
		if to != kernel.None {
			unexplained[to], open[to] = unexplained[to]-min(n, unexplained[to]), open[to]-1
			if to == k.Blocks[from].Taken {
				c.Taken[k.Blocks[from].End-1] = n
			}
		}
	}
	for b, block := range k.Blocks {
		for _, to := range [...]int{block.Taken, block.Next} {
			if to != kernel.None {
				open[to]++
			}
		}
		if block.Taken != kernel.None && block.Next != kernel.None && runs[b] > 0 {
			undecided = append(undecided, b)
		} else {
			flow(b, block.Taken, runs[b])
			flow(b, block.Next, runs[b])
		}
	}
	decide := func(b int, force bool) bool {
		block := &k.Blocks[b]
		falls := min(runs[b], unexplained[block.Next])
		if open[block.Next] > 1 && open[block.Taken] == 1 {
			falls = runs[b] - min(runs[b], unexplained[block.Taken])
		} else if open[block.Next] > 1 && !force {
			return false
		}
		flow(b, block.Next, falls)
		flow(b, block.Taken, runs[b]-falls)
		return true
	}
	// In code order most branches are decided at once, by the block after them.
	for _, force := range [...]bool{false, false, true} {
		undecided = slices.DeleteFunc(undecided, func(b int) bool { return decide(b, force) })
	}
	return c
}

// GroupWaves gives the waves of a group: those that one barrier releases together. It is 0
// if no wave passes a barrier. A trace may keep the waves of only some SIMDs.
func (r *Run) GroupWaves() int {
	releases, traced := map[int][]int64{}, map[simd]bool{} // by engine
	for _, w := range r.trace.waves {
		traced[w.simd] = true
		for _, s := range w.steps {
			if r.trace.rows[s.row].isBarrier() {
				releases[w.simd.engine] = append(releases[w.simd.engine], s.end)
			}
		}
	}
	onEngine, votes := map[int]int{}, map[int]int{}
	for s := range traced {
		onEngine[s.engine]++
	}
	for engine, times := range releases {
		for slices.Sort(times); len(times) > 0; {
			waves, _ := slices.BinarySearch(times, times[0]+releaseCycles+1)
			waves = max(waves, 1)
			votes[waves*simds/min(onEngine[engine], simds)] += waves
			times = times[waves:]
		}
	}
	if len(votes) == 0 {
		return 0
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b int) int { return cmp.Compare(votes[a], votes[b]) })
}

// ByWave splits the counts among the waves of a group, where these differ in the code
// that they reach. It is nil where they do not, or where groups differ too.
func (r *Run) ByWave(groupWaves int) (waves []Counts) {
	type kind struct {
		Counts
		waves int
	}
	kinds := map[string]*kind{}
	for i := range r.trace.waves {
		w := &r.trace.waves[i]
		reached := make([]byte, len(r.trace.rows))
		for _, s := range w.steps {
			reached[s.row] = 1
		}
		if kinds[string(reached)] == nil {
			kinds[string(reached)] = &kind{Counts: r.newCounts()}
		}
		k := kinds[string(reached)]
		r.count(w, k.Counts)
		k.waves++
	}
	for _, reached := range slices.Sorted(maps.Keys(kinds)) {
		k := kinds[reached]
		if len(kinds) == 1 || k.waves*groupWaves%len(r.trace.waves) != 0 {
			return nil
		}
		waves = append(waves, slices.Repeat([]Counts{k.Counts}, k.waves*groupWaves/len(r.trace.waves))...)
	}
	return waves
}

// WavesPerSIMD gives the mean number of waves on a SIMD while it holds any; 0 if the trace does not say.
func (r *Run) WavesPerSIMD() float64 {
	var all spans
	for _, l := range r.trace.lives {
		all.add(l)
	}
	if all.covered() == 0 {
		return 0
	}
	return all.sum / all.covered()
}

// WavesMet gives the number of waves on a SIMD, as a mean over the waves' own time; 0 if the trace does not say.
func (r *Run) WavesMet() float64 {
	type change struct{ at, by int64 }
	changes := map[simd][]change{}
	for _, l := range r.trace.lives {
		changes[l.simd] = append(changes[l.simd], change{l.begin, 1}, change{l.end, -1})
	}
	var met, lived int64
	for _, own := range changes {
		slices.SortFunc(own, func(a, b change) int { return cmp.Compare(a.at, b.at) })
		var waves, since int64
		for _, c := range own {
			met, lived = met+waves*waves*(c.at-since), lived+waves*(c.at-since)
			waves, since = waves+c.by, c.at
		}
	}
	return float64(met) / float64(max(lived, 1))
}

// WavesOfSIMD gives how many waves the mean traced SIMD ran in all.
func (r *Run) WavesOfSIMD() float64 {
	simds := map[simd]bool{}
	for _, l := range r.trace.lives {
		simds[l.simd] = true
	}
	return float64(len(r.trace.lives)) / float64(max(len(simds), 1))
}
