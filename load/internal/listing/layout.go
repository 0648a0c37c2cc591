package listing

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// The module's address space: code, then data, then the names that it does not define.
const (
	textBase        = 1 << 16
	externalBase    = 0xf000_0000
	kernelAlignment = 256
	maxAlignment    = 1 << 16
)

// textSection names the code's section, and the segments of data within it.
const textSection = ".text"

// A section holds data.
type section struct {
	name    string
	address uint64
	bytes   []byte
	placed  bool // it lies among the code
	ignored bool // code cannot address it: debug information and the like
}

type layout struct {
	next         uint64 // the first address after the code so far
	alignment    uint64 // asked for since the last instruction
	misalignment uint64 // of a function whose first line shows its address
	words        []byte // among the code, and not yet decoded
	hasWords     bool   // some code came from data directives
	section      *section
	inData       bool // section is a table within the text section
	sections     []*section
	byName       map[string]*section
	dataBytes    int
	plainDataEnd int // no container opens before this line
}

func alignUp(address, alignment uint64) uint64 {
	return (address + alignment - 1) / alignment * alignment
}

// placeFunction gives the current function its address.
func (r *reader) placeFunction() {
	alignment := r.alignment
	if alignment == 0 && !r.is(dialectLLVM) && (!r.is(dialectBare) || r.fn.Name == "") {
		alignment = kernelAlignment // where an assembler would not have read this file
	}
	r.fn.Address = alignUp(r.next, max(alignment, 4)) + r.misalignment
	r.alignment, r.misalignment = 0, 0
	if r.fn.Address >= externalBase/2 {
		r.refuse(&kernel.Error{Line: r.line, Cause: "the functions' alignment takes more than the address space"})
	}
}

// pad adds the no-ops with which an assembler aligns code.
func (r *reader) pad() {
	nop := r.nop()
	for (r.fn.Address+uint64(r.fn.size))%r.alignment != 0 && !r.stopped() {
		r.emit(&nop, "s_nop 0", 1)
	}
	r.alignment = 0
}

// align pads to a multiple of alignment, unless that takes more than most bytes.
// The fill is the directive's second argument.
func (r *reader) align(alignment int64, directive, fill string, most int64) {
	if alignment&(alignment-1) != 0 {
		r.failAt(r.line, 0, "an alignment must be a power of two", "")
		return
	}
	at := r.position()
	gap := int(alignUp(at, uint64(max(alignment, 1))) - at)
	pattern := []byte{0}
	if fill != "" {
		width := max(1, 2*strings.Count(directive, "nw"), 4*strings.Count(directive, "nl")) // as in .balignw and .p2alignl
		pattern = binary.LittleEndian.AppendUint32(nil, uint32(r.number(fill, math.MaxUint32)))[:width]
	}
	switch {
	case alignment == 0, int64(gap) > most:
	case r.section != nil && !r.inData,
		!isZero(pattern) && r.open() && len(r.fn.Code) > 0 && !r.afterLastInstruction():
		r.fill(gap/len(pattern), pattern)
	default:
		r.alignment = max(r.alignment, uint64(alignment))
	}
}

func isZero(pattern []byte) bool { return strings.Trim(string(pattern), "\x00") == "" }

// position returns the address of the next byte in the text section, or its offset in another.
func (r *reader) position() uint64 {
	switch {
	case r.section != nil:
		return r.section.address + uint64(len(r.section.bytes))
	case r.open() && len(r.fn.Code) > 0:
		return r.fn.Address + uint64(r.fn.size)
	}
	return r.next
}

// beginTable starts data in the text section, or goes on with it, and aligns it.
func (r *reader) beginTable() {
	if at := r.position(); !r.inData || r.alignment > 0 {
		r.section = &section{name: textSection, address: alignUp(at, max(r.alignment, 1)), placed: true}
		r.sections, r.inData, r.alignment = append(r.sections, r.section), true, 0
	}
}

// passTable moves the code that follows to the end of the table so far.
func (r *reader) passTable() {
	r.next = alignUp(r.position(), 4)
	if r.open() && len(r.fn.Code) > 0 {
		r.fn.size = uint32(r.next - r.fn.Address)
	}
}

func (r *reader) enterSection(name string) {
	r.inData = false
	if name == textSection || strings.HasPrefix(name, ".text.") || name == ".hsatext" {
		r.section = nil
		return
	}
	r.section = r.sectionNamed(name)
}

func (r *reader) sectionNamed(name string) *section {
	if r.byName[name] == nil {
		if r.byName == nil {
			r.byName = map[string]*section{}
		}
		ignored := hasPrefix(name, ".debug") || hasPrefix(name, ".note") || hasPrefix(name, ".amdgpu") || name == ".comment"
		r.byName[name] = &section{name: name, ignored: ignored}
		r.sections = append(r.sections, r.byName[name])
	}
	return r.byName[name]
}

// dataLabel defines a label if it names data, and reports whether it does. In
// the text section, that is one which only data follows and no code runs into.
func (r *reader) dataLabel(name string) bool {
	if r.section == nil || r.inData {
		outsideCode := r.fn != nil && r.fn.ended || r.afterLastInstruction() && !r.fn.wanted[name] || r.inData || r.opensContainer()
		_, body := cutLabels(trim(r.raw))
		if body == "" && outsideCode {
			body = r.nextStatementIfData()
		}
		isData := dataWidth(firstWord(body)) > 0 || isString(firstWord(body))
		if r.llvm.kinds[name] != objectSymbol && (!outsideCode || !isData || r.llvm.kinds[name] == functionSymbol || r.open() && r.namedLater(name)) {
			r.section, r.inData = nil, false
			return false
		}
		r.beginTable()
	}
	if !r.inData && (r.llvm.kinds[name] == functionSymbol || r.clrx.kernels[name] != nil) {
		r.section = nil
		return false
	}
	r.symbols[name] = &symbol{section: r.section, value: int64(len(r.section.bytes)), line: r.line}
	return true
}

