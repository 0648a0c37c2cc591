package driver

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/analysis"
)

func TestOnePipelineServesDifferentSettings(t *testing.T) {
	var p Pipeline
	for set, want := range map[string]float64{"chip.clock_mhz=500": 500, "chip.clock_mhz=700": 700} {
		m, err := p.Machine(MachineChoice{Sets: []string{set}}, "tahiti")
		if err != nil {
			t.Fatal(err)
		}
		if m.Name != "tahiti" || m.Chip.ClockMHz != want {
			t.Errorf("with %s: %s at %v MHz", set, m.Name, m.Chip.ClockMHz)
		}
	}
}

func TestTallySpansBatches(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"loop.s":  "top:\nv_mov_b32 v1, v0\ns_cbranch_scc1 top\ns_endpgm\n",
		"plain.s": "v_mov_b32 v1, v0\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var (
		p            Pipeline
		ended, shown int
	)
	tally := &Tally{OnFile: func() { ended++ }, OnFault: func(error) { shown++ }}
	run := func(opts analysis.Options, sets []string, paths ...string) *Batch {
		opts.Lenient = true
		b := &Batch{Files: ListFiles(paths...), Settings: Settings{Machine: MachineChoice{Sets: sets}, Run: Run{MaxSteps: 1}, Analysis: opts}}
		_ = slices.Collect(p.AnalyzeAll(t.Context(), b, tally))
		return b
	}

	trips := analysis.Options{Trips: map[string]float64{"top": 3, "nowhere": 3}}
	if b := run(trips, nil, "plain.s", "absent.s"); !slices.Equal(b.Failed, []string{"absent.s"}) || len(tally.Unmatched) != 2 {
		t.Errorf("failed %q, unmatched %q", b.Failed, tally.Unmatched)
	}
	if run(trips, nil, "loop.s"); !slices.Equal(tally.Unmatched, []string{"--trips nowhere"}) {
		t.Errorf("an option that a later batch matched is among %q", tally.Unmatched)
	}
	if b := run(analysis.Options{Region: "top"}, nil, "plain.s"); !errors.Is(b.NoMatch, analysis.ErrNoMatch) || b.Failed != nil {
		t.Errorf("a file without the region: no match %v, failed %q", b.NoMatch, b.Failed)
	}
	run(analysis.Options{}, []string{"no.such=1"}, "plain.s", "loop.s") // one fault, twice
	if got, want := []int{ended, tally.Analyzed, tally.Faults, shown}, []int{6, 2, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("files ended, analyzed, faults and faults shown are %v, want %v", got, want)
	}
}
