package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/machines"
)

// mostProbes is how many more values of one machine's figure a sweep tries, to
// find where the bottlenecks change.
const mostProbes = 48

// Sweep analyzes each subject with each value of one machine figure. Between two
// values that give different bottlenecks, it searches for the place of the change.
func Sweep(ctx context.Context, subjects []Subject, key string, values []string) (*Comparison, error) {
	if len(values) == 0 {
		return nil, errors.New("a sweep needs a value")
	}
	key = strings.ToLower(strings.TrimSpace(key))
	var variants []Subject
	for _, s := range subjects {
		for _, value := range values {
			m, err := s.Machine.Set(key, value)
			if err != nil {
				return nil, fmt.Errorf("cannot sweep %w", err)
			}
			figure, _ := m.Figure(key)
			label := key + "=" + figure.Value
			if len(subjects) > 1 {
				label = s.label() + " " + label
			}
			variant := s
			variant.Label, variant.Machine = label, m
			variants = append(variants, variant)
		}
	}
	results, err := analyzeAll(ctx, variants)
	if err != nil {
		return nil, err
	}
	c, origins := lineUp(variants, results)
	for i := range subjects {
		search := &search{subject: &subjects[i], key: key}
		for v := i * len(values); v < (i+1)*len(values); v++ {
			search.add(variants[v].Machine, results[v])
		}
		own, _ := subjects[i].Machine.Figure(key)
		if err := search.try(ctx, subjects[i].Machine); err != nil {
			return nil, err
		}
		for _, t := range c.Tables {
			id := origins[t.Entries[0]].id
			if _, ok := search.points[0].verdicts[id]; ok {
				search.narrow(ctx, id)
				t.Sweeps = append(t.Sweeps, search.verdicts(id, own))
			}
		}
	}
	return c, ctx.Err()
}

// A point is one value of the figure, with the headline of each kernel.
type point struct {
	text     string
	value    float64 // 0 and 1 for a switch
	verdicts map[kernelID]Span
}

// A search holds the values tried on one machine, in rising order.
type search struct {
	subject *Subject
	key     string
	points  []point
	probes  int
}

// find returns a machine's value of the figure, and its place among the points.
func (s *search) find(m *machines.Machine) (p point, at int, known bool) {
	figure, _ := m.Figure(s.key)
	p.text = figure.Value
	if p.value, _ = strconv.ParseFloat(p.text, 64); p.text == "true" {
		p.value = 1
	}
	at, known = slices.BinarySearchFunc(s.points, p.value, func(p point, value float64) int { return cmp.Compare(p.value, value) })
	return p, at, known
}

func (s *search) add(m *machines.Machine, result *analysis.Result) {
	p, at, known := s.find(m)
	if known {
		return
	}
	p.verdicts = map[kernelID]Span{}
	for i, id := range identify(result.Kernels) {
		r := result.Kernels[i].Headline()
		p.verdicts[id] = Span{p.text, p.text, r.Bottleneck, r.Throughput, r.Throughput, r.Method == analysis.Bounded, r.AtLeast}
	}
	s.points = slices.Insert(s.points, at, p)
}

func (s *search) try(ctx context.Context, m *machines.Machine) error {
	if _, _, known := s.find(m); known {
		return nil
	}
	opts := s.subject.Options
	opts.Detail = analysis.FiguresOnly
	result, err := analysis.Analyze(ctx, s.subject.Module, m, opts)
	if err == nil {
		s.add(m, result)
	}
	return err
}

// narrow halves each gap in which the kernel's bottleneck changes.
func (s *search) narrow(ctx context.Context, id kernelID) {
	for i := 0; i+1 < len(s.points) && s.probes < mostProbes; {
		low, high := s.points[i], s.points[i+1]
		if low.verdicts[id].Bottleneck != high.verdicts[id].Bottleneck {
			if m := s.between(low.value, high.value); m != nil && s.try(ctx, m) == nil {
				s.probes++
				continue
			}
		}
		i++
	}
}

// between returns a machine whose figure is near the middle of two values, or nil.
// It tries rounder values where the figure takes only multiples or powers of two.
func (s *search) between(low, high float64) *machines.Machine {
	middle := (low + high) / 2
	var candidates []float64
	for step := 1.0; step <= high; step *= 2 {
		candidates = append(candidates, math.Round(middle/step)*step)
	}
	if high <= 1 { // a share
		candidates = append(candidates, math.Round(middle*100)/100)
	}
	for _, value := range candidates {
		if value <= low || value >= high {
			continue
		}
		if m, err := s.subject.Machine.Set(s.key, words.Exact(value)); err == nil {
			return m
		}
	}
	return nil
}

func (s *search) verdicts(id kernelID, own machines.Figure) Verdicts {
	v := Verdicts{Machine: s.subject.label(), Key: s.key, Unit: own.Unit, Own: own.Value}
	for _, p := range s.points {
		span, last := p.verdicts[id], len(v.Spans)-1
		if last >= 0 && v.Spans[last].Bottleneck == span.Bottleneck {
			v.Spans[last].To, v.Spans[last].ToCycles = span.To, span.ToCycles
			v.Spans[last].Estimated = v.Spans[last].Estimated || span.Estimated
		} else {
			v.Spans = append(v.Spans, span)
		}
		if p.text == own.Value {
			v.OwnSpan = len(v.Spans) - 1
		}
	}
	return v
}
