package load_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// lines turns the "|" of a test's program into line ends.
func lines(program string) string { return strings.ReplaceAll(program, " | ", "\n") + "\n" }

func wantBytesOfLLVM(t *testing.T, text string) {
	t.Helper()
	got, err := load.Assemble("t.s", []byte(text))
	if want := assembledByLLVM(t, text); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s\ngot  % x (%v)\nwant % x", text, got, err, want)
	}
}

func TestExpansionGivesTheBytesOfLLVM(t *testing.T) {
	for _, program := range []string{
		`.macro m a, b=7, c:req | s_mov_b32 s\a, \b + \c | .endm | m 1, 2, 300 | m 2,, 400 | m c=500, a=3 | m 4 5 600 | m 5, 1 + 2, (3 * 100)`,
		`.macro m op, rest:vararg | \op \rest | .endm | m v_add_f32, v1, v2, v3 | m s_waitcnt vmcnt(1) & lgkmcnt(2) | m s_barrier`,
		`.macro m t, mods= | v_add_\t\()32 v1, v2, v3 \mods | .endm | m f | m f, clamp | m f, "clamp mul:2"`,
		`.macro m | l\@: s_movk_i32 s0, \@ | s_movk_i32 s1, \+ | s_cbranch_scc0 l\@ | .endm | .macro n | m | .endm | m | n | m`,
		`.macro m | 1: s_nop 1 | s_cbranch_scc0 1b | s_cbranch_vccz 1f | s_nop 2 | 1: | .endm | m | m | s_endpgm`,
		`.macro down n | .if \n == 0 | .exitm | .endif | s_nop \n | down (\n-1) | .endm | down 5 | s_endpgm`,
		`.macro outer name, n | .macro \name x | s_movk_i32 \x, \n | .endm | .endm | outer a, 1 | outer b, 2 | b s1 | a s2 | .purgem a | outer a, 3 | a s3`,
		`.macro s_nop n | s_sleep \n | .endm | s_nop 3 | .macro .dotted | s_barrier | .endmacro | here: .dotted | s_branch here`,
		`i = 0 | .rept 3 | j = 0 | .rep i + 1 | v_mov_b32 v[i * 4 + j], j | j = j + 1 | .endr | i = i + 1 | .endr | .rept 0 | bad | .endr`,
		`.rept 5 | s_nop 1 | .exitm | .endr | .rept 2 | s_nop \+ | .endr`,
		`.irp r, 1, 3 5 | .irp op, add_f32, mul_f32 | v_\op v\r, v0, v0 | .endr | .endr | .irpc c, 246 | s_nop \c | .endr`,
		`.set a, 4 | .equ b, a * 2 | .set a, 6 | v_add_f64 v[a:a+1], v[b:b+1], s[a+2:a+3] | v = 3 | v_mov_b32 v[v], v[v+1]`,
		`x = 2 | .if x == 1 | s_nop 1 | .elseif x == 2 | .if 0 | .if y | .else | bad | .endif | .else | s_nop 2 | .endif | .elseif 1 | s_nop 3 | .else | s_nop 4 | .endif`,
		`x = -1 | l: | .irp t, eq, ne, lt, le, gt, ge | .irp n, x, 0, 1 | .if\t \n | s_nop 1 | .else | s_nop 2 | .endif | .endr | .endr`,
		`x = 0 | l: | .irp t, def, ndef, notdef | .irp n, x, l, y | .if\t \n | s_nop 1 | .else | s_nop 2 | .endif | .endr | .endr`,
		`.macro m a, b | .ifb \b | s_nop 1 | .endif | .ifnb \b | s_nop 2 | .endif | .ifc \a, \b | s_nop 3 | .endif | .ifnc \a,v1 | s_nop 4 | .endif | ` +
			`.ifeqs "\a", "v1" | s_nop 5 | .endif | .ifnes "\a", "\b" | s_nop 6 | .endif | .endm | m v1 | m v1, v1 | m v2, v1`,
		`.altmacro | .macro set n, v | x\n = \v | .endm | .macro bare r, text | v_mov_b32 r, text | .endm | k = 3 | set %k+1, %k*100 | s_mov_b32 s0, x4 | ` +
			`bare v1, <1 + 2> | .noaltmacro | set 1, 5 | s_mov_b32 s0, x1`,
		`s_movk_i32 s0, .option.machine_version_major * 256 + .option.machine_version_minor * 16 + .option.machine_version_stepping`,
		`v_mov_b32 v7, s20 | .if .kernel.vgpr_count == 8 | s_movk_i32 s0, .kernel.sgpr_count | .endif | v_mov_b32 v9, 0 | n = .kernel.vgpr_count | s_nop n`,
		`.set late, early + 1 | .set early, 2 | .rept late | s_nop 0 | .endr`,
		`a: s_nop 0 | n = 100 | .rept 2 | s_mov_b32 s0, b - a + n | n = n + 100 | .endr | b: s_endpgm`,
		`.macro m /* a, | b */ | s_nop 1 ; .endm | /* .endm | */ s_nop 2 // \x | .endm | m ; 1, 2 | .if 1 // no | m | .endif | .end | .if`,
		`.macro word a | .long \a, 0xbf810000 | .endm | s_nop 0 | word 0xbf8c1f70 | word 0xbf8a0003`,
	} {
		wantBytesOfLLVM(t, lines(program))
	}
}

