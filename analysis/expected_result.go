package analysis

import "slices"

// Expected is the whole kernel's time with each access served as the cache model finds.
type Expected struct {
	Throughput float64 `json:"throughput_cycles"`
	Latency    float64 `json:"latency_cycles"`
	Bottleneck string  `json:"bottleneck"`
	Method     Method  `json:"throughput_from"`
	// BestThroughput is Throughput if every access hits L1.
	BestThroughput float64 `json:"best_throughput_cycles"`
	// Spread is the factor by which a chip may be faster or slower, where the trips and
	// branches are right. Checked says that measurements of this generation gave it.
	Spread  float64 `json:"spread"`
	Checked bool    `json:"spread_checked"`

	// UnknownShare is the part of the bytes from beyond L1 that loads of unknown addresses are
	// taken to fetch. They may as well hit, so the time may be lower by that share, down to the best case.
	UnknownShare float64 `json:"unknown_share,omitempty"`
	// Served is over all the lines of a wave's vector accesses; nil if it has none.
	Served *Served `json:"served,omitempty"`
	// WaveL2Bytes and WaveDRAMBytes are what the mean wave moves to and from those levels.
	WaveL2Bytes   float64   `json:"wave_l2_bytes"`
	WaveDRAMBytes float64   `json:"wave_dram_bytes"`
	Roofline      *Roofline `json:"roofline,omitempty"`
	// ExpectedDispatch is nil unless the dispatch is known.
	*ExpectedDispatch
}

// An ExpectedDispatch is the expected time of a whole launch, at the clock that the board sustains.
type ExpectedDispatch struct {
	Microseconds float64 `json:"microseconds"`
	DRAMBytes    float64 `json:"dram_bytes"`
	// BestMicroseconds is Microseconds if every access hits L1.
	BestMicroseconds float64 `json:"best_microseconds"`
	// These are parts of Microseconds: the cost of any launch, the first waves' wait for
	// their code and arguments, and the last round, which does not fill the busiest unit.
	LaunchMicroseconds float64 `json:"launch_microseconds"`
	ColdMicroseconds   float64 `json:"cold_start_microseconds"`
	TailMicroseconds   float64 `json:"tail_microseconds"`
	ClockMHz           float64 `json:"clock_mhz"`
	// Limit is what sets the time: Expected.Bottleneck, or with few groups what limits
	// those, or "launch" if starting the dispatch or its waves takes longest.
	Limit string `json:"limit"`
}

// Served gives the share of some cache lines that each level serves. They add up to 1.
// A written line counts at the farthest level to which it is written back.
type Served struct {
	L1        float64 `json:"l1"`
	L2        float64 `json:"l2"`
	LastLevel float64 `json:"llc"`
	DRAM      float64 `json:"dram"`
}

// EvaluatedAddresses is the AccessTraffic.From of addresses that rest on no unknown but their base.
const EvaluatedAddresses = "evaluated"

// AccessTraffic is what the cache model finds for one instruction.
type AccessTraffic struct {
	Served Served `json:"served"`
	// L2Bytes and DRAMBytes are for one execution.
	L2Bytes   float64 `json:"l2_bytes"`
	DRAMBytes float64 `json:"dram_bytes"`
	// From says how its addresses were found: "run", "evaluated", "first-trips", "assumed-pitch",
	// "random-index", "dependence" or "neighbouring-texels". It is "user" where the user gave the level.
	From string `json:"from"`
}

// A Roofline places a kernel under the limits of arithmetic and of bandwidth. Rates are
// the whole chip's, in billions a second.
type Roofline struct {
	// Unit names what is counted: "lane operations" of the vector ALU, or "matrix flops".
	Unit       string  `json:"unit"`
	Operations float64 `json:"wave_operations"`
	Rate       float64 `json:"rate"`
	PeakRate   float64 `json:"peak_rate"`
	L2Rate     float64 `json:"l2_bytes_rate"`
	DRAMRate   float64 `json:"dram_bytes_rate"`
}

// TakeDispatch gives k all that follows from the dispatch in another analysis of the same kernel.
func (k *Kernel) TakeDispatch(timed *Kernel) {
	k.Dispatch, k.Expected, k.Accesses = timed.Dispatch, timed.Expected, timed.Accesses
	ofCaches := func(a Assumption) bool { return a.Topic == cachesTopic }
	k.Assumptions = slices.DeleteFunc(k.Assumptions, ofCaches)
	for _, a := range timed.Assumptions {
		if ofCaches(a) {
			k.Assumptions = append(k.Assumptions, a)
		}
	}
}
