package browsertest

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
)

func subjects(tb testing.TB, module *kernel.Module, chips ...string) (list []compare.Subject) {
	tb.Helper()
	for _, chip := range chips {
		list = append(list, compare.Subject{Machine: machine(tb, chip), Module: module, Options: everyView})
	}
	return list
}

func openComparison(t *testing.T, list []compare.Subject) *tab {
	t.Helper()
	c, err := compare.Machines(t.Context(), list)
	check(t, err)
	return open(t, func(w io.Writer) error { return reports.HTMLComparison(w, c) })
}

func openDiff(t *testing.T, name string, before, after []*analysis.Kernel) *tab {
	t.Helper()
	old, now := &compare.Version{Name: name}, &compare.Version{Name: name}
	old.Add(before...)
	now.Add(after...)
	return open(t, func(w io.Writer) error { return reports.HTMLDiff(w, compare.Versions(old, now)) })
}

func TestComparisonNamesTheCauseAndLeadsToEachReport(t *testing.T) {
	doubles := read(t, "doubles.s", strings.Repeat("v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]\n", 100))
	p := openComparison(t, subjects(t, doubles, "tahiti", "pitcairn"))
	p.wantText(".verdict", "pitcairn takes 4× the cycles of tahiti", "f64 runs at 1/16 rate")
	p.click(`a[href="#kernel-1"]`)
	p.wantText("#answer", "pitcairn", "6,400 cycles")
	p.click("a.up")
	p.wantText("#machines-0", "1,600", "6,400")
}

func TestComparisonNamesTheCauseOfCyclesBesideThatOfRate(t *testing.T) {
	doubles := read(t, "doubles.s", strings.Repeat("v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]\n", 100))
	p := openComparison(t, subjects(t, doubles, "tahiti", "hainan"))
	p.wantText(".verdict", "f64 rate, 100% of the gap in cycles", "5 units, not 32")
}

func TestSweep(t *testing.T) {
	list := subjects(t, read(t, "sample.s", sample), "tahiti")
	list[0].Options.Waves = 4
	c, err := compare.Sweep(t.Context(), list, "latency.l1", []string{"120", "10000"})
	check(t, err)
	p := open(t, func(w io.Writer) error { return reports.HTMLComparison(w, c) })
	p.wantText("#sweep-0-0 td", "VALU", "latency")
	p.wantText("#machines-0", "latency.l1=10000")
}

func TestDiffShowsTheGainAndItsCause(t *testing.T) {
	version := func(name string) []*analysis.Kernel {
		return analyze(t, analysis.Options{}, readFile(t, testenv.Shared(t, "kernels", name, "hsa-tahiti-O3.s")))
	}
	p := openDiff(t, "transpose", version("transpose_conflicts"), version("transpose_padded"))
	p.wantText("#answer-0", "helped", "bank conflict", "Assumes", "--memory")
}

// Every name that the user can choose is the same awkward one.
func TestNamesStayText(t *testing.T) {
	const name = `<script>window.ran=1</script></script><!--<img src=x>=1+1a"b'&amp;{{script}}`
	named := func(file, listing string) *kernel.Module {
		module := read(t, file, listing)
		k := module.Kernels[0]
		k.Name, k.Marks[0].Name, k.Loops[0].Name, k.Labels[0].Name = name, name, name, name
		return module
	}
	wantText := func(p *tab, selectors ...string) {
		p.Helper()
		for _, selector := range selectors {
			p.wantText(selector, name)
		}
		if evaluate[bool](p, `Boolean(window.ran || document.querySelector('img, main script, script:not([type])'))`) {
			p.Errorf("%q became markup", name)
		}
	}
	first, second := named(name, sample), named(name+"2", sample)
	slower := named(name, strings.Replace(sample, "v_add_f32", "v_mul_lo_u32", 1))
	t.Run("analyze", func(t *testing.T) {
		p := openKernels(t, analyze(t, everyView, first, second))
		wantText(p, "#kernels td:first-child", "#kernels td:nth-child(2)")
		p.click(`#kernels a`)
		wantText(p, "title", "h1 > bdi", "h1 .note", `[data-region="1"]`, `[data-region="2"]`, "#listing option", ".heading b", ".block b")
	})
	t.Run("compare", func(t *testing.T) {
		list := subjects(t, first, "tahiti", "oland")
		list[1].Label = name
		wantText(openComparison(t, list), "h1 > bdi", "h1 .note", ".verdict", "#machines-0 a", "#regions-0 td")
	})
	t.Run("diff", func(t *testing.T) {
		p := openDiff(t, name, analyze(t, everyView, first, second), analyze(t, everyView, slower))
		wantText(p, "h1 > bdi", "#hurt a", "#removed td")
		p.click("#hurt a")
		wantText(p, "h1 > bdi", "h1 .note", "#regions-0 td")
	})
}

