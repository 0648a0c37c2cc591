package analysis

import "github.com/gcnca/gcnca/kernel"

// A RegionKind says what made a region.
type RegionKind string

// The kinds of region.
const (
	KernelRegion RegionKind = "kernel"
	LoopRegion   RegionKind = "loop"
	MarkedRegion RegionKind = "marked"
)

// A Region holds the figures of one pass of one wave: through the kernel, through
// a marked range, or through one trip of a loop in the steady state.
type Region struct {
	Name      string     `json:"name"`
	Kind      RegionKind `json:"kind"`
	FirstLine int        `json:"first_line"`
	LastLine  int        `json:"last_line"`
	// Source is the line of a loop's statement, or of another region's first instruction.
	Source kernel.Position `json:"source,omitzero"`
	// First and End bound the region in the kernel's rows. A loop may leave out
	// some rows between them.
	First        int `json:"first_row"`
	End          int `json:"end_row"`
	Instructions int `json:"instructions"`
	// Executed is the number of instructions that one pass runs, callees included.
	Executed float64 `json:"executed_instructions"`
	// Passes is how often the region runs in one pass through the kernel, and Share
	// is its part of the kernel's latency, from 0 to 1.
	Passes float64 `json:"passes"`
	Share  float64 `json:"share"`
	*Loop

	Waves float64 `json:"waves"` // for each SIMD
	// Throughput is the time that a SIMD spends on one pass of one wave, while all
	// its waves repeat the region. Where a group's waves differ, it is their mean.
	Throughput float64 `json:"throughput_cycles"`
	Method     Method  `json:"throughput_from"`
	// Error is how far a scheduled Throughput may lie from that of a run without end,
	// with 95% confidence. It says nothing of how far the model lies from a chip.
	Error float64 `json:"throughput_error_cycles,omitempty"`
	// AtLeast says that the pass makes a call that could not be timed, so that its cycles are lower bounds.
	AtLeast bool `json:"at_least,omitempty"`
	// Latency is the time of one wave that is alone on its compute unit. Where a group's
	// waves differ, it is the slowest one's, with its waits for the others at barriers.
	Latency float64 `json:"latency_cycles"`
	// Shortest is the latency if each unknown branch takes its shortest side.
	Shortest float64 `json:"shortest_latency_cycles"`
	// Formula gives the latency by the trips of assumed loops, such as "212 + 72 × N".
	// FormulaLoops names the loops of its variables, in order.
	Formula      string   `json:"latency_formula,omitempty"`
	FormulaLoops []string `json:"latency_formula_loops,omitempty"`
	WaitStall    float64  `json:"waitcnt_stall_cycles"`
	// Time splits the latency: "issue", then each reason for a stall, largest first.
	Time []Share `json:"time"`

	Bottleneck string `json:"bottleneck"`
	Ports      Ports  `json:"ports"`
	// Bounds is the throughput that each port, and "latency", would set alone, largest first.
	Bounds []Share `json:"bounds"`
	// InFlight says that the bytes which a compute unit can have in flight set the bound "latency", so that more waves do not lower it.
	InFlight bool    `json:"latency_from_bytes_in_flight,omitempty"`
	Classes  []Class `json:"classes"` // largest first
	// Opcodes has the work of each opcode on each port, largest first, where the region has Rows.
	Opcodes []Opcode `json:"opcodes,omitempty"`
	// MemoryBytes is what a pass moves through vector memory, and Operations is its
	// vector-ALU instructions times 64 lanes.
	MemoryBytes float64 `json:"memory_bytes"`
	Operations  float64 `json:"vector_operations"`
	// LoadedBytes and StoredBytes are what the lanes ask of vector memory, whatever lines that takes.
	LoadedBytes float64 `json:"loaded_bytes,omitempty"`
	StoredBytes float64 `json:"stored_bytes,omitempty"`

	// Measured is the Throughput that a thread trace shows, and MeasuredWave the time of one
	// wave's pass among the others. No prediction reads them.
	Measured     float64 `json:"measured_cycles,omitempty"`
	MeasuredWave float64 `json:"measured_wave_cycles,omitempty"`

	// Matrix is nil unless the region runs matrix instructions.
	Matrix *MatrixUse `json:"matrix,omitempty"`

	// WaveClasses is filled where the waves of a group differ, slowest first. Every other
	// count and time of the region is then a mean over these waves.
	WaveClasses []WaveClass `json:"wave_classes,omitempty"`

	// Rows is filled for the kernel and the focus, and for other regions as
	// Options.Detail asks.
	Rows []Row `json:"rows"`
}

