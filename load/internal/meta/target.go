package meta

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// processors gives the names by which files know a chip or a family.
var processors = [...]struct {
	generation string
	chip       string // gcnca's name, if it has a machine for the chip
	names      string
}{
	{"gfx6", "tahiti", "tahiti gfx600"},
	{"gfx6", "pitcairn", "pitcairn gfx601"},
	{"gfx6", "capeverde", "capeverde verde"},
	{"gfx6", "oland", "oland gfx602"},
	{"gfx6", "hainan", "hainan"},
	{"gfx7", "", "ci ci_asic gcn1.1 bonaire hawaii kaveri kabini mullins spectre spooky kalindi"},
	{"gfx8", "", "vi vi_asic gcn1.2 iceland topaz tonga fiji carrizo stoney ellesmere baffin polaris10 polaris11 polaris12 vegam dummy goose horse"},
	{"gfx9", "", "ai gcn1.4 vega vega10 vega12 vega20 raven raven2 renoir"},
	{"gfx10", "", "gcn1.5 navi navi10 navi12 navi14 navi21 navi22 navi23 navi24"},
	{"gfx11", "", "navi31 navi32 navi33"},
	{"VLIW", "", "r600 rv670 rv710 rv730 rv770 cedar redwood juniper cypress sumo barts turks caicos cayman aruba evergreen"},
}

// Target looks up a processor's name, such as "Tahiti", "gfx601" or "CI", in a
// file that is being read as arch. For a chip of that generation it returns
// gcnca's name for it, and for any other the generation, such as "gfx9". Both are
// empty for the name of arch's family or an unknown one.
func Target(name string, arch isa.Arch) (chip, otherGeneration string) {
	chip, generation := processor(name)
	if generation == arch.String() {
		return chip, ""
	}
	return "", generation
}

// processor returns the chip and the generation that a name stands for, where they are known.
func processor(name string) (chip, generation string) {
	name, _, _ = strings.Cut(strings.ToLower(name), ":") // features follow a colon
	for _, p := range processors {
		if slices.Contains(strings.Fields(p.names), name) {
			return p.chip, p.generation
		}
	}
	number, ok := strings.CutPrefix(name, "gfx")
	if !ok {
		return "", ""
	}
	if i := strings.IndexAny(number, "-_."); i >= 0 {
		number = number[:i]
	} else if len(number) >= 3 {
		number = number[:len(number)-2] // minor version and stepping
	}
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return "", ""
	}
	return "", "gfx" + number
}

// Triple splits a target such as "amdgcn-amd-amdhsa--gfx601" into the calling
// convention and the processor's name. From LLVM 23 on the first word may name
// the processor instead, as in "amdgpu6.01-amd-amdhsa".
func Triple(target string) (kernel.Convention, string) {
	parts := strings.SplitN(target, "-", 5)
	name := ""
	if len(parts) > 3 {
		name, _, _ = strings.Cut(parts[len(parts)-1], "+")
	}
	if _, generation := processor(name); generation == "" {
		name = cmp.Or(subarchProcessor(parts[0]), name)
	}
	if len(parts) < 3 {
		return kernel.Unstated, name
	}
	switch parts[2] {
	case "amdhsa":
		return kernel.AMDHSA, name
	case "mesa3d":
		return kernel.Mesa3D, name
	case "", "unknown":
		return kernel.OldMesa, name
	}
	return kernel.Unstated, name
}

// subarchProcessor turns "amdgpu9.0a" into "gfx90a", and a family such as
// "amdgpu9" or "amdgpu9.4" into "gfx9". Any other word gives "".
func subarchProcessor(word string) string {
	version, ok := strings.CutPrefix(word, "amdgpu")
	major, minorAndStepping, _ := strings.Cut(version, ".")
	switch {
	case !ok || major == "":
		return ""
	case len(minorAndStepping) == 2:
		return "gfx" + major + minorAndStepping
	}
	return "gfx" + major
}

// ErrOtherGeneration is what errors.Is finds in the refusals that OtherGeneration makes.
var ErrOtherGeneration = errors.New("the code is for another generation")

// OtherGeneration returns the refusal of code that is not of the generation that it
// is being read as. The evidence says what gave it away. The caller adds the place.
func OtherGeneration(generation, evidence string) *kernel.Error {
	return &kernel.Error{
		Cause:      "this is " + generation + " code: " + evidence,
		Suggestion: "gcnca reads Southern Islands (gfx6) code only; compile for tahiti, pitcairn, verde, oland or hainan",
		Err:        ErrOtherGeneration,
	}
}

// MaxInstructions is the most that one file may hold, whatever its format.
const MaxInstructions = 4_000_000
