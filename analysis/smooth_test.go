package analysis_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/model"
)

var sweepEdits = flag.Int("edits", 280, "the one-instruction edits to try in the sweep")

const (
	sweepStart = "s_load_dwordx4 s[4:7], s[0:1], 0\nv_lshlrev_b32 v1, 2, v0\ns_mov_b32 m0, -1\ns_waitcnt lgkmcnt(0)\n"
	sweepWork  = "v_mul_f32 v2, v2, v2"
	sweepLoad  = "buffer_load_dword v2, v1, s[4:7], 0 offen\ns_waitcnt vmcnt(0)\n"
	sweepStore = "buffer_store_dword v2, v1, s[4:7], 0 offen\ns_endpgm\n"
	sweepSwap  = "ds_write_b32 v1, v2\ns_waitcnt lgkmcnt(0)\ns_barrier\nds_read_b32 v2, v1 offset:256\ns_waitcnt lgkmcnt(0)\n"
)

var sweepAdded = []string{sweepWork, sweepWork, "v_rcp_f32 v3, v3", "v_mad_f32 v3, v3, v3, v3", "s_add_u32 s9, s9, 1", "s_nop 0"}

// A sweepShape writes a kernel around pieces of arithmetic of random length.
type sweepShape struct {
	name      string
	groupSize int
	write     func(work func(most int) string, trips int) string
}

func sweepLoop(trips int, body string) string {
	return fmt.Sprintf("top: ; GCNCA-TRIPS %d\n%ss_cbranch_vccz top\n", trips, body)
}

var sweepShapes = []sweepShape{
	{"load, work, store", 64, func(work func(int) string, _ int) string { return sweepLoad + work(80) }},
	{"the same in groups", 256, func(work func(int) string, _ int) string { return sweepLoad + work(80) }},
	{"two loads in turn", 64, func(work func(int) string, _ int) string { return sweepLoad + work(40) + sweepLoad + work(40) }},
	{"a barrier", 256, func(work func(int) string, _ int) string { return sweepLoad + work(50) + sweepSwap + work(50) }},
	{"a loop", 64, func(work func(int) string, trips int) string { return sweepLoop(trips, sweepLoad+work(40)) }},
	{"a loop with barriers", 256, func(work func(int) string, trips int) string {
		return sweepLoop(trips, sweepLoad+sweepSwap+work(40)+"s_barrier\n") + work(20)
	}},
	{"one busy wave", 256, func(work func(int) string, _ int) string {
		return sweepLoad + sweepSwap + "v_cmp_gt_u32 vcc, 64, v0\ns_cbranch_vccz idle\n" + work(200) + "idle:\n" + sweepSwap + work(20)
	}},
}

// An edit's own cost is what it adds to its busiest port, or to a lone wave's time shared among the waves.
func ownCost(before, after *analysis.Region) (cost float64) {
	ports := before.Ports.Shares()
	for i, port := range after.Ports.Shares() {
		cost = max(cost, port.Cycles-ports[i].Cycles)
	}
	return max(cost, math.Abs(after.Latency-before.Latency)/after.Waves)
}

func TestOneInstructionMovesTheThroughputByAboutItsOwnCost(t *testing.T) {
	m := machine(t, "pitcairn")
	var excess []float64
	for seed := range testenv.Trials(*sweepEdits) {
		rng := rand.New(rand.NewPCG(uint64(seed), 12))
		shape := sweepShapes[seed%len(sweepShapes)]
		work := func(most int) string { return repeat(1+rng.IntN(most), sweepWork) }
		old := sweepStart + shape.write(work, []int{3, 16, 500}[rng.IntN(3)]) + sweepStore
		lines := strings.Split(old, "\n")
		added, at := sweepAdded[rng.IntN(len(sweepAdded))], 4+rng.IntN(len(lines)-6)
		edited := strings.Join(slices.Insert(lines, at, added), "\n")

		opts := analysis.Options{Waves: 2 + rng.IntN(9), Memory: model.Level(rng.IntN(3)), Detail: analysis.FiguresOnly}
		opts.Resources.GroupShape = [3]int{shape.groupSize, 1, 1}
		a, b := run(t, parse(t, old), m, opts).Kernels[0], run(t, parse(t, edited), m, opts).Kernels[0]
		worst := 0.0
		for i, before := range a.Regions {
			after := b.Regions[i]
			over := (math.Abs(after.Throughput-before.Throughput) - ownCost(before, after)) / before.Throughput
			if worst = max(worst, over); over > 0.03 {
				t.Logf("seed %d, %s, %v waves from %s: %s takes %s from %v ± %v to %v ± %v", seed, shape.name, after.Waves, a.Memory,
					added, after.Name, before.Throughput, before.Error, after.Throughput, after.Error)
			}
		}
		excess = append(excess, worst)
	}
	slices.Sort(excess)
	most, nearlyAll := excess[len(excess)-1], excess[len(excess)*99/100]
	t.Logf("%d edits: 99%% move it by at most %.2f%% beyond their cost, and the worst by %.2f%%", len(excess), 100*nearlyAll, 100*most)
	if nearlyAll > 0.03 || most > 0.05 {
		t.Error("the throughput jumps")
	}
}

// The stalls before and after a loop are paid once, however many trips the scheduler leaves out.
func TestALongLoopGrowsByItsOwnThroughput(t *testing.T) {
	ends := repeat(12, "buffer_load_dword v1, off, s[4:7], 0", "s_waitcnt vmcnt(0)", "s_barrier") + repeat(200, "v_rcp_f32 v2, v3") + "s_barrier\n"
	listing := ends + "top:\n" + repeat(300, "v_add_f32 v2, v2, v3") + "s_cbranch_scc1 top\n" + ends + "s_endpgm\n"
	at := func(trips float64) *analysis.Kernel {
		opts := analysis.Options{Waves: 4, Memory: model.FromDRAM, Trips: map[string]float64{"top": trips}}
		opts.Resources.GroupShape = [3]int{1024}
		return analyze(t, listing, machine(t, "tahiti"), opts)
	}
	few, many := at(4), at(404)
	if got, want := (many.Regions[0].Throughput-few.Regions[0].Throughput)/400, region(t, many, "top").Throughput; !within(got, want, 0.02) {
		t.Errorf("a trip adds %v cycles to the kernel, and takes %v", got, want)
	}
}
