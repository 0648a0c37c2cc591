// Package emu runs GCN code for a whole dispatch. It knows values, and no timing.
//
// Groups run one after another. Within a group each wave runs until it reaches
// a barrier, ends or has used a long turn, so waves that poll each other's LDS
// writes make progress. Every memory operation completes at once; an Observer
// learns which of its effects hardware would delay.
//
// The package shares the instruction syntax with the static analysis and
// nothing else, so that each can be held against the other.
package emu

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// DefaultMaxSteps is the usual limit on the wave instructions of a run.
const DefaultMaxSteps = 50_000_000

// turnSteps is the length of a wave's turn. The context is checked between turns.
const turnSteps = 1 << 14

// Options say how to run a kernel.
type Options struct {
	// Launch describes the dispatch. Without one, a single group runs with no
	// set-up: every address is valid and reads seeded integers from 0 to 15, an
	// unset descriptor is a plain buffer or a 64x64 image of 32-bit texels, calls
	// to missing code are skipped, and a run that does not end is not a fault.
	Launch *launch.Launch
	// GroupSize and Seed serve a run without a launch. The size defaults to the
	// kernel's required shape, else to one wave.
	GroupSize [3]int
	Seed      uint64
	MaxSteps  int64 // 0 means DefaultMaxSteps
	Observer  Observer
	// Progress, if set, is called often with the groups and steps done so far.
	Progress func(groups int, steps int64)
}

// A Result says what ran, and what it left in memory.
type Result struct {
	Groups, Waves int   // that started
	Steps         int64 // wave instructions
	GroupSize     [3]int
	// LDSBytes is a group's LDS: what the kernel declares or the launch states,
	// and the local arguments with their padding.
	LDSBytes int
	// Reached counts the instructions that ran, of those in the kernel and the
	// functions that it calls.
	Reached, Instructions int
	// Executions counts the runs of each instruction of each function entered.
	Executions map[*kernel.Kernel][]int64
	// Stopped is set if a run without a launch met the step limit or could not go on.
	Stopped *Fault
	// Outputs are the launch's buffers and images, then the export targets written.
	Outputs []Output
	Notes   []Note

	ldsLimit int // of the generation
}

// An Output is the contents of a resource after the run.
type Output struct {
	*launch.Resource
	Got []byte
}

// A Note tells of something legal that is often a mistake, at its first place.
type Note struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	Count   int64  `json:"count"`
}

// A run is the state of a dispatch.
type run struct {
	temporaries
	Options
	rules        generation
	launch       *launch.Launch // never nil
	tally        Result
	functions    map[*kernel.Kernel]*function
	byAddress    []*kernel.Kernel
	returns      map[uint64]location // by return address: where the latest call with it goes on
	semantics    []handler           // by opcode
	layouts      map[geometry]*layout
	vgprs        int // how many a wave may have changed
	memory       memory
	memoryUsed   int64 // of the limit on a launch
	lds, gds     []byte
	syncCounters [64]syncCounter
	exports      [launch.ExportTargets]*Output
	start        initialState
	waves        []*wave
	// changes counts what may free a spinning wave: stores and barriers.
	changes   int64
	spinStart *wave // the state against which detectSpin compares
	fault     *Fault

	misreadSpan [2]uint64 // addresses that a kernel reads only if miscompiled; see watchMesaTail
	// unwrittenRead is the SGPRs that were read with no value, and unwrittenNote
	// the first place and the count of such reads.
	unwrittenRead uint64
	unwrittenNote Note
}

// Run runs a kernel. If the run itself goes wrong, the error is a *Fault or the
// context's, and the Result says how far it came. Any other error means that
// the launch does not fit the kernel, and comes with no Result.
func Run(ctx context.Context, k *kernel.Kernel, opts Options) (*Result, error) {
	r, err := newRun(k, opts)
	if err != nil {
		return nil, err
	}
	for group := 0; group < r.launch.GroupCount() && r.fault == nil && err == nil; group++ {
		err = r.runGroup(ctx, k, group)
	}
	result := r.finish(k)
	switch {
	case r.fault == nil:
		return result, err
	case r.hasNoLaunch() && r.fault.Kind != Unsupported:
		result.Stopped = r.fault
		return result, nil
	}
	return result, r.fault
}

func newRun(k *kernel.Kernel, opts Options) (*run, error) {
	opts.MaxSteps = cmp.Or(opts.MaxSteps, DefaultMaxSteps)
	rules, err := generationOf(k.Arch)
	if err != nil {
		return nil, err
	}
	r := &run{Options: opts, rules: rules, launch: opts.Launch, functions: map[*kernel.Kernel]*function{}, semantics: rules.semantics(), changes: 1}
	r.returns, r.layouts = map[uint64]location{}, map[geometry]*layout{}
	r.byAddress = []*kernel.Kernel{k}
	if k.Module != nil {
		r.byAddress = slices.SortedStableFunc(slices.Values(k.Module.Kernels), func(a, b *kernel.Kernel) int {
			return cmp.Compare(a.Address, b.Address)
		})
	}
	if err := r.setUp(k); err != nil {
		return nil, err
	}
	var step *Step
	if opts.Observer != nil {
		step = new(Step)
	}
	for range r.launch.WavesPerGroup() {
		r.waves = append(r.waves, &wave{run: r, step: step, v: make([]vec, rules.vectorRegisters)})
	}
	return r, nil
}

func (r *run) hasNoLaunch() bool { return r.Launch == nil }

