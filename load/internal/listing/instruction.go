package listing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// hexWords are the address and the code words that a disassembler prints beside
// an instruction.
type hexWords struct {
	addressed bool
	address   uint64
	size      int
	bytes     [16]byte
}

// A hexTally follows the addresses, and counts how the words agree with the text.
type hexTally struct {
	started      bool   // the function has shown an address
	next         uint64 // the address that should follow
	gaps         bool
	lines        int
	foreign      int // lines whose words are another opcode's, or nobody's
	firstForeign int
	mismatches   int // lines whose words are not those of their text
	remarks      int // those of the foreign lines that are not among the lines
}

func (h *hexTally) addForeign(line int) {
	if h.foreign++; h.foreign == 1 {
		h.firstForeign = line
	}
}

func hasConstant(in *isa.Inst) bool {
	return slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool { return o.Kind == isa.Inline || o.Kind == isa.Literal })
}

func (h *hexTally) restart() { h.started, h.gaps = false, false }

const wordDigits = 8

// hexOf finds the code words in a line's comments.
func (r *reader) hexOf(l line) hexWords {
	if l.lead != "" {
		return parseHex(l.lead, true)
	}
	if l.comment == "" {
		return hexWords{}
	}
	comment := trim(strings.TrimLeft(l.comment, ";/#"))
	if list, ok := strings.CutPrefix(comment, "encoding: ["); ok {
		return parseEncoding(list)
	}
	return parseHex(comment, false)
}

// parseEncoding reads the bytes that llvm-mc -show-encoding lists, unless some
// are left to the linker.
func parseEncoding(list string) (h hexWords) {
	list, _, _ = strings.Cut(list, "]")
	for item := range strings.SplitSeq(list, ",") {
		b, err := strconv.ParseUint(trim(item), 0, 8)
		if err != nil || h.size == len(h.bytes) {
			return hexWords{}
		}
		h.bytes[h.size] = byte(b)
		h.size++
	}
	return h
}

// parseHex reads "address: word word", of which either side may be absent.
func parseHex(s string, mayBeAddressAlone bool) (h hexWords) {
	if n := span(s, isHex); n >= 4 && n <= 16 && (strings.HasPrefix(s[n:], ":") || mayBeAddressAlone && n == len(s) && n > wordDigits) {
		h.address, _ = strconv.ParseUint(s[:n], 16, 64)
		h.addressed, s = true, trim(strings.TrimPrefix(s[n:], ":"))
	}
	for h.size < len(h.bytes) && len(firstWord(s)) == wordDigits && all(s[:wordDigits], isHex) {
		word, _ := strconv.ParseUint(s[:wordDigits], 16, 32)
		binary.LittleEndian.PutUint32(h.bytes[h.size:], uint32(word))
		h.size, s = h.size+4, trim(s[wordDigits:])
	}
	if h.size == 0 && !mayBeAddressAlone {
		return hexWords{}
	}
	return h
}

// instruction reads one instruction, with the code words printed beside it.
func (r *reader) instruction(text string, words hexWords) {
	column := r.column(text)
	if words.addressed {
		r.followAddress(words)
	}
	r.beforeInstruction()
	if words.addressed && len(r.fn.Code) == 0 {
		r.fn.AddressBias = r.fn.Address - words.address
	}
	shown, rewritten := "", r.is(dialectPyramid)
	if rewritten {
		text = fromPyramid(r.arch, text)
	} else if n := len(text); isUpper(text[n-1]) && all(text[strings.LastIndexAny(text, " \t")+1:n-1], isDigit) {
		text = strings.ToLower(text) // a numbered label, as in "S_BRANCH 1B"
	}
	p, err := r.arch.ParseLenient(text, r.resolve)
	if (err != nil || p.Inst.HasTrait(isa.NotOnChip)) && r.turnForText(text, err) {
		return
	}
	if err != nil && (r.named || r.Chosen.Readable) {
		// Only code for a known chip may call an opcode by a later name.
		if e, ok := errors.AsType[*isa.SyntaxError](err); ok && e.Generation != "" && e.Suggestion != "" {
			text = e.Suggestion + text[len(firstWord(text)):]
			p, err = r.arch.ParseLenient(text, r.resolve)
		}
	}
	if p.NoDMask && (words.size > 0 || !r.is(dialectLLVM) && (!r.is(dialectBare) || meta.IsDefault(r.arch))) {
		// AMD and CLRX leave out a dmask of 1, and a bare list for gfx6 is often theirs.
		if q, qErr := r.arch.ParseLenient(text+" dmask:1", r.resolve); qErr == nil {
			p = q
		}
	}
	fromHex := false
	if words.size > 0 {
		if fromHex = r.reconcile(text, &p, err, &words); fromHex {
			err = nil
		}
	}
	if err != nil {
		r.syntaxError(text, err, column)
		// A stand-in keeps the labels and the state of the function sound.
		p = isa.Parsed{Inst: r.nop()}
	}
	if p.Warning != nil {
		r.warn(r.fn, diag.CannotEncode, r.line, p.Warning.Cause)
	}
	if fromHex || rewritten || hasJunk(text, &p.Inst) {
		shown = printed(p.Inst, p.Label)
	} else {
		shown = tidy(text, p.Label)
	}
	if r.emit(&p.Inst, shown, column); r.stopped() {
		return
	}
	r.hex.next += uint64(p.Inst.Size())
	if p.Inst.Op.Has(isa.Branch) {
		r.noteBranch(p.Label, words.size > 0)
	} else if p.Symbol != "" {
		r.fixups = append(r.fixups, fixup{fn: r.fn, index: len(r.fn.Code) - 1, text: text, line: r.line, column: column, symbol: p.Symbol, numbers: r.numbersIn(text)})
	}
}

