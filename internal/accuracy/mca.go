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
	"os/exec"
	"strings"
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

// mcaFigures are llvm-mca's two answers, in the published unit.
type mcaFigures struct {
	simulated  float64 // from Total Cycles: a SIMD runs its waves one after another
	throughput float64 // from Block RThroughput: other waves hide every stall
}

// A stretch is a run of instructions that execute equally often.
type stretch struct {
	lines []string
	runs  float64
}

func (p *prediction) stretches() []stretch {
	var all []stretch
	for _, row := range p.result.Regions[0].Rows {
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

func (p *prediction) askMCA(ctx context.Context, program string) (f mcaFigures, err error) {
	var simulated, throughput float64
	for _, s := range p.stretches() {
		summary, err := runMCA(ctx, program, p.machine.Processor, s.lines)
		if err != nil {
			return f, err
		}
		simulated += s.runs * summary.TotalCycles / summary.Iterations
		throughput += s.runs * summary.BlockRThroughput
	}
	if f.simulated, err = p.figureOfTurns(simulated); err != nil {
		return f, err
	}
	if f.throughput, err = p.figureOfTurns(throughput); err != nil || p.bare == nil {
		return f, err
	}
	loop, err := p.bare.askMCA(ctx, program)
	return mcaFigures{f.simulated - loop.simulated, f.throughput - loop.throughput}, err
}

type mcaSummary struct{ TotalCycles, Iterations, Instructions, BlockRThroughput float64 }

func runMCA(ctx context.Context, program, processor string, lines []string) (*mcaSummary, error) {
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

// figureOfTurns gives the published unit's figure if a SIMD spends so many turns on each wave.
func (p *prediction) figureOfTurns(turns float64) (float64, error) {
	m, d := p.machine, p.result.Dispatch
	groups := float64(d.Groups[0] * d.Groups[1] * d.Groups[2])
	unitWaves := math.Ceil(groups/float64(m.Chip.ComputeUnits)) * d.Waves / groups
	cycles := math.Ceil(unitWaves/float64(m.Unit.SIMDs)) * turns * float64(m.Unit.TurnCycles)
	return p.figureOfTime(cycles / m.Chip.ClockMHz)
}
