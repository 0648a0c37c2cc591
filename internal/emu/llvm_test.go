package emu_test

// Semantics against LLVM. Each expression is folded by opt for constant inputs,
// and compiled by llc twice: with inputs that differ by lane, which selects
// vector instructions, and by group, which selects scalar ones where it can.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/load"
)

// An expression has inputs %a, %b and %c of one type, and statements between
// semicolons, the last of which gives a value of the result type. T stands for the input type.
// It is built for the chips of foldTargets from the one numbered since.
type expression struct {
	input, result, body string
	since               int
}

var foldTargets = []string{"gfx600", "gfx701", "gfx803", "gfx906"}

func expressions() (all []expression) {
	since := 0
	add := func(inputs, result string, bodies ...string) {
		for input := range strings.FieldsSeq(inputs) {
			for _, body := range bodies {
				all = append(all, expression{input, strings.ReplaceAll(result, "T", input), strings.ReplaceAll(body, "T", input), since})
			}
		}
	}
	each := func(inputs, result, pattern, words string) {
		for word := range strings.FieldsSeq(words) {
			add(inputs, result, strings.ReplaceAll(pattern, "OP", word))
		}
	}
	each("i16 i32 i64", "T", "OP T %a, %b", "add sub mul udiv sdiv urem srem")
	each("i32 i64", "T", "%n = xor T %b, -1; OP T %a, %n", "and or xor")
	each("i32 i64", "T", "%x = OP T %a, %b; xor T %x, -1", "and or")
	each("i32", "T", "%n = and T %b, 31; OP T %a, %n", "shl lshr ashr")
	each("i64", "T", "%n = and T %b, 63; OP T %a, %n", "shl lshr ashr")
	each("i32 i64", "T", "call T @llvm.OP(T %a, T %b)", "smin smax umin umax uadd.sat ssub.sat")
	each("i32 i64", "T", "call T @llvm.OP(T %a)", "ctpop bitreverse bswap")
	each("i32 i64", "T", "call T @llvm.OP(T %a, i1 false)", "ctlz cttz abs")
	each("i32", "T", "call T @llvm.OP(T %a, T %b, T %c)", "fshl fshr")
	each("i32", "T", "%x = call T @llvm.OP(T %a, T %b); call T @llvm.OP(T %x, T %c)", "smin smax umin umax")
	each("i32", "T", "%x = call T @llvm.OPmax(T %a, T 12); call T @llvm.OPmin(T %x, T 60)", "s u")
	each("i32", "T", "%o = and T %b, 15; %w = and T %c, 15; call T @llvm.amdgcn.OP(T %a, T %o, T %w)", "ubfe sbfe")
	each("i32", "i64", "%x = OP T %a to i64; %y = OP T %b to i64; mul i64 %x, %y", "sext zext")
	each("i32", "i64", "%p = trunc T %a to i24; %q = trunc T %b to i24; %x = OP i24 %p to i64; %y = OP i24 %q to i64; mul i64 %x, %y", "sext zext")
	each("i32 i64", "T", "%x = icmp OP T %a, %b; select i1 %x, T %c, T 7", "eq ne slt sle sgt sge ult ule ugt uge")
	each("i32 i64", "float", "OP T %a to float", "sitofp uitofp")
	each("i32 i64", "double", "OP T %a to double", "sitofp uitofp")
	add("i32", "T", "%x = and T %a, %b; %n = xor T %a, -1; %y = and T %n, %c; or T %x, %y", "%x = lshr T %a, 7; and T %x, 1023", "%x = shl T %a, 9; ashr T %x, 20")
	add("i16", "float", "%h = bitcast T %a to half; fpext half %h to float")

	each("float double", "T", "OP T %a, %b", "fadd fsub fmul fdiv")
	each("float", "T", "call T @llvm.OP(T %a)", "floor ceil trunc rint round")
	// LLVM's own gfx6 sequences for doubles lose the sign of a zero, and miss the floor of a tiny negative number.
	each("double", "T", "%x = fadd T %a, 8.0; %y = call T @llvm.OP(T %x); fadd T %y, 0.0", "floor ceil trunc rint round")
	each("float double", "T", "%x = call T @llvm.OP(T %a, T %b); fadd T %x, 0.0", "minnum maxnum")
	each("float double", "i32", "%x = fcmp OP T %a, %b; sext i1 %x to i32", "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge")
	each("float double", "i32", "%x = call i1 @llvm.is.fpclass(T %a, i32 OP); sext i1 %x to i32", "682 204 240 768")
	each("float double", "i32", "call i32 @llvm.OP.sat.i32.T(T %a)", "fptosi fptoui")
	add("float double", "T", "call T @llvm.fma(T %a, T %b, T %c)", "call T @llvm.ldexp(T %a, i32 -30)",
		"%x = call {T, i32} @llvm.frexp(T %a); extractvalue {T, i32} %x, 0")
	each("float", "T", "call T @llvm.amdgcn.OP(T %a, T %b, T %c)", "cubeid cubema cubesc cubetc")
	add("float", "T", "%x = call T @llvm.amdgcn.fmul.legacy(T %a, T %b); fadd T %x, 0.0", "call T @llvm.amdgcn.fract(T %a)")
	add("float", "i32", "%x = call <2 x half> @llvm.amdgcn.cvt.pkrtz(T %a, T 1.5); %y = fcmp ord T %a, 0.0; %z = bitcast <2 x half> %x to i32; select i1 %y, i32 %z, i32 0")
	add("float", "float", "%x = fptrunc T %a to half; fpext half %x to float")
	add("float", "double", "fpext T %a to double")
	add("double", "float", "fptrunc T %a to float")
	add("half", "T", "fneg T %a", "%x = call T @llvm.fabs(T %a); fsub T %b, %x")

	since = slices.Index(foldTargets, "gfx701")
	each("double", "T", "call T @llvm.OP(T %a)", "floor ceil trunc rint")
	each("float double", "i32", "%x = call {T, i32} @llvm.frexp(T %a); %e = extractvalue {T, i32} %x, 1; %f = call i1 @llvm.is.fpclass(T %a, i32 504); OP i1 %f, i32 %e, i32 0", "select")
	each("i64", "T", "%p = trunc T %a to i32; %q = trunc T %b to i32; %x = OP i32 %p to T; %y = OP i32 %q to T; %z = mul T %x, %y; add T %z, %c", "sext zext")

	since = slices.Index(foldTargets, "gfx803")
	each("half", "T", "OP T %a, %b", "fadd fsub fmul fdiv")
	each("half", "T", "call T @llvm.OP(T %a)", "floor ceil trunc rint round sqrt amdgcn.fract")
	each("half", "T", "%x = call T @llvm.OP(T %a, T %b); %y = call T @llvm.OP(T %x, T %c); fadd T %y, 0.0", "minnum maxnum")
	each("half", "i32", "%x = fcmp OP T %a, %b; sext i1 %x to i32", "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge")
	each("half", "i32", "%x = call i1 @llvm.is.fpclass(T %a, i32 OP); sext i1 %x to i32", "682 204 240 768")
	each("half", "i16", "call i16 @llvm.OP.sat.i16.T(T %a)", "fptosi fptoui")
	add("half", "T", "call T @llvm.fma(T %a, T %b, T %c)", "call T @llvm.ldexp(T %a, i32 -9)", "fmul T %a, 0xH3118", "fsub T 4.0, %a",
		"%x = call {T, i32} @llvm.frexp(T %a); extractvalue {T, i32} %x, 0",
		"%x = fadd T %a, %b; %y = call T @llvm.maxnum(T %x, T 0.0); %z = call T @llvm.minnum(T %y, T 1.0); fadd T %z, 0.0")
	add("half", "float", "%x = fpext T %a to float; %y = fpext T %b to float; %z = fpext T %c to float; %n = fneg float %y; call float @llvm.fma(float %x, float %n, float %z)")
	add("half", "T", "%x = fpext T %a to float; %y = fpext T %b to float; %z = call float @llvm.fma(float %x, float %y, float 0.5); fptrunc float %z to T")
	each("i16", "half", "OP T %a to half", "sitofp uitofp")
	each("i16", "T", "%n = and T %b, 15; OP T %a, %n", "shl lshr ashr")
	each("i16", "T", "%x = icmp OP T %a, %b; select i1 %x, T %c, T 7", "eq ne slt sle sgt sge ult ule ugt uge")
	each("i16", "T", "%x = call T @llvm.OP(T %a, T %b); call T @llvm.OP(T %x, T %c)", "smin smax umin umax")
	each("i16", "T", "%x = call T @llvm.OPmax(T %a, T 12); call T @llvm.OPmin(T %x, T 60)", "s u")
	each("i16 i32", "T", "call T @llvm.OP.sat(T %a, T %b)", "uadd usub sadd ssub")
	add("i16", "i32", "%x = mul T %a, %b; %y = add T %x, %c; zext T %y to i32")
	add("i32", "T", "call T @llvm.amdgcn.perm(T %a, T %b, T %c)", "%s = and T %c, 252645135; call T @llvm.amdgcn.perm(T %a, T %b, T %s)",
		"%x = add T %a, %b; add T %x, %c", "%x = xor T %a, %b; add T %x, %c", "%x = xor T %a, %b; xor T %x, -1", "%x = add T %a, %b; shl T %x, 5")
	each("i32", "T", "%x = shl T %a, 3; OP T %x, %c", "add or")
	each("i32", "T", "%x = OP T %a, %b; or T %x, %c", "and or")
	// Vectors in a dword become SDWA on gfx8, and packed operations on gfx9.
	inDword := func(vector, body, words string) {
		const unpack = "%u = bitcast i32 %a to V; %v = bitcast i32 %b to V; %w = bitcast i32 %c to V; "
		each("i32", "i32", strings.ReplaceAll(unpack+body, "V", vector), words)
	}
	const repack = "; bitcast V %x to i32"
	for _, vector := range []string{"<2 x i16>", "<4 x i8>"} {
		inDword(vector, "%x = OP V %u, %v"+repack, "add sub mul")
		inDword(vector, "%x = call V @llvm.OP(V %u, V %v)"+repack, "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat")
	}
	inDword("<2 x i16>", "%n = and V %v, <i16 15, i16 15>; %x = OP V %u, %n"+repack, "shl lshr ashr")
	inDword("<2 x i16>", "%s = shufflevector V %u, V %u, <2 x i32> <i32 1, i32 0>; %p = mul V %s, %v; %x = OP V %p, %w"+repack, "add")
	const withoutNaN = "; %bad = fcmp uno V %y, %y; %x = select <2 x i1> %bad, V %w, V %y" + repack
	inDword("<2 x half>", "%s = shufflevector V %v, V %v, <2 x i32> <i32 1, i32 1>; %y = OP V %u, %s"+withoutNaN, "fadd fsub fmul")
	inDword("<2 x half>", "%y = OP V %u, <half 2.0, half 2.0>"+withoutNaN, "fadd")
	inDword("<2 x half>", "%n = fneg V %v; %y = call V @llvm.OP(V %u, V %n, V %w)"+withoutNaN, "fma")
	for _, width := range []int{4, 8, 16} {
		body := "%s0 = add i32 %c, 0"
		for i := range 32 / width {
			body += strings.NewReplacer("#", strconv.Itoa(i), "NEXT", strconv.Itoa(i+1), "W", fmt.Sprint("i", width)).Replace(
				"; %p# = extractelement V %u, i32 #; %q# = extractelement V %v, i32 #; %x# = OP W %p# to i32; %y# = OP W %q# to i32" +
					"; %m# = mul nsw i32 %x#, %y#; %sNEXT = add i32 %m#, %s#")
		}
		inDword(fmt.Sprintf("<%d x i%d>", 32/width, width), fmt.Sprintf("%s; add i32 %%s%d, 0", body, 32/width), "sext zext")
	}
	return all
}

