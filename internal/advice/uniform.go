package advice

// The scalar unit has no floats, so arithmetic on uniforms runs on the vector ALU, in every
// lane of every wave. If its inputs are the same for the whole dispatch, the host can do it
// once. The values that the rest of the code reads from it then come by scalar loads.

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// uniformWork proposes to pass in what every lane computes alike.
type uniformWork struct{}

func (uniformWork) name() string { return "uniform-work" }

const (
	mostPassedValues = 32
	// leastUniformWork is the fewest instructions for which a new argument is worth having.
	leastUniformWork = 4
)

func (uniformWork) propose(_ context.Context, s *Subject) (offer, error) {
	if s.Kernel.Stage == kernel.Function || !s.mayGain(model.VALU) || s.uniformCycles() < worthRedrafting*s.Focus.Cycles {
		return offer{}, nil
	}
	g, fixed := s.dataFlow(), s.invariants()
	// The reciprocal of an integer divisor is the compiler's own, and no source can pass it in.
	for _, div := range s.integerDivisions() {
		for i := range g.behind([]int{div.reciprocal}, func(i int) bool { return s.inst(i).Enc.IsVALU() }) {
			fixed[i] = false
		}
		for i := range g.ahead([]int{div.reciprocal}, func(i int) bool { return fixed[i] }) {
			fixed[i] = false
		}
	}
	d := s.newDraft()
	var work, passed []int
	for i := range s.running() {
		if in := s.inst(i); fixed[i] && in.Enc.IsVALU() && !isCopy(in) && !s.isConstantArithmetic(i) {
			if work = append(work, i); slices.ContainsFunc(g.users[i], func(user int) bool { return !fixed[user] || isCopy(s.inst(user)) }) {
				passed = append(passed, i)
			}
		}
	}
	if len(work) < leastUniformWork || len(passed) == 0 || len(passed) > mostPassedValues || 2*len(passed) > len(work) {
		return offer{}, nil
	}
	for _, i := range work {
		d.drop(i)
	}
	d.prune()
	d.loadInstead(passed)
	return offerOf(d.propose(work, fmt.Sprintf("%s on %s compute the same in every %s, from %s alone. Compute their %s once, on the host or in an earlier dispatch, and pass %s",
		words.Count(len(work), "vector instruction"), s.place(work), s.say(workItem),
		s.say(phrase{anySource: "arguments and constants", glsl: "uniforms", hlsl: "constants"}),
		words.Form(len(passed), "result", words.Count(len(passed), "result")), words.Form(len(passed), "it ", "them ")+s.say(phrase{
			assembly: "by a scalar load", anySource: "among the arguments", glsl: "in the uniform block", hlsl: "in the cbuffer",
		}))+s.orRegroup(len(work), len(passed))))
}

// orRegroup adds the lesser cure for what has the size of a product of 4 x 4 matrices.
func (s *Subject) orRegroup(work, results int) string {
	const elements, steps = 16, 64
	if s.Language != GLSL && s.Language != HLSL || results%elements != 0 || work < steps {
		return ""
	}
	return ". If they multiply matrices, " + s.say(phrase{glsl: "`a * (b * v)`", hlsl: "`mul(a, mul(b, v))`"}) + " gets most of that with no new input"
}

// isConstantArithmetic reports whether nothing that the host gives goes into an instruction.
func (s *Subject) isConstantArithmetic(index int) bool {
	for i := range s.dataFlow().behind([]int{index}, func(int) bool { return true }) {
		if in := s.inst(i); isScalarLoad(in) || slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool {
			return o.Kind == isa.Register && len(s.graph.producers(i, o)) == 0
		}) {
			return false
		}
	}
	return true
}

