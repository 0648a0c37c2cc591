package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/google/go-cmp/cmp"
)

// tolerance is the error allowed to each kind of row, in percent.
var tolerance = map[string]float64{"issue": 5, "memory": 10, "latency": 10, "launch": 10, "kernel": 10}

// explained has patterns for the rows that miss their tolerance. The docs say why, under each pattern.
var explained = []string{
	"clblast-280-sgemm", "amd-7770-dram-latency", "perftest-raw4-unaligned-random", "perftest-raw1-linear", "rrze-*-dram-far", "mt4g-mi300x-l2-read",
	"rrze-*-64", "rrze-*-256", "rrze-mi100-*-1024", "rrze-mi300a-read-1024", "gcnasm-mi308x-*",
}

var update = flag.Bool("update", false, "rewrite table.md and the table of docs/accuracy.md")

var predictions = sync.OnceValue(func() []*prediction { return must(predictAll(context.Background())) })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func row(t *testing.T, id string) *measurement {
	t.Helper()
	for _, m := range must(measurements()) {
		if m.ID == id {
			return m
		}
	}
	t.Fatalf("no row is named %s", id)
	return nil
}

func docs(t *testing.T) string {
	return string(must(os.ReadFile(docsPath(t))))
}

func docsPath(t *testing.T) string { return filepath.Join(testenv.Root(t), "docs", "accuracy.md") }

