package compile

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func TestHIPIsKnownByItsKernels(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       Kind
	}{
		{"a.hip", "", HIP},
		{"a.cu", "__global__ void k() {}", HIP},
		{"a.CPP", "int main() { k<<<1, 64>>>(); }", HIP},
		{"a.cpp", "// __global__ void k() {}\nint main() {}", ""},
		{"a.cpp", "kernel void k() {}", OpenCL},
		{"<stdin>", "__global__ void k() {}", HIP},
	} {
		if got := Detect(c.path, []byte(c.text)); got != c.want {
			t.Errorf("%s with %q is %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

const hipKernel = `
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include "scale.h"

template <int N> __global__ __launch_bounds__(N) void k(float *out) {
  __shared__ float t[N];
  t[threadIdx.x] = __half2float(hrcp(__float2half(1 << threadIdx.x % 4)));
  __syncthreads();
  out[threadIdx.x] = SCALE * sqrtf(__shfl_xor(t[N - 1 - threadIdx.x], 1) * t[(N - 1 - threadIdx.x) ^ 1]);
}
int main() { k<64><<<1, 64>>>(nullptr); }`

// The last target is later than Debian's device libraries, and than clang 19.
func TestHIPRuns(t *testing.T) {
	targets := isa.Archs()[len(isa.Archs())-1].Targets()
	path := filepath.Join(t.TempDir(), "k.cpp")
	writeFile(t, filepath.Join(filepath.Dir(path), "scale.h"), "#define SCALE (8 * FACTOR)")
	out, err := Compile(t.Context(), Source{Path: path, Data: []byte(hipKernel), Kind: HIP},
		Options{Chip: targets[0].Name, Defines: []string{"FACTOR=2"}, Tools: Overrides{Clang: testenv.Tool(t, "clang-22")}})
	if missing, ok := errors.AsType[*MissingError](err); ok {
		testenv.Missing(t, string(missing.Tools[0]))
	}
	if err != nil {
		t.Fatal(err)
	}
	module, err := load.Bytes("k.s", out.Listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)})
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(module.Kernels, func(k *kernel.Kernel) bool { return len(k.Calls) > 0 }) || len(out.Diagnostics) > 0 {
		t.Errorf("it makes a call, or the compiler says %v", out.Diagnostics)
	}
	var want []uint32
	for i := range 64 {
		want = append(want, math.Float32bits(16/float32(int(1)<<(((63-i)^1)%4))))
	}
	wantWords(t, module, `kernel = "_Z1kILi64EEvPf"
groups = 1
group_size = 64
arg = [{name = "out", type = "f32", count = 64}]`, want)
}

func TestHIPCCIsUsedIfItKnowsTheChip(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	dir := t.TempDir()
	const script = `#!/bin/sh
case "$*" in
--version) echo "HIP version: 6.4.1" ;;
*gfx900*) printf '\t.type\tk,@function\nk:\n\ts_endpgm\n' ;;
*) echo "unknown target" >&2; exit 1 ;;
esac`
	if err := os.WriteFile(filepath.Join(dir, "hipcc"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv(Clang.Variable(), "")
	t.Setenv(HIPCC.Variable(), "")
	src := Source{Path: "k.hip", Data: []byte("__global__ void k() {}"), Kind: HIP}
	if out, err := Compile(t.Context(), src, Options{Chip: "gfx900"}); err != nil || out.Compilers() != "hipcc 6.4.1" {
		t.Errorf("got %+v, %v", out, err)
	}
	_, err := Compile(t.Context(), src, Options{Chip: "gfx906"})
	if _, missing := errors.AsType[*MissingError](err); !missing || !strings.Contains(err.Error(), "unknown target") {
		t.Errorf("want hipcc's refusal and the lack of clang, got %v", err)
	}
	if _, err := Compile(t.Context(), src, Options{Chip: "tahiti"}); err == nil || !strings.Contains(err.Error(), "generic pointers") {
		t.Errorf("got %v", err)
	}
}
