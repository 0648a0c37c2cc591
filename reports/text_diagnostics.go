package reports

// Diagnostics, with their repeats grouped.

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// Diagnostic returns one of k's diagnostics as "file:line:column: severity: message [code]",
// which editors read. The place is in the source, and has no column, where that is known.
func Diagnostic(k *analysis.Kernel, d kernel.Diagnostic) string {
	return (&diagnosticGroup{k: k, Diagnostic: d}).String()
}

// Diagnostics is Diagnostic for a list, in which those that say the same become one.
// For compiled source, so do all of one code and source line.
func Diagnostics(k *analysis.Kernel, list []kernel.Diagnostic) (lines []string) {
	for _, group := range groupDiagnostics(k, list, k.Compiler == nil) {
		lines = append(lines, group.String())
	}
	return lines
}

// A diagnosticGroup is a diagnostic, with the lines of the later ones that it stands for.
type diagnosticGroup struct {
	kernel.Diagnostic
	k      *analysis.Kernel
	others []int
}

// groupDiagnostics joins those of one code and source line; if exact, only where their messages agree too.
func groupDiagnostics(k *analysis.Kernel, list []kernel.Diagnostic, exact bool) (groups []diagnosticGroup) {
	index := map[kernel.Diagnostic]int{}
	for _, d := range list {
		key := kernel.Diagnostic{Severity: d.Severity, Code: d.Code, Source: d.Source}
		if exact || d.Line == 0 {
			key.Message = d.Message
		}
		if at, ok := index[key]; ok {
			groups[at].others, groups[at].Repeats = append(groups[at].others, d.Line), groups[at].Repeats+d.Repeats
		} else {
			index[key], groups = len(groups), append(groups, diagnosticGroup{Diagnostic: d, k: k})
		}
	}
	return groups
}

func (g *diagnosticGroup) place() string {
	switch {
	case !g.Source.IsZero():
		return g.Source.String()
	case g.Line > 0:
		return fmt.Sprintf("%s:%d:%d", g.k.ListingName(), g.Line, max(g.Column, 1))
	}
	return g.k.File
}

// where says what the place leaves out: the repeats, and the line of a listing that the user has.
func (g *diagnosticGroup) where() string {
	count, listed := 1+g.Repeats+len(g.others), ""
	if !g.Source.IsZero() && g.Line > 0 && (g.k.Compiler == nil || g.k.Compiler.Listing != "") {
		listed = "line " + strconv.Itoa(g.Line) + " of " + baseName(g.k.ListingName())
		if g.k.Compiler == nil && g.k.ListingName() != g.k.File { // no file holds a trace's
			listed = "line " + strconv.Itoa(g.Line) + " of the listing"
		}
	}
	switch {
	case count == 1 && listed == "":
		return ""
	case count == 1:
		return " (" + listed + ")"
	case listed != "":
		return " (" + whole(count) + " times, from " + listed + ")"
	case !g.Source.IsZero() || g.Line == 0:
		return " (" + whole(count) + " times)"
	}
	return " (also on " + words.Form(len(g.others), "line ", "lines ") + someLines(g.others) + ")"
}

func (g *diagnosticGroup) String() string {
	return printable(fmt.Sprintf("%s: %s: %s%s [%s]", g.place(), g.Severity, g.Message, g.where(), g.Code))
}

func (r *kernelReport) diagnostics() { r.diagnosticsWith(nil) }

// diagnosticsWith adds the warnings of functions that get no report.
func (r *kernelReport) diagnosticsWith(functions []*analysis.Kernel) {
	var groups []diagnosticGroup
	if r.All && !r.Short {
		for _, d := range r.k.Diagnostics {
			groups = append(groups, diagnosticGroup{Diagnostic: d, k: r.k})
		}
	} else {
		groups = groupDiagnostics(r.k, r.k.Diagnostics, !r.Short)
	}
	for _, f := range functions {
		groups = append(groups, slices.DeleteFunc(groupDiagnostics(f, f.Diagnostics, false), func(g diagnosticGroup) bool { return g.Severity == kernel.SeverityNote })...)
	}
	if len(groups) == 0 {
		return
	}
	r.heading("Diagnostics", "")
	r.listGap()
	kept, dropped := mostImportant(r.printer, groups, r.most.diagnostics, func(g *diagnosticGroup) float64 {
		return float64(slices.Index([]kernel.Severity{kernel.SeverityNote, kernel.SeverityWarning, kernel.SeverityError}, g.Severity))
	})
	for _, g := range kept {
		r.diagnostic(g)
	}
	r.dropped(dropped, "diagnostics")
}

func (r *kernelReport) diagnostic(g *diagnosticGroup) {
	g.Message = r.abridged(g.Message)
	message, ink := g.String(), inkAlert
	if g.Severity == kernel.SeverityNote {
		ink = ""
	}
	if r.markdown {
		r.item("- ", message, "")
		return
	}
	// An editor needs the place and the severity whole, on the first line.
	first, rest := cutLine(message, max(pageWidth, displayWidth(printable(g.place()+": "+string(g.Severity)+":"))))
	r.line(r.paint(ink, first))
	r.item("    ", rest, ink)
}
