package object

import (
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A hex dump is lines of groups of digits, each line perhaps with an offset
// before and a column of characters after. A group is a little-endian number
// (od, hexdump, dwords), but in xxd's dumps it is bytes in order. Groups of
// eight digits can be either, so both are tried.

// maxDumpBytes is how far a "*" may fill a dump: a few characters must not stand for millions of instructions.
const maxDumpBytes = 1 << 20

// A dumpLine is a line without its decoration.
type dumpLine struct {
	offset  string
	groups  []string
	inOrder bool // as xxd prints them
	repeats bool // "*": the line before repeats up to the next offset
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdefABCDEF") == "" }

// splitDumpLine reports whether a line can be part of a dump. In a dump that
// has offsets, the first number of each line is one.
func splitDumpLine(text string, offsets bool) (l dumpLine, ok bool) {
	text = strings.TrimSpace(strings.TrimLeft(text, "> ")) // a mail's quoting
	if isHeading(text) {
		return l, true
	}
	if head, rest, found := strings.Cut(text, ":"); found && isDigits(strings.TrimPrefix(head, "0x")) {
		l.offset, l.inOrder = strings.TrimPrefix(head, "0x"), true
		text, _, _ = strings.Cut(strings.TrimSpace(rest), "  ")
	}
	for _, end := range [...]string{"|", ">", "//", "#", "/*", "}"} {
		text, _, _ = strings.Cut(text, end)
	}
	if _, rest, found := strings.Cut(text, "{"); found {
		text = rest
	} else if strings.Contains(text, "[] =") || strings.Contains(text, "_len =") || strings.HasPrefix(text, "```") {
		return l, true
	}
	text, _, _ = strings.Cut(text, ";")
	if l.repeats = text == "*"; l.repeats {
		return l, true
	}
	l.groups = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,[]", r) })
	for i, g := range l.groups {
		if l.groups[i] = strings.TrimRight(strings.TrimPrefix(strings.ToLower(g), "0x"), "u"); !isDigits(l.groups[i]) {
			return l, false
		}
	}
	if offsets && l.offset == "" && len(l.groups) > 0 {
		l.offset, l.groups = l.groups[0], l.groups[1:]
	}
	return l, true
}

// isHeading reports whether a line is a shell's prompt and command, or one that
// objdump -s or readelf -x prints before a section.
func isHeading(line string) bool {
	return strings.HasPrefix(line, "$ ") || opensSection(line) || strings.Contains(line, "file format elf") ||
		strings.HasPrefix(line, "NOTE: This section has relocations")
}

func opensSection(line string) bool {
	return strings.HasPrefix(line, "Contents of section ") || strings.HasPrefix(line, "Hex dump of section ")
}

// dumpLines yields the lines of a dump and their numbers. If a Markdown fence
// opens early on, only what is fenced counts. A section's lines are put in xxd's form.
func dumpLines(text string) iter.Seq2[int, string] {
	const reach = 1 << 12
	return func(yield func(int, string) bool) {
		number, inSection := 0, false
		fenced := strings.Contains("\n"+text[:min(len(text), reach)], "\n```")
		outside := fenced
		for line := range strings.Lines(text) {
			if number++; strings.TrimSpace(line) == "" {
				continue
			}
			line = strings.TrimRight(textfile.StripColours(line), "\n")
			offset, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			switch {
			case fenced && strings.HasPrefix(line, "```"):
				outside = !outside
				continue
			case outside:
				continue
			case opensSection(line):
				inSection = true
			case inSection && isDigits(strings.TrimPrefix(offset, "0x")):
				const columns = len("00000000 00000000 00000000 00000000")
				line = offset + ": " + rest[:min(len(rest), columns)]
			}
			if !yield(number, line) {
				return
			}
		}
	}
}

// IsHex reports whether text begins as a hex dump does: with two lines of
// numbers, or with nothing else.
func IsHex(text string) bool {
	lines, digits := 0, 0
	for _, line := range dumpLines(text) {
		l, ok := splitDumpLine(line, false)
		if !ok {
			return false
		}
		for _, g := range l.groups {
			digits += len(g)
		}
		if len(l.groups) > 0 {
			lines++
		}
		if lines >= 2 && digits >= 16 {
			return true
		}
	}
	return digits >= 8
}

// Hex reads a dump of raw code or of an ELF file.
func Hex(name, text string, c meta.Choice) (*Program, error) {
	p, err := readDump(name, text, c, false)
	if err != nil || !p.ends() {
		if swapped, again := readDump(name, text, c, true); again == nil && swapped.ends() {
			return swapped, nil
		}
	}
	return p, err
}

// ends reports whether the code ends as a whole program does. Bytes in the
// wrong order often decode too, but hardly to that.
func (p *Program) ends() bool {
	code := p.bodies[0].Code
	return code[len(code)-1].Op.Has(isa.EndsProgram | isa.IndirectJump | isa.Branch)
}

func readDump(name, text string, c meta.Choice, dwordsInOrder bool) (*Program, error) {
	data, err := dumpBytes(text, dwordsInOrder)
	switch {
	case err != nil:
		return inFile(name, nil, err)
	case IsELF(data):
		return Read(name, data, c)
	}
	p, err := Raw(name, data, c)
	if err == nil {
		p.Module.Dialect = "hex"
	}
	return p, err
}

func dumpBytes(text string, dwordsInOrder bool) ([]byte, error) {
	var d dump
	sections := 0
	for number, line := range dumpLines(text) {
		if opensSection(line) {
			if sections++; sections > 1 || !strings.Contains(line, ".text") {
				return nil, &kernel.Error{Line: number, Source: line, Cause: "only a dump of the .text section alone can be read", Suggestion: "give gcnca the object file itself"}
			}
			dwordsInOrder = true
		}
		l, ok := splitDumpLine(line, d.offsets)
		if d.width == 0 && ok && l.offset == "" && len(l.groups) > 1 && len(l.groups[0]) >= 6 &&
			(len(l.groups[0]) != len(l.groups[1]) && len(l.groups[1]) <= 8 && !strings.Contains(line, "0x")) {
			d.offsets = true
			l, ok = splitDumpLine(line, true)
		}
		cause := "this line of the hex dump holds something other than hex numbers"
		if ok {
			cause = d.add(l, dwordsInOrder)
		}
		if cause != "" {
			return nil, &kernel.Error{Line: number, Source: line, Cause: cause}
		}
	}
	if d.repeating {
		return nil, failf("the hex dump ends with \"*\", and does not say how long that run is")
	}
	return d.data, nil
}

type dump struct {
	data      []byte
	offsets   bool
	width     int    // of a group, in digits
	last      []byte // the line before
	repeating bool
	first     string // offset
	radix     int    // of the offsets, once it is known
}

// add appends a line's bytes, or says what is wrong with it.
func (d *dump) add(l dumpLine, dwordsInOrder bool) string {
	if l.repeats {
		d.repeating = true
		return ""
	}
	if l.offset != "" {
		if cause := d.seek(l.offset, len(l.groups) == 0); cause != "" {
			return cause
		}
	}
	start := len(d.data)
	for _, g := range l.groups {
		d.width = max(d.width, len(g))
		switch {
		case len(g) == 6 && d.offsets: // od's default: octal halves
			n, err := strconv.ParseUint(g, 8, 16)
			if err != nil {
				return fmt.Sprintf("%s is not a 16-bit octal number", g)
			}
			d.data = append(d.data, byte(n), byte(n>>8))
			continue
		case len(g) < d.width && d.width <= 8 && !l.inOrder && l.offset == "", len(g) == 1:
			g = strings.Repeat("0", max(d.width, 2)-len(g)) + g
		}
		group, err := hex.DecodeString(g)
		if err != nil {
			return fmt.Sprintf("%s has an odd number of digits", g)
		}
		if d.width == 8 && !dwordsInOrder || d.width == 4 && !l.inOrder || d.width == 16 && d.offsets {
			slices.Reverse(group)
		}
		d.data = append(d.data, group...)
	}
	if len(l.groups) > 0 {
		d.last = d.data[start:]
	}
	return ""
}

// seek holds a line's offset against the bytes so far, so that a lost line is noticed.
func (d *dump) seek(offset string, final bool) string {
	if d.first == "" {
		d.first = offset
		return ""
	}
	radixes := []int{16, 8, 10}
	if d.radix != 0 {
		radixes = []int{d.radix}
	}
	for _, radix := range radixes {
		from, _ := strconv.ParseInt(d.first, radix, 64)
		to, err := strconv.ParseInt(offset, radix, 64)
		want, have := to-from, int64(len(d.data))
		switch {
		case err != nil || want < 0 || want > maxDumpBytes && want != have:
			continue
		case d.repeating && len(d.last) > 0 && want > have:
			for int64(len(d.data)) < want {
				d.data = append(d.data, d.last...)
			}
		case want != have && (!final || want > have || have-want >= 8):
			continue
		}
		d.data, d.radix, d.repeating = d.data[:want], radix, false
		return ""
	}
	if d.repeating {
		return fmt.Sprintf("the \"*\" before the offset %s goes backwards or past the limit of %d MiB; dump with -v", offset, maxDumpBytes>>20)
	}
	return fmt.Sprintf("the offset %s does not follow from the %d bytes before it; is a line missing?", offset, len(d.data))
}
