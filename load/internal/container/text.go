package container

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

const textStart, textEnd = "# " + plainMagic + "__START__ ", "# " + plainMagic + "__END__ "

// StartsAsText reports whether head starts the bundle of listings that clang -S writes.
func StartsAsText(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte(textStart)) }

// Listings counts the listings of such a bundle, but for the host's.
func Listings(text []byte) int {
	return bytes.Count(text, []byte(textStart)) - bytes.Count(text, []byte(textStart+"host-"))
}

// TextObjects yields the chosen listings of such a bundle. Empty lines
// stand in for what precedes each, so that its lines keep their numbers.
func TextObjects(text []byte, choose Chooser) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		var entries []entry
		var triples []string
		at, open := uint64(0), false
		for line := range bytes.Lines(text) {
			at += uint64(len(line))
			switch id, starts := bytes.CutPrefix(line, []byte(textStart)); {
			case starts && len(entries) < maxEntries:
				triple := tripleOf(strings.TrimSpace(string(id)))
				if open = triple != ""; open {
					entries, triples = append(entries, entry{triple: triple, offset: at}), append(triples, triple)
				}
			case bytes.HasPrefix(line, []byte(textEnd)):
				open = false
			case open:
				entries[len(entries)-1].size += uint64(len(line))
			}
		}
		triples = choose(triples)
		for _, e := range entries {
			if !slices.Contains(triples, e.triple) {
				continue
			}
			newline, size := []byte("\n"), float64(len(text))
			listing := append(bytes.Repeat(newline, bytes.Count(text[:e.offset], newline)), text[e.offset:][:e.size]...)
			if !yield(Object{1, e.triple, listing, float64(e.offset) / size, float64(e.offset+e.size) / size}, nil) {
				return
			}
		}
	}
}
