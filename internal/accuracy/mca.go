package main

// llvm-mca repeats a straight run of instructions on one wave. It follows no branch
// and knows no dispatch, so it gets each stretch of the kernel on its own,
// and its answers are weighted by how often gcnca finds each stretch to run. Its cycle
// is one issue turn. The busiest compute unit's waves are then shared among its SIMDs.

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// findMCA returns the path of llvm-mca, or "". Version 19 comes last, since it crashes on
// some buffer loads.
func findMCA() string {
	for _, name := range []string{"llvm-mca-22", "llvm-mca", "llvm-mca-19"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// mcaFigures are llvm-mca's two answers.
type mcaFigures struct {
	simulated  float64 // from Total Cycles: a SIMD runs its waves one after another
	throughput float64 // from Block RThroughput: other waves hide every stall
}

// A stretch is a run of instructions that execute equally often.
type stretch struct {
	lines []string
	runs  float64
}

func stretchesOf(r *analysis.Region) []stretch {
	var all []stretch
	for _, row := range r.Rows {
		if row.Executions == 0 {
			continue
		}
		if len(all) == 0 || row.Executions != all[len(all)-1].runs {
			all = append(all, stretch{runs: row.Executions})
		}
		last := &all[len(all)-1]
		last.lines = append(last.lines, row.Text)
	}
	return all
}

// mcaCycles gives llvm-mca's two answers for one wave's pass of a region, in cycles.
func mcaCycles(ctx context.Context, program string, m *machines.Machine, r *analysis.Region) (f mcaFigures, err error) {
	for _, s := range stretchesOf(r) {
		summary, err := runMCA(ctx, program, m.Processor, s.lines)
		if err != nil {
			return f, err
		}
		turns := s.runs * float64(m.Unit.TurnCycles)
		f.simulated += turns * summary.TotalCycles / summary.Iterations
		f.throughput += turns * summary.BlockRThroughput
	}
	return f, nil
}

// dispatchTime gives the microseconds of a dispatch if a SIMD spends so many cycles on each wave.
func dispatchTime(m *machines.Machine, d *analysis.Dispatch, cycles float64) float64 {
	groups := float64(d.Groups[0] * d.Groups[1] * d.Groups[2])
	unitWaves := math.Ceil(groups/float64(m.Chip.ComputeUnits)) * d.Waves / groups
	return math.Ceil(unitWaves/float64(m.Unit.SIMDs)) * cycles / m.Chip.ClockMHz
}

func (p *prediction) askMCA(ctx context.Context, program string) (f mcaFigures, err error) {
	cycles, err := mcaCycles(ctx, program, p.machine, p.result.Regions[0])
	if err != nil {
		return f, err
	}
	if f.simulated, err = p.figureOfTime(dispatchTime(p.machine, p.result.Dispatch, cycles.simulated)); err != nil {
		return f, err
	}
	if f.throughput, err = p.figureOfTime(dispatchTime(p.machine, p.result.Dispatch, cycles.throughput)); err != nil || p.bare == nil {
		return f, err
	}
	loop, err := p.bare.askMCA(ctx, program)
	return mcaFigures{f.simulated - loop.simulated, f.throughput - loop.throughput}, err
}

type mcaSummary struct{ TotalCycles, Iterations, Instructions, BlockRThroughput float64 }

// mcaPatience is how long llvm-mca may take for one stretch. On some it never ends.
const mcaPatience = 20 * time.Second

func runMCA(ctx context.Context, program, processor string, lines []string) (*mcaSummary, error) {
	ctx, cancel := context.WithTimeout(ctx, mcaPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "-mtriple=amdgcn", "-mcpu="+processor,
		"-json", "-instruction-info=false", "-resource-pressure=false")
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(lines, "\n")+"\n"), &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", program, err, complaints.String())
	}
	var answer struct {
		CodeRegions [1]struct{ SummaryView mcaSummary }
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return nil, fmt.Errorf("reading the output of %s: %w", program, err)
	}
	// Some versions go on after a line that they cannot read.
	summary := &answer.CodeRegions[0].SummaryView
	if summary.Iterations == 0 || summary.Instructions != summary.Iterations*float64(len(lines)) {
		return nil, fmt.Errorf("%s left out some of %d instructions: %s", program, len(lines), complaints.String())
	}
	return summary, nil
}

// askIfThere is mcaCycles with NaN for no answer, whose cause goes to standard error.
func askIfThere(ctx context.Context, program, name string, m *machines.Machine, r *analysis.Region) mcaFigures {
	if program != "" {
		f, err := mcaCycles(ctx, program, m, r)
		if err == nil {
			return f
		}
		cause, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintf(os.Stderr, "accuracy: %s: %s\n", name, cause)
	}
	return mcaFigures{math.NaN(), math.NaN()}
}

// spellOut gives the rows of a whole kernel LLVM's spelling, in place of an author's symbols and dialect.
func spellOut(rows []analysis.Row, k *kernel.Kernel) {
	for i := range rows {
		rows[i].Text = k.Code[i].String()
	}
}