// definition returns the expression as a function of three i64s. Any NaN gives -1.
func (e expression) definition(n int) string {
	integerOf := func(t string) string {
		return strings.NewReplacer("half", "i16", "float", "i32", "double", "i64").Replace(t)
	}
	cast := func(op, from, value, to string) string {
		if from == to {
			op = "bitcast"
		}
		return fmt.Sprintf("%s %s %s to %s\n", op, from, value, to)
	}
	text := fmt.Sprintf("define internal i64 @f%d(i64 %%a64, i64 %%b64, i64 %%c64) alwaysinline {\n", n)
	for _, name := range []string{"%a", "%b", "%c"} {
		text += name + "bits = " + cast("trunc", "i64", name+"64", integerOf(e.input))
		text += name + " = " + cast("bitcast", integerOf(e.input), name+"bits", e.input)
	}
	statements := strings.Split(e.body, ";")
	statements[len(statements)-1] = "%r = " + statements[len(statements)-1]
	text += strings.Join(statements, "\n") + "\n%rbits = " + cast("bitcast", e.result, "%r", integerOf(e.result))
	text += "%wide = " + cast("zext", integerOf(e.result), "%rbits", "i64")
	if e.result[0] == 'i' {
		return text + "ret i64 %wide\n}\n"
	}
	return text + "%nan = fcmp uno " + e.result + " %r, 0.0\n%out = select i1 %nan, i64 -1, i64 %wide\nret i64 %out\n}\n"
}

