package load_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// callsByLine describes each function by the lines of its code, with where its calls and long jumps lead.
func callsByLine(m *kernel.Module) string {
	var all []string
	for _, k := range m.Kernels {
		text, calls := k.Name+":", k.Calls
		for i, in := range k.Code {
			text += fmt.Sprint(" ", in.Line)
			if len(calls) > 0 && calls[0].Index == i {
				if text += ">"; calls[0].Callee != nil {
					text += calls[0].Callee.Name
				}
				calls = calls[1:]
			} else if in.Op.Has(isa.IndirectJump) && in.Target != kernel.None {
				text += fmt.Sprint(">", k.Code[in.Target].Line)
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

const (
	getPC   = "s_getpc_b64 s[4:5] / pc: "
	callIt  = " / s_swappc_b64 s[6:7], s[4:5]"
	end     = " / s_endpgm"
	leaf    = " / f: v_nop / s_setpc_b64 s[6:7]"
	address = getPC + "s_add_u32 s4, s4, f-pc"
)

var callCases = []struct{ name, text, want string }{
	{"a constant, and code in the middle", getPC + "s_add_u32 s4, s4, 12 / s_addc_u32 s5, s5, 0 / s_branch go / v_nop / s_setpc_b64 s[6:7] / go: s_swappc_b64 s[6:7], s[4:5]" + end,
		"main: 1 2 3 4 7>main.sub1 8; main.sub1: 5 6"},
	{"a difference of labels, used twice", address + callIt + callIt + end + leaf, "main: 1 2 3>f 4>f 5; f: 6 7"},
	{"backwards", "s_branch go" + leaf + " / go: " + getPC + "s_sub_u32 s4, s4, pc-f" + callIt + end, "main: 1 4 5 6>f 7; f: 2 3"},
	{"the constant first", getPC + "s_add_i32 s4, 12, s4" + callIt + end + leaf, "main: 1 2 3>f 4; f: 5 6"},
	{"a short constant", getPC + "s_addk_i32 s4, 12" + callIt + end + leaf, "main: 1 2 3>f 4; f: 5 6"},
	{"a constant in a register", "s_movk_i32 s9, 12 / " + getPC + "s_add_u32 s4, s9, s4" + callIt + end + leaf, "main: 1 2 3 4>f 5; f: 6 7"},
	{"copies", address + " / s_mov_b64 s[8:9], s[4:5] / v_writelane_b32 v1, s8, 3 / s_mov_b32 s4, 0 / v_readlane_b32 s4, v1, 3" + callIt + end + leaf,
		"main: 1 2 3 4 5 6 7>f 8; f: 9 10"},
	{"in a loop", address + " / top: s_nop 0" + callIt + " / s_cbranch_scc1 top" + end + leaf, "main: 1 2 3 4>f 5 6; f: 7 8"},
	{"an address that the caller's caller made", address + " / s_add_u32 s8, s4, g-f / s_swappc_b64 s[10:11], s[8:9]" + end + leaf + " / g: s_nop 0" + callIt + " / s_setpc_b64 s[10:11]",
		"main: 1 2 3 4>g 5; f: 6 7; g: 8 9>f 10"},
	{"recursion", address + callIt + end + " / f: s_cbranch_scc0 out" + callIt + " / out: s_setpc_b64 s[6:7]", "main: 1 2 3>f 4; f: 5 6>f 7"},
	{"code that the host also falls into", address + callIt + " / f: v_nop / s_cbranch_scc0 out / s_setpc_b64 s[6:7] / out: s_endpgm", "main: 1 2 3>f 4 5 6 7; f: 4 5 6 7"},
	{"a shared tail", address + callIt + " / s_add_u32 s4, s4, g-f" + callIt + end + " / f: s_branch out / g: v_nop / out: s_setpc_b64 s[6:7]",
		"main: 1 2 3>f 4 5>g 6; f: 7 9; g: 8 9"},
	{"a long jump", address + " / s_setpc_b64 s[4:5] / v_nop / f: s_endpgm", "main: 1 2 3>5 4 5"},
	{"a long jump to the start", "f: " + getPC + "s_sub_u32 s4, s4, 4 / s_setpc_b64 s[4:5]" + end, "f: 1 2 3>1 4"},

	{"the callee changes the address", address + callIt + callIt + end + " / f: s_add_u32 s4, s4, 4 / s_setpc_b64 s[6:7]", "main: 1 2 3>f 4> 5 6 7; f: 6 7"},
	{"the address changes in a loop", address + " / top: s_nop 0" + callIt + " / s_add_u32 s4, s4, 4 / s_cbranch_scc1 top" + end + leaf, "main: 1 2 3 4> 5 6 7 8 9"},
	{"a jump table", getPC + "s_add_u32 s4, s4, s0 / s_setpc_b64 s[4:5]" + end, "main: 1 2 3> 4"},
	{"a jump whose target moves on", address + " / top: s_setpc_b64 s[4:5] / f: s_add_u32 s4, s4, 8 / s_branch top" + end, "main: 1 2 3> 4 5 6"},
	{"the middle of an instruction", getPC + "s_add_u32 s4, s4, 16" + callIt + end + " / v_mov_b32 v0, 1234 / s_setpc_b64 s[6:7]", "main: 1 2 3> 4 5 6"},
	{"a branch above the start", address + callIt + end + " / out: s_setpc_b64 s[6:7] / f: s_branch out", "main: 1 2 3> 4 5 6"},
}

func loadLines(t *testing.T, text string) *kernel.Module {
	t.Helper()
	m, err := load.Bytes("calls.s", []byte(strings.ReplaceAll(text, " / ", "\n")), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// shape is what does not depend on names and lines.
func shape(m *kernel.Module) (text string) {
	for _, k := range m.Kernels {
		text += fmt.Sprintf("\n%d instructions at %d, %d blocks:", len(k.Code), k.Address-m.Kernels[0].Address, len(k.Blocks))
		for _, call := range k.Calls {
			text += fmt.Sprint(" ", call.Index, call.Callee != nil)
		}
	}
	return text
}

func TestCallsThroughTheProgramCounter(t *testing.T) {
	for _, test := range callCases {
		t.Run(test.name, func(t *testing.T) {
			m := loadLines(t, test.text)
			if got := callsByLine(m); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
			code, err := load.Assemble("calls.s", []byte(strings.ReplaceAll(test.text, " / ", "\n")))
			if err != nil {
				t.Fatal(err)
			}
			raw, err := load.Bytes("calls.bin", code, load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if shape(raw) != shape(m) {
				t.Errorf("as raw code:%s\nas a listing:%s", shape(raw), shape(m))
			}
		})
	}
}

func TestASubroutineInAnotherKernel(t *testing.T) {
	m := loadLines(t, ".type a,@function / a: s_endpgm"+leaf+" / .type b,@function / b: "+getPC+"s_sub_u32 s4, s4, pc-f"+callIt+end)
	if got, want := callsByLine(m), "a: 2; f: 3 4; b: 6 7 8>f 9"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestASubroutineTakesItsMarksAndHints(t *testing.T) {
	m := loadLines(t, address+" / s_branch go / f: s_nop 0x4d40 / s_nop 16 / top: v_nop ; GCNCA-TRIPS 5 / s_cbranch_scc0 top / s_nop 0x4d50 / s_nop 16"+
		" / s_setpc_b64 s[6:7] / go: s_nop 0"+callIt+" / s_cbranch_scc0 go ; GCNCA-TRIPS 3"+end)
	host, sub := m.Kernels[0], m.Kernels[1]
	if got, want := fmt.Sprint(sub.Marks, sub.Hints, sub.Loops[0].Name), "[{mark1 0 2}] [{TRIPS 5 0 6}]top"; got != want {
		t.Errorf("the subroutine has %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(host.Marks, host.Hints, host.Loops[0].Name), "[] [{TRIPS 3 5 13}]go"; got != want {
		t.Errorf("the host has %s, want %s", got, want)
	}
}

func TestAJumpPastTheReachOfABranchAssembles(t *testing.T) {
	text := address + " / s_setpc_b64 s[4:5]" + strings.Repeat(" / v_nop", 1<<15+1) + " / f: s_endpgm"
	if _, err := load.Assemble("far.s", []byte(strings.ReplaceAll(text, " / ", "\n"))); err != nil {
		t.Error(err)
	}
}

func TestConstantsThatNeverSettleLoseNoCall(t *testing.T) {
	var set, shift string
	for r := 20; r < 60; r++ {
		set += fmt.Sprintf(" / s_mov_b32 s%d, 1", r)
		shift += fmt.Sprintf(" / s_mov_b32 s%d, s%d", r, r+1)
	}
	m := loadLines(t, address+set+" / s_mov_b32 s60, 1 / top: s_nop 0"+shift+" / s_mov_b32 s60, 2"+callIt+" / s_cbranch_scc1 top"+end+leaf)
	if m.Kernels[0].Calls[0].Callee == nil {
		t.Error("the call is unresolved")
	}
}

// Subroutines that all run into one long tail would take quadratic time and memory.
func TestTooMuchSharedCodeStaysUnresolved(t *testing.T) {
	const count = 1000
	m := loadLines(t, address+strings.Repeat(callIt+" / s_add_u32 s4, s4, 4", count)+end+" / f:"+strings.Repeat(" / v_nop", count)+" / s_setpc_b64 s[6:7]")
	if len(m.Kernels) != 1 || len(m.Kernels[0].Calls) != count {
		t.Errorf("%d functions, and %d calls", len(m.Kernels), len(m.Kernels[0].Calls))
	}
}

func BenchmarkSubroutines(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		text := address + strings.Repeat(callIt+" / s_add_u32 s4, s4, 8", count) + end + " / f:" + strings.Repeat(" / v_nop / s_setpc_b64 s[6:7]", count)
		data := []byte(strings.ReplaceAll(text, " / ", "\n"))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if m, err := load.Bytes("calls.s", data, load.Options{}); err != nil || len(m.Kernels) != count+1 {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestDirectCalls(t *testing.T) {
	text := []byte(strings.ReplaceAll("s_call_b64 s[8:9], g / s_call_b64 s[6:7], f"+end+leaf+" / g: s_call_b64 s[6:7], f / s_setpc_b64 s[8:9]", " / ", "\n"))
	opts := load.Options{Archs: isa.ArchSetOf(isa.GFX9)}
	code, _, err := load.AssembleWith("calls.s", text, opts)
	if err != nil {
		t.Fatal(err)
	}
	listing, listingErr := load.Bytes("calls.s", text, opts)
	raw, rawErr := load.Bytes("calls.bin", code, opts)
	if err := errors.Join(listingErr, rawErr); err != nil {
		t.Fatal(err)
	}
	if got, want := callsByLine(listing), "main: 1>g 2>f 3; f: 4 5; g: 6>f 7"; got != want || shape(raw) != shape(listing) || len(raw.Kernels[0].Blocks) != 1 {
		t.Errorf("got  %s\nwant %s\nas raw code:%s", got, want, shape(raw))
	}
}
