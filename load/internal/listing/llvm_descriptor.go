package listing

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/expand"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A descriptorBlock is an .amdhsa_kernel or an .amd_kernel_code_t. Its values
// are computed at the end, since they may name later symbols.
type descriptorBlock struct {
	kernel     string
	kernelCode bool
	settings   []setting
}

type setting struct {
	key, value string
	line       int
	numbers    map[string]int64 // as in a fixup
}

func (r *reader) beginDescriptor(name, end string) {
	d := &descriptorBlock{kernel: name, kernelCode: end == ".end_amd_kernel_code_t"}
	r.llvm.descriptors, r.llvm.blockLine = append(r.llvm.descriptors, d), r.line
	r.block = func(statement string) {
		key := firstWord(statement)
		switch {
		case strings.EqualFold(key, end):
			r.block = nil
		case d.kernelCode && isAssignment(statement), !d.kernelCode && hasPrefix(key, ".amdhsa_"):
			value := trim(strings.TrimPrefix(trim(statement[len(key):]), "="))
			d.settings = append(d.settings, setting{strings.TrimPrefix(strings.ToLower(key), ".amdhsa_"), value, r.line, r.numbersIn(value)})
			r.noteSetting(strings.ToLower(key), value)
		case key == ".set" && r.expand: // The expander states a register count before its use.
			r.directive(key, trim(statement[len(key):]))
		default:
			r.fail(statement, "this line is no setting of the kernel descriptor", "the descriptor ends with "+end)
			r.block = nil
		}
	}
}

// noteSetting acts on what cannot wait for the end of the file: the generation
// that a kernel's header states, and the symbols that only an expansion defines.
func (r *reader) noteSetting(key, value string) {
	switch {
	case key == "amd_machine_version_major" && all(value, isDigit) && value != "0" && !r.named:
		r.nameTarget("gfx" + value)
	case !r.expand && expand.MentionsRegisterCounts(value):
		r.turnToExpansion()
	case key == ".amdhsa_accum_offset" && !r.arch.UnifiesRegisters():
		r.turnTo("its descriptor has an accum_offset", false, isa.Arch.UnifiesRegisters)
	}
}

// descriptorField returns the register bits that a setting of either block stands for.
func descriptorField(d *meta.Descriptor, key string) (*uint32, rsrc.Field) {
	bits := func(shift, width uint8) rsrc.Field { return rsrc.Field{Shift: shift, Bits: width} }
	mode := rsrc.FloatMode.Shift
	switch strings.TrimPrefix(strings.TrimPrefix(key, "enable_"), "system_") {
	case "granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs":
		return &d.RSRC1, rsrc.VGPRBlocks
	case "granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs":
		return &d.RSRC1, rsrc.SGPRBlocks
	case "float_mode", "compute_pgm_rsrc1_float_mode":
		return &d.RSRC1, rsrc.FloatMode
	case "float_round_mode_32":
		return &d.RSRC1, bits(mode, 2)
	case "float_round_mode_16_64":
		return &d.RSRC1, bits(mode+2, 2)
	case "float_denorm_mode_32":
		return &d.RSRC1, bits(mode+4, 2)
	case "float_denorm_mode_16_64":
		return &d.RSRC1, bits(mode+6, 2)
	case "dx10_clamp", "compute_pgm_rsrc1_dx10_clamp":
		return &d.RSRC1, rsrc.DX10Clamp
	case "ieee_mode", "compute_pgm_rsrc1_ieee_mode":
		return &d.RSRC1, rsrc.IEEEMode
	case "sgpr_private_segment_wave_byte_offset", "sgpr_private_segment_wavefront_offset", "private_segment", "compute_pgm_rsrc2_scratch_en":
		return &d.RSRC2, rsrc.ScratchEnable
	case "user_sgpr_count", "compute_pgm_rsrc2_user_sgpr":
		return &d.RSRC2, rsrc.UserSGPRCount
	case "trap_handler":
		return &d.RSRC2, rsrc.TrapHandler
	case "sgpr_workgroup_id_x", "compute_pgm_rsrc2_tgid_x_en":
		return &d.RSRC2, rsrc.GroupIDX
	case "sgpr_workgroup_id_y", "compute_pgm_rsrc2_tgid_y_en":
		return &d.RSRC2, rsrc.GroupIDY
	case "sgpr_workgroup_id_z", "compute_pgm_rsrc2_tgid_z_en":
		return &d.RSRC2, rsrc.GroupIDZ
	case "sgpr_workgroup_info", "compute_pgm_rsrc2_tg_size_en":
		return &d.RSRC2, rsrc.GroupInfo
	case "vgpr_workitem_id", "compute_pgm_rsrc2_tidig_comp_cnt":
		return &d.RSRC2, rsrc.LocalIDs
	case "granulated_lds_size", "compute_pgm_rsrc2_lds_size":
		return &d.RSRC2, rsrc.LDSBlocks
	case "tg_split":
		return &d.RSRC3, rsrc.GroupSplit
	case "user_sgpr_kernarg_preload_length":
		return &d.Preload, rsrc.PreloadDwords
	case "user_sgpr_kernarg_preload_offset":
		return &d.Preload, rsrc.PreloadOffset
	}
	for bit, user := range meta.UserSGPRs {
		if strings.HasSuffix(key, user.Kind) && strings.HasSuffix(key[:len(key)-len(user.Kind)], "sgpr_") && !strings.HasPrefix(key, "debug") {
			return &d.Properties, bits(uint8(bit), 1)
		}
	}
	return nil, rsrc.Field{}
}

