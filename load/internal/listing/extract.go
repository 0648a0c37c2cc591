package listing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/internal/textfile"
)

// An extractedText is the listing as found in a file. Every line keeps its number: what
// is not part of the listing is emptied, and a margin (a log's prefix, a mail's
// quoting) is cut off.
type extractedText struct {
	saved    string  // the file, without colour codes
	text     string  // what is read
	margins  []int32 // the bytes cut from each line, if any were
	dialect  string  // set if the text was rewritten from a table
	pastedAt int     // the line of the source comment that holds the listing, or 0
}

// regionEnd is the line that stands for the end of a fence or a source comment.
const regionEnd = "\x00"

func (x *extractedText) savedLine(number int) string {
	for text := range strings.SplitSeq(x.saved, "\n") {
		if number--; number == 0 {
			return text
		}
	}
	return ""
}

func (x *extractedText) margin(line int) int {
	if line < 1 || line > len(x.margins) {
		return 0
	}
	return int(x.margins[line-1])
}

// locate finds the listing in a file's text, and reports whether there is one.
func (x *extractedText) locate(text string) bool {
	x.saved = textfile.StripColours(text)
	if x.saved, x.dialect = transcribe(x.saved); x.dialect != "" {
		x.text = x.saved
		return true
	}
	x.text = x.saved
	margin, found := commonMargin(x.text, false)
	if found {
		x.cutMargins(margin)
		x.keepFences()
	} else {
		found = x.keepComments()
	}
	// LLVM's metadata is case-sensitive. Elsewhere the user's names keep their case.
	if !strings.ContainsFunc(x.text, unicode.IsLower) && strings.Contains(x.text, ".AMDGPU") {
		x.text = strings.ToLower(x.text)
	}
	return found || hasCodeLine(x.text)
}

// hasCodeLine finds the listings that have no line which is sure by itself: a
// lone misspelt mnemonic, or only code words.
func hasCodeLine(text string) bool {
	inComment, others, found, declared := false, 0, false, false
	closing := fromLastClosing(text)
	for rest := text; rest != ""; {
		var raw string
		raw, rest, _ = strings.Cut(skipBlankLines(rest), "\n")
		_, body := cutLabels(splitLine(raw, len(rest) >= closing, &inComment, false).statement)
		switch word := firstWord(body); {
		case body == "":
		case word == ".long" || inFamily(word) && !isAssignment(body) && resemblesInstruction(body):
			found = true
		case word == ".amdgcn_target", word == ".amdhsa_kernel", word == ".amdgpu_hsa_kernel":
			declared = true
		case body[0] != '.':
			others++
		}
	}
	return found && (others == 0 || declared)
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

func (x *extractedText) cutMargins(m margin) {
	if len(m) == 0 {
		return
	}
	var b strings.Builder
	b.Grow(len(x.text))
	x.margins = make([]int32, 0, strings.Count(x.text, "\n")+1)
	for line := range strings.SplitSeq(x.text, "\n") {
		rest := m.cut(line)
		if len(rest) == len(line) && slices.Contains(m, "/") {
			rest = "" // source code around the comment
		}
		x.margins = append(x.margins, int32(len(line)-len(rest)))
		b.WriteString(rest)
		b.WriteByte('\n')
	}
	x.text = b.String()
}

// A region is the text between two offsets, which are at the edges of lines.
type region struct{ start, end int }

// keep empties all lines but those of the regions.
func (x *extractedText) keep(regions []region) {
	var b strings.Builder
	at := 0
	for _, r := range regions {
		b.WriteString(strings.Repeat("\n", strings.Count(x.text[at:r.start], "\n")))
		b.WriteString(x.text[r.start:r.end])
		if at = r.end; at < len(x.text) && x.text[at-1] == '\n' {
			b.WriteString(regionEnd)
		}
	}
	x.text = b.String()
}

// keepFences keeps what is inside Markdown's fences, if that is where the code is.
func (x *extractedText) keepFences() {
	if !strings.Contains(x.text, "```") && !strings.Contains(x.text, "~~~") {
		return
	}
	var regions []region
	at, start, hasCode := 0, -1, false
	for line := range strings.Lines(x.text) {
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
		_, found := commonMargin(x.text[r.start:r.end], false)
		hasCode = hasCode || found
	}
	if hasCode {
		x.keep(regions)
	}
}

// keepComments keeps the listings that are pasted into a source file's comments.
func (x *extractedText) keepComments() bool {
	var regions []region
	for at := 0; ; {
		opening := strings.Index(x.text[at:], "/*")
		if opening < 0 {
			break
		}
		start := at + opening + len("/*")
		inside, _, _ := strings.Cut(x.text[start:], "*/")
		if at = start + len(inside); isPastedListing(inside) {
			regions = append(regions, region{start, at})
		}
	}
	commented := len(regions) == 0
	if !commented {
		x.pastedAt = strings.Count(x.text[:regions[0].start], "\n") + 1
		x.keep(regions)
	} else if !isPastedListing(x.text) {
		return false
	}
	m, found := commonMargin(x.text, commented)
	x.cutMargins(m)
	if commented {
		x.pastedAt = firstInstructionLine(x.text)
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
