package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// stateAssumptions lists what a kernel's figures rest on.
func stateAssumptions(s *study, out *Kernel, untimedChanges int) []Assumption {
	scopes := scopesOf(s)
	all := slices.Concat(
		assumedTrips(s, scopes),
		assumedBranches(s, scopes),
		assumedLaunch(s, out),
		assumedWaves(s),
		assumedMemory(s, scopes),
		assumedCaches(s, scopes, out.Expected),
		assumedCalls(s, scopes),
		assumedMachine(s, out.Expected),
		assumedMethod(s, out, untimedChanges),
	)
	// Classes of waves often assume the same.
	stated := map[Assumption]bool{}
	return slices.DeleteFunc(all, func(a Assumption) bool {
		again := stated[a]
		stated[a] = true
		return again
	})
}

// A scope is code whose assumptions a report states: the kernel, or a function that it
// calls, for one class of waves.
type scope struct {
	fn *function
	// inHeadline reports whether the focus's pass runs an instruction.
	inHeadline func(index int) bool
	// speaksFor reports whether what the class assumes of an instruction matters: it runs
	// it, or it is the first class and none does.
	speaksFor func(index int) bool
}

func scopesOf(s *study) (scopes []scope) {
	for class, fn := range s.classes {
		speaksFor := func(index int) bool {
			runs := func(fn *function) bool { return fn.timed.Runs(index) > 0 }
			return len(s.classes) == 1 || runs(fn) || class == 0 && !slices.ContainsFunc(s.classes, runs)
		}
		inFocus := func(index int) bool {
			runs, _ := s.focus.measure.Pass.Runs(index)
			return runs > 0 && speaksFor(index)
		}
		scopes = append(scopes, scope{fn, inFocus, speaksFor})
	}
	seen := map[*function]bool{}
	// Callees that the focus runs are found first, so that they count as such.
	for _, onlyHeadline := range [...]bool{true, false} {
		for at := 0; at < len(scopes); at++ {
			caller := scopes[at]
			for _, c := range caller.fn.timed.Listing().Calls {
				runs := caller.inHeadline(c.Index)
				for _, callee := range caller.fn.callees[c.Index] {
					if !seen[callee] && caller.speaksFor(c.Index) && (runs || !onlyHeadline) {
						seen[callee] = true
						scopes = append(scopes, scope{callee, func(int) bool { return runs }, func(int) bool { return true }})
					}
				}
			}
		}
	}
	return scopes
}

// places gathers the lines that share one assumption.
type places struct {
	lines     []int
	sources   []kernel.Position // of those lines that have one
	resources []string          // of those that reach one of a shader's
	// kernel and index are the instruction of headline.
	kernel   *kernel.Kernel
	index    int
	headline int // the first line that the focus runs, or 0
}

func (p *places) add(s scope, index int) {
	if !s.speaksFor(index) {
		return
	}
	line := s.fn.line(index)
	if p.lines = append(p.lines, line); p.headline == 0 && s.inHeadline(index) {
		p.headline, p.kernel, p.index = line, s.fn.kernel, index
	}
	if source := compiledPosition(s.fn.kernel, index); !source.IsZero() {
		p.sources = append(p.sources, source)
	}
	if name := s.fn.kernel.BindingAt(index).Name; name != "" {
		p.resources = append(p.resources, name)
	}
}

// name gives "lines 4, 9 and 12", "blur.cl:4, 9 and 12" or "albedo and normals", with at most so many parts.
func (p *places) name(most int) string {
	var names []string
	list := func() string {
		if len(names) == most+1 {
			return words.And(names)
		}
		return words.AndMore(names, most)
	}
	if len(p.sources) < len(p.lines) && len(p.resources) == len(p.lines) {
		names = slices.Compact(slices.Sorted(slices.Values(p.resources)))
		return list()
	}
	if len(p.sources) < len(p.lines) {
		for _, line := range slices.Compact(slices.Sorted(slices.Values(p.lines))) {
			names = append(names, strconv.Itoa(line))
		}
		return words.Form(len(names), "line ", "lines ") + list()
	}
	slices.SortFunc(p.sources, kernel.Position.Compare)
	file := ""
	for _, source := range slices.Compact(slices.Clone(p.sources)) {
		if names = append(names, strconv.Itoa(source.Line)); source.File != file {
			names[len(names)-1], file = source.Short(), source.File
		}
	}
	return list()
}

