//go:build !static && linux && !android && (amd64 || arm64)

package radv

import (
	"reflect"
	"testing"
)

// The figures are sizeof and offsetof of the structure that each row names, as
// clang gives them on amd64 for vulkan_core.h 1.3.239.
func TestStructuresAreLaidOutAsInC(t *testing.T) {
	type offsets map[string]uintptr
	for _, c := range []struct {
		ours   reflect.Type
		size   uintptr
		fields offsets
	}{
		{reflect.TypeFor[applicationInfo](), 48, offsets{"apiVersion": 44}},                                                                  // VkApplicationInfo
		{reflect.TypeFor[instanceInfo](), 64, offsets{"application": 24}},                                                                    // VkInstanceCreateInfo
		{reflect.TypeFor[features](), 220, offsets{"robustBufferAccess": 0}},                                                                 // VkPhysicalDeviceFeatures
		{reflect.TypeFor[feature](), 24, offsets{"kind": 0, "next": 8, "enabled": 16}},                                                       // VkPhysicalDeviceDynamicRenderingFeatures
		{reflect.TypeFor[feature](), 24, offsets{"enabled": 16}},                                                                             // VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR
		{reflect.TypeFor[queueInfo](), 40, offsets{"count": 24, "priorities": 32}},                                                           // VkDeviceQueueCreateInfo
		{reflect.TypeFor[deviceInfo](), 72, offsets{"queueCount": 20, "queues": 24, "extensionCount": 48, "extensions": 56, "features": 64}}, // VkDeviceCreateInfo
		{reflect.TypeFor[shaderModuleInfo](), 40, offsets{"size": 24, "code": 32}},                                                           // VkShaderModuleCreateInfo
		{reflect.TypeFor[setLayoutBinding](), 24, offsets{"binding": 0, "kind": 4, "count": 8, "stages": 12}},                                // VkDescriptorSetLayoutBinding
		{reflect.TypeFor[setLayoutInfo](), 32, offsets{"count": 20, "bindings": 24}},                                                         // VkDescriptorSetLayoutCreateInfo
		{reflect.TypeFor[pushConstantRange](), 12, offsets{"stages": 0, "size": 8}},                                                          // VkPushConstantRange
		{reflect.TypeFor[pipelineLayoutInfo](), 48, offsets{"setCount": 20, "sets": 24, "rangeCount": 32, "ranges": 40}},                     // VkPipelineLayoutCreateInfo
		{reflect.TypeFor[stageInfo](), 48, offsets{"stage": 20, "module": 24, "entry": 32}},                                                  // VkPipelineShaderStageCreateInfo
		{reflect.TypeFor[computeInfo](), 96, offsets{"flags": 16, "stage": 24, "layout": 72}},                                                // VkComputePipelineCreateInfo
		{reflect.TypeFor[vertexBinding](), 12, offsets{"stride": 4}},                                                                         // VkVertexInputBindingDescription
		{reflect.TypeFor[vertexAttribute](), 16, offsets{"location": 0, "format": 8, "offset": 12}},                                          // VkVertexInputAttributeDescription
		{reflect.TypeFor[vertexInputInfo](), 48, offsets{"bindingCount": 20, "bindings": 24, "attributeCount": 32, "attributes": 40}},        // VkPipelineVertexInputStateCreateInfo
		{reflect.TypeFor[inputAssemblyInfo](), 32, offsets{"topology": 20}},                                                                  // VkPipelineInputAssemblyStateCreateInfo
		{reflect.TypeFor[tessellationInfo](), 24, offsets{"controlPoints": 20}},                                                              // VkPipelineTessellationStateCreateInfo
		{reflect.TypeFor[viewportInfo](), 48, offsets{"viewportCount": 20, "scissorCount": 32}},                                              // VkPipelineViewportStateCreateInfo
		{reflect.TypeFor[rasterizationInfo](), 64, offsets{"lineWidth": 56}},                                                                 // VkPipelineRasterizationStateCreateInfo
		{reflect.TypeFor[multisampleInfo](), 48, offsets{"samples": 20}},                                                                     // VkPipelineMultisampleStateCreateInfo
		{reflect.TypeFor[blendAttachment](), 32, offsets{"enabled": 0, "colour": 4, "alpha": 16, "writeMask": 28}},                           // VkPipelineColorBlendAttachmentState
		{reflect.TypeFor[colorBlendInfo](), 56, offsets{"count": 28, "attachments": 32}},                                                     // VkPipelineColorBlendStateCreateInfo
		{reflect.TypeFor[dynamicStateInfo](), 32, offsets{"count": 20, "states": 24}},                                                        // VkPipelineDynamicStateCreateInfo
		{reflect.TypeFor[renderingInfo](), 40, offsets{"count": 20, "formats": 24}},                                                          // VkPipelineRenderingCreateInfo
		{reflect.TypeFor[graphicsInfo](), 144, offsets{"flags": 16, "stageCount": 20, "stages": 24, "vertexInput": 32, "inputAssembly": 40, "tessellation": 48, "viewport": 56, "rasterization": 64, "multisample": 72, "colorBlend": 88, "dynamicState": 96, "layout": 104}}, // VkGraphicsPipelineCreateInfo
		{reflect.TypeFor[executableInfo](), 32, offsets{"pipeline": 16, "index": 24}},           // VkPipelineExecutableInfoKHR
		{reflect.TypeFor[executableProperties](), 536, offsets{"stages": 16}},                   // VkPipelineExecutablePropertiesKHR
		{reflect.TypeFor[statistic](), 544, offsets{"name": 16, "format": 528, "value": 536}},   // VkPipelineExecutableStatisticKHR
		{reflect.TypeFor[representation](), 552, offsets{"name": 16, "size": 536, "data": 544}}, // VkPipelineExecutableInternalRepresentationKHR
		{reflect.TypeFor[deviceProperties](), 824, offsets{"driverVersion": 4, "name": 20}},     // VkPhysicalDeviceProperties
	} {
		// The driver fills the properties and never has a list of them, so spare room does no harm.
		spare := c.ours == reflect.TypeFor[deviceProperties]() && c.ours.Size() > c.size
		if c.ours.Size() != c.size && !spare {
			t.Errorf("%v has %d bytes, want %d", c.ours, c.ours.Size(), c.size)
		}
		for name, want := range c.fields {
			if field, ok := c.ours.FieldByName(name); !ok || field.Offset != want {
				t.Errorf("%v.%s is at %d, want %d", c.ours, name, field.Offset, want)
			}
		}
	}
}
