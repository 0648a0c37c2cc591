package main

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/machines"
)

// rangeEnds returns, for each figure, the two assignments that put it at the ends of its range.
func rangeEnds() (ends [][2]string) {
	for section := range reflect.TypeFor[machines.Machine]().Fields() {
		if section.Tag.Get("fig") == "" {
			continue
		}
		for figure := range section.Type.Fields() {
			words := strings.Fields(figure.Tag.Get("fig"))
			key, values := section.Tag.Get("fig")+"."+words[0]+"=", []string{"false", "true"}
			if len(words) > 1 {
				values = words[2:]
			}
			ends = append(ends, [2]string{key + values[0], key + values[1]})
		}
	}
	return ends
}

// Every figure is at an end of its range at once: all least, all greatest, then mixed.
func TestMachinesAtTheEndsOfTheirRanges(t *testing.T) {
	const corners = 16
	base, err := machines.Load(machines.Default)
	if err != nil {
		t.Fatal(err)
	}
	nonsense := regexp.MustCompile(`NaN|Inf\b|9,?223,?372,?036`)
	random := rand.New(rand.NewPCG(1, 2))
	for corner := range corners {

		m, args := base, []string{"analyze", "testdata/every_unit.s", "--group-size=64", "--lds=256", "--groups=2147483647,2147483647,2147483647"}
		for _, ends := range rangeEnds() {
			set := ends[min(corner, 1)]
			if corner > 1 {
				set = ends[random.IntN(2)]
			}
			// Figures that contradict others, or leave no room for the kernel, stay as they are.
			if changed, err := m.SetAll(set); err == nil && changed.Registers.MaxVGPRs >= 64 && changed.Registers.MaxSGPRs >= 64 {
				m, args = changed, append(args, "--set="+set)
			}
		}
		if len(args) < len(m.Figures())*3/4 {
			t.Fatalf("only %d figures could be set", len(args))
		}
		for _, format := range []string{"text", "json"} {
			var out strings.Builder
			if err := execute(t.Context(), append(args, "--format="+format), &out); err != nil {
				t.Errorf("corner %d, %s: %v", corner, format, err)
			} else if found := nonsense.FindString(out.String()); found != "" {
				t.Errorf("corner %d, %s: the report holds %s", corner, format, found)
			}
		}
	}
}
