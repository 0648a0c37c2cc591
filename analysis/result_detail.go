package analysis

import (
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// A Curve is the throughput against the number of waves on a SIMD.
type Curve struct {
	Points []Point `json:"points"`
	// Enough is the fewest waves that come within 3% of the best throughput.
	Enough int `json:"enough_waves"`
	// Estimated says that Enough rests on a point that was not scheduled, or that lies
	// within its error of the 3%.
	Estimated bool `json:"enough_waves_estimated,omitempty"`
}

// A Point is the throughput at one number of waves.
type Point struct {
	Waves      int     `json:"waves"`
	Throughput float64 `json:"throughput_cycles"`
	Method     Method  `json:"throughput_from"`
	Error      float64 `json:"throughput_error_cycles,omitempty"` // as Region.Error
}

// A Level gives the figures with vector memory served from one level.
type Level struct {
	Name       string  `json:"level"`
	Throughput float64 `json:"throughput_cycles"`
	Method     Method  `json:"throughput_from"`
	Latency    float64 `json:"latency_cycles"`
	Bottleneck string  `json:"bottleneck"`
	Error      float64 `json:"throughput_error_cycles,omitempty"` // as Region.Error
}

// A Dispatch is the time of a whole launch.
type Dispatch struct {
	Groups       [3]int  `json:"groups"`
	Waves        float64 `json:"waves"`
	Microseconds float64 `json:"microseconds"`
	// The busiest compute unit runs so many rounds with all its slots filled, and
	// then a tail of fewer groups, which takes TailMicroseconds.
	Rounds           float64 `json:"full_rounds"`
	TailGroups       int     `json:"tail_groups"`
	TailMicroseconds float64 `json:"tail_microseconds"`
	// DRAMMicroseconds is the least time that it takes if every byte that the waves
	// move goes to or comes from DRAM.
	DRAMMicroseconds float64 `json:"dram_microseconds"`
}

// A Wait explains one s_waitcnt. Its cycles are over one pass through the kernel.
type Wait struct {
	Line       int         `json:"line"`
	Text       string      `json:"text"`
	Operations []Operation `json:"operations"`
	Executions float64     `json:"executions"`
	Stall      float64     `json:"stall_cycles"`
	Hidden     float64     `json:"hidden_cycles"`
	Exposed    float64     `json:"exposed_cycles"`
	// Loop names the innermost loop that holds it, and TripStall is its stall in one
	// trip of that loop in the steady state.
	Loop      string  `json:"loop,omitempty"`
	TripStall float64 `json:"trip_stall_cycles,omitempty"`
	// Source is the source line of Line, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
}

// An Operation is something that a wait may have to wait for.
type Operation struct {
	Line     int    `json:"line"`
	Mnemonic string `json:"mnemonic"`
	Counter  string `json:"counter"`
	// FirstUse is the line of the first instruction that needs it done; 0 if none does.
	FirstUse int `json:"first_use"`
	// Stall is the part of the wait's stall in which this was the last to finish.
	Stall float64 `json:"stall_cycles"`
	// Source is the source line of Line, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
}

// A Branch says how a conditional branch was taken to go.
type Branch struct {
	Line      int     `json:"line"`
	Divergent bool    `json:"divergent"`
	Taken     float64 `json:"taken"` // a probability
	From      Origin  `json:"from"`
	// Loop names the loop whose trips set the probability, if any.
	Loop string `json:"loop,omitempty"`
	// Source is the source line of Line, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
}

// An Access describes the lanes of one LDS, buffer or image instruction.
type Access struct {
	Line     int    `json:"line"`
	Mnemonic string `json:"mnemonic"`
	Space    string `json:"space"`   // "lds", "buffer", "image", "flat", "global" or "scratch"
	Pattern  string `json:"pattern"` // in words, such as "32-way bank conflict"
	From     Origin `json:"from"`
	// Rests lists what an inferred pattern assumes.
	Rests        []string `json:"rests_on,omitempty"`
	ConflictWays int      `json:"conflict_ways,omitempty"` // 1 for none
	Coalesced    bool     `json:"coalesced"`
	Level        string   `json:"level,omitempty"`
	Cycles       float64  `json:"cycles"` // on its port, for one execution
	// Traffic is the cache model's, whatever Level is. It is nil for LDS, and for what never runs.
	Traffic *AccessTraffic `json:"traffic,omitempty"`
	// Source is the source line of Line, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
}

// A Peak is the place at which the most VGPRs are live.
type Peak struct {
	VGPRs int `json:"vgprs"`
	Line  int `json:"line"`
	// Values are the VGPRs that are live there.
	Values []Value `json:"values"`
	// SGPRs and SGPRLine are the scalar peak.
	SGPRs    int `json:"sgprs"`
	SGPRLine int `json:"sgpr_line"`
	// AGPRs, AGPRLine and AGPRValues are the peak of the AGPRs, in code that uses any.
	AGPRs      int     `json:"agprs,omitempty"`
	AGPRLine   int     `json:"agpr_line,omitempty"`
	AGPRValues []Value `json:"agpr_values,omitempty"`
	// Source is the source line of Line, where the input gives one.
	Source kernel.Position `json:"source,omitzero"`
}

// A Value is a live register, with the lines that make and last use it.
type Value struct {
	Register string `json:"register"`
	Defined  []int  `json:"defined"` // empty for an input of the kernel
	LastUse  int    `json:"last_use"`
}

// A SourceLine is the cost of one line of source over one pass through the kernel.
type SourceLine struct {
	File         string  `json:"file"`
	Line         int     `json:"line"`
	Instructions int     `json:"instructions"`
	Latency      float64 `json:"latency_cycles"` // issue and stall
	Stall        float64 `json:"stall_cycles"`
	Ports        Ports   `json:"ports"`
}

// A Block is a node of the control-flow graph: the kernel's rows from First to End.
type Block struct {
	Label      string  `json:"label,omitempty"`
	First      int     `json:"first_row"`
	End        int     `json:"end_row"`
	Executions float64 `json:"executions"`
	Loop       string  `json:"loop,omitempty"` // the innermost
	Edges      []Edge  `json:"edges"`
}

// An Edge leads to another block.
type Edge struct {
	To         int     `json:"to"`
	Taken      bool    `json:"taken"`
	Back       bool    `json:"back,omitempty"`
	Executions float64 `json:"executions"`
}

// A Dependency is a register that one of the kernel's rows writes and another reads.
type Dependency struct {
	From     int    `json:"from_row"`
	To       int    `json:"to_row"`
	Register string `json:"register"`
	Carried  bool   `json:"carried,omitempty"` // from one trip to the next
}

// A Staircase is the occupancy against one resource, while the others stay as they are.
type Staircase struct {
	Resource occupancy.Limiter `json:"resource"` // occupancy.Groups stands for the group size
	Amount   int               `json:"amount"`   // what the kernel takes
	Stairs   []occupancy.Stair `json:"stairs"`
}

// A Ruler shows each register at each of the kernel's rows, a character a
// register: '^' written, 'v' read, 'x' both, ':' live and ' ' dead.
type Ruler struct {
	VGPRs []string `json:"vgprs"`
	SGPRs []string `json:"sgprs"`
	AGPRs []string `json:"agprs,omitempty"` // in code that uses any
	// Counts has an entry for each row.
	Counts []RulerCount `json:"-"`
}

// A RulerCount squares a row's marks with its live counts, which are those of one side of
// the instruction. Each field is the names of some registers, with spaces between them.
type RulerCount struct {
	Uncounted string `json:"uncounted,omitempty"` // marked, but live only on the side with fewer
	Unmarked  string `json:"unmarked,omitempty"`  // counted among the SGPRs, as VCC is, but not on the ruler
}

// A Timeline shows waves running the focus.
type Timeline struct {
	// Lone is one wave alone: one pass, or the first trips of a loop.
	Lone []Event `json:"lone"`
	// Full is all the waves of a compute unit, by wave: from their start, or for long
	// code from a time when all have started.
	Full []Event `json:"full"`
	// LoneCut and FullCut say that events were left off the end, and Shortened that
	// loops run fewer trips here than in the figures.
	LoneCut   bool `json:"lone_cut,omitempty"`
	FullCut   bool `json:"full_cut,omitempty"`
	Shortened bool `json:"shortened,omitempty"`
}

// An Event is one execution of one instruction by one wave. The wave stalls from
// Start to Issue, is held until Held, is delayed until End, and has the
// result at Done.
type Event struct {
	Wave int `json:"wave"`
	SIMD int `json:"simd"`
	// Row is one of the kernel's rows. A callee's instructions have the call's row.
	Row    int    `json:"row"`
	Start  int64  `json:"start"`
	Issue  int64  `json:"issue"`
	Held   int64  `json:"held"`
	End    int64  `json:"end"`
	Done   int64  `json:"done"`
	Reason string `json:"reason,omitempty"` // the largest part of the stall before Issue
	Delay  string `json:"delay,omitempty"`  // what holds it after Held: "branch", "barrier" or "drain"
}
