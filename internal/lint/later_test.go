package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/kernel"
)

var expandLater = strings.NewReplacer(
	"flat1", "flat_load_dword v1, v[10:11]", "flat2", "flat_load_dword v2, v[10:11]", "global1", "global_load_dword v1, v[10:11], off",
	"global2", "global_load_dword v2, v[10:11], off", "wide", "flat_store_dwordx4 v[10:11], v[1:4]", "shift1", "v_mov_b32_dpp v8, v1 row_shr:1").Replace

// onChip splits a case such as "fiji: load1 / use1".
func onChip(t *testing.T, text string) (*kernel.Kernel, string) {
	t.Helper()
	chip, code, _ := strings.Cut(text, ": ")
	k := codetest.LoadAs(t, builtin(t, chip).Arch, expand(expandVCC(expandLater(code))))
	k.Declared.AllocatedSGPRs = 24
	return k, chip
}

func TestDiagnosticsOfLaterChips(t *testing.T) {
	const indexed = "s_set_gpr_idx_on %s, gpr_idx(%s) / %s / s_set_gpr_idx_off"
	for code, want := range map[string]string{
		"hawaii: store1 / set1": "",
		"fiji: load1" + strings.Repeat(" / load2", 15) + " / use1":   "",
		"vega64: load1" + strings.Repeat(" / load2", 15) + " / use1": "vmcnt(15)",
		"vega64: load1" + strings.Repeat(" / load2", 62) + " / use1": "vmcnt(62)",
		"vega64: load1" + strings.Repeat(" / load2", 63) + " / use1": "",

		"fiji: flat1 / use1":                              "put s_waitcnt vmcnt(0) lgkmcnt(0) before",
		"fiji: flat1 / drain / use1":                      "v1 is read",
		"fiji: flat1 / flat2 / s_waitcnt vmcnt(1) / use1": "",
		"fiji: flat1 / flat2 / s_waitcnt vmcnt(1) / use2": "v2 is read",
		"fiji: load1 / flat2 / use1":                      "put s_waitcnt vmcnt(0) before",
		"fiji: " + strings.Repeat("flat1 / s_waitcnt vmcnt(0) / use1 / flat_store_dword v[10:11], v8 / ", 200) + "work": "",
		"fiji: lds1 / flat2 / s_waitcnt lgkmcnt(1) / use1":                                                              "",
		"vega64: global1 / load2 / scratch_load_dword v3, off, s9 / use1":                                               "put s_waitcnt vmcnt(2) before",
		"fiji: ds_bpermute_b32 v1, v2, v3 / ds_read_b32 v4, v0 / use1":                                                  "lgkmcnt(1)",
		"fiji: s_store_dword s4, s[0:1], 0 / s_mov_b32 s4, 0":                                                           "",
		"vega64: s_atomic_add s4, s[0:1], 0 glc / v_mov_b32 v1, s4":                                                     "lgkmcnt(0)",

		"vega64: ds_read_u16_d16 v1, v0 / ds_read_u16_d16_hi v1, v0":                    "",
		"vega64: ds_read_u16_d16 v1, v0 / ds_read_u16_d16_hi v1, v1":                    "v1 is read",
		"vega64: ds_read_u16_d16 v1, v0 / global_load_short_d16_hi v1, v[10:11], off":   "v1 is overwritten",
		"fiji: load1 / v_mov_b32_sdwa v1, v2 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE": "v1 is overwritten",
		"vega64: load2 / " + fmt.Sprintf(indexed, "1", "SRC0", "use1"):                  "v2 is read",
		"vega64: load1 / " + fmt.Sprintf(indexed, "1", "SRC0", "use1"):                  "",
		"vega64: load1 / " + fmt.Sprintf(indexed, "s9", "DST", "set1"):                  "v1 may be overwritten",
		"vega64: load2 / " + fmt.Sprintf(indexed, "1", "SRC0", "s_nop 0") + " / use1":   "",

		"hawaii: scalar / compare / vote":                                      "wrong VCCZ",
		"fiji: scalar / compare / vote":                                        "",
		"vega64: s_mov_b32 vcc_lo, 0 / vote":                                   "half of VCC",
		"hawaii: v_readfirstlane_b32 s0, v0 / scalar":                          "",
		"hawaii: s_mov_b32 s3, 0 / s_buffer_load_dword s4, s[0:3], 0":          "",
		"hawaii: v_interp_p1_f32 v1, v0, attr0.x / v_readfirstlane_b32 s0, v1": "",

		"hawaii: wide / set1":                                                              "2: v_mov_b32 needs 1 wait state after the flat_store_dwordx4 on line 1 takes its data from",
		"hawaii: wide / work / set1":                                                       "",
		"hawaii: wide / use1":                                                              "",
		"hawaii: wide / a: / set1 / s_cbranch_scc0 a":                                      "s_nop 0",
		"hawaii: flat_store_dwordx2 v[10:11], v[1:2] / set1":                               "",
		"fiji: buffer_store_dwordx3 v[1:3], off, s[0:3], 0 / set1":                         "s_nop 0",
		"fiji: buffer_store_dwordx3 v[1:3], off, s[0:3], s9 / set1":                        "",
		"fiji: buffer_atomic_cmpswap_x2 v[1:4], off, s[0:3], 0 / set1":                     "s_nop 0",
		"fiji: image_store v[1:4], v0, s[0:7] dmask:15 / set1":                             "",
		"fiji: image_store v[1:4], v0, s[0:7] dmask:15 r128 / set1":                        "s_nop 0",
		"hawaii: v_readfirstlane_b32 s0, v0 / load1":                                       "",
		"fiji: v_readfirstlane_b32 s0, v0 / s_branch a / a: / load1":                       "s_nop 3",
		"vega64: v_readfirstlane_b32 s0, v0 / global_load_dword v1, v0, s[0:1]":            "s_nop 4",
		"vega64: v_readfirstlane_b32 flat_scratch_lo, v0 / scratch_load_dword v1, v0, off": "s_nop 4",
		"fiji: set1 / work / shift1":                                                       "s_nop 0",
		"fiji: a: / shift1 / set1 / s_cbranch_scc0 a":                                      "s_nop 0",
		"fiji: set1 / v_add_f32_dpp v1, v2, v1 row_shr:1":                                  "LLVM leaves 2, but AMD's manual does not",
		"fiji: load1 / s_waitcnt vmcnt(0) / shift1":                                        "LLVM leaves 2",
		"fiji: v_cmpx_eq_u32 vcc, 0, v0 / shift1":                                          "s_nop 4",
		"fiji: s_mov_b64 exec, -1 / shift1":                                                "",
		"fiji: s_setreg_b32 hwreg(3), s0 / s_rfe_b64 s[0:1]":                               "s_nop 0",
		"fiji: s_setreg_b32 hwreg(3), s0 / s_setpc_b64 s[0:1]":                             "",
		"fiji: compare / v_mov_b32 v1, s30":                                                "writes vcc_lo",
		"fiji: compare / v_mov_b32 v1, s22":                                                "", // the 24 SGPRs are rounded up to 32
		"fiji: v_readfirstlane_b32 s31, v0 / v_mov_b32 v1, vcc_hi":                         "writes s31",
		"fiji: v_readfirstlane_b32 s31, v0 / v_addc_u32 v1, vcc, 0, v1, vcc":               "",
		"fiji: s_mov_b32 m0, 0 / s_sendmsg 1":                                              "s_nop 0",
		"fiji: s_mov_b32 m0, 0 / s_movrels_b32 s1, s2":                                     "",
		"vega64: s_mov_b32 m0, 0 / s_movrels_b32 s1, s2":                                   "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / v_interp_p1_f32 v1, v0, attr0.x":                        "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / ds_read_addtid_b32 v1":                                  "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / v_mov_b32 v1, lds_direct":                               "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / buffer_load_dword off, s[0:3], 0 lds":                   "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / buffer_store_lds_dword s[0:3], 0 lds":                   "s_nop 0",
		"vega64: s_mov_b32 m0, 0 / lds1":                                                   "",
	} {
		k, chip := onChip(t, code)
		requireDiagnostic(t, k, builtin(t, chip), code, want)
	}
}

