package tomlfile

import (
	"fmt"
	"strings"
)

// Lines gives the line of each key and section by its path, such as "arg.2.type".
// The TOML library keeps one place for all the sections of an array.
type Lines map[string]int

// Of returns the line of a path, or else of the nearest thing that holds it.
func (l Lines) Of(path string) int {
	for {
		if line, ok := l[path]; ok {
			return line
		}
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			return 0
		}
		path = path[:dot]
	}
}

// maxDepth bounds nesting, for which the TOML library uses recursion and quadratic time.
const maxDepth = 8

// scanLines finds the lines. It also returns the first that nests too deeply, or 0.
func scanLines(text string) (found Lines, tooDeep int) {
	found = Lines{}
	counts, section := map[string]int{}, ""
	line, depth, dots, start := 1, 0, 0, 0
	statement := 1 // the line of start
	for i := 0; i <= len(text); i++ {
		c := byte('\n')
		if i < len(text) {
			c = text[i]
		}
		switch c {
		case '"', '\'':
			end := stringEnd(text, i)
			line += strings.Count(text[i:end], "\n")
			i = end - 1
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '.':
			dots++
		case ',', '=':
			dots = 0
		case '\n':
			line, dots = line+1, 0
			if depth > 0 {
				break
			}
			if s := strings.TrimSpace(text[start:i]); strings.HasPrefix(s, "[") {
				section = sectionPath(s, counts)
				found[section] = statement
				section += "."
			} else if key, _, ok := strings.Cut(s, "="); ok && s[0] != '#' {
				found[section+strings.Trim(key, " \t\"'")] = statement
			}
			start, statement, depth = i+1, line, 0
		}
		if depth > maxDepth || dots > maxDepth || len(section) > 256 {
			return found, line
		}
	}
	return found, 0
}

// sectionPath returns the path of a header, and counts the sections of arrays.
func sectionPath(header string, counts map[string]int) string {
	name, _, _ := strings.Cut(strings.TrimLeft(header, "["), "]")
	parts, path := strings.Split(name, "."), ""
	for i, part := range parts {
		path += "." + strings.Trim(part, " \t\"'")
		if i == len(parts)-1 && strings.HasPrefix(header, "[[") {
			counts[path]++
		}
		if counts[path] > 0 {
			path += fmt.Sprint(".", counts[path]-1)
		}
	}
	return path[1:]
}

// stringEnd returns the index after the string that starts at i.
func stringEnd(text string, i int) int {
	quote := text[i : i+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[i:], triple) {
		quote = triple
	}
	for i += len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote[0] == '"':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return i
		case strings.HasPrefix(text[i:], quote) && (len(quote) == 1 || !strings.HasPrefix(text[i+1:], quote)):
			return i + len(quote)
		}
	}
	return len(text)
}
