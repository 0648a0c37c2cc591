package lanes

import "github.com/gcnca/gcnca/isa"

const anyOutcome = isa.Less | isa.Equal | isa.Greater

func (b *builder) maskLogic(in *isa.Inst, r rule) {
	x, y := b.sourceMask(in, 0), b.exec
	if r.form == formMaskLogic {
		y = b.sourceMask(in, 1) // s_not_b64 has none, which reads as zero
	}
	if r.has(notFirst) {
		x = x.not()
	}
	if r.has(notSecond) {
		y = y.not()
	}
	switch r.op {
	case opAnd:
		x = b.and(x, y)
	case opOr:
		x = b.or(x, y)
	default:
		x = b.xor(x, y)
	}
	if r.has(notResult) {
		x = x.not()
	}
	if r.form == formSaveExec && !r.has(savesResult) {
		b.setMask(in.Dst.Reg, b.exec)
	} else {
		b.setMask(in.Dst.Reg, x)
	}
	if r.form == formSaveExec {
		b.setMask(isa.ExecLo, x)
	}
	b.setSCCAny(x)
}

// wholeQuads translates s_wqm_b64, which adds the other lanes of each quad to a mask.
func (b *builder) wholeQuads(in *isa.Inst) {
	m := b.sourceMask(in, 0)
	if lanes, known := b.leafLanes(m); known {
		lanes |= lanes >> 2
		m = b.leaf((lanes | lanes>>1) & (everyLane / 15) * 15)
	} else {
		m = b.or(m, b.variable(b.add(node{op: opUnknownMask})))
	}
	b.setMask(in.Dst.Reg, m)
	b.setSCCAny(m)
}

// selectWide translates s_cselect_b64, which chooses between masks or between numbers.
func (b *builder) selectWide(in *isa.Inst) {
	scc := b.scc()
	yesLo, yesHi := b.sourceSlot(in, 0, 0), b.sourceSlot(in, 0, 1)
	noLo, noHi := b.sourceSlot(in, 1, 0), b.sourceSlot(in, 1, 1)
	yes, yesIsMask := b.plainMask(yesLo, yesHi)
	no, noIsMask := b.plainMask(noLo, noHi)
	if yesIsMask && noIsMask {
		b.setMask(in.Dst.Reg, b.choose(scc, yes, no))
		return
	}
	b.write(in.Dst.Reg, b.selection(scc, b.word(yesLo), b.word(noLo)))
	b.write(in.Dst.Reg+1, b.selection(scc, b.word(yesHi), b.word(noHi)))
}

func (b *builder) compare(in *isa.Inst, c isa.Compare) {
	var outcome mask
	isSigned := c.Type == isa.I16 || c.Type == isa.I32 || c.Type == isa.I64
	switch {
	case c.Type.IsFloat() || !in.Plain() && !onlyChoosesParts(*in):
		if known, ok := b.floatCompare(in, c); ok {
			outcome = known
			break
		}
		n := b.floatTest(in, c, b.opaqueOf(in, opOpaqueMask))
		if n == unknown {
			n = b.add(node{op: opUnknownMask})
		}
		outcome = b.variable(n)
	case in.Enc == isa.SOPK && isSigned:
		outcome = b.compareWords(c.Condition, true, b.source(in, 0, 0), b.constant(uint32(int16(in.Imm))))
	case in.Enc == isa.SOPK:
		outcome = b.compareWords(c.Condition, false, b.source(in, 0, 0), b.constant(uint32(uint16(in.Imm))))
	case c.Type.Dwords() == 2:
		if m, whole := b.maskAgainstZero(in, c); whole {
			outcome = m
			break
		}
		x, y := b.wideSource(in, 0), b.wideSource(in, 1)
		n := b.compareNode(c.Condition, isSigned, x, y)
		b.nodes[n].op = opCompareWide
		outcome = b.variable(n)
	default:
		outcome = b.compareWords(c.Condition, isSigned, b.input(in, 0), b.input(in, 1))
	}
	if in.Op.Has(isa.WritesSCC) {
		b.set(isa.SCC, slot(b.maskNode(outcome)))
		return
	}
	n := b.maskNode(b.and(outcome, b.exec))
	b.setMaskNode(in.SDst.Reg, n)
	if c.WritesExec {
		b.setMaskNode(isa.ExecLo, n)
	}
}

