package isa

// An Encoding is an instruction format. Its number and its order mean nothing:
// ask its methods, or Inst.Space.
type Encoding uint8

// The instruction formats.
const (
	SOP1 Encoding = iota + 1
	SOP2
	SOPK
	SOPC
	SOPP
	SMRD
	VOP1
	VOP2
	VOPC
	VOP3
	VINTRP
	DS
	MUBUF
	MTBUF
	MIMG
	EXP
	SMEM // takes the place of SMRD from gfx8 on
	FLAT
	GLOBAL
	SCRATCH
	VOP3P
	SDWA      // a VOP1, VOP2 or VOPC opcode on parts of registers
	DPP       // a VOP1, VOP2 or VOPC opcode that takes Src[0] from other lanes
	MAI       // the matrix products
	ScaledMAI // those with scales, of four dwords
	numEncodings
)

// encodingFacts are what holds of a format in every generation that has it.
type encodingFacts struct {
	name       string
	salu, valu bool
	modifiers  bool // it takes neg, abs, clamp, mul and div, if need be in its long form
	space      Space
}

var encodings = [numEncodings]encodingFacts{
	SOP1:   {name: "SOP1", salu: true},
	SOP2:   {name: "SOP2", salu: true},
	SOPK:   {name: "SOPK", salu: true},
	SOPC:   {name: "SOPC", salu: true},
	SOPP:   {name: "SOPP"},
	SMRD:   {name: "SMRD", space: SpaceScalar},
	VOP1:   {name: "VOP1", valu: true, modifiers: true},
	VOP2:   {name: "VOP2", valu: true, modifiers: true},
	VOPC:   {name: "VOPC", valu: true, modifiers: true},
	VOP3:   {name: "VOP3", valu: true, modifiers: true},
	VINTRP: {name: "VINTRP", valu: true},
	DS:     {name: "DS", space: SpaceLDS},
	MUBUF:  {name: "MUBUF", space: SpaceBuffer},
	MTBUF:  {name: "MTBUF", space: SpaceBuffer},
	MIMG:   {name: "MIMG", space: SpaceImage},
	EXP:    {name: "EXP", space: SpaceExport},

	SMEM:    {name: "SMEM", space: SpaceScalar},
	FLAT:    {name: "FLAT", space: SpaceFlat},
	GLOBAL:  {name: "GLOBAL", space: SpaceGlobal},
	SCRATCH: {name: "SCRATCH", space: SpaceScratch},
	VOP3P:   {name: "VOP3P", valu: true, modifiers: true},
	SDWA:    {name: "SDWA", valu: true, modifiers: true},
	DPP:     {name: "DPP", valu: true, modifiers: true},

	MAI:       {name: "MAI", valu: true},
	ScaledMAI: {name: "scaled MAI", valu: true},
}

func (e Encoding) facts() *encodingFacts {
	if e >= numEncodings {
		e = 0
	}
	return &encodings[e]
}

func (e Encoding) String() string { return e.facts().name }

// IsSALU reports whether e is a scalar ALU format: SOP1, SOP2, SOPK or SOPC.
func (e Encoding) IsSALU() bool { return e.facts().salu }

// IsVALU reports whether e is a vector ALU format, interpolation included.
func (e Encoding) IsVALU() bool { return e.facts().valu }

// IsVectorMemory reports whether e reaches memory through the vector caches, as buffer, image and FLAT formats do.
func (e Encoding) IsVectorMemory() bool { return e.facts().space.IsVectorMemory() }

// IsVector reports whether e works lane by lane: a vector ALU, LDS, vector memory or export format.
func (e Encoding) IsVector() bool {
	facts := e.facts()
	return facts.valu || facts.space != NoSpace && facts.space != SpaceScalar
}
