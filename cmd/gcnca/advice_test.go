package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/testenv"
)

func mustRun(t *testing.T, args ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := execute(t.Context(), args, &out); err != nil {
		t.Fatalf("gcnca %s: %v\n%s", strings.Join(args, " "), err, out.Bytes())
	}
	return out.Bytes()
}

func reportOn(t *testing.T, path, flags string, more ...string) *analysis.Kernel {
	t.Helper()
	var result analysis.Result
	if err := json.Unmarshal(mustRun(t, slices.Concat([]string{"analyze", path, "--format", "json"}, strings.Fields(flags), more)...), &result); err != nil {
		t.Fatal(err)
	}
	return result.Kernels[0]
}

func adviceOf(t *testing.T, k *analysis.Kernel, kind string) *analysis.Advice {
	t.Helper()
	at := slices.IndexFunc(k.Advice, func(a analysis.Advice) bool { return a.Kind == kind })
	if at < 0 {
		t.Fatalf("%s gets no %s advice, but %+v %s", k.File, kind, k.Advice, k.NoAdvice)
	}
	return &k.Advice[at]
}

// checkPromise holds advice against the kernel that follows it, each of whose waves does so many times the work.
func checkPromise(t *testing.T, a *analysis.Advice, before, after *analysis.Kernel, work float64) {
	t.Helper()
	timeOf := map[analysis.AdviceBasis]func(*analysis.Kernel) float64{
		analysis.OfThroughput: func(k *analysis.Kernel) float64 { return k.Headline().Throughput },
		analysis.OfExpected:   func(k *analysis.Kernel) float64 { return k.Expected.Throughput },
		analysis.OfDispatch:   func(k *analysis.Kernel) float64 { return k.Expected.Microseconds },
	}[a.Basis]
	gained := 1 - timeOf(after)/work/timeOf(before)
	t.Logf("%s promised %.1f%% of the %s time, and gained %.1f%%", a.Kind, 100*a.Share, a.Basis, 100*gained)
	if math.Abs(gained-a.Share) > 0.05 || gained < 0.05 {
		t.Errorf("the promise is broken: %s", a.Message)
	}
}

func needCompilerFor(t *testing.T, name string) {
	t.Helper()
	switch filepath.Ext(name) {
	case ".cl":
		testenv.Tool(t, "clang-19")
	case ".hip":
		testenv.Tool(t, "clang-22", "hipcc")
	default:
		if !radv.Built {
			t.Skip("this build has no driver loader")
		}
		testenv.Tool(t, "glslangValidator")
	}
}

