package kernel_test

import (
	"reflect"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func TestEntry(t *testing.T) {
	whole := func(r isa.Reg) kernel.Place { return kernel.Place{Reg: r, Bits: 32} }
	allIDs := [3]kernel.Place{whole(isa.V0), whole(isa.V0 + 1), whole(isa.V0 + 2)}
	for _, test := range []struct {
		name  string
		stage kernel.Stage
		abi   kernel.ABI
		want  kernel.Entry
	}{
		{
			// Scratch, 6 user SGPRs, a trap handler, the group's x, z and info, and ids up to y.
			"stated", kernel.Compute,
			kernel.ABI{RSRC1: 1<<23 | 0xf0<<12, RSRC2: 1 | 6<<1 | 1<<6 | 1<<7 | 1<<9 | 1<<10 | 1<<11, HasRSRC1: true, HasRSRC2: true},
			kernel.Entry{
				GroupID: [3]kernel.Place{0: whole(6), 2: whole(7)}, GroupInfo: whole(8), ScratchOffset: whole(9),
				LocalID: [3]kernel.Place{allIDs[0], allIDs[1]}, FloatMode: 0xf0, IEEE: true, TrapHandler: true,
			},
		},
		{"nothing stated", "", kernel.ABI{}, kernel.Entry{LocalID: allIDs, FloatMode: 0xc0, DX10Clamp: true}},
		{
			"only a convention", kernel.Compute, kernel.ABI{Convention: kernel.OldMesa},
			kernel.Entry{
				UserSGPRs: []kernel.UserSGPR{{Kind: kernel.KernargPointer, Count: 2}},
				GroupID:   [3]kernel.Place{whole(2), whole(3), whole(4)}, LocalID: allIDs, FloatMode: 0xc0, DX10Clamp: true, IEEE: true,
			},
		},
		{
			"a pixel shader's RSRC2 has other fields", kernel.Pixel, kernel.ABI{RSRC2: 0xfff, HasRSRC2: true},
			kernel.Entry{FloatMode: 0xc0, DX10Clamp: true},
		},
	} {
		k := kernel.Kernel{Stage: test.stage, ABI: test.abi}
		if got := k.Entry(); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", test.name, got, test.want)
		}
	}
}
