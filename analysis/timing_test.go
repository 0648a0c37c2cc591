package analysis_test

import (
	"slices"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/model"
)

// The rates that follow from AMD's documents, from the listing alone.
func TestRatesOfPlainRegions(t *testing.T) {
	chips := []string{"tahiti", "pitcairn", "capeverde", "oland", "hainan"}
	for _, c := range []struct {
		setUp, body string
		chips       []string
		waves       []int
		want        float64
		bottleneck  string
	}{
		{"", "v_add_f32 v1, v1, v2", chips, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 400, "valu"},
		{"", "v_add_f32 v1, v2, v3", chips, []int{1, 10}, 400, "valu"},
		{"", "v_rcp_f32 v1, v2", chips, []int{8}, 1600, "valu"},
		{"", "v_mul_lo_u32 v1, v2, v3", chips, []int{8}, 1600, "valu"},
		{"", "v_fma_f32 v1, v2, v3, v1", chips[:1], []int{8}, 400, "valu"},
		{"", "v_fma_f32 v1, v2, v3, v1", chips[1:], []int{8}, 1600, "valu"},
		{"", "v_fma_f64 v[2:3], v[4:5], v[6:7], v[2:3]", chips[:1], []int{8}, 1600, "valu"},
		{"", "v_fma_f64 v[2:3], v[4:5], v[6:7], v[2:3]", chips[1:], []int{8}, 6400, "valu"},
		{"", "v_add_f32 v1, v1, v2\ns_add_u32 s0, s0, 1", chips, []int{1}, 800, ""},
		{"", "v_add_f32 v1, v1, v2\ns_add_u32 s0, s0, 1", chips, []int{8}, 400, ""},
		{"v_lshlrev_b32 v1, 2, v0", "ds_read_b32 v2, v1", chips, []int{8}, 800, "lds"},
		{"v_lshlrev_b32 v1, 7, v0", "ds_read_b32 v2, v1", chips, []int{8}, 25600, "lds"},
		{"v_lshlrev_b32 v1, 2, v0", "buffer_load_dword v2, v1, s[0:3], 0 offen", chips, []int{8}, 1600, "vmem"},
		{"v_lshlrev_b32 v1, 4, v0", "buffer_load_dwordx4 v[4:7], v1, s[0:3], 0 offen", chips, []int{8}, 6400, "vmem"},
	} {
		listing := c.setUp + "\n; GCNCA-BEGIN body\n" + repeat(100, c.body) + "; GCNCA-END body\n"
		for _, chip := range c.chips {
			for _, waves := range c.waves {
				for _, r := range analyze(t, listing, machine(t, chip), analysis.Options{Waves: waves, Detail: analysis.FiguresOnly}).Regions {
					if !within(r.Throughput, c.want, 0.05) || c.bottleneck != "" && r.Bottleneck != c.bottleneck {
						t.Errorf("%q, %s, %d waves, %s: %v cycles bound by %s, want %v by %s",
							c.body, chip, waves, r.Kind, r.Throughput, r.Bottleneck, c.want, c.bottleneck)
					}
				}
			}
		}
	}
}

func TestWaterfallStallsOnlyOnItsFirstTrip(t *testing.T) {
	module := loadFile(t, testenv.Shared(t, "examples", "waterfall-rga.hlsl"))
	k := run(t, module, machine(t, "pitcairn"), analysis.Options{Detail: analysis.WithRows}).Kernels[0]
	if k.Instructions != 31 || k.CodeBytes != 140 || k.Resources.VGPRs != 6 || k.Occupancy.WavesPerSIMD != 10 {
		t.Errorf("%d instructions, %d bytes, %d VGPRs, %v waves", k.Instructions, k.CodeBytes, k.Resources.VGPRs, k.Occupancy.WavesPerSIMD)
	}
	loop := region(t, k, "label_0010")
	if !loop.Waterfall || loop.Trips != 4 || loop.TripsFrom != analysis.Assumed {
		t.Errorf("the loop is %+v", loop.Loop)
	}
	first, later := row(t, k.Regions[0], "s_waitcnt vmcnt"), row(t, loop, "s_waitcnt vmcnt")
	if first.Stall == 0 || later.Stall != 0 || !slices.Equal(first.WaitsFor, []int{row(t, k.Regions[0], "image_load").Line}) {
		t.Errorf("the wait stalls %v in the kernel and %v in a later trip, for %v", first.Stall, later.Stall, first.WaitsFor)
	}
	many := run(t, module, machine(t, "pitcairn"), analysis.Options{Trips: map[string]float64{"label_0010": 1e9}}).Kernels[0]
	wantCycles(t, "the stall over a billion trips", row(t, many.Regions[0], "s_waitcnt vmcnt").Stall, first.Stall)
}

const loadThenUse = `
buffer_load_dword v1, off, s[0:3], 0
v_add_f32 v2, v2, v2
; GCNCA-BEGIN use
s_waitcnt vmcnt(0)
v_mul_f32 v1, v1, v2
; GCNCA-END use
s_endpgm
`

