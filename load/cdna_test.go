package load_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func TestListingsOfCDNA(t *testing.T) {
	for _, row := range index(t, "listings-cdna") {
		if !slices.Contains([]string{"hipcc", "triton", "objdump"}, row["kind"]) {
			continue // listed, but not copied
		}
		t.Run(row["file"], func(t *testing.T) {
			// Without the folder there is no JSON, which the index leaves out too.
			m := mustLoadAny(t, filepath.Base(row["file"]), readFile(t, testenv.Shared(t, "listings-cdna", row["file"])))
			expect(t, "counts", fmt.Sprint(m.Target, " ", len(m.Kernels), instructions(m)), row["target"]+" "+row["kernels"]+" "+row["instructions"])
			expect(t, "target is assumed", note(t, m) != "", row["kind"] == "objdump")
			got := map[string][]string{}
			for _, k := range m.Kernels {
				for column, n := range map[string]int{"vgprs": k.Declared.VGPRs, "agprs": k.Declared.AGPRs, "sgprs": k.Declared.SGPRs, "lds": k.Declared.LDSBytes} {
					got[column] = append(got[column], strconv.Itoa(n))
				}
				expect(t, "header is skipped", k.FromEntry() != k, strings.Contains(row["notes"], "header") || strings.Contains(row["file"], "fmha"))
			}
			for column, values := range got {
				if row[column] != "" {
					expect(t, column, strings.Join(values, ","), row[column])
				}
			}
		})
	}
}

func assembleFor(t *testing.T, target, text string) string {
	t.Helper()
	return runTool(t, "llvm-mc-22", text, "-triple=amdgcn-amd-amdhsa -filetype=obj -mcpu="+target)
}

func TestDescriptorsOfCDNAMatchThoseOfLLVM(t *testing.T) {
	for _, target := range []string{"gfx90a", "gfx942", "gfx950"} {
		text := fmt.Sprintf(".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n", target)
		for n := range 24 {
			text += fmt.Sprintf(lines(".text | .p2align 8 | .type k%[1]d,@function | k%[1]d: s_endpgm | .size k%[1]d, 4 | .rodata | .p2align 6 | "+
				".amdhsa_kernel k%[1]d | .amdhsa_next_free_vgpr totalnumvgprs(%[2]d, %[3]d) | .amdhsa_accum_offset alignto(%[3]d, 4) | .amdhsa_next_free_sgpr %[1]d | "+
				".amdhsa_user_sgpr_kernarg_segment_ptr 1 | .amdhsa_user_sgpr_kernarg_preload_length %[4]d | .amdhsa_user_sgpr_kernarg_preload_offset %[5]d | "+
				".amdhsa_tg_split %[5]d | .amdhsa_system_vgpr_workitem_id 2 | .amdhsa_%[6]s 1 | .end_amdhsa_kernel"),
				n, 11*n, 3+11*n, n%7, n&1, map[bool]string{true: "system_sgpr_private_segment_wavefront_offset", false: "enable_private_segment"}[target == "gfx90a"])
		}
		listing, object := mustLoadAny(t, "k.s", text), mustLoadAny(t, "k.o", assembleFor(t, target, text))
		for n, k := range listing.Kernels {
			want := object.Kernels[n]
			expect(t, target+" "+k.Name, fmt.Sprint(k.Declared, k.ABI.RSRC1, k.ABI.RSRC2, k.Entry()), fmt.Sprint(want.Declared, want.ABI.RSRC1, want.ABI.RSRC2, want.Entry()))
			offset := (3 + 11*n + 3) &^ 3
			expect(t, target+" "+k.Name, fmt.Sprint(want.Declared.AccumOffset, want.Declared.AllocatedVGPRs, want.ABI.PreloadDwords, want.ABI.PreloadOffset, want.ABI.GroupSplit),
				fmt.Sprint(offset, (offset+11*n+7)&^7, n%7, n&1, n&1 == 1))
		}
	}
}

