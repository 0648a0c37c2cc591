package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A group is some figures that differ between two machines, and are swapped as one.
type group struct {
	name    string
	figures []FigureChange
}

const (
	codeGroup   = "compiled code"
	dramGroup   = "DRAM bandwidth"
	l2Group     = "L2 bandwidth"
	launchGroup = "wave launch rate"
)

// groupNames gives each figure its group, by the first prefix that its key has.
// Figures that must agree with each other share a group.
var groupNames = [...]struct{ name, prefixes string }{
	{"compute units", "chip.compute_units"},
	{"clock", "chip.clock_mhz chip.sustained_clock"},
	{dramGroup, "chip.dram_"},
	{l2Group, "chip.l2_slice chip.l2_read chip.l2_write"},
	{launchGroup, "chip.dies chip.shader_engines chip.wave_launch_cycles chip.group_launch_cycles chip.pixel_launch_cycles"},
	{"f64 rate", "cycles.add64 cycles.mul64 cycles.trans64 cycles.cvt64 cycles.div_scale64"},
	{"f32 FMA rate", "cycles.fma32"},
	{"matrix rate", "matrix."},
	{"caches", "chip.l2_kib chip.llc_ cache.l2_line_bytes"},
	{"64-bit shifts and compares", "cycles.int64"},
	{"f32 transcendental rate", "cycles.trans32"},
	{"f16 transcendental rate", "cycles.trans16"},
	{"integer multiply rate", "cycles.mul32 cycles.mad64"},
	{"vector ALU rate", "cycles.valu cycles.cvt32 cycles.qsad cycles.div32 cycles.interp cycles.swap cycles.packed32 cycles.cvt_small"},
	{"scalar ALU rate", "cycles.salu"},
	{"branch cost", "cycles.branch cycles.jump"},
	{"issue cost", "cycles. unit.issue_per_turn"},
	{"wave slots", "unit."},
	{"register files", "registers."},
	{"fetch delays", "fetch."},
	{"scalar load rate", "smem."},
	{"LDS size", "lds.bytes lds.max_group_bytes lds.granule"},
	{"LDS rate", "lds."},
	{"vector memory rate", "vmem. cache.line_bytes cache.l1_bytes_per_cycle"},
	{"export cost", "export."},
	{"vector memory latency", "latency.l1 latency.l2 latency.llc latency.dram"},
	{"scalar load latency", "latency.scalar"},
	{"LDS latency", "latency.lds latency.gds"},
	{"wait counters", "counters."},
	{"assumed values", "assume."},
}

func groupName(key string) string {
	for _, g := range groupNames {
		for prefix := range strings.FieldsSeq(g.prefixes) {
			if strings.HasPrefix(key, prefix) {
				return g.name
			}
		}
	}
	return "other figures"
}

func classesOf(kernels []*analysis.Kernel) map[string]bool {
	used := map[string]bool{}
	for _, k := range kernels {
		for _, r := range []*analysis.Region{k.Regions[0], k.Headline()} {
			for _, c := range r.Classes {
				used[c.Name] = true
			}
		}
	}
	return used
}

var vectorClasses = func() []isa.Class {
	classes := []isa.Class{isa.ClassMad64, isa.ClassTrans16, isa.ClassSwap}
	for class := isa.ClassVALU; class <= isa.ClassInterp; class++ {
		classes = append(classes, class)
	}
	return classes
}()

// idleRate reports whether a figure is the rate of a vector class that never runs.
func idleRate(key string, used map[string]bool) bool {
	name, isRate := strings.CutPrefix(key, "cycles.")
	return isRate && !used[name] && slices.ContainsFunc(vectorClasses, func(c isa.Class) bool { return c.String() == name })
}

// figureChanges lists the figures that differ. One that a machine lacks counts with the
// value that would switch it off, and not at all if it has none, as the cost of a new instruction.
func figureChanges(from, to *machines.Machine) (changes []FigureChange) {
	for _, f := range from.Figures() {
		if after, ok := valueOn(to, from, f); ok && after != f.Value {
			changes = append(changes, FigureChange{f.Key, f.Value, after, f.Unit})
		}
	}
	for _, f := range to.Figures() {
		if _, shared := from.Figure(f.Key); shared {
			continue
		}
		if before, ok := valueOn(from, to, f); ok && before != f.Value {
			changes = append(changes, FigureChange{f.Key, before, f.Value, f.Unit})
		}
	}
	return changes
}

// standIns names, for a figure that earlier generations lack, the one that does its job there.
var standIns = map[string]string{"vmem.load_consecutive": "vmem.load_coalesced"}

// flatCosts could be switched off, but they come with the code's use of flat addresses.
var flatCosts = []string{"lds.flat_port", "registers.flat_scratch_sgprs"}

// valueOn gives the value on m of one of owner's figures.
func valueOn(m, owner *machines.Machine, f machines.Figure) (value string, ok bool) {
	for _, key := range []string{f.Key, standIns[f.Key]} {
		if own, ok := m.Figure(key); ok {
			return own.Value, true
		}
	}
	if value = "0"; f.Value == "true" || f.Value == "false" {
		value = "false"
	}
	_, err := owner.Set(f.Key, value)
	return value, err == nil && !slices.Contains(flatCosts, f.Key)
}

