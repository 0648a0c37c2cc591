// Package kernel holds loaded code: instructions with their places, blocks,
// loops, marks, declared resources and diagnostics. Whatever the input was,
// later steps see only these types, and never change them.
package kernel

import "github.com/gcnca/gcnca/isa"

// A Module is one input file: its kernels and the data that their code can
// address. The loader lays both out in one address space, below 4 GiB, and
// resolves every relocated literal in it.
type Module struct {
	File    string
	Dialect string // such as "amd", "llvm", "elf" or "bare"
	// Target is the chip that the file names. If it names none, it is "" for gfx6
	// code, and else the oldest target that the code fits.
	Target string
	Arch   isa.Arch // the instruction set of all its code
	// XNACK (replay after a page fault) and SRAMECC are what the code was made for.
	XNACK, SRAMECC Feature
	Kernels        []*Kernel
	Data           []Segment
	// Origins has, by address, the instructions that were expanded. Kernel.Origin reads it.
	Origins map[uint64]*Origin
	// UsesDefinitions says that the text names a symbol from outside it, or includes a file.
	UsesDefinitions bool
	// Unrolled gives how many times the compiler unrolled the loop of a source line, or 0 if its
	// copies differ. It is nil if the compiler did not say.
	Unrolled map[Position]int
	// SourceText returns a file that Sources name, or "" if it is not at hand. It may be nil.
	SourceText func(file string) string
	// Diagnostics concern the file as a whole.
	Diagnostics []Diagnostic
}

// A Feature is the setting of a chip's mode that code was made for.
type Feature uint8

// The settings.
const (
	AnySetting Feature = iota // the code runs either way, or its file does not say
	Off
	On
)

// A Segment is constant data, such as .rodata or a table of addresses.
type Segment struct {
	Name    string
	Address uint64
	Bytes   []byte
}

// A Stage is the kind of program that a Kernel is.
type Stage string

// The stages. A Function is called by other code, and is never launched.
const (
	Compute  Stage = "compute"
	Function Stage = "function"
	Vertex   Stage = "vertex"
	Hull     Stage = "hull"
	Domain   Stage = "domain"
	Geometry Stage = "geometry"
	Pixel    Stage = "pixel"
)

// A Kernel is a kernel, a shader stage or a function.
type Kernel struct {
	Name        string
	Stage       Stage
	Arch        isa.Arch // that of each of its instructions
	Module      *Module
	Address     uint64 // of the first instruction, in the module's address space
	Code        []Instruction
	Labels      []Label  // in code order
	Marks       []Mark   // in the order in which they open
	Hints       []Hint   // in code order
	Calls       []Call   // in code order
	Sources     []Source // in code order
	Declared    Resources
	ABI         ABI
	SourceArgs  SourceArgs
	Diagnostics []Diagnostic

	// Blocks and Loops are filled by BuildGraph.
	Blocks []Block // in code order; Blocks[0] is the entry
	Loops  []Loop  // in the order of their headers in a walk from the entry; a parent comes before its children

	// AddressBias is how far Address lies above the address that the file, or its disassembly, shows.
	AddressBias uint64
	// Bindings name what a shader's memory instructions reach, in code order.
	Bindings []Binding

	headerSkipped bool // FromEntry made it
}

// None stands for no instruction, block or loop.
const None = -1

// An Instruction is an isa.Inst in its place.
type Instruction struct {
	isa.Inst
	Text   string // as the report shows it
	Line   int32  // from 1; for expanded text, that of the outermost use. It never falls along Code.
	Column int32  // from 1
	Offset uint32 // bytes from the kernel's first instruction
	Target int32  // a direct branch's target as an index in Code, up to len(Code); else None
}

// A Label names the instruction at an index in Code.
type Label struct {
	Name  string
	Index int
}

// A Mark is a region that the user marked: Code[First:End].
type Mark struct {
	Name       string
	First, End int
}

// A HintKind is the word after "GCNCA-" in a hint comment.
type HintKind string

// The hints that a listing's comments can give.
const (
	TripsHint  HintKind = "TRIPS"
	BranchHint HintKind = "BRANCH"
	LoadHint   HintKind = "LOAD"
)

// A Hint is a comment such as "GCNCA-TRIPS 16". It belongs to the instruction
// on its line, or else to the next one.
type Hint struct {
	Kind  HintKind
	Value string
	Index int
	Line  int
}

// A Call is an s_swappc_b64 or s_call_b64, or an s_setpc_b64 that jumps to another
// function or to one of several addresses.
type Call struct {
	Index  int
	Symbol string  // "" if the target is not known
	Callee *Kernel // nil if its code is not in the module
}

// A Source says where the code from Index to the next Source was compiled or expanded from.
type Source struct {
	Index int
	File  string
	Line  int // 0 for code of no line
}

// A Binding is the resource, in a shader's source, that the instruction at Index reads or writes.
type Binding struct {
	Index  int
	Name   string
	Format string // of its texels, such as "rgba32f", if the source declares one
}

// Resources are what a file declares for a kernel. Zero means undeclared.
type Resources struct {
	VGPRs, SGPRs                   int // the compiler's own counts; SGPRs includes VCC
	AllocatedVGPRs, AllocatedSGPRs int // from the descriptor or RSRC1
	AGPRs                          int // the compiler's own count, which VGPRs leaves out
	// AccumOffset is the place of a0 where both kinds share a file. AllocatedVGPRs then counts both.
	AccumOffset                int
	SpilledVGPRs, SpilledSGPRs int
	LDSBytes                   int    // for each group
	LDSIsLimit                 bool   // LDSBytes is the most that a __local argument may take, not the use
	ScratchBytes               int    // for each lane
	GroupShape                 [3]int // the required shape
	MaxGroupSize               int    // a limit, where no shape is required
	// From names the declarations that gave the register counts, for the report.
	From string
}

// A Block is Code[First:End], entered only at First and left only at End-1.
type Block struct {
	First, End int
	Taken      int // the block that its last instruction branches to, or None
	Next       int // the block that it falls into, or None
	// Exits says that a path can end here: at s_endpgm, at a return, or by a
	// branch or fall past the last instruction, for which Taken or Next is None.
	Exits bool
	Preds []int // the reachable blocks that lead to it, each once, in code order
	Loop  int   // the innermost loop that holds it, or None
	// Order is its place in a reverse postorder from the entry in which each
	// loop's blocks are contiguous, header first; None if it is unreachable.
	Order int
}

// A Loop is a cycle of blocks. Without the edges into each loop's header from
// inside that loop, the graph has no cycle.
type Loop struct {
	Name        string // its header's label
	Header      int    // a block
	Parent      int    // a loop, or None
	Depth       int    // 1 for an outermost loop
	Blocks      []int  // by Order, those of inner loops included
	Irreducible bool   // it can also be entered at a block other than Header
}
