package listing

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Two dialects are tables. Each row is rewritten, on its own line, as llvm-objdump
// would print it, and all else in the file is emptied.

// transcribe returns a table as a listing with its dialect, or the text as it is and "".
func transcribe(text string) (listing, dialect string) {
	if listing, ok := fromRGATable(text); ok {
		return listing, dialectRGATable
	}
	if listing, ok := fromUMR(text); ok {
		return listing, dialectUMR
	}
	return text, ""
}

// An rgaTable says where the columns of RGA's CSV are. Only the first two must be there.
type rgaTable struct {
	opcode, operands, address, hex int
	comma                          rune
}

func (t *rgaTable) cells(row string) []string {
	reader := csv.NewReader(strings.NewReader(row))
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = t.comma, true, t.comma != '\t'
	cells, _ := reader.Read() // With lazy quotes only an empty row fails.
	for i := range cells {
		cells[i] = trim(cells[i])
	}
	return cells
}

func rgaHeader(row string) (t rgaTable, ok bool) {
	if row = strings.ToLower(row); !strings.Contains(row, "opcode") {
		return t, false
	}
	for _, t.comma = range ",;\t|" {
		titles := t.cells(row)
		t.opcode, t.operands = slices.Index(titles, "opcode"), slices.Index(titles, "operands")
		t.address, t.hex = slices.Index(titles, "address"), max(slices.Index(titles, "hex"), slices.Index(titles, "binary encoding"))
		if t.opcode >= 0 && t.operands >= 0 {
			return t, true
		}
	}
	return t, false
}

func fromRGATable(text string) (string, bool) {
	const reach = 1 << 10 // within which the header begins
	var table rgaTable
	var b strings.Builder
	at, found := 0, false
	for row := range strings.SplitSeq(text, "\n") {
		if !found && (at > reach || len(row) > reach) {
			return "", false
		}
		at += len(row) + 1
		if header, ok := rgaHeader(row); ok {
			table, found = header, true
		} else if found {
			b.WriteString(table.transcribe(row))
		}
		b.WriteByte('\n')
	}
	return b.String(), found
}

func (t *rgaTable) transcribe(row string) string {
	cells := t.cells(row)
	cell := func(i int) string {
		if i < 0 || i >= len(cells) {
			return ""
		}
		return cells[i]
	}
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	switch {
	case len(filled) == 1 && all(filled[0], isWord) && isLocal(filled[0]):
		return filled[0] + ":"
	case cell(t.opcode) == "" || len(cells) <= t.operands:
		return strings.Join(filled, " ") // a label, a comment, or a line for the reader to refuse
	}
	text := cell(t.opcode) + " " + cell(t.operands)
	// A spreadsheet may have taken the words for a number, and changed them.
	words := strings.Fields(cell(t.hex))
	if len(words) == 0 || slices.ContainsFunc(words, func(w string) bool { return len(w) != wordDigits || !all(w, isHex) }) {
		return text
	}
	if address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(cell(t.address)), "0x"), 16, 64); err == nil {
		return fmt.Sprintf("%s // %012x: %s", text, address, cell(t.hex))
	}
	return text + " // " + cell(t.hex)
}

// A umrRow is "pgm[VMID@BASE + OFFSET] = WORD text". A later word of an instruction has the text ";;".
type umrRow struct {
	address, word uint64
	text          string
}

func parseUMRRow(s string) (row umrRow, ok bool) {
	at := strings.Index(s, "pgm[")
	if at < 0 {
		at = strings.Index(s, "PGM[")
	}
	place, rest, closed := strings.Cut(s[max(at, 0):], "]")
	_, place, _ = strings.Cut(place, "@")
	base, offset, _ := strings.Cut(place, "+")
	rest = trim(strings.TrimPrefix(trim(rest), "="))
	ok = at >= 0 && closed
	number := func(text string) uint64 {
		n, err := strconv.ParseUint(trim(text), 0, 64)
		ok = ok && err == nil
		return n
	}
	row = umrRow{number(base) + number(offset), number(firstWord(rest)), trim(rest[len(firstWord(rest)):])}
	return row, ok
}

func fromUMR(text string) (string, bool) {
	if !strings.Contains(text, "pgm[") && !strings.Contains(text, "PGM[") {
		return "", false
	}
	var lines []string
	var next uint64
	latest := -1 // the line of the latest instruction
	found := false
	for s := range strings.SplitSeq(text, "\n") {
		lines = append(lines, "")
		out := &lines[len(lines)-1]
		row, ok := parseUMRRow(s)
		switch {
		case !ok && hasPrefix(trim(s), "Shader from"):
			latest = -1
			continue
		case !ok && (latest >= 0 && strings.Contains(s, "pgm[") || findsMark(s)):
			*out = s // a damaged row, for the reader to refuse, or a comment that the user added
			continue
		case !ok:
			continue
		case strings.HasPrefix(row.text, ";;"):
			if latest >= 0 && row.address == next {
				lines[latest] += fmt.Sprintf(" %08x", row.word)
			}
		default:
			if latest < 0 || row.address != next {
				*out = fmt.Sprintf("%016x <shader_%[1]x>: ", row.address)
			}
			if latest = len(lines) - 1; row.text == "" || row.text == "<...>" { // umr was told not to disassemble
				*out += fmt.Sprintf(".long %#08x", row.word)
			} else {
				*out += fmt.Sprintf("%s // %012x: %08x", row.text, row.address, row.word)
			}
		}
		next, found = row.address+4, true
	}
	return strings.Join(lines, "\n"), found
}

func findsMark(s string) bool {
	at, _ := findKeyword(s)
	return at >= 0
}
