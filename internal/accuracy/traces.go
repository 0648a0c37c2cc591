package main

// The traces are other people's rocprofv3 thread traces. A folder holds each under its name,
// and an index.tsv with the figures that were measured in it.

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A traceRow is a trace's hottest loop, or its whole wave.
type traceRow struct {
	path, name, board string
	isLoop            bool
	waves             int
	cycles            float64 // of a SIMD, for a trip or a wave
}

func traceRows(folder string) (all []*traceRow, err error) {
	index := filepath.Join(folder, "index.tsv")
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma, reader.LazyQuotes = '\t', true
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", index, err)
	}
	if len(records) < 2 {
		return nil, fmt.Errorf("%s lists no trace", index)
	}
	for line, record := range records[1:] {
		field := func(name string) string {
			if at := slices.Index(records[0], name); at >= 0 {
				return record[at]
			}
			return ""
		}
		r := &traceRow{path: filepath.Join(folder, field("name")), name: field("name"), board: field("chip"), isLoop: field("kind") == "loop"}
		for _, board := range []string{"MI325X", "MI350X"} {
			if strings.Contains(field("chip_known_by"), board) {
				r.board = strings.ToLower(board)
			}
		}
		if r.waves, err = strconv.Atoi(field("waves_per_simd")); err == nil {
			r.cycles, err = strconv.ParseFloat(field("simd_cycles"), 64)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", index, line+2, err)
		}
		all = append(all, r)
	}
	return all, nil
}

// analyze does what gcnca analyze does with the trace, its board and its waves.
func (r *traceRow) analyze(ctx context.Context, set ...string) (*analysis.Region, *machines.Machine, error) {
	var p driver.Pipeline
	in, m, err := p.OpenOn(ctx, r.path, driver.Source{}, driver.MachineChoice{ASIC: r.board, Sets: set})
	if err != nil {
		return nil, nil, err
	}
	result, err := in.Analyze(ctx, m, analysis.Options{Waves: r.waves, Memory: model.Auto, Detail: analysis.FiguresOnly})
	if err != nil {
		return nil, nil, err
	}
	k := result.Kernels[0]
	if hot := k.HotLoop(); r.isLoop && hot != nil {
		return hot, m, nil
	}
	return k.Regions[0], m, nil
}

func (r *traceRow) kind() string {
	if r.isLoop {
		return "loops"
	}
	return "waves"
}

func traceRowsTable(ctx context.Context, rows []*traceRow) (string, error) {
	table := [][]string{{"Trace", "Kind", "Waves", "Measured", "Predicted", "Error", "Bottleneck"}}
	for _, r := range rows {
		region, _, err := r.analyze(ctx)
		if err != nil {
			return "", err
		}
		table = append(table, []string{
			r.name, r.kind(), strconv.Itoa(r.waves), digits(r.cycles), digits(region.Throughput), percent(errorOf(region.Throughput, r.cycles)), region.Bottleneck,
		})
	}
	return markdown(table), nil
}

// untraced undoes the two mechanisms that were sized with the traces' loops in view.
var untraced = []string{"latency.crowding=0", "vmem.tag_banks=1"}

// traceSummary scores each kind of trace. With mca empty, llvm-mca gives no answers.
func traceSummary(ctx context.Context, rows []*traceRow, mca string) (string, error) {
	var scores []score
	for _, r := range rows {
		region, m, err := r.analyze(ctx)
		if err != nil {
			return "", err
		}
		plain, _, err := r.analyze(ctx, untraced...)
		if err != nil {
			return "", err
		}
		busiest := 0.0
		for port := range region.Ports.All() {
			busiest = max(busiest, port.Cycles)
		}
		s, f := score{group: r.kind() + ", " + m.Arch.String()}, askIfThere(ctx, mca, r.name, m, region)
		for _, cycles := range []float64{region.Throughput, plain.Throughput, busiest, f.simulated, f.throughput} {
			s.errors = append(s.errors, errorOf(cycles, r.cycles))
		}
		scores = append(scores, s, score{r.kind(), s.errors})
	}
	slices.SortStableFunc(scores, func(a, b score) int { return cmp.Compare(a.group, b.group) })
	return scoreTable(scores, "", "Traces", "Rows", "gcnca", "Two figures left out", "Busiest port", "llvm-mca, one wave", "llvm-mca, no stall"), nil
}

func writeTraces(ctx context.Context, folder string, summary bool) error {
	rows, err := traceRows(folder)
	if err != nil {
		return err
	}
	var text string
	if summary {
		text, err = traceSummary(ctx, rows, findMCA())
	} else {
		text, err = traceRowsTable(ctx, rows)
	}
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}
