package load_test

import (
	"bytes"
	"compress/zlib"
	"crypto/md5" //nolint:gosec // The format's own checksum.
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// contents lists each object of an input with its kernels, and each error.
func contents(name string, data []byte, chip string) string {
	opts := anyTarget
	opts.Chip = chip
	l, err := load.OpenBytes(name, data, opts)
	if data == nil {
		l, err = load.Open(name, opts)
	}
	if err != nil {
		return err.Error()
	}
	defer func() { _ = l.Close() }()
	var found []string
	done := 0.0
	for o, err := range l.Objects() {
		var m *kernel.Module
		if err == nil {
			m, err = o.Load()
		}
		if err != nil {
			found = append(found, err.Error())
			continue
		}
		if o.From < done || o.To <= o.From || o.To > 1 {
			found = append(found, "progress runs back")
		}
		done = o.To
		found = append(found, fmt.Sprintf("%s %s %s", strings.TrimPrefix(m.File, name), m.Arch, m.Kernels[0].Name))
	}
	return fmt.Sprint(strings.Join(found, ", "), l.Skipped())
}

func TestWhatClangBundles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "k")
	build := func(clang, name, flags string) string {
		source := "struct dim3 { unsigned x, y, z; }; extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);\n" +
			"extern \"C\" __attribute__((global)) void " + name + "(int *p) { *p = 1; }"
		writeFile(t, file+".hip", source)
		runTool(t, clang, "", "-nogpuinc -nogpulib -O1 -fPIC --offload-arch=gfx90a:xnack- --offload-arch=gfx942 "+flags+" -o", file+name, file+".hip")
		return file + name
	}
	plain := build("clang-19", "a", "-c --offload-arch=gfx1030")
	runTool(t, "ld.lld-22", "", "-shared -o", file+".so", plain, build("clang-22", "b", "-c --offload-compress --no-offload-new-driver"), build("clang-19", "c", "-c --offload-compress"))
	runTool(t, "llvm-ar-22", "", "rc", file+".a", plain, file+"b")
	const first = "[gfx90a:xnack-] gfx90a %[1]s, [gfx942] gfx942 %[1]s"
	for _, c := range []struct{ path, chip, want string }{
		{plain, "", fmt.Sprintf(first, "a") + "[gfx1030]"},
		{file + ".so", "gfx942", "[gfx942] gfx942 a, [2:gfx942] gfx942 b, [3:gfx942] gfx942 c[]"},
		{file + ".a", "gfx90a", "[gfx90a:xnack-] gfx90a a, [2:gfx90a:xnack-] gfx90a b[]"},
		{file + ".so", "gfx950", "it has no code for gfx950, only for gfx1030, gfx90a:xnack-, gfx942"},
		{build("clang-19", "d", "-c --cuda-device-only"), "", fmt.Sprintf(first, "d")},
		{build("clang-19", "e", "-S --cuda-device-only --gpu-bundle-output"), "", fmt.Sprintf(first, "e")},
		{build("clang-19", "f", "-c -fgpu-rdc"), "", "its GPU code is not linked yet"},
	} {
		if got := contents(c.path, nil, c.chip); !strings.Contains(got, c.want) {
			t.Errorf("%s for %q:\ngot  %s\nwant %s", c.path, c.chip, got, c.want)
		}
	}
	opts := anyTarget
	if _, err := load.File(plain, opts); err == nil || !strings.Contains(err.Error(), "several code objects") {
		t.Errorf("File of two targets: %v", err)
	}
	opts.Chip = "gfx942"
	m, err := load.File(file+"e", opts)
	if err != nil {
		t.Fatal(err)
	}
	in := m.Kernels[0].Code[0]
	expect(t, "a bundled listing's line", strings.TrimSpace(strings.Split(readFile(t, file+"e"), "\n")[in.Line-1]), in.Text)
	if _, err := load.Bytes("host.o", []byte(runTool(t, "clang-19", "int x;", "-x c -c -o - -")), opts); !errors.Is(err, load.ErrNoCode) {
		t.Errorf("a host's object: %v", err)
	}
}

func bundleOf(target string, object []byte) []byte {
	id, b := "hipv4-amdgcn-amd-amdhsa--"+target, []byte("__CLANG_OFFLOAD_BUNDLE__")
	b, _ = binary.Append(b, binary.LittleEndian, []uint64{1, uint64(56 + len(id)), uint64(len(object)), uint64(len(id))})
	return slices.Concat(b, []byte(id), object)
}

// compress packs a bundle with zlib, which clang takes only where it lacks zstd.
func compress(version uint16, plain []byte, statedBytes uint64) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(plain)
	_ = w.Close()
	le, sum := binary.LittleEndian, md5.Sum(plain) //nolint:gosec // The format's own checksum.
	b := le.AppendUint32([]byte("CCOB"), uint32(version))
	if version == 1 {
		b = le.AppendUint32(b, uint32(statedBytes))
	} else {
		b = le.AppendUint64(le.AppendUint64(b, uint64(32+packed.Len())), statedBytes)
	}
	return slices.Concat(b, sum[:8], packed.Bytes())
}

