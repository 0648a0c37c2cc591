package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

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

func TestWaitsAroundACalleeThatOnlyComputes(t *testing.T) {
	for _, c := range []struct{ caller, callee, want string }{
		{"load1 / call / use1", "work", "v1 is read"},
		{"load1 / call", "use1", "v1 may be read"},
		{"load1 / call / s_waitcnt vmcnt(0) / use1", "work", ""},
		{"load1 / call / use1", "work / s_waitcnt vmcnt(0)", ""},
	} {
		requireDiagnostic(t, withCallee(t, c.caller, c.callee), pitcairn(t), fmt.Sprint(c), c.want)
	}
}
