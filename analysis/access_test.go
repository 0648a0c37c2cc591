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

// A write holds LDS for 4 cycles, in which its banks can serve two dwords each.
func TestAConflictThatCostsNothingIsNoWarning(t *testing.T) {
	for access, warns := range map[string]bool{"ds_write_b32 v1, v0": false, "ds_read_b32 v2, v1": true} {
		k := analyze(t, "v_lshlrev_b32 v1, 3, v0\n"+access, machine(t, "pitcairn"), analysis.Options{})
		if d := diagnostic(k, "bank-conflict"); (d != nil) != warns || k.Accesses[0].ConflictWays != 2 {
			t.Errorf("%s: %v, %+v", access, d, k.Accesses)
		}
	}
}
