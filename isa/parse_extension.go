package isa

import "strings"

// The modifiers of vector instructions from gfx8 on: SDWA, DPP and op_sel.

// An extension is what a line has said of SDWA or DPP.
type extension struct {
	enc Encoding // SDWA, DPP or 0
	Selection
	Shuffle
	hasPattern, hasUnused bool
	pads                  bool // CLRX's spelling was used, whose default is UnusedPad
}

// extend notes that the text asks for the SDWA or the DPP format.
func (p *parser) extend(enc Encoding, at span) {
	switch {
	case p.extension.enc == enc:
	case p.gen.formats[enc].dwords == 0:
		p.later(at, enc.String(), 8)
	case p.extension.enc != 0 || p.width != 0:
		p.fail(at, p.quote(at)+" needs the "+enc.String()+" form, and the rest of the line another")
	case !p.gen.extends(p.row, enc):
		p.fail(at, p.row.name+" has no "+enc.String()+" form")
	default:
		p.extension = extension{enc: enc, Selection: Selection{Src: [2]Part{Dword, Dword}, Dst: Dword}, Shuffle: Shuffle{RowMask: 15, BankMask: 15}}
	}
}

// laterVectorModifier reads a modifier whose name has been read, and reports whether the opcode takes it.
func (p *parser) laterVectorModifier(name string, at span, hasValue bool) bool {
	if p.gen.formats[SDWA].dwords == 0 || !p.takesModifiers() {
		return false
	}
	if p.row.class == ClassLaneSwap {
		return hasValue && p.swapOption(name)
	}
	if is(name, "high") && !hasValue && p.row.enc == VOP3 && p.row.class == ClassInterp {
		p.Inst.Mods.Flags |= High
		return true
	}
	return hasValue && (p.halvesOption(name) || p.sdwaOption(name, at)) || p.dppModifier(name, at, hasValue)
}

func (p *parser) swapOption(name string) bool {
	switch mods := &p.Inst.Mods; {
	case is(name, "fi"):
		mods.OpSel |= fetchInactive * uint8(p.bounded("fi", 0, 1))
	case is(name, "bound_ctrl"):
		p.bounded("bound_ctrl", 0, 1) // as in DPP, either value sets the bit
		mods.OpSel |= boundedSwap
	default:
		return false
	}
	return true
}

func (p *parser) sdwaOption(name string, at span) bool {
	e, r := &p.extension, p.row
	switch {
	case is(name, "src0_sel") && r.src[0] != NoType:
		p.extend(SDWA, at)
		e.Src[0] = p.part()
	case is(name, "src1_sel") && r.src[1] != NoType:
		p.extend(SDWA, at)
		e.Src[1] = p.part()
	case is(name, "dst_sel") && r.selectsDst():
		p.extend(SDWA, at)
		e.pads = !strings.Contains(p.peekWord(), "_") && !is(p.peekWord(), "dword")
		e.Dst = p.part()
	case (is(name, "dst_unused") || is(name, "dst_un")) && r.selectsDst():
		p.extend(SDWA, at)
		e.Unused, e.hasUnused = Unused(p.named(&unusedNames, "a way to fill a register", int64(UnusedPreserve))), true
	default:
		return false
	}
	return true
}

// selectsDst reports whether an opcode's SDWA form has dst_sel and dst_unused.
func (r *row) selectsDst() bool { return r.dst != NoType && !r.hasSyntax(wholeDst) }

func (p *parser) part() Part {
	for i := range clrxPartNames {
		if n, ok := clrxPartNames[i].find(p.peekWord()); ok {
			p.word()
			return Part(n)
		}
	}
	return Part(p.named(&partNames, "a part of a register", int64(Dword)))
}

// A dppPattern is a way to write some values of Shuffle.Control: the counts from least to most give those from first on.
type dppPattern struct {
	name        string
	first       uint16
	least, most int64 // both 0 if it takes no count
}