func written(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// launchOf gives a launch file. Each argument is a type and the lines that follow it.
func launchOf(groups, size int, args ...string) string {
	text := fmt.Sprintf("groups = %d\ngroup_size = %d\n", groups, size)
	for i, arg := range args {
		kind, rest, _ := strings.Cut(arg, " ")
		text += fmt.Sprintf("[[arg]]\nname = \"arg%d\"\ntype = %q\n%s\n", i, kind, rest)
	}
	return text
}

func randomOf(kind string, count int) string {
	return fmt.Sprintf("%s count = %d\nrandom = { seed = %d, min = 1, max = 99 }", kind, count, count)
}

// tableOf gives a buffer of floats whose elements follow from their index.
func tableOf(count int, element func(i int) int) string {
	values := make([]string, count)
	for i := range values {
		values[i] = fmt.Sprint(element(i))
	}
	return "f32 values = [" + strings.Join(values, ",") + "]"
}

// vertexLaunch gives mvp.vert three matrices that only scale, and their product.
const vertexLaunch = `groups = 1
group_size = 64
register = [{ at = "s2", pointer = "vertices" }, { at = "s3", value = 0 }, { at = "s4", pointer = "set" }, { at = "v0", system = "item_index" }]
table = [{ name = "vertices", entries = [{ descriptor = "positions" }] }, { name = "set", entries = [{ descriptor = "uniforms" }] }]
[[buffer]]
name = "positions"
type = "f32"
count = 256
stride = 16
range = { start = 1, step = 1 }
[[buffer]]
name = "uniforms"
type = "f32"
values = [2,0,0,0, 0,3,0,0, 0,0,1,0, 0,0,0,1,  1,0,0,0, 0,2,0,0, 0,0,5,0, 0,0,0,1,
          3,0,0,0, 0,1,0,0, 0,0,2,0, 0,0,0,7,  6,0,0,0, 0,6,0,0, 0,0,10,0, 0,0,0,7]
`

// Each source holds the edit that its advice asks for, under ADVISED.
func TestAdviceOnSourceKeepsItsPromise(t *testing.T) {
	t.Parallel()
	floats, uints := randomOf("f32", 1024), randomOf("u32", 1024)
	nearly := floats + "\ntolerance = 1e-5"
	for _, c := range []struct {
		file, kind, says      string
		chip                  string
		flags, advisedFlags   string
		launch, advisedLaunch string
		work                  float64 // of a wave after the edit, if not that of one before
		recompiled            bool
	}{
		{
			file: "stride.cl", kind: "coalescing", says: "stride.cl:5 is uncoalesced: neighbouring work-items are 4096 bytes apart", flags: "--group-size 64,1,1",
			// The part that is read is the same both ways round.
			launch:        launchOf(1, 64, floats, tableOf(64*1024, func(i int) int { return i/1024 + i%1024 }), "i32 value = 8"),
			advisedLaunch: strings.Replace(launchOf(1, 64, floats, tableOf(8*64, func(i int) int { return i/64 + i%64 }), "i32 value = 8"), "arg1", "transposed", 1),
		},
		{
			file: "fields.cl", kind: "coalescing", says: "Give each field an array of its own", flags: "--group-size 64,1,1 --groups 8192",
			launch:        launchOf(1, 64, floats, tableOf(512, func(i int) int { return i })),
			advisedLaunch: strings.Replace(launchOf(1, 64, floats, tableOf(512, func(i int) int { return i%64*8 + i/64 })), "arg1", "fields", 1),
		},
		{
			file: "axes.cl", kind: "coalescing", says: "Let the x id run along the rows", flags: "--groups 16,256",
			launch: strings.Replace(launchOf(1, 64, randomOf("f32", 64*1024)), "groups = 1\ngroup_size = 64", "groups = [1, 16]\ngroup_size = [64, 4]", 1),
		},
		{file: "pixels.cl", kind: "wide-load", says: "such as uchar4", flags: "--group-size 64,1,1", launch: launchOf(4, 64, uints, randomOf("u8", 1024))},
		{
			file: "bytes.cl", kind: "wide-load", says: "four elements, in a type such as uchar4", chip: "radeonvii", work: 4,
			launch: launchOf(4, 64, "u8 count = 256", randomOf("u8", 256)), advisedLaunch: launchOf(1, 64, "u8 count = 256", randomOf("u8", 256)),
		},
		{file: "bank.cl", kind: "bank-conflict", says: "`float tile[...][32 + 1]`", launch: launchOf(1, 64, randomOf("f32", 2048))},
		{file: "swizzle.cl", kind: "bank-conflict", says: "`col ^ (row % 32)`", launch: launchOf(1, 256, floats)},
		{file: "double.cl", kind: "f64", says: "double.cl:5", recompiled: true, launch: launchOf(4, 64, nearly, floats, "i32 value = 7")},
		{file: "cast.cl", kind: "f64", says: "cast nothing to double", launch: launchOf(4, 64, nearly, floats)},
		{file: "divisor.cl", kind: "division", says: "Make the divisor a constant, with -D", launch: launchOf(16, 64, uints, "i32 value = 100")},
		{file: "quotient.hip", kind: "division", says: "__builtin_amdgcn_rcpf", launch: launchOf(4, 64, nearly)},
		{
			file: "uniform.cl", kind: "uniform-work", says: "pass it among the arguments",
			launch: launchOf(4, 64, nearly, "f32 value = 0.5", "f32 value = 3.5", fmt.Sprint("f32 value = ", 2*math.Exp(-1.75))),
		},
		{file: "mvp.vert", kind: "uniform-work", says: "pass them in the uniform block", launch: vertexLaunch},
		{
			file: "copy.cl", kind: "idle-lanes", says: "a local size of 64", flags: "--group-size 16", advisedFlags: "--group-size 64", work: 4,
			launch: launchOf(16, 16, "f32 count = 256", floats), advisedLaunch: launchOf(4, 64, "f32 count = 256", floats),
		},
		{
			file: "grid.cl", kind: "few-groups", says: "Launch 256",
			flags: "--group-size 64 --arg n=65536 --groups 4", advisedFlags: "--group-size 64 --arg n=65536 --groups 256",
			launch: launchOf(4, 64, floats, "i32 value = 1000"), advisedLaunch: launchOf(256, 64, floats, "i32 value = 1000"),
		},
		{
			file: "spill.hip", kind: "spill", says: "__launch_bounds__(256) and no other limit, if its blocks have at most 256", chip: "gfx906", recompiled: true,
			launch: launchOf(1, 64, floats, "i32 value = 3"),
		},
		{file: "private.cl", kind: "spill", says: "Keep it in __local memory", launch: launchOf(2, 64, "u32 count = 128", uints)},
		{
			file: "waves.cl", kind: "occupancy", says: "amdgpu_waves_per_eu(5)", flags: "--arg n=512", recompiled: true,
			launch: launchOf(2, 64, "u32 count = 128", uints, randomOf("u32", 64), "i32 value = 9"),
		},
		{file: "alias.cl", kind: "early-load", says: "restrict", flags: "--arg n=1", launch: launchOf(2, 64, "f32 count = 1024", floats, "i32 value = 1")},
		{file: "unroll.cl", kind: "early-load", says: "#pragma unroll 4", flags: "--arg n=64", launch: launchOf(1, 64, "f32 count = 64", floats, "i32 value = 15")},
		{
			file: "prefetch.cl", kind: "early-load", says: "Load the next trip's data", chip: "vega64", flags: "--arg n=64",
			launch: launchOf(2, 64, "f32 count = 128", floats, "i32 value = 8"),
		},
		{
			file: "overlap.cl", kind: "matrix-overlap", says: "16 rounds of `__builtin_amdgcn_sched_group_barrier(8, 1, 0)` for an MFMA and then `(2, 5, 0)`",
			chip: "gfx942", flags: "--arg n=33", launch: launchOf(1, 256, "f32 count = 4096", "f16 count = 1028\nrandom = { seed = 1 }", "i32 value = 3"),
		},
		{file: "fused.cl", kind: "slow-class", says: "mad(a, b, c)", launch: launchOf(1, 64, "f32 count = 64\nrandom = { seed = 1 }\ntolerance = 1e-5", "f32 value = 1", "f32 value = 2")},
		{file: "product.cl", kind: "slow-class", says: "mul24()", launch: launchOf(2, 64, "u32 count = 128", uints)},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			needCompilerFor(t, c.file)
			first, dir, chip := filepath.Join(testenv.Root(t), "testdata", "advice", c.file), t.TempDir(), ""
			if c.chip != "" {
				chip = " --asic " + c.chip
			}
			text, err := os.ReadFile(first)
			if err != nil {
				t.Fatal(err)
			}
			advised := written(t, dir, c.file, strings.NewReplacer("#ifndef ADVISED", "#if 0", "#ifdef ADVISED", "#if 1").Replace(string(text)))
			firstCode, advisedCode := filepath.Join(dir, "first.s"), filepath.Join(dir, "advised.s")
			before := reportOn(t, first, c.flags+chip, "--isa", firstCode)
			after := reportOn(t, advised, cmp.Or(c.advisedFlags, c.flags)+chip, "--isa", advisedCode)
			a := adviceOf(t, before, c.kind)
			if !strings.Contains(a.Message, c.says) || a.Recompiled != c.recompiled {
				t.Errorf("want %q, recompiled %v; got %+v", c.says, c.recompiled, a)
			}
			checkPromise(t, a, before, after, cmp.Or(c.work, 1))
			mustRun(t, "simulate", advisedCode, "--launch", written(t, dir, "advised.toml", cmp.Or(c.advisedLaunch, c.launch)),
				"--against", firstCode, "--against-launch", written(t, dir, "first.toml", c.launch))
		})
	}
}

