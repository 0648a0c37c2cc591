package listing

import (
	"math"
	"strings"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// CLRX describes a kernel under ".kernel NAME". In its .amd format the code
// follows at once; in the others it comes later, under a label of that name.

type clrxState struct {
	kernels            map[string]*clrxKernel
	current            *clrxKernel
	convention         kernel.Convention
	progInfo           bool
	isOpenCL2, is64Bit bool
}

type clrxKernel struct {
	fn         *function // what was declared; in the .amd format, the function itself
	descriptor meta.Descriptor

	dimensions       string // as .dims has them
	unknownArguments bool
}

// The keys of .proginfo's entries.
const (
	infoVGPRs     = 0x80001041
	infoSGPRs     = 0x80001042
	infoFloatMode = 0x80001043
	infoIEEEMode  = 0x80001044
	infoScratch   = 0x80001045
	infoRSRC2     = 0x2e13
)

func (r *reader) clrxDirective(name, args string) bool {
	c := &r.clrx
	switch name {
	case ".amd":
		c.convention = kernel.Catalyst
	case ".gallium":
		c.convention = kernel.Mesa3D
	case ".amdcl2":
		c.convention, c.isOpenCL2 = kernel.AMDHSA, true
	case ".rocm":
		c.convention = kernel.AMDHSA
	case ".32bit", ".64bit":
		c.is64Bit = name == ".64bit"
	case ".rawcode":
	case ".gpu", ".arch":
		r.nameTarget(args)
	case ".kernel":
		r.clrxKernel(unquote(args))
	case ".text", ".section", ".set", ".equ":
		return false
	default:
		return r.is(dialectCLRX) && r.clrxSetting(name, args)
	}
	r.module.Dialect = dialectCLRX
	if r.section == nil && (r.fn == nil || len(r.fn.Code) == 0) && name != ".rawcode" && name != ".gpu" && name != ".arch" {
		r.enterSection(".note.clrx")
	}
	return true
}

func (r *reader) clrxKernel(name string) {
	c := &r.clrx
	if c.kernels == nil {
		c.kernels = map[string]*clrxKernel{}
	}
	if c.current = c.kernels[name]; c.current == nil {
		c.current = &clrxKernel{fn: r.beginFunction(name)}
		c.current.fn.Stage, c.current.fn.ABI.Convention = kernel.Compute, c.convention
		c.kernels[name] = c.current
	}
}

// applyCLRX gives a function what its .kernel block declared.
func (r *reader) applyCLRX(f *function) {
	if k := r.clrx.kernels[f.Name]; k != nil {
		f.Stage, f.Declared, f.ABI, f.addsVCC = k.fn.Stage, k.fn.Declared, k.fn.ABI, k.fn.addsVCC
		if strings.Contains(r.nextStatement(), "v0, s1, v0") && hasPrefix(r.nextStatement(), "v_cndmask_b32") {
			r.refuse(&kernel.Error{Line: r.line, Cause: "the kernel's header is printed as if it were code", Suggestion: "run clrxdisasm with --llvmVersion=40000"})
		}
	}
}

// clrxSetting reads a directive of a .kernel block. Those that it does not know
// describe the container, and are passed over unless they stand in code.
func (r *reader) clrxSetting(name, args string) bool {
	c := &r.clrx
	if c.isOpenCL2 && (name == ".globaldata" || name == ".rodata") { // Code reaches these constants by their labels.
		r.enterSection(".rodata")
		return true
	}
	if name == ".config" || name == ".metadata" || name == ".globaldata" || name == ".data" || name == ".header" {
		r.enterSection(".note.clrx")
	}
	if r.section == nil {
		return r.fn == nil && dataWidth(name) == 0
	}
	if c.isOpenCL2 && r.section.name == ".rodata" {
		return false
	}
	if c.current == nil {
		return true
	}
	f := c.current.fn
	d, list := &f.Declared, arguments(args)
	number := func(i int) int {
		value, _, _ := r.arch.Eval(list[min(i, len(list)-1)], r.resolve)
		return int(uint32(value))
	}
	if _, onlyOpenCL2 := openCL2Features[name]; onlyOpenCL2 && c.convention == kernel.Unstated {
		c.convention, c.isOpenCL2, c.is64Bit = kernel.AMDHSA, true, true // The format was left to the command line.
		f.ABI.Convention, f.addsVCC = c.convention, f.Declared.SGPRs > 0
	}
	if (c.isOpenCL2 || name == ".dims" && c.convention == kernel.Unstated) && r.openCL2Setting(c.current, name, list) {
		return true
	}
	n := number(0)
	if name == ".entry" && c.progInfo {
		name = map[int]string{
			infoVGPRs: ".vgprsnum", infoSGPRs: ".sgprsnum", infoFloatMode: ".floatmode", infoScratch: ".scratchwords", infoRSRC2: ".pgmrsrc2",
		}[n]
		if n == infoIEEEMode {
			r.setMode(f, rsrc.IEEEMode, number(1))
		}
		meta.SetConfig(f.Kernel, uint32(n), uint32(number(1)))
		n = number(1)
	} else {
		c.progInfo = name == ".proginfo"
	}
	switch name {
	case ".vgprsnum":
		d.VGPRs, d.From = n, ".vgprsnum and .sgprsnum"
	case ".sgprsnum":
		d.SGPRs, f.addsVCC = n, c.convention == kernel.Catalyst || c.isOpenCL2
	case ".spilledvgprs":
		d.SpilledVGPRs = n
	case ".spilledsgprs":
		d.SpilledSGPRs = n
	case ".hwlocal", ".localsize", ".workgroup_group_segment_size":
		d.LDSBytes = int(r.number(list[0], math.MaxInt32))
	case ".scratchbuffer":
		d.ScratchBytes = n
	case ".scratchwords":
		d.ScratchBytes = n * 4
	case ".cws", ".reqd_work_group_size":
		d.GroupShape = [3]int{1, 1, 1}
		for i, extent := range list[:min(len(list), len(d.GroupShape))] {
			if extent != "" {
				d.GroupShape[i] = int(r.number(extent, math.MaxUint16))
			}
		}
	case ".floatmode":
		r.setMode(f, rsrc.FloatMode, n)
	case ".ieeemode":
		r.setMode(f, rsrc.IEEEMode, 1)
	case ".dx10clamp":
		r.setMode(f, rsrc.DX10Clamp, 1)
	case ".pgmrsrc1":
		meta.SetRSRC1(f.Kernel, f.ABI.RSRC1|uint32(n))
	case ".pgmrsrc2":
		f.ABI.RSRC2, f.ABI.HasRSRC2 = uint32(n), true
	case ".kernarg_segment_size":
		f.ABI.KernargBytes = n
	case ".userdata":
		f.ABI.UserSGPRs = append(f.ABI.UserSGPRs, kernel.UserSGPR{Kind: strings.ToUpper(list[0]), Slot: number(1), First: number(2), Count: number(3)})
	default:
		for bit, user := range meta.UserSGPRs {
			if name == ".use_"+user.Kind {
				c.current.descriptor.Properties |= 1 << bit
				f.ABI.UserSGPRs, _ = c.current.descriptor.EnabledSGPRs()
			}
		}
	}
	return true
}
