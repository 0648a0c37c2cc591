package lint

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// lastPasses has llc add waits and wait states to functions in its machine IR,
// each the body of one block, and loads what it prints.
func lastPasses(t *testing.T, m *machines.Machine, features string, bodies []string) []*kernel.Kernel {
	t.Helper()
	var mir strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&mir, "---\nname: f%d\nbody: |\n  bb.0:\n    %s\n  bb.1:\n    S_ENDPGM 0\n...\n", i, strings.ReplaceAll(body, " / ", "\n    "))
	}
	llc := exec.CommandContext(t.Context(), testenv.Tool(t, "llc-19"),
		"-x=mir", "-mtriple=amdgcn", "-mcpu="+m.Target, "-mattr="+features, "-start-before=si-insert-waitcnts")
	var complaints strings.Builder
	llc.Stdin, llc.Stderr = strings.NewReader(mir.String()), &complaints
	listing, err := llc.Output()
	if err != nil {
		t.Fatalf("llc: %v\n%.2000s", err, &complaints)
	}
	module, err := load.Bytes("llc.s", listing, load.Options{Archs: isa.ArchSetOf(m.Arch)})
	if err != nil {
		t.Fatal(err)
	}
	if len(module.Kernels) != len(bodies) {
		t.Fatalf("%d functions came back of %d", len(module.Kernels), len(bodies))
	}
	return module.Kernels
}

func without(t *testing.T, k *kernel.Kernel, index int) *kernel.Kernel {
	t.Helper()
	edited, err := (&Edit{Kind: Remove, Index: index}).Apply(k)
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

// Within a block llc repairs VCCZ only where it must, so the lint has to agree both ways.
func TestVCCZIsStaleWhereLLVMRepairsIt(t *testing.T) {
	forms := []string{
		"$vcc = S_MOV_B64 0", "$vcc_hi = S_MOV_B32 0", "$vcc_lo = V_READFIRSTLANE_B32 $vgpr0, implicit $exec",
		"V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec", "$vgpr1 = V_ADD_CO_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec",
		"$sgpr8 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0", "$vcc = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 0, 0", "$sgpr10_sgpr11 = S_MEMTIME",
		"$vgpr2 = DS_READ_B32 $vgpr0, 0, 0, implicit $m0, implicit $exec", "$sgpr9 = S_MOV_B32 $sgpr8", "S_WAITCNT 127", "S_WAITCNT 383",
	}
	r := rand.New(rand.NewPCG(1, 2))
	bodies := make([]string, testenv.Trials(400))
	for i := range bodies {
		bodies[i] = forms[0]
		for range 1 + r.IntN(5) {
			bodies[i] += " / " + forms[r.IntN(len(forms))]
		}
		bodies[i] += " / S_CBRANCH_VCCZ %bb.1, implicit $vcc"
	}
	m, repairs := pitcairn(t), 0
	for i, k := range lastPasses(t, m, "", bodies) {
		if len(findStaleReads(k, &m.Counters)) > 0 {
			t.Errorf("a false alarm after llc has mended %s", bodies[i])
		}
		for at := range k.Code {
			if k.Code[at].String() == "s_mov_b64 vcc, vcc" {
				if repairs++; len(findStaleReads(without(t, k, at), &m.Counters)) == 0 {
					t.Errorf("only llc finds VCCZ stale in %s", bodies[i])
				}
			}
		}
	}
	if t.Logf("llc repairs %d of %d", repairs, len(bodies)); repairs == 0 || repairs == len(bodies) {
		t.Error("the cases are all alike")
	}
}
