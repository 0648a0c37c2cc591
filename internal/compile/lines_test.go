package compile

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// wantLinesOfSample holds the code of testdata/lines.comp against what its lines say.
func wantLinesOfSample(t *testing.T, k *kernel.Kernel) {
	t.Helper()
	got := map[string][]int{}
	for i := range k.Code {
		got[k.Code[i].Mnemonic()] = append(got[k.Code[i].Mnemonic()], k.PositionAt(i).Line)
	}
	for l := range k.Loops {
		got["loop"] = append(got["loop"], k.LoopPosition(l).Line)
	}
	for what, want := range map[string][]int{
		"loop": {9, 11}, "s_buffer_load_dword": {9}, "buffer_load_dword": {10, 13}, "v_add_f32": {10}, "s_add_u32": {9, 11},
		"v_sin_f32": {12}, "s_cbranch_execz": {14}, "v_sqrt_f32": {15}, "buffer_store_dword": {15, 16},
	} {
		if !slices.Equal(got[what], want) {
			t.Errorf("%s is on lines %v, want %v", what, got[what], want)
		}
	}
}

// The files in testdata/mesa26 are what Mesa 26.2.6 said of testdata/lines.comp.
func TestLinesOfARecordedDriver(t *testing.T) {
	recorded := func(kind string) string { return string(sourceAt(t, "testdata/mesa26/lines."+kind).Data) }
	e := &radv.Executable{Assembly: recorded("asm"), IR: recorded("ir")}
	e.Statistics = []radv.Statistic{{Name: "Code size", Value: 236}}
	var l listing
	s := shader{title: "main"}
	s.Stage = kernel.Compute
	if _, err := l.addShader(isa.GFX8, s, e, codeFacts{starts: e.BlockStarts(), origins: e.Origins(recorded("log"))}); err != nil {
		t.Fatal(err)
	}
	module, err := load.Bytes("listing", l.finish(&Output{Chip: "polaris10"}), load.Options{Archs: isa.ArchSetOf(isa.GFX8)})
	if err != nil {
		t.Fatal(err)
	}
	wantLinesOfSample(t, module.Kernels[0])

	for what, log := range map[string]string{"a cut log": recorded("log")[:2000], "other code": strings.ReplaceAll(recorded("log"), "%", "%9")} {
		if e.Origins(log) != nil {
			t.Errorf("%s gives lines", what)
		}
	}
}

func TestLinesOfTheInstalledDriver(t *testing.T) {
	needsShaderTools(t)
	out, module := build(t, sourceAt(t, "testdata/lines.comp"), Options{})
	k := module.Kernels[0]
	if majorOf(out.Steps[len(out.Steps)-1].Version) >= radv.FirstWithLines {
		wantLinesOfSample(t, k)
	} else if len(k.Sources) > 0 || remarks(out, "no-source-lines") == "" {
		t.Errorf("got %v and %v", k.Sources, out.Diagnostics)
	}
	var names []string
	for _, b := range k.Bindings {
		names = append(names, b.Name)
	}
	if want := []string{"u", "v", "v", "v", "v"}; !slices.Equal(names, want) {
		t.Errorf("the accesses are named %q, want %q", names, want)
	}
}
