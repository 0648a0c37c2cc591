package isa

// What llvm-mc refuses on the CDNA chips alone.

func (in *Inst) cdnaRefusal(g *generation, r *row) string {
	if g.unified && in.oddRange(r) {
		return "it takes no range that starts at an odd register"
	}
	s, isDPP := in.DPP()
	switch {
	case r.class == ClassMatrix:
		return in.matrixRefusal(r)
	case isDPP && g.unified && s.Control < rowNewBroadcast && max(r.dst.Dwords(), r.src[0].Dwords()) > 1:
		return "it takes only row_newbcast on 64 bits"
	case r.hasSyntax(writesAGPR) && !g.unified && in.Src[0].Kind == Register && !in.Src[0].isVGPR():
		return "it moves no scalar register to an AGPR"
	case in.Mods.Has(SC1) && !g.hasScopes && r.has(Atomic) && r.op.since() >= GFX908:
		return "it drops scc from a float atomic"
	case r.enc == GLOBAL && in.Dst.isAGPR() && g.hasScopes && r.op.since() == GFX908:
		return "it takes no AGPR for the result of " + r.name
	case r.enc == VOP3P && r.dst == NoType && (in.Has(Clamp) || in.Mods.NegHi != 0 || in.Src[0].Neg || in.Src[1].Neg):
		return "it takes no neg or clamp on " + r.name
	case r.enc == VOP3 && r.conversion.count > 0:
		return in.conversionRefusal(r)
	}
	return ""
}

// oddRange reports whether vector registers that must start at an even number do not.
// A semaphore's data counts as a pair, and an image's address is printed to suit.
func (in *Inst) oddRange(r *row) bool {
	dst := in.Dst
	if r.startsAnywhere() {
		return false
	}
	if in.warnsOfLOD(r) {
		dst.Count--
	}
	for i, o := range [...]Operand{in.Src[0], in.Src[1], in.Src[2], dst} {
		if o.Kind == Register && o.Reg.IsVector() && o.Reg%2 != 0 && (o.Count > 1 || r.class == ClassGDS) && (i > 0 || r.enc != MIMG) {
			return true
		}
	}
	return false
}

// startsAnywhere reports whether the opcode is ds_read_b96_tr_b6, whose results need no alignment so that two can fill six registers.
func (r *row) startsAnywhere() bool { return r.has(Transposes) && r.dwords == 3 }

func (in *Inst) conversionRefusal(r *row) string {
	if (in.Has(Clamp) || in.OMod != 0) && (r.conversion.scaled || r.has(KeepsHalf)) {
		return "it takes no clamp, mul or div on " + r.name
	}
	for _, src := range in.Src {
		if r.class == ClassCvtSmall32 && (src.Neg || src.Abs) {
			return "it takes no neg or abs on " + r.name
		}
	}
	return ""
}

func (in *Inst) matrixRefusal(r *row) string {
	d, c := in.Dst, in.Src[2]
	switch {
	case c.Kind != Register && !in.Arch.UnifiesRegisters():
		return "it takes no constant for C, which this chip may misread"
	case !r.product.anyFormat() && d.Count > 4 && c.Kind == Register && c.Reg != d.Reg && c.Reg < d.Reg+Reg(d.Count) && d.Reg < c.Reg+Reg(c.Count):
		return "it takes no C that overlaps a part of D"
	case r.enc == ScaledMAI && (!in.scale(0).isVGPR() || !in.scale(1).isVGPR()):
		return "it takes scales only from VGPRs"
	}
	return ""
}
