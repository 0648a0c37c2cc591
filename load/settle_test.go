package load_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// outcome prints how a program is read for a chosen chip: its target and note, or its error.
func outcome(t *testing.T, name, content, chip string) string {
	t.Helper()
	opts := anyTarget
	opts.Chip = chip
	m, err := load.Bytes(name, []byte(content), opts)
	if err != nil {
		return err.Error()
	}
	for _, k := range m.Kernels {
		for _, in := range k.Code {
			expect(t, "instruction's set", fmt.Sprint(k.Arch, in.Arch), fmt.Sprint(m.Arch, m.Arch))
		}
	}
	return fmt.Sprintf("%s on %q %v", m.Arch, m.Target, diagnostics(m))
}

func TestListingsSettleTheirTarget(t *testing.T) {
	const (
		flat     = "flat_load_dword v0, v[0:1]"
		global   = "global_load_dword v0, v[0:1], off"
		vega     = `.amdgcn_target "amdgcn-amd-amdhsa--gfx900" | `
		mix      = "v_mad_mix_f32 v0, v1, v2, v3"
		gfx8Load = "s_load_dword s0, s[0:1], 0x4 // 000000000000: C0020000 00000004"
	)
	for _, c := range []struct{ program, chip, want string }{
		{"v_add_f32 v0, v1, v2", "", `gfx6 on "" []`},
		{"v_add_f32 v0, v1, v2", "fiji", `gfx8 on "fiji" []`},
		{"s_nop 0 | " + flat, "", `gfx7 on "gfx700" [{note assumed-target 2 0 the file names no chip, and was read for gfx700: gfx6 cannot read this flat_load_dword; the code fits gfx700 to gfx950,`},
		{"buffer_load_dwordx3 v[0:2], off, s[0:3], 0", "", `gfx7 on`},
		{"buffer_load_dwordx3 v[0:2], off, s[0:3], 0", "tahiti", `gfx6 on "" [{warning not-on-chip`},
		{flat + " | v_lshl_b64 v[0:1], v[0:1], 2", "", "fits gfx700 to gfx705,"},
		{"v_add_u32 v0, vcc, v1, v2", "", "fits gfx801 to gfx810,"},
		{"v_add_u32 v0, vcc, v1, v2 | " + global, "", "fits gfx900 to gfx950,"},
		{"v_add_u32 v0, v1, v2", "", `gfx9 on "gfx900"`},
		{"s_waitcnt vmcnt(16)", "", `gfx9 on "gfx900"`},
		{mix, "", "fits gfx900, gfx902, gfx909, gfx90c,"},
		{"v_fma_mix_f32 v0, v1, v2, v3", "", "fits gfx904 to gfx908, gfx90a, gfx942, gfx950,"},
		{global + " | v_fmac_f32 v0, v1, v2", "", `gfx906 on "gfx906"`},
		{gfx8Load, "", "the code words of this s_load_dword are not gfx6's; the code fits gfx801 to gfx950,"},
		{gfx8Load, "pitcairn", `gfx8 on`},
		{".long 0xc0060002, 0 | .long 0xbf810000", "", `gfx8 on`},
		{".long 0xc0060002 | .long 0 | .long 0xdc508000, 0x007f0000", "", `gfx9 on`},
		// These words are gfx6's v_subrev_f32, which an edit left, and by chance gfx8's v_mul_f32.
		{"s_mov_b32 s0, s1 // 0000: BE800301 | v_mul_f32 v0, v1, v2 // 0004: 0A000501 | s_mov_b32 s0, s1 // 0008: BE800301", "", `gfx6 on "" [{warning hex-mismatch 2`},
		{"shader main | asic(VI) | s_endpgm | end", "", "it names only the family VI; the code fits gfx801 to gfx810,"},
		{"shader main | asic(VI) | s_endpgm | end", "stoney", `gfx810 on "stoney" []`},
		{"shader main | asic(SI) | s_nop 0 | " + flat + " | end", "", "t.s:4:1: error"},
		{flat + ` | .amd_amdgpu_isa "amdgcn-amd-amdpal--gfx803"`, "", `gfx8 on "gfx803" []`},
		{".gpu Ellesmere | s_endpgm", "", `gfx8 on "polaris10" []`},
		{`.hsa_code_object_isa 9,0,12,"AMD","AMDGPU" | s_endpgm`, "", `gfx9 on "gfx90c" []`},
		{`.amdgcn_target "amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc" | s_endpgm`, "", `gfx906 on "gfx906" []`},
		{vega + global, "gfx906", `gfx906 on "gfx900" []`},
		{vega + global, "fiji", `gfx9 on "gfx900" []`},
		{vega + mix, "gfx906", "t.s:2: error: gfx906 does not have this instruction; it is in gfx900, gfx902, gfx909, gfx90c"},
		{vega + "v_fmac_f32 v0, v1, v2", "", "this line is valid on gfx906, gfx908, gfx90a, gfx942, gfx950, but the file names gfx900"},
		{vega + ".gpu Fiji | s_endpgm", "", "names both Fiji and a target of gfx9"},
		{"s_nop 0 | " + global, "hawaii", "valid on gfx900 to gfx950, but the chosen chip is gfx701"},
		{global + " | v_lshl_b64 v[0:1], v[0:1], 2", "", "valid on gfx600 to gfx705, but the file was read as gfx9: on line 1, gfx6 cannot read this global_load_dword"},
		{global + " | global_laod_dword v0, v[0:1], off", "", "t.s:2:1: error: unknown mnemonic"},
		{"v_mac_f23 v0, v1, v2 | " + global, "", "t.s:1:1: error: unknown mnemonic"},
		{global + " | s_clause 1", "", "this is gfx10 code"},
		{global + " | v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]", "", "fits gfx908, gfx90a,"},
		{global + " | v_mfma_f32_16x16x32_f16 v[0:3], v[4:7], v[8:11], 0", "", `gfx950 on "gfx950"`},
		{"k: s_endpgm | .amdhsa_kernel k | .amdhsa_accum_offset 4 | .end_amdhsa_kernel", "", "read for gfx90a: its descriptor has an accum_offset"},
		{`.amdgcn_target "amdgcn-amd-amdhsa--gfx940" | s_endpgm`, "", `gfx942 on "gfx942" []`},
		{`.amdgcn_target "amdgcn-amd-amdhsa--gfx9-4-generic" | s_endpgm`, "gfx950", `gfx950 on "gfx950" []`},
		{`.amdgcn_target "amdgcn-amd-amdhsa--gfx942" | s_endpgm`, "gfx906", `gfx942 on "gfx942" []`},
		{"s_endpgm", "gfx1030", "is not a chip whose code can be read"},
		{`.if .option.machine_version_major < 9 | .error "old" | .endif | s_endpgm`, "", "its expansion fails for gfx8; the code fits gfx900 to gfx950,"},
		{`.if .option.machine_version_major != 8 | .error "chip" | .endif | s_nop 0 | .error "late"`, "", `.error "late"`},
		{".if .amdgcn.gfx_generation_number > 6 | s_nop 1 | .endif | s_endpgm", "", "read for gfx601: its expansion depends on the target"},
		{".if 1 | .endif | " + vega + ".if .amdgcn.gfx_generation_number != 9 | bad v0, v1 | .endif | s_endpgm", "", `gfx9 on "gfx900" []`},
		{".ifarch GCN1.0 | .arch GCN1.2 | .else | .arch GCN1.0 | .endif | s_endpgm", "", "names both"},
	} {
		if got := outcome(t, "t.s", lines(c.program), c.chip); !strings.Contains(got, c.want) {
			t.Errorf("%s, for %q:\ngot  %s\nwant %s", c.program, c.chip, got, c.want)
		}
	}
}

