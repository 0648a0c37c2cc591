package lint

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
)

var expandVCC = strings.NewReplacer("compare", "v_cmp_gt_u32 vcc, 4, v0", "drain", "s_waitcnt lgkmcnt(0)", "repair", "s_mov_b64 vcc, vcc",
	"vote", "s_cbranch_vccz z / z: / s_endpgm").Replace

func TestStaleVCCZ(t *testing.T) {
	const both, write = "put s_waitcnt lgkmcnt(0) and then s_mov_b64 vcc, vcc before", "put s_mov_b64 vcc, vcc before"
	for code, want := range map[string]string{
		"scalar / compare / vote":                                                       "3: s_cbranch_vccz may see a wrong VCCZ: the s_load_dword on line 1 may be in flight, and can corrupt it; " + both,
		"compare / scalar / vote":                                                       both,
		"scalar / compare / drain / vote":                                               "line 1 may have corrupted it; " + write,
		"scalar / compare / repair / drain / vote":                                      write,
		"scalar / compare / drain / repair / vote":                                      "",
		"scalar / drain / compare / vote":                                               "",
		"scalar / s_waitcnt lgkmcnt(1) / compare / vote":                                both,
		"scalar / drain / s_cmov_b64 vcc, 0 / vote":                                     write,
		"lds1 / compare / vote":                                                         "",
		"s_load_dwordx2 vcc, s[0:1], 0 / drain / vote":                                  "may have corrupted it",
		"s_mov_b32 vcc_lo, 0 / s_mov_b32 vcc_hi, 0 / vote":                              "line 2 writes half of VCC, which does not update it; " + write,
		"v_readlane_b32 vcc_hi, v0, 0 / repair / vote":                                  "",
		"compare / scalar / s_mov_b32 s9, vccz":                                         "3: s_mov_b32 may see",
		"s_cbranch_scc0 a / scalar / a: / compare / vote":                               both,
		"compare / a: / s_cbranch_vccz b / scalar / drain / s_branch a / b: / s_endpgm": "3: s_cbranch_vccz",
		"compare / s_swappc_b64 s[30:31], s[8:9] / vote":                                "line 2 calls code that may leave it so; " + write,
		"scalar / s_swappc_b64 s[30:31], s[8:9] / compare / vote":                       "",
	} {
		requireDiagnostic(t, codetest.Load(t, expand(expandVCC(code))), pitcairn(t), code, want)
	}
}

func TestEachFaultOfVCCZHasAFigure(t *testing.T) {
	for key, code := range map[string]string{"scalar_load_corrupts_vccz": "scalar / compare / vote", "half_write_leaves_vccz": "s_mov_b32 vcc_lo, 0 / vote"} {
		m, err := pitcairn(t).Set("counters."+key, "false")
		if err != nil {
			t.Fatal(err)
		}
		requireDiagnostic(t, codetest.Load(t, expand(expandVCC(code))), m, code, "")
	}
}
