package machines

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func mustLoad(tb testing.TB, name string) *Machine {
	tb.Helper()
	m, err := Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func writeFile(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestEveryMemberIsAFigure(t *testing.T) {
	for _, f := range schema().fields {
		isSwitch := f.in(new(Machine)).Kind() == reflect.Bool
		if f.meaning() == "" || !isSwitch && (f.unit == "" || f.greatest(defaultArch) <= 0 || f.least > f.greatest(defaultArch)) {
			t.Errorf("%s has a bad tag: %s", f.key, f.tag)
		}
	}
	if len(schema().byKey) != len(schema().fields) {
		t.Error("two figures share a key")
	}
}

// AMD's advertised peak GFLOPS follow from the units, the clock and the rates.
func TestPeakRates(t *testing.T) {
	for name, want := range map[string][2]float64{"HD 7970": {3789, 947}, "HD 7870": {2560, 160}, "HD 7770": {1280, 80}, "HD 7950": {2867, 717},
		"PlayStation 4": {1843, 115}, "RX 460": {2150, 134}, "RX 550": {1211, 76}, "RX Vega M GH": {3656, 228}, "Raven 2": {422, 26}} {
		m := mustLoad(t, name)
		for i, cycles := range []int{m.Cycles.VALU, m.Cycles.Mul64} {
			got := float64(2*m.Chip.ComputeUnits*m.Unit.SIMDs*m.Unit.WaveLanes) * m.Chip.ClockMHz / 1000 / float64(cycles)
			if got < want[i]-1 || got > want[i]+1 {
				t.Errorf("%s: %.0f GFLOPS, want %.0f", name, got, want[i])
			}
		}
	}
}

func TestBuiltinsAreSourcedAndReadBack(t *testing.T) {
	shortName := regexp.MustCompile(`\b[A-Z]{3,}[0-9]?\b`)
	taken := map[string]bool{}
	for _, entry := range All() {
		m := mustLoad(t, entry.Name)
		for _, name := range append(entry.Aliases, entry.Name) {
			if got := mustLoad(t, strings.ToUpper(name)).Name; got != entry.Name || taken[fold(name)] {
				t.Errorf("%s gives %s, or is listed twice", name, got)
			}
			taken[fold(name)] = true
		}
		for _, f := range m.Figures() {
			if f.Grade == User || f.Source == "" || strings.HasSuffix(f.Source, ".toml") {
				t.Errorf("%s: %s has no grade or source", m.Name, f.Key)
			}
			for _, name := range shortName.FindAllString(f.Source, -1) {
				if m.References()[name] == "" && !strings.Contains(name, "DDR") {
					t.Errorf("%s: %s cites %s, which is not spelt out", m.Name, f.Key, name)
				}
			}
		}
		back := mustLoad(t, writeFile(t, filepath.Join(t.TempDir(), "m.toml"), m.TOML()))
		if diff := cmp.Diff(m, back, cmp.AllowUnexported(Machine{}, origin{})); diff != "" {
			t.Errorf("%s reads back changed:\n%s", m.Name, diff)
		}
	}
	if files, _ := builtin.ReadDir("builtin"); len(files) != len(All())+len(families) {
		t.Error("a built-in file is not listed")
	}
	for name, want := range map[string]string{"Cape Verde": "capeverde", "AMD Radeon R9 280X": "hd7970-ghz", "FirePro W2100": "r7-240"} {
		if got := mustLoad(t, name).Name; got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestExtends(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "base.toml"), "extends = 'Tahiti'\nlatency.l1 = 99\nlatency.l2 = 1\n")
	const text = "extends = 'base.toml'\r\n[latency]\r\nl2 = { value = 222, grade = 'measured', source = 'my chase' }\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, utf16, strings.ReplaceAll(text, "\n", ""), "# caf\xe9\n" + text} {
		m := mustLoad(t, writeFile(t, filepath.Join(dir, "mine.toml"), saved))
		l1, _ := m.Figure("latency.l1")
		l2, _ := m.Figure("latency.l2")
		got := []string{m.Name, m.Board, l1.Value, string(l1.Grade), l2.Value, string(l2.Grade), l2.Source}
		if want := []string{"mine", "based on Radeon HD 7970", "99", "user", "222", "measured", "my chase"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var badFiles = map[string]string{
	"[cycles]\n\nfma23 = 4":                      "m.toml:4: cycles.fma23: unknown key; did you mean cycles.fma32?",
	"[cyclez]\nfma32 = 4":                        "m.toml:3: cyclez.fma32: unknown key; did you mean cycles.fma32?",
	"[nothing]":                                  "m.toml:2: nothing: unknown key",
	"clock_mhz = 900":                            "m.toml:2: clock_mhz: unknown key; did you mean chip.clock_mhz?",
	"chip.clock_mhz = 'fast'":                    `m.toml:2: chip.clock_mhz: want a number, got the text "fast"`,
	"chip.clock_mhz = nan":                       "m.toml:2: chip.clock_mhz: NaN is outside",
	"chip.compute_units = 0":                     "m.toml:2: chip.compute_units: 0 is outside the range 1 to 1024",
	"latency.l1 = -5":                            "m.toml:2: latency.l1: -5 is outside",
	"latency.l1 = 1e300":                         "m.toml:2: latency.l1: 1e+300 is outside",
	"latency.l1 = 99999999999999999999":          "m.toml:2: latency.l1: ",
	"latency.l1 = 1.5":                           "m.toml:2: latency.l1: want a whole number",
	"latency.l1 = [1]":                           "m.toml:2: latency.l1: want a number, got a list",
	"latency = 3":                                "m.toml:2: latency: want a table",
	"latency.l1 = { grade = 'measured' }":        "m.toml:2: latency.l1: the figure has no value",
	"latency.l1 = { value = 1, grade = 'sure' }": "m.toml:2: latency.l1.grade: want documented",
	"latency.l1 = { value = 1, sauce = 'x' }":    "m.toml:2: latency.l1.sauce: unknown key",
	"assume.bilinear = 1":                        "m.toml:2: assume.bilinear: want true or false",
	"unit.simds = 2":                             "m.toml:2: unit.simds: the architecture fixes it at 4",
	"cycles.valu = 6":                            "m.toml:2: cycles.valu (6) must be a multiple of unit.turn_cycles (4)",
	"lds.bytes = 1024":                           "m.toml:2: lds.max_group_bytes (32768) must not exceed lds.bytes (1024)",
	"lds.banks = 24":                             "m.toml:2: lds.banks (24) must be a power of two",
	"version = 2":                                "m.toml:2: version: this program reads version 1",
	"isa = 'gfx5'":                               `m.toml:2: isa: unknown instruction set "gfx5"`,
	"isa = 6":                                    "m.toml:2: isa: want text",
	"counters.vmcnt_max = 16":                    "m.toml:2: counters.vmcnt_max: 16 is outside the range 1 to 15",
	"registers.max_vgprs = 260":                  "m.toml:2: registers.max_vgprs: 260 is outside the range 4 to 256",
	"wait_states.valu_to_smrd = 17":              "m.toml:2: wait_states.valu_to_smrd: 17 is outside the range 0 to 16",
	"name = 7":                                   "m.toml:2: name: want text",
	"processor = '-o x'":                         "m.toml:2: processor: want LLVM's name",
	"[chip]\nname = 'x'":                         "m.toml:3: chip.name: unknown key; name belongs above",
	"[chip":                                      "m.toml:2: ",
}

func TestBadFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "m.toml")
	check := func(text, want string) {
		t.Helper()
		if _, err := Load(writeFile(t, path, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %s", text, err, want)
		}
	}
	for text, want := range badFiles {
		check("extends = 'oland'\n"+text, want)
	}
	writeFile(t, filepath.Join(dir, "other.toml"), "extends = './m.toml'")
	check("extends = 'other.toml'", "other.toml:1: extends: the files form a cycle")
	check("extends = 'gone.toml'", "m.toml:1: extends: ")
	check("extends = 'gfx1030'", "only gfx600, gfx601, ")
	check("extends = 'si'", "chip.compute_units: missing")
	check("", "missing")
	check(strings.Repeat("a.", 50000)+"a = 1", "too many brackets")
	check(strings.Repeat("\n", maxFileBytes+1), "too large")
}

func TestSetChangesACopy(t *testing.T) {
	base := mustLoad(t, "pitcairn")
	before := base.TOML()
	m, err := base.SetAll("lds.bytes=16384", "lds.max_group_bytes = 16384", "lds.bytes=32768")
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Overrides(); m.LDS.Bytes != 32768 || len(got) != 2 || got[0].Grade != User || got[0].Value != "32768" {
		t.Errorf("overrides are %v", got)
	}
	if base.TOML() != before || base.Overrides() != nil {
		t.Error("the original changed")
	}
	for _, bad := range []string{"latency.l1", "latency.l1=", "latency.l1=inf", "=1", "lds.bytes=256"} {
		if _, err := base.SetAll(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
	// Each of one machine's figures can be moved to another.
	for _, f := range mustLoad(t, "hainan").Figures() {
		if m, err = m.Set(f.Key, f.Value); err != nil {
			t.Fatal(err)
		}
	}
	if m.Chip != mustLoad(t, "hainan").Chip {
		t.Errorf("got %+v", m.Chip)
	}
}

func FuzzLoad(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	f.Add("name = \"a\\u001b\\\"\"\n[references]\n'x y' = 'z'\n[chip]\nsource = 'x y'\nclock_mhz = 812.5")
	f.Fuzz(func(t *testing.T, text string) {
		// With extends taken, the text cannot reach another file.
		m, err := build(&file{path: "fuzz.toml", text: "extends = 'oland'\n" + text, builtin: true})
		if err != nil {
			return
		}
		back, err := build(&file{path: "fuzz.toml", text: m.TOML()})
		if err == nil && back.TOML() != m.TOML() || err != nil && isProcessor(m.Processor, m.Arch) {
			t.Fatalf("the machine does not read back: %v", err)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		mustLoad(b, "pitcairn")
	}
}