var dppPatterns = [...]dppPattern{
	{"quad_perm", 0, 0, 255},
	{"row_shl", rowShiftLeft + 1, 1, 15}, {"row_shr", rowShiftRight + 1, 1, 15}, {"row_ror", rowRotateRight + 1, 1, 15},
	{"wave_shl", waveShiftLeft, 1, 1}, {"wave_rol", waveRotateLeft, 1, 1}, {"wave_shr", waveShiftRight, 1, 1}, {"wave_ror", waveRotateRight, 1, 1},
	{"row_mirror", rowMirror, 0, 0}, {"row_half_mirror", rowHalfMirror, 0, 0},
	{"row_bcast", rowBroadcast15, 15, 15}, {"row_bcast", rowBroadcast31, 31, 31},
	{"row_bcast15", rowBroadcast15, 0, 0}, {"row_bcast31", rowBroadcast31, 0, 0},
	{"row_newbcast", rowNewBroadcast, 0, 15},
}

// pattern returns LLVM's way to write the control, or nil if it means nothing.
func (s Shuffle) pattern() *dppPattern {
	for i := range dppPatterns {
		if d := &dppPatterns[i]; s.Control >= d.first && int64(s.Control-d.first) <= d.most-d.least {
			return d
		}
	}
	return nil
}

func (p *parser) dppModifier(name string, at span, hasValue bool) bool {
	e := &p.extension
	switch {
	case is(name, "sdwa") && !hasValue:
		p.extend(SDWA, at)
	case is(name, "dpp") && !hasValue:
		p.extend(DPP, at)
		e.hasPattern = true // CLRX leaves out quad_perm:[0,0,0,0]
	case is(name, "row_mask") && hasValue:
		p.extend(DPP, at)
		e.RowMask = uint8(p.bounded("row_mask", 0, 15))
	case is(name, "bank_mask") && hasValue:
		p.extend(DPP, at)
		e.BankMask = uint8(p.bounded("bank_mask", 0, 15))
	case is(name, "bound_ctrl"):
		// Older listings write the value that the lane reads, 0, and newer ones the bit.
		if p.extend(DPP, at); hasValue {
			p.bounded("bound_ctrl", 0, 1)
		}
		e.BoundControl = true
	default:
		return p.dppControl(name, at, hasValue)
	}
	return true
}

func (p *parser) dppControl(name string, at span, hasValue bool) bool {
	for i := range dppPatterns {
		d := &dppPatterns[i]
		if !is(name, d.name) || hasValue != (d.most > 0) && d.most != 1 {
			continue
		}
		p.extend(DPP, at)
		control := d.first
		switch from := p.here(); {
		case d.first == 0:
			lanes, count := p.list("a lane", 2, 4)
			if control = uint16(lanes); count != 4 {
				p.fail(p.since(from), "quad_perm needs four lanes")
			}
		case d.first == rowBroadcast15 && hasValue:
			lane := p.bounded("row_bcast", 15, 31)
			if control += uint16(lane / 16); lane%16 != 15 {
				p.fail(p.since(from), "row_bcast must be 15 or 31")
			}
		case hasValue:
			control += uint16(p.bounded(d.name, d.least, d.most) - d.least)
		}
		if p.extension.Control, p.extension.hasPattern = control, true; !p.gen.shuffles(p.extension.Shuffle) {
			p.lacks(at, d.name, unifiedArchs())
		}
		return true
	}
	return false
}

// list reads "[a,b]" of up to most numbers of so many bits, and packs them from bit 0 up.
func (p *parser) list(what string, bits, most int) (packed uint8, count int) {
	p.want('[')
	for more := true; more; more = count < most && p.take(',') {
		packed |= uint8(p.bounded(what, 0, 1<<bits-1)) << (bits * count)
		count++
	}
	p.want(']')
	return packed, count
}

// halvesOption reads op_sel and its like. As for llvm-mc, a bit that stands for no operand is ignored.
func (p *parser) halvesOption(name string) bool {
	r, mods := p.row, &p.Inst.Mods
	sources := r.sources()
	used := uint8(1)<<sources - 1
	var target *uint8
	switch packed := r.enc == VOP3P; {
	case is(name, "op_sel") && (packed || r.hasSyntax(takesOpSel)):
		target = &mods.OpSel
	case is(name, "op_sel_hi") && packed:
		target = &mods.OpSelHi
	case (is(name, "neg_lo") || is(name, "neg")) && packed:
		target = &p.negLo
	case is(name, "neg_hi") && packed:
		target = &mods.NegHi
	default:
		return false
	}
	bits, _ := p.list("a bit", 1, 4)
	switch *target = bits & used; {
	case r.class == ClassInterp, r.hasSyntax(picksByte):
		*target = bits & r.opSelBits()
	case r.enc == VOP3 && bits>>sources&1 != 0:
		*target |= OpSelDst
	}
	return true
}

