package lint

// No interlock guards the registers of a matrix instruction. How many wait states each
// use needs depends on its passes and its inputs, as machines.MatrixStates sets out.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A precision is the kind of a matrix instruction's inputs.
type precision uint8

const (
	narrow precision = iota
	single
	double
	numPrecisions
)

// A product holds the wait states that one matrix instruction needs before each use.
type product struct {
	precision precision
	chain     int                // the same opcode takes exactly D as its C
	toC       [numPrecisions]int // any other C overlaps D, by the later one's inputs
	toOperand int
	toRead    int
	toWrite   int
	toMemory  int
	cToWrite  int
	// What only the manual asks for.
	disputedToC, disputedToWrite int
}

// products describe the matrix instructions of a kernel.
type products struct {
	product     []*product // by instruction
	longestWait int        // 0 if there is none
	inShadow    []bool     // by instruction: one may be near enough to matter
}

func findProducts(k *kernel.Kernel, m *machines.Machine) (ps products) {
	if !k.Arch.HasAGPRs() || !slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return isMatrix(&in.Inst) }) {
		return ps
	}
	ps.product, ps.inShadow = make([]*product, len(k.Code)), make([]bool, len(k.Code))
	alike := map[product]*product{}
	for i := range k.Code {
		if in := &k.Code[i].Inst; isMatrix(in) {
			p := productOf(in, m)
			if alike[p] == nil {
				alike[p] = new(p)
			}
			ps.product[i] = alike[p]
			ps.longestWait = max(ps.longestWait, p.chain, slices.Max(p.toC[:]), p.toOperand, p.toRead, p.toWrite, p.toMemory, p.cToWrite, p.disputedToC, p.disputedToWrite)
		}
	}
	step := func(i, left int) int {
		switch in := &k.Code[i].Inst; {
		case isMatrix(in):
			return ps.longestWait
		case in.Op.Has(isa.Wait | isa.Nop):
			return left
		}
		return max(left-1, 0)
	}
	flow.Forward(k, 0, step, func(a, b int) int { return max(a, b) }, func(i, left, _ int) { ps.inShadow[i] = left > 0 })
	return ps
}

func productOf(in *isa.Inst, m *machines.Machine) product {
	shape, _ := in.Matrix()
	w, passes := &m.MatrixStates, model.MatrixPasses(m, in)
	const fewestPasses, smallSide = 2, 4
	if shape.AType == isa.ElementF64 {
		toC, toRead, toWrite, toMemory, chain := w.Double16ToC, w.Double16ToRead, w.Double16ToWrite, w.Double16ToMemory, 0
		if shape.M == smallSide {
			toC, toRead, toWrite, toMemory, chain = w.Double4ToC, w.Double4ToUse, w.Double4ToUse, w.Double4ToMemory, w.Double4ToC
		}
		p := product{precision: double, chain: chain, toOperand: toRead, toRead: toRead, toWrite: toWrite, toMemory: toMemory, disputedToWrite: toRead}
		if p.toC[double] = toC; w.SingleApart {
			p.toC[single] = toC
		}
		return p
	}
	var p product
	relief := 0
	if passes == fewestPasses {
		p.chain, relief = w.ShortChain, w.ShortRelief
	}
	if shape.AType == isa.ElementF32 {
		p.precision = single
	}
	if p.precision == single && w.SingleApart {
		toC, toUse := passes+w.SingleToC, passes+w.SingleToUse
		p.toC[single], p.toC[double], p.disputedToC = toC, toC, toC
		p.toOperand, p.toRead, p.toWrite, p.toMemory = toUse, toUse, toUse, toUse
		return p
	}
	toC := cmp.Or(w.FixedToC, passes+w.ToC)
	p.toC = [numPrecisions]int{narrow: toC, single: toC - relief, double: toC - relief + w.ToDoubleC}
	p.toRead, p.toWrite, p.cToWrite = passes+w.ToRead-relief, passes+w.ToWrite-relief, passes+w.CToWrite
	p.toOperand, p.toMemory = cmp.Or(w.FixedToOperand, p.toRead), p.toRead
	return p
}

// beforeAddend returns the states that a matrix instruction needs after another has written some of its C.
func beforeAddend(c *subject, first, second int) int {
	a, b, p := &c.Kernel.Code[first], &c.Kernel.Code[second], c.product[first]
	if addend := b.Src[2]; a.Op == b.Op && a.Dst.Reg == addend.Reg && a.Dst.Count == addend.Count {
		return p.chain
	}
	return p.toC[c.product[second].precision]
}

func overwritesAddend(c *subject, matrix, writer int) bool {
	return c.overwrites(writer, c.Kernel.Code[matrix].Src[2])
}

func addend(_ *subject, in *isa.Inst) operands { return operands{in.Src[2]} }

// factors gives the vector sources of a matrix instruction other than C.
func factors(_ *subject, in *isa.Inst) operands {
	shape, _ := in.Matrix()
	if shape.Scaled {
		return operands{shape.A, shape.B, shape.Scale[0], shape.Scale[1]}
	}
	return operands{shape.A, shape.B, shape.Index}
}

func isMatrix(in *isa.Inst) bool { return in.Op.Class() == isa.ClassMatrix }

func isDoubleMatrix(in *isa.Inst) bool {
	shape, ok := in.Matrix()
	return ok && shape.AType == isa.ElementF64
}