func TestTextbookFaultsGetTheirAdvice(t *testing.T) {
	for _, c := range []struct{ file, flags, kind, says, cured string }{
		{"stride.cl", "--group-size 64,1,1", "coalescing", "stride.cl:4 is uncoalesced", ""},
		{"div.cl", "", "f64", "div.cl:3 makes floats go through double precision", "div2.cl"},
		{"mvp.vert", "", "uniform-work", "`a * (b * v)`", "mvp2.vert"},
		{"copy.cl", "--group-size 16", "idle-lanes", "48 of 64 lanes idle", ""},
		{"bank.cl", "", "bank-conflict", "bank.cl:4 and 6: pad the rows of the __local array from 128 to 132 bytes", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			needCompilerFor(t, c.file)
			before := reportOn(t, testenv.Shared(t, "faults", "source", c.file), c.flags)
			a := adviceOf(t, before, c.kind)
			if a != &before.Advice[0] || !strings.Contains(a.Message, c.says) {
				t.Errorf("want %q first, got %+v", c.says, before.Advice)
			}
			if c.cured == "" {
				return
			}
			after := reportOn(t, testenv.Shared(t, "faults", "source", c.cured), c.flags)
			if gain := before.Headline().Throughput - after.Headline().Throughput; gain < 0.75*a.Gain || gain > 1.05*a.Gain ||
				slices.ContainsFunc(after.Advice, func(a analysis.Advice) bool { return a.Kind == c.kind }) {
				t.Errorf("%s gains %v of %v cycles, and gets %+v", c.cured, gain, a.Gain, after.Advice)
			}
		})
	}
}

