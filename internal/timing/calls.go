package timing

// A call counts its callee's whole work and time. The scheduler sees only the start
// of the callee's path, copied in among the caller's costs, which is enough to show
// how the caller's loads in flight delay it.

import (
	"math"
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

// Work gives the work of the functions that one execution of the call runs.
func (c *Call) Work() (w Work) {
	for _, target := range c.Targets {
		w.merge(&target.Function.callTime().work, target.Times)
	}
	return w
}

func (f *Function) callTime() *callTime {
	if f.called == nil {
		m := f.measure(f.whole)
		p := &f.timer.path
		exact := m.steadyPath(m.shortener.Halved(m.steadyLimit()), p)
		f.called = &callTime{m.work, m.lone, slices.Clone(p.spans), exact}
	}
	return f.called
}

func (f *Function) inlineCallees() {
	calls := f.listing.Calls
	if len(calls) == 0 {
		return
	}
	limit := max(leastInlined, (inlineBudget+len(f.listing.Kernel.Code))/len(calls))
	samples := map[Target]*inlined{}
	f.inlined = make([]*inlined, len(calls))
	for i, c := range calls {
		for _, target := range c.Targets {
			target.Function.callTime()
		}
		commonest := c.Targets[0]
		if samples[commonest] == nil {
			samples[commonest] = f.inline(commonest, limit)
		}
		f.inlined[i] = samples[commonest]
	}
}

// inline copies in a target's path, as many times as it runs, up to a limit.
func (f *Function) inline(target Target, limit int) *inlined {
	callee := target.Function
	in := &inlined{exact: callee.called.exact && target.Times == 1}
	for range int(max(1, min(math.Round(target.Times), float64(limit)))) {
		for _, span := range callee.called.path {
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
	for reason, cycles := range f.inlined[call].alone {
		time[reason] -= cycles
	}
	for _, target := range f.listing.Calls[call].Targets {
		whole := &target.Function.called.lone
		for reason, cycles := range whole.Reasons {
			time[reason] += target.Times * cycles
		}
		time[InCallee] += target.Times * whole.Issue
	}
}
