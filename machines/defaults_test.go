package machines

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

const releaseFile = "testdata/version1-whole.toml"

// The release's file states every figure of the release, so any other is new.
func TestEveryNewFigureHasADefault(t *testing.T) {
	release, err := readFile(releaseFile)
	if err == nil {
		err = release.parse()
	}
	if err != nil {
		t.Fatal(err)
	}
	hasDefault := map[string]bool{}
	for _, entry := range All() {
		family, err := familyOf(mustLoad(t, entry.Name).Arch)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range schema().fields {
			from := family.origins[f.index]
			hasDefault[f.key] = hasDefault[f.key] || from.source != "" && from.grade != User
		}
	}
	for _, f := range schema().fields {
		section, name, _ := strings.Cut(f.key, ".")
		table, _ := release.tree[section].(map[string]any)
		if _, released := table[name]; released == f.added || !released && !hasDefault[f.key] {
			t.Errorf(`%s: a figure that %s lacks, and no other, needs the tag added:"true" and a graded value in a family's file`, f.key, releaseFile)
		}
	}
	for _, entry := range All() {
		m := mustLoad(t, entry.Name)
		before := m.TOML()
		if err := m.takeDefaults(); err != nil || m.TOML() != before {
			t.Errorf("%s states a figure that its family's file has no default for (%v)", m.Name, err)
		}
	}
}

// pretendAdded treats a figure as added after the release, and returns the
// release's file without it.
func pretendAdded(t *testing.T, key string) (path string) {
	t.Helper()
	original, table := schema, readSchema()
	table.byKey[key].added = true
	schema = func() *fieldTable { return table }
	t.Cleanup(func() { schema = original })
	text, err := os.ReadFile(releaseFile)
	if err != nil {
		t.Fatal(err)
	}
	_, name, _ := strings.Cut(key, ".")
	return writeFile(t, filepath.Join(t.TempDir(), "old.toml"), regexp.MustCompile(`(?m)^`+name+` = .*`).ReplaceAllString(string(text), ""))
}

func TestAnOldFileTakesTheDefault(t *testing.T) {
	const key = "latency.scalar_miss"
	chip := mustLoad(t, "tahiti")
	want, _ := chip.Figure(key)
	old := pretendAdded(t, key)
	m := mustLoad(t, old)
	if got, _ := m.Figure(key); got != want || m.Latency.ScalarMiss != chip.Latency.ScalarMiss {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := m.References(); len(got) >= len(chip.References()) || got[want.Source] != chip.References()[want.Source] {
		t.Errorf("the source %s is not spelt out, or unused ones are: %v", want.Source, got)
	}
	stating := mustLoad(t, writeFile(t, filepath.Join(filepath.Dir(old), "new.toml"), "extends = 'old.toml'\n"+key+" = 77"))
	if got, _ := stating.Figure(key); got.Value != "77" || got.Grade != User {
		t.Errorf("a file's own value gave way: %+v", got)
	}
}

func TestAFigureThatTheFamilyLeavesOutIsUnused(t *testing.T) {
	const key, want = "chip.bus_bits", "chip.bus_bits: a gfx6 machine has no such figure"
	all := len(mustLoad(t, Default).Figures())
	m := mustLoad(t, pretendAdded(t, key))
	if _, ok := m.Figure(key); ok || strings.Contains(m.TOML(), "bus_bits") || len(m.Figures()) != all-1 {
		t.Error("the figure is listed")
	}
	_, fromSet := m.Set(key, "64")
	_, fromFile := Load(releaseFile)
	for _, err := range []error{fromSet, fromFile} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGenerations(t *testing.T) {
	m := mustLoad(t, writeFile(t, filepath.Join(t.TempDir(), "mine.toml"), "extends = 'oland'\nisa = 'GFX6'"))
	if err := m.CheckArch(isa.GFX6); err != nil || strings.Contains(m.TOML(), "isa =") {
		t.Errorf("gfx6 is refused (%v), or printed although it is the default", err)
	}
	if err := m.CheckArch(isa.GFX7); err == nil || !strings.Contains(err.Error(), "but machine mine runs gfx6") {
		t.Errorf("code of another generation gave %v", err)
	}
	vega := mustLoad(t, "radeonvii")
	if err := vega.CheckArch(isa.GFX9); err != nil || !strings.Contains(vega.TOML(), "\nisa = \"gfx906\"") {
		t.Errorf("a variant refuses its generation's code (%v), or is not printed", err)
	}
	if _, err := vega.WithArch(isa.GFX6); err == nil || err.Error() != "counters.vmcnt_max (63) must not exceed 15 on gfx6" {
		t.Errorf("a figure past the new generation's range gave %v", err)
	}
	if older, err := vega.WithArch(isa.GFX6, "counters.vmcnt_max=15"); err != nil || len(older.Figures()) != len(m.Figures()) {
		t.Errorf("the figures of later generations stay (%v)", err)
	}
	if newer, err := m.WithArch(isa.GFX9); err != nil || newer.Cycles.Swap != vega.Cycles.Swap {
		t.Errorf("the figures of later generations have no defaults (%v)", err)
	}
}
