package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

func mustMachine(t *testing.T, name string, sets ...string) *machines.Machine {
	t.Helper()
	machine, err := machines.Load(name)
	if err == nil {
		machine, err = machine.SetAll(sets...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

func mustModel(t *testing.T, name string, sets ...string) *model.Model {
	t.Helper()
	return model.New(mustMachine(t, name, sets...))
}

func values(of func(lane int) int) *[isa.Lanes]uint64 {
	var all [isa.Lanes]uint64
	for lane := range all {
		all[lane] = uint64(of(lane))
	}
	return &all
}

func apart(bytes int) model.Lanes {
	return model.Lanes{Address: values(func(lane int) int { return lane * bytes })}
}

func costOf(t *testing.T, m *model.Model, text string, offset int, lanes model.Lanes, access model.Access) (model.Cost, int) {
	t.Helper()
	in, _, err := isa.Parse(text, nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	lanes.Active = math.MaxUint64
	access.Pattern = m.Pattern(&in, &lanes)
	return m.Cost(&in, model.Place{Offset: uint32(offset)}, access), in.Size()
}

func TestThroughputOfAHundredInstructions(t *testing.T) {
	all, none := machines.Chips(), model.Lanes{}
	for _, c := range []struct {
		code  string
		lanes model.Lanes
		chips []string
		waves []int
		want  float64
		port  model.Port
	}{
		{"v_add_f32 v0, v0, v1", none, all, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 400, model.VALU},
		{"v_rcp_f32 v0, v1", none, all, []int{8}, 1600, model.VALU},
		{"v_mul_lo_u32 v0, v0, v1", none, all, []int{8}, 1600, model.VALU},
		{"v_fma_f32 v0, v0, v1, v2", none, all[:1], []int{8}, 400, model.VALU},
		{"v_fma_f32 v0, v0, v1, v2", none, all[1:], []int{8}, 1600, model.VALU},
		{"v_fma_f64 v[0:1], v[0:1], v[2:3], v[4:5]", none, all[:1], []int{8}, 1600, model.VALU},
		{"v_fma_f64 v[0:1], v[0:1], v[2:3], v[4:5]", none, all[1:], []int{8}, 6400, model.VALU},
		{"v_add_f32 v0, v0, v1;s_add_u32 s0, s0, 1", none, all, []int{1}, 800, model.VALU},
		{"v_add_f32 v0, v0, v1;s_add_u32 s0, s0, 1", none, all, []int{8}, 400, model.VALU},
		{"ds_read_b32 v1, v0", apart(4), all, []int{8}, 800, model.LDS},
		{"ds_read_b32 v1, v0", apart(128), all, []int{8}, 25600, model.LDS},
		{"buffer_load_dword v1, v0, s[0:3], 0 offen", apart(4), all, []int{8}, 1600, model.VMEM},
		{"buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 offen", apart(16), all, []int{8}, 6400, model.VMEM},
	} {
		for _, chip := range c.chips {
			machine := mustMachine(t, chip)
			m, scheduler, offset := model.New(machine), sched.New(machine), 0
			var program sched.Program
			for _, text := range slices.Repeat(strings.Split(c.code, ";"), 100) {
				cost, size := costOf(t, m, text, offset, c.lanes, model.Access{})
				program.Ops, offset = append(program.Ops, cost), offset+size
			}
			program.Path = []sched.Span{{End: int32(len(program.Ops))}}
			for _, waves := range c.waves {
				load := sched.Load{Waves: 4 * waves}
				r, err := scheduler.Throughput(t.Context(), program, load, sched.Options{})
				if err != nil || math.Abs(r.Cycles/c.want-1) > 0.05 || r.Busiest != c.port {
					t.Errorf("%s, %s, %d waves: %.0f cycles on %s (%v), want %.0f", c.code, chip, waves, r.Cycles, r.Busiest, err, c.want)
				}
				if got := tracedCycles(t, scheduler, program, load); math.Abs(got/c.want-1) > 0.05 {
					t.Errorf("%s, %s, %d waves: %.0f cycles in a trace, want %.0f", c.code, chip, waves, got, c.want)
				}
			}
		}
	}
}

// tracedCycles takes the throughput from the times of issue, so that no bound stands in for the run.
func tracedCycles(t *testing.T, s *sched.Scheduler, p sched.Program, load sched.Load) float64 {
	t.Helper()
	const passes = 8
	issues := passes * p.Len() * int64(load.Waves)
	first, last := int64(math.MaxInt64), int64(0)
	if err := s.Trace(p, load, issues, int(issues), func(e *sched.Event) { first, last = min(first, e.Issue), max(last, e.Issue) }); err != nil {
		t.Fatal(err)
	}
	return float64(last-first) / (passes * float64(load.Waves) / 4)
}

func within10(t *testing.T, name string, got, published float64) {
	t.Helper()
	t.Logf("%s: %+.1f%%", name, 100*(got/published-1))
	if math.Abs(got/published-1) > 0.10 {
		t.Errorf("%s: %.2f cycles, published %.2f", name, got, published)
	}
}

// Unit cycles for each load, from sebbbi/perftest's times on an HD 7970 GHz
// Edition: with all lanes at one element, at adjacent ones, and scattered. Zero
// stands for no usable figure.
func TestPublishedL1Rates(t *testing.T) {
	const buffer, image = ", v0, s[0:3], 0 ", "image_load %s, v[0:1], s[0:7] dmask:%d"
	m := mustModel(t, "hd7970-ghz")
	for _, c := range []struct {
		text           string
		element, shift int
		published      [3]float64
	}{
		{"buffer_load_format_x v1" + buffer + "idxen", 1, 0, [3]float64{0, 4.10, 16.18}},
		{"buffer_load_format_x v1" + buffer + "idxen", 4, 0, [3]float64{4.09, 4.10, 16.18}},
		{"buffer_load_format_xy v[2:3]" + buffer + "idxen", 8, 0, [3]float64{0, 18.20, 18.20}},
		{"buffer_load_format_xyzw v[4:7]" + buffer + "idxen", 4, 0, [3]float64{0, 16.19, 16.18}},
		{"buffer_load_format_xyzw v[4:7]" + buffer + "idxen", 8, 0, [3]float64{0, 16.18, 16.18}},
		{"buffer_load_format_xyzw v[4:7]" + buffer + "idxen", 16, 0, [3]float64{16.18, 16.18, 18.20}},
		{"buffer_load_dword v1" + buffer + "offen", 4, 4, [3]float64{0, 4.28, 16.19}},
		{"buffer_load_dwordx2 v[2:3]" + buffer + "offen", 8, 0, [3]float64{0, 18.20, 18.20}},
		{"buffer_load_dwordx2 v[2:3]" + buffer + "offen", 8, 4, [3]float64{0, 18.20, 18.20}},
		{"buffer_load_format_xyz v[4:6]" + buffer + "offen", 12, 0, [3]float64{0, 16.19, 32.34}},
		{"buffer_load_dwordx4 v[4:7]" + buffer + "offen", 16, 0, [3]float64{0, 16.33, 18.08}},
		{"buffer_load_dwordx4 v[4:7]" + buffer + "offen", 16, 4, [3]float64{0, 16.32, 20.00}},
		{fmt.Sprintf(image, "v4", 1), 1, 0, [3]float64{0, 16.24, 24.26}},
		{fmt.Sprintf(image, "v4", 1), 4, 0, [3]float64{0, 16.24, 22.24}},
		{fmt.Sprintf(image, "v[4:5]", 3), 8, 0, [3]float64{0, 18.20, 33.35}},
		{fmt.Sprintf(image, "v[4:7]", 15), 4, 0, [3]float64{0, 16.33, 22.25}},
		{fmt.Sprintf(image, "v[4:7]", 15), 8, 0, [3]float64{0, 16.19, 33.35}},
		{fmt.Sprintf(image, "v[4:7]", 15), 16, 0, [3]float64{16.19, 24.25, 32.34}},
	} {
		for kind, index := range []func(int) int{func(int) int { return 0 }, func(i int) int { return i }, func(i int) int { return 3 * i & 15 }} {
			lanes := model.Lanes{ElementBytes: c.element, Address: values(func(lane int) int { return index(lane)*c.element + c.shift })}
			if strings.Contains(c.text, "dmask") {
				lanes.Address = values(func(lane int) int { return index(lane % 16) })
				lanes.Row = values(func(lane int) int { return index(lane / 16) })
			}
			if cost, _ := costOf(t, m, c.text, 0, lanes, model.Access{TexelBytes: uint8(c.element)}); c.published[kind] != 0 {
				within10(t, fmt.Sprint(c.text, c.element, c.shift, kind), float64(cost.Pipe), c.published[kind])
			}
		}
	}
}

// Unit cycles for each wave's element, from clpeak on Cape Verde and BabelStream on an HD 7970.
func TestPublishedDRAMRates(t *testing.T) {
	dram := func(m *model.Model, op string, stride int) float64 {
		cost, _ := costOf(t, m, op+", v0, s[0:3], 0 offen", 0, apart(stride), model.Access{Level: model.FromDRAM})
		return float64(cost.DRAM)
	}
	verde := mustModel(t, "hd7750", "chip.clock_mhz=820")
	store := dram(verde, "buffer_store_dword v1", 4) / 16
	within10(t, "float", dram(verde, "buffer_load_dword v1", 4)+store, 27.8)
	within10(t, "float2", dram(verde, "buffer_load_dwordx2 v[2:3]", 8)+store, 53.1)
	within10(t, "float4", dram(verde, "buffer_load_dwordx4 v[4:7]", 16)+store, 106.1)
	within10(t, "float8", 2*dram(verde, "buffer_load_dwordx4 v[4:7]", 32)+store, 405.5)
	within10(t, "float16", 4*dram(verde, "buffer_load_dwordx4 v[4:7]", 64)+store, 1587.1)
	tahiti := mustModel(t, "tahiti")
	load, store := dram(tahiti, "buffer_load_dwordx2 v[2:3]", 8), dram(tahiti, "buffer_store_dwordx2 v[2:3]", 8)
	within10(t, "copy", load+store, 143.6)
	within10(t, "triad", 2*load+store, 207.2)
}
