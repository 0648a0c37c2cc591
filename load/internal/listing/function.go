package listing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/marks"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A function is a kernel while it is being read.
type function struct {
	*kernel.Kernel
	first     int    // of its code, in reader.code
	size      uint32 // of its code so far
	ended     bool
	delimited bool   // a line opens its code, so that nothing stray may follow
	declared  bool   // by LLVM's .type, which callable functions have too
	addsVCC   bool   // its SGPR count leaves VCC out
	config    region // its bytes of .AMDGPU.config
	events    []marks.Event
	branches  []branch
	wanted    map[string]bool // the labels that its branches name

	descriptor meta.Descriptor // as its directives state it
}

// A branch is one whose target is still to be found.
type branch struct {
	index  int
	label  string // "" for an offset
	hasHex bool   // its offset came from code words
}

// open reports whether a function is taking instructions.
func (r *reader) open() bool { return r.fn != nil && !r.fn.ended }

// described returns the function that a header or a footer is about.
func (r *reader) described() *function {
	if r.fn == nil {
		r.beginFunction("")
	}
	return r.fn
}

// beginFunction ends the current function and starts another. One that has
// only a header so far is the one that is starting.
func (r *reader) beginFunction(name string) *function {
	r.stray = nil
	if !r.open() || len(r.fn.Code) > 0 || r.fn.Name != "" {
		r.endFunction()
		r.fn = &function{Kernel: &kernel.Kernel{Module: r.module, Arch: r.arch, AddressBias: textBase}, first: len(r.code)}
		r.functions = append(r.functions, r.fn)
	}
	r.fn.Name = name
	return r.fn
}

func (r *reader) endFunction() {
	if !r.open() {
		return
	}
	f := r.fn
	r.resolveBranches()
	if r.is(dialectObjdump) {
		r.dropPadding()
	}
	f.ended, f.wanted, r.stray = true, nil, nil
	f.Code = slices.Clip(f.Code)
	if len(f.Code) > 0 {
		r.next = max(r.next, f.Address+uint64(f.size))
		r.hex.restart()
	}
}

// afterLastInstruction reports whether the code so far cannot run into what follows.
func (r *reader) afterLastInstruction() bool {
	if !r.open() || len(r.fn.Code) == 0 {
		return false
	}
	return neverFallsThrough(r.fn.Code[len(r.fn.Code)-1].Op)
}

func neverFallsThrough(op isa.Op) bool {
	return op.Has(isa.EndsProgram|isa.IndirectJump|isa.Branch) && !op.Has(isa.Conditional|isa.Call)
}

// emit appends an instruction to the current function.
func (r *reader) emit(in *isa.Inst, text string, column int) {
	if len(r.code) == r.limits.Instructions {
		r.refuseInstructions(r.line)
		return
	}
	f := r.fn
	r.code = append(r.code, kernel.Instruction{
		Inst: *in, Text: text, Line: int32(r.line), Column: int32(column + r.margin(r.line)), Offset: f.size, Target: kernel.None,
	})
	f.Code = r.code[f.first:]
	f.size += uint32(in.Size())
}

// beforeInstruction settles all that waits for the next instruction.
func (r *reader) beforeInstruction() {
	if !r.open() {
		r.beginFunction("")
	}
	r.rejectStray()
	r.section, r.inData = nil, false
	if len(r.fn.Code) == 0 {
		r.placeFunction()
	} else if r.alignment > 0 {
		r.pad()
	}
	if len(r.events)+len(r.hints) > 0 {
		r.attachPending()
	}
	if r.llvm.location.Index == pendingLocation {
		r.attachLocation()
	}
}

// isLocal reports whether a label is of a kind that never names a function.
func isLocal(name string) bool {
	return name == "" || name[0] == '.' || isDigit(name[0]) || hasPrefix(name, "label_") || hasPrefix(name, "bb") && hasDigitAt(name, 2)
}

// label defines a label. The comment is the one on its line.
func (r *reader) label(name, comment string) {
	r.countAnnotation()
	if name == "" || r.dataLabel(name) {
		return
	}
	if hasPrefix(name, ".Lfunc_end") && r.open() {
		r.rejectStray()
		r.alignment = 0
		r.defineLabel(name)
		r.endFunction()
		return
	}
	if r.startsFunction(name, comment) {
		f := r.beginFunction(name)
		f.declared = r.llvm.kinds[name] == functionSymbol
		f.delimited = f.declared
		r.claimConfig(f)
		r.applyCLRX(f)
	} else if !r.open() {
		r.beginFunction("")
	}
	if r.alignment > 0 && len(r.fn.Code) > 0 {
		r.pad()
	}
	r.defineLabel(name)
}

func (r *reader) startsFunction(name, comment string) bool {
	f := r.fn
	kind := r.llvm.kinds[name]
	switch {
	case r.is(dialectMesa), r.open() && f.Name == name && len(f.Code) == 0:
		return false
	case kind == functionSymbol, r.clrx.kernels[name] != nil, strings.HasSuffix(comment, " @"+name):
		return true
	case isLocal(name) && kind != globalSymbol:
		return false
	case !r.open() || len(f.Code) == 0:
		// In lower case it is a name, and not a heading such as "Output:".
		return (!r.open() || f.Name == "") && (kind == globalSymbol || name[0] >= '_')
	}
	// Hand-written functions have only their labels to part them.
	return r.afterLastInstruction() && !f.wanted[name] && f.Name != "" && !f.delimited &&
		(kind == globalSymbol || r.is(dialectBare) && !f.wanted[f.Name] && !r.namedLater(name) && r.branchesResolve())
}

