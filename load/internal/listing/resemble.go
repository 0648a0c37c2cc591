package listing

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/gcnca/gcnca/isa"
)

// These tests tell code from the prose and the source code around it. They look
// at a line's form, so that a misspelt instruction is still taken for one. gfx6's
// mnemonics serve them for every generation, whose others they know by that form.

// families are the words with which the mnemonics of GCN and RDNA begin.
var families = [...]string{"s_", "v_", "ds_", "buffer_", "tbuffer_", "image_", "flat_", "global_", "scratch_"}

func inFamily(word string) bool {
	return slices.ContainsFunc(families[:], func(family string) bool { return hasPrefix(word, family) })
}

// startsInstruction reports whether s is beyond doubt meant as an instruction.
func startsInstruction(s string) bool {
	word := firstWord(s)
	operands := trim(s[len(word):])
	_, known := lookup(isa.GFX6, word)
	switch {
	case !inFamily(word):
		return known && strings.Contains(operands, ",") && !isProse(s) && isLetter(operands[0])
	case !known:
		return startsRegister(operands) && !isProse(s)
	case operands == "" || operands[0] == ';':
		return true
	case operands[0] == '(': // as Pyramid prints S_NOP(1)
		return word == strings.ToUpper(word)
	}
	return isSpace(s[len(word)]) && !strings.ContainsAny(operands[:1], "=[,*") && !isProse(s)
}

// resemblesInstruction reports whether a statement with no known mnemonic is
// more likely a faulty instruction than prose.
func resemblesInstruction(s string) bool {
	word, operands, _ := strings.Cut(strings.ReplaceAll(s, "\t", " "), " ")
	operands = trim(operands)
	switch {
	case isProse(s):
		return false
	case startsRegister(operands) && strings.Contains(operands, ",") && !isTypeName(word):
		return true
	case inFamily(word):
		name := firstWord(word)
		// Not a file's name, and not C: s_data[i] = 0.
		return !strings.Contains(name, ".") && (name == word || word[len(name)] == ',' || name == strings.ToUpper(name))
	case len(word) < len("s_nop") || len(word) > 32:
		return false
	}
	word = strings.ToLower(word)
	reach := 1 + min(strings.Count(word, "_"), 1)
	letters := letterSet(word)
	byLength := mnemonicsByLength()
	for length := len(word) - reach; length <= len(word)+reach; length++ {
		for _, m := range byLength[length] {
			// An edit adds or removes at most one letter each, which is quicker to test.
			if bits.OnesCount64(letters^m.letters) <= 2*reach && levenshtein.ComputeDistance(word, m.name) <= reach {
				return true
			}
		}
	}
	return false
}

type mnemonic struct {
	name    string
	letters uint64
}

var mnemonicsByLength = sync.OnceValue(func() map[int][]mnemonic {
	byLength := map[int][]mnemonic{}
	for op := range isa.GFX6.Ops() {
		name := op.String()
		byLength[len(name)] = append(byLength[len(name)], mnemonic{name, letterSet(name)})
	}
	return byLength
})

func letterSet(word string) (set uint64) {
	for _, c := range word {
		set |= 1 << (c % 64)
	}
	return set
}

func isTypeName(word string) bool {
	return slices.Contains([]string{"float", "int", "uint", "double", "half", "vec"}, strings.TrimRight(word, "0123456789"))
}

func startsRegister(s string) bool {
	word := strings.ToLower(firstWord(s))
	switch word {
	case "vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "exec_hi", "m0":
		return true
	case "v", "s":
		return strings.HasPrefix(s[1:], "[")
	}
	return len(word) > 1 && (word[0] == 'v' || word[0] == 's') && all(word[1:], isDigit)
}

// isProse reports whether two plain words follow each other after the first word of s.
func isProse(s string) bool {
	run := 0
	for s = s[len(firstWord(s)):]; s != ""; {
		s = s[span(s, isSpace):]
		n := span(s, isLetter)
		if n == 0 && run == 0 && len(s) > 0 && s[0] == ';' {
			return false
		}
		end := n + span(s[n:], func(c byte) bool { return !isSpace(c) })
		if punctuation := s[n:end]; n == 0 || len(punctuation) > 1 || isOperandWord(s[:n]) {
			if strings.HasPrefix(s, "//") || strings.HasPrefix(s, "/*") || strings.HasPrefix(s, "#") {
				return false
			}
			run = 0
		} else if punctuation != "" && (run == 0 || !strings.ContainsAny(punctuation, ".,:?!")) {
			run = 0
		} else if run++; run == 2 {
			return true
		}
		s = s[end:]
	}
	return false
}

func isOperandWord(word string) bool {
	switch strings.ToLower(word) {
	case "v", "s", "vcc", "exec", "scc", "off", "offen", "idxen", "glc", "slc", "tfe", "lwe", "lds", "gds",
		"unorm", "da", "clamp", "done", "compr", "vm", "null", "mrtz":
		return true
	}
	return false
}

// findInstruction returns where an instruction begins in a line, or -1.
func findInstruction(s string) int {
	const longestMargin = 300
	if !strings.Contains(s, "_") && !strings.Contains(s, ",") {
		return -1
	}
	for i := 0; i < min(len(s), longestMargin); i++ {
		word := firstWord(s[i:])
		if word == "" {
			continue
		}
		if (inFamily(word) || len(word) == len("exp")) && startsInstruction(trim(s[i:min(len(s), i+longestMargin)])) {
			return i
		}
		i += len(word)
	}
	return -1
}
