package emu

import (
	"bytes"
	"compress/gzip"
	"io"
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

// The encodings hold every mnemonic with random operands. Each runs, or says what
// it needs that is left out. The registers that its semantics touch are those that
// the opcode table gives, though neither is made from the other.
func TestEveryEncodingRuns(t *testing.T) {
	for file, arch := range map[string]isa.Arch{
		"gfx6.tsv": isa.GFX6, "gfx701.tsv.gz": isa.GFX7, "gfx803.tsv.gz": isa.GFX8, "gfx900.tsv.gz": isa.GFX9, "gfx906.tsv.gz": isa.GFX906,
		"gfx908.tsv.gz": isa.GFX908, "gfx90a.tsv.gz": isa.GFX90A, "gfx942.tsv.gz": isa.GFX942, "gfx950.tsv.gz": isa.GFX950,
	} {
		t.Run(file, func(t *testing.T) {
			byOpcode := map[isa.Op][]kernel.Instruction{}
			for row := range strings.Lines(readTable(t, testenv.Shared(t, "encodings", file))) {
				text, _, _ := strings.Cut(row, "\t")
				in := assemble(t, arch.String()+":"+text).Code[0]
				in.Text = text
				byOpcode[in.Op] = append(byOpcode[in.Op], in)
			}
			var touched Step
			watch := steps(func(s *Step) { touched = *s })
			for _, code := range byOpcode {
				k := &kernel.Kernel{Arch: arch, Stage: kernel.Compute, Code: code}
				r, err := newRun(k, Options{Observer: watch})
				if err != nil {
					t.Fatal(err)
				}
				w := r.waves[0]
				for i := range code {
					r.startWave(w, r.enter(k), 0, 0)
					w.pc, r.fault = i, nil
					if w.advance(1); r.fault == nil {
						compareUses(t, &code[i], &touched)
					} else if r.fault.Kind == Unsupported && !strings.Contains(r.fault.Message, "is not simulated") {
						t.Errorf("%s: %v", code[i].Text, r.fault)
					}
				}
			}
		})
	}
}

func readTable(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil && filepath.Ext(path) == ".gz" {
		var reader io.Reader
		if reader, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(reader)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func compareUses(t *testing.T, in *kernel.Instruction, s *Step) {
	t.Helper()
	if in.Op.Has(isa.Relative | isa.Fork) { // these choose their registers as they run
		return
	}
	// Assemblers take these, though they make no sense: a compare into a constant, and tfe on half a register.
	if in.SDst.Reg > isa.ExecHi || in.Has(isa.TFE) && in.HasTrait(isa.KeepsHalf) {
		return
	}
	var uses isa.Uses
	var written isa.Regs
	in.Uses(&uses)
	keeps := false
	for _, read := range s.Reads {
		if keeps = keeps || read.Kept; !uses.Reads.Has(read.Reg) && !uses.MayRead.Has(read.Reg) {
			t.Errorf("%s reads %s", in.Text, in.Arch.RegName(read.Reg))
		}
	}
	for _, write := range s.Writes {
		written.Add(write.Reg, 1)
	}
	if written != uses.Writes && (!uses.Partial || len(s.Writes) > 0) {
		t.Errorf("%s writes %v, not %v", in.Text, slices.Collect(written.All()), slices.Collect(uses.Writes.All()))
	}
	if _, isDPP := in.DPP(); keeps != in.KeepsDst() && (keeps || !isDPP) {
		t.Errorf("%s: keeps some of its destination is %v", in.Text, keeps)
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
