package isa

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

func TestDialects(t *testing.T) {
	for text, want := range map[string]string{
		"V_CMP_LG_I32 vcc, 0 /* zero */, v1":                         "v_cmp_ne_i32_e32 vcc, 0, v1",
		"v_add_i32 v0, s1, v2":                                       "v_add_i32_e32 v0, vcc, s1, v2",
		"v_mul_f32 v0, -abs(v1), v2 mul:2 clamp":                     "v_mul_f32_e64 v0, -|v1|, v2 clamp mul:2",
		"v_or_b32 v0, v1, v2 vop3":                                   "v_or_b32_e64 v0, v1, v2",
		"v_madmk_f32_e32 v0, v1, v2, 0x41000000":                     "v_madmk_f32 v0, v1, 0x41000000, v2",
		"s_waitcnt vmcnt(1) & lgkmcnt(26)":                           "s_waitcnt vmcnt(1)",
		"s_waitcnt lgkmcnt(0) :0xc07f":                               "s_waitcnt lgkmcnt(0)",
		"s_sendmsg sendmsg(gs, emit-cut, 1)":                         "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT_CUT, 1)",
		"s_sendmsg Gs_done(nop), [m0]":                               "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)",
		"buffer_load_dword v1, v128, s[4:7], 0":                      "buffer_load_dword v1, off, s[4:7], 0",
		"buffer_store_dword v1, s[4:7], s2 offset:4":                 "buffer_store_dword v1, off, s[4:7], s2 offset:4",
		"exp 15, 0, 1, 1, 1, v0, v1, v0, v1":                         "exp mrt0 v0, v0, v1, v1 done compr vm",
		"v_interp_p2_f32 v2, [v2], v1, 1, 3, [m0]":                   "v_interp_p2_f32 v2, v1, attr3.y",
		"image_load v[0:3], 7, -1, 0, 0, 0, 0, 0, 0, v[4:5], s[0:7]": "image_load v[0:2], v[4:5], s[0:7] dmask:0x7 unorm",
	} {
		if in, _, err := Parse(text, nil); err != nil || in.String() != want {
			t.Errorf("%s: got %v (%v), want %s", text, in, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ text, at, suggestion, generation string }{
		{"v_mul_f23 v0, v1, v2", "v_mul_f23", "v_mul_f32", ""},
		{"v_mov_b32 v256, 0", "v256", "", ""},
		{"v_add_f64 v0, v[2:3], v[4:5]", "v0", "v[0:1]", ""},
		{"v_mad_f32 v0, v1, v2, 1.5", "1.5", "", ""},
		{"v_add_f32 v0, s1, s2", "s2", "", ""},
		{"v_add_i32 v0, vcc, v1", "v_add_i32", "", ""},
		{"s_add_u32 s0, 100, 200", "200", "", ""},
		{"buffer_load_dword v0, off, s[0:3], 100", "100", "", ""},
		{"s_mov_b64 s[1:2], 0", "s[1:2]", "", ""},
		{"s_mov_b32 s0, exce_lo", "exce_lo", "exec_lo", ""},
		{"s_mov_b32 s0, 1/0", "/0", "", ""},
		{"s_waitcnt lkgmcnt(0)", "lkgmcnt", "lgkmcnt", ""},
		{"buffer_load_dword v0, v1, s[0:3], 0 ofen", "ofen", "offen", ""},
		{"flat_load_dword v0, v[0:1]", "flat_load_dword", "", "gfx7"},
		{"v_add_u32_e32 v0, v1, v2", "v_add_u32_e32", "", "gfx8"},
		{"v_mov_b32 v0, v1 row_shr:1", "row_shr", "", "gfx8"},
		{"global_load_dword v0, v[0:1], off", "global_load_dword", "", "gfx9"},
		{"image_load v0, [v1, v5], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D", "dim", "", "gfx10"},
	} {
		_, _, err := Parse(c.text, nil)
		e, ok := errors.AsType[*SyntaxError](err)
		if !ok || c.text[e.Column-1:][:e.Length] != c.at || e.Suggestion != c.suggestion || e.Generation != c.generation {
			t.Errorf("%s: got %#v", c.text, err)
		}
	}
}

func TestAnAddressStaysALiteral(t *testing.T) {
	p, err := ParseLenient("s_add_u32 s[n], s4, f@rel32@lo+4", func(name string) (int64, SymbolKind) {
		if name == "n" {
			return 6, Absolute
		}
		return 0, Address
	})
	if err != nil || p.Symbol != "f@rel32@lo" || p.Inst.String() != "s_add_u32 s6, s4, 0x4" {
		t.Errorf("got %+v (%v)", p, err)
	}
}

func TestEffects(t *testing.T) {
	names := func(s *RegSet) string {
		var all []string
		for r := range s.All() {
			all = append(all, r.String())
		}
		return strings.ReplaceAll(strings.Join(all, " "), "exec_lo exec_hi", "exec")
	}
	for text, want := range map[string]string{
		"v_mac_f32 v0, s1, v2":                             "s1 exec v0 v2||v0",
		"v_cmpx_lt_f64 s[0:1], 1.0, v[2:3]":                "exec v2 v3||s0 s1 exec",
		"s_addc_u32 s0, s1, 5":                             "s1 scc||s0 scc",
		"v_readlane_b32 s0, v1, 3":                         "v1||s0",
		"ds_read2_b32 v[0:1], v2":                          "m0 exec v2||v0 v1",
		"buffer_atomic_cmpswap v[0:1], off, s[0:3], 0 glc": "s0 s1 s2 s3 exec v0 v1||v0",
		"image_load v9, v[0:3], s[0:3] r128":               "s0 s1 s2 s3 exec v0|v1 v2 v3|v9",
	} {
		in, _, err := Parse(text, nil)
		var e Effects
		in.Effects(&e)
		if got := names(&e.Reads) + "|" + names(&e.MayRead) + "|" + names(&e.Writes); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestParseAllocatesNothing(t *testing.T) {
	all := samples(t)
	if n := testing.AllocsPerRun(1, func() {
		for _, s := range all {
			_, _ = ParseLenient(s.text, nil)
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// AMD's, Multi2Sim's, CLRX's and Mesa's listings give both text and hex.
func TestListingsAgreeWithTheirHex(t *testing.T) {
	after := regexp.MustCompile(`(?m)^\s*(\w+_\w+.*?|exp .*?)\s*(?://\s*\w+:|;) ([0-9A-Fa-f]{8})(?: ([0-9A-Fa-f]{8}))?\s*$`)
	count := 0
	for _, pattern := range []string{"listings/amd/*", "listings/multi2sim/*", "listings/mesa-*/*", "shaders/*.txt"} {
		for _, file := range testenv.SharedGlob(t, pattern) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range after.FindAllStringSubmatch(string(data), -1) {
				var code []byte
				for _, digits := range m[2:] {
					n, _, _ := Eval("0x0"+digits, nil)
					code = append(code, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
				}
				text, textErr := ParseLenient(m[1], nil)
				in, hexErr := Decode(code)
				if count++; textErr != nil || hexErr != nil || text.Warning != nil || !Equivalent(&text.Inst, &in) {
					t.Errorf("%s: %s (%v, %v) is not %v (%v)", file, m[1], textErr, text.Warning, in, hexErr)
				}
			}
		}
	}
	if count < 5000 {
		t.Errorf("only %d lines compared", count)
	}
}

func FuzzParse(f *testing.F) {
	for i, s := range samples(f) {
		if i%40 == 0 {
			f.Add(s.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		in, _, err := Parse(text, nil)
		if e, ok := errors.AsType[*SyntaxError](err); ok {
			if e.Column < 1 || e.Column > len(text)+1 {
				t.Fatalf("column %d", e.Column)
			}
			return
		}
		code, err := Encode(nil, &in)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Decode(code); err != nil || !Equivalent(&in, &again) {
			t.Fatalf("%+v came back as %+v (%v)", in, again, err)
		}
	})
}

func FuzzDecode(f *testing.F) {
	for i, s := range samples(f) {
		if i%40 == 0 {
			f.Add(s.code)
		}
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		in, err := Decode(code)
		if err != nil {
			return
		}
		in.AssemblesTo(code)
		clean, err := Encode(nil, &in)
		if again, _ := Decode(clean); err != nil || again != in {
			t.Fatalf("%v came back as %v (%v)", in, again, err)
		}
	})
}
