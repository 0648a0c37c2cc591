// Command accuracy prints gcnca's predictions beside published measurements, as the
// table of docs/accuracy.md.
//
//	go run ./internal/accuracy            the table, with llvm-mca's figures if it is installed
//	go run ./internal/accuracy -show ID   one row's kernel, under its source and its flags
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

func main() {
	show := flag.String("show", "", "print the kernel of the row with this `ID`")
	flag.Parse()
	var err error
	switch ctx := context.Background(); {
	case flag.NArg() > 0:
		err = errors.New("it takes no arguments; see -help")
	case *show != "":
		err = writeKernel(ctx, os.Stdout, *show)
	default:
		mca := findMCA()
		if mca != "" {
			fmt.Fprintln(os.Stderr, "accuracy: comparing with", mca)
		}
		err = writeTable(ctx, os.Stdout, os.Stderr, mca)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(2)
	}
}

func writeKernel(ctx context.Context, w io.Writer, id string) error {
	all, err := measurements()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(m *measurement) bool { return m.ID == id })
	if at < 0 {
		return fmt.Errorf("no row is named %q", id)
	}
	p, err := all[at].predict(ctx)
	if err != nil {
		return err
	}
	code, err := p.code()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "; Rebuilds a measurement from %s\n; gcnca analyze FILE %s\n%s", p.suite.Source, p.flags(), code)
	return err
}

// writeTable writes Markdown. With mca empty, the last two columns are left out. A
// failure of llvm-mca costs only its own cells, and its cause goes to log.
func writeTable(ctx context.Context, w, log io.Writer, mca string) error {
	all, err := measurements()
	if err != nil {
		return err
	}
	rows := [][]string{{"Row", "Kind", "Role", "Unit", "Published", "gcnca", "Error"}}
	if mca != "" {
		rows[0] = append(rows[0], "llvm-mca, one wave", "llvm-mca, no stall")
	}
	for _, m := range all {
		p, err := m.predict(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", m.ID, err)
		}
		row := []string{
			m.ID, m.suite.Kind, m.Role, m.Unit,
			digits(m.Published), digits(p.value), fmt.Sprintf("%+.1f%%", m.errorOf(p.value)),
		}
		if mca != "" {
			if f, err := p.askMCA(ctx, mca); err != nil {
				cause, _, _ := strings.Cut(err.Error(), "\n")
				fmt.Fprintf(log, "accuracy: %s: %s\n", m.ID, cause)
				row = append(row, "failed", "failed")
			} else {
				row = append(row, digits(f.simulated), digits(f.throughput))
			}
		}
		rows = append(rows, row)
	}
	_, err = io.WriteString(w, markdown(rows))
	return err
}

// digits keeps three decimals of a small figure, and fewer as it grows past four digits.
func digits(x float64) string {
	return strconv.FormatFloat(x, 'f', min(max(3-int(math.Log10(x)), 0), 3), 64)
}

// markdown pads the cells, so that the table reads in a terminal too.
func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var b strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(&b, "| %-*s ", widths[i], cell)
		}
		b.WriteString("|\n")
	}
	return b.String()
}
