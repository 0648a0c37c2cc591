package compile

// Which resource an instruction of the driver's code reaches. Each descriptor set that a shader
// uses is a table, whose address comes in an SGPR, in the order of the sets. The code loads
// descriptors from the tables, and the pipeline's layout says which lies where. A table with
// a load that fits no descriptor is not understood, and gives no names.

import (
	"maps"
	"slices"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/isa"
)

// A descriptorTable lists a set's descriptors, or arrays of them.
type descriptorTable []descriptorSlot

type descriptorSlot struct {
	offset, stride, count int
	resource              *spirv.Resource // nil if the shader does not use it
}

// descriptorTables lists the sets that a module uses.
func descriptorTables(bindings []radv.PlacedBinding, m *spirv.Module) (tables []descriptorTable) {
	resources := m.Resources()
	for i, b := range bindings {
		if !slices.ContainsFunc(resources, func(r spirv.Resource) bool { return r.Set == b.Set }) {
			continue
		}
		if i == 0 || bindings[i-1].Set != b.Set {
			tables = append(tables, nil)
		}
		slot := descriptorSlot{offset: b.Offset, stride: b.Stride, count: int(b.Count)}
		if at := slices.IndexFunc(resources, func(r spirv.Resource) bool { return r.Set == b.Set && r.Binding == b.Binding.Binding }); at >= 0 {
			slot.resource = &resources[at]
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], slot)
	}
	return tables
}

// at returns the resource whose descriptor starts at an offset. A multisampled image has a second one after it.
func (t descriptorTable) at(offset int) *spirv.Resource {
	const secondDescriptor = 32
	for _, s := range t {
		if into := offset - s.offset; into >= 0 && into < s.stride*s.count && (into%s.stride == 0 || into%s.stride == secondDescriptor) {
			return s.resource
		}
	}
	return nil
}

// A scalar is what an SGPR holds: the value that another had at the start, or a dword loaded through that.
type scalar struct {
	entry  isa.Reg
	loaded bool
	offset int
}

// scalars has the SGPRs whose value is known.
type scalars map[isa.Reg]scalar

var move32, move64 = isa.MustOp("s_mov_b32"), isa.MustOp("s_mov_b64")

var vertexAttributes = &spirv.Resource{Name: "vertex_attributes"}

// resourcesOf gives, by index, the resources of those instructions whose descriptors can be
// followed. pointers are the SGPRs of the tables that the driver found a need for.
func resourcesOf(insts []isa.Inst, tables []descriptorTable, pointers []int) map[int]*spirv.Resource {
	descriptors := followDescriptors(insts)
	found, doubted := map[int]*spirv.Resource{}, map[isa.Reg]bool{}
	for i, d := range descriptors {
		// A texel buffer is indexed too, but takes its format from the descriptor.
		if in := &insts[i]; in.Has(isa.IdxEn) && in.Op.Has(isa.Load) && (in.Memory().Typed || !in.Op.Has(isa.Formatted)) {
			found[i], pointers = vertexAttributes, slices.DeleteFunc(pointers, func(sgpr int) bool { return sgpr == int(d.entry) })
		}
	}
	for i, d := range descriptors {
		if n := slices.Index(pointers, int(d.entry)); n >= 0 && len(pointers) == len(tables) {
			found[i] = tables[n].at(d.offset)
			doubted[d.entry] = doubted[d.entry] || found[i] == nil
		}
	}
	maps.DeleteFunc(found, func(i int, _ *spirv.Resource) bool { return doubted[descriptors[i].entry] })
	return found
}

// followDescriptors gives, by index, where each access's descriptor was loaded from.
// It passes over the code until no branch teaches its target anything new.
func followDescriptors(insts []isa.Inst) (descriptors map[int]scalar) {
	const userSGPRs = 32
	arriving := map[int]scalars{0: {}} // by offset
	for r := range isa.Reg(userSGPRs) {
		arriving[0][r] = scalar{entry: r}
	}
	for again := true; again; {
		again, descriptors = false, map[int]scalar{}
		var state scalars
		for i, at := 0, 0; i < len(insts); i, at = i+1, at+insts[i].Size() {
			in := &insts[i]
			if state = meet(state, arriving[at]); state == nil {
				continue
			}
			if base := in.Memory().Base; in.Op.Has(isa.Load|isa.Store|isa.Atomic) && base.Kind == isa.Register && base.Count >= 4 {
				// The driver may patch a descriptor's address, but leaves its third dword.
				if third := state[base.Reg+2]; third.loaded {
					descriptors[i] = scalar{third.entry, true, third.offset - 8}
				}
			}
			state.step(in)
			if delta, ok := in.BranchDelta(); ok {
				before := arriving[at+delta]
				arriving[at+delta] = meet(maps.Clone(state), before)
				again = again || delta <= 0 && (before == nil || len(arriving[at+delta]) < len(before))
				if !in.Op.Has(isa.Conditional) {
					state = nil
				}
			}
		}
	}
	return descriptors
}

// meet keeps in a what b agrees with. Nil stands for no path.
func meet(a, b scalars) scalars {
	if a == nil {
		return maps.Clone(b)
	}
	maps.DeleteFunc(a, func(r isa.Reg, value scalar) bool { other, ok := b[r]; return b != nil && (!ok || other != value) })
	return a
}

func (s scalars) step(in *isa.Inst) {
	written := scalars{}
	access := in.Memory()
	table, known := s[access.Base.Reg]
	for n := range isa.Reg(in.Dst.Count) {
		if from, ok := s[in.Src[0].Reg+n]; ok && (in.Op == move32 || in.Op == move64) && in.Src[0].Kind == isa.Register {
			written[in.Dst.Reg+n] = from
		} else if access.Space == isa.SpaceScalar && access.Load && access.Base.Count == 2 && known && !table.loaded && access.ScalarOffset.Kind != isa.Register {
			written[in.Dst.Reg+n] = scalar{table.entry, true, int(access.Offset) + 4*int(n)}
		}
	}
	for _, dst := range [...]isa.Operand{in.Dst, in.SDst} {
		for n := isa.Reg(0); dst.Kind == isa.Register && n < isa.Reg(dst.Count); n++ {
			delete(s, dst.Reg+n)
		}
	}
	maps.Copy(s, written)
}
