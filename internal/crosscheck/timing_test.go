package crosscheck

import (
	"os"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/randcl"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

const slowWork = "v_sqrt_f32 v1, v1\n"

// onlyWave makes code that the other waves skip. The wave's number is in s0.
func onlyWave(number, code string) string {
	return "s_cmp_eq_u32 s0, " + number + "\ns_cbranch_scc0 1f\n" + code + "1:\n"
}

func runGroupOfFour(t *testing.T, text string, opts Options) *Report {
	t.Helper()
	opts.Resources = occupancy.Overrides{GroupShape: [3]int{256, 1, 1}}
	return run(t, parse(t, "v_readfirstlane_b32 s0, v0\ns_lshr_b32 s0, s0, 6\n"+text+"s_endpgm\n"), pitcairn(t), opts)
}

func TestWavesMeetAtBarriers(t *testing.T) {
	// Each stretch takes 100 times 16 cycles; the rest of a program takes under 200.
	stretch := strings.Repeat(slowWork, 100)
	for name, test := range map[string]struct {
		text      string
		stretches float64
	}{
		"side by side":            {onlyWave("0", stretch) + onlyWave("3", stretch), 1},
		"one after the other":     {onlyWave("0", stretch) + "s_barrier\n" + onlyWave("3", stretch), 2},
		"in the other order":      {onlyWave("3", stretch) + "s_barrier\n" + onlyWave("0", stretch), 2},
		"an end opens a barrier":  {onlyWave("1", stretch+"s_endpgm\n") + "s_barrier\n" + onlyWave("2", stretch), 2},
		"one wave works for both": {onlyWave("0", stretch) + "s_barrier\n" + stretch, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := runGroupOfFour(t, test.text, Options{})
			if wantOnly(t, r, ""); r.RunCycles < 1600*test.stretches || r.RunCycles > 1600*test.stretches+200 {
				t.Errorf("the group took %.0f cycles for %.0f stretches in a row", r.RunCycles, test.stretches)
			}
		})
	}
}

// An analysis that gives every wave the mean counts loses the wait for the busy one, and no work.
func TestAveragingTheWavesFailsTheTiming(t *testing.T) {
	const loop = "s_mov_b32 s1, 0\ntop: " + slowWork + "s_add_i32 s1, s1, 1\ns_cmp_lt_u32 s1, 256\ns_cbranch_scc1 top\n"
	// Made-up data picks the wave, so that only the run can tell the waves apart.
	text := "s_add_i32 s0, s0, s9\ns_and_b32 s0, s0, 3\ns_barrier\n" + onlyWave("0", loop) + "s_barrier\n"
	wantOnly(t, runGroupOfFour(t, text, Options{}), "")
	wantOnly(t, runGroupOfFour(t, text, Options{corruptProfiles: averageWaves}), "timing", 1)
}

// runFault cross-checks a source of the shared faults with its launch.
func runFault(t *testing.T, name string, opts Options) *Report {
	t.Helper()
	base := testenv.Shared(t, "faults", "timing", name)
	source, err := os.ReadFile(base + ".cl")
	if err != nil {
		t.Fatal(err)
	}
	l, err := launch.Load(base + ".toml")
	if err != nil {
		t.Fatal(err)
	}
	module, _ := buildOpenCL(t, []randcl.Program{{Name: name, Source: string(source)}}, "2")
	opts.Run = emu.Options{Launch: l}
	return run(t, named(module, "k"), pitcairn(t), opts)
}

func TestThreeWavesWaitForTheOneThatWorks(t *testing.T) {
	const leastCycles = 28_700 // the busy wave's loop alone
	r := runFault(t, "one_wave_works", Options{})
	if wantOnly(t, r, ""); r.RunCycles < leastCycles {
		t.Errorf("the group took %.0f cycles", r.RunCycles)
	}
	if r = runFault(t, "one_wave_works", Options{corruptProfiles: averageWaves}); strings.Join(r.Failed(), " ") != "timing" {
		t.Errorf("with the waves averaged, the failures are %q", r.Failed())
	}
}

func TestRecursionIsTimedByItsRun(t *testing.T) {
	wantOnly(t, runFault(t, "fib", Options{}), "")
}

func averageWaves(profiles map[*kernel.Kernel]*analysis.Profile) {
	for _, p := range profiles {
		p.Waves = nil
	}
}

// A cost that the run alone has, and that does not hold its wave, shows in the ports alone.
func TestLostWorkFailsThePorts(t *testing.T) {
	opts := Options{corrupt: func(fn *function) { fn.costs[0].Slot += 4 }}
	wantOnly(t, run(t, parse(t, slowWork), pitcairn(t), opts), "ports", 1)
}
