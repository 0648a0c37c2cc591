package compare

// The causes of a change between two versions are read from their figures, since a
// saved report cannot be analyzed again. Each cause gets the throughput cycles that
// it could account for, which orders them. One is minor if those are few, work against
// the change, or fall on a bound that is far from binding in both versions.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/occupancy"
)

const (
	leastPart = 0.1  // of the change in throughput, below which a cause is minor
	nearBound = 0.75 // of the throughput, from which a bound has a part in it
)

type weighted struct {
	Remark
	weight float64
}

// An inquiry gathers the causes of one pair.
type inquiry struct {
	*Pair
	old, now      *digest
	before, after *analysis.Region
	causes        []weighted
}

func (p *Pair) explain(old, now *digest) {
	q := &inquiry{Pair: p, old: old, now: now, before: old.Headline(), after: now.Headline()}
	for _, ask := range []func(){q.spills, q.accesses, q.trips, q.occupancy, q.classes, q.prices, q.latency} {
		ask()
	}
	slices.SortStableFunc(q.causes, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	var minor []Remark
	for _, c := range q.causes {
		if c.Minor {
			minor = append(minor, c.Remark)
		} else {
			p.Causes = append(p.Causes, c.Remark)
		}
	}
	if from, to := q.before.Bottleneck, q.after.Bottleneck; from != to {
		p.Causes = append(p.Causes, Remark{Kind: "bound", Message: fmt.Sprintf("the bottleneck moved from %s (%s cycles) to %s (%s)",
			from, q.busy(from), to, q.busy(to))})
	}
	p.Causes = append(p.Causes, minor...)
}

func (q *inquiry) busy(limit string) string {
	if q.moved(limit) == 0 {
		return "still " + number(bound(q.after, limit))
	}
	return arrow(bound(q.before, limit), bound(q.after, limit))
}

func bound(r *analysis.Region, name string) float64 { return shareOf(r.Bounds, name) }

func shareOf(shares []analysis.Share, name string) float64 {
	if at := slices.IndexFunc(shares, func(s analysis.Share) bool { return s.Name == name }); at >= 0 {
		return shares[at].Cycles
	}
	return 0
}

// add notes a cause that adds some cycles to a bound.
func (q *inquiry) add(kind, limit string, cycles float64, format string, args ...any) {
	gap := q.after.Throughput - q.before.Throughput
	c := weighted{Remark{Kind: kind, Message: fmt.Sprintf(format, args...)}, math.Abs(cycles)}
	c.Minor = cycles*gap <= 0 || c.weight < math.Abs(gap)*leastPart || !q.mayBind(limit)
	q.causes = append(q.causes, c)
}

// mayBind reports whether a bound is near enough to the throughput of either version to shape it.
func (q *inquiry) mayBind(limit string) bool {
	near := func(r *analysis.Region) bool {
		return r.Bottleneck == limit || bound(r, limit) >= nearBound*r.Throughput
	}
	return near(q.before) || near(q.after)
}

// addFirst notes a cause that leads whatever its cycles.
func (q *inquiry) addFirst(kind, message string) {
	q.causes = append(q.causes, weighted{Remark{Kind: kind, Message: message}, math.Inf(1)})
}

func (q *inquiry) moved(limit string) float64 { return bound(q.after, limit) - bound(q.before, limit) }

func (q *inquiry) spills() {
	var parts []string
	for _, m := range q.Metrics[:3] {
		if m.Verdict != Same {
			parts = append(parts, m.Label+" "+arrow(m.Old, m.New))
		}
	}
	if len(parts) > 0 {
		q.addFirst("spills", strings.Join(parts, ", "))
	}
}

func (q *inquiry) accesses() {
	oldConflicts, oldWays, oldLoose := q.old.countFlaws()
	newConflicts, newWays, newLoose := q.now.countFlaws()
	conflicts := func(k *digest, n, ways int) string {
		switch {
		case n == 0 && k.unknownLDS:
			return "none assumed"
		case n == 0:
			return "none"
		case n == 1:
			return fmt.Sprintf("%d-way in 1 access", ways)
		}
		return fmt.Sprintf("up to %d-way in %d accesses", ways, n)
	}
	// Their cycles are those that the port's classes gained at equal counts.
	if oldConflicts != newConflicts || oldWays != newWays {
		cycles := q.moved("lds")
		if oldWays == newWays {
			cycles = q.dearer("lds")
		}
		q.add("bank-conflict", "lds", cycles, "bank conflicts: %s -> %s (LDS busy %s cycles)",
			conflicts(q.old, oldConflicts, oldWays), conflicts(q.now, newConflicts, newWays), q.busy("lds"))
	}
	if cycles := q.dearer("vmem"); oldLoose != newLoose && cycles*float64(newLoose-oldLoose) > 0 {
		q.add("coalescing", "vmem", cycles, "buffer accesses not known to coalesce: %d -> %d (vector memory busy %s cycles)",
			oldLoose, newLoose, q.busy("vmem"))
	}
}

// dearer gives the cycles that a port gained because each execution of a class costs more.
func (q *inquiry) dearer(port string) (cycles float64) {
	for _, c := range q.Classes {
		if c.Port == port && c.Executions.Old > 0 {
			cycles += c.Cycles.New - c.Executions.New*c.Cycles.Old/c.Executions.Old
		}
	}
	return round(cycles)
}

// trips notes known trip counts that changed. Assumed ones get a warning instead.
func (q *inquiry) trips() {
	var parts []string
	var cycles float64
	for _, r := range q.Regions {
		if r != q.Headline && r.matched() && r.OldTrips != r.NewTrips && !r.assumed() {
			parts = append(parts, r.NewName+" "+arrow(r.OldTrips, r.NewTrips))
			cycles += r.NewTrips*r.Throughput.New - r.OldTrips*r.Throughput.Old
		}
	}
	if len(parts) > 0 {
		q.add("trips", q.after.Bottleneck, cycles, "trips: %s", listed(parts, 3))
	}
}

func (q *inquiry) occupancy() {
	old, now := &q.old.Occupancy, &q.now.Occupancy
	if old.WavesPerSIMD == now.WavesPerSIMD {
		return
	}
	limiter := now.Limiter // that of the side with fewer waves
	if old.WavesPerSIMD < now.WavesPerSIMD {
		limiter = old.Limiter
	}
	a, b := &q.old.Resources, &q.now.Resources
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
	case occupancy.VGPRs:
		why = resource("VGPRs", a.VGPRs, b.VGPRs, a.AllocatedVGPRs, b.AllocatedVGPRs)
	case occupancy.SGPRs:
		why = resource("SGPRs", a.SGPRs, b.SGPRs, a.AllocatedSGPRs, b.AllocatedSGPRs)
	case occupancy.LDS:
		why = resource("LDS bytes", a.LDSBytes, b.LDSBytes, 0, 0)
	}
	why = cmp.Or(why, resource("group size", a.GroupSize, b.GroupSize, 0, 0),
		resource("VGPRs", a.VGPRs, b.VGPRs, a.AllocatedVGPRs, b.AllocatedVGPRs),
		resource("SGPRs", a.SGPRs, b.SGPRs, a.AllocatedSGPRs, b.AllocatedSGPRs), "limited by "+string(limiter))
	cycles := ratio(q.after.Latency, q.after.Waves) - ratio(q.after.Latency, q.before.Waves)
	q.add("occupancy", "latency", cycles, "%s waves: %s", arrow(old.WavesPerSIMD, now.WavesPerSIMD), why)
}

