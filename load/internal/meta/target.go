package meta

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Target is what the name of a chip, a processor or a family says.
type Target struct {
	Generation     string // such as "gfx8", "gfx10" or "VLIW"; "" for an unknown name
	Readable       bool   // isa has its instruction set, which is Arch
	Arch           isa.Arch
	Processor      string // such as "gfx803"; "" for a family
	Chip           string // a name that the machines know; "" for a family
	XNACK, SRAMECC kernel.Feature
}

// chips gives each chip's processor, and the other names by which files know it.
var chips = [...]struct{ name, processor, aliases string }{
	{"tahiti", "gfx600", "gfx600"},
	{"pitcairn", "gfx601", "gfx601"},
	{"capeverde", "gfx601", "verde"},
	{"oland", "gfx602", "gfx602"},
	{"hainan", "gfx602", ""},
	{"kaveri", "gfx700", "spectre spooky"},
	{"hawaii", "gfx701", "grenada"},
	{"kabini", "gfx703", "kalindi mullins godavari"},
	{"bonaire", "gfx704", ""},
	{"carrizo", "gfx801", "bristol"},
	{"iceland", "gfx802", "topaz"},
	{"tonga", "gfx802", ""},
	{"fiji", "gfx803", ""},
	{"polaris10", "gfx803", "ellesmere vegam"},
	{"polaris11", "gfx803", "baffin polaris12 gfx804"},
	{"stoney", "gfx810", ""},
	{"gfx900", "gfx900", "vega10 gfx901"}, // AMD's drivers gave the next number to a chip with XNACK on
	{"gfx902", "gfx902", "raven gfx903"},
	{"gfx904", "gfx904", "vega12 gfx905"},
	{"gfx906", "gfx906", "vega20 gfx907"},
	{"gfx909", "gfx909", "raven2"},
	{"gfx90c", "gfx90c", "renoir cezanne"},
	{"gfx908", "gfx908", "arcturus"},
	{"gfx90a", "gfx90a", "aldebaran"},
}

// families gives the names that stand for a generation, or for a chip that cannot be read.
var families = [...]struct{ generation, names string }{
	{"gfx6", "si si_asic gcn1.0"},
	{"gfx7", "ci ci_asic gcn1.1"},
	{"gfx8", "vi vi_asic gcn1.2 dummy goose horse"},
	{"gfx9", "ai gcn1.4 gcn1.4.1 vega"},
	{"gfx10", "gcn1.5 navi navi10 navi12 navi14 navi21 navi22 navi23 navi24"},
	{"gfx11", "navi31 navi32 navi33"},
	{"VLIW", "r600 rv670 rv710 rv730 rv770 cedar redwood juniper cypress sumo barts turks caicos cayman aruba evergreen"},
}

// ParseTarget looks up a name such as "Tahiti", "CI", "gfx906:xnack-" or, as code
// object 3 has it, "gfx906+xnack".
func ParseTarget(text string) (t Target) {
	text = strings.ToLower(text)
	name := text[:strings.IndexAny(text+":", ":+")]
	t.XNACK, t.SRAMECC = feature(text, "xnack"), feature(strings.Replace(text, "sram-ecc", "sramecc", 1), "sramecc")
	for _, c := range chips {
		if name == c.name || slices.Contains(strings.Fields(c.aliases), name) {
			t.Chip, name = c.name, c.processor
			break
		}
	}
	if known, ok := isa.LookupTarget(name); ok {
		t.Readable, t.Arch, t.Generation = true, known.Arch, known.Arch.Generation().String()
		t.Processor, t.Chip = known.Name, cmp.Or(t.Chip, known.Name)
		return t
	}
	t.Generation = generationOf(name)
	arch, err := isa.ParseArch(t.Generation)
	t.Arch, t.Readable = arch, err == nil
	return t
}