func TestRawCodeSettlesItsTarget(t *testing.T) {
	const load8 = "s_load_dwordx2 s[0:1], s[4:5], 0x8 | "
	for _, c := range []struct{ madeFor, program, chip, want string }{
		{"gfx701", "flat_load_dword v0, v[0:1]", "", `gfx7 on "gfx700"`},
		{"gfx803", load8 + "flat_load_dword v0, v[0:1]", "", "byte 0x0 of main has a 64-bit scalar load; the code fits gfx801 to gfx950,"},
		{"gfx900", load8 + "flat_load_dword v0, v[0:1] offset:8", "", "fits gfx900 to gfx950,"},
		{"gfx900", "global_load_dword v0, v[0:1], off", "", "fits gfx900 to gfx950,"},
		{"gfx906", load8 + "v_dot2_f32_f16 v0, v1, v2, v3", "", "fits gfx906, gfx908,"},
		{"gfx803", "v_mul_f32 v0, v1, v2", "polaris10", `gfx8 on "polaris10" []`},
		{"gfx906", load8 + "v_fmac_f32 v0, v1, v2", "gfx900", "gfx900 does not have this instruction; it is in gfx906"},
		{"gfx908", load8 + "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]", "", `gfx908 on "gfx908"`},
		{"gfx1030", load8 + "s_nop 0", "", "this is gfx10 or later code"},
	} {
		raw := textOf(t, runTool(t, "llvm-mc-19", lines(c.program+" | s_endpgm"), "-triple=amdgcn -filetype=obj -mcpu="+c.madeFor))
		if got := outcome(t, "t.bin", string(raw), c.chip); !strings.Contains(got, c.want) {
			t.Errorf("%s, for %q:\ngot  %s\nwant %s", c.program, c.chip, got, c.want)
		}
		opts := anyTarget
		opts.Chip = c.chip
		var listing bytes.Buffer
		if load.Disassemble(&listing, "t.bin", raw, opts) != nil {
			continue
		}
		if again, _, err := load.AssembleWith("t.s", listing.Bytes(), anyTarget); !bytes.Equal(again, raw) {
			t.Errorf("%s: its disassembly gives % x (%v)", c.program, again, err)
		}
		m, _ := load.Bytes("t.bin", raw, opts)
		expect(t, "line", m.Kernels[0].Code[0].Line, mustLoadAny(t, "t.s", listing.String()).Kernels[0].Code[0].Line)
	}
}

