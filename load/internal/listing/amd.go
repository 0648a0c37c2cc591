package listing

import (
	"strings"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// AMD's compiler prints code between "shader main" and "end", and then a footer
// of "key = value" lines, some of them as comments. Multi2Sim copies the code
// lines under a banner of its own, and Multi2C the footer's keys.

type amdState struct {
	lastGlobal string
	inArgs     bool // in Multi2C's .args
}

// localArgumentLDS is what the compiler declares for a kernel with a __local
// argument, and defaultThreads for one that requires no group size.
const localArgumentLDS, defaultThreads = 32768, 256

// amdLine reads a line of these dialects that is not code, and reports whether it was one.
func (r *reader) amdLine(s string) bool {
	word := firstWord(s)
	rest := trim(s[len(word):])
	switch word = strings.ToLower(word); {
	case r.amd.inArgs && !startsInstruction(s):
	case word == "shader" && all(rest, isWord) && (hasPrefix(r.nextStatement(), "asic") || rest == "main"):
		r.module.Dialect = dialectAMD
		f := r.beginFunction(rest)
		f.delimited, f.ABI.Convention = true, kernel.Catalyst
	case word == "end" && rest == "" && r.open():
		if r.fn.delimited {
			r.rejectStray()
		}
		r.endFunction()
	case word != "" && strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") && (word == "asic" || r.is(dialectAMD) && r.open() && len(r.fn.Code) == 0 && !inFamily(word)):
		r.amdAttribute(word, trim(rest[1:len(rest)-1]))
	case s == "**":
	case hasPrefix(s, "** Disassembly for"), hasPrefix(s, "Disassembly for \""):
		name := strings.Trim(s[strings.LastIndexAny(s, " \t")+1:], `'":`)
		r.module.Dialect = dialectMulti2Sim
		r.beginFunction(name).ABI.Convention = kernel.Catalyst
	default:
		return r.amdFact(s, false)
	}
	return true
}

func (r *reader) amdAttribute(name, value string) {
	switch name {
	case "asic":
		r.nameTarget(value)
	case "type":
		r.fn.Stage = map[string]kernel.Stage{
			"cs": kernel.Compute, "ps": kernel.Pixel, "vs": kernel.Vertex, "es": kernel.Vertex, "ls": kernel.Vertex,
			"hs": kernel.Hull, "ds": kernel.Domain, "gs": kernel.Geometry,
		}[strings.ToLower(value)]
	}
}

// amdFact reads a "key = value" line, and reports whether it knows the key.
func (r *reader) amdFact(s string, commented bool) bool {
	key, value, found := strings.Cut(s, "=")
	if !found || len(key) > 64 {
		return false
	}
	key = strings.ToLower(trim(key))
	if strings.HasPrefix(key, "userelements[") {
		r.userElement(value)
		return true
	}
	// In "NumVgprs = 0; NumVgprs is modified by runtime to be 7;" the last counts.
	if _, modified, ok := strings.Cut(r.raw, "runtime to be"); ok {
		value = modified
	}
	n, ok := leadingNumber(value)
	if !ok {
		return false
	}
	register, field, _ := strings.Cut(key, ":")
	switch {
	case strings.Contains(register, "pgm_rsrc2") || field == "user_sgpr":
		r.amdRSRC2(field, n)
	case key == "numvgprs":
		d := &r.described().Declared
		d.VGPRs, d.From = n, "NumVgprs and NumSgprs"
	case key == "numsgprs":
		f := r.described()
		f.Declared.SGPRs, f.addsVCC = n, !r.is(dialectMulti2C)
	case commented:
		return false
	case key == "scratchsize":
		r.described().Declared.ScratchBytes = n * 4
	case key == "ldsbytesize":
		r.described().Declared.LDSBytes = n
	case key == "floatmode":
		r.setMode(r.described(), rsrc.FloatMode, n)
	case key == "ieeemode":
		r.setMode(r.described(), rsrc.IEEEMode, n)
	case key == "numthreadx", key == "numthready", key == "numthreadz":
		r.described().Declared.GroupShape[key[len(key)-1]-'x'] = n
	default:
		return false
	}
	return true
}

func (r *reader) setMode(f *function, field rsrc.Field, value int) {
	field.Set(&f.ABI.RSRC1, int64(value))
	f.ABI.HasRSRC1 = true
}

func (r *reader) amdRSRC2(name string, value int) {
	abi := &r.described().ABI
	var d meta.Descriptor
	if register, field := descriptorField(&d, "compute_pgm_rsrc2_"+name); register != nil {
		field.Set(&abi.RSRC2, int64(value))
	} else if name == "" {
		abi.RSRC2 = uint32(value)
	}
	abi.HasRSRC2 = true
}

// userElement reads "IMM_UAV 12, s[4:7]" and "PTR_UAV_TABLE, Element=1 dwords, s[2:3]".
func (r *reader) userElement(s string) {
	s = trim(s)
	user := kernel.UserSGPR{Kind: strings.ToUpper(firstWord(s))}
	user.Slot, _ = leadingNumber(strings.TrimLeft(s[len(firstWord(s)):], ", \t"))
	first, last, isRange := strings.Cut(strings.Trim(s[strings.LastIndexByte(s, ',')+1:], " \tsS[];"), ":")
	var ok bool
	if user.First, ok = leadingNumber(first); !ok {
		return
	}
	if user.Count = 1; isRange {
		end, _ := leadingNumber(last)
		user.Count = max(end-user.First+1, 1)
	}
	abi := &r.described().ABI
	abi.Convention, abi.UserSGPRs = kernel.Catalyst, append(abi.UserSGPRs, user)
}

// multi2CDirective follows Multi2C's sections, which come in any order after ".global NAME".
func (r *reader) multi2CDirective(name, args string) bool {
	r.amd.inArgs = name == ".args"
	switch {
	case name == ".global" && r.is(dialectMulti2C):
		r.beginFunction(args)
	case name == ".global":
		r.amd.lastGlobal = args
		return false
	case (name == ".args" || name == ".metadata") && r.amd.lastGlobal != "":
		r.module.Dialect = dialectMulti2C
		if f := r.described(); f.Name == "" {
			f.Name = r.amd.lastGlobal
		}
	default:
		return false
	}
	return true
}

// finishAMD turns the declarations of AMD's compiler into the kernel's terms.
func (r *reader) finishAMD() {
	for _, f := range r.functions {
		d := &f.Declared
		if f.addsVCC {
			d.SGPRs += rsrc.VCCRegisters
		}
		if f.ABI.HasRSRC2 && d.LDSBytes == 0 && (f.Stage == "" || f.Stage == kernel.Compute) {
			d.LDSBytes = rsrc.LDSBlocks.Get(f.ABI.RSRC2) * rsrc.LDSBlockBytes(f.Arch.Major())
		}
		if r.is(dialectMulti2Sim) {
			f.ABI.Convention = kernel.Catalyst
		}
		d.LDSIsLimit = f.ABI.Convention == kernel.Catalyst && d.LDSBytes == localArgumentLDS && d.GroupShape[1] == 0
		if d.GroupShape == [3]int{defaultThreads} {
			d.GroupShape, d.MaxGroupSize = [3]int{}, defaultThreads
		} else if d.GroupShape != [3]int{} {
			d.GroupShape = [3]int{max(d.GroupShape[0], 1), max(d.GroupShape[1], 1), max(d.GroupShape[2], 1)}
		}
	}
}
