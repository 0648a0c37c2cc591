package radv

// Vulkan does not tell where a shader finds its uniforms, but the driver's NIR nearly does.
// It shows the argument and the offset from which each uniform buffer's descriptor is
// loaded, and the dwords of the push constants that are read. The first argument takes
// two SGPRs and those that matter here one each. Push constants follow the descriptor
// tables: each dword that is read gets an SGPR, and a pointer comes first if not all fit.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/kernel"
)

const (
	firstFreeSGPR = 2
	userSGPRs     = 16 // graphics stages of gfx9 have more, so a shader that needs them is not placed
	gridSGPRs     = 2  // of a compute shader that reads the number of groups
	// mostBesidePointer is how many dwords get an SGPR when there is a pointer too.
	mostBesidePointer = 8
)

var (
	nirDefinition = lazyre.New(`(?m)(?:vec(\d+) +(\d+)|(\d+)(?:x(\d+))?) +(?:con |div )? *(ssa_\d+|%\d+) = (?:intrinsic |@)?(\w+)(.*)$`)
	nirValue      = lazyre.New(`ssa_\d+|%\d+`)
	nirNumber     = lazyre.New(`^ \((0x[0-9a-f]+)|\(base=(\d+)`)
	nirUniform    = lazyre.New(`(?m)^decl_var .*\bubo .*$`)
)

// A definition is one value of the NIR.
type definition struct {
	op          string
	operands    []string
	number      int // a constant's value, or an intrinsic's base
	count, bits int
}

type definitions map[string]definition

func parseNIR(text string) definitions {
	number := func(text string) int { n, _ := strconv.ParseInt(text, 0, 64); return int(n) }
	all := definitions{}
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "load_") && !strings.Contains(line, "pack_64") {
			continue
		}
		if m := nirDefinition().FindStringSubmatch(line); m != nil {
			d := definition{op: m[6], operands: nirValue().FindAllString(m[7], -1), count: max(number(m[1]+m[4]), 1), bits: number(m[2] + m[3])}
			if n := nirNumber().FindStringSubmatch(m[7]); n != nil {
				d.number = number(n[1] + n[2])
			}
			all[m[5]] = d
		}
	}
	return all
}

func (all definitions) operand(d definition, i int) definition {
	if i < len(d.operands) {
		return all[d.operands[i]]
	}
	return definition{}
}

// tableSGPR gives the SGPR of the table from which a descriptor is loaded, or 0.
func (all definitions) tableSGPR(load definition) int {
	if argument := all.operand(all.operand(load, 0), 0); (load.op == "load_smem_amd" || load.op == "load_global_amd") && argument.op == "load_scalar_arg_amd" {
		return argument.number + 1
	}
	return 0
}

// Arguments places the members of a shader's blocks. It leaves out those whose place is in doubt.
func (e *Executable) Arguments(blocks []spirv.Block) (args kernel.SourceArgs) {
	all := parseNIR(e.NIR)
	var uniforms []spirv.Block
	declared := strings.Fields(strings.Join(nirUniform().FindAllString(e.NIR, -1), " "))
	for _, b := range blocks {
		if b.Push {
			all.placePushConstants(&args, b.Members, e.Stage)
		} else if slices.Contains(declared, b.Name) {
			uniforms = append(uniforms, b)
		}
	}
	args.Uniforms = all.placeUniforms(uniforms)
	return args
}

// placeUniforms pairs the blocks with the descriptors that are read, which lie in the same order.
func (all definitions) placeUniforms(blocks []spirv.Block) (placed []kernel.UniformBlock) {
	found := map[[2]int]bool{}
	for _, d := range all {
		if load := all.operand(d, 0); d.op == "load_ubo" {
			offset := all.operand(load, 1)
			if all.tableSGPR(load) == 0 || offset.op != "load_const" {
				return nil
			}
			found[[2]int{all.tableSGPR(load), offset.number + load.number}] = true
		}
	}
	if len(found) != len(blocks) {
		return nil
	}
	for i, at := range slices.SortedFunc(maps.Keys(found), func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }) {
		placed = append(placed, kernel.UniformBlock{Members: blocks[i].Members, TableSGPR: at[0], Descriptor: at[1]})
	}
	return placed
}

func (all definitions) placePushConstants(args *kernel.SourceArgs, members []kernel.Arg, stage kernel.Stage) {
	read, next, after, indexed := map[int]bool{}, 0, 0, false
	for _, d := range all {
		switch offset := all.operand(d, 0); {
		case all.tableSGPR(d) > 0:
			next = max(next, all.tableSGPR(d)+1)
		case d.op == "load_num_workgroups":
			after = gridSGPRs
		case d.op != "load_push_constant":
		case offset.op != "load_const" || d.bits < 32:
			indexed = true
		default:
			for i := range d.count * d.bits / 32 {
				read[d.number+offset.number+4*i] = true
			}
		}
	}
	if next == 0 && stage == kernel.Vertex || len(read) == 0 && !indexed { // a vertex shader has other arguments first
		return
	}
	next = max(next, firstFreeSGPR)
	offsets, free := slices.Sorted(maps.Keys(read)), userSGPRs-next-after
	if stage != kernel.Compute && len(offsets) >= free {
		return
	}
	if len(offsets) > free || indexed {
		args.PushPointer, next, offsets = next, next+1, offsets[:max(0, min(len(offsets), free-1, mostBesidePointer))]
	}
	args.Args, args.PushSGPRs = members, map[int]int{}
	for i, offset := range offsets {
		args.PushSGPRs[offset] = next + i
	}
}

// Tables lists the SGPRs that point to tables from which the shader loads, the lowest first.
func (e *Executable) Tables() []int {
	all, found := parseNIR(e.NIR), map[int]bool{}
	for _, d := range all {
		if sgpr := all.tableSGPR(d); sgpr >= firstFreeSGPR { // The first argument has the driver's own buffers.
			found[sgpr] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}
