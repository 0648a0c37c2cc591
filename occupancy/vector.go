package occupancy

// How VGPRs and AGPRs share the vector registers. Either the AGPRs follow a wave's VGPRs
// in one file, or they have a file of their own, of which a wave takes as much as of the other.

import "github.com/gcnca/gcnca/machines"

type vectorFile struct{ *machines.Registers }

func vectorFileOf(m *machines.Machine) vectorFile { return vectorFile{&m.Registers} }

func (f vectorFile) unified() bool { return f.AGPRAlignment > 0 }

// allocation returns what a wave takes of the file.
func (f vectorFile) allocation(vgprs, agprs int) int {
	if f.unified() && agprs > 0 {
		return roundUp(roundUp(vgprs, f.AGPRAlignment)+agprs, f.VGPRGranule)
	}
	return roundUp(max(vgprs, agprs, 1), f.VGPRGranule)
}

// mostVGPRs returns how many VGPRs fit in an allocation beside so many AGPRs.
func (f vectorFile) mostVGPRs(allocation, agprs int) int {
	if f.unified() && agprs > 0 {
		allocation = roundDown(allocation-agprs, f.AGPRAlignment)
	}
	return min(allocation, f.MaxVGPRs)
}

// mostAGPRs returns how many AGPRs fit in an allocation beside so many VGPRs.
func (f vectorFile) mostAGPRs(allocation, vgprs int) int {
	if f.unified() {
		allocation -= roundUp(vgprs, f.AGPRAlignment)
	}
	return max(min(allocation, f.MaxAGPRs), 0)
}

// shrink cuts the counts until they fit an allocation, always from the larger.
func (f vectorFile) shrink(allocation, vgprs, agprs int) (fewerVGPRs, fewerAGPRs int) {
	limit := max(vgprs, agprs)
	for limit > 0 && f.allocation(min(vgprs, limit), min(agprs, limit)) > allocation {
		limit--
	}
	// The last cut may have made more room than was needed.
	agprs = min(agprs, f.mostAGPRs(allocation, min(vgprs, limit)))
	return min(vgprs, f.mostVGPRs(allocation, agprs)), agprs
}

// grow raises the counts to explain an allocation that is larger than they need.
func (f vectorFile) grow(allocation, vgprs, agprs int) (moreVGPRs, moreAGPRs int) {
	switch {
	case allocation <= f.allocation(vgprs, agprs):
		return vgprs, agprs
	case f.unified():
		vgprs = max(vgprs, f.mostVGPRs(allocation, agprs))
		return vgprs, max(agprs, allocation-roundUp(vgprs, f.AGPRAlignment))
	}
	return allocation, agprs
}

// step returns a count of VGPRs or AGPRs at whose multiples alone the allocation changes.
func (f vectorFile) step() int {
	if f.unified() {
		return 1
	}
	return f.VGPRGranule
}
