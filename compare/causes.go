package compare

// The causes of a change between two versions are read from their figures, since a
// saved report cannot be analyzed again. Each cause gets the throughput cycles that
// it could account for, which orders them. One is minor if those are few, work against
// the change, or fall on a bound that is far from binding in both versions. A change
// within the noise has only minor causes.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/occupancy"
)

const (
	leastPart = 0.1  // of the change in throughput, below which a cause is minor
	mostPart  = 0.5  // of that change, which the causes must account for
	nearBound = 0.75 // of the throughput, from which a bound has a part in it
	leastMove = 0.03 // of a price or a lone wave's time, below which its change goes unmentioned
)

// A rankedCause has as its weight the throughput cycles that it could account for.
type rankedCause struct {
	Remark
	weight float64
}

// A causeFinder gathers the causes of one pair.
type causeFinder struct {
	*Pair
	old, now      *digest
	before, after *analysis.Region
	causes        []rankedCause
}

func (p *Pair) explain(old, now *digest) {
	f := &causeFinder{Pair: p, old: old, now: now, before: old.Headline(), after: now.Headline()}
	for _, ask := range []func(){f.spills, f.accesses, f.trips, f.occupancy, f.classes, f.unitCosts, f.latency} {
		ask()
	}
	slices.SortStableFunc(f.causes, func(a, b rankedCause) int { return cmp.Compare(b.weight, a.weight) })
	var (
		minor     []Remark
		explained float64
	)
	for _, c := range f.causes {
		if c.Minor {
			minor = append(minor, c.Remark)
		} else {
			p.Causes, explained = append(p.Causes, c.Remark), explained+c.weight
		}
	}
	from, to := f.before.Bottleneck, f.after.Bottleneck
	accounted := explained >= math.Abs(f.after.Throughput-f.before.Throughput)*mostPart
	switch {
	case !f.changed():
	case f.overlapExplains():
		at := 0
		if accounted { // what made the waves overlap differently comes first
			at = len(p.Causes)
		}
		p.Causes = slices.Insert(p.Causes, at, f.overlap(accounted))
	case accounted:
	case f.boundExplains(from) || f.boundExplains(to):
		if from == to && len(p.Causes) == 0 {
			p.Causes = append(p.Causes, Remark{Kind: "bound", Message: fmt.Sprintf("the bound of %s went %s cycles", to, f.busy(to))})
		}
	case len(p.Causes) == 0:
		p.Causes = append(p.Causes, Remark{Kind: "unknown", Message: "no cause was found: no count, resource or bound moved enough to account for it"})
	default:
		p.Causes = append(p.Causes, Remark{Kind: "unknown", Message: "no cause was found for most of the change"})
	}
	if from != to {
		moved := Remark{Kind: "bound", Minor: !f.changed(), Message: fmt.Sprintf("the bottleneck moved from %s (%s cycles) to %s (%s)",
			from, f.busy(from), to, f.busy(to))}
		if moved.Minor {
			minor = append(minor, moved)
		} else {
			p.Causes = append(p.Causes, moved)
		}
	}
	p.Causes = append(p.Causes, minor...)
}

// changed reports whether the throughput moved by more than its noise.
func (f *causeFinder) changed() bool {
	return f.Headline.Throughput.Verdict == Helped || f.Headline.Throughput.Verdict == Hurt
}

// boundExplains reports whether a bound moved with the throughput, and most of the way.
func (f *causeFinder) boundExplains(limit string) bool {
	return ratio(f.moved(limit), f.after.Throughput-f.before.Throughput) >= mostPart
}

// excess gives the cycles by which a throughput lies above its largest bound. Waves that
// overlapped perfectly would have none.
func excess(r *analysis.Region) float64 { return round(max(r.Throughput-r.Bounds[0].Cycles, 0)) }

// overlapExplains reports whether most of the change is in the excess, which only a schedule shows.
func (f *causeFinder) overlapExplains() bool {
	measured := func(r *analysis.Region) bool { return len(r.Bounds) > 0 && r.Method != analysis.Bounded }
	return measured(f.before) && measured(f.after) &&
		ratio(excess(f.after)-excess(f.before), f.after.Throughput-f.before.Throughput) >= mostPart
}