const foldCases = 64

func (e expression) inputs(random *rand.Rand) (values []uint64) {
	for range 3 * foldCases {
		x := [...]uint64{random.Uint64(), random.Uint64() >> random.IntN(64), -random.Uint64N(3), 1 << 31, 1 << 63, random.Uint64N(70)}[random.IntN(6)]
		if e.input[0] != 'i' {
			special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2.5, math.Inf(1), math.Inf(-1), math.NaN(), 1e-40, -1e-40, 1e-310, -1e-310, 3e38, 0x1p31, 1e308}
			f := [...]float64{special[random.IntN(len(special))], random.NormFloat64() * 9, math.Ldexp(random.NormFloat64(), random.IntN(250)-125)}[random.IntN(3)]
			if x = math.Float64bits(f); e.input == "float" {
				x = uint64(math.Float32bits(float32(f)))
			} else if e.input == "half" {
				x = uint64(ieee.Half.Round(f*[...]float64{1, 1, 1e-5, 1e3}[random.IntN(4)], ieee.Nearest))
			}
		}
		values = append(values, x)
	}
	return values
}

func pipe(t *testing.T, input string, tool string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, tool), args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, &stderr)
	}
	return out
}

const foldKernel = `define amdgpu_kernel void @%[1]s%[2]d(ptr addrspace(1) %%out, ptr addrspace(4) %%in) {
%%i = call i32 @llvm.amdgcn.%[1]s.id.x()
%%p = getelementptr [3 x i64], ptr addrspace(4) %%in, i32 %%i
%%pb = getelementptr i64, ptr addrspace(4) %%p, i32 1
%%pc = getelementptr i64, ptr addrspace(4) %%p, i32 2
%%a = load i64, ptr addrspace(4) %%p
%%b = load i64, ptr addrspace(4) %%pb
%%c = load i64, ptr addrspace(4) %%pc
%%r = call i64 @f%[2]d(i64 %%a, i64 %%b, i64 %%c)
%%q = getelementptr i64, ptr addrspace(1) %%out, i32 %%i
store i64 %%r, ptr addrspace(1) %%q
ret void
}
`

