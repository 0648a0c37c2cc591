package occupancy

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// Overrides are what the user says of a launch. They win over the file.
type Overrides struct {
	// GroupShape is all zero if not given. {N, 0, 0} gives a size and no shape.
	GroupShape [3]int
	// LDSBytes, if not nil, is all the LDS of a group.
	LDSBytes *int
}

// An Origin says where a figure came from.
type Origin string

// The origins.
const (
	FromUser    Origin = "user"
	FromFile    Origin = "declared"
	FromTrace   Origin = "trace" // a thread trace's group size
	FromCode    Origin = "code"  // what the code names or uses
	FromDefault Origin = "assumed"
)

// Resources are what one kernel takes.
type Resources struct {
	VGPRs          int    `json:"vgprs"`
	AGPRs          int    `json:"agprs,omitempty"` // VGPRs leaves them out
	SGPRs          int    `json:"sgprs"`           // VCC and other reserved ones included
	AllocatedVGPRs int    `json:"allocated_vgprs"` // with the AGPRs, where the two share a file
	AllocatedSGPRs int    `json:"allocated_sgprs"`
	RegistersFrom  Origin `json:"registers_from"`
	SpilledVGPRs   int    `json:"spilled_vgprs,omitempty"`
	SpilledSGPRs   int    `json:"spilled_sgprs,omitempty"`
	LDSBytes       int    `json:"lds_bytes"`
	LDSFrom        Origin `json:"lds_from"`
	ScratchBytes   int    `json:"scratch_bytes"`
	GroupSize      int    `json:"group_size"`
	GroupSizeFrom  Origin `json:"group_size_from"`
	// GroupShape is all zero unless the user or the file states a shape.
	GroupShape [3]int `json:"group_shape,omitzero"`

	// Usage is what to pass to Of. Its register counts are the least that explain
	// the allocation, so that the next step counts from them.
	Usage Usage `json:"-"`
}

// ResourcesOf settles a kernel's resources from what its file declares, what
// its code and callees name, and the overrides. The diagnostics tell of each
// guess and contradiction.
func ResourcesOf(m *machines.Machine, k *kernel.Kernel, overrides Overrides) (Resources, []kernel.Diagnostic) {
	s := settler{machine: m, kernel: k, code: survey(m, k)}
	declared := &k.Declared
	s.ScratchBytes, s.SpilledVGPRs, s.SpilledSGPRs = declared.ScratchBytes, declared.SpilledVGPRs, declared.SpilledSGPRs
	s.settleRegisters()
	s.settleLDS(overrides.LDSBytes)
	s.settleGroup(overrides.GroupShape)
	s.Usage.LDSBytes, s.Usage.GroupSize = s.LDSBytes, s.GroupSize
	s.Usage.TrapHandler = k.Entry().TrapHandler
	return s.Resources, s.diagnostics
}

// A settler decides each resource of one kernel, and gathers the warnings on the way.
type settler struct {
	Resources
	machine     *machines.Machine
	kernel      *kernel.Kernel
	code        codeUse
	diagnostics []kernel.Diagnostic
}

func (s *settler) warn(code diag.Code, line int, format string, args ...any) {
	s.diagnostics = append(s.diagnostics, kernel.Diagnostic{
		Severity: kernel.SeverityWarning, Code: code.String(), Line: line, Message: fmt.Sprintf(format, args...),
	})
}

func (s *settler) settleRegisters() {
	declared, file := &s.kernel.Declared, &s.machine.Registers
	s.RegistersFrom = FromCode
	if declared.VGPRs > 0 || declared.SGPRs > 0 {
		s.RegistersFrom = FromFile
	}
	s.settleVectorRegisters()
	named, stated := s.code.sgprs, declared.SGPRs
	// Hand-written metadata, as Tensile's, counts the numbered SGPRs alone. The descriptor adds the others.
	if named.count-s.code.reservedSGPRs <= stated && named.count <= roundUp(declared.AllocatedSGPRs, file.SGPRGranule) {
		stated = max(stated, named.count)
	}
	s.SGPRs, s.Usage.SGPRs = s.count(sgprsWith(s.code.reservedSGPRs, file), named, stated, declared.AllocatedSGPRs)
	s.SGPRs = cmp.Or(declared.SGPRs, s.SGPRs)
	if declared.AllocatedSGPRs > roundUp(s.Usage.SGPRs, file.SGPRGranule) {
		s.Usage.SGPRs = declared.AllocatedSGPRs
	}
	// Code that names the very last SGPRs and VCC too is still worth timing.
	if over := s.Usage.SGPRs - file.MaxSGPRs; over > 0 && over <= file.SGPRGranule {
		s.warn(diag.TooManyRegisters, s.code.sgprs.line, "%d SGPRs with VCC is more than the %d of a wave; occupancy takes %[2]d",
			s.Usage.SGPRs, file.MaxSGPRs)
		s.Usage.SGPRs = file.MaxSGPRs
	}
	s.AllocatedSGPRs = roundUp(max(s.Usage.SGPRs, 1), file.SGPRGranule)
}

func sgprsWith(reserved int, file *machines.Registers) string {
	if reserved > file.VCCSGPRs {
		return fmt.Sprintf("SGPRs (VCC and %d reserved ones included)", reserved-file.VCCSGPRs)
	}
	return "SGPRs (VCC included)"
}