func TestCodeToolsRefuseAnotherGeneration(t *testing.T) {
	opts := load.Options{Archs: anyTarget.Archs, Chip: "tahiti"}
	_, _, assembling := load.AssembleWith("t.s", []byte(".gpu Fiji\ns_endpgm\n"), opts)
	for _, err := range []error{assembling, load.Disassemble(io.Discard, "t.bin", []byte{2, 0, 6, 0xc0, 8, 0, 0, 0}, opts)} {
		if err == nil || !strings.Contains(err.Error(), "the code is for gfx8, but tahiti runs gfx6") {
			t.Errorf("got %v", err)
		}
	}
}

func TestLaterDialects(t *testing.T) {
	const want = "s_load_dword s0, s[4:5], 0x4; v_mul_f32_e32 v1, s0, v1; s_cbranch_scc0 -2; s_endpgm"
	for dialect, program := range map[string]string{
		"rga-csv": `Address;Source Line Number;Opcode;Operands;Hex | 0x00;1;S_LOAD_DWORD;"s0, s[4:5], 0x4";C0020002 00000004 | label_0002: | ` +
			`0x08;1;V_MUL_F32;v1, s0, v1;0A020200 | 0x0C;2;S_CBRANCH_SCC0;label_0002;BF84FFFE | 0x10;2;S_ENDPGM;;BF810000`,
		"umr": `ring[0] == 0xc0 | pgm[1@0x1000 + 0x0 ] = 0xc0020002 s_load_dword s0, s[4:5], 0x4 | pgm[1@0x1000 + 0x4 ] = 0x00000004 ;; | ` +
			` * pgm[1@0x1000 + 0x8 ] = 0x0a020200 v_mul_f32_e32 v1, s0, v1 | pgm[1@0x1000 + 0xc ] = 0xbf84fffe s_cbranch_scc0 65534 | pgm[1@0x1000 + 0x10 ] = 0xbf810000 <...>`,
		"llvm-objdump": `k.o: file format elf64-amdgpu | Disassembly of section .rodata: | 0000000000000000 <table>: | v_nop // 000000000000: 7E000000 | ` +
			`Disassembly of section .text: | 0000000000000100 <k>: | s_load_dword s0, s[4:5], 0x4 // 000000000100: C0020002 00000004 | 0000000000000104:  R_AMDGPU_ABS32 x | ` +
			`0000000000000108 <again>: | v_mul_f32_e32 v1, s0, v1 // 000000000108: 0A020200 | s_cbranch_scc0 65534 // 00000000010C: BF84FFFE <again> | s_endpgm // 000000000110: BF810000 | ...`,
		"rga-llvm": `Disassembly for "k": | @kernel k: | ; C:\k.cl:4 | ; a ? b.c:3 | s_load_dword s0, s[4:5], 0x4 // 000000001100: C0020002 00000004 | BB0_1: | ` +
			`v_mul_f32_e32 v1, s0, v1 // 000000001108: 0A020200 | s_cbranch_scc0 BB0_1 // 00000000110C: BF84FFFE | s_endpgm // 000000001110: BF810000`,
		"mesa": `Vertex Shader as LS + Tessellation Control Shader | disasm: | s_load_dword s0, s[4:5], 0x4 ; c0020002 00000004 | BB1: | v_mul_f32_e32 v1, s0, v1 ; 0a020200 | ` +
			`s_cbranch_scc0 BB1 ; bf84fffe | s_endpgm ; bf810000 | Tessellation Control Shader: | *** SHADER STATS *** | VGPRs: 8`,
		"clrx": `.gpu Tonga | head: | .int start - head | .ascii "Shdr" | start: | s_load_dword s0, s[4:5], 0x4 | .again: v_mul_f32 v1, s0, v1 | s_cbranch_scc0 .again | s_endpgm | ` +
			`.int 2 | name: | .asciz "main"`,
	} {
		m := mustLoadAny(t, "t.txt", lines(program))
		k := m.Kernels[0]
		note(t, m)
		expect(t, dialect, fmt.Sprint(m.Dialect, m.Arch, len(k.Loops), code(m)), dialect+"gfx8 1"+want)
		switch dialect {
		case "rga-llvm":
			expect(t, "source", fmt.Sprint(k.Sources), `[{0 C:\k.cl 4}]`)
		case "mesa":
			expect(t, "merged stage", fmt.Sprint(k.Stage, k.Declared.VGPRs), "hull8")
		}
	}
}