func TestClausesFollowTheFilesTarget(t *testing.T) {
	const spoilt = "scalar / s_load_dwordx2 s[0:1], s[2:3], 0"
	for _, c := range []struct {
		code    string
		setting kernel.Feature
		version int
		want    string
	}{
		{"vega64: " + spoilt, kernel.On, 0, "after the s_load_dword on line 1 ends a clause that XNACK could not replay with it, and has 0; put s_nop 0"},
		{"vega64: " + spoilt, kernel.AnySetting, 5, "XNACK"},
		{"vega64: " + spoilt, kernel.AnySetting, 0, ""},
		{"vega64: " + spoilt, kernel.Off, 5, ""},
		{"fiji: " + spoilt, kernel.AnySetting, 5, ""},
		{"carrizo: " + spoilt, kernel.On, 0, "XNACK"},
		{"vega64: s_load_dwordx2 s[0:1], s[0:1], 0", kernel.On, 0, ""},
		{"vega64: global1 / s_load_dwordx2 s[0:1], s[0:1], 0", kernel.On, 0, ""},
		{"vega64: global1 / global2 / buffer_load_dword v10, off, s[0:3], 0 / load2", kernel.On, 0, "3: buffer_load_dword"},
		{"vega64: store1" + strings.Repeat(" / load2", 4) + " / load1", kernel.On, 0, "XNACK"},
		{"vega64: store1" + strings.Repeat(" / load2", 5) + " / load1", kernel.On, 0, ""},
		{"vega64: global2 / store1", kernel.On, 0, "XNACK"},
		{"vega64: store1 / global2", kernel.On, 0, ""},
	} {
		k, chip := onChip(t, c.code)
		k.Module, k.ABI.CodeObjectVersion = &kernel.Module{XNACK: c.setting}, c.version
		requireDiagnostic(t, k, builtin(t, chip), fmt.Sprint(c), c.want)
	}
}

