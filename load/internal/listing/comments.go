package listing

import (
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/marks"
)

// markComment reads the marks and hints in a comment. It is called before the
// line's statement for hints and for what opens a region, and after it for what
// closes one, so that a region includes the instructions on its marks' lines.
func (r *reader) markComment(comment string, besideCode, before bool) {
	if !strings.Contains(comment, "-") {
		return
	}
	for rest := comment; ; {
		at, word := findKeyword(rest)
		if at < 0 {
			return
		}
		lead := trim(rest[:at])
		rest = rest[at+len(word):]
		value := markValue(rest)
		// On a line of its own, a keyword within a sentence is only a mention.
		if !besideCode && lead != "" && !strings.ContainsAny(lead[len(lead)-1:], ";/#*") {
			continue
		}
		if before {
			r.countAnnotation()
		}
		event := marks.Event{Name: value, Line: r.line, Column: r.column(word) + r.margin(r.line)}
		switch kind := strings.ToUpper(word[strings.LastIndexByte(word, '-')+1:]); {
		case kind == "END":
			if before != besideCode {
				r.closeMark(event)
			}
		case !before:
		case kind == "BEGIN":
			event.Opens = true
			r.events = append(r.events, event)
		case kind != string(kernel.TripsHint) && kind != string(kernel.BranchHint) && kind != string(kernel.LoadHint):
			r.fail(word, "unknown marker "+word, "the markers are GCNCA-BEGIN, GCNCA-END, GCNCA-TRIPS, GCNCA-BRANCH and GCNCA-LOAD")
		case value == "":
			r.fail(word, word+" needs a value", "")
		default:
			r.hints = append(r.hints, kernel.Hint{Kind: kernel.HintKind(kind), Value: strings.ToLower(strings.Fields(value + " ?")[0]), Line: r.line})
		}
	}
}

// findKeyword returns the first word such as "GCNCA-BEGIN" or "LLVM-MCA-END" in s.
func findKeyword(s string) (at int, word string) {
	for i := range len(s) {
		if c := s[i] | 0x20; c != 'g' && c != 'l' || i > 0 && isWord(s[i-1]) {
			continue
		}
		for _, prefix := range [...]string{"GCNCA-", "LLVM-MCA-"} {
			if !hasPrefix(s[i:], prefix) {
				continue
			}
			word = s[i : i+len(prefix)+span(s[i+len(prefix):], isLetter)]
			switch kind := strings.ToLower(word[len(prefix):]); {
			case kind == "begin", kind == "end", strings.HasPrefix(word, "GCNCA-"), kind == "trips", kind == "branch", kind == "load":
				return i, word
			}
		}
	}
	return -1, ""
}

// markValue returns what follows a keyword, up to any further comment.
func markValue(s string) string {
	const longest = 256
	s = s[:min(len(s), longest)]
	for _, end := range [...]string{";", " //", "\t//", " #", "*/"} {
		s, _, _ = strings.Cut(s, end)
	}
	if at, _ := findKeyword(s); at >= 0 {
		s = s[:at]
	}
	return strings.ToValidUTF8(trim(strings.TrimPrefix(s, ":")), "")
}

func (r *reader) closeMark(event marks.Event) {
	if f := r.described(); len(r.events) == 0 {
		event.Index = len(f.Code)
		f.events = append(f.events, event)
	} else {
		r.events = append(r.events, event)
	}
}

// attachPending gives the waiting marks and hints to the instruction that comes next.
func (r *reader) attachPending() {
	f := r.fn
	for _, event := range r.events {
		event.Index = len(f.Code)
		f.events = append(f.events, event)
	}
	for _, hint := range r.hints {
		hint.Index = len(f.Code)
		f.Hints = append(f.Hints, hint)
	}
	r.events, r.hints = r.events[:0], r.hints[:0]
}

// A callee is what a "; Calls: name" comment says. A disassembly has these,
// since the addresses in its literals are those of the object's layout.
type callee struct {
	fn    *function
	index int
	name  string
}

func (r *reader) noteCallee(comment string) {
	if name, ok := cutPrefix(comment, "; Calls:"); ok && !r.stopped() {
		if last := len(r.fn.Code) - 1; r.fn.Code[last].Op.Has(isa.Call | isa.IndirectJump) {
			r.callees = append(r.callees, callee{r.fn, last, name})
		}
	}
}

func (r *reader) applyCallees() {
	for _, c := range r.callees {
		call := kernel.Call{Index: c.index, Symbol: c.name}
		if s := r.symbols[c.name]; s != nil && s.fn != nil && s.index == 0 && len(s.fn.Code) > 0 {
			call.Callee = s.fn.Kernel
		}
		c.fn.Code[c.index].Target = kernel.None
		if at, found := slices.BinarySearchFunc(c.fn.Calls, c.index, func(call kernel.Call, index int) int { return call.Index - index }); found {
			c.fn.Calls[at] = call
		} else {
			c.fn.Calls = slices.Insert(c.fn.Calls, at, call)
		}
	}
}