// classes names, for each bottleneck that is a port, the classes whose count moved.
// Where no such class did, it names those that moved most.
func (q *inquiry) classes() {
	found := false
	for _, port := range slices.Compact([]string{q.before.Bottleneck, q.after.Bottleneck}) {
		parts, cycles := q.counts(func(c ClassChange) bool { return c.Port == port })
		if len(parts) > 0 {
			found = true
			q.add("classes", port, cycles, "%s (%s busy %s cycles)", listed(parts, 3), port, q.busy(port))
		}
	}
	if parts, _ := q.counts(func(ClassChange) bool { return true }); !found && len(parts) > 0 {
		cycles := ratio(shareOf(q.after.Time, "issue")-shareOf(q.before.Time, "issue"), q.after.Waves)
		q.add("classes", "latency", cycles, "%s", listed(parts, 3))
	}
}

// prices names the classes of which one execution costs more or less, as on another
// machine or with another texel format, unless a conflict or coalescing has said why.
func (q *inquiry) prices() {
	explained := map[string]string{"lds": "bank-conflict", "vmem": "coalescing"}
	for _, port := range slices.Compact([]string{q.before.Bottleneck, q.after.Bottleneck}) {
		if slices.ContainsFunc(q.causes, func(c weighted) bool { return c.Kind == explained[port] }) {
			continue
		}
		var parts []string
		for _, c := range q.Classes {
			price := change(round(ratio(c.Cycles.Old, c.Executions.Old)), round(ratio(c.Cycles.New, c.Executions.New)))
			if c.Port == port && price.Old*price.New > 0 && !price.small() {
				parts = append(parts, c.Name+" "+arrow(price.Old, price.New))
			}
		}
		if len(parts) > 0 {
			q.add("prices", port, q.dearer(port), "cycles for one instruction: %s (%s busy %s cycles)", listed(parts, 3), port, q.busy(port))
		}
	}
}

// counts words the changes in the executions of some classes, and gives what they
// cost at the cheaper side's price, which leaves out conflicts and coalescing.
func (q *inquiry) counts(keep func(ClassChange) bool) (parts []string, cycles float64) {
	for _, c := range q.Classes {
		if c.Executions.Verdict == Same || !keep(c) {
			continue
		}
		oldPrice, newPrice := ratio(c.Cycles.Old, c.Executions.Old), ratio(c.Cycles.New, c.Executions.New)
		cycles += (c.Executions.New - c.Executions.Old) * min(cmp.Or(oldPrice, newPrice), cmp.Or(newPrice, oldPrice))
		parts = append(parts, c.Name+" "+arrow(c.Executions.Old, c.Executions.New))
	}
	if len(parts) > 0 {
		parts[0] = "instructions run: " + parts[0]
	}
	return parts, cycles
}

// latency notes a lone wave's stalls that moved by a noticeable part of its time.
func (q *inquiry) latency() {
	least := max(q.before.Latency, q.after.Latency) * noisePercent / 100
	if stall := q.after.WaitStall - q.before.WaitStall; math.Abs(stall) > least {
		q.add("waits", "latency", ratio(stall, q.after.Waves), "waits stall a lone wave for %s cycles", arrow(q.before.WaitStall, q.after.WaitStall))
	}
	others := func(r *analysis.Region) float64 { return r.Latency - r.WaitStall - shareOf(r.Time, "issue") }
	if stall := others(q.after) - others(q.before); math.Abs(stall) > least && len(q.before.Time) > 0 && len(q.after.Time) > 0 {
		q.add("latency", "latency", ratio(stall, q.after.Waves), "branches, barriers, fetch and busy ports stall a lone wave for %s cycles",
			arrow(round(others(q.before)), round(others(q.after))))
	}
}
