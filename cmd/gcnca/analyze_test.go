package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
)

func TestAwkwardInputs(t *testing.T) {
	folder := testenv.Shared(t, "awkward")
	index := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(folder, "index.tsv")))))
	for _, line := range strings.Split(index, "\n")[1:] {
		row := strings.Split(line, "\t")            // file, exit, kernels, instructions, VGPRs, waves, stderr
		if row[0] == "later-generation-words.isa" { // The index expects a refusal, but gfx8 is read, on a chip with 8 waves.
			row = []string{row[0], "0", "1", "6", "2", "8", ""}
		}
		var stdout, stderr bytes.Buffer
		root := newRootCommand()
		root.SetArgs([]string{"analyze", filepath.Join(folder, row[0]), "--format", "json"})
		root.SetOut(&stdout)
		root.SetErr(&stderr)
		got := strconv.Itoa(report(&stderr, root.ExecuteContext(t.Context())))
		if stdout.Len() > 0 {
			var result analysis.Result
			if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
				t.Fatal(err)
			}
			k := result.Kernels[0]
			got = fmt.Sprint(got, " ", len(result.Kernels), k.Instructions, k.Resources.VGPRs, k.Occupancy.WavesPerSIMD)
		}
		if want := strings.TrimSpace(strings.Join(row[1:6], " ")); got != want || !strings.Contains(stderr.String(), row[6]) {
			t.Errorf("%s: got %s and %q, want %s and %q", row[0], got, &stderr, want, row[6])
		}
	}
}

func TestProgressIsDrawnLateAndWiped(t *testing.T) {
	var out strings.Builder
	p := &fileProgress{w: &out, total: 4}
	p.drawn = time.Now().Add(time.Hour)
	p.step(1, 0, 0)
	p.drawn = time.Time{}
	p.step(1, 0, 0)
	p.wipe()
	if got := out.String(); strings.Contains(got, "1 of 4") || !strings.Contains(got, "2 of 4 files") || !strings.HasSuffix(got, " \r") {
		t.Errorf("got %q", got)
	}
}

func TestProgressThroughOneFile(t *testing.T) {
	var drawn strings.Builder
	p := &fileProgress{w: &drawn, total: 1}
	if p.stepKernel(0.25); drawn.Len() > 0 {
		t.Errorf("one kernel drew %q", &drawn)
	}
	if p.stepKernel(0.25); !strings.HasSuffix(drawn.String(), " 2 kernels") || strings.Count(drawn.String(), "#") != 20 {
		t.Errorf("half of the file drew %q", &drawn)
	}
}
