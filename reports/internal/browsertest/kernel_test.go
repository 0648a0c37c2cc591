package browsertest

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/gcnca/gcnca/analysis"
)

// The tests name the lines of this listing. The wait on line 5 lets the second load stay in flight.
const sample = `s_mov_b32 s4, 0
v_lshlrev_b32 v0, 2, v0
buffer_load_dword v1, v0, s[0:3], 0 offen
buffer_load_dword v2, v0, s[0:3], 0 offen offset:256
s_waitcnt vmcnt(1)
v_mul_f32 v3, v1, v1
s_waitcnt vmcnt(0)
again:
v_add_f32 v4, v3, v2
v_rcp_f32 v3, v4
s_add_u32 s4, s4, 1
s_cmp_lt_u32 s4, 50
s_cbranch_scc1 again
; GCNCA-BEGIN store
buffer_store_dword v3, v0, s[0:3], 0 offen
; GCNCA-END store
s_endpgm
`

func openSample(t *testing.T) (*tab, *analysis.Kernel) {
	t.Helper()
	kernels := analyze(t, everyView, read(t, "sample.s", sample))
	return openKernels(t, kernels), kernels[0]
}

func number(tb testing.TB, text string) float64 {
	tb.Helper()
	if text == "" {
		return 0
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	check(tb, err)
	return x
}

// shows allows for the rounding of a figure to four digits.
func shows(got, want float64) bool { return got >= want*0.998-0.005 && got <= want*1.002+0.005 }

func TestTheTestsHearFaults(t *testing.T) {
	p := open(t, func(w io.Writer) error {
		_, err := io.WriteString(w, `<img src="missing.png"><script>console.error(1)</script><script>nothing()</script>`)
		return err
	})
	got := strings.Join(p.takeFaults(), "\n")
	for _, want := range []string{"request: ", "console.error", "exception: ", "log: "} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q among the faults %q", want, got)
		}
	}
}

func TestFiguresAreThoseOfTheResult(t *testing.T) {
	p, k := openSample(t)
	if got := number(t, strings.Fields(p.texts(".throughput strong")[0])[0]); !shows(got, k.Headline().Throughput) {
		t.Errorf("the answer is %v cycles, want %v", got, k.Headline().Throughput)
	}
	p.wantText(".verdict", "bound by VALU")
	p.wantText("#answer .rests", "their data in L1", "--memory")
	if got, want := len(p.texts("#curve circle:not(.ring)")), len(k.Curve.Points); got != want {
		t.Errorf("the curve has %d points, want %d", got, want)
	}
	p.wantText("#occupancy .stair", "VGPRs 0 to 24: 10 waves", "VGPRs 129 to 256: 1 wave")
	p.wantText("#flow .block", "again50 runs", "49 to again")

	for index, region := range k.Regions {
		p.click(fmt.Sprintf(`[data-region="%d"]`, index))
		p.wantLines(selected, region.FirstLine)
		for _, row := range region.Rows {
			cells := p.texts(fmt.Sprintf(`.code [data-line="%d"] :is(.words, .cell, .live)`, row.Line))
			if cells[0] != row.Text {
				t.Errorf("line %d reads %q, want %q", row.Line, cells[0], row.Text)
			}
			for i, want := range []float64{row.Executions, row.Stall, row.Exposed, float64(row.LiveVGPRs)} {
				if !shows(number(t, cells[i+1]), want) {
					t.Errorf("%s, line %d: the cells are %q, want %v in place %d", region.Name, row.Line, cells, want, i+1)
				}
			}
		}
	}
}

func TestSelectionLightsUpRelatedRows(t *testing.T) {
	p, _ := openSample(t)
	p.click(`.code [data-line="5"]`)
	p.wantLines(".lit-load", 3)
	p.wantText(".inspector", "Waits for", "first needed on line 6")
	p.click(`.code [data-line="7"]`)
	p.wantLines(".lit-load", 4)
	p.click(`.code [data-line="6"]`)
	p.wantLines(".lit-load")
	p.wantLines(".lit-producer", 3)
	p.wantLines(".lit-consumer", 9)
	p.wantText(".inspector", "v0–v2")
	p.click(`.code [data-line="9"]`)
	p.wantLines(".lit-producer", 4, 6, 10)
	p.wantText(".inspector", "v3, across trips")
	p.wantText("#flow "+selected, "again")
}

func TestListingByKeyboard(t *testing.T) {
	p, _ := openSample(t)
	p.wantLines(selected, 10) // the hottest
	for _, step := range []struct {
		keys string
		line int
	}{
		{"l" + kb.Home, 1}, {kb.ArrowDown, 2}, {"w", 5}, {"[", 3}, {"]", 6}, {kb.Backspace, 3}, {"ww", 7}, {"W", 5},
		{"w" + kb.ArrowDown, 9}, {kb.ArrowUp, 7}, {kb.End, 17}, {"h", 10}, {"/13" + kb.Escape, 13}, {kb.Enter, 9},
		{"c" + kb.ArrowDown, 15}, {"/" + kb.End + kb.Backspace + kb.Backspace + "s_waitcnt" + kb.Escape + kb.Home + "/" + kb.Enter, 5},
		{kb.Enter, 7}, {kb.Enter, 5},
	} {
		p.press(step.keys)
		if p.wantLines(selected, step.line); t.Failed() {
			t.Fatalf("after the keys %q", step.keys)
		}
	}
	p.press(kb.Escape, "?")
	p.wantText("dialog[open]", "Zoom in")
}

