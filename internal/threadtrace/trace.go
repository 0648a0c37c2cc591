// Package threadtrace reads the thread traces of rocprofv3: the time of every
// instruction that some waves ran on a real chip.
//
// A trace gives an analysis its code, the paths of its waves and their number. Its
// times are kept apart from those, so that no prediction can read them.
package threadtrace

import "strings"

// A Trace is the code of a dispatch, and what its traced waves did.
type Trace struct {
	File string
	// Target is the chip's gfx name where the profiler's list of agents is at hand, or "".
	Target string

	rows  []row
	waves []wave // none if the trace has only its table of sums
	lives []life // of every traced wave, whether its file is there or not
}

// A row is an instruction, or the name of the code that follows.
type row struct {
	text, source string
	address      uint64 // 0 throughout a trace that gives none
	hits         uint64
	cycles       uint64 // the sum of its stalls, its issue, and the gaps before it
}

func (r *row) isName() bool { return strings.HasPrefix(r.text, ";") }

func (r *row) mnemonic() string {
	mnemonic, _, _ := strings.Cut(r.text, " ")
	return mnemonic
}

// A simd is one traced SIMD of the chip.
type simd struct{ engine, index int }

type life struct {
	simd       simd
	begin, end int64
}

type wave struct {
	life
	steps []step
}

// A step is one instruction of a wave.
type step struct {
	row        int32
	start, end int64 // when the wave first tried it, and when it had issued
}
