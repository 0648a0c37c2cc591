package advice_test

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// slowClassAdvice returns the messages of that kind for a listing on a chip.
func slowClassAdvice(t *testing.T, chip string, read func(load.Options) (*kernel.Module, error)) (messages string) {
	t.Helper()
	m, err := machines.Builtin(chip)
	if err != nil {
		t.Fatal(err)
	}
	module, err := read(load.Options{Archs: isa.ArchSetOf(m.Arch)})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(t.Context(), module, m, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range result.Kernels {
		for _, advice := range k.Advice {
			if advice.Kind == "slow-class" {
				messages += advice.Message + "\n"
			}
		}
	}
	return messages
}

func TestSlowClassesOnLaterChips(t *testing.T) {
	const fma, mad64 = "v_fma_f32 v3, v2, v4, v3\n", "v_mad_u64_u32 v[2:3], s[0:1], v4, v5, v[6:7]\n"
	for _, c := range []struct{ chip, code, want string }{
		{"fiji", fma, "v_mad_f32 for v_fma_f32"},
		{"hawaii", fma, ""},
		{"vega64", fma, ""},
		{"vega64", mad64 + "v_mov_b32 v8, v2\n", "Use v_mad_u32_u24 for the 64-bit multiply-add"},
		{"vega64", mad64 + "v_mov_b32 v8, v3\n", ""},
		{"vega64", mad64 + "s_mov_b64 s[4:5], s[0:1]\n", ""},
		// The cross products of a 64-bit multiply.
		{"vega64", mad64 + "v_mul_lo_u32 v8, v4, v9\nv_mad_u64_u32 v[10:11], s[0:1], v5, v12, v[8:9]\nv_add3_u32 v3, v3, v8, v10\n", ""},
	} {
		got := slowClassAdvice(t, c.chip, func(opts load.Options) (*kernel.Module, error) {
			return load.Bytes("slow.s", []byte(strings.Repeat(c.code, 9)+"s_endpgm"), opts)
		})
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s, %s: got %q, want %q", c.chip, c.code, got, c.want)
		}
	}
}

func TestAdviceOnFusedMultipliesNamesTheDenormalMode(t *testing.T) {
	for mode, keeps := range map[uint32]bool{0xc0: false, 0xf0: true} {
		got := slowClassAdvice(t, "fiji", func(opts load.Options) (*kernel.Module, error) {
			module, err := load.Bytes("fma.s", []byte(strings.Repeat("v_fma_f32 v3, v2, v4, v3\n", 9)+"s_endpgm"), opts)
			if err == nil {
				abi := &module.Kernels[0].ABI
				abi.HasRSRC1 = rsrc.FloatMode.Set(&abi.RSRC1, int64(mode))
			}
			return module, err
		})
		if got == "" || strings.Contains(got, "keeps denormals") != keeps {
			t.Errorf("mode %#x: %s", mode, got)
		}
	}
}

// Every multiply of this kernel is a step of a division or a remainder.
func TestDivisionKeepsItsMultiplies(t *testing.T) {
	for _, b := range codetest.Builds(t, codetest.LaterTargets...) {
		if strings.HasPrefix(b.Name(), "int_division/") {
			got := slowClassAdvice(t, b.Target, func(opts load.Options) (*kernel.Module, error) { return load.File(b.Listing(t), opts) })
			if got != "" {
				t.Errorf("%s: %s", b.Name(), got)
			}
		}
	}
}