// overlap words the change in the excess. It points to the order of the code unless other causes account for the change.
func (f *causeFinder) overlap(accounted bool) Remark {
	how, limit := "worse", f.after.Bounds[0].Name
	if excess(f.after) < excess(f.before) {
		how = "better"
	}
	largest := limit + ", " + f.busy(limit)
	if was := f.before.Bounds[0]; was.Name != limit {
		largest = was.Name + " " + words.Rough(was.Cycles) + " -> " + limit + " " + words.Rough(f.after.Bounds[0].Cycles)
	}
	message := fmt.Sprintf("the waves overlap %s: the throughput lies %s cycles above its largest bound (%s)",
		how, arrow(excess(f.before), excess(f.after)), largest)
	if !accounted {
		message += "; the oldest ready wave goes first, so the order of a wave's work decides how well the others fill its gaps"
	}
	return Remark{Kind: "overlap", Message: message}
}

// busy words the change in a bound's cycles, as "64 -> 66" or "still 64".
func (f *causeFinder) busy(limit string) string {
	if f.moved(limit) == 0 {
		return "still " + words.Rough(bound(f.after, limit))
	}
	return arrow(bound(f.before, limit), bound(f.after, limit))
}

func bound(r *analysis.Region, name string) float64 { return shareOf(r.Bounds, name) }

func shareOf(shares []analysis.Share, name string) float64 {
	if at := slices.IndexFunc(shares, func(s analysis.Share) bool { return s.Name == name }); at >= 0 {
		return shares[at].Cycles
	}
	return 0
}

// add notes a cause that adds some cycles to a bound.
func (f *causeFinder) add(kind, limit string, cycles float64, format string, args ...any) {
	gap := f.after.Throughput - f.before.Throughput
	c := rankedCause{Remark{Kind: kind, Message: fmt.Sprintf(format, args...)}, math.Abs(cycles)}
	c.Minor = !f.changed() || cycles*gap <= 0 || c.weight < math.Abs(gap)*leastPart || !f.mayBind(limit)
	f.causes = append(f.causes, c)
}

// mayBind reports whether a bound is near enough to the throughput of either version to shape it.
func (f *causeFinder) mayBind(limit string) bool {
	near := func(r *analysis.Region) bool {
		return r.Bottleneck == limit || bound(r, limit) >= nearBound*r.Throughput
	}
	return near(f.before) || near(f.after)
}

// addFirst notes a cause that leads whatever its cycles.
func (f *causeFinder) addFirst(kind, message string) {
	f.causes = append(f.causes, rankedCause{Remark{Kind: kind, Message: message, Minor: !f.changed()}, math.Inf(1)})
}

// moved gives the cycles that a bound gained.
func (f *causeFinder) moved(limit string) float64 {
	return bound(f.after, limit) - bound(f.before, limit)
}

func (f *causeFinder) spills() {
	var parts []string
	for _, m := range f.Metrics[:spillMetrics] {
		if m.Verdict != Same {
			parts = append(parts, m.Label+" "+arrow(m.Old, m.New))
		}
	}
	if len(parts) > 0 {
		f.addFirst("spills", strings.Join(parts, ", "))
	}
}

func (f *causeFinder) accesses() {
	oldConflicts, oldWays, oldUncoalesced := f.old.countSlowAccesses()
	newConflicts, newWays, newUncoalesced := f.now.countSlowAccesses()
	conflicts := func(k *digest, n, ways int) string {
		switch {
		case n == 0 && k.unknownLDS:
			return "none assumed"
		case n == 0:
			return "none"
		case n == 1:
			return fmt.Sprintf("%d-way in 1 access%s", ways, k.slowAccessesAt(true))
		}
		return fmt.Sprintf("up to %d-way in %d accesses%s", ways, n, k.slowAccessesAt(true))
	}
	// With the same worst conflict, only the rise in the cost of an execution is put down to conflicts.
	if oldConflicts != newConflicts || oldWays != newWays {
		cycles := f.moved("lds")
		if oldWays == newWays {
			cycles = f.costRise("lds")
		}
		f.add("bank-conflict", "lds", cycles, "bank conflicts: %s -> %s (LDS busy %s cycles)",
			conflicts(f.old, oldConflicts, oldWays), conflicts(f.now, newConflicts, newWays), f.busy("lds"))
	}
	if cycles := f.costRise("vmem"); oldUncoalesced != newUncoalesced && cycles*float64(newUncoalesced-oldUncoalesced) > 0 {
		worse := f.now
		if oldUncoalesced > newUncoalesced {
			worse = f.old
		}
		f.add("coalescing", "vmem", cycles, "accesses%s not known to coalesce: %d -> %d (vector memory busy %s cycles)",
			worse.slowAccessesAt(false), oldUncoalesced, newUncoalesced, f.busy("vmem"))
	}
}

