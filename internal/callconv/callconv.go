// Package callconv says where code finds what its caller or driver passes:
// LLVM's convention for calls between functions, and AMD's for its own compiler.
package callconv

// The numbers of the SGPRs that a function's caller sets.
const (
	ScratchDescriptor = 0  // four SGPRs
	ReturnAddress     = 30 // two SGPRs
	StackPointer      = 32 // counts the bytes of a whole wave
	FramePointer      = 33
)

// Arguments, results and the stack pointer all lie in the first ArgumentSGPRs
// SGPRs and the first ArgumentVGPRs VGPRs, which a callee may change.
const (
	ArgumentSGPRs = 34
	ArgumentVGPRs = 32
)

// AMD's words for what its compiler asks to find in user SGPRs. Each is a
// Kind of kernel.UserSGPR.
const (
	ConstantBuffer      = "IMM_CONST_BUFFER"
	ConstantBufferTable = "PTR_CONST_BUFFER_TABLE"
	UAV                 = "IMM_UAV"
	UAVTable            = "PTR_UAV_TABLE"
	ScratchBuffer       = "IMM_SCRATCH_BUFFER"
)
