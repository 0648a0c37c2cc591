package isa

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var randomWords = flag.Int("words", 4000, "how many random words of each kind to decode for each instruction set, such as 1000000")

// A piece is code with room for the longest instruction.
type piece [4 * maxDwords]byte

// llvmDisassemble returns llvm-mc's text for the instruction at the start of each
// piece of code, and "" where it finds none or crashes.
func llvmDisassemble(t *testing.T, a Arch, pieces []piece) []string {
	t.Helper()
	const separator, separatorCode = "s_sethalt 0x7777", "[0x77 0x77 0x8d 0xbf]\n"
	var input bytes.Buffer
	for _, p := range pieces {
		fmt.Fprintf(&input, "%s[% #x 0 0 0 0]\n", separatorCode, p[:p.size()]) // The last dword may ask for a literal.
	}
	cmd := llvmMC(t, a.Targets()[0], "-disassemble")
	var out strings.Builder
	cmd.Args, cmd.Stdin, cmd.Stdout = append(cmd.Args, "-no-warn"), &input, &out
	_ = cmd.Run() // It fails if any piece is no instruction.
	texts := make([]string, len(pieces))
	if !cmd.ProcessState.Exited() {
		if half := len(pieces) / 2; half > 0 {
			return append(llvmDisassemble(t, a, pieces[:half]), llvmDisassemble(t, a, pieces[half:])...)
		}
		t.Logf("llvm-mc crashes on %x", pieces[0])
		return texts
	}
	i := -1
	for line := range strings.Lines(out.String()) {
		if line = strings.TrimSpace(line); line == separator {
			i++
		} else if i >= 0 && texts[i] == "" {
			texts[i] = line
		}
	}
	if i != len(pieces)-1 {
		t.Fatalf("llvm-mc answered for %d pieces of %d", i+1, len(pieces))
	}
	return texts
}

// size returns how much of the piece is in use.
func (p piece) size() int {
	if [8]byte(p[8:]) == [8]byte{} {
		return 8
	}
	return len(p)
}

// crashesLLVM reports whether a piece holds what is no instruction and stops llvm-mc, which
// costs a search: a literal for a buffer's offset or in a scaled product, or an SDWA selector that means nothing.
func crashesLLVM(piece piece) bool {
	if piece.size() > 8 && (piece[12] == byte(literalCode) && piece[13]&1 == 0 || piece[13]&0xfe == 0xfe && piece[14]&3 == 1 || piece[14]&0xfc == 0xfc && piece[15]&7 == 3) {
		return true
	}
	if isBuffer := piece[3]&0xf4 == 0xe0; isBuffer {
		return Reg(piece[7]) == literalCode
	}
	return piece[0] == 249 && piece[1]&1 == 0 && piece[3] < 0x80 && (piece[5]&7 == 7 || piece[5]>>3&3 == 3 || piece[6]&7 == 7 || piece[7]&7 == 7)
}

// Uniform words are mostly VOP2, and elsewhere rarely have zeros in all unused
// fields. So as many again are recorded instructions with a few bits flipped.
func randomPieces(random *rand.Rand, recorded []sample, n int) (pieces []piece) {
	for range n {
		var uniform, near piece
		binary.LittleEndian.PutUint64(uniform[:], random.Uint64())
		copy(near[:], recorded[random.IntN(len(recorded))].code)
		size := near.size()
		for range 1 + random.IntN(5) {
			near[random.IntN(size)] ^= 1 << random.IntN(8)
		}
		pieces = append(pieces, uniform, near)
	}
	return slices.DeleteFunc(pieces, crashesLLVM)
}

