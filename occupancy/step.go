package occupancy

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/machines"
)

// A Step is the least change that gives more waves.
type Step struct {
	WavesPerSIMD float64  `json:"waves_per_simd"`
	Changes      []Change `json:"changes"` // all are needed
	Text         string   `json:"text"`    // such as "3 VGPRs fewer gives 6 waves"
}

// A Change takes one resource to a new amount. For Groups it is the group size.
type Change struct {
	Resource Limiter `json:"resource"`
	From     int     `json:"from"`
	To       int     `json:"to"`
}

// nextStep shrinks what keeps one more group out. Where no amount would do, it
// looks for another group size.
func nextStep(m *machines.Machine, u Usage, now *Result) *Step {
	if now.Limiter == None {
		return nil
	}
	most, less := budget(m, u, now.Groups+1), u
	less.VGPRs, less.AGPRs = vectorFileOf(m).shrink(most.vector, u.VGPRs, u.AGPRs)
	less.SGPRs, less.LDSBytes = min(u.SGPRs, most.sgprs), min(u.LDSBytes, most.ldsBytes)
	if r, err := fit(m, less); err == nil && r.WavesPerSIMD > now.WavesPerSIMD {
		return newStep(u, less, r.WavesPerSIMD)
	}
	lanes := m.Unit.WaveLanes
	for distance := 1; distance < m.Unit.MaxGroupWaves; distance++ {
		for _, waves := range [...]int{now.WavesPerGroup + distance, now.WavesPerGroup - distance} {
			other := u
			other.GroupSize = waves * lanes
			if r, err := fit(m, other); err == nil && r.WavesPerSIMD > now.WavesPerSIMD {
				return newStep(u, other, r.WavesPerSIMD)
			}
		}
	}
	return nil
}

func newStep(from, to Usage, waves float64) *Step {
	step := &Step{WavesPerSIMD: waves}
	var phrases []string
	add := func(resource Limiter, from, to int, phrase string) {
		if from != to {
			step.Changes = append(step.Changes, Change{resource, from, to})
			phrases = append(phrases, phrase)
		}
	}
	add(VGPRs, from.VGPRs, to.VGPRs, words.Count(from.VGPRs-to.VGPRs, "VGPR")+" fewer")
	add(AGPRs, from.AGPRs, to.AGPRs, words.Count(from.AGPRs-to.AGPRs, "AGPR")+" fewer")
	add(SGPRs, from.SGPRs, to.SGPRs, words.Count(from.SGPRs-to.SGPRs, "SGPR")+" fewer")
	add(LDS, from.LDSBytes, to.LDSBytes, words.Count(from.LDSBytes-to.LDSBytes, "byte")+" less LDS")
	add(Groups, from.GroupSize, to.GroupSize, fmt.Sprintf("a group size of %d", to.GroupSize))
	verb := "gives"
	if len(phrases) > 1 {
		verb = "together give"
	}
	step.Text = fmt.Sprintf("%s %s %s", strings.Join(phrases, " and "), verb, words.Count(waves, "wave"))
	return step
}

// A Stair is a range of one resource's amounts that give the same occupancy.
type Stair struct {
	From         int     `json:"from"`
	To           int     `json:"to"`
	WavesPerSIMD float64 `json:"waves_per_simd"` // 0 if the kernel cannot launch
}

// Staircase returns the occupancy against one resource, while the others stay
// as in u. Groups stands for the group size.
func Staircase(m *machines.Machine, u Usage, resource Limiter) []Stair {
	var amount *int
	var step, most int
	from := 0
	switch resource {
	case VGPRs:
		amount, step, most = &u.VGPRs, vectorFileOf(m).step(), m.Registers.MaxVGPRs
	case AGPRs:
		if m.Registers.MaxAGPRs == 0 {
			return nil
		}
		amount, step, most = &u.AGPRs, vectorFileOf(m).step(), m.Registers.MaxAGPRs
	case SGPRs:
		amount, step, most = &u.SGPRs, m.Registers.SGPRGranule, m.Registers.MaxSGPRs
	case LDS:
		amount, step, most = &u.LDSBytes, m.LDS.Granule, m.LDS.MaxGroupBytes
	case Groups:
		amount, step, most, from = &u.GroupSize, m.Unit.WaveLanes, maxGroupSize(m), 1
	default:
		return nil
	}
	var stairs []Stair
	for *amount = roundUp(from, step); *amount <= most; *amount += step {
		r, _ := fit(m, u) // what cannot launch has no waves
		if last := len(stairs) - 1; last >= 0 && stairs[last].WavesPerSIMD == r.WavesPerSIMD {
			stairs[last].To = *amount
		} else {
			stairs = append(stairs, Stair{from, *amount, r.WavesPerSIMD})
		}
		from = *amount + 1
	}
	return stairs
}
