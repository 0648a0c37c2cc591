// Package codetest gives tests kernels: from text, at random, and from a corpus of files.
package codetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Load makes a kernel of lines that are each a label or an instruction. A " / "
// may stand for a line break.
func Load(tb testing.TB, text string) *kernel.Kernel {
	tb.Helper()
	return LoadAs(tb, isa.GFX6, text)
}

// LoadAs is Load for any generation.
func LoadAs(tb testing.TB, arch isa.Arch, text string) *kernel.Kernel {
	tb.Helper()
	k := &kernel.Kernel{Stage: kernel.Compute, Arch: arch}
	labels, targets := map[string]int32{"": kernel.None}, []string{}
	offset := 0
	for n, line := range strings.Split(strings.ReplaceAll(text, " / ", "\n"), "\n") {
		if name, ok := strings.CutSuffix(line, ":"); ok {
			labels[name] = int32(len(k.Code))
			k.Labels = append(k.Labels, kernel.Label{Name: name, Index: len(k.Code)})
		} else if line != "" {
			in, target, err := arch.Parse(line, nil)
			if err != nil {
				tb.Fatalf("%s: %v", line, err)
			}
			k.Code = append(k.Code, kernel.Instruction{Inst: in, Text: line, Line: int32(n + 1), Offset: uint32(offset)})
			targets, offset = append(targets, target), offset+in.Size()
		}
	}
	for i, target := range targets {
		k.Code[i].Target = labels[target]
	}
	if err := k.BuildGraph(); err != nil {
		tb.Fatal(err)
	}
	return k
}

// Random returns a short listing with memory operations, waits and branches to
// anywhere, on few registers. With masks it also changes EXEC, both as compilers
// do and as none would.
func Random(seed uint64, masks bool) string {
	r := rand.New(rand.NewPCG(seed, 1))
	forms := []string{
		"v_mov_b32 V, 0", "v_mov_b32 V, 0", "v_add_f32 V, V, V", "v_add_f32 V, S, V", "s_mov_b32 S, S", "v_add_f32 V, V, V",
		"buffer_load_dword V, off, s[20:23], 0", "buffer_load_dword V, off, s[20:23], 0", "buffer_store_dword V, off, s[20:23], 0",
		"ds_read_b32 V, v9", "s_load_dword S, s[20:21], 0",
		"s_waitcnt vmcnt(N)", "s_waitcnt lgkmcnt(N)", "s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt vmcnt(N) expcnt(N)",
		"s_cbranch_scc0 L", "s_cbranch_scc1 L",
	}
	if seed%4 == 0 {
		forms = append(forms, "s_branch L", "s_endpgm")
	}
	if masks {
		forms = append(forms,
			"v_cmp_lt_f32 vcc, V, V / s_and_saveexec_b64 P, vcc", "s_or_b64 exec, exec, P", "s_mov_b64 exec, P", "s_mov_b64 P, exec",
			"s_and_saveexec_b64 s[0:1], vcc / s_xor_b64 s[0:1], exec, s[0:1]", "s_andn2_saveexec_b64 s[0:1], s[0:1]",
			"s_or_saveexec_b64 s[2:3], s[0:1] / s_xor_b64 exec, exec, s[2:3]", "s_xor_b64 exec, exec, P", "s_andn2_b64 exec, P, exec",
			"s_andn2_b64 exec, exec, P", "s_or_b64 P, vcc, P", "s_andn2_b64 P, P, P", "s_and_b64 P, P, P", "s_xor_b64 P, P, P", "s_mov_b64 P, 0",
			"v_cmpx_lt_f32 vcc, V, V", "s_cbranch_execz L", "s_cbranch_execnz L")
		if seed%3 == 0 {
			forms = append(forms, "s_wqm_b64 exec, exec", "s_or_saveexec_b64 P, -1", "v_readlane_b32 S, V, N", "v_writelane_b32 V, S, N")
		}
	}
	n := 5 + r.IntN(30)
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "at%d:\n", i)
		for _, c := range forms[r.IntN(len(forms))] + "\n" {
			switch pair := 2 * r.IntN(2); c {
			case 'V':
				fmt.Fprintf(&text, "v%d", r.IntN(5))
			case 'S':
				fmt.Fprintf(&text, "s%d", 10+r.IntN(3))
			case 'P':
				fmt.Fprintf(&text, "s[%d:%d]", pair, pair+1)
			case 'N':
				fmt.Fprint(&text, r.IntN(3))
			case 'L':
				fmt.Fprintf(&text, "at%d", r.IntN(n))
			default:
				text.WriteRune(c)
			}
		}
	}
	return text.String() + "s_endpgm\n"
}

// Shapes names the kernels that Scaled builds.
var Shapes = []string{"straight", "branches", "loops", "nests", "unwaited"}

// Scaled returns a kernel of about n instructions, for benchmarks.
func Scaled(tb testing.TB, shape string, n int) *kernel.Kernel {
	tb.Helper()
	const body = "buffer_load_dword v1, v0, s[0:3], 0 offen\nds_read_b32 v2, v0\nv_add_f32 v3, v3, v4\ns_waitcnt vmcnt(0) lgkmcnt(0)\n" +
		"v_mac_f32 v4, v1, v2\nv_mul_f32 v5, v4, v3\ns_add_u32 s4, s4, 1\nv_cmp_lt_f32 vcc, v5, v3\n"
	unit := map[string]string{
		"straight": body,
		"branches": "s_and_saveexec_b64 s[6:7], vcc\ns_cbranch_execz a#\n" + body + "a#:\ns_or_b64 exec, exec, s[6:7]\n",
		"loops":    "a#:\n" + body + "s_cbranch_scc0 a#\n",
		"unwaited": "s_cbranch_scc0 a#\nds_write_b32 v0, v1\na#:\nv_add_f32 v1, v1, v1\n",
	}[shape]
	if shape == "nests" {
		for depth := range 64 {
			unit = fmt.Sprintf("a#_%d:\ns_cbranch_scc0 b#_%[1]d\n%s%ss_branch a#_%[1]d\nb#_%[1]d:\n", depth, body, unit)
		}
	}
	var text strings.Builder
	for i := 0; i*(strings.Count(unit, "\n")-strings.Count(unit, ":\n")) < n; i++ {
		text.WriteString(strings.ReplaceAll(unit, "#", fmt.Sprint(i)))
	}
	return Load(tb, text.String()+"s_endpgm\n")
}
