package listing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

func (r *reader) refuseGeneration(generation, evidence string, line int) {
	e := meta.OtherGeneration(generation, evidence)
	e.Line = line
	r.refuse(e)
}

// generationOfWords recognises the encodings that replaced gfx6's scalar loads
// and long vector instructions, given the format that the text has.
func generationOfWords(enc isa.Encoding, words *hexWords) string {
	switch format := binary.LittleEndian.Uint32(words.bytes[:]) >> 26; {
	case words.size != 8:
	case enc == isa.SMRD && format == 0b110000 && words.bytes[0] != 0xff: // not gfx7's load with a literal
		return "gfx8"
	case (enc == isa.SMRD || enc == isa.SMEM) && format == 0b111101, enc.IsVALU() && format == 0b110101:
		return "gfx10"
	}
	return ""
}

// refuseForeignHex refuses a listing in which the words of many lines belong to
// other opcodes than the text's. Later generations renumbered them.
func (r *reader) refuseForeignHex() {
	const fewest, share = 3, 3
	if h := &r.hex; h.foreign >= fewest && h.foreign*share >= h.lines+h.remarks {
		if r.refuseOtherLanguages(true); r.refusal == nil {
			generation := "gfx10 or later"
			if !meta.ParseTarget("gfx8").Among(r.Archs) {
				generation = "gfx8 or later"
			} else if r.named || r.family {
				generation = "another generation's"
			}
			r.refuseGeneration(generation, fmt.Sprintf("the code words of %d of its %d lines are not the %s words of their text", h.foreign, h.lines+h.remarks, r.arch), h.firstForeign)
			r.refusal.Suggestion += "; if you edited the text, delete the old words"
		}
	}
}

// refuseOtherLanguages looks at a file that did not load for signs of another
// language or generation, so that one message can stand for an error a line.
func (r *reader) refuseOtherLanguages(hasCode bool) {
	const mostLines = 100_000
	latest, evidence, at := "", "", 0
	inComment, number := false, 0
	for raw := range strings.SplitSeq(r.text, "\n") {
		if number++; number > mostLines || r.refusal != nil {
			break
		}
		l := splitLine(raw, false, &inComment, false)
		if cause, suggestion := otherLanguage(l.statement); cause != "" {
			r.refuse(&kernel.Error{Line: number, Cause: cause, Suggestion: suggestion})
		}
		labels, body := cutLabels(l.statement)
		if !hasCode || !inFamily(body) || !r.isInstructionLine(number, labels, body) {
			continue
		}
		p, err := r.arch.ParseLenient(body, nil)
		words := r.hexOf(l)
		generation, reason := generationOfWords(p.Inst.Enc, &words), "the code words of "+firstWord(body)+" are those of that generation or a later one"
		if e, ok := errors.AsType[*isa.SyntaxError](err); ok && e.Generation != "" {
			if r.named { // The file names its chip, so this line's own error says more.
				continue
			}
			if generation, reason = e.Generation, e.Cause; e.Suggestion != "" {
				reason += "; " + r.arch.String() + " calls it " + strings.TrimSuffix(e.Suggestion, "_e64")
			}
		}
		// A generation that may be read has had its turn, unless the file names another.
		if t := meta.ParseTarget(generation); generation != "" && (r.named || !t.Among(r.Archs)) && rank(t.Generation) > rank(latest) {
			latest, evidence, at = t.Generation, reason, number
		}
	}
	if latest != "" {
		r.refuseGeneration(latest, evidence, at)
	}
}

// rank orders the names of generations, with CDNA between gfx9 and gfx10.
func rank(generation string) int {
	if t := meta.ParseTarget(generation); t.Readable && t.Arch.HasAGPRs() {
		return 95
	}
	major, _ := strconv.Atoi(strings.TrimPrefix(generation, "gfx"))
	return 10 * major
}

// isInstructionLine tells code from the metadata, prose and source around it, in which
// a word such as global_buffer may pass for a later generation's mnemonic.
func (r *reader) isInstructionLine(number int, labels, body string) bool {
	if labels != "" && body == firstWord(body) { // as in YAML's "key: value"
		return false
	}
	failed := slices.ContainsFunc(r.errs.Errors, func(e *kernel.Error) bool { return e.Line == number })
	return startsInstruction(body) || failed && resemblesInstruction(body) && !isAssignment(body)
}

// otherLanguage recognises a statement of AMD IL, of VLIW code or of LLVM 3.4.
func otherLanguage(s string) (cause, suggestion string) {
	word := firstWord(s)
	rest := trim(s[len(word):])
	switch {
	case rest == "" && len(word) == len("il_cs_2_0") && hasPrefix(word, "il_") && hasPrefix(word[4:], "s_") && isDigit(word[6]):
		return "this is AMD IL, the compiler's intermediate language, and not machine code", "give gcnca the ISA listing of the same kernel"
	case all(word, isDigit) && (strings.Contains(rest, "ADDR(") || strings.Contains(rest, "addr(")) && strings.Contains(rest, ":"):
		e := meta.OtherGeneration("VLIW", "it has the clauses of R600, Evergreen or Northern Islands")
		return e.Cause, e.Suggestion
	case word != "" && isUpper(word[0]) && inFamily(word) &&
		(strings.HasSuffix(rest, ", 0, 0, 0, 0") || strings.Contains(rest, "] + ") || strings.HasSuffix(word, "_e32") && strings.HasPrefix(word, "V_ADD_I32") && !strings.Contains(rest, "vcc")):
		return "this is the upper-case syntax of LLVM 3.4 (llvm-upper), which gcnca does not read", "compile with LLVM 3.8 or later"
	}
	return "", ""
}