func feature(target, name string) kernel.Feature {
	switch {
	case strings.Contains(target, ":"+name+"-"):
		return kernel.Off
	case strings.Contains(target, ":"+name+"+"), strings.Contains(target, "+"+name):
		return kernel.On
	}
	return kernel.AnySetting
}

// generationOf returns the generation of a name that is no known processor's, or "".
func generationOf(name string) string {
	for _, f := range families {
		if slices.Contains(strings.Fields(f.names), name) {
			return f.generation
		}
	}
	number, ok := strings.CutPrefix(name, "gfx")
	if !ok {
		return ""
	}
	if i := strings.IndexAny(number, "-_."); i >= 0 {
		number = number[:i]
	} else if len(number) >= 3 {
		number = number[:len(number)-2] // minor version and stepping
	}
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return "gfx" + number
}

// Unnamed returns the Target of code that is known only by its instruction set.
func Unnamed(arch isa.Arch) Target {
	return Target{Generation: arch.Generation().String(), Readable: true, Arch: arch}
}

// Among reports whether the target is readable and one of archs is of its generation.
func (t Target) Among(archs []isa.Arch) bool {
	return t.Readable && slices.ContainsFunc(archs, func(a isa.Arch) bool { return a.Generation() == t.Arch.Generation() })
}

// ProcessorOrOldest returns the processor, or else the oldest that has the instruction set.
// For gfx6 that is Pitcairn's, the default machine's.
func (t Target) ProcessorOrOldest() string {
	if t.Processor != "" {
		return t.Processor
	}
	if IsDefault(t.Arch) {
		return "gfx601"
	}
	return t.Arch.Targets()[0].Name
}

// Record gives a module the chip, unless it has one, and the features that t states.
func (t Target) Record(m *kernel.Module) {
	m.Target = cmp.Or(m.Target, t.Chip)
	m.XNACK, m.SRAMECC = cmp.Or(t.XNACK, m.XNACK), cmp.Or(t.SRAMECC, m.SRAMECC)
}

// Triple splits a target such as "amdgcn-amd-amdhsa--gfx601" into the calling
// convention and the processor's name with its features. From LLVM 23 on the first
// word may name the processor instead, as in "amdgpu6.01-amd-amdhsa".
func Triple(target string) (kernel.Convention, string) {
	parts := strings.SplitN(target, "-", 5)
	name := ""
	if len(parts) == 5 && !strings.Contains(parts[3], ":") {
		name = parts[4]
	} else if len(parts) > 3 {
		name = strings.Join(parts[3:], "-")
	}
	if ParseTarget(name).Generation == "" {
		features := name[strings.IndexByte(name+":", ':'):]
		name = cmp.Or(subarchProcessor(parts[0]), name) + features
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
// "amdgpu9" into "gfx9". Any other word gives "".
func subarchProcessor(word string) string {
	version, ok := strings.CutPrefix(word, "amdgpu")
	major, minorAndStepping, _ := strings.Cut(version, ".")
	switch {
	case !ok || major == "":
		return ""
	case len(minorAndStepping) == 2:
		return "gfx" + major + minorAndStepping
	case version == "9.4":
		return "gfx9-4-generic"
	}
	return "gfx" + major
}

// ErrOtherGeneration is what errors.Is finds in the refusals that OtherGeneration makes.
var ErrOtherGeneration = errors.New("the code is for another generation")

// OtherGeneration returns the refusal of code that is not of a generation that it
// may be read as. The evidence says what gave it away. The caller adds the place.
func OtherGeneration(generation, evidence string) *kernel.Error {
	return &kernel.Error{
		Cause:      "this is " + generation + " code: " + evidence,
		Suggestion: "gcnca reads GCN and CDNA code, gfx600 to gfx950; compile for a chip such as pitcairn, polaris10, gfx900 or gfx942",
		Err:        ErrOtherGeneration,
	}
}

// MaxInstructions is the most that one file may hold, whatever its format.
const MaxInstructions = 4_000_000
