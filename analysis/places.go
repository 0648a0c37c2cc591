package analysis

// The places that options name, by label or line, and the refusal of those that no kernel has.

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// atLine gives the first instruction on or after a line, up to len(Code).
func atLine(k *kernel.Kernel, line int) int {
	return sort.Search(len(k.Code), func(i int) bool { return int(k.Code[i].Line) >= line })
}

func onLine(k *kernel.Kernel, line int, wanted func(isa.Op) bool) int {
	for i := atLine(k, line); i < len(k.Code) && int(k.Code[i].Line) == line; i++ {
		if wanted(k.Code[i].Op) {
			return i
		}
	}
	return kernel.None
}

// atLabel gives the instruction at a label, in whatever case it is written.
func atLabel(k *kernel.Kernel, name string) int {
	found := kernel.None
	for _, label := range k.Labels {
		if label.Name == name {
			return label.Index
		}
		if found == kernel.None && strings.EqualFold(strings.TrimPrefix(label.Name, ".L"), strings.TrimPrefix(name, ".L")) {
			found = label.Index
		}
	}
	return found
}

// loopAt finds a loop by its name, or the innermost one at a label or line.
func loopAt(k *kernel.Kernel, place string) int {
	for l := range k.Loops {
		if k.Loops[l].Name == place {
			return l
		}
	}
	index := atLabel(k, place)
	if line, err := strconv.Atoi(place); err == nil && index == kernel.None && line >= int(k.Code[0].Line)-1 {
		index = atLine(k, line)
	}
	if index == kernel.None || index == len(k.Code) {
		return kernel.None
	}
	return k.Blocks[k.BlockAt(index)].Loop
}

// rangeMarks turns those ranges that lie in a kernel into marks.
func rangeMarks(k *kernel.Kernel, ranges []string, used usedOptions) ([]kernel.Mark, error) {
	var marks []kernel.Mark
	for _, text := range ranges {
		from, to, ok := strings.Cut(text, ":")
		if !ok {
			return nil, fmt.Errorf("a range is FROM:TO, by label or line, not %q", text)
		}
		first, end := rangeEnd(k, from, 0, 0), rangeEnd(k, to, 1, len(k.Code))
		if first != kernel.None && first < end {
			marks = append(marks, kernel.Mark{Name: text, First: first, End: end})
			used[rangeKey(text)] = true
		}
	}
	return marks, nil
}

// rangeEnd gives the instruction at a label, or linesOn after a line; open for an empty place.
func rangeEnd(k *kernel.Kernel, place string, linesOn, open int) int {
	if place = strings.TrimSpace(place); place == "" {
		return open
	}
	if line, err := strconv.ParseInt(place, 10, 32); err == nil {
		return atLine(k, int(line)+linesOn)
	}
	return atLabel(k, place)
}

// usedOptions holds the entries of Options that some kernel has matched, spelt as flags.
type usedOptions map[string]bool

func tripsKey(place string) string   { return "--trips " + place }
func argumentKey(name string) string { return "--arg " + name }
func branchKey(line int) string      { return "--branch " + strconv.Itoa(line) }
func loadKey(line int) string        { return "--load " + strconv.Itoa(line) }
func rangeKey(text string) string    { return "--range " + text }

// check refuses an option that no kernel has used, since the report would look as
// if it had been obeyed. Under Options.Lenient it only lists them.
func (used usedOptions) check(file string, opts *Options, kernels []*kernel.Kernel) (unmatched []string, err error) {
	check := func(key string, cause func() string) {
		if used[key] {
			return
		}
		if unmatched = append(unmatched, key); err == nil && !opts.Lenient {
			err = noMatch("%s has no %s", file, cause())
		}
	}
	for _, name := range sortedKeys(opts.Args) {
		check(argumentKey(name), func() string { return fmt.Sprintf("argument %q; %s", name, listArguments(kernels)) })
	}
	for _, place := range sortedKeys(opts.Trips) {
		check(tripsKey(place), func() string {
			return fmt.Sprintf("loop at %q; its loops are: %s", place, words.List(loopNames(kernels)))
		})
	}
	for _, line := range sortedKeys(opts.Branches) {
		check(branchKey(line), func() string {
			return fmt.Sprintf("conditional branch on line %d%s", line, nearest(kernels, line, isConditional))
		})
	}
	for _, line := range sortedKeys(opts.Loads) {
		check(loadKey(line), func() string {
			return fmt.Sprintf("memory instruction on line %d%s", line, nearest(kernels, line, touchesMemory))
		})
	}
	for _, text := range opts.Ranges {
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