// costRise gives the cycles that a port gained because each execution of a class costs more.
func (f *causeFinder) costRise(port string) (cycles float64) {
	for _, c := range f.Classes {
		if c.Port == port && c.Executions.Old > 0 {
			cycles += c.Cycles.New - c.Executions.New*c.Cycles.Old/c.Executions.Old
		}
	}
	return round(cycles)
}

// trips notes known trip counts that changed. Assumed ones get a warning instead.
func (f *causeFinder) trips() {
	var parts []string
	var cycles float64
	for _, r := range f.Regions {
		if r != f.Headline && r.matched() && r.OldTrips != r.NewTrips && !r.assumed() {
			parts = append(parts, r.title()+" "+arrow(r.OldTrips, r.NewTrips))
			cycles += r.NewTrips*r.Throughput.New - r.OldTrips*r.Throughput.Old
		}
	}
	if len(parts) > 0 {
		f.add("trips", f.after.Bottleneck, cycles, "trips: %s", firstFew(parts))
	}
}

func (f *causeFinder) occupancy() {
	old, now := &f.old.Occupancy, &f.now.Occupancy
	if old.WavesPerSIMD == now.WavesPerSIMD {
		return
	}
	fewer := f.now
	if old.WavesPerSIMD < now.WavesPerSIMD {
		fewer = f.old
	}
	limiter := fewer.Occupancy.Limiter
	a, b := &f.old.Resources, &f.now.Resources
	resource := func(name string, before, after, allocatedBefore, allocatedAfter int) string {
		if (before-after)*(allocatedBefore-allocatedAfter) <= 0 && allocatedBefore != allocatedAfter {
			return "allocated " + name + " " + arrow(float64(allocatedBefore), float64(allocatedAfter))
		}
		if before == after {
			return ""
		}
		return name + " " + arrow(float64(before), float64(after))
	}
	var why string
	switch limiter {
	case occupancy.None:
		why = fewer.ASIC + " has no more wave slots"
	case occupancy.VGPRs:
		why = resource("VGPRs", a.VGPRs, b.VGPRs, a.AllocatedVGPRs, b.AllocatedVGPRs)
		if a.AGPRs != b.AGPRs {
			why = "VGPRs " + arrow(float64(a.VGPRs), float64(b.VGPRs)) + ", AGPRs " + arrow(float64(a.AGPRs), float64(b.AGPRs))
		}
	case occupancy.SGPRs:
		why = resource("SGPRs", a.SGPRs, b.SGPRs, a.AllocatedSGPRs, b.AllocatedSGPRs)
	case occupancy.LDS:
		why = resource("LDS bytes", a.LDSBytes, b.LDSBytes, 0, 0)
	}
	if machineName(f.old) != machineName(f.now) { // another resource that changed may have no part in it
		why = cmp.Or(why, "limited by "+words.Resource(limiter)+" on "+fewer.ASIC)
	}
	why = cmp.Or(why, resource("group size", a.GroupSize, b.GroupSize, 0, 0),
		resource("VGPRs", a.VGPRs, b.VGPRs, a.AllocatedVGPRs, b.AllocatedVGPRs),
		resource("SGPRs", a.SGPRs, b.SGPRs, a.AllocatedSGPRs, b.AllocatedSGPRs), "limited by "+string(limiter))
	limit, cycles := "latency", ratio(f.after.Latency, f.after.Waves)-ratio(f.after.Latency, f.before.Waves)
	// Fewer waves also leave more gaps on a busy port, long before latency is the largest bound.
	if f.overlapExplains() {
		if gaps := excess(f.after) - excess(f.before); gaps*cycles > 0 && (!f.mayBind(limit) || math.Abs(gaps) > math.Abs(cycles)) {
			limit, cycles = f.after.Bottleneck, gaps
		}
	}
	f.add("occupancy", limit, cycles, "%s waves: %s", arrow(old.WavesPerSIMD, now.WavesPerSIMD), why)
}

