package kernel_test

import (
	"fmt"
	"reflect"
	"slices"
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

func TestEntryOnCDNA(t *testing.T) {
	k := &kernel.Kernel{Arch: isa.GFX942, ABI: kernel.ABI{Convention: kernel.AMDHSA, PreloadDwords: 4, PreloadOffset: 2, HasRSRC2: true,
		RSRC2: 1 | 6<<1 | 1<<7 | 1<<11}} // scratch, six user SGPRs, the group's x, and two work-item ids
	e := k.Entry()
	if want := (kernel.Preload{First: 2, Dwords: 4, Offset: 8}); e.Preload != want || e.GroupID[0].Reg != 6 {
		t.Errorf("the arguments are in %+v, and the group's id in %+v", e.Preload, e.GroupID[0])
	}
	if want := [3]kernel.Place{{Reg: isa.V0, Bits: 10}, {Reg: isa.V0, Shift: 10, Bits: 10}}; e.LocalID != want {
		t.Errorf("the work-item ids are in %+v", e.LocalID)
	}
	if !e.FlatScratchSet || e.ScratchOffset.Given() {
		t.Errorf("the scratch offset is in %+v", e.ScratchOffset)
	}
}

func TestFromEntrySkipsThePreloadHeader(t *testing.T) {
	const header = 64
	k := &kernel.Kernel{Arch: isa.GFX942, Address: 0x1000, Labels: []kernel.Label{{Name: "k"}, {Name: "loop", Index: header + 1}},
		Marks: []kernel.Mark{{Name: "all", End: header + 3}}, Sources: []kernel.Source{{Index: 0, Line: 7}}}
	texts := append([]string{"s_trap 2"}, slices.Repeat([]string{"s_nop 0"}, header-1)...)
	for i, text := range append(texts, "s_mov_b32 s0, 0", "s_cbranch_scc0 -1", "s_endpgm") {
		in, _, err := k.Arch.Parse(text, nil)
		if err != nil {
			t.Fatal(err)
		}
		k.Code = append(k.Code, kernel.Instruction{Inst: in, Offset: uint32(4 * i), Target: kernel.None})
	}
	k.Code[header+1].Target = header + 1
	if k.FromEntry() != k {
		t.Error("a kernel that preloads nothing is cut")
	}
	k.ABI.PreloadDwords = 2
	body := k.FromEntry()
	got := fmt.Sprintf("%#x %d %d %v %v %v", body.Address, len(body.Code), body.Code[1].Offset, body.Labels, body.Marks, body.Sources)
	if want := "0x1100 3 4 [{loop 1}] [{all 0 3}] [{0  7}]"; got != want || len(body.Loops) != 1 || body.Loops[0].Name != "loop" {
		t.Errorf("got %s and the loops %v, want %s", got, body.Loops, want)
	}
	if body.FromEntry() != body || k.Code[header+1].Target != header+1 {
		t.Error("the header is skipped twice, or the kernel is changed")
	}
}
