package lanes

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// indexing is the state of index mode, in which M0 is added to the numbers of VGPRs.
// Compilers turn it on and off within one block. If code does not, any vector
// instruction may be indexed.
type indexing struct {
	used, always bool
	on           bool
	mode         isa.IndexMode
	index        ref
}

const everyOperand = isa.IndexSrc0 | isa.IndexSrc1 | isa.IndexSrc2 | isa.IndexDst

func indexingOf(k *kernel.Kernel) (x indexing) {
	for _, block := range k.Blocks {
		on := false
		for i := block.First; i < block.End; i++ {
			switch in := &k.Code[i].Inst; {
			case in.Op.Has(isa.StartsIndexing | isa.EndsIndexing):
				on, x.used = in.Op.Has(isa.StartsIndexing), true
			case on && (in.Op.Has(isa.Call) || in.Dst.Kind == isa.Register && in.Dst.Reg == isa.M0):
				x.always = true
			}
		}
		x.always = x.always || on
	}
	return x
}

// followIndexing returns an instruction with the registers that it truly names. If
// those are not known, it forgets what the instruction may write, and returns nil.
func (b *builder) followIndexing(in *isa.Inst) *isa.Inst {
	x := &b.indexing
	b.hides = true
	if in.Op.Has(isa.WritesM0) {
		mode, setsMode := in.IndexMode()
		if setsMode {
			x.mode = mode
		}
		if in.Src[0].Kind != isa.NoOperand {
			x.index = b.with(opAnd, b.source(in, 0, 0), 0xff)
		}
	}
	x.on = in.Op.Has(isa.StartsIndexing) || x.on && !in.Op.Has(isa.EndsIndexing)
	switch {
	case !in.Enc.IsVALU() || !x.on && !x.always:
		return in
	case x.always || in.Op.Has(isa.WritesSrc|isa.ReadsDst|isa.Relative|isa.CrossLane):
		b.forgetIndexed(in, unknown, everyOperand)
		return nil
	}
	direct, ok := b.withIndex(in, x.index, x.mode)
	if !ok {
		b.forgetIndexed(in, x.index, x.mode)
		return nil
	}
	return &direct
}

// withIndex adds an index to the registers of some operands, if it is a constant that keeps them in their files.
func (b *builder) withIndex(in *isa.Inst, index ref, mode isa.IndexMode) (direct isa.Inst, ok bool) {
	direct = *in
	by, known := b.constantOf(index)
	for i, o := range [...]*isa.Operand{&direct.Src[0], &direct.Src[1], &direct.Src[2], &direct.Dst} {
		if mode>>i&1 == 0 || o.Kind != isa.Register || o.Reg.IsVector() != in.Enc.IsVALU() {
			continue
		}
		end := uint64(in.Arch.SGPRs())
		if o.Reg.IsVector() {
			end = uint64(fileEnd(o.Reg))
		}
		if !known || uint64(o.Reg)+uint64(by)+uint64(o.Count) > end {
			return direct, false
		}
		o.Reg += isa.Reg(by)
	}
	return direct, true
}

// forgetIndexed forgets what a vector instruction may write, given an index that is no constant.
func (b *builder) forgetIndexed(in *isa.Inst, index ref, mode isa.IndexMode) {
	if mode&isa.IndexDst != 0 && in.Dst.Kind == isa.Register && in.Dst.Reg.IsVector() {
		end := uint64(fileEnd(in.Dst.Reg))
		if b.stepper != nil {
			end = min(end, uint64(in.Dst.Reg)+uint64(in.Dst.Count)+uint64(b.stepper.value(index).bits))
		}
		for r := in.Dst.Reg; uint64(r) < end; r++ {
			b.set(r, 0)
		}
	}
	b.clobber(in, unknown)
	if in.Op.Has(isa.WritesExec) {
		b.setMask(isa.ExecLo, b.and(b.exec, b.variable(b.add(node{op: opUnknownMask}))))
		b.formerExec, b.exec = b.exec, b.maskIn(isa.ExecLo)
	}
}

// relativeMove follows a move whose registers count from M0, and reports whether it could.
func (b *builder) relativeMove(in *isa.Inst) bool {
	b.hides = true
	var mode isa.IndexMode
	if in.Op.Has(isa.RelativeSrc) {
		mode |= isa.IndexSrc0
	}
	if in.Op.Has(isa.RelativeDst) {
		mode |= isa.IndexDst
	}
	index := b.scalar(isa.M0)
	if direct, ok := b.withIndex(in, index, mode); ok {
		return b.follow(kernel.None, &direct, rule{form: formMove})
	}
	if in.Enc.IsVALU() {
		b.forgetIndexed(in, index, mode)
	}
	return in.Enc.IsVALU()
}