// classes names, for each bottleneck that is a port, the classes whose count moved.
// Where no such class did, it names those that moved most.
func (f *causeFinder) classes() {
	found := false
	for _, port := range slices.Compact([]string{f.before.Bottleneck, f.after.Bottleneck}) {
		parts, cycles := f.counts(func(c ClassChange) bool { return c.Port == port })
		if len(parts) > 0 {
			found = true
			f.add("classes", port, cycles, "%s (%s busy %s cycles)", firstFew(parts), port, f.busy(port))
		}
	}
	if parts, _ := f.counts(func(ClassChange) bool { return true }); !found && len(parts) > 0 {
		cycles := ratio(shareOf(f.after.Time, "issue")-shareOf(f.before.Time, "issue"), f.after.Waves)
		f.add("classes", "latency", cycles, "%s", firstFew(parts))
	}
}

// unitCosts names the classes of which one execution costs more or less, as on another
// machine or with another texel format, unless a conflict or coalescing has said why.
func (f *causeFinder) unitCosts() {
	explained := map[string]string{"lds": "bank-conflict", "vmem": "coalescing"}
	for _, port := range slices.Compact([]string{f.before.Bottleneck, f.after.Bottleneck}) {
		if slices.ContainsFunc(f.causes, func(c rankedCause) bool { return c.Kind == explained[port] }) {
			continue
		}
		var parts []string
		for _, c := range f.Moved() {
			price := change(round(ratio(c.Cycles.Old, c.Executions.Old)), round(ratio(c.Cycles.New, c.Executions.New)))
			if c.Port == port && price.Old*price.New > 0 && math.Abs(price.Percent) >= 100*leastMove {
				parts = append(parts, c.Name+" "+arrow(price.Old, price.New))
			}
		}
		if len(parts) > 0 {
			f.add("prices", port, f.costRise(port), "cycles for one instruction: %s (%s busy %s cycles)", firstFew(parts), port, f.busy(port))
		}
	}
}

// counts words the changes in the executions of some classes, and gives what they
// cost at the cheaper side's price, which leaves out conflicts and coalescing.
func (f *causeFinder) counts(keep func(ClassChange) bool) (parts []string, cycles float64) {
	moved := false // an opcode that only replaces another of its class changes no cost
	for _, c := range f.Classes {
		if c.Executions.Verdict == Same || !keep(c) {
			continue
		}
		oldPrice, newPrice := ratio(c.Cycles.Old, c.Executions.Old), ratio(c.Cycles.New, c.Executions.New)
		cycles += (c.Executions.New - c.Executions.Old) * min(cmp.Or(oldPrice, newPrice), cmp.Or(newPrice, oldPrice))
		moved = true
	}
	for _, c := range f.Moved() {
		if moved && c.Executions.Verdict != Same && keep(c) {
			parts = append(parts, c.Name+" "+arrow(c.Executions.Old, c.Executions.New))
		}
	}
	if len(parts) > 0 {
		parts[0] = "instructions run: " + parts[0]
	}
	return parts, cycles
}

// latency notes a lone wave's stalls that moved by a noticeable part of its time.
func (f *causeFinder) latency() {
	least := max(f.before.Latency, f.after.Latency) * leastMove
	if stall := f.after.WaitStall - f.before.WaitStall; math.Abs(stall) > least {
		f.add("waits", "latency", ratio(stall, f.after.Waves), "waits stall a lone wave for %s cycles", arrow(f.before.WaitStall, f.after.WaitStall))
	}
	others := func(r *analysis.Region) float64 { return r.Latency - r.WaitStall - shareOf(r.Time, "issue") }
	if stall := others(f.after) - others(f.before); math.Abs(stall) > least && len(f.before.Time) > 0 && len(f.after.Time) > 0 {
		f.add("latency", "latency", ratio(stall, f.after.Waves), "branches, barriers, fetch and busy ports stall a lone wave for %s cycles",
			arrow(round(others(f.before)), round(others(f.after))))
	}
}
