package crosscheck

import (
	"maps"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// In group g, wave g calls f, which calls itself until it has run g+2 times.
const oneWaveRecurses = `.type main,@function
main:	v_readfirstlane_b32 s0, v0
	s_lshr_b32 s0, s0, 6
	s_cmp_eq_u32 s0, s6
	s_cbranch_scc0 idle
	s_add_i32 s0, s0, 2
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@rel32@lo+4
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_swappc_b64 s[30:31], s[4:5]
idle:	s_endpgm
.Lend:
.size main, .Lend-main
.type f,@function
f:	s_sub_i32 s0, s0, 1
	s_cmp_eq_u32 s0, 0
	s_cbranch_scc1 done
	s_swappc_b64 s[30:31], s[4:5]
done:	s_endpgm
`

func TestProfileRanksWavesAndCountsCallees(t *testing.T) {
	k, profiler := parse(t, oneWaveRecurses), NewProfiler(pitcairn(t))
	l := &launch.Launch{Groups: [3]int{3, 1, 1}, GroupSize: [3]int{192, 1, 1}, Convention: kernel.AMDHSA}
	if _, err := emu.Run(t.Context(), k, emu.Options{Launch: l, Observer: profiler}); err != nil {
		t.Fatal(err)
	}
	f := k.Module.Kernels[1]
	caller, callee := profiler.Profiles[k], profiler.Profiles[f]
	if len(caller.Waves) != 3 || len(callee.Waves) != 3 {
		t.Fatalf("%d and %d ranks", len(caller.Waves), len(callee.Waves))
	}
	for name, test := range map[string]struct{ got, want []uint64 }{
		"the whole":            {caller.Executions, []uint64{9, 9, 9, 9, 3, 3, 3, 3, 3, 6}},
		"the busiest":          {caller.Waves[0].Executions, []uint64{3, 3, 3, 3, 3, 3, 3, 3, 3, 0}},
		"the idlest":           {caller.Waves[2].Executions, []uint64{3, 3, 3, 3, 0, 0, 0, 0, 0, 3}},
		"the busiest's callee": {callee.Waves[0].Executions, []uint64{9, 9, 9, 6, 3}},
		"the second's callee":  {callee.Waves[1].Executions, []uint64{0, 0, 0, 0, 0}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s: %v, want %v", name, test.got, test.want)
		}
	}
	if !maps.Equal(caller.Callees[8], map[*kernel.Kernel]uint64{f: 3}) || !maps.Equal(callee.Waves[0].Callees[3], map[*kernel.Kernel]uint64{f: 6}) {
		t.Errorf("calls: %v and %v", caller.Callees, callee.Waves[0].Callees)
	}
}

func TestAFlatAccessHasAPattern(t *testing.T) {
	const text = "s_mov_b32 flat_scratch_lo, 0\nv_lshlrev_b32 v2, 2, v0\nv_mov_b32 v3, 0\nflat_load_dword v1, v[2:3]\ns_endpgm\n"
	module, err := load.Bytes("flat.s", []byte(text), load.Options{Archs: isa.ArchSetOf(isa.GFX9)})
	if err != nil {
		t.Fatal(err)
	}
	m, err := machines.Load("gfx900")
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, module.Kernels[0], m, Options{})
	patterns := slices.Collect(maps.Keys(r.Profiles[r.Code].Patterns[3]))
	if wantOnly(t, r, ""); len(patterns) != 1 || !patterns[0].Coalesced || patterns[0].Lines != 4 {
		t.Errorf("%+v", patterns)
	}
}
