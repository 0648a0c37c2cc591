package launch

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
)

const head = "groups = 1\ngroup_size = 64\n"

func mustParse(t *testing.T, text string) *Launch {
	t.Helper()
	l, err := Parse("launch.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func elementsOf(r *Resource) string {
	var all []string
	for i := range len(r.Data) / r.Type.Size() {
		all = append(all, r.Type.format(r.Type.get(r.Data, i)))
	}
	return strings.Join(all, " ")
}

func TestContents(t *testing.T) {
	for keys, want := range map[string]string{
		"type = 'i8', values = [-128, 127]":                        "-128 127",
		"type = 'u64', values = [-1]":                              "18446744073709551615",
		"type = 'f16', values = [0.1, 2, inf]":                     "0.099975586 2 +Inf",
		"type = 'f32', count = 2":                                  "0 0",
		"type = 'u16', count = 3, fill = [7, 8]":                   "7 8 7",
		"type = 'u8', count = 3, range = {start = 254}":            "254 255 0",
		"type = 'f64', count = 3, range = {start = 1, step = -.5}": "",
		"type = 'f64', count = 3, range = {step = -0.5}":           "0 -0.5 -1",
		"type = 'i32', count = 2, random = {min = -4, max = -4}":   "-4 -4",
	} {
		l, err := Parse("launch.toml", []byte(head+"arg = [{"+keys+"}]"))
		if (err != nil) != (want == "") || err == nil && elementsOf(l.Resources[0]) != want {
			t.Errorf("%s: got %+v, %v; want %s", keys, l, err, want)
		}
	}
	seen := map[byte]bool{}
	for _, b := range mustParse(t, head+"arg = [{type = 'u8', count = 200, random = {min = 3, max = 6}}]").Resources[0].Data {
		seen[b] = true
	}
	if len(seen) != 4 || !seen[3] || !seen[6] {
		t.Errorf("random values from 3 to 6 are %v", seen)
	}
}

var faults = map[string]string{
	"group_size = 1":                           "launch.toml: error: groups: missing",
	"version = 2\nnew = 1":                     ":1: error: version: this gcnca reads launch files up to version 1",
	"groups = [1, 2\n":                         ":1: error: ",
	"groups = 0\ngroup_size = 1":               ":1: error: groups: want an integer from 1",
	"groups = 1\ngroup_size = [32, 33]":        ":2: error: group_size: 1056 work-items are past the limit",
	"group_size = 1\ngroups = [99999, 99999]":  ":2: error: groups: 9999800001 groups are past the limit",
	head + "kernal = 'a'":                      ":3: error: kernal: unknown key\nnote: did you mean kernel?",
	head + "a = " + strings.Repeat("[", 99999): ":3: error: the keys or values nest too deeply",
	head + "[arg]\ntype = 'u8'":                ":3: error: arg: want [[arg]] sections, not a table",

	head + "[[arg]]\ntype = 'u8'\ncount = '3'\n[[arg]]\ntype = 'u8'\ncount = 3":             `:5: error: arg.count: want an integer from 1`,
	head + "[[arg]] # [\nname = '''a'''\ntype = 'u8'\nvalues = [\n1,\n]\n[[arg]]\ntype = 3": ":10: error: arg.type: want a string, not 3",
	head + "[[arg]]\ntype = 'u8'\nvalue = 256":                                              ":5: error: arg.value: want an integer from 0 to 255, not 256",
	head + "[[arg]]\ntype = 'f32'\nvalue = 1e39":                                            ":5: error: arg.value: 1e+39 is too large for f32",
	head + "[[arg]]\ntype = 'u8'\nvalue = 1\nexpect = [1]":                                  ":6: error: arg.expect: cannot stand beside value",
	head + "[[arg]]\ntype = 'u8'\nvalue = 1\nalign = 3":                                     ":6: error: arg.align: want a power of two",
	head + "[[arg]]\ntype = 'u8'\ncount = 1\nalign = 4":                                     ":6: error: arg.align: only a value has",
	head + "[[arg]]\ntype = 'u8'":                                                           ":3: error: arg: has no size",
	head + "[[arg]]\ntype = 'u8'\ncount = 3\nvalues = [1]":                                  ":6: error: arg.values: gives 1 bytes, but count gives 3",
	head + "[[arg]]\ntype = 'u16'\ncount = 3\nexpect = [1]":                                 ":6: error: arg.expect: gives 2 bytes, but arg0 has 6",
	head + "[[arg]]\ntype = 'u8'\nfile = 'absent.bin'":                                      ":5: error: arg.file: cannot read absent.bin",
	head + "[[arg]]\ntype = 'u8'\nfile = '.'":                                               "it is not a regular file",
	head + "[[arg]]\ntype = 'u8'\ncount = 1\nname = '../x'":                                 ":6: error: arg.name: a name has up to",
	head + "[[arg]]\ntype = 'u8'\ncount = 1\ntolerance = nan":                               ":6: error: arg.tolerance: want a finite number",
	head + "[[arg]]\ntype = 'u8'\ncount = 1\nrandom = {sed = 1}":                            ":6: error: arg.random.sed: unknown key",
	head + "[[sampler]]\nname = 'a'\n[[sampler]]\nname = 'a'":                               `:6: error: sampler.name: "a" is named twice`,
	head + "[[image]]\nname = 'a'\nformat = '8_float'\nsize = 1":                            ":5: error: image.format: want a format",
	head + "[[image]]\nname = 'a'\nformat = '8_uint'\nsize = [2, 2]\nvalues = [1]":          ":7: error: image.values: gives 1 bytes, but size gives 4",
	head + "[[register]]\nat = 's104'\nvalue = 1":                                           ":4: error: register.at: want registers",
	head + "[[register]]\nat = 's[0:2]'\nvalue = 1":                                         ":4: error: register.at: 3 registers cannot hold a value of 1 dwords",
	head + "[[register]]\nat = 's0'\nsystem = 'local_id_y'":                                 "so it needs a VGPR",
	head + "[[register]]\nat = 's0'\npointer = 'x'":                                         `:5: error: register.pointer: no buffer, image, sampler or table is named "x"`,
	head + "[[export]]\ntarget = 'mrt9'":                                                    ":4: error: export.target: want mrt0",
	head + "[[attribute]]\nindex = 0\nvertices = [[1.0]]":                                   ":5: error: attribute.vertices: want three arrays",

	head + "[[table]]\nname = 't'\n[[table.entries]]\nvalue = [1, 2]\n[[table.entries]]\noffset = 4\nvalue = 3": ":8: error: table.entries.offset: byte 4 lies before",
}

func TestErrorsNameLineAndKey(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse("launch.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestHugeLaunchIsRefusedBeforeAnythingIsMade(t *testing.T) {
	const first = "[[arg]]\ntype = 'u8'\ncount = 900_000_000\nrandom = {}\n"
	for _, text := range []string{
		head + first + "[[arg]]\ntype = 'f64'\ncount = 1_000_000_000_000",
		head + first + first,
		head + "[[image]]\nname = 'a'\nformat = '32_32_32_32_float'\nsize = [16384, 16384, 8192]",
		"groups = 16_000_000\ngroup_size = 1024\n[[export]]\ntarget = 'mrt0'",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse("launch.toml", []byte(text))
		runtime.ReadMemStats(&after)
		if made := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "memory limit of 1024 MiB") || made > 1<<20 {
			t.Errorf("%s\ngives %v after allocating %d bytes", text, err, made)
		}
	}
}

func TestWindowsFileAndRelativePath(t *testing.T) {
	dir := t.TempDir()
	text := "\ufeff" + strings.ReplaceAll(head+"[[arg]]\ntype = 'u16'\nfile = 'x.bin'\n", "\n", "\r\n")
	path := filepath.Join(dir, "launch.toml")
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o666), os.WriteFile(filepath.Join(dir, "x.bin"), []byte{1, 2}, 0o666)); err != nil {
		t.Fatal(err)
	}
	if l, err := Load(path); err != nil || elementsOf(l.Resources[0]) != "513" {
		t.Errorf("got %+v, %v", l, err)
	}
}

