package isa

// A Space is where an instruction's data goes to or comes from.
type Space uint8

// The spaces.
const (
	NoSpace      Space = iota // not a memory instruction
	SpaceScalar               // memory through the scalar cache; s_memtime too
	SpaceLDS                  // the local data share; ds_swizzle too
	SpaceGDS                  // the global data share
	SpaceBuffer               // memory through a buffer descriptor
	SpaceImage                // memory through an image descriptor
	SpaceExport               // the next stage of the graphics pipeline
	SpaceFlat                 // global memory, LDS or scratch, as each lane's 64-bit address decides
	SpaceGlobal               // memory at a 64-bit address
	SpaceScratch              // each lane's private memory, at an offset from flat_scratch
)

// IsVectorMemory reports whether the space is reached through the vector caches.
func (s Space) IsVectorMemory() bool { return s == SpaceBuffer || s == SpaceImage || s.IsFlat() }

// IsFlat reports whether the space is reached with no descriptor: SpaceFlat, SpaceGlobal or SpaceScratch.
func (s Space) IsFlat() bool { return s == SpaceFlat || s == SpaceGlobal || s == SpaceScratch }

// IsDataShare reports whether the space is LDS or GDS.
func (s Space) IsDataShare() bool { return s == SpaceLDS || s == SpaceGDS }

// The first export targets of their kinds. Colours, depth and "null" lie below both.
const (
	FirstPositionTarget  = 12
	FirstParameterTarget = 32
)

// A Queue is a kind of operation in flight on one counter. Operations of
// different queues overtake each other.
type Queue uint8

// The queues.
const (
	NoQueue           Queue = iota
	QueueVectorMemory       // buffer, image, global and scratch operations
	// QueueStoreData holds vector stores and atomics until their data is read.
	// The machine says whether they do raise its counter.
	QueueStoreData
	QueueGDSData // GDS operations, until their data is read
	QueueColourExports
	QueuePositionExports
	QueueParameterExports
	QueueLDS
	QueueGDS
	QueueMessages
	QueueScalarLoads // scalar stores and atomics too
	QueueFlat        // FLAT operations on vmcnt
	QueueFlatLDS     // the same operations on lgkmcnt
)

// MaxQueues is above every Queue of every generation: the length of a table by queue.
const MaxQueues = 16

var queueCounters = [MaxQueues]Counter{
	QueueVectorMemory: VMCnt,
	QueueStoreData:    ExpCnt, QueueGDSData: ExpCnt,
	QueueColourExports: ExpCnt, QueuePositionExports: ExpCnt, QueueParameterExports: ExpCnt,
	QueueLDS: LGKMCnt, QueueGDS: LGKMCnt, QueueMessages: LGKMCnt, QueueScalarLoads: LGKMCnt,
	QueueFlat: VMCnt, QueueFlatLDS: LGKMCnt,
}

// Counter returns the counter that the queue's operations raise.
func (q Queue) Counter() Counter { return queueCounters[q%MaxQueues] }

// InOrder reports whether the queue's operations end in the order of their issue.
func (q Queue) InOrder() bool { return q != QueueScalarLoads && q != QueueFlat && q != QueueFlatLDS }

// Memory describes an instruction's access, whatever format encodes it. An
// operand that the access does not have is the zero Operand. What it loads is Inst.Dst.
type Memory struct {
	Space Space
	// Load, Store and Atomic exclude each other. None is set for what moves no
	// data in memory: queries, invalidations, swizzles and exports.
	Load, Store, Atomic bool
	// Typed says that Inst.Format gives a buffer's data format, and not its descriptor.
	Typed bool
	// D16 says that a format converts to or from channels of 16 bits, and PackedD16 that two share a register.
	D16, PackedD16 bool

	Address      Operand    // the VGPRs that give each lane's address, index or coordinates
	Base         Operand    // the SGPRs that hold the descriptor, or a 64-bit address: a scalar access's, or a global one's saddr
	ScalarOffset Operand    // a scalar register or constant that is added, in bytes: a scratch access's saddr too
	Sampler      Operand    // the SGPRs that hold an image's sampler
	Data         [4]Operand // the registers that are stored, combined with memory or exported

	// Offset is the constant that is added to the address, in bytes. A TwoAddress
	// opcode has another for its second element. For an LDSSource opcode it is
	// the field as written.
	Offset, SecondOffset int32

	// LDSStride is the distance in bytes between the places that a load into LDS gives to
	// neighbouring lanes, from M0 and Offset on. It is 0 for any other access.
	LDSStride int

	Queues [2]Queue // as Inst.Queues gives them
}

