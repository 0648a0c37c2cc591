package flow

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Small counters fill up within short programs.
var smallLimits = Limits{VM: 3, Exp: 3, LGKM: 3, StoresRaiseExp: true}

const oracleLanes = 8

// A wave runs one path with real masks and random compares, and knows nothing of rings.
type wave struct {
	random  *rand.Rand
	masks   map[isa.Reg]uint8
	written map[isa.Reg]*[oracleLanes]int // the step, from 1, of each lane's last write
	path    []int
	queues  [isa.MaxQueues][]issued
}

type issued struct {
	op    int
	lanes uint8
}

func (w *wave) mask(in *isa.Inst, i int) uint8 {
	if value, ok := in.Constant(i); ok {
		return uint8(value)
	}
	return w.masks[in.Src[i].Reg]
}

// execute updates the masks, and reports whether a branch is taken.
func (w *wave) execute(in *isa.Inst) bool {
	exec, a, b, dst := w.masks[isa.ExecLo], w.mask(in, 0), w.mask(in, 1), in.Dst.Reg
	if in.Enc == isa.SOP1 && in.Op.Has(isa.WritesExec) {
		w.masks[dst], b, dst = exec, exec, isa.ExecLo
	}
	switch in.Op.String() {
	case "s_mov_b64":
		w.masks[dst] = a
	case "s_and_b64", "s_and_saveexec_b64":
		w.masks[dst] = a & b
	case "s_or_b64", "s_or_saveexec_b64":
		w.masks[dst] = a | b
	case "s_xor_b64":
		w.masks[dst] = a ^ b
	case "s_andn2_b64", "s_andn2_saveexec_b64":
		w.masks[dst] = a &^ b
	case "s_wqm_b64":
		w.masks[dst] = min(a&0x0f, 1)*0x0f | min(a&0xf0, 1)*0xf0
	case "v_cmp_lt_f32":
		w.masks[isa.VCCLo] = exec & uint8(w.random.Uint32())
	case "v_cmpx_lt_f32":
		w.masks[isa.VCCLo] = exec & uint8(w.random.Uint32())
		w.masks[isa.ExecLo] = w.masks[isa.VCCLo]
	case "s_cbranch_execz":
		return exec == 0
	case "s_cbranch_execnz":
		return exec != 0
	}
	return in.Op.Has(isa.Branch) && (!in.Op.Has(isa.Conditional) || w.random.IntN(2) == 0)
}

func (w *wave) lanes(in *isa.Inst, r isa.Reg) uint8 {
	if !r.IsVGPR() {
		return 0xff
	} else if in.Op.Has(isa.LaneSelect) {
		lane, _ := in.Constant(1)
		return 1 << lane
	}
	return w.masks[isa.ExecLo]
}

func TestRunsStayWithinTheFacts(t *testing.T) {
	for seed := range uint64(testenv.Trials(1000)) {
		text := codetest.Random(seed, seed%5 != 0)
		k := codetest.Load(t, text)
		c := New(k)
		sets, deps, waits := c.Liveness().Sets(0, len(k.Code)), c.Dependencies(), c.Waits(smallLimits)
		fail := func(i int, what string, with any) {
			t.Fatalf("seed %d, line %d: %s %v\n%s", seed, k.Code[i].Line, what, with, text)
		}
		for run := range uint64(6) {
			w := wave{random: rand.New(rand.NewPCG(seed, run)), written: map[isa.Reg]*[oracleLanes]int{}}
			w.masks = map[isa.Reg]uint8{isa.ExecLo: 0x37, 0: uint8(w.random.Uint32()), 2: uint8(w.random.Uint32()), isa.VCCLo: uint8(w.random.Uint32())}
			for i := 0; len(w.path) < 80 && !k.Code[i].Op.Has(isa.EndsProgram); {
				in := &k.Code[i].Inst
				w.path = append(w.path, i)
				w.checkValues(in, sets, deps, fail)
				w.checkQueues(k, waits, fail)
				if i++; w.execute(in) {
					i = int(k.Code[i-1].Target)
				}
			}
		}
	}
}

func (w *wave) checkValues(in *isa.Inst, sets []LiveSets, deps *Dependencies, fail func(int, string, any)) {
	i := w.path[len(w.path)-1]
	var e isa.Uses
	in.Uses(&e)
	for r := range e.Reads.All() {
		if !sets[i].Before.Has(r) {
			fail(i, "reads a dead register", r)
		}
		for lane := range oracleLanes {
			if w.written[r] == nil || w.written[r][lane] == 0 || w.lanes(in, r)>>lane&1 == 0 {
				continue
			}
			step := w.written[r][lane]
			if !deps.Has(w.path[step-1], i, r) {
				fail(i, "lacks a producer of", r)
			}
			for _, between := range w.path[step:] {
				if !sets[between].Before.Has(r) {
					fail(between, "a value is read later but is dead:", r)
				}
			}
		}
	}
	for r := range e.Writes.All() {
		if w.written[r] == nil {
			w.written[r] = new([oracleLanes]int)
		}
		for lane := range oracleLanes {
			if w.lanes(in, r)>>lane&1 != 0 {
				w.written[r][lane] = len(w.path)
			}
		}
	}
}