// nop returns "s_nop 0".
func (r *reader) nop() isa.Inst { return r.arch.Inst(isa.MustOp("s_nop")) }

// printed takes a copy, so that only an instruction that is printed goes to the heap.
func printed(in isa.Inst, label string) string { return string(in.Append(nil, label)) }

func isUpper(c byte) bool { return c-'A' < 26 }

func (r *reader) syntaxError(text string, err error, column int) {
	suggestion := ""
	cause := err.Error()
	if e, ok := errors.AsType[*isa.SyntaxError](err); ok {
		cause, column = e.Cause, column+max(e.Column-1, 0)
		if e.Suggestion != "" {
			suggestion = "did you mean " + e.Suggestion + "?"
		}
	}
	e := &kernel.Error{Line: r.line, Column: column, Cause: cause, Suggestion: suggestion}
	r.noteTargetsThatRead(e, text)
	r.errs.Add(e)
}

// agree reports whether a line's text and its decoded words are one instruction.
func agree(p *isa.Parsed, decoded *isa.Inst) bool {
	if p.Label != "" {
		p.Inst.Imm = decoded.Imm
	}
	return isa.Equivalent(&p.Inst, decoded) || p.Symbol != "" && p.Inst.Op == decoded.Op
}

// reconcile holds an instruction's text against its words, and reports whether
// the words have overruled the text.
func (r *reader) reconcile(text string, p *isa.Parsed, textErr error, words *hexWords) bool {
	decoded, err := r.arch.Decode(words.bytes[:words.size])
	if err == nil && decoded.Size() != words.size {
		err = errors.New("their length is wrong")
	}
	if textErr == nil && err == nil && agree(p, &decoded) {
		r.hex.lines++
		if decoded.Space() == isa.SpaceImage {
			decoded.Src[0].Count = p.Inst.Src[0].Count // the words do not hold it
		}
		p.Inst, p.Warning = decoded, nil
		return false
	}
	if (err != nil || decoded.Op != p.Inst.Op || decoded.Op.Has(isa.Wait)) && r.turnForWords(text, words) {
		return false
	}
	if !words.addressed && r.hex.lines == 0 && !r.is(dialectMesa) {
		// By itself it is more likely a number in a remark, such as a constant's bits.
		if textErr == nil && (err != nil || decoded.Op != p.Inst.Op) && !hasConstant(&p.Inst) {
			r.hex.remarks++
			r.hex.addForeign(r.line)
		}
		return false
	}
	r.hex.lines++
	r.hex.mismatches++
	syntax, _ := errors.AsType[*isa.SyntaxError](textErr)
	if generation := generationOfWords(p.Inst.Enc, words); generation != "" || syntax != nil && syntax.Generation != "" && err != nil {
		r.failAt(r.line, 0, "the code words are not "+r.arch.String(), "") // refuseOtherLanguages names the generation
		return false
	}
	if textErr == nil && (err != nil || decoded.Op != p.Inst.Op) {
		r.hex.addForeign(r.line)
	}
	if err != nil {
		if textErr == nil {
			r.failAt(r.line, 0, "the code words on this line are no "+r.arch.String()+" instruction: "+err.Error(), "if the text is right, delete the words")
		}
		return false
	}
	reason := "the text and the code words disagree"
	if textErr != nil {
		reason = "the text cannot be read"
	}
	label := ""
	if decoded.Op.Has(isa.Branch) {
		label = p.Label
	}
	*p = isa.Parsed{Inst: decoded, Label: label}
	r.warn(r.fn, diag.HexMismatch, r.line, fmt.Sprintf("%s; taking the words, which are %s (delete them to use the text)", reason, printed(decoded, label)))
	return true
}

