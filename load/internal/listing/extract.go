package listing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/internal/textfile"
)

// A page is the listing as found in a file. Every line keeps its number: what
// is not part of the listing is emptied, and a margin (a log's prefix, a mail's
// quoting) is cut off.
type page struct {
	saved    string  // the file, without colour codes
	text     string  // what is read
	margins  []int32 // the bytes cut from each line, if any were
	pastedAt int     // the line of the source comment that holds the listing, or 0
}

// pageBreak is the line that stands for the end of a fence or a source comment.
const pageBreak = "\x00"

func (p *page) savedLine(number int) string {
	for text := range strings.SplitSeq(p.saved, "\n") {
		if number--; number == 0 {
			return text
		}
	}
	return ""
}

func (p *page) margin(line int) int {
	if line < 1 || line > len(p.margins) {
		return 0
	}
	return int(p.margins[line-1])
}

// locate finds the listing in a file's text, and reports whether there is one.
func (p *page) locate(text string) bool {
	p.saved = textfile.StripColours(text)
	p.text = p.saved
	margin, found := commonMargin(p.text, false)
	if found {
		p.cutMargins(margin)
		p.keepFences()
	} else {
		found = p.keepComments()
	}
	// LLVM's metadata is case-sensitive. Elsewhere the user's names keep their case.
	if !strings.ContainsFunc(p.text, unicode.IsLower) && strings.Contains(p.text, ".AMDGPU") {
		p.text = strings.ToLower(p.text)
	}
	return found || hasCodeLine(p.text)
}

// hasCodeLine finds the listings that have no line which is sure by itself: a
// lone misspelt mnemonic, or only code words.
func hasCodeLine(text string) bool {
	inComment, others, found := false, 0, false
	closing := fromLastClosing(text)
	for rest := text; rest != ""; {
		var raw string
		raw, rest, _ = strings.Cut(skipBlankLines(rest), "\n")
		_, body := cutLabels(splitLine(raw, len(rest) >= closing, &inComment, false).statement)
		switch word := firstWord(body); {
		case body == "":
		case word == ".long" || inFamily(word) && !isAssignment(body) && resemblesInstruction(body):
			found = true
		case body[0] != '.':
			others++
		}
	}
	return found && others == 0
}

// A margin is the form of a prefix that each line has, as a row of tokens.
// Numbers match any number, and the levels of a log each other.
type margin []string

const anyNumber, anyLevel = "0", "info"

func marginToken(s string) (token, rest string) {
	s = s[span(s, isSpace):]
	n := span(s, func(c byte) bool { return isLetter(c) || isDigit(c) })
	switch {
	case s == "":
		return "", ""
	case n == 0:
		return s[:1], s[1:]
	case isDigit(s[0]), n == wordDigits && all(s[:n], isHex):
		return anyNumber, s[n:]
	}
	switch strings.ToLower(s[:n]) {
	case "trace", "debug", "info", "notice", "warn", "warning", "error", "v", "d", "i", "w", "e":
		return anyLevel, s[n:]
	}
	return s[:n], s[n:]
}

func marginOf(prefix string) (m margin) {
	for token, rest := marginToken(prefix); token != ""; token, rest = marginToken(rest) {
		m = append(m, token)
	}
	return m
}

// cut returns a line without the margin, or as it is if it has none.
func (m margin) cut(line string) string {
	rest := line
	for _, want := range m {
		var token string
		if token, rest = marginToken(rest); token != want {
			return line
		}
	}
	return rest
}

// commonMargin returns the prefix that most of the first instructions share.
// It looks at those in // comments if commented is set, and else at those in none.
func commonMargin(text string, commented bool) (best margin, found bool) {
	const enough = 40
	votes, most, seen := map[string]int{}, 0, 0
	inComment, closing := false, fromLastClosing(text)
	for rest := text; rest != "" && seen < enough; {
		var raw string
		raw, rest, _ = strings.Cut(skipBlankLines(rest), "\n")
		wasInComment := inComment
		l := splitLine(raw, len(rest) >= closing, &inComment, false)
		at := findInstruction(raw)
		if at < 0 || wasInComment || l.statement == "" && strings.Contains(raw[:at], "/*") {
			continue
		}
		prefix, _, _ := strings.Cut(raw[:at], "/*")
		operands, _, _ := strings.Cut(raw[at:], ";")
		if strings.Contains(operands, " %") && strings.Contains(operands, ":") || strings.ContainsAny(prefix, "\"`;%") ||
			strings.Contains(prefix, "//") != commented || hasPrefix(trim(prefix), "#") && !hasDigitAt(trim(prefix), 1) {
			continue // ACO's IR, a string or a comment
		}
		seen++
		m := marginOf(prefix)
		key := strings.Join(m, " ")
		votes[key]++
		// One line does not make a margin, and a few numbers are local labels.
		_, body := cutLabels(trim(prefix))
		switch {
		case body == "" && (votes[key] < 2 || key == anyNumber+" :" && votes[key] < seen || len(m) > 2):
			m, key = nil, ""
			votes[key]++
		case votes[key] < 2 && strings.ContainsFunc(prefix, unicode.IsLetter):
			continue
		}
		if votes[key] > most {
			best, most, found = m, votes[key], true
		}
	}
	return best, found
}