func (w *wave) checkQueues(k *kernel.Kernel, waits *Waits, fail func(int, string, any)) {
	i := w.path[len(w.path)-1]
	in := &k.Code[i].Inst
	var e isa.Uses
	in.Uses(&e)
	own := smallLimits.Queues(in)
	for q, queue := range w.queues {
		q := isa.Queue(q)
		for _, f := range queue {
			r := k.Code[f.op].Dst.Reg
			clash := e.Reads.Has(r) || e.Writes.Has(r) && (own[0] != q || q == isa.QueueScalarLoads)
			if q == isa.QueueStoreData {
				r = k.Code[f.op].Src[1].Reg
				clash = e.Writes.Has(r) && slices.Contains(w.queues[isa.QueueVectorMemory], f)
			} else if k.Code[f.op].Dst.Kind != isa.Register {
				continue
			}
			if clash && (!r.IsVGPR() || f.lanes&w.lanes(in, r) != 0) &&
				!slices.ContainsFunc(waits.Conflicts, func(c Conflict) bool { return int(c.Pending.Op) == f.op }) {
				fail(i, "an unreported conflict on", r)
			}
		}
		if n := Counts(in)[q.Counter()]; n == 0 || n != isa.NoWait && q != isa.QueueScalarLoads {
			done := max(len(queue)-n, 0)
			for _, f := range queue[:done] {
				if !slices.ContainsFunc(waits.At(i).Covered, func(p Pending) bool { return int(p.Op) == f.op && p.Queue == q }) {
					fail(i, "does not list line", k.Code[f.op].Line)
				}
			}
			w.queues[q] = queue[done:]
		}
	}
	for _, q := range own {
		if q != isa.NoQueue {
			w.queues[q] = append(w.queues[q], issued{i, w.masks[isa.ExecLo]})
			if q != isa.QueueScalarLoads && len(w.queues[q]) > smallLimits.Of(q.Counter()) {
				w.queues[q] = w.queues[q][1:]
			}
		}
	}
}

// follow tries every path from the successors of instruction i, with a number
// that visit may change. A path ends where visit returns a negative one.
func follow(k *kernel.Kernel, i int, visit func(i, n int) int) {
	seen := map[[2]int]bool{}
	var from func(i, n int)
	from = func(i, n int) {
		in := &k.Code[i]
		for j, to := range [2]int{i + 1, int(in.Target)} {
			stops := j == 0 && in.Op.Has(isa.Branch|isa.EndsProgram) && !in.Op.Has(isa.Conditional)
			if to >= 0 && !stops && !seen[[2]int{to, n}] {
				seen[[2]int{to, n}] = true
				if next := visit(to, n); next >= 0 {
					from(to, next)
				}
			}
		}
	}
	from(i, 0)
}

// With no change of EXEC, the facts hold nothing that some path does not show.
func TestFactsEqualThoseOfAllPaths(t *testing.T) {
	for seed := range uint64(testenv.Trials(500)) {
		text := codetest.Random(seed, false)
		k := codetest.Load(t, text)
		c := New(k)
		deps, waits := c.Dependencies(), c.Waits(smallLimits)
		for op := range k.Code {
			in := &k.Code[op].Inst
			if in.Dst.Kind != isa.Register || k.Blocks[k.BlockAt(op)].Order == kernel.None {
				continue
			}
			r, q := in.Dst.Reg, smallLimits.Queues(in)[0]
			reads, ends := make([]bool, len(k.Code)), make([]bool, len(k.Code))
			var e isa.Uses
			follow(k, op, func(i, _ int) int {
				k.Code[i].Uses(&e)
				if reads[i] = e.Reads.Has(r); e.Writes.Has(r) {
					return -1
				}
				return 0
			})
			conflicts := false
			follow(k, op, func(i, age int) int {
				k.Code[i].Uses(&e)
				own := smallLimits.Queues(&k.Code[i].Inst)[0]
				conflicts = conflicts || q != isa.NoQueue && (e.Reads.Has(r) || e.Writes.Has(r) && (own != q || q == isa.QueueScalarLoads))
				if n := Counts(&k.Code[i].Inst)[q.Counter()]; q != isa.NoQueue && n != isa.NoWait && age >= n {
					ends[i] = true
					return -1
				}
				if own == q && q != isa.QueueScalarLoads {
					return (age+2)%(smallLimits.VM+1) - 1
				}
				return age
			})
			if got := slices.ContainsFunc(waits.Conflicts, func(c Conflict) bool { return int(c.Pending.Op) == op }); got != conflicts {
				t.Fatalf("seed %d: line %d has a conflict: %v, want %v\n%s", seed, k.Code[op].Line, got, conflicts, text)
			}
			for i := range k.Code {
				covers := waits.At(i) != nil && slices.ContainsFunc(waits.At(i).Covered, func(p Pending) bool { return int(p.Op) == op && p.Age != NotProved })
				if deps.Has(op, i, r) != reads[i] || covers != ends[i] {
					t.Fatalf("seed %d: lines %d and %d: want dependency %v and cover %v\n%s", seed, k.Code[op].Line, k.Code[i].Line, reads[i], ends[i], text)
				}
			}
		}
		for l, carries := range c.Carried() {
			for _, carry := range carries {
				if !k.Loops[l].Irreducible && !deps.Has(carry.Producer, carry.Consumer, carry.Reg) {
					t.Fatalf("seed %d: %+v is no dependency\n%s", seed, carry, text)
				}
			}
		}
	}
}
