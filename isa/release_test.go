package isa

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// Programs may store an Op or index a table by it, so a released opcode keeps
// its number, name, format, class and traits. Later opcodes are appended.
func TestReleasedOpcodesAreUnchanged(t *testing.T) {
	recorded, err := os.ReadFile("testdata/released-opcodes.tsv")
	if err != nil {
		t.Fatal(err)
	}
	const exported = NotOnChip<<1 - 1
	op := Op(1)
	for want := range strings.Lines(string(recorded)) {
		got := fmt.Sprintf("%d\t%s\t%s\t%s\t%x\n", op, op, op.Encoding(), op.Class(), op.traitsAmong(exported))
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if found, _ := Lookup(op.String()); found != op {
			t.Errorf("%s is found as %s", op, found)
		}
		op++
	}
	if int(op) != NumOps() {
		t.Errorf("NumOps is %d, and was released as %d", NumOps(), op)
	}
}

func (op Op) traitsAmong(all Trait) (traits Trait) {
	for bit := Trait(1); bit&all != 0; bit <<= 1 {
		if op.Has(bit) {
			traits |= bit
		}
	}
	return traits
}