// A programWriter makes random programs that llvm-mc accepts.
type programWriter struct {
	*rand.Rand
	text   strings.Builder
	macros []int // the number of parameters of each
}

func (w *programWriter) linef(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *programWriter) pick(options ...string) string { return options[w.IntN(len(options))] }

func (w *programWriter) expression(names []string, depth int) string {
	if depth == 0 || w.IntN(3) == 0 {
		return w.pick(fmt.Sprint(w.IntN(9)), w.pick("x", "y", "z"), w.pick(append(names, "1")...))
	}
	blank := w.pick("", " ")
	text := w.expression(names, depth-1) + blank + w.pick("+", "-", "*", "&", "|", "^", "==", "<", ">=", "&&", "||") + blank + w.expression(names, depth-1)
	return w.pick(text, "("+text+")")
}

func (w *programWriter) block(names []string, depth int) {
	for range 1 + w.IntN(4) {
		e := w.expression(names, 2)
		switch kind := w.IntN(4 + 4*min(depth, 1)); {
		case kind == 0:
			w.linef(w.pick("%s = (%s) & 255", ".set %s, (%s) & 255"), w.pick("x", "y", "z"), e)
		case kind == 1:
			w.linef("v_mov_b32 v[(%s) & 63], (%s) & 0xffff", e, w.expression(names, 1))
		case kind <= 3 && len(w.macros) > 0:
			w.useMacro(names)
		case kind == 4:
			w.linef(".rept (%s) & 3", e)
			w.block(names, depth-1)
			w.linef(".endr")
		case kind == 5:
			name := fmt.Sprint("i", depth)
			w.linef(".irp %s, %s, %s", name, e, w.expression(names, 1))
			w.block(append(names[:len(names):len(names)], `\`+name), depth-1)
			w.linef(".endr")
		case kind >= 6:
			w.linef("%s %s", w.pick(".if", ".ifeq", ".ifgt", ".ifle"), e)
			for _, branch := range []string{"", ".elseif " + w.expression(names, 1), ".else"} {
				if branch == "" || w.IntN(2) == 0 {
					w.linef("%s", branch)
					w.block(names, depth-1)
				}
			}
			w.linef(".endif")
		default:
			w.linef("s_movk_i32 s0, (%s) & 0x7fff", e)
		}
	}
}

func (w *programWriter) useMacro(names []string) {
	m, named := w.IntN(len(w.macros)), w.IntN(3) == 0
	var args []string
	for p := range w.IntN(w.macros[m] + 1) {
		if args = append(args, w.expression(names, 1)); named {
			args[p] = fmt.Sprintf("p%d=%s", w.macros[m]-1-p, args[p])
		}
	}
	w.linef("m%d %s", m, strings.Join(args, w.pick(", ", ",", " ")))
}

func TestRandomProgramsGiveTheBytesOfLLVM(t *testing.T) {
	for seed := range testenv.Trials(80) {
		w := &programWriter{Rand: rand.New(rand.NewPCG(uint64(seed), 13))}
		w.linef("x = 1\ny = 2\nz = 3\ns_nop 0")
		for m := range 3 {
			names, head := []string{`\@`}, ""
			for p := range w.IntN(4) {
				names, head = append(names, fmt.Sprintf(`\p%d`, p)), head+fmt.Sprintf("%sp%d=%d", w.pick(" ", ", "), p, w.IntN(9))
			}
			w.linef(".macro m%d%s", m, head)
			w.block(names, 2)
			w.linef(".endm")
			w.macros = append(w.macros, len(names)-1)
		}
		for range 4 {
			w.block(nil, 2)
		}
		wantBytesOfLLVM(t, w.text.String())
	}
}

// No program here assembles CLRX's forms, so each is held to what its manual says.
func TestFormsOfCLRX(t *testing.T) {
	for program, plain := range map[string]string{
		`pool = %v[16:31] | p = %s[2:3] | one = %pool[4] | k = 10 | v_xor_b32 one, p[1], pool[k+1] | v_add_f64 pool[2:3], p, -pool[0:1]`:                              `v_xor_b32 v20, s3, v27 | v_add_f64 v[18:19], s[2:3], -v[16:17]`,
		`offset = %v1 | mask = %vcc | ds_read_b32 offset, offset offset:4 | s_mov_b32 mask[1], 0 | offset = %v2 | v_not_b32 offset, v0`:                               `ds_read_b32 v1, v1 offset:4 | s_mov_b32 vcc_hi, 0 | v_not_b32 v2, v0`,
		`.for i = 1, i < 8, i + i | s_nop i | .endr | n = 2 | .while n | s_sleep n; n = n - 1 # down | .endr`:                                                         `s_nop 1 | s_nop 2 | s_nop 4 | s_sleep 2 | s_sleep 1`,
		`.rawcode | .macro Twice a; s_nop \a; s_nop \ | \a; .endm | TWICE 1; .rept 1; twice 2; .endr`:                                                                 `s_nop 1 | s_nop 1 | s_nop 2 | s_nop 2`,
		`n = 1 | .scope a | s_nop n | n = 2 | .scope b | n = 3 | .ends | s_nop n | .ends | s_nop n | s_nop a::b::n | .scope | .using a | s_nop n | s_nop ::n | .ends`: `s_nop 1 | s_nop 2 | s_nop 1 | s_nop 3 | s_nop 2 | s_nop 1`,
		`.rept 2 | .scope | s_cbranch_scc0 skip | s_cbranch_vccz out | skip: | .ends | .endr | s_nop 0 | out: s_endpgm`:                                               `s_cbranch_scc0 1 | s_cbranch_vccz 3 | s_cbranch_scc0 1 | s_cbranch_vccz 1 | s_nop 0 | s_endpgm`,
		`.rawcode | a = 1 | .eqv b, a + 1 | s_nop b | a = 4 | s_nop b`:                                                                                                `s_nop 2 | s_nop 5`,
		`.gpu Tahiti | .64bit | .ifgpu pitcairn | s_nop 1 | .elseifarch GCN1.0 | s_nop 2 | .endif | .ifgpu tahiti | .if64 | s_nop 3 | .endif | .endif`:                `s_nop 2 | s_nop 3`,
		`.rawcode | .macro m | .rept 3 | s_nop 1 | .exitm | .endr | s_nop 2 | .endm | m`:                                                                              `s_nop 1`,
	} {
		m, err := loadText(lines(program))
		if err != nil {
			t.Errorf("%s: %v", program, err)
			continue
		}
		expect(t, program, code(m), code(mustLoadText(t, lines(plain))))
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, program := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(lines(program)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestIncludesAndDefinitions(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"k.s":       `.include "near.inc" | .include "near.inc" | pause N | .if FLAG | pause 9 | .endif`,
		"near.inc":  `.ifndef NEAR | NEAR = 1 | .include "far.inc" | .endif`,
		"i/far.inc": `.include "near.inc" | .macro pause n | s_nop \n | .endm`,
	})
	path := filepath.Join(dir, "k.s")
	m, err := load.File(path, load.Options{Definitions: &load.Definitions{Symbols: []string{"N=2", "FLAG", "N=0x3", "T=float"}, Folders: []string{filepath.Join(dir, "i"), dir}}})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "code", code(m), "s_nop 3; s_nop 9")
	expect(t, "uses them", m.UsesDefinitions, true)
	expect(t, "origin", m.Kernels[0].Origin(0).String(), "in the macro pause, at "+filepath.Join(dir, "i", "far.inc")+":3")
	if _, err := load.File(path, load.Options{}); err == nil || !strings.Contains(err.Error(), "k.s:1: error: cannot find the included file far.inc") {
		t.Errorf("without the folder: %v", err)
	}
}

func TestExpandedLinesKeepTheirPlaces(t *testing.T) {
	m := mustLoadText(t, lines(`.macro get r | s_nop 0 | buffer_load_dword \r, off, s[0:3], 0 | .endm | .macro both | get v1 | get v2 | .endm | `+
		`.macro spin | 1: s_nop 0 | s_cbranch_scc0 1b | .endm | `+
		`s_barrier | both ; GCNCA-BEGIN loads GCNCA-LOAD dram | spin ; GCNCA-TRIPS 5 GCNCA-END loads | .rept 2 | s_nop 1 | .endr | .warning "slow" | s_endpgm`))
	k := m.Kernels[0]
	var places []string
	for i, in := range k.Code {
		place := fmt.Sprint(in.Line)
		for o := k.Origin(i); o != nil; o = o.Outer {
			place += fmt.Sprint("<", o.Line)
		}
		places = append(places, place)
	}
	expect(t, "places", strings.Join(places, " "), "13 14<2<6 14<3<6 14<2<7 14<3<7 15<10 15<11 16<17 16<17 20")
	expect(t, "marks", fmt.Sprint(k.Marks), "[{loads 1 7}]")
	expect(t, "hints", fmt.Sprint(k.Hints), "[{LOAD dram 2 14} {LOAD dram 4 14} {TRIPS 5 6 15}]")
	expect(t, "source", k.Sources[2], kernel.Source{Index: 2, File: "t.s", Line: 3})
	expect(t, "message", fmt.Sprint(diagnostics(m)),
		fmt.Sprint([]kernel.Diagnostic{{Severity: kernel.SeverityWarning, Code: "assembler-message", Line: 19, Message: `the file says "slow"`}}))
}

func TestOriginsFollowASubroutineAndSkipMarks(t *testing.T) {
	m := mustLoadAny(t, "t.s", lines(`.macro back | s_setpc_b64 s[30:31] | .endm | .macro begin | s_nop 0x4d40 | s_nop 0 | .endm | `+
		`begin | s_call_b64 s[30:31], sub | s_endpgm | sub: s_nop 0 | back`))
	last := m.Kernels[len(m.Kernels)-1]
	expect(t, "origins", fmt.Sprint(len(m.Kernels), m.Kernels[0].Origin(0), last.Origin(0), last.Origin(1)), "2 <nil> <nil> in the macro back, at t.s:2")
}

func TestFaultsOfExpansion(t *testing.T) {
	doubling := ".macro m0 | .endm"
	for i := 1; i < 40; i++ {
		doubling += fmt.Sprintf(" | .macro m%d | m%d | m%[2]d | .endm", i, i-1)
	}
	for program, want := range map[string]string{
		`.macro m r | s_nop 0 | v_mov_b32 \r, 0 | .endm | m v1 | m x1`: "t.s:6: error: \"x1\" is neither a register nor a defined symbol\n  v_mov_b32 x1, 0\n            ^\nnote: in the macro m, at t.s:3",
		`.macro m | l: s_nop 0 | .endm | m | m`:                        "t.s:5: error: the label l is already defined on line 4 (in the macro m, at t.s:2)",
		`.macro m | .error "no" | .endm | s_nop 0 | m`:                 `t.s:5: error: the file stops the assembler with .error "no"`,
		`s_nop 0 | .if N | .endif`:                                     "-D N=VALUE",
		`a: s_nop 0 | b: | .rept b - a | .endr`:                        "depends on the address b",
		`s_nop 0 | .if 1 | s_nop 0`:                                    "t.s:2: error: this condition has no .endif",
		`s_nop 0 | .if 1 | .else | .else | .endif`:                     "t.s:4: error: this .else follows",
		`s_nop 0 | .macro m | s_nop 0`:                                 "t.s:2: error: this .macro has no .endm",
		`s_nop 0 | .endr`:                                              "t.s:2: error: .endr ends nothing",
		`s_nop 0 | .exitm`:                                             "outside any macro",
		`.macro m a:req | .endm | m`:                                   "needs a value for a",
		`.macro m a | .endm | m 1, 2`:                                  "too many arguments",
		`.macro m a | .endm | m b=2`:                                   "has no parameter b",
		`.macro m | .endm | .macro m | .endm`:                          "already defined",
		`.rept -1 | .endr`:                                             "cannot be -1",
		`p = %v[0:1] | v_mov_b32 p[2], 0`:                              "[2] lies outside p",
		`.rawcode | n = 8//2 | .rept n | s_nop 0 | .endr`:              "unsigned division",
		`.macro m | m | .endm | m`:                                     "t.s:4: error: macros, repetitions and included files nest deeper than the limit of 100",
		`.macro m a | m \a\a | .endm | m x`:                            "expands to more than the limit of 1048576 bytes",
		`.rept 1 << 40 | .endr`:                                        "limit of 4000000 lines",
		`.while 1 | .endr`:                                             "limit of 4000000 lines",
		doubling + " | m39":                                            "limit of 4000000 lines",
		".rept 200 | ;" + strings.Repeat("x", 1<<20-1) + " | .endr":    "limit of 128 MiB",
		`.include "` + os.DevNull + `"`:                                "cannot find the included file",
	} {
		if _, err := loadText(lines(program)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot %v\nwant %s", program, err, want)
		}
	}
	dir := writeFiles(t, map[string]string{"a.s": `.include "b.s"`, "b.s": `.include "a.s"`, "many.s": `.rept 10001 | .include "empty" | .endr`, "empty": ""})
	for name, want := range map[string]string{"a.s": "includes itself without end", "many.s": "limit of 10000 times"} {
		if _, err := load.File(filepath.Join(dir, name), load.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkExpansion(b *testing.B) {
	text := []byte(lines(`.macro step r | v_mac_f32 v[\r], v1, v2 | .endm | i = 0 | .rept 20000 | step i & 63 | i = i + 1 | .endr`))
	for b.Loop() {
		if _, err := load.Bytes("t.s", text, anyTarget); err != nil {
			b.Fatal(err)
		}
	}
}