func (r *run) finish(k *kernel.Kernel) *Result {
	result := r.tally
	if note := r.unwrittenNote; note.Count > 0 {
		note.Message = "the launch gives no [[register]] for " + sgprRuns(r.unwrittenRead) + ", which the code read as zero"
		result.Notes = slices.Insert(result.Notes, 0, note)
	}
	result.GroupSize = r.launch.GroupSize
	result.Reached, result.Instructions = r.coverage(k)
	result.Executions = map[*kernel.Kernel][]int64{}
	for k, fn := range r.functions {
		counts := make([]int64, len(fn.ops))
		for i := range counts {
			counts[i] = fn.ops[i].executions
		}
		result.Executions[k] = counts
	}
	for _, export := range r.exports {
		if export != nil {
			result.Outputs = append(result.Outputs, *export)
		}
	}
	return &result
}

func (r *run) runGroup(ctx context.Context, k *kernel.Kernel, group int) error {
	r.resetLDS()
	entry := r.enter(k)
	for i, w := range r.waves {
		r.startWave(w, entry, group, i)
		if r.Observer != nil {
			r.Observer.Start(&w.Wave)
		}
	}
	r.tally.Groups++
	r.tally.Waves += len(r.waves)
	for ctx.Err() == nil && r.fault == nil && r.round() {
		if r.Progress != nil {
			r.Progress(group, r.tally.Steps)
		}
	}
	for _, w := range r.waves {
		if r.Observer != nil && w.state != ended {
			r.Observer.End(&w.Wave, false)
		}
	}
	return ctx.Err()
}

// round gives each wave a turn, or opens the barrier. It reports whether the
// group may have more to do.
func (r *run) round() bool {
	moved := false
	for _, w := range r.waves {
		if w.state == running && w.spinsUntil != r.changes && r.fault == nil {
			w.takeTurn()
			moved = true
		}
	}
	if moved {
		return true
	}
	if w := r.firstWave(queued); w != nil {
		w.fail(Barrier, noLane, "no wave of this group frees this one, and groups run one after another")
		return false
	}
	waiting := r.firstWave(atBarrier)
	if stuck := cmp.Or(r.firstWave(running), r.firstWave(halted)); stuck != nil {
		r.deadlock(stuck, waiting)
		return false
	}
	for _, w := range r.waves {
		if w.state == atBarrier {
			w.state = running
		}
	}
	r.changes++
	return waiting != nil
}

func (r *run) firstWave(state waveState) *wave {
	for _, w := range r.waves {
		if w.state == state {
			return w
		}
	}
	return nil
}

func (w *wave) takeTurn() {
	r := w.run
	w.advance(turnSteps)
	if w.state == running {
		w.detectSpin()
	}
	switch {
	case w.state == ended && r.Observer != nil:
		r.Observer.End(&w.Wave, true)
	case w.state == running && r.tally.Steps >= r.MaxSteps:
		r.outOfSteps(w)
	}
}

// advance runs at most the given number of instructions.
func (w *wave) advance(steps int64) {
	r := w.run
	for end := min(r.tally.Steps+steps, r.MaxSteps); w.state == running; {
		if w.pc >= len(w.fn.ops) {
			w.state = ended
			return
		}
		if r.tally.Steps >= end {
			return
		}
		in := &w.fn.ops[w.pc]
		if w.step != nil {
			w.begin()
		}
		w.pc++
		r.tally.Steps++
		in.executions++
		if !in.vector || !w.mode.diverts {
			in.run(w, in)
		} else if !w.mode.has(modeVSkip) {
			w.runIndexed(in)
		}
		if w.step != nil && w.state != faulted {
			r.Observer.Step(w.step)
		}
	}
}

// detectSpin runs on until the wave comes back to this instruction. If nothing has
// changed by then, it will spin until another wave changes something.
func (w *wave) detectSpin() {
	const longestLoop = 256
	r := w.run
	if r.spinStart == nil {
		r.spinStart = &wave{v: make([]vec, len(w.v))}
	}
	changes, vgprs := r.changes, r.vgprs
	r.spinStart.scalarState = w.scalarState
	copy(r.spinStart.v[:vgprs], w.v)
	for range longestLoop {
		w.advance(1)
		if w.state != running || r.changes != changes || r.tally.Steps >= r.MaxSteps {
			return
		}
		if w.pc == r.spinStart.pc && w.scalarState == r.spinStart.scalarState &&
			r.vgprs == vgprs && slices.Equal(w.v[:vgprs], r.spinStart.v[:vgprs]) {
			w.spinsUntil = changes
			return
		}
	}
}

// note counts something legal but suspect.
func (w *wave) note(message string) {
	notes := &w.run.tally.Notes
	for i := range *notes {
		if (*notes)[i].Message == message {
			(*notes)[i].Count++
			return
		}
	}
	*notes = append(*notes, Note{Line: int(w.fn.Code[w.pc-1].Line), Message: message, Count: 1})
}

func (w *wave) readUnwritten(r isa.Reg) {
	note := &w.run.unwrittenNote
	if note.Count++; note.Count == 1 {
		note.Line = int(w.fn.Code[w.pc-1].Line)
	}
	w.run.unwrittenRead |= 1 << r
}

// sgprRuns lists a set of SGPRs, as in "s3, s[8:11]".
func sgprRuns(set uint64) string {
	var runs []string
	for set != 0 {
		first := bits.TrailingZeros64(set)
		count := bits.TrailingZeros64(^(set >> first))
		runs = append(runs, launch.SGPRs(first, count))
		set &^= (1<<count - 1) << first
	}
	return strings.Join(runs, ", ")
}
