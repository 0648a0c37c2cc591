package model

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
)

func costOn(t *testing.T, chip, text string) Cost {
	t.Helper()
	m := modelOf(t, chip)
	return m.Cost(parseFor(t, m, text), Place{}, Access{})
}

// The rates are the dense peaks of AMD's data sheets, and twice those for sparse inputs.
func TestMatrixCostsGiveTheBoardsPeaks(t *testing.T) {
	for _, c := range []struct {
		board, text string
		teraflops   float64
		closed      uint16
	}{
		{"mi100", "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]", 184.6, 8},
		{"mi100", "v_mfma_f32_16x16x8bf16 a[0:3], v0, v1, a[0:3]", 92.3, 8},
		{"mi100", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]", 46.1, 8},
		{"mi210", "v_mfma_f32_32x32x8bf16_1k a[0:15], v[0:1], v[2:3], a[0:15]", 181, 4},
		{"mi210", "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]", 45.3, 4},
		{"mi210", "v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]", 45.3, 32},
		{"mi300x", "v_mfma_f32_16x16x16_bf16 a[0:3], v[0:1], v[2:3], a[0:3]", 1307.4, 4},
		{"mi300x", "v_mfma_f32_32x32x4_xf32 a[0:15], v[0:1], v[2:3], a[0:15]", 653.7, 4},
		{"mi300x", "v_mfma_f32_32x32x16_fp8_fp8 a[0:15], v[0:1], v[2:3], a[0:15]", 2614.9, 4},
		{"mi300x", "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3]", 163.4, 32},
		{"mi300x", "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6", 2614.9, 8},
		{"mi300a", "v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[10:11], v[0:7]", 122.6, 32},
		{"mi355x", "v_mfma_f32_32x32x16_bf16 a[0:15], v[0:3], v[4:7], a[0:15]", 2516.6, 8},
		{"mi355x", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:15], a[0:3]", 5033.2, 12},
		{"mi355x", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[8:15], a[0:3] cbsz:4", 5033.2, 12},
		{"mi355x", "v_mfma_scale_f32_32x32x64_f8f6f4 a[0:15], v[0:3], v[8:13], a[0:15], v20, v21 op_sel_hi:[0,0,0] cbsz:4 blgp:2", 10066.3, 8},
		{"mi355x", "v_smfmac_f32_32x32x32_f16 a[0:15], v[0:3], v[4:11], v12", 5033.2, 16},
		{"mi355x", "v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[10:11], v[0:7]", 78.6, 64},
	} {
		m, cost := modelOf(t, c.board).machine, costOn(t, c.board, c.text)
		busy := cost.Pressure(m.Unit.SIMDs)
		got := busy.MatrixFlops() / busy.Busy(Matrix) * float64(m.Unit.SIMDs*m.Chip.ComputeUnits) * m.Chip.ClockMHz / 1e6
		if math.Abs(got/c.teraflops-1) > 0.002 || cost.Slot != c.closed || busy.Busy(VALU) != float64(c.closed) || cost.Hold != 4 || cost.Port != Matrix {
			t.Errorf("%s on %s gives %.1f TFLOPS, want %v, and costs %+v", c.text, c.board, got, c.teraflops, cost)
		}
	}
}

func encodings(t *testing.T, target string) string {
	t.Helper()
	packed, err := os.ReadFile(testenv.Shared(t, "encodings/"+target+".tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	table, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(table)
}

func TestMatrixPassesAgainstLLVMMCA(t *testing.T) {
	mca := testenv.Tool(t, "llvm-mca-22")
	for _, target := range []string{"gfx908", "gfx90a", "gfx942", "gfx950"} {
		m := modelOf(t, target)
		var lines []string
		seen := map[string]bool{}
		for row := range strings.Lines(encodings(t, target)) {
			text, _, _ := strings.Cut(row, "\t")
			mnemonic, _, _ := strings.Cut(text, " ")
			// LLVM ignores the formats of f8f6f4, and keeps gfx942's time for one f64 shape. AMD's manual decides.
			disputed := strings.Contains(mnemonic, "f8f6f4") || target == "gfx950" && strings.Contains(mnemonic, "f64_4x4x4")
			if strings.Contains(mnemonic, "mfma") && mnemonic != "v_mfma_ld_scale_b32" && !seen[mnemonic] && !disputed {
				seen[mnemonic], lines = true, append(lines, text)
			}
		}
		cmd := exec.CommandContext(t.Context(), mca, "-mtriple=amdgcn", "-mcpu="+target, "-json", "-iterations=1")
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
		out, err := cmd.Output()
		var answer struct {
			CodeRegions [1]struct {
				InstructionInfoView struct {
					InstructionList []struct{ RThroughput float64 }
				}
			}
		}
		if err == nil {
			err = json.Unmarshal(out, &answer)
		}
		theirs := answer.CodeRegions[0].InstructionInfoView.InstructionList
		if err != nil || len(theirs) != len(lines) || len(lines) < 20 {
			t.Fatalf("%s: %d answers for %d opcodes: %v", target, len(theirs), len(lines), err)
		}
		for i, text := range lines {
			if ours := MatrixPasses(m.machine, parseFor(t, m, text)); float64(ours) != theirs[i].RThroughput {
				t.Errorf("%s on %s takes %d passes, and %v in llvm-mca", text, target, ours, theirs[i].RThroughput)
			}
		}
	}
}

func TestChainsOfMatrixInstructions(t *testing.T) {
	first := costOn(t, "mi300x", "v_mfma_f32_16x16x16_f16 a[4:7], v[0:1], v[2:3], 0").Matrix
	for addend, want := range map[string]bool{"a[4:7]": true, "a[2:5]": true, "a[6:9]": true, "a[0:3]": false, "a[8:11]": false, "1.0": false} {
		if next := costOn(t, "mi300x", "v_mfma_f32_16x16x16_f16 a[4:7], v[0:1], v[2:3], "+addend).Matrix; next.AddsTo(&first) != want {
			t.Errorf("%s adds to a[4:7]: %v", addend, !want)
		}
	}
}

// The times are those that thread traces show from an instruction to its wave's next.
func TestIssueTimesOfCDNA(t *testing.T) {
	for text, want := range map[string]map[string]uint16{
		"v_mul_lo_u32 v0, v0, v0":                     {"mi100": 8, "mi210": 4, "mi300x": 4},
		"v_mad_u64_u32 v[0:1], vcc, v0, v0, v[0:1]":   {"mi300x": 4},
		"v_pk_fma_f32 v[0:1], v[0:1], v[0:1], v[0:1]": {"mi210": 4, "mi355x": 4},
		"v_exp_f32 v0, v0":                            {"mi300x": 16, "mi355x": 8},
		"v_permlane32_swap_b32 v0, v1":                {"mi355x": 8},
		"ds_read_b128 v[0:3], v0":                     {"mi300x": 4},
		"ds_bpermute_b32 v0, v0, v0":                  {"mi300x": 8},
		"ds_write_b32 v0, v0":                         {"mi210": 4, "mi300x": 8},
		"ds_write2_b32 v0, v0, v1":                    {"mi300x": 12},
		"ds_write_b128 v0, v[0:3]":                    {"mi355x": 20},
		"s_barrier":                                   {"vega64": 4, "mi300x": 8},
	} {
		for chip, hold := range want {
			if got := costOn(t, chip, text).Hold; got != hold {
				t.Errorf("%s on %s holds its wave for %d cycles, want %d", text, chip, got, hold)
			}
		}
	}
	for chip, want := range map[string]Flags{"mi210": 0, "mi300x": DelaysSALU | AwaitsMatrix} {
		got := costOn(t, chip, "v_cmp_eq_u32 vcc, 0, v0").Flags&DelaysSALU | costOn(t, chip, "v_pk_add_f32 v[0:1], v[0:1], v[0:1]").Flags&AwaitsMatrix
		if got != want {
			t.Errorf("%s has the flags %b, want %b", chip, got, want)
		}
	}
}

func TestFetchBlocksOfCDNA(t *testing.T) {
	m := modelOf(t, "mi355x")
	branch, long := parseFor(t, m, "s_cbranch_scc1 0"), parseFor(t, m, "v_pk_mul_f32 v[0:1], v[0:1], v[0:1]")
	scaled := parseFor(t, m, "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[8:15], a[0:3], v20, v21 op_sel_hi:[0,0,0]")
	for offset := uint32(0); offset < 64; offset += 4 {
		crosses := func(bytes uint32, cycles uint16) uint16 {
			if offset/32 != (offset+bytes-1)/32 {
				return cycles
			}
			return 0
		}
		at := Place{Offset: offset}
		got := []uint16{
			m.Cost(branch, at, Access{}).NotTaken, m.Cost(branch, Place{Offset: 128, Target: offset, TargetBytes: 8}, Access{}).Taken,
			m.Cost(branch, Place{Target: offset, TargetBytes: 4}, Access{}).Taken, m.Cost(long, at, Access{}).Fetch, m.Cost(scaled, at, Access{}).Fetch,
		}
		if want := []uint16{crosses(8, 16), 16 + crosses(8, 16), 16, crosses(8, 4), crosses(16, 4)}; !slices.Equal(got, want) {
			t.Errorf("at %d the delays are %v, want %v", offset, got, want)
		}
	}
}

// The phases are spelt out as their sources list them, and the banks counted dword by dword.
func TestLDSPhasesAgainstPlainCounting(t *testing.T) {
	adjacent := func(lanes int) (phases [][]int) {
		for first := 0; first < 32; first += lanes {
			phases = append(phases, []int{first, first + lanes - 1})
		}
		return phases
	}
	eights := [][]int{{0, 3, 20, 23}, {4, 7, 16, 19}, {8, 11, 28, 31}, {12, 15, 24, 27}}
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		chip, text           string
		dwords, align, banks int
		phases               [][]int // first and last lanes of each run, in the lower half
		pipe                 float32
	}{
		{"vega64", "ds_read_b32 v0, v0", 1, 1, 32, adjacent(32), 2},
		{"mi300x", "ds_read_b32 v0, v0", 1, 1, 32, adjacent(32), 2},
		{"mi300x", "ds_read_b64 v[0:1], v0", 2, 2, 32, adjacent(16), 4},
		{"mi300x", "ds_write_b128 v0, v[0:3]", 4, 4, 32, adjacent(8), 10},
		{"mi300x", "ds_read_b128 v[0:3], v0", 4, 4, 32, eights, 8},
		{"mi355x", "ds_read_b32 v0, v0", 1, 1, 32, adjacent(32), 2},
		{"mi355x", "ds_read_b64 v[0:1], v0", 2, 2, 64, adjacent(32), 2},
		{"mi355x", "ds_read_b64_tr_b16 v[0:1], v0", 2, 2, 64, adjacent(32), 2},
		{"mi355x", "ds_write_b64 v0, v[0:1]", 2, 2, 32, adjacent(16), 6},
		{"mi355x", "ds_read_b96 v[0:2], v0", 3, 4, 32, eights, 8},
		{"mi355x", "ds_read_b128 v[0:3], v0", 4, 4, 64, [][]int{{0, 3, 12, 15, 20, 27}, {4, 11, 16, 19, 28, 31}}, 4},
	} {
		m := modelOf(t, c.chip)
		in := parseFor(t, m, c.text)
		if pipe := m.Cost(in, Place{}, Access{Pattern: m.Pattern(in, strided(4*c.align))}).Pipe; pipe != c.pipe || m.Banks(in) != c.banks {
			t.Errorf("%s on %s takes %v cycles of %d banks with no conflict", c.text, c.chip, pipe, m.Banks(in))
		}
		for range 30 {
			lanes := lanesAt(func(int) int { return 4 * c.align * random.IntN(96) })
			lanes.Active = random.Uint64() | random.Uint64()
			total, worst := 0, 1
			for phase := range 2 * len(c.phases) {
				banks, deepest := map[int]map[int]bool{}, 0
				for run := range slices.Chunk(c.phases[phase/2], 2) {
					for lane := run[0] + phase%2*32; lane <= run[1]+phase%2*32; lane++ {
						for i := range c.dwords * int(lanes.Active>>lane&1) {
							dword := int(lanes.Address[lane])/4 + i
							if banks[dword%c.banks] == nil {
								banks[dword%c.banks] = map[int]bool{}
							}
							banks[dword%c.banks][dword] = true
							deepest = max(deepest, len(banks[dword%c.banks]))
						}
					}
				}
				total, worst = total+deepest, max(worst, deepest)
			}
			if p := m.Pattern(in, lanes); int(p.BankCycles) != total || int(p.Ways) != worst {
				t.Fatalf("%s on %s gives %+v, want %d cycles and %d ways", c.text, c.chip, p, total, worst)
			}
		}
	}
}

func TestAdjacentWideAccessesDoNotConflict(t *testing.T) {
	for _, chip := range []string{"hawaii", "vega64", "mi100", "mi355x"} {
		m := modelOf(t, chip)
		for _, text := range []string{"ds_read_b128 v[0:3], v0", "ds_read_b96 v[0:2], v0", "ds_write_b128 v0, v[0:3]"} {
			in := parseFor(t, m, text)
			if adjacent, apart := m.Pattern(in, strided(16)), m.Pattern(in, strided(32)); adjacent.Ways != 1 || apart.Ways != 2 {
				t.Errorf("%s on %s has %d and %d ways at strides of 16 and 32 bytes", text, chip, adjacent.Ways, apart.Ways)
			}
		}
	}
}

func TestVectorMemoryOfCDNA(t *testing.T) {
	fill := costOn(t, "mi355x", "global_load_lds_dwordx4 v0, s[0:1]")
	if busy := fill.Pressure(1); fill.Raises != [isa.NumCounters]uint8{isa.VMCnt: 1} || busy.Busy(LDS) != 8 || busy.Busy(VMEM) != 16 {
		t.Errorf("a load into LDS costs %+v", fill)
	}
	for _, c := range []struct {
		chip, policy string
		misses       bool
	}{{"mi300x", "", false}, {"mi300x", "sc0", false}, {"mi300x", "sc1", true}, {"mi355x", "nt", true}, {"mi210", "glc", true}} {
		cost, latency := costOn(t, c.chip, "global_load_dword v0, v0, s[0:1] "+c.policy), modelOf(t, c.chip).machine.Latency
		if (cost.L2 > 0) != c.misses || (int(cost.Latency) == latency.L2) != c.misses {
			t.Errorf("%q on %s costs %+v", c.policy, c.chip, cost)
		}
	}
}
