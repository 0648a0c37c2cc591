package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

// mostColumns limits the machines of a comparison, times the values of its sweep.
const mostColumns = 256

type compareCommand struct {
	names        []string
	asic         machineFlags
	sweep        sweepValue
	builds       buildFlags
	analysis     analysisFlags
	launch       runFlags
	out          outputFlags
	details, all bool
	budgets      budgetFlags
	in           inputFlags
}

func newCompareCommand() *cobra.Command {
	c := &compareCommand{}
	cmd := &cobra.Command{
		Use:   "compare FILE",
		Short: "A kernel or a folder on several machines, and why they differ",
		Long: `Print a kernel's occupancy, cycles and bottleneck on each machine, the rate of each
whole chip, and the ratios to the first. Then say why they differ: each group of
figures that differs is swapped, and the kernel is analyzed again.

Source is compiled for each chip, of any generation from gfx6 to gfx950. Machine code
runs on one generation only. A folder gives a row for each kernel; a bad file is
reported and the rest go on. --sweep varies one figure instead, and finds the
range in which the bottleneck stays the same.

--sweep-define builds the source with each value of a macro, and ranks the builds by
expected time on each machine. So that they do equal work, a number in --groups,
--group-size, --lds, --trips or --arg may be a formula of the macros, in C's integer
arithmetic, and the path of --launch may hold {NAME}.`,
		Example: `  gcnca compare kernel.s
  gcnca compare kernel.cl --asic tahiti,hd7850,mine.toml --groups 4096
  gcnca compare shaders/ --asic pitcairn,rx580,vega64
  gcnca compare kernel.s --memory dram --sweep latency.dram=200,400,800
  gcnca compare gemm.cl --sweep-define TILE=8,16 --group-size TILE,TILE --groups 1024/TILE,1024/TILE`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&c.names, "asic", "c", nil, "chips, boards or machine files, as `A,B,...` (default: the five chips of gfx6, or those that run later code; with a sweep, the input's own)")
	complete(cmd, "asic", completeMachine)
	c.asic.registerSet(cmd)
	flags.Var(&c.sweep, "sweep", "vary one machine figure, as `KEY=A,B,C`")
	complete(cmd, "sweep", completeFigure)
	c.analysis.register(cmd)
	c.launch.registerForAnalysis(cmd)
	c.builds.register(cmd)
	c.out.register(cmd, "text", "json", "csv", "markdown", "html")
	flags.BoolVar(&c.details, "details", false, "for a folder, print each kernel's comparison in full")
	flags.BoolVar(&c.all, "all", false, "print every row of the tables that are cut short")
	c.budgets.register(cmd)
	c.in.register(cmd)
	return cmd
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	ctx, stderr, p, files := cmd.Context(), cmd.ErrOrStderr(), new(driver.Pipeline), driver.ListFiles(args[0])
	names, err := c.machineNames()
	if err != nil {
		return usageError(cmd, err)
	}
	if err := c.out.refuseOverwrite(slices.Concat(files.Paths, names)); err != nil {
		return err
	}
	if len(c.builds.axes) > 0 {
		return c.rankBuilds(cmd, files, names)
	}
	if err := c.builds.settle(cmd.Flags(), c.in.Compile.Defines); err != nil {
		return usageError(cmd, err)
	}
	comparing := c.settings(names, files.Many)
	batch := &driver.Batch{Files: files, Settings: driver.Settings{Analysis: comparing.Analysis}}
	bar := newFileProgress(cmd, len(files.Paths), files.Many)
	tally := bar.newTally(stderr)
	var parts []*compare.Comparison
	notes := inputNotes{}
	for file := range p.CompareAll(ctx, batch, comparing, tally) {
		if parts = append(parts, file.Comparison); len(file.Notes) > 0 {
			bar.wipe()
			notes.print(stderr, file.Result.Kernels[0], file.Notes)
		}
		c.budgets.CheckComparison(file.Comparison)
	}
	bar.wipe()
	if err := reasonForNoReport(ctx, batch, tally); err != nil {
		return err
	}
	result := parts[0]
	if files.Many {
		result = compare.Join(parts, batch.Failed)
	}
	if err := c.out.write(cmd, func(w io.Writer) error {
		return c.render(w, result, files.Many && !c.details, pageOf(tally, &c.budgets.Findings))
	}); err != nil {
		return err
	}
	return statusOfBatch(stderr, files, tally, c.budgets.verdict(stderr))
}

func (c *compareCommand) settings(names []string, many bool) *driver.Comparing {
	s := &driver.Comparing{
		Machines: names, Sets: c.asic.Sets, SweepKey: c.sweep.key, SweepValues: c.sweep.values,
		Source: c.in.Source, Run: c.launch.settings(many), Analysis: c.analysis.options(), WithSourceText: c.out.format == "html",
	}
	s.Source.Many, s.Analysis.Lenient, s.Analysis.Detail = many, many, c.detail()
	return s
}

func (c *compareCommand) detail() analysis.Detail {
	return map[string]analysis.Detail{"json": analysis.WithRows, "html": reports.HTMLDetail}[c.out.format]
}

// inputNotes tells how files were read, as when a source was not compiled, for the commands
// whose reports list no diagnostics. It holds the notes given, since a folder's files share most.
type inputNotes map[kernel.Diagnostic]bool

func (given inputNotes) print(stderr io.Writer, k *analysis.Kernel, notes []kernel.Diagnostic) {
	for _, d := range notes {
		if !given[d] {
			fmt.Fprintln(stderr, reports.Diagnostic(k, d))
		}
		given[d] = d.Severity == kernel.SeverityNote
	}
}

func (c *compareCommand) render(w io.Writer, result *compare.Comparison, summary bool, page reports.Page) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, result)
	case "html":
		return page.Comparison(w, result)
	case "csv":
		return reports.ComparisonCSV(w, result)
	case "markdown":
		if summary {
			return reports.ComparisonMarkdownSummary(w, result, style)
		}
		return reports.ComparisonMarkdown(w, result, style)
	}
	if summary {
		return reports.ComparisonSummary(w, result, style)
	}
	return reports.ComparisonText(w, result, style)
}

// machineNames splits the lists of --asic.
func (c *compareCommand) machineNames() (names []string, err error) {
	for _, list := range c.names {
		if info, err := os.Stat(list); err == nil && info.Mode().IsRegular() { // a path may hold a comma
			names = append(names, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name == "" {
				return nil, fmt.Errorf("--asic %q has an empty name", list)
			}
			names = append(names, name)
		}
	}
	if len(names)*max(len(c.sweep.values), 1) > mostColumns {
		return nil, fmt.Errorf("a comparison has at most %d machines, counting each value of --sweep", mostColumns)
	}
	return names, nil
}

// A sweepValue is a flag of the form KEY=A,B,C.
type sweepValue struct {
	key    string
	values []string
}

func (v *sweepValue) Type() string { return "sweep" }

func (v *sweepValue) String() string {
	if v.key == "" {
		return ""
	}
	return v.key + "=" + strings.Join(v.values, ",")
}

func (v *sweepValue) Set(text string) error {
	if v.key != "" {
		return errors.New("a sweep varies one figure; --set fixes others")
	}
	key, list, _ := strings.Cut(text, "=")
	values := strings.Split(strings.ReplaceAll(list, " ", ""), ",")
	if strings.TrimSpace(key) == "" || slices.Contains(values, "") {
		return errors.New("want KEY=A,B,C, such as latency.l1=100,200,400")
	}
	if len(values) > mostColumns {
		return fmt.Errorf("want at most %d values", mostColumns)
	}
	v.key, v.values = key, values
	return nil
}