// Space returns Memory().Space, at less cost.
func (in *Inst) Space() Space {
	space := in.Enc.facts().space
	if space == SpaceLDS && (in.Has(GDS) || in.Op.Class() == ClassGDS) {
		return SpaceGDS
	}
	return space
}

// Queues returns the queues that the instruction joins, the one of its result
// first. The second, or both, may be NoQueue. A message joins one, though it has no Space.
func (in *Inst) Queues() [2]Queue {
	switch in.Space() {
	case NoSpace:
		if in.Op.Has(Message) {
			return [2]Queue{QueueMessages}
		}
	case SpaceScalar:
		return [2]Queue{QueueScalarLoads}
	case SpaceLDS:
		return [2]Queue{QueueLDS}
	case SpaceGDS:
		return [2]Queue{QueueGDS, QueueGDSData}
	case SpaceFlat:
		return [2]Queue{QueueFlat, QueueFlatLDS}
	case SpaceBuffer, SpaceImage, SpaceGlobal, SpaceScratch:
		if in.Op.Has(Store | Atomic) {
			return [2]Queue{QueueVectorMemory, QueueStoreData}
		}
		if !in.Op.Has(Invalidate) || in.Op.Has(WritesBack) {
			return [2]Queue{QueueVectorMemory}
		}
	case SpaceExport:
		return [2]Queue{exportQueue(in.Imm)}
	}
	return [2]Queue{}
}

func exportQueue(target int32) Queue {
	switch {
	case target >= FirstParameterTarget:
		return QueueParameterExports
	case target >= FirstPositionTarget:
		return QueuePositionExports
	}
	return QueueColourExports
}

// Memory describes the instruction's access. Its Space is NoSpace if it makes none.
func (in *Inst) Memory() Memory {
	op, src := in.Op, &in.Src
	m := Memory{Space: in.Space(), Load: op.Has(Load), Store: op.Has(Store), Atomic: op.Has(Atomic), Queues: in.Queues()}
	switch m.Space {
	case SpaceScalar:
		m.Base, m.ScalarOffset, m.Data[0], m.Offset = src[0], src[1], src[2], in.Imm
		if src[1].Kind == Literal {
			m.ScalarOffset, m.Offset = Operand{}, int32(in.Literal)
		}
		m.Offset *= in.Arch.generation().scalarOffsetBytes
	case SpaceFlat, SpaceGlobal:
		m.Address, m.Data[0], m.Base, m.Offset = src[0], src[1], src[2], in.Imm
	case SpaceScratch:
		m.Address, m.Data[0], m.ScalarOffset, m.Offset = src[0], src[1], src[2], in.Imm
	case SpaceLDS, SpaceGDS:
		if op.row().swizzles() { // ds_swizzle's offset is a pattern of lanes
			m.Data[0] = src[0]
			break
		}
		m.Address, m.Data[0], m.Data[1], m.Offset = src[0], src[1], src[2], in.Imm
		if op.Has(TwoAddress) {
			unit := int32(op.ElementBytes())
			if op.Has(Stride64) {
				unit *= 64
			}
			m.Offset, m.SecondOffset = in.Imm&0xff*unit, in.Imm>>8*unit
		}
	case SpaceBuffer:
		m.Address, m.Data[0], m.Base, m.ScalarOffset = src[0], src[1], src[2], src[3]
		m.Offset, m.Typed = in.Imm, in.Enc == MTBUF
	case SpaceImage:
		m.Address, m.Data[0], m.Base, m.Sampler = src[0], src[1], src[2], src[3]
	case SpaceExport:
		m.Data = *src
	}
	if m.Load && in.Has(ToLDS) {
		m.LDSStride = 4
		if op.Dwords() > 2 && in.Arch.generation().wideLoadsToLDS {
			m.LDSStride = 16
		}
	}
	m.D16 = in.hasHalfChannels(op.row())
	m.PackedD16 = m.D16 && in.Arch.generation().packedD16
	return m
}

// A CachePolicy is what a vector memory instruction asks of the caches.
type CachePolicy struct {
	MissesL1  bool // a load is served from L2 or beyond, as an atomic always is
	Streaming bool // the data will not be used again soon
}

// CachePolicy reads glc and slc, or from gfx942 on sc0, sc1 and nt.
func (in *Inst) CachePolicy() CachePolicy {
	misses := in.Has(GLC)
	if in.Arch.generation().hasScopes {
		misses = in.Has(SLC) || in.Mods.Has(SC1)
	}
	return CachePolicy{MissesL1: misses && in.Op.Has(Load) || in.Op.Has(Atomic), Streaming: in.Has(SLC)}
}

// swizzles reports whether a DS opcode's offset is a pattern of lanes.
func (r *row) swizzles() bool { return r.has(CrossLane) && r.class != ClassLDSPermute }
