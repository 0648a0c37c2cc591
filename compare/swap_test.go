package compare

import (
	"slices"
	"testing"

	"github.com/gcnca/gcnca/machines"
)

func TestFiguresPastAGenerationsRangeGoWithTheCode(t *testing.T) {
	m, err := machines.Builtin("tahiti")
	if err != nil {
		t.Fatal(err)
	}
	wider, narrower := FigureChange{Key: "counters.vmcnt_max", From: "15", To: "63"}, FigureChange{Key: "registers.max_vgprs", From: "512", To: "256"}
	got := withGenerationGroup([]group{
		{"wait counters", []FigureChange{wider}},
		{"clock", []FigureChange{{Key: "chip.clock_mhz", From: "925", To: "1500"}}},
		{"register files", []FigureChange{narrower}},
	}, m, m)
	if len(got) != 2 || got[0].name != "clock" || got[1].name != codeGroup || !slices.Equal(got[1].figures, []FigureChange{wider, narrower}) {
		t.Errorf("got %+v", got)
	}
}