func TestManyKernelsSortAndFilter(t *testing.T) {
	var modules []*kernel.Module
	for n := 1; n <= 12; n++ {
		modules = append(modules, read(t, fmt.Sprintf("adds%d.s", n), strings.Repeat("v_add_f32 v1, v2, v3\n", n)))
	}
	p := openKernels(t, analyze(t, everyView, modules...))
	p.wantText(".verdict", "48 cycles")
	p.click("#kernels th:nth-child(3) button")
	p.wantText("#kernels tbody tr:first-child", "adds12.s")
	p.press("/adds7")
	if rows := p.texts("#kernels tbody tr"); len(rows) != 1 {
		t.Fatalf("the filter leaves %q", rows)
	}
	p.click("#kernels a")
	p.wantText("#answer", "adds7.s", "28 cycles")
}

// These have marks, barriers, divergence, scratch, a waterfall, a conflict and a call's function.
func TestKernelsOfEachKindShow(t *testing.T) {
	var kernels []*analysis.Kernel
	for _, name := range []string{"marked", "matmul", "mandelbrot", "sort_in_scratch", "waterfall", "transpose_conflicts", "calls"} {
		module := readFile(t, testenv.Shared(t, "kernels", name, "hsa-tahiti-O3.s"))
		kernels = append(kernels, analyze(t, everyView, module)[0])
	}
	p := openKernels(t, kernels)
	for i, k := range kernels {
		text := evaluate[string](p, `new Promise((done) => {
			addEventListener('hashchange', () => done(document.getElementById('page').textContent), { once: true });
			location.hash = 'kernel-%d';
		})`, i)
		for _, slip := range []string{"undefined", "NaN", "[object", "∞"} {
			if strings.Contains(text, slip) || !strings.HasPrefix(text, k.Name) {
				t.Errorf("the page of %s has %q, or is of another kernel", k.Name, slip)
			}
		}
	}
}

func openLongKernel(tb testing.TB) (*tab, *analysis.Kernel) {
	tb.Helper()
	kernels := analyze(tb, everyView, readFile(tb, testenv.Shared(tb, "kernels", "sort_unrolled", "hsa-pitcairn-O2.s")))
	return openKernels(tb, kernels[:1]), kernels[0]
}

func TestLongKernelHoldsOnlyWhatIsInSight(t *testing.T) {
	p, k := openLongKernel(t)
	p.press("l", kb.Home)
	p.wantLines(selected, k.Regions[0].FirstLine)
	p.press(kb.End)
	p.wantLines(selected, k.Regions[0].LastLine)
	if elements := evaluate[int](p, `document.querySelectorAll('*').length`); elements > 5000 {
		t.Errorf("%d instructions make %d elements", k.Instructions, elements)
	}
	if lanes, waves := len(p.texts(".lanes .rows .row")), int(4*k.Occupancy.WavesPerSIMD); lanes != waves {
		t.Errorf("the timeline shows %d of %d waves", lanes, waves)
	}
}

func TestFolderComparisonLeadsToEachKernel(t *testing.T) {
	var parts []*compare.Comparison
	for _, file := range [][2]string{{"a.s", "v_add_f32 v1, v2, v3\n"}, {"b.s", "v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]\n"}} {
		c, err := compare.Machines(t.Context(), subjects(t, read(t, file[0], strings.Repeat(file[1], 100)), "tahiti", "pitcairn"))
		check(t, err)
		parts = append(parts, c)
	}
	p := open(t, func(w io.Writer) error { return reports.HTMLComparison(w, compare.Join(parts, []string{"bad.s"})) })
	p.wantText("#answer", "pitcairn takes 2× the cycles of tahiti", "Not analyzed: bad.s")
	p.click(`a[href="#compare-1"]`)
	p.wantText(".verdict", "4× the cycles")
	p.click(`a[href="#kernel-3"]`)
	p.wantText("#answer", "b.s", "6,400 cycles")
}

func TestPagesSayHowFirmAFigureIs(t *testing.T) {
	edited := func(edit func(*analysis.Kernel, *analysis.Region)) []*analysis.Kernel {
		kernels := analyze(t, everyView, read(t, "sample.s", sample))
		r := kernels[0].Regions[0]
		r.Throughput, r.Latency, r.Error, r.Method = 500, 900, 1.23, analysis.Scheduled
		edit(kernels[0], r)
		return kernels
	}
	firm := edited(func(_ *analysis.Kernel, r *analysis.Region) {
		r.WaveClasses = []analysis.WaveClass{{Waves: []int{0}, Latency: 880}, {Waves: []int{1, 2, 3}, Latency: 40}}
	})
	openKernels(t, firm).wantText("#answer", "500 ± 1.2 cycles", "own sampling", "1 of 4 takes 880 cycles, the rest 40", "Slowest wave")

	doubtful := edited(func(k *analysis.Kernel, r *analysis.Region) {
		r.Throughput, r.AtLeast, r.Method, k.Curve.Estimated = 700, true, analysis.Bounded, true
	})
	p := openKernels(t, doubtful)
	p.wantText("#answer", "at least ~700 cycles", "at least 900 cycles", "at most ~", "marks an estimate", "mark a lower bound")
	p.wantText("#curve", "by an estimate")
	openDiff(t, "k", firm, doubtful).wantText("#answer-0", "500 → ≥ ~700 cycles", "~+40%", "proves nothing")
}
