package emu_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func parse(t *testing.T, format string, arrays ...[]int) *launch.Launch {
	t.Helper()
	for _, array := range arrays {
		format = strings.Replace(format, "ARRAY", strings.ReplaceAll(fmt.Sprint(array), " ", ", "), 1)
	}
	l, err := launch.Parse("launch.toml", []byte(format))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestWaterfallExample(t *testing.T) {
	module := loadFile(t, testenv.Shared(t, "examples", "waterfall-rga.hlsl"))
	k := kernelOf(t, module, "")
	for _, distinct := range []int{1, 7, 64} {
		var texels, ranks, order []int
		for lane := range 64 {
			value := 1000 - lane*(lane+1)/2%64%distinct*3
			if !slices.Contains(order, value) {
				order = append(order, value)
			}
			texels, ranks = append(texels, value), append(ranks, slices.Index(order, value))
		}
		result := check(t, module, parse(t, `groups = 1
			group_size = [8, 8]
			image = [{name = "in", format = "32_uint", size = [8, 8], values = ARRAY}, {name = "out", format = "32_uint", size = [8, 8], expect = ARRAY}]
			table = [{name = "textures", entries = [{descriptor = "in"}]}]
			register = [{at = "s[2:3]", pointer = "textures"}, {at = "s[4:11]", descriptor = "out"},
				{at = "s12", system = "group_id_x"}, {at = "s13", system = "group_id_y"}]`, texels, ranks))
		if trips := result.Executions[k][k.Blocks[k.Loops[0].Header].First]; trips != int64(distinct) || len(order) != distinct {
			t.Errorf("%d values took %d trips", len(order), trips)
		}
	}
}

const mesaCompute = `
	table = [{name = "set", entries = [{descriptor = "in"}, {descriptor = "out"}]}]
	register = [{at = "s2", pointer = "set"}, {at = "s3", system = "group_id_x"}]`

// The expected values follow from the shaders' sources.
func TestMesaShaders(t *testing.T) {
	t.Run("read_lane_first", func(t *testing.T) {
		var items, offsets []int
		for i := range 128 {
			first := i / 64 * 64
			items = append(items, i, 2*i, 5, 0, first/64+2, 0, 0, 0)
			offsets = append(offsets, (i-first)*(first/64+2), 2*(i-first)*(first/64+2), 0, 0)
		}
		l := parse(t, "groups = 2\ngroup_size = 64\nbuffer = [{name = 'in', type = 'f32', values = ARRAY}, {name = 'out', type = 'f32', count = 512, expect = ARRAY}]"+mesaCompute, items, offsets)
		for _, file := range []string{"read_lane_first.pitcairn.aco.txt", "read_lane_first.pitcairn.bin"} {
			check(t, loadFile(t, testenv.Shared(t, "shaders", file)), l)
		}
	})
	t.Run("lds_conflict", func(t *testing.T) {
		var sums []int
		for lane := range 64 {
			sum := 0
			for shift := range 3 {
				sum += (shift+lane)%64 + (shift+lane*2)%64 + (shift+lane*32)%64 + (shift+lane*33)%64 + shift
			}
			sums = append(sums, sum)
		}
		check(t, loadFile(t, testenv.Shared(t, "shaders", "lds_conflict.pitcairn.aco.txt")), parse(t, `groups = 1
			group_size = 64
			buffer = [{name = "data", type = "f32", count = 64, range = {}, expect = ARRAY}]
			table = [{name = "set", entries = [{descriptor = "data"}]}]
			register = [{at = "s2", pointer = "set"}, {at = "s3", value = 3}, {at = "s4", system = "group_id_x"}]`, sums))
	})
	t.Run("lit_mesh", func(t *testing.T) {
		// The normal, the eye and the light all lie along z. The second pixel's texel is transparent.
		module := loadFile(t, testenv.Shared(t, "shaders", "lit_mesh.pitcairn.aco.txt"))
		l := parse(t, `groups = 1
			group_size = 2
			buffer = [{name = "light", type = "f32", values = [0, 0, 1, 0, 1, 0.5, 2, 0]}]
			image = [{name = "albedo", format = "32_32_32_32_float", shape = "2d_array", size = [2, 1, 1], values = [0.25, 0.5, 1, 1, 1, 1, 1, 0]},
				{name = "gloss", format = "16_float", size = [1, 1], values = [0.25]}]
			sampler = [{name = "s"}]
			table = [{name = "set", entries = [{offset = 16, descriptor = "light"}, {descriptor = "albedo"}, {offset = 112, descriptor = "s"},
				{descriptor = "gloss"}, {offset = 208, descriptor = "s"}]}]
			register = [{at = "s2", pointer = "set"}, {at = "v0", value = [0.25, 0.75]}, {at = "v1", value = 0.0}]
			attribute = [{index = 0, value = [0, 0, 2, 0]}, {index = 1, vertices = [[0, 3, 0, 0], [0, 3, 1, 0], [0, 3, 0, 1]]}, {index = 2, value = 0}]
			export = [{target = "mrt0", expect = [1.25, 0.75, 4, 1, 0, 0, 0, 0]}, {target = "mrt1", expect = [0.5, 0.5, 1, 0.25, 0, 0, 0, 0]}]`)
		l.Kernel = module.Kernels[slices.IndexFunc(module.Kernels, func(k *kernel.Kernel) bool { return k.Stage == kernel.Pixel })].Name
		check(t, module, l)
	})
}

func TestEveryListingRunsWithoutALaunch(t *testing.T) {
	files := slices.Concat(testenv.SharedGlob(t, "listings/*/*"), testenv.SharedGlob(t, "listings-later/*/*"), testenv.SharedGlob(t, "shaders/*.txt"), testenv.SharedGlob(t, "kernels/*/*.s"))
	reached, total := 0, 0
	for _, file := range files {
		module, err := load.File(file, codetest.AnyArch)
		if err != nil {
			continue // listings that are refused by design
		}
		for _, k := range module.Kernels {
			result, err := emu.Run(t.Context(), k, emu.Options{MaxSteps: 20_000})
			if err != nil {
				t.Errorf("%s: %v", k.Name, err)
				continue
			}
			reached, total = reached+result.Reached, total+result.Instructions
		}
	}
	if t.Logf("reached %d of %d instructions", reached, total); reached <= total/2 {
		t.Error("too little was reached")
	}
}

func TestConventionsOfOtherCompilers(t *testing.T) {
	// AMD's compiler, by the layout of constant buffers 0 and 1: out[id] = id + n.
	module, err := load.Bytes("amd.s", []byte(`
		s_buffer_load_dword s0, s[4:7], 4
		s_buffer_load_dword s1, s[4:7], 24
		s_buffer_load_dword s14, s[8:11], 0
		s_buffer_load_dword s15, s[8:11], 4
		s_load_dwordx4 s[16:19], s[2:3], 0x50
		s_mul_i32 s0, s0, s12
		v_add_i32 v0, vcc, s0, v0
		v_lshlrev_b32 v1, 2, v0
		v_add_i32 v1, vcc, s14, v1
		v_add_i32 v0, vcc, s1, v0
		v_add_i32 v0, vcc, s15, v0
		buffer_store_dword v0, v1, s[16:19], 0 offen`), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const rest = "groups = 2\ngroup_size = 2\nglobal_offset = 100\narg = [{type = 'u32', count = 4, expect = [105, 106, 107, 108]}, {type = 'u32', value = 5}]"
	check(t, module, parse(t, "abi = 'catalyst'\n"+rest))
}

func TestTargetsOfClang(t *testing.T) {
	const source = `kernel void sizes(char c, global uint *out, int3 v, local uint *l) {
		uint x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
		uint i = __builtin_amdgcn_workgroup_id_z() * 4 + y * 2 + x;
		volatile uint stack[8];
		stack[i] = SIZE;
		l[i & 3] = stack[i] * 100 + c + v.z + i;
		__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
		out[i] = l[(i & 3) ^ 1];
	}`
	const builtin = "-DSIZE=__builtin_amdgcn_workgroup_size_y()"
	for _, flags := range []string{
		"-target amdgcn-amd-amdhsa -mcode-object-version=4 " + builtin,
		"-target amdgcn-amd-amdhsa -mcode-object-version=5 " + builtin,
		"-target amdgcn-amd-amdhsa -mcode-object-version=6 " + builtin,
		"-target amdgcn-mesa-mesa3d -mcode-object-version=4 " + builtin,
		"-target amdgcn-- -DSIZE=((constant uint*)__builtin_amdgcn_kernarg_segment_ptr())[7]",
	} {
		t.Run(flags, func(t *testing.T) {
			target, size, _ := strings.Cut(flags, " -D")
			args := append(strings.Fields(target+" -x cl -mcpu=tahiti -nogpulib -O1 -S -o - -"), "-D"+size)
			module, err := load.Bytes("sizes.s", pipe(t, source, "clang-19", args...), load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			check(t, module, parse(t, `groups = [1, 1, 2]
				group_size = [2, 2]
				arg = [{type = "i8", value = -20}, {type = "u32", count = 8, expect = [211, 210, 213, 212, 215, 214, 217, 216]},
					{type = "i32", value = [1, 2, 30]}, {local_bytes = 16}]`))
		})
	}
}

// A generic pointer leads to scratch, the LDS or a buffer, lane by lane. Each chip and
// code object has its own way to the apertures and to flat scratch.
func TestGenericPointers(t *testing.T) {
	const source = `__attribute__((noinline)) void bump(int *p, int by) { *p = *p * 2 + by; }
	kernel void generic_pointers(global int *out, global const int *which) {
		local int shared[128];
		int own[3];
		uint i = __builtin_amdgcn_workitem_id_x();
		own[which[i]] = i, shared[i] = 1000 + i, out[i] = 2000 + i;
		bump(which[i] == 0 ? (int *)&own[0] : which[i] == 1 ? (int *)&shared[i] : (int *)&out[i], 7);
		out[i] = which[i] == 0 ? own[0] : which[i] == 1 ? shared[i] : out[i];
	}`
	var which, want []int
	for i := range 128 {
		which, want = append(which, i%3), append(want, 2*(i%3*1000+i)+7)
	}
	l := parse(t, "groups = 1\ngroup_size = 128\narg = [{type = 'i32', count = 128, expect = ARRAY}, {type = 'i32', values = ARRAY}]", want, which)
	for _, flags := range []string{
		"-mcpu=gfx701 -mcode-object-version=4 -O2", "-mcpu=gfx701 -mcode-object-version=5 -O0", "-mcpu=gfx803 -mcode-object-version=4 -O0",
		"-mcpu=gfx803 -mcode-object-version=5 -O2", "-mcpu=gfx900 -mcode-object-version=4 -O0", "-mcpu=gfx906 -mcode-object-version=5 -O2",
		"-mcpu=gfx900 -O2 -Xclang -target-feature -Xclang +enable-flat-scratch",
	} {
		t.Run(flags, func(t *testing.T) {
			args := strings.Fields(flags + " -target amdgcn-amd-amdhsa -x cl -cl-std=CL2.0 -nogpulib -S -o - -")
			module, err := load.Bytes("generic.s", pipe(t, source, "clang-19", args...), codetest.AnyArch)
			if err != nil {
				t.Fatal(err)
			}
			if result := check(t, module, l); len(result.Notes) > 0 {
				t.Errorf("notes: %+v", result.Notes)
			}
		})
	}
}

func TestStartsOnLaterChips(t *testing.T) {
	const store = "\nv_lshlrev_b32 v1, 2, v0\nbuffer_store_dword v2, v1, s[8:11], 0 offen\ns_endpgm\n"
	const out = "groups = 1\ngroup_size = 3\nregister = [{at = 's[8:11]', descriptor = 'out'}]\nbuffer = [{name = 'out', type = 'u32', count = 3, expect = ARRAY}]"
	halfLoad := func(target string) string {
		return ".amdgcn_target \"amdgcn-amd-amdhsa--" + target + "\"\nv_mov_b32 v2, 5\nbuffer_load_short_d16_hi v2, off, s[8:11], 0" + store
	}
	for name, c := range map[string]struct {
		listing string
		launch  *launch.Launch
	}{
		"Catalyst's OpenCL 2 has its hidden arguments first": {`.amdcl2
			.gpu Fiji
			.64bit
			.kernel k
			.config
			.dims x
			.useargs
			.setupargs
			.arg out, "uint*", uint*, global
			.text
			s_load_dword s2, s[4:5], 0
			s_load_dwordx2 s[0:1], s[4:5], 48
			v_add_u32 v2, vcc, s2, v0
			v_lshlrev_b32 v0, 2, v0
			v_add_u32 v0, vcc, s0, v0
			v_mov_b32 v1, s1
			flat_store_dword v[0:1], v2
			s_endpgm`, parse(t, "groups = 1\ngroup_size = 2\nglobal_offset = 40\narg = [{type = 'u32', count = 2, expect = [40, 41]}]")},
		"a merged stage finds its lanes in s3": {"Vertex Shader + Geometry Shader:\ndisasm:\ns_bfe_u32 s0, s3, 0x80008\nv_add_u32 v2, s0, v0" + store,
			parse(t, strings.Replace(out, "[{at", "[{at = 'v0', system = 'item_index'}, {at", 1), []int{3, 4, 5})},
		"a d16 load keeps the other half": {halfLoad("gfx906"), parse(t, out, []int{5, 5, 5})},
		"but not with SRAM ECC":           {halfLoad("gfx906:sramecc+"), parse(t, out, []int{0, 0, 0})},
	} {
		t.Run(name, func(t *testing.T) {
			module, err := load.Bytes("start.s", []byte(c.listing), codetest.AnyArch)
			if err != nil {
				t.Fatal(err)
			}
			check(t, module, c.launch)
		})
	}
}

func TestAFaultInAMacroNamesBothLines(t *testing.T) {
	module, err := load.Bytes("macro.s", []byte(".macro stop\ns_trap 1\n.endm\ns_nop 0\nstop\n"), codetest.AnyArch)
	if err != nil {
		t.Fatal(err)
	}
	_, err = emu.Run(t.Context(), kernelOf(t, module, ""), emu.Options{Launch: parse(t, "groups = 1\ngroup_size = 1")})
	if err == nil || !strings.HasPrefix(err.Error(), "macro.s:5:") || !strings.Contains(err.Error(), "in the macro stop, at macro.s:2") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsARun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loop.s")
	if err := os.WriteFile(path, []byte("again: s_addk_i32 s0, 1\ns_branch again\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := emu.Run(ctx, kernelOf(t, loadFile(t, path), ""), emu.Options{Progress: func(int, int64) { cancel() }})
	if !errors.Is(err, context.Canceled) || result.Steps > 100_000 {
		t.Errorf("%v after %d steps", err, result.Steps)
	}
}
