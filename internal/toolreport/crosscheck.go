package toolreport

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/kernel"
)

// How many failures and notes of one check the text shows without --all.
const (
	shownFailures = 10
	shownNotes    = 3
)

// A CrosscheckStyle holds what the text of a cross-check needs beside its reports.
type CrosscheckStyle struct {
	All        bool // show every failure and note
	MadeUpData bool // the runs had no launch file
}

// Crosscheck writes the reports of one file as text. There must be at least one.
func Crosscheck(w io.Writer, checked []*crosscheck.Report, style CrosscheckStyle) error {
	var text bytes.Buffer
	for _, r := range checked {
		k := r.Kernel
		verdict := fmt.Sprintf("all %d checks passed", len(k.Checks))
		if failures := len(r.Failed()); failures > 0 {
			verdict = fmt.Sprintf("%d of %d checks FAILED", failures, len(k.Checks))
		}
		fmt.Fprintf(&text, "%s in %s, on %s: %s\n\n", safetext.Line(cxxname.Short(k.Name)), safetext.Line(k.File), safetext.Line(k.ASIC), verdict)
		for _, check := range k.Checks {
			status := "ok"
			if !check.OK {
				status = "FAILED"
			}
			fmt.Fprintf(&text, "  %-6s  %-14s  %s\n", status, check.Name, check.Detail)
		}
		text.WriteByte('\n')
		style.writeFindings(&text, r, kernel.SeverityError, shownFailures)
		style.writeFindings(&text, r, kernel.SeverityNote, shownNotes)
	}
	for _, d := range checked[0].Code.Module.Diagnostics {
		if d.Severity != kernel.SeverityNote {
			fmt.Fprintf(&text, "%s: %s: %s\n", safetext.Line(checked[0].Kernel.File), d.Severity, safetext.Line(d.Message))
		}
	}
	if style.MadeUpData {
		fmt.Fprintln(&text, "With no --launch, one group ran on made-up data; --seed gives other data.")
	}
	fmt.Fprintln(&text, "This checks the analysis, and not the machine's constants.")
	_, err := text.WriteTo(w)
	return err
}

func (style CrosscheckStyle) writeFindings(text *bytes.Buffer, r *crosscheck.Report, severity kernel.Severity, most int) {
	start, hidden := text.Len(), 0
	shown := map[string]int{}
	for _, f := range r.Findings {
		if f.Failure != (severity == kernel.SeverityError) {
			continue
		}
		if shown[f.Check]++; shown[f.Check] > most && !style.All {
			hidden++
			continue
		}
		fmt.Fprintf(text, "%s:%d: %s: %s [%s]\n", safetext.Line(r.Kernel.File), f.Line, severity, safetext.Line(f.Message), f.Check)
	}
	if hidden > 0 {
		fmt.Fprintf(text, "... and %d more; --all prints them\n", hidden)
	}
	if text.Len() > start {
		text.WriteByte('\n')
	}
}