func TestDamagedContainers(t *testing.T) {
	object := []byte(assembleFor(t, "gfx942", lines(".type k,@function | k: v_mov_b32 v0, 1 | s_endpgm")))
	plain := bundleOf("gfx942", object)
	size := uint64(len(plain))
	packed, old := compress(3, plain, size), compress(1, plain, size)
	edited := func(data []byte, at int, to ...byte) []byte { return slices.Concat(data[:at], to, data[at+len(to):]) }
	const good = "[gfx942] gfx942 k"
	for want, data := range map[string][]byte{
		good + "[]":                         packed,
		good + ", [2:gfx942] gfx942 k[]":    slices.Concat(old, make([]byte, 4096-len(old)), old),
		"is wrong, [2:gfx942] gfx942 k":     slices.Concat(edited(packed, 24, ^packed[24]), plain),
		"does not start with __CLANG":       append(slices.Clone(plain), bytes.Repeat([]byte("junk"), 9)...),
		"is cut short: it has 100 of":       packed[:100],
		"past the end":                      plain[:200],
		"more than the limit of 1024":       edited(plain, 28, 1),
		"overlaps":                          edited(plain, 32, 8),
		"version 9":                         edited(packed, 4, 9),
		"method 7":                          edited(packed, 6, 7),
		"past the limit of 500 times":       compress(3, plain, 1<<40),
		"more than the " + fmt.Sprint(size): compress(3, append(slices.Clone(plain), make([]byte, 1<<20)...), size),
		"this is gfx11 code":                bundleOf("gfx1100", object),
		"bitcode":                           bundleOf("gfx942", []byte("BC\xc0\xde")),
	} {
		if got := contents("t", data, ""); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for at := range packed {
		// Damage to packed bytes never passes for other code.
		if got := contents("t", edited(packed, at, packed[at]^1<<random.IntN(8)), ""); !strings.Contains(got, "error: ") && got != good+"[]" {
			t.Errorf("a bit of byte %d: %s", at, got)
		}
		if got := contents("t", packed[:at], ""); !strings.Contains(got, "error: ") {
			t.Errorf("cut at byte %d: %s", at, got)
		}
	}
}

// manyKernels is an object of more than one batch, whose kernels all call the function at its end.
func manyKernels(t *testing.T, extra string) *load.Object {
	t.Helper()
	text := lines(`.macro k | .p2align 8 | .type k\@,@function | k\@: s_getpc_b64 s[0:1] | s_add_u32 s0, s0, f@rel32@lo+4 | s_addc_u32 s1, s1, f@rel32@hi+12 | ` +
		`1: s_swappc_b64 s[30:31], s[0:1] | .fill 1500, 8, 0xdc508000 | s_cbranch_scc0 1b | s_endpgm | .size k\@, .-k\@ | .endm | .rept 100 | k | .endr | ` + extra +
		` | .type f,@function | f: s_setpc_b64 s[30:31] | .size f, 4`)
	l, err := load.OpenBytes("k.o", []byte(assembleFor(t, "gfx942", text)), anyTarget)
	if err != nil {
		t.Fatal(err)
	}
	for o, err := range l.Objects() {
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
	return nil
}

func TestPickingDecodesOnlyAKernelAndItsCallees(t *testing.T) {
	o := manyKernels(t, ".type broken,@function | broken: .long 0xffffffff | .size broken, 4")
	expect(t, "symbols", fmt.Sprint(o.Target, len(o.Symbols), o.Symbols[101]), "gfx942102 {f  4}")
	m, err := o.Load("k7")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "kernels", fmt.Sprint(len(m.Kernels), m.Kernels[0].Name, m.Kernels[0].Calls[0].Callee == m.Kernels[1]), "2k7true")
	for _, name := range []string{"broken", "absent"} {
		if _, err := o.Load(name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBatchesCountInTheirDisassembly(t *testing.T) {
	o := manyKernels(t, "")
	for _, names := range [][]string{nil, {"k99", "k3"}} {
		var listing strings.Builder
		if err := o.Disassemble(&listing, names...); err != nil {
			t.Fatal(err)
		}
		text, batches, kernels := strings.Split(listing.String(), "\n"), 0, 0
		for batch, err := range o.Batches(names...) {
			if err != nil {
				t.Fatal(err)
			}
			batches, kernels = batches+1, kernels+len(batch.Kernels)
			expect(t, "callee", batch.Kernels[0].Calls[0].Callee.Name, "f")
			for _, k := range batch.Module.Kernels {
				for _, in := range k.Code {
					if !strings.Contains(text[in.Line-1], in.Text) {
						t.Fatalf("line %d is %q, not %q", in.Line, text[in.Line-1], in.Text)
					}
				}
			}
		}
		expect(t, "batches and kernels", fmt.Sprint(batches, kernels), map[int]string{0: "2 101", 2: "1 2"}[len(names)])
		if names != nil {
			assembleFor(t, "gfx942", listing.String())
		}
	}
}
