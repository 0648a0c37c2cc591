package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"pgregory.net/rapid"
)

var short = analysis.Options{Short: true}

type failer interface{ Fatal(args ...any) }

func shortText(t failer, kernels ...*analysis.Kernel) string {
	var out strings.Builder
	if err := Text(&out, slices.Values(kernels), Style{Short: true}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// flowing joins the lines of a report, so that a test need not know where they break.
func flowing(report string) string { return strings.Join(strings.Fields(report), " ") }

func wantMatches(t *testing.T, report string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(flowing(report)) {
			t.Errorf("no %q in\n%s", pattern, report)
		}
	}
}

// randomListing draws straight code, loops and branches, with conflicts, missing waits and perhaps source lines.
func randomListing(t *rapid.T) string {
	pieces := []string{
		"v_add_f32 v2, v2, v3", "v_rcp_f32 v3, v2", "v_fma_f64 v[4:5], v[4:5], v[4:5], v[6:7]", "ds_read_b32 v3, v1", "s_barrier",
		"buffer_load_dwordx4 v[8:11], v1, s[0:3], 0 offen offset:4080 glc slc", "s_load_dword s8, s[0:1], 0", "s_waitcnt vmcnt(0) lgkmcnt(0)",
		"image_sample v[8:11], v[2:3], s[16:23], s[24:27] dmask:0xf", "v_mov_b32 v200, v8",
	}
	name := strings.Repeat("n", rapid.SampledFrom([]int{1, 300}).Draw(t, "name"))
	var b strings.Builder
	placed := rapid.Bool().Draw(t, "source lines")
	if placed {
		fmt.Fprintf(&b, ".file 1 \"%s.cl\"\n.file 2 \"%[1]s.h\"\n", name)
	}
	b.WriteString("v_lshlrev_b32 v1, 7, v0\ns_mov_b32 m0, -1\n")
	for block := range rapid.IntRange(1, 12).Draw(t, "blocks") {
		label, shape := fmt.Sprint(name, block), rapid.IntRange(0, 2).Draw(t, "shape")
		b.WriteString([]string{"", label + ":\n", "s_cmp_eq_u32 s4, s5\ns_cbranch_scc0 " + label + "\n"}[shape])
		for i, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces") {
			if placed {
				fmt.Fprintf(&b, ".loc %d %d 0\n", 1+i%2, 10*block+i+1)
			}
			b.WriteString(strings.Repeat(piece+"\n", rapid.SampledFrom([]int{1, 1, 3, 20}).Draw(t, "repeats")))
		}
		b.WriteString([]string{"", "s_sub_u32 s4, s4, s6\ns_cbranch_scc0 " + label + "\n", label + ":\n"}[shape])
	}
	return b.String() + "s_endpgm\n"
}

// crowd gives a kernel more of everything than an analysis would.
func crowd(t *rapid.T, k *analysis.Kernel) {
	text := func(i int) string {
		return fmt.Sprint(i, strings.Repeat(" wordy", rapid.SampledFrom([]int{3, 12, 400}).Draw(t, "words")))
	}
	for i := range rapid.IntRange(0, 30).Draw(t, "additions") {
		k.Advice = append(slices.Clip(k.Advice), analysis.Advice{Message: text(i), Gain: 1, After: 1})
		k.Diagnostics = append(slices.Clip(k.Diagnostics), kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: fmt.Sprint("code-", i), Line: i, Message: text(i)})
		k.Assumptions = append(slices.Clip(k.Assumptions), analysis.Assumption{Headline: i%3 > 0, Brief: text(i), Flag: "--flag VALUE"})
		k.Machine.Overrides = append(slices.Clip(k.Machine.Overrides), fmt.Sprint("latency.figure_", i, "=100"))
	}
}

func TestShortReportsHaveAtMost100Lines(t *testing.T) {
	var drawn []*analysis.Kernel
	for seed := range 20 {
		opts := analysis.Options{Short: true, Waves: 1, Groups: [3]int{seed % 2}}
		drawn = append(drawn, analyzed(t, "a.s", rapid.Custom(randomListing).Example(seed), opts)...)
	}
	rapid.Check(t, func(t *rapid.T) {
		k := *drawn[rapid.IntRange(0, len(drawn)-1).Draw(t, "listing")]
		crowd(t, &k)
		kernels := slices.Repeat([]*analysis.Kernel{&k}, rapid.SampledFrom([]int{1, 1, 2, 5}).Draw(t, "kernels"))
		var markdown strings.Builder
		if err := Markdown(&markdown, slices.Values(kernels), Style{Short: true}); err != nil {
			t.Fatal(err)
		}
		for _, report := range []string{shortText(t, kernels...), markdown.String()} {
			if lines := strings.Count(report, "\n"); lines > shortLines*len(kernels) || strings.Count(report, "Bottleneck") < len(kernels) {
				t.Fatalf("%d lines for %d kernels:\n%s", lines, len(kernels), report)
			}
		}
	})
}

