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

// timingTolerance is how far a static time may lie from the run's, as a share of the run's.
const timingTolerance = 0.05

// A clock times the groups of a run. Each wave runs as if it were alone on its
// compute unit, but for waiting at barriers, and a group takes as long as its slowest.
type clock struct {
	cycles                    float64 // of the groups that have ended
	groups, waves, unfinished int
	work                      model.Pressure // of all waves

	running int   // waves of the group
	ended   int64 // when the last of the others ended
}

func (k *clock) start() {
	if k.running++; k.running == 1 {
		k.ended = 0
	}
}

func (k *clock) end(cycles int64, finished bool) {
	k.ended = max(k.ended, cycles)
	if k.waves++; !finished {
		k.unfinished++
	}
	if k.running--; k.running == 0 {
		k.cycles, k.groups = k.cycles+float64(k.ended), k.groups+1
	}
}

func (k *clock) mean() float64 { return k.cycles / float64(max(k.groups, 1)) }

// openBarrier lets the waiting waves go on together. All others have ended, which counts as arriving.
func (k *clock) openBarrier(waves []*wave) {
	opens := k.ended
	for _, w := range waves {
		if w.atBarrier {
			opens = max(opens, w.stream.Cycles(false))
		}
	}
	for _, w := range waves {
		if w.atBarrier {
			w.stream.WaitUntil(opens)
			w.atBarrier = false
		}
	}
}

func (c *checker) cost(k *kernel.Kernel, index int, access model.Access) model.Cost {
	in := &k.Code[index]
	where := model.Place{Offset: in.Offset}
	if target := int(in.Target); target == len(k.Code) {
		where.Target = k.Code[target-1].Offset + uint32(k.Code[target-1].Size())
	} else if target != kernel.None {
		where.Target, where.TargetBytes = k.Code[target].Offset, uint32(k.Code[target].Size())
	}
	access.Level = c.opts.Memory
	return c.model.Cost(&in.Inst, where, access)
}

func (c *checker) time(w *wave, at place, s *emu.Step, access model.Access) {
	if w.atBarrier {
		c.clock.openBarrier(c.waves)
	}
	cost := &at.fn.costs[at.index]
	if access != (model.Access{}) {
		c.accessCost = c.cost(at.fn.Kernel, at.index, access)
		cost = &c.accessCost
	}
	w.stream.Issue(cost, s.Taken || s.SkippedCall)
	w.atBarrier = s.Barrier
	c.clock.work.Add(cost, 1, c.machine.Unit.SIMDs)
}

// cutShort says why the run's times cannot be compared, or is "". The static
// figures are those of a whole pass, which a wave that did not end never made.
func (c *checker) cutShort() string {
	if c.clock.unfinished == 0 {
		return ""
	}
	return fmt.Sprintf("not compared, since %d of %s did not end", c.clock.unfinished, words.Count(c.clock.waves, "wave"))
}

func gap(static, run float64) float64 { return math.Abs(static-run) / max(run, 1) }

func (c *checker) checkTiming(whole *analysis.Region, ran *emu.Result) string {
	run, static := c.clock.mean(), whole.Latency
	both := fmt.Sprintf("run %.1f cycles, static %.1f", run, static)
	if why := c.cutShort(); why != "" {
		return both + ": " + why
	}
	if gap(static, run) > timingTolerance {
		entry := place{c.function(c.root), 0}
		c.fail(timingCheck, entry, entry, "a group took %.1f cycles, with %.1f instructions for each wave, and the analysis gives %.1f, with %.1f",
			run, float64(ran.Steps)/float64(max(ran.Waves, 1)), static, whole.Executed)
	}
	return fmt.Sprintf("%s: %.1f%% apart", both, 100*gap(static, run))
}

func (c *checker) checkPorts(whole *analysis.Region) string {
	if why := c.cutShort(); why != "" {
		return why
	}
	static := map[string]float64{}
	for port := range whole.Ports.All() {
		static[port.Name] = port.Cycles
	}
	busy, worst := 0, 0.0
	for port, total := range c.clock.work.All() {
		run, claimed := total/float64(max(c.clock.waves, 1)), static[port.String()]
		if worst = max(worst, gap(claimed, run)); run > 0 {
			busy++
		}
		if gap(claimed, run) > timingTolerance {
			entry := place{c.function(c.root), 0}
			c.fail(portsCheck, entry, entry, "a wave kept %s busy for %.1f cycles, and the analysis gives %.1f", port, run, claimed)
		}
	}
	return fmt.Sprintf("%s, at most %.1f%% apart", words.Count(busy, "busy port"), 100*worst)
}
