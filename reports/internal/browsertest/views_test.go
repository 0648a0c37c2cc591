package browsertest

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
)

func openMatmul(t *testing.T) (*tab, *analysis.Kernel) {
	t.Helper()
	kernels := analyze(t, everyView, readFile(t, testenv.Shared(t, "kernels", "matmul", "hsa-pitcairn-O2.s")))
	return openKernels(t, kernels), kernels[0]
}

func (p *tab) timelineView() (from, to int64) {
	p.Helper()
	_, err := fmt.Sscanf(evaluate[string](p, `document.getElementById('timeline').dataset.view`), "%d-%d", &from, &to)
	check(p, err)
	return from, to
}

func (p *tab) choose(selector string, index int) {
	p.Helper()
	evaluate[bool](p, `((select) => (select.selectedIndex = %d, select.dispatchEvent(new Event('change'))))(document.querySelector(%q))`, index, selector)
	p.settle()
}

// find types into the listing's search box, in place of what it holds.
func (p *tab) find(text string) {
	p.Helper()
	evaluate[bool](p, `((box) => (box.focus(), box.select(), true))(document.querySelector('#listing input'))`)
	p.press(text)
}

func (p *tab) selectedLine() int {
	p.Helper()
	return evaluate[int](p, `Number(document.querySelector('.code %s').dataset.line)`, selected)
}

func TestNoticesStandAboveEveryPage(t *testing.T) {
	kernels := analyze(t, everyView, read(t, "a.s", sample), read(t, "b.s", sample))
	page := reports.Page{Notices: func() []reports.Notice {
		return []reports.Notice{{Kind: reports.BrokenBudget, Text: "over --max-cycles 5"}, {Kind: reports.BadInput, Text: "<b>bad.s</b>:1: error"}}
	}}
	p := open(t, func(w io.Writer) error { return page.Kernels(w, slices.Values(kernels)) })
	for range 2 {
		p.wantText("main > :first-child", "1 fault in the inputs", "<b>bad.s</b>:1: error", "1 budget is broken", "over --max-cycles 5")
		p.click(`#kernels a, a.up`)
	}
}

func TestZoomKeepsALoneWavesRowsInSight(t *testing.T) {
	p, k := openMatmul(t)
	p.choose("#timeline select", 1)
	drawn := func() (n int) {
		from, to := p.timelineView()
		for _, place := range evaluate[[]int](p, `[...document.querySelectorAll('.lanes .rows .row')].map((row) => Number(row.ariaPosInSet))`) {
			if e := k.Timeline.Lone[place-1]; e.End > from && e.Start < to {
				n++
			}
		}
		return n
	}
	for _, step := range []string{"", "0" + kb.Home, "0" + kb.End} {
		p.press("t", step)
		for range 3 {
			from, to := p.timelineView()
			p.click("#timeline .tools button") // Zoom in
			if near, far := p.timelineView(); far-near >= to-from || drawn() == 0 {
				t.Fatalf("after %q, zooming from %d-%d to %d-%d draws %d rows", step, from, to, near, far, drawn())
			}
		}
	}
	evaluate[int](p, `document.querySelector('.lanes').scrollTop = 2000`)
	if p.settle(); drawn() == 0 {
		t.Error("the time does not follow the rows as they scroll")
	}
}

