// Compare-commits shows that a change leaves gcnca's behaviour alone. It runs two
// versions on the same commands, and compares their standard output, standard error,
// exit status and written files, byte for byte. Run it from the top of the repository:
//
//	go run ./internal/compare-commits [-quick] [-source] [-only REGEXP] [-cache DIR] OLD NEW
//
// A version is a commit, a built program, or "." for the working tree. The inputs are
// the working tree's testdata, the benchmark's listings and, if it is there, the shared
// corpus. The results of OLD are cached, so a second comparison runs only NEW. The exit
// status is 1 if anything differs, and 2 if the comparison could not be made.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"
)

type options struct {
	quick, source bool
	only, cache   string
}

func main() {
	var o options
	flag.BoolVar(&o.quick, "quick", false, "run the shared corpus and the benchmark's listings in fewer ways")
	flag.BoolVar(&o.source, "source", false, "also compile source inputs; empty the cache when a compiler changes")
	flag.StringVar(&o.only, "only", "", "run only the cases whose names match this regular expression")
	flag.StringVar(&o.cache, "cache", filepath.Join(os.TempDir(), "gcnca-compare"), "the folder for the results of OLD")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/compare-commits [flags] OLD NEW")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	differing, err := compare(ctx, o, flag.Arg(0), flag.Arg(1))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare-commits:", err)
		os.Exit(2)
	}
	if differing > 0 {
		os.Exit(1)
	}
}

// compare prints the cases on which the versions differ, and counts them.
func compare(ctx context.Context, o options, oldVersion, newVersion string) (differing int, err error) {
	const shownInFull = 20
	only, err := regexp.Compile(o.only)
	if err != nil {
		return 0, err
	}
	w, err := newWorkspace(ctx, o.cache)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.dir)) }()
	before, err := w.build(ctx, "old", oldVersion)
	if err != nil {
		return 0, err
	}
	after, err := w.build(ctx, "new", newVersion)
	if err != nil {
		return 0, err
	}
	ran := 0
	for _, c := range allCases(w, o) {
		if !only.MatchString(c.name) {
			continue
		}
		want, err := w.runCached(ctx, before, c)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", c.name, err)
		}
		got, err := w.run(ctx, after, c)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", c.name, err)
		}
		ran++
		if report := describeDifference(want, got); report != "" {
			fmt.Println("DIFFERS: gcnca", c.name)
			if differing++; differing <= shownInFull {
				fmt.Print(report)
			}
		}
	}
	if ran == 0 {
		return 0, errors.New("no case matches -only")
	}
	fmt.Printf("%d of %d cases differ. CPU time: %v for the old version's uncached cases, %v for the new.\n",
		differing, ran, before.cpu.Round(time.Second), after.cpu.Round(time.Second))
	return differing, nil
}
