package textfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
)

func TestReadStopsAtTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("four"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(path, 4); string(data) != "four" || err != nil {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	if _, err := ReadFile(path, 3); err == nil {
		t.Error("a file past the limit was read")
	}
	if _, err := Read(rand.Reader, 1000); err == nil {
		t.Error("an endless input was read")
	}
}
