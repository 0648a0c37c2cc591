package advice

// Lanes that walk down a column of an array meet in one bank when its rows are a multiple of
// the banks' width. The cure is found by trying it: each access's addresses are moved as the
// padding or swizzle would move them, and the model counts the conflicts that are left.

import (
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// fewerConflicts proposes LDS accesses with no bank conflict.
type fewerConflicts struct{}

func (fewerConflicts) name() string { return "bank-conflict" }

// An ldsAccess is one whose lanes' addresses are known.
type ldsAccess struct {
	index    int
	runs     float64
	variants []lanes.Variant
}

// A layout moves the bytes of an array whose rows have so many.
type layout struct {
	row, pad uint32
	// swizzled, if not 0, is the size of the pieces of a row that change places instead.
	swizzled uint32
}

func (l layout) move(address uint32) uint32 {
	if l.swizzled == 0 {
		return address + address/l.row*l.pad
	}
	return address ^ address/l.row*l.swizzled%l.row
}

// curedShare is the least part of the conflicts' time that a layout must remove.
const curedShare = 0.6

func (fewerConflicts) propose(_ context.Context, s *Subject) (offer, error) {
	if !s.mayGain(model.LDS) {
		return offer{}, nil
	}
	cured, atomics := map[int]*timing.Access{}, false
	for _, class := range s.Group {
		for _, a := range class.Function.Listing().Accesses {
			if class.Function.ConflictCycles(&a) > 0 {
				free := a
				free.Pattern, free.Mix = model.Pattern{}, nil
				cured[a.Index], atomics = &free, atomics || s.inst(a.Index).Op.Has(isa.Atomic)
			}
		}
	}
	if len(cured) == 0 {
		return offer{}, nil
	}
	p, ok := s.editAll(func(e *timing.Edit) bool {
		e.Access = cured[e.Index]
		return e.Access != nil
	})
	if !ok {
		return offer{}, nil
	}
	if cures := s.layoutsFor(p.at); len(cures) > 0 && !atomics {
		return offer{proposals: cures, rivals: true}, nil
	}
	p.message = "Remove the LDS bank conflicts on " + s.place(p.at) + ": " + ConflictCure(atomics)
	if s.Language != Assembly && !atomics { // no padding was found, so the gain is only the most that another layout could give
		p.least = worthRestructuring
		p.message = "Remove the LDS bank conflicts on " + s.place(p.at) + ". No padding was found that ends them: lay the data out so that neighbouring " +
			s.say(workItem) + "s touch neighbouring words"
	}
	return offerOf(p)
}

// ConflictCure says how to end the bank conflict of an atomic, or of a plain access.
func ConflictCure(atomic bool) string {
	if atomic {
		return "give each lane its own dword and bank, and combine those afterwards, since atomics on one dword take turns too"
	}
	return "pad the rows or change the stride"
}

// layoutsFor proposes the best padding for some conflicting accesses, and a swizzle if that costs waves.
func (s *Subject) layoutsFor(conflicting []int) (proposals []proposal) {
	var known []ldsAccess
	piece, strides := uint32(s.Machine.LDS.BankBytes), map[uint32]bool{}
	for a, runs := range s.accesses() {
		found := s.Facts.Access(a.Index)
		if s.inst(a.Index).Space() != isa.SpaceLDS || found == nil || !found.Known() {
			continue
		}
		access := ldsAccess{a.Index, runs, found.Mix}
		if found.Mix == nil {
			access.variants = []lanes.Variant{{Lanes: found.Lanes, Active: found.Active, Share: 1}}
		}
		known = append(known, access)
		piece = max(piece, alignmentOf(s.inst(a.Index)))
		if slices.Contains(conflicting, a.Index) {
			strides[rowStride(found.Lanes, found.Active, alignmentOf(s.inst(a.Index)))] = true
		}
	}
	banks := uint32(s.Machine.LDS.Banks * s.Machine.LDS.BankBytes)
	rows := append(slices.Sorted(maps.Keys(strides)), banks)
	rows = slices.DeleteFunc(rows, func(row uint32) bool { return row < 2*piece || row%piece != 0 || row < 32 })
	var paddings, swizzles []layout
	for _, row := range rows {
		paddings = append(paddings, layout{row: row, pad: piece}, layout{row: row, pad: 2 * piece}, layout{row: row, pad: 4 * piece})
		if bits.OnesCount32(row) == 1 {
			swizzles = append(swizzles, layout{row: row, swizzled: piece})
		}
	}
	for _, layouts := range [...][]layout{paddings, swizzles} {
		best, ok := s.bestLayout(known, layouts)
		if !ok {
			continue
		}
		if p, fits := s.proposeLayout(known, conflicting, best, strides[best.row]); fits {
			if proposals = append(proposals, p); p.load == s.Load {
				break
			}
		}
	}
	return proposals
}

// alignmentOf gives the bytes to which an LDS access must stay aligned.
func alignmentOf(in *isa.Inst) uint32 {
	if in.Op.Has(isa.TwoAddress) || in.Op.Dwords() <= 1 {
		return uint32(in.Op.ElementBytes())
	}
	return 4 << bits.Len(uint(in.Op.Dwords()-1))
}

// rowStride gives the commonest distance between neighbouring lanes that are not side by side.
func rowStride(addresses *lanes.Addresses, active uint64, element uint32) (stride uint32) {
	counts := map[uint32]int{}
	for lane := 1; lane < isa.Lanes; lane++ {
		distance := int32(addresses[lane] - addresses[lane-1])
		if d := uint32(max(distance, -distance)); active>>(lane-1)&3 == 3 && d > element {
			if counts[d]++; counts[d] > counts[stride] {
				stride = d
			}
		}
	}
	return stride
}

// patternsUnder gives an access's patterns once its array has a layout.
func (s *Subject) patternsUnder(a *ldsAccess, l layout) (mix []timing.PatternShare) {
	in := s.inst(a.index)
	for _, v := range a.variants {
		var moved [isa.Lanes]uint64
		if v.Lanes == nil {
			continue
		}
		// The part that all lanes share is left out, so some may lie below zero.
		lowest := int32(0)
		for _, address := range v.Lanes {
			lowest = min(lowest, int32(address))
		}
		base := (uint32(-lowest) + l.row - 1) / l.row * l.row
		for lane, address := range v.Lanes {
			moved[lane] = uint64(l.move(uint32(address) + base))
		}
		mix = append(mix, timing.PatternShare{Pattern: s.Timer.Model().Pattern(in, &model.Lanes{Active: v.Active, Address: &moved}), Share: v.Share})
	}
	return mix
}

// bestLayout gives the first of the layouts that leave the banks least work, if it cures enough.
func (s *Subject) bestLayout(accesses []ldsAccess, layouts []layout) (best layout, ok bool) {
	conflicts := func(l layout) (cycles float64) {
		for i := range accesses {
			a, in := &accesses[i], s.inst(accesses[i].index)
			free := s.Timer.Model().Cost(in, model.Place{}, model.Access{}).Pipe
			for _, part := range s.patternsUnder(a, l) {
				cycles += a.runs * part.Share * float64(s.Timer.Model().Cost(in, model.Place{}, model.Access{Pattern: part.Pattern}).Pipe-free)
			}
		}
		return cycles
	}
	// The earlier layouts are the plainer ones, so a later one must be clearly better.
	present, margin := conflicts(layout{row: 1}), Noticeable
	if s.Language != Assembly { // an index that is no longer a base and a constant costs a compiler registers
		margin = 2 * worthRestructuring
	}
	least := (1 - curedShare) * present
	for _, l := range layouts {
		if left := conflicts(l); left < least {
			best, least, ok = l, left-margin*present, true
		}
	}
	return best, ok
}

func (s *Subject) proposeLayout(accesses []ldsAccess, conflicting []int, l layout, isRow bool) (proposal, bool) {
	d, ways := s.newDraft(), 1
	for i := range accesses {
		a := &accesses[i]
		mix, moved := s.patternsUnder(a, l), s.same(a.index)
		if len(mix) == 0 {
			continue
		}
		ways = max(ways, s.Function.Listing().AccessAt(a.index).WorstWays())
		moved.alter = func(access *timing.Access) { access.Pattern, access.Mix = mix[0].Pattern, mix }
		d.replace(a.index, moved)
		// The address takes more arithmetic where it is made. A swizzle, or a compiler, also needs it for each offset.
		maker := s.dataFlow().producer(a.index, moved.Memory().Address)
		switch {
		case l.swizzled != 0 || !isRow && s.Language != Assembly:
			d.replace(a.index, append(s.plainVALU(1), moved)...)
		case !isRow && maker != kernel.None && len(d.at(maker)) == 1:
			d.replace(maker, append(d.at(maker), s.plainVALU(2)...)...)
		}
	}
	word, array := uint32(s.Machine.LDS.BankBytes), s.say(ldsMemory)
	var cure string
	switch {
	case l.swizzled != 0:
		cure = fmt.Sprintf("swizzle the %s array, whose rows have %d bytes: in units of %d bytes, use the column `col ^ (row %% %d)` in every access",
			array, l.row, l.swizzled, l.row/l.swizzled)
	case !isRow && s.Language == Assembly:
		cure = fmt.Sprintf("leave %d bytes free after every %d, so that each address a becomes a + a / %d * %d", l.pad, l.row, l.row, l.pad)
	case !isRow:
		cure = fmt.Sprintf("leave %d bytes free after every %d of the %s array: for 4-byte elements, index it by `i + i / %d%s` in every access",
			l.pad, l.row, array, l.row/word, timesText(l.pad/word))
	case s.Language == Assembly:
		cure = fmt.Sprintf("pad the rows from %d to %d bytes", l.row, l.row+l.pad)
	default:
		cure = fmt.Sprintf("pad the rows of the %s array from %d to %d bytes, as in `float tile[...][%d + %d]`", array, l.row, l.row+l.pad, l.row/word, l.pad/word)
	}
	p := d.propose(conflicting, fmt.Sprintf("Remove the LDS bank conflicts, up to %d-way, on %s: %s", ways, s.place(conflicting), cure))
	var fits bool
	p.load, fits = s.loadWith(0, s.Resources.LDSBytes/int(l.row)*int(l.pad))
	if p.least = Noticeable; l.swizzled != 0 {
		p.effort = worthRedrafting
	}
	return p, fits
}

func timesText(n uint32) string {
	if n == 1 {
		return ""
	}
	return fmt.Sprintf(" * %d", n)
}
