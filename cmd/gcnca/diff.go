package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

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

Each is a file, a folder, or a report saved by "gcnca analyze --format json". Many
kernels give totals, counts of helped and hurt, the largest movers, and the kernels
that came or went. A bad file is reported and the rest go on. The status is 1 if a
budget breaks, and 2 if any input is bad. Budgets other than --max-regression
concern NEW.`,
		Example: `  gcnca diff before.s after.s
  gcnca diff before.cl after.cl --asic tahiti --region .LBB0_1
  gcnca diff baseline.json shaders/ --max-regression 5 --format markdown`,
		Args: cobra.ExactArgs(2),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.asic.register(cmd)
	c.analysis.register(cmd)
	c.launch.registerForAnalysis(cmd)
	flags.StringArrayVar(&c.files, "file", nil, "of a saved report, only the kernels of this `FILE` (may be repeated)")
	c.out.register(cmd, "text", "json", "csv", "markdown", "html")
	flags.BoolVar(&c.details, "details", false, "print each changed kernel in full (the default for two files)")
	flags.BoolVar(&c.all, "all", false, "print every row of the tables that are cut short")
	c.budgets.registerRegression(cmd)
	c.budgets.register(cmd)
	c.in.register(cmd)
	c.rememberFlags(cmd)
	flags.Lookup("groups").Hidden = true
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	if args[0] == "-" && args[1] == "-" {
		return usageError(cmd, errors.New("only one of OLD and NEW can be standard input"))
	}
	old, now := c.newSide(args[0]), c.newSide(args[1])
	if err := c.checkFlags(cmd, old, now); err != nil {
		return err
	}
	loader := newDiffLoader(c, cmd, old, now)
	if err := loader.load(); err != nil {
		return err
	}
	d := compare.Versions(old.Version, now.Version)
	if loader.many {
		for _, p := range d.Pairs {
			p.Command = c.fullReportCommand(p, old, now)
		}
	}
	if err := c.out.write(cmd, func(w io.Writer) error { return c.render(w, d, c.details || !loader.many) }); err != nil {
		return err
	}
	err := c.budgets.CheckRegression(d)
	if loader.tally.Faults > 0 {
		err = errors.Join(err, notAnalyzed(loader.tally.Faults, old.inputs()+now.inputs()))
	}
	broken := c.budgets.verdict(cmd.ErrOrStderr())
	if err != nil && broken != nil {
		printError(cmd.ErrOrStderr(), broken)
	}
	return cmp.Or(err, broken)
}

// checkFlags refuses a flag that would seem to have been obeyed.
func (c *diffCommand) checkFlags(cmd *cobra.Command, old, now *side) error {
	if cmd.Flags().Changed("groups") {
		return usageError(cmd, errors.New("diff compares the cycles of a wave, which --groups does not change"))
	}
	if len(c.files) > 0 && !old.saved && !now.saved {
		return usageError(cmd, errors.New("--file selects in a saved report, and there is none"))
	}
	for _, name := range []string{"asic", "set", "waves", "memory", "trips", "branch", "load", "group-size", "lds", "range", "full", "launch"} {
		if old.saved && now.saved && cmd.Flags().Changed(name) {
			return usageError(cmd, fmt.Errorf("--%s cannot change saved reports; give it to analyze when you save them", name))
		}
	}
	if _, err := c.pipeline.Machine(c.asic.MachineChoice, ""); err != nil {
		return err
	}
	return c.out.refuseOverwrite(slices.Concat(old.files.Paths, now.files.Paths, []string{old.Name, now.Name}))
}

func (c *diffCommand) render(w io.Writer, d *compare.Diff, details bool) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, d)
	case "html":
		return reports.HTMLDiff(w, d)
	case "csv":
		return reports.DiffCSV(w, d)
	case "markdown":
		return reports.DiffMarkdown(w, d, style, details)
	default:
		return reports.DiffText(w, d, style, details)
	}
}
