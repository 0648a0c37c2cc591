package browsertest

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/reports"
)

// One browser serves every test, since it is slow to start.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	status := m.Run()
	if browser.stop != nil {
		browser.stop()
	}
	os.Exit(status)
}

func startBrowser(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to run as root with its sandbox
		chromedp.WindowSize(1360, 900))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.stop = ctx, func() { stop(); stopAllocator() }
	browser.err = chromedp.Do(ctx)
}

// A tab shows one page. The test fails if the page writes to the console or makes a request.
type tab struct {
	testing.TB
	ctx context.Context
	url string

	mu     sync.Mutex
	faults []string
}

func open(tb testing.TB, write func(io.Writer) error) *tab {
	tb.Helper()
	if testing.Short() {
		tb.Skip("drives a browser")
	}
	path := testenv.Tool(tb, "chromium", "chromium-browser", "google-chrome")
	browser.once.Do(func() { startBrowser(path) })
	check(tb, browser.err)

	var page strings.Builder
	check(tb, write(&page))
	file := filepath.Join(tb.TempDir(), "report.html")
	check(tb, os.WriteFile(file, []byte(page.String()), 0o600))

	ctx, closeTab := chromedp.NewContext(browser.ctx)
	tb.Cleanup(closeTab)
	p := &tab{TB: tb, url: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()}
	check(tb, chromedp.Listen(ctx, p.hear))
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	p.ctx = ctx
	tb.Cleanup(func() {
		defer cancel()
		p.settle()
		for _, fault := range p.takeFaults() {
			tb.Error(fault)
		}
	})
	p.do(chromedp.Navigate(p.url))
	return p
}

func (p *tab) hear(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, "exception: "+(&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		p.faults = append(p.faults, fmt.Sprintf("console.%s", e.Type))
	case *log.EventEntryAdded:
		if e.Entry.Level != log.EntryLevelVerbose { // the browser's remarks on slow frames
			p.faults = append(p.faults, "log: "+e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if e.Request.URL != p.url {
			p.faults = append(p.faults, "request: "+e.Request.URL)
		}
	}
}

func (p *tab) takeFaults() (faults []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	faults, p.faults = p.faults, nil
	return faults
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	check(p, chromedp.Do(p.ctx, steps...))
	p.settle()
}

func evaluate[T any](p *tab, format string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	check(p, err)
	return value
}

// settle waits until the page has drawn what it had in hand.
func (p *tab) settle() {
	p.Helper()
	evaluate[bool](p, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

// press sends a character with its key, as a keyboard does. chromedp would send it
// apart, and so type it even where the page has taken the key.
func (p *tab) press(keys ...string) {
	p.Helper()
	for _, key := range strings.Join(keys, "") {
		if key < '!' || key > '~' {
			check(p, chromedp.Do(p.ctx, chromedp.KeyEvent(string(key))))
			continue
		}
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: string(key), Text: string(key)})
		check(p, err)
	}
	p.settle()
}

// click presses the mouse on an element.
func (p *tab) click(selector string) {
	p.Helper()
	at := evaluate[[2]float64](p, `(() => {
		const element = document.querySelector(%q);
		(element.closest('section') ?? element).scrollIntoView({ block: 'nearest' });
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`, selector)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *tab) emulateTheme(theme string) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
	check(p, err)
	p.settle()
}

func (p *tab) texts(selector string) []string {
	p.Helper()
	return evaluate[[]string](p, `[...document.querySelectorAll(%q)].map((element) => element.textContent)`, selector)
}

func (p *tab) wantText(selector string, wanted ...string) {
	p.Helper()
	got := strings.Join(p.texts(selector), "\n")
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			p.Errorf("%s lacks %q; it has %q", selector, want, got)
		}
	}
}

// wantLines checks which rows of the listing match a selector.
func (p *tab) wantLines(selector string, want ...int) {
	p.Helper()
	got := evaluate[[]int](p, `[...document.querySelectorAll(%q)].map((row) => Number(row.dataset.line))`, ".code .row"+selector)
	if !slices.Equal(got, want) {
		p.Errorf("the rows %s are on lines %v, want %v", selector, got, want)
	}
}

const selected = `[aria-selected="true"]`

func read(tb testing.TB, file, listing string) *kernel.Module {
	tb.Helper()
	module, err := load.Bytes(file, []byte(listing), load.Options{})
	check(tb, err)
	return module
}

func readFile(tb testing.TB, path string) *kernel.Module {
	tb.Helper()
	module, err := load.File(path, load.Options{})
	check(tb, err)
	return module
}

func machine(tb testing.TB, name string) *machines.Machine {
	tb.Helper()
	m, err := machines.Load(name)
	check(tb, err)
	return m
}

func analyze(tb testing.TB, opts analysis.Options, modules ...*kernel.Module) (kernels []*analysis.Kernel) {
	tb.Helper()
	for _, module := range modules {
		result, err := analysis.Analyze(tb.Context(), module, machine(tb, "tahiti"), opts)
		check(tb, err)
		kernels = append(kernels, result.Kernels...)
	}
	return kernels
}

var everyView = analysis.Options{Detail: reports.HTMLDetail}

func openKernels(tb testing.TB, kernels []*analysis.Kernel) *tab {
	tb.Helper()
	return open(tb, func(w io.Writer) error { return reports.HTML(w, slices.Values(kernels)) })
}
