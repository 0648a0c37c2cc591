package compile

import (
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

const defaultChip = "pitcairn"

// targetOf returns the target of a chip that Options.complete has accepted.
func targetOf(chip string) isa.Target {
	target, _ := isa.LookupTarget(chip)
	return target
}

// mesaChips gives the names that RADV has for the chips of each target. The first
// stands for the target, and for any chip of it that only LLVM names.
var mesaChips = map[string][]string{
	"gfx600": {"tahiti"}, "gfx601": {"pitcairn", "verde"}, "gfx602": {"oland", "hainan"},
	"gfx700": {"kaveri"}, "gfx701": {"hawaii"}, "gfx702": {"hawaii"}, "gfx703": {"kabini"}, "gfx704": {"bonaire"}, "gfx705": {"kabini"},
	"gfx801": {"carrizo"}, "gfx802": {"tonga", "iceland"}, "gfx803": {"fiji", "polaris10", "polaris11", "polaris12"},
	"gfx805": {"tonga"}, "gfx810": {"stoney"},
	"gfx900": {"vega10"}, "gfx902": {"raven"}, "gfx904": {"vega12"}, "gfx906": {"vega20"}, "gfx909": {"raven2"}, "gfx90c": {"renoir"},
}

// CompilesFor reports whether the language has a compiler for one of LLVM's chips or
// targets. HIP needs generic pointers, and shaders need Mesa's driver.
func (k Kind) CompilesFor(chip string) bool {
	switch {
	case k == HIP:
		return targetOf(chip).Arch.HasEncoding(isa.FLAT)
	case k.isShader() || k == Amber:
		return mesaName(chip) != ""
	}
	return true
}

// mesaName returns what RADV calls one of LLVM's chips or targets, or "" if it does not drive it.
func mesaName(chip string) string {
	names := mesaChips[targetOf(chip).Name]
	if names == nil {
		return ""
	}
	return names[max(slices.Index(names, chip), 0)]
}

// mesaNamesLike lists RADV's chips that have a chip's instruction set, its own first.
func mesaNamesLike(chip string) []string {
	names := []string{mesaName(chip)}
	for _, target := range targetOf(chip).Arch.Targets() {
		for _, name := range mesaChips[target.Name] {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// chipOfIR returns the chip that IR means by a "target-cpu", or by a triple's first
// word such as amdgpu6.01. A family, such as amdgpu9, means its oldest target.
func chipOfIR(name string) (chip string, known bool) {
	if version, ok := strings.CutPrefix(name, "amdgpu"); ok {
		name = "gfx" + strings.Replace(version, ".", "", 1)
	}
	if _, ok := isa.LookupTarget(name); ok && isIdentifier(name) {
		return strings.ToLower(name), true
	}
	if arch, err := isa.ParseArch(name); err == nil {
		return arch.Targets()[0].Name, true
	}
	return "", false
}
