package compare

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
)

// Versions matches the kernels of two versions, and says what changed and why.
//
// Files are matched by their path below each version's folder; two versions of one
// file each are matched whatever its name. In a file, kernels are matched by name,
// and a lone kernel on each side whatever its name.
func Versions(old, now *Version) *Diff {
	d := &Diff{
		Schema: analysis.Schema, Old: old.Name, New: now.Name, Pairs: []*Pair{}, Hurt: []int{}, Helped: []int{},
		OldVersion: old.madeBy(), NewVersion: now.madeBy(), Warnings: []Remark{},
		Added: []Place{}, Removed: []Place{}, Failed: append(append([]string{}, old.Failed...), now.Failed...),
	}
	oldKey, newKey := fileKeys(old, now)
	failed := map[string]bool{}
	for _, file := range old.Failed {
		failed[oldKey(file)] = true
	}
	for _, file := range now.Failed {
		failed[newKey(file)] = true
	}
	olds, news := candidates(old.kernels, oldKey), candidates(now.kernels, newKey)
	matchKernels(olds, news)
	for i := range news {
		if k := &news[i]; k.match != nil {
			pair := newPair(k.match.digest, k.digest, old.ByTime || now.ByTime)
			pair.Old.Flags, pair.New.Flags = old.Flags, now.Flags
			d.Pairs = append(d.Pairs, pair)
		} else if !failed[k.file] {
			d.Added = append(d.Added, k.place())
		}
	}
	for i := range olds {
		if k := &olds[i]; k.match == nil && !failed[k.file] {
			d.Removed = append(d.Removed, k.place())
		}
	}
	d.warn()
	d.addUp()
	d.addUpTimes()
	d.rank()
	return d
}

// slashed gives one spelling to paths from any system.
func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

