package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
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

// withCallee loads a kernel whose "call" goes to a function with a body.
func withCallee(t *testing.T, caller, body string) *kernel.Kernel {
	t.Helper()
	const call = "s_getpc_b64 s[36:37] / s_add_u32 s36, s36, f@rel32@lo+4 / s_addc_u32 s37, s37, f@rel32@hi+12 / s_swappc_b64 s[30:31], s[36:37]"
	text := fmt.Sprintf(".text / .type main,@function / main: / %s / s_endpgm / .type f,@function / f: / %s / s_setpc_b64 s[30:31]", caller, body)
	text = expand(expandVCC(strings.ReplaceAll(text, "call", call)))
	module, err := load.Bytes("calls.s", []byte(strings.ReplaceAll(text, " / ", "\n")), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return module.Kernels[0]
}

func TestVCCZThroughCalls(t *testing.T) {
	for _, c := range []struct{ caller, callee, want string }{
		{"compare / call / vote", "work", ""},
		{"call / vote", "drain / compare", ""},
		{"compare / call / vote", "scalar / drain", "calls code that may leave it so; put s_mov_b64"},
		{"call / compare / vote", "scalar", "calls code that may leave it so; put s_waitcnt"},
		{"scalar / call / compare / vote", "work", "the s_load_dword on line 4 may be in flight"},
		{"scalar / call / compare / vote", "drain", ""},
		{"scalar / call", "compare / s_cbranch_vccz y / y:", "the function that this calls may see a wrong VCCZ"},
		{"scalar / call", "drain / compare / s_cbranch_vccz y / y:", ""},
		{"call / compare / vote", "s_cbranch_scc0 y / call / y:", ""},
	} {
		requireDiagnostic(t, withCallee(t, c.caller, c.callee), pitcairn(t), fmt.Sprint(c), c.want)
	}
}

func TestAWaitStaysForWhatACalleeLeavesInFlight(t *testing.T) {
	for callee, edits := range map[string]int{"s_waitcnt 0 / load1": 0, "load1 / s_waitcnt 0": 0, "s_waitcnt 0 / load1 / s_waitcnt vmcnt(0)": 1} {
		k := withCallee(t, "call / s_nop 7 / s_waitcnt vmcnt(0) / use1", callee)
		if got := check(k, pitcairn(t)).Edits; len(got) != edits {
			t.Errorf("%s: got %v", callee, got)
		}
	}
}
