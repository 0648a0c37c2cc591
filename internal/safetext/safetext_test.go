package safetext

import (
	"strings"
	"testing"
)

func TestControlCharactersGo(t *testing.T) {
	const hostile = "a\x1b[2J\r\a\u009b\u202e\tb\nc é"
	if got := Line(hostile); strings.ContainsAny(got, "\x1b\r\a\u009b\u202e\n") {
		t.Errorf("Line gave %q", got)
	}
	if got := Block(hostile); strings.ContainsAny(got, "\x1b\r\a\u009b\u202e") || !strings.HasSuffix(got, "\tb\nc é") {
		t.Errorf("Block gave %q", got)
	}
}

func TestLineKeepsColumns(t *testing.T) {
	if got := Line("a\t\x1b\u202eé"); got != "a \ufffd\ufffdé" {
		t.Errorf("got %q", got)
	}
}
