package lanes

import (
	"math"
	"sync"

	"github.com/gcnca/gcnca/isa"
)

// Compilers divide integers by way of a float reciprocal, and then correct its
// error. So a stepper follows the float opcodes of such code where all operands
// are known and nothing depends on the treatment of denormals and NaN.

// roundingBits are the bits of the MODE register that set the rounding of 32-bit floats.
const roundingBits = 3

var reciprocalForDivision = sync.OnceValue(func() isa.Op { return isa.MustOp("v_rcp_iflag_f32") })

// floatRules give each result before it is rounded to its type.
var floatRules = sync.OnceValue(func() map[isa.Op]func(a, b, c float64) float64 {
	same := func(a, _, _ float64) float64 { return a }
	unfused := func(a, b, c float64) float64 { return float64(float32(a*b)) + c }
	table := map[isa.Op]func(a, b, c float64) float64{}
	for name, rule := range map[string]func(a, b, c float64) float64{
		"v_cvt_f32_u32": same, "v_cvt_f32_i32": same, "v_cvt_u32_f32": same, "v_cvt_i32_f32": same,
		"v_cvt_f32_ubyte0": func(a, _, _ float64) float64 { return float64(uint8(uint32(a))) },
		"v_rcp_iflag_f32":  func(a, _, _ float64) float64 { return 1 / a },
		"v_rcp_f32":        func(a, _, _ float64) float64 { return 1 / a },
		"v_trunc_f32":      func(a, _, _ float64) float64 { return math.Trunc(a) },
		"v_mul_f32":        func(a, b, _ float64) float64 { return a * b },
		"v_mad_f32":        unfused, "v_mac_f32": unfused, "v_madmk_f32": unfused, "v_madak_f32": unfused,
		"v_fma_f32": math.FMA, "v_fmac_f32": math.FMA, "v_fmamk_f32": math.FMA, "v_fmaak_f32": math.FMA,
	} {
		table[isa.MustOp(name)] = rule
	}
	return table
})

func isOrdinary(x float32) bool {
	size := math.Abs(float64(x))
	return size == 0 || size >= 0x1p-126 && size <= math.MaxFloat32
}

// numbers returns the sources of an instruction in the active lanes, if all are known and ordinary.
func (s *stepper) numbers(in *isa.Inst) (sources [3][isa.Lanes]float64, assumed Assumptions, ok bool) {
	if !s.plainFloats || in.OMod != 0 || in.Has(isa.Clamp) || in.Enc == isa.DPP || in.KeepsDst() {
		return sources, 0, false
	}
	var values [3]value
	for i := range values {
		if values[i] = s.value(s.input(in, i)); !values[i].exact() {
			return sources, 0, false
		}
	}
	active := s.lanesOf(s.exec).maybe
	for i, v := range values {
		assumed |= v.assumed
		for l := range isa.Lanes {
			word := s.eval.lane(v, l)
			x := float64(word)
			switch in.Op.SrcType(i) {
			case isa.I32:
				x = float64(int32(word))
			case isa.F32:
				if x = float64(math.Float32frombits(word)); !isOrdinary(float32(x)) && active>>l&1 != 0 {
					return sources, 0, false
				}
			}
			if in.Src[i].Abs {
				x = math.Abs(x)
			}
			if in.Src[i].Neg {
				x = -x
			}
			sources[i][l] = x
		}
	}
	return sources, assumed, true
}

// followFloat reports whether it could give an instruction's result.
func (s *stepper) followFloat(in *isa.Inst) bool {
	s.plainFloats = s.plainFloats && !in.Op.Has(isa.SetsHWReg)
	rule := floatRules()[in.Op]
	if rule == nil || counterRules()[in.Op] == roughReciprocal {
		return false
	}
	sources, assumed, ok := s.numbers(in)
	if !ok {
		return false
	}
	var lanes pattern
	active := s.lanesOf(s.exec).maybe
	for l := range lanes {
		switch x := rule(sources[0][l], sources[1][l], sources[2][l]); {
		case in.Op.DstType() == isa.U32 || in.Op.DstType() == isa.I32:
			lanes[l] = toInteger(x, in.Op.DstType() == isa.I32)
		case !isOrdinary(float32(x)) && active>>l&1 != 0:
			return false
		case isOrdinary(float32(x)):
			lanes[l] = math.Float32bits(float32(x))
		}
	}
	s.output(in, s.nodeOf(withShapeAssumption(s.eval.intern(&lanes), assumed)))
	return true
}

// floatCompare returns the outcome of a compare of floats, if a stepper knows them.
func (b *builder) floatCompare(in *isa.Inst, c isa.Compare) (mask, bool) {
	if b.stepper == nil || c.Type != isa.F32 || c.Class {
		return noLanes, false
	}
	sources, assumed, ok := b.stepper.numbers(in)
	if !ok {
		return noLanes, false
	}
	var lanes uint64
	for l := range isa.Lanes {
		if c.Condition&outcomeOf(sources[0][l], sources[1][l]) != 0 {
			lanes |= 1 << l
		}
	}
	b.stepper.assumed |= assumed
	return b.leaf(lanes), true
}
