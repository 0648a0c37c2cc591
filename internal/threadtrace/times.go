package threadtrace

// The times that a trace measured.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// spans are times in which SIMDs were at something.
type spans struct {
	lives []life
	sum   float64
}

func (s *spans) add(l life) {
	if l.end > l.begin {
		s.lives, s.sum = append(s.lives, l), s.sum+float64(l.end-l.begin)
	}
}

// covered sums over the SIMDs the time in which any span was under way.
func (s *spans) covered() (time float64) {
	slices.SortFunc(s.lives, func(a, b life) int {
		return cmp.Or(cmp.Compare(a.simd.engine, b.simd.engine), cmp.Compare(a.simd.index, b.simd.index), cmp.Compare(a.begin, b.begin))
	})
	var until int64
	for i, l := range s.lives {
		if i == 0 || l.simd != s.lives[i-1].simd {
			until = l.begin
		}
		time, until = time+float64(max(l.end-max(l.begin, until), 0)), max(until, l.end)
	}
	return time
}

// A Time is what one pass through a region took. It is zero if no wave made one.
type Time struct {
	// Wave is the mean time of a wave's pass.
	Wave float64
	// SIMD is a SIMD's time with any pass under way, for each pass. It is 0 in a trace that has only sums.
	SIMD float64
}

func (s *spans) time() Time {
	if len(s.lives) == 0 {
		return Time{}
	}
	return Time{s.sum / float64(len(s.lives)), s.covered() / float64(len(s.lives))}
}

// Whole gives the time from a wave's first instruction to its last.
func (r *Run) Whole() Time {
	if len(r.trace.waves) == 0 {
		return r.fromSums(0, func(int) bool { return true })
	}
	var all spans
	for _, w := range r.trace.waves {
		all.add(life{w.simd, w.steps[0].start, w.steps[len(w.steps)-1].start})
	}
	return all.time()
}

// Trip gives the time from an arrival at a loop's header to the wave's next one.
func (r *Run) Trip(loop int) Time {
	k := r.kernel
	header := k.Blocks[k.Loops[loop].Header].First
	inside := make([]bool, len(k.Code))
	for _, b := range k.Loops[loop].Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End; i++ {
			inside[i] = true
		}
	}
	if len(r.trace.waves) == 0 {
		return r.fromSums(header, func(i int) bool { return inside[i] })
	}
	var trips spans
	for _, w := range r.trace.waves {
		began := int64(kernel.None)
		for _, s := range w.steps {
			switch i := r.index[s.row]; {
			case i == header:
				if began != kernel.None {
					trips.add(life{w.simd, began, s.start})
				}
				began = s.start
			case i >= 0 && !inside[i]:
				began = kernel.None
			}
		}
	}
	return trips.time()
}

func (r *Run) fromSums(first int, inside func(index int) bool) (t Time) {
	if r.rowOf[first] < 0 || r.trace.rows[r.rowOf[first]].hits == 0 {
		return t
	}
	for i, row := range r.rowOf {
		if row >= 0 && inside(i) {
			t.Wave += float64(r.trace.rows[row].cycles) / float64(r.trace.rows[r.rowOf[first]].hits)
		}
	}
	return t
}

// Instructions gives, by index, a wave's mean time from the issue of the instruction before to this one's.
func (r *Run) Instructions() []float64 {
	cycles, executions := make([]float64, len(r.rowOf)), r.Counts().Executions
	for _, w := range r.trace.waves {
		from := w.steps[0].start
		for _, s := range w.steps {
			if i := r.index[s.row]; i >= 0 {
				cycles[i] += float64(max(s.end-from, 0))
			}
			from = max(from, s.end)
		}
	}
	for i, row := range r.rowOf {
		if len(r.trace.waves) == 0 && row >= 0 {
			cycles[i] = float64(r.trace.rows[row].cycles)
		}
		cycles[i] /= float64(max(executions[i], 1))
	}
	return cycles
}
