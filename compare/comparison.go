// Package compare puts results side by side: one input on several machines
// (Machines, Sweep), or two versions of a kernel, a folder or a saved report
// (Versions). It also says why they differ.
package compare

import "github.com/gcnca/gcnca/analysis"

// A Comparison is one input on several machines. Its JSON is that of an
// analysis.Result with one more field.
type Comparison struct {
	Schema  int    `json:"schema"`
	Version string `json:"gcnca_version"`
	// Kernels holds each kernel of the input on each machine, in the order of the
	// tables and their entries.
	Kernels []*analysis.Kernel `json:"kernels"`
	Tables  []*Table           `json:"comparisons"`
	// Means and Failed are filled by Join. Failed lists the files that could not be compared.
	Means  []Mean   `json:"means,omitempty"`
	Failed []string `json:"failed_files,omitempty"`
}

// A Table is one kernel on several machines.
type Table struct {
	File      string `json:"file"`
	Name      string `json:"name"`
	Demangled string `json:"demangled_name,omitempty"`
	// Compiled says that the input was compiled for each chip.
	Compiled bool `json:"compiled_for_each_chip"`
	// Entries has one element for each machine. The first is the base of the ratios.
	Entries []*Entry `json:"machines"`
	// Regions lines up the regions, the whole kernel first.
	Regions []RegionRow `json:"regions"`
	// Sweeps has one element for each machine of a sweep.
	Sweeps []Verdicts `json:"sweeps,omitempty"`
}

// An Entry is a kernel on one machine, held against the first of its table.
type Entry struct {
	// Label tells the entries of a table apart, as "tahiti" or "latency.dram=400".
	Label  string           `json:"label"`
	Kernel *analysis.Kernel `json:"-"`
	// Index is the place of Kernel in Comparison.Kernels.
	Index int `json:"kernel_index"`
	// CycleRatio divides the headline's throughput cycles by the first entry's, and
	// RateRatio the whole chip's waves per second.
	CycleRatio float64 `json:"cycle_ratio"`
	RateRatio  float64 `json:"rate_ratio"`
	// WithinNoise says that the cycles differ from the first entry's by no more than their errors.
	WithinNoise bool `json:"cycles_within_noise,omitempty"`
	// LaunchBound says that the chip cannot start waves as fast as it could run them.
	LaunchBound bool `json:"launch_bound,omitempty"`
	// CodeDiffers says that the compiler made other code than for the first entry.
	CodeDiffers bool `json:"code_differs,omitempty"`
	// Causes account for both ratios, the largest first. A sweep has none.
	Causes []Cause `json:"causes"`
}

// A Cause is a group of machine figures, or the compiled code, with its measured
// part in the gap between two machines. A share is 1 for the whole gap, negative
// for a cause that works against it, and 0 where the gap is none or noise. Effects
// within the throughputs' errors are summed in a last one, the NoiseCause.
type Cause struct {
	Name    string         `json:"name"`   // such as "f64 rate"
	Detail  string         `json:"detail"` // such as "f64 runs at 1/16 rate, not 1/4"
	Figures []FigureChange `json:"figures,omitempty"`
	// Classes are the instruction classes whose time it changes, the largest change first.
	Classes []string `json:"classes,omitempty"`
	// Opcodes has the costliest opcode of each of those classes that the region runs.
	Opcodes []string `json:"opcodes,omitempty"`
	// Cycles is what it adds to the headline's throughput. The causes add up to the gap.
	Cycles     float64 `json:"cycles"`
	CycleShare float64 `json:"cycle_share"`
	// RateFactor is what it multiplies the whole chip's rate by. The causes multiply to
	// the ratio, so RateShare is a share of its logarithm.
	RateFactor float64 `json:"rate_factor"`
	RateShare  float64 `json:"rate_share"`
}

// NoiseCause is the name of the Cause that holds what is too small to tell from noise.
const NoiseCause = "noise"

// A FigureChange is a machine figure on the first machine and on another.
type FigureChange struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
	Unit string `json:"unit,omitempty"`
}

// A RegionRow is one region on each machine.
type RegionRow struct {
	Name string              `json:"name"`
	Kind analysis.RegionKind `json:"kind"`
	// Cells has one element for each entry: nil where that code has no such region.
	Cells []*RegionCell `json:"machines"`
}

// A RegionCell is one region on one machine.
type RegionCell struct {
	Throughput float64 `json:"throughput_cycles"`
	Latency    float64 `json:"latency_cycles"`
	Bottleneck string  `json:"bottleneck"`
	// Ratio divides Throughput by the first cell's; it is 0 if there is none.
	Ratio float64 `json:"cycle_ratio"`
	Basis
	// Matrix is in the JSON of the kernel's region.
	Matrix *analysis.MatrixUse `json:"-"`
}

// Verdicts says how the headline's bottleneck depends on one figure of one machine.
type Verdicts struct {
	Machine string `json:"machine"`
	Key     string `json:"key"`
	Unit    string `json:"unit,omitempty"`
	// Spans are in rising order of the figure.
	Spans []Span `json:"spans"`
	// Own is the machine's own value, which lies in Spans[OwnSpan].
	Own     string `json:"own_value"`
	OwnSpan int    `json:"own_span"`
}

// A Span is a range of a figure in which every value tried gave one bottleneck.
type Span struct {
	From       string  `json:"from"`
	To         string  `json:"to"`
	Bottleneck string  `json:"bottleneck"`
	FromCycles float64 `json:"from_throughput_cycles"`
	ToCycles   float64 `json:"to_throughput_cycles"`
	// Estimated says that some value's throughput came from the bounds, and AtLeast
	// that the cycles are lower bounds.
	Estimated bool `json:"estimated,omitempty"`
	AtLeast   bool `json:"at_least,omitempty"`
}