func TestGoodCodeIsToldWhatBoundsIt(t *testing.T) {
	for _, c := range []struct{ file, flags, says string }{
		{"examples/saxpy.cl", "", "DRAM is busy 100% of the time"},
		{"advice/fused.cl", "-DADVISED", "The vector ALU is busy"},
		// The model promises much for a second wave, and the compiler refutes it.
		{"advice/spill.hip", "-DADVISED --asic gfx906", "Recompiled for 2 waves, it spills"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			needCompilerFor(t, c.file)
			if k := reportOn(t, filepath.Join(testenv.Root(t), "testdata", c.file), c.flags); len(k.Advice) > 0 || !strings.Contains(k.NoAdvice, c.says) {
				t.Errorf("want only %q, got %+v and %q", c.says, k.Advice, k.NoAdvice)
			}
		})
	}
}

func TestABoundThatIsGuessedSaysSo(t *testing.T) {
	const sum = `__kernel void k(__global float *o, __global const float *a, int n) { float s = 0;
		for (int k = 0; k < n; k++) s += a[k];
		o[get_global_id(0)] += s + o[get_global_id(0) + 0x1000000] + o[get_global_id(0) + 0x2000000]; }`
	for name, c := range map[string]struct{ source, flags, says string }{
		"gather.cl": {"__kernel void k(__global float *o, __global const float *a, __global const int *at) {\no[get_global_id(0)] = a[at[get_global_id(0)]]; }",
			"", "depends on the unknown addresses on gather.cl:2"},
		"assumed.cl": {sum, "", "That rests on assumed trips"},
		"given.cl":   {sum, "--arg n=8", "only moving fewer bytes"},
		"serial.cl": {"__kernel void k(__global int *o, __global const int *a) { if (get_global_id(0) == 0)\nfor (int k = 1; k < 999; k++) o[k] = o[k - 1] + a[k]; }",
			"--group-size 256", "serial.cl:2 does the work of one work-item"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needCompilerFor(t, name)
			if k := reportOn(t, written(t, t.TempDir(), name, c.source), c.flags); !strings.Contains(k.NoAdvice, c.says) {
				t.Errorf("want %q, got %+v and %q", c.says, k.Advice, k.NoAdvice)
			}
		})
	}
}

// Each of these has the sign of some advice, which would break it or could not be followed.
func TestAdviceThatCannotBeFollowedIsNotGiven(t *testing.T) {
	for name, c := range map[string]struct{ source, never string }{
		"division-in-library.cl": {"__kernel void k(__global float *o) { float x = o[0]; for (int k = 0; k < 99; k++) x = atan(x); o[get_global_id(0)] = x; }", "native_divide"},
		"meant-double.cl": {`__kernel void k(__global float *o) { double s = 0; float x = o[get_global_id(0)];
			for (int k = 0; k < 99; k++) s = s * 0.3 + x; o[get_global_id(0)] = s; }`, "double precision"},
		"transposition.cl": {`__kernel void k(__global float *o, __global const float *a, int n) { int i = get_global_id(0);
			for (int k = 0; k < 64; k++) o[k * n + i] = a[i * 1024 + k]; }`, "transposed"},
		"one-column.cl": {`__kernel void k(__global float *o, __global const float *a) { int i = get_global_id(0);
			o[i] = a[i] + a[i * 1024]; }`, "uncoalesced"},
		"no-rows.cl": {`__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void k(__global uint *o) { __local uint s[512]; uint i = get_local_id(0), x = o[i];
			for (uint j = 16; j > 0; j /= 2) { uint at = (i & ~(j - 1)) * 2 + (i & (j - 1)); s[at] = x; s[at + j] = ~x; barrier(CLK_LOCAL_MEM_FENCE);
			x += s[at ^ 64] + s[(at + j) ^ 64]; barrier(CLK_LOCAL_MEM_FENCE); } o[i] = x; }`, "change the stride"},
		"runs-once.comp": {`#version 450
			layout(local_size_x = 1) in; layout(binding = 0) buffer B { uint v[]; };
			void main() { v[1] = (v[0] + 63) / 64; }`, "lanes idle"},
		"fixed-group.comp": {`#version 450
			layout(local_size_x = 1024) in; layout(binding = 0) buffer B { uint v[]; }; shared uint s[1024];
			void main() { uint i = gl_LocalInvocationIndex, x = i;
			for (uint j = 512; j > 0; j /= 2) { s[i] = x; barrier(); x += s[i ^ j]; barrier(); } if (x == 7) v[0] = x; }`, "local_size_x"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needCompilerFor(t, name)
			for _, a := range reportOn(t, written(t, t.TempDir(), name, c.source), "").Advice {
				if strings.Contains(a.Message, c.never) {
					t.Error(a.Message)
				}
			}
		})
	}
}
