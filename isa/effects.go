package isa

// Uses are the registers that an instruction touches, implicit ones
// included. A read of VCCZ or EXECZ counts as a read of VCC or EXEC.
type Uses struct {
	Reads Regs
	// MayRead is the rest of an image address, which the descriptor may not
	// call for, the base of a relative source, and flat_scratch for a flat address.
	MayRead Regs
	Writes  Regs
	// Partial says that the written registers may keep their old values, even
	// in active lanes.
	Partial bool
}

// Effects are Uses without the AGPRs.
type Effects struct {
	Reads   RegSet
	MayRead RegSet
	Writes  RegSet
	Partial bool
}

// Effects overwrites e with the instruction's Uses of the registers below A0.
func (in *Inst) Effects(e *Effects) {
	var u Uses
	in.Uses(&u)
	*e = Effects{Reads: RegSet(u.Reads[:]), MayRead: RegSet(u.MayRead[:]), Writes: RegSet(u.Writes[:]), Partial: u.Partial}
}

// Uses overwrites u with the registers that the instruction touches. Relative
// addressing shows as the base register alone.
func (in *Inst) Uses(u *Uses) {
	r := in.row()
	*u = Uses{Partial: r.has(PartialWrite)}
	for i := range in.Src {
		src := &in.Src[i]
		if src.Kind != Register {
			continue
		}
		count := int(src.Count)
		switch {
		case i == 0 && r.enc == MIMG:
			least, _ := in.AddressWidth()
			u.Reads.Add(src.Reg, least)
			u.MayRead.Add(src.Reg+Reg(least), count-least)
		case i == 0 && r.has(RelativeSrc):
			u.MayRead.Add(src.Reg, count)
		default:
			u.addRead(*src)
		}
	}
	if in.Dst.Kind == Register && !in.Dst.Reg.isFlag() {
		u.Writes.Add(in.Dst.Reg, int(in.Dst.Count))
		if r.has(ReadsDst) {
			u.Reads.Add(in.Dst.Reg, int(in.Dst.Count))
		}
	}
	if in.SDst.isScalar() {
		u.Writes.Add(in.SDst.Reg, int(in.SDst.Count))
	}
	if r.has(ReadsExec) {
		u.Reads.Add(ExecLo, 2)
	}
	if r.has(ReadsVCC) {
		u.Reads.Add(VCCLo, 2)
	}
	if r.has(ReadsSCC) {
		u.Reads.Add(SCC, 1)
	}
	if r.has(ReadsM0) || in.Has(ToLDS|GDS) {
		u.Reads.Add(M0, 1)
	}
	if r.has(WritesExec) {
		u.Writes.Add(ExecLo, 2)
	}
	if r.has(WritesSCC) {
		u.Writes.Add(SCC, 1)
	}
	if in.Arch != GFX6 {
		in.addLaterUses(u, r)
	}
}

func (u *Uses) addRead(src Operand) {
	switch {
	case src.Kind != Register:
	case !src.Reg.isFlag():
		u.Reads.Add(src.Reg, int(src.Count))
	case src.Reg == VCCZ:
		u.Reads.Add(VCCLo, 2)
	case src.Reg == ExecZ:
		u.Reads.Add(ExecLo, 2)
	case src.Reg == SCC:
		u.Reads.Add(SCC, 1)
	case src.Reg == LDSDirect:
		u.Reads.Add(M0, 1)
	} // nothing writes an aperture
}

func (in *Inst) addLaterUses(u *Uses, r *row) {
	if in.keepsDst(r) {
		last := in.Dst.Reg + Reg(in.Dst.Count) - 1
		if in.Has(TFE | LWE) {
			last = max(last-1, in.Dst.Reg)
		}
		u.Reads.Add(last, 1)
		if in.Enc == DPP { // lanes of both halves of a double
			u.Reads.Add(in.Dst.Reg, 1)
		}
		u.Partial = true
	}
	if in.Enc == ScaledMAI {
		u.addRead(in.scale(0))
		u.addRead(in.scale(1))
	}
	if r.has(WritesM0) {
		u.Writes.Add(M0, 1)
	}
	if r.has(WritesSrc) {
		u.Writes.Add(in.Src[0].Reg, 1)
	}
	switch {
	case r.enc == SCRATCH, r.has(ScalarScratch):
		u.Reads.Add(in.Arch.generation().flatScratch, 2)
	case r.enc == FLAT:
		u.MayRead.Add(in.Arch.generation().flatScratch, 2)
	}
}

// IndexedUses is Uses for an instruction that runs in index mode. As with relative
// addressing, an indexed source may be read, and an indexed Dst is a partial write.
func (in *Inst) IndexedUses(u *Uses, mode IndexMode) {
	if mode == 0 || !in.Enc.IsVALU() {
		in.Uses(u)
		return
	}
	direct := *in
	var indexed Regs
	for i, src := range in.Src[:3] {
		if mode>>i&1 != 0 && src.isVGPR() && !in.Op.Has(WritesSrc) {
			indexed.Add(src.Reg, int(src.Count))
			direct.Src[i] = Operand{}
		}
	}
	direct.Uses(u)
	u.MayRead.Include(&indexed)
	u.Reads.Add(M0, 1)
	u.Partial = u.Partial || mode&IndexDst != 0 && in.Dst.isVGPR()
}
