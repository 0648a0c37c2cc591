package launch

// A shader has no list of its inputs, but its code shows them. One pass in the
// listing's order follows each SGPR back to a register that the driver set, or to
// a dword of a table that such a register points to. How the code then uses the
// value tells what it is. The pass ignores branches, so its result is a guess.

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// SGPRs names count SGPRs as a listing does.
func SGPRs(first, count int) string {
	if count == 1 {
		return fmt.Sprint("s", first)
	}
	return fmt.Sprintf("s[%d:%d]", first, first+count-1)
}

// An origin is where a value came from: a user SGPR, or a byte offset into the
// table to which that SGPR points.
type origin struct{ sgpr, offset int }

const inRegister = -1 // the offset of a value that came in the SGPR itself

// maxUserSGPRs holds what any driver fills, after the eight system values of a merged stage.
const maxUserSGPRs = 40

// A need is a resource that the code reaches through an origin.
type need struct {
	kind   Kind
	dwords int // of its descriptor or pointer
	line   int32
}

type needs struct {
	holds      map[isa.Reg]origin
	resources  map[origin]need
	tableEnds  map[int]int   // by SGPR, the bytes that the code loads
	firstReads map[int]int32 // by user SGPR, a line
	attributes map[int]bool
}

func findNeeds(k *kernel.Kernel) *needs {
	n := &needs{map[isa.Reg]origin{}, map[origin]need{}, map[int]int{}, map[int]int32{}, map[int]bool{}}
	for i := range maxUserSGPRs {
		n.holds[isa.Reg(i)] = origin{i, inRegister}
	}
	for i := range k.Code {
		n.visit(&k.Code[i])
	}
	return n
}

func (n *needs) visit(in *kernel.Instruction) {
	m := in.Memory()
	switch {
	case m.Space == isa.SpaceBuffer, m.Space == isa.SpaceScalar && in.Op.Has(isa.ScalarBuffer):
		n.use(m.Base, Buffer, in.Line)
	case m.Space == isa.SpaceImage:
		n.use(m.Base, Image, in.Line)
		n.use(m.Sampler, Sampler, in.Line)
	case m.Space == isa.SpaceScalar:
		n.use(m.Base, Table, in.Line)
	case m.Space == isa.SpaceGlobal:
		n.use(m.Base, Buffer, in.Line)
	case in.Op.Class() == isa.ClassInterp:
		n.attributes[int(in.Imm>>2)] = true
	}
	var uses isa.Uses
	in.Uses(&uses)
	for r := range uses.Reads.All() {
		if from, ok := n.holds[r]; ok && from.offset == inRegister && n.firstReads[from.sgpr] == 0 {
			n.firstReads[from.sgpr] = in.Line
		}
	}
	results := n.copied(in)
	if m.Space == isa.SpaceScalar {
		results = n.loaded(in, &m)
	}
	for r := range uses.Writes.All() {
		delete(n.holds, r)
	}
	for i, from := range results {
		n.holds[in.Dst.Reg+isa.Reg(i)] = from
	}
}

// copied returns the origins of what a scalar move writes.
func (n *needs) copied(in *kernel.Instruction) (origins []origin) {
	if !slices.Contains(scalarMoves(), in.Op) || in.Src[0].Kind != isa.Register {
		return nil
	}
	for i := range isa.Reg(in.Dst.Count) {
		from, ok := n.holds[in.Src[0].Reg+i]
		if !ok {
			break
		}
		origins = append(origins, from)
	}
	return origins
}

var scalarMoves = sync.OnceValue(func() []isa.Op { return []isa.Op{isa.MustOp("s_mov_b32"), isa.MustOp("s_mov_b64")} })

// loaded returns the origins of what a scalar load writes, if it reads a table
// at a constant offset.
func (n *needs) loaded(in *kernel.Instruction, m *isa.Memory) (origins []origin) {
	base, ok := n.holds[m.Base.Reg]
	if !ok || base.offset != inRegister || m.Base.Kind != isa.Register || in.Op.Has(isa.ScalarBuffer) || m.ScalarOffset.Kind != isa.NoOperand {
		return nil
	}
	for i := range int(in.Dst.Count) {
		origins = append(origins, origin{base.sgpr, int(m.Offset) + 4*i})
		n.tableEnds[base.sgpr] = max(n.tableEnds[base.sgpr], origins[i].offset+4)
	}
	return origins
}

// use notes that an operand is a descriptor or a pointer. Where the code supplies
// all but the address of a descriptor, or a pointer's upper half, the need is shorter.
func (n *needs) use(o isa.Operand, kind Kind, line int32) {
	first, ok := n.holds[o.Reg]
	if !ok || o.Kind != isa.Register {
		return
	}
	dwords := 1
	for ; dwords < int(o.Count); dwords++ {
		want := origin{first.sgpr, first.offset + 4*dwords}
		if first.offset == inRegister {
			want = origin{first.sgpr + dwords, inRegister}
		}
		if from, ok := n.holds[o.Reg+isa.Reg(dwords)]; !ok || from != want {
			break
		}
	}
	if kind == Table && first.offset != inRegister {
		kind = Buffer
	}
	// A table holds the whole descriptor, even if the code then changes some of it.
	if (kind == Image || kind == Sampler) && first.offset != inRegister {
		dwords = map[Kind]int{Image: 8, Sampler: 4}[kind]
	}
	if _, known := n.resources[first]; !known && (dwords >= 4 || kind == Buffer || kind == Table) {
		n.resources[first] = need{kind, dwords, line}
	}
}

