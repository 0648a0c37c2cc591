package gcnca_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

var update = flag.Bool("update", false, "rewrite "+figuresFile)

const (
	figuresFile   = "testdata/figures.txt"
	figuresHeader = `# The figures of each listing in testdata/, in cycles. Refresh: go test -run Figures . -update
# A throughput is followed by its method, unless it was scheduled.
`
)

// The snapshot makes a change of the model show in review. It proves no number right.
func TestFiguresMatchTheSnapshot(t *testing.T) {
	var got strings.Builder
	got.WriteString(figuresHeader)
	for _, file := range codetest.Testdata(t).Files(t, "*/*.s", "kernels/*/*-O?.*", "shaders/*.txt") {
		module, err := load.File(file, codetest.AnyArch)
		if err != nil {
			t.Fatal(err)
		}
		slashed := filepath.ToSlash(file)
		name := slashed[strings.LastIndex(slashed, "/testdata/")+len("/testdata/"):]
		chips := []string{"tahiti", "pitcairn"}
		if module.Arch != isa.GFX6 {
			chips = []string{module.Target}
		}
		for _, chip := range chips {
			machine, err := machines.Load(chip)
			if err != nil {
				t.Fatal(err)
			}
			result, err := analysis.Analyze(t.Context(), module, machine, analysis.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, k := range result.Kernels {
				fmt.Fprintf(&got, "\n%s %s on %s\n", name, k.Name, chip)
				writeFigures(&got, k)
			}
		}
	}
	if *update {
		if err := os.WriteFile(figuresFile, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(figuresFile)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("the figures changed; if that is meant, run with -update (-stored +computed):\n%s", diff)
	}
}

func writeFigures(w io.Writer, k *analysis.Kernel) {
	fmt.Fprintf(w, "  occupancy %s, limiter %s\n", number(k.Occupancy.WavesPerSIMD), k.Occupancy.Limiter)
	for _, r := range k.Regions {
		fmt.Fprintf(w, "  %s %s: throughput %s, latency %s, stall %s, bottleneck %s",
			r.Kind, r.Name, throughput(r.Throughput, r.Method), number(r.Latency), number(r.WaitStall), r.Bottleneck)
		if r.Loop != nil {
			fmt.Fprintf(w, ", trips %s %s", number(r.Trips), r.TripsFrom)
		}
		fmt.Fprintln(w)
	}
	for _, l := range k.Levels {
		fmt.Fprintf(w, "  from %s: throughput %s, latency %s, bottleneck %s\n", l.Name, throughput(l.Throughput, l.Method), number(l.Latency), l.Bottleneck)
	}
	if k.Curve != nil {
		var points []string
		for _, p := range k.Curve.Points {
			points = append(points, number(p.Throughput))
		}
		fmt.Fprintf(w, "  by waves: %s, enough %d\n", strings.Join(points, " "), k.Curve.Enough)
	}
	for _, a := range k.Advice {
		fmt.Fprintf(w, "  advice %s, lines %v: gain %s, throughput %s\n", a.Kind, a.Lines, number(a.Gain), throughput(a.After, a.Method))
	}
}

// number keeps two decimals, so that the last bits of a sum, which differ where a
// processor fuses a multiply and an add, do not show.
func number(x float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x+1e-6, 'f', 2, 64), "0"), ".")
}

func throughput(cycles float64, method analysis.Method) string {
	if method == analysis.Scheduled {
		return number(cycles)
	}
	return fmt.Sprintf("%s (%s)", number(cycles), method)
}
