package compile

import (
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
)

// laterChips stand for gfx7, gfx8 and gfx9.
var laterChips = []string{"hawaii", "polaris10", "gfx900"}

func TestEveryTargetCompiles(t *testing.T) {
	needsShaderTools(t)
	needs(t, Clang, Libclc)
	chips := []string{"mullins", "tongapro"} // Mesa has neither name
	for _, target := range isa.Targets() {
		chips = append(chips, target.Name)
	}
	for _, chip := range chips {
		t.Run(chip, func(t *testing.T) {
			t.Parallel()
			if (&job{Options: Options{Chip: chip}, ctx: t.Context(), dir: t.TempDir()}).findLibclc() == nil {
				t.Error("no libclc is found")
			}
			if targetOf(chip).Arch.HasAGPRs() {
				_, err := Compile(t.Context(), hlslOf("x * x"), Options{Chip: chip})
				wantError(t, err, "compute alone")
				return
			}
			_, module := build(t, hlslOf("x * x"), Options{Chip: chip})
			if module.Arch != targetOf(chip).Arch || count(module.Kernels[0], "v_mul_lo_u32") != 1 {
				t.Errorf("got this code for %s: %v", module.Arch, codeOf(module))
			}
		})
	}
}

func TestWorkItemFunctionsOnLaterChips(t *testing.T) {
	tools := Overrides{Clang: testenv.Tool(t, "clang-19"), Libclc: faultyLibclc(t, "llvm-as-19")}
	for _, chip := range laterChips {
		for _, opts := range []Options{{Chip: chip}, {Chip: chip, Optimize: "0"}, {Chip: chip, Flags: []string{"--target=" + hsaTriple}}} {
			t.Run(chip, func(t *testing.T) {
				t.Parallel()
				opts.Tools = tools
				_, module := build(t, sourceOf("a.cl", workItemKernel), opts)
				wantWords(t, module, workItemLaunch, workItemWords())
			})
		}
	}
}

func TestIRKeepsItsOwnLaterChip(t *testing.T) {
	needs(t, LLC)
	out, module := build(t, sourceOf("a.ll", laneIR), Options{})
	if out.Chip != "gfx900" || remarks(out, "retargeted") != "" {
		t.Errorf("compiled for %s: %v", out.Chip, out.Diagnostics)
	}
	wantReads(t, module, map[string]int{"pair": 2, "flags": 3, "wide": 2, "narrow": 1})
	for name, want := range map[string]string{"amdgpu8.03": "gfx803", "amdgpu9": "gfx900", "Fiji": "fiji", "gfx1030": "", "amdgpu12": ""} {
		if got, _ := chipOfIR(name); got != want {
			t.Errorf("%s is taken for %q, want %q", name, got, want)
		}
	}
}

func TestStandInsHaveTheSameInstructionSet(t *testing.T) {
	if got := mesaNamesLike("gfx906"); !slices.Equal(got, []string{"vega20"}) {
		t.Errorf("got %v", got)
	}
	if got := mesaNamesLike("verde"); got[0] != "verde" || !slices.Contains(got, "pitcairn") || slices.Contains(got, "hawaii") {
		t.Errorf("got %v", got)
	}
}
