package crosscheck

import (
	"fmt"
	"math"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// timingTolerance is how far the static latency may lie from the run's, as a share of the run's.
const timingTolerance = 0.05

// A clock sums the waves' times, each as if it were alone on its compute unit.
type clock struct {
	cycles            float64
	waves, unfinished int
}

func (k *clock) add(cycles int64, finished bool) {
	k.cycles += float64(cycles)
	if k.waves++; !finished {
		k.unfinished++
	}
}

func (k *clock) mean() float64 { return k.cycles / float64(max(k.waves, 1)) }

func (c *checker) cost(k *kernel.Kernel, index int, access model.Access) model.Cost {
	in := &k.Code[index]
	where := model.Place{Offset: in.Offset}
	if target := int(in.Target); target == len(k.Code) {
		where.Target = k.Code[target-1].Offset + uint32(k.Code[target-1].Size())
	} else if target != kernel.None {
		where.Target = k.Code[target].Offset
	}
	access.Level = c.opts.Memory
	return c.model.Cost(&in.Inst, where, access)
}

func (c *checker) time(w *wave, at place, s *emu.Step, access model.Access) {
	if access == (model.Access{}) {
		w.stream.Issue(&at.fn.costs[at.index], s.Taken || s.SkippedCall)
		return
	}
	cost := c.cost(at.fn.Kernel, at.index, access)
	w.stream.Issue(&cost, false)
}

func (c *checker) checkTiming(whole *analysis.Region, ran *emu.Result) string {
	run, static := c.clock.mean(), whole.Latency
	both := fmt.Sprintf("run %.1f cycles, static %.1f", run, static)
	if cut := c.clock.unfinished; cut > 0 {
		// The static figure is that of a whole pass, which such a wave never made.
		return fmt.Sprintf("%s: not compared, since %d of %s did not end", both, cut, words.Count(c.clock.waves, "wave"))
	}
	gap := math.Abs(static-run) / max(run, 1)
	if gap > timingTolerance {
		entry := place{c.function(c.root), 0}
		c.fail(timingCheck, entry, entry, "a wave took %.1f cycles for %.1f instructions, and the analysis gives %.1f for %.1f",
			run, float64(ran.Steps)/float64(max(ran.Waves, 1)), static, whole.Executed)
	}
	return fmt.Sprintf("%s: %.1f%% apart", both, 100*gap)
}