func rewrite(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRowsAreWithinTolerance(t *testing.T) {
	needed := make([]bool, len(explained))
	for _, p := range predictions() {
		m := p.measurement
		off, limit := m.errorOf(p.value), tolerance[m.suite.Kind]
		if missed := !(math.Abs(off) <= limit); missed {
			if at := slices.IndexFunc(explained, func(pattern string) bool { return must(path.Match(pattern, m.ID)) }); at >= 0 {
				needed[at] = true
			} else {
				t.Errorf("%s is off by %+.2f%% with a limit of %v%%", m.ID, off, limit)
			}
		}
		for _, region := range p.result.Regions {
			if region.Loop != nil && region.TripsFrom == analysis.Assumed {
				t.Errorf("%s: the trips of %s are assumed", m.ID, region.Name)
			}
		}
		for _, d := range p.result.Diagnostics {
			if strings.HasPrefix(d.Code, "missing-") {
				t.Errorf("%s would not run correctly: %s", m.ID, d.Message)
			}
		}
	}
	for i, pattern := range explained {
		if !needed[i] || !strings.Contains(docs(t), "`"+pattern+"`") {
			t.Errorf("%s is no longer missed, or the docs do not explain it", pattern)
		}
	}
}

func TestUnalignedRowIsMetOnceItsLowBitsShow(t *testing.T) {
	m := row(t, "perftest-raw4-unaligned-random")
	code := bytes.Replace(must(m.code()), []byte("v_or_b32 v4, s16, v4"), []byte("v_or_b32 v4, 0, v4"), 1)
	if off := m.errorOf(must(m.predictFrom(t.Context(), code, 0)).value); math.Abs(off) > 1 {
		t.Errorf("with a literal zero it is still off by %+.1f%%", off)
	}
}

func TestTableIsCurrent(t *testing.T) {
	if *update {
		rewrite(t, "table.md", fullTable(t.Context(), predictions(), os.Stderr, findMCA()))
	}
	cells := func(text string) (rows [][]string) {
		for line := range strings.Lines(text) {
			rows = append(rows, strings.Split(line, "|")[:8]) // all but llvm-mca's columns
		}
		return rows
	}
	got, want := cells(string(must(os.ReadFile("table.md")))), cells(fullTable(t.Context(), predictions(), io.Discard, ""))
	if diff := cmp.Diff(got, want); diff != "" {
		t.Errorf("run go test ./internal/accuracy -update:\n%s", diff)
	}
}

func TestDocsAreCurrent(t *testing.T) {
	if *update {
		rewrite(t, docsPath(t), regexp.MustCompile(`\| Microbenchmarks.*\n(\|.*\n)*`).ReplaceAllLiteralString(docs(t), summaryTable(predictions())))
	}
	if summary := summaryTable(predictions()); !strings.Contains(docs(t), summary) {
		t.Errorf("the docs lack the table of go run ./internal/accuracy -summary:\n%s", summary)
	}
	m := row(t, "clblast-280-sgemm")
	if off := m.errorOf(must(m.predictFrom(t.Context(), must(m.code()), 3)).value); math.Abs(off) > 15 {
		t.Errorf("the docs say that SGEMM with --waves 3 is within 15%%, but it is off by %+.1f%%", off)
	}
}

func TestEveryUsableMeasurementIsRebuilt(t *testing.T) {
	ours := map[string]*measurement{}
	for _, m := range must(measurements()) {
		ours[m.ID] = m
	}
	aside := regexp.MustCompile(`(?i)upper bound|range only|not a check`)
	repeats := regexp.MustCompile(`^as (\S+) in measured.tsv`)
	isAside := map[string]bool{}
	for _, file := range []string{"measured.tsv", "measured-later.tsv"} {
		table := strings.TrimSpace(string(must(os.ReadFile(testenv.Shared(t, file)))))
		for _, line := range strings.Split(table, "\n")[1:] {
			fields := strings.Split(line, "\t")
			id, published, unit := fields[0], fields[3], fields[4]
			target, _, _ := strings.Cut(fields[1], ",")
			_, isModelled := isa.LookupTarget(target)
			original := repeats.FindStringSubmatch(fields[2])
			isAside[id] = aside.MatchString(line) || original != nil && isAside[original[1]]
			switch m := ours[id]; {
			case isAside[id] || strings.HasPrefix(target, "gfx") && !isModelled:
				continue
			case m == nil:
				t.Errorf("%s is not rebuilt", id)
			case m.Published != must(strconv.ParseFloat(published, 64)) || m.Unit != unit:
				t.Errorf("%s is %v %s, want %s %s", id, m.Published, m.Unit, published, unit)
			case m.suite.Reference != nil && !strings.Contains(line, fmt.Sprintf("(%v ms)", m.suite.Reference.Published)):
				t.Errorf("%s has another reference than %v", id, m.suite.Reference.Published)
			case strings.HasPrefix(target, "gfx") && must(machines.Load(m.suite.Board)).Target != target:
				t.Errorf("%s ran on a %s, which %s is not", id, target, m.suite.Board)
			}
			delete(ours, id)
		}
	}
	for id := range ours {
		t.Errorf("%s is no usable measurement", id)
	}
}

// llvm-mca's model gives v_mad_f32 one turn, as the chip does, so this row checks the conversion.
func TestMCAFigureOfFullRateArithmetic(t *testing.T) {
	program := testenv.Tool(t, "llvm-mca-19", "llvm-mca")
	m := row(t, "clpeak-verde-f32")
	p := must(m.predict(t.Context()))
	whole := p.result.Regions[0]
	whole.Rows = slices.DeleteFunc(whole.Rows, func(r analysis.Row) bool { return r.Port == "vmem" }) // version 19 crashes on the store
	f := must(p.askMCA(t.Context(), program))
	if math.Abs(m.errorOf(f.throughput)) > 1 || math.Abs(m.errorOf(f.simulated)) > 1 {
		t.Errorf("got %+v, want about %v", f, m.Published)
	}
	if _, err := runMCA(t.Context(), program, "verde", []string{"s_nop 0", "v_nonsense v0"}); err == nil {
		t.Error("a line that llvm-mca cannot read went unnoticed")
	}
}

func TestShowGivesFlagsAndCode(t *testing.T) {
	var text strings.Builder
	if err := writeKernel(t.Context(), &text, "perftest-tex-rg32f-random"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"--groups 4096,1,1 --set assume.texel_bytes=8 --group-size 16,16,1", "image_load v[8:9]"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
	if writeKernel(t.Context(), io.Discard, "nothing") == nil {
		t.Error("an unknown row is no error")
	}
}

func TestListingsAreTheirSourcesCompiled(t *testing.T) {
	tools := must(compile.ParseOverrides([]string{"clang=" + testenv.Tool(t, "clang-19")}))
	for name, chip := range map[string]string{"read": "verde", "stream": "tahiti", "sgemm": "tahiti"} {
		path := filepath.Join("kernels", name+".cl")
		source := compile.Source{Path: path, Data: must(os.ReadFile(path)), Kind: compile.KindOfName(path)}
		fresh := must(load.Bytes(path, must(compile.Compile(t.Context(), source, compile.Options{Chip: chip, Tools: tools})).Listing, load.Options{}))
		kept := must(load.File(filepath.Join("kernels", name+".s"), load.Options{}))
		if !slices.EqualFunc(fresh.Kernels, kept.Kernels, func(a, b *kernel.Kernel) bool {
			return slices.EqualFunc(a.Code, b.Code, func(x, y kernel.Instruction) bool { return x.Inst == y.Inst })
		}) {
			t.Errorf("in kernels/, run gcnca analyze %s.cl --asic %s --isa %[1]s.s", name, chip)
		}
	}
}
