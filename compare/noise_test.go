package compare_test

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/machines"
)

func timed(cycles, within float64, method analysis.Method) *analysis.Kernel {
	k := stub("a", "k", cycles, 50)
	k.Regions[0].Error, k.Regions[0].Method = within, method
	return k
}

func TestNoiseIsTheErrorOfBothSides(t *testing.T) {
	const scheduled, bounded = analysis.Scheduled, analysis.Bounded
	for _, c := range []struct {
		old, now *analysis.Kernel
		want     compare.Verdict
	}{
		{timed(100, 3, scheduled), timed(100, 4, scheduled), compare.Same},
		{timed(100, 3, scheduled), timed(105, 4, scheduled), compare.Noise},
		{timed(100, 3, scheduled), timed(95, 4, scheduled), compare.Noise},
		{timed(100, 3, scheduled), timed(105.1, 4, scheduled), compare.Hurt},
		{timed(100, 0.1, scheduled), timed(99.5, 0.1, scheduled), compare.Helped},
		{timed(100, 0, analysis.Saturated), timed(100.1, 0, analysis.Saturated), compare.Hurt},
		{timed(100, 0, bounded), timed(119, 0, scheduled), compare.Noise},
		{timed(100, 0, bounded), timed(121, 0, scheduled), compare.Hurt},
	} {
		r := compare.Versions(version(c.old), version(c.now)).Pairs[0].Headline
		if r.Throughput.Verdict != c.want || r.Throughput.Exceeds(0) != (c.want == compare.Hurt) {
			t.Errorf("%+v: want %s", r, c.want)
		}
	}
}

func TestNoiseHasNoCauseAndAChangeWithNoneSaysSo(t *testing.T) {
	old, now := analyze(t, "a.s", times(100, add))[0], analyze(t, "a.s", times(101, add))[0]
	now.Regions[0].Error = 10
	causes := compare.Versions(version(old), version(now)).Pairs[0].Causes
	if len(causes) == 0 || slices.ContainsFunc(causes, func(c compare.Remark) bool { return !c.Minor }) {
		t.Errorf("noise is explained by %+v", causes)
	}
	causes = compare.Versions(version(stub("a", "k", 100, 90)), version(stub("a", "k", 120, 90))).Pairs[0].Causes
	if len(causes) != 1 || causes[0].Kind != "overlap" || !strings.Contains(causes[0].Message, "worse: the throughput lies 10 -> 30 cycles above") {
		t.Errorf("got %+v", causes)
	}
	causes = compare.Versions(version(timed(100, 0, analysis.Bounded)), version(timed(150, 0, analysis.Scheduled))).Pairs[0].Causes
	if len(causes) != 1 || causes[0].Kind != "unknown" {
		t.Errorf("an estimate says nothing of overlap; got %+v", causes)
	}
	now.Regions[0].Error, now.Regions[0].Throughput = 0, old.Regions[0].Throughput+20 // the add costs 4
	causes = compare.Versions(version(old), version(now)).Pairs[0].Causes
	if len(causes) != 2 || causes[0].Kind != "overlap" || causes[1].Kind != "classes" {
		t.Errorf("got %+v", causes)
	}
}

func TestMachinesExplainNoNoise(t *testing.T) {
	code := module(t, "a.s", times(100, add)+fma64+"\n")
	tahiti := machine(t, "tahiti")
	subjects := []compare.Subject{{Machine: tahiti, Module: code}, {Machine: must(tahiti.Set("cycles.mul64", "64"))(t), Module: code}}
	// The second throughput is far less certain than the cost of one slow instruction.
	subjects[1].Analyze = func(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
		result, err := analysis.Analyze(ctx, code, m, opts)
		result.Kernels[0].Regions[0].Error = 300
		return result, err
	}
	e := must(compare.Machines(t.Context(), subjects))(t).Tables[0].Entries[1]
	if !e.WithinNoise || e.CycleRatio <= 1 {
		t.Fatalf("got %+v", e)
	}
	for _, c := range e.Causes {
		if c.Name != compare.NoiseCause && c.Cycles != 0 || c.CycleShare != 0 {
			t.Errorf("noise is explained by %+v", c)
		}
	}
}

func TestSavedReportsKeepTheirVersionAndErrors(t *testing.T) {
	current := must(analysis.Analyze(t.Context(), module(t, "a.s", add), machine(t, "pitcairn"), analysis.Options{}))(t).Version
	for _, c := range []struct {
		version string
		within  float64
		method  analysis.Method
		want    compare.Verdict
		warning string
	}{
		{current, 0, analysis.Scheduled, compare.Hurt, ""},
		{current, 2, analysis.Scheduled, compare.Noise, ""},
		{"v0.0.1", 0, analysis.Scheduled, compare.Hurt, "from gcnca v0.0.1 and"},
		{"", 0, analysis.Scheduled, compare.Noise, "recorded no version"},
		{"", 0, analysis.Saturated, compare.Hurt, "recorded no version"},
	} {
		saved := must(json.Marshal(analysis.Result{Schema: 1, Version: c.version, Kernels: []*analysis.Kernel{timed(100, c.within, c.method)}}))(t)
		d := compare.Versions(must(compare.ReadReport("old.json", bytes.NewReader(saved)))(t), version(timed(102, 0, analysis.Scheduled)))
		if got := d.Pairs[0].Headline.Throughput.Verdict; got != c.want || (len(d.Warnings) > 0) != (c.warning != "") ||
			c.warning != "" && !strings.Contains(d.Warnings[0].Message, c.warning) {
			t.Errorf("%+v: got %s and %v", c, got, d.Warnings)
		}
	}
}
