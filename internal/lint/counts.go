package lint

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
)

// waitCounts are the fields of an s_waitcnt, by counter.
type waitCounts [isa.NumCounters]int

var noWaits = waitCounts{isa.NoWait, isa.NoWait, isa.NoWait}

func (n waitCounts) waits() isa.Waits {
	return isa.Waits{VM: n[isa.VMCnt], Exp: n[isa.ExpCnt], LGKM: n[isa.LGKMCnt]}
}

// largestCounts returns the highest count that each field can wait for.
func largestCounts(arch isa.Arch) (largest waitCounts) {
	for c := range isa.NumCounters {
		largest[c] = arch.MaxWait(c)
	}
	return largest
}

// proving returns the loosest count, up to n, that proves an operation done.
func (n waitCounts) proving(p flow.Pending) int {
	if !p.Queue.InOrder() {
		return 0
	}
	return min(int(p.Age), n[p.Queue.Counter()])
}
