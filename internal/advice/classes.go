package advice

import (
	"context"
	"fmt"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// cheaperClass proposes a full-rate twin for a fused multiply-add or an integer multiply.
type cheaperClass struct{}

func (cheaperClass) name() string { return "slow-class" }

func (cheaperClass) propose(_ context.Context, s *Subject) (o offer, _ error) {
	cycles := &s.Machine.Cycles
	// A class whose whole time is not noticeable has nothing to give.
	worthwhile := func(classes ...isa.Class) bool {
		return s.classCycles(classes...) > Noticeable*s.Focus.Cycles
	}
	fmas, multiplies := cycles.FMA32 > cycles.VALU && worthwhile(isa.ClassFMA32), worthwhile(isa.ClassMul32, isa.ClassMad64)
	if !fmas && !multiplies || !s.mayGain(model.VALU) {
		return o, nil
	}
	narrow := narrowProducts(s.Kernel)
	needsPrecision := exactSteps(s.Kernel.Code, narrow)
	if fmas {
		o.proposals = unfusedMultiplies(s, needsPrecision)
	}
	if multiplies {
		o.proposals = append(o.proposals, narrowMultiplies(s, needsPrecision)...)
		o.proposals = append(o.proposals, narrowMultiplyAdds(s, narrow, needsPrecision)...)
	}
	return o, nil
}

// swap proposes another opcode, of 32-bit operands, for the instructions that it suits. The message takes their place.
func swap(s *Subject, op isa.Op, message string, suits func(index int) bool) []proposal {
	p, ok := s.editAll(func(e *timing.Edit) bool {
		e.Inst.Op, e.Inst.SDst = op, isa.Operand{}
		e.Inst.Dst.Count, e.Inst.Src[2].Count = 1, min(e.Inst.Src[2].Count, 1)
		return suits(e.Index)
	})
	if !ok {
		return nil
	}
	p.message = fmt.Sprintf(message, s.place(p.at))
	return []proposal{p}
}

func unfusedMultiplies(s *Subject, needsPrecision []bool) []proposal {
	fma := isa.MustOp("v_fma_f32")
	const singleDenormals = 0x30 // the bits of the float mode that keep them
	message := s.say(phrase{
		assembly:  "Use v_mad_f32 for v_fma_f32 on %s",
		anySource: "A fused multiply-add (v_fma_f32) is slow on this chip: write a * b + c on %s, so that it becomes v_mad_f32",
		openCL:    "A fused multiply-add (v_fma_f32) is slow on this chip: write mad(a, b, c) on %s, so that it becomes v_mad_f32",
	}) + ", if two roundings and flushed denormals will do"
	if s.Kernel.Entry().FloatMode&singleDenormals != 0 {
		message += s.say(phrase{
			assembly:  "; the kernel's mode keeps denormals, and v_mad_f32 ignores that",
			anySource: "; the kernel must then be compiled to flush them",
			openCL:    "; compile with -cl-denorms-are-zero",
			hip:       "; compile with -fgpu-flush-denormals-to-zero",
		})
	}
	return swap(s, isa.MustOp("v_mad_f32"), message,
		func(i int) bool { return s.Kernel.Code[i].Op == fma && !needsPrecision[i] && !s.isOfLibrary(i, "fma") })
}

func narrowMultiplies(s *Subject, needsPrecision []bool) []proposal {
	mul24, unsigned32, signed32 := isa.MustOp("v_mul_u32_u24"), isa.MustOp("v_mul_lo_u32"), isa.MustOp("v_mul_lo_i32")
	fits := func(i int, fit lanes.Fit) bool {
		op := s.Kernel.Code[i].Op
		return (op == unsigned32 || op == signed32) && s.Facts.Multiply(i) == fit
	}
	if s.Language != Assembly {
		return narrowInSource(s, mul24, func(i int) bool {
			return fits(i, lanes.FitsSigned) || fits(i, lanes.FitsUnsigned) || fits(i, lanes.FitUnknown) && !needsPrecision[i]
		})
	}
	var signedLines []int
	proven := swap(s, mul24, "Use a 24-bit multiply on %s: the operands fit", func(i int) bool {
		if fits(i, lanes.FitsSigned) {
			signedLines = append(signedLines, s.line(i))
			return true
		}
		return fits(i, lanes.FitsUnsigned)
	})
	// Each line's multiply is named, since the other one gives wrong results.
	switch {
	case len(proven) == 0:
	case len(signedLines) == 0:
		proven[0].message += " v_mul_u32_u24"
	case len(signedLines) == len(proven[0].at):
		proven[0].message += " v_mul_i32_i24"
	default:
		proven[0].message += " v_mul_i32_i24 on " + words.Lines(signedLines) + ", and v_mul_u32_u24 elsewhere"
	}
	return append(proven, swap(s, mul24, "Use v_mul_u32_u24 for the 32-bit multiply on %s, if you know that the operands fit 24 bits",
		func(i int) bool { return fits(i, lanes.FitUnknown) && !needsPrecision[i] })...)
}

// narrowMultiplyAdds covers the v_mad_u64_u32 that compilers use for a 32-bit a * b + c.
func narrowMultiplyAdds(s *Subject, narrow map[int]bool, needsPrecision []bool) []proposal {
	const use = "Use v_mad_u32_u24 for the 64-bit multiply-add on %s, "
	mad24 := isa.MustOp("v_mad_u32_u24")
	if s.Language != Assembly {
		return narrowInSource(s, mad24, func(i int) bool { return narrow[i] && s.Facts.Multiply(i) != lanes.TooWide && !needsPrecision[i] })
	}
	proven := swap(s, mad24, use+"since only the low half is used and the factors fit 24 bits",
		func(i int) bool { return narrow[i] && s.Facts.Multiply(i) == lanes.FitsUnsigned })
	return append(proven, swap(s, mad24, use+"if you know that the factors fit 24 bits: only the low half is used",
		func(i int) bool { return narrow[i] && s.Facts.Multiply(i) == lanes.FitUnknown && !needsPrecision[i] })...)
}

// narrowInSource claims no fit: a compiler that could prove one would have used it.
func narrowInSource(s *Subject, op isa.Op, suits func(index int) bool) []proposal {
	proposals := swap(s, op, "A 32-bit multiply is slow on this chip. If you know that the factors on %s fit 24 bits, "+s.say(phrase{
		anySource: "mask each with 0xffffff, which gives a 24-bit multiply",
		openCL:    "use mul24() or mad24()",
		hip:       "use __mul24() or __umul24()",
	}), func(i int) bool { return suits(i) && !s.isOfLibrary(i, "*") })
	for i := range proposals {
		proposals[i].least = worthRedrafting
	}
	return proposals
}