// opensContainer reports whether the current line begins data with a string in it, which
// no code runs into. Such data is a container's header or footer, and not code words.
func (r *reader) opensContainer() bool {
	if len(r.code) > 0 && !r.afterLastInstruction() || r.line < r.plainDataEnd || len(r.words) > 0 {
		return false
	}
	inComment := r.inComment
	r.plainDataEnd = r.line
	for raw := range strings.SplitSeq(r.rest, "\n") {
		_, body := cutLabels(splitLine(raw, false, &inComment, false).statement)
		switch word := strings.ToLower(firstWord(body)); {
		case isString(word):
			r.plainDataEnd = 0
			return true
		case body != "" && dataWidth(word) == 0:
			return false
		}
		r.plainDataEnd++
	}
	return false
}

func isString(directive string) bool {
	return directive == ".ascii" || directive == ".asciz" || directive == ".string"
}

// nextStatementIfData returns the statement after a label on a line of its own. Only
// within a table does it look past further labels, one of which code may branch to.
func (r *reader) nextStatementIfData() string {
	if r.inData || r.dataFollows() || r.opensContainer() {
		return strings.ToLower(r.nextStatement())
	}
	return ""
}

// dataWidth returns the bytes in each argument of a data directive, or 0.
func dataWidth(directive string) int {
	switch directive {
	case ".byte":
		return 1
	case ".short", ".hword", ".2byte", ".value":
		return 2
	case ".long", ".int", ".word", ".4byte", ".float", ".single":
		return 4
	case ".quad", ".8byte", ".double":
		return 8
	}
	return 0
}

func (r *reader) data(directive, args string) {
	if r.section != nil && r.section.ignored && !strings.EqualFold(r.section.name, configSection) {
		return
	}
	if r.inData || r.section == nil && r.opensContainer() {
		r.beginTable()
	}
	width := dataWidth(directive)
	for _, arg := range arguments(args) {
		value, kind, err := r.arch.Eval(arg, r.resolve)
		if directive == ".float" || directive == ".single" || directive == ".double" {
			var f float64
			f, err = strconv.ParseFloat(arg, 8*width)
			if value, kind = int64(math.Float64bits(f)), isa.Absolute; width == 4 {
				value = int64(math.Float32bits(float32(f)))
			}
		}
		switch {
		case err == nil && kind == isa.Absolute:
		case r.section != nil:
			r.fixups = append(r.fixups, fixup{section: r.section, index: len(r.section.bytes), width: width, text: arg, line: r.line, column: r.column(arg), numbers: r.numbersIn(arg)})
		default:
			r.fail(arg, fmt.Sprintf("%q is not a number", arg), "")
		}
		r.store(binary.LittleEndian.AppendUint64(nil, uint64(value))[:width])
	}
	r.emitWords()
}

func (r *reader) store(data []byte) {
	if r.inData {
		defer r.passTable()
	}
	if r.dataBytes += len(data); r.dataBytes > r.limits.DataBytes {
		r.refuseData()
	} else if r.section != nil {
		r.section.bytes = append(r.section.bytes, data...)
	} else {
		r.words = append(r.words, data...)
	}
}

func (r *reader) refuseData() {
	r.refuse(&kernel.Error{Line: r.line, Cause: fmt.Sprintf("the file defines more than the limit of %d MiB of data", r.limits.DataBytes>>20)})
}

// fill stores count copies of a pattern. In the text section, zeros before a
// function's code stand for its header, and anything after it is padding.
func (r *reader) fill(count int, pattern []byte) {
	switch {
	case r.section != nil && r.section.ignored:
	case r.section == nil && (r.fn != nil && r.fn.ended || (r.fn == nil || len(r.fn.Code) == 0) && (isZero(pattern) || r.is(dialectCLRX))):
		r.next = alignUp(r.next, max(r.alignment, 4)) + uint64(count*len(pattern))&^3
		r.alignment = 4
	case r.section == nil && r.afterLastInstruction() && findInstruction(r.nextStatement()) != 0:
	case count*len(pattern) > r.limits.DataBytes-r.dataBytes:
		r.refuseData()
	default:
		r.store([]byte(strings.Repeat(string(pattern), count)))
		r.emitWords()
	}
}

// nextStatement returns the statement that follows the current line, without labels.
func (r *reader) nextStatement() string {
	inComment := r.inComment
	for raw := range strings.SplitSeq(r.rest, "\n") {
		if _, body := cutLabels(splitLine(raw, false, &inComment, false).statement); body != "" {
			return body
		}
	}
	return ""
}

// ascii stores the strings of an .ascii directive, each followed by end.
func (r *reader) ascii(args, end string) {
	if r.section != nil && r.section.ignored {
		return
	}
	for _, arg := range arguments(args) {
		text, err := strconv.Unquote(arg)
		if err != nil {
			r.fail(arg, "this is not a string that gcnca can read", "")
		}
		r.store([]byte(text + end))
	}
	r.emitWords()
}

func (r *reader) layOutData() {
	address := r.next
	r.got = &section{name: ".got"}
	for _, s := range append(r.sections, r.got) {
		if !s.ignored && !s.placed {
			s.address = alignUp(address, kernelAlignment)
			address = s.address + uint64(len(s.bytes))
		}
	}
}
