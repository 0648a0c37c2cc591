package advice

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A draft is the kernel with other instructions in its blocks. Its blocks and loops stay, and
// with them all that was decided of its branches.
type draft struct {
	s *Subject
	// pieces holds what stands in the place of an instruction; none if it is dropped.
	pieces map[int][]piece
	// unrolled gives, by loop, how many trips one now stands for.
	unrolled map[int]float64
	// unread holds the values that a piece no longer reads, and passedOn the dropped
	// instructions whose readers now read their sources.
	unread   map[edge]bool
	passedOn map[int]bool
}

// An edge leads from an instruction to one that reads its result.
type edge struct{ producer, consumer int }

// A piece is an instruction of a draft.
type piece struct {
	isa.Inst
	// from is the instruction whose access, branch or call it keeps, or kernel.None.
	from int
	// alter changes that access. It may be nil.
	alter func(*timing.Access)
}

func (s *Subject) newDraft() *draft {
	return &draft{s, map[int][]piece{}, map[int]float64{}, map[edge]bool{}, map[int]bool{}}
}

// same gives an instruction of the kernel as a piece.
func (s *Subject) same(index int) piece { return piece{Inst: *s.inst(index), from: index} }

// made gives a new instruction, with no operands.
func (s *Subject) made(name string) piece {
	return piece{Inst: s.Kernel.Arch.Inst(isa.MustOp(name)), from: kernel.None}
}

// plainVALU gives instructions that stand for any full-rate ones.
func (s *Subject) plainVALU(count int) []piece {
	return slices.Repeat([]piece{s.made("v_mov_b32")}, count)
}

func (s *Subject) waitFor(w isa.Waits) piece {
	p := s.made("s_waitcnt")
	p.SetWaits(w)
	return p
}

var noWaits = isa.Waits{VM: isa.NoWait, Exp: isa.NoWait, LGKM: isa.NoWait}

func (s *Subject) waitForVM(count int) piece {
	w := noWaits
	w.VM = count
	return s.waitFor(w)
}

func (d *draft) replace(index int, pieces ...piece) { d.pieces[index] = pieces }

func (d *draft) drop(index int) { d.pieces[index] = nil }

// passOn drops an instruction whose result is now one of its sources.
func (d *draft) passOn(index int) { d.pieces[index], d.passedOn[index] = nil, true }

// replaceRange puts pieces in the place of Code[first:end].
func (d *draft) replaceRange(first, end int, pieces []piece) {
	for i := first; i < end; i++ {
		d.drop(i)
	}
	d.pieces[first] = pieces
}

// at gives what stands in an instruction's place.
func (d *draft) at(index int) []piece {
	if pieces, changed := d.pieces[index]; changed {
		return pieces
	}
	return []piece{d.s.same(index)}
}

func (d *draft) isDropped(index int) bool {
	pieces, changed := d.pieces[index]
	return changed && len(pieces) == 0
}

// stopReading says that an instruction no longer needs one of its operands.
func (d *draft) stopReading(index int, o isa.Operand) {
	for _, producer := range d.s.dataFlow().producers(index, o) {
		d.unread[edge{producer, index}] = true
	}
}

// prune drops the arithmetic and scalar loads whose results nothing reads any more.
func (d *draft) prune() {
	g := d.s.dataFlow()
	for again := true; again; {
		again = false
		for i := len(g.users) - 1; i >= 0; i-- {
			reads := func(user int) bool { return !d.unread[edge{i, user}] && (!d.isDropped(user) || d.passedOn[user]) }
			in := d.s.inst(i)
			if len(g.users[i]) > 0 && (!d.isDropped(i) || d.passedOn[i]) && (isArithmetic(in) || isScalarLoad(in)) && !slices.ContainsFunc(g.users[i], reads) {
				d.drop(i)
				delete(d.passedOn, i)
				again = true
			}
		}
	}
}

// mendWaits fits the waits on vmcnt to a draft from which some vector accesses are gone.
func (d *draft) mendWaits(gone []int) {
	slices.Sort(gone)
	before := func(index int) int { n, _ := slices.BinarySearch(gone, index); return n }
	for _, wait := range d.s.Waits.List {
		w := d.s.inst(wait.Index).Waits()
		if w.VM == isa.NoWait {
			continue
		}
		w.VM = isa.NoWait
		for _, p := range wait.Covered {
			if _, isGone := slices.BinarySearch(gone, int(p.Op)); isGone || p.Queue.Counter() != isa.VMCnt || !d.s.inst(int(p.Op)).Op.Has(isa.Returns) {
				continue
			}
			if count := max(int(p.Age)-max(before(wait.Index)-before(int(p.Op)), 0), 0); w.VM == isa.NoWait || count < w.VM {
				w.VM = count
			}
		}
		if d.drop(wait.Index); w != noWaits {
			d.replace(wait.Index, d.s.waitFor(w))
		}
	}
}

// A drafted kernel is a draft's code, laid out.
type drafted struct {
	*draft
	kernel *kernel.Kernel
	all    []piece // by its index
	start  []int   // by index in the old code, and one more: where its pieces begin
}

