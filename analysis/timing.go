package analysis

import (
	"slices"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// A variant is the code as it stands, or with a change whose effect is wanted.
type variant struct {
	level model.Level
	// edited is the function that edit and waits apply to.
	edited *unit
	// edit may change an instruction or its access before it is costed.
	edit  func(index int, in *isa.Inst, access *model.Access)
	waits []waitEdit // in code order
	// inPlace keeps every instruction at its offset, whatever happens to the waits.
	inPlace bool

	timings map[*unit]*timing
}

// A waitEdit replaces the wait at index, and moves it to just before another
// instruction of its block, or drops it.
type waitEdit struct {
	index, before int
	inst          isa.Inst
	drop          bool
}

// A timing holds the costs of one function under one variant.
type timing struct {
	unit *unit
	// ops has a cost for each instruction, and then the samples of the callees.
	ops     []model.Cost
	calls   []call // in code order
	dropped []int  // instructions that the variant leaves out, in code order
	// pass and sample are made once the function is called.
	pass        *measure
	sample      []sched.Span
	exactSample bool
	// terms are those of its latency formula, made once a caller asks.
	terms    []term
	hasTerms bool
}

// A call is a call whose callee's code is known.
type call struct {
	index  int
	callee *timing
	*inlined
}

// inlined is the start of a callee's path, or all of it, among its caller's ops.
type inlined struct {
	spans  []sched.Span
	length int
	exact  bool      // it is the callee's whole and only path
	alone  breakdown // its time with nothing in flight before it
}

// The instructions that a function may take in from its callees' paths.
const (
	inlineBudget = 8000
	leastInlined = 16
)

func (v *variant) timing(u *unit) *timing {
	if v.edited != nil && v.edited != u {
		return u.timing
	}
	if t, ok := v.timings[u]; ok {
		return t
	}
	t := &timing{unit: u}
	t.cost(v)
	t.inlineCallees(v)
	if v.timings == nil {
		v.timings = map[*unit]*timing{}
	}
	v.timings[u] = t
	return t
}

func (t *timing) cost(v *variant) {
	u := t.unit
	code := u.kernel.Code
	t.ops = make([]model.Cost, len(code))
	edits := v.waits
	shifting := edits
	if v.inPlace {
		shifting = nil
	}
	offsetOf := editedOffsets(u.kernel, shifting)
	accesses := u.accesses
	var edited isa.Inst
	var access model.Access
	for i := range code {
		in, place := &code[i].Inst, model.Place{Offset: offsetOf(i)}
		if code[i].Target != kernel.None {
			place.Target = offsetOf(int(code[i].Target))
		}
		var facts *accessFacts
		if access = (model.Access{}); len(accesses) > 0 && accesses[0].index == i {
			facts, accesses = &accesses[0], accesses[1:]
			access = facts.at(v.level)
		}
		if v.edit != nil {
			edited = *in
			in = &edited
			v.edit(i, in, &access)
		}
		t.ops[i] = u.model.Cost(in, place, access)
		if facts != nil && len(facts.mix) > 1 && access.Pattern == facts.Pattern {
			t.ops[i] = facts.meanCost(u.model, in, place, access)
		}
	}
	for _, e := range edits {
		if e.drop {
			t.ops[e.index] = model.Cost{}
			t.dropped = append(t.dropped, e.index)
		} else {
			t.ops[e.index] = u.model.Cost(&e.inst, model.Place{}, model.Access{})
		}
	}
	for _, e := range slices.Backward(edits) {
		if !e.drop && e.before > e.index+1 {
			wait := t.ops[e.index]
			copy(t.ops[e.index:], t.ops[e.index+1:e.before])
			t.ops[e.before-1] = wait
		}
	}
}

// editedOffsets gives the byte offsets that instructions have once waits have
// been dropped and moved, which shifts code within its fetch blocks.
func editedOffsets(k *kernel.Kernel, edits []waitEdit) func(index int) uint32 {
	var shift []int32
	if len(edits) > 0 {
		shift = make([]int32, len(k.Code)+2)
		for _, e := range edits {
			size := int32(k.Code[e.index].Size())
			if shift[e.index+1] -= size; !e.drop {
				shift[max(e.before, e.index+1)] += size
			}
		}
		for i := 1; i < len(shift); i++ {
			shift[i] += shift[i-1]
		}
	}
	return func(index int) uint32 {
		last := &k.Code[min(index, len(k.Code)-1)]
		offset := last.Offset
		if index == len(k.Code) {
			offset += uint32(last.Size())
		}
		if shift != nil {
			offset += uint32(shift[index])
		}
		return offset
	}
}

func (t *timing) inlineCallees(v *variant) {
	u := t.unit
	if len(u.callees) == 0 {
		return
	}
	limit := max(leastInlined, (inlineBudget+len(u.kernel.Code))/len(u.callees))
	samples := map[*timing]*inlined{}
	for _, c := range u.callees {
		callee := v.timing(c.unit)
		if samples[callee] == nil {
			samples[callee] = t.inline(callee, limit)
		}
		t.calls = append(t.calls, call{c.index, callee, samples[callee]})
	}
}

func (t *timing) inline(callee *timing, limit int) *inlined {
	if callee.pass == nil {
		callee.pass = callee.measure(callee.unit.wholePass())
		spans, exact := callee.pass.steadyPath()
		callee.sample, callee.exactSample = slices.Clone(spans), exact
	}
	in := &inlined{exact: callee.exactSample}
	for _, span := range callee.sample {
		if room := int32(limit - in.length); span.End-span.First > room {
			span.End, span.Taken, in.exact = span.First+room, false, false
		}
		if span.End == span.First {
			break
		}
		first := int32(len(t.ops))
		t.ops = append(t.ops, callee.ops[span.First:span.End]...)
		in.spans = append(in.spans, sched.Span{First: first, End: int32(len(t.ops)), Taken: span.Taken})
		in.length += int(span.End - span.First)
	}
	t.unit.scheduler.Lone(sched.Program{Ops: t.ops, Path: in.spans}, false, func(e *sched.Event) { in.alone.addEvent(e, 1) })
	return in
}

// callsIn returns the calls among the instructions from first to end.
func (t *timing) callsIn(first, end int) []call {
	if len(t.calls) == 0 {
		return nil
	}
	from := sort.Search(len(t.calls), func(c int) bool { return t.calls[c].index >= first })
	to := sort.Search(len(t.calls), func(c int) bool { return t.calls[c].index >= end })
	return t.calls[from:to]
}

// length gives the instructions of a path through ops[first:end].
func (t *timing) length(first, end int) int {
	length := end - first
	for _, c := range t.callsIn(first, end) {
		length += c.length
	}
	return length
}

// A path is a sample of a pass, ready for the scheduler.
type path struct {
	spans []sched.Span
	notes []spanNote // by span
}

type spanNote struct {
	weight float64 // 0 for code that only leads up to the pass
	call   int32   // in a callee, the index of the call; else kernel.None
}

func (p *path) reset() { p.spans, p.notes = p.spans[:0], p.notes[:0] }

func (p *path) push(first, end int, taken bool, note spanNote) {
	if first < end {
		p.spans = append(p.spans, sched.Span{First: int32(first), End: int32(end), Taken: taken})
		p.notes = append(p.notes, note)
	}
}

// extend appends one run of ops[first:end], with its callees and without what was dropped.
func (t *timing) extend(p *path, first, end int, taken bool, weight float64) {
	if first == end {
		return
	}
	own := spanNote{weight, kernel.None}
	upTo := func(stop int, taken bool) {
		for d := sort.SearchInts(t.dropped, first); d < len(t.dropped) && t.dropped[d] < stop; d++ {
			p.push(first, t.dropped[d], false, own)
			first = t.dropped[d] + 1
		}
		p.push(first, stop, taken, own)
		first = stop
	}
	u := t.unit
	known := t.callsIn(first, end)
	for c := sort.SearchInts(u.jumps, first); c < len(u.jumps) && u.jumps[c] < end; c++ {
		upTo(u.jumps[c]+1, true)
		if len(known) > 0 && known[0].index == u.jumps[c] {
			for _, span := range known[0].spans {
				p.push(int(span.First), int(span.End), span.Taken, spanNote{weight, int32(known[0].index)})
			}
			known = known[1:]
		}
	}
	upTo(end, taken || alwaysJumps(u.kernel.Code[end-1].Op))
}

func alwaysJumps(op isa.Op) bool {
	return op.Has(isa.Branch|isa.Call|isa.IndirectJump) && !op.Has(isa.Conditional)
}
