package model

import (
	"testing"

	"github.com/gcnca/gcnca/isa"
)

func parseFor(t *testing.T, m *Model, text string) *isa.Inst {
	t.Helper()
	in, _, err := m.machine.Arch.Parse(text, nil)
	if err != nil {
		t.Fatalf("%s on %s: %v", text, m.machine.Name, err)
	}
	return &in
}

func TestIssueTimesOfLaterChips(t *testing.T) {
	for text, want := range map[string]map[string]uint16{
		"v_fma_f64 v[0:1], v[0:1], v[0:1], v[0:1]":  {"hawaii": 8, "r9290x": 32, "ps4": 64, "carrizo": 8, "rx580": 64, "vega64": 64, "radeonvii": 16, "mi60": 8},
		"v_floor_f64 v[0:1], v[0:1]":                {"hawaii": 4, "r9290x": 16, "fiji": 32, "radeonvii": 8},
		"v_fma_f32 v0, v0, v0, v0":                  {"r9290x": 4, "bonaire": 16, "carrizo": 4, "rx580": 16, "raven": 4},
		"v_mul_lo_u32 v0, v0, v0":                   {"r9290x": 8, "tonga": 16, "radeonvii": 16, "mi50": 8},
		"v_mad_u64_u32 v[0:1], vcc, v0, v0, v[0:1]": {"hawaii": 16, "vega64": 16},
		"v_rcp_f16 v0, v0":                          {"fiji": 16},
		"v_add_f32_dpp v0, v0, v0 row_shr:1":        {"fiji": 4},
		"v_rcp_f32_sdwa v0, v0 src0_sel:WORD_1":     {"fiji": 16},
		"v_pk_fma_f16 v0, v0, v0, v0":               {"vega64": 4},
		"v_swap_b32 v0, v1":                         {"vega64": 8},
		"s_store_dwordx4 s[4:7], s[0:1], 0":         {"fiji": 4},
		"s_nop 15":                                  {"hawaii": 32, "vega64": 64},
		"s_sleep 127":                               {"hawaii": 7 * 64, "vega64": 127 * 64},
	} {
		for chip, hold := range want {
			m := modelOf(t, chip)
			if got := m.Cost(parseFor(t, m, text), Place{}, Access{}).Hold; got != hold {
				t.Errorf("%s on %s holds its wave for %d cycles, want %d", text, chip, got, hold)
			}
		}
	}
}

func TestMemoryOfLaterChips(t *testing.T) {
	type counts = [isa.NumCounters]uint8
	vm, lgkm, both := counts{isa.VMCnt: 1}, counts{isa.LGKMCnt: 1}, counts{isa.VMCnt: 1, isa.LGKMCnt: 1}
	for _, c := range []struct {
		chip, text string
		stride     int
		pipe       float32
		pairPort   uint16
		raises     counts
	}{
		{"hawaii", "buffer_store_dword v0, v0, s[0:3], 0 offen", 4, 16, 0, vm},
		{"hawaii", "buffer_load_dwordx3 v[0:2], v0, s[0:3], 0 offen", 12, 16, 0, vm},
		{"hawaii", "buffer_load_dwordx3 v[0:2], v0, s[0:3], 0 offen", 24, 32, 0, vm},
		{"hawaii", "flat_load_dword v0, v[0:1]", 4, 4, 4, both},
		{"hawaii", "flat_load_dword v0, v[0:1]", 64, 64, 4, both},
		{"fiji", "flat_load_dwordx2 v[0:1], v[0:1]", 8, 18, 4, both},
		{"fiji", "flat_atomic_cmpswap v[0:1], v[2:3]", 4, 32, 4, both},
		{"vega64", "global_load_dword v0, v0, s[0:1]", 0, 4, 0, vm},
		{"vega64", "global_load_dword v0, v0, s[0:1]", 4, 4.5, 0, vm},
		{"vega64", "global_load_dword v0, v0, s[0:1]", 8, 16, 0, vm},
		{"vega64", "global_load_short_d16_hi v0, v0, s[0:1]", 2, 4.5, 0, vm},
		{"vega64", "global_load_dwordx2 v[0:1], v0, s[0:1]", 8, 16, 0, vm},
		{"vega64", "global_atomic_add v0, v0, v1, s[0:1] glc", 4, 18, 0, vm},
		{"vega64", "scratch_store_dword off, v0, s0", 4, 16, 0, vm},
		{"vega64", "s_atomic_add s0, s[0:1], 0", 0, 1, 0, lgkm},
		{"hawaii", "ds_read_b128 v[0:3], v0", 16, 8, 16, lgkm},
		{"hawaii", "ds_read_b128 v[0:3], v0", 32, 16, 16, lgkm},
		{"hawaii", "ds_read_b96 v[0:2], v0", 16, 8, 16, lgkm},
		{"hawaii", "ds_write_b96 v0, v[0:2]", 16, 10, 16, lgkm},
		{"hawaii", "ds_write_b128 v0, v[0:3]", 128, 64, 20, lgkm},
		{"fiji", "ds_bpermute_b32 v0, v0, v1", 128, 4, 8, lgkm},
		{"vega64", "ds_read_u16_d16_hi v0, v0", 2, 2, 4, lgkm},
		{"vega64", "ds_write_addtid_b32 v0", 128, 4, 8, lgkm},
		{"kabini", "ds_read_b32 v0, v0", 4, 4, 4, lgkm},
		{"stoney", "ds_read_b32 v0, v0", 64, 64, 4, lgkm},
		{"stoney", "ds_read_b128 v[0:3], v0", 16, 16, 16, lgkm},
	} {
		m := modelOf(t, c.chip)
		in := parseFor(t, m, c.text)
		pattern := m.Pattern(in, strided(c.stride))
		if got := m.Cost(in, Place{}, Access{Pattern: pattern}); got.Pipe != c.pipe || got.PairPort != c.pairPort || got.Raises != c.raises {
			t.Errorf("%+v: got %+v", c, got)
		}
		if c.stride == in.Op.ElementBytes() && pattern.Ways > 1 {
			t.Errorf("%+v: adjacent elements conflict %d ways", c, pattern.Ways)
		}
	}
}

func TestFetchDelaysEndWithGFX7(t *testing.T) {
	for chip, want := range map[string][3]uint16{"hawaii": {4, 28, 12}, "tonga": {0, 16, 0}, "mi50": {0, 16, 0}} {
		m, late := modelOf(t, chip), Place{Offset: 24, Target: 60}
		long := m.Cost(parseFor(t, m, "v_mad_f32 v0, v0, v0, v0"), late, Access{})
		branch := m.Cost(parseFor(t, m, "s_cbranch_scc0 8"), late, Access{})
		if got := [3]uint16{long.Fetch, branch.Taken, branch.NotTaken}; got != want {
			t.Errorf("%s: got %v, want %v", chip, got, want)
		}
	}
}

func TestOnlyAnAddWithACarryDelaysTheScalarUnit(t *testing.T) {
	m := modelOf(t, "vega64")
	for text, want := range map[string]Flags{"v_add_co_u32 v0, vcc, v0, v0": DelaysSALU | WritesMask, "v_add_u32 v0, v0, v0": 0} {
		if got := m.Cost(parseFor(t, m, text), Place{}, Access{}).Flags; got != want {
			t.Errorf("%s has the flags %b, want %b", text, got, want)
		}
	}
}
