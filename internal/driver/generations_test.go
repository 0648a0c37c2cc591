package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
)

// The driver's own statistics are the oracle.
func TestSharedShadersOnLaterChips(t *testing.T) {
	if !radv.Built {
		t.Skip("this build has no driver loader")
	}
	testenv.Tool(t, "glslangValidator")
	shaders := slices.DeleteFunc(testenv.SharedGlob(t, "shaders/*"), func(path string) bool {
		return compile.KindOfName(path) == "" || filepath.Base(path) == "ags_shader_intrinsics_dx11.hlsl" // a header
	})
	for _, path := range shaders {
		for _, chip := range []string{"hawaii", "rx580", "vega64"} {
			t.Run(filepath.Base(path)+"/"+chip, func(t *testing.T) {
				t.Parallel()
				settings := Settings{Machine: MachineChoice{ASIC: chip}, Run: Run{MaxSteps: 1}, Analysis: analysis.Options{Detail: analysis.FiguresOnly}}
				for file, err := range new(Pipeline).Analyze(t.Context(), path, settings) {
					if err != nil {
						t.Fatal(err)
					}
					for _, k := range file.Result.Kernels {
						checkAgainstDriver(t, k)
					}
				}
			})
		}
	}
}

func checkAgainstDriver(t *testing.T, k *analysis.Kernel) {
	t.Helper()
	r := &k.Resources
	for _, c := range []struct {
		statistic string
		got       int
	}{
		{"VGPRs", r.VGPRs}, {"VGPRs", r.AllocatedVGPRs}, {"SGPRs", r.SGPRs}, {"SGPRs", r.AllocatedSGPRs},
		{"LDS size", r.LDSBytes}, {"Instructions", k.Instructions},
	} {
		if want := (analysis.Statistic{Name: c.statistic, Value: float64(c.got)}); !slices.Contains(k.Compiler.Statistics, want) {
			t.Errorf("%s is %d; the driver says %v", c.statistic, c.got, k.Compiler.Statistics)
		}
	}
	if k.Headline().Throughput <= 0 {
		t.Error("it takes no time")
	}
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote && d.Line > 0 && d.Code != "bank-conflict" {
			t.Errorf("line %d: %s [%s]", d.Line, d.Message, d.Code)
		}
	}
}

func TestAListingFromASpreadsheetIsNoTrace(t *testing.T) {
	for _, separator := range []string{",", ";", "\t"} {
		text := strings.ReplaceAll("sep=|\nAddress|Opcode|Operands|Cycles|Functional Unit|Hex\n0x000000|S_ENDPGM||1|Flow Control|BF810000|\n", "|", separator)
		path := filepath.Join(t.TempDir(), "shader.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if in, err := new(Pipeline).Open(t.Context(), path, "", Source{}); err != nil || in.Module.Dialect != "rga-csv" {
			t.Errorf("with %q between the columns: %v", separator, err)
		}
	}
}

// A CSV file may be a trace or a listing, so the loader's own tests are not enough.
func TestEveryLaterListingOpensByItsName(t *testing.T) {
	for _, path := range testenv.SharedGlob(t, "listings-later/*/*") {
		for _, err := range new(Pipeline).Analyze(t.Context(), path, Settings{Run: Run{MaxSteps: 1}, Analysis: analysis.Options{Detail: analysis.FiguresOnly}}) {
			if err != nil {
				t.Error(err)
			}
		}
	}
}
