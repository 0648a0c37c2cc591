//go:build !static && linux && !android && (amd64 || arm64)

package radv

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Built says whether this build can load the driver.
const Built = true

// A driver is the loaded library. It is called directly, not through the Vulkan
// loader, so that no layer and no other driver takes part. The process ends
// after one pipeline, so nothing is destroyed. Like a bufio.Writer it keeps its
// first error, and does nothing after it.
type driver struct {
	lookup   func(instance handle, name string) uintptr
	instance handle
	device   handle
	pinner   runtime.Pinner
	err      error
}

func compile(r *Request) (Reply, error) {
	runtime.LockOSThread()
	library, err := purego.Dlopen(r.Library, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return Reply{}, err
	}
	entry, err := purego.Dlsym(library, "vk_icdGetInstanceProcAddr")
	if err != nil {
		return Reply{}, err
	}
	d := &driver{}
	defer d.pinner.Unpin()
	purego.RegisterFunc(&d.lookup, entry)
	reply := Reply{Version: d.open(r.Chip)}
	if len(r.Stages) > 0 {
		reply.Bindings = placeInOrder(r.Layout.Bindings)
		reply.Executables = d.executables(d.pipeline(r, d.layout(r.Layout, reply.Bindings)))
	}
	return reply, d.err
}

// at returns the address of a value that the driver is to read or write.
func at[T any](d *driver, p *T) uintptr {
	if p != nil {
		d.pinner.Pin(p)
	}
	return uintptr(unsafe.Pointer(p))
}

// invoke calls a function that returns nothing.
func (d *driver) invoke(name string, args ...uintptr) int32 {
	if d.err != nil {
		return 0
	}
	function := d.lookup(d.instance, name)
	if function == 0 {
		d.err = fmt.Errorf("it lacks %s", name)
		return 0
	}
	result, _, _ := purego.SyscallN(function, args...)
	return int32(result)
}

// call calls a function that returns a VkResult.
func (d *driver) call(name string, args ...uintptr) {
	if result := d.invoke(name, args...); result < 0 {
		d.err = fmt.Errorf("%s returned the error %d", name, result)
	}
}

// create calls a function of the usual form vkCreateX(device, info, allocator, result).
func create[T any](d *driver, name string, info *T) handle {
	var h handle
	d.call(name, uintptr(d.device), at(d, info), 0, at(d, &h))
	return h
}

// enumerate asks for a count, and then for that many copies of blank to be filled in.
func enumerate[T any](d *driver, name string, info *executableInfo, blank T) []T {
	var count uint32
	d.call(name, uintptr(d.device), at(d, info), at(d, &count), 0)
	list := make([]T, count)
	for i := range list {
		list[i] = blank
	}
	if count > 0 {
		d.call(name, uintptr(d.device), at(d, info), at(d, &count), at(d, &list[0]))
	}
	return list[:count]
}

// open creates the device, and returns Mesa's version.
func (d *driver) open(chip string) string {
	var instance handle
	d.call("vkCreateInstance", at(d, &instanceInfo{
		header:      header{kind: typeInstance},
		application: &applicationInfo{header: header{kind: typeApplication}, apiVersion: apiVersion13},
	}), 0, at(d, &instance))
	d.instance = instance

	var physical handle
	var properties deviceProperties
	count := uint32(1)
	d.call("vkEnumeratePhysicalDevices", uintptr(instance), at(d, &count), at(d, &physical))
	if d.err == nil && physical != 0 {
		d.invoke("vkGetPhysicalDeviceProperties", uintptr(physical), at(d, &properties))
	}
	// A driver that ignores the chip that we asked for would compile for the machine's real GPU.
	if name := goString(properties.name[:]); !strings.Contains(strings.ToLower(name), chip) {
		d.err = fmt.Errorf("it offers no %s device; from Mesa 26 on that takes the package mesa-drm-shim", chip)
	}

	var enabled features
	d.invoke("vkGetPhysicalDeviceFeatures", uintptr(physical), at(d, &enabled))
	enabled.robustBufferAccess = 0
	rendering := &feature{header{kind: typeRenderingFeature}, 1}
	executables := &feature{header{typeExecutableFeature, unsafe.Pointer(rendering)}, 1}
	var device handle
	d.call("vkCreateDevice", uintptr(physical), at(d, &deviceInfo{
		header:         header{typeDevice, unsafe.Pointer(executables)},
		queueCount:     1,
		queues:         &queueInfo{header: header{kind: typeQueue}, count: 1, priorities: new(float32(1))},
		extensionCount: 1,
		extensions:     new(cString("VK_KHR_pipeline_executable_properties")),
		features:       &enabled,
	}), 0, at(d, &device))
	d.device = device
	v := properties.driverVersion
	return fmt.Sprintf("%d.%d.%d", v>>22, v>>12&0x3ff, v&0xfff)
}

func (d *driver) executables(pipeline handle) []Executable {
	var list []Executable
	for i, p := range enumerate(d, "vkGetPipelineExecutablePropertiesKHR",
		&executableInfo{header: header{kind: typePipeline}, pipeline: pipeline},
		executableProperties{header: header{kind: typeExecutableProperty}}) {
		info := &executableInfo{header{kind: typeExecutable}, pipeline, uint32(i)}
		e := Executable{Assembly: d.representation(info, "Assembly"), NIR: d.representation(info, "NIR Shader(s)"), IR: d.representation(info, "ACO IR")}
		for _, stage := range stagesByBit {
			if p.stages&stageBit(stage) != 0 {
				e.Stage, e.Stages = stage, append(e.Stages, stage)
			}
		}
		for _, s := range enumerate(d, "vkGetPipelineExecutableStatisticsKHR", info, statistic{header: header{kind: typeStatistic}}) {
			if s.format == statisticUint64 {
				e.Statistics = append(e.Statistics, Statistic{goString(s.name[:]), s.value})
			}
		}
		list = append(list, e)
	}
	return list
}

func (d *driver) representation(info *executableInfo, name string) string {
	const function = "vkGetPipelineExecutableInternalRepresentationsKHR"
	list := enumerate(d, function, info, representation{header: header{kind: typeRepresentation}})
	for i := range list {
		if goString(list[i].name[:]) == name {
			text := make([]byte, list[i].size+1)
			list[i].data = &text[0]
			d.call(function, uintptr(d.device), at(d, info), at(d, new(uint32(len(list)))), at(d, &list[0]))
			return goString(text)
		}
	}
	return ""
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func goString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(b)
}
