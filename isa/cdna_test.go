package isa

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// scaledSamples returns scaled products with random operands, and llvm-mc's bytes for them.
func scaledSamples(t *testing.T, random *rand.Rand, n int) []sample {
	t.Helper()
	registers := func(file, count int) string {
		first := 2 * random.IntN((NumVGPRs-count)/2+1)
		return fmt.Sprintf("%c[%d:%d]", "va"[file], first, first+count-1)
	}
	lines := make([]string, n)
	for i := range lines {
		shape, file, formats, widths := random.IntN(2), random.IntN(2), [2]int{random.IntN(5), random.IntN(5)}, [...]int{8, 8, 6, 6, 4}
		d := registers(file, 4<<(2*shape))
		c := [...]string{d, d, "0", "-4.0", "17"}[random.IntN(5)]
		if shape == 0 && random.IntN(2) == 0 {
			c = registers(file, 4)
		}
		lines[i] = fmt.Sprintf("v_mfma_scale_f32_%s_f8f6f4 %s, %s, %s, %s, v%d, v%d op_sel:[%d,%d,0] op_sel_hi:[%d,%d,0] cbsz:%d blgp:%d",
			[...]string{"16x16x128", "32x32x64"}[shape], d, registers(random.IntN(2), widths[formats[0]]), registers(random.IntN(2), widths[formats[1]]),
			c, random.IntN(NumVGPRs), random.IntN(NumVGPRs), random.IntN(2), random.IntN(2), random.IntN(2), random.IntN(2), formats[0], formats[1])
	}
	samples := make([]sample, n)
	for i, code := range llvmAssemble(t, GFX950, lines) {
		if samples[i] = (sample{lines[i], code}); len(code) != 16 {
			t.Fatalf("%s: llvm-mc gives %x", lines[i], code)
		}
	}
	return samples
}

func TestScaledProductsAgainstLLVM(t *testing.T) {
	for _, s := range scaledSamples(t, rand.New(rand.NewPCG(1, 3)), 1000) {
		checkExactWord(t, GFX950, s)
		if _, err := GFX950.Decode(s.code[:12]); !errors.Is(err, ErrTruncated) {
			t.Errorf("%s: three dwords give %v", s.text, err)
		}
	}
}

