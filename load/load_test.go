package load_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func loadText(text string) (*kernel.Module, error) {
	return load.Bytes("t.s", []byte(text), load.Options{})
}

func mustLoadText(t *testing.T, text string) *kernel.Module {
	t.Helper()
	m, err := loadText(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// code prints a module's instructions, with "|" between kernels.
func code(m *kernel.Module) string {
	var kernels []string
	for _, k := range m.Kernels {
		var lines []string
		for _, in := range k.Code {
			lines = append(lines, in.String())
		}
		kernels = append(kernels, strings.Join(lines, "; "))
	}
	return strings.Join(kernels, " | ")
}

// samples are one kernel in each dialect.
var samples = []string{"amd.isa", "bare.s", "clrx.s", "llvm.s", "mesa.txt", "multi2c.s", "pyramid.txt"}

func TestSamplesGiveOneKernel(t *testing.T) {
	for _, name := range samples {
		m := mustLoad(t, filepath.Join("testdata", name))
		k := m.Kernels[0]
		expect(t, "dialect", m.Dialect, strings.TrimSuffix(name, filepath.Ext(name)))
		expect(t, name, fmt.Sprint(len(m.Kernels), len(k.Code), k.Code[0].Imm, k.Code[3].Imm, k.Code[3].Target, k.Code[4].Offset), "1 5 4 -3 1 16")
		expect(t, name, k.Code[2].String(), "v_mul_f32_e32 v1, s4, v1")
		if m.Dialect != "bare" && m.Dialect != "pyramid" {
			expect(t, name, fmt.Sprint(k.Declared.VGPRs, k.Declared.SGPRs, k.Declared.LDSBytes), "3 10 512")
		}
	}
}

func TestTextMeans(t *testing.T) {
	for text, plain := range map[string]string{
		"s_nop 1\n.p2align 4\nl: s_branch l":                                                      "s_nop 1\ns_nop 0\ns_nop 0\ns_nop 0\nl: s_branch l",
		".long 0x7e0002ff\n.long 0x12345\ns_endpgm":                                               "v_mov_b32 v0, 0x12345\ns_endpgm",
		"s_mov_b32 s0, N\n.set N, 1000":                                                           "s_mov_b32 s0, 1000",
		"s_nop 1\n/*\ns_nop 2\n*/\ns_nop /* x */ 3 ; deadbeef":                                    "s_nop 1\ns_nop 3",
		"s_waitcnt is where it stalls.\ns_nop 1\nAny ideas?":                                      "s_nop 1",
		"s_nop 1 // 00000000: BF800002":                                                           "s_nop 2",
		"v_mov_b32 FIXME // 00000000: 7E000280":                                                   "v_mov_b32 v0, 0",
		".gpu Tahiti\ns_nop 1; s_nop 2 # two":                                                     "s_nop 1\ns_nop 2",
		"s_endpgm\nl: .long 0xbf800001\ns_branch l":                                               "s_endpgm\nl: s_nop 1\ns_branch l",
		"s_endpgm\ntable: .long 1, 2":                                                             "s_endpgm",
		"int x;\n// s_nop 1\n// s_endpgm\nint y;":                                                 "s_nop 1\ns_endpgm",
		"int x;\n/*\n * s_nop 1\n * s_endpgm\n */":                                                "s_nop 1\ns_endpgm",
		"image_load v0, v[0:3], s[0:7] unorm":                                                     "image_load v0, v[0:3], s[0:7] dmask:1 unorm",
		"S_NOP(1)\nDS_WRITE_B32 v6, v2[16]\nDS_READ_B32 v1, DS[v2+4]":                             "s_nop 0\nds_write_b32 v2, v6 offset:16\nds_read_b32 v1, v2 offset:4",
		"DS_READ2_B32 v0[2], DS[v2+4] DS[v2+8]":                                                   "ds_read2_b32 v[0:1], v2 offset0:1 offset1:2",
		"S_NOP(2)\nV_MADAK_F32 v0= v1*v2 + 3.500000":                                              "s_nop 1\nv_madak_f32 v0, v1, v2, 3.5",
		"S_NOP(1)\nV_ADD_I32 (v0,s4), v1, v2\nV_ADDC_U32 v0, v1, v2":                              "s_nop 0\nv_add_i32 v0, s[4:5], v1, v2\nv_addc_u32 v0, vcc, v1, v2, vcc",
		"S_NOP(1)\nV_MUL_F32 v0, -|v1|, v2 OMOD(1)CLAMP":                                          "s_nop 0\nv_mul_f32 v0, -|v1|, v2 clamp mul:2",
		"BUFFER_LOAD_DWORD v0, s4[4] [s1+v2+v1*STRIDE] GLC":                                       "buffer_load_dword v0, v[1:2], s[4:7], s1 idxen offen glc",
		"IMAGE_SAMPLE(RG) v2[2], v0, T:s12[8], S: s4[4]":                                          "image_sample v[2:3], v0, s[12:19], s[4:7] dmask:3",
		"S_NOP(1)\nV_MOVRELD v[M0+v4] = v[v1]\nS_SENDMSG GS:  EMIT":                               "s_nop 0\nv_movreld_b32 v4, v1\ns_sendmsg 0x22",
		"Shader main disassembly:\nBB0_0:\ns_nop 1\nShader epilog disassembly:\nBB0_0:\ns_endpgm": "s_nop 1\ns_endpgm",
	} {
		if m, err := loadText(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else {
			expect(t, text, code(m), code(mustLoadText(t, plain)))
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"v_mull_f32 v0, v1, v2\ns_endpgm":                       "t.s:1:1: error",
		"v_mull_f32 v0, v1, v2":                                 "v_mul_f32",
		"s_nop 0\ns_endpg":                                      "t.s:2:1: error",
		"s_nop 0\nsendpgm":                                      "t.s:2:1: error",
		"mov v0, v1\ns_nop 0":                                   "t.s:1:1: error",
		"> s_nop 0\n> v_mov_b32 v0, vv1":                        "t.s:2:17: error",
		"s_nop 0\nwhat is this\ns_nop 0":                        "t.s:2:1: error: this line is not",
		"s_nop 0\n#ifdef X\ns_nop 1\n#endif":                    "preprocessor",
		"s_nop 0\n.frobnicate\ns_nop 0":                         "unknown directive",
		"s_nop 0\n.incbin \"x\"":                                "llvm-mc",
		"s_branch nowhere":                                      "nowhere is not defined",
		"a: s_nop 0\ns_nop 0\na: s_nop 0":                       "already defined",
		"s_nop 0\n.long 0xffffffff":                             "no instruction",
		"s_nop 0\n; GCNCA-END x":                                "no region named x",
		"s_nop 0\n; GCNCA-BEGN x":                               "unknown marker",
		"s_nop 0\nflat_load_dword v0, v[0:1]":                   "this is gfx7 code",
		".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\ns_nop 0": "this is gfx90a code",
		"s_nop 0\n.data\n.zero 2000000000":                      "limit",
		"s_nop 0 ;" + strings.Repeat("x", 1<<20):                "limit",
		strings.Repeat("; GCNCA-BEGIN\n", 65) + "s_nop 0":       "limit",
		strings.Repeat("v_mov_b32 v0\n", 100):                   "only the first 20",
		"s_nop 0\nv_mov_b32 v0, \x07":                           "v0, \ufffd",
	} {
		if _, err := loadText(text); err == nil || errors.Is(err, load.ErrNoCode) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestSourceCodeHoldsNoListing(t *testing.T) {
	for _, text := range []string{
		"", "Dear all,\nhello.", "void main() {\n v_color = exp(x);\n s_data[0] = 1;\n exp (v0, v1);\n}",
		"kernel void f() {\n __asm(\"s_nop 0\\n\"\n \"v_mov_b32 v0, v1\\n\"\n \"s_nop 0\");\n}", "/* one\n v_mac_f32 v0, v1, v2\n*/\nint x;",
	} {
		if _, err := loadText(text); !errors.Is(err, load.ErrNoCode) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestMarks(t *testing.T) {
	const n = "s_nop 0\n"
	for text, want := range map[string]string{
		"; GCNCA-BEGIN a\n" + n + "# GCNCA-BEGIN b\n" + n + "// GCNCA-END a\n" + n + "; GCNCA-END\n" + n:      "[{a 0 2} {b 1 3}]",
		n + "# LLVM-MCA-BEGIN\n" + n + "# LLVM-MCA-END\n; GCNCA-BEGIN\n" + n:                                  "[{mark1 1 2} {mark2 2 3}]",
		strings.Repeat("; GCNCA-BEGIN a\n"+n+"; GCNCA-END a\n", 2):                                            "[{a 0 1} {a#2 1 2}]",
		n + "s_nop 0 ; GCNCA-BEGIN a\ns_nop 0 ; GCNCA-END a\n" + n:                                            "[{a 1 3}]",
		"; put GCNCA-BEGIN before it\n; GCNCA-BEGIN\n; GCNCA-END\n" + n:                                       "[]",
		n + "s_nop 0x4d40\ns_nop 48\n" + n + "s_nop 0x4d50\ns_nop 48\n; GCNCA-BEGIN z\n" + n + ";GCNCA-END\n": "[{mark3 1 2} {z 2 3}]",
	} {
		expect(t, text, fmt.Sprint(mustLoadText(t, text).Kernels[0].Marks), want)
	}
}

func TestIndexesFollowARemovedMark(t *testing.T) {
	k := mustLoadText(t, ".file 1 \"a.cl\"\ns_nop 0x4d40\ns_nop 0\n.loc 1 7 0\nl: ; GCNCA-TRIPS 16\ns_nop 1\ns_cbranch_scc0 l").Kernels[0]
	expect(t, "indexes", fmt.Sprint(k.Code[1].Target, k.Code[0].Offset, k.Labels, k.Hints, k.Sources), "0 8 [{l 0}] [{TRIPS 16 0 5}] [{0 a.cl 7}]")
}

func TestCallsAndAddresses(t *testing.T) {
	m := mustLoadText(t, `
.type f,@function
f: s_setpc_b64 s[30:31]
.type k,@function
k: s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@gotpcrel32@lo+4
	s_load_dwordx2 s[4:5], s[4:5], 0
	v_writelane_b32 v1, s4, 3
	buffer_store_dword v1, off, s[0:3], s33 offset:8
	buffer_load_dword v2, off, s[0:3], s33 offset:8
	v_readlane_b32 s6, v2, 3
	s_swappc_b64 s[30:31], s[6:7]
	s_cbranch_scc0 either
	s_mov_b32 s6, g@abs32@lo
	s_swappc_b64 s[30:31], s[6:7]
either: s_swappc_b64 s[30:31], s[6:7]
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_mov_b32 s0, table@abs32@lo
	s_endpgm
.section .rodata
.long 1
table: .byte 2`)
	k := m.Kernels[1]
	expect(t, "callees", fmt.Sprintf("%q %q %q", k.Calls[0].Symbol, k.Calls[1].Symbol, k.Calls[2].Symbol), `"f" "g" ""`)
	expect(t, "stage", m.Kernels[0].Stage, kernel.Function)
	expect(t, "upper half of a negative distance", k.Code[12].Literal, 0xffffffff)
	expect(t, "table", m.Data[0].Bytes[uint64(k.Code[13].Literal)-m.Data[0].Address], 2)
}

func FuzzBytes(f *testing.F) {
	for _, name := range samples {
		f.Add([]byte(readFile(f, filepath.Join("testdata", name))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := load.Bytes("fuzz.s", data, load.Options{})
		if err != nil {
			if _, ok := errors.AsType[*kernel.Error](err); !ok || strings.Contains(err.Error(), "\x1b") {
				t.Fatalf("unplaced or unsafe error %q", err)
			}
			return
		}
		for _, k := range m.Kernels {
			if len(k.Code) == 0 || len(k.Blocks) == 0 || k.Name == "" {
				t.Fatalf("incomplete kernel %+v", k)
			}
		}
	})
}

func BenchmarkListing(b *testing.B) {
	const body = "\tv_mul_f32_e32 v1, s4, v1\n\tv_add_i32_e32 v2, vcc, 16, v2\n\tbuffer_load_dword v3, v2, s[4:7], 0 offen\n\ts_waitcnt vmcnt(0)\n\ts_add_u32 s0, s0, 1\n"
	for _, count := range []int{1000, 100_000, 1_000_000} {
		data := []byte(strings.Repeat(body, count/5))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := load.Bytes("b.s", data, load.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/instruction")
		})
	}
}
