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

func TestOneElectedLaneHasNoConflict(t *testing.T) {
	const (
		someLanes = "buffer_load_dword v2, off, s[0:3], 0\ns_waitcnt vmcnt(0)\nv_cmpx_lt_u32 vcc, v0, v2\nv_mov_b32 v1, 0\n"
		atomic    = "s_and_saveexec_b64 s[10:11], s[8:9]\nds_add_u32 v1, v2\n"
	)
	for mask, warns := range map[string]bool{
		"s_ff1_i32_b64 s4, exec\ns_lshl_b64 s[8:9], 1, s4\n":                                                  false,
		"v_mbcnt_lo_u32_b32 v3, exec_lo, 0\nv_mbcnt_hi_u32_b32 v3, exec_hi, v3\nv_cmp_eq_u32 s[8:9], 0, v3\n": false,
		"s_ff1_i32_b64 s4, exec\ns_lshl_b64 s[8:9], -1, s4\n":                                                 true,
		"v_cmp_eq_u32 s[8:9], 0, v2\n":                                                                        true,
	} {
		k := analyze(t, someLanes+mask+atomic, machine(t, "pitcairn"), analysis.Options{})
		if d := diagnostic(k, "bank-conflict"); (d != nil) != warns {
			t.Errorf("under %q: %v", mask, d)
		}
	}
}