const triple = "-mtriple=amdgcn-amd-amdhsa"

func TestAgainstConstantFolding(t *testing.T) {
	if testing.Short() {
		t.Skip("runs opt and llc")
	}
	all, random := expressions(), rand.New(rand.NewPCG(3, 4))
	var constants strings.Builder
	inputs := make([][]uint64, len(all))
	for n, e := range all {
		inputs[n] = e.inputs(random)
		constants.WriteString(e.definition(n))
		for i := range foldCases {
			x := inputs[n][3*i:]
			fmt.Fprintf(&constants, "define i64 @c%d_%d() {\n%%r = call i64 @f%[1]d(i64 %[3]d, i64 %d, i64 %d)\nret i64 %%r\n}\n", n, i, int64(x[0]), int64(x[1]), int64(x[2]))
		}
	}
	folded := map[string]uint64{}
	listing := pipe(t, constants.String(), "opt-19", triple, "-S", "-passes=always-inline,instcombine")
	for _, m := range regexp.MustCompile(`@(c\d+_\d+)\(\) \{\s+ret i64 (-?\d+)`).FindAllSubmatch(listing, -1) {
		value, _ := strconv.ParseInt(string(m[2]), 10, 64)
		folded[string(m[1])] = uint64(value)
	}
	t.Logf("%d expressions, %d folded cases", len(all), len(folded))
	for i, target := range foldTargets {
		count := len(all)
		if later := slices.IndexFunc(all, func(e expression) bool { return e.since > i }); later >= 0 {
			count = later
		}
		t.Run(target, func(t *testing.T) { compareWithFolded(t, target, all[:count], inputs, folded) })
	}
}

func compareWithFolded(t *testing.T, target string, all []expression, inputs [][]uint64, folded map[string]uint64) {
	var kernels strings.Builder
	for n, e := range all {
		kernels.WriteString(e.definition(n) + fmt.Sprintf(foldKernel, "workitem", n) + fmt.Sprintf(foldKernel, "workgroup", n))
	}
	inlined := pipe(t, kernels.String(), "opt-19", triple, "-S", "-passes=always-inline")
	module, err := load.Bytes("folding.s", pipe(t, string(inlined), "llc-19", triple, "-mcpu="+target), codetest.AnyArch)
	if err != nil {
		t.Fatal(err)
	}
	for n, e := range all {
		compared := 0
		for name, shape := range map[string]string{"workitem": "groups = 1\ngroup_size = 64", "workgroup": "groups = 64\ngroup_size = 1"} {
			l, err := launch.Parse("launch.toml", []byte(shape+"\narg = [{type = 'u64', count = 64}, {type = 'u64', count = 200}]"))
			if err != nil {
				t.Fatal(err)
			}
			if _, err := binary.Encode(l.Resources[1].Data, binary.LittleEndian, inputs[n]); err != nil {
				t.Fatal(err)
			}
			result, err := emu.Run(t.Context(), kernelOf(t, module, fmt.Sprint(name, n)), emu.Options{Launch: l})
			if err != nil {
				t.Fatalf("%v: %v", e, err)
			}
			for i := range foldCases {
				want, defined := folded[fmt.Sprintf("c%d_%d", n, i)]
				if got := binary.LittleEndian.Uint64(result.Outputs[0].Got[8*i:]); defined && got != want {
					t.Errorf("%v by %s: %#x gives %#x, want %#x", e, name, inputs[n][3*i:][:3], got, want)
					break
				} else if defined {
					compared++
				}
			}
		}
		if compared < foldCases && !t.Failed() {
			t.Errorf("%v: opt folded only %d cases", e, compared)
		}
	}
}
