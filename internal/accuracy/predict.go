package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// A prediction is gcnca's answer for a measurement.
type prediction struct {
	*measurement
	machine *machines.Machine
	result  *analysis.Kernel
	scale   float64     // from the suite's reference, or 1
	bare    *prediction // of the loop alone, in a net suite
	value   float64     // in the published unit
}

// errorOf is how far a figure lies above the published one, in percent.
func (m *measurement) errorOf(figure float64) float64 { return errorOf(figure, m.Published) }

// lastLevel is the memory of a latency row that --memory cannot name. It is timed as DRAM with that cache's latency.
const lastLevel = "llc"

// level gives the value of --memory.
func (m *measurement) level() string {
	if m.Memory == lastLevel {
		return "dram"
	}
	return cmp.Or(m.Memory, "l1")
}

// overrides gives the values of --set.
func (m *measurement) overrides() ([]string, error) {
	if m.Memory == lastLevel {
		return append(slices.Clone(m.suite.Set), fmt.Sprint("latency.dram=", m.LastLevelLatency())), nil
	}
	if m.Format == "" {
		return m.suite.Set, nil
	}
	key := "assume.element_bytes"
	if m.Template == "image" {
		key = "assume.texel_bytes"
	}
	format, err := analysis.ParseLoad(m.Format)
	return append(slices.Clone(m.suite.Set), fmt.Sprintf("%s=%d", key, format.TexelBytes)), err
}

func predictAll(ctx context.Context) ([]*prediction, error) {
	rows, err := measurements()
	if err != nil {
		return nil, err
	}
	all := make([]*prediction, len(rows))
	for i, m := range rows {
		if all[i], err = m.predict(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", m.ID, err)
		}
	}
	return all, nil
}

// predict does what gcnca analyze does with the measurement's flags.
func (m *measurement) predict(ctx context.Context) (*prediction, error) {
	code, err := m.code()
	if err != nil {
		return nil, err
	}
	return m.predictFrom(ctx, code, 0)
}

// predictFrom takes the code, and the value of --waves, from its caller.
func (m *measurement) predictFrom(ctx context.Context, code []byte, waves int) (*prediction, error) {
	s := m.suite
	module, err := load.Bytes(m.ID+".s", code, load.Options{Archs: isa.ArchSetOf(s.board.Arch)})
	if err != nil {
		return nil, err
	}
	set, err := m.overrides()
	if err != nil {
		return nil, err
	}
	board, err := s.board.SetAll(set...)
	if err != nil {
		return nil, err
	}
	level, err := analysis.ParseLevel(m.level())
	if err != nil {
		return nil, err
	}
	result, err := analysis.Analyze(ctx, module, board, analysis.Options{
		Kernel: m.Kernel, Memory: level, Groups: s.Groups, Trips: s.Trips, Waves: waves,
		Resources: occupancy.Overrides{GroupShape: m.GroupSize, LDSBytes: s.LDS},
	})
	if err != nil {
		return nil, err
	}
	p := &prediction{measurement: m, machine: board, result: result.Kernels[0], scale: 1}
	if s.Reference != nil && m != s.Reference {
		if s.scale == 0 {
			reference, err := s.Reference.predict(ctx)
			if err != nil {
				return nil, err
			}
			s.scale = reference.Published / reference.value
		}
		p.scale = s.scale
	}
	microseconds := p.result.Dispatch.Microseconds
	if s.Net && !m.Bare {
		loop := *m
		loop.Bare = true
		if p.bare, err = loop.predict(ctx); err != nil {
			return nil, err
		}
		microseconds -= p.bare.result.Dispatch.Microseconds
	}
	p.value, err = p.figureOfTime(microseconds)
	return p, err
}

// figureOfTime gives the published unit's figure if the dispatch takes so long.
func (p *prediction) figureOfTime(microseconds float64) (float64, error) {
	figure, err := p.figure(microseconds, p.machine.Chip.ClockMHz, p.result.Resources.GroupSize)
	return p.scale * figure, err
}

// flags gives the flags with which gcnca analyze repeats the prediction.
func (p *prediction) flags() string {
	s := p.suite
	words := []string{"--asic", s.Board, "--groups", shapeText(s.Groups)}
	set, _ := p.overrides() // predict has checked them
	for _, assignment := range set {
		words = append(words, "--set", assignment)
	}
	if p.Kernel != "" {
		words = append(words, "--kernel", p.Kernel)
	}
	if p.Memory != "" {
		words = append(words, "--memory", p.level())
	}
	if p.GroupSize != [3]int{} {
		words = append(words, "--group-size", shapeText(p.GroupSize))
	}
	if s.LDS != nil {
		words = append(words, "--lds", fmt.Sprint(*s.LDS))
	}
	return strings.Join(append(words, repeatedFlag("--trips", s.Trips)...), " ")
}

func shapeText(box [3]int) string { return fmt.Sprintf("%d,%d,%d", box[0], box[1], box[2]) }

func repeatedFlag[K cmp.Ordered, V string | float64](flag string, values map[K]V) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		words = append(words, flag, fmt.Sprint(key, "=", values[key]))
	}
	return words
}
