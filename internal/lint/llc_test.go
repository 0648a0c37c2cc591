package lint

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// lastPasses has llc add waits and wait states to functions in its machine IR,
// each the body of one block, and loads what it prints.
func lastPasses(t *testing.T, m *machines.Machine, bodies []string) []*kernel.Kernel {
	t.Helper()
	return runLLC(t, "llc-19", "si-insert-waitcnts", m, bodies)
}

func runLLC(t *testing.T, program, firstPass string, m *machines.Machine, bodies []string) []*kernel.Kernel {
	t.Helper()
	var mir strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&mir, "---\nname: f%d\nbody: |\n  bb.0:\n    %s\n  bb.1:\n    S_ENDPGM 0\n...\n", i, strings.ReplaceAll(body, " / ", "\n    "))
	}
	llc := exec.CommandContext(t.Context(), testenv.Tool(t, program),
		"-x=mir", "-mtriple=amdgcn", "-mcpu="+m.Target, "-start-before="+firstPass)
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
	for i, k := range lastPasses(t, m, bodies) {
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

// Each pair is given to llc for each chip. The lint has to find nothing in what comes
// back, and to miss every s_nop that llc has put in.
func TestEachHazardIsWhereLLVMPutsANop(t *testing.T) {
	const (
		readLane  = "$sgpr4 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec / "
		compare   = "V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec / "
		setM0     = "$m0 = S_MOV_B32 0 / "
		setV1     = "$vgpr1 = V_MOV_B32_e32 0, implicit $exec"
		setMode   = "S_SETREG_B32 $sgpr0, 1, implicit-def $mode, implicit $mode / "
		shift     = "$vgpr2 = V_MOV_B32_dpp $vgpr2, $vgpr1, 273, 15, 15, 0, implicit $exec"
		buffer    = "$sgpr4_sgpr5_sgpr6_sgpr7"
		data      = "$vgpr0_vgpr1_vgpr2_vgpr3"
		flatTail  = ", 0, 0, implicit $exec, implicit $flat_scr"
		loadV1    = "$vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, " + buffer + ", 0, 0, 0, 0, implicit $exec"
		anyChip   = "pitcairn hawaii fiji vega64"
		fromGFX7  = "hawaii fiji vega64"
		fromGFX8  = "fiji vega64"
		onlyGFX6  = "pitcairn"
		onlyGFX9  = "vega64"
		noneAtAll = ""
	)
	pairs := []struct{ body, runsOn, hazardOn string }{
		{readLane + "$sgpr8 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0", anyChip, onlyGFX6},
		{"$sgpr4 = S_MOV_B32 0 / $sgpr8 = S_BUFFER_LOAD_DWORD_IMM " + buffer + ", 0, 0", anyChip, onlyGFX6},
		{compare + "$vgpr0 = V_DIV_FMAS_F32_e64 0, $vgpr1, 0, $vgpr2, 0, $vgpr3, 0, 0, implicit $mode, implicit $vcc, implicit $exec", anyChip, anyChip},
		{readLane + "$sgpr8 = V_READLANE_B32 $vgpr0, $sgpr4", anyChip, anyChip},
		{setMode + "$sgpr8 = S_GETREG_B32 1, implicit $mode", anyChip, anyChip},
		{setMode + "S_SETREG_B32 $sgpr1, 1, implicit-def $mode, implicit $mode", anyChip, anyChip},
		{"S_SETREG_B32 $sgpr0, 3, implicit-def $mode, implicit $mode / S_RFE_B64 $sgpr2_sgpr3", anyChip, fromGFX8},
		{readLane + loadV1, anyChip, fromGFX8},
		{readLane + "$vgpr1 = GLOBAL_LOAD_DWORD_SADDR $sgpr4_sgpr5, $vgpr0, 0, 0, implicit $exec", onlyGFX9, onlyGFX9},
		{setM0 + "S_SENDMSG 1, implicit $exec, implicit $m0", anyChip, fromGFX8},
		{setM0 + "S_TTRACEDATA implicit $m0", anyChip, fromGFX8},
		{setM0 + "DS_WRITE_B32 $vgpr0, $vgpr1, 0, 1, implicit $m0, implicit $exec", anyChip, fromGFX8},
		{setM0 + "$sgpr8 = S_MOVRELS_B32 $sgpr0, implicit $m0", anyChip, onlyGFX9},
		{setM0 + "$vgpr1 = V_INTERP_P1_F32 $vgpr0, 0, 0, implicit $mode, implicit $m0, implicit $exec", anyChip, onlyGFX9},
		{setM0 + "$vgpr1 = DS_READ_ADDTID_B32 0, 0, implicit $m0, implicit $exec", onlyGFX9, onlyGFX9},
		{setM0 + "BUFFER_LOAD_DWORD_LDS_OFFSET " + buffer + ", 0, 0, 0, 0, implicit $exec, implicit $m0", anyChip, onlyGFX9},
		{setM0 + "$vgpr1 = V_MOV_B32_e32 $lds_direct, implicit $exec, implicit $m0", anyChip, onlyGFX9},
		{"BUFFER_STORE_DWORDX4_OFFSET " + data + ", " + buffer + ", 0, 0, 0, 0, implicit $exec / " + setV1, anyChip, fromGFX7},
		{"BUFFER_STORE_DWORDX4_OFFSET " + data + ", " + buffer + ", $sgpr8, 0, 0, 0, implicit $exec / " + setV1, anyChip, noneAtAll},
		{"FLAT_STORE_DWORDX4 $vgpr4_vgpr5, " + data + flatTail + " / " + setV1, fromGFX7, fromGFX7},
		{"FLAT_ATOMIC_CMPSWAP_X2 $vgpr4_vgpr5, " + data + flatTail + " / " + setV1, fromGFX7, fromGFX7},
		{setV1 + " / " + shift, fromGFX8, fromGFX8},
		{"V_CMPX_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit-def $exec, implicit $exec / " + shift, fromGFX8, fromGFX8},
		{"$sgpr8 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0 / $sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0", anyChip, onlyGFX9},
		{loadV1 + " / $vgpr0 = BUFFER_LOAD_DWORD_OFFSET " + buffer + ", 0, 0, 0, 0, implicit $exec", anyChip, onlyGFX9},
		{loadV1 + " / BUFFER_STORE_DWORD_OFFSET $vgpr2, " + buffer + ", 0, 0, 0, 0, implicit $exec", anyChip, onlyGFX9},
	}
	for _, chip := range strings.Fields(anyChip) {
		m := builtin(t, chip)
		var bodies []string
		var isHazard []bool
		for _, p := range pairs {
			if strings.Contains(p.runsOn, chip) {
				bodies, isHazard = append(bodies, p.body), append(isHazard, strings.Contains(p.hazardOn, chip))
			}
		}
		for i, k := range lastPasses(t, m, bodies) {
			k.Module.XNACK = kernel.On // llc makes code for either setting where a chip has two
			if hazards := findSpacing(flow.New(k), hazardRules, m).hazards; len(hazards) > 0 {
				t.Errorf("%s: a false alarm in %s", chip, bodies[i])
			}
			nop := slices.IndexFunc(k.Code, func(in kernel.Instruction) bool { return in.Op.Has(isa.Nop) })
			if nop >= 0 != isHazard[i] {
				t.Errorf("%s: llc's s_nop is at %d in %s", chip, nop, bodies[i])
			} else if nop >= 0 {
				hazards := findSpacing(flow.New(without(t, k, nop)), hazardRules, m).hazards
				if len(hazards) != 1 || hazards[0].lacks() != k.Code[nop].WaitStates() {
					t.Errorf("%s: llc puts %s in %s, and the lint finds %+v", chip, k.Code[nop].Text, bodies[i], hazards)
				}
			}
		}
	}
}