// A WaveClass is those waves of a group that take the same way through a region.
type WaveClass struct {
	// Waves numbers them within the group. With a run's counts, 0 is the busiest.
	Waves    []int   `json:"waves"`
	Executed float64 `json:"executed_instructions"`
	// Latency is such a wave's own time, without its waits for the others.
	Latency float64 `json:"latency_cycles"`
}

// A Loop is what a loop has beyond other regions.
type Loop struct {
	// Trips counts the runs of the header, less one where it only tests the exit.
	Trips       float64 `json:"trips"`
	TripsFrom   Origin  `json:"trips_from"`
	HeaderRuns  float64 `json:"header_runs"`
	AtMost      bool    `json:"trips_at_most,omitempty"` // another exit may be taken first
	Depth       int     `json:"depth"`                   // 1 for an outermost loop
	Waterfall   bool    `json:"waterfall,omitempty"`     // one trip for each distinct value, 1 to 64
	Divergent   bool    `json:"divergent,omitempty"`
	Irreducible bool    `json:"irreducible,omitempty"`
	// Carried lists values that one trip hands to the next.
	Carried []Dependency `json:"carried,omitempty"`
}

// A Share is a named part of some time.
type Share struct {
	Name   string  `json:"name"`
	Cycles float64 `json:"cycles"`
}

// A Class is the work of one cost class in one pass.
type Class struct {
	Name       string  `json:"name"`
	Port       string  `json:"port"`
	Executions float64 `json:"executions"`
	Cycles     float64 `json:"cycles"` // on its port, or of its wave if it has none
}

// A Row is one instruction of a region.
type Row struct {
	Line       int     `json:"line"`
	Offset     int     `json:"offset"`
	Label      string  `json:"label,omitempty"`
	Executions float64 `json:"executions"` // in one pass
	Text       string  `json:"text"`
	Class      string  `json:"class"`
	Port       string  `json:"port"`
	// Ports is the busy time of one execution, a callee's included. Rows share it.
	Ports *Ports `json:"ports"`
	// Issue is how long it holds the wave, and Latency the time from its issue until
	// its result is usable.
	Issue   int32 `json:"issue_cycles"`
	Latency int32 `json:"latency_cycles"`
	// Stall is a lone wave's, over all executions of a pass; at a call it holds the
	// callee's time. Exposed is the part that no other wave hides.
	Stall    float64 `json:"stall_cycles"`
	Exposed  float64 `json:"exposed_cycles"`
	Reasons  []Share `json:"stall_reasons,omitempty"` // largest first; they add up to Stall
	WaitsFor []int   `json:"waits_for,omitzero"`      // on a wait: the lines of the operations
	// The live registers are the larger of the counts before and after it.
	LiveVGPRs int16 `json:"live_vgprs"`
	LiveSGPRs int16 `json:"live_sgprs"`
	LiveAGPRs int16 `json:"live_agprs,omitempty"`
	// ActiveLanes is the mean number of lanes that ran it, in a run.
	ActiveLanes float32 `json:"active_lanes,omitempty"`
	// Loaded is a wave's time among the others, from the issue of the instruction before to the
	// end of this one's, for one execution. It needs WithLoaded. Measured is the same in a thread trace.
	Loaded   float32 `json:"loaded_cycles,omitempty"`
	Measured float32 `json:"measured_cycles,omitempty"`
	// Critical says that making it slower would lengthen a lone wave's pass.
	Critical bool `json:"critical"`
	// Source is nil for code of no known line. Rows share it.
	Source *kernel.Position `json:"source,omitempty"`
}
