package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

type diffCommand struct {
	asic     machineFlags
	analysis analysisFlags
	launch   runFlags
	old, now sideFlags
	files    []string
	out      outputFlags
	details  bool
	all      bool
	budgets  budgetFlags
	in       inputFlags

	pipeline driver.Pipeline
	// typed holds the flags that bear on the figures, as the user gave them.
	typed []string
}

func newDiffCommand() *cobra.Command {
	c := &diffCommand{}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "What changed between two versions of a kernel or a folder, and why",
		Long: `Print the change in resources, occupancy and cycles from OLD to NEW, and its causes.

Each is a file, a folder, or a report saved by "gcnca analyze --format json". Cycles
per wave decide the verdict; with groups, or launches of different sizes, the expected
time of the dispatch does. An --old- or --new- flag concerns one side.

Many kernels give totals, counts of helped and hurt, the largest movers, and the
kernels that came or went. A bad file is reported and the rest go on. The status is 1
if a budget breaks, and 2 if any input is bad. Budgets other than --max-regression
concern NEW.`,
		Example: `  gcnca diff before.s after.s
  gcnca diff before.cl after.cl --asic tahiti --region .LBB0_1
  gcnca diff scalar.cl wide.cl --old-groups 4096 --new-groups 1024
  gcnca diff blur.hlsl blur.hlsl --old-define FAST=0 --new-define FAST=1
  gcnca diff baseline.json shaders/ --max-regression 5 --format markdown`,
		Args: cobra.ExactArgs(2),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.asic.register(cmd)
	c.analysis.register(cmd)
	c.launch.registerForAnalysis(cmd)
	c.old.register(cmd, "old")
	c.now.register(cmd, "new")
	flags.StringArrayVar(&c.files, "file", nil, "of a saved report, only the kernels of this `FILE` (may be repeated)")
	c.out.register(cmd, "text", "json", "csv", "markdown", "html")
	flags.BoolVar(&c.details, "details", false, "print each changed kernel in full (the default for two files)")
	flags.BoolVar(&c.all, "all", false, "print every row of the tables that are cut short")
	c.budgets.registerRegression(cmd)
	c.budgets.register(cmd)
	c.in.register(cmd)
	c.rememberFlags(cmd)
	flags.Lookup("groups").Usage = "judge by the expected time of a dispatch of `X,Y,Z` groups"
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	if args[0] == "-" && args[1] == "-" {
		return usageError(cmd, errors.New("only one of OLD and NEW can be standard input"))
	}
	v := c.pipeline.FindVersions(args[0], args[1])
	if err := c.checkFlags(cmd, v); err != nil {
		return err
	}
	tally, err := c.load(cmd, v)
	if err != nil {
		return err
	}
	d, many := compare.Versions(v.Old.Version, v.New.Version), v.Many()
	if many {
		for _, p := range d.Pairs {
			p.Command = c.fullReportCommand(p, v)
		}
	}
	err = c.budgets.CheckRegression(d)
	if err := c.out.write(cmd, func(w io.Writer) error { return c.render(w, d, c.details || !many, pageOf(tally, &c.budgets.Findings)) }); err != nil {
		return err
	}
	if tally.Faults > 0 {
		err = errors.Join(err, notAnalyzed(tally.Faults, v.Inputs()))
	}
	broken := c.budgets.verdict(cmd.ErrOrStderr())
	if err != nil && broken != nil {
		printError(cmd.ErrOrStderr(), broken)
	}
	return cmp.Or(err, broken)
}

// load fills both versions, and counts the inputs whose faults it has printed.
func (c *diffCommand) load(cmd *cobra.Command, v *driver.Versions) (tally *driver.Tally, err error) {
	stderr, bar := cmd.ErrOrStderr(), newFileProgress(cmd, len(v.Paths()), true)
	c.pipeline.OnKernel = bar.stepKernel
	defer bar.wipe()
	both := driver.Settings{Source: c.in.Source, Machine: c.asic.MachineChoice, Run: c.launch.settings(v.Many()), Analysis: c.analysis.options()}
	c.old.apply(v.Old, both)
	c.now.apply(v.New, both)
	v.SavedFiles, v.Budgets = c.files, &c.budgets.Budgets
	notes := inputNotes{}
	v.OnNotes = func(file driver.File) {
		bar.wipe()
		notes.print(stderr, file.Result.Kernels[0], file.Notes)
	}
	tally = bar.newTally(stderr)
	if err = c.pipeline.LoadVersions(cmd.Context(), v, tally); errors.Is(err, driver.ErrOnlyFaults) {
		err = &exitError{status: statusBadInput}
	}
	return tally, err
}

// checkFlags refuses a flag that would seem to have been obeyed.
func (c *diffCommand) checkFlags(cmd *cobra.Command, v *driver.Versions) error {
	if err := cmp.Or(c.old.check(cmd, v.Old, &c.now), c.now.check(cmd, v.New, &c.old)); err != nil {
		return usageError(cmd, err)
	}
	if len(c.files) > 0 && !v.Old.Saved && !v.New.Saved {
		return usageError(cmd, errors.New("--file selects in a saved report, and there is none"))
	}
	for _, name := range []string{"asic", "set", "waves", "memory", "trips", "branch", "load", "group-size", "lds", "range", "full", "launch", "groups", "arg"} {
		if v.Old.Saved && v.New.Saved && cmd.Flags().Changed(name) {
			return usageError(cmd, fmt.Errorf("--%s cannot change saved reports; give it to analyze when you save them", name))
		}
	}
	if _, err := c.pipeline.Machine(c.asic.MachineChoice, ""); err != nil {
		return err
	}
	return c.out.refuseOverwrite(append(v.Paths(), v.Old.Name, v.New.Name, c.launch.Launch, c.old.launch, c.now.launch))
}

func (c *diffCommand) render(w io.Writer, d *compare.Diff, details bool, page reports.Page) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, d)
	case "html":
		return page.Diff(w, d)
	case "csv":
		return reports.DiffCSV(w, d)
	case "markdown":
		return reports.DiffMarkdown(w, d, style, details)
	default:
		return reports.DiffText(w, d, style, details)
	}
}
