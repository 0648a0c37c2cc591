package compare

import (
	"fmt"
	"hash/fnv"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/kernel"
)

// A Version is one side of a diff. It keeps a few figures of each kernel, and no row.
type Version struct {
	// Name is what the user called it: a file, a folder or a saved report.
	Name string
	// Folder says that Name is the folder which holds the kernels' files.
	Folder bool
	// Failed lists the files that could not be analyzed.
	Failed []string
	// Flags are those that only this side has. Reports show them beside its files.
	Flags string
	// ByTime, on either side, judges by the expected time even where both dispatches have one size.
	ByTime bool

	kernels []*digest
	// savedBy is the version that a saved report states. It is nil for fresh results.
	savedBy *string
}

func (v *Version) madeBy() string {
	if v.savedBy != nil {
		return *v.savedBy
	}
	return version.String()
}

// A digest is a kernel with only what a diff reads.
type digest struct {
	*analysis.Kernel
	slowAccesses []slowAccess
	// hazards are the diagnostics which say that the code may be wrong.
	hazards []kernel.Diagnostic
	// unknownLDS says that some LDS access is only assumed to have no conflict.
	unknownLDS bool
	// partial says that it was analyzed for one region, and lacks the others.
	partial bool
	// code is the codeHash of its rows.
	code uint64
}

// A slowAccess is an LDS access with a bank conflict of several ways, or else a
// buffer, flat, global or scratch access that does not coalesce.
type slowAccess struct {
	line, ways int32
	source     kernel.Position
}

// codeHash tells kernels apart by the text of their instructions. It is 0 for one without rows.
func codeHash(k *analysis.Kernel) uint64 {
	if len(k.Regions) == 0 || len(k.Regions[0].Rows) == 0 {
		return 0
	}
	hash := fnv.New64a()
	for i := range k.Regions[0].Rows {
		fmt.Fprintln(hash, k.Regions[0].Rows[i].Text)
	}
	return hash.Sum64()
}

// Add keeps what a diff needs of some kernels. It leaves them as they are.
func (v *Version) Add(kernels ...*analysis.Kernel) {
	for _, k := range kernels {
		d := &digest{partial: k.Focus > 0, code: codeHash(k), Kernel: &analysis.Kernel{
			File: k.File, Name: k.Name, Stage: k.Stage, ASIC: k.ASIC, Machine: k.Machine, Memory: k.Memory,
			Instructions: k.Instructions, CodeBytes: k.CodeBytes, Resources: k.Resources, Occupancy: k.Occupancy,
			Focus: k.Focus, Compiler: k.Compiler, Dispatch: k.Dispatch, Expected: k.Expected,
		}}
		for _, r := range k.Regions {
			kept := *r
			kept.Rows, kept.WaveClasses = nil, nil
			if r.Loop != nil {
				loop := *r.Loop
				loop.Carried, kept.Loop = nil, &loop
			}
			d.Regions = append(d.Regions, &kept)
		}
		for _, note := range k.Diagnostics {
			if note.Code == diag.MissingWaitcnt.String() || note.Code == diag.MissingWaitStates.String() {
				d.hazards = append(d.hazards, note)
			}
		}
		for _, a := range k.Assumptions {
			if a.Headline {
				d.Assumptions = append(d.Assumptions, a)
			}
		}
		for _, a := range k.Accesses {
			d.unknownLDS = d.unknownLDS || a.Space == "lds" && a.From == analysis.Assumed
			if a.ConflictWays > 1 || a.Space != "lds" && a.Space != "image" && !a.Coalesced {
				d.slowAccesses = append(d.slowAccesses, slowAccess{int32(a.Line), int32(a.ConflictWays), a.Source})
			}
		}
		v.kernels = append(v.kernels, d)
	}
}

