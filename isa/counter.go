package isa

// A Counter is one of a wave's counts of operations in flight.
type Counter uint8

// The counters, in the order of the fields of s_waitcnt.
const (
	VMCnt Counter = iota
	ExpCnt
	LGKMCnt
	NumCounters
)

var counterNames = [NumCounters]string{VMCnt: "vmcnt", ExpCnt: "expcnt", LGKMCnt: "lgkmcnt"}

// String gives the counter's name in assembly.
func (c Counter) String() string {
	if c >= NumCounters {
		return "unknown"
	}
	return counterNames[c]
}