func TestEditsOfLaterChips(t *testing.T) {
	const all = "s_waitcnt vmcnt(0) lgkmcnt(0)"
	for code, want := range map[string]string{
		"vega64: global1 / s_waitcnt vmcnt(0)" + strings.Repeat(" / global2", 20) + " / use1": "2: move this wait down to before line 23, as s_waitcnt vmcnt(20);",
		// Its use with no wait on lgkmcnt shows that an access is global.
		"fiji: flat1 / flat2 / s_waitcnt vmcnt(0) / use1 / s_nop 0 / use2":                       "",
		"fiji: flat1 / s_waitcnt vmcnt(0) / flat2 / use1 / s_waitcnt vmcnt(0) / use2":            "2: move this wait down to before line 4, as s_waitcnt vmcnt(1);",
		"fiji: load1 / s_waitcnt vmcnt(0) / flat2 / use1 / " + all + " / use2":                   "2: move this wait down to before line 4;",
		"fiji: flat1 / flat2 / " + all + " / use1 / " + all + " / use2":                          "",
		"fiji: flat1 / " + all + " / work / use1":                                                "2: move this wait down to before line 4;",
		"fiji: flat1 / s_waitcnt vmcnt(0) / drain / use1":                                        "",
		"fiji: flat_store_dword v[10:11], v3 / flat2 / s_waitcnt vmcnt(1) / work":                "",
		"fiji: lds1 / flat2 / s_waitcnt lgkmcnt(1) / use1 / s_waitcnt vmcnt(0) / use2":           "",
		"fiji: scalar / drain / compare / v_mov_b32 v1, s4 / vote":                               "2: move this wait down to before line 4;",
		"hawaii: store1 / s_waitcnt expcnt(0) / set1":                                            "2: remove this wait: nothing needs it;",
		"hawaii: wide / s_waitcnt expcnt(0) / set1":                                              "",
		"fiji: set1 / work / s_waitcnt expcnt(0) / shift1":                                       "",
		"vega64: global1 / s_waitcnt expcnt(0) / global2 / global_load_dword v10, v[12:13], off": "",
		"vega64: global1 / s_waitcnt expcnt(0) / global2":                                        "2: remove this wait: nothing needs it;",
	} {
		k, chip := onChip(t, code+" / s_endpgm")
		requireEdits(t, k, builtin(t, chip), code, want)
	}
}
