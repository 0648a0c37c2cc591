package machines

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
)

func TestEveryTargetAndInstructionSetHasAMachine(t *testing.T) {
	for _, target := range isa.Targets() {
		if m := mustLoad(t, target.Name+":xnack-"); m.Target != target.Name || m.Arch != target.Arch {
			t.Errorf("%s gives %s, a %s that runs %s", target.Name, m.Name, m.Target, m.Arch)
		}
	}
	for _, arch := range isa.Archs() {
		if m := mustLoad(t, arch.String()); m.Arch != arch {
			t.Errorf("%s gives %s, which runs %s", arch, m.Name, m.Arch)
		}
	}
	for _, entry := range All() {
		m := mustLoad(t, entry.Name)
		if target, _ := isa.LookupTarget(m.Processor); target != (isa.Target{Name: m.Target, Arch: m.Arch}) {
			t.Errorf("%s is a %s, but its processor %s is %+v", m.Name, m.Target, m.Processor, target)
		}
		if listed := slices.ContainsFunc(List(), func(e Entry) bool { return e.Name == m.Name }); listed != (m.Arch == isa.GFX6) {
			t.Errorf("%s runs %s, and in List: %v", m.Name, m.Arch, listed)
		}
	}
}

func TestOtherProgramsNames(t *testing.T) {
	for target, names := range map[string]string{
		"gfx700": "KAVERI Spectre Spooky", "gfx701": "HAWAII w8100", "gfx702": "r9290x", "gfx703": "KABINI mullins Kalindi",
		"gfx704": "BONAIRE ps4 xboxone", "gfx801": "CARRIZO", "gfx802": "TONGA ICELAND", "gfx805": "tongapro", "gfx810": "STONEY",
		"gfx803": "FIJI POLARIS10 POLARIS11 POLARIS12 VEGAM Ellesmere Baffin gfx804 polaris rx580",
		"gfx900": "VEGA10 vega64 gfx901", "gfx902": "RAVEN", "gfx904": "VEGA12", "gfx906": "VEGA20 radeonvii mi50 mi60",
		"gfx909": "RAVEN2", "gfx90c": "RENOIR",
		"gfx908": "MI100 arcturus", "gfx90a": "mi210 mi250 mi250x gfx90a:sramecc+:xnack-", "gfx950": "mi350x mi355x",
		"gfx942": "mi300a mi300x mi308x mi325x gfx940 gfx941 gfx9-4-generic",
	} {
		for name := range strings.FieldsSeq(names) {
			if m := mustLoad(t, name); m.Target != target {
				t.Errorf("%s is a %s, want %s", name, m.Target, target)
			}
		}
	}
}

func TestAFileOfALaterGeneration(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.toml")
	whole := regexp.MustCompile(`(?m)^(processor|swap) = .*`).ReplaceAllString(mustLoad(t, "mi50").TOML(), "")
	if m := mustLoad(t, writeFile(t, path, whole)); m.Processor != "gfx906" || m.Cycles.Swap != 8 {
		t.Errorf("the defaults are processor %s and a swap of %d cycles", m.Processor, m.Cycles.Swap)
	}
	for text, want := range map[string]string{
		"extends = 'fiji'\nprocessor = 'tahiti'": "want LLVM's name of a gfx8 chip, such as fiji",
		"extends = 'fiji'\nisa = 'gfx9'":         "the file extends a gfx8 machine",
		"extends = 'mi100'\nlds.phase64 = 0x7":   "must hold lane 0, and the XOR of any two of its lanes",
		"extends = 'mi100'\nmatrix.closed = 6":   "must be a multiple of unit.turn_cycles",
		"extends = 'mi210'\nchip.llc_mib = 8":    "a gfx90a machine has no such figure",
		"extends = 'fiji'\ncycles.swap = 8":      "a gfx8 machine has no such figure",
	} {
		if _, err := Load(writeFile(t, path, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

// clpeak's boards may have run below the clock that they reported, so its arithmetic
// rates only bound the cycles. None was 25% slower than the machine says.
func TestArithmeticIsWithinPublishedBounds(t *testing.T) {
	boards := map[string]string{"w8100": "w8100", "290x": "r9290x", "260x": "r7260x", "380x": "r9380x", "nano": "r9nano", "rx570": "rx570", "mi50": "mi50",
		"mi100": "mi100", "mi250x": "mi250x"}
	table, err := os.ReadFile(testenv.Shared(t, "measured-later.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, row := range regexp.MustCompile(`(?m)^clpeak-(\w+)-(f32|f64|i32)(?:\t[^\t]*){4}\t([\d.]+)`).FindAllStringSubmatch(string(table), -1) {
		if boards[row[1]] == "" {
			continue
		}
		c := mustLoad(t, boards[row[1]]).Cycles
		ours := float64(map[string]int{"f32": c.VALU, "f64": c.Mul64, "i32": c.Mul32 + c.VALU}[row[2]])
		if bound, _ := strconv.ParseFloat(row[3], 64); ours > bound || math.Abs(bound/ours-1) > 0.25 {
			t.Errorf("%s %s: %v cycles against a published %v", row[1], row[2], ours, bound)
		}
		checked++
	}
	if checked != 3*len(boards) {
		t.Errorf("only %d rows were found", checked)
	}
}

// The sizes and rates are those of AMD's white paper on CDNA 3.
func TestCachesOfTheMI300X(t *testing.T) {
	m := mustLoad(t, "AMD Instinct MI300X")
	terabytes := func(bytesPerUnitCycle float64) float64 {
		return math.Round(bytesPerUnitCycle*float64(m.Chip.ComputeUnits)*m.Chip.ClockMHz/1e5) / 10
	}
	if m.UnitsPerL2() != 38 || m.L2BytesPerDie() != 4<<20 || terabytes(m.L2BytesPerCycle()) != 34.4 || terabytes(m.LLCBytesPerCycle()) != 17.2 {
		t.Errorf("%d units share %d bytes; L2 and the last level give %v and %v TB/s",
			m.UnitsPerL2(), m.L2BytesPerDie(), terabytes(m.L2BytesPerCycle()), terabytes(m.LLCBytesPerCycle()))
	}
	changed, err := m.SetAll("lds.phase128=0xf", "chip.sustained_clock=0.5")
	if err != nil || changed.LDS.Phase128 != 15 || changed.SustainedMHz() != 1050 {
		t.Errorf("a mask and a share of the clock gave %v", err)
	}
}
