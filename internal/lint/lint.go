// Package lint finds faults in a kernel's waits, wait states and VCCZ, uses of scratch,
// code that outgrows the instruction cache, and waits that could be cheaper.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// MaxPerCode is how many diagnostics of one code a kernel gets. One more gives
// the number of the rest.
const MaxPerCode = 200

// A Report is what the lint found in one kernel.
type Report struct {
	Diagnostics []kernel.Diagnostic // by line
	// Edits are the changes to waits that are safe, by Index. A wait may have two,
	// as alternatives. Whether one gains any cycles is for the scheduler to say.
	Edits []Edit
}

// Limits returns a machine's counters as flow takes them.
func Limits(m *machines.Machine) flow.Limits {
	c := &m.Counters
	return flow.Limits{VM: c.VM, Exp: c.Exp, LGKM: c.LGKM, StoresRaiseExp: c.StoresRaiseExp}
}

// Check lints a kernel. Its waits are code.Waits(Limits(m)). Its facts, which may be nil, give the addresses in LDS.
// If the user gave source and not this code, compiled makes the messages name lines of that.
func Check(code *flow.Code, waits *flow.Waits, facts *lanes.Facts, m *machines.Machine, compiled bool) Report {
	f := &findings{kernel: code.Kernel, compiled: compiled}
	f.missingWaits(waits)
	f.earlyReads(findEarlyReads(code.Kernel, waits, facts))
	spacing := findSpacing(code, hazardRules, m)
	f.missingWaitStates(spacing.hazards)
	f.disputedWaitStates(spacing.contested)
	if m.WaitStates.Complete {
		f.needlessWaitStates(findLongNops(code.Kernel, &spacing))
	}
	f.staleVCCZ(findStaleReads(code.Kernel, &m.Counters))
	f.scratch()
	f.codeSize(m.Cache.InstructionBytes)
	slices.SortStableFunc(f.list, func(a, b kernel.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return Report{f.list, findEdits(code, waits, spacing.spacers, m)}
}

type findings struct {
	kernel   *kernel.Kernel
	compiled bool
	list     []kernel.Diagnostic
}

// add reports on the instruction at an index, or on no place if that is kernel.None.
func (f *findings) add(severity kernel.Severity, code diag.Code, index int, format string, args ...any) {
	d := kernel.Diagnostic{Severity: severity, Code: code.String(), Message: fmt.Sprintf(format, args...)}
	if index != kernel.None {
		d.Line, d.Column = int(f.kernel.Code[index].Line), int(f.kernel.Code[index].Column)
	}
	f.list = append(f.list, d)
}

// addEach calls report for the first MaxPerCode of n findings, and counts the others.
func (f *findings) addEach(code diag.Code, n int, indexOf func(i int) int, report func(i int)) {
	for i := range min(n, MaxPerCode) {
		report(i)
	}
	if n > MaxPerCode {
		f.addRest(kernel.SeverityWarning, code, indexOf(MaxPerCode), n-MaxPerCode)
	}
}

func (f *findings) addRest(severity kernel.Severity, code diag.Code, index, count int) {
	f.add(severity, code, index, "%d more of this kind, from here on, are not shown", count)
}

// name describes an instruction by its mnemonic and line.
func (f *findings) name(index int) string {
	in := &f.kernel.Code[index]
	if f.compiled {
		return fmt.Sprintf("the %s on %s", in.Mnemonic(), sourceLine(f.kernel, index))
	}
	return fmt.Sprintf("the %s on line %d", in.Mnemonic(), in.Line)
}

// sourceLine names the place of an instruction for a user who has not seen the listing.
func sourceLine(k *kernel.Kernel, index int) string {
	return cmp.Or(k.PositionNear(index).Short(), fmt.Sprintf("line %d of the compiled listing", k.Code[index].Line))
}

func (f *findings) missingWaits(waits *flow.Waits) {
	conflicts, largest := waits.Feasible(), largestCounts(f.kernel.Arch)
	f.addEach(diag.MissingWaitcnt, len(conflicts), func(i int) int { return conflicts[i].Index }, func(i int) {
		c := conflicts[i]
		counter := c.Pending.Queue.Counter()
		use, state := "read", "may still be loading it"
		if c.Touch.Role().Writes() {
			use = "overwritten"
		}
		if counter == isa.ExpCnt {
			state = "may not have read it yet"
		}
		cure := fmt.Sprintf("%s(%d)", counter, largest.proving(c.Pending))
		if f.kernel.Code[c.Pending.Op].Space() == isa.SpaceFlat {
			cure = "vmcnt(0) lgkmcnt(0)"
		} else if waits.HasFlat {
			cure = counter.String() + "(0)" // a later flat access may end first
		}
		verb := "is"
		if !c.Touch.Role().Certain() {
			verb = "may be"
		}
		f.add(kernel.SeverityWarning, diag.MissingWaitcnt, c.Index, "%s %s %s while %s %s; put s_waitcnt %s before this line",
			f.kernel.Arch.RegName(c.Touch.Reg()), verb, use, f.name(int(c.Pending.Op)), state, cure)
	})
	if waits.Unchecked != kernel.None {
		f.add(kernel.SeverityWarning, diag.WaitsIncomplete, waits.Unchecked,
			"too many operations may be in flight here to follow them all, so a missing wait for an early one can go unreported")
	} else if waits.Truncated != kernel.None {
		f.add(kernel.SeverityNote, diag.WaitsIncomplete, waits.Truncated,
			"too many stores may be in flight here to follow them all, so later waits list only the latest")
	}
}