// The metadata has only the total of both kinds; the compiler's comments have each.
func TestObjectsGiveTheCompilersCountsOfBothKinds(t *testing.T) {
	var source strings.Builder
	for n, last := range [][2]int{{65, 59}, {64, 62}, {9, 127}, {200, 3}, {255, 255}} {
		fmt.Fprintf(&source, `kernel void k%d(global int *p, int n) { __asm__ volatile("v_accvgpr_write_b32 a%[3]d, v%[2]d" ::: "v%[2]d", "a%[3]d"); p[0] = n; }`+"\n", n, last[0], last[1])
	}
	stated := regexp.MustCompile(`(?s)Kernel info:.*?NumVgprs: (\d+)\n; NumAgprs: (\d+)`)
	for _, target := range []string{"gfx908", "gfx90a", "gfx950"} {
		text := runTool(t, "clang-22", source.String(), "-target amdgcn-amd-amdhsa -O2 -x cl -cl-kernel-arg-info -nogpulib -mllvm -amdgpu-kernarg-preload-count=2 -S -o - - -mcpu="+target)
		object := assembleFor(t, target, text)
		var again bytes.Buffer
		if err := load.Disassemble(&again, "k.o", []byte(object), anyTarget); err != nil {
			t.Fatal(err)
		}
		want := stated.FindAllStringSubmatch(text, -1)
		for name, content := range map[string]string{"listing": text, "object": object, "disassembly": again.String()} {
			kernels := slices.DeleteFunc(mustLoadAny(t, name, content).Kernels, func(k *kernel.Kernel) bool { return k.Stage == kernel.Function })
			expect(t, "kernels", len(kernels), len(want))
			for i, k := range kernels {
				what := target + " " + name + " " + k.Name
				expect(t, what, fmt.Sprint(k.Declared.VGPRs, k.Declared.AGPRs), want[i][1]+" "+want[i][2])
				expect(t, what+" starts past its header", k.FromEntry().Address-k.Address == 256, target != "gfx908")
				if name != "disassembly" {
					expect(t, what, fmt.Sprint(k.ABI.CodeObjectVersion, k.ABI.Args[1]), "6 {n int by_value 8 4}")
				}
			}
		}
	}
}

func TestScaledMatrixWordsAndPadding(t *testing.T) {
	const scaled = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], v[0:3], v20, v21 op_sel_hi:[0,0,0]"
	object := filepath.Join(t.TempDir(), "k.o")
	writeFile(t, object, assembleFor(t, "gfx950", lines(".type k,@function | k: | "+scaled+" | s_endpgm | .fill 260, 4, 0xbf800000")))
	words := lines(`.amdgcn_target "amdgcn-amd-amdhsa--gfx950" | .amdgpu_metadata | --- | amdhsa.version: [1, 2] | custom: | - size 4 | ... | .end_amdgpu_metadata | k:`)
	for word := range slices.Chunk(textOf(t, readFile(t, object))[:20], 4) {
		words += fmt.Sprintf(".long 0x%02x%02x%02x%02x\n", word[3], word[2], word[1], word[0])
	}
	for name, content := range map[string]string{"object": readFile(t, object), "words": words, "dump": runTool(t, "llvm-objdump-22", "", "-d", object)} {
		m := mustLoadAny(t, name, content)
		note(t, m)
		expect(t, name, fmt.Sprint(m.Target, instructions(m), m.Kernels[0].Code[1].Offset), "gfx9502 16")
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTritonsCacheFolder(t *testing.T) {
	const json = `{"name": "k", "shared": 4096, "num_warps": 8, "target": {"arch": "gfx942"}}`
	text := lines(`.amdgcn_target "amdgcn-amd-amdhsa--gfx942" | .type k,@function | k: s_endpgm | .rodata | .amdhsa_kernel k | ` +
		`.amdhsa_next_free_vgpr 4 | .amdhsa_next_free_sgpr 4 | .amdhsa_accum_offset 4 | .end_amdhsa_kernel`)
	folder := t.TempDir() + "/"
	for name, content := range map[string]string{"k.amdgcn": text, "k.hsaco": assembleFor(t, "gfx942", text), "k.llir": "", "k.json": json, "__grp__k.json": "{}", "other.s": text} {
		writeFile(t, folder+name, content)
	}
	for name, want := range map[string]bool{"k.amdgcn": false, "k.hsaco": true, "k.llir": true, "k.json": true, "__grp__k.json": true, "other.s": false} {
		expect(t, name+" is redundant", load.Redundant(folder+name), want)
	}
	for content, want := range map[string]string{
		json:                                   "4096 [512 1 1] [{note triton-launch",
		"\ufeff" + json:                        "4096 [512 1 1]",
		json[:30]:                              "0 [0 0 0] [{warning bad-metadata",
		`{"shared": -1, "num_warps": 8}`:       "0 [0 0 0] [{warning bad-metadata",
		`{"schema": 1, "kernels": []}`:         "0 [0 0 0] []",
		strings.Replace(json, `"k"`, `"j"`, 1): "0 [0 0 0] []",
	} {
		writeFile(t, folder+"k.json", content)
		for _, name := range []string{"k.amdgcn", "k.hsaco"} {
			m := mustLoadAny(t, folder+name, readFile(t, folder+name))
			if d := m.Kernels[0].Declared; !strings.HasPrefix(fmt.Sprint(d.LDSBytes, d.GroupShape, diagnostics(m)), want) {
				t.Errorf("%s with %s: %+v, %v", name, content, d, diagnostics(m))
			}
		}
	}
}
