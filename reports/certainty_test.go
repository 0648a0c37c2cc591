package reports

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

// doubted gives the nested kernel with set figures, which edit then changes.
func doubted(t *testing.T, edit func(*analysis.Kernel, *analysis.Region)) *analysis.Kernel {
	k := analyzed(t, "k.s", nested, analysis.Options{Detail: everyDetail, Groups: [3]int{100, 1, 1}})[0]
	r := k.Regions[0]
	r.Throughput, r.Latency, r.Error, r.Method = 500, 900, 0, analysis.Scheduled
	k.Levels[2] = analysis.Level{Name: "dram", Throughput: 700, Method: analysis.Scheduled, Bottleneck: "dram"}
	edit(k, r)
	return k
}

func TestDoubtsShowInEveryFormat(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*analysis.Kernel, *analysis.Region)
		want map[string][]string
	}{
		"error": {func(_ *analysis.Kernel, r *analysis.Region) { r.Error = 1.23 }, map[string][]string{
			"report.txt": {"500 ± 1.2 cycles", "a real chip may differ"}, "report.md": {"500 ± 1.2 cycles"},
			"summary.txt": {"own sampling moves it by up to 0.3%"}, "kernels.csv": {",1.23,false,1"}, "regions.csv": {",1.23,false,1"},
			"diff": {"Slower: 250 -> 500 cycles per wave (+100.0%; the noise is ± 1.2 cycles)"},
		}},
		"lower bound": {func(_ *analysis.Kernel, r *analysis.Region) { r.AtLeast = true }, map[string][]string{
			"report.txt":  {"Throughput at least 500 cycles", "chip: at most", "Latency at least 900", ">=700", "Expected at least", ">=500", atLeastNote},
			"summary.txt": {">=500 >=900", atLeastNote}, "kernels.csv": {",0,true,1"}, "cfg.dot": {"at least 500"},
			"diff": {"Slower in what could be timed: 250 -> at least 500", "proves nothing", ">=900"},
		}},
		"estimate": {func(k *analysis.Kernel, r *analysis.Region) {
			r.Method, k.Levels[2].Method, k.Expected.Method, k.Curve.Estimated = analysis.Bounded, analysis.Bounded, analysis.Bounded, true
		}, map[string][]string{
			"report.txt":  {"Throughput an estimated 500", "Expected an estimated", "of the cycles, by an estimate.", "~700", estimateNote},
			"summary.txt": {"~500 900", estimateNote}, "diff": {"Slower by an estimate: 250 -> an estimated 500", "~+100.0%"},
		}},
		"classes": {func(_ *analysis.Kernel, r *analysis.Region) {
			r.WaveClasses = []analysis.WaveClass{{Waves: []int{0}, Latency: 880}, {Waves: []int{1}, Latency: 80}, {Waves: []int{2, 3}, Latency: 40}}
		}, map[string][]string{
			"report.txt":  {"900 cycles for a group's slowest wave", "1 of 4 takes 880 cycles, the rest 40 to 80; throughput is the mean"},
			"summary.txt": {" +"}, "kernels.csv": {",0,false,3"},
		}},
	} {
		k := doubted(t, c.edit)
		for format, wanted := range c.want {
			var out strings.Builder
			if format == "diff" {
				var old, now compare.Version
				old.Add(doubted(t, func(_ *analysis.Kernel, r *analysis.Region) { r.Throughput = 250 }))
				now.Add(k)
				if err := DiffText(&out, compare.Versions(&old, &now), Style{}, true); err != nil {
					t.Fatal(err)
				}
			} else {
				out.WriteString(rendered(t, format, []*analysis.Kernel{k}))
			}
			text := strings.Join(strings.Fields(out.String()), " ")
			if at := slices.IndexFunc(wanted, func(want string) bool { return !strings.Contains(text, want) }); at >= 0 {
				t.Errorf("%s: %s lacks %q:\n%s", name, format, wanted[at], &out)
			}
		}
	}
}
