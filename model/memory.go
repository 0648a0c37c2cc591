package model

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/isa"
)

// An Access is what is known of one memory instruction beyond its text. The
// zero Access is an L1 hit at unknown addresses, with the machine's assumed
// texel size and filter.
type Access struct {
	Pattern Pattern
	Level   Level // for vector memory
	// Traffic serves it at the level Auto. Without one it hits L1.
	Traffic *Traffic
	// ScalarMiss says that a scalar load misses its cache.
	ScalarMiss bool
	// TexelBytes is the size of an image's texel or a formatted buffer's element.
	TexelBytes uint8
	Filter     Filter
	// Anisotropy is the number of taps of an anisotropic filter.
	Anisotropy uint8
	// Latency, if above zero, replaces the machine's.
	Latency int32
}

// A Filter is the way in which a sampler blends texels.
type Filter uint8

// The filters.
const (
	AssumedFilter Filter = iota
	Point
	Bilinear
	Trilinear
)

// queueOrders gives the order that the operations of each queue keep. A flat access
// is timed as one to global memory, where it keeps its place among the others.
var queueOrders = [isa.MaxQueues]Order{
	isa.QueueVectorMemory: OrderVMEM, isa.QueueFlat: OrderVMEM, isa.QueueLDS: OrderLDS, isa.QueueGDS: OrderGDS,
	isa.QueueColourExports: OrderColour, isa.QueuePositionExports: OrderPosition, isa.QueueParameterExports: OrderParameter,
}

func (m *Model) addMemory() {
	machine := m.machine
	issue := machine.Cycles.MemoryIssue
	smem := &machine.SMEM
	m.classes[isa.ClassScalarLoad] = holding(IssueScalar, smem.Issue)
	m.classes[isa.ClassScalarLoad8] = holding(IssueScalar, smem.IssueX8)
	m.classes[isa.ClassScalarLoad16] = holding(IssueScalar, smem.IssueX16)
	m.classes[isa.ClassScalarStore] = holding(IssueScalar, smem.Issue)

	m.addLDS()

	export := holding(IssueExport, issue)
	export.Pipe = float32(machine.Export.Cycles)
	export.Latency = int32(max(machine.Export.Latency, machine.Export.Cycles))
	m.classes[isa.ClassExport] = export
}

// joinQueues sets the order that an operation keeps, and the counters that it raises.
func (m *Model) joinQueues(c *Cost, in *isa.Inst) {
	queues := in.Queues()
	c.Order = queueOrders[queues[0]]
	for _, q := range queues {
		if q != isa.NoQueue && (q != isa.QueueStoreData || m.machine.Counters.StoresRaiseExp) {
			c.Raises[q.Counter()] = 1
		}
	}
}

func (m *Model) memory(c *Cost, in *isa.Inst, space isa.Space, access *Access) {
	if space.IsVectorMemory() { // all its classes issue alike
		*c = holding(IssueVMEM, m.machine.Cycles.MemoryIssue)
	}
	if space == isa.SpaceFlat {
		c.PairPort = uint16(m.machine.LDS.FlatPort)
	}
	m.joinQueues(c, in)
	switch {
	case space == isa.SpaceScalar:
		m.scalarMemory(c, in, access)
	case space.IsDataShare():
		m.dataShare(c, in, access)
	case space.IsVectorMemory():
		m.vectorMemory(c, in, access)
	}
	if access.Latency > 0 {
		c.Latency = access.Latency
	}
	// No result arrives before the instruction has been through its own pipes.
	own := max(c.Pipe, c.L2, c.DRAM, float32(c.PairPort), float32(c.Hold))
	c.Latency = max(c.Latency, int32(min(math.Ceil(float64(own)), math.MaxInt32)))
}

func (m *Model) scalarMemory(c *Cost, in *isa.Inst, access *Access) {
	machine, dwords := m.machine, in.Op.Dwords()
	c.Port = SMEM
	c.Pipe = float32(ceilDiv(max(dwords, 1), machine.SMEM.DwordsPerCycle))
	if dwords > 1 {
		c.Raises[isa.LGKMCnt] = uint8(machine.Counters.WideScalarLoad)
	}
	c.Latency = int32(machine.Latency.ScalarHit)
	if access.ScalarMiss || in.Op.Has(isa.Atomic) { // L2 does the atomics
		c.Latency = int32(machine.Latency.ScalarMiss)
	}
}

func (m *Model) vectorMemory(c *Cost, in *isa.Inst, access *Access) {
	machine := m.machine
	if in.Op.Has(isa.Invalidate) { // it keeps its place in the pipe, though only a write-back raises a counter
		c.Pipe, c.Order = float32(machine.VMEM.Invalidate), OrderVMEM
		if in.Op.Has(isa.WritesBack) {
			c.Latency = int32(machine.Latency.L2)
		}
		return
	}
	if in.Has(isa.ToLDS) {
		c.Banks = float32(machine.LDS.Fill * max(in.Op.Dwords(), 1))
	}
	_, moved := m.Bytes(in, *access)
	var extra int // what the latency of a plain load leaves out
	switch {
	case in.Op.Has(isa.Atomic):
		c.Pipe = float32(m.atomicCycles(in))
	case in.Space() != isa.SpaceImage:
		plain := m.bufferCycles(in, access)
		c.Pipe = max(plain, float32(ceilDiv(moved, machine.Cache.L1BytesPerCycle)))
		extra = int(c.Pipe - plain)
	case in.Op.Has(isa.Sample | isa.Gather):
		extra = m.sampleCycles(in, access)
		c.Pipe = float32(extra)
	default:
		c.Pipe = float32(m.imageCycles(in, access))
	}

	c.Latency = int32(math.Round(m.serve(c, in, access, moved))) + int32(extra)
}