func hasDigitAt(s string, i int) bool { return i < len(s) && isDigit(s[i]) }

func (p *page) cutMargins(m margin) {
	if len(m) == 0 {
		return
	}
	var b strings.Builder
	b.Grow(len(p.text))
	p.margins = make([]int32, 0, strings.Count(p.text, "\n")+1)
	for line := range strings.SplitSeq(p.text, "\n") {
		rest := m.cut(line)
		if len(rest) == len(line) && slices.Contains(m, "/") {
			rest = "" // source code around the comment
		}
		p.margins = append(p.margins, int32(len(line)-len(rest)))
		b.WriteString(rest)
		b.WriteByte('\n')
	}
	p.text = b.String()
}

// A region is the text between two offsets, which are at the edges of lines.
type region struct{ start, end int }

// keep empties all lines but those of the regions.
func (p *page) keep(regions []region) {
	var b strings.Builder
	at := 0
	for _, r := range regions {
		b.WriteString(strings.Repeat("\n", strings.Count(p.text[at:r.start], "\n")))
		b.WriteString(p.text[r.start:r.end])
		if at = r.end; at < len(p.text) && p.text[at-1] == '\n' {
			b.WriteString(pageBreak)
		}
	}
	p.text = b.String()
}

// keepFences keeps what is inside Markdown's fences, if that is where the code is.
func (p *page) keepFences() {
	if !strings.Contains(p.text, "```") && !strings.Contains(p.text, "~~~") {
		return
	}
	var regions []region
	at, start, hasCode := 0, -1, false
	for line := range strings.Lines(p.text) {
		s := trim(strings.TrimSuffix(line, "\n"))
		switch {
		case !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~"):
		case start < 0:
			start = at + len(line)
		default:
			regions, start = append(regions, region{start, at}), -1
		}
		at += len(line)
	}
	if start >= 0 {
		regions = append(regions, region{start, at})
	}
	// A fence with no code may hold a listing's statistics, so all are kept.
	for _, r := range regions {
		_, found := commonMargin(p.text[r.start:r.end], false)
		hasCode = hasCode || found
	}
	if hasCode {
		p.keep(regions)
	}
}

// keepComments keeps the listings that are pasted into a source file's comments.
func (p *page) keepComments() bool {
	var regions []region
	for at := 0; ; {
		opening := strings.Index(p.text[at:], "/*")
		if opening < 0 {
			break
		}
		start := at + opening + len("/*")
		inside, _, _ := strings.Cut(p.text[start:], "*/")
		if at = start + len(inside); isPastedListing(inside) {
			regions = append(regions, region{start, at})
		}
	}
	commented := len(regions) == 0
	if !commented {
		p.pastedAt = strings.Count(p.text[:regions[0].start], "\n") + 1
		p.keep(regions)
	} else if !isPastedListing(p.text) {
		return false
	}
	m, found := commonMargin(p.text, commented)
	p.cutMargins(m)
	if commented {
		p.pastedAt = firstInstructionLine(p.text)
	}
	return found
}

func firstInstructionLine(text string) int {
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; findInstruction(line) >= 0 {
			return number
		}
	}
	return 0
}

// isPastedListing tells a listing from a remark that quotes an instruction or two.
func isPastedListing(comment string) bool {
	const fewest = 4
	count := 0
	for line := range filledLines(comment) {
		if s := trim(strings.TrimLeft(line, " \t/*>")); startsInstruction(s) {
			if count++; count == fewest || count > 1 && hasPrefix(s, "s_endpgm") {
				return true
			}
		}
	}
	return false
}
