package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

// Each line stores once, so its stores must run as often as the comments say that the line does.
const steered = `__kernel void k(__global volatile float *o, __global const float *a, int n, int m) {
  int i = get_global_id(0);
  if (i >= m) return; // GCNCA-BRANCH 0.5
  // GCNCA-BRANCH 20%
  if (a[i] > 0) {
    o[i] = a[i + 64];
  } else {
    o[i + 900] = native_sqrt(a[i * 7]);
    o[i + 901] = 3;
  }
  if (n > 5) // GCNCA-BRANCH 0.3
    o[i + 5] = 1;
  // GCNCA-TRIPS 1026
  #pragma unroll 4
  for (int k = 0; k < n; k++)
    o[i * 1024 + k] = 2;
  /* GCNCA-TRIPS 50 */
  for (int k = 0; k < i; k++) {
    o[k] = 4;
    if (a[k] > 100) break;
  }
  int left = m;
  do { // GCNCA-TRIPS 6
    o[left] = 5;
  } while (a[left++] > 0);
}
`

func TestCommentsSteerTheLinesOfSource(t *testing.T) {
	testenv.Tool(t, "clang-19")
	path := filepath.Join(t.TempDir(), "steered.cl")
	if err := os.WriteFile(path, []byte(steered), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, chip := range []string{"pitcairn", "gfx942"} {
		in, err := new(driver.Pipeline).Open(t.Context(), path, chip, driver.Source{})
		if err != nil {
			t.Fatal(err)
		}
		m, err := machines.Load(chip)
		if err != nil {
			t.Fatal(err)
		}
		result, err := analysis.Analyze(t.Context(), in.Module, m, analysis.Options{Detail: analysis.WithRows})
		if err != nil {
			t.Fatal(err)
		}
		stores, k := map[int]float64{}, in.Module.Kernels[0]
		for i, row := range result.Kernels[0].Regions[0].Rows {
			if k.Code[i].Op.Has(isa.Store) {
				stores[k.PositionAt(i).Line] += row.Executions
			}
		}
		for line, want := range map[int]float64{8: 0.4, 12: 0.15, 16: 513, 19: 25, 24: 3} {
			if math.Abs(stores[line]-want) > 0.01*want {
				t.Errorf("%s: line %d stores %v times, want %v", chip, line, stores[line], want)
			}
		}
	}
}
