package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
)

func (r *RegionPair) matched() bool {
	return r.Throughput.Verdict != Added && r.Throughput.Verdict != Removed
}

func (r *RegionPair) assumed() bool {
	return r.OldTripsFrom == analysis.Assumed || r.NewTripsFrom == analysis.Assumed
}

// title names a region in a sentence: by its label and its source line, in the new version if that has it.
func (r *RegionPair) title() string {
	name, source := r.NewName, r.NewSource
	if name == "" {
		name, source = r.OldName, r.OldSource
	}
	if source.IsZero() {
		return name
	}
	return name + " at " + sourceText(source)
}

func restsOnTrips(k *analysis.Kernel) bool {
	return slices.ContainsFunc(k.Assumptions, func(a analysis.Assumption) bool { return a.Topic == "trips" && a.Headline })
}

// noteAssumedTrips lists the assumed loops of changed code. The change may be in
// their very bounds, and then no figure shows it.
func (p *Pair) noteAssumedTrips(old, now *digest) {
	changed := old.code != now.code
	if old.code == 0 || now.code == 0 {
		changed = len(p.Classes) > 0 || old.CodeBytes != now.CodeBytes
	}
	if !changed || !restsOnTrips(old.Kernel) && !restsOnTrips(now.Kernel) {
		return
	}
	for _, r := range p.Regions {
		if r != p.Headline && r.assumed() {
			p.AssumedTrips = append(p.AssumedTrips, r.title())
		}
	}
	if p.AssumedTrips == nil { // they are in a callee, or --region left them out
		p.AssumedTrips = []string{"a loop that it runs"}
	}
}

func (p *Pair) warnf(kind, format string, args ...any) {
	p.Warnings = append(p.Warnings, Remark{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

// warn says where the two versions' cycles do not measure the same thing.
func (p *Pair) warn(old, now *digest) {
	if len(now.hazards) > len(old.hazards) {
		last := now.hazards[len(now.hazards)-1]
		place := fmt.Sprint("on line ", last.Line)
		if !last.Source.IsZero() {
			place = "at " + sourceText(last.Source)
		}
		p.warnf("hazards", "the new code may be wrong: missing waits and wait states went from %d to %d (%s %s); gcnca analyze lists them",
			len(old.hazards), len(now.hazards), last.Code, place)
	}
	if from, to := machineName(old), machineName(now); differInGeneration(old, now) {
		p.warnf("machine", "the machines differ, and so do their generations: %s -> %s; the change is that of both code and machine, "+
			"which gcnca compare tells apart from the source", from, to)
	} else if from != to {
		p.warnf("machine", "the machines differ: %s -> %s; --asic sets one for both", from, to)
	} else if a, b := old.Machine, now.Machine; a.ComputeUnits*b.ComputeUnits != 0 && (a.ComputeUnits != b.ComputeUnits || a.ClockMHz != b.ClockMHz) {
		p.warnf("machine", "two different machines are both named %s", from)
	}
	if old.Memory != now.Memory && old.Memory != "" && now.Memory != "" {
		p.warnf("settings", "--memory differs: %s -> %s", old.Memory, now.Memory)
	}
	a, b := old.Headline().Waves, now.Headline().Waves
	if a*b != 0 && a != b && (a != old.Occupancy.WavesPerSIMD || b != now.Occupancy.WavesPerSIMD) {
		p.warnf("settings", "--waves differs: %s", arrow(a, b))
	}
	if a, b := old.Resources.GroupSize, now.Resources.GroupSize; a != b && a*b != 0 && p.Time == nil {
		p.warnf("settings", "the group size changed, %d -> %d (%s -> %s), so a wave's work may differ", a, b,
			old.Resources.GroupSizeFrom, now.Resources.GroupSizeFrom)
	}
	if old.Headline().AtLeast || now.Headline().AtLeast {
		p.warnf("calls", "a call could not be timed, so the cycles are lower bounds and their change proves nothing")
	}
	p.warnOfLoops(old, now)
}

// warn says where no pair's cycles measure the same thing.
func (d *Diff) warn() {
	if d.OldVersion == d.NewVersion {
		return
	}
	name := func(version string) string {
		if version == "" {
			return "a gcnca that recorded no version"
		}
		return "gcnca " + version
	}
	d.Warnings = append(d.Warnings, Remark{Kind: "version", Message: fmt.Sprintf(
		"the old figures come from %s and the new from %s, so a change may be the model's and not the code's; save the report again",
		name(d.OldVersion), name(d.NewVersion))})
}

func differInGeneration(old, now *digest) bool {
	a, knownA := isa.LookupTarget(old.Machine.Target)
	b, knownB := isa.LookupTarget(now.Machine.Target)
	return knownA && knownB && a.Arch.Generation() != b.Arch.Generation()
}

func machineName(k *digest) string {
	if len(k.Machine.Overrides) == 0 {
		return k.ASIC
	}
	return k.ASIC + " with " + strings.Join(slices.Sorted(slices.Values(k.Machine.Overrides)), ", ")
}

// unrollFactor is how much a loop with assumed trips must grow or shrink to look unrolled.
const unrollFactor = 1.6

func (p *Pair) warnOfLoops(old, now *digest) {
	var loops, trips, sizes []string
	sizesOf := func(k *digest) map[string]float64 {
		counts := map[string]float64{}
		for _, r := range k.Regions {
			if r.Loop != nil {
				counts[r.Name] = float64(r.Instructions)
			}
		}
		return counts
	}
	oldSize, newSize := sizesOf(old), sizesOf(now)
	for _, r := range p.Regions {
		if r.Kind != analysis.LoopRegion {
			continue
		}
		switch a, b := oldSize[r.OldName], newSize[r.NewName]; {
		case r.Throughput.Verdict == Added:
			loops = append(loops, r.title()+" is new")
		case r.Throughput.Verdict == Removed:
			loops = append(loops, r.title()+" is gone")
		case !r.assumed():
			continue
		case r.OldTrips != r.NewTrips && r != p.Headline:
			trips = append(trips, fmt.Sprintf("%s %s (%s) -> %s (%s)", r.title(), words.Rough(r.OldTrips), r.OldTripsFrom, words.Rough(r.NewTrips), r.NewTripsFrom))
		case max(a, b) >= unrollFactor*min(a, b) && min(a, b) > 0:
			sizes = append(sizes, r.title()+" "+arrow(a, b))
		default:
			continue
		}
		p.Guessed = p.Guessed || r.assumed()
	}
	const mislead = "so the cycles may mislead; --trips sets the counts"
	switch {
	case len(loops) > 0 && p.Guessed:
		p.warnf("loops", "the loops changed (%s) and trips are assumed, %s", firstFew(loops), mislead)
	case len(loops) > 0:
		p.warnf("loops", "the loops changed (%s), though their trips are known", firstFew(loops))
	}
	if len(trips) > 0 {
		p.warnf("trips", "assumed trips changed: %s, %s", firstFew(trips), mislead)
	}
	if len(sizes) > 0 {
		p.warnf("loops", "a loop with assumed trips changed size, as if unrolled (%s instructions), %s", firstFew(sizes), mislead)
	}
}
