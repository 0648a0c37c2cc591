package main

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/machines"
)

func TestTimedRowsAreThePublishedOnes(t *testing.T) {
	ours := map[string]*timedRow{}
	for _, r := range must(timedRows()) {
		if must(r.args()); !r.heldOut() {
			ours[r.ID] = r
		}
	}
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(testenv.Shared(t, "timed-kernels.tsv"))))), "\n")
	for _, line := range lines[1:] {
		fields := map[string]string{}
		for i, name := range strings.Split(lines[0], "\t") {
			fields[name] = strings.Split(line, "\t")[i]
		}
		r := ours[fields["id"]]
		if r == nil {
			t.Fatalf("%s is missing", fields["id"])
		}
		board := must(machines.Load(r.Board))
		if r.Microseconds != must(strconv.ParseFloat(fields["measured_us"], 64)) || r.Grade != fields["grade"] || strconv.Itoa(board.Chip.ComputeUnits) != fields["cus"] {
			t.Errorf("%s is not as published: %+v", r.ID, r)
		}
	}
	if len(ours) != len(lines)-1 {
		t.Errorf("%d rows stand for %d", len(ours), len(lines)-1)
	}
}

func TestFitFindsALaunchCost(t *testing.T) {
	if f := fitLaunch([]float64{3, 40, 900}, []float64{10.5, 47.5, 907.5}); f.launch != 7.5 {
		t.Errorf("got %+v, want a launch of 7.5", f)
	}
}

func TestSpreadCountsMissingAnswers(t *testing.T) {
	if got := spreadText([]float64{-10, math.NaN(), 0, 20}); got != "10, 18 (of 3)" {
		t.Errorf("got %q", got)
	}
}
