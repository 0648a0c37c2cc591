package meta

import (
	"slices"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// chips gives the names by which files know a chip or a family. A row's first
// word is the gfx6 chip, or else the generation.
var chips = [...]string{
	"tahiti gfx600",
	"pitcairn gfx601",
	"capeverde verde",
	"oland gfx602",
	"hainan",
	"gfx7 ci ci_asic gcn1.1 bonaire hawaii kaveri kabini mullins spectre spooky kalindi",
	"gfx8 vi vi_asic gcn1.2 iceland topaz tonga fiji carrizo stoney ellesmere baffin polaris10 polaris11 polaris12 vegam dummy goose horse",
	"gfx9 ai gcn1.4 vega vega10 vega12 vega20 raven raven2 renoir",
	"gfx10 gcn1.5 navi navi10 navi12 navi14 navi21 navi22 navi23 navi24",
	"gfx11 navi31 navi32 navi33",
	"VLIW r600 rv670 rv710 rv730 rv770 cedar redwood juniper cypress sumo barts turks caicos cayman aruba evergreen",
}

// Target looks up a processor's name, such as "Tahiti", "gfx601" or "CI". For a
// gfx6 chip it returns gcnca's name for it, and for any other the generation,
// such as "gfx9". Both are empty for the family's name or an unknown one.
func Target(name string) (chip, otherGeneration string) {
	name, _, _ = strings.Cut(strings.ToLower(name), ":") // features follow a colon
	for _, row := range chips {
		names := strings.Fields(row)
		switch {
		case !slices.Contains(names, name):
		case strings.HasPrefix(row, "gfx"), names[0] == "VLIW":
			return "", names[0]
		default:
			return names[0], ""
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
	if number == "6" || number == "" || strings.Trim(number, "0123456789") != "" {
		return "", ""
	}
	return "", "gfx" + number
}

// Triple splits a target such as "amdgcn-amd-amdhsa--gfx601" into the calling
// convention and the processor's name.
func Triple(target string) (kernel.Convention, string) {
	parts := strings.SplitN(target, "-", 5)
	if len(parts) < 3 {
		return kernel.Unstated, ""
	}
	processor := ""
	if len(parts) > 3 {
		processor, _, _ = strings.Cut(parts[len(parts)-1], "+")
	}
	switch parts[2] {
	case "amdhsa":
		return kernel.AMDHSA, processor
	case "mesa3d":
		return kernel.Mesa3D, processor
	case "", "unknown":
		return kernel.OldMesa, processor
	}
	return kernel.Unstated, processor
}

// OtherGeneration returns the refusal of code that is not gfx6. The evidence
// says what gave it away. The caller adds the place.
func OtherGeneration(generation, evidence string) *kernel.Error {
	return &kernel.Error{
		Cause:      "this is " + generation + " code: " + evidence,
		Suggestion: "gcnca reads Southern Islands (gfx6) code only; compile for tahiti, pitcairn, verde, oland or hainan",
	}
}

// MaxInstructions is the most that one file may hold, whatever its format.
const MaxInstructions = 4_000_000
