package toolreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/doctor"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/jedib0t/go-pretty/v6/table"
)

// Doctor writes what is installed and what works, as "json" or else as text.
func Doctor(w io.Writer, report *doctor.Report, format string) error {
	if format == "json" {
		return JSON(w, struct {
			Schema int `json:"schema"`
			*doctor.Report
		}{analysis.Schema, report})
	}
	writeDoctorText(w, report)
	return nil
}

func writeDoctorText(w io.Writer, report *doctor.Report) {
	var packages, problems []string
	tools := PlainTable("Tool", "Needed for", "Version", "Path")
	for _, s := range report.Tools {
		version, path := safetext.Line(cmp.Or(s.Version, "-")), safetext.Line(s.Path)
		switch {
		case s.Problem != "":
			version = "broken"
			problems = append(problems, fmt.Sprintf("%s: %s", s.Tool, s.Problem))
		case s.Path == "" && s.Optional:
			version = "not needed"
		case s.Path == "":
			version, path = "missing", "(package "+s.Package+")"
			if !slices.Contains(packages, s.Package) {
				packages = append(packages, s.Package)
			}
		}
		tools.AppendRow(table.Row{s.Tool, s.Use, version, path})
	}
	languages := PlainTable("Language", "Sample", "Works for")
	for _, l := range report.Languages {
		outcome := "compiles and runs"
		switch {
		case l.Missing != nil:
			outcome = "lacks a tool"
		case !l.Works:
			outcome = "fails"
			problems = append(problems, l.Name+": "+l.Problem)
		}
		languages.AppendRow(table.Row{l.Name, outcome, strings.Join(l.Generations, ", ")})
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