// finishExtension gives the instruction its SDWA or DPP modifiers, and checks that the format holds its operands.
func (p *parser) finishExtension(sdst *arg, src *[3]arg) {
	in, r, e := &p.Inst, p.row, &p.extension
	form := "the " + e.enc.String() + " form of "
	general := e.enc == SDWA && p.gen.sdwaIsGeneral()
	// refuse blames the generation if a later one's SDWA can take it.
	refuse := func(at span, what string, laterSDWA bool) {
		if laterSDWA && e.enc == SDWA {
			p.later(at, "SDWA with "+what, 9)
		}
		p.fail(at, form+r.name+" cannot take "+what)
	}
	for i := range 2 {
		switch e.SignExtend[i] = src[i].extends; {
		case in.Src[i].Kind == Literal:
			refuse(src[i].at, "a literal", false)
		case in.Src[i].Reg == LDSDirect:
			refuse(src[i].at, "lds_direct", false)
		case in.Src[i].Kind != NoOperand && !in.Src[i].isVGPR() && !general:
			refuse(src[i].at, "a source that is not a VGPR", true)
		}
	}
	switch {
	case r.sdst != NoType && in.SDst != vcc && (!general || r.enc != VOPC):
		refuse(sdst.at, "a mask other than vcc", r.enc == VOPC)
	case r.src[2] == LaneMask && in.Src[2] != vcc:
		refuse(src[2].at, "a mask other than vcc", false)
	case in.OMod != 0 && (!general || r.dst == NoType):
		refuse(p.mnemonic, "mul or div", r.dst != NoType)
	case in.Has(Clamp) && (e.enc == DPP || !p.gen.sdwaClamps(r)):
		refuse(p.mnemonic, "clamp", false)
	case e.enc == DPP && !e.hasPattern:
		p.fail(p.mnemonic, form+r.name+" needs a pattern, such as row_shr:1")
	}
	if e.enc == DPP {
		in.SetDPP(e.Shuffle)
		return
	}
	if r.selectsDst() && !e.hasUnused && !e.pads {
		e.Unused = UnusedPreserve
	}
	in.SetSDWA(e.Selection)
}

// finishPacked moves neg_lo to the sources. For a Mixed opcode, neg_hi means abs.
func (p *parser) finishPacked(src *[3]arg) {
	in, r := &p.Inst, p.row
	for i := range r.sources() {
		o := &in.Src[i]
		if o.Abs && !r.has(Mixed) {
			p.fail(src[i].at, r.name+" cannot take abs")
		}
		if o.Neg && !r.has(Mixed) {
			p.fail(src[i].at, r.name+" negates by neg_lo and neg_hi, each for its own half")
		}
		o.Neg = o.Neg || p.negLo>>i&1 != 0
		o.Abs = o.Abs || r.has(Mixed) && in.Mods.NegHi>>i&1 != 0
	}
	if r.has(Mixed) {
		in.Mods.NegHi = 0
	}
	if in.OMod != 0 {
		p.fail(p.mnemonic, r.name+" cannot take mul or div")
	}
}

// laterVectorModifiers lists, for a suggestion, the modifiers of this file that the opcode takes.
func (p *parser) laterVectorModifiers() (known []string) {
	if p.gen.extends(p.row, SDWA) {
		known = append(known, "dst_sel:", "dst_unused:", "src0_sel:", "src1_sel:")
	}
	if p.gen.extends(p.row, DPP) {
		known = append(known, "row_mask:", "bank_mask:", "bound_ctrl:")
		for _, d := range dppPatterns {
			known = append(known, d.name)
		}
	}
	if p.row.enc == VOP3P {
		known = append(known, "op_sel:", "op_sel_hi:", "neg_lo:", "neg_hi:")
	}
	return known
}
