package driver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

func TestBudgetsSayWhatTheyRestOn(t *testing.T) {
	kernelOf := func(r analysis.Region) *analysis.Kernel {
		r.Kind, r.FirstLine = analysis.KernelRegion, 1
		return &analysis.Kernel{File: "k.s", Name: "k", Regions: []*analysis.Region{&r}}
	}
	for _, c := range []struct {
		region             analysis.Region
		cycles, regression string // what --max-cycles 105 says, and --max-regression 2 from 100
	}{
		{analysis.Region{Throughput: 101, Error: 0.5}, "", ""},
		{analysis.Region{Throughput: 104, Error: 5}, "holds by less than the noise", "but within the noise"},
		{analysis.Region{Throughput: 110, Error: 5}, "error: k takes 110 ± 5 cycles", "error: k went from 100 to 110 ± 5"},
		{analysis.Region{Throughput: 100, AtLeast: true}, "105 proves nothing", "2 proves nothing"},
		{analysis.Region{Throughput: 110, AtLeast: true}, "error: k takes at least 110", "error: k went from 100 to at least 110"},
		{analysis.Region{Throughput: 104, Method: analysis.Bounded}, "only by that estimate", "only by an estimate"},
		{analysis.Region{Throughput: 150, Method: analysis.Bounded}, "error: k takes an estimated 150", "error: k went from 100 to an estimated 150"},
	} {
		cycles, regression := &Budgets{MaxCycles: new(105.0)}, &Budgets{MaxRegression: new(2.0)}
		cycles.Check([]*analysis.Kernel{kernelOf(c.region)})
		var old, now compare.Version
		old.Add(kernelOf(analysis.Region{Throughput: 100}))
		now.Add(kernelOf(c.region))
		if err := regression.CheckBaseline(&old, &now); err != nil {
			t.Fatal(err)
		}
		for b, want := range map[*Budgets]string{cycles: c.cycles, regression: c.regression} {
			said := fmt.Sprint(b.Doubts(), b.Err())
			if !strings.Contains(said, want) || (b.Err() != nil) != strings.HasPrefix(want, "error") || want == "" && len(b.Doubts()) > 0 {
				t.Errorf("got %s, want %q", said, want)
			}
		}
	}
}
