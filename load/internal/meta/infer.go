package meta

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// InferStage tells the stage of code whose file states none. Only code that has
// a name can be called.
func InferStage(code []kernel.Instruction, named bool) kernel.Stage {
	const firstPositionTarget = 12 // exports below it go to render targets
	returns, ends := false, false
	for i := range code {
		switch in := &code[i]; {
		case in.Enc == isa.VINTRP, in.Enc == isa.EXP && in.Imm < firstPositionTarget:
			return kernel.Pixel
		case in.Enc == isa.EXP:
			return kernel.Vertex
		default:
			returns, ends = returns || in.Op.Has(isa.IndirectJump), ends || in.Op.Has(isa.EndsProgram)
		}
	}
	if named && returns && !ends {
		return kernel.Function
	}
	return kernel.Compute
}

// InferScratch gives each function the scratch memory that its code shows: its
// own frame and the deepest of its callees'. An object declares none for them.
func InferScratch(kernels []*kernel.Kernel) {
	frames := map[*kernel.Kernel]int{}
	for _, k := range kernels {
		if k.Stage == kernel.Function {
			frames[k] = frameBytes(k.Code)
			k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityNote, Code: "undeclared-function",
				Message: "an object declares no resources for a function: its registers and scratch memory are what its code shows, and may be more"})
		}
	}
	// Each pass follows calls one level further; recursion has no true depth.
	const maxDepth = 16
	for range maxDepth {
		for _, k := range kernels {
			frame, isFunction := frames[k]
			if !isFunction {
				continue
			}
			deepest := 0
			for _, call := range k.Calls {
				if call.Callee != nil && call.Callee != k {
					deepest = max(deepest, call.Callee.Declared.ScratchBytes)
				}
			}
			k.Declared.ScratchBytes = frame + deepest
		}
	}
}

// frameBytes returns the least size of a function's stack frame. One that calls
// others moves the stack pointer, which counts a wave's bytes, past its frame.
// A leaf only addresses it.
func frameBytes(code []kernel.Instruction) (size int) {
	const stackPointer, framePointer isa.Reg = 32, 33
	is := func(o isa.Operand, reg isa.Reg) bool { return o.Kind == isa.Register && o.Reg == reg }
	for i := range code {
		switch in := &code[i]; {
		case in.Enc == isa.MUBUF && (is(in.Src[3], stackPointer) || is(in.Src[3], framePointer)):
			size = max(size, int(in.Imm)+4*int(max(in.Dst.Count, in.Src[1].Count)))
		case !is(in.Dst, stackPointer) || !is(in.Src[0], stackPointer):
		case in.Op.String() == "s_addk_i32":
			size = max(size, int(in.Imm)/isa.Lanes)
		case in.Op.String() == "s_add_i32", in.Op.String() == "s_add_u32":
			step, _ := in.Constant(1)
			size = max(size, int(int32(step))/isa.Lanes)
		}
	}
	return size
}