func (d *draft) layOut() *drafted {
	old := d.s.Kernel
	k := &kernel.Kernel{
		Name: old.Name, Stage: old.Stage, Arch: old.Arch, Module: old.Module, Address: old.Address, Declared: old.Declared, ABI: old.ABI,
		Blocks: slices.Clone(old.Blocks), Loops: old.Loops,
	}
	out := &drafted{d, k, make([]piece, 0, len(old.Code)), make([]int, len(old.Code)+1)}
	for b := range k.Blocks {
		block := &k.Blocks[b]
		first := len(out.all)
		for i := block.First; i < block.End; i++ {
			out.start[i] = len(out.all)
			out.all = append(out.all, d.at(i)...)
		}
		if len(out.all) == first { // no block may be empty
			out.all = append(out.all, d.s.made("s_nop"))
		}
		block.First, block.End = first, len(out.all)
	}
	out.start[len(old.Code)] = len(out.all)
	k.Code = make([]kernel.Instruction, len(out.all))
	offset := old.Code[0].Offset
	for i, p := range out.all {
		k.Code[i] = kernel.Instruction{Inst: p.Inst, Offset: offset, Target: kernel.None}
		if offset += uint32(p.Size()); p.from != kernel.None && old.Code[p.from].Target != kernel.None {
			k.Code[i].Target = int32(out.start[old.Code[p.from].Target])
		}
	}
	for _, call := range old.Calls {
		call.Index = out.indexOf(call.Index)
		k.Calls = append(k.Calls, call)
	}
	return out
}

// indexOf finds an instruction that stays in its place, as calls do.
func (d *drafted) indexOf(old int) int {
	return d.start[old] + slices.IndexFunc(d.all[d.start[old]:], func(p piece) bool { return p.from == old })
}

// group gives the draft as each class of waves runs it.
func (d *drafted) group(level model.Level) timing.Group {
	group := slices.Clone(d.s.Group)
	for c := range group {
		old := group[c].Function.Listing()
		l := timing.Listing{Kernel: d.kernel, Branches: old.Branches, Loops: slices.Clone(old.Loops), Calls: slices.Clone(old.Calls), Level: level}
		for i, p := range d.all {
			if was := old.AccessAt(p.from); was != nil {
				access := *was
				if access.Index = i; p.alter != nil {
					p.alter(&access)
				}
				l.Accesses = append(l.Accesses, access)
			}
		}
		for i := range l.Calls {
			l.Calls[i].Index = d.indexOf(l.Calls[i].Index)
		}
		for loop, trips := range d.unrolled {
			l.Loops[loop].Runs /= trips
		}
		group[c].Function = d.s.Timer.Prepare(l)
	}
	if level != d.s.Level && len(d.kernel.Calls) > 0 {
		return group.AtLevel(level)
	}
	return group
}

func (d *drafted) measure(level model.Level) *timing.Measure {
	group := d.group(level)
	return d.s.measureFocus(group, d.start[d.s.Focus.First], d.start[d.s.Focus.End])
}

// measureFocus measures the focus in another group, whose code has it from first to end.
func (s *Subject) measureFocus(group timing.Group, first, end int) *timing.Measure {
	switch s.Focus.Measure.Pass.Extent {
	case timing.Whole:
		return group.Measure(group.Whole())
	case timing.Trip:
		return group.Measure(group.Trip(s.Focus.Loop))
	}
	if first < end {
		if pass, err := group.Range(first, end); err == nil {
			return group.Measure(pass)
		}
	}
	return s.Focus.Measure // nothing is left to time, so no gain is claimed
}

// propose offers the draft, for the same waves.
func (d *draft) propose(at []int, message string) proposal {
	p := proposal{message: message, at: at, measure: d.layOut().measure, load: d.s.Load, least: worthRedrafting}
	if d.s.Focus.Loop != kernel.None {
		p.work = d.unrolled[d.s.Focus.Loop]
	}
	return p
}

// touched gives the registers that an instruction may read, and those that it may write.
func (s *Subject) touched(index int) (t touches) {
	for _, touch := range s.Code.Touches(index) {
		if role := touch.Role(); !role.Writes() || role != flow.Write {
			t.reads.Add(touch.Reg(), 1)
		}
		if touch.Role().Writes() {
			t.writes.Add(touch.Reg(), 1)
		}
	}
	return t
}

type touches struct{ reads, writes isa.Regs }

func overlap(a, b *isa.Regs) bool {
	for i := range a {
		if a[i]&b[i] != 0 {
			return true
		}
	}
	return false
}

// meets reports whether any of some registers is read or written.
func (t *touches) meets(regs *isa.Regs) bool {
	return overlap(&t.reads, regs) || overlap(&t.writes, regs)
}

// clashes reports whether two instructions must keep their order.
func (t *touches) clashes(other *touches) bool {
	return t.meets(&other.writes) || overlap(&t.writes, &other.reads)
}

func (t *touches) include(other *touches) {
	t.reads.Include(&other.reads)
	t.writes.Include(&other.writes)
}
