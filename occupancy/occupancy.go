// Package occupancy works out how many waves a compute unit holds, what limits
// them, and what would fit more.
//
// Registers limit the waves of each SIMD. LDS and the unit's group slots limit
// the groups of the whole unit, and only whole groups run. So the unit holds the
// most groups that all of these allow, and the waves per SIMD may be fractional.
package occupancy

import (
	"fmt"

	"github.com/gcnca/gcnca/machines"
)

// A Limiter is something that can keep wave slots empty.
type Limiter string

// The limiters, in the order that settles a tie.
const (
	None   Limiter = "none" // every slot fills
	VGPRs  Limiter = "vgprs"
	SGPRs  Limiter = "sgprs"
	LDS    Limiter = "lds"
	Groups Limiter = "groups" // the unit's group slots, or the need for whole groups
)

// AGPRs names a resource in a Change or a Staircase. As a limiter, VGPRs stands for both kinds.
const AGPRs Limiter = "agprs"

// Usage is what a kernel asks for, before rounding.
type Usage struct {
	VGPRs       int  `json:"vgprs"`
	AGPRs       int  `json:"agprs,omitempty"`
	SGPRs       int  `json:"sgprs"` // VCC and other reserved ones included
	LDSBytes    int  `json:"lds_bytes"`
	GroupSize   int  `json:"group_size"`
	TrapHandler bool `json:"trap_handler,omitempty"`
}

// A Result is the occupancy of one kernel on one machine.
type Result struct {
	WavesPerSIMD  float64   `json:"waves_per_simd"`
	Limiter       Limiter   `json:"limiter"`
	Tied          []Limiter `json:"tied,omitempty"` // the others that allow no more
	Groups        int       `json:"groups"`         // in a compute unit
	WavesPerGroup int       `json:"waves_per_group"`

	AllocatedVGPRs    int `json:"allocated_vgprs"` // with the AGPRs, where the two share a file
	AllocatedSGPRs    int `json:"allocated_sgprs"`
	AllocatedLDSBytes int `json:"allocated_lds_bytes"`

	Limits   Limits   `json:"limits"`
	Headroom Headroom `json:"headroom"`
	Next     *Step    `json:"next_step,omitempty"` // nil if nothing gives more waves
}

// Limits holds the waves per SIMD that each resource alone would allow.
type Limits struct {
	VGPRs float64 `json:"vgprs"`
	SGPRs float64 `json:"sgprs"`
	LDS   float64 `json:"lds"`
	// Groups covers the group slots, and what whole groups leave of the waves
	// that the registers allow.
	Groups float64 `json:"groups"`
}

// Headroom is how much more of each resource the kernel can take and lose no wave.
type Headroom struct {
	VGPRs    int `json:"vgprs"`
	AGPRs    int `json:"agprs,omitempty"` // in place of more VGPRs, where the two share a file
	SGPRs    int `json:"sgprs"`
	LDSBytes int `json:"lds_bytes"`
}

// Of returns the occupancy of a kernel, or says why it cannot launch.
func Of(m *machines.Machine, u Usage) (Result, error) {
	r, err := fit(m, u)
	if err != nil {
		return Result{}, err
	}
	most, file := budget(m, u, r.Groups), vectorFileOf(m)
	r.Headroom = Headroom{
		VGPRs:    file.mostVGPRs(most.vector, u.AGPRs) - u.VGPRs,
		AGPRs:    max(file.mostAGPRs(most.vector, u.VGPRs)-u.AGPRs, 0),
		SGPRs:    min(most.sgprs, max(usableSGPRs(m), u.SGPRs)) - u.SGPRs,
		LDSBytes: most.ldsBytes - u.LDSBytes,
	}
	r.Next = nextStep(m, u, &r)
	return r, nil
}

