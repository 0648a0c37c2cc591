package isa

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, a Arch, text string) Inst {
	t.Helper()
	in, _, err := a.Parse(text, nil)
	if err != nil {
		t.Fatalf("%s: %s: %v", a, text, err)
	}
	return in
}

func TestLaterDialects(t *testing.T) {
	for _, c := range []struct {
		arch       Arch
		text, want string
	}{
		{GFX8, "v_add_i32 v0, vcc, s0, v0", "v_add_u32_e32 v0, vcc, s0, v0"},
		{GFX9, "v_add_i32 v0, vcc, s0, v0", "v_add_co_u32_e32 v0, vcc, s0, v0"},
		{GFX9, "v_sub_u32_e64 v0, s[2:3], s0, v0", "v_sub_co_u32_e64 v0, s[2:3], s0, v0"},
		{GFX9, "v_subrev_i32 v0, vcc, s0, v0", "v_subrev_co_u32_e32 v0, vcc, s0, v0"},
		{GFX9, "v_addc_u32 v0, vcc, 0, v0, vcc", "v_addc_co_u32_e32 v0, vcc, 0, v0, vcc"},
		{GFX9, "v_add_u32 v0, vcc_lo, v0", "v_add_u32_e32 v0, vcc_lo, v0"},
		{GFX9, "global_load_dword v0, v[2:3], s[4:5] inst_offset:-8", "global_load_dword v0, v2, s[4:5] offset:-8"},
		{GFX8, "V_MOV_B32 v0, sext(v1) dst_sel:word1 src0_sel:b2", "v_mov_b32_sdwa v0, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2"},
		{GFX8, "v_mov_b32 v0, v1 dst_sel:WORD_1", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:DWORD"},
		{GFX8, "v_mov_b32 v0, v1 bank_mask:3 row_bcast15 bound_ctrl", "v_mov_b32_dpp v0, v1 row_bcast:15 row_mask:0xf bank_mask:0x3 bound_ctrl:1"},
		{GFX8, "v_mov_b32 v0, v1 wave_shr bound_ctrl:0", "v_mov_b32_dpp v0, v1 wave_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1"},
		{GFX9, "v_mad_mix_f32 v0, v1, v2, v3 neg_hi:[1,0,0] neg_lo:[0,1,0]", "v_mad_mix_f32 v0, |v1|, -v2, v3"},
	} {
		if in := mustParse(t, c.arch, c.text); in.String() != c.want {
			t.Errorf("%s: %s: got %v, want %s", c.arch, c.text, in, c.want)
		}
	}
}

func TestAnErrorNamesTheTargetsThatHaveIt(t *testing.T) {
	for _, c := range []struct {
		arch                                  Arch
		text, targets, generation, suggestion string
	}{
		{GFX6, "flat_load_dword v0, v[0:1]", "gfx700 to gfx950", "gfx7", ""},
		{GFX7, "v_add_u32 v0, vcc, v1, v2", "gfx801 to gfx950", "gfx8", "v_add_i32"},
		{GFX8, "v_add_u32 v0, v1, v2", "gfx900 to gfx950", "gfx9", ""},
		{GFX8, "v_add_co_u32 v0, vcc, v1, v2", "gfx900 to gfx950", "gfx9", "v_add_u32"},
		{GFX8, "v_lshl_b64 v[0:1], v[0:1], 1", "gfx600 to gfx705", "", ""},
		{GFX8, "buffer_load_dword v0, v[0:1], s[0:3], 0 addr64", "gfx600 to gfx705", "", ""},
		{GFX8, "flat_load_dword v0, v[0:1] offset:4", "gfx900 to gfx950", "gfx9", ""},
		{GFX8, "v_mov_b32_sdwa v0, s0", "gfx900 to gfx950", "gfx9", ""},
		{GFX8, "s_mov_b64 xnack_mask, 0", "gfx801, gfx810 to gfx950", "gfx801", ""},
		{GFX9, "v_dot4_u32_u8 v0, v1, v2, v3", "gfx906, gfx908, gfx90a, gfx942, gfx950", "gfx906", ""},
		{GFX9, "v_fma_mix_f32 v0, v1, v2, v3", "gfx904 to gfx908, gfx90a, gfx942, gfx950", "gfx904", ""},
		{GFX9, "s_mov_b64 tba, 0", "gfx600 to gfx810", "", ""},
		{GFX906, "v_mad_mix_f32 v0, v1, v2, v3", "gfx900, gfx902, gfx909, gfx90c", "", ""},
	} {
		_, _, err := c.arch.Parse(c.text, nil)
		e, ok := errors.AsType[*SyntaxError](err)
		if !ok || !strings.HasSuffix(e.Cause, " on "+c.targets) || e.Generation != c.generation || e.Suggestion != c.suggestion {
			t.Errorf("%s: %s: got %#v", c.arch, c.text, err)
		}
	}
}

func TestLaterUses(t *testing.T) {
	for _, c := range []struct {
		arch       Arch
		text, want string // what is read, may be read and is written, and the bits that are kept
	}{
		{GFX6, "image_load v0, v4, s[0:3] dmask:1 r128 lwe", "s0 s1 s2 s3 exec v4||v0 v1|0"},
		{GFX6, "v_readlane_b32 s0, lds_direct, 1", "m0||s0|0"},
		{GFX7, "flat_atomic_cmpswap v9, v[0:1], v[2:3] glc", "exec v0 v1 v2 v3|flat_scratch_lo flat_scratch_hi|v9|0"},
		{GFX8, "v_mov_b32 v0, v1 row_shr:1", "exec v0 v1||v0|0"},
		{GFX8, "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0", "exec v1||v0|0"},
		{GFX8, "v_mov_b32 v0, v1 row_shr:1 bank_mask:7 bound_ctrl:0", "exec v0 v1||v0|0"},
		{GFX8, "v_mov_b32 v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", "exec v0 v1||v0|ffff00ff"},
		{GFX8, "v_mov_b32 v0, v1 dst_sel:DWORD dst_unused:UNUSED_PRESERVE", "exec v1||v0|0"},
		{GFX8, "v_mov_b32 v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", "exec v1||v0|0"},
		{GFX8, "v_mad_f16 v0, v1, v1, v1", "exec v1||v0|0"},
		{GFX8, "ds_read_b32 v0, v1", "m0 exec v1||v0|0"},
		{GFX8, "ds_bpermute_b32 v0, v1, v2", "exec v1 v2||v0|0"},
		{GFX8, "s_set_gpr_idx_on s0, gpr_idx(DST)", "s0 m0||m0|0"},
		{GFX8, "s_store_dword s4, s[0:1], m0", "s0 s1 s4 m0|||0"},
		{GFX8, "buffer_load_format_d16_xyz v[0:2], off, s[0:3], 0", "s0 s1 s2 s3 exec||v0 v1 v2|0"},
		{GFX9, "buffer_load_format_d16_xyz v[0:1], off, s[0:3], 0", "s0 s1 s2 s3 exec v1||v0 v1|ffff0000"},
		{GFX9, "buffer_load_short_d16 v[0:1], off, s[0:3], 0 tfe", "s0 s1 s2 s3 exec v0||v0 v1|ffff0000"},
		{GFX9, "v_mad_f16 v0, v1, v1, v1", "exec v0 v1||v0|ffff0000"},
		{GFX9, "v_add_i16 v0, v1, v1 op_sel:[0,0,1]", "exec v0 v1||v0|ffff"},
		{GFX9, "v_mad_mixhi_f16 v0, v1, v1, v1", "exec v0 v1||v0|ffff"},
		{GFX9, "v_add_u32 v0, v1, v2", "exec v1 v2||v0|0"},
		{GFX9, "v_swap_b32 v0, v1", "exec v0 v1||v0 v1|0"},
		{GFX9, "ds_read_u8_d16_hi v0, v1", "exec v0 v1||v0|ffff"},
		{GFX9, "ds_read_b32 v0, v1 gds", "m0 exec v1||v0|0"},
		{GFX9, "ds_append v0", "m0 exec||v0|0"},
		{GFX9, "scratch_load_dword v0, off, s2", "s2 flat_scratch_lo flat_scratch_hi exec||v0|0"},
		{GFX9, "global_load_dword v0, s[2:3] lds", "s2 s3 m0 exec v0|||0"},
		{GFX9, "s_atomic_cmpswap s[4:5], s[0:1], 0 glc", "s0 s1 s4 s5||s4|0"},
		{GFX9, "s_mov_b64 s[0:1], src_shared_base", "||s0 s1|0"},
		{GFX9, "image_load_mip v0, v[4:5], s[0:7] dmask:1 a16", "s0 s1 s2 s3 s4 s5 s6 s7 exec v4|v5|v0|0"},
	} {
		in := mustParse(t, c.arch, c.text)
		var u Uses
		in.Uses(&u)
		if got := fmt.Sprintf("%s|%x", describeUses(c.arch, &u), in.KeptBits()); got != c.want {
			t.Errorf("%s: %s: got %s, want %s", c.arch, c.text, got, c.want)
		}
	}
	in := mustParse(t, GFX9, "v_add_u32 v0, v1, v2")
	var u Uses
	if in.IndexedUses(&u, IndexSrc1|IndexDst); describeUses(GFX9, &u) != "m0 exec v1|v2|v0" || !u.Partial {
		t.Errorf("in index mode: got %s, partial %v", describeUses(GFX9, &u), u.Partial)
	}
}

func describeUses(a Arch, u *Uses) string {
	var sets []string
	for _, set := range [...]*Regs{&u.Reads, &u.MayRead, &u.Writes} {
		var names []string
		for r := range set.All() {
			names = append(names, a.RegName(r))
		}
		sets = append(sets, strings.ReplaceAll(strings.Join(names, " "), "exec_lo exec_hi", "exec"))
	}
	return strings.Join(sets, "|")
}

func TestLaterOffsetsAreBytes(t *testing.T) {
	for _, c := range []struct {
		arch Arch
		text string
		want int32
	}{
		{GFX7, "s_load_dword s0, s[0:1], 0x400", 0x1000},
		{GFX8, "s_load_dword s0, s[0:1], 0x400", 0x400},
		{GFX9, "s_load_dword s0, s[0:1], s2 offset:-4", -4},
		{GFX9, "global_load_dword v0, v[0:1], off offset:-4096", -4096},
		{GFX9, "ds_bpermute_b32 v0, v1, v2 offset:8", 8},
	} {
		in := mustParse(t, c.arch, c.text)
		code, _ := Encode(nil, &in)
		if decoded, _ := c.arch.Decode(code); in.Memory().Offset != c.want || decoded != in {
			t.Errorf("%s: %s: has offset %d, and decodes to %v", c.arch, c.text, in.Memory().Offset, decoded)
		}
	}
}

func TestLaterConstants(t *testing.T) {
	for text, want := range map[string]uint64{
		"v_add_f16 v0, 1.0, v1":                           0x3c00,
		"v_add_f16 v0, 0.15915494, v1":                    0x3118,
		"v_add_f32 v0, 0.15915494, v1":                    0x3e22f983,
		"v_rcp_f64 v[0:1], 0.15915494309189532":           0x3fc45f306dc9c882,
		"v_pk_add_f16 v0, -2.0, v1":                       0xc000,
		"v_pk_add_i16 v0, -1, v1":                         0xffffffff,
		"v_mad_mix_f32 v0, 1.0, v1, v1":                   0x3f800000,
		"v_mad_mix_f32 v0, 1.0, v1, v1 op_sel_hi:[1,0,0]": 0x3c00,
	} {
		in := mustParse(t, GFX9, text)
		if got, _ := in.Constant(0); got != want || in.HasLiteral() {
			t.Errorf("%s: got %#x, want %#x inline", text, got, want)
		}
	}
}

// This is the sequence by which compilers make each lane the sum of all up to its own.
func TestDPPScansAWave(t *testing.T) {
	var sums [Lanes]int
	for lane := range sums {
		sums[lane] = lane * lane
	}
	for _, step := range []string{"row_shr:1", "row_shr:2", "row_shr:4", "row_shr:8", "row_bcast:15 row_mask:0xa", "row_bcast:31 row_mask:0xc"} {
		in := mustParse(t, GFX9, "v_add_u32 v0, v0, v0 "+step)
		s, _ := in.DPP()
		before := sums
		for lane := range sums {
			if from, ok := s.Source(lane); ok && s.Enables(lane) {
				sums[lane] += before[from]
			}
		}
	}
	for n, got := range sums {
		if want := n * (n + 1) * (2*n + 1) / 6; got != want {
			t.Errorf("lane %d has %d, want %d", n, got, want)
		}
	}
}

func TestRunsOn(t *testing.T) {
	for _, c := range []struct {
		arch Arch
		text string
		want []Arch
	}{
		{GFX6, "s_endpgm", []Arch{GFX6}},
		{GFX8, "buffer_load_format_d16_xy v[0:1], off, s[0:3], 0", []Arch{GFX8, GFX801}},
		{GFX801, "s_mov_b32 xnack_mask_lo, 0", []Arch{GFX801, GFX810}},
		{GFX9, "v_mad_mix_f32 v0, v1, v2, v3", []Arch{GFX9}},
		{GFX906, "v_add_u32 v0, v1, v2", []Arch{GFX9, GFX904, GFX906}},
	} {
		in := mustParse(t, c.arch, c.text)
		if got := slices.DeleteFunc(Archs(), func(a Arch) bool { return !in.RunsOn(a) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: runs on %v, want %v", c.text, got, c.want)
		}
	}
}

// One recorded line of each opcode, from whichever generation, must fare alike here and in llvm-mc, on every target.
func TestTargetsHaveTheOpcodesThatLLVMGivesThem(t *testing.T) {
	lines, seen := []string{"s_mov_b64 xnack_mask, 0", "image_load v0, v1, s[0:7] dmask:3 d16"}, map[string]bool{}
	for _, target := range recordedTargets {
		for _, s := range samplesOf(t, target.Name) {
			// The adds are left out, since we read their older names on later chips.
			mnemonic, _, _ := strings.Cut(s.text, " ")
			if stem, _ := cutForm(mnemonic); !seen[stem] && !matchesAny("v_add*_?32 v_sub*_?32", stem) {
				lines, seen[stem] = append(lines, s.text), true
			}
		}
	}
	for _, target := range Targets() {
		for i, code := range llvmAssembleFor(t, target, lines) {
			in, _, err := target.Arch.Parse(lines[i], nil)
			if has := err == nil && in.LLVMRefusal() == ""; has != (len(code) > 0) {
				t.Errorf("%s: %s: we give %v, and llvm-mc %x", target.Name, lines[i], err, code)
			}
		}
	}
}