// slowAccessesAt names the source lines of the conflicts, or else of the accesses that
// do not coalesce, as " at blur.cl:7". It is "" if the input gives none.
func (d *digest) slowAccessesAt(conflicts bool) string {
	var places []string
	for _, f := range d.slowAccesses {
		if place := sourceText(f.source); d.holds(f) && f.ways > 1 == conflicts && place != "" && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if places == nil {
		return ""
	}
	return " at " + firstFew(places)
}

// holds reports whether an access lies in the headline's region.
func (d *digest) holds(f slowAccess) bool {
	r := d.Headline()
	return d.Focus == 0 || int(f.line) >= r.FirstLine && int(f.line) <= r.LastLine
}

// sourceText names a source line by its file's base name, or is "".
func sourceText(p kernel.Position) string {
	p.File = path.Base(slashed(p.File))
	return p.String()
}

// countSlowAccesses looks only within the headline's region. With no conflict, worstWays is 1.
func (d *digest) countSlowAccesses() (conflicts, worstWays, uncoalesced int) {
	for _, f := range d.slowAccesses {
		switch {
		case !d.holds(f):
		case f.ways > 1:
			conflicts, worstWays = conflicts+1, max(worstWays, int(f.ways))
		default:
			uncoalesced++
		}
	}
	return conflicts, max(worstWays, 1), uncoalesced
}

func (d *digest) place() Place {
	return Place{File: d.File, Name: d.Name, Demangled: pick.Demangled(d.Name), Stage: d.Stage, ASIC: d.ASIC, Line: d.Regions[0].FirstLine, Listing: d.ListingName(), Source: d.Regions[0].Source}
}

// Len returns the number of kernels.
func (v *Version) Len() int { return len(v.kernels) }

// Select keeps the kernels that match the given name, stage or pattern, and that have the
// given region, which becomes their headline. An empty name selects all, and
// an empty region makes the whole kernel the headline. It does for a saved report
// what analysis.Options does for code.
func (v *Version) Select(name, region string) {
	v.kernels = pick.Among(v.kernels, name, func(d *digest) (string, string) { return d.Name, string(d.Stage) })
	v.kernels = slices.DeleteFunc(v.kernels, func(d *digest) bool {
		d.Focus = 0
		if region == "" {
			return false
		}
		kept := d.Regions[:1:1]
		for _, r := range d.Regions[1:] {
			if strings.EqualFold(r.Name, region) {
				kept = append(kept, r)
			}
		}
		if len(kept) > 1 && !holdAssumedLoops(kept[1:], d.Regions) {
			d.Assumptions = slices.DeleteFunc(d.Assumptions, func(a analysis.Assumption) bool { return a.Topic == "trips" })
		}
		d.Regions, d.Focus, d.partial = kept, min(1, len(kept)-1), true
		return d.Focus == 0 && !strings.EqualFold(d.Name, region)
	})
}

// holdAssumedLoops reports whether a pass through any of some regions counts assumed trips. One
// that runs more instructions than it has may do so in a callee, or in a loop that a report left out.
func holdAssumedLoops(some, all []*analysis.Region) bool {
	return slices.ContainsFunc(some, func(outer *analysis.Region) bool {
		return outer.Executed > float64(outer.Instructions) || slices.ContainsFunc(all, func(r *analysis.Region) bool {
			return r != outer && r.Loop != nil && r.TripsFrom == analysis.Assumed && r.First >= outer.First && r.End <= outer.End
		})
	})
}

// Kernels yields the kernels as they were kept: with no rows, and with diagnostics
// only if they come from a saved report.
func (v *Version) Kernels() iter.Seq[*analysis.Kernel] {
	return func(yield func(*analysis.Kernel) bool) {
		for _, d := range v.kernels {
			if !yield(d.Kernel) {
				return
			}
		}
	}
}

// SelectFiles keeps the kernels of the named files.
func (v *Version) SelectFiles(files []string) {
	v.kernels = slices.DeleteFunc(v.kernels, func(d *digest) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return slashed(file) == slashed(d.File) })
	})
}
