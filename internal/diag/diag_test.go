package diag

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

// A code is explained under a heading of its own, or in the first column of a table.
var explained = regexp.MustCompile("(?m)^(?:## |\\| )`([a-z0-9-]+)`(?:$| \\|)")

func TestTheManualExplainsExactlyTheseCodes(t *testing.T) {
	page, err := os.ReadFile("../../docs/diagnostics.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, m := range explained.FindAllStringSubmatch(string(page), -1) {
		documented = append(documented, m[1])
	}
	slices.Sort(documented)
	if documented = slices.Compact(documented); !slices.Equal(documented, Names()) {
		t.Errorf("docs/diagnostics.md explains\n%q\nbut the codes are\n%q", documented, Names())
	}
}
