package analysis_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// pingPong has two waves on each SIMD, which take turns at 256 cycles of scalar work and of
// multiplying. With stagger, the upper four waves pass one barrier first.
func pingPong(t *testing.T, stagger bool, groups int, set ...string) *analysis.Kernel {
	t.Helper()
	var text strings.Builder
	if text.WriteString("v_readfirstlane_b32 s4, v0\ns_mov_b32 s5, 0\n"); stagger {
		text.WriteString("s_cmp_lt_u32 s4, 256\ns_cbranch_scc1 trip\ns_barrier\n")
	}
	text.WriteString("trip:\n" + strings.Repeat("s_nop 7\n", 8) + "s_barrier\n")
	for i := range 16 {
		fmt.Fprintf(&text, "v_mfma_f32_16x16x16_f16 a[%d:%d], v[2:3], v[4:5], a[%[1]d:%[2]d]\n", 4*i, 4*i+3)
	}
	text.WriteString("s_barrier\ns_add_u32 s5, s5, 1\ns_cmp_lt_u32 s5, 200\ns_cbranch_scc1 trip\ns_endpgm\n")
	board, err := machines.Load("mi300x")
	if err == nil {
		board, err = board.SetAll(set...)
	}
	if err != nil {
		t.Fatal(err)
	}
	module, err := load.Bytes("ping.s", []byte(text.String()), load.Options{Archs: isa.ArchSetOf(board.Arch)})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(t.Context(), module, board, analysis.Options{
		Waves: 2, Groups: [3]int{groups, 1, 1}, Resources: occupancy.Overrides{GroupShape: [3]int{512, 1, 1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result.Kernels[0]
}

func TestWavesOutOfStepShareTheMatrixUnit(t *testing.T) {
	// In step, a trip is one pause and then two waves' products. Out of step, the pause hides.
	for stagger, want := range map[bool]float64{false: (256 + 512 + 32) / 2, true: 256 + 32} {
		for _, r := range pingPong(t, stagger, 304).Regions {
			if cycles := r.Throughput * r.Passes / 200; math.Abs(cycles/want-1) > 0.05 {
				t.Errorf("stagger %t: a trip of %s takes %v cycles, want %v", stagger, r.Name, cycles, want)
			}
		}
	}
}

func TestMatrixWorkLowersTheClockByItsShare(t *testing.T) {
	slowed := func(groups int) float64 {
		return pingPong(t, true, groups, "chip.matrix_clock=0.5").Expected.Microseconds - pingPong(t, true, groups, "chip.matrix_clock=1").Expected.Microseconds
	}
	busy := 200 * 512 / 2100.0 // microseconds of a matrix unit
	for groups, want := range map[int]float64{304: busy, 76: busy / 4} {
		if got := slowed(groups); math.Abs(got/want-1) > 0.01 {
			t.Errorf("%d groups take %v microseconds longer, want %v", groups, got, want)
		}
	}
}

func TestMoreTripsAddTheirOwnTime(t *testing.T) {
	board, err := machines.Load("mi300x")
	if err != nil {
		t.Fatal(err)
	}
	module, err := load.File(filepath.Join(testenv.Root(t), "testdata", "examples", "gemm", "4-overlapped.s"), load.Options{Archs: isa.ArchSetOf(board.Arch)})
	if err != nil {
		t.Fatal(err)
	}
	regions := func(depth string) []*analysis.Region {
		result, err := analysis.Analyze(t.Context(), module, board, analysis.Options{Args: map[string]string{"width": "4096", "depth": depth}, Detail: analysis.FiguresOnly})
		if err != nil {
			t.Fatal(err)
		}
		return result.Kernels[0].Regions
	}
	// The short product is scheduled whole. Its stores stall far more than its loop does.
	short, long := regions("256"), regions("8192")
	if want := short[0].Throughput + (long[1].Passes-short[1].Passes)*long[1].Throughput; math.Abs(long[0].Throughput/want-1) > 0.02 {
		t.Errorf("the long product takes %v cycles, want %v", long[0].Throughput, want)
	}
}