// followAddress starts a new function where the addresses start again, and
// warns where they skip. Offsets stay contiguous, as an edit would leave them.
func (r *reader) followAddress(words hexWords) {
	h := &r.hex
	if h.started && words.address < h.next && r.afterLastInstruction() && !r.fn.delimited && words.address%kernelAlignment == 0 {
		r.splitAtLabels()
	}
	switch {
	case !h.started:
		if !r.open() || len(r.fn.Code) == 0 {
			r.misalignment = words.address % kernelAlignment &^ 3
		}
		if r.is(dialectBare) && words.size > 0 {
			r.module.Dialect = dialectMulti2Sim
		}
	case words.address != h.next && !h.gaps:
		h.gaps = true
		r.warn(r.fn, diag.AddressGap, r.line, fmt.Sprintf("this line is at address %#x where %#x should follow: lines were added, lost or changed", words.address, h.next))
	}
	h.started, h.next = true, words.address
}

// splitAtLabels starts a new function, which takes the labels that were just defined.
func (r *reader) splitAtLabels() {
	old := r.fn
	keep := len(old.Labels)
	for keep > 0 && old.Labels[keep-1].Index == len(old.Code) {
		keep--
	}
	moved := old.Labels[keep:]
	old.Labels = old.Labels[:keep:keep]
	r.beginFunction("")
	for _, label := range moved {
		r.defineLabel(label.Name)
	}
}

// hasJunk reports whether the text shows bits that mean nothing, as CLRX's does.
func hasJunk(text string, in *isa.Inst) bool {
	unusedAddress := in.Space() == isa.SpaceBuffer && in.Src[0].Kind == isa.NoOperand && strings.Contains(text, " v128,")
	return unusedAddress || strings.Contains(text, "=") || in.Op.Has(isa.Wait) && strings.Contains(text, ":")
}

// tidy collapses white space, and lowers the case of all but a branch's label
// if the mnemonic is in upper case.
func tidy(text, label string) string {
	if isUpper(text[0]) {
		code, ok := strings.CutSuffix(text, label)
		if text = strings.ToLower(code); ok {
			text += label
		}
	}
	if !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for i := range len(text) {
		if !isSpace(text[i]) {
			b.WriteByte(text[i])
		} else if i > 0 && !isSpace(text[i-1]) {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// loadScale is an instruction by itself, and also the first half of a scaled matrix product.
var loadScale = isa.MustOp("v_mfma_ld_scale_b32")

// emitWords decodes the bytes that data directives have put among the code.
// What may be the start of an instruction waits for the next directive.
func (r *reader) emitWords() {
	for len(r.words) >= 4 && !r.stopped() {
		in, err := r.arch.Decode(r.words)
		// They may start a longer instruction, here or on a later target.
		if ((err != nil || in.Op == loadScale) && len(r.words) < len(hexWords{}.bytes) || len(r.words) < 8 && in.Enc == isa.SMRD && len(r.others) > 0) && r.dataFollows() {
			return
		}
		if r.hasWords = true; len(r.others) > 0 && r.turnForData(&in, err) {
			return
		}
		if err != nil {
			r.failAt(r.line, 0, fmt.Sprintf("the word %#08x is among code, but is no instruction: %v", binary.LittleEndian.Uint32(r.words), err),
				"data belongs in a section such as .rodata")
			r.words = nil
			return
		}
		r.beforeInstruction()
		r.keepExactWords(&in)
		r.emit(&in, in.String(), span(r.raw, isSpace)+1)
		if in.Op.Has(isa.Branch) && r.refusal == nil {
			r.noteBranch("", true)
		}
		r.words = r.words[in.Size():]
	}
	if len(r.words) > 0 && !r.dataFollows() {
		r.failAt(r.line, 0, "these bytes are among code, but make no whole word", "")
		r.words = nil
	}
}

// dataFollows reports whether the next statement is a data directive.
func (r *reader) dataFollows() bool {
	inComment := r.inComment
	for raw := range strings.SplitSeq(r.rest, "\n") {
		if s := splitLine(raw, false, &inComment, false).statement; s != "" {
			return dataWidth(strings.ToLower(firstWord(s))) > 0
		}
	}
	return false
}