func TestStartOfCatalystOpenCL2(t *testing.T) {
	m := mustLoadAny(t, "t.s", lines(`.amdcl2 | .gpu Fiji | .64bit | .globaldata | .gdata: | .int 7 | .kernel k | .config | .dims xy | .useargs | .usesetup | .setupargs | `+
		`.arg n, "uint", uint | .arg out, "float*", float*, global | .text | s_mov_b32 s0, .gdata&0xffffffff | s_endpgm`))
	k := m.Kernels[0]
	entry := k.Entry()
	expect(t, "user SGPRs", fmt.Sprint(entry.UserSGPRs), "[{private_segment_buffer 0 0 4} {dispatch_ptr 0 4 2} {kernarg_segment_ptr 0 6 2}]")
	expect(t, "ids", fmt.Sprint(entry.GroupID[1].Reg, entry.GroupID[2].Given(), entry.LocalID[1].Given()), "s9 false true")
	expect(t, "arguments", fmt.Sprint(k.ABI.Args[6:]), "[{n uint by_value 48 4} {out float* global_buffer 56 8}]")
	expect(t, "constants", fmt.Sprint(m.Data), fmt.Sprint([]kernel.Segment{{Name: ".rodata", Address: uint64(k.Code[0].Literal), Bytes: []byte{7, 0, 0, 0}}}))
}

func TestLooseMetadataOfHandWrittenKernels(t *testing.T) {
	m := mustLoadAny(t, "t.s", lines(`.type k,@function | k: s_endpgm | .macro describe x | .amd_amdgpu_hsa_metadata | { Version: [ 1, 0 ], | Kernels: | `+
		`- { Name: k, Language: OpenCL C, | Attrs: | { ReqdWorkGroupSize: [ \x, 2, 1 ] } | Args: | - { Name: n  , Size: 4, Align: 4, ValueKind: ByValue } # a count | `+
		`- { Size: 8, Align: 8, TypeName: 'float*', ValueKind: GlobalBuffer } | CodeProps: { KernargSegmentSize: 16 } | } | } | .end_amd_amdgpu_hsa_metadata | .endm | `+
		`.altmacro | describe %4*16`))
	k := m.Kernels[0]
	expect(t, "metadata", fmt.Sprint(note(t, m), k.Declared.GroupShape, k.ABI.Args, k.ABI.KernargBytes), "[64 2 1] [{n  by_value 0 4} { float* global_buffer 8 8}] 16")
}
