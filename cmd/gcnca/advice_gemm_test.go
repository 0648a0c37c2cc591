package main

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
)

const gemmSize = "--arg width=4096 --arg depth=4000 --groups 16,19"

func gemmFile(t *testing.T, name string) string {
	return filepath.Join(testenv.Root(t), "testdata", "examples", "gemm", name)
}

// edited writes a listing with the edits of some advice made, and returns its path.
func edited(t *testing.T, path string, edits []analysis.ListingEdit) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var out []string
	for i, line := range strings.Split(string(text), "\n") {
		for _, e := range edits {
			if e.Before == i+1 {
				out = append(out, "  "+e.Text)
			}
		}
		if !slices.ContainsFunc(edits, func(e analysis.ListingEdit) bool { return e.Line == i+1 }) {
			out = append(out, line)
		}
	}
	return written(t, t.TempDir(), "edited.s", strings.Join(out, "\n"))
}

func warningsOf(k *analysis.Kernel) (codes []string) {
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote {
			codes = append(codes, d.Code)
		}
	}
	return codes
}

// Each version of the example makes the change that the report on the one before puts first.
func TestAdviceLeadsToAGoodGEMM(t *testing.T) {
	t.Parallel()
	path := gemmFile(t, "1-first.s")
	before := reportOn(t, path, gemmSize)
	if efficiency := before.MatrixRegion().Matrix.Efficiency; efficiency > 0.5 {
		t.Errorf("the first version is already %v efficient", efficiency)
	}
	for _, step := range []struct{ kind, says, next string }{
		{"bank-conflict", "leave 16 bytes free after every 128", "2-padded.s"},
		{"early-load", "Load the next trip's data", "3-prefetched.s"},
		{"matrix-overlap", "(ds_write_b128) in among lines", "4-overlapped.s"},
	} {
		a := adviceOf(t, before, step.kind)
		if a != &before.Advice[0] || !strings.Contains(a.Message, step.says) {
			t.Errorf("%s: want %q first, got %+v", path, step.says, before.Advice)
		}
		versions := []string{gemmFile(t, step.next)}
		if a.Edits != nil {
			versions = slices.Insert(versions, 0, edited(t, path, a.Edits))
		}
		var after *analysis.Kernel
		for _, next := range versions {
			after = reportOn(t, next, gemmSize)
			checkPromise(t, a, before, after, 1)
			mustRun(t, "simulate", next, "--launch", gemmFile(t, "launch.toml"), "--against", path)
			if codes := warningsOf(after); codes != nil {
				t.Errorf("%s has the warnings %v", next, codes)
			}
		}
		path, before = gemmFile(t, step.next), after
	}
	if efficiency := before.MatrixRegion().Matrix.Efficiency; efficiency < 0.8 || len(before.Advice) > 0 {
		t.Errorf("the last version is %v efficient, and gets %+v", efficiency, before.Advice)
	}
}

func TestTheExampleGEMMMultiplies(t *testing.T) {
	t.Parallel()
	const rows, width, depth = 256, 512, 96
	dir := t.TempDir()
	mustRun(t, "simulate", gemmFile(t, "1-first.s"), "--launch", gemmFile(t, "launch.toml"), "--dump", dir)
	a, b, c := make([]float16.Float16, rows*depth), make([]float16.Float16, width*depth), make([]float32, rows*width)
	for name, into := range map[string]any{"a": a, "b": b, "c": c} {
		data, err := os.ReadFile(filepath.Join(dir, name+".bin"))
		if err == nil {
			_, err = binary.Decode(data, binary.LittleEndian, into)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, got := range c {
		want := 0.0
		for k := range depth {
			want += float64(a[i/width*depth+k].Float32()) * float64(b[i%width*depth+k].Float32())
		}
		if math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("row %d, column %d is %v, not %v", i/width, i%width, got, want)
		}
	}
}
