package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
)

// compiledFor stands for a source that gave the listing on a chip.
func compiledFor(t *testing.T, name, listing string) compare.Subject {
	m := machine(t, name)
	code := must(load.Bytes("k.s", []byte(listing), load.Options{Archs: isa.ArchSetOf(m.Arch), Chip: m.Target}))(t)
	return compare.Subject{Machine: m, Module: code, Compiled: true}
}

func causeNamed(e *compare.Entry, name string) compare.Cause {
	if at := slices.IndexFunc(e.Causes, func(c compare.Cause) bool { return c.Name == name }); at >= 0 {
		return e.Causes[at]
	}
	return compare.Cause{RateFactor: 1}
}

// The later code has 50 fewer adds of 4 cycles, and its machine runs 100 FMAs in 4 cycles and not 16.
func TestCodeAndFiguresAreToldApartAcrossGenerations(t *testing.T) {
	fmas := times(100, "v_fma_f32 v1, v2, v3, v4")
	earlier, later := compiledFor(t, "pitcairn", fmas+times(100, add)), compiledFor(t, "vega64", fmas+times(50, "v_add3_u32 v1, v2, v3, v4"))
	for sign, pair := range map[float64][]compare.Subject{-1: {earlier, later}, 1: {later, earlier}} {
		e := second(t, pair)
		rate := 1.0
		for _, c := range e.Causes {
			rate *= c.RateFactor
		}
		if !near(causeNamed(e, "compiled code").Cycles, sign*200) || !near(causeNamed(e, "f32 FMA rate").Cycles, sign*1200) || !near(rate, e.RateRatio) {
			t.Errorf("got %+v", e.Causes)
		}
	}
}

func TestAFigureOfOneGenerationIsNotBlamedOnTheCode(t *testing.T) {
	e := second(t, []compare.Subject{compiledFor(t, "pitcairn", add), compiledFor(t, "vega64", add)})
	launch := causeNamed(e, "wave launch rate")
	if !e.LaunchBound || launch.RateFactor >= 1 || !strings.Contains(launch.Detail, "group_launch_cycles") || causeNamed(e, "instruction set").RateFactor != 1 {
		t.Errorf("got %+v", e.Causes)
	}
}

func TestDiffAcrossGenerations(t *testing.T) {
	sleeps := times(10, "s_sleep 2")
	var sides []*compare.Version
	for _, s := range []compare.Subject{compiledFor(t, "pitcairn", sleeps), compiledFor(t, "rx580", "v_mov_b32 v7, 0\n"+sleeps)} {
		sides = append(sides, version(must(analysis.Analyze(t.Context(), s.Module, s.Machine, analysis.Options{}))(t).Kernels...))
	}
	p := compare.Versions(sides[0], sides[1]).Pairs[0]
	if p.Causes[0].Message != "10 -> 8 waves: rx580 has no more wave slots" || !strings.Contains(p.Warnings[0].Message, "generations") {
		t.Errorf("got %+v and %+v", p.Causes, p.Warnings)
	}
}