// maskAgainstZero sees through the scalar compare by which later chips test whether a mask has a lane.
func (b *builder) maskAgainstZero(in *isa.Inst, c isa.Compare) (mask, bool) {
	if zero, constant := in.Constant(1); !in.Op.Has(isa.WritesSCC) || !constant || zero != 0 || !inScalars(&in.Src[0]) {
		return noLanes, false
	}
	lo, hi := b.sourceSlot(in, 0, 0), b.sourceSlot(in, 0, 1)
	if !holdsMask(lo, hi) {
		return noLanes, false
	}
	some := b.any(b.pairMask(lo, hi))
	if c.Condition&isa.Equal != 0 {
		return some.not(), true
	}
	return some, true
}

func (b *builder) wideSource(in *isa.Inst, i int) ref {
	lo, hi := b.source(in, i, 0), b.source(in, i, 1)
	return b.add(node{op: opWide, uniform: b.nodes[lo].uniform && b.nodes[hi].uniform, a: lo, b: hi})
}

func (b *builder) compareNode(c isa.Condition, isSigned bool, x, y ref) ref {
	uniform := b.nodes[x].uniform && b.nodes[y].uniform
	return b.add(node{op: opCompare, condition: c & anyOutcome, flag: isSigned, uniform: uniform, a: x, b: y})
}

// mirrored returns the condition with its operands exchanged.
func mirrored(c isa.Condition) isa.Condition {
	return c&isa.Equal | c&isa.Less<<2 | c&isa.Greater>>2
}

// compareWords sees through the two ways in which compilers turn a mask into a
// number and back: a select of constants, and the OR of its halves.
func (b *builder) compareWords(c isa.Condition, isSigned bool, x, y ref) mask {
	if _, ok := b.constantOf(x); ok {
		x, y, c = y, x, mirrored(c)
	}
	limit, ok := b.constantOf(y)
	holds := func(v uint32) mask {
		if c&outcomeOf(uint64(ordered(v, isSigned)), uint64(ordered(limit, isSigned))) != 0 {
			return allLanes
		}
		return noLanes
	}
	switch n := b.nodes[x]; {
	case !ok:
	case n.op == opSelect:
		yes, yesKnown := b.constantOf(n.a)
		if no, noKnown := b.constantOf(n.b); yesKnown && noKnown {
			return b.choose(n.mask(), holds(yes), holds(no))
		}
	case n.op == opOr && limit == 0 && holds(1) == holds(allBits):
		if m, whole := b.plainMask(slot(n.a), slot(n.b)); whole {
			return b.choose(b.any(m), holds(1), holds(0))
		}
	}
	return b.variable(b.compareNode(c, isSigned, x, y))
}

// testedLanes returns the mask on which the lanes that come to a branch may disagree.
// That is so even where the branch's direction is certain.
func (b *builder) testedLanes(in *isa.Inst) mask {
	switch scc := &b.nodes[b.get(isa.SCC)]; {
	case ruleOf(in).form == formOpaque:
	case in.Op.Has(isa.ReadsVCC):
		return b.given(b.maskIn(isa.VCCLo), b.exec)
	case !in.Op.Has(isa.ReadsSCC):
		return b.given(b.exec, b.formerExec)
	case scc.op == opAny && !scc.flag:
		return b.amongActive(scc.mask())
	}
	return noLanes
}

// branchCondition returns whether a conditional branch is taken, as a mask of every lane or none.
func (b *builder) branchCondition(in *isa.Inst) mask {
	var set mask
	form := ruleOf(in).form
	switch {
	case form == formOpaque:
		return b.variable(b.add(node{op: opUnknownMask, uniform: true, flag: in.Op.Has(isa.Fork)}))
	case in.Op.Has(isa.ReadsSCC):
		set = b.scc()
	case in.Op.Has(isa.ReadsVCC):
		set = b.any(b.maskIn(isa.VCCLo))
	default:
		set = b.any(b.exec)
	}
	if form == formBranchIfClear {
		return set.not()
	}
	return set
}
