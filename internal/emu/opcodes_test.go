package emu

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func TestEveryOpcodeHasSemanticsOrIsDocumented(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "simulation.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(doc), "## What is left out")
	section, _, _ = strings.Cut(section, "\n## ")
	listed := strings.Split(section, "`")
	for _, arch := range isa.Archs() {
		rules, err := generationOf(arch)
		if err != nil {
			t.Fatal(err)
		}
		semantics := rules.semantics()
		for op := range arch.Ops() {
			if has, left := semantics[op] != nil, slices.Contains(listed, op.String()); has == left {
				t.Errorf("%s on %s: has semantics is %v, and is listed as left out is %v", op, arch, has, left)
			}
		}
	}
}

func TestWorkItemIDsCanShareARegister(t *testing.T) {
	k := assemble(t, "s_endpgm")
	r, err := newRun(k, Options{GroupSize: [3]int{4, 4, 4}})
	if err != nil {
		t.Fatal(err)
	}
	var packed kernel.Entry
	for axis := range uint8(3) {
		packed.LocalID[axis] = kernel.Place{Reg: isa.V0, Shift: 10 * axis, Bits: 10}
	}
	r.start.system = systemValuesOf(&packed)
	r.startWave(r.waves[0], r.enter(k), 0, 0)
	if got, want := r.waves[0].v[0][1+2*4+3*16], uint32(1|2<<10|3<<20); got != want {
		t.Errorf("work-item (1, 2, 3) has v0 = %#x, want %#x", got, want)
	}
}

// The encodings hold every mnemonic with random operands. Each runs, or says
// what it needs that is left out.
func TestEveryEncodingRuns(t *testing.T) {
	table, err := os.ReadFile(testenv.Shared(t, "encodings", "gfx6.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(table)) {
		text, _, _ := strings.Cut(row, "\t")
		k := assemble(t, text)
		if _, err := Run(t.Context(), k, Options{Observer: steps(func(*Step) {}), MaxSteps: 10}); err != nil && !strings.Contains(err.Error(), "is not simulated") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, text := range []string{
		"s_mov_b32 m0, -1; ds_write2_b64 v0, v[2:3], v[4:5] offset1:3; s_barrier; v_movreld_b32 v250, v0",
		"s_getpc_b64 s[0:1]; image_sample_c_d_o v[0:3], v[4:11], s[8:15], s[0:3] dmask:0xf; s_setpc_b64 s[0:1]",
		"buffer_store_format_xy v[0:1], v[2:3], s[0:3], s4 idxen offen; exp pos0 v0, v1, v2, v3 done",
	} {
		var code []byte
		for _, in := range assemble(f, text).Code {
			code, _ = isa.Encode(code, &in.Inst)
		}
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		k := &kernel.Kernel{Stage: kernel.Compute}
		for at := 0; at+4 <= len(code); at += 4 {
			if in, err := isa.Decode(code[at:]); err == nil {
				k.Code = append(k.Code, kernel.Instruction{Inst: in, Offset: uint32(at), Target: int32(int(code[at]) % (len(k.Code) + 2))})
				at += in.Size() - 4
			}
		}
		const limit = 500
		values := steps(func(s *Step) {
			for _, write := range s.Writes {
				s.Value(write.Reg, 0)
			}
		})
		if result, _ := Run(t.Context(), k, Options{Observer: values, MaxSteps: limit, GroupSize: [3]int{70, 1, 1}}); result.Steps > limit {
			t.Errorf("ran %d steps", result.Steps)
		}
	})
}
