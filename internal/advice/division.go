package advice

// The chips have no divider. Compilers build an integer quotient from a reciprocal of the
// divisor, a high product with it, and two corrections; with a constant divisor only that
// product and a shift are left. A correctly rounded quotient of floats takes ten steps and
// a reciprocal, of which an approximate one needs a single multiply.

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// cheaperDivision proposes a constant divisor for integers, and an approximate quotient for floats.
type cheaperDivision struct{}

func (cheaperDivision) name() string { return "division" }

func (cheaperDivision) propose(_ context.Context, s *Subject) (o offer, _ error) {
	// These bound what one division of each sort can save, in full-rate instructions.
	const integerSteps, floatSteps = 60, 40
	integer, float, highProduct := isa.MustOp("v_rcp_iflag_f32"), isa.MustOp("v_div_fixup_f32"), isa.MustOp("v_mul_hi_u32")
	var floats []int
	var integerRuns, floatRuns float64
	for i, runs := range s.running() {
		switch s.inst(i).Op {
		case highProduct:
			integerRuns += runs
		case float:
			if !s.isOfLibrary(i, "/") {
				floats, floatRuns = append(floats, i), floatRuns+runs
			}
		}
	}
	least := worthRedrafting * s.Focus.Cycles / float64(s.Machine.Cycles.VALU)
	if floatRuns*floatSteps >= least {
		o.proposals = append(o.proposals, s.approximateDivisions(floats))
	}
	if integerRuns*integerSteps >= least && slices.ContainsFunc(s.Kernel.Code, func(in kernel.Instruction) bool { return in.Op == integer }) {
		if p, ok := s.constantDivisors(); ok {
			o.proposals = append(o.proposals, p)
		}
	}
	return o, nil
}

// replaceDivision puts pieces in the place of the last step of a division of floats, which leaves the others unread.
func (d *draft) replaceDivision(fixup int, pieces ...piece) {
	d.stopReading(fixup, d.s.inst(fixup).Src[0])
	d.replace(fixup, pieces...)
}

func (s *Subject) approximateDivisions(fixups []int) proposal {
	d := s.newDraft()
	for _, i := range fixups {
		steps := []piece{s.made("v_rcp_f32"), s.made("v_mul_f32")}
		// HIP's compiler fuses the multiply with a sum that follows.
		if users := s.dataFlow().users[i]; s.Language == HIP && len(users) == 1 && isOneOf(s.inst(users[0]), "v_add_f32", "v_sub_f32") {
			steps = steps[:1]
		}
		d.replaceDivision(i, steps...)
	}
	d.prune()
	// Where denormals are flushed, the steps stand between two changes of the mode.
	for _, i := range fixups {
		for at, left := i, 2; at >= s.Kernel.Blocks[s.Kernel.BlockAt(i)].First && left > 0; at-- {
			if s.inst(at).Op.Has(isa.SetsHWReg) && !d.isDropped(at) {
				d.drop(at)
				left--
			}
		}
	}
	return d.propose(fixups, fmt.Sprintf("The division on %s is correctly rounded, which takes eleven instructions. If an error of about 2 ulp will do, %s",
		s.place(fixups), s.say(phrase{
			assembly:  "use v_rcp_f32 and v_mul_f32",
			anySource: "let the compiler multiply by the reciprocal",
			openCL:    "write native_divide(a, b)",
			hip:       "write a * __builtin_amdgcn_rcpf(b)",
		})))
}

// An integerDivision is the steps of one by a divisor that is not constant.
type integerDivision struct {
	reciprocal int          // the first step
	steps      map[int]bool // those that refine it
	quotients  []int        // the high products with it
}

func isOneOf(in *isa.Inst, names ...string) bool { return slices.Contains(names, in.Op.String()) }

// integerDivisions finds them by following each integer reciprocal.
func (s *Subject) integerDivisions() (list []integerDivision) {
	reciprocal := isa.MustOp("v_rcp_iflag_f32")
	for i := range s.Kernel.Code {
		if s.inst(i).Op != reciprocal {
			continue
		}
		g, div := s.dataFlow(), integerDivision{reciprocal: i, steps: map[int]bool{i: true}}
		// The steps stand in the order of the code, so each one's operands are judged before it.
		for users := slices.Clone(g.users[i]); len(users) > 0; {
			slices.Sort(users)
			user, in := users[0], s.inst(users[0])
			if users = slices.DeleteFunc(users, func(u int) bool { return u == user }); div.steps[user] {
				continue
			}
			isHigh := isOneOf(in, "v_mul_hi_u32", "s_mul_hi_u32")
			if isHigh && div.steps[g.producer(user, in.Src[0])] != div.steps[g.producer(user, in.Src[1])] {
				div.quotients = append(div.quotients, user)
			} else if isHigh || len(div.steps) < mostReciprocalSteps && isOneOf(in, "v_mul_f32", "v_cvt_u32_f32", "v_readfirstlane_b32", "v_mov_b32",
				"v_mul_lo_u32", "v_mul_lo_i32", "s_mul_i32", "v_add_i32", "v_add_nc_u32", "s_add_i32", "s_add_u32") {
				div.steps[user], users = true, append(users, g.users[user]...)
			}
		}
		if len(div.quotients) > 0 {
			list = append(list, div)
		}
	}
	return list
}