func TestMatrixDescriptions(t *testing.T) {
	for _, c := range []struct {
		arch       Arch
		text, want string
	}{
		{GFX908, "v_mfma_f32_32x32x2bf16 a[0:31], v0, a40, 0 cbsz:1 abid:1 blgp:2", "32x32x2 *2 bf16 bf16 f32 8192 gfx908 xdl [1 1 2]"},
		{GFX90A, "v_mfma_f32_32x32x4bf16 v[0:15], v0, v1, 0", "32x32x4 *1 bf16 bf16 f32 8192 gfx908 xdl [0 0 0]"},
		{GFX942, "v_mfma_f32_32x32x4bf16 v[0:31], v[0:1], v[2:3], 0", "32x32x4 *2 bf16 bf16 f32 16384 gfx90a xdl [0 0 0]"},
		{GFX90A, "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], 0 blgp:5", "4x4x4 *4 f64 f64 f64 512 gfx90a [0 0 5]"},
		{GFX942, "v_mfma_f64_16x16x4_f64 v[0:7], v[2:3], v[4:5], 0 neg:[1,0,1]", "16x16x4 *1 f64 f64 f64 2048 gfx90a [0 0 0] [true false true]"},
		{GFX942, "v_mfma_f32_16x16x32_bf8_fp8 v[0:3], v[4:5], v[6:7], 0", "16x16x32 *1 bf8 fp8 f32 16384 gfx942 xdl [0 0 0]"},
		{GFX950, "v_smfmac_i32_32x32x64_i8 a[0:15], v[0:3], v[4:11], v12 abid:1", "32x32x64 *1 i8 i8 i32 131072 gfx950 xdl sparse [0 1 0]"},
		{GFX950, "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:9], v[12:15], 0, v1, 64 op_sel:[1,0,0] op_sel_hi:[1,1,0] cbsz:3 blgp:4",
			"16x16x128 *1 bf6 fp4 f32 65536 gfx950 xdl [0 0 0] [v1 64] [3 2]"},
	} {
		in := mustParse(t, c.arch, c.text)
		m, _ := in.Matrix()
		got := fmt.Sprintf("%dx%dx%d *%d %s %s %s %d %s ", m.M, m.N, m.K, m.Blocks, m.AType, m.BType, m.DType, m.FLOPs(), m.Since) +
			map[bool]string{true: "xdl "}[m.IsXDL()] + map[bool]string{true: "sparse "}[m.Sparse] + fmt.Sprintf("[%d %d %d]", m.CBSZ, m.ABID, m.BLGP)
		if m.Neg != [3]bool{} {
			got += fmt.Sprint(" ", m.Neg)
		}
		if m.Scaled {
			got += fmt.Sprint(" ", m.Scale, m.ScaleByte)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestAConstantCIsOneElement(t *testing.T) {
	for text, want := range map[string]uint64{
		"v_mfma_f32_4x4x4_16b_f16 v[0:3], v[4:5], v[6:7], 1.0": 0x3f800000,
		"v_mfma_i32_4x4x4_16b_i8 v[0:3], v4, v6, -1":           0xffffffff,
		"v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[8:9], 1.0":   0x3ff0000000000000,
		"v_pk_fma_f32 v[0:1], v[2:3], v[4:5], 2.0":             0x40000000,
	} {
		in := mustParse(t, GFX942, text)
		if got, _ := in.Constant(2); got != want {
			t.Errorf("%s: got %#x, want %#x", text, got, want)
		}
	}
}

// rangesOf names the registers of a set, with neighbours of one file as a range.
func rangesOf(a Arch, set *Regs) string {
	var runs []Operand
	for r := range set.All() {
		if last := len(runs) - 1; last >= 0 && runs[last].Reg+Reg(runs[last].Count) == r && r != A0 {
			runs[last].Count++
		} else {
			runs = append(runs, register(r, 1))
		}
	}
	var names []string
	for _, o := range runs {
		names = append(names, a.OperandName(o))
	}
	return strings.Join(names, " ")
}

func TestCDNAReadsAndWrites(t *testing.T) {
	for text, want := range map[string]string{
		"v_mfma_f32_32x32x1_2b_f32 a[48:79], v255, a0, a[96:127]":                     "v255 a0 a[96:127] > a[48:79]",
		"v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[4:7], v9":                        "v[0:1] v[4:7] v9 a[0:3] > a[0:3]",
		"v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], a[0:7], 0, v20, s3 cbsz:4": "s3 v[4:7] v20 a[0:7] > v[0:3]",
		"v_accvgpr_write_b32 acc7, v1":                                                "exec v1 > a7",
		"v_permlane32_swap_b32 v0, v2":                                                "exec v0 v2 > v0 v2",
		"v_cvt_pk_fp8_f32 v0, v2, v4":                                                 "exec v0 v2 v4 > v0",
		"v_cvt_scalef32_pk32_f32_fp6 v[0:31], v[40:45], s0":                           "s0 exec v[40:45] > v[0:31]",
		"v_dot2c_f32_bf16 v0, v2, v4":                                                 "exec v0 v2 v4 > v0",
		"global_load_lds_dwordx4 v1, s[2:3]":                                          "s[2:3] m0 exec v1 > ",
		"global_atomic_add_f64 a[0:1], v[2:3], a[4:5], off sc0":                       "exec v[2:3] a[4:5] > a[0:1]",
		"scratch_load_dword v0, v1, s2":                                               "s2 flat_scratch exec v1 > v0",
		"ds_read_u16_d16_hi v0, v2":                                                   "exec v2 > v0",
		"ds_write2_b32 v0, a1, a3":                                                    "exec v0 a1 a3 > ",
	} {
		in := mustParse(t, GFX950, text)
		var u Uses
		in.Uses(&u)
		if got := rangesOf(GFX950, &u.Reads) + " > " + rangesOf(GFX950, &u.Writes); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestConversionsPickTheirBits(t *testing.T) {
	for text, want := range map[string]string{
		"v_cvt_f32_bf8_sdwa v0, v1 src0_sel:BYTE_2":                        "{bf8 f32 1 1 -1 -1 16 0} 0x0",
		"v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]":                       "{f32 fp8 2 2 -1 -1 0 16} 0xffff",
		"v_cvt_sr_fp8_f32 v0, v1, v2 op_sel:[0,0,1,0]":                     "{f32 fp8 1 1 1 -1 0 8} 0xffff00ff",
		"v_cvt_scalef32_f16_fp8 v0, v1, v2 op_sel:[1,1,0]":                 "{fp8 f16 1 1 -1 1 24 0} 0xffff0000",
		"v_cvt_scalef32_pk_bf16_bf8 v0, v1, v2 op_sel:[1,0,0]":             "{bf8 bf16 2 1 -1 1 16 0} 0x0",
		"v_cvt_scalef32_sr_pk_fp4_f32 v0, v[2:3], v4, v5 op_sel:[0,0,1,1]": "{f32 fp4 2 1 1 2 0 24} 0xffffff",
		"v_cvt_scalef32_2xpk16_fp6_f32 v[0:5], v[8:23], v[24:39], s2":      "{f32 fp6 32 2 -1 2 0 0} 0x0",
	} {
		in := mustParse(t, GFX950, text)
		c, _ := in.Conversion()
		if got := fmt.Sprintf("%v %#x", c, in.KeptBits()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCDNAMemory(t *testing.T) {
	for _, c := range []struct {
		arch       Arch
		text, want string
	}{
		{GFX90A, "global_load_dword v0, v[2:3], off glc scc", "{true false} 0 true"},
		{GFX942, "global_load_dword v0, v[2:3], off sc0", "{false false} 0 true"},
		{GFX942, "global_load_dword v0, v[2:3], off sc1", "{true false} 0 true"},
		{GFX942, "global_load_lds_ushort v[2:3], off nt", "{true true} 4 true"},
		{GFX950, "buffer_load_dwordx3 v1, s[0:3], 0 offen lds", "{false false} 16 true"},
		{GFX942, "buffer_wbl2 sc1", "{false false} 0 true"},
		{GFX942, "buffer_inv sc1", "{false false} 0 false"},
	} {
		in := mustParse(t, c.arch, c.text)
		if got := fmt.Sprint(in.CachePolicy(), in.Memory().LDSStride, in.Queues() == [2]Queue{QueueVectorMemory}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestSixBitTransposesNeedNoAlignment(t *testing.T) {
	in, warnings, err := GFX950.Parse("ds_read_b96_tr_b6 v[1:3], v1", nil)
	if err != nil || len(warnings) > 0 || in.LLVMRefusal() != "" {
		t.Error(err, warnings, in.LLVMRefusal())
	}
}

func TestCDNAErrors(t *testing.T) {
	for _, c := range []struct {
		arch       Arch
		text, want string
	}{
		{GFX906, "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0", "is on gfx908, gfx90a, gfx942, gfx950"},
		{GFX90A, "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0", "first appears in gfx942"},
		{GFX942, "v_mfma_i32_32x32x8i8 a[0:15], v0, v1, 0", "it is on gfx908, gfx90a"},
		{GFX950, "v_mfma_f32_16x16x8_xf32 v[0:3], v[4:5], v[6:7], 0", "it is on gfx942"},
		{GFX942, "v_mfma_f32_16x16x16_f61 v[0:3], v[4:5], v[6:7], 0", "did you mean v_mfma_f32_16x16x16_f16?"},
		{GFX90A, "exp mrt0 v0, v0, v0, v0", "it is on gfx600 to gfx909, gfx90c"},
		{GFX942, "v_mad_f32 v0, v1, v2, v3", "it is on gfx600 to gfx90c"},
		{GFX942, "image_load v0, v0, s[0:7] dmask:1", "it is on gfx600 to gfx90c"},
		{GFX942, "global_load_dword v0, v[0:1], off glc", "glc is not in CDNA 3 (gfx942): it is on gfx900 to gfx90c"},
		{GFX90A, "global_load_dword v0, v[0:1], off sc1", "is on gfx942, gfx950"},
		{GFX90A, "scratch_load_dword v0, v1, s0", "is on gfx942, gfx950"},
		{GFX90A, "ds_add_u32 v0, v1 gds", "it is on gfx600 to gfx909, gfx90c"},
		{GFX908, "ds_read_b64 a[0:1], v0", "first appears in gfx90a"},
		{GFX908, "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, 0", "first appears in gfx90a"},
		{GFX908, "v_mov_b32 v0, v1 row_newbcast:1", "first appears in gfx90a"},
		{GFX908, "global_atomic_add_f32 v0, v[2:3], v1, off glc", "first appears in gfx90a"},
		{GFX90A, "v_add_f64 v[1:2], v[2:3], v[4:5]", "v[1:2] does not start at an even register"},
		{GFX90A, "v_add_f32 v0, a0, v1", "v_accvgpr_read_b32"},
		{GFX90A, "ds_write2_b32 v0, a1, v2", "all VGPRs or all AGPRs"},
		{GFX90A, "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, a[0:3]", "needs a VGPR or a constant here"},
		{GFX90A, "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, 0.3", "cannot take a literal"},
		{GFX950, "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], 0 cbsz:4", "did you mean v[4:7]?"},
		{GFX950, "v_accvgpr_read_b32 v0, a256", "past the last register, a255"},
	} {
		if _, _, err := c.arch.Parse(c.text, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %s: got %v, want %s", c.arch, c.text, err, c.want)
		}
	}
}
