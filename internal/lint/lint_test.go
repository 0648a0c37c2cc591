package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

func pitcairn(tb testing.TB) *machines.Machine {
	tb.Helper()
	return builtin(tb, "pitcairn")
}

func builtin(tb testing.TB, name string) *machines.Machine {
	tb.Helper()
	m, err := machines.Builtin(name)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func check(k *kernel.Kernel, m *machines.Machine) Report {
	code := flow.New(k)
	return Check(code, code.Waits(Limits(m)), nil, m, false)
}

// expand writes out the memory operations of the cases below.
var expand = strings.NewReplacer(
	"load1", "buffer_load_dword v1, off, s[0:3], 0", "load2", "buffer_load_dword v2, off, s[0:3], 0",
	"store1", "buffer_store_dword v1, off, s[0:3], 0", "lds1", "ds_read_b32 v1, v0", "scalar", "s_load_dword s4, s[0:1], 0",
	"use1", "v_mov_b32 v8, v1", "use2", "v_mov_b32 v8, v2", "set1", "v_mov_b32 v1, 0", "work", "v_mov_b32 v9, 0").Replace

func TestDiagnostics(t *testing.T) {
	m := pitcairn(t)
	for code, want := range map[string]string{
		"load1 / load2 / use1":                                                           "3: v1 is read while the buffer_load_dword on line 1 may still be loading it; put s_waitcnt vmcnt(1) before",
		"load1 / load2 / s_waitcnt vmcnt(1) / use1":                                      "",
		"load1 / load1":                                                                  "",
		"load1 / lds1":                                                                   "2: v1 is overwritten",
		"load1" + strings.Repeat(" / load2", 14) + " / use1":                             "vmcnt(14)",
		"load1" + strings.Repeat(" / load2", 15) + " / use1":                             "",
		"store1 / use1 / set1":                                                           "3: v1 is overwritten while the buffer_store_dword on line 1 may not have read it yet; put s_waitcnt expcnt(0)",
		"store1 / s_waitcnt vmcnt(0) / set1":                                             "",
		"scalar / lds1 / s_waitcnt lgkmcnt(1) / v_mov_b32 v2, s4":                        "lgkmcnt(0)",
		"exp mrt0 v0, v0, v0, v0 / s_mov_b64 exec, 0":                                    "expcnt(0)",
		"a: / use1 / load1 / s_cbranch_scc0 a":                                           "2: v1 is read",
		"s_and_saveexec_b64 s[8:9], vcc / load1 / s_andn2_b64 exec, s[8:9], exec / set1": "",
		"s_and_saveexec_b64 s[8:9], vcc / load1 / s_mov_b64 exec, s[8:9] / set1":         "4: v1 is overwritten",
		"ds_write_b32 v1, v2 gds / set1":                                                 "expcnt(0)",
		"ds_write_b32 v1, v2 gds / s_mov_b64 exec, 0":                                    "expcnt(0)",

		"load2 / s_mov_b32 m0, 1 / v_movrels_b32 v8, v1":                                           "3: v2 is read",
		"load2 / s_movk_i32 m0, 2 / v_movreld_b32 v0, v8":                                          "3: v2 is overwritten",
		"load1 / s_mov_b32 m0, 1 / v_movrelsd_b32 v1, v1 / work":                                   "",
		"scalar / s_mov_b32 m0, 2 / s_movrels_b64 s[8:9], s[2:3]":                                  "3: s4 is read",
		"load1 / s_mov_b32 m0, s9 / v_movrels_b32 v8, v1":                                          "3: v1 may be read",
		"scalar / s_mov_b32 m0, s9 / s_movreld_b32 s4, 0":                                          "3: s4 may be overwritten",
		"load2 / s_mov_b32 m0, s9 / v_movrels_b32 v8, v1":                                          "",
		"load1 / s_mov_b32 m0, 1 / s_cbranch_scc0 a / s_mov_b32 m0, 0 / a: / v_movrels_b32 v8, v1": "v1 may be read",

		"v_readfirstlane_b32 s0, v0 / work / scalar":                                "3: s_load_dword needs 4 wait states after the v_readfirstlane_b32 on line 1 writes s0, and has 1; put s_nop 2",
		"v_readfirstlane_b32 s0, v0 / s_nop 2 / work / scalar":                      "",
		"v_readfirstlane_b32 s0, v0 / s_mov_b32 s0, 0 / scalar":                     "",
		"a: / scalar / s_waitcnt 0 / v_readfirstlane_b32 s0, v0 / s_cbranch_scc0 a": "and has 1",
		"s_mov_b32 s3, 0 / s_buffer_load_dword s4, s[0:3], 0":                       "s_nop 3",
		"v_cmp_lt_f32 vcc, v0, v1 / v_div_fmas_f32 v0, v1, v2, v3":                  "s_nop 3",
		"v_readfirstlane_b32 s0, v0 / v_readlane_b32 s1, v0, s0":                    "s_nop 3",
		"v_cmp_lt_f32 vcc, v0, v1 / v_mov_b32 v0, vccz":                             "s_nop 4",
		"s_setreg_b32 hwreg(1, 0, 4), s0 / s_getreg_b32 s0, hwreg(1)":               "s_nop 1",
		"s_setreg_b32 hwreg(1, 0, 4), s0 / s_getreg_b32 s0, hwreg(2)":               "",
		"s_setreg_b32 hwreg(1, 28, 1), s0 / work":                                   "s_nop 1",
		"v_interp_p1_f32 v1, v0, attr0.x / v_readfirstlane_b32 s0, v1":              "s_nop 0",

		strings.Repeat("work / ", 8192):                                "",
		strings.Repeat("work / ", 8193):                                "the code is 32772 bytes",
		"a: / " + strings.Repeat("work / ", 8192) + "s_cbranch_scc0 a": "loop a is 32772 bytes",
	} {
		requireDiagnostic(t, codetest.Load(t, expand(code)), m, code, want)
	}
}

// requireDiagnostic wants one diagnostic that holds some words, or none if they are "".
func requireDiagnostic(t *testing.T, k *kernel.Kernel, m *machines.Machine, code, want string) {
	t.Helper()
	var got string
	for _, d := range check(k, m).Diagnostics {
		got += fmt.Sprintf("%d: %s\n", d.Line, d.Message)
	}
	if !strings.Contains(got, want) || strings.Count(got, "\n") != min(len(want), 1) {
		t.Errorf("%.100s\n got %swant %s", code, got, want)
	}
}

func TestScratch(t *testing.T) {
	k := codetest.Load(t, "s_endpgm")
	k.Declared = kernel.Resources{ScratchBytes: 16, SpilledVGPRs: 1}
	if d := check(k, pitcairn(t)).Diagnostics; len(d) != 1 || d[0].Code != diag.Scratch.String() || !strings.Contains(d[0].Message, "16 bytes of scratch memory for each lane and spills 1 VGPR;") {
		t.Errorf("got %v", d)
	}
}

func TestEdits(t *testing.T) {
	m := pitcairn(t)
	for code, want := range map[string]string{
		"load1 / s_waitcnt vmcnt(0) / use1":                                             "",
		"load1 / load2 / s_waitcnt vmcnt(0) / use1 / s_waitcnt vmcnt(0) / use2":         "3: loosen this wait to s_waitcnt vmcnt(1);5: remove this wait: nothing needs it;",
		"load1 / s_waitcnt vmcnt(0) / work / use1":                                      "2: move this wait down to before line 4;",
		"load1 / s_waitcnt vmcnt(0) / load2 / use1":                                     "2: move this wait down to before line 4, as s_waitcnt vmcnt(1);",
		"load1 / s_waitcnt vmcnt(0) / work":                                             "2: remove this wait: nothing needs it;",
		"store1 / s_waitcnt vmcnt(0) / work / s_barrier":                                "",
		"store1 / s_waitcnt vmcnt(0) / work / load2":                                    "",
		"load1 / s_waitcnt vmcnt(0) / buffer_wbinvl1 / use1":                            "",
		"store1 / s_waitcnt vmcnt(0) / s_waitcnt vmcnt(0) / work / load2":               "",
		"scalar / s_load_dword s5, s[0:1], 1 / s_waitcnt lgkmcnt(1) / s_mov_b32 s6, s4": "",
		"work / s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0) / load1":                        "",
		"s_waitcnt vmcnt(0) / s_barrier":                                                "",
		"scalar / s_waitcnt lgkmcnt(0) / s_cbranch_vccz a / a: / work":                  "",
		"v_readfirstlane_b32 s0, v0 / s_nop 2 / s_waitcnt vmcnt(0) / scalar":            "",

		"scalar / compare / drain / repair / v_mov_b32 v1, s4 / vote":                                  "",
		"scalar / drain / work / compare / v_mov_b32 v1, s4 / vote":                                    "2: move this wait down to before line 4;",
		"scalar / drain / compare / v_mov_b32 v1, s4 / compare / vote":                                 "2: move this wait down to before line 4;",
		"scalar / drain / s_nop 7 / compare / v_mov_b32 v1, s4 / s_nop 7 / s_setpc_b64 s[30:31]":       "2: move this wait down to before line 4;",
		"lds1 / drain / load2 / use1":                                                                  "",
		"load2 / s_waitcnt vmcnt(0) / s_mov_b32 m0, s9 / v_movrels_b32 v8, v1 / use2":                  "2: move this wait down to before line 4;",
		"load1 / s_waitcnt vmcnt(0) / image_sample v1, v[2:3], s[0:7], s[8:11] dmask:1":                "",
		"lds1 / ds_write_b32 v0, v2 / drain / v_mov_b32 v2, lds_direct / use1":                         "",
		"load1 / s_waitcnt vmcnt(0) / s_setvskip 1, 0 / load2 / s_setvskip 0, 0 / use1":                "",
		"s_getpc_b64 s[4:5] / s_waitcnt vmcnt(0) / s_add_u32 s4, s4, 64":                               "",
		"v_readfirstlane_b32 s0, v0 / s_nop 3 / s_waitcnt lgkmcnt(0) / load1":                          "",
		"v_readfirstlane_b32 s0, v0 / s_nop 4 / s_waitcnt lgkmcnt(0) / load1":                          "3: remove this wait: nothing needs it;",
		"v_readfirstlane_b32 s0, v0 / drain / s_branch a / load1 / a: / s_swappc_b64 s[30:31], s[8:9]": "",
	} {
		requireEdits(t, codetest.Load(t, expand(expandVCC(code))+" / s_endpgm"), m, code, want)
	}
}

func requireEdits(t *testing.T, k *kernel.Kernel, m *machines.Machine, code, want string) {
	t.Helper()
	var got string
	for _, e := range check(k, m).Edits {
		got += fmt.Sprintf("%d: %s;", k.Code[e.Index].Line, e.Describe(k))
	}
	if got != want {
		t.Errorf("%s\n got %s\nwant %s", code, got, want)
	}
}

// requireSafe fails if an edit gives some operation a conflict that it did not have.
func requireSafe(t *testing.T, k *kernel.Kernel, e *Edit, m *machines.Machine, source string) {
	t.Helper()
	had := map[int32]bool{}
	for _, c := range flow.New(k).Waits(Limits(m)).Conflicts {
		had[k.Code[c.Pending.Op].Line] = true
	}
	edited, err := e.Apply(k)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range flow.New(edited).Waits(Limits(m)).Conflicts {
		if !had[edited.Code[c.Pending.Op].Line] {
			t.Fatalf("line %d: %s: line %d now lacks a wait\n%s", k.Code[e.Index].Line, e.Describe(k), edited.Code[c.Index].Line, source)
		}
	}
}

func TestEditsCauseNoMissingWait(t *testing.T) {
	m, kinds := pitcairn(t), map[EditKind]int{}
	for seed := range uint64(testenv.Trials(3000)) {
		text := codetest.Random(seed, seed%3 == 0)
		k := codetest.Load(t, text)
		for _, e := range check(k, m).Edits {
			kinds[e.Kind]++
			requireSafe(t, k, &e, m, text)
		}
	}
	if min(kinds[Remove], kinds[Loosen], kinds[Move]) < testenv.Trials(20) {
		t.Errorf("too few edits were tried: %v", kinds)
	}
}

func BenchmarkDefaultFacts(b *testing.B) {
	m := pitcairn(b)
	for _, shape := range codetest.Shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				k := codetest.Scaled(b, shape, n)
				b.ReportAllocs()
				for b.Loop() {
					code := flow.New(k)
					code.Liveness()
					Check(code, code.Waits(Limits(m)), nil, m, false)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(k.Code)), "ns/inst")
			})
		}
	}
}

