package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// describeDifference shows the first differing line of each output. It is empty if
// the two runs left the same bytes.
func describeDifference(before, after []output) string {
	if !slices.Equal(names(before), names(after)) {
		return fmt.Sprintf("  the outputs\n    old: %q\n    new: %q\n", names(before), names(after))
	}
	var report strings.Builder
	for i, old := range before {
		a, b := old.Data, after[i].Data
		if bytes.Equal(a, b) {
			continue
		}
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		fmt.Fprintf(&report, "  %s, line %d\n    old: %q\n    new: %q\n",
			old.Name, 1+bytes.Count(a[:at], []byte("\n")), lineAround(a, at), lineAround(b, at))
	}
	return report.String()
}

func names(outputs []output) (list []string) {
	for _, o := range outputs {
		list = append(list, o.Name)
	}
	return list
}

// lineAround returns the line that holds a byte. Of a long line it keeps the part nearby.
func lineAround(data []byte, at int) []byte {
	const reach = 100
	start := max(bytes.LastIndexByte(data[:at], '\n')+1, at-reach)
	rest, _, _ := bytes.Cut(data[at:min(len(data), at+reach)], []byte("\n"))
	return data[start : at+len(rest)]
}
