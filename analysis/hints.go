package analysis

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// readHints takes the user's word on trips, branches and loads: first from the
// listing's comments, then from the options, which win.
func (u *unit) readHints() error {
	k := u.kernel
	u.userTrips, u.userOdds, u.userLoads = map[int]float64{}, map[int]float64{}, map[int]Load{}
	for _, hint := range k.Hints {
		if err := u.readComment(hint); err != nil {
			return &kernel.Error{File: u.module.File, Line: hint.Line, Cause: fmt.Sprintf("GCNCA-%s: %v", hint.Kind, err)}
		}
	}
	for _, place := range sortedKeys(u.opts.Trips) {
		if loop := u.loopNamed(place); loop != kernel.None {
			u.userTrips[loop], u.matched[tripsKey(place)] = u.opts.Trips[place], true
		}
	}
	for line, odds := range u.opts.Branches {
		if i := u.onLine(line, isConditional); i != kernel.None {
			u.userOdds[i], u.matched[branchKey(line)] = odds, true
		}
	}
	for line, load := range u.opts.Loads {
		if i := u.onLine(line, touchesMemory); i != kernel.None {
			u.userLoads[i], u.matched[loadKey(line)] = load, true
		}
	}
	return nil
}

func tripsKey(place string) string { return "--trips " + place }
func branchKey(line int) string    { return "--branch " + strconv.Itoa(line) }
func loadKey(line int) string      { return "--load " + strconv.Itoa(line) }
func rangeKey(text string) string  { return "--range " + text }

func isConditional(op isa.Op) bool { return op.Has(isa.Conditional) }
func touchesMemory(op isa.Op) bool { return op.Has(isa.Load | isa.Store | isa.Atomic) }

func (u *unit) readComment(hint kernel.Hint) (err error) {
	k := u.kernel
	if hint.Index >= len(k.Code) {
		return fmt.Errorf("no instruction follows it")
	}
	in := &k.Code[hint.Index]
	switch hint.Kind {
	case kernel.TripsHint:
		loop := k.Blocks[k.BlockAt(hint.Index)].Loop
		if loop == kernel.None {
			return fmt.Errorf("%s is in no loop; put the comment on the loop's label or on its branch", in.Op)
		}
		u.userTrips[loop], err = ParseTrips(hint.Value)
	case kernel.BranchHint:
		if !isConditional(in.Op) {
			return fmt.Errorf("%s is not a conditional branch", in.Op)
		}
		u.userOdds[hint.Index], err = ParseBranch(hint.Value)
	case kernel.LoadHint:
		if !touchesMemory(in.Op) {
			return fmt.Errorf("%s is not a memory instruction", in.Op)
		}
		u.userLoads[hint.Index], err = ParseLoad(hint.Value)
	}
	return err
}

// atLine gives the first instruction on or after a line, up to len(Code).
func (u *unit) atLine(line int) int {
	code := u.kernel.Code
	return sort.Search(len(code), func(i int) bool { return int(code[i].Line) >= line })
}

func (u *unit) onLine(line int, wanted func(isa.Op) bool) int {
	code := u.kernel.Code
	for i := u.atLine(line); i < len(code) && int(code[i].Line) == line; i++ {
		if wanted(code[i].Op) {
			return i
		}
	}
	return kernel.None
}

// labelled gives the instruction at a label, in whatever case it is written.
func (u *unit) labelled(name string) int {
	found := kernel.None
	for _, label := range u.kernel.Labels {
		if label.Name == name {
			return label.Index
		}
		if found == kernel.None && strings.EqualFold(strings.TrimPrefix(label.Name, ".L"), strings.TrimPrefix(name, ".L")) {
			found = label.Index
		}
	}
	return found
}

// loopNamed finds a loop by its name, or the innermost one at a label or line.
func (u *unit) loopNamed(place string) int {
	k := u.kernel
	for l := range k.Loops {
		if k.Loops[l].Name == place {
			return l
		}
	}
	index := u.labelled(place)
	if line, err := strconv.Atoi(place); err == nil && index == kernel.None && line >= u.line(0)-1 {
		index = u.atLine(line)
	}
	if index == kernel.None || index == len(k.Code) {
		return kernel.None
	}
	return k.Blocks[k.BlockAt(index)].Loop
}

// rangeMarks turns the ranges of the options that lie in this kernel into marks.
func (u *unit) rangeMarks() ([]kernel.Mark, error) {
	var marks []kernel.Mark
	for _, text := range u.opts.Ranges {
		from, to, ok := strings.Cut(text, ":")
		if !ok {
			return nil, fmt.Errorf("a range is FROM:TO, by label or line, not %q", text)
		}
		first, end := u.rangeEnd(from, 0, 0), u.rangeEnd(to, 1, len(u.kernel.Code))
		if first != kernel.None && first < end {
			marks = append(marks, kernel.Mark{Name: text, First: first, End: end})
			u.matched[rangeKey(text)] = true
		}
	}
	return marks, nil
}

func (u *unit) rangeEnd(place string, linesOn, open int) int {
	if place = strings.TrimSpace(place); place == "" {
		return open
	}
	if line, err := strconv.ParseInt(place, 10, 32); err == nil {
		return u.atLine(int(line) + linesOn)
	}
	return u.labelled(place)
}

// checkMatched refuses an option that no kernel has used, since the report would
// look as if it had been obeyed. Under Options.Lenient it lists them instead.
func (s *session) checkMatched(kernels []*kernel.Kernel) (unmatched []string, err error) {
	check := func(key string, cause func() string) {
		if s.matched[key] {
			return
		}
		if unmatched = append(unmatched, key); err == nil && !s.opts.Lenient {
			err = noMatch("%s has no %s", s.module.File, cause())
		}
	}
	for _, place := range sortedKeys(s.opts.Trips) {
		check(tripsKey(place), func() string { return fmt.Sprintf("loop at %q; its loops are: %s", place, listed(loopNames(kernels))) })
	}
	for _, line := range sortedKeys(s.opts.Branches) {
		check(branchKey(line), func() string {
			return fmt.Sprintf("conditional branch on line %d%s", line, nearest(kernels, line, isConditional))
		})
	}
	for _, line := range sortedKeys(s.opts.Loads) {
		check(loadKey(line), func() string {
			return fmt.Sprintf("memory instruction on line %d%s", line, nearest(kernels, line, touchesMemory))
		})
	}
	for _, text := range s.opts.Ranges {
		check(rangeKey(text), func() string {
			return fmt.Sprintf("instruction in the range %q; give two labels or lines of one kernel, the earlier first", text)
		})
	}
	return unmatched, err
}

func loopNames(kernels []*kernel.Kernel) (names []string) {
	for _, k := range kernels {
		for l := range k.Loops {
			names = append(names, k.Loops[l].Name)
		}
	}
	return names
}

func nearest(kernels []*kernel.Kernel, line int, wanted func(isa.Op) bool) string {
	best := 0
	distance := func(other int) int { return max(other-line, line-other) }
	for _, k := range kernels {
		for i := range k.Code {
			if other := int(k.Code[i].Line); wanted(k.Code[i].Op) && (best == 0 || distance(other) < distance(best)) {
				best = other
			}
		}
	}
	if best == 0 {
		return ""
	}
	return fmt.Sprintf("; the nearest is on line %d", best)
}
