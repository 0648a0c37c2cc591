package lint

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

var expandMatrix = strings.NewReplacer(
	"product", "v_mfma_f32_32x32x8f16 a[0:15], v[2:3], v[4:5], a[0:15]", "another", "v_mfma_f32_32x32x8f16 a[16:31], v[2:3], v[4:5], a[16:31]",
	"single", "v_mfma_f32_32x32x2f32 a[0:15], v2, v4, a[0:15]", "take0", "v_accvgpr_read_b32 v8, a0", "take1", "v_accvgpr_read_b32 v8, a1").Replace

func onCDNA(t *testing.T, text string) (*kernel.Kernel, *machines.Machine) {
	t.Helper()
	chip, code, _ := strings.Cut(text, ": ")
	m := builtin(t, chip)
	return codetest.LoadAs(t, m.Arch, expand(expandFills(expandMatrix(code)))+" / s_endpgm"), m
}

func TestDiagnosticsOfCDNA(t *testing.T) {
	for code, want := range map[string]string{
		"mi100: product / take0":                                    "2: v_accvgpr_read_b32 needs 18 wait states after the v_mfma_f32_32x32x8f16 on line 1 writes a0, and has 0; put s_nop 15, and more",
		"mi300x: product / take0 / take1":                           "2: v_accvgpr_read_b32 needs 11 wait states",
		"mi355x: product / take0":                                   "needs 12 wait states",
		"mi300x: product / product":                                 "",
		"mi300x: product / single":                                  "needs 9 wait states",
		"mi300x: single / product":                                  "AMD's manual asks for 16, but LLVM",
		"mi300x: product / another / take0":                         "has 1, though a matrix instruction between them may hold the wave",
		"mi300x: a: / take0 / product / s_cbranch_scc0 a":           "2: v_accvgpr_read_b32 needs 11",
		"mi300x: product / s_cbranch_scc0 a / s_nop 9 / a: / take0": "has 1; put s_nop 9",

		"mi300x: product / s_nop 10 / take0":                               "",
		"mi300x: product / s_nop 15 / take0":                               "2: shorten this to s_nop 10: known hazards need only 11 of its 16",
		"mi300x: product / s_nop 7 / s_nop 7 / take0":                      "2: shorten this to s_nop 2",
		"mi300x: product / s_cbranch_scc0 a / work / a: / s_nop 9 / take0": "",
		"mi300x: product / s_nop 3 / work":                                 "2: remove this s_nop",
		"mi300x: product / s_nop 10 / s_setpc_b64 s[30:31]":                "",
		"mi300x: s_swappc_b64 s[30:31], s[4:5] / s_nop 15 / take0":         "",
		"vega64: s_nop 3": "",

		"mi300x: v_add_co_u32 v1, vcc, v1, v2 / v_addc_co_u32 v3, vcc, 0, v3, vcc": "LLVM leaves 2, but AMD's manual does not",
		"mi300x: v_cmp_eq_u32 vcc, 0, v1 / v_cndmask_b32 v3, v1, v2, vcc":          "needs 2 wait states",
		"mi300x: s_mov_b32 m0, 0 / fill / s_mov_b32 m0, 256 / fill":                "has 0 (as in 1 later pair); AMD's manual names only",
		"mi300x: " + strings.Repeat("s_mov_b32 m0, 0 / fill / ", 4) + "work":       "(as in 3 later pairs); LLVM leaves 1, but AMD's manual",
		"mi300x: s_mov_b32 m0, 0 / global_load_lds_dword v[2:3], off":              "has 0; put s_nop 0",
		"mi355x: global_load_lds_dwordx4 v[2:3], off / s_barrier / peek":           "3: LDS is read while the global_load_lds_dwordx4",
		"mi210: global_load_dwordx4 a[0:3], v[2:3], off / product":                 "a0 is read while",
	} {
		k, m := onCDNA(t, code)
		requireDiagnostic(t, k, m, code, want)
	}
}

func TestEditsOfCDNA(t *testing.T) {
	for code, want := range map[string]string{
		"mi300x: product / s_nop 9 / s_waitcnt expcnt(0) / take0":         "",
		"mi300x: product / s_nop 10 / s_waitcnt expcnt(0) / take0":        "3: remove this wait: nothing needs it;",
		"mi300x: global_load_lds_dword v[2:3], off / await / work / peek": "",
	} {
		k, m := onCDNA(t, code)
		requireEdits(t, k, m, code, want)
	}
}

