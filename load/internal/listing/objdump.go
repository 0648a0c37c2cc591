package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
)

// llvm-objdump prints functions and blocks alike, as "ADDRESS <name>:", and before
// version 11 without the brackets. RGA prints its lines under "@kernel name:".
// Neither names a target or any resources.

type objdumpState struct {
	inOtherSection bool
	reach          uint32 // the furthest offset in the function to which a branch leads
	reachOf        *function
	scanned        int // of that function's instructions
}

const addressDigits = 16

// cutSymbolLine reads "ADDRESS <name>:", and returns what follows it too.
func cutSymbolLine(s string) (name string, address uint64, rest string, ok bool) {
	if len(s) <= addressDigits || s[addressDigits] != ' ' || !all(s[:addressDigits], isHex) {
		return "", 0, "", false
	}
	address, _ = strconv.ParseUint(s[:addressDigits], 16, 64)
	s = trim(s[addressDigits:])
	if inside, bracketed := strings.CutPrefix(s, "<"); bracketed {
		if name, ok = strings.CutSuffix(inside, ">:"); !ok { // A demangled name may hold ">::".
			name, rest, ok = strings.Cut(inside, ">:")
		}
		return name, address, trim(rest), ok
	}
	name, ok = strings.CutSuffix(s, ":")
	return name, address, "", ok && all(name, isWord)
}

// objdumpLine reads a statement of these dialects that is not code, and reports whether it was one.
func (r *reader) objdumpLine(l line) bool {
	s := l.statement
	if name, ok := cutPrefix(s, "@kernel "); ok && strings.HasSuffix(name, ":") {
		r.module.Dialect = dialectRGA
		if name = strings.TrimSuffix(name, ":"); !r.open() || r.fn.Name != name || len(r.fn.Code) > 0 {
			r.beginFunction(name)
		}
		r.fn.Stage, r.fn.ABI.Convention = kernel.Compute, kernel.Unstated
		return true
	}
	if name, ok := cutPrefix(s, "Disassembly of section "); ok {
		r.suggestDialect(dialectObjdump)
		r.endFunction()
		r.objdump.inOtherSection = !hasPrefix(name, ".text") && !hasPrefix(name, ".hsatext")
		return true
	}
	if name, address, rest, ok := cutSymbolLine(s); ok {
		r.suggestDialect(dialectObjdump)
		if r.symbolLine(name, address); rest != "" {
			r.statement(line{statement: rest, comment: l.comment})
		}
		return true
	}
	isRelocation := len(s) > addressDigits && s[addressDigits] == ':' && hasPrefix(trim(s[addressDigits+1:]), "R_AMDGPU_")
	return r.is(dialectObjdump) && (s == "..." || isRelocation)
}

func (r *reader) symbolLine(name string, address uint64) {
	if r.open() && len(r.fn.Code) > 0 && !r.is(dialectUMR) && r.continuesFunction(name) {
		r.countAnnotation()
		r.defineLabel(name)
		return
	}
	r.label(r.beginFunction(name).Name, "")
	// Calls find their callees only if the functions keep their distances.
	if at := textBase + address; address < externalBase/4 && at >= r.next {
		r.next = at &^ (kernelAlignment - 1)
	}
}

// continuesFunction reports whether the code so far leads to a symbol, or the code after it does.
func (r *reader) continuesFunction(name string) bool {
	f, o := r.fn, &r.objdump
	if o.reachOf != f {
		o.reachOf, o.reach, o.scanned = f, 0, 0
	}
	for _, in := range f.Code[o.scanned:] {
		if delta, ok := in.BranchDelta(); ok && delta > 0 {
			o.reach = max(o.reach, in.Offset+uint32(delta))
		}
	}
	o.scanned = len(f.Code)
	isNumbered := len(name) > 1 && name[0]|0x20 == 'l' && all(name[1:], isDigit) // as --symbolize-operands makes them
	return isLocal(name) || isNumbered || f.wanted[name] || o.reach >= f.size || !f.endsBeforePadding() ||
		r.namedLater(name) || strings.Contains(r.rest[:min(len(r.rest), lookAhead)], " <"+name+">\n")
}

// unpadded returns how many instructions are left without what may be padding at the end.
func (f *function) unpadded() int {
	const mostPadding = 1024
	end := len(f.Code)
	for ; end > max(len(f.Code)-mostPadding, 0); end-- {
		in := &f.Code[end-1]
		// Zeros are listed as a v_cndmask_b32 of s0 and v0.
		if isZeros := in.Size() == 4 && strings.HasSuffix(in.Text, " v0, s0, v0, vcc"); !in.Op.Has(isa.Nop) && !isZeros {
			return end
		}
	}
	return 0
}

// endsBeforePadding reports whether the last instruction but padding never falls through.
func (f *function) endsBeforePadding() bool {
	end := f.unpadded()
	return end == 0 || neverFallsThrough(f.Code[end-1].Op)
}

// dropPadding ends the current function where its symbol's size, which the dump leaves out, would.
func (r *reader) dropPadding() {
	f := r.fn
	end := f.unpadded()
	leadsThere := func(in kernel.Instruction) bool { return int(in.Target) >= end }
	if end == 0 || end == len(f.Code) || !f.endsBeforePadding() || slices.ContainsFunc(f.Code, leadsThere) {
		return
	}
	for i := range f.events {
		f.events[i].Index = min(f.events[i].Index, end)
	}
	link.Cut(f.Kernel, end, len(f.Code))
}

// skipsOtherSection reports whether a line is what objdump -D makes of data. Of that,
// only kernel descriptors are read.
func (r *reader) skipsOtherSection(statement string) bool {
	return r.objdump.inOtherSection && !hasPrefix(statement, ".amdhsa_kernel") && !hasPrefix(statement, "Disassembly of section ")
}

// sourceComment reads the "; path:line" with which these tools name a line of source.
func (r *reader) sourceComment(text string) {
	at := strings.LastIndexByte(text, ':')
	if at < 0 || !all(text[at+1:], isDigit) || !strings.Contains(text[:at], ".") || strings.ContainsAny(text[:at], ";=?") {
		return
	}
	if number, err := strconv.ParseInt(text[at+1:], 10, 32); err == nil {
		r.llvm.location = kernel.Source{Index: pendingLocation, File: text[:at], Line: int(number)}
	}
}
