package listing

import (
	"strings"
	"testing"
)

func TestInstructionLimit(t *testing.T) {
	limits := Limits{LineBytes: 100, Instructions: 3, DataBytes: 100}
	for text, refused := range map[string]bool{
		strings.Repeat("s_nop 1\n", 3):      false,
		strings.Repeat("s_nop 1\n", 4):      true,
		"s_nop 1\n.fill 3, 4, 0xbf800000\n": true,
		"s_nop 1\n.p2align 8\ns_endpgm\n":   true,
	} {
		_, _, err := Read("t.s", text, limits)
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "limit of 3 instructions") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
