package meta

import (
	"cmp"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Metadata is the note of code object 3 and later: YAML in a listing, and
// MessagePack in an object.
type Metadata struct {
	Kernels []Kernel `yaml:"amdhsa.kernels" msgpack:"amdhsa.kernels"`
	Target  string   `yaml:"amdhsa.target" msgpack:"amdhsa.target"`
	Version []int    `yaml:"amdhsa.version" msgpack:"amdhsa.version"`

	Pipelines []pipeline `yaml:"amdpal.pipelines" msgpack:"amdpal.pipelines"`
}

// Kernel is one kernel's part of the Metadata.
type Kernel struct {
	Name         string `yaml:".name" msgpack:".name"`
	Symbol       string `yaml:".symbol" msgpack:".symbol"`
	Args         []Arg  `yaml:".args" msgpack:".args"`
	KernargBytes int    `yaml:".kernarg_segment_size" msgpack:".kernarg_segment_size"`
	LDSBytes     int    `yaml:".group_segment_fixed_size" msgpack:".group_segment_fixed_size"`
	ScratchBytes int    `yaml:".private_segment_fixed_size" msgpack:".private_segment_fixed_size"`
	VGPRs        int    `yaml:".vgpr_count" msgpack:".vgpr_count"`
	AGPRs        int    `yaml:".agpr_count" msgpack:".agpr_count"`
	SGPRs        int    `yaml:".sgpr_count" msgpack:".sgpr_count"`
	SpilledVGPRs int    `yaml:".vgpr_spill_count" msgpack:".vgpr_spill_count"`
	SpilledSGPRs int    `yaml:".sgpr_spill_count" msgpack:".sgpr_spill_count"`
	MaxGroupSize int    `yaml:".max_flat_workgroup_size" msgpack:".max_flat_workgroup_size"`
	GroupShape   []int  `yaml:".reqd_workgroup_size" msgpack:".reqd_workgroup_size"`
}

// Arg is one argument of a Kernel.
type Arg struct {
	Name   string `yaml:".name" msgpack:".name"`
	Type   string `yaml:".type_name" msgpack:".type_name"`
	Kind   string `yaml:".value_kind" msgpack:".value_kind"`
	Offset int    `yaml:".offset" msgpack:".offset"`
	Size   int    `yaml:".size" msgpack:".size"`
}

// ApplyAll gives each of the kernels what a file's metadata says of it. Call it
// after Descriptor.Apply, whose figures are coarser.
func ApplyAll(all []Metadata, kernels []*kernel.Kernel) {
	if len(all) == 0 {
		return
	}
	byName := make(map[string]*kernel.Kernel, len(kernels))
	for _, k := range kernels {
		byName[k.Name] = k
	}
	for _, m := range all {
		for i := range m.Pipelines {
			m.Pipelines[i].apply(byName)
		}
		for i := range m.Kernels {
			described := &m.Kernels[i]
			k := byName[cmp.Or(strings.TrimSuffix(described.Symbol, ".kd"), described.Name)]
			if k == nil {
				continue
			}
			described.apply(k)
			// Metadata 1.0, 1.1 and 1.2 go with code objects 3, 4 and 5.
			if k.ABI.CodeObjectVersion == 0 && len(m.Version) == 2 {
				k.ABI.CodeObjectVersion = 3 + m.Version[1]
			}
		}
	}
}

func (m *Kernel) apply(k *kernel.Kernel) {
	k.Stage = kernel.Compute
	d := &k.Declared
	if m.VGPRs != 0 || m.SGPRs != 0 {
		if d.AGPRs = cmp.Or(m.AGPRs, d.AGPRs); d.AGPRs == 0 && d.AccumOffset > 0 && m.VGPRs > isa.NumVGPRs {
			d.AGPRs = m.VGPRs - d.AccumOffset // a total, with no .agpr_count
		}
		d.VGPRs, d.SGPRs, d.From = ownVGPRs(k, m.VGPRs, d.AGPRs), m.SGPRs, ".vgpr_count and .sgpr_count"
	}
	d.SpilledVGPRs, d.SpilledSGPRs = m.SpilledVGPRs, m.SpilledSGPRs
	d.LDSBytes, d.ScratchBytes = cmp.Or(d.LDSBytes, m.LDSBytes), cmp.Or(d.ScratchBytes, m.ScratchBytes)
	d.MaxGroupSize = m.MaxGroupSize
	if len(m.GroupShape) == len(d.GroupShape) {
		d.GroupShape = [3]int(m.GroupShape)
	}
	k.ABI.KernargBytes = m.KernargBytes
	k.ABI.Args = nil
	for _, arg := range m.Args {
		k.ABI.Args = append(k.ABI.Args, kernel.Arg(arg))
	}
}
