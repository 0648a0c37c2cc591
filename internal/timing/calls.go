package timing

// A call counts its callee's whole work and time. The scheduler sees only the start
// of the callee's path, copied in among the caller's costs, which is enough to show
// how the caller's loads in flight delay it.

import (
	"slices"
	"sort"

	"github.com/gcnca/gcnca/sched"
)

// A callTime is what one call of a function costs.
type callTime struct {
	work  Work
	lone  Lone
	path  []sched.Span
	exact bool // path is the function's whole and only path
}

// inlined is the start of a callee's path, or all of it, among its caller's ops.
type inlined struct {
	spans  []sched.Span
	length int
	exact  bool      // it is the callee's whole and only path
	alone  Breakdown // its time with nothing in flight before it
}

// CallWork returns the work of one call of the function.
func (f *Function) CallWork() *Work { return &f.callTime().work }

func (f *Function) callTime() *callTime {
	if f.called == nil {
		m := f.Measure(f.whole)
		spans, exact := m.steadyPath()
		f.called = &callTime{m.Work, m.Lone, slices.Clone(spans), exact}
	}
	return f.called
}

func (f *Function) inlineCallees() {
	calls := f.listing.Calls
	if len(calls) == 0 {
		return
	}
	limit := max(leastInlined, (inlineBudget+len(f.listing.Kernel.Code))/len(calls))
	samples := map[*Function]*inlined{}
	f.inlined = make([]*inlined, len(calls))
	for i, c := range calls {
		if samples[c.Callee] == nil {
			samples[c.Callee] = f.inline(c.Callee, limit)
		}
		f.inlined[i] = samples[c.Callee]
	}
}

func (f *Function) inline(callee *Function, limit int) *inlined {
	time := callee.callTime()
	in := &inlined{exact: time.exact}
	for _, span := range time.path {
		if room := int32(limit - in.length); span.End-span.First > room {
			span.End, span.Taken, in.exact = span.First+room, false, false
		}
		if span.End == span.First {
			break
		}
		first := int32(len(f.ops))
		f.ops = append(f.ops, callee.ops[span.First:span.End]...)
		in.spans = append(in.spans, sched.Span{First: first, End: int32(len(f.ops)), Taken: span.Taken})
		in.length += int(span.End - span.First)
	}
	f.timer.scheduler.Lone(sched.Program{Ops: f.ops, Path: in.spans}, false, func(e *sched.Event) { in.alone.addEvent(e) })
	return in
}

// CallsIn returns the calls among the instructions from first to end.
func (f *Function) CallsIn(first, end int) []Call {
	from, to := f.callRange(first, end)
	return f.listing.Calls[from:to]
}

// callRange gives the entries of listing.Calls that lie among the instructions from first to end.
func (f *Function) callRange(first, end int) (from, to int) {
	calls := f.listing.Calls
	if len(calls) == 0 {
		return 0, 0
	}
	from = sort.Search(len(calls), func(c int) bool { return calls[c].Index >= first })
	to = sort.Search(len(calls), func(c int) bool { return calls[c].Index >= end })
	return from, to
}

// length gives the instructions of a path from first to end, with its callees' samples.
func (f *Function) length(first, end int) int {
	length := end - first
	from, to := f.callRange(first, end)
	for _, sample := range f.inlined[from:to] {
		length += sample.length
	}
	return length
}

// addCallTime swaps the time of a callee's sample for that of its true pass, and so
// keeps of the sample only what the caller's loads in flight add to it.
func (f *Function) addCallTime(call int, time *Breakdown) {
	whole := &f.listing.Calls[call].Callee.called.lone
	for reason := range time {
		time[reason] += whole.Reasons[reason] - f.inlined[call].alone[reason]
	}
	time[InCallee] += whole.Issue
}
