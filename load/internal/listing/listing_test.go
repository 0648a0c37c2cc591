package listing

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load/internal/meta"
)

var gfx6 = meta.Choice{Archs: []isa.Arch{isa.GFX6}}

func TestInstructionLimit(t *testing.T) {
	limits := Limits{LineBytes: 100, Instructions: 3, DataBytes: 100}
	for text, refused := range map[string]bool{
		strings.Repeat("s_nop 1\n", 3):      false,
		strings.Repeat("s_nop 1\n", 4):      true,
		"s_nop 1\n.fill 3, 4, 0xbf800000\n": true,
		"s_nop 1\n.p2align 8\ns_endpgm\n":   true,
	} {
		_, _, err := Read("t.s", text, Options{Choice: gfx6, Limits: limits})
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "limit of 3 instructions") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestLimitsOfWhatIsNoInstruction(t *testing.T) {
	limits := Limits{LineBytes: 100, Instructions: 3, Annotations: 3, MetadataBytes: 10}
	for text, want := range map[string]string{
		"1:\n1:\n; GCNCA-TRIPS 1\ns_nop 1":                                  "",
		"1:\n1:\n1:\n1:\ns_nop 1":                                           "limit of 3 labels",
		"1:\n; GCNCA-BEGIN\n; GCNCA-TRIPS 1\ns_nop 1 ; GCNCA-END":           "limit of 3 labels",
		"s_nop 1\n.amdgpu_metadata\na: 1\n.end_amdgpu_metadata":             "",
		"s_nop 1\n.amdgpu_metadata\na: 1\nb: 2\nc: 3\n.end_amdgpu_metadata": "metadata is larger",
	} {
		if _, _, err := Read("t.s", text, Options{Choice: gfx6, Limits: limits}); (err != nil) != (want != "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
