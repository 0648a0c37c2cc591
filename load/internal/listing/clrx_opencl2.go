package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// CLRX's .amdcl2 format is Catalyst's OpenCL 2, which starts a kernel as amdhsa does.
// Its six hidden arguments come first.

// openCL2Features are the user SGPRs that each directive asks for.
var openCL2Features = map[string][]string{
	".useargs":    {kernel.ScratchDescriptor, kernel.KernargPointer},
	".usesetup":   {kernel.ScratchDescriptor, kernel.DispatchPointer, kernel.KernargPointer},
	".useenqueue": {kernel.ScratchDescriptor, kernel.DispatchPointer, kernel.KernargPointer, kernel.FlatScratchInit},
	".usegeneric": {kernel.ScratchDescriptor, kernel.DispatchPointer, kernel.QueuePointer, kernel.KernargPointer, kernel.FlatScratchInit},
}

// openCL2HiddenArguments gives the value kind of each, in their order.
var openCL2HiddenArguments = [...]struct{ name, kind string }{
	{"_.global_offset_0", "hidden_global_offset_x"}, {"_.global_offset_1", "hidden_global_offset_y"}, {"_.global_offset_2", "hidden_global_offset_z"},
	{"_.printf_buffer", "hidden_printf_buffer"}, {"_.vqueue_pointer", "hidden_default_queue"}, {"_.aqlwrap_pointer", "hidden_completion_action"},
}

var scalarBytes = map[string]int{"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}

// openCL2Setting reads a directive of such a kernel, and reports whether it knows it.
func (r *reader) openCL2Setting(k *clrxKernel, name string, list []string) bool {
	pointerBytes := 4
	if r.clrx.is64Bit {
		pointerBytes = 8
	}
	switch {
	case openCL2Features[name] != nil:
		for bit, user := range meta.UserSGPRs {
			// On Vega, the setup brings flat scratch with it.
			if slices.Contains(openCL2Features[name], user.Kind) || user.Kind == kernel.FlatScratchInit && name == ".usesetup" && r.arch.Major() >= 9 {
				k.descriptor.Properties |= 1 << bit
			}
		}
		k.fn.ABI.UserSGPRs, _ = k.descriptor.EnabledSGPRs()
	case name == ".dims":
		k.dimensions = strings.ToLower(strings.Join(list, ","))
	case name == ".setupargs":
		for _, hidden := range openCL2HiddenArguments {
			k.addArgument(kernel.Arg{Name: hidden.name, Kind: hidden.kind, Size: pointerBytes})
		}
	case name == ".arg" && len(list) >= 2:
		k.addArgument(openCL2Argument(list, pointerBytes))
	default:
		return false
	}
	return true
}

// openCL2Argument reads `name, "source type", type, space`. The size of a type that it does not know is 0.
func openCL2Argument(list []string, pointerBytes int) kernel.Arg {
	arg := kernel.Arg{Name: list[0], Type: unquote(list[1]), Kind: "by_value"}
	if list = list[1:]; strings.HasPrefix(list[0], `"`) && len(list) > 1 {
		list = list[1:]
	}
	element := strings.TrimRight(strings.ToLower(list[0]), "0123456789")
	count, _ := strconv.Atoi(list[0][len(element):])
	if count == 3 {
		count = 4
	}
	switch {
	case strings.HasSuffix(element, "*") && slices.Contains(list, "local"):
		arg.Kind, arg.Size = "dynamic_shared_pointer", pointerBytes
	case strings.HasSuffix(element, "*"):
		arg.Kind, arg.Size = "global_buffer", pointerBytes
	default:
		arg.Size = scalarBytes[strings.TrimPrefix(element, "u")] * min(max(count, 1), 16)
	}
	for _, hidden := range openCL2HiddenArguments {
		if hidden.name == arg.Name {
			arg.Kind = hidden.kind
		}
	}
	return arg
}

// addArgument places an argument after the others. One of unknown size leaves
// every later offset unknown, so the kernel then states none.
func (k *clrxKernel) addArgument(arg kernel.Arg) {
	abi := &k.fn.ABI
	if k.unknownArguments = k.unknownArguments || arg.Size == 0; k.unknownArguments {
		abi.Args, abi.KernargBytes = nil, 0
		return
	}
	arg.Offset = int(alignUp(uint64(abi.KernargBytes), uint64(arg.Size)))
	abi.Args, abi.KernargBytes = append(abi.Args, arg), arg.Offset+arg.Size
}

// finishCLRX adds to RSRC2 what ".dims" and the user SGPRs imply. The first list
// of axes is of group ids, and the last of work-item ids.
func (r *reader) finishCLRX() {
	for _, f := range r.functions {
		k := r.clrx.kernels[f.Name]
		if k == nil || k.dimensions == "" || !r.clrx.isOpenCL2 {
			continue
		}
		groups, _, _ := strings.Cut(k.dimensions, ",")
		items := k.dimensions[strings.LastIndexByte(k.dimensions, ',')+1:]
		for i, field := range [...]rsrc.Field{rsrc.GroupIDX, rsrc.GroupIDY, rsrc.GroupIDZ} {
			if strings.Contains(groups, "xyz"[i:i+1]) {
				field.Set(&f.ABI.RSRC2, 1)
			}
			if strings.Contains(items, "xyz"[i:i+1]) {
				rsrc.LocalIDs.Set(&f.ABI.RSRC2, int64(i))
			}
		}
		if _, count := k.descriptor.EnabledSGPRs(); rsrc.UserSGPRCount.Get(f.ABI.RSRC2) == 0 {
			rsrc.UserSGPRCount.Set(&f.ABI.RSRC2, int64(max(count, meta.UserSGPRs[0].Count)))
		}
		if f.Declared.ScratchBytes > 0 {
			rsrc.ScratchEnable.Set(&f.ABI.RSRC2, 1)
		}
		f.ABI.HasRSRC2 = true
	}
}
