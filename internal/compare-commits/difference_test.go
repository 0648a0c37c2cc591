package main

import (
	"strings"
	"testing"
)

func TestDescribeDifference(t *testing.T) {
	stdout := func(text string) []output { return []output{{"standard output", []byte(text)}} }
	for _, c := range []struct {
		before, after []output
		want          string
	}{
		{stdout("a\nb\n"), stdout("a\nb\n"), ""},
		{stdout("a\n96 cycles\nc\n"), stdout("a\n98 cycles\nd\n"), `standard output, line 2 old: "96 cycles" new: "98 cycles"`},
		{stdout("a\n"), stdout("a\nb"), `standard output, line 2 old: "" new: "b"`},
		{nil, stdout(""), `the outputs old: [] new: ["standard output"]`},
	} {
		if got := strings.Join(strings.Fields(describeDifference(c.before, c.after)), " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
