package compile

import (
	"encoding/binary"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
)

// assembleIR turns a file of IR into bitcode at path, with the named llvm-as.
func assembleIR(t *testing.T, assembler, source, path string) string {
	t.Helper()
	writeFile(t, path, "")
	if output, err := exec.Command(testenv.Tool(t, assembler), source, "-o", path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func faultyLibclc(t *testing.T, assembler string) string {
	t.Helper()
	return assembleIR(t, assembler, "testdata/faulty-libclc.ll", filepath.Join(t.TempDir(), "libclc.bc"))
}

func runLaunch(t *testing.T, module *kernel.Module, l *launch.Launch) []emu.Output {
	t.Helper()
	at := slices.IndexFunc(module.Kernels, func(k *kernel.Kernel) bool { return k.Name == l.Kernel })
	if at < 0 {
		t.Fatalf("no kernel %q", l.Kernel)
	}
	result, err := emu.Run(t.Context(), module.Kernels[at], emu.Options{Launch: l})
	if err != nil {
		t.Fatal(err)
	}
	return result.Outputs
}

// wantWords runs a launch, and compares the start of its first buffer, and all that it expects.
func wantWords(t *testing.T, module *kernel.Module, launchText string, want []uint32) {
	t.Helper()
	l, err := launch.Parse("launch.toml", []byte(launchText))
	if err != nil {
		t.Fatal(err)
	}
	outputs := runLaunch(t, module, l)
	for _, o := range outputs {
		if o.Expect != nil && !slices.Equal(o.Got, o.Expect) {
			t.Errorf("%s holds %v, want %v", o.Name, o.Got, o.Expect)
		}
	}
	data := outputs[slices.IndexFunc(outputs, func(o emu.Output) bool { return o.Kind == launch.Buffer })].Got
	for i := range want {
		if got := binary.LittleEndian.Uint32(data[4*i:]); got != want[i] {
			t.Fatalf("word %d is %d, want %d", i, got, want[i])
		}
	}
}

const workItemKernel = `
// OpenCL 2.0 added these.
__attribute__((overloadable)) size_t get_global_linear_id(void), get_local_linear_id(void), get_enqueued_local_size(uint);
kernel void k(global uint *out, uint axes) {
  out += 35 * get_global_linear_id();
  for (uint axis = 0; axis < axes; axis++) {
    *out++ = get_local_id(axis);   *out++ = get_group_id(axis);   *out++ = get_global_id(axis);
    *out++ = get_local_size(axis); *out++ = get_num_groups(axis); *out++ = get_global_size(axis);
    *out++ = get_global_offset(axis);
  }
  *out++ = get_work_dim(); *out++ = get_local_linear_id(); *out++ = get_enqueued_local_size(1);
  *out++ = __builtin_amdgcn_workgroup_size_x(); *out++ = __builtin_amdgcn_workgroup_size_z();
  *out++ = ((constant uint *)__builtin_amdgcn_dispatch_ptr())[4];
  *out++ = clz(axes);
}`

const workItemLaunch = `kernel = "k"
groups = [3, 2, 4]
group_size = [5, 7, 2]
global_offset = [100, 200, 300]
arg = [{name = "out", type = "u32", count = 58800}, {name = "axes", type = "u32", value = 4}]`

// workItemWords gives what workItemKernel stores, by OpenCL's definitions. The
// fourth axis is past the last: it has one work-item, with no offset.
func workItemWords() (words []uint32) {
	groups, size, offset := [4]uint32{3, 2, 4, 1}, [4]uint32{5, 7, 2, 1}, [4]uint32{100, 200, 300, 0}
	for n := range uint32(15 * 14 * 8) {
		place := [4]uint32{n % 15, n / 15 % 14, n / 15 / 14, 0}
		for a := range place {
			words = append(words, place[a]%size[a], place[a]/size[a], place[a]+offset[a], size[a], groups[a], size[a]*groups[a], offset[a])
		}
		words = append(words, 3, place[0]%5+5*(place[1]%7)+35*(place[2]%2), 7, 5, 2, 14, 1234)
	}
	return words
}

const groupCopyKernel = `
kernel void k(global uint *out, global const uint *in) {
  local uint tile[100];
  async_work_group_copy(tile, in, 100, 0);
  __builtin_amdgcn_s_waitcnt(0);
  __builtin_amdgcn_s_barrier();
  async_work_group_strided_copy(out, tile, 100, 2, 0);
}`

const groupCopyLaunch = `kernel = "k"
groups = 1
group_size = [3, 5, 2]
arg = [{name = "out", type = "u32", count = 200}, {name = "in", type = "u32", count = 100, range = {}}]`

func TestWorkItemFunctionsDoNotComeFromLibclc(t *testing.T) {
	for _, release := range []string{"19", "22"} {
		t.Run("clang-"+release, func(t *testing.T) {
			t.Parallel()
			tools := Overrides{Clang: testenv.Tool(t, "clang-"+release), Libclc: faultyLibclc(t, "llvm-as-19")}
			for _, level := range []string{"0", "2"} {
				_, module := build(t, sourceOf("a.cl", workItemKernel), Options{Tools: tools, Optimize: level})
				wantWords(t, module, workItemLaunch, workItemWords())
			}
			var spread []uint32
			for i := range uint32(100) {
				spread = append(spread, i, 0)
			}
			_, module := build(t, sourceOf("a.cl", groupCopyKernel), Options{Tools: tools})
			wantWords(t, module, groupCopyLaunch, spread)
		})
	}
}

func TestWorkItemFunctionsFollowATargetFlag(t *testing.T) {
	tools := Overrides{Clang: testenv.Tool(t, "clang-19"), Libclc: faultyLibclc(t, "llvm-as-19")}
	_, module := build(t, sourceOf("a.cl", workItemKernel), Options{Tools: tools, Flags: []string{"--target=" + hsaTriple}})
	wantWords(t, module, workItemLaunch, workItemWords())
}
