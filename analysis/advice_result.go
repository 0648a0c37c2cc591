package analysis

import "github.com/gcnca/gcnca/kernel"

// An Advice is a change, with the gain that the model gives for it.
type Advice struct {
	// Kind is a stable word, such as "occupancy", "coalescing" or "matrix-overlap".
	Kind string `json:"kind"`
	// Message gives the place, by the source's lines where they are known, and the edit.
	Message string `json:"message"`
	Lines   []int  `json:"lines,omitempty"`
	// Sources are the source lines of Lines, each once, where the input gives them.
	Sources []kernel.Position `json:"sources,omitempty"`
	// Gain is the fall in the throughput cycles of the focus, and After what remains.
	// Where the change gives a wave more or less to do, they are for the work that one does now.
	Gain   float64 `json:"gain_cycles"`
	After  float64 `json:"throughput_cycles"`
	Method Method  `json:"throughput_from"`
	Error  float64 `json:"throughput_error_cycles,omitempty"` // of After, as Region.Error
	// ExpectedGain and ExpectedAfter are Gain and After under the cache model.
	ExpectedGain  float64 `json:"expected_gain_cycles,omitempty"`
	ExpectedAfter float64 `json:"expected_throughput_cycles,omitempty"`
	// GainMicroseconds is the fall in the expected time of the dispatch, where that is the Basis.
	GainMicroseconds float64 `json:"gain_microseconds,omitempty"`
	// Share, from 0 to 1, is what it saves of the time that Basis names. Advice is ranked by it.
	Share float64     `json:"share,omitempty"`
	Basis AdviceBasis `json:"basis,omitempty"`
	// Recompiled says that the figures are those of the source, compiled with the change.
	Recompiled bool `json:"recompiled,omitempty"`
	// Edits, where there are any, make the whole change in the listing.
	Edits []ListingEdit `json:"edits,omitempty"`
}

// An AdviceBasis names the time by which a change is judged.
type AdviceBasis string

// The bases.
const (
	OfThroughput AdviceBasis = "throughput" // the focus's throughput cycles
	OfExpected   AdviceBasis = "expected"   // the same under the cache model
	OfDispatch   AdviceBasis = "dispatch"   // the expected microseconds
)

// A ListingEdit takes out a line, puts in an instruction, or does both. Lines are those of the
// listing before any edit, and instructions that go before one line do so in the order of their edits.
type ListingEdit struct {
	Line   int    `json:"remove_line,omitempty"`
	Before int    `json:"before_line,omitempty"`
	Text   string `json:"text,omitempty"`
}
