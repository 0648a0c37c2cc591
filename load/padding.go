package load

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
)

// dropHeaderPadding removes the no-ops with which one directive fills the header of a kernel that preloads its arguments.
func dropHeaderPadding(k *kernel.Kernel) {
	entry := len(k.Code) - len(k.FromEntry().Code)
	first := entry
	for first > 1 && k.Code[first-1].Op.Has(isa.Nop) && k.Code[first-1].Line == k.Code[entry-1].Line {
		first--
	}
	isTarget := func(in kernel.Instruction) bool { return int(in.Target) >= first && int(in.Target) < entry }
	if entry-first > 1 && !slices.ContainsFunc(k.Code, isTarget) {
		link.Cut(k, first, entry)
	}
}
