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

// cheaperClass proposes a full-rate twin for a fused multiply-add or a 32-bit multiply.
type cheaperClass struct{}

func (cheaperClass) name() string { return "slow-class" }

func (cheaperClass) propose(_ context.Context, s *Subject) (o offer, _ error) {
	cycles := &s.Machine.Cycles
	// A class whose whole time is not noticeable has nothing to give.
	worthwhile := func(class isa.Class, each int) bool {
		return each > cycles.VALU && s.Focus.Measure.Work.Classes[class].Cycles > Noticeable*s.Focus.Cycles
	}
	fmas, multiplies := worthwhile(isa.ClassFMA32, cycles.FMA32), worthwhile(isa.ClassMul32, cycles.Mul32)
	if !fmas && !multiplies || !s.mayGain(model.VALU) {
		return o, nil
	}
	needsPrecision := exactSteps(s.Kernel.Code)
	if fmas {
		o.proposals = unfusedMultiplies(s, needsPrecision)
	}
	if multiplies {
		o.proposals = append(o.proposals, narrowMultiplies(s, needsPrecision)...)
	}
	return o, nil
}

// swap proposes another opcode for the instructions that it suits. The message takes their lines.
func swap(s *Subject, op isa.Op, message string, suits func(index int) bool) []proposal {
	p, ok := s.editAll(func(e *timing.Edit) bool {
		e.Inst.Op = op
		return suits(e.Index)
	})
	if !ok {
		return nil
	}
	p.message = fmt.Sprintf(message, words.Lines(p.lines))
	return []proposal{p}
}

func unfusedMultiplies(s *Subject, needsPrecision []bool) []proposal {
	fma := isa.MustOp("v_fma_f32")
	return swap(s, isa.MustOp("v_mad_f32"), "Use v_mad_f32 for v_fma_f32 on %s, if two roundings and flushed denormals will do",
		func(i int) bool { return s.Kernel.Code[i].Op == fma && !needsPrecision[i] })
}

func narrowMultiplies(s *Subject, needsPrecision []bool) []proposal {
	mul24, unsigned32, signed32 := isa.MustOp("v_mul_u32_u24"), isa.MustOp("v_mul_lo_u32"), isa.MustOp("v_mul_lo_i32")
	fits := func(i int, fit lanes.Fit) bool {
		op := s.Kernel.Code[i].Op
		return (op == unsigned32 || op == signed32) && s.Facts.Multiply(i) == fit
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
	case len(signedLines) == len(proven[0].lines):
		proven[0].message += " v_mul_i32_i24"
	default:
		proven[0].message += " v_mul_i32_i24 on " + words.Lines(signedLines) + ", and v_mul_u32_u24 elsewhere"
	}
	return append(proven, swap(s, mul24, "Use v_mul_u32_u24 for the 32-bit multiply on %s, if you know that the operands fit 24 bits",
		func(i int) bool { return fits(i, lanes.FitUnknown) && !needsPrecision[i] })...)
}
