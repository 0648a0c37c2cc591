package compare_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

func analyze(t fataler, file, listing string) []*analysis.Kernel {
	return must(analysis.Analyze(context.Background(), module(t, file, listing), machine(t, "pitcairn"), analysis.Options{}))(t).Kernels
}

func version(kernels ...*analysis.Kernel) *compare.Version {
	v := &compare.Version{Name: "v"}
	v.Add(kernels...)
	return v
}

func pairOf(t *testing.T, old, now string) *compare.Pair {
	t.Helper()
	d := compare.Versions(version(analyze(t, "old.s", old)...), version(analyze(t, "new.s", now)...))
	if len(d.Pairs) != 1 || len(d.Added)+len(d.Removed) > 0 {
		t.Fatal("the kernels were not matched")
	}
	return d.Pairs[0]
}

// loop gives a loop of the given trips, or for 0 of unknown trips.
func loop(label string, trips int, body string) string {
	limit := "s9"
	if trips > 0 {
		limit = fmt.Sprint(trips)
	}
	return fmt.Sprintf("s_mov_b32 s8, 0\n%s:\n%ss_add_u32 s8, s8, 1\ns_cmp_lt_u32 s8, %s\ns_cbranch_scc1 %[1]s\n", label, body, limit)
}

// stub is a kernel with only a throughput and its bound.
func stub(file, name string, cycles, bound float64) *analysis.Kernel {
	return &analysis.Kernel{File: file, Name: name, ASIC: "pitcairn", Regions: []*analysis.Region{{
		Name: name, Kind: analysis.KernelRegion, Throughput: cycles, Error: 1, Bottleneck: "valu", Bounds: []analysis.Share{{Name: "valu", Cycles: bound}},
	}}}
}

func TestFirstCause(t *testing.T) {
	reads := func(shift int) string {
		return fmt.Sprintf("s_mov_b32 m0, -1\nv_lshlrev_b32 v1, %d, v0\n", shift) + times(20, "ds_read_b32 v2, v1")
	}
	loads := func(shift int) string {
		return fmt.Sprintf("v_lshlrev_b32 v1, %d, v0\n", shift) + times(20, "buffer_load_dword v2, v1, s[0:3], 0 offen")
	}
	big := "v_mov_b32 v100, 0\n"
	for _, c := range []struct{ old, now, kind, text string }{
		{reads(2), reads(7), "bank-conflict", "none -> up to 32-way in 20 accesses"},
		{loads(2), loads(7), "coalescing", "0 -> 20"},
		{"v_mov_b32 v80, 0\n" + times(10, "s_sleep 2"), big + times(10, "s_sleep 2"), "occupancy", "3 -> 2 waves: VGPRs 81 -> 101"},
		{times(50, add), times(50, add) + times(10, fma64), "classes", "v_fma_f64 0 -> 10"},
		{"v_mov_b32 v200, 0\n" + times(4, "s_load_dword s4, s[0:1], 0") + "s_waitcnt lgkmcnt(0)\n", "v_mov_b32 v200, 0\n" + times(4, "s_load_dword s4, s[0:1], 0\ns_waitcnt lgkmcnt(0)"), "waits", "waits stall"},
		{loop("l", 10, times(20, add)), loop("l", 30, times(20, add)), "trips", "l 10 -> 30"},
	} {
		p := pairOf(t, c.old, c.now)
		if p.Headline.Throughput.Verdict != compare.Hurt || len(p.Causes) == 0 || p.Causes[0].Kind != c.kind || p.Causes[0].Minor ||
			!strings.Contains(p.Causes[0].Message, c.text) {
			t.Errorf("want hurt by %s (%s), got %+v by %+v", c.kind, c.text, p.Headline.Throughput, p.Causes)
		}
		if back := pairOf(t, c.now, c.old); back.Headline.Throughput.Verdict != compare.Helped || back.Causes[0].Kind != c.kind {
			t.Errorf("undoing %s gave %+v by %+v", c.kind, back.Headline.Throughput, back.Causes)
		}
	}
}

func TestSpillsComeFirst(t *testing.T) {
	now := analyze(t, "a.s", times(50, add))[0]
	now.Resources.ScratchBytes = 16
	p := compare.Versions(version(analyze(t, "a.s", times(100, add))...), version(now)).Pairs[0]
	if p.Causes[0].Message != "scratch bytes 0 -> 16" || p.Causes[1].Kind != "classes" {
		t.Errorf("got %+v", p.Causes)
	}
}

