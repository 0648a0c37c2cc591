package main

// A board with enough timed rows gets a launch cost of its own, and a sustained clock if its
// family asks for one. Nothing else is fitted to the timed kernels.

import (
	"context"
	"fmt"
	"math"

	"github.com/gcnca/gcnca/machines"
)

const leastFittedRows = 4

// unfittedFigures are those of a board that has no rows, such as the default one.
func unfittedFigures() ([]string, error) {
	m, err := machines.Load(machines.Default)
	if err != nil {
		return nil, err
	}
	return []string{fmt.Sprint("chip.launch_us=", m.Chip.LaunchMicroseconds), fmt.Sprint("chip.sustained_clock=", m.Chip.SustainedClock)}, nil
}

// A fit is a board's two figures, and the sum of squares of the logarithms of its rows' ratios.
type fit struct{ launch, clock, misfit float64 }

// fitLaunch finds the launch cost to add to some times.
func fitLaunch(predicted, measured []float64) fit {
	best := fit{misfit: math.Inf(1)}
	for halves := range 100 {
		f := fit{launch: float64(halves) / 2}
		for i, time := range predicted {
			ratio := math.Log((time + f.launch) / measured[i])
			f.misfit += ratio * ratio
		}
		if f.misfit < best.misfit {
			best = f
		}
	}
	return best
}

func fitBoard(ctx context.Context, cases []*timedCase) (fit, error) {
	best, lowest := fit{misfit: math.Inf(1)}, 100
	if cases[0].family.FitClock {
		lowest = 60
	}
	for percent := 100; percent >= lowest; percent -= 2 {
		var predicted, measured []float64
		clock := float64(percent) / 100
		for _, c := range cases {
			k, _, err := c.analyze(ctx, "chip.launch_us=0", fmt.Sprint("chip.sustained_clock=", clock))
			if err != nil {
				return best, fmt.Errorf("%s: %w", c.ID, err)
			}
			predicted, measured = append(predicted, k.Expected.Microseconds), append(measured, c.Microseconds)
		}
		if f := fitLaunch(predicted, measured); f.misfit < best.misfit {
			best, best.clock = f, clock
		}
	}
	return best, nil
}

func fitTable(ctx context.Context, cases []*timedCase) (string, error) {
	table := [][]string{{"Board", "Rows", "chip.launch_us", "chip.sustained_clock"}}
	var boards []string
	byBoard := map[string][]*timedCase{}
	for _, c := range cases {
		if !c.scored() {
			continue
		}
		if byBoard[c.Board] == nil {
			boards = append(boards, c.Board)
		}
		byBoard[c.Board] = append(byBoard[c.Board], c)
	}
	for _, board := range boards {
		own := byBoard[board]
		if len(own) < leastFittedRows {
			continue
		}
		f, err := fitBoard(ctx, own)
		if err != nil {
			return "", err
		}
		table = append(table, []string{board, fmt.Sprint(len(own)), fmt.Sprint(f.launch), fmt.Sprint(f.clock)})
	}
	return markdown(table), nil
}
