// Package spirv reads as much of a SPIR-V module as it takes to build a Vulkan
// pipeline around it: entry points, descriptors and stage interfaces.
package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

const (
	magic       = 0x07230203
	headerWords = 5
)

// Opcodes.
const (
	opName                  = 5
	opExtension             = 10
	opExtInstImport         = 11
	opExtInst               = 12
	opMemoryModel           = 14
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeVoid              = 19
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeImage             = 25
	opTypeSampler           = 26
	opTypeSampledImage      = 27
	opTypeArray             = 28
	opTypeRuntimeArray      = 29
	opTypeStruct            = 30
	opTypePointer           = 32
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstantTrue      = 48
	opSpecConstantFalse     = 49
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opFunction              = 54
	opVariable              = 59
	opDecorate              = 71
	opMemberDecorate        = 72
	opBitwiseXor            = 198
	opExecutionModeID       = 331
	opBroadcast             = 337
	opShuffle               = 345
	opGroupIAdd             = 349
	opGroupFMul             = 352
	opDecorateString        = 5632
)

// Decorations.
const (
	decSpecID        = 1
	decBlock         = 2
	decBufferBlock   = 3
	decBuiltIn       = 11
	decNoPerspective = 13
	decFlat          = 14
	decPatch         = 15
	decLocation      = 30
	decComponent     = 31
	decIndex         = 32
	decBinding       = 33
	decDescriptorSet = 34
	decSemantic      = 5635
)

// Storage classes.
const (
	classInput         = 1
	classOutput        = 3
	classPushConstant  = 9
	classStorageBuffer = 12
)

const (
	modeLocalSize        = 17
	modeOutputVertices   = 26
	modeLocalSizeID      = 38
	builtInWorkgroupSize = 25

	capabilityFloat16         = 9
	capabilityGroupArithmetic = 63
	capabilityDescriptorHeap  = 5128
)

// An instruction is a slice of the module's words, so writing to it changes the module.
type instruction []uint32

func (in instruction) op() uint32 { return in.word(0) & 0xffff }

// word returns 0 past the end, so that a malformed module reads as nonsense and not as a panic.
func (in instruction) word(i int) uint32 {
	if i < len(in) {
		return in[i]
	}
	return 0
}

func (in instruction) from(i int) []uint32 { return in[min(i, len(in)):] }

// text returns the string that starts at word i, and the index of the word after it.
func (in instruction) text(i int) (string, int) {
	var b []byte
	for ; i < len(in); i++ {
		for shift := 0; shift < 32; shift += 8 {
			if byte(in[i]>>shift) == 0 {
				return string(b), i + 1
			}
			b = append(b, byte(in[i]>>shift))
		}
	}
	return string(b), i
}

// whole is the member number of a decoration on an id itself.
const whole = -1

type decorationKey struct {
	id     uint32
	member int
	kind   uint32
}

// A Module is a SPIR-V module.
type Module struct {
	words       []uint32
	definitions map[uint32]instruction     // of types, constants and variables
	decorations map[decorationKey][]uint32 // their operands
	variables   []instruction
}

// IsBinary reports whether data begins as a SPIR-V module does, in either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == magic || binary.BigEndian.Uint32(data) == magic)
}

// Parse checks that data divides into instructions. It does not validate them.
func Parse(data []byte) (*Module, error) {
	if !IsBinary(data) {
		return nil, errors.New("this is not SPIR-V: the magic number is wrong")
	}
	if len(data)%4 != 0 || len(data) < 4*headerWords {
		return nil, fmt.Errorf("the SPIR-V is cut off at byte %d", len(data))
	}
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(data) != magic {
		order = binary.BigEndian
	}
	m := &Module{words: make([]uint32, len(data)/4)}
	for i := range m.words {
		m.words[i] = order.Uint32(data[4*i:])
	}
	for at := headerWords; at < len(m.words); {
		count := int(m.words[at] >> 16)
		if count == 0 || at+count > len(m.words) {
			return nil, fmt.Errorf("the SPIR-V instruction at byte %d is cut off or corrupt", 4*at)
		}
		at += count
	}
	m.index()
	return m, nil
}

func (m *Module) index() {
	m.definitions, m.decorations, m.variables = map[uint32]instruction{}, map[decorationKey][]uint32{}, nil
	for in := range m.instructions() {
		switch op := in.op(); {
		case op == opDecorate || op == opDecorateString:
			m.decorations[decorationKey{in.word(1), whole, in.word(2)}] = in.from(3)
		case op == opMemberDecorate:
			m.decorations[decorationKey{in.word(1), int(in.word(2)), in.word(3)}] = in.from(4)
		case opTypeVoid <= op && op <= opTypePointer:
			m.definitions[in.word(1)] = in
		case opConstant <= op && op <= opSpecConstantComposite, op == opBitwiseXor:
			m.definitions[in.word(2)] = in
		case op == opVariable:
			m.definitions[in.word(2)] = in
			m.variables = append(m.variables, in)
		}
	}
}

func (m *Module) instructions() iter.Seq[instruction] {
	return func(yield func(instruction) bool) {
		for at := headerWords; at < len(m.words); {
			end := at + int(m.words[at]>>16)
			if !yield(m.words[at:end:end]) {
				return
			}
			at = end
		}
	}
}