// count returns the count of one kind of register to report, and the least that a wave
// needs. It warns where the code names more than the file states or, failing that, has room for.
func (s *settler) count(kind string, named highest, stated, room int) (reported, needed int) {
	if limit := cmp.Or(stated, room); limit > 0 && named.count > limit {
		spare := ""
		if named.count <= room {
			spare = fmt.Sprintf("; they fit the %d that it allocates", room)
		}
		s.warn(diag.UndeclaredRegisters, named.line, "the code names %d %s, but the file declares %d%s", named.count, kind, limit, spare)
	}
	return cmp.Or(stated, named.count), max(stated, named.count)
}

func (s *settler) settleVectorRegisters() {
	declared, file, u := &s.kernel.Declared, vectorFileOf(s.machine), &s.Usage
	forVGPRs, forAGPRs := declared.AllocatedVGPRs, declared.AllocatedVGPRs
	if file.unified() && declared.AccumOffset > 0 {
		forVGPRs, forAGPRs = declared.AccumOffset, declared.AllocatedVGPRs-declared.AccumOffset
	}
	s.VGPRs, u.VGPRs = s.count("VGPRs", s.code.vgprs, declared.VGPRs, forVGPRs)
	s.AGPRs, u.AGPRs = s.count("AGPRs", s.code.agprs, declared.AGPRs, forAGPRs)
	if file.unified() && u.AGPRs > 0 && declared.AccumOffset > roundUp(u.VGPRs, file.AGPRAlignment) {
		u.VGPRs = declared.AccumOffset
	}
	u.VGPRs, u.AGPRs = file.grow(declared.AllocatedVGPRs, u.VGPRs, u.AGPRs)
	s.AllocatedVGPRs = file.allocation(u.VGPRs, u.AGPRs)
}

func (s *settler) settleLDS(override *int) {
	declared := &s.kernel.Declared
	s.LDSBytes, s.LDSFrom = declared.LDSBytes, FromFile
	switch {
	case override != nil:
		s.LDSBytes, s.LDSFrom = *override, FromUser
		if *override < declared.LDSBytes && !declared.LDSIsLimit {
			s.warn(diag.LDSBelowDeclared, 0, "--lds %d is less than the %d bytes that the file declares", *override, declared.LDSBytes)
		}
	case declared.LDSIsLimit:
		s.LDSFrom = FromDefault
		s.warn(diag.AssumedLDS, 0, "the %d bytes of LDS are only the most that a __local argument may take, so the occupancy is a guess; give the real size with --lds",
			declared.LDSBytes)
	case s.hasLocalArgument() || declared.LDSBytes == 0 && s.code.ldsLine > 0 && s.kernel.IsCompute():
		s.LDSFrom = FromDefault
		s.warn(diag.AssumedLDS, s.code.ldsLine, "the code uses LDS whose size the file does not give; occupancy counts %d bytes, so give the total with --lds",
			declared.LDSBytes)
	case declared.LDSBytes == 0 && s.code.ldsLine == 0 && s.RegistersFrom == FromCode:
		s.LDSFrom = FromCode // a file that declares nothing has none by its code
	}
}

func (s *settler) hasLocalArgument() bool {
	for _, arg := range s.kernel.ABI.Args {
		if arg.Kind == "dynamic_shared_pointer" {
			return true
		}
	}
	return false
}

func (s *settler) settleGroup(override [3]int) {
	declared := &s.kernel.Declared
	switch {
	case override != [3]int{}:
		s.GroupSize, s.GroupSizeFrom = size(override), FromUser
		required := size(declared.GroupShape)
		switch {
		case override[1] != 0 || override[2] != 0:
			s.GroupShape = filled(override)
		case required == s.GroupSize:
			s.GroupShape = filled(declared.GroupShape)
		}
		if required != 0 && required != s.GroupSize {
			s.warn(diag.GroupSize, 0, "--group-size gives %d work-items, but the code was compiled for %d", s.GroupSize, required)
		} else if required == 0 && declared.MaxGroupSize > 0 && s.GroupSize > declared.MaxGroupSize {
			s.warn(diag.GroupSize, 0, "--group-size gives %d work-items, but the code was compiled for at most %d", s.GroupSize, declared.MaxGroupSize)
		}
	case declared.GroupShape != [3]int{}:
		s.GroupSize, s.GroupSizeFrom, s.GroupShape = size(declared.GroupShape), FromFile, filled(declared.GroupShape)
	default:
		s.GroupSize, s.GroupSizeFrom = s.machine.Assume.GroupSize, FromDefault
		shares := s.code.barrier || s.kernel.IsCompute() && (s.LDSBytes > 0 || s.code.ldsLine > 0)
		if shares {
			s.GroupSize = s.machine.Assume.SharedGroupSize
		}
		if declared.MaxGroupSize > 0 {
			s.GroupSize = min(s.GroupSize, declared.MaxGroupSize)
		}
		if shares {
			s.warn(diag.AssumedGroupSize, 0, "the code uses LDS or a barrier, but states no group size; assuming %d (set it with --group-size)", s.GroupSize)
		}
	}
}

// filled returns a shape with 1 for each extent that was left out.
func filled(shape [3]int) [3]int {
	return [3]int{cmp.Or(shape[0], 1), cmp.Or(shape[1], 1), cmp.Or(shape[2], 1)}
}

// size returns a shape's work-items: 0 for no shape, and never an overflow.
func size(shape [3]int) int {
	if shape == [3]int{} {
		return 0
	}
	product := 1.0
	for _, extent := range filled(shape) {
		product *= float64(max(extent, 0))
	}
	return int(min(product, math.MaxInt32))
}
