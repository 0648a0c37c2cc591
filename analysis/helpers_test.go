package analysis_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

func machine(tb testing.TB, name string) *machines.Machine {
	tb.Helper()
	m, err := machines.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// smoothMachine is Pitcairn without the fetch delays, so that cycles can be counted by hand.
func smoothMachine(tb testing.TB) *machines.Machine {
	tb.Helper()
	m := machine(tb, "pitcairn")
	for _, key := range []string{"long_cycles", "target_cycles", "not_taken_cycles", "valu_to_salu", "mask_branch", "scc_branch"} {
		var err error
		if m, err = m.Set("fetch."+key, "0"); err != nil {
			tb.Fatal(err)
		}
	}
	return m
}

func parse(tb testing.TB, listing string) *kernel.Module {
	tb.Helper()
	module, err := load.Bytes("test.s", []byte(listing), load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return module
}

func loadFile(tb testing.TB, path string) *kernel.Module {
	tb.Helper()
	module, err := load.File(path, load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return module
}

func run(tb testing.TB, module *kernel.Module, m *machines.Machine, opts analysis.Options) *analysis.Result {
	tb.Helper()
	result, err := analysis.Analyze(context.Background(), module, m, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// analyze gives the first kernel of a listing, with the rows of every region.
func analyze(tb testing.TB, listing string, m *machines.Machine, opts analysis.Options) *analysis.Kernel {
	tb.Helper()
	opts.Detail |= analysis.WithRows
	return run(tb, parse(tb, listing), m, opts).Kernels[0]
}

func repeat(n int, lines ...string) string {
	return strings.Repeat(strings.Join(lines, "\n")+"\n", n)
}

func region(tb testing.TB, k *analysis.Kernel, name string) *analysis.Region {
	tb.Helper()
	for _, r := range k.Regions {
		if r.Name == name {
			return r
		}
	}
	tb.Fatalf("no region %s", name)
	return nil
}

func row(tb testing.TB, r *analysis.Region, prefix string) *analysis.Row {
	tb.Helper()
	for i := range r.Rows {
		if strings.HasPrefix(r.Rows[i].Text, prefix) {
			return &r.Rows[i]
		}
	}
	tb.Fatalf("no row %q in %s", prefix, r.Name)
	return nil
}

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want)+0.02 }

func wantCycles(tb testing.TB, what string, got, want float64) {
	tb.Helper()
	if !within(got, want, 1e-6) {
		tb.Errorf("%s is %v, want %v", what, got, want)
	}
}

func assumption(k *analysis.Kernel, topic string) *analysis.Assumption {
	for i := range k.Assumptions {
		if k.Assumptions[i].Topic == topic {
			return &k.Assumptions[i]
		}
	}
	return nil
}

func diagnostic(k *analysis.Kernel, code string) *kernel.Diagnostic {
	for i := range k.Diagnostics {
		if k.Diagnostics[i].Code == code {
			return &k.Diagnostics[i]
		}
	}
	return nil
}
