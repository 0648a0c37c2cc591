package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/version"
)

// A Build is a file, compiled with one permutation of its macros for one machine.
type Build struct {
	File    string   `json:"file"`
	Defines []string `json:"defines"` // each NAME=VALUE
	// Machine is as the user named it, or "" for the input's own.
	Machine string `json:"machine,omitempty"`
	// Error says why it has no kernels, or not all of them.
	Error   string             `json:"error,omitempty"`
	Kernels []*analysis.Kernel `json:"-"`
}

// Label joins the defines.
func (b *Build) Label() string { return strings.Join(b.Defines, " ") }

// Rankings are the builds of some files, fastest first. Their JSON is that of an
// analysis.Result with two more fields.
type Rankings struct {
	Schema  int    `json:"schema"`
	Version string `json:"gcnca_version"`
	// Kernels holds each kernel of each build, in the order of the rankings and their places.
	Kernels  []*analysis.Kernel `json:"kernels"`
	Rankings []*Ranking         `json:"rankings"`
	Failed   []*Build           `json:"failed_builds"`
}

// A Ranking is the builds of one kernel for one machine.
type Ranking struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Machine string `json:"machine"`
	// ByTime says that every build has a dispatch, whose expected microseconds rank
	// them. Otherwise a wave's expected throughput cycles do.
	ByTime bool           `json:"by_time"`
	Builds []*RankedBuild `json:"builds"`
	// Warnings say why the order may mislead. Their kinds: "work", "trips", "calls" and "unused-define".
	Warnings []Remark `json:"warnings"`
}

// A RankedBuild is one build of a kernel, held against the fastest.
type RankedBuild struct {
	Defines []string         `json:"defines"`
	Kernel  *analysis.Kernel `json:"-"`
	// Index is the place of Kernel in Rankings.Kernels.
	Index int `json:"kernel_index"`
	// Time is in microseconds or cycles, as Ranking.ByTime says, and Ratio divides it by the fastest's.
	Time  float64 `json:"time"`
	Basis Basis   `json:"basis"`
	Ratio float64 `json:"ratio"`
	// Tied says that the time differs from the fastest's by no more than their errors.
	Tied bool `json:"tied_with_fastest,omitempty"`
}

// Label joins the defines.
func (b *RankedBuild) Label() string { return strings.Join(b.Defines, " ") }

// Rank orders the builds of each kernel on each machine by their expected time.
// Builds that tie keep their order.
func Rank(builds []*Build) *Rankings {
	all := &Rankings{Schema: analysis.Schema, Version: version.String(), Kernels: []*analysis.Kernel{}, Rankings: []*Ranking{}, Failed: []*Build{}}
	type key struct {
		file, machine string
		id            kernelID
	}
	rankings := map[key]*Ranking{}
	for _, b := range builds {
		if b.Error != "" {
			all.Failed = append(all.Failed, b)
		}
		for i, id := range identify(b.Kernels) {
			k := b.Kernels[i]
			at := key{k.File, cmp.Or(b.Machine, k.ASIC), id}
			if rankings[at] == nil {
				rankings[at] = &Ranking{File: k.File, Name: k.Name, Machine: at.machine, Warnings: []Remark{}}
				all.Rankings = append(all.Rankings, rankings[at])
			}
			rankings[at].Builds = append(rankings[at].Builds, &RankedBuild{Defines: b.Defines, Kernel: k})
		}
	}
	for _, r := range all.Rankings {
		r.order()
		r.warn()
		for _, b := range r.Builds {
			b.Index, all.Kernels = len(all.Kernels), append(all.Kernels, b.Kernel)
		}
	}
	return all
}

func (r *Ranking) order() {
	r.ByTime = !slices.ContainsFunc(r.Builds, func(b *RankedBuild) bool { return !hasTime(b.Kernel) })
	for _, b := range r.Builds {
		k, whole := b.Kernel, b.Kernel.Regions[0]
		switch {
		case r.ByTime:
			b.Time, b.Basis = k.Expected.Microseconds, timeBasis(k)
		case k.Expected != nil:
			b.Time = k.Expected.Throughput
			b.Basis = Basis{k.Expected.Method, round(errorShare(k) * b.Time), whole.AtLeast}
		default:
			b.Time, b.Basis = whole.Throughput, Basis{whole.Method, errorOf(whole), whole.AtLeast}
		}
	}
	slices.SortStableFunc(r.Builds, func(a, b *RankedBuild) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(r.bestCase(a), r.bestCase(b)))
	})
	best := r.Builds[0]
	for _, b := range r.Builds {
		b.Ratio = round(ratio(b.Time, best.Time))
		b.Tied = b != best && b.Time-best.Time <= math.Hypot(b.Basis.Error, best.Basis.Error)
	}
}

// bestCase orders builds whose time is the same, as where DRAM limits them all.
func (r *Ranking) bestCase(b *RankedBuild) float64 {
	if r.ByTime {
		return b.Kernel.Expected.BestMicroseconds
	}
	return b.Kernel.Regions[0].Throughput
}

func (r *Ranking) warn() {
	warnf := func(kind, format string, args ...any) {
		r.Warnings = append(r.Warnings, Remark{Kind: kind, Message: fmt.Sprintf(format, args...)})
	}
	best := r.Builds[0]
	for _, b := range r.Builds[1:] {
		if gap, differs := findWorkGap(best.Kernel, b.Kernel, r.ByTime); differs {
			warnf("work", "the order misleads: from %s to %s, %s %s; give --groups as a formula of the macros, such as 1024/%s",
				best.Label(), b.Label(), map[bool]string{true: "the dispatch", false: "a wave"}[r.ByTime], gap, differingMacro(best, b))
			break
		}
	}
	some := func(has func(*analysis.Kernel) bool) bool {
		return slices.ContainsFunc(r.Builds, func(b *RankedBuild) bool { return has(b.Kernel) })
	}
	if some(restsOnTrips) {
		warnf("trips", "trips are assumed, and the true ones may differ from build to build; give --arg, or --trips as a formula of the macros")
	}
	if some(func(k *analysis.Kernel) bool { return k.Regions[0].AtLeast }) {
		warnf("calls", "a call could not be timed, so the times are lower bounds and their order proves nothing")
	}
	code := codeHash(best.Kernel)
	if len(r.Builds) > 1 && code != 0 && !some(func(k *analysis.Kernel) bool { return codeHash(k) != code || k.Resources != best.Kernel.Resources }) {
		warnf("unused-define", "every build has the same code; a macro's name may be misspelt, or the source may set it")
	}
}

func differingMacro(a, b *RankedBuild) (name string) {
	for i := range min(len(a.Defines), len(b.Defines)) {
		if a.Defines[i] != b.Defines[i] {
			name, _, _ = strings.Cut(a.Defines[i], "=")
			break
		}
	}
	return name
}
