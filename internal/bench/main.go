// Bench times "gcnca analyze" against llvm-mca on the same listings, and against
// itself on larger ones, and a summary against llvm-objdump.
// Run it from the top of the repository, on Linux with GNU time:
//
//	go run ./internal/bench [-only mca|growth|cores|library] [-mca PROGRAM] [LISTING...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
)

const patience = 5 * time.Second

type bench struct {
	dir, gcnca, mca string
	rounds          int
}

func main() {
	b := &bench{}
	flag.StringVar(&b.mca, "mca", "", "the llvm-mca to run (default: the newest on the PATH)")
	flag.IntVar(&b.rounds, "rounds", 15, "runs of each command, of which the median counts")
	only := flag.String("only", "", "one part: mca, growth, cores or library")
	keep := flag.String("keep", "", "a folder in which to leave the listings")
	flag.Parse()
	if err := b.run(*only, *keep, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only, keep string, listings []string) (err error) {
	parts := map[string]func() error{"mca": func() error { return b.againstMCA(listings) }, "growth": b.growth, "cores": b.cores, "library": b.library}
	if only != "" && parts[only] == nil || b.rounds < 1 {
		return errors.New("-only takes mca, growth, cores or library, and -rounds at least 1")
	}
	if b.dir = keep; keep == "" {
		if b.dir, err = os.MkdirTemp("", "gcnca-bench"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	}
	b.gcnca = filepath.Join(b.dir, "gcnca")
	if _, err := (command{args: []string{"go", "build", "-o", b.gcnca, "./cmd/gcnca"}}).start(); err != nil {
		return err
	}
	for _, name := range []string{"mca", "growth", "cores", "library"} {
		if only == "" || only == name {
			if err := parts[name](); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) analyze(path string, env ...string) command {
	return command{args: []string{b.gcnca, "analyze", path}, env: env}
}

func (b *bench) write(name, text string) (string, error) {
	path := filepath.Join(b.dir, name)
	return path, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

func (b *bench) findMCA() error {
	for version := 30; b.mca == "" && version >= 14; version-- {
		b.mca, _ = exec.LookPath("llvm-mca-" + strconv.Itoa(version))
	}
	if b.mca != "" {
		return nil
	}
	var err error
	b.mca, err = exec.LookPath("llvm-mca")
	return err
}

func milliseconds(u usage) string { return fmt.Sprintf("%.1f", u.wall.Seconds()*1e3) }
func megabytes(u usage) string    { return fmt.Sprintf("%.0f", u.peak) }
func slower(a, b usage) string    { return fmt.Sprintf("%.1f×", a.wall.Seconds()/b.wall.Seconds()) }
func larger(a, b usage) string    { return fmt.Sprintf("%.1f×", a.peak/b.peak) }

func show(title string, t table.Writer) { fmt.Printf("%s\n\n%s\n\n", title, t.RenderMarkdown()) }

func (b *bench) againstMCA(listings []string) error {
	if err := b.findMCA(); err != nil {
		return err
	}
	if len(listings) == 0 {
		for _, n := range []int{30, 1000, 10_000, 100_000} {
			for _, s := range compared {
				path, err := b.write(fmt.Sprintf("%s-%d.s", s.name, n), s.listing(n))
				if listings = append(listings, path); err != nil {
					return err
				}
			}
		}
	}
	t := table.NewWriter()
	t.AppendHeader(table.Row{"Listing", "gcnca ms", "gcnca MB", "llvm-mca time", "llvm-mca memory", "-iterations=1 time", "-iterations=1 memory"})
	for _, path := range listings {
		mca := []string{b.mca, "-mtriple=amdgcn", "-mcpu=pitcairn", path}
		u, err := measure(b.rounds, patience, b.analyze(path), command{args: mca}, command{args: append(mca, "-iterations=1")})
		if err != nil {
			return err
		}
		t.AppendRow(table.Row{filepath.Base(path), milliseconds(u[0]), megabytes(u[0]), slower(u[1], u[0]), larger(u[1], u[0]), slower(u[2], u[0]), larger(u[2], u[0])})
	}
	show(filepath.Base(b.mca)+" over gcnca:", t)
	return nil
}

func (b *bench) folder(files int) (path string, err error) {
	text := compared[2].listing(300)
	for i := 0; i < files && err == nil; i++ {
		path, err = b.write(fmt.Sprintf("files-%d/%d.s", files, i), text)
	}
	return filepath.Dir(path), err
}

func (b *bench) growth() error {
	t := table.NewWriter()
	t.AppendHeader(table.Row{"Ten times the", "10,000 to 100,000: time", "memory", "100,000 to 1,000,000: time", "memory", "ms at 1,000,000", "MB"})
	for _, s := range append(scaled, shape{name: "files"}) {
		var commands []command
		for _, n := range []int{10_000, 100_000, 1_000_000} {
			var path string
			var err error
			if s.write == nil {
				path, err = b.folder(n / 300)
			} else {
				path, err = b.write(fmt.Sprintf("growth-%s-%d.s", s.name, n), s.listing(n))
			}
			if commands = append(commands, b.analyze(path)); err != nil {
				return err
			}
		}
		u, err := measure(b.rounds, 3*patience, commands...)
		if err != nil {
			return err
		}
		t.AppendRow(table.Row{s.name, slower(u[1], u[0]), larger(u[1], u[0]), slower(u[2], u[1]), larger(u[2], u[1]), milliseconds(u[2]), megabytes(u[2])})
	}
	show("Growth, by the instructions in all:", t)
	return nil
}

func (b *bench) cores() error {
	path, err := b.folder(200)
	if err != nil {
		return err
	}
	u, err := measure(b.rounds, 2*patience, b.analyze(path, "GOMAXPROCS=1"), b.analyze(path, "GOMAXPROCS=2"))
	if err == nil {
		fmt.Printf("A folder of 200 files takes %s ms on one core and %s ms on two: %.2f×.\n",
			milliseconds(u[0]), milliseconds(u[1]), u[0].wall.Seconds()/u[1].wall.Seconds())
	}
	return err
}
