package reports

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var updateGoldens = flag.Bool("update", false, "refresh the golden files")

const everyDetail = analysis.WithRows | analysis.WithGraphs | analysis.WithTimeline

// nested has a mark, two loops of unknown trips, a load and a bank conflict.
const nested = `
  v_lshlrev_b32 v1, 7, v0
  s_mov_b32 m0, -1
; GCNCA-BEGIN work
outer:
  buffer_load_dword v2, v1, s[0:3], 0 offen
inner:
  ds_read_b32 v3, v1
  s_waitcnt vmcnt(0) lgkmcnt(0)
  v_fma_f32 v4, v2, v3, v4
  s_sub_u32 s4, s4, s6
  s_cbranch_scc0 inner
  s_sub_u32 s5, s5, s6
  s_cbranch_scc0 outer
; GCNCA-END work
  buffer_store_dword v4, v1, s[0:3], 0 offen
  s_endpgm
`

func analyzed(tb testing.TB, name, listing string, opts analysis.Options) []*analysis.Kernel {
	tb.Helper()
	module, err := load.Bytes(name, []byte(listing), load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	m, err := machines.Builtin("pitcairn")
	if err != nil {
		tb.Fatal(err)
	}
	result, err := analysis.Analyze(tb.Context(), module, m, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Kernels
}

type kernelSeq = iter.Seq[*analysis.Kernel]

var formats = map[string]func(io.Writer, kernelSeq) error{
	"report.txt":       func(w io.Writer, k kernelSeq) error { return Text(w, k, Style{}) },
	"summary.txt":      func(w io.Writer, k kernelSeq) error { return Summary(w, k, Style{}) },
	"report.md":        func(w io.Writer, k kernelSeq) error { return Markdown(w, k, Style{}) },
	"summary.md":       MarkdownSummary,
	"kernels.csv":      func(w io.Writer, k kernelSeq) error { return CSV(w, k, KernelTable) },
	"regions.csv":      func(w io.Writer, k kernelSeq) error { return CSV(w, k, RegionTable) },
	"rows.csv":         func(w io.Writer, k kernelSeq) error { return CSV(w, k, RowTable) },
	"cfg.dot":          func(w io.Writer, k kernelSeq) error { return DOT(w, k, ControlFlow, Style{}) },
	"dependencies.dot": func(w io.Writer, k kernelSeq) error { return DOT(w, k, Dependencies, Style{}) },
	"report.json":      JSON,
}

func rendered(tb testing.TB, format string, kernels []*analysis.Kernel) string {
	tb.Helper()
	var out strings.Builder
	if err := formats[format](&out, slices.Values(kernels)); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// The goldens guard the layout. They draw a stored result, so that a change of the model leaves them alone.
func TestLayout(t *testing.T) {
	stored := filepath.Join("testdata", "layout", "report.json")
	data, err := os.ReadFile(stored)
	if errors.Is(err, os.ErrNotExist) && *updateGoldens {
		data, err = []byte(rendered(t, "report.json", analyzed(t, "nested.s", nested, analysis.Options{
			Detail: analysis.WithRows | analysis.WithGraphs, Groups: [3]int{500, 2, 1},
		}))), nil
		err = errors.Join(err, os.MkdirAll(filepath.Dir(stored), 0o755), os.WriteFile(stored, data, 0o644))
	}
	var result analysis.Result
	if err := errors.Join(err, json.Unmarshal(data, &result)); err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"report.txt", "report.md", "summary.txt", "regions.csv", "cfg.dot"} {
		path, got := filepath.Join("testdata", "layout", format), rendered(t, format, result.Kernels)
		if *updateGoldens {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := os.ReadFile(path) // a missing file shows as a difference
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s differs; -update refreshes it:\n%s", path, diff)
		}
	}
}

func TestStreamedJSONIsTheResult(t *testing.T) {
	for _, kernels := range [][]*analysis.Kernel{{}, slices.Repeat(analyzed(t, "a.s", nested, analysis.Options{Detail: analysis.WithRows}), 2)} {
		plain, err := json.Marshal(analysis.Result{Schema: analysis.Schema, Version: version.String(), Kernels: kernels})
		var got, want any
		if err := errors.Join(err, json.Unmarshal(plain, &want), json.Unmarshal([]byte(rendered(t, "report.json", kernels)), &got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func checkWidth(t *testing.T, report string) {
	t.Helper()
	for line := range strings.Lines(report) {
		if line = strings.TrimSuffix(line, "\n"); displayWidth(line) > pageWidth && !strings.HasSuffix(line, "warning:") && !strings.HasSuffix(line, "note:") {
			t.Errorf("%d columns: %s", displayWidth(line), line)
		}
	}
}

func TestFitsThePage(t *testing.T) {
	long := strings.Repeat("long_name", 34)
	listing := strings.NewReplacer("outer", "o"+long, "inner", "i"+long, "work", "w"+long).Replace(nested)
	for _, opts := range []analysis.Options{
		{},
		{Trips: map[string]float64{"o" + long: 1e15, "i" + long: 1e15}, Groups: [3]int{1 << 30, 1 << 30, 9}},
		{Trips: map[string]float64{"o" + long: 999, "i" + long: 999}},
		{Region: "i" + long},
	} {
		opts.Detail = everyDetail
		kernels := analyzed(t, "a/"+long+".s", listing, opts)
		other := *kernels[0]
		other.File, other.Name, other.ASIC = strings.Repeat("漢字", 90), strings.Repeat("é漢", 99), long
		kernels[0].Name = long
		kernels = append(kernels, &other)
		checkWidth(t, rendered(t, "report.txt", kernels))
		checkWidth(t, rendered(t, "summary.txt", kernels))
	}
}

func TestNamesStayText(t *testing.T) {
	var all []*analysis.Kernel
	for _, name := range []string{"<script>x</script>", "=1+1", " @SUM(A1)", `a"b`, "a|b", `a\`, `a\|b`, "&amp;", "```", "[a](b)", "a\x1b[2Jb\u009b", "a\nb"} {
		kernels := analyzed(t, name, nested, analysis.Options{Detail: everyDetail, Waves: 1})
		k := kernels[0]
		k.Name, all = name, append(all, k)
		for _, r := range k.Regions {
			r.Name, r.Rows[0].Label = name, name
		}
		for format := range formats {
			out := rendered(t, format, kernels)
			if format != "report.json" && strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("%q leaves a control character in %s", name, format)
			}
			switch filepath.Ext(format) {
			case ".csv":
				lines, err := csv.NewReader(strings.NewReader(out)).ReadAll()
				if err != nil || strings.TrimPrefix(lines[1][1], "'") != printable(name) || strings.ContainsAny(strings.TrimSpace(lines[1][1])[:1], "=+-@") {
					t.Errorf("%q in %s: %v\n%s", name, format, err, out)
				}
			case ".md":
				checkMarkdown(t, name, out)
			case ".json":
				var back analysis.Result
				if err := json.Unmarshal([]byte(out), &back); err != nil || back.Kernels[0].Name != name {
					t.Errorf("%q does not come back from JSON: %v", name, err)
				}
			}
		}
	}
	var drawn struct {
		Objects []struct {
			Label []struct{ Text string } `json:"_ldraw_"`
		}
	}
	if err := json.Unmarshal(graphviz(t, "-Tjson", rendered(t, "cfg.dot", all)), &drawn); err != nil {
		t.Fatal(err)
	}
	for i, k := range all { // the clusters come first
		if !slices.Contains(drawn.Objects[i].Label, struct{ Text string }{printable(k.Name)}) {
			t.Errorf("Graphviz draws %q as %q", k.Name, drawn.Objects[i].Label)
		}
	}
}

// checkMarkdown requires that no markup comes of a name, and that tables keep their columns.
func checkMarkdown(t *testing.T, name, report string) {
	t.Helper()
	prose := regexp.MustCompile("(?s)<details>.*?\n```text\n.*?\n {0,3}```\n\n</details>").ReplaceAllString(report, "")
	prose = regexp.MustCompile(`\\.`).ReplaceAllString(prose, "")
	if strings.ContainsAny(prose, "<>`[") {
		t.Errorf("%q makes markup:\n%s", name, prose)
	}
	for _, table := range regexp.MustCompile(`(?m)(^\|.*\n)+`).FindAllString(prose, -1) {
		if header, _, _ := strings.Cut(table, "\n"); strings.Count(table, "|") != strings.Count(header, "|")*strings.Count(table, "\n") {
			t.Errorf("%q splits a cell:\n%s", name, table)
		}
	}
}

func graphviz(t *testing.T, format, graph string) []byte {
	t.Helper()
	dot := exec.CommandContext(t.Context(), testenv.Tool(t, "dot"), format)
	var complaints bytes.Buffer
	dot.Stdin, dot.Stderr = strings.NewReader(graph), &complaints
	out, err := dot.Output()
	if err != nil || strings.Contains(complaints.String(), "syntax") {
		t.Errorf("dot: %v: %s", err, &complaints)
	}
	return out
}

func TestSharedKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyzes a build of every kernel")
	}
	var graphs strings.Builder
	for _, path := range testenv.SharedGlob(t, "kernels/*/hsa-pitcairn-O2.s") {
		listing, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		kernels := analyzed(t, filepath.Base(path), string(listing), analysis.Options{Detail: everyDetail})
		report := rendered(t, "report.txt", kernels)
		checkWidth(t, report)
		top := strings.Join(strings.Split(report, "\n")[:12], "\n")
		for _, title := range []string{"Machine", "Occupancy", "Throughput", "Bottleneck", "Latency"} {
			if !strings.Contains(top, "\n"+title) {
				t.Errorf("%s: no %s in the first twelve lines", path, title)
			}
		}
		graphs.WriteString(rendered(t, "cfg.dot", kernels) + rendered(t, "dependencies.dot", kernels))
	}
	graphviz(t, "-Tcanon", graphs.String()) // this format is parsed, and not laid out
}

func TestListingShowsEachInstructionOnce(t *testing.T) {
	var listing strings.Builder
	for i := range 60 {
		fmt.Fprintf(&listing, "s_load_dword s8, s[0:1], %d\ns_waitcnt lgkmcnt(0)\nv_xor_b32 v1, s8, v1\n", i)
	}
	kernels := analyzed(t, "a.s", listing.String(), analysis.Options{})
	report := rendered(t, "report.txt", kernels)
	for i := range 60 {
		if n := len(regexp.MustCompile(fmt.Sprintf(`(?m)^ +%d .*s\[0:1\], %d\b`, 3*i+1, i)).FindAllString(report, -1)); n != 1 {
			t.Errorf("load %d shows %d times", i, n)
		}
	}
	var all, coloured strings.Builder
	if err := errors.Join(Text(&all, slices.Values(kernels), Style{All: true}), Text(&coloured, slices.Values(kernels), Style{Colour: true})); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(report, "and 40 more waits") || strings.Contains(all.String(), "more waits") || strings.Count(all.String(), "s_load_dword") < 120 {
		t.Errorf("the waits are not cut to 20 of 60, or All does not restore them:\n%s", report)
	}
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured.String(), ""); plain == coloured.String() || plain != report {
		t.Errorf("colour is missing or changes the text:\n%s", cmp.Diff(report, plain))
	}
}

func TestTimelineFoldsALoad(t *testing.T) {
	kernels := analyzed(t, "a.s", "buffer_load_dword v1, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1\n",
		analysis.Options{Detail: analysis.WithTimeline, Loads: map[int]analysis.Load{1: {Latency: 4000}}})
	if report := rendered(t, "report.txt", kernels); !regexp.MustCompile(`1 +0 Ie~E .*\n +2 +4000  =~=I .*vmcnt\n +3 +4004 {6}I `).MatchString(report) {
		t.Error(report)
	}
}

func TestFigureIsShortAndTrue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(1, 10).Draw(t, "mantissa")
		x, _ = strconv.ParseFloat(fmt.Sprintf("%ve%d", x, rapid.IntRange(0, 40).Draw(t, "power")), 64)
		back, err := strconv.ParseFloat(strings.ReplaceAll(words.Figure(x), ",", ""), 64)
		if err != nil || len(words.Figure(x)) > 11 || back < x*0.994 || back > x*1.006 || len(appendCell(nil, stallColumn, x)) > 7 {
			t.Fatalf("%v is spelt %s and %s", x, words.Figure(x), appendCell(nil, stallColumn, x))
		}
	})
}

func TestTextKeepsToItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, width := rapid.StringOf(rapid.RuneFrom([]rune("ab (-漢é\u0301\x1b"))).Draw(t, "text"), rapid.IntRange(4, 12).Draw(t, "width")
		lines := wrap(s, width)
		if squeezed := strings.ReplaceAll(strings.Join(lines, ""), " ", ""); squeezed != strings.ReplaceAll(printable(s), " ", "") {
			t.Fatalf("wrap loses text: %q", lines)
		}
		for _, line := range append(lines, elide(s, width)) {
			if displayWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsComeBack(t *testing.T) {
	kernels := analyzed(t, "a.s", nested, analysis.Options{Detail: everyDetail})
	for name, write := range formats {
		if err := write(fullDisk{}, slices.Values(kernels)); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkReports(b *testing.B) {
	const eight = "buffer_load_dword v1, v0, s[0:3], 0 offen\nv_add_f32 v2, v2, v3\nv_mul_f32 v3, v3, v2\ns_add_u32 s4, s4, 1\n" +
		"s_waitcnt vmcnt(0)\nv_mac_f32 v2, v1, v3\nv_rcp_f32 v3, v2\nv_xor_b32 v4, s4, v3\n"
	for _, n := range []int{32, 100_000} {
		kernels := analyzed(b, "a.s", strings.Repeat(eight, n/8), analysis.Options{})
		for _, format := range []string{"report.txt", "report.json", "rows.csv"} {
			b.Run(fmt.Sprint(format, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := formats[format](io.Discard, slices.Values(kernels)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestSummaryKeepsLongNamesApart(t *testing.T) {
	kernels := analyzed(t, "a.s", nested, analysis.Options{})
	one, other, long := *kernels[0], *kernels[0], strings.Repeat("x", 60)
	one.File, other.File = long+"_one/"+long+".s", long+"_other/"+long+".s"
	report := rendered(t, "summary.txt", []*analysis.Kernel{&one, &other})
	if checkWidth(t, report); !strings.Contains(report, "_one/") || !strings.Contains(report, "_other/") {
		t.Error(report)
	}
}

func TestALongCommandIsContinued(t *testing.T) {
	const command = `gcnca diff 'old one/it'\''s a.s' 'new one/a.s' --kernel k`
	want := []string{`gcnca diff \`, ` 'old one/it'\''s a.s' \`, ` 'new one/a.s' \`, ` --kernel k`}
	if diff := cmp.Diff(want, shellLines(command, 20)); diff != "" {
		t.Error(diff)
	}
	if lines := shellLines(command, pageWidth); len(lines) != 1 {
		t.Errorf("got %q", lines)
	}
}

func TestCompiledLinesAreNotTheSources(t *testing.T) {
	kernels := analyzed(t, "a.cl", nested, analysis.Options{Waves: 1})
	kernels[0].Compiler = &analysis.Compiler{Name: "clang"}
	if report := rendered(t, "report.txt", kernels); !strings.Contains(report, "\na.cl (compiled listing):8:3: warning:") {
		t.Error(report)
	}
}
