package isa

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// define adds a generation for the length of a test.
func define(t *testing.T, d definition) Arch {
	t.Helper()
	released := definitions
	a := Arch(len(released))
	definitions = append(slices.Clip(released), d)
	allOps.fill()
	t.Cleanup(func() {
		definitions = released
		generations[a].Store(nil)
		allOps.fill()
	})
	return a
}

func TestGFX9ChangesTheCodec(t *testing.T) {
	// The bytes are those of llvm-mc 19 for gfx900.
	for text, want := range map[string]string{
		"v_add_co_u32_e32 v0, vcc, v1, v2":    "01050032",
		"v_add_co_u32_e64 v0, s[4:5], v1, v2": "000419d101050200",
		"v_add_u32_e32 v0, v1, v2":            "01050068",
		"v_ldexp_f32 v0, -v1, v2":             "000088d201050220",
		"v_mov_b32_e64 v0, ttmp0":             "000041d16c000000",
		"ds_read_b32 v1, v2 offset:4":         "04006cd802000001",
		"exp pos0 v0, v1, v2, v3 done":        "cf0800c400010203",
		"s_add_u32 s101, ttmp15, 1":           "7b816580",
		"s_cselect_b64 flat_scratch, 0, -1":   "80c1e685",
		"s_waitcnt vmcnt(20)":                 "744f8cbf",
	} {
		in, _, err := GFX9.Parse(text, nil)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		code, err := Encode(nil, &in)
		if got := hex.EncodeToString(code); got != want {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
		if decoded, err := GFX9.Decode(code); decoded != in || decoded.String() != text {
			t.Errorf("%s: decodes to %v (%v)", text, decoded, err)
		}
	}
}

func TestAnInstructionAnswersForItsGeneration(t *testing.T) {
	answers := func(a Arch) string {
		add, wait := a.Inst(MustOp("v_add_i32")), a.Inst(MustOp("s_waitcnt"))
		wait.SetWaits(Waits{VM: 20, Exp: NoWait, LGKM: 0})
		read, _, _ := a.Parse("ds_read_b32 v1, v2", nil)
		load, _, _ := a.Parse("s_load_dword s0, s[2:3], 4", nil)
		nop, _, _ := a.Parse("s_nop 9", nil)
		var u Uses
		read.Uses(&u)
		_, hasShift := a.Lookup("v_lshl_b32")
		return fmt.Sprintln(add.Mnemonic(), wait.Waits(), a.MaxCount(VMCnt), u.Reads.Has(M0), load.Memory().Offset, nop.WaitStates(),
			a.RegName(112), a.SGPRs(), hasShift)
	}
	for a, want := range map[Arch]string{
		GFX6: "v_add_i32 {-1 -1 0} 15 true 16 2 ttmp0 104 true\n",
		GFX9: "v_add_co_u32 {20 -1 0} 63 false 4 10 ttmp4 102 false\n",
	} {
		if got := answers(a); got != want {
			t.Errorf("%s: got %swant %s", a, got, want)
		}
	}
	added := GFX6.Inst(MustOp("v_add_nc_u32"))
	if _, err := Encode(nil, &added); err == nil || int(added.Op) < NumOps() {
		t.Errorf("gfx6 has the later opcode %d", added.Op)
	}
}

func TestAFormatMayHaveFourDwords(t *testing.T) {
	wide := define(t, definition{name: "wide", edit: func(g *generation) {
		g.formats[DS].dwords, g.formats[DS].fields = 4, g.formats[DS].fields.with(bitsAt(dstField, 120, 8))
	}})
	in, _, _ := wide.Parse("ds_read_b32 v7, v2", nil)
	code, _ := Encode(nil, &in)
	if got := hex.EncodeToString(code); got != "00006cd8020000000000000000000007" || in.Size() != 16 {
		t.Fatalf("got %s of size %d", got, in.Size())
	}
	if decoded, err := wide.Decode(code); decoded != in {
		t.Errorf("decodes to %v (%v)", decoded, err)
	}
	if _, err := wide.Decode(code[:12]); err == nil {
		t.Error("three dwords decode")
	}
}

func TestEachGenerationIsConsistent(t *testing.T) {
	if len(allOps.byName) != NumAllOps()-1 {
		t.Errorf("%d opcodes have %d names", NumAllOps()-1, len(allOps.byName))
	}
	for _, a := range Archs() {
		if parsed, err := ParseArch(strings.ToUpper(a.String())); parsed != a || err != nil {
			t.Errorf("%s is parsed as %s (%v)", a, parsed, err)
		}
		g := a.generation()
		for op := range a.Ops() {
			if r := g.row(op); g.byCode[r.enc][r.code] != op || g.find(r.name) != op {
				t.Errorf("%s: %s shares its code or its spelling", a, op)
			}
		}
		for _, f := range g.byPrefix {
			for _, run := range f.fields {
				if run.at%32+run.width > 32 || run.at/32 >= f.dwords || run.at < 32 && run.at+run.width > 32-f.prefixBits {
					t.Errorf("%s: %+v leaves its dword, or lies in the prefix of %s", a, run, f.enc)
				}
			}
		}
	}
}

func BenchmarkGeneration(b *testing.B) {
	for b.Loop() {
		GFX6.build()
	}
}
