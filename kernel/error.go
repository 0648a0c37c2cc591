package kernel

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gcnca/gcnca/internal/safetext"
)

// An Error is a fault in an input, with its place.
type Error struct {
	File       string
	Line       int    // from 1; 0 if the fault has no line
	Column     int    // in bytes, from 1; 0 if it has no column
	Source     string // the line's text, if it is to be shown
	Cause      string
	Suggestion string // what to do about it, if anything is known
	Err        error  // what errors.Is finds, if anything
	// Origin is set if a macro, a repetition or an include brought the text to Line.
	// Source and Column are then of the expanded text.
	Origin *Origin
}

// Error returns "file:line:column: error: cause", then the line with a caret
// under the column, then the suggestion. The result is safe for a terminal.
func (e *Error) Error() string {
	var b strings.Builder
	place := safetext.Line(e.File)
	if e.Line > 0 {
		place += fmt.Sprintf(":%d", e.Line)
		if e.Column > 0 && e.Origin == nil {
			place += fmt.Sprintf(":%d", e.Column)
		}
	}
	if place != "" {
		b.WriteString(place + ": ")
	}
	b.WriteString("error: " + shorten(e.Cause))
	if strings.TrimSpace(e.Source) != "" {
		text, caret := excerpt(e.Source, e.Column)
		b.WriteString("\n  " + text)
		if e.Column > 0 {
			b.WriteString("\n  " + strings.Repeat(" ", caret) + "^")
		}
	}
	const mostOrigins = 8
	for n, o := 0, e.Origin; o != nil; n, o = n+1, o.Outer {
		if n < mostOrigins || o.Outer == nil {
			b.WriteString("\nnote: " + shorten(o.String()))
		} else if n == mostOrigins {
			b.WriteString("\nnote: ...")
		}
	}
	if e.Suggestion != "" {
		b.WriteString("\nnote: " + shorten(e.Suggestion))
	}
	return b.String()
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// shorten keeps a message that quotes a huge word readable.
func shorten(s string) string {
	const head, tail = 300, 100
	if len(s) > head+tail {
		s = strings.ToValidUTF8(s[:head]+" ... "+s[len(s)-tail:], "")
	}
	return safetext.Line(s)
}

// excerpt returns the part of a line around a column, and the number of its
// characters that come before that column.
func excerpt(line string, column int) (string, int) {
	const reach = 90
	at := min(max(column-1, 0), len(line))
	before, after := strings.TrimLeft(line[:at], " \t"), strings.TrimRight(line[at:], " \t")
	if len(before) > reach {
		before = "..." + strings.ToValidUTF8(before[len(before)-reach:], "")
	}
	if len(after) > reach {
		after = strings.ToValidUTF8(after[:reach], "") + "..."
	}
	return safetext.Line(before + after), utf8.RuneCountInString(before)
}

// maxErrors is the most errors that an ErrorList keeps.
const maxErrors = 20

// An ErrorList is the faults of one input, in the order of their lines.
type ErrorList struct {
	Errors []*Error
	More   bool // there were others, which the list had no room for
}

// Add appends an error, unless the list is full: it keeps 20.
func (l *ErrorList) Add(e *Error) {
	if len(l.Errors) == maxErrors {
		l.More = true
		return
	}
	l.Errors = append(l.Errors, e)
}

// Err returns nil for an empty list, its *Error if it has one, or else the list.
func (l *ErrorList) Err() error {
	switch len(l.Errors) {
	case 0:
		return nil
	case 1:
		return l.Errors[0]
	}
	return l
}

// Error returns the errors, one after another.
func (l *ErrorList) Error() string {
	var lines []string
	for _, e := range l.Errors {
		lines = append(lines, e.Error())
	}
	if l.More {
		lines = append(lines, fmt.Sprintf("note: only the first %d errors are shown", maxErrors))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the errors, so that errors.As finds the first.
func (l *ErrorList) Unwrap() []error {
	errs := make([]error, len(l.Errors))
	for i, e := range l.Errors {
		errs[i] = e
	}
	return errs
}