func TestTimelineOpensOnMarkedTripsOfTheSteadyState(t *testing.T) {
	p, k := openMatmul(t)
	from, to := p.timelineView()
	header, began, trips := k.HotLoop().First, map[int]bool{}, 0
	for _, e := range k.Timeline.Full {
		began[e.Wave] = began[e.Wave] || e.Start <= from
		if e.Row == header && e.Start >= from && e.Start < to {
			trips++
		}
	}
	for wave, running := range began {
		if !running {
			t.Errorf("wave %d has not started by cycle %d, where the view does", wave, from)
		}
	}
	if each := trips / len(began); each < 1 || each > 4 {
		t.Errorf("the view holds %d trips of %d waves", trips, len(began))
	}
	p.wantText("#timeline .legend", "a trip of .LBB0_2 begins")
	// The first lane has a mark in the text's colour at the start of a trip.
	at := slices.IndexFunc(k.Timeline.Full, func(e analysis.Event) bool { return e.Row == header && e.Start > from })
	p.emulateTheme("light")
	if colour := evaluate[[]int](p, `(() => {
		const canvas = document.querySelector('.lanes canvas'), left = document.querySelector('.lanes .lane').offsetWidth;
		return [...canvas.getContext('2d').getImageData(Math.round(left + %v * (canvas.width - left - 8)), 25, 1, 1).data];
	})()`, float64(k.Timeline.Full[at].Start-from)/float64(to-from)); colour[0] > 64 || colour[3] < 255 {
		t.Errorf("the start of a trip is drawn in %v", colour)
	}
	p.choose("#timeline select", 1)
	if marks := p.texts(".lanes .trip"); len(marks) == 0 || marks[0] == "trip 1" {
		t.Errorf("a lone wave opens on %q", marks)
	}
}

func TestAClickSelectsWhileTextIsSelected(t *testing.T) {
	p, _ := openSample(t)
	selectText := func() { evaluate[bool](p, `(getSelection().selectAllChildren(document.querySelector('h1')), true)`) }
	selectText()
	p.click(".lanes .rows .row:nth-child(2)")
	if lanes := p.texts(".lanes " + selected); len(lanes) != 1 {
		t.Errorf("a click in the timeline selects %q", lanes)
	}
	selectText()
	p.click(`.code [data-line="5"] .roomy`)
	p.wantLines(selected, 5)
}

func TestLiveRegistersMatchTheirCount(t *testing.T) {
	p, k := openMatmul(t)
	p.press("l", kb.Home)
	names := regexp.MustCompile(`[a-z_]+(\d*)(?:–[a-z](\d+))?`)
	panels := evaluate[[]string](p, `Array.from({ length: %d }, () => {
		const texts = [...document.querySelectorAll('.inspector [data-bank]')].map((part) => part.textContent);
		document.querySelector('.code').dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' }));
		return texts;
	}).flat()`, k.Instructions)
	for _, panel := range panels {
		fields, listed := strings.Fields(panel), 0
		for _, m := range names.FindAllStringSubmatch(strings.Join(fields[2:], " "), -1) {
			first, _ := strconv.Atoi(m[1])
			last, _ := strconv.Atoi(m[2])
			listed += max(last-first, 0) + 1
		}
		if fields[0] != strconv.Itoa(listed) {
			t.Errorf("%q lists %d", panel, listed)
		}
	}
	if all := strings.Join(panels, "\n"); len(panels) != 2*k.Instructions || !strings.Contains(all, "vcc_lo") {
		t.Errorf("%d lists for %d instructions, or none with VCC:\n%s", len(panels), k.Instructions, all)
	}
}

func TestNoShareOfAGapIsAbsurd(t *testing.T) {
	list := subjects(t, readFile(t, filepath.Join(testenv.Root(t), "testdata", "examples", "saxpy.s")), "tahiti", "pitcairn")
	c, err := compare.Machines(t.Context(), list)
	check(t, err)
	e := c.Tables[0].Entries[1]
	e.CycleRatio, e.WithinNoise = 1.04, false
	e.Causes = []compare.Cause{{Name: "DRAM bandwidth", CycleShare: 7.58, RateShare: 1, RateFactor: 0.5}, {Name: "compute units", CycleShare: -6.58, RateFactor: 1}}
	p := open(t, func(w io.Writer) error { return reports.HTMLComparison(w, c) })
	p.wantText(".verdict", "DRAM bandwidth, the chief cause of the gap")
	if text := p.texts("main")[0]; strings.Contains(text, "758%") || strings.Contains(text, "658%") {
		t.Error(text)
	}
}