// state gives the assumption of the places, or none if there is no place. In the message and the
// brief LINES stands for them all, and in the flag LINE for one. Without a brief it is no headline.
func (p *places) state(topic, message, brief, flag string) []Assumption {
	if len(p.lines) == 0 {
		return nil
	}
	const inMessage, inBrief = 7, 2
	if p.headline == 0 {
		brief = ""
	}
	return []Assumption{{
		Topic: topic, Message: strings.ReplaceAll(message, "LINES", p.name(inMessage)),
		Headline: brief != "", Brief: strings.ReplaceAll(brief, "LINES", p.name(inBrief)),
		Flag: p.fill(flag),
	}}
}

// fill puts a place for LINE in a flag: a source line or a resource, if that reaches the instruction.
func (p *places) fill(flag string) string {
	place := strconv.Itoa(cmp.Or(p.headline, p.lines[0]))
	if p.kernel == nil || !strings.Contains(flag, "LINE") {
		return strings.ReplaceAll(flag, "LINE", place)
	}
	switch source := compiledPosition(p.kernel, p.index).Short(); {
	case source == "":
		place = cmp.Or(p.kernel.BindingAt(p.index).Name, place)
	case strings.HasPrefix(flag, "--load") && slices.Contains(accessesAt(p.kernel, source, false), p.index):
		place = source
	case strings.HasPrefix(flag, "--branch") && steersOnlyAnIf(p.kernel, source, p.index):
		return "--branch " + source + "=P" // the odds of the if's body, which has no "taken"
	}
	return strings.ReplaceAll(flag, "LINE", place)
}

// usual is state for what is assumed of most kernels, and so stays out of the headline.
func (p *places) usual(topic, message, brief, flag string) []Assumption {
	list := p.state(topic, message, brief, flag)
	for i := range list {
		list[i].Headline = false
	}
	return list
}

func assumedLaunch(s *study, out *Kernel) (list []Assumption) {
	res := &s.fn.resources
	if res.GroupSizeFrom == occupancy.FromDefault && out.Stage == kernel.Compute {
		list = append(list, Assumption{
			Topic: "group-size", Flag: "--group-size N", Headline: true, Brief: fmt.Sprintf("groups of %d work-items", res.GroupSize),
			Message: fmt.Sprintf("The file gives no group size; %d work-items are assumed", res.GroupSize),
		})
	}
	usesLDS := res.LDSBytes > 0 || slices.ContainsFunc(out.Accesses, func(a Access) bool { return a.Space == "lds" })
	if res.LDSFrom == occupancy.FromDefault && usesLDS {
		list = append(list, Assumption{
			Topic: "lds", Flag: "--lds BYTES", Headline: true, Brief: fmt.Sprintf("%d bytes of LDS for each group", res.LDSBytes),
			Message: fmt.Sprintf("The file does not say how much LDS a group takes; %d bytes are assumed", res.LDSBytes),
		})
	}
	waves, fit := float64(s.setup.opts.Waves), s.occupancy.WavesPerSIMD
	if waves > fit {
		list = append(list, Assumption{
			Topic: "waves", Flag: "--waves N", Headline: true, Brief: "more waves than fit",
			Message: fmt.Sprintf("The throughput is for %s waves on a SIMD, although only %s fit", words.Precise(waves), words.Precise(fit)),
		})
	} else if waves > 0 && waves < fit {
		list = append(list, Assumption{
			Topic: "waves", Flag: "--waves N", Headline: true, Brief: "an occupancy of " + words.Precise(waves) + ", though more waves fit",
			Message: fmt.Sprintf("The throughput is for an occupancy of %s, although %s waves fit on a SIMD", words.Precise(waves), words.Precise(fit)),
		})
	}
	return list
}

func assumedWaves(s *study) []Assumption {
	if len(s.focus.out.WaveClasses) == 0 {
		return nil
	}
	return []Assumption{{
		Topic: "waves", Brief: "each SIMD gets the same mix of a group's waves",
		Message: "The waves of a group differ; over many groups, each SIMD is taken to get the same mix of them",
	}}
}