func (n *needs) hasImage() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(n.resources)), func(r need) bool { return r.kind == Image })
}

// write gives the sections that would meet the needs.
func (n *needs) write(w io.Writer, k *kernel.Kernel, items int) {
	fmt.Fprintln(w, "\n# The code shows where it looks for each resource below. Types, formats and sizes\n# are guesses.")
	given := n.givenByConvention(k)
	entries := map[int]string{}
	var tables []int
	var free origin // resources must not overlap
	for i, from := range slices.SortedFunc(maps.Keys(n.resources), func(a, b origin) int {
		return cmp.Or(cmp.Compare(a.sgpr, b.sgpr), cmp.Compare(a.offset, b.offset))
	}) {
		r := n.resources[from]
		inTable := from.offset != inRegister
		if i >= MaxResources || inTable && (!slices.Contains(tables, from.sgpr) || from.sgpr == free.sgpr && from.offset < free.offset) ||
			!inTable && given[from.sgpr] {
			continue
		}
		name, dwords := fmt.Sprint(r.kind, i), r.dwords
		value := fmt.Sprintf("descriptor = %q", name)
		if dwords < 4 {
			value, dwords = fmt.Sprintf("pointer = %q", name), min(dwords, 2)
		}
		if r.kind == Table {
			tables, value = append(tables, from.sgpr), fmt.Sprintf("pointer = \"table%d\"", from.sgpr)
		} else {
			writeResource(w, r, name, items, i+1)
		}
		if inTable {
			entries[from.sgpr] += fmt.Sprintf("  { offset = %d, %s },\n", from.offset, value)
			free = origin{from.sgpr, from.offset + 4*max(dwords, 2)}
			if free.offset >= n.tableEnds[from.sgpr] {
				delete(n.tableEnds, from.sgpr)
			}
			continue
		}
		fmt.Fprintf(w, "\n[[register]] # line %d\nat = %q\n%s\n", r.line, SGPRs(from.sgpr, dwords), value)
		for j := range dwords {
			given[from.sgpr+j] = true
		}
	}
	for _, sgpr := range tables {
		if end, more := n.tableEnds[sgpr]; more || entries[sgpr] == "" {
			entries[sgpr] += fmt.Sprintf("  { offset = %d, value = 0 }, # the code loads other values up to here\n", max(end-4, 0))
		}
		fmt.Fprintf(w, "\n[[table]]\nname = \"table%d\"\nentries = [\n%s]\n", sgpr, entries[sgpr])
	}
	for _, index := range slices.Sorted(maps.Keys(n.attributes)) {
		fmt.Fprintf(w, "\n[[attribute]]\nindex = %d\nvalue = [0.0, 0.0, 0.0, 1.0]\n", index)
	}
	n.writeOthers(w, given)
}

// writeOthers lists the user SGPRs whose use does not tell what they are.
func (n *needs) writeOthers(w io.Writer, given map[int]bool) {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(n.firstReads)), func(sgpr int) bool { return given[sgpr] })
	if len(others) == 0 {
		return
	}
	fmt.Fprintln(w, "\n# The code also reads these, which may be constants, the group's ids or group_info:")
	for _, sgpr := range others {
		fmt.Fprintf(w, "#   s%d on line %d\n", sgpr, n.firstReads[sgpr])
	}
	fmt.Fprintf(w, "# Give each a value or a system value, as in:\n#\n# [[register]]\n# at = \"s%d\"\n# system = \"group_id_x\"\n", others[len(others)-1])
}

// givenByConvention returns the SGPRs that the simulator fills for AMD's compiler:
// the first two constant buffers, and the ids after the user SGPRs, if those are listed.
func (n *needs) givenByConvention(k *kernel.Kernel) map[int]bool {
	given := map[int]bool{}
	if k.ABI.Convention != kernel.Catalyst {
		return given
	}
	for sgpr := range n.firstReads {
		_, resource := n.resources[origin{sgpr, inRegister}]
		given[sgpr] = !resource && (k.ABI.HasRSRC2 || len(k.ABI.UserSGPRs) > 0)
	}
	for _, user := range k.ABI.UserSGPRs {
		if user.Kind == callconv.ConstantBuffer && user.Slot < 2 {
			given[user.First] = true
		}
	}
	return given
}

func writeResource(w io.Writer, r need, name string, items, seed int) {
	fmt.Fprintf(w, "\n[[%s]] # line %d\nname = %q\n", r.kind, r.line, name)
	switch r.kind {
	case Buffer:
		const roomy = 16 // elements for each work-item
		fmt.Fprintf(w, "type = \"u32\"\ncount = %d\n", roomy*items)
	case Image:
		fmt.Fprintf(w, "format = \"32_uint\"\nsize = [%[1]d, %[1]d]\n", isa.Lanes)
	default:
		return
	}
	fmt.Fprintf(w, "random = { seed = %d, min = 0, max = 15 }\n", seed)
}