// The second load is skipped only where the use is too.
func TestBranchesOnOneTestAgree(t *testing.T) {
	const around = "vega64: load1 / s_cmp_eq_u32 s8, 1 / s_cbranch_scc1 a / load2 / a: / %s b / s_waitcnt vmcnt(1) / use1 / b:"
	for test, want := range map[string]string{
		"s_cmp_eq_u32 s8, 1 / s_cbranch_scc1":                       "",
		"s_cmp_lg_u32 s8, 1 / s_cbranch_scc0":                       "",
		"s_cmp_le_u32 s8, 2 / s_cbranch_scc1":                       "",
		"s_cmp_lt_u32 s8, 1 / s_cbranch_scc1":                       "v1 is read",
		"s_cmp_eq_u32 s8, 1 / s_cbranch_scc0":                       "v1 is read",
		"s_cmp_eq_u32 s8, 2 / s_cbranch_scc1":                       "v1 is read",
		"s_cmp_eq_u32 s9, 1 / s_cbranch_scc1":                       "v1 is read",
		"s_mov_b32 s8, s9 / s_cmp_eq_u32 s8, 1 / s_cbranch_scc1":    "v1 is read",
		"s_cmp_eq_u32 s8, 1 / s_add_u32 s9, s9, 1 / s_cbranch_scc1": "v1 is read",
	} {
		k, m := onCDNA(t, fmt.Sprintf(around, test))
		requireDiagnostic(t, k, m, test, want)
	}
	const before = "vega64: s_cmp_eq_u32 s8, 0 / s_cbranch_scc1 a / %s / load1 / a: / s_cmp_eq_u32 s8, 0 / s_cbranch_scc0 b / set1 / b:"
	for between, want := range map[string]string{"work": "", "s_sub_u32 s8, s8, 1": "v1 is overwritten"} {
		k, m := onCDNA(t, fmt.Sprintf(before, between))
		requireDiagnostic(t, k, m, between, want)
	}
}

// Programs with s_nops to spare have no hazard after all the cuts, and one after any more.
func TestCutsOfNopsAreSafeAndWhole(t *testing.T) {
	forms := []string{"product", "another", "single", "take0", "work", "v_mov_b32 v2, 0", "v_rcp_f32 v9, v9", "s_cbranch_scc0 at%d"}
	isSafe := func(k *kernel.Kernel, m *machines.Machine) bool {
		found := findSpacing(flow.New(k), hazardRules, m)
		return len(found.hazards)+len(found.contested) == 0
	}
	tried := 0
	for seed := range uint64(testenv.Trials(60)) {
		const steps = 8
		r := rand.New(rand.NewPCG(seed, 5))
		var lines []string
		for i := range steps {
			form := strings.ReplaceAll(forms[r.IntN(len(forms))], "%d", fmt.Sprint(r.IntN(steps)))
			lines = append(lines, fmt.Sprintf("at%d:", i), form, "s_nop 15", "s_nop 3")
		}
		build := func(lines []string) (*kernel.Kernel, *machines.Machine) {
			return onCDNA(t, "mi300x: "+strings.Join(lines, " / "))
		}
		nop := func(states int) string {
			return map[bool]string{true: fmt.Sprint("s_nop ", states-1)}[states > 0]
		}
		k, m := build(lines)
		found := findSpacing(flow.New(k), hazardRules, m)
		wasPinned := map[int32]bool{} // where tight loops give too many paths
		for i := range k.Code {
			wasPinned[k.Code[i].Line] = found.spacers[i]
		}
		for _, long := range findLongNops(k, &found) {
			lines[k.Code[long.index].Line-1] = nop(long.enough)
		}
		if k, _ = build(lines); !isSafe(k, m) {
			t.Fatalf("the cuts leave a hazard:%s", listingOf(k))
		}
		for _, in := range k.Code {
			if shorter := slices.Clone(lines); strings.HasPrefix(in.Text, "s_nop") && !wasPinned[in.Line] {
				tried++
				if shorter[in.Line-1] = nop(in.WaitStates() - 1); isSafe(build(shorter)) {
					t.Fatalf("line %d can be cut further:%s", in.Line, listingOf(k))
				}
			}
		}
	}
	if tried < testenv.Trials(60) {
		t.Errorf("only %d s_nops were left to try", tried)
	}
}

func BenchmarkMatrixKernels(b *testing.B) {
	m := builtin(b, "mi300x")
	for name, unit := range map[string]string{
		"gemm":     "product / ds_read_b128 v[20:23], v9 / another / fill / v_add_u32 v9, v9, v10 / s_add_u32 s4, s4, 1 / s_waitcnt vmcnt(8) lgkmcnt(1) / s_nop 0",
		"branches": "product / " + strings.Repeat("s_cbranch_scc0 a#@ / s_nop 0 / a#@: / ", 16) + "take0",
	} {
		for _, n := range []int{5_000, 50_000} {
			var text strings.Builder
			for i := 0; i < n; i += strings.Count(unit, " / ") + 1 - strings.Count(unit, ":"+" / ") {
				body := strings.ReplaceAll(unit, "#", fmt.Sprint(i, "_"))
				for label := 0; strings.Contains(body, "@"); label++ {
					body = strings.Replace(body, "@", fmt.Sprint(label), 2)
				}
				text.WriteString(body + " / ")
			}
			k := codetest.LoadAs(b, m.Arch, expandFills(expandMatrix(text.String()))+"s_endpgm")
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					check(k, m)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(k.Code)), "ns/inst")
			})
		}
	}
}
