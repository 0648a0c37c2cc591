package textfile

import "testing"

func TestClean(t *testing.T) {
	for saved, want := range map[string]string{
		"a\r\nb\rc\r\r\nd\x1a":  "a\nb\nc\nd",
		"\ufeffa\u00a0b\u200b":  "a b",
		"caf\xe9\xa0é":          "café é",
		"\xff\xfea\x00\r\x00":   "a\n",
		"\xfe\xff\x00a\x00\xe9": "aé",
	} {
		if got := string(Clean([]byte(saved))); got != want {
			t.Errorf("Clean(%q) = %q, want %q", saved, got, want)
		}
	}
	if plain := []byte("é\n"); &Clean(plain)[0] != &plain[0] {
		t.Error("plain text was copied")
	}
}