func TestLoadInFlightCountsInLatencyOnly(t *testing.T) {
	m := smoothMachine(t)
	k := analyze(t, loadThenUse, m, analysis.Options{Waves: 1})
	stall := float64(row(t, k.Regions[0], "buffer_load").Latency) - 8
	use := region(t, k, "use")
	wantCycles(t, "the region's stall", use.WaitStall, stall)
	wantCycles(t, "the region's latency", use.Latency, stall+8)
	wantCycles(t, "the region's throughput", use.Throughput, 8)
	wantCycles(t, "the kernel's latency", k.Regions[0].Latency, stall+20)

	w := k.Waits[0]
	if len(w.Operations) != 1 || w.Operations[0] != (analysis.Operation{Line: 2, Mnemonic: "buffer_load_dword", Counter: "vmcnt", FirstUse: 6, Stall: stall}) {
		t.Errorf("the wait is for %+v", w.Operations)
	}
	var critical []bool
	for _, r := range k.Regions[0].Rows {
		critical = append(critical, r.Critical)
	}
	if want := []bool{true, false, true, true, true}; !slices.Equal(critical, want) {
		t.Errorf("the critical path is %v, want %v", critical, want)
	}
}

func TestOtherWavesHideAStall(t *testing.T) {
	listing := "buffer_load_dword v1, off, s[0:3], 0\ns_waitcnt vmcnt(0)\n" + repeat(20, "v_mul_f32 v1, v1, v1")
	alone := analyze(t, listing, smoothMachine(t), analysis.Options{Waves: 1}).Waits[0]
	if !within(alone.Exposed, alone.Stall, 0.05) || alone.Stall < 100 {
		t.Errorf("one wave: %v of %v cycles are exposed", alone.Exposed, alone.Stall)
	}
	k := analyze(t, listing, smoothMachine(t), analysis.Options{})
	if crowd := k.Waits[0]; crowd.Exposed > 0.05*crowd.Stall || !within(crowd.Hidden+crowd.Exposed, crowd.Stall, 0) {
		t.Errorf("ten waves: %v of %v cycles are exposed", crowd.Exposed, crowd.Stall)
	}
	// A lone pass of about 205 cycles over 80 of VALU work takes three waves to hide.
	if k.Curve.Enough != 3 {
		t.Errorf("%d waves are said to be enough: %+v", k.Curve.Enough, k.Curve.Points)
	}
}

func TestLevelsAndOneLoadsLatency(t *testing.T) {
	m := smoothMachine(t)
	k := analyze(t, loadThenUse, m, analysis.Options{})
	for level, got := range k.Levels {
		direct := analyze(t, loadThenUse, m, analysis.Options{Memory: model.Level(level)}).Regions[0]
		wantCycles(t, got.Name+" throughput", got.Throughput, direct.Throughput)
		wantCycles(t, got.Name+" latency", got.Latency, direct.Latency)
	}
	wantCycles(t, "what DRAM adds", k.Levels[2].Latency-k.Levels[0].Latency, float64(m.Latency.DRAM-m.Latency.L1))

	slow := analyze(t, loadThenUse, m, analysis.Options{Loads: map[int]analysis.Load{2: {Latency: 1000}}})
	wantCycles(t, "the latency with a slow load", slow.Regions[0].Latency, 1012)
	commented := analyze(t, "buffer_load_dword v1, off, s[0:3], 0 ; GCNCA-LOAD 1000\ns_waitcnt vmcnt(0)\n", m, analysis.Options{})
	wantCycles(t, "the latency with a commented load", commented.Regions[0].Latency, 1004)
}

func TestDispatchHasRoundsAndATail(t *testing.T) {
	m := smoothMachine(t) // 20 units of 40 waves at 1 GHz; a wave is 400 cycles of a SIMD
	for _, c := range []struct {
		groups       int
		microseconds float64
	}{{1, 0.4}, {80, 0.4}, {81, 0.8}, {800, 4}, {801, 4.4}, {800_000, 4000}} {
		d := analyze(t, repeat(100, "v_add_f32 v1, v1, v2"), m, analysis.Options{Groups: [3]int{c.groups}}).Dispatch
		if !within(d.Microseconds, c.microseconds, 0.02) {
			t.Errorf("%d groups take %v µs, want %v", c.groups, d.Microseconds, c.microseconds)
		}
	}
	stream := "v_lshlrev_b32 v1, 4, v0\nbuffer_load_dwordx4 v[4:7], v1, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\n"
	d := analyze(t, stream, m, analysis.Options{Groups: [3]int{1000, 1000}}).Dispatch
	if want := 1e6 * 1024 / (m.Chip.DRAMGBPerSecond * m.Chip.DRAMReadEfficiency * 1e3); !within(d.DRAMMicroseconds, want, 0.01) {
		t.Errorf("the DRAM ceiling is %v µs, want %v", d.DRAMMicroseconds, want)
	}
}

// Pitcairn's two rasterisers each start a wave in 4 cycles, at 1,000 MHz.
func TestPixelWavesStartAtTheRasterisersRate(t *testing.T) {
	k := analyze(t, "shader main\nasic(SI)\ntype(PS)\nv_interp_p1_f32 v2, v0, attr0.x\ns_endpgm\nend", machine(t, "pitcairn"), analysis.Options{})
	wantCycles(t, "the waves in a second", k.WavesPerSecond, 5e8)
}
