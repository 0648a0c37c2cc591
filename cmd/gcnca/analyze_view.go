package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

// viewFlags say what analyze prints, and how.
type viewFlags struct {
	out              outputFlags
	summary, details bool
	short, all       bool
	ruler, timeline  bool
	table, graph     string
	order            func(a, b *analysis.Kernel) int
}

func (v *viewFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	v.out.register(cmd, "text", "json", "csv", "markdown", "dot", "html", "sarif")
	flags.BoolVar(&v.summary, "summary", false, "print one row for each kernel (the default for many files)")
	flags.BoolVar(&v.details, "details", false, "print each kernel's whole report, with every instruction, wait and assumption")
	flags.Func("sort", "order the kernels by `KEY`, worst first, or by -KEY in reverse: "+strings.Join(sortKeys(), ", "), v.setOrder)
	flags.BoolVar(&v.all, "all", false, "as --details, with every row of its tables; in a summary, also list the functions")
	flags.BoolVar(&v.ruler, "ruler", false, "draw the live registers beside the listing")
	flags.BoolVar(&v.timeline, "timeline", false, "draw a wave's instructions against time")
	choiceFlag(cmd, &v.table, "table", "with --format csv, a line for each of `WHAT`", "kernels", "regions", "rows", "gaps")
	choiceFlag(cmd, &v.graph, "graph", "with --format dot, the `GRAPH` to draw", "cfg", "dependencies")
	complete(cmd, "sort", cobra.FixedCompletions(sortKeys(), cobra.ShellCompDirectiveNoFileComp))
}

// settle chooses among the summary, the short report and the details, and refuses a flag that
// the format would ignore.
func (v *viewFlags) settle(cmd *cobra.Command, many bool) error {
	for _, rule := range [...]struct{ flag, formats string }{
		{"table", "csv"}, {"graph", "dot"}, {"summary", "text, markdown or csv"},
		{"ruler", "text, markdown, json or html"}, {"timeline", "text, markdown, json or html"},
	} {
		if cmd.Flags().Changed(rule.flag) && !strings.Contains(rule.formats, v.out.format) {
			return fmt.Errorf("--%s needs --format %s", rule.flag, rule.formats)
		}
	}
	wantsDetails := v.details || v.ruler || v.timeline || v.table != "kernels"
	if v.summary && wantsDetails {
		return errors.New("--summary leaves no room for --details, --ruler, --timeline or --table")
	}
	switch v.out.format {
	case "text", "markdown":
		v.summary = v.summary || many && !wantsDetails
		v.short = !v.summary && !wantsDetails && !v.all
	case "csv":
		v.summary = v.table == "kernels"
	}
	return nil
}

func (v *viewFlags) detail() (detail analysis.Detail) {
	if v.ruler {
		detail |= analysis.WithRuler
	}
	if v.timeline {
		detail |= analysis.WithTimeline
	}
	switch {
	case v.out.format == "json", v.table == "rows":
		detail |= analysis.WithRows
	case v.out.format == "dot":
		detail |= analysis.WithGraphs
	case v.out.format == "html":
		detail |= reports.HTMLDetail
	}
	return detail
}

// arrange puts a file's kernels before its functions where people read them, and
// drops what a summary does not show, since it holds every kernel at once.
func (v *viewFlags) arrange(result *analysis.Result) {
	if slices.Contains([]string{"text", "markdown", "html"}, v.out.format) {
		result.Kernels = slices.Concat(
			slices.DeleteFunc(slices.Clone(result.Kernels), driver.IsFunction),
			slices.DeleteFunc(result.Kernels, func(k *analysis.Kernel) bool { return !driver.IsFunction(k) }))
	}
	if !v.summary {
		return
	}
	for _, k := range result.Kernels {
		k.Waits, k.Branches, k.Accesses, k.Peak, k.SourceLines = nil, nil, nil, nil, nil
		if k.Focus == 0 {
			k.Regions = []*analysis.Region{k.Regions[0]}
		}
		for _, r := range k.Regions {
			r.Rows = nil
		}
	}
}

// showsSource reports whether the report quotes the lines of the source.
func (v *viewFlags) showsSource() bool {
	return !v.summary && slices.Contains([]string{"text", "markdown", "html"}, v.out.format)
}

