package load_test

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
)

func TestTriplesOfLLVM23(t *testing.T) {
	listing := func(triple string) string {
		return ".amdgcn_target \"" + triple + "\"\n.type k,@function\nk:\ns_endpgm\n"
	}
	for triple, chip := range map[string]string{
		"amdgpu6.00-amd-amdhsa-unknown-gfx600": "tahiti",
		"amdgpu6-amd-amdhsa-unknown-gfx602":    "oland",
		"amdgcn-amd-amdhsa-llvm-gfx601":        "pitcairn",
		"amdgpu6.02-amd-amdhsa-unknown-":       "oland",
		"amdgpu6.00-amd-amdhsa-llvm":           "tahiti",
		"amdgpu6.01-amd-amdhsa":                "pitcairn",
		"amdgpu6-amd-amdhsa":                   "",
	} {
		m := mustLoadText(t, listing(triple))
		expect(t, triple, m.Target, chip)
		expect(t, triple, m.Kernels[0].ABI.Convention, kernel.AMDHSA)
	}
	for triple, generation := range map[string]string{
		"amdgpu9.0a-amd-amdhsa-unknown-": "gfx90a", "amdgpu10.1-amd-amdpal": "gfx10", "amdgpu11-amd-amdhsa-unknown-gfx11-generic": "gfx11",
	} {
		if _, err := loadText(listing(triple)); err == nil || !strings.Contains(err.Error(), "this is "+generation+" code") {
			t.Errorf("%s: got %v", triple, err)
		}
	}
}

func TestTypoIsNotTakenForALaterGeneration(t *testing.T) {
	const (
		target   = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx601\"\n"
		typo     = "s_nop 0\nv_mac_f23 v0, v1, v2\ns_endpgm\n"
		metadata = ".amdgpu_metadata\n---\namdhsa.kernels:\n  - .args:\n      - .size: 8\n        .value_kind: global_buffer\n    .name: flat_sum\n...\n.end_amdgpu_metadata\n"
	)
	for text, want := range map[string]string{
		target + typo + metadata:                              "t.s:3:1: error",
		typo + metadata:                                       "t.s:2:1: error",
		typo + "  .value_kind: global_buffer\n":               "t.s:2:1: error",
		typo + "global_size = 64\n":                           "t.s:2:1: error",
		"global_load is what a later chip would use\n" + typo: "t.s:3:1: error",
		target + "flat_load_dword v0, v[0:1]\n" + typo:        "t.s:4:1: error",
		target + "s_nop 0\nv_add_u16 v0, v1, v2\n":            "t.s:3:1: error: v_add_u16 is not in Southern Islands",
	} {
		if _, err := loadText(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "this is gfx") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