func TestAFolderKeepsItsOrderAndFilter(t *testing.T) {
	var modules []*kernel.Module
	for n := 1; n <= 14; n++ {
		modules = append(modules, read(t, fmt.Sprintf("adds%d.s", n), strings.Repeat("v_add_f32 v1, v2, v3\n", n)))
	}
	kernels := analyze(t, everyView, modules...)
	kernels[13].Stage = kernel.Function
	p := openKernels(t, kernels)
	p.wantText("h1", "13 kernels and 1 function")
	p.wantText("#functions td", "adds14.s")
	p.wantText(".verdict", "52 cycles")
	if mark := evaluate[string](p, `getComputedStyle(document.querySelector('#kernels th button'), '::after').content`); !strings.Contains(mark, "↕") {
		t.Errorf("a header that sorts ends in %s", mark)
	}
	p.click("#kernels th:nth-child(3) button")
	p.press("/adds1")
	for _, back := range []func(){func() {}, func() { p.click("a.up") }, func() {
		evaluate[bool](p, `new Promise((done) => { addEventListener('hashchange', () => done(true), { once: true }); history.back(); })`)
	}} {
		back()
		if files := p.texts("#kernels td:nth-child(2)"); !slices.Equal(files, []string{"adds13.s", "adds12.s", "adds11.s", "adds10.s", "adds1.s"}) {
			t.Fatalf("the table has %q", files)
		}
		p.click("#kernels a")
		p.wantText("#answer", "adds13.s")
	}
}

func TestFindTakesNumbersAndRegisters(t *testing.T) {
	p, k := openMatmul(t)
	for wanted, pattern := range map[string]string{"128": `128`, "v13": `\bv13\b|v\[12:13\]`, "v1": `\bv1\b|v\[(0:1|1:2)\]`, "v99": `v99`} {
		var want, got []int
		for _, row := range k.Regions[0].Rows {
			if regexp.MustCompile(pattern).MatchString(row.Text) {
				want = append(want, row.Line)
			}
		}
		p.find(wanted)
		for range want {
			got = append(got, p.selectedLine())
			p.press(kb.Enter)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s finds lines %v, want %v", wanted, got, want)
		}
		p.wantText("#listing .tools [role=status]", map[bool]string{true: "No match", false: fmt.Sprint(" of ", len(want))}[want == nil])
	}
	p.find("42")
	p.wantLines(selected, 42)
	p.wantText("#listing .tools [role=status]", "line 42")
}

func (p *tab) wantWholeOperands() {
	p.Helper()
	for _, key := range []string{kb.Home, "h", kb.End} {
		p.press("l", key)
		if cut := evaluate[[]string](p, `[...document.querySelectorAll('.code .words')].filter((w) => w.scrollWidth > w.clientWidth).map((w) => w.textContent)`); len(cut) > 0 {
			p.Errorf("these are cut: %q", cut)
		}
	}
	if evaluate[bool](p, `((list) => list.scrollWidth > list.clientWidth)(document.querySelector('.code'))`) {
		p.Error("the listing scrolls sideways")
	}
}

func TestOperandsComeFirstInANarrowWindow(t *testing.T) {
	p, _ := openMatmul(t)
	shows := func(selector string) bool {
		return evaluate[bool](p, `document.querySelector('.code .head %s').offsetWidth > 0`, selector)
	}
	p.do(chromedp.EmulateViewport(1280, 800))
	if p.wantWholeOperands(); shows(".busy") || !shows(".port") {
		t.Error("the ports are not folded into one column")
	}
	if p.click("#listing .tools .last"); !shows(".busy") {
		t.Error("the button does not bring all columns back")
	}
	p.click("#listing .tools .last")
	p.do(chromedp.EmulateViewport(1900, 800))
	if p.wantWholeOperands(); !shows(".busy") {
		t.Error("a wide window has no column for each port")
	}
}
