package analysis

// Advice on slow instruction classes.
//
// Compilers build division, square roots and 64-bit products out of the very
// instructions that have a cheaper twin, and there the twin gives wrong results.
// One sweep in code order finds such steps by where their operands come from. It
// ignores branches: these sequences are straight, and a mistake only adds or drops
// a line of advice that states its own condition.

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

func (r *report) classCandidates() (candidates []candidate) {
	code, focus := r.kernel.Code, r.focus()
	// A class whose whole time is not noticeable has nothing to give.
	worthwhile := func(class isa.Class, cycles int) bool {
		return cycles > r.machine.Cycles.VALU && focus.measure.classes[class].cycles > noticeable*focus.steady.cycles
	}
	fmas, multiplies := worthwhile(isa.ClassFMA32, r.machine.Cycles.FMA32), worthwhile(isa.ClassMul32, r.machine.Cycles.Mul32)
	if !fmas && !multiplies || !r.mayGain(model.VALU) {
		return nil
	}
	exact := exactSteps(code)
	swap := func(op isa.Op, message string, suits func(int) bool) {
		candidates = append(candidates, r.editCandidate("slow-class", suits,
			func(in *isa.Inst, _ *model.Access) { in.Op = op },
			func(lines []int) string { return fmt.Sprintf(message, onLines(lines)) })...)
	}
	if fmas {
		swap(r.ops.mad, "Use v_mad_f32 for v_fma_f32 on %s, if two roundings and flushed denormals will do",
			func(i int) bool { return code[i].Op == r.ops.fma && !exact[i] })
	}
	if multiplies {
		fitting := func(fit lanes.Fit) func(int) bool {
			return func(i int) bool {
				isLow := code[i].Op == r.ops.mulLow || code[i].Op == r.ops.mulLowSigned
				return isLow && r.facts.Multiply(i) == fit && (fit != lanes.FitUnknown || !exact[i])
			}
		}
		unsigned, signed := fitting(lanes.FitsUnsigned), fitting(lanes.FitsSigned)
		before := len(candidates)
		swap(r.ops.mul24, "Use a 24-bit multiply on %s: the operands fit", func(i int) bool { return unsigned(i) || signed(i) })
		if len(candidates) > before {
			c := &candidates[before]
			c.Message += r.whichMultiply(c.Lines, signed)
		}
		swap(r.ops.mul24, "Use v_mul_u32_u24 for the 32-bit multiply on %s, if you know that the operands fit 24 bits", fitting(lanes.FitUnknown))
	}
	return candidates
}

// whichMultiply names the 24-bit multiply for each line, since the other gives wrong results.
func (r *report) whichMultiply(lines []int, signed func(index int) bool) string {
	var signedLines []int
	for _, line := range lines {
		if signed(r.atLine(line)) {
			signedLines = append(signedLines, line)
		}
	}
	switch len(signedLines) {
	case 0:
		return " v_mul_u32_u24"
	case len(lines):
		return " v_mul_i32_i24"
	}
	return " v_mul_i32_i24 on " + onLines(signedLines) + ", and v_mul_u32_u24 elsewhere"
}

// A lineage says which kind of exact sequence a value may be part of.
type lineage uint8

const (
	plain    lineage = iota
	estimate         // a reciprocal or root as the hardware gives it, or a multiple of one
	refined          // a scaled operand of a division, or the error of an estimate or a product
	wide             // the upper half of a product, an integer reciprocal, or made from one
)

// A step is what an opcode does to the lineage of its operands.
type step uint8

const (
	otherStep step = iota
	estimates
	scales
	floatMultiply
	fusedMultiply
	toInteger
	lowMultiply
	highMultiply
	passesOn
)

func lookUpSteps() []step {
	steps := make([]step, isa.NumOps()+1)
	for s, names := range [...][]string{
		estimates:     {"v_rcp_f32", "v_rcp_iflag_f32", "v_rsq_f32", "v_sqrt_f32"},
		scales:        {"v_div_scale_f32"},
		floatMultiply: {"v_mul_f32"},
		fusedMultiply: {"v_fma_f32"},
		toInteger:     {"v_cvt_u32_f32", "v_cvt_i32_f32"},
		lowMultiply:   {"v_mul_lo_u32", "v_mul_lo_i32"},
		highMultiply:  {"v_mul_hi_u32", "v_mul_hi_i32"},
		passesOn: {
			"v_mov_b32", "v_readfirstlane_b32", "v_cndmask_b32", "v_trunc_f32", "v_mac_f32", "v_madmk_f32",
			"v_add_i32", "v_addc_u32", "v_sub_i32", "v_subrev_i32",
		},
	} {
		for _, name := range names {
			op, _ := isa.Lookup(name)
			steps[op] = step(s)
		}
	}
	return steps
}

// exactSteps marks the fused and the low multiplies that need their full precision.
func exactSteps(code []kernel.Instruction) []bool {
	steps := lookUpSteps()
	// A value is named by the register that holds it on entry, or else by the instruction that makes it.
	type value struct {
		lineage  lineage
		factors  [2]int32 // of a float product
		halfWide bool     // it is an operand of a high multiply
	}
	const constant = isa.NumRegs // stands for every operand that is no register
	values := make([]value, constant+1+len(code))
	var holds [isa.NumRegs]int32
	for reg := range holds {
		holds[reg] = int32(reg)
	}
	type product struct {
		index    int
		operands [2]int32
	}
	var lows []product
	exact := make([]bool, len(code))
	for i := range code {
		in, id := &code[i], int32(constant+1+i)
		operands, from, negates := [3]int32{constant, constant, constant}, plain, false
		for s := range operands {
			if src := in.Src[s]; src.Kind == isa.Register {
				operands[s] = holds[src.Reg]
				from, negates = max(from, values[operands[s]].lineage), negates || src.Neg
			}
		}
		a, b, made := operands[0], operands[1], &values[id]
		switch steps[in.Op] {
		case estimates:
			made.lineage = estimate
		case scales:
			made.lineage = refined
		case floatMultiply:
			made.factors = [2]int32{min(a, b), max(a, b)}
			if from == estimate {
				made.lineage = estimate
			}
		case fusedMultiply:
			// A residual subtracts a rounded result from the exact one; the steps after it add the correction.
			residual := negates && (from == estimate || from == refined || values[operands[2]].factors == [2]int32{min(a, b), max(a, b)})
			if exact[i] = residual || from == refined; residual {
				made.lineage = refined
			} else if exact[i] {
				made.lineage = estimate
			}
		case toInteger:
			if from == estimate {
				made.lineage = wide
			}
		case lowMultiply:
			exact[i], lows = from == wide, append(lows, product{i, [2]int32{a, b}})
		case highMultiply:
			made.lineage, values[a].halfWide, values[b].halfWide = wide, a != constant, b != constant
		case passesOn:
			if from != refined {
				made.lineage = from
			}
		}
		if in.Dst.Kind == isa.Register {
			for reg := int(in.Dst.Reg); reg < min(int(in.Dst.Reg)+int(in.Dst.Count), isa.NumRegs); reg++ {
				holds[reg] = id
			}
		}
	}
	for _, low := range lows {
		exact[low.index] = exact[low.index] || values[low.operands[0]].halfWide || values[low.operands[1]].halfWide
	}
	return exact
}