func TestShortReportChoosesItsTable(t *testing.T) {
	adds := func(n int) string { return strings.Repeat("v_add_f32 v1, v2, v3\n", n) }
	loop := func(n int) string {
		return "top:\n" + strings.Repeat("v_mul_f32 v1, v2, v3\n", n) + "s_cbranch_scc1 top ; GCNCA-TRIPS 500\n"
	}
	for _, c := range []struct {
		listing, region, says string
		adds, muls            int // the rows shown; -1 for a few
	}{
		{adds(10) + loop(5), "", "The whole kernel. Ports", 10, 5},
		{adds(300) + loop(40), "", "One trip of loop top", 0, 40},
		{adds(300) + loop(400), "", "--region top shows all", 0, -1},
		{adds(300) + loop(400), "top", "One trip of loop top", 0, 400},
		{adds(3000), "", "Of its 3,000 instructions", -1, 0},
		{"; GCNCA-BEGIN m\n" + adds(300) + "; GCNCA-END\n" + loop(40), "", "One pass of mark m", 300, 40},
	} {
		report := shortText(t, analyzed(t, "a.s", c.listing, analysis.Options{Short: true, Region: c.region})...)
		wantMatches(t, report, c.says)
		for text, want := range map[string]int{"v_add_f32 v1": c.adds, "v_mul_f32 v1": c.muls} {
			if got := strings.Count(report, text); got != want && (want >= 0 || got == 0 || got > mostCostliest) {
				t.Errorf("%s: %d rows of %s, want %d:\n%s", c.says, got, text, want, report)
			}
		}
	}
}

// slips are wordings that a reader stumbles over.
var slips = regexp.MustCompile(strings.Join([]string{
	`(^|[^±] |[^\w., ])1 (more )?(waves|cycles|groups|trips|instructions|kernels|lines|bytes|regions|changes|waits|diagnostics|VGPRs|SGPRs|engines)\b`,
	`(^|[^\w.,])1 (wave|group|kernel|cycle) (are|do|take)\b`, `\ba [AEIO][a-z]`, `\de-\d+ (microseconds|µs)`,
	`rows lie far apart|plain buffers|callees not shown|rests? on`,                                        // no reader can tell what these assume
	`\bLeaves\b|Mostly \(cycles\)|The wave is|come within|tbgmaD|s\d+\(\d+,\d+\)`,                         // these need the manual
	`x (int64|salu|valu|trans32|mul32|mul64)\b|\b(buffer_load|buffer_store|salu|lds_read|lds_write)\d+\b`, // classes
}, "|"))

func TestReportsOfRealKernelsAreShortAndPlain(t *testing.T) {
	root := testenv.Root(t)
	var all []*analysis.Kernel
	for _, pattern := range []string{"kernels/*/*-pitcairn-O2.s", "examples/*.s", "shaders/*.txt"} {
		paths, _ := filepath.Glob(filepath.Join(root, "testdata", pattern)) // the pattern is valid
		for _, path := range paths {
			listing, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			kernels := analyzed(t, filepath.Base(path), string(listing), analysis.Options{Short: true, Groups: [3]int{1, 1, 1}, Waves: 1})
			report := shortText(t, kernels...)
			checkWidth(t, report)
			marked := slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return slices.ContainsFunc(k.Regions, isMark) })
			if lines := strings.Count(report, "\n"); lines > shortLines*len(kernels) && !marked {
				t.Errorf("%s takes %d lines", path, lines)
			}
			if slip := slips.FindString(flowing(report + rendered(t, "report.txt", kernels))); slip != "" {
				t.Errorf("%s: a report says %q", path, slip)
			}
			all = append(all, kernels...)
		}
	}
	if slip := slips.FindString(flowing(rendered(t, "summary.txt", all))); slip != "" || len(all) < 20 {
		t.Errorf("the summary of %d kernels says %q", len(all), slip)
	}
}

func TestSlipsAreFound(t *testing.T) {
	for _, slip := range []string{"so 1 wave are timed", "a Instinct", "4.1e-3 microseconds", "1 x int64 (32)", "buffer_load1", "and 1 more regions", "s3(143,143)"} {
		if !slips.MatchString(slip) {
			t.Errorf("%q passes", slip)
		}
	}
}