// What llvm-mc disassembles and then assembles to the same bytes, we decode to the
// instruction that its text states. It also reads words that it cannot give back: see
// checkLossyWord.
func TestRandomWordsAgainstLLVM(t *testing.T) {
	const batch = 20000
	for _, a := range Archs()[GFX8:] {
		t.Run(a.String(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(a), 2))
			recorded := samplesOf(t, cmp.Or(map[Arch]string{GFX8: "gfx803", GFX9: "gfx906"}[a.Generation()], a.String()))
			if a == GFX950 {
				recorded = append(recorded, scaledSamples(t, random, len(recorded)/20)...)
			}
			exact, lossy := 0, 0
			for left := *randomWords; left > 0; left -= batch {
				pieces := randomPieces(random, recorded, min(left, batch))
				texts := llvmDisassemble(t, a, pieces)
				for i, code := range llvmAssemble(t, a, texts) {
					switch {
					case len(code) == 0:
					case bytes.HasPrefix(pieces[i][:], code):
						exact++
						checkExactWord(t, a, sample{texts[i], code})
					default:
						lossy++
						checkLossyWord(t, a, pieces[i][:], sample{texts[i], code})
					}
				}
			}
			if t.Logf("llvm-mc gives back %d words exactly, and %d with other bits", exact, lossy); exact < *randomWords/2 {
				t.Error("too few to compare")
			}
		})
	}
}

func checkExactWord(t *testing.T, a Arch, s sample) {
	t.Helper()
	if strings.Contains(s.text, "lit(") { // We print no lit(), since version 19 would drop it.
		text, _, _ := a.Parse(s.text, nil)
		if in, err := a.Decode(s.code); in != text {
			t.Errorf("%s: %s: decodes to %v (%v)", a, s.text, in, err)
		}
		return
	}
	checkSample(t, a, s)
	if in, err := a.Decode(s.code); err == nil && !in.AssemblesTo(s.code) && (in.Enc != MIMG || !in.addressIsCut()) {
		t.Errorf("%s: %s: is taken not to assemble (%s)", a, s.text, in.LLVMRefusal())
	}
}

// checkLossyWord checks a word whose text llvm-mc turns into other bytes. Both must be
// the same instruction to us, unless the text has lost something that the chip may read.
func checkLossyWord(t *testing.T, a Arch, word []byte, again sample) {
	t.Helper()
	if strings.Contains(again.text, "/*Invalid") || strings.Contains(again.text, "|lit(") { // it assembles these by accident, to other operands
		return
	}
	in, err := a.Decode(word)
	if err != nil {
		// For a misaligned range of SGPRs, llvm-mc warns and prints the aligned one below it.
		// It prints v_nop with any DPP control, or none.
		if !strings.Contains(err.Error(), " names ") && !strings.HasPrefix(err.Error(), "v_nop has") {
			t.Errorf("%s: %s: %x does not decode: %v", a, again.text, word, err)
		}
		return
	}
	if in.Enc == EXP && in.Has(Compr) { // llvm-mc shows single channels, and reads only pairs
		return
	}
	if in.Op.Has(SetsHWReg) && strings.Contains(again.text, ".") { // it prints a float, and reads that as 0
		return
	}
	checkExactWord(t, a, again)
	want, _ := a.Decode(again.code)
	switch r := in.row(); {
	case Equivalent(&in, &want):
	case in.Enc == ScaledMAI && want.Enc == VOP3P: // with junk in an unused field, it reads the two halves apart
	case in.Op != want.Op:
		t.Errorf("%s: %s: %x is another opcode, %v", a, again.text, word, in)
	case in.LLVMRefusal() != "": // a modifier that llvm-mc passes over, such as abs on an integer
	case r.has(Message), r.swizzles(): // its symbolic form leaves out some bits
	case r.enc.IsVALU() && r.src[0] == NoType: // it prints v_nop alike in every form
	case in.HasLiteral() && (in.Literal <= 255 || r.src[0].bits() == 16): // it takes a small literal for an inline constant, and cuts a wide one
	case slices.ContainsFunc(r.src[:], func(typ Type) bool { return typ.isShortInteger() || typ == PackedInt16 }) && hasInlineFloat(&in):
		// It prints the f16 bits, which are no inline constant for an integer.
	default:
		t.Errorf("%s: %s: %x is %v", a, again.text, word, in)
	}
}

func hasInlineFloat(in *Inst) bool {
	return slices.ContainsFunc(in.Src[:], func(o Operand) bool { return o.Kind == Inline && o.Reg >= inlineHalf })
}
