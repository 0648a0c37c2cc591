//go:build !static && linux && !android && (amd64 || arm64)

package radv

import (
	"slices"
	"unsafe"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/kernel"
)

const pushConstantBytes = 256 // all that RADV has

// stagesByBit are in the order of VkShaderStageFlagBits.
var stagesByBit = []kernel.Stage{kernel.Vertex, kernel.Hull, kernel.Domain, kernel.Geometry, kernel.Pixel, kernel.Compute}

func stageBit(stage kernel.Stage) uint32 { return 1 << slices.Index(stagesByBit, stage) }

// topology gives the VkPrimitiveTopology of a list of primitives.
func (p Primitive) topology() uint32 {
	const points, lines, triangles, adjacentLines, adjacentTriangles, patches = 0, 1, 3, 6, 8, 10
	if p.Patch {
		return patches
	}
	return [...]uint32{triangles, points, lines, triangles, adjacentLines, triangles, adjacentTriangles}[p.Vertices]
}

func (d *driver) pipeline(r *Request, layout handle) handle {
	const flags = captureStatistics | captureRepresentations
	var stages []stageInfo
	for _, s := range r.Stages {
		module := create(d, "vkCreateShaderModule",
			&shaderModuleInfo{header: header{kind: typeShaderModule}, size: uint64(len(s.SPIRV)), code: unsafe.SliceData(s.SPIRV)})
		stages = append(stages, stageInfo{header: header{kind: typeShaderStage}, stage: stageBit(s.Stage), module: module, entry: cString(s.Entry)})
	}
	var pipeline handle
	if r.Stages[0].Stage == kernel.Compute {
		info := &computeInfo{header: header{kind: typeComputePipeline}, flags: flags, stage: stages[0], layout: layout}
		d.call("vkCreateComputePipelines", uintptr(d.device), 0, 1, at(d, info), 0, at(d, &pipeline))
		return pipeline
	}
	rendering, blend := colorTargets(r.Targets)
	info := &graphicsInfo{
		header:        header{typeGraphicsPipeline, unsafe.Pointer(rendering)},
		flags:         flags,
		stageCount:    uint32(len(stages)),
		stages:        &stages[0],
		vertexInput:   vertexInput(r.Inputs),
		inputAssembly: &inputAssemblyInfo{header: header{kind: typeInputAssembly}, topology: r.Primitive.topology()},
		tessellation:  &tessellationInfo{header: header{kind: typeTessellation}, controlPoints: uint32(r.Primitive.Vertices)},
		viewport:      &viewportInfo{header: header{kind: typeViewport}, viewportCount: 1, scissorCount: 1},
		rasterization: &rasterizationInfo{header: header{kind: typeRasterization}, lineWidth: 1},
		multisample:   &multisampleInfo{header: header{kind: typeMultisample}, samples: 1},
		colorBlend:    blend,
		dynamicState:  &dynamicStateInfo{header: header{kind: typeDynamicState}, count: 2, states: &[]uint32{dynamicViewport, dynamicScissor}[0]},
		layout:        layout,
	}
	d.call("vkCreateGraphicsPipelines", uintptr(d.device), 0, 1, at(d, info), 0, at(d, &pipeline))
	return pipeline
}

// layout also corrects the places of the bindings, if the driver can tell them.
func (d *driver) layout(l spirv.Layout, placed []PlacedBinding) handle {
	var bindings [][]setLayoutBinding
	for _, b := range l.Bindings {
		for int(b.Set) >= len(bindings) {
			bindings = append(bindings, nil)
		}
		bindings[b.Set] = append(bindings[b.Set], setLayoutBinding{binding: b.Binding, kind: uint32(b.Type), count: b.Count, stages: stageAll})
	}
	var sets []handle
	for _, set := range bindings {
		sets = append(sets, create(d, "vkCreateDescriptorSetLayout",
			&setLayoutInfo{header: header{kind: typeSetLayout}, count: uint32(len(set)), bindings: unsafe.SliceData(set)}))
	}
	const askOffset = "vkGetDescriptorSetLayoutBindingOffsetEXT"
	for i := 0; i < len(placed) && d.err == nil && d.lookup(d.instance, askOffset) != 0; i++ {
		var offset uint64
		d.invoke(askOffset, uintptr(d.device), uintptr(sets[placed[i].Set]), uintptr(placed[i].Binding.Binding), at(d, &offset))
		placed[i].Offset = int(offset)
	}
	info := &pipelineLayoutInfo{header: header{kind: typePipelineLayout}, setCount: uint32(len(sets)), sets: unsafe.SliceData(sets)}
	if l.PushConstants {
		info.rangeCount, info.ranges = 1, &pushConstantRange{stages: stageAll, size: pushConstantBytes}
	}
	return create(d, "vkCreatePipelineLayout", info)
}

// vertexInput packs the attributes into one buffer, each in the format of its type.
func vertexInput(inputs []spirv.Slot) *vertexInputInfo {
	// The unsigned VkFormat of one to four components; the signed and float ones follow it.
	formats := map[int][4]uint32{16: {74, 81, 88, 95}, 32: {98, 101, 104, 107}, 64: {110, 113, 116, 119}}
	var attributes []vertexAttribute
	var offset uint32
	for i, s := range inputs {
		if i+1 < len(inputs) && inputs[i+1].Location == s.Location {
			continue // the last of a location's inputs gives its width
		}
		count := min(s.Component*32/max(s.Bits, 32)+s.Count, 4)
		attributes = append(attributes, vertexAttribute{location: uint32(s.Location), format: formats[s.Bits][count-1] + uint32(s.Number), offset: offset})
		offset += uint32(count*s.Bits+31) / 32 * 4
	}
	info := &vertexInputInfo{header: header{kind: typeVertexInput}}
	if attributes != nil {
		info.bindingCount, info.bindings = 1, &vertexBinding{stride: offset}
		info.attributeCount, info.attributes = uint32(len(attributes)), &attributes[0]
	}
	return info
}

// colorTargets gives each output an RGBA8 target. It blends only if there is a
// second source, which the driver would otherwise delete.
func colorTargets(outputs []spirv.Slot) (*renderingInfo, *colorBlendInfo) {
	rgba8 := [...]uint32{spirv.Uint: 41, spirv.Int: 42, spirv.Float: 37}
	var formats []uint32
	for _, s := range outputs {
		for s.Location >= len(formats) {
			formats = append(formats, 0)
		}
		formats[s.Location] = rgba8[s.Number]
	}
	attachments := slices.Repeat([]blendAttachment{{writeMask: allChannels}}, len(formats))
	if slices.ContainsFunc(outputs, func(s spirv.Slot) bool { return s.SecondSource }) {
		a := &attachments[0]
		a.enabled, a.colour.source, a.colour.destination = 1, blendOne, blendSecondSource
		a.alpha = a.colour
	}
	return &renderingInfo{header: header{kind: typeRendering}, count: uint32(len(formats)), formats: unsafe.SliceData(formats)},
		&colorBlendInfo{header: header{kind: typeColorBlend}, count: uint32(len(formats)), attachments: unsafe.SliceData(attachments)}
}
