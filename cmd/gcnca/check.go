package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/finding"
	"github.com/gcnca/gcnca/internal/project"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

const defaultProject = "gcnca.toml"

type checkCommand struct {
	update, all bool
	out         outputFlags
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{}
	cmd := &cobra.Command{
		Use:   "check [PROJECT]",
		Short: "Hold the inputs of a project file to its budgets and baseline",
		Long: `Analyze what a project file lists, and print what changed since its baseline.
PROJECT is that file or its folder; the default is ` + defaultProject + `. Its keys are the
flags of analyze, with underscores. Those at the top are defaults:

  max_regression = 5

  [[input]]
  files = ["shaders/**/*.hlsl"]
  asic = ["rx580", "vega64"]
  sweep_define = ["TILE=8,16"]
  groups = ["1920/TILE", "1088/TILE"]

A bad input is reported and the rest go on. The status is 1 if a budget breaks, and 2
if any input is bad.`,
		Example: `  gcnca check --update
  gcnca check
  gcnca check gpu/gcnca.toml --format sarif -o gcnca.sarif`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&c.update, "update", false, "write the baseline, which accepts each change since the old one")
	c.out.register(cmd, "text", "json", "csv", "markdown", "sarif")
	cmd.Flags().BoolVar(&c.all, "all", false, "list every kernel, also those that did not change")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	stderr, p := cmd.ErrOrStderr(), new(driver.Pipeline)
	file, err := loadProject(args)
	if err != nil {
		return err
	}
	plan, err := file.Plan(p)
	if err != nil {
		return err
	}
	if err := c.out.refuseOverwrite(append(plan.Paths(), file.Baseline)); err != nil {
		return err
	}
	if filepath.Clean(c.out.path) == filepath.Clean(file.Baseline) { // which may not be there yet
		return fmt.Errorf("-o %s would overwrite the baseline", c.out.path)
	}
	bar := newFileProgress(cmd, len(plan.Jobs), true)
	p.OnKernel = bar.stepKernel
	tally := bar.newTally(stderr)
	result, err := plan.Check(cmd.Context(), p, project.Options{
		Update: c.update, Advice: c.out.format == "sarif", Tally: tally,
		OnRemark: func(f finding.Finding) {
			if f.Severity != kernel.SeverityNote {
				bar.wipe()
				fmt.Fprintf(stderr, "%s [%s]\n", f, f.Rule)
			}
		},
	})
	if bar.wipe(); err != nil {
		return err
	}
	if err := c.out.write(cmd, func(w io.Writer) error { return c.render(w, result) }); err != nil {
		return err
	}
	return statusOfJobs(stderr, tally, len(result.Failed), len(plan.Jobs), budgetVerdict(stderr, &result.Budgets))
}

func loadProject(args []string) (*project.Project, error) {
	path := defaultProject
	if len(args) > 0 {
		path = args[0]
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, defaultProject)
	}
	file, err := project.Load(path, func() project.Flags { return newSettingFlags() })
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w\nnote: \"gcnca check --help\" shows a project file", err)
	}
	return file, err
}

func (c *checkCommand) render(w io.Writer, r *project.Result) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, r.Check)
	case "csv":
		return reports.CheckCSV(w, r.Check)
	case "sarif":
		return finding.WriteSARIF(w, slices.Concat(r.Budgets.All(), r.Remarks))
	case "markdown":
		return reports.CheckMarkdown(w, r.Check, style)
	}
	return reports.CheckText(w, r.Check, style)
}