// Bytes returns the module in little-endian order.
func (m *Module) Bytes() []byte {
	data := make([]byte, 0, 4*len(m.words))
	for _, w := range m.words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// Clone returns a copy that can be changed alone.
func (m *Module) Clone() *Module {
	c := &Module{words: slices.Clone(m.words)}
	c.index()
	return c
}

// MinorVersion returns n for SPIR-V 1.n.
func (m *Module) MinorVersion() int { return int(m.words[1] >> 8 & 0xff) }

func (m *Module) decoration(id uint32, member int, kind uint32) (value uint32, ok bool) {
	operands, ok := m.decorations[decorationKey{id, member, kind}]
	return instruction(operands).word(0), ok
}

// constant returns a 32-bit constant, or a specialization constant's default.
func (m *Module) constant(id uint32) (value uint32, ok bool) {
	in := m.definitions[id]
	return in.word(3), in.op() == opConstant || in.op() == opSpecConstant
}

// An EntryPoint is one shader of a module.
type EntryPoint struct {
	Name       string
	Stage      kernel.Stage // "" for a kind of shader that GCN does not have
	GroupShape [3]int       // of a compute shader; zeros if it is not a plain constant
	// InputVertices are those of the primitive that a geometry shader takes, or that
	// tessellation cuts up; OutputVertices those of a hull shader's patch. Each is 0 if not stated.
	InputVertices, OutputVertices int
	interfaces                    []uint32
}

// inputModes gives the vertices for the execution modes from InputPoints to Isolines.
var inputModes = map[uint32]int{19: 1, 20: 2, 21: 4, 22: 3, 23: 6, 24: 4, 25: 2}

// EntryPoints returns the module's shaders, in its order.
func (m *Module) EntryPoints() []EntryPoint {
	stages := []kernel.Stage{kernel.Vertex, kernel.Hull, kernel.Domain, kernel.Geometry, kernel.Pixel, kernel.Compute}
	shapes := map[uint32][3]int{}
	inputs, outputs := map[uint32]int{}, map[uint32]int{}
	var builtIn [3]int // overrules every execution mode
	for in := range m.instructions() {
		switch op := in.op(); {
		case op == opExecutionMode && in.word(2) == modeLocalSize:
			shapes[in.word(1)] = [3]int{int(in.word(3)), int(in.word(4)), int(in.word(5))}
		case op == opExecutionMode && inputModes[in.word(2)] > 0:
			inputs[in.word(1)] = inputModes[in.word(2)]
		case op == opExecutionMode && in.word(2) == modeOutputVertices:
			outputs[in.word(1)] = int(in.word(3))
		case op == opExecutionModeID && in.word(2) == modeLocalSizeID:
			shapes[in.word(1)] = m.shape(in.from(3))
		case op == opDecorate && in.word(2) == decBuiltIn && in.word(3) == builtInWorkgroupSize:
			builtIn = m.shape(m.definitions[in.word(1)].from(3))
		}
	}
	var entries []EntryPoint
	for in := range m.instructions() {
		if in.op() != opEntryPoint {
			continue
		}
		name, next := in.text(3)
		e := EntryPoint{Name: name, InputVertices: inputs[in.word(2)], OutputVertices: outputs[in.word(2)], interfaces: in.from(next)}
		if in.word(1) < uint32(len(stages)) {
			e.Stage = stages[in.word(1)]
		}
		if e.Stage == kernel.Compute {
			if e.GroupShape = builtIn; builtIn[0] == 0 {
				e.GroupShape = shapes[in.word(2)]
			}
		}
		entries = append(entries, e)
	}
	return entries
}

func (m *Module) shape(ids instruction) (shape [3]int) {
	for i := range shape {
		size, ok := m.constant(ids.word(i))
		if !ok {
			return [3]int{}
		}
		shape[i] = int(size)
	}
	return shape
}

// UsesFloat16 reports whether the module does arithmetic on 16-bit floats.
func (m *Module) UsesFloat16() bool {
	return m.has(func(in instruction) bool { return in.op() == opCapability && in.word(1) == capabilityFloat16 })
}

const shadingRates, barycentrics = "variable shading rates", "per-vertex inputs or barycentrics"

// laterFeatures names, by capability, what only chips after GCN have. The driver crashes on these.
var laterFeatures = map[uint32]string{
	4472: "ray queries", 4479: "ray tracing", 5284: barycentrics, 6022: "cooperative matrices",
}

func laterFeature(name string) error {
	return fmt.Errorf("the shader uses %s, which Mesa does not offer on GCN", name)
}

// CheckFeatures refuses a module on which the driver would crash.
func (m *Module) CheckFeatures() error {
	for in := range m.instructions() {
		if name := laterFeatures[in.word(1)]; in.op() == opCapability && name != "" {
			return laterFeature(name)
		} else if in.op() == opCapability && in.word(1) == capabilityDescriptorHeap {
			return errors.New("the shader uses a descriptor heap, and gcnca builds pipelines only with descriptor sets")
		}
	}
	return nil
}

// HasInclusiveScan reports whether the module has an inclusive sum or product
// across lanes.
func (m *Module) HasInclusiveScan() bool {
	const inclusiveScan = 1
	return m.has(func(in instruction) bool {
		return opGroupIAdd <= in.op() && in.op() <= opGroupFMul && in.word(4) == inclusiveScan
	})
}

// SwizzlesVector reports whether the module applies swizzleInvocationsAMD to a vector.
func (m *Module) SwizzlesVector() bool {
	set := m.importOf(amdBallot)
	return set != 0 && m.has(func(in instruction) bool {
		return in.op() == opExtInst && in.word(3) == set && in.word(4) == amdSwizzle && m.definitions[in.word(1)].op() == opTypeVector
	})
}

func (m *Module) has(match func(instruction) bool) bool {
	for in := range m.instructions() {
		if match(in) {
			return true
		}
	}
	return false
}

func (m *Module) importOf(set string) uint32 {
	for in := range m.instructions() {
		if in.op() == opExtInstImport {
			if name, _ := in.text(2); name == set {
				return in.word(1)
			}
		}
	}
	return 0
}