// MissesL1 reports whether a vector load's cache policy sends it past L1, whatever L1 holds.
func (m *Model) MissesL1(in *isa.Inst) bool {
	return m.machine.VMEM.PolicyMissesL1 && in.Op.Has(isa.Load) && in.CachePolicy().MissesL1
}

func (m *Model) atomicCycles(in *isa.Inst) int {
	switch v := &m.machine.VMEM; {
	case in.Op.Has(isa.CompareSwap):
		return v.CompareSwap
	case in.Has(isa.GLC):
		return v.AtomicReturn
	default:
		return v.Atomic
	}
}

func (m *Model) bufferCycles(in *isa.Inst, access *Access) float32 {
	v, pattern := &m.machine.VMEM, &access.Pattern
	switch element := m.elementBytes(in, access); {
	case pattern.Coalesced && pattern.Elements > 1 && v.LoadConsecutive > 0:
		return float32(v.LoadConsecutive)
	case pattern.Coalesced:
		return float32(v.LoadCoalesced)
	case in.Op.Has(isa.Store):
		return float32(v.Store)
	case in.Op.Dwords() == 2:
		return float32(v.LoadTwoChannels)
	case !pattern.Scattered || element <= 8:
		return float32(v.Load)
	case element == 12:
		return float32(v.LoadThreeScattered)
	case pattern.Unaligned:
		return float32(v.LoadWideUnaligned)
	}
	return float32(v.LoadWideScattered)
}

func (m *Model) imageCycles(in *isa.Inst, access *Access) int {
	v, pattern := &m.machine.VMEM, &access.Pattern
	switch texel := m.elementBytes(in, access); {
	case in.Op.Has(isa.Store):
		return v.ImageStore
	case in.Op.Has(isa.Query):
		return v.ImageLoad
	case pattern.Scattered && texel > 4:
		return v.ImageLoadScatteredWide
	case pattern.Scattered:
		return v.ImageLoadScattered
	case texel > 8 && pattern.Elements != 1:
		return v.ImageLoadWide
	case channels(in) == 2:
		return v.LoadTwoChannels
	}
	return v.ImageLoad
}

func (m *Model) sampleCycles(in *isa.Inst, access *Access) int {
	v := &m.machine.VMEM
	var cycles int
	switch texel := m.elementBytes(in, access); {
	case in.Op.Has(isa.Gather):
		return v.Gather
	case access.Filter == Point, access.Filter == AssumedFilter && !m.machine.Assume.Bilinear:
		cycles = v.SamplePoint
	case texel <= 4:
		cycles = v.Bilinear32
	case texel <= 8:
		cycles = v.Bilinear64
	default:
		cycles = v.Bilinear128
	}
	if access.Filter == Trilinear {
		cycles *= v.TrilinearFactor
	}
	if in.Op.Has(isa.Gradient) {
		cycles *= v.GradientFactor
	}
	return cycles * min(max(int(access.Anisotropy), 1), v.MaxAnisotropy)
}

// ElementBytes returns the size of what one lane of a vector access touches.
func (m *Model) ElementBytes(in *isa.Inst, access Access) int { return m.elementBytes(in, &access) }

func (m *Model) elementBytes(in *isa.Inst, access *Access) int {
	switch {
	case in.Space() == isa.SpaceImage:
		return cmp.Or(int(access.TexelBytes), m.machine.Assume.TexelBytes)
	case in.Op.Has(isa.Formatted) && !in.Memory().Typed: // the format is the descriptor's
		return cmp.Or(int(access.TexelBytes), m.machine.Assume.ElementBytes, int(access.Pattern.ElementBytes), laneBytes(in))
	case in.Op.Has(isa.Formatted):
		return cmp.Or(int(access.TexelBytes), int(access.Pattern.ElementBytes), laneBytes(in))
	}
	return laneBytes(in)
}

// Bytes returns what one wave's vector memory access asks for, and what moves
// between the caches for it: whole lines, and once for lanes that share one. With
// unknown addresses the two are equal. Both are zero for other instructions.
func (m *Model) Bytes(in *isa.Inst, access Access) (requested, moved int) {
	if !in.Space().IsVectorMemory() || in.Op.Has(isa.Query|isa.Invalidate) {
		return 0, 0
	}
	element, pattern := m.elementBytes(in, &access), &access.Pattern
	if !pattern.Known {
		return isa.Lanes * element, isa.Lanes * element
	}
	lines, lineBytes := int(pattern.Lines), m.machine.Cache.LineBytes
	switch {
	case in.Space() == isa.SpaceImage: // the tiling is unknown: take the texels to share lines
		lines = ceilDiv(int(pattern.Elements)*element, lineBytes)
	case element != int(pattern.ElementBytes) && pattern.ElementBytes != 0: // the stride follows the element
		lines = min(ceilDiv(lines*element, int(pattern.ElementBytes)), int(pattern.Elements))
	}
	return int(pattern.Active) * element, lines * lineBytes
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
