package sourceline

import (
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
)

// A Comment is one such as "// GCNCA-TRIPS 16".
type Comment struct {
	Word  string // what follows "GCNCA-", in upper case
	Value string
	Line  int
	// Target is the line that it speaks of: its own if that has code, and else the next that has.
	Target int
}

var marker = lazyre.New(`(?i)\bGCNCA-([a-z]+):?`)

// MayHaveComments is a quick test of a file, before Read.
func MayHaveComments(text string) bool {
	return strings.Contains(text, "GCNCA-") || strings.Contains(text, "gcnca-")
}

// Comments returns the markers of a text, in order.
func (t *Text) Comments() (list []Comment) {
	blanked := Blank(t.text)
	found := marker().FindAllStringSubmatchIndex(t.text, -1)
	for n, m := range found {
		c := Comment{Word: strings.ToUpper(t.text[m[2]:m[3]]), Line: t.lineAt(m[0])}
		lead := strings.TrimSpace(t.text[t.starts[c.Line-1]:m[0]])
		follows := len(list) > 0 && list[len(list)-1].Line == c.Line
		if blanked[m[0]] != ' ' || !follows && lead != "" && !strings.ContainsAny(lead[len(lead)-1:], "/*;") {
			continue // It is in a string, or a sentence mentions it.
		}
		end := len(t.text)
		if n+1 < len(found) {
			end = found[n+1][0]
		}
		c.Value = t.text[m[1]:min(end, m[1]+256)]
		for _, closer := range [...]string{"\n", "*/", "//", ";"} {
			c.Value, _, _ = strings.Cut(c.Value, closer)
		}
		c.Value = strings.ToValidUTF8(strings.TrimSpace(c.Value), "")
		c.Target = t.lineAt(t.skipSpace(t.starts[c.Line-1]))
		list = append(list, c)
	}
	return list
}
