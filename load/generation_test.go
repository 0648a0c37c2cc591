package load

import (
	"errors"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load/internal/meta"
)

func TestEachKindOfEvidenceIsTakenForAnotherGeneration(t *testing.T) {
	every := Options{Archs: isa.ArchSetOf(isa.Archs()...)}
	for name, data := range map[string]string{
		"target.s":   ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\ns_endpgm\n",
		"mnemonic.s": "s_clause 0x1\ns_endpgm\n",
		"words.bin":  "\x00\x00\xb0\xbf",
		"dump.hex":   "0000000 0000 bfb0\n",
	} {
		if _, err := Bytes(name, []byte(data), every); !errors.Is(err, meta.ErrOtherGeneration) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Bytes("typo.s", []byte("s_mov_b23 s0, 0\ns_endpgm\n"), every); err == nil || errors.Is(err, meta.ErrOtherGeneration) {
		t.Errorf("a misspelt mnemonic gives %v", err)
	}
}

func TestTheZeroOptionsReadGFX6Alone(t *testing.T) {
	if got := (Options{}).archs(); !slices.Equal(got, []isa.Arch{isa.GFX6}) {
		t.Errorf("got %v", got)
	}
}
