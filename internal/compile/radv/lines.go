package radv

// Under RADV_DEBUG=nirdebuginfo, the latest Mesa puts "// 0x10 blur.comp:12:5" before each
// instruction of known line in its disassembly, and " [PC=..., off=16, size=4]" after each.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// LinesSetting, in the child's environment, asks for source lines.
const LinesSetting = "RADV_DEBUG=nirdebuginfo"

var sourceComment = regexp.MustCompile(`^// 0x[0-9a-f]+ (.*):(\d+):\d+\s*$`)

// LinesOf gives the source line of each dword of plain's code. It is nil if e,
// which was compiled under LinesSetting, has other code or no lines.
func (e *Executable) LinesOf(plain *Executable) (lines []kernel.Position) {
	var code []uint32
	var pending kernel.Position
	for line := range strings.Lines(e.Assembly) {
		if m := sourceComment.FindStringSubmatch(line); m != nil {
			pending.File = m[1]
			pending.Line, _ = strconv.Atoi(m[2])
			continue
		}
		_, hex, _ := strings.Cut(line, ";")
		hex, _, _ = strings.Cut(hex, "[PC=")
		for field := range strings.FieldsSeq(hex) {
			word, _ := strconv.ParseUint(field, 16, 32) // A wrong word fails the comparison below.
			code, lines = append(code, uint32(word)), append(lines, pending)
		}
		pending = kernel.Position{}
	}
	want, _, err := plain.Words()
	if err != nil || !slices.Equal(code, want) || !slices.ContainsFunc(lines, func(p kernel.Position) bool { return !p.IsZero() }) {
		return nil
	}
	return lines
}