// assignments gives the group's figures as the second machine has them, or else the first.
func (g *group) assignments(second bool) (all []string) {
	for _, f := range g.figures {
		if second {
			all = append(all, f.Key+"="+f.To)
		} else {
			all = append(all, f.Key+"="+f.From)
		}
	}
	return all
}

func differingGroups(from, to *machines.Machine, kernels []*analysis.Kernel) (groups []group) {
	used := classesOf(kernels)
	for _, f := range figureChanges(from, to) {
		if idleRate(f.Key, used) {
			continue
		}
		name := groupName(f.Key)
		at := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if at < 0 {
			at, groups = len(groups), append(groups, group{name: name})
		}
		groups[at].figures = append(groups[at].figures, f)
	}
	return slices.DeleteFunc(groups, func(g group) bool {
		return !slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return g.mayMatter(k, from, to) })
	})
}

// mayMatter is false where the group cannot affect k on any mix of the two machines,
// which saves analyzing those mixes.
func (g *group) mayMatter(k *analysis.Kernel, from, to *machines.Machine) bool {
	whole, headline := &k.Regions[0].Ports, &k.Headline().Ports
	switch g.name {
	case dramGroup:
		return whole.DRAM+headline.DRAM > 0
	case l2Group:
		return whole.L2+headline.L2 > 0
	case launchGroup:
		const margin = 8 // a mix may be faster than both machines
		return k.Stage == kernel.Pixel || margin*runRate(max(from.Chip.ComputeUnits, to.Chip.ComputeUnits)*from.Unit.SIMDs, k) > min(from.LaunchRate(k.Occupancy.WavesPerGroup), to.LaunchRate(k.Occupancy.WavesPerGroup))
	}
	return true
}

// cause describes the group as it bears on one kernel.
func (g *group) cause(s *swapper, before, after *analysis.Kernel, classes []string) Cause {
	if g.name == codeGroup {
		return codeCause(s, before, after, classes)
	}
	c := Cause{Name: g.name, Classes: classes, Opcodes: costliestOf(classes, before, after)}
	used := classesOf([]*analysis.Kernel{before, after})
	c.Figures = slices.DeleteFunc(slices.Clone(g.figures), func(f FigureChange) bool { return idleRate(f.Key, used) })
	c.Detail = describeFigures(&c, s.from.Machine, s.to.Machine)
	return c
}

// codeCause describes what differs in the code.
func codeCause(s *swapper, before, after *analysis.Kernel, classes []string) Cause {
	c, from, to := Cause{Name: codeGroup, Classes: classes, Opcodes: costliestOf(classes, after, before)}, s.from.Machine, s.to.Machine
	switch same := sameCode(before, after); {
	case s.later != nil && (same || !s.to.Compiled):
		c.Name, c.Detail = "instruction set", fmt.Sprintf("the same text as %s code, not %s", to.Arch, from.Arch)
	case same:
		c.Detail = "a function that it calls was compiled otherwise"
	default:
		c.Detail = fmt.Sprintf("compiled for %s: %s and %d VGPRs, not %s and %d", to.Processor,
			words.CountFigure(float64(after.Instructions), "instruction"), after.Resources.VGPRs,
			words.Rough(float64(before.Instructions)), before.Resources.VGPRs)
		switch s.later {
		case s.to:
			c.Detail += ", both timed with the figures of " + s.from.label()
		case s.from:
			c.Detail += ", both timed with the figures of " + s.to.label()
		}
	}
	return c
}

func describeFigures(c *Cause, from, to *machines.Machine) string {
	rates := func(what string, before, after int) string {
		return fmt.Sprintf("%s at %s rate, not %s", what, fraction(to.Cycles.VALU, after), fraction(from.Cycles.VALU, before))
	}
	has := func(key string) bool {
		return slices.ContainsFunc(c.Figures, func(f FigureChange) bool { return f.Key == key })
	}
	switch sameBase := from.Cycles.VALU == to.Cycles.VALU; {
	case sameBase && has("cycles.mul64"): // the rate that data sheets give
		return rates("f64 runs", from.Cycles.Mul64, to.Cycles.Mul64)
	case sameBase && has("cycles.add64"):
		return rates("f64 adds run", from.Cycles.Add64, to.Cycles.Add64)
	case sameBase && has("cycles.fma32"):
		return rates("v_fma_f32 runs", from.Cycles.FMA32, to.Cycles.FMA32)
	case sameBase && has("cycles.int64"):
		return rates("they run", from.Cycles.Int64, to.Cycles.Int64)
	}
	var parts []string
	for _, f := range c.Figures {
		unit := f.Unit
		if f.To == "1" {
			unit = strings.TrimSuffix(unit, "s")
		}
		part := strings.TrimSpace(f.To+" "+unit) + ", not " + f.From
		if !strings.HasPrefix(f.Key, "chip.") || f.Unit == "share" || f.Unit == "cycles" {
			part = f.Key + " is " + part
		}
		parts = append(parts, part)
	}
	const most = 3
	if len(parts) > most {
		parts = append(parts[:most], strconv.Itoa(len(parts)-most)+" more")
	}
	return strings.Join(parts, "; ")
}

// fraction words the rate of a class against full-rate arithmetic.
func fraction(full, cycles int) string {
	switch {
	case full == cycles:
		return "full"
	case cycles%full == 0:
		return "1/" + strconv.Itoa(cycles/full)
	}
	return fmt.Sprintf("%d/%d", full, cycles)
}