func TestTabReachesEveryViewWithVisibleFocus(t *testing.T) {
	p, _ := openSample(t)
	var reached []string
	for len(reached) < 100 && !slices.Contains(reached, "Blocks") {
		check(t, chromedp.Do(p.ctx, chromedp.KeyEvent(kb.Tab)))
		focus := evaluate[[2]string](p, `[document.activeElement.ariaLabel ?? document.activeElement.textContent, getComputedStyle(document.activeElement).outlineStyle]`)
		if reached = append(reached, focus[0]); focus[1] == "none" {
			t.Errorf("the focus on %q does not show", focus[0])
		}
	}
	for _, want := range []string{"Dark", "Region", "Instructions", "Zoom in", "Timeline", "Blocks"} {
		if !slices.Contains(reached, want) {
			t.Errorf("Tab does not reach %q, only %q", want, reached)
		}
	}
}

func TestTimelineZoomsAndSelects(t *testing.T) {
	kernels := analyze(t, everyView, read(t, "sample.s", strings.Replace(sample, "s4, 50", "s4, 5", 1))) // short enough to show from its start
	p, k := openKernels(t, kernels), kernels[0]
	view := p.timelineView
	p.press("t0")
	picture := func() string { return evaluate[string](p, `document.querySelector('.lanes canvas').toDataURL()`) }
	_, whole := view()
	before := picture()
	p.press("t++")
	from, to := view()
	if !shows(float64(to-from), float64(whole)/4) || picture() == before {
		t.Errorf("two steps of zoom show %d to %d of %d cycles, or draw nothing new", from, to, whole)
	}
	p.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift)))
	if later, _ := view(); later <= from {
		t.Errorf("panning right went from %d to %d", from, later)
	}
	p.press("0")
	if from, to := view(); from != 0 || to != whole || picture() != before {
		t.Errorf("the fitted view is %d to %d of %d cycles, or is drawn otherwise than at first", from, to, whole)
	}

	p.press(strings.Repeat(kb.ArrowRight, 5))
	wait := k.Timeline.Full[4]
	p.wantText("#timeline .status", "Wave 0, line 5", fmt.Sprintf("stalls for %d cycles (wait on vmcnt), issues at %d", wait.Issue-wait.Start, wait.Issue))
	p.wantLines(selected, 5)
	p.click(".lanes .rows .row:nth-child(2)")
	p.wantText("#timeline .status", "Wave 4, ")

	evaluate[bool](p, `(document.querySelector('#timeline select').focus(), true)`)
	p.press(kb.ArrowDown)
	p.press(kb.Tab, "t", strings.Repeat(kb.ArrowDown, 3))
	p.wantText("#timeline .status", "Line 3", fmt.Sprintf("has its result at %d", k.Timeline.Lone[2].Done))
}

func TestThemesAndNarrowWindows(t *testing.T) {
	p, _ := openSample(t)
	dark := func() bool {
		return evaluate[bool](p, `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128`)
	}
	picture := func() string { return evaluate[string](p, `document.querySelector('.lanes canvas').toDataURL()`) }
	p.emulateTheme("light")
	light := picture()
	if dark() {
		t.Error("the page is dark on a light system")
	}
	if p.emulateTheme("dark"); !dark() || picture() == light {
		t.Error("the page or its timeline is light on a dark system")
	}
	if p.click("#theme"); dark() || picture() != light {
		t.Error("the button does not make the page light")
	}
	for _, width := range []int64{800, 360} {
		p.do(chromedp.EmulateViewport(width, 700))
		if got := evaluate[int64](p, `document.documentElement.scrollWidth`); got > width {
			t.Errorf("the page is %d wide in a window of %d", got, width)
		}
	}
}

func TestResultsWithLessDetail(t *testing.T) {
	for name, opts := range map[string]analysis.Options{
		"default": {}, "figures": {Detail: analysis.FiguresOnly}, "region": {Region: "again", Detail: everyView.Detail},
	} {
		t.Run(name, func(t *testing.T) {
			p := openKernels(t, analyze(t, opts, read(t, "sample.s", sample)))
			p.click(`[data-region="1"]`)
			p.press("lwphtc[]l", kb.End)
			p.wantLines(selected, 17)
		})
	}
	openKernels(t, analyze(t, everyView, read(t, "one.s", "s_nop 0"))).wantLines(selected, 1)
	openKernels(t, nil).wantText("main", "no kernels")
}