const mostReciprocalSteps = 12

func (s *Subject) constantDivisors() (proposal, bool) {
	d, g, fixed := s.newDraft(), s.dataFlow(), s.invariants()
	var at []int
	for _, div := range s.integerDivisions() {
		for _, q := range div.quotients {
			if runs, _ := s.Focus.Measure.Pass.Runs(q); runs == 0 || !fixed[div.reciprocal] || !s.inst(q).Enc.IsVALU() {
				continue
			}
			at = append(at, q)
			d.replace(q, s.same(q), s.made("v_lshrrev_b32"))
			for step := range div.steps {
				d.unread[edge{step, q}] = true
			}
			d.dropCorrections(g, q)
			d.dropSigns(g, q)
		}
	}
	if len(at) == 0 {
		return proposal{}, false
	}
	d.prune()
	return d.propose(at, fmt.Sprintf("The integer division on %s takes some twenty instructions, and its divisor is the same for the whole dispatch. %s",
		s.place(at), s.say(phrase{
			assembly:  "Pass its reciprocal, so that v_mul_hi_u32 and a shift do",
			anySource: "Make the divisor a constant",
			openCL:    "Make the divisor a constant, with -D",
			hip:       "Make the divisor a constant or a template parameter",
			glsl:      "Make the divisor a constant or a specialization constant",
			hlsl:      "Make the divisor a constant, with a #define",
		}))), true
}

// dropSigns takes out the absolute value of a signed dividend, and the sign of its quotient.
// The two steps that applied that sign stand for those that a signed product needs.
func (d *draft) dropSigns(g *graph, quotient int) {
	s := d.s
	for _, factor := range s.inst(quotient).Src[:2] {
		absolute := g.producer(quotient, factor)
		if absolute == kernel.None || !isOneOf(s.inst(absolute), "v_max_i32") {
			continue
		}
		d.passOn(absolute)
		for _, o := range s.inst(absolute).Src[:2] {
			from := g.producer(absolute, o)
			if from == kernel.None {
				continue
			}
			if slices.Equal(g.users[from], []int{absolute}) { // the negated dividend
				d.passOn(from)
			}
			for i := range g.ahead([]int{from}, func(i int) bool { return s.takesSign(i) }) {
				d.passOn(i)
			}
		}
	}
}

// takesSign reports whether an instruction spreads the sign of a quotient, or only feeds one that does.
func (s *Subject) takesSign(index int) bool {
	spreads := func(i int) bool {
		return isOneOf(s.inst(i), "v_ashrrev_i32") && !slices.ContainsFunc(s.graph.users[i], func(user int) bool {
			return !isOneOf(s.inst(user), "v_xor_b32", "v_sub_i32", "v_sub_nc_u32")
		})
	}
	users := s.graph.users[index]
	return spreads(index) || isOneOf(s.inst(index), "v_xor_b32") && len(users) == 1 && spreads(users[0])
}

// dropCorrections takes out the two rounds in which a remainder that is too large mends a quotient.
func (d *draft) dropCorrections(g *graph, quotient int) {
	s := d.s
	usersThat := func(from []int, test func(*isa.Inst) bool) (found []int) {
		for _, i := range from {
			found = append(found, slices.DeleteFunc(slices.Clone(g.users[i]), func(user int) bool { return !test(s.inst(user)) })...)
		}
		return found
	}
	products := usersThat([]int{quotient}, func(in *isa.Inst) bool { return in.Op.Class() == isa.ClassMul32 })
	remainders := usersThat(products, isArithmetic)
	for range 2 {
		compares := usersThat(remainders, func(in *isa.Inst) bool { _, is := in.Op.Compare(); return is })
		remainders = usersThat(compares, func(in *isa.Inst) bool { return isOneOf(in, "v_cndmask_b32") })
		for _, i := range remainders {
			d.passOn(i)
			d.stopReading(i, s.inst(i).Src[1])
			d.stopReading(i, s.inst(i).Src[2])
		}
		if len(remainders) > 2 { // one mends the quotient and one the remainder
			return
		}
	}
}
