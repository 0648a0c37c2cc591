// Command accuracy prints gcnca's predictions beside published measurements.
//
//	go run ./internal/accuracy            table.md, with llvm-mca's figures if it is installed
//	go run ./internal/accuracy -summary   the table of docs/accuracy.md
//	go run ./internal/accuracy -show ID   one row's kernel, under its source and its flags
//	go run ./internal/accuracy -timed DIR the timed kernels in a folder, row by row
//	go run ./internal/accuracy -traces DIR the same for the thread traces in a folder
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

func main() {
	show := flag.String("show", "", "print the kernel of the row with this `ID`")
	summary := flag.Bool("summary", false, "print the errors for each kind of row")
	var timed timedRun
	flag.StringVar(&timed.folder, "timed", "", "score the timed kernels in this `folder`; -show then prints a row's flags, and -summary the tables of the docs")
	flag.StringVar(&timed.only, "only", "", "with -timed, keep the rows whose ids hold this `text`")
	flag.BoolVar(&timed.onlyTrips, "trips", false, "with -timed, give the analysis the trips in place of the arguments")
	flag.BoolVar(&timed.fit, "fit", false, "with -timed, print each board's fitted launch cost and clock")
	traces := flag.String("traces", "", "score the thread traces in this `folder`; -summary then prints the table of the docs")
	flag.Func("set", "with -timed, override a machine's figure by `KEY=VALUE`", func(s string) error { timed.set = append(timed.set, s); return nil })
	flag.Parse()
	var err error
	switch ctx := context.Background(); {
	case flag.NArg() > 0:
		err = errors.New("it takes no arguments; see -help")
	case timed.folder != "":
		err = timed.write(ctx, os.Stdout, *show, *summary)
	case *traces != "":
		err = writeTraces(ctx, *traces, *summary)
	case *show != "":
		err = writeKernel(ctx, os.Stdout, *show)
	default:
		err = report(ctx, *summary)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(2)
	}
}

func report(ctx context.Context, summary bool) error {
	all, err := predictAll(ctx)
	if err != nil {
		return err
	}
	if summary {
		_, err = fmt.Print(summaryTable(all))
		return err
	}
	mca := findMCA()
	if mca != "" {
		fmt.Fprintln(os.Stderr, "accuracy: comparing with", mca)
	}
	_, err = fmt.Print(fullTable(ctx, all, os.Stderr, mca))
	return err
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
	scaled := ""
	if p.suite.Reference != nil {
		scaled = fmt.Sprintf("; The table has its time times %.3f, which makes the suite's reference exact.\n", p.scale)
	}
	_, err = fmt.Fprintf(w, "; Rebuilds a measurement from %s\n; gcnca analyze FILE %s\n%s%s", p.suite.Source, p.flags(), scaled, code)
	return err
}
