package model

import (
	"math/rand/v2"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

func modelOf(tb testing.TB, name string, sets ...string) *Model {
	tb.Helper()
	machine, err := machines.Load(name)
	if err == nil {
		machine, err = machine.SetAll(sets...)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return New(machine)
}

func parse(tb testing.TB, text string) *isa.Inst {
	tb.Helper()
	in, _, err := isa.Parse(text, nil)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return &in
}

func lanesAt(address func(lane int) int) *Lanes {
	lanes := &Lanes{Active: ^uint64(0), Address: new([isa.Lanes]uint64)}
	for lane := range lanes.Address {
		lanes.Address[lane] = uint64(address(lane))
	}
	return lanes
}

func strided(bytes int) *Lanes { return lanesAt(func(lane int) int { return lane * bytes }) }

// With every figure at the top of its range, no field of a Cost may wrap.
func TestEveryOpcodeHasACost(t *testing.T) {
	slowest := []string{"cycles.nop=1024", "cycles.sleep=1024", "cycles.branch_taken=1024", "fetch.block_dwords=64",
		"fetch.target_cycles=64", "fetch.not_taken_cycles=64", "chip.compute_units=1024", "chip.clock_mhz=10000",
		"chip.dram_gb_per_s=1", "chip.dram_write_efficiency=0.1", "lds.banks=1", "cache.line_bytes=256"}
	random := rand.New(rand.NewPCG(1, 2))
	models := []*Model{modelOf(t, "hainan", slowest...), modelOf(t, "renoir", slowest...), modelOf(t, "oland", "cache.line_bytes=16", "vmem.coalesce_lanes=64")}
	for _, entry := range machines.All() {
		models = append(models, modelOf(t, entry.Name))
	}
	for _, m := range models {
		for op := range m.machine.Arch.Ops() {
			in := new(m.machine.Arch.Inst(op))
			in.Imm, in.Src[0] = 7, isa.Operand{Kind: isa.Register, Count: 1}
			lanes := lanesAt(func(int) int { return int(random.Uint64() >> random.IntN(64)) })
			lanes.Active = random.Uint64() >> random.IntN(65)
			c := m.Cost(in, Place{Offset: 252, Target: 508}, Access{Pattern: m.Pattern(in, lanes), Level: FromDRAM})
			if c.Hold < 4 || c.Hold > 8192 || c.Taken > 8192 || c.Latency < 4 || (c.Slot == 0) != (c.Category == IssueInternal) {
				t.Errorf("%s on %s: %+v", op, m.machine.Name, c)
			}
			if op.Has(isa.Load|isa.Store|isa.Atomic) && (c.Pipe <= 0 || c.Raises == [isa.NumCounters]uint8{}) {
				t.Errorf("%s on %s uses no pipe or counter: %+v", op, m.machine.Name, c)
			}
		}
	}
}

func TestPipesAndCounters(t *testing.T) {
	type counts = [isa.NumCounters]uint8
	m := modelOf(t, "pitcairn")
	for _, c := range []struct {
		text   string
		access Access
		port   Port
		pipe   float32
		delay  int32
		raises counts
	}{
		{"s_load_dword s0, s[2:3], 0", Access{}, SMEM, 1, 32, counts{isa.LGKMCnt: 1}},
		{"s_load_dwordx16 s[16:31], s[2:3], 0", Access{ScalarMiss: true}, SMEM, 4, 200, counts{isa.LGKMCnt: 2}},
		{"ds_write_b64 v0, v[2:3]", Access{}, LDS, 8, 64, counts{isa.LGKMCnt: 1}},
		{"ds_read_b32 v0, v0 gds", Access{}, Export, 2, 200, counts{isa.ExpCnt: 1, isa.LGKMCnt: 1}},
		{"buffer_load_dword v0, v0, s[0:3], 0 offen", Access{}, VMEM, 16, 120, counts{isa.VMCnt: 1}},
		{"buffer_load_dword v0, v0, s[0:3], 0 offen", Access{Level: FromDRAM}, VMEM, 16, 400, counts{isa.VMCnt: 1}},
		{"buffer_load_dword v0, v0, s[0:3], 0 offen", Access{Latency: 777}, VMEM, 16, 777, counts{isa.VMCnt: 1}},
		{"buffer_store_dword v0, v0, s[0:3], 0 offen", Access{}, VMEM, 16, 200, counts{isa.VMCnt: 1, isa.ExpCnt: 1}},
		{"buffer_atomic_add v0, v0, s[0:3], 0 offen glc", Access{}, VMEM, 18, 200, counts{isa.VMCnt: 1, isa.ExpCnt: 1}},
		{"buffer_atomic_cmpswap v[0:1], v0, s[0:3], 0 offen", Access{}, VMEM, 32, 200, counts{isa.VMCnt: 1, isa.ExpCnt: 1}},
		{"image_sample v0, v[0:1], s[0:7], s[8:11] dmask:1", Access{}, VMEM, 16, 136, counts{isa.VMCnt: 1}},
		{"image_sample v0, v[0:1], s[0:7], s[8:11] dmask:1", Access{TexelBytes: 16, Filter: Point}, VMEM, 16, 136, counts{isa.VMCnt: 1}},
		{"image_sample v0, v[0:1], s[0:7], s[8:11] dmask:1", Access{TexelBytes: 16, Anisotropy: 2}, VMEM, 128, 248, counts{isa.VMCnt: 1}},
		{"image_sample_d v0, v[0:3], s[0:7], s[8:11] dmask:1", Access{TexelBytes: 8, Filter: Trilinear}, VMEM, 128, 248, counts{isa.VMCnt: 1}},
		{"exp mrt0 v0, v1, v2, v3", Access{}, Export, 16, 16, counts{isa.ExpCnt: 1}},
		{"s_nop 3", Access{}, NoPort, 0, 16, counts{}},
		{"s_sleep 2", Access{}, NoPort, 0, 128, counts{}},
	} {
		got := m.Cost(parse(t, c.text), Place{}, c.access)
		if got.Port != c.port || got.Pipe != c.pipe || got.Latency != c.delay || got.Raises != c.raises {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if got := m.Cost(parse(t, "s_waitcnt vmcnt(2)"), Place{}, Access{}); got.Wait != (counts{2, NoWait, NoWait}) || got.Flags != Waits {
		t.Errorf("s_waitcnt: %+v", got)
	}
}

func TestFetchDelaysAndFlags(t *testing.T) {
	m := modelOf(t, "tahiti")
	for _, c := range []struct {
		text  string
		place Place
		want  [3]uint16 // Fetch, Taken, NotTaken
		flags Flags
	}{
		{"v_mad_f32 v0, v0, v0, v0", Place{Offset: 8}, [3]uint16{}, 0},
		{"v_mad_f32 v0, v0, v0, v0", Place{Offset: 44}, [3]uint16{4}, 0},
		{"v_mul_lo_u32 v0, v0, v0", Place{Offset: 12}, [3]uint16{4}, 0},
		{"v_mul_lo_u32 v0, v0, v0", Place{Offset: 16}, [3]uint16{}, 0},
		{"s_branch 1", Place{Offset: 0, Target: 28}, [3]uint16{0, 28}, 0},
		{"s_cbranch_scc0 1", Place{Offset: 56, Target: 28}, [3]uint16{0, 16, 12}, TestsSCC},
		{"s_cbranch_execz 1", Place{Offset: 12, Target: 16}, [3]uint16{0, 16}, TestsMask},
		{"s_setpc_b64 s[0:1]", Place{}, [3]uint16{0, 16}, 0},
		{"v_add_i32 v0, vcc, v0, v0", Place{}, [3]uint16{}, DelaysSALU | WritesMask},
		{"v_readfirstlane_b32 s0, v0", Place{}, [3]uint16{}, DelaysSALU},
		{"v_cmp_eq_u32 vcc, v0, v0", Place{}, [3]uint16{}, WritesMask},
		{"s_and_saveexec_b64 s[0:1], vcc", Place{}, [3]uint16{}, AwaitsVALU | WritesMask | WritesSCC},
	} {
		got := m.Cost(parse(t, c.text), c.place, Access{})
		if [3]uint16{got.Fetch, got.Taken, got.NotTaken} != c.want || got.Flags != c.flags {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestBankConflicts(t *testing.T) {
	m := modelOf(t, "pitcairn")
	check := func(text string, lanes *Lanes, ways, cycles int) {
		t.Helper()
		in := parse(t, text)
		p := m.Pattern(in, lanes)
		if c := m.Cost(in, Place{}, Access{Pattern: p}); int(p.Ways) != ways || int(c.Pipe) != cycles {
			t.Errorf("%s, %d bytes apart: %d ways and %v cycles, want %d and %d", text, lanes.Address[1], p.Ways, c.Pipe, ways, cycles)
		}
	}
	for stride := 1; stride <= 70; stride++ {
		gcd := min(stride&-stride, 32)
		check("ds_read_b32 v0, v0 offset:12", strided(4*stride), gcd, 2*gcd)
	}
	check("ds_read_b32 v0, v0", strided(0), 1, 2)
	check("ds_read_b32 v0, v0", strided(-4), 1, 2)
	check("ds_read_u8 v0, v0", strided(1), 1, 2)
	check("ds_write_b32 v0, v0", strided(0), 1, 4)
	check("ds_write_b32 v0, v0", strided(128), 32, 64)
	check("ds_add_u32 v0, v0", strided(0), 32, 64)
	check("ds_read_b64 v[0:1], v0", strided(8), 1, 4)
	check("ds_read2_b32 v[0:1], v0 offset1:32", strided(4), 1, 4)
	check("ds_read2_b64 v[0:3], v0 offset1:1", strided(16), 2, 16)
	check("ds_swizzle_b32 v0, v0", strided(128), 0, 2)
	few := strided(128)
	few.Active = 0xF
	check("ds_read_b32 v0, v0", few, 4, 4)
}

func TestCoalescingAndBytes(t *testing.T) {
	m, in := modelOf(t, "pitcairn"), parse(t, "buffer_load_dword v0, v0, s[0:3], 0 offen")
	for _, c := range []struct{ stride, cycles, moved int }{
		{0, 4, 64}, {4, 4, 256}, {-4, 4, 256}, {8, 16, 512}, {64, 64, 4096}, {4096, 64, 4096},
	} {
		access := Access{Pattern: m.Pattern(in, lanesAt(func(lane int) int { return 20 + lane*c.stride }))}
		requested, moved := m.Bytes(in, access)
		if got := m.Cost(in, Place{}, access); int(got.Pipe) != c.cycles || requested != 256 || moved != c.moved {
			t.Errorf("%+v: %v cycles, %d of %d bytes", c, got.Pipe, requested, moved)
		}
	}
}

func TestAssumedElementSize(t *testing.T) {
	const formatted = "buffer_load_format_xyzw v[4:7], v0, s[0:3], 0 idxen"
	for _, c := range []struct {
		text, set    string
		own          uint8
		bytes, cycle int
	}{
		{formatted, "assume.element_bytes=0", 0, 16, 18},
		{formatted, "assume.element_bytes=4", 0, 4, 16},
		{formatted, "assume.element_bytes=4", 16, 16, 18},
		{"tbuffer_load_format_xyzw v[4:7], v0, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32_32] idxen", "assume.element_bytes=4", 0, 16, 18},
		{"buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 offen", "assume.element_bytes=4", 0, 16, 18},
	} {
		m, in := modelOf(t, "tahiti", c.set), parse(t, c.text)
		access := Access{TexelBytes: c.own, Pattern: m.Pattern(in, lanesAt(func(lane int) int { return 3 * lane & 15 * 16 }))}
		requested, _ := m.Bytes(in, access)
		if pipe := m.Cost(in, Place{}, access).Pipe; requested != isa.Lanes*c.bytes || int(pipe) != c.cycle {
			t.Errorf("%s with %s: %d bytes in %v cycles, want %d in %d", c.text, c.set, requested, pipe, isa.Lanes*c.bytes, c.cycle)
		}
	}
}

func TestADwordAccessIgnoresTheLowBitsOfItsAddress(t *testing.T) {
	m := modelOf(t, "pitcairn")
	for text, want := range map[string]uint8{"buffer_load_dword": 16, "buffer_load_ubyte": 64} {
		if p := m.Pattern(parse(t, text+" v1, v0, s[0:3], 0 offen"), strided(1)); p.Elements != want {
			t.Errorf("%s touches %d elements, want %d", text, p.Elements, want)
		}
	}
}

func BenchmarkCostALU(b *testing.B) {
	m, in := modelOf(b, "pitcairn"), parse(b, "v_mad_f32 v0, v1, v2, v3")
	for b.Loop() {
		m.Cost(in, Place{Offset: 12}, Access{})
	}
}

func BenchmarkPattern(b *testing.B) {
	m, lanes := modelOf(b, "pitcairn"), strided(12)
	for name, text := range map[string]string{"lds": "ds_read_b32 v0, v0", "buffer": "buffer_load_dword v0, v0, s[0:3], 0 offen"} {
		in := parse(b, text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Pattern(in, lanes)
			}
		})
	}
}