func fit(m *machines.Machine, u Usage) (Result, error) {
	if err := checkRanges(m, u); err != nil {
		return Result{}, err
	}
	unit, registers := &m.Unit, &m.Registers
	r := Result{
		WavesPerGroup:     ceilDiv(u.GroupSize, unit.WaveLanes),
		AllocatedVGPRs:    vectorFileOf(m).allocation(u.VGPRs, u.AGPRs),
		AllocatedSGPRs:    roundUp(max(u.SGPRs, 1), registers.SGPRGranule),
		AllocatedLDSBytes: roundUp(u.LDSBytes, m.LDS.Granule),
	}
	// All counts below are waves in the whole unit.
	slots, perGroup := unit.SIMDs*unit.WavesPerSIMD, r.WavesPerGroup
	byVGPRs := min(slots, unit.SIMDs*(registers.VGPRsPerSIMD/r.AllocatedVGPRs))
	bySGPRs := min(slots, unit.SIMDs*(registers.SGPRsPerSIMD/(r.AllocatedSGPRs+trapSGPRs(m, u))))
	byLDS, byGroups := slots, slots/perGroup*perGroup
	if r.AllocatedLDSBytes > 0 {
		byLDS = min(slots, m.LDS.Bytes/r.AllocatedLDSBytes*perGroup)
	}
	if perGroup > 1 {
		byGroups = min(byGroups, unit.MaxGroups*perGroup)
	}
	byRegisters := min(byVGPRs, bySGPRs)
	if spare := byRegisters % perGroup; spare != 0 {
		byGroups = min(byGroups, byRegisters-spare)
	}
	waves := min(byRegisters, byLDS, byGroups)
	if waves == 0 {
		return Result{}, fmt.Errorf("cannot launch: a group of %d work-items is %d waves, and a compute unit holds only %d waves of %d VGPRs and %d SGPRs",
			u.GroupSize, perGroup, byRegisters, r.AllocatedVGPRs, r.AllocatedSGPRs)
	}

	perSIMD := func(waves int) float64 { return float64(waves) / float64(unit.SIMDs) }
	r.Groups, r.WavesPerSIMD, r.Limiter = waves/perGroup, perSIMD(waves), None
	r.Limits = Limits{perSIMD(byVGPRs), perSIMD(bySGPRs), perSIMD(byLDS), perSIMD(byGroups)}
	for i, limit := range [...]int{byVGPRs, bySGPRs, byLDS, byGroups} {
		switch name := [...]Limiter{VGPRs, SGPRs, LDS, Groups}[i]; {
		case limit > waves || waves == slots:
		case r.Limiter == None:
			r.Limiter = name
		default:
			r.Tied = append(r.Tied, name)
		}
	}
	return r, nil
}

func checkRanges(m *machines.Machine, u Usage) error {
	if u.AGPRs != 0 && m.Registers.MaxAGPRs == 0 {
		return fmt.Errorf("cannot launch with %d AGPRs: %s has none; they came with gfx908 (--asic mi100)", u.AGPRs, m.Name)
	}
	for _, c := range [...]struct {
		value, least, most int
		what, owner        string
	}{
		{u.VGPRs, 0, m.Registers.MaxVGPRs, "VGPRs", "wave"},
		{u.AGPRs, 0, m.Registers.MaxAGPRs, "AGPRs", "wave"},
		{u.SGPRs, 0, m.Registers.MaxSGPRs, "SGPRs", "wave"},
		{u.LDSBytes, 0, m.LDS.MaxGroupBytes, "bytes of LDS", "group"},
		{u.GroupSize, 1, maxGroupSize(m), "work-items", "group"},
	} {
		if c.value < c.least || c.value > c.most {
			return fmt.Errorf("cannot launch with %d %s: a %s has %d to %d", c.value, c.what, c.owner, c.least, c.most)
		}
	}
	return nil
}

// An allowance is the most that may be allocated of each resource.
type allowance struct{ vector, sgprs, ldsBytes int }

// budget returns what lets so many of u's groups fit.
func budget(m *machines.Machine, u Usage, groups int) allowance {
	registers := &m.Registers
	waves := ceilDiv(groups*ceilDiv(u.GroupSize, m.Unit.WaveLanes), m.Unit.SIMDs) // on the fullest SIMD
	return allowance{
		vector:   roundDown(registers.VGPRsPerSIMD/waves, registers.VGPRGranule),
		sgprs:    min(registers.MaxSGPRs, roundDown(registers.SGPRsPerSIMD/waves-trapSGPRs(m, u), registers.SGPRGranule)),
		ldsBytes: min(m.LDS.MaxGroupBytes, roundDown(m.LDS.Bytes/groups, m.LDS.Granule)),
	}
}

// usableSGPRs counts those that code can name or reserve. The last granule may hold more.
func usableSGPRs(m *machines.Machine) int {
	return m.Arch.SGPRs() + max(m.Registers.VCCSGPRs, m.Registers.XNACKSGPRs, m.Registers.FlatScratchSGPRs)
}

func trapSGPRs(m *machines.Machine, u Usage) int {
	if u.TrapHandler {
		return m.Registers.TrapSGPRs
	}
	return 0
}

func maxGroupSize(m *machines.Machine) int { return m.Unit.MaxGroupWaves * m.Unit.WaveLanes }

func ceilDiv(a, b int) int      { return (a + b - 1) / b }
func roundUp(n, step int) int   { return ceilDiv(n, step) * step }
func roundDown(n, step int) int { return n / step * step }