func TestEditsFitTheTextOfMacros(t *testing.T) {
	for code, want := range map[string]string{
		".macro m / s_waitcnt vmcnt(0) / .endm / m / load1 / m / use1":            "",
		".macro m / load2 / use1 / .endm / load1 / s_waitcnt vmcnt(0) / work / m": "6: move this wait down to before line 8;",
	} {
		module, err := load.Bytes("macros.s", []byte(strings.ReplaceAll(expand(code)+" / s_endpgm", " / ", "\n")), load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		requireEdits(t, module.Kernels[0], pitcairn(t), code, want)
	}
}

func TestCompiledCodeIsNamedByItsSource(t *testing.T) {
	m := pitcairn(t)
	for _, c := range []struct{ listing, want string }{
		{".file 1 \"dir/blur.cl\"\n.loc 1 7 0\nload1\n.loc 1 9 0\nuse1\n", "the buffer_load_dword on blur.cl:7 "},
		{"load1\nuse1\n", "the buffer_load_dword on line 1 of the compiled listing "},
	} {
		module, err := load.Bytes("k.s", []byte(expand(c.listing)), load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		code := flow.New(module.Kernels[0])
		if got := Check(code, code.Waits(Limits(m)), nil, m, true).Diagnostics; len(got) != 1 || !strings.Contains(got[0].Message, c.want) {
			t.Errorf("want %q, got %v", c.want, got)
		}
	}
}

func TestACompilersWaitIsDescribedByItsSource(t *testing.T) {
	const listing = ".file 1 \"blur.cl\"\n.loc 1 7 0\nload1\ns_waitcnt vmcnt(0)\nwork\n.loc 1 9 0\nuse1\ns_endpgm\n"
	module, err := load.Bytes("k.s", []byte(expand(listing)), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	k := module.Kernels[0]
	if edits := check(k, pitcairn(t)).Edits; len(edits) != 1 || !strings.HasSuffix(edits[0].DescribeCompiled(k), "on blur.cl:9") {
		t.Errorf("got %+v", edits)
	}
}
