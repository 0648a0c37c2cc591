//go:build !static && linux && !android && (amd64 || arm64)

package radv

import "unsafe"

// The Vulkan structures that a compilation needs. On a 64-bit target Go lays
// them out as C does. A field that stays zero has no name.

type handle uint64

// Values of VkStructureType.
const (
	typeApplication        = 0
	typeInstance           = 1
	typeQueue              = 2
	typeDevice             = 3
	typeShaderModule       = 16
	typeShaderStage        = 18
	typeVertexInput        = 19
	typeInputAssembly      = 20
	typeTessellation       = 21
	typeViewport           = 22
	typeRasterization      = 23
	typeMultisample        = 24
	typeColorBlend         = 26
	typeDynamicState       = 27
	typeGraphicsPipeline   = 28
	typeComputePipeline    = 29
	typePipelineLayout     = 30
	typeSetLayout          = 32
	typeRendering          = 1000044002
	typeRenderingFeature   = 1000044003
	typeExecutableFeature  = 1000269000
	typePipeline           = 1000269001
	typeExecutableProperty = 1000269002
	typeExecutable         = 1000269003
	typeStatistic          = 1000269004
	typeRepresentation     = 1000269005
)

const (
	apiVersion13 = 1<<22 | 3<<12

	stageAll = 0x7fffffff

	captureStatistics      = 0x40
	captureRepresentations = 0x80

	statisticUint64   = 2
	allChannels       = 0xf
	blendOne          = 1
	blendSecondSource = 15
	dynamicViewport   = 0
	dynamicScissor    = 1
)

type header struct {
	kind uint32
	next unsafe.Pointer
}

type applicationInfo struct {
	header
	_          [3]uint64 // the application's name and version, the engine's name
	_          uint32
	apiVersion uint32
}

type instanceInfo struct {
	header
	_           uint32
	application *applicationInfo
	_           [4]uint64 // layers and extensions
}

type deviceProperties struct {
	_             uint32
	driverVersion uint32
	_             [3]uint32
	name          [256]byte
	_             [128]uint64 // room for the limits
}

type features struct {
	robustBufferAccess uint32
	_                  [54]uint32
}

type feature struct {
	header
	enabled uint32
}

type queueInfo struct {
	header
	_          [2]uint32
	count      uint32
	priorities *float32
}

type deviceInfo struct {
	header
	_              uint32
	queueCount     uint32
	queues         *queueInfo
	_              [2]uint64 // layers
	extensionCount uint32
	extensions     **byte
	features       *features
}

type shaderModuleInfo struct {
	header
	_    uint32
	size uint64
	code *byte
}

type setLayoutBinding struct {
	binding, kind, count, stages uint32
	_                            uint64
}

type setLayoutInfo struct {
	header
	_        uint32
	count    uint32
	bindings *setLayoutBinding
}

type pushConstantRange struct{ stages, _, size uint32 }

type pipelineLayoutInfo struct {
	header
	_          uint32
	setCount   uint32
	sets       *handle
	rangeCount uint32
	ranges     *pushConstantRange
}

type stageInfo struct {
	header
	_      uint32
	stage  uint32
	module handle
	entry  *byte
	_      uint64
}

type computeInfo struct {
	header
	flags  uint32
	stage  stageInfo
	layout handle
	_      [2]uint64 // base pipeline
}

type vertexBinding struct{ _, stride, _ uint32 }

type vertexAttribute struct{ location, _, format, offset uint32 }

type vertexInputInfo struct {
	header
	_              uint32
	bindingCount   uint32
	bindings       *vertexBinding
	attributeCount uint32
	attributes     *vertexAttribute
}

type inputAssemblyInfo struct {
	header
	_, topology, _ uint32
}

type tessellationInfo struct {
	header
	_, controlPoints uint32
}

type viewportInfo struct {
	header
	_, viewportCount uint32
	_                uint64
	scissorCount     uint32
	_                uint64
}

type rasterizationInfo struct {
	header
	_         [10]uint32
	lineWidth float32
}

type multisampleInfo struct {
	header
	_, samples uint32
	_          [3]uint64
}

type blendAttachment struct {
	enabled       uint32
	colour, alpha struct{ source, destination, _ uint32 }
	writeMask     uint32
}

type colorBlendInfo struct {
	header
	_           [3]uint32
	count       uint32
	attachments *blendAttachment
	_           [4]float32
}

type dynamicStateInfo struct {
	header
	_, count uint32
	states   *uint32
}

type renderingInfo struct {
	header
	_, count uint32
	formats  *uint32
	_        [2]uint32 // depth and stencil formats
}

type graphicsInfo struct {
	header
	flags         uint32
	stageCount    uint32
	stages        *stageInfo
	vertexInput   *vertexInputInfo
	inputAssembly *inputAssemblyInfo
	tessellation  *tessellationInfo
	viewport      *viewportInfo
	rasterization *rasterizationInfo
	multisample   *multisampleInfo
	_             uint64 // depth and stencil
	colorBlend    *colorBlendInfo
	dynamicState  *dynamicStateInfo
	layout        handle
	_             [4]uint64 // render pass and base pipeline
}

// executableInfo also serves as VkPipelineInfoKHR, which lacks only the index.
type executableInfo struct {
	header
	pipeline handle
	index    uint32
}

type executableProperties struct {
	header
	stages uint32
	_      [2][256]byte // name and description
	_      uint32
}

type statistic struct {
	header
	name, _ [256]byte
	format  uint32
	value   uint64
}

type representation struct {
	header
	name, _ [256]byte
	_       uint32
	size    uint64
	data    *byte
}
