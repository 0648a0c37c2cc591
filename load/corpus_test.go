package load_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func index(t *testing.T, folder string) (rows []map[string]string) {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(readFile(t, testenv.Shared(t, folder, "index.tsv"))))
	reader.Comma, reader.LazyQuotes = '\t', true
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func mustLoad(tb testing.TB, path string) *kernel.Module {
	tb.Helper()
	m, err := load.File(path, load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func codeBytes(k *kernel.Kernel) (n int) {
	for i := range k.Code {
		n += k.Code[i].Size()
	}
	return n
}

func instructions(m *kernel.Module) (n int) {
	for _, k := range m.Kernels {
		n += len(k.Code)
	}
	return n
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func diagnostics(m *kernel.Module) []kernel.Diagnostic {
	list := append([]kernel.Diagnostic(nil), m.Diagnostics...)
	for _, k := range m.Kernels {
		list = append(list, k.Diagnostics...)
	}
	return list
}

func TestListingsOfEveryDialect(t *testing.T) {
	refusals := map[string]string{"gfx10": "gfx10", "evergreen": "VLIW"}
	for _, row := range index(t, "listings") {
		t.Run(row["file"], func(t *testing.T) {
			m, err := load.File(testenv.Shared(t, "listings", row["file"]), anyTarget)
			refusal := refusals[row["asic"]]
			if row["dialect"] == "llvm-upper" {
				refusal = "LLVM 3.4"
			}
			if refusal != "" {
				if e, ok := errors.AsType[*kernel.Error](err); !ok || !strings.Contains(e.Cause, "this is") || !strings.Contains(e.Cause, refusal) {
					t.Fatalf("got %v, want a refusal that names %s", err, refusal)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasPrefix(row["file"], "other-gen/") {
				expect(t, "generation", m.Arch.String(), row["asic"])
			} else {
				expect(t, "dialect and generation", m.Dialect+m.Arch.String(), strings.Split(row["dialect"], "-")[0]+"gfx6")
			}
			expect(t, "kernels", strconv.Itoa(len(m.Kernels)), row["kernels"])
			expect(t, "instructions", strconv.Itoa(instructions(m)), row["instructions"])
			var vgprs, sgprs []string
			for _, k := range m.Kernels {
				if k.Declared.VGPRs > 0 {
					stated := k.Declared.SGPRs
					if k.ABI.Convention == kernel.Catalyst && m.Dialect != "multi2c" || row["file"] == "other-gen/gfx8-clrx-iceland.s" {
						stated -= 2 // VCC
					}
					vgprs, sgprs = append(vgprs, strconv.Itoa(k.Declared.VGPRs)), append(sgprs, strconv.Itoa(stated))
				}
			}
			expect(t, "VGPRs", strings.Join(vgprs, ","), row["vgprs"])
			expect(t, "SGPRs", strings.Join(sgprs, ","), row["sgprs"])
			for _, d := range diagnostics(m) {
				if d.Code != "lossy-listing" && (d.Code != "assumed-target" || m.Arch == isa.GFX6) && (d.Code != "cannot-encode" || m.Dialect != "multi2c") {
					t.Fatalf("unexpected %+v", d)
				}
			}
		})
	}
}

func TestMesaDumpsMatchTheirStatistics(t *testing.T) {
	stages := map[string]kernel.Stage{"cs": kernel.Compute, "vs": kernel.Vertex, "fs": kernel.Pixel}
	for _, row := range index(t, "shaders") {
		t.Run(row["file"]+"/"+row["stages"], func(t *testing.T) {
			m := mustLoad(t, testenv.Shared(t, "shaders", row["file"]))
			expect(t, "diagnostics", fmt.Sprint(diagnostics(m)), "[]")
			for _, k := range m.Kernels {
				if k.Stage != stages[row["stages"]] {
					continue
				}
				if row["instructions"] != "-" {
					expect(t, "instructions", strconv.Itoa(len(k.Code)), row["instructions"])
				}
				expect(t, "bytes, SGPRs, VGPRs, LDS", fmt.Sprint(codeBytes(k), k.Declared.SGPRs, k.Declared.VGPRs, k.Declared.LDSBytes),
					strings.Join([]string{row["code_bytes"], row["sgprs"], row["vgprs"], row["lds_bytes"]}, " "))
				return
			}
			t.Error("the stage is missing")
		})
	}
}

func TestAwkwardInputs(t *testing.T) {
	for _, row := range index(t, "awkward") {
		if row["file"] == "later-generation-words.isa" { // The index dates from when gfx8 was refused.
			wantFit(t, note(t, mustLoadAny(t, "k.isa", readFile(t, testenv.Shared(t, "awkward", row["file"])))), "gfx803")
			continue
		}
		m, err := load.File(testenv.Shared(t, "awkward", row["file"]), anyTarget)
		said := fmt.Sprint(err)
		if expect(t, row["file"]+" loads", err == nil, row["exit"] == "0"); err == nil {
			expect(t, row["file"], fmt.Sprint(len(m.Kernels), instructions(m)), row["kernels"]+" "+row["instructions"])
			said = fmt.Sprint(diagnostics(m))
		}
		if !strings.Contains(said, row["stderr_has"]) {
			t.Errorf("%s: %q lacks %q", row["file"], said, row["stderr_has"])
		}
	}
}

func TestListingInASourceComment(t *testing.T) {
	m := mustLoad(t, testenv.Shared(t, "examples", "waterfall-rga.hlsl"))
	k := m.Kernels[0]
	expect(t, "figures", fmt.Sprint(len(k.Code), codeBytes(k), len(k.Loops)), "31 140 1")
	expect(t, "loop", k.Loops[0].Name, "label_0010")
	expect(t, "note", m.Diagnostics[0].Code, "pasted-listing")
}

func TestCompiledKernelsKeepTheirCounts(t *testing.T) {
	counts := regexp.MustCompile(`NumSgprs: (\d+)\n; NumVgprs: (\d+)`)
	for _, path := range testenv.SharedGlob(t, "kernels/*/*.s") {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			m := mustLoad(t, path)
			expect(t, "diagnostics", fmt.Sprint(diagnostics(m)), "[]")
			stated := counts.FindAllStringSubmatch(readFile(t, path), -1)
			if len(stated) != len(m.Kernels) {
				t.Fatalf("%d kernels for %d sets of counts", len(m.Kernels), len(stated))
			}
			for i, k := range m.Kernels {
				expect(t, k.Name, fmt.Sprint(k.Declared.SGPRs, k.Declared.VGPRs), stated[i][1]+" "+stated[i][2])
				for _, call := range k.Calls {
					expect(t, fmt.Sprint("callee known on line ", k.Code[call.Index].Line), call.Callee != nil, true)
				}
			}
		})
	}
}

func TestDialectsAgreeOnTheSameCode(t *testing.T) {
	for _, pair := range [][2]string{
		{"multi2sim/SimpleImage.s", "clrx/SimpleImage.s"}, {"multi2sim/EigenValue.s", "clrx/EigenValue.s"},
		{"multi2sim/Reduction.s", "clrx/Reduction.s"}, {"multi2sim/Reduction.s", "pyramid/Reduction.txt"},
		{"amd/rga-waterfall.isa", "pyramid/waterfall.txt"}, {"clrx/amd-gl-ps.s", "pyramid/amd-gl-ps.txt"},
		{"multi2sim/BinomialOption.s", "pyramid/BinomialOption.txt"},
	} {
		t.Run(pair[1], func(t *testing.T) {
			a, b := mustLoad(t, testenv.Shared(t, "listings", pair[0])), mustLoad(t, testenv.Shared(t, "listings", pair[1]))
			for i, k := range a.Kernels {
				for j, want := range k.Code {
					got := b.Kernels[i].Code[j]
					if b.Dialect == "pyramid" && want.Op.String() == "v_cndmask_b32" {
						got.Src[2] = want.Src[2] // the mask is not printed
					}
					if !isa.Equivalent(&got.Inst, &want.Inst) || got.Target != want.Target {
						t.Fatalf("line %d is %v, want %v", got.Line, got.Inst, want.Inst)
					}
				}
			}
		})
	}
}
