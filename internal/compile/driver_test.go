package compile

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/testenv"
)

func TestShimThatListsOnlyPitcairn(t *testing.T) {
	needsShaderTools(t)
	library, err := radv.Library(radv.FindManifest())
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, macro := range map[string]string{"driver.so": "-DDRIVER=" + strconv.Quote(library), "libamdgpu_noop_drm_shim.so": "-UDRIVER"} {
		cc := exec.Command(testenv.Tool(t, "gcc"), "-shared", "-fPIC", macro, "testdata/mesa26.c", "-o", filepath.Join(dir, name))
		if output, err := cc.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	src := sourceOf("a.hlsl", "RWBuffer<float> p; [numthreads(64,1,1)] void main(uint i : SV_DispatchThreadID) { p[i] = p[i] * p[0] + 3; }")
	_, pitcairn := build(t, src, Options{})
	for _, chip := range []string{"pitcairn", "tahiti"} {
		out, module := build(t, src, Options{Chip: chip, Tools: Overrides{RADV: filepath.Join(dir, "driver.so")}})
		if !slices.Equal(codeOf(module), codeOf(pitcairn)) || module.Target != chip {
			t.Errorf("for %s, got this code for %s: %v", chip, module.Target, codeOf(module))
		}
		if note := remarks(out, "retargeted"); strings.Contains(note, "no tahiti device") != (chip == "tahiti") {
			t.Errorf("for %s, the note is %q", chip, note)
		}
	}
}