// assumedMachine names the board, and the latencies in use that no source fixes.
func assumedMachine(s *study, e *Expected) []Assumption {
	m := s.setup.machine
	list := []Assumption{{
		Topic: "machine", Flag: "--asic NAME",
		Message: fmt.Sprintf("The board is the %s, with %d compute units at %s MHz", m.Board, m.Chip.ComputeUnits, words.Precise(m.Chip.ClockMHz)),
	}}
	ports := &s.whole().out.Ports
	used := map[string]bool{
		"latency.lds": ports.LDS > 0, "latency." + levelNames[s.setup.opts.Memory]: ports.VMEM > 0,
		"latency.scalar_hit": ports.SMEM > 0, "export.latency": ports.Export > 0,
		"latency.spread": s.focus.steady.Method == timing.Scheduled && ports.LDS+ports.VMEM+ports.SMEM > 0,
	}
	if e != nil && e.Served != nil {
		served := e.Served
		for key, share := range map[string]float64{"latency.l1": 1, "latency.l2": served.L2, "latency.llc": served.LastLevel, "latency.dram": served.DRAM} {
			used[key] = used[key] || share > 0
		}
	}
	var guesses []string
	for _, figure := range s.setup.figures() {
		if used[figure.Key] && figure.Grade == machines.Estimate {
			guesses = append(guesses, figure.Key+"="+figure.Value)
		}
	}
	if len(guesses) > 0 {
		list = append(list, Assumption{
			Topic: "machine", Flag: "--set " + strings.Split(guesses[0], "=")[0] + "=N", Brief: "some latencies are estimates",
			Message: "No published measurement gives these latencies, which are estimates: " + words.List(guesses),
		})
	}
	if dram, _ := m.Figure("chip.dram_gb_per_s"); dram.Grade == machines.Estimate && ports.VMEM > 0 {
		list = append(list, Assumption{
			Topic: "machine", Flag: "--set " + dram.Key + "=N", Brief: "the DRAM bandwidth is an estimate",
			Message: fmt.Sprintf("The DRAM bandwidth of %s GB/s is an estimate (%s)", dram.Value, dram.Source),
		})
	}
	if s.fn.kernel.Stage != kernel.Function && runRate(s) > launchRate(s) {
		list = append(list, Assumption{Topic: "machine", Message: "The chip cannot start waves as fast as they end, so its launch rate sets the waves per second"})
	}
	return list
}

// assumedMethod says which figures took a shortcut.
func assumedMethod(s *study, out *Kernel, untimedChanges int) (list []Assumption) {
	var bounded []string
	add := func(what string, is bool) {
		if is {
			bounded = append(bounded, what)
		}
	}
	add("regions", slices.ContainsFunc(out.Regions, func(reg *Region) bool { return reg.Method == Bounded }))
	add("advice", slices.ContainsFunc(out.Advice, func(a Advice) bool { return a.Method == Bounded }))
	add("memory levels", slices.ContainsFunc(out.Levels, func(l Level) bool { return l.Method == Bounded }))
	add("wave curve", out.Curve != nil && slices.ContainsFunc(out.Curve.Points, func(p Point) bool { return p.Method == Bounded }))
	if len(bounded) > 0 {
		list = append(list, Assumption{
			Topic: "method", Flag: "--full", Message: "To save time, some figures of the " + words.List(bounded) + " come from the bounds and not from a schedule",
		})
	}
	if s.setup.isQuick() {
		list = append(list, Assumption{
			Topic: "quick", Flag: "--full", Headline: true, Message: "To save time, the schedule was short and the cache model was left out",
		})
	}
	if untimedChanges > 0 {
		list = append(list, Assumption{
			Topic: "method", Flag: "--full",
			Message: fmt.Sprintf("To save time, %d more changes to waits were not timed; each could gain less than those that were", untimedChanges),
		})
	}
	if s.focus.steady.Shortened && s.focus.steady.Method == timing.Scheduled {
		list = append(list, Assumption{
			Topic: "method", Brief: "a schedule of fewer trips stands for them all",
			Message: "The waves were scheduled with fewer trips, and are taken to fall as far short of their bound with all of them",
		})
	}
	return list
}
