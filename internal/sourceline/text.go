// Package sourceline finds the loops, branches and accesses that a line of source
// became, by a kernel's line table, and reads the comments that speak of them.
package sourceline

import (
	"sort"
	"strings"
)

// Blank replaces C comments with spaces, and keeps every position.
func Blank(text string) string {
	b := []byte(text)
	for i := 0; i+1 < len(b); i++ {
		if b[i] == '"' {
			i = stringEnd(text, i)
			continue
		}
		if b[i] != '/' || b[i+1] != '/' && b[i+1] != '*' {
			continue
		}
		closer := "\n"
		if b[i+1] == '*' {
			closer = "*/"
		}
		end := len(b)
		if n := strings.Index(text[i+2:], closer); n >= 0 {
			end = i + 2 + n + len(closer)
		}
		for ; i < end; i++ {
			if b[i] != '\n' {
				b[i] = ' '
			}
		}
		i--
	}
	return string(b)
}

// stringEnd gives the closing quote of the string that opens at a position, or that
// position if its line has none.
func stringEnd(text string, open int) int {
	for i := open + 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return open
}

// A Text is a source file in a language like C.
type Text struct {
	text   string
	code   string // without comments and preprocessor lines
	starts []int  // of the lines
}

// Read takes clean UTF-8.
func Read(text string) *Text {
	t := &Text{text: text}
	var code strings.Builder
	continued := false
	for line := range strings.Lines(Blank(text)) {
		t.starts = append(t.starts, code.Len())
		trimmed := strings.TrimSpace(line)
		if continued || strings.HasPrefix(trimmed, "#") {
			continued = strings.HasSuffix(trimmed, `\`)
			line = strings.Repeat(" ", len(line)-1) + "\n"
		}
		code.WriteString(line)
	}
	t.code = code.String()
	return t
}

func (t *Text) lineAt(position int) int { return sort.SearchInts(t.starts, position+1) }

// codeOn gives the code of a line, and its position.
func (t *Text) codeOn(line int) (code string, at int) {
	if line < 1 || line > len(t.starts) {
		return "", len(t.code)
	}
	at = t.starts[line-1]
	code, _, _ = strings.Cut(t.code[at:], "\n")
	return code, at
}

func (t *Text) skipSpace(at int) int {
	return len(t.code) - len(strings.TrimLeft(t.code[at:], " \t\n"))
}

func (t *Text) wordAt(at int) string {
	end := at
	for end < len(t.code) && isWordByte(t.code[end]) {
		end++
	}
	return t.code[at:end]
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// keywordOn gives the position of the first of some words on a line, or -1.
func (t *Text) keywordOn(line int, keywords ...string) int {
	code, start := t.codeOn(line)
	for at := start; at < start+len(code); at++ {
		word := t.wordAt(at)
		for _, keyword := range keywords {
			if word == keyword {
				return at
			}
		}
		at += len(word)
	}
	return -1
}

// past gives the position after the first of the closers that ends all brackets from at on.
func (t *Text) past(at int, closers string) int {
	for depth := 0; at < len(t.code); at++ {
		switch t.code[at] {
		case '"':
			at = stringEnd(t.code, at)
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 && strings.IndexByte(closers, t.code[at]) >= 0 {
			return at + 1
		}
	}
	return len(t.code)
}

// statementEnd gives the position after the statement that starts at or after a position.
// An else belongs to a statement of its own.
func (t *Text) statementEnd(at int) int {
	for {
		at = t.skipSpace(at)
		switch word := t.wordAt(at); {
		case word == "if" || word == "for" || word == "while" || word == "switch":
			at = t.past(at, ")")
		case strings.HasPrefix(t.code[at:], "{"):
			return t.past(at, "}")
		default:
			return t.past(at, ";")
		}
	}
}

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Has reports whether a line lies in s.
func (s Span) Has(line int) bool { return s.First <= line && line <= s.Last }

// startsLoop reports whether a line has a loop's keyword.
func (t *Text) startsLoop(line int) bool { return t.keywordOn(line, "for", "while", "do") >= 0 }

// loopAround gives the first line of the innermost loop statement that holds a line, or else that line.
func (t *Text) loopAround(line int) int {
	for first, least := line, t.Function(line).First; first >= least; first-- {
		at := t.keywordOn(first, "for", "while", "do")
		if at < 0 || t.wordAt(at) == "while" && strings.HasPrefix(t.code[t.skipSpace(t.past(at, ")")):], ";") && t.followsBlock(at) {
			continue // The latter ends a do loop.
		}
		if t.lineAt(t.statementEnd(at)-1) >= line {
			return first
		}
	}
	return line
}

func (t *Text) followsBlock(at int) bool {
	return strings.HasSuffix(strings.TrimSpace(t.code[:at]), "}")
}

// A guard is an if statement, without its else.
type guard struct {
	head, body Span
	leaves     bool // the body only jumps: it is a return, break, continue or goto
}

func (t *Text) guardOn(line int) (guard, bool) {
	at := t.keywordOn(line, "if")
	if at < 0 {
		return guard{}, false
	}
	headEnd := t.past(at, ")")
	first := t.skipSpace(headEnd)
	g := guard{head: Span{line, t.lineAt(headEnd - 1)}, body: Span{t.lineAt(first), t.lineAt(t.statementEnd(first) - 1)}}
	if strings.HasPrefix(t.code[first:], "{") {
		first = t.skipSpace(first + 1)
	}
	word := t.wordAt(first)
	g.leaves = word == "return" || word == "break" || word == "continue" || word == "goto"
	return g, true
}

// Function gives the lines of the body of the function around a line, or else the line alone.
func (t *Text) Function(line int) Span {
	_, place := t.codeOn(line)
	for at, statement := 0, 0; at < place; at++ {
		switch t.code[at] {
		case ';', '}':
			statement = at + 1
		case '"':
			at = stringEnd(t.code, at)
		case '{':
			if head := t.code[statement:at]; !strings.Contains(head, ")") { // a namespace or a class
				statement = at + 1
			} else if end := t.past(at, "}"); end > place {
				return Span{t.lineAt(t.skipSpace(statement)), t.lineAt(end - 1)}
			} else {
				at, statement = end-1, end
			}
		}
	}
	return Span{line, line}
}
