package advice

// Compilers build division, square roots and 64-bit products out of the very
// instructions that have a cheaper twin, and there the twin gives wrong results.
// One sweep in code order finds such steps by where their operands come from. It
// ignores branches: these sequences are straight, and a mistake only adds or drops
// a line of advice that states its own condition.

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A precision says which kind of exact sequence a value may be part of.
type precision uint8

const (
	plain    precision = iota
	estimate           // a reciprocal or root as the hardware gives it, or a multiple of one
	refined            // a scaled operand of a division, or the error of an estimate or a product
	wide               // the upper half of a product, an integer reciprocal, or made from one
)

// A step is what an opcode does to the precision of its operands.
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
	longMultiply // gives both halves, of which the code may use only the low one
	passesOn
)

func lookUpSteps() []step {
	steps := make([]step, isa.NumAllOps())
	for s, names := range [...][]string{
		estimates:     {"v_rcp_f32", "v_rcp_iflag_f32", "v_rsq_f32", "v_sqrt_f32"},
		scales:        {"v_div_scale_f32"},
		floatMultiply: {"v_mul_f32"},
		fusedMultiply: {"v_fma_f32"},
		toInteger:     {"v_cvt_u32_f32", "v_cvt_i32_f32"},
		lowMultiply:   {"v_mul_lo_u32", "v_mul_lo_i32"},
		highMultiply:  {"v_mul_hi_u32", "v_mul_hi_i32"},
		longMultiply:  {"v_mad_u64_u32", "v_mad_i64_i32"},
		passesOn: {
			"v_mov_b32", "v_readfirstlane_b32", "v_cndmask_b32", "v_trunc_f32", "v_mac_f32", "v_fmac_f32", "v_madmk_f32",
			"v_add_i32", "v_addc_u32", "v_sub_i32", "v_subrev_i32", "v_add_nc_u32", "v_sub_nc_u32", "v_subrev_nc_u32", "v_add3_u32",
		},
	} {
		for _, name := range names {
			steps[isa.MustOp(name)] = step(s)
		}
	}
	return steps
}

// narrowProducts marks the 64-bit multiply-adds of which nothing reads the high half or the carry.
func narrowProducts(k *kernel.Kernel) map[int]bool {
	narrow := map[int]bool{}
	var live *flow.Liveness
	for _, block := range k.Blocks {
		var sets []flow.LiveSets
		for i := block.First; i < block.End-1; i++ {
			in := &k.Code[i]
			if in.Op.Class() != isa.ClassMad64 || !in.Plain() {
				continue
			}
			if live == nil {
				live = flow.New(k).Liveness()
			}
			if sets == nil {
				sets = live.Sets(block.First, block.End)
			}
			needed := &sets[i+1-block.First].Before
			narrow[i] = !needed.Has(in.Dst.Reg+1) && !needed.Has(in.SDst.Reg) && !needed.Has(in.SDst.Reg+1)
		}
	}
	return narrow
}

// exactSteps marks the fused and the low multiplies that need their full precision.
// Of the 64-bit multiply-adds, the narrow ones are low multiplies.
func exactSteps(code []kernel.Instruction, narrow map[int]bool) []bool {
	steps := lookUpSteps()
	// A value is named by the register that holds it on entry, or else by the instruction that makes it.
	type value struct {
		precision precision
		factors   [2]int32 // of a float product
		halfWide  bool     // it is an operand of a high multiply
	}
	const constant = isa.NumAllRegs // stands for every operand that is no register
	values := make([]value, constant+1+len(code))
	var holds [isa.NumAllRegs]int32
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
				from, negates = max(from, values[operands[s]].precision), negates || src.Neg
			}
		}
		a, b, made := operands[0], operands[1], &values[id]
		step := steps[in.Op]
		if narrow[i] {
			step = lowMultiply
		}
		switch step {
		case estimates:
			made.precision = estimate
		case scales:
			made.precision = refined
		case floatMultiply:
			made.factors = [2]int32{min(a, b), max(a, b)}
			if from == estimate {
				made.precision = estimate
			}
		case fusedMultiply:
			// A residual subtracts a rounded result from the exact one; the steps after it add the correction.
			residual := negates && (from == estimate || from == refined || values[operands[2]].factors == [2]int32{min(a, b), max(a, b)})
			if exact[i] = residual || from == refined; residual {
				made.precision = refined
			} else if exact[i] {
				made.precision = estimate
			}
		case toInteger:
			if from == estimate {
				made.precision = wide
			}
		case lowMultiply:
			exact[i], lows = from == wide, append(lows, product{i, [2]int32{a, b}})
		case highMultiply, longMultiply:
			made.precision, values[a].halfWide, values[b].halfWide = wide, a != constant, b != constant
		case passesOn:
			if from != refined {
				made.precision = from
			}
		}
		if in.Dst.Kind == isa.Register {
			for reg := int(in.Dst.Reg); reg < min(int(in.Dst.Reg)+int(in.Dst.Count), isa.NumAllRegs); reg++ {
				holds[reg] = id
			}
		}
	}
	for _, low := range lows {
		exact[low.index] = exact[low.index] || values[low.operands[0]].halfWide || values[low.operands[1]].halfWide
	}
	return exact
}
