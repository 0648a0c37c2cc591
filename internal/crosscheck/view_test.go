package crosscheck

import (
	"testing"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/occupancy"
)

// Wave 0 makes 4 trips and wave 1 makes 8. The inner loop is triangular, the branch
// on line 11 is taken on three trips in four, and the stride doubles on each trip.
const tripsDiffer = `s_mov_b32 m0, -1
	v_readfirstlane_b32 s1, v0
	s_lshr_b32 s1, s1, 4
	s_add_i32 s1, s1, 4
	s_mov_b32 s0, 0
outer:	s_and_b32 s2, s0, 3
	v_lshlrev_b32 v1, s2, v0
	v_lshlrev_b32 v1, 2, v1
	ds_write_b32 v1, v0
	s_cmp_lg_u32 s2, 0
	s_cbranch_scc1 inner
	v_sqrt_f32 v2, v0
inner:	s_sub_i32 s2, s2, 1
	s_cmp_ge_i32 s2, 0
	s_cbranch_scc1 inner
	s_add_i32 s0, s0, 1
	s_cmp_lt_u32 s0, s1
	s_cbranch_scc1 outer
	s_endpgm
`

func TestFaultsPlantedInAClassOfWaves(t *testing.T) {
	tests := []struct {
		name, check string
		corrupt     func(class *lanes.Facts)
		lines       []int
	}{
		{"none", "", func(*lanes.Facts) {}, nil},
		{"the other class's trips", "trips", func(f *lanes.Facts) { f.Loops[0].Runs = 4 }, []int{6}},
		{"a wrong mean", "trips", func(f *lanes.Facts) { f.Loops[1].Mean += 0.1 }, []int{13}},
		{"wrong odds", "branches", func(f *lanes.Facts) { f.Branches[1].Odds -= 0.05 }, []int{11}},
		{"a lost pattern", "bank-conflicts", func(f *lanes.Facts) { f.Access(8).Mix = f.Access(8).Mix[:3] }, []int{9}},
		{"the first trip for all", "bank-conflicts", func(f *lanes.Facts) { f.Access(8).Mix = nil }, []int{9}},
		{"wrong shares", "bank-conflicts", func(f *lanes.Facts) { f.Access(8).Mix[0].Share += 0.05; f.Access(8).Mix[3].Share -= 0.05 }, []int{9}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			lds := 1 << 13
			opts := Options{Resources: occupancy.Overrides{GroupShape: [3]int{128, 1, 1}, LDSBytes: &lds}}
			opts.corrupt = func(fn *function) { test.corrupt(fn.facts.Classes[1].Facts) }
			wantOnly(t, run(t, parse(t, tripsDiffer), pitcairn(t), opts), test.check, test.lines...)
		})
	}
}
