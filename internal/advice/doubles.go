package advice

// A double is stray if the code turns floats into doubles only to combine them with a
// constant, and then turns them back. One that is loaded, stored or summed over a loop is
// meant. So the instructions on doubles are joined into webs by the values that they pass
// each other, and each web is judged whole.

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// strayDoubles proposes single precision where nothing asks for double.
type strayDoubles struct{}

func (strayDoubles) name() string { return "f64" }

// singleTwins gives the nearest opcode on floats, for its cost, and "" for a conversion that is then not needed.
var singleTwins = map[string]string{
	"v_cvt_f64_f32": "", "v_cvt_f32_f64": "", "v_cvt_f64_i32": "v_cvt_f32_i32", "v_cvt_f64_u32": "v_cvt_f32_u32",
	"v_cvt_i32_f64": "v_cvt_i32_f32", "v_cvt_u32_f64": "v_cvt_u32_f32", "v_rcp_f64": "v_rcp_f32", "v_rsq_f64": "v_rsq_f32", "v_sqrt_f64": "v_sqrt_f32",
}

var doubleClasses = []isa.Class{isa.ClassCvt64, isa.ClassAdd64, isa.ClassMul64, isa.ClassTrans64, isa.ClassDivScale64}

func (strayDoubles) propose(ctx context.Context, s *Subject) (offer, error) {
	if s.classCycles(isa.ClassCvt64) == 0 || s.classCycles(doubleClasses...)+s.classCycles(isa.ClassInt64) < worthRedrafting*s.Focus.Cycles {
		return offer{}, nil
	}
	d, seen := s.newDraft(), map[int]bool{}
	var literals []int
	for i := range s.running() {
		if seen[i] || s.inst(i).Op.Class() != isa.ClassCvt64 {
			continue
		}
		w := s.webOf(i)
		if maps.Copy(seen, w.members); !w.isMeant && w.hasFloats && len(w.literals) > 0 {
			d.narrow(w)
			literals = append(literals, w.literals...)
		}
	}
	slices.Sort(literals)
	if a, err := s.withFloatLiterals(ctx, literals); err != nil || a != nil {
		if a == nil || a.Share < worthRedrafting || s.isUndoneByMisses(a) {
			return offer{}, err
		}
		return offer{timed: []Advice{*a}}, nil
	}
	if len(literals) == 0 {
		return offer{}, nil
	}
	d.prune()
	cure := s.say(phrase{
		assembly:  "Use the f32 instructions and drop the conversions",
		anySource: "Write its literals as floats, such as 0.5f",
		openCL:    "Write its literals as floats, such as 0.5f, and cast nothing to double",
		hip:       "Write its literals as floats, such as 0.5f, and call sqrtf and its like",
		glsl:      "Drop the lf from its literals, and use float for double",
		hlsl:      "Drop the L from its literals, and use float for double",
	})
	return offerOf(d.propose(literals, fmt.Sprintf("A constant on %s makes floats go through double precision. %s", s.place(literals), cure)))
}

// withFloatLiterals asks OpenCL's compiler, which also sees into callees and spills. If its flag
// leaves no double, all were stray. Otherwise the result is nil.
func (s *Subject) withFloatLiterals(ctx context.Context, literals []int) (*Advice, error) {
	if s.Language != OpenCL || s.Recompile == nil {
		return nil, nil
	}
	built, err := s.Recompile(ctx, BuildChange{FloatLiterals: true})
	if built == nil || slices.ContainsFunc(doubleClasses, func(c isa.Class) bool { return slices.Contains(built.Classes, c.String()) }) {
		return nil, err
	}
	if literals == nil {
		for i := range s.running() {
			if s.inst(i).Op.Class() == isa.ClassCvt64 {
				literals = append(literals, i)
			}
		}
	}
	a := &Advice{
		After: built.Steady, ExpectedAfter: built.ExpectedCycles, Share: 1 - built.Cycles/s.Focus.Cycles,
		Basis: OfThroughput, Recompiled: true, Lines: s.lines(literals),
	}
	where := "Constants in its callees make"
	if len(literals) > 0 {
		where = "A constant on " + s.place(literals) + " makes"
	}
	a.Message = where + " floats go through double precision. Write literals as floats, such as 0.5f, or compile with -cl-single-precision-constant"
	if a.ExpectedBefore, err = s.expectedCycles(ctx); err != nil {
		return nil, err
	}
	if s.Level == model.FromL1 {
		a.Message += underMisses(a.Share, a.expectedShare())
	}
	return a, nil
}

