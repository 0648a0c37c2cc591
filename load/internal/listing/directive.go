package listing

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// directive reads a statement that begins with a dot.
func (r *reader) directive(word, args string) {
	name := strings.ToLower(word)
	if isUnsupported(name) {
		assembler := "llvm-mc -filetype=obj, and give gcnca the object"
		if r.is(dialectCLRX) {
			assembler = "clrxasm, and list the result with clrxdisasm"
		}
		r.refuse(&kernel.Error{Line: r.line, Column: r.column(word), Cause: "gcnca does not read " + name, Suggestion: "assemble the file with " + assembler})
		return
	}
	if r.clrxDirective(name, args) || r.multi2CDirective(name, args) || r.llvmDirective(name, args) {
		return
	}
	if dataWidth(name) > 0 {
		r.data(name, args)
		return
	}
	list := append(arguments(args), "", "") // so that optional arguments can be indexed
	optional := func(i int, otherwise, most int64) int64 {
		if list[i] == "" {
			return otherwise
		}
		return r.number(list[i], most)
	}
	switch name {
	case ".text", ".hsatext", ".data", ".rodata", ".bss":
		r.enterSection(name)
	case ".section":
		r.enterSection(unquote(list[0]))
	case ".set", ".equ", ".equiv":
		r.set(list[0], list[1])
	case ".p2align", ".p2alignl", ".p2alignw":
		r.align(1<<r.number(list[0], int64(bits.TrailingZeros(maxAlignment))), name, list[1], optional(2, maxAlignment, math.MaxInt32))
	case ".align", ".balign", ".balignl", ".balignw":
		r.align(r.number(list[0], maxAlignment), name, list[1], optional(2, maxAlignment, math.MaxInt32))
	case ".zero", ".skip", ".space":
		r.fill(int(r.number(list[0], math.MaxInt32)), []byte{byte(optional(1, 0, math.MaxUint8))})
	case ".fill":
		pattern := binary.LittleEndian.AppendUint64(nil, uint64(optional(2, 0, math.MaxInt64)))
		r.fill(int(r.number(list[0], math.MaxInt32/8)), pattern[:optional(1, 1, 8)])
	case ".ascii":
		r.ascii(args, "")
	case ".asciz", ".string":
		r.ascii(args, "\x00")
	case ".error", ".err", ".abort":
		r.fail(word, "the file stops the assembler with "+trim(name+" "+args), "")
	case ".end":
		r.rest = ""
	default:
		if !isInert(name) && (r.section == nil || !r.section.ignored) {
			r.strayLine(word, "unknown directive "+word, "llvm-mc may know it, and gcnca reads the object that it makes")
		}
	}
}

// isUnsupported reports whether a directive decides the code in a way that is not followed.
func isUnsupported(name string) bool {
	return strings.HasPrefix(name, ".if") || slices.Contains([]string{
		".incbin", ".org", ".regvar", ".pushsection", ".popsection", ".previous", ".subsection",
	}, name)
}

// isInert reports whether a directive has no bearing on the code.
func isInert(name string) bool {
	return strings.HasPrefix(name, ".cfi_") || slices.Contains([]string{
		".protected", ".hidden", ".internal", ".local", ".extern", ".ident", ".addrsig", ".addrsig_sym", ".comm", ".lcomm",
		".hsa_code_object_version", ".amdgpu_hsa_module_global", ".amdgpu_hsa_program_global",
		".no_dead_strip", ".cg_profile", ".loc_label",
	}, name)
}
