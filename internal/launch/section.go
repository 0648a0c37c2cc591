package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/kernel"
)

// A section is a TOML table that is being read. After an error its methods
// return harmless values, so that a reader checks only once.
type section struct {
	*parser
	path   string // ends in a dot, unless it is the top
	values map[string]any
}

// errorAt returns an error about the key at a path.
func (l *Launch) errorAt(path, format string, args ...any) *kernel.Error {
	var name []string
	for part := range strings.SplitSeq(strings.TrimSuffix(path, "."), ".") {
		if strings.Trim(part, "0123456789") != "" {
			name = append(name, part)
		}
	}
	cause := fmt.Sprintf(format, args...)
	if len(name) > 0 {
		cause = strings.Join(name, ".") + ": " + cause
	}
	return &kernel.Error{File: l.File, Line: l.lines.Of(path), Cause: cause}
}

// fail keeps the first error. The key may be "" for the section itself.
func (s section) fail(key, format string, args ...any) {
	if s.err == nil {
		s.err = s.errorAt(s.path+key, format, args...)
	}
}

func (s section) has(key string) bool { return s.values[key] != nil }

// allow refuses any key but those in the lists, which have spaces between keys.
func (s section) allow(lists ...string) {
	known := strings.Fields(strings.Join(lists, " "))
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if slices.Contains(known, key) || s.err != nil {
			continue
		}
		s.fail(key, "unknown key")
		s.err.Suggestion = tomlfile.Suggest(key, known)
	}
}

// oneOf returns the key of the list that is present, or "". Two are an error.
func (s section) oneOf(list string) (found string) {
	for key := range strings.FieldsSeq(list) {
		if s.has(key) && found != "" {
			s.fail(key, "cannot stand beside %s", found)
		} else if s.has(key) {
			found = key
		}
	}
	return found
}

func (s section) need(keys ...string) {
	for _, key := range keys {
		if !s.has(key) {
			s.fail(key, "missing")
		}
	}
}

// get returns a key's value if it has type T, and otherwise T's zero.
func get[T any](s section, key, want string) T {
	value, ok := s.values[key].(T)
	if !ok && s.has(key) {
		s.fail(key, "want %s, not %s", want, tomlfile.Describe(s.values[key]))
	}
	return value
}

func (s section) text(key string) string { return get[string](s, key, "a string") }
func (s section) flag(key string) bool   { return get[bool](s, key, "true or false") }

func (s section) checkInteger(key string, value any, low, high int64) int64 {
	n, ok := value.(int64)
	if !ok || n < low || n > high {
		s.fail(key, "want an integer from %d to %d, not %s", low, high, tomlfile.Describe(value))
		return low
	}
	return n
}

// integer returns a key's value, or low if it is absent.
func (s section) integer(key string, low, high int) int {
	if !s.has(key) {
		return low
	}
	return int(s.checkInteger(key, s.values[key], int64(low), int64(high)))
}

func (s section) optional(key string, high int) *int {
	if !s.has(key) {
		return nil
	}
	return new(s.integer(key, 0, high))
}

func (s section) checkFloat(key string, value any) float64 {
	if n, ok := value.(int64); ok {
		return float64(n)
	}
	x, ok := value.(float64)
	if !ok {
		s.fail(key, "want a number, not %s", tomlfile.Describe(value))
	}
	return x
}

// list returns a key's array, or its one value as an array.
func (s section) list(key string) []any {
	if list, ok := s.values[key].([]any); ok || !s.has(key) {
		return list
	}
	return []any{s.values[key]}
}

// box reads one to three extents. Those left out are low.
func (s section) box(key string, low, high int) [3]int {
	box, list := [3]int{low, low, low}, s.list(key)
	if s.has(key) && (len(list) == 0 || len(list) > len(box)) {
		s.fail(key, "want one to three integers, not %d", len(list))
		return box
	}
	for i, value := range list {
		box[i] = int(s.checkInteger(key, value, int64(low), int64(high)))
	}
	return box
}

// choice returns the place of a key's word in a list, or 0 if it is absent.
func choice[T ~string](s section, key string, words ...T) int {
	if !s.has(key) {
		return 0
	}
	i := slices.Index(words, T(s.text(key)))
	if i < 0 || words[i] == "" {
		s.fail(key, "want one of %s, not %s", strings.Join(strings.Fields(strings.Trim(fmt.Sprint(words), "[]")), ", "), tomlfile.Describe(s.values[key]))
	}
	return max(i, 0)
}

func (s section) child(key string) section {
	return section{s.parser, s.path + key + ".", get[map[string]any](s, key, "a table")}
}

// sections returns an array of tables, in either of its spellings.
func (s section) sections(key string) (sections []section) {
	tables, _ := s.values[key].([]map[string]any)
	if tables == nil {
		for _, value := range get[[]any](s, key, "[["+key+"]] sections") {
			table, ok := value.(map[string]any)
			if !ok {
				s.fail(key, "want tables, not %s", tomlfile.Describe(value))
			}
			tables = append(tables, table)
		}
	}
	for i, table := range tables {
		sections = append(sections, section{s.parser, fmt.Sprint(s.path, key, ".", i, "."), table})
	}
	return sections
}