// loadInstead loads so many values where the first scalar load that is gone stood, or the first of the values.
func (d *draft) loadInstead(passed []int) {
	s, place := d.s, passed[0]
	for i := range s.Kernel.Code[:place] {
		if isScalarLoad(s.inst(i)) && d.isDropped(i) {
			place = i
			break
		}
	}
	const dwords = 4
	d.replace(place, slices.Repeat([]piece{s.made("s_load_dwordx4")}, (len(passed)+dwords-1)/dwords)...)
	// An instruction reads one SGPR at most, and an export or a store none.
	for _, i := range passed {
		if slices.ContainsFunc(s.dataFlow().users[i], func(user int) bool { return !d.isDropped(user) && !takesSGPR(s.inst(user)) }) {
			d.replace(i, append(d.at(i), s.plainVALU(1)...)...)
		}
	}
}

func takesSGPR(in *isa.Inst) bool {
	return in.Enc.IsVALU() && !slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool {
		return o.Kind == isa.Literal || o.Kind == isa.Register && !o.Reg.IsVector()
	})
}

// uniformCycles bounds the vector ALU's time on values that all lanes share, by one sweep that ignores branches.
func (s *Subject) uniformCycles() (cycles float64) {
	var shared isa.Regs
	for b := range s.blocks() {
		for i := b.First; i < b.End; i++ {
			in := s.inst(i)
			if in.Dst.Kind != isa.Register || !in.Dst.Reg.IsVector() {
				continue
			}
			var result isa.Regs
			result.Add(in.Dst.Reg, int(in.Dst.Count))
			varies := func(o isa.Operand) bool { return o.Kind == isa.Register && o.Reg.IsVector() && !shared.Has(o.Reg) }
			if !in.Enc.IsVALU() || in.Op.Class() == isa.ClassInterp || slices.ContainsFunc(in.Src[:], varies) {
				shared.Exclude(&result)
				continue
			}
			if shared.Include(&result); in.Src[1].Kind != isa.NoOperand || in.Op.Class() != isa.ClassVALU {
				cycles += 2 * b.Runs * float64(s.Function.Cost(i).Hold) // with the copies that feed it
			}
		}
	}
	return cycles
}

// invariants marks the instructions whose results are the same throughout a dispatch.
func (s *Subject) invariants() []bool {
	g, k := s.dataFlow(), s.Kernel
	userSGPRs := isa.Reg(0)
	if k.ABI.HasRSRC2 && k.IsCompute() {
		userSGPRs = isa.Reg(rsrc.UserSGPRCount.Get(k.ABI.RSRC2))
	}
	fixed := make([]bool, len(k.Code))
	for i := range k.Code {
		in := s.inst(i)
		if !isScalarLoad(in) && !isArithmetic(in) || in.Op.Class() == isa.ClassInterp || in.Enc == isa.DPP ||
			isOneOf(in, "v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32", "s_memtime", "s_memrealtime") || in.Op.Has(isa.LaneSelect) {
			continue
		}
		fixed[i] = !slices.ContainsFunc(s.Code.Touches(i), func(t flow.Touch) bool {
			if t.Role().Writes() || isExec(t.Reg()) && !flow.Names(in.Src[0], t.Reg()) && !flow.Names(in.Src[1], t.Reg()) {
				return false
			}
			o := isa.Operand{Kind: isa.Register, Reg: t.Reg(), Count: 1}
			if producers := g.producers(i, o); len(producers) > 0 {
				return len(producers) > 1 || producers[0] >= i || !fixed[producers[0]] || s.isCarried(i, o)
			}
			// Of what a wave starts with, the user's SGPRs are the same for all. A shader's are its pointers and push constants.
			return t.Reg().IsVector() || t.Reg() >= userSGPRs && !flow.Names(in.Memory().Base, t.Reg()) && (k.IsCompute() || !s.isPassed(t.Reg()))
		})
	}
	return fixed
}

// isPassed reports whether an SGPR starts with a shader's push constant, or a pointer to its constants.
func (s *Subject) isPassed(r isa.Reg) bool {
	args := &s.Kernel.SourceArgs
	for _, sgpr := range args.PushSGPRs {
		if isa.Reg(sgpr) == r {
			return true
		}
	}
	return args.PushPointer > 0 && isa.Reg(args.PushPointer) == r ||
		slices.ContainsFunc(args.Uniforms, func(block kernel.UniformBlock) bool { return isa.Reg(block.TableSGPR) == r })
}