func TestLoopsAreMatchedByShapeWhenLabelsShift(t *testing.T) {
	adds, reads := times(20, add), times(6, "ds_read_b32 v2, v1")
	p := pairOf(t, loop("l1", 4, adds)+loop("l2", 5, reads), loop("l1", 3, times(9, fma64))+loop("l2", 4, adds+add+"\n")+loop("l3", 5, reads))
	var got []string
	for _, r := range p.Regions[1:] {
		got = append(got, r.OldName+">"+r.NewName)
	}
	if want := []string{">l1", "l1>l2", "l2>l3"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if p.Guessed || len(p.Warnings) != 1 || p.Warnings[0].Kind != "loops" {
		t.Errorf("guessed %v, warnings %v", p.Guessed, p.Warnings)
	}
}

func TestAssumedLoopsThatChangeAreLeftOutOfTotals(t *testing.T) {
	old := loop("l", 0, times(10, add))
	for now, want := range map[string]bool{
		loop("l", 0, times(11, add)):  false,
		loop("m", 0, times(10, add)):  false,
		loop("l", 0, times(40, add)):  true, // unrolled
		loop("l", 50, times(10, add)): true,
		times(40, add):                true,
	} {
		d := compare.Versions(version(analyze(t, "a.s", old)...), version(analyze(t, "a.s", now)...))
		total := d.Totals[slices.IndexFunc(d.Totals, func(t compare.Total) bool { return t.Key == "throughput_cycles" })]
		if p := d.Pairs[0]; p.Guessed != want || len(p.Warnings) > 0 != want || total.LeftOut == 1 != want || total.All.Old == 0 != want {
			t.Errorf("%s\nguessed %v, warnings %v, total %+v", now, p.Guessed, p.Warnings, total)
		}
	}
}

func TestMatchingOfKernels(t *testing.T) {
	of := func(list string) *compare.Version {
		v := &compare.Version{}
		for item := range strings.FieldsSeq(list) {
			switch file, name, _ := strings.Cut(item, "#"); {
			case strings.HasSuffix(item, "/"):
				v.Name, v.Folder = item, true
			case name == "":
				v.Failed = append(v.Failed, file)
			default:
				v.Add(stub(file, name, 1, 1))
			}
		}
		return v
	}
	for _, c := range []struct{ old, now, want string }{
		{"a.s#x", "b.s#y", "x=y"},
		{"a.s#x a.s#y", "b.s#y b.s#z", "y=y +z -x"},
		{"o/ o/a#k o/b#x o/c#gone", "n/ n/a#k n/b#y n/d#new", "k=k x=y +new -gone"},
		{"o/ o/a#x o/b#y", "n/ n/a#x n/b", "x=x"},
		{"o/ o/a o/b#y", "./ a#x b#y", "y=y"},
		{`C:\ci\src\sub\a#x C:\ci\src\sub\b#y`, "n/ n/sub/a#x n/sub/b#y n/a#z", "x=x y=y +z"},
		{"src/p/a#x src/q/a#y", "/home/src/q/a#y", "y=y -x"},
		{"o/ o/p/a#k o/b#j", "n/ n/q/a#k n/b#j", "j=j +k -k"},
	} {
		d := compare.Versions(of(c.old), of(c.now))
		var got []string
		for _, p := range d.Pairs {
			got = append(got, p.Old.Name+"="+p.New.Name)
		}
		for _, k := range d.Added {
			got = append(got, "+"+k.Name)
		}
		for _, k := range d.Removed {
			got = append(got, "-"+k.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s against %s: got %v, want %s", c.old, c.now, got, c.want)
		}
	}
}

func TestTotalsAndMovers(t *testing.T) {
	old, now := version(), version()
	for i, cycles := range []float64{100, 101, 150, 300, 50} {
		old.Add(stub(fmt.Sprint(i), "k", 100, 90))
		now.Add(stub(fmt.Sprint(i), "k", cycles, 90))
	}
	d := compare.Versions(old, now)
	total := d.Totals[slices.IndexFunc(d.Totals, func(t compare.Total) bool { return t.Key == "throughput_cycles" })]
	if total.All.Old != 500 || total.All.New != 701 || total.Affected.Old != 300 || total.Affected.New != 500 || total.Helped != 1 || total.Hurt != 2 {
		t.Errorf("got %+v", total)
	}
	if !slices.Equal(d.Hurt, []int{3, 2}) || !slices.Equal(d.Helped, []int{4}) {
		t.Errorf("hurt %v, helped %v", d.Hurt, d.Helped)
	}
	if c := d.Pairs[2].Headline.Throughput; c.Exceeds(50) || !c.Exceeds(49.9) {
		t.Errorf("%+v is not a rise of 50%%", c)
	}
}

func TestDifferentMachinesAreWarnedOf(t *testing.T) {
	now := stub("a", "k", 1, 1)
	now.Machine.Overrides = []string{"latency.l1=9"}
	warnings := compare.Versions(version(stub("a", "k", 1, 1)), version(now)).Pairs[0].Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "pitcairn -> pitcairn with latency.l1=9") {
		t.Errorf("got %v", warnings)
	}
}

func BenchmarkVersions(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		old, now, loops, moreLoops := version(), version(), stub("a", "k", 1, 1), stub("a", "k", 1, 1)
		for i := range n {
			old.Add(stub(fmt.Sprint("old/", i), "k", 100, 90))
			now.Add(stub(fmt.Sprint("new/", i), "k", float64(i), 90))
			for size, k := range []*analysis.Kernel{loops, moreLoops} {
				k.Regions = append(k.Regions, &analysis.Region{
					Name: fmt.Sprint(size, "_", i), Kind: analysis.LoopRegion, Loop: &analysis.Loop{}, Instructions: size,
					Classes: []analysis.Class{{Name: "valu", Executions: float64(i%50 + size)}},
				})
			}
		}
		for name, sides := range map[string][2]*compare.Version{"kernels": {old, now}, "loops": {version(loops), version(moreLoops)}} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					compare.Versions(sides[0], sides[1])
				}
			})
		}
	}
}

func TestAGainFromADeletedWaitIsWarnedOf(t *testing.T) {
	const load, use = "buffer_load_dword v1, v0, s[0:3], 0 offen\n", "v_add_f32 v2, v1, v1\n"
	p := pairOf(t, load+"s_waitcnt vmcnt(0)\n"+use, load+use)
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0].Message, "missing-waitcnt on line 2") {
		t.Errorf("got %v", p.Warnings)
	}
}
