package crosscheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
)

// A check is one kind of comparison.
type check uint8

const (
	runCheck check = iota
	dependenciesCheck
	livenessCheck
	inFlightCheck
	waitsCheck
	allocationCheck
	tripsCheck
	branchesCheck
	conflictsCheck
	coalescingCheck
	timingCheck
	portsCheck
	cachesCheck
	numChecks
)

func (c check) String() string {
	return [numChecks]string{
		"run", "dependencies", "liveness", "in-flight", "waits", "allocation", "trips", "branches", "bank-conflicts", "coalescing", "timing", "ports", "caches",
	}[c]
}

// maxFindings is how many failures, and how many notes, one check keeps.
const maxFindings = 100

// noWave is the wave of a finding that concerns the whole run.
const noWave = -1

// A Finding is a place at which the run and the analysis differ.
type Finding struct {
	Check string
	// Failure is false for a note: the analysis only assumed what differs.
	Failure bool
	// Line is where it showed, and Other is the second line involved, or Line again.
	Line, Other int
	Message     string
}

type findingKey struct {
	check   check
	at      place
	variety int // tells apart the findings at one place: a register, or another instruction
	failure bool
}

// findings gathers what the checks find, each thing once.
type findings struct {
	compared        [numChecks]int64
	failures, notes [numChecks][]Finding
	seen            map[findingKey]struct{}
	wave            int // the one being followed
}

// isNew reports whether something has not been found before. It lets the caller
// skip the message of a finding that repeats on every trip.
func (f *findings) isNew(which check, at place, variety int, failure bool) bool {
	full := len(f.failures[which]) >= maxFindings
	if !failure {
		full = len(f.notes[which]) >= maxFindings
	}
	key := findingKey{which, at, variety, failure}
	if _, seen := f.seen[key]; seen || full {
		return false
	}
	const mostKeys = 1 << 16
	if len(f.seen) < mostKeys {
		f.seen[key] = struct{}{}
	}
	return true
}

func (f *findings) fail(which check, at, other place, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if f.wave != noWave {
		message = fmt.Sprintf("in wave %d, %s", f.wave, message)
	}
	f.failures[which] = append(f.failures[which], Finding{which.String(), true, at.line(), other.line(), message})
}

func (f *findings) note(which check, at place, format string, args ...any) {
	if len(f.notes[which]) < maxFindings {
		f.notes[which] = append(f.notes[which], Finding{which.String(), false, at.line(), at.line(), fmt.Sprintf(format, args...)})
	}
}

// differ records a wrong inference: a failure, or a note if it rested on assumptions.
func (f *findings) differ(which check, at place, assumed lanes.Assumptions, message func() string) {
	switch {
	case !f.isNew(which, at, 0, assumed == 0):
	case assumed == 0:
		f.fail(which, at, at, "%s", message())
	default:
		f.note(which, at, "%s, assuming that %s", message(), strings.Join(assumed.Phrases(), ", and that "))
	}
}

func sortFindings(list []Finding) {
	slices.SortStableFunc(list, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
}