// sharesStandardError reports whether the report, with its diagnostics, goes where
// standard error does, so that printing them there too would double them.
func (v *viewFlags) sharesStandardError() bool {
	if v.out.format != "text" || v.summary || !v.out.toStandardOutput() {
		return false
	}
	stdout, outErr := os.Stdout.Stat()
	stderr, errErr := os.Stderr.Stat()
	return outErr == nil && errErr == nil && os.SameFile(stdout, stderr)
}

// streamsToTerminal reports whether the report would run into a progress bar.
func (v *viewFlags) streamsToTerminal() bool {
	return v.out.toStandardOutput() && isTerminal(os.Stdout) && !v.summary && v.out.format != "html"
}

func (v *viewFlags) render(w io.Writer, kernels iter.Seq[*analysis.Kernel], page reports.Page) error {
	if v.order != nil {
		kernels = slices.Values(slices.SortedStableFunc(kernels, v.order))
	}
	style := reports.Style{Colour: v.out.colour(), All: v.all, Short: v.short}
	switch v.out.format {
	case "json":
		return reports.JSON(w, kernels)
	case "html":
		return page.Kernels(w, kernels)
	case "csv":
		return reports.CSV(w, kernels, reports.Table(v.table))
	case "dot":
		return reports.DOT(w, kernels, reports.Graph(v.graph), style)
	case "markdown":
		if v.summary {
			return reports.MarkdownSummary(w, kernels)
		}
		return reports.Markdown(w, kernels, style)
	}
	if v.summary {
		return reports.Summary(w, kernels, style)
	}
	return reports.Text(w, kernels, style)
}

// orders puts the worst kernel first.
func orders() map[string]func(a, b *analysis.Kernel) int {
	falling := func(figure func(*analysis.Kernel) float64) func(a, b *analysis.Kernel) int {
		return func(a, b *analysis.Kernel) int { return cmp.Compare(figure(b), figure(a)) }
	}
	byName := func(name func(*analysis.Kernel) string) func(a, b *analysis.Kernel) int {
		return func(a, b *analysis.Kernel) int { return cmp.Compare(name(a), name(b)) }
	}
	return map[string]func(a, b *analysis.Kernel) int{
		"file":         byName(func(k *analysis.Kernel) string { return k.File }),
		"name":         byName(func(k *analysis.Kernel) string { return k.Name }),
		"bottleneck":   byName(func(k *analysis.Kernel) string { return k.Headline().Bottleneck }),
		"cycles":       falling(func(k *analysis.Kernel) float64 { return k.Headline().Throughput }),
		"latency":      falling(func(k *analysis.Kernel) float64 { return k.Headline().Latency }),
		"stall":        falling(func(k *analysis.Kernel) float64 { return k.Headline().WaitStall }),
		"waves":        falling(func(k *analysis.Kernel) float64 { return -k.Occupancy.WavesPerSIMD }),
		"instructions": falling(func(k *analysis.Kernel) float64 { return float64(k.Instructions) }),
		"vgprs":        falling(func(k *analysis.Kernel) float64 { return float64(k.Resources.VGPRs) }),
		"agprs":        falling(func(k *analysis.Kernel) float64 { return float64(k.Resources.AGPRs) }),
		"sgprs":        falling(func(k *analysis.Kernel) float64 { return float64(k.Resources.SGPRs) }),
		"lds":          falling(func(k *analysis.Kernel) float64 { return float64(k.Resources.LDSBytes) }),
		"scratch":      falling(func(k *analysis.Kernel) float64 { return float64(k.Resources.ScratchBytes) }),
	}
}

func sortKeys() []string { return slices.Sorted(maps.Keys(orders())) }

func (v *viewFlags) setOrder(text string) error {
	key, reverse := strings.CutPrefix(strings.ToLower(text), "-")
	if key == "throughput" {
		key = "cycles"
	}
	order := orders()[key]
	if order == nil {
		return fmt.Errorf("want one of %s", strings.Join(sortKeys(), ", "))
	}
	if v.order = order; reverse {
		v.order = func(a, b *analysis.Kernel) int { return order(b, a) }
	}
	return nil
}
