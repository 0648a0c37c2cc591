package analysis

// How the regions of a kernel share its time, and how the classes of its waves share its work.

import (
	"iter"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// sharesBy yields each class that has a count of something, with its share of the group's.
// If none has, the first has it all.
func (s *study) sharesBy(count func(*function) float64) iter.Seq2[*function, float64] {
	return func(yield func(*function, float64) bool) {
		of := func(class int) float64 { return count(s.classes[class]) * float64(len(s.group[class].Waves)) }
		all := 0.0
		for class := range s.classes {
			all += of(class)
		}
		if all == 0 {
			yield(s.fn, 1)
			return
		}
		for class, fn := range s.classes {
			if own := of(class); own > 0 && !yield(fn, own/all) {
				return
			}
		}
	}
}

// lessFirm gives the less firm of two origins. The empty one is firmer than all.
func lessFirm(a, b Origin) Origin {
	order := [...]Origin{FromUser, FromRun, Inferred, Assumed}
	if slices.Index(order[:], a) > slices.Index(order[:], b) {
		return a
	}
	return b
}

// shareOut sets each region's passes for the mean wave, and its share of the latency for
// the wave that spends longest in it.
func shareOut(s *study) {
	whole := s.whole()
	whole.out.Passes, whole.out.Share = 1, 1
	if len(s.regions) == 1 {
		return
	}
	ways, waves := whole.measure.Ways(), 0
	for _, way := range ways {
		waves += len(way.Waves)
	}
	for _, way := range ways {
		fn := s.classes[way.Class]
		time := timeByInstruction(fn, way)
		loopTime := timeByLoop(fn.kernel, time)
		for _, reg := range s.regions[1:] {
			var spent, passes float64
			if reg.loop != kernel.None {
				spent, passes = loopTime[reg.loop], fn.timed.Entries(reg.loop)*fn.trips(reg.loop)
			} else {
				spent, passes = sum(time[reg.out.First:reg.out.End]), entriesOf(fn.kernel, way.Pass, reg.out)
			}
			reg.out.Passes += passes * float64(len(way.Waves)) / float64(waves)
			reg.out.Share = max(reg.out.Share, min(1, spent/whole.measure.Lone.Total))
		}
	}
	for _, reg := range s.regions[1:] {
		reg.out.Passes, reg.out.Share = words.Round(reg.out.Passes), words.Round(reg.out.Share)
	}
}

// sum adds each region's times anew, as differences of running sums would lose small regions after huge ones.
func sum(times []float64) (total float64) {
	for _, time := range times {
		total += time
	}
	return total
}

func timeByInstruction(fn *function, way timing.Way) []float64 {
	time := make([]float64, len(fn.kernel.Code))
	for b := range way.Pass.Blocks() {
		for i := b.First; i < b.End; i++ {
			time[i] = b.Runs * float64(fn.timed.Cost(i).Hold)
		}
	}
	for _, stall := range way.Met.Stalls {
		time[stall.Index] += stall.Cycles
	}
	return time
}

func timeByLoop(k *kernel.Kernel, time []float64) []float64 {
	loopTime := make([]float64, len(k.Loops))
	for _, b := range k.Blocks {
		if b.Loop != kernel.None {
			loopTime[b.Loop] += sum(time[b.First:b.End])
		}
	}
	for l := len(k.Loops) - 1; l >= 0; l-- {
		if parent := k.Loops[l].Parent; parent != kernel.None {
			loopTime[parent] += loopTime[l]
		}
	}
	return loopTime
}

// entriesOf gives how often a pass through the kernel comes to a mark's start from outside it.
func entriesOf(k *kernel.Kernel, pass *timing.Pass, mark *Region) float64 {
	block := &k.Blocks[k.BlockAt(mark.First)]
	entries, _ := pass.Runs(mark.First)
	if block.First < mark.First {
		return entries
	}
	for _, pred := range block.Preds {
		if last := k.Blocks[pred].End - 1; last >= mark.First && last < mark.End {
			_, taken := pass.Runs(last)
			entries -= taken
		}
	}
	return max(entries, 0)
}