func TestCompare(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct {
		got, want float64
		tolerance *float64
		differing int
	}{
		{0, math.Copysign(0, -1), nil, 1}, {0.05, 0, new(0.1), 0}, {0.2, 0, new(0.1), 1}, {109, 100, new(0.1), 0}, {111, 100, new(0.1), 1},
		{nan, 1, new(9.0), 1}, {1, nan, new(9.0), 1}, {-nan, nan, new(0.0), 0}, {1, inf, new(9.0), 1}, {-inf, inf, new(9.0), 1},
	} {
		r, got, want := Resource{Type: "f64", Tolerance: c.tolerance}, make([]byte, 8), make([]byte, 8)
		r.Type.put(got, 0, math.Float64bits(c.got))
		r.Type.put(want, 0, math.Float64bits(c.want))
		if count, _ := r.Compare(got, want, 1); count != c.differing {
			t.Errorf("%v against %v: %d differ", c.got, c.want, count)
		}
	}
}

func withArguments() *kernel.Kernel {
	return &kernel.Kernel{Name: "k", Declared: kernel.Resources{MaxGroupSize: 64}, ABI: kernel.ABI{Convention: kernel.AMDHSA, Args: []kernel.Arg{
		{Name: "out", Type: "float4*", Kind: BufferArgument, Size: 8},
		{Type: "short3", Kind: valueArgument, Offset: 8, Size: 8},
		{Name: "out", Kind: LocalArgument, Offset: 16, Size: 4},
		{Kind: "image", Offset: 24, Size: 8},
		{Kind: "hidden_global_offset_x", Offset: 32, Size: 8},
	}}}
}

