package analysis

// The places that options name, by label, line, address or source line, and the refusal of those that no kernel has.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/sourceline"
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

// atAddress gives the instruction at a place such as "0x2c0c".
func atAddress(k *kernel.Kernel, place string) int {
	digits, ok := strings.CutPrefix(strings.ToLower(place), "0x")
	address, err := strconv.ParseUint(digits, 16, 64)
	if !ok || err != nil {
		return kernel.None
	}
	offset := address + k.AddressBias - k.Address
	return slices.IndexFunc(k.Code, func(in kernel.Instruction) bool { return uint64(in.Offset) == offset })
}

// instructionAt gives the wanted instruction on a line or at an address.
func instructionAt(k *kernel.Kernel, place string, wanted func(isa.Op) bool) int {
	if line, err := strconv.Atoi(place); err == nil {
		return onLine(k, line, wanted)
	}
	if i := atAddress(k, place); i != kernel.None && wanted(k.Code[i].Op) {
		return i
	}
	return kernel.None
}

// sourceAt reads a place such as "blur.cl:14". The file is nil if k has no code from it.
func sourceAt(k *kernel.Kernel, place string) (file *sourceline.File, line int) {
	if p, ok := sourceline.Parse(place); ok {
		return sourceline.Open(k, p.File, nil), p.Line
	}
	return nil, 0
}

func branchesAt(k *kernel.Kernel, place string, odds float64) []sourceline.BranchOdds {
	if file, line := sourceAt(k, place); file != nil {
		return file.Branches(line, odds)
	}
	if i := instructionAt(k, place, isConditional); i != kernel.None {
		return []sourceline.BranchOdds{{Index: i, Odds: odds}}
	}
	return nil
}

// accessesAt gives the memory instructions of a place or a resource. Those of a
// source line include its stores only if that is asked, or it has no load.
func accessesAt(k *kernel.Kernel, place string, stores bool) (list []int) {
	if file, line := sourceAt(k, place); file != nil {
		return file.Accesses(line, stores)
	}
	if i := instructionAt(k, place, touchesMemory); i != kernel.None {
		return []int{i}
	}
	for _, b := range k.Bindings {
		if b.Name == place && touchesMemory(k.Code[b.Index].Op) {
			list = append(list, b.Index)
		}
	}
	return list
}

// byPlace joins an option's entries by line with those by any other place.
func byPlace[V any](lines map[int]V, others map[string]V) map[string]V {
	if len(lines) == 0 {
		return others
	}
	all := map[string]V{}
	for line, value := range lines {
		all[strconv.Itoa(line)] = value
	}
	maps.Copy(all, others)
	return all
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

// loopAt finds a loop by its name, or the innermost one at a label, line or address.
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
	if index == kernel.None {
		index = atAddress(k, place)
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
	if i := atAddress(k, place); i != kernel.None {
		return i + linesOn
	}
	return atLabel(k, place)
}

// usedOptions holds the entries of Options that some kernel has matched, spelt as flags.
type usedOptions map[string]bool

func tripsKey(place string) string   { return "--trips " + place }
func argumentKey(name string) string { return "--arg " + name }
func branchKey(place string) string  { return "--branch " + place }
func loadKey(place string) string    { return "--load " + place }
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
			return fmt.Sprintf("loop at %q%s; its loops are: %s", place, lacksLines(kernels, place), words.List(loopNames(kernels)))
		})
	}
	for _, place := range sortedKeys(byPlace(opts.Branches, opts.BranchesAt)) {
		check(branchKey(place), func() string { return "conditional branch " + missingPlace(kernels, place, isConditional) })
	}
	for _, place := range sortedKeys(byPlace(opts.Loads, opts.LoadsAt)) {
		check(loadKey(place), func() string { return "memory instruction " + missingPlace(kernels, place, touchesMemory) })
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
			name := k.Loops[l].Name
			if p := sourceline.LoopStatement(k, l); !p.IsZero() {
				name += " (" + p.String() + ")"
			}
			names = append(names, name)
		}
	}
	return names
}

// lacksLines says so if a place is a source line, and no code has lines of that file.
func lacksLines(kernels []*kernel.Kernel, place string) string {
	p, ok := sourceline.Parse(place)
	if !ok || slices.ContainsFunc(kernels, func(k *kernel.Kernel) bool { return sourceline.Open(k, p.File, nil) != nil }) {
		return ""
	}
	return ", since its compiler gave no source lines of " + p.File
}

// missingPlace names a place that has no wanted instruction, and some that have.
func missingPlace(kernels []*kernel.Kernel, place string, wanted func(isa.Op) bool) string {
	if line, err := strconv.Atoi(place); err == nil {
		return fmt.Sprintf("on line %d%s", line, nearest(kernels, line, wanted))
	}
	var others []string
	for _, k := range kernels {
		for i := range k.Code {
			if !wanted(k.Code[i].Op) {
				continue
			}
			other := cmp.Or(k.PositionNear(i).String(), k.BindingAt(i).Name, fmt.Sprint("line ", k.Code[i].Line))
			if strings.HasPrefix(strings.ToLower(place), "0x") {
				other = fmt.Sprintf("%#x", k.Address-k.AddressBias+uint64(k.Code[i].Offset))
			}
			if len(others) < maxOffered && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return fmt.Sprintf("at %s%s; it has them at: %s", place, lacksLines(kernels, place), words.List(others))
}

// maxOffered bounds the search for places to name, of which a message shows few.
const maxOffered = 1000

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

// steersOnlyAnIf reports whether odds for a place reach the branch at an index, and none that ends a loop.
func steersOnlyAnIf(k *kernel.Kernel, place string, index int) (reaches bool) {
	const mostBlocks = 500 // the search for a line's branches takes their square
	if len(k.Blocks) > mostBlocks {
		return false
	}
	for _, branch := range branchesAt(k, place, 1) {
		b := &k.Blocks[k.BlockAt(branch.Index)]
		if b.Loop != kernel.None && (b.Taken == kernel.None || b.Next == kernel.None || !k.InLoop(b.Taken, b.Loop) || !k.InLoop(b.Next, b.Loop)) {
			return false
		}
		reaches = reaches || branch.Index == index
	}
	return reaches
}
