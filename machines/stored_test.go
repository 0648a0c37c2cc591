package machines

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVersion1FilesAlwaysLoad(t *testing.T) {
	m, err := Load("testdata/version1-extends.toml")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"chip.compute_units": "32 user", "chip.clock_mhz": "1100 user", "latency.l2": "200 estimate", "latency.l1": "131 measured",
	} {
		if f, _ := m.Figure(key); f.Value+" "+string(f.Grade) != want {
			t.Errorf("%s is %+v, want %s", key, f, want)
		}
	}
	if m.Name != "overclocked" || m.References()["CHASE"] != "a pointer chase" {
		t.Errorf("name %q, references %v", m.Name, m.References())
	}
}

func TestBuiltInFilesDoNotCountInAChain(t *testing.T) {
	dir, base, path := t.TempDir(), "hd7850", ""
	for n := 1; n <= maxChain+1; n++ {
		path = filepath.Join(dir, fmt.Sprintf("%d.toml", n))
		if err := os.WriteFile(path, fmt.Appendf(nil, "extends = %q", base), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load(path)
		if refused := err != nil && strings.Contains(err.Error(), "more than 16 files"); n <= maxChain && err != nil || n > maxChain && !refused {
			t.Errorf("%d files: %v", n, err)
		}
		base = filepath.Base(path)
	}
}
