package compare

import (
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
)

// A Diff is the change from one version of some kernels to another.
type Diff struct {
	Schema int    `json:"schema"`
	Old    string `json:"old"`
	New    string `json:"new"`
	// OldVersion and NewVersion are those of the gcnca that made each side's figures.
	// A report of the first release has none.
	OldVersion string `json:"old_gcnca_version"`
	NewVersion string `json:"new_gcnca_version"`
	// Warnings concern every pair. Their one kind is "version".
	Warnings []Remark `json:"warnings"`
	// Pairs are the kernels that both versions have, in the order of the new one.
	Pairs []*Pair `json:"kernels"`
	// Totals sums each metric over the pairs, spills and scratch first.
	Totals []Total `json:"totals"`
	// Microseconds sums the expected time of the pairs that are judged by it; nil if none is.
	Microseconds *Change `json:"microseconds,omitempty"`
	// Hurt and Helped index the pairs that are judged so, by falling size of the change.
	Hurt   []int `json:"hurt"`
	Helped []int `json:"helped"`
	// Added and Removed are the kernels that only one version has.
	Added   []Place `json:"added"`
	Removed []Place `json:"removed"`
	// Failed lists the files that could not be analyzed. Their kernels are in no other list.
	Failed []string `json:"failed_files"`
}

// A Place names a kernel.
type Place struct {
	File      string       `json:"file"`
	Name      string       `json:"name"`
	Demangled string       `json:"demangled_name,omitempty"`
	Stage     kernel.Stage `json:"stage"`
	ASIC      string       `json:"asic"`
	// Line is that of its first instruction in Listing, which is File unless that is source.
	Line    int    `json:"line"`
	Listing string `json:"listing"`
	// Source is the source line of that instruction, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
	// Flags are those that only this side has, such as "--define TILE=8".
	Flags string `json:"flags,omitempty"`
}

// A Verdict judges a change.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise" // a throughput that moved by no more than the two sides' errors
	Helped  Verdict = "helped"
	Hurt    Verdict = "hurt"
	Added   Verdict = "added"   // only for a region
	Removed Verdict = "removed" // only for a region
)

// A Change is one figure in both versions.
type Change struct {
	Old float64 `json:"old"`
	New float64 `json:"new"`
	// Percent is the rise from Old to New; it is 0 where Old is.
	Percent float64 `json:"percent"`
	Verdict Verdict `json:"verdict"`
}

// A Pair is one kernel in both versions.
type Pair struct {
	Old Place `json:"old"`
	New Place `json:"new"`
	// Verdict is that of Time if there is one, and else of the Headline's throughput.
	Verdict Verdict `json:"verdict"`
	// Time is nil unless both dispatches are known, and they differ in size or Version.ByTime is set.
	Time *TimeChange `json:"expected_time,omitempty"`
	// Headline is the kernel's region, or the one that was selected.
	Headline *RegionPair `json:"headline"`
	// Metrics has the same elements for every pair, in the order of Diff.Totals.
	Metrics []Metric `json:"metrics"`
	// OldLimiter and NewLimiter limit the occupancy.
	OldLimiter string `json:"old_limiter"`
	NewLimiter string `json:"new_limiter"`
	// Causes say what changed, the likeliest cause of the change in cycles first.
	// Their kinds: "spills", "occupancy", "bank-conflict", "coalescing", "trips",
	// "classes", "waits", "latency", "prices", "overlap", "bound" and, for a change that none of them explains, "unknown".
	Causes []Remark `json:"causes"`
	// Warnings say why the cycles may mislead. Their kinds: "hazards", "loops",
	// "trips", "calls", "machine", "settings", "work" and "dispatch".
	Warnings []Remark `json:"warnings"`
	// SameData words the new code's speed for equal work, where a wave's work differs and no dispatch is known.
	SameData string `json:"same_data,omitempty"`
	// Assumptions are what the new version's headline rests on.
	Assumptions []analysis.Assumption `json:"assumptions"`
	// Guessed says that loops with assumed trips changed, so that the totals leave out its cycles.
	Guessed bool `json:"assumed_loops_changed,omitempty"`
	// AssumedTrips names, if the code changed, the loops whose assumed trips the verdict rests on.
	AssumedTrips []string `json:"assumed_trips,omitempty"`
	// Regions begins with the whole kernel; removed regions come last.
	Regions []*RegionPair `json:"regions"`
	// Classes are the headline's instruction classes that moved, the largest change first.
	Classes []ClassChange `json:"classes"`
	// Opcodes is Classes by opcode. It is nil if a side is a report that names none.
	Opcodes []ClassChange `json:"opcodes,omitzero"`
	// Matrix is nil if neither version has matrix work.
	Matrix *MatrixChange `json:"matrix,omitempty"`
	// Command prints this pair alone, in full. It is left for the caller to fill.
	Command string `json:"command,omitempty"`
}

// A Metric is one figure of a kernel in both versions.
type Metric struct {
	Key   string `json:"key"` // as in the JSON of an analysis, such as "scratch_bytes"
	Label string `json:"-"`   // such as "scratch bytes"
	Change
}

// A Remark is a sentence with a stable word for its kind.
type Remark struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Minor marks what does not explain the change: it is small, the bottleneck hides it,
	// it works against the change, or the change is noise.
	Minor bool `json:"minor,omitempty"`
}

// A RegionPair is one region in both versions. The side that lacks an added or
// removed region has no name and zero figures.
type RegionPair struct {
	Kind          analysis.RegionKind `json:"kind"`
	OldName       string              `json:"old_name"`
	NewName       string              `json:"new_name"`
	OldSource     kernel.Position     `json:"old_source,omitzero"`
	NewSource     kernel.Position     `json:"new_source,omitzero"`
	Throughput    Change              `json:"throughput_cycles"`
	Latency       Change              `json:"latency_cycles"`
	OldBottleneck string              `json:"old_bottleneck"`
	NewBottleneck string              `json:"new_bottleneck"`
	OldBasis      Basis               `json:"old_basis"`
	NewBasis      Basis               `json:"new_basis"`
	// Noise is the largest change in throughput that the two sides' errors can make.
	Noise float64 `json:"noise_cycles"`
	// The trips are those of a loop.
	OldTrips     float64         `json:"old_trips,omitempty"`
	NewTrips     float64         `json:"new_trips,omitempty"`
	OldTripsFrom analysis.Origin `json:"old_trips_from,omitempty"`
	NewTripsFrom analysis.Origin `json:"new_trips_from,omitempty"`
}

// A ClassChange is the work of one instruction class in one pass, in both versions.
type ClassChange struct {
	Name       string `json:"name"`
	Port       string `json:"port"`
	Executions Change `json:"executions"`
	Cycles     Change `json:"cycles"`
}

// A Total is one metric summed over the pairs.
type Total struct {
	Key   string `json:"key"`
	Label string `json:"-"`
	All   Change `json:"all"`
	// Affected sums only the pairs that it helped or hurt.
	Affected Change `json:"affected"`
	Helped   int    `json:"helped"`
	Hurt     int    `json:"hurt"`
	// LeftOut counts the pairs that are in neither sum, because assumed loops changed.
	LeftOut int `json:"left_out,omitempty"`
}
