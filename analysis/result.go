package analysis

import (
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// Schema is the version of the JSON form of a Result.
const Schema = 1

// A Result is everything that the reports show. All cycles are shader clocks.
type Result struct {
	Schema int `json:"schema"`
	// Version is that of the gcnca which made it. A Quick summary and reports of the first release have none.
	Version string    `json:"gcnca_version,omitempty"`
	Kernels []*Kernel `json:"kernels"`
	// Unmatched lists, under Options.Lenient, the entries that matched nothing, spelt
	// as flags: "--trips top", "--branch 12", "--load 12" or "--range A:B".
	Unmatched []string `json:"-"`
	// Faults has, under Options.KeepGoing, the error of each kernel that is left out.
	Faults []error `json:"-"`
}

// An Origin says where a fact that the code alone does not fix came from.
type Origin string

// The origins, firmest first.
const (
	FromUser Origin = "user"
	FromRun  Origin = "run"
	Inferred Origin = "inferred"
	Assumed  Origin = "assumed"
)

// A Method says how a throughput was found.
type Method string

// The methods.
const (
	Scheduled Method = "scheduled" // all the waves of a compute unit were scheduled
	Saturated Method = "saturated" // one port is so busy that its time is the answer
	Bounded   Method = "bounds"    // estimated from the bounds, to save time; Options.Full schedules it
)

// A Kernel is the analysis of one kernel, shader stage or function on one machine.
type Kernel struct {
	File         string              `json:"file"`
	Name         string              `json:"name"`
	Demangled    string              `json:"demangled_name,omitempty"` // if Name is a C++ symbol
	Stage        kernel.Stage        `json:"stage"`
	Dialect      string              `json:"dialect"`
	ASIC         string              `json:"asic"`
	Machine      Machine             `json:"machine"`
	Instructions int                 `json:"instructions"`
	CodeBytes    int                 `json:"code_bytes"`
	Resources    occupancy.Resources `json:"resources"`
	Occupancy    occupancy.Result    `json:"occupancy"`
	// Memory is the level that serves vector memory: "l1", "l2", "dram" or "auto".
	Memory string `json:"memory"`
	// Regions begins with the whole kernel. Loops and marks follow in code order,
	// each before those that it holds.
	Regions []*Region `json:"regions"`
	// Focus is the index of the region that Options.Region names, else 0. The
	// curve, levels, advice, timeline and graph of dependencies concern it.
	Focus int `json:"focus,omitempty"`
	// WavesPerSecond is the rate of the whole chip on the whole kernel.
	WavesPerSecond float64 `json:"waves_per_second"`
	// Expected is there whatever Memory is. Reports of the first release have none.
	Expected *Expected `json:"expected,omitempty"`

	Curve  *Curve   `json:"wave_curve,omitempty"`
	Levels []Level  `json:"memory_levels,omitempty"`
	Advice []Advice `json:"advice,omitempty"`
	// NoAdvice says what bounds the focus, where advice was looked for and none was found.
	NoAdvice    string       `json:"no_advice,omitempty"`
	Dispatch    *Dispatch    `json:"dispatch,omitempty"`
	Waits       []Wait       `json:"waits,omitempty"`
	Branches    []Branch     `json:"branches,omitempty"`
	Accesses    []Access     `json:"accesses,omitempty"`
	Peak        *Peak        `json:"register_peak,omitempty"`
	SourceLines []SourceLine `json:"source_lines,omitempty"`

	Assumptions []Assumption        `json:"assumptions"`
	Diagnostics []kernel.Diagnostic `json:"diagnostics"`

	// These are filled as Options.Detail asks.
	Blocks       []Block      `json:"blocks,omitempty"`
	Dependencies []Dependency `json:"dependencies,omitempty"`
	Ruler        *Ruler       `json:"ruler,omitempty"`
	Timeline     *Timeline    `json:"timeline,omitempty"`
	Staircases   []Staircase  `json:"-"`

	// These are left for the caller to fill.
	Compiler *Compiler `json:"compiler,omitempty"`
	Checks   []Check   `json:"checks,omitempty"`
	// SourceText has the lines of those source files that could be read, by Position.File.
	SourceText map[string][]string `json:"-"`
}

// Headline returns the region that the kernel's summary and budgets concern.
func (k *Kernel) Headline() *Region { return k.Regions[k.Focus] }

// ListingName names the text in which k's lines count. For compiled source that is
// not k.File, and an editor must not jump there.
func (k *Kernel) ListingName() string {
	switch {
	case k.Dialect == "thread-trace":
		return k.File + " (listing)"
	case k.Compiler == nil:
		return k.File
	case k.Compiler.Listing != "":
		return k.Compiler.Listing
	}
	return k.File + " (compiled listing)"
}

// A Machine says which machine the figures are for.
type Machine struct {
	Board        string   `json:"board"`
	Target       string   `json:"target"`
	ComputeUnits int      `json:"compute_units"`
	ClockMHz     float64  `json:"clock_mhz"`
	Overrides    []string `json:"overrides,omitempty"` // each KEY=VALUE
}

// An Assumption is something that the figures rest on and the input does not say.
type Assumption struct {
	// Topic is a stable word: "trips", "branches", "group-size", "lds", "memory", "caches",
	// "waves", "addresses", "descriptors", "calls", "target", "machine" or "method".
	Topic   string `json:"topic"`
	Message string `json:"message"`
	Flag    string `json:"flag,omitempty"` // what sets it, such as "--trips .LBB0_1=N"
	// Headline says that the headline's figures rest on it. Brief then says it in a few
	// words, to stand beside them. An assumption that is made of most kernels has a Brief
	// without Headline.
	Headline bool   `json:"headline"`
	Brief    string `json:"brief,omitempty"`
}

// A Compiler describes the compiler that made the code from source.
type Compiler struct {
	Name string `json:"name"`
	// Listing is the file in which the compiled code was saved, if it was.
	Listing    string      `json:"listing,omitempty"`
	Statistics []Statistic `json:"statistics,omitempty"`
}

// A Statistic is one of a compiler's own figures.
type Statistic struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// A Check is one comparison of the analysis with a run.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Lines  []int  `json:"lines,omitempty"`
}
