package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// BenchmarkLongKernel reports the CPU time of the page's own thread, for script,
// layout and painting, on 32,801 instructions.
func BenchmarkLongKernel(b *testing.B) {
	p, _ := openLongKernel(b)
	_, err := chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{})
	check(b, err)
	busy := func() (seconds float64) {
		got, err := chromedp.Call(p.ctx, performance.GetMetrics, cdp.Empty{})
		check(b, err)
		for _, metric := range got.Metrics {
			if metric.Name == "ThreadTime" {
				seconds = metric.Value
			}
		}
		return seconds
	}
	for _, step := range []struct{ name, setUp, keys string }{
		{"open", "", ""}, {"row", "l" + kb.Home, kb.ArrowDown}, {"page", "l", kb.PageDown}, {"wait", "l", "w"}, {"zoom in and out", "t", "+0"},
	} {
		b.Run(step.name, func(b *testing.B) {
			p.press(step.setUp)
			var total float64
			for b.Loop() {
				before := busy()
				if step.keys == "" { // read the figures and build every view again
					evaluate[bool](p, `dispatchEvent(new Event('hashchange'))`)
				}
				for _, key := range step.keys { // a frame each
					p.press(string(key))
				}
				p.settle()
				total += busy() - before
			}
			b.ReportMetric(1000*total/float64(b.N), "cpu-ms/op")
		})
	}
}
