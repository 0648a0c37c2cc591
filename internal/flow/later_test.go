package flow

import (
	"fmt"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/isa"
)

func TestLivenessOnLaterChips(t *testing.T) {
	const use, wake = " / v_mov_b32 v9, v1", " / s_mov_b64 exec, s[0:1] / v_mov_b32 v9, v1"
	const enter = "s_and_saveexec_b64 s[0:1], vcc / "
	for code, live := range map[string]bool{ // is v1 live before the code?
		"v_add_f16 v1, v2, v3" + use:                                            false,
		"v_mad_f16 v1, v2, v3, v4" + use:                                        true,
		"v_mad_legacy_f16 v1, v2, v3, v4" + use:                                 false,
		"ds_read_u16_d16_hi v1, v0" + use:                                       true,
		"buffer_load_format_d16_xyz v[0:1], off, s[0:3], 0" + use:               true,
		"buffer_load_format_d16_xyz v[1:2], off, s[0:3], 0" + use:               false,
		"v_mov_b32_sdwa v1, v2 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE" + use: true,
		"v_mov_b32_sdwa v1, v2 dst_sel:BYTE_0 dst_unused:UNUSED_PAD" + use:      false,
		"v_mov_b32_dpp v1, v2 row_shr:1" + use:                                  true,
		"v_mov_b32_dpp v1, v2 row_shr:1 bound_ctrl:1" + use:                     false,
		"v_mov_b32_dpp v1, v2 row_shr:1 row_mask:0x3 bound_ctrl:1" + use:        true,
		"v_swap_b32 v2, v1":                                                     true,
		// Lanes that are asleep give DPP and permutes no value.
		enter + "v_mov_b32 v1, 0 / v_mov_b32_dpp v2, v1 row_shr:1 / ds_bpermute_b32 v2, v0, v1": false,

		"s_set_gpr_idx_on s4, gpr_idx(SRC0) / v_mov_b32 v9, v0":                                                true,
		"s_set_gpr_idx_on s4, gpr_idx(SRC1) / v_mov_b32 v9, v0":                                                false,
		"s_set_gpr_idx_on 2, gpr_idx(SRC0) / v_mov_b32 v9, v0":                                                 false,
		"s_set_gpr_idx_on 2, gpr_idx(SRC0) / s_set_gpr_idx_idx 1 / v_mov_b32 v9, v0":                           true,
		"s_set_gpr_idx_on s4, gpr_idx(SRC0) / s_set_gpr_idx_off / v_mov_b32 v9, v0":                            false,
		"s_set_gpr_idx_on s4, gpr_idx(DST) / v_mov_b32 v1, 0 / s_set_gpr_idx_off" + use:                        true,
		"s_set_gpr_idx_on 1, gpr_idx(DST) / v_mov_b32 v0, 0 / s_set_gpr_idx_off" + use:                         false,
		"s_cbranch_scc0 a / s_set_gpr_idx_on 1, gpr_idx(DST) / a: / v_mov_b32 v0, 0 / s_set_gpr_idx_off" + use: true,

		enter + "v_mov_b32 v1, 1 / s_andn2_wrexec_b64 s[2:3], s[0:1] / v_mov_b32 v1, 2" + wake:                         false,
		enter + "s_andn2_wrexec_b64 s[2:3], s[0:1] / v_mov_b32 v1, 2 / s_mov_b64 exec, s[2:3]" + use:                   false,
		enter + "s_andn2_saveexec_b64 s[2:3], s[0:1] / v_mov_b32 v1, 2 / s_mov_b64 exec, s[2:3]" + use:                 true,
		"s_andn1_saveexec_b64 s[0:1], vcc / v_mov_b32 v1, 1 / s_andn2_b64 exec, s[0:1], exec / v_mov_b32 v1, 2" + wake: false,
	} {
		k := codetest.LoadAs(t, isa.GFX9, "v_mov_b32 v1, 0 / s_nop 0 / "+code+" / s_endpgm")
		if got := New(k).Liveness().Sets(1, 2)[0].Before.Has(isa.V0 + 1); got != live {
			t.Errorf("%s: live is %v", code, got)
		}
	}
}

func TestProducersOnLaterChips(t *testing.T) {
	for code, want := range map[string]string{ // of the last instruction
		"v_mov_b32 v1, 0 / ds_read_u16_d16 v1, v0 / v_mov_b32 v2, v1":                                       "[{0 -1 v1} {1 -1 v1}]",
		"s_mov_b64 vcc, 0 / v_add_co_u32_dpp v1, vcc, v2, v3 row_shr:1 / s_mov_b32 s0, vcc_lo":              "[{1 -1 vcc_lo}]",
		"v_mov_b32 v1, 0 / v_swap_b32 v2, v1 / v_mov_b32 v3, v1":                                            "[{1 -1 v1}]",
		"v_mov_b32 v1, 0 / v_mov_b32 v2, 0 / s_set_gpr_idx_on 1, gpr_idx(SRC0) / v_mov_b32 v3, v1":          "[{2 -1 m0} {1 -1 v2}]",
		"s_mov_b32 flat_scratch_lo, 0 / s_mov_b32 s4, 0 / s_movreld_b32 s0, 0 / flat_load_dword v1, v[2:3]": "[{0 -1 s102}]",
	} {
		k := codetest.LoadAs(t, isa.GFX9, code)
		if got := fmt.Sprint(New(k).Dependencies().Of(len(k.Code) - 1)); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}
