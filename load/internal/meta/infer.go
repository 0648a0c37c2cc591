package meta

import (
	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// InferStage tells the stage of code whose file states none. Only code that has
// a name can be called.
func InferStage(code []kernel.Instruction, named bool) kernel.Stage {
	returns, ends := false, false
	for i := range code {
		switch in := &code[i]; {
		case in.Enc == isa.VINTRP, in.Queues()[0] == isa.QueueColourExports:
			return kernel.Pixel
		case in.Space() == isa.SpaceExport:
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
			k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityNote, Code: diag.UndeclaredFunction.String(),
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
	is := func(o isa.Operand, reg isa.Reg) bool { return o.Kind == isa.Register && o.Reg == reg }
	addImmediate, addSigned, addUnsigned := isa.MustOp("s_addk_i32"), isa.MustOp("s_add_i32"), isa.MustOp("s_add_u32")
	for i := range code {
		in := &code[i]
		switch m := in.Memory(); {
		case m.Space == isa.SpaceBuffer && !m.Typed && (is(m.ScalarOffset, callconv.StackPointer) || is(m.ScalarOffset, callconv.FramePointer)):
			size = max(size, int(m.Offset)+4*int(max(in.Dst.Count, m.Data[0].Count)))
		case !is(in.Dst, callconv.StackPointer) || !is(in.Src[0], callconv.StackPointer):
		case in.Op == addImmediate:
			size = max(size, int(in.Imm)/isa.Lanes)
		case in.Op == addSigned, in.Op == addUnsigned:
			step, _ := in.Constant(1)
			size = max(size, int(int32(step))/isa.Lanes)
		}
	}
	return size
}
