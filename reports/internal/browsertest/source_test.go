package browsertest

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/reports"
)

const placed = `.file 1 "src/tile.cl"
.file 2 "util.h"
.loc 1 2 0
v_lshlrev_b32 v1, 7, v0
s_mov_b32 m0, -1
top:
.loc 1 4 0
ds_read_b32 v3, v1
ds_read2_b32 v[4:5], v1 offset0:128 offset1:160
.loc 2 70 0
s_waitcnt lgkmcnt(0)
.loc 1 4 0
v_add_f32 v2, v4, v3
.loc 1 3 0
s_sub_u32 s4, s4, s6
s_cbranch_scc0 top
s_endpgm
`

const markup = `</script><img src=x> // line 1`

func placedKernels(t *testing.T) []*analysis.Kernel {
	t.Helper()
	kernels := analyze(t, everyView, read(t, "tile.s", placed))
	kernels[0].SourceText = map[string][]string{"src/tile.cl": {markup, "int i = id;", "for (;;)", "\tx += tile[i][0];"}}
	return kernels
}

func TestSourceAndCodeLeadToEachOther(t *testing.T) {
	p := openKernels(t, placedKernels(t))
	p.do(chromedp.EmulateViewport(1280, 800))
	p.wantText(".source .words", "tile.cl", markup, "x += tile[i][0];")
	if !evaluate[bool](p, `(([source, code]) => source.right <= code.left && source.top === code.top)(
		['.source', '.code'].map((list) => document.querySelector(list).getBoundingClientRect()))`) {
		t.Error("the source is not beside the code")
	}
	p.wantWholeOperands()

	p.click(`[data-source-line="2"] .line`)
	p.wantLines(".of-line", 4, 5)
	p.click(`[data-source-line="4"] .line`)
	p.wantLines(".of-line", 8, 9, 13)
	p.wantLines(selected, 9) // the hottest of them
	p.press("s", kb.Enter)
	p.wantLines(selected, 13)
	p.press(kb.ArrowUp)
	p.wantLines(".of-line", 15, 16, 17)

	p.click(`.code [data-line="8"]`)
	p.wantText(".source "+selected, "x += tile[i][0];")
	p.wantText(".inspector", "tile.cl:4")
	p.click(`.code [data-line="11"]`)
	p.wantText(".source .head", "util.h, whose text was not found")
	p.wantText(".source "+selected, "70")
	p.find("tile.cl:2")
	p.wantText(".source "+selected, "int i = id;")
}

func TestTablesNameSourceLines(t *testing.T) {
	p := openKernels(t, placedKernels(t))
	for table, place := range map[string]string{"#regions": "tile.cl:3", "#advice": "tile.cl:4", "#diagnostics": "tile.cl:4", "#waits": "util.h:70", "#accesses": "tile.cl:4"} {
		p.wantText(table+" button", place)
	}
	p.click("#waits td button")
	p.wantLines(selected, 11)
	openDiff(t, "tile", placedKernels(t), placedKernels(t)).wantText("#regions-0", "loop at tile.cl:3")
}

func TestAPageHoldsEachSourceOnce(t *testing.T) {
	var page strings.Builder
	check(t, reports.HTML(&page, slices.Values(slices.Repeat(placedKernels(t), 3))))
	if n := strings.Count(page.String(), "int i = id;"); n != 1 {
		t.Errorf("the source is there %d times", n)
	}
}

func TestTraceShowsItsLargestGapsFirst(t *testing.T) {
	var kernels []*analysis.Kernel
	for file, err := range new(driver.Pipeline).Analyze(t.Context(), filepath.Join(testenv.Root(t), "testdata", "trace"), driver.Settings{Analysis: everyView, Run: driver.Run{MaxSteps: 1}}) {
		check(t, err)
		kernels = file.Result.Kernels
	}
	p := openKernels(t, kernels)
	p.wantText(".measured", "24,076 cycles per wave in the trace")
	p.wantText(`#gaps [aria-label="Region"] tbody`, "loop", "6,016", "the whole kernel", "24,076")
	const rows = `#gaps [aria-label="Instruction"] tbody tr`
	p.wantText(rows+":nth-child(1)", "sum.hip:5", "s_waitcnt", "5,000")
	p.wantText(rows+":nth-child(2)", "v_add_f32", "1,000", "−3,984") // 4 runs of 4 cycles, not 1,000
	p.click(rows + ":nth-child(2) button")
	p.wantText(".inspector", "1,000 cycles among the other waves; predicted 4")
	p.wantText(".code "+selected+" .traced", "1,000")
}

func TestRankedBuildsLeadToTheirReports(t *testing.T) {
	build := func(define string, adds int) *compare.Build {
		return &compare.Build{File: "k.cl", Defines: []string{define}, Kernels: analyze(t, everyView, read(t, "k.cl", strings.Repeat("v_add_f32 v1, v2, v3\n", adds)))}
	}
	rankings := compare.Rank([]*compare.Build{build("N=<b>", 200), build("N=1", 100)})
	p := open(t, func(w io.Writer) error { return reports.Page{}.Rankings(w, rankings) })
	p.wantText(".verdict", "N=1, 400 cycles", "N=<b> takes 100% longer")
	p.click("tbody tr:nth-child(2) a")
	p.wantText("#answer", "800 cycles")
	p.click("a.up")
	p.wantText("h1", "2 builds")
}

func TestDiffPageJudgesEqualWork(t *testing.T) {
	side := func(store string, groups int) []*analysis.Kernel {
		return analyze(t, analysis.Options{Groups: [3]int{groups}}, read(t, "k.s", "v_lshlrev_b32 v0, 4, v0\n"+store+", v0, s[0:3], 0 offen\ns_endpgm"))
	}
	const one, four = "buffer_store_dword v1", "buffer_store_dwordx4 v[1:4]"
	openDiff(t, "k", side(one, 0), side(four, 0)).wantText("#answer-0", "for different work", "the work per wave differs", "For the same data, the new code is")
	p := openDiff(t, "k", side(one, 40000), side(four, 10000))
	p.wantText(".verdict", "µs expected for the dispatch", "40,000 -> 10,000 waves")
	p.wantText("#answer-0", "waves together take 0.25× the cycles")
	p.wantText("#classes-0", "buffer_store_dwordx4")
}

func TestPageGivesOneTimeForADispatchAndARoofline(t *testing.T) {
	const listing = "v_lshlrev_b32 v0, 2, v0\nbuffer_store_dword v1, v0, s[0:3], 0 offen\ns_endpgm"
	opts := everyView
	opts.Groups = [3]int{4000}
	p := openKernels(t, analyze(t, opts, read(t, "k.s", listing)))
	p.wantText(".expected", "µs")
	p.wantText(".tiles", "4000 × 1 × 1 groups", "4,000 waves")
	if evaluate[bool](p, `document.querySelector('.tiles').textContent.includes('µs')`) {
		t.Error("a tile gives a second time")
	}
	// The HD 7970 has 2,048 lanes at 925 MHz.
	p.wantText("#roofline", "of 1,894 billion lane operations a second")
}
