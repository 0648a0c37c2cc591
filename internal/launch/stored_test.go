package launch

import "testing"

func TestVersion1FileAlwaysLoads(t *testing.T) {
	l, err := Load("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	held := map[string]string{}
	for _, r := range l.Resources {
		if r.Name == "bytes" || r.Name == "listed" {
			held[r.Name] = elementsOf(r)
		}
	}
	if held["bytes"] != "1 2 3 4" || held["listed"] != "1 2" {
		t.Errorf("the buffers hold %v", held)
	}
}
