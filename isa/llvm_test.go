package isa

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

var llvmTool = flag.String("llvm-mc", "", "the assembler to compare with (default llvm-mc-19 for gfx6, and llvm-mc-22 after it)")

func llvmMC(t *testing.T, target Target, mode string) *exec.Cmd {
	t.Helper()
	tool := cmp.Or(*llvmTool, map[Arch]string{GFX6: "llvm-mc-19"}[target.Arch], "llvm-mc-22")
	cmd := exec.Command(testenv.Tool(t, tool), "-triple=amdgcn", "-mcpu="+target.Name, mode)
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1") // which takes seconds when it crashes
	return cmd
}

// llvmAssemble returns llvm-mc's bytes for each line, and nil for one that it refuses.
func llvmAssemble(t *testing.T, a Arch, lines []string) [][]byte {
	t.Helper()
	return llvmAssembleFor(t, a.Targets()[0], lines)
}

func llvmAssembleFor(t *testing.T, target Target, lines []string) [][]byte {
	t.Helper()
	cmd := llvmMC(t, target, "-show-encoding")
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\nnext_line = 0\n") + "\n")
	var out strings.Builder
	cmd.Stdout = &out
	_ = cmd.Run() // A refused line shows as missing bytes.
	code := make([][]byte, len(lines))
	i := 0
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, "next_line") {
			i++
		} else if _, list, ok := strings.Cut(line, "encoding: ["); ok {
			code[i], _ = hex.DecodeString(strings.NewReplacer("0x", "", ",", "", "]\n", "").Replace(list))
		}
	}
	return code
}

// TestFreshOperandsAgainstLLVM mutates recorded instructions bit by bit. The seeds
// are fixed so that a run can be repeated; GCNCA_SEED names another.
func TestFreshOperandsAgainstLLVM(t *testing.T) {
	seeds := []uint64{0}
	if seed, err := strconv.ParseUint(os.Getenv("GCNCA_SEED"), 10, 64); err == nil {
		seeds[0] = seed
	} else if os.Getenv("CI") != "" {
		seeds = append(seeds, 1, 2, 1156174) // the last has a buffer offset in SCC
	}
	for _, seed := range seeds {
		for _, target := range recordedTargets {
			compareMutations(t, target, seed)
		}
	}
}

func compareMutations(t *testing.T, target Target, seed uint64) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	var lines []string
	var want [][]byte
	for _, s := range samplesOf(t, target.Name) {
		for range 4 {
			code := append(bytes.Clone(s.code), 0x78, 0x56, 0, 0)
			for range 1 + random.IntN(5) {
				code[random.IntN(8)] ^= 1 << random.IntN(8)
			}
			in, err := target.Arch.Decode(code)
			if err != nil {
				continue
			}
			if code, err = Encode(nil, &in); err != nil {
				t.Fatalf("%v decodes but does not encode: %v", in, err)
			}
			if in.AssemblesTo(code) {
				lines, want = append(lines, in.String()), append(want, code)
			}
		}
	}
	if len(lines) < 8000 {
		t.Fatalf("only %d instructions to compare", len(lines))
	}
	for i, got := range llvmAssemble(t, target.Arch, lines) {
		if !bytes.Equal(got, want[i]) {
			t.Errorf("%s, seed %d: %s: llvm-mc gives %x, want %x", target.Arch, seed, lines[i], got, want[i])
		}
	}
}

func TestRecordedBytesDecodeToTextThatLLVMAssembles(t *testing.T) {
	for _, target := range recordedTargets {
		all := samplesOf(t, target.Name)
		var lines []string
		for _, s := range all {
			in, _ := target.Arch.Decode(s.code)
			if lines = append(lines, in.String()); in.LLVMRefusal() != "" {
				t.Errorf("%s: llvm-mc takes %v, though %s", target.Arch, in, in.LLVMRefusal())
			}
		}
		for i, got := range llvmAssemble(t, target.Arch, lines) {
			if !bytes.Equal(got, all[i].code) {
				t.Errorf("%s: %s: llvm-mc gives %x, want %x", target.Arch, lines[i], got, all[i].code)
			}
		}
	}
}

func TestChoiceOfFormAndConstantAgainstLLVM(t *testing.T) {
	lines := strings.Split(`v_cndmask_b32 v0, v1, v2
v_cmp_eq_f32 v0, v1
v_cmp_eq_f32 s[2:3], v0, v1
v_add_f32 v0, v1, s2
v_add_f32 v0, -|1.0|, v1
v_add_f32 v0, neg(1), v1
v_add_f32 v0, v1, neg(1.0)
v_add_f32 v0, -0.0, v1
v_add_f32 v0, 0x3f800000, v1
v_add_f32 v0, 0xffffffff, v1
v_mul_f32 v0, abs(v1), v2 clamp div:2
v_cvt_f32_f16 v0, 1.5
v_cvt_f32_f16 v0, 0x3c00
v_rcp_f64 v[0:1], 1.5
v_rcp_f64 v[0:1], 0x3ff00000
v_rcp_f64 v[0:1], -100
s_mov_b64 s[0:1], 0xffffffff
s_mov_b64 s[0:1], [s2,s3]
s_mov_b32 s0, 010
s_mov_b32 s0, 1+2*3|8
s_mov_b32 s0, (1<2) + (3>=4) + (5!=5)
s_mov_b32 s[1+2], ~0b101
s_waitcnt vmcnt_sat(100), expcnt(1)
tbuffer_load_format_x v0, off, s[0:3], dfmt:4, nfmt:6, 0
buffer_load_dword off, s[0:3], 0 lds
exp mrt0 off, off, v1, v1 compr
ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,2)
ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE,8)
ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST,8,3)`, "\n")
	for i, want := range llvmAssemble(t, GFX6, lines) {
		if got, err := assemble(GFX6, lines[i]); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %x (%v), want %x", lines[i], got, err, want)
		}
	}
}
