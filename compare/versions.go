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
	partner := matchKernels(old.kernels, now.kernels, oldKey, newKey)
	kept := map[*digest]bool{}
	for _, k := range now.kernels {
		if before := partner[k]; before != nil {
			d.Pairs, kept[before] = append(d.Pairs, newPair(before, k)), true
		} else if !failed[newKey(k.File)] {
			d.Added = append(d.Added, k.place())
		}
	}
	for _, k := range old.kernels {
		if !kept[k] && !failed[oldKey(k.File)] {
			d.Removed = append(d.Removed, k.place())
		}
	}
	d.addUp()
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

// A kernelKey holds what one round of matching asks to be equal.
type kernelKey struct {
	file, name, asic string
	stage            kernel.Stage
}

// matchKernels maps new kernels to old ones.
func matchKernels(old, now []*digest, oldKey, newKey func(string) string) map[*digest]*digest {
	partner, taken := map[*digest]*digest{}, map[*digest]bool{}
	round := func(old, now []*digest, keyOf func(file string, k *digest) kernelKey) {
		free := map[kernelKey][]*digest{}
		for _, k := range old {
			if key := keyOf(oldKey(k.File), k); !taken[k] {
				free[key] = append(free[key], k)
			}
		}
		for _, k := range now {
			if key := keyOf(newKey(k.File), k); partner[k] == nil && len(free[key]) > 0 {
				partner[k], taken[free[key][0]], free[key] = free[key][0], true, free[key][1:]
			}
		}
	}
	// A saved comparison has each kernel once for each machine.
	round(old, now, func(file string, k *digest) kernelKey { return kernelKey{file, k.Name, k.ASIC, k.Stage} })
	round(old, now, func(file string, k *digest) kernelKey { return kernelKey{file: file, name: k.Name, stage: k.Stage} })
	round(old, now, func(file string, k *digest) kernelKey { return kernelKey{file: file, name: k.Name} })
	// A file's only kernel, then the only function beside it, then its only code of any kind.
	for _, kind := range []func(*digest) bool{
		func(k *digest) bool { return k.Stage != kernel.Function },
		func(k *digest) bool { return k.Stage == kernel.Function },
		func(*digest) bool { return true },
	} {
		round(lone(old, kind), lone(now, kind), func(file string, _ *digest) kernelKey { return kernelKey{file: file} })
	}
	return partner
}

// lone keeps the kernels that are the only ones of a kind in their files.
func lone(all []*digest, kind func(*digest) bool) []*digest {
	count := map[string]int{}
	for _, k := range all {
		if kind(k) {
			count[k.File]++
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(k *digest) bool { return !kind(k) || count[k.File] > 1 })
}

func (d *Diff) addUp() {
	for i, m := range metrics {
		t := Total{Key: m.key, Label: m.label}
		for _, p := range d.Pairs {
			if m.timed && p.Guessed {
				t.LeftOut++
				continue
			}
			c := p.Metrics[i].Change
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
		t.All, t.Affected = m.judge(round(t.All.Old), round(t.All.New)), m.judge(round(t.Affected.Old), round(t.Affected.New))
		if t.Helped+t.Hurt == 0 && t.All.Verdict != Same {
			t.All.Verdict = Noise
		}
		d.Totals = append(d.Totals, t)
	}
}

func (d *Diff) rank() {
	for i, p := range d.Pairs {
		switch p.Headline.Throughput.Verdict {
		case Helped:
			d.Helped = append(d.Helped, i)
		case Hurt:
			d.Hurt = append(d.Hurt, i)
		}
	}
	largestFirst := func(a, b int) int {
		return cmp.Compare(math.Abs(d.Pairs[b].Headline.Throughput.Percent), math.Abs(d.Pairs[a].Headline.Throughput.Percent))
	}
	slices.SortStableFunc(d.Helped, largestFirst)
	slices.SortStableFunc(d.Hurt, largestFirst)
}