// lookAhead is how many bytes of the text that follows are searched for a label's uses.
const lookAhead = 1 << 14

// namedLater reports whether a word occurs in the text that soon follows, but for lines of comment.
func (r *reader) namedLater(word string) bool {
	text := r.rest[:min(len(r.rest), lookAhead)]
	for rest := text; ; {
		before, after, found := strings.Cut(rest, word)
		if !found {
			return false
		}
		if before != "" && isSpace(before[len(before)-1]) && firstWord(after) == "" && !strings.HasPrefix(after, "@") {
			lead := text[:len(text)-len(after)]
			if !strings.HasPrefix(trim(lead[strings.LastIndexByte(lead, '\n')+1:]), ";") {
				return true
			}
			_, after, _ = strings.Cut(after, "\n")
		}
		rest = after
	}
}

// branchesResolve reports whether no branch so far waits for its label.
func (r *reader) branchesResolve() bool {
	for label := range r.fn.wanted {
		if r.findLabel(label) == nil {
			return false
		}
	}
	return true
}

func (r *reader) defineLabel(name string) {
	f, key := r.fn, name
	if all(name, isDigit) {
		r.localCounts[name]++
		key = localKey(name, r.localCounts[name])
	} else if old := r.symbols[name]; old != nil && old.fn == f && old.scope == r.scope && old.index != len(f.Code) {
		r.fail(name, fmt.Sprintf("the label %s is already defined on %s", name, r.placeName(old.line)), "")
		return
	}
	r.symbols[key] = &symbol{fn: f, scope: r.scope, index: len(f.Code), value: int64(f.size), line: r.line}
	if name != f.Name && !hasPrefix(name, ".Lfunc_") && !hasPrefix(name, ".Ltmp") || len(f.Code) == 0 && name == f.Name {
		f.Labels = append(f.Labels, kernel.Label{Name: name, Index: len(f.Code)})
	}
}

// localKey names the nth definition of a numbered label.
func localKey(number string, n int) string { return number + "\x00" + strconv.Itoa(n) }

// labelKey turns a reference such as "1b" or "1f" into the definition that it means.
func (r *reader) labelKey(label string) string {
	if n := len(label) - 1; n > 0 && all(label[:n], isDigit) {
		switch label[n] | 0x20 {
		case 'b':
			return localKey(label[:n], r.localCounts[label[:n]])
		case 'f':
			return localKey(label[:n], r.localCounts[label[:n]]+1)
		}
	}
	return unquote(label)
}

// findLabel returns a label of the current function, or nil.
func (r *reader) findLabel(label string) *symbol {
	// Mesa defines BB0_1 and branches to .LBB0_1.
	for _, name := range [...]string{label, strings.TrimPrefix(label, ".L"), strings.ToLower(label)} {
		if s := r.symbols[name]; s != nil && s.fn == r.fn && s.scope == r.scope {
			return s
		}
	}
	return nil
}

func (r *reader) noteBranch(label string, hasHex bool) {
	f := r.fn
	if label != "" {
		if label = r.labelKey(label); f.wanted == nil {
			f.wanted = map[string]bool{}
		}
		f.wanted[label] = true
	}
	f.branches = append(f.branches, branch{len(f.Code) - 1, label, hasHex})
}

// resolveBranches aims the branches read so far, and ends the scope of the labels.
func (r *reader) resolveBranches() {
	f := r.fn
	f.Code = r.code[f.first:]
	for _, b := range f.branches {
		in := &f.Code[b.index]
		line, column := int(in.Line), int(in.Column)-r.margin(int(in.Line))
		shown, _, _ := strings.Cut(b.label, "\x00")
		switch s := r.findLabel(b.label); {
		case s != nil:
			in.Target = int32(s.index)
			if !in.SetBranchDelta(int(s.value) - int(in.Offset)) {
				r.failAt(line, column, "the label "+shown+" is too far away for a branch", "")
			}
		case b.label == "" || b.hasHex && in.Imm != 0 && !r.hex.gaps:
			r.followOffset(in)
		case r.is(dialectPyramid):
			r.failAt(line, column, "the label "+shown+" is not in the listing",
				"Pyramid stops printing labels after one that two branches share; add it by hand, or analyze the code words")
		default:
			r.failAt(line, column, "the label "+shown+" is not defined in this function", "")
		}
	}
	f.branches = nil
	r.scope++
}

func (r *reader) followOffset(in *kernel.Instruction) {
	f := r.fn
	delta, _ := in.BranchDelta()
	offset := int64(in.Offset) + int64(delta)
	index, found := slices.BinarySearchFunc(f.Code, offset, func(in kernel.Instruction, offset int64) int {
		return int(int64(in.Offset) - offset)
	})
	if !found && offset != int64(f.size) {
		index = len(f.Code)
		r.warn(f, diag.BranchTarget, int(in.Line), "this branch's target is no instruction of the listing, so it is taken to leave the code")
	}
	in.Target = int32(index)
}

// finishStages names the kernels that have no name, and infers the stages that
// nothing stated.
func (r *reader) finishStages() {
	taken := map[string]int{}
	for _, f := range r.functions {
		if len(f.Code) == 0 {
			continue
		}
		if f.Stage == "" {
			f.Stage = meta.InferStage(f.Code, f.Name != "")
		}
		if f.Name == "" {
			f.Name = "main"
		}
		if taken[f.Name]++; taken[f.Name] > 1 {
			f.Name += "#" + strconv.Itoa(taken[f.Name])
		}
	}
}
