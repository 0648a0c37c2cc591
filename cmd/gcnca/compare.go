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
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

// mostColumns limits the machines of a comparison, times the values of its sweep.
const mostColumns = 256

type compareCommand struct {
	names    []string
	asic     machineFlags
	sweep    sweepValue
	analysis analysisFlags
	launch   runFlags
	out      outputFlags
	all      bool
	budgets  budgetFlags
	in       inputFlags
}

func newCompareCommand() *cobra.Command {
	c := &compareCommand{}
	cmd := &cobra.Command{
		Use:   "compare FILE",
		Short: "One kernel on several machines, and why they differ",
		Long: `Print a kernel's occupancy, cycles and bottleneck on each machine, the rate of each
whole chip, and the ratios to the first. Then say why they differ: each group of
figures that differs is swapped, and the kernel is analyzed again.

Source is compiled for each chip. --sweep varies one figure instead, and finds the
range in which the bottleneck stays the same.`,
		Example: `  gcnca compare kernel.s
  gcnca compare kernel.cl --asic tahiti,hd7850,mine.toml --groups 4096
  gcnca compare kernel.s --memory dram --sweep latency.dram=200,400,800`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&c.names, "asic", "c", nil, "chips, boards or machine files, as `A,B,...` (default: the five chips; with --sweep, the input's own)")
	complete(cmd, "asic", completeMachine)
	c.asic.registerSet(cmd)
	flags.Var(&c.sweep, "sweep", "vary one machine figure, as `KEY=A,B,C`")
	complete(cmd, "sweep", completeFigure)
	c.analysis.register(cmd)
	c.launch.registerForAnalysis(cmd)
	c.out.register(cmd, "text", "json", "csv", "markdown", "html")
	flags.BoolVar(&c.all, "all", false, "print every row of the tables that are cut short")
	c.budgets.register(cmd)
	c.in.register(cmd)
	return cmd
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	ctx, path, p := cmd.Context(), args[0], new(driver.Pipeline)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, and compare takes one file; for a folder, save \"gcnca analyze --format json\" for each machine and diff the reports", path)
	}
	names, err := c.machineNames()
	if err != nil {
		return usageError(cmd, err)
	}
	if err := c.out.refuseOverwrite(append([]string{path}, names...)); err != nil {
		return err
	}
	subjects, err := p.Subjects(ctx, path, c.in.Source, names, c.asic.Sets)
	if err != nil {
		return err
	}
	if err := c.setOptions(cmd, p, subjects); err != nil {
		return err
	}
	var result *compare.Comparison
	if c.sweep.key != "" {
		result, err = compare.Sweep(ctx, subjects, c.sweep.key, c.sweep.values)
	} else {
		result, err = compare.Machines(ctx, subjects)
	}
	if err != nil {
		return err
	}
	printInputNotes(cmd.ErrOrStderr(), result.Kernels[0], subjects[0].Module.Diagnostics)
	if err := c.out.write(cmd, func(w io.Writer) error { return c.render(w, result) }); err != nil {
		return err
	}
	var labelled []*analysis.Kernel
	for _, t := range result.Tables {
		for _, e := range t.Entries {
			k := *e.Kernel
			k.Name += " on " + e.Label
			labelled = append(labelled, &k)
		}
	}
	c.budgets.Check(labelled)
	return c.budgets.verdict(cmd.ErrOrStderr())
}

// printInputNotes tells how k's file was read, as when its source was not compiled,
// for the commands whose reports list no diagnostics.
func printInputNotes(stderr io.Writer, k *analysis.Kernel, notes []kernel.Diagnostic) {
	for _, d := range notes {
		fmt.Fprintln(stderr, reports.Diagnostic(k, d))
	}
}

// patternFigures are those by which a run's addresses become conflicts and coalescing.
var patternFigures = [...]string{"lds.banks", "lds.conflict_lanes", "vmem.coalesce_lanes", "cache.line_bytes"}

// setOptions runs the launch, if there is one, once for each different code.
func (c *compareCommand) setOptions(cmd *cobra.Command, p *driver.Pipeline, subjects []compare.Subject) error {
	ofModule := map[*kernel.Module]analysis.Options{}
	for i := range subjects {
		s := &subjects[i]
		for _, key := range patternFigures {
			own, _ := s.Machine.Figure(key)
			first, _ := subjects[0].Machine.Figure(key)
			if cmd.Flags().Changed("launch") && (own.Value != first.Value || strings.EqualFold(strings.TrimSpace(c.sweep.key), key)) {
				return fmt.Errorf("with --launch, %s must be the same on every machine, since the run's access patterns depend on it", key)
			}
		}
		opts, known := ofModule[s.Module]
		if !known {
			switch opts = c.analysis.options(); c.out.format {
			case "json":
				opts.Detail = analysis.WithRows
			case "html":
				opts.Detail = reports.HTMLDetail
			}
			var err error
			if opts, err = p.Profile(cmd.Context(), s.Module, s.Machine, c.launch.settings(false), opts); err != nil {
				return err
			}
		}
		s.Options, ofModule[s.Module] = opts, opts
	}
	return nil
}

func (c *compareCommand) render(w io.Writer, result *compare.Comparison) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, result)
	case "html":
		return reports.HTMLComparison(w, result)
	case "csv":
		return reports.ComparisonCSV(w, result)
	case "markdown":
		return reports.ComparisonMarkdown(w, result, style)
	default:
		return reports.ComparisonText(w, result, style)
	}
}

// machineNames gives one empty name for the input's own target.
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
	switch {
	case len(names)*max(len(c.sweep.values), 1) > mostColumns:
		return nil, fmt.Errorf("a comparison has at most %d machines, counting each value of --sweep", mostColumns)
	case len(names) > 0:
		return names, nil
	case c.sweep.key != "":
		return []string{""}, nil
	}
	return machines.Chips(), nil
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
