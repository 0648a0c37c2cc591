package isa

import (
	"slices"
	"strings"
)

// A Target is a processor that compilers make code for.
type Target struct {
	Name string // such as "gfx803"
	Arch Arch   // its instruction set
}

var targets = [...]struct {
	Target
	chips string // LLVM's other names for it
}{
	{Target{"gfx600", GFX6}, "tahiti"},
	{Target{"gfx601", GFX6}, "pitcairn verde"},
	{Target{"gfx602", GFX6}, "hainan oland"},
	{Target{"gfx700", GFX7}, "kaveri"},
	{Target{"gfx701", GFX7}, "hawaii"},
	{Target{"gfx702", GFX7}, ""},
	{Target{"gfx703", GFX7}, "kabini mullins"},
	{Target{"gfx704", GFX7}, "bonaire"},
	{Target{"gfx705", GFX7}, ""},
	{Target{"gfx801", GFX801}, "carrizo"},
	{Target{"gfx802", GFX8}, "iceland tonga"},
	{Target{"gfx803", GFX8}, "fiji polaris10 polaris11"},
	{Target{"gfx805", GFX8}, "tongapro"},
	{Target{"gfx810", GFX810}, "stoney"},
	{Target{"gfx900", GFX9}, ""},
	{Target{"gfx902", GFX9}, ""},
	{Target{"gfx904", GFX904}, ""},
	{Target{"gfx906", GFX906}, ""},
	{Target{"gfx908", GFX908}, ""},
	{Target{"gfx909", GFX9}, ""},
	{Target{"gfx90a", GFX90A}, ""},
	{Target{"gfx90c", GFX9}, ""},
	{Target{"gfx942", GFX942}, "gfx940 gfx941 " + genericCDNA},
	{Target{"gfx950", GFX950}, ""},
}

// genericCDNA is the target whose code keeps to what gfx942 and gfx950 share.
const genericCDNA = "gfx9-4-generic"

// Targets returns every target, in the order of their names.
func Targets() []Target { return targetsWhere(func(Arch) bool { return true }) }

// Targets returns the targets that have exactly this instruction set.
func (a Arch) Targets() []Target { return targetsWhere(func(other Arch) bool { return other == a }) }

// Targets returns the targets that have the opcode.
func (op Op) Targets() []Target {
	return targetsWhere(func(a Arch) bool { return a.Has(op) && !a.generation().row(op).has(NotOnChip) })
}

func targetsWhere(wanted func(Arch) bool) (found []Target) {
	for _, t := range targets {
		if wanted(t.Arch) {
			found = append(found, t.Target)
		}
	}
	return found
}

// LookupTarget finds a target by a name that LLVM's -mcpu takes, such as "gfx803"
// or "fiji", in either case. Features after a colon, as in "gfx906:xnack-", are ignored.
func LookupTarget(name string) (Target, bool) {
	name, _, _ = strings.Cut(strings.ToLower(name), ":")
	for _, t := range targets {
		if name == t.Name || slices.Contains(strings.Fields(t.chips), name) {
			return t.Target, true
		}
	}
	return Target{}, false
}

// RunsCodeFor reports whether code that was compiled for a target, named as for LookupTarget, is code of this instruction set.
func (a Arch) RunsCodeFor(name string) bool {
	t, ok := LookupTarget(name)
	return ok && (t.Arch == a || a == GFX950 && hasPrefix(name, genericCDNA))
}

// RunsOn reports whether the instruction's bytes mean the same in an instruction
// set. They never do in another generation.
func (in *Inst) RunsOn(a Arch) bool {
	if a == in.Arch {
		return true
	}
	g := a.generation()
	if a.Generation() != in.Arch.Generation() || !g.has(in.Op) || g.checkOperands(in) != nil {
		return false
	}
	there := *in
	there.Arch = a
	return there.dataWidth() == in.dataWidth()
}