// A web is instructions that pass doubles to each other.
type web struct {
	members  map[int]bool
	literals []int // those with a constant operand
	// isMeant says that a double comes from memory, goes there, or is carried round a loop.
	isMeant, hasFloats bool
}

func isCopy(in *isa.Inst) bool {
	return slices.Contains([]string{"v_mov_b32", "v_mov_b64", "s_mov_b32", "s_mov_b64", "s_movk_i32", "s_brev_b32", "v_bfrev_b32"}, in.Op.String())
}

// isConstant reports whether an instruction only copies a constant.
func (s *Subject) isConstant(index int) bool {
	g := s.dataFlow()
	for i := range g.behind([]int{index}, func(int) bool { return true }) {
		if in := s.inst(i); !isCopy(in) || in.Src[0].Kind == isa.Register && len(g.producers(i, in.Src[0])) == 0 {
			return false
		}
	}
	return true
}

func (s *Subject) webOf(start int) *web {
	g, w := s.dataFlow(), &web{members: map[int]bool{}}
	for stack := []int{start}; len(stack) > 0; {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; w.members[i] {
			continue
		}
		in := s.inst(i)
		if w.members[i] = true; !isArithmetic(in) {
			w.isMeant = w.isMeant || !s.isScratch(i) // a spill says nothing of its value
			continue
		}
		// Selections and copies work on one half of a double at a time.
		onDoubles := in.Op.DstType() == isa.F64 || in.Op.SrcType(0) == isa.F64
		w.hasFloats = w.hasFloats || onDoubles && (in.Op.DstType() == isa.F32 || in.Op.SrcType(0) == isa.F32)
		for n, src := range in.Src {
			if src.Kind == isa.NoOperand || onDoubles && in.Op.SrcType(n) != isa.F64 || in.Op.SrcType(n) == isa.LaneMask {
				continue
			}
			producers := g.producers(i, src)
			switch {
			case src.Kind == isa.Register && len(producers) == 0:
				w.isMeant = true
			case slices.ContainsFunc(producers, func(p int) bool { return !s.isConstant(p) }):
				stack = append(stack, slices.DeleteFunc(producers, s.isConstant)...)
				w.isMeant = w.isMeant || s.isCarried(i, src)
			case onDoubles:
				w.literals = append(w.literals, i)
			}
		}
		if !onDoubles || in.Op.DstType() == isa.F64 {
			stack = append(stack, slices.DeleteFunc(slices.Clone(g.users[i]), func(user int) bool { return !s.readsResult(user, i) })...)
		}
	}
	return w
}

// readsResult reports whether an instruction reads another's Dst, and not only its carry.
func (s *Subject) readsResult(user, producer int) bool {
	return slices.Contains(s.dataFlow().producers(user, s.inst(producer).Dst), producer)
}

// isCarried reports whether an operand may come from an earlier trip of a loop.
func (s *Subject) isCarried(index int, o isa.Operand) bool {
	for _, dep := range s.dataFlow().deps.Of(index) {
		if dep.Loop != kernel.None && dep.Reg >= o.Reg && dep.Reg < o.Reg+isa.Reg(o.Count) {
			return true
		}
	}
	return false
}

// narrow gives a web the instructions of single precision.
func (d *draft) narrow(w *web) {
	s, divide := d.s, isa.MustOp("v_div_fixup_f64")
	for i := range w.members {
		in := s.inst(i)
		switch twin, listed := singleTwins[in.Op.String()]; {
		case in.Op == divide:
			d.replaceDivision(i, s.defaultDivision()...)
		case listed && twin == "":
			d.passOn(i)
		case listed:
			d.replace(i, s.made(twin))
		case in.Op.DstType() == isa.F64 || in.Op.SrcType(0) == isa.F64:
			d.replace(i, s.plainVALU(1)...)
		}
	}
}

// defaultDivision stands for the code that the language gives a division of floats.
func (s *Subject) defaultDivision() []piece {
	beside := map[Language]int{OpenCL: 5, HIP: 10}[s.Language]
	return append(s.plainVALU(max(beside, 1)), s.made("v_rcp_f32"))
}
