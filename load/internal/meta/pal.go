package meta

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcnca/gcnca/kernel"
)

// A pipeline is the metadata of the amdpal target: the counts of each hardware
// stage, and the values of the registers that start it.
type pipeline struct {
	Stages    map[string]palStage    `yaml:".hardware_stages" msgpack:".hardware_stages"`
	Registers map[palRegister]uint32 `yaml:".registers" msgpack:".registers"`

	unnamed bool // the metadata does not say which function is which stage
}

type palStage struct {
	Entry        string `yaml:".entry_point" msgpack:".entry_point"`
	Symbol       string `yaml:".entry_point_symbol" msgpack:".entry_point_symbol"`
	VGPRs        int    `yaml:".vgpr_count" msgpack:".vgpr_count"`
	SGPRs        int    `yaml:".sgpr_count" msgpack:".sgpr_count"`
	LDSBytes     int    `yaml:".lds_size" msgpack:".lds_size"`
	ScratchBytes int    `yaml:".scratch_memory_size" msgpack:".scratch_memory_size"`
	GroupShape   []int  `yaml:".threadgroup_dimensions" msgpack:".threadgroup_dimensions"`
}

// OldPAL reads the earlier form of amdpal's metadata: keys and values in turn.
// A key is a register's address, or stands for one count of one stage.
func OldPAL(words []uint32) Metadata {
	const firstVGPRs, firstSGPRs, firstScratch = 0x10000021, 0x10000028, 0x10000044
	p := pipeline{Stages: map[string]palStage{}, Registers: map[palRegister]uint32{}, unnamed: true}
	for ; len(words) >= 2; words = words[2:] {
		p.Registers[palRegister(words[0])] = words[1]
	}
	for i, hardware := range palStages {
		count := func(first int) int { return int(p.Registers[palRegister(first+i)]) }
		if _, ok := p.Registers[palRegister(hardware.rsrc1/4)]; ok {
			p.Stages[hardware.key] = palStage{VGPRs: count(firstVGPRs), SGPRs: count(firstSGPRs), ScratchBytes: count(firstScratch)}
		}
	}
	return Metadata{Pipelines: []pipeline{p}}
}

// A palRegister is a register's address in dwords.
type palRegister uint32

// UnmarshalYAML reads a key such as "0x2e12 (COMPUTE_PGM_RSRC1)".
func (r *palRegister) UnmarshalYAML(node *yaml.Node) error {
	number, _, _ := strings.Cut(node.Value, " ")
	n, err := strconv.ParseUint(number, 0, 32)
	*r = palRegister(n)
	return err
}

// palStages are in the order of the old form's keys.
var palStages = [...]struct {
	key   string
	rsrc1 uint32
}{
	{".ls", localRSRC1}, {".hs", hullRSRC1}, {".es", exportRSRC1}, {".gs", geometryRSRC1},
	{".vs", vertexRSRC1}, {".ps", pixelRSRC1}, {".cs", computeRSRC1},
}

func (p *pipeline) apply(byName map[string]*kernel.Kernel) {
	for _, hardware := range palStages {
		stage, ok := p.Stages[hardware.key]
		k := byName[cmp.Or(stage.Symbol, stage.Entry, "_amdgpu_"+hardware.key[1:]+"_main")]
		if k == nil && p.unnamed && len(p.Stages) == 1 {
			k = soleProgram(byName)
		}
		if !ok || k == nil {
			continue
		}
		// These counts are of what is allocated, so a listing's comments are more exact.
		d := &k.Declared
		if d.From == "" {
			d.VGPRs, d.SGPRs, d.From = stage.VGPRs, stage.SGPRs, ".vgpr_count and .sgpr_count"
		}
		d.LDSBytes, d.ScratchBytes = cmp.Or(d.LDSBytes, stage.LDSBytes), cmp.Or(d.ScratchBytes, stage.ScratchBytes)
		if k.Stage = StageOfConfig(hardware.rsrc1); k.Stage == kernel.Compute {
			d.GroupShape = cmp.Or(p.groupShape(stage), d.GroupShape)
		}
		for _, address := range [...]uint32{hardware.rsrc1, hardware.rsrc1 + 4} {
			if value, ok := p.Registers[palRegister(address/4)]; ok {
				SetConfig(k, address, value)
			}
		}
	}
}

// groupShape returns a compute stage's group, or zeros. Version 3 of the metadata
// states it in the stage, and earlier ones in the registers COMPUTE_NUM_THREAD_X to Z.
func (p *pipeline) groupShape(stage palStage) (shape [3]int) {
	const numThreadX, fullGroupMask = 0x2e07, 0xffff
	for axis := range shape {
		shape[axis] = int(p.Registers[palRegister(numThreadX+axis)] & fullGroupMask)
	}
	if len(stage.GroupShape) == len(shape) {
		shape = [3]int(stage.GroupShape)
	}
	if slices.Min(shape[:]) < 1 {
		return [3]int{}
	}
	return shape
}

// soleProgram returns the file's only code, or its only code that is no function, or nil.
func soleProgram(byName map[string]*kernel.Kernel) (sole *kernel.Kernel) {
	for _, k := range byName {
		switch {
		case k.Stage == kernel.Function && len(byName) > 1:
		case sole != nil:
			return nil
		default:
			sole = k
		}
	}
	return sole
}
