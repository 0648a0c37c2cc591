package reports_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/reports"
)

// compareFormats renders comparisons and diffs in which every name is the given one.
func compareFormats(t *testing.T, name string) map[string][]func(io.Writer) error {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var subjects []compare.Subject
	old, now, lone := &compare.Version{Name: name}, &compare.Version{Name: name}, &compare.Version{Name: name}
	for i, entry := range machines.List()[:6] {
		m, err := machines.Load(entry.Name)
		check(err)
		body := strings.Repeat("v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]\n", 1+i)
		module, err := load.Bytes("a.s", []byte("s_nop 0\nl:\n"+body+"s_cbranch_scc1 l\n"), load.Options{})
		check(err)
		module.File, module.Kernels[0].Name, module.Kernels[0].Loops[0].Name, m.Name, m.Board = name, name, name, name, name
		subjects = append(subjects, compare.Subject{Label: fmt.Sprint(name, i), Machine: m, Module: module, Compiled: true})
		result, err := analysis.Analyze(t.Context(), module, m, analysis.Options{})
		check(err)
		for _, v := range [][]*compare.Version{{old}, {now, lone}, {now}}[min(i, 2)] {
			v.Add(result.Kernels...)
		}
	}
	comparison, err := compare.Machines(t.Context(), subjects)
	check(err)
	sweep, err := compare.Sweep(t.Context(), subjects[:2], "cycles.branch_taken", []string{"20", "1024"})
	check(err)
	formats := map[string][]func(io.Writer) error{}
	add := func(format string, write func(io.Writer) error) { formats[format] = append(formats[format], write) }
	for _, c := range []*compare.Comparison{comparison, sweep} {
		add("text", func(w io.Writer) error { return reports.ComparisonText(w, c, reports.Style{}) })
		add("markdown", func(w io.Writer) error { return reports.ComparisonMarkdown(w, c, reports.Style{}) })
		add("csv", func(w io.Writer) error { return reports.ComparisonCSV(w, c) })
	}
	for _, d := range []*compare.Diff{compare.Versions(old, now), compare.Versions(old, lone)} {
		add("text", func(w io.Writer) error { return reports.DiffText(w, d, reports.Style{}, false) })
		add("markdown", func(w io.Writer) error { return reports.DiffMarkdown(w, d, reports.Style{}, false) })
		add("csv", func(w io.Writer) error { return reports.DiffCSV(w, d) })
	}
	return formats
}

func TestComparisonsAndDiffsKeepNamesAsText(t *testing.T) {
	for _, name := range []string{"<script>x</script>", "=1+1", `a"b|c,*d*`, "a\x1b[31m\nb", strings.Repeat("long", 60)} {
		for format, writers := range compareFormats(t, name) {
			for _, write := range writers {
				var out bytes.Buffer
				if err := write(&out); err != nil {
					t.Fatal(err)
				}
				if fault := compareFault(format, out.String()); fault != "" {
					t.Errorf("%s with the name %.20q: %s\n%s", format, name, fault, &out)
				}
			}
		}
	}
}

func compareFault(format, out string) string {
	if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		return "a control character"
	}
	if format == "csv" {
		records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		if err != nil {
			return err.Error()
		}
		for _, record := range records {
			if strings.Contains("\x00"+strings.Join(record, "\x00"), "\x00=") {
				return "a formula"
			}
		}
		return ""
	}
	bars := 0
	for line := range strings.Lines(out) {
		n := strings.Count(line, "|") - strings.Count(line, `\|`)
		switch {
		case format == "text" && utf8.RuneCountInString(line) > 101:
			return "a line over 100 columns"
		case format == "markdown" && (strings.Contains(line, "<script") || strings.Contains(line, "*d*")):
			return "markup"
		case format == "markdown" && n > 0 && bars > 0 && n != bars:
			return "a broken table"
		}
		bars = n
	}
	return ""
}