func (v *Version) files() (files []string) {
	for _, k := range v.kernels {
		files = append(files, slashed(k.File))
	}
	for _, file := range v.Failed {
		files = append(files, slashed(file))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// roots lists the prefixes that may be the version's folder, the shortest first. A
// saved report does not name its folder, so any that holds all its files may be it.
func (v *Version) roots(files []string) []string {
	if v.Folder {
		return []string{strings.TrimSuffix(slashed(v.Name), "/") + "/"}
	}
	roots := []string{""}
	if len(files) > 0 {
		const deepest = 32
		for i, c := range files[0] {
			if root := files[0][:i+1]; c == '/' && len(roots) <= deepest && strings.HasPrefix(files[len(files)-1], root) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// fileKeys returns what makes a file of each version the same as one of the other:
// its path below the roots that match the most files.
func fileKeys(old, now *Version) (oldKey, newKey func(file string) string) {
	oldFiles, newFiles := old.files(), now.files()
	if len(oldFiles) == 1 && len(newFiles) == 1 {
		same := func(string) string { return "" }
		return same, same
	}
	if isOneContainer(oldFiles) && isOneContainer(newFiles) {
		object := func(file string) string { return file[max(strings.LastIndex(file, "["), 0):] }
		return object, object
	}
	below := func(root string) func(string) string {
		return func(file string) string { return strings.TrimPrefix(slashed(file), root) }
	}
	most := -1
	for _, oldRoot := range old.roots(oldFiles) {
		known := make(map[string]bool, len(oldFiles))
		for _, file := range oldFiles {
			known[strings.TrimPrefix(file, oldRoot)] = true
		}
		for _, newRoot := range now.roots(newFiles) {
			matches := 0
			for _, file := range newFiles {
				if known[strings.TrimPrefix(file, newRoot)] {
					matches++
				}
			}
			if matches > most {
				most, oldKey, newKey = matches, below(oldRoot), below(newRoot)
			}
		}
	}
	return oldKey, newKey
}

// isOneContainer reports whether all the files are code objects of one, each named PATH[TARGET].
func isOneContainer(files []string) bool {
	container := func(file string) string { return file[:max(strings.LastIndex(file, "["), 0)] }
	return !slices.ContainsFunc(files, func(file string) bool { return !strings.HasSuffix(file, "]") || container(file) != container(files[0]) })
}

// A kernelKey holds what one round of matching asks to be equal.
type kernelKey struct {
	file, name, asic string
	stage            kernel.Stage
}

// A candidate is a kernel in search of its other version.
type candidate struct {
	*digest
	file  string // the key of its file
	match *candidate
}

func candidates(kernels []*digest, keyOf func(file string) string) []candidate {
	all := make([]candidate, len(kernels))
	for i, k := range kernels {
		all[i] = candidate{digest: k, file: keyOf(k.File)}
	}
	return all
}

// matchKernels joins the candidates in rounds, each of which asks less than the last.
func matchKernels(old, now []candidate) {
	round := func(old, now []*candidate, keyOf func(*candidate) kernelKey) {
		free := make(map[kernelKey][]*candidate, len(old))
		for _, k := range old {
			free[keyOf(k)] = append(free[keyOf(k)], k)
		}
		for _, k := range now {
			if others := free[keyOf(k)]; len(others) > 0 {
				k.match, others[0].match, free[keyOf(k)] = others[0], k, others[1:]
			}
		}
	}
	for _, keyOf := range []func(*candidate) kernelKey{
		// A saved comparison has each kernel once for each machine.
		func(k *candidate) kernelKey { return kernelKey{k.file, k.Name, k.ASIC, k.Stage} },
		func(k *candidate) kernelKey { return kernelKey{file: k.file, name: k.Name, stage: k.Stage} },
		func(k *candidate) kernelKey { return kernelKey{file: k.file, name: k.Name} },
	} {
		round(unpaired(old), unpaired(now), keyOf)
	}
	// A file's only kernel, then the only function beside it, then its only code of any kind.
	for _, kind := range []func(*candidate) bool{
		func(k *candidate) bool { return k.Stage != kernel.Function },
		func(k *candidate) bool { return k.Stage == kernel.Function },
		func(*candidate) bool { return true },
	} {
		round(onlyOfKind(old, kind), onlyOfKind(now, kind), func(k *candidate) kernelKey { return kernelKey{file: k.file} })
	}
}

// unpaired lists the candidates that have no match yet.
func unpaired(all []candidate) (free []*candidate) {
	for i := range all {
		if all[i].match == nil {
			free = append(free, &all[i])
		}
	}
	return free
}

// onlyOfKind lists the unpaired candidates that are the only ones of a kind in their files.
func onlyOfKind(all []candidate, kind func(*candidate) bool) []*candidate {
	free, count := unpaired(all), map[string]int{}
	for _, k := range free {
		count[k.File] = 0
	}
	for i := range all {
		if _, wanted := count[all[i].File]; wanted && kind(&all[i]) {
			count[all[i].File]++
		}
	}
	return slices.DeleteFunc(free, func(k *candidate) bool { return !kind(k) || count[k.File] > 1 })
}

func (d *Diff) addUp() {
	d.Totals = make([]Total, len(metrics))
	for _, p := range d.Pairs {
		for i := range metrics {
			t, c := &d.Totals[i], &p.Metrics[i].Change
			if metrics[i].timed && p.Guessed {
				t.LeftOut++
				continue
			}
			t.All.Old, t.All.New = t.All.Old+c.Old, t.All.New+c.New
			switch c.Verdict {
			case Helped:
				t.Helped++
			case Hurt:
				t.Hurt++
			default:
				continue
			}
			t.Affected.Old, t.Affected.New = t.Affected.Old+c.Old, t.Affected.New+c.New
		}
	}
	for i, m := range metrics {
		t := &d.Totals[i]
		t.Key, t.Label = m.key, m.label
		t.All, t.Affected = m.judge(round(t.All.Old), round(t.All.New)), m.judge(round(t.Affected.Old), round(t.Affected.New))
		if t.Helped+t.Hurt == 0 && t.All.Verdict != Same {
			t.All.Verdict = Noise
		}
	}
}

func (d *Diff) rank() {
	for i, p := range d.Pairs {
		switch p.Verdict {
		case Helped:
			d.Helped = append(d.Helped, i)
		case Hurt:
			d.Hurt = append(d.Hurt, i)
		}
	}
	largestFirst := func(a, b int) int {
		return cmp.Compare(math.Abs(d.Pairs[b].Judged().Percent), math.Abs(d.Pairs[a].Judged().Percent))
	}
	slices.SortStableFunc(d.Helped, largestFirst)
	slices.SortStableFunc(d.Hurt, largestFirst)
}