func TestPlainWords(t *testing.T) {
	kernels := analyzed(t, "a.s", "v_lshl_b64 v[2:3], v[0:1], 2\nv_lshlrev_b32 v1, 2, v0\nbuffer_load_dword v4, v1, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\ns_endpgm",
		analysis.Options{Groups: [3]int{1, 1, 1}})
	k := kernels[0]
	k.Curve.Enough, k.Dispatch.Microseconds = 4, 4.1e-3
	k.Advice = []analysis.Advice{{Message: "Do less", Gain: 10, After: 30, Share: 0.25}}
	wantMatches(t, rendered(t, "report.txt", kernels),
		`Throughput \S+ (± \S+ )?cycles per wave \(lower is better\)`, `4 waves are enough`, `only 1 group, which does not fill it`, `4.1 nanoseconds`,
		`Saves 25% \(40 -> 30 cycles per wave\)\. Do less\.`, `1 x v_lshl_b64`, `1 x buffer_load_dword`, `What the wave does`,
		`a buffer's elements lie side by side`)
	k.Curve.Enough = 1
	wantMatches(t, rendered(t, "report.txt", kernels), `1 wave is enough`)
}

func TestSummaryKeepsKernelsWholeAndFirst(t *testing.T) {
	one := analyzed(t, "backprop/backprop_kernel.cl", "s_nop 0", short)[0]
	one.Name = "bpnn_layerforward_ocl"
	kernels := []*analysis.Kernel{one}
	for i := range 30 {
		helper := *one
		helper.Name, helper.Stage, helper.File = fmt.Sprint("helper", i), kernel.Function, strings.Repeat("folder/", 12)+"other.cl"
		kernels = append(kernels, &helper)
	}
	wide := *one
	wide.File = kernels[1].File
	report := rendered(t, "summary.txt", append(kernels, &wide))
	wantMatches(t, report, `^2 kernels and 30 functions`, `the functions helper0, .* and 27 more`)
	if strings.Count(report, one.Name) != 2 || strings.Count(report, "helper") > 3 {
		t.Error(report)
	}
}

// placed has source lines, with a conflict and a needless wait on each of two.
const placed = `.file 1 "src/tile.cl"
.loc 1 2 0
  v_lshlrev_b32 v1, 7, v0
  s_mov_b32 m0, -1
top:
.loc 1 4 0
  ds_write_b32 v1, v2
  ds_write_b32 v1, v2 offset:4
  ds_write_b32 v1, v2 offset:8
.loc 1 5 0
  ds_read_b32 v3, v1
.loc 1 6 0
  s_waitcnt lgkmcnt(0)
  v_add_f32 v2, v2, v3
.loc 1 3 0
  s_sub_u32 s4, s4, s6
  s_cbranch_scc0 top
  s_endpgm
`

func TestReportsNameSourceLines(t *testing.T) {
	kernels := analyzed(t, "tile.s", placed, short)
	kernels[0].Compiler = &analysis.Compiler{Name: "clang"}
	kernels[0].SourceText = map[string][]string{"src/tile.cl": {"", "", "for (;;) {", "\ttile[i][k] = x;", "y = tile[i][0];", "x += y;"}}
	report := shortText(t, kernels...)
	wantMatches(t, report, `trips of the loop at tile.cl:3 \(--trips tile.cl:3=N\)`, `1\. Saves .*tile.cl:4`, `top loop tile.cl:3`,
		`src/tile.cl:4: warning: ds_write_b32 .*\(3 times\) \[bank-conflict\] .*src/tile.cl:5: warning: ds_read_b32`,
		`tile.cl:4 lds \d+% \d+% tile\[i\]\[k\] = x;`, `s_waitcnt lgkmcnt\(0\) <- .*tile.cl:4 and 5`)
	if n := strings.Count(report, "[bank-conflict]"); n != 2 {
		t.Errorf("%d warnings of conflicts, want one for each line:\n%s", n, report)
	}
	wantMatches(t, rendered(t, "report.txt", kernels), `Waits\..* 13 tile.cl:6 lgkmcnt\(0\) .* 11 ds_read_b32 tile.cl:5`)
}

func TestWarningsOfAListingAreGrouped(t *testing.T) {
	listing := "v_lshlrev_b32 v1, 7, v0\ns_mov_b32 m0, -1\n" + strings.Repeat("ds_write_b32 v1, v0\n", 17)
	report := shortText(t, analyzed(t, "a.s", listing, short)...)
	if wantMatches(t, report, `a.s:3:1: warning: .*\(also on lines 4, 5, 6 and 13 more\)`); strings.Count(report, "[bank-conflict]") != 1 {
		t.Error(report)
	}
}

func TestCodeOfNoLineIsNamed(t *testing.T) {
	const listing = ".file 1 \"k.cl\"\n.loc 1 3 0\nv_mov_b32 v1, 0\n.loc 1 0 0\nv_mov_b32 v2, 0\nv_rcp_f32 v1, v0\n.loc 1 8 0\nv_add_f32 v0, v1, v2\ns_endpgm\n"
	wantMatches(t, shortText(t, analyzed(t, "a.s", listing, short)...), `\(no line\) valu [^(]* chiefly v_rcp_f32 before line 8`)
}
