package radv

import (
	"slices"
	"testing"
)

func TestWordsOfRepeatedInstructions(t *testing.T) {
	e := Executable{Statistics: []Statistic{{"Code size", 32}}, Assembly: `BB0:
	s_nop 0                 ; bf800000
	v_mov_b32 v0, 0x12345   ; 7e0002ff 00012345
	(then repeated 2 times)
	s_endpgm                ; bf810000

/* constant data */
[000000] 00000007
`}
	code, data, err := e.Words()
	want := []uint32{0xbf800000, 0x7e0002ff, 0x12345, 0x7e0002ff, 0x12345, 0x7e0002ff, 0x12345, 0xbf810000}
	if err != nil || !slices.Equal(code, want) || !slices.Equal(data, []uint32{7}) {
		t.Errorf("got %x, %x, %v", code, data, err)
	}
}
