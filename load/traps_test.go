package load_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/load"
)

func TestDoubtfulLinesAreWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		"s_nop 1\ns_waitcnt vmcnt zero":                       "[ignored-text 2]",
		"s_nop 1\nmymacro 1, 2":                               "[ignored-text 2]",
		"flush v0\ns_nop 1":                                   "[ignored-text 1]",
		"s_nop 1\ns_nop 1\n+ s_endpgm":                        "[ignored-text 3]",
		"Hello all,\ns_nop 1\nIt takes 3, or 4 s.":            "[]",
		"s_nop 1\nbuffer_load_dwordx3 v[0:2], off, s[0:3], 0": "[not-on-chip 2]",
		"v_mov_b32 v0, 1.0 ; 3F800000\nv_mov_b32 v0, 2.0 ; 40000000\ns_mov_b32 s0, 4.0 ; 40800000": "[]",
	} {
		m := mustLoadText(t, text)
		got := []string{}
		for _, d := range slices.Concat(m.Diagnostics, m.Kernels[0].Diagnostics) {
			got = append(got, fmt.Sprint(d.Code, " ", d.Line))
		}
		expect(t, text, fmt.Sprint(got), want)
	}
}

func TestLaterCodeWithNoTargetIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"s_mov_b32 s0, s1 ; BE800001\nv_add_f32 v0, v1, v2 ; 02000501\nv_mul_f32 v0, v1, v2 ; 0A000501\ns_endpgm ; BF810000": "gfx8 or later",
		strings.Repeat("v_mul_f32 v0, v1, v2 ; encoding: [0x01,0x05,0x00,0x0a]\n", 3):                                        "gfx8 or later",
		"v_add_co_u32 v0, vcc, v1, v2": "gfx6 calls it v_add_i32",
		"BFA10001 BF810000":            "gfx10 or later",
		"BF800000 BFB00000":            "gfx11 or later",
		"C400180F 03020100 BF810000":   "gfx8 or gfx9",
		"s_nop 0\n.error \"no\"":       "stops the assembler",
	} {
		if _, err := loadText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// Newer versions of LLVM write such expressions for a kernel that calls unknown code.
func TestResourcesThatNameLaterSymbols(t *testing.T) {
	d := mustLoadText(t, `.section .AMDGPU.config
.long 47176
.long (alignto(max(totalnumvgprs(0, k.num_vgpr), 1), 4)/4-1)|((alignto(40+extrasgprs(k.uses_vcc, 0, 0), 8)/8-1)<<6)
.text
.type k,@function
k: s_endpgm
.set k.num_vgpr, max(5, most)
.set k.uses_vcc, or(0, 1)
; NumVgprs: k.num_vgpr
.set most, 41`).Kernels[0].Declared
	expect(t, "registers", fmt.Sprint(d.VGPRs, d.AllocatedVGPRs, d.AllocatedSGPRs), "41 44 48")
}

func TestLDSVariablesFollowWhatIsDeclared(t *testing.T) {
	m := mustLoadText(t, `v_mov_b32 v0, open@abs32@lo
v_mov_b32 v0, a@abs32@lo
v_mov_b32 v0, b@abs32@lo+4
v_mov_b32 v0, a@abs32@lo
; LDSByteSize: 100
.amdgpu_lds open, 0, 4
.amdgpu_lds unused, 64, 4
.amdgpu_lds a, 200, 4
.amdgpu_lds b, 16, 256`)
	k := m.Kernels[0]
	expect(t, "layout", fmt.Sprint(k.Code[0].Literal, k.Code[1].Literal, k.Code[2].Literal, k.Code[3].Literal, k.Declared.LDSBytes), "528 100 516 100 528")
}

func TestUndefinedExportChannels(t *testing.T) {
	const export = "exp mrt0 v0, v128, v128, v1 done"
	expect(t, "unwritten", code(mustLoadText(t, export)), "exp mrt0 v0, off, off, v1 done")
	expect(t, "as words", code(mustLoadText(t, "F800080F 01808000")), "exp mrt0 v0, off, off, v1 done")
	expect(t, "written", code(mustLoadText(t, "ds_read_b64 v[127:128], v0\n"+export)), "ds_read_b64 v[127:128], v0; "+export)
}

func TestRadeonsiStatistics(t *testing.T) {
	d := mustLoadText(t, "Compute Shader:\nShader main disassembly:\ns_endpgm ; BF810000\n\n*** SHADER STATS ***\n"+
		"SGPRS: 24\nVGPRS: 12\nSpilled SGPRs: 1\nLDS: 3 blocks\nScratch: 1024 bytes per wave\n****").Kernels[0].Declared
	expect(t, "statistics", fmt.Sprint(d.SGPRs, d.VGPRs, d.SpilledSGPRs, d.LDSBytes, d.ScratchBytes), "24 12 1 768 16")
}

func TestDumpsAsPeoplePasteThem(t *testing.T) {
	const line = "00000000: 0103 007e 0000 81bf  ...~....\n"
	for _, text := range []string{
		"0103007e 000081bf",
		"\x1b[32m" + line + "\x1b[0m",
		"> " + line,
		"$ xxd k.bin\n" + line,
		"Why is this slow?\n```\n" + line + "```\nThanks.\n",
		"\nHex dump of section '.text':\n  0x00000000 0103007e 000081bf                   ...~....\n\n",
	} {
		expect(t, text, code(mustLoadText(t, text)), "v_mov_b32_e32 v0, v1; s_endpgm")
	}
}

func TestLimits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.s")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, load.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := load.File(path, load.Options{}); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("a large file gives %v", err)
	}
	if testing.Short() {
		return
	}
	data := bytes.Repeat([]byte{1, 0, 0x80, 0xbf}, 4_000_001)
	if _, err := load.Bytes("many.bin", data, load.Options{}); err == nil || !strings.Contains(err.Error(), "limit of 4000000 instructions") {
		t.Errorf("too many instructions give %v", err)
	}
}

// Computed afresh at each use, these symbols would take 2^60 steps.
func TestChainOfDoublingSymbols(t *testing.T) {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, ".set a%d, a%d|a%d\n", i, i+1, i+1)
	}
	k := mustLoadText(t, text.String()+".set a60, end-start\nstart: s_mov_b32 s0, a0\nend: s_endpgm").Kernels[0]
	expect(t, "distance", k.Code[0].Literal, 8)
}
