package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/doctor"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"
)

func newDoctorCommand() *cobra.Command {
	var (
		out   outputFlags
		tools []string
		opts  compile.Options
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List the compilers that source input uses, and the packages of the missing ones",
		Long: `Look for each outside compiler and print its version. Then compile and simulate a
sample in each language. Only source input needs the compilers; listings and
machine code need none.

To choose a tool, give --tool NAME=PATH or set a variable such as GCNCA_CLANG or
GCNCA_SPIRV_VAL. The exit status is 0 whatever is missing.`,
		Example: `  gcnca doctor
  gcnca doctor --tool clang=/opt/llvm/bin/clang`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if opts.Tools, err = compile.ParseOverrides(tools); err != nil {
				return err
			}
			report, err := doctor.Examine(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return out.write(cmd, func(w io.Writer) error {
				if out.format == "json" {
					return toolreport.JSON(w, struct {
						Schema int `json:"schema"`
						*doctor.Report
					}{analysis.Schema, report})
				}
				printDoctorReport(w, report)
				return nil
			})
		},
	}
	registerToolFlags(cmd, &tools, &opts.Timeout)
	out.register(cmd, "text", "json")
	return cmd
}

func printDoctorReport(w io.Writer, report *doctor.Report) {
	var packages, problems []string
	tools := toolreport.PlainTable("Tool", "Needed for", "Version", "Path")
	for _, s := range report.Tools {
		version, path := safetext.Line(cmp.Or(s.Version, "-")), safetext.Line(s.Path)
		switch {
		case s.Problem != "":
			version = "broken"
			problems = append(problems, fmt.Sprintf("%s: %s", s.Tool, s.Problem))
		case s.Path == "":
			version, path = "missing", "(package "+s.Package+")"
			if !slices.Contains(packages, s.Package) {
				packages = append(packages, s.Package)
			}
		}
		tools.AppendRow(table.Row{s.Tool, s.Use, version, path})
	}
	languages := toolreport.PlainTable("Language", "Sample")
	for _, l := range report.Languages {
		outcome := "compiles and runs"
		switch {
		case l.Missing != nil:
			outcome = "lacks a tool"
		case !l.Works:
			outcome = "fails"
			problems = append(problems, l.Name+": "+l.Problem)
		}
		languages.AppendRow(table.Row{l.Name, outcome})
	}
	fmt.Fprintf(w, "%s\n\n%s\n\n", tools.Render(), languages.Render())
	for _, problem := range problems {
		fmt.Fprintln(w, safetext.Block(problem))
	}
	if packages != nil {
		fmt.Fprintf(w, "On Debian or Ubuntu: apt install %s\n", strings.Join(packages, " "))
	}
	if packages == nil && problems == nil {
		fmt.Fprintln(w, "Every kind of source can be compiled.")
	} else {
		fmt.Fprintln(w, "Listings and machine code need none of these.")
	}
}