func TestFit(t *testing.T) {
	const out, vector, rest = "{type = 'f32', count = 4}", "{type = 'i16', value = [1, 2, 3]}", "{local_bytes = 4}, {type = 'u64', value = 0}"
	mesa := &kernel.Kernel{Name: "k", ABI: kernel.ABI{Convention: kernel.Mesa3D, KernargBytes: 32}}
	for _, c := range []struct {
		k          *kernel.Kernel
		args, want string
	}{
		{withArguments(), out + "," + vector + "," + rest, ""},
		{withArguments(), out, "k takes 4 arguments (out, short3, out, image), and the launch has 1"},
		{withArguments(), vector + "," + vector + "," + rest, "argument 1 (out) is a buffer, but the launch gives a value"},
		{withArguments(), out + ",{type = 'i32', value = 1}," + rest, "argument 2 (short3) has 8 bytes, but the launch gives 4"},
		{mesa, out + "," + vector, ""},
		{mesa, out, "does not fit the 32 that k declares"},
		{&kernel.Kernel{Name: "k"}, out, "does not say how k takes arguments"},
		{&kernel.Kernel{Name: "k", Declared: kernel.Resources{GroupShape: [3]int{8, 8, 1}}}, "", "k requires [8 8 1]"},
	} {
		err := mustParse(t, head+"arg = ["+c.args+"]").Fit(c.k)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.args, err, c.want)
		}
	}
}

func TestStarterFitsItsKernel(t *testing.T) {
	for _, k := range []*kernel.Kernel{withArguments(), {Name: "a \"b\"\x1b"}} {
		var text bytes.Buffer
		Starters(k)[0].Write(&text)
		if l := mustParse(t, text.String()); l.Kernel != k.Name || l.Fit(k) != nil {
			t.Errorf("%v in\n%s", l.Fit(k), &text)
		}
	}
}

func documented(tb testing.TB) (examples []string) {
	doc, err := os.ReadFile(filepath.Join(testenv.Root(tb), "docs", "launch-files.md"))
	if err != nil {
		tb.Fatal(err)
	}
	for _, block := range strings.Split(string(doc), "```toml\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		examples = append(examples, example)
	}
	return examples
}

func TestDocumentedExamples(t *testing.T) {
	for _, example := range documented(t) {
		if len(mustParse(t, example).Resources) == 0 {
			t.Errorf("no resources in\n%s", example)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range documented(f) {
		f.Add(example)
	}
	for text := range faults {
		f.Add(text[:min(len(text), 200)])
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		const limit = 1 << 16
		l, err := parse(filepath.Join(dir, "launch.toml"), []byte(text), limit)
		if err != nil {
			return
		}
		total := 0
		for _, r := range l.Resources {
			if total += len(r.Data) + len(r.Expect); r.Expect != nil && len(r.Expect) != len(r.Data) {
				t.Errorf("%s expects %d bytes of %d", r.Name, len(r.Expect), len(r.Data))
			}
		}
		if total > limit {
			t.Errorf("made %d bytes", total)
		}
		_ = l.Fit(withArguments())
		_ = l.Fit(&kernel.Kernel{ABI: kernel.ABI{Convention: kernel.OldMesa}})
	})
}
