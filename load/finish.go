package load

import (
	"errors"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
	"github.com/gcnca/gcnca/load/internal/marks"
)

// finish does what every format needs: it makes regions of the marks and functions of
// the subroutines, and builds the graphs.
func finish(m *kernel.Module, comments commentMarks) error {
	var errs kernel.ErrorList
	applyTritonLaunch(m)
	for _, k := range m.Kernels {
		k.Module = m
		warnOfMissingOpcodes(k)
		dropUndefinedExports(k)
		e := marks.Pair(k, marks.Strip(k, comments[k]), maxMarkDepth)
		if e == nil && len(k.Code) == 0 {
			e = &kernel.Error{Cause: k.Name + " holds no instruction but marks"}
		}
		if e != nil {
			e.File = m.File
			errs.Add(e)
		}
		slices.SortStableFunc(k.Diagnostics, func(a, b kernel.Diagnostic) int { return a.Line - b.Line })
	}
	if err := errs.Err(); err != nil {
		return err
	}
	link.SplitSubroutines(m)
	for _, k := range m.Kernels {
		dropHeaderPadding(k)
		err := k.BuildGraph()
		if e, ok := errors.AsType[*kernel.Error](err); ok {
			errs.Add(e)
		} else if err != nil {
			return err
		}
	}
	return errs.Err()
}

// warnOfMissingOpcodes names the first instruction that only an assembler has.
func warnOfMissingOpcodes(k *kernel.Kernel) {
	for i := range k.Code {
		if in := &k.Code[i]; in.HasTrait(isa.NotOnChip) {
			k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.NotOnChip.String(), Line: int(in.Line),
				Message: in.Mnemonic() + " assembles, but no " + k.Arch.Family() + " chip has it: split it in two, or check that this is not gfx7 code"})
			return
		}
	}
}

// dropUndefinedExports turns off the channels that ACO exports from v128, its
// stand-in for an undefined value. They would count as 129 VGPRs. In a shader
// that does use v128, something writes it.
func dropUndefinedExports(k *kernel.Kernel) {
	undefined := isa.Operand{Kind: isa.Register, Reg: isa.V0 + 128, Count: 1}
	var exports []*kernel.Instruction
	for i := range k.Code {
		switch in := &k.Code[i]; {
		case in.Dst.Kind == isa.Register && in.Dst.Reg.IsVGPR() && in.Dst.Reg+isa.Reg(in.Dst.Count) > undefined.Reg:
			return
		case in.Space() == isa.SpaceExport && slices.Contains(in.Src[:], undefined):
			exports = append(exports, in)
		}
	}
	if k.Declared.VGPRs > int(undefined.Reg-isa.V0) {
		return
	}
	for _, in := range exports {
		for i, src := range in.Src {
			switch {
			case src != undefined:
				continue
			case in.Has(isa.Compr): // a register holds two channels
				in.Mask &^= 3 << (2 * i)
			default:
				in.Mask &^= 1 << i
			}
			in.Src[i] = isa.Operand{}
		}
	}
}