func (r *reader) applyDescriptor(block *descriptorBlock, f *function) {
	var d meta.Descriptor
	var vgprs, sgprs, accumOffset int
	_, hasFlatScratch := r.arch.FlatScratch()
	_, hasXNACK := r.arch.XNACKMask()
	vcc, flatScratch, xnack := true, hasFlatScratch, hasXNACK && r.module.XNACK != kernel.Off
	switches := map[string]*bool{
		"reserve_vcc": &vcc, "reserve_flat_scratch": &flatScratch, "reserve_xnack_mask": &xnack,
		"uses_dynamic_stack": &d.DynamicStack, "is_dynamic_callstack": &d.DynamicStack,
	}
	if !block.kernelCode {
		// The assembler's defaults: f64 denormals kept, DX10 clamp, IEEE mode, group id x.
		rsrc.FloatMode.Set(&d.RSRC1, rsrc.UsualFloatMode)
		rsrc.DX10Clamp.Set(&d.RSRC1, 1)
		rsrc.IEEEMode.Set(&d.RSRC1, 1)
		rsrc.GroupIDX.Set(&d.RSRC2, 1)
	}
	counts := map[string]*int{
		"group_segment_fixed_size": &d.LDSBytes, "workgroup_group_segment_byte_size": &d.LDSBytes,
		"private_segment_fixed_size": &d.ScratchBytes, "workitem_private_segment_byte_size": &d.ScratchBytes,
		"kernarg_size": &d.KernargBytes, "kernarg_segment_byte_size": &d.KernargBytes,
		"workitem_vgpr_count": &d.VGPRs, "wavefront_sgpr_count": &d.SGPRs,
		"next_free_vgpr": &vgprs, "next_free_sgpr": &sgprs, "accum_offset": &accumOffset,
	}
	for _, s := range block.settings {
		r.numbers = s.numbers
		value, _, err := r.arch.Eval(s.value, r.resolve)
		r.numbers = nil
		register, field := descriptorField(&d, s.key)
		switch count := counts[s.key]; {
		case switches[s.key] != nil && err == nil:
			*switches[s.key] = value != 0
		case register == nil && count == nil:
		case err != nil:
			r.warn(f, diag.BadMetadata, s.line, "the value of "+s.key+" cannot be computed, and is left out")
		case register != nil && !field.Set(register, value), value < 0 || value > math.MaxInt32:
			r.failAt(s.line, 0, fmt.Sprintf("%s cannot be %d", s.key, value), "")
		case count != nil:
			*count = int(value)
		}
	}
	if f.ABI.Convention = kernel.AMDHSA; !block.kernelCode {
		preloaded := rsrc.PreloadDwords.Get(d.Preload)
		if _, count := d.EnabledSGPRs(); rsrc.UserSGPRCount.Get(d.RSRC2) == 0 {
			rsrc.UserSGPRCount.Set(&d.RSRC2, int64(count+preloaded))
		}
		if preloaded > 0 {
			sgprs = max(sgprs, rsrc.UserSGPRCount.Get(d.RSRC2))
		}
		if sgprs += r.arch.ExtraSGPRs(vcc, flatScratch && hasFlatScratch, xnack); meta.HasSGPRInitBug(r.target) {
			sgprs = max(sgprs, meta.FixedSGPRs)
		}
		if !rsrc.VGPRBlocks.Set(&d.RSRC1, int64(max(vgprs-1, 0)/meta.VGPRBlock(r.arch))) ||
			!rsrc.SGPRBlocks.Set(&d.RSRC1, int64(max(sgprs-1, 0)/rsrc.SGPRBlock)) {
			r.failAt(int(f.firstLine()), 0, "the descriptor of "+f.Name+" asks for more registers than "+r.arch.String()+" has", "")
		}
		if !rsrc.AccumBlocks.Set(&d.RSRC3, int64(max(cmp.Or(accumOffset, min(vgprs, isa.NumVGPRs))-1, 0)/rsrc.AccumBlock)) {
			r.failAt(int(f.firstLine()), 0, fmt.Sprintf("the accum_offset of %s cannot be %d", f.Name, accumOffset), "")
		}
	}
	f.descriptor = d
	d.Apply(f.Kernel)
}

func (f *function) firstLine() int32 {
	if len(f.Code) == 0 {
		return 0
	}
	return f.Code[0].Line
}

// metadataLine takes a line of a YAML block, and parses the block at its end.
func (r *reader) metadataLine() {
	l := &r.llvm
	switch s := trim(r.raw); {
	case hasPrefix(s, ".end_amd"):
		if m, err := meta.ParseYAML([]byte(l.yaml.String())); err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			r.warn(nil, diag.BadMetadata, l.yamlLine, "the metadata cannot be read, so the group size and the arguments are unknown ("+reason+")")
		} else {
			l.metadata = append(l.metadata, m)
		}
		l.yamlLine = 0
		l.yaml.Reset()
	case l.yaml.Len()+len(r.raw) > r.limits.MetadataBytes:
		r.refuse(&kernel.Error{Line: l.yamlLine, Cause: fmt.Sprintf("this metadata is larger than the limit of %d MiB", r.limits.MetadataBytes>>20)})
	case s != "---" && s != "...":
		// YAML allows no tab, but editors make them of its indentation.
		l.yaml.WriteString(strings.ReplaceAll(r.raw, "\t", "        "))
		l.yaml.WriteByte('\n')
	}
}
