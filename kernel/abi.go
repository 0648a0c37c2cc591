package kernel

// A Convention is the way in which a driver starts a kernel.
type Convention string

// The conventions. Under Unstated only v0 is known: the work-item id.
const (
	Unstated Convention = ""
	AMDHSA   Convention = "amdhsa"
	Mesa3D   Convention = "mesa3d"
	OldMesa  Convention = "amdgcn"   // the target with no OS, whose arguments follow 36 bytes of sizes
	Catalyst Convention = "catalyst" // AMD's own compiler
	RADV     Convention = "radv"
)

// An ABI is what a file says of the state in which a wave starts.
type ABI struct {
	Convention        Convention
	CodeObjectVersion int
	// RSRC1 and RSRC2 are the program's two resource registers, as stated or as
	// the file's directives imply.
	RSRC1, RSRC2       uint32
	HasRSRC1, HasRSRC2 bool
	UserSGPRs          []UserSGPR
	Args               []Arg // hidden ones too
	KernargBytes       int
	// PreloadDwords of the arguments, from the dword at PreloadOffset, follow UserSGPRs in registers.
	PreloadDwords, PreloadOffset int
	GroupSplit                   bool // tg_split: a group's waves may lie on several compute units
}

// A UserSGPR is a run of SGPRs that the driver fills.
type UserSGPR struct {
	// Kind is one of the constants below, or AMD's own word in upper case, such
	// as "IMM_CONST_BUFFER".
	Kind         string
	Slot         int
	First, Count int
}

// The user SGPRs of the amdhsa and mesa3d conventions, in the order of their registers.
const (
	ScratchDescriptor = "private_segment_buffer"
	DispatchPointer   = "dispatch_ptr"
	QueuePointer      = "queue_ptr"
	KernargPointer    = "kernarg_segment_ptr"
	DispatchID        = "dispatch_id"
	FlatScratchInit   = "flat_scratch_init"
	ScratchSize       = "private_segment_size"
)

// An Arg is a kernel argument, as the code object metadata describes it.
type Arg struct {
	Name         string
	Type         string // as in the source, such as "float*"
	Kind         string // the value kind, such as "global_buffer", "by_value" or "hidden_block_count_x"
	Offset, Size int
}
