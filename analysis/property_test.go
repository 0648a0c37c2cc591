package analysis_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

const everything = analysis.WithRows | analysis.WithGraphs | analysis.WithRuler | analysis.WithTimeline

// checkSums holds a result to what must be true of any code.
func checkSums(t *testing.T, result *analysis.Result) {
	t.Helper()
	if _, err := json.Marshal(result); err != nil {
		t.Fatalf("a figure is not finite: %v", err)
	}
	for _, k := range result.Kernels {
		for _, r := range k.Regions {
			var reasons, rows float64
			for _, share := range r.Time {
				reasons += share.Cycles
			}
			for _, row := range r.Rows {
				rows += row.Executions*float64(row.Issue) + row.Stall
				if row.Exposed < 0 || row.Exposed > row.Stall {
					t.Errorf("%s line %d: %v of %v cycles are exposed", k.File, row.Line, row.Exposed, row.Stall)
				}
			}
			if !within(reasons, r.Latency, 0.002) || !within(rows, r.Latency, 0.002) {
				t.Errorf("%s %s: the latency is %v, its reasons add up to %v and its rows to %v", k.File, r.Name, r.Latency, reasons, rows)
			}
			if r.Throughput < 0.99*r.Bounds[0].Cycles-0.02 || r.Shortest > r.Latency {
				t.Errorf("%s %s: throughput %v against %v; latency %v against the shortest %v", k.File, r.Name, r.Throughput, r.Bounds[0], r.Latency, r.Shortest)
			}
		}
	}
}

func TestSharedKernelsAddUp(t *testing.T) {
	m := machine(t, "pitcairn")
	for _, file := range testenv.SharedGlob(t, "kernels/*/*.s") {
		if !testing.Short() || !strings.Contains(file, "sort_") {
			checkSums(t, run(t, loadFile(t, file), m, analysis.Options{Detail: analysis.WithRows}))
		}
	}
}

func TestOneMoreWaveIsNeverMuchSlower(t *testing.T) {
	m := machine(t, "pitcairn")
	for _, file := range testenv.SharedGlob(t, "kernels/*/hsa-pitcairn-O2.s") {
		if strings.Contains(file, "sort_unrolled") && testing.Short() {
			continue
		}
		module := loadFile(t, file)
		var fewer *analysis.Result
		for waves := 1; waves <= 10; waves++ {
			more := run(t, module, m, analysis.Options{Waves: waves, Detail: analysis.FiguresOnly})
			for k := 0; fewer != nil && k < len(more.Kernels); k++ {
				for i, r := range more.Kernels[k].Regions {
					if was := fewer.Kernels[k].Regions[i].Throughput; r.Throughput > 1.05*was {
						t.Errorf("%s %s: %v cycles with %d waves, and %v with one fewer", file, r.Name, r.Throughput, waves, was)
					}
				}
			}
			fewer = more
		}
	}
}

func TestBankConflictsOfTheTransposes(t *testing.T) {
	for kernel, ways := range map[string]int{"transpose_conflicts": 32, "transpose_padded": 1} {
		for _, file := range testenv.SharedGlob(t, filepath.Join("kernels", kernel, "hsa-*.s")) {
			k := run(t, loadFile(t, file), machine(t, "pitcairn"), analysis.Options{}).Kernels[0]
			worst := 0
			for _, a := range k.Accesses {
				worst = max(worst, a.ConflictWays)
			}
			if worst != ways || (diagnostic(k, "bank-conflict") != nil) != (ways > 1) {
				t.Errorf("%s: %d ways, with %v", file, worst, k.Diagnostics)
			}
		}
	}
}

var randomLines = []string{
	"v_add_f32 v%d, v%d, v%d", "v_add_f32 v%d, v%d, v%d", "v_mul_lo_u32 v%d, v%d, v%d", "v_add_i32 v%d, vcc, v%d, v%d",
	"s_add_u32 s1%d, s1%d, s1%d", "ds_read_b32 v%d, v%d offset:%d0", "ds_write_b32 v%d, v%d offset:%d0",
	"buffer_load_dword v%d, v%d, s[0:3], %d offen", "buffer_store_dword v%d, v%d, s[0:3], %d offen",
	"s_load_dword s1%d, s[4:5], %d%d", "s_waitcnt vmcnt(%d) lgkmcnt(%d) ; %d", "s_waitcnt vmcnt(0) lgkmcnt(0) ; %d%d%d",
}

func randomBlock(rng *rand.Rand) string {
	var text strings.Builder
	for range 1 + rng.IntN(8) {
		fmt.Fprintf(&text, randomLines[rng.IntN(len(randomLines))]+"\n", 1+rng.IntN(7), 1+rng.IntN(7), 1+rng.IntN(7))
	}
	return text.String()
}

// A loop's figures come from a few trips. Unrolled with a branch to the next
// copy in place of the back edge, the same instructions are all scheduled.
func TestShortenedLoopAgainstItsUnrolling(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	m := smoothMachine(t)
	const trips = 1500
	for range testenv.Trials(20) {
		before, body := randomBlock(rng), randomBlock(rng)+randomBlock(rng)
		// Addresses that the loop changes would be known in the first copy only.
		before = "ds_read2_b64 v[0:3], v0\nds_read2_b64 v[4:7], v0\n" + before
		rolled := fmt.Sprintf("%stop: ; GCNCA-TRIPS %d\n%ss_cbranch_vccz top\ns_endpgm\n", before, trips, body)
		unrolled := before
		for trip := range trips - 1 {
			unrolled += fmt.Sprintf("%ss_branch l%d\nl%d:\n", body, trip, trip)
		}
		unrolled += body + "s_nop 0\ns_endpgm\n"
		opts := analysis.Options{Waves: 1 + rng.IntN(4), Detail: analysis.FiguresOnly}
		got, want := analyze(t, rolled, m, opts).Regions[0], analyze(t, unrolled, m, opts).Regions[0]
		if !within(got.Latency, want.Latency, 0.01) || !within(got.Throughput, want.Throughput, 0.1) {
			t.Errorf("latency %v and throughput %v; unrolled, %v and %v\n%s", got.Latency, got.Throughput, want.Latency, want.Throughput, rolled)
		}
	}
}

func TestRenamingRegistersChangesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	m := machine(t, "pitcairn")
	register := regexp.MustCompile(`\b(v|s1)([1-7])\b`)
	for range testenv.Trials(30) {
		listing := "v_mov_b32 v8, s18\n" + randomBlock(rng) + "top:\n" + randomBlock(rng) + "s_cbranch_vccz top\n" + randomBlock(rng)
		// A wave starts with values in v1 and v2, so each name gets one first.
		listing = regexp.MustCompile(`.`).ReplaceAllString("1234567", "v_mov_b32 v${0}, v8\n") + listing
		order := rng.Perm(7)
		renamed := register.ReplaceAllStringFunc(listing, func(name string) string {
			return name[:len(name)-1] + strconv.Itoa(1+order[name[len(name)-1]-'1'])
		})
		a, b := analyze(t, listing, m, analysis.Options{}), analyze(t, renamed, m, analysis.Options{})
		for i, r := range a.Regions {
			if other := b.Regions[i]; r.Latency != other.Latency || r.Throughput != other.Throughput || r.Ports != other.Ports {
				t.Fatalf("%v and %v cycles become %v and %v:\n%s", r.Latency, r.Throughput, other.Latency, other.Throughput, listing)
			}
		}
	}
}

func TestSameInputGivesSameBytes(t *testing.T) {
	files, _ := filepath.Glob("../testdata/examples/*.s")
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	for _, file := range files {
		var outputs [2][]byte
		for i := range outputs {
			outputs[i], _ = json.Marshal(run(t, loadFile(t, file), machine(t, "tahiti"), analysis.Options{Detail: everything}))
		}
		if len(outputs[0]) == 0 || !bytes.Equal(outputs[0], outputs[1]) {
			t.Errorf("%s gives two results", file)
		}
	}
}

func TestCancelledAnalysisStops(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := analysis.Analyze(ctx, parse(t, "s_endpgm"), machine(t, "pitcairn"), analysis.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// decodable keeps the instructions that random bytes hold. Every few, it adds a
// branch or a wait, which random words seldom are.
func decodable(data []byte) (code []byte) {
	var insts []isa.Inst
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint32(data)
		switch word % 8 {
		case 0:
			word = 0xBF820000 + uint32(data[1]%8)<<16
		case 1:
			word = 0xBF8C0000 + word>>16&0x0F73
		}
		if in, err := isa.Decode(append(binary.LittleEndian.AppendUint32(nil, word), data[4:8]...)); err == nil {
			if in.Op.Has(isa.Branch) {
				in.Imm = int32(data[2])
			}
			insts = append(insts, in)
		}
	}
	offsets := make([]int, len(insts)+1)
	for i := range insts {
		offsets[i+1] = offsets[i] + insts[i].Size()
	}
	for i, in := range insts {
		if in.Op.Has(isa.Branch) {
			in.SetBranchDelta(offsets[int(in.Imm)%len(insts)] - offsets[i])
		}
		if longer, err := isa.Encode(code, &in); err == nil {
			code = longer
		}
	}
	return code
}

func analyzeRandomCode(t *testing.T, data []byte, m *machines.Machine) (analyzed bool) {
	module, err := load.Bytes("random.bin", decodable(data), load.Options{Raw: true})
	if err != nil {
		return false
	}
	opts := analysis.Options{Detail: everything, Lenient: true, Groups: [3]int{33}, Branches: map[int]float64{}}
	opts.Ranges = []string{fmt.Sprintf("%d:%d", data[0]%16, data[1]%64)}
	for _, b := range data[:4] {
		opts.Branches[int(b%64)] = float64(b/64) / 3
	}
	result, err := analysis.Analyze(context.Background(), module, m, opts)
	if err == nil {
		checkSums(t, result)
	}
	return err == nil
}

func TestRandomCodeAddsUp(t *testing.T) {
	source := rand.NewChaCha8([32]byte{9})
	m := machine(t, "pitcairn")
	analyzed := 0
	for trial := range testenv.Trials(300) {
		data := make([]byte, 16+8*(trial%80))
		_, _ = source.Read(data)
		if analyzeRandomCode(t, data, m) {
			analyzed++
		}
		if t.Failed() {
			t.Fatalf("trial %d", trial)
		}
	}
	if analyzed < testenv.Trials(100) {
		t.Errorf("only %d programs were analyzed", analyzed)
	}
}

func FuzzAnalyze(f *testing.F) {
	source := rand.NewChaCha8([32]byte{10})
	for size := 64; size <= 512; size *= 2 {
		data := make([]byte, size)
		_, _ = source.Read(data)
		f.Add(data)
	}
	m := machine(f, "pitcairn")
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= 8 && len(data) <= 2048 {
			analyzeRandomCode(t, data, m)
		}
	})
}
