package analysis_test

import (
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/machines"
)

func TestStrideFollowsTheStatedFormat(t *testing.T) {
	m, err := machines.Load("tahiti")
	if err != nil {
		t.Fatal(err)
	}
	k := analyze(t, "buffer_load_format_x v1, v0, s[0:3], 0 idxen ; GCNCA-LOAD r8\n", m, analysis.Options{})
	if a := k.Accesses[0]; !a.Coalesced || k.Regions[0].MemoryBytes != 64 {
		t.Errorf("64 adjacent bytes are %s and move %v bytes", a.Pattern, k.Regions[0].MemoryBytes)
	}
}
