package lint

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

func (f *findings) scratch() {
	d := &f.kernel.Declared
	var uses []string
	if d.ScratchBytes > 0 {
		uses = append(uses, fmt.Sprintf("uses %d bytes of scratch memory for each lane", d.ScratchBytes))
	}
	if d.SpilledVGPRs > 0 {
		uses = append(uses, "spills "+words.Count(d.SpilledVGPRs, "VGPR"))
	}
	if d.SpilledSGPRs > 0 {
		uses = append(uses, "spills "+words.Count(d.SpilledSGPRs, "SGPR"))
	}
	severity, cure := kernel.SeverityWarning, "each access is a vector memory operation: index private arrays with constants, inline calls, or move the data to LDS"
	switch {
	case len(uses) == 0:
		return
	case d.SpilledVGPRs > 0:
		cure = "each spill and reload is a vector memory operation: keep fewer values live, or declare a smaller group size so that the compiler may use more VGPRs"
	case d.ScratchBytes <= 0:
		severity, cure = kernel.SeverityNote, "they go to the lanes of a VGPR, at one vector instruction for each move: keep fewer uniform values live"
	}
	f.add(severity, diag.Scratch, f.firstIndex(), "the code %s; %s", strings.Join(uses, " and "), cure)
}

func (f *findings) firstIndex() int {
	if len(f.kernel.Code) == 0 {
		return kernel.None
	}
	return 0
}

// codeSize reports the innermost loops that outgrow the cache, or else the kernel.
func (f *findings) codeSize(cacheBytes int) {
	k := f.kernel
	total, loopBytes := 0, make([]int, len(k.Loops))
	for b := range k.Blocks {
		block, size := &k.Blocks[b], 0
		for i := block.First; i < block.End; i++ {
			size += k.Code[i].Size()
		}
		total += size
		if block.Loop != kernel.None {
			loopBytes[block.Loop] += size
		}
	}
	if total <= cacheBytes {
		return
	}
	var large []int
	holdsLarge := make([]bool, len(k.Loops))
	for l := len(k.Loops) - 1; l >= 0; l-- {
		if loopBytes[l] > cacheBytes && !holdsLarge[l] {
			large = append(large, l)
		}
		if parent := k.Loops[l].Parent; parent != kernel.None {
			loopBytes[parent] += loopBytes[l]
			holdsLarge[parent] = holdsLarge[parent] || loopBytes[l] > cacheBytes
		}
	}
	for _, l := range large {
		f.add(kernel.SeverityWarning, diag.CodeSize, k.Blocks[k.Loops[l].Header].First,
			"loop %s is %d bytes and the instruction cache holds %d, so each trip can miss it, which the cycles leave out; unroll less, or split the loop",
			k.Loops[l].Name, loopBytes[l], cacheBytes)
	}
	if len(large) == 0 {
		f.add(kernel.SeverityWarning, diag.CodeSize, 0,
			"the code is %d bytes and the instruction cache holds %d, so waves can miss it, which the cycles leave out; unroll or inline less", total, cacheBytes)
	}
}
