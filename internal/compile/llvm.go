package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
)

// lineTables make clang give .loc lines, and say which loops it unrolls. Unlike full debug information, they do not change the code.
var lineTables = []string{"-gdwarf-4", "-gline-tables-only", "-fdebug-compilation-dir=.", "-Rpass=loop-unroll"}

// llvmIR compiles IR. If the user left the chip open, IR for another generation
// than the default chip's is compiled for its own.
func (j *job) llvmIR(src Source, chipIsOpen bool) error {
	text, err := j.irText(src)
	if err != nil {
		return err
	}
	ir, err := retarget(text)
	if err != nil {
		return err
	}
	switch own, known := chipOfIR(ir.droppedCPU); {
	case ir.droppedCPU == "" || known && targetOf(own).Arch.Generation() == targetOf(j.Chip).Arch.Generation():
	case known && chipIsOpen:
		j.Chip = own
	default:
		j.warn(diag.Retargeted, "the IR was made for %q, and is compiled here for %s", ir.droppedCPU, j.Chip)
	}
	if len(j.Defines)+len(j.Includes) > 0 {
		j.note(diag.UnusedFlag, "-D and -I do not apply to LLVM IR")
	}
	name := j.stage(src.Path, ir.text)
	if err := j.write(name, []byte(ir.text)); err != nil {
		return err
	}
	level := cmp.Or(j.Optimize, "2")
	if level == "s" || level == "z" { // llc has no level for size
		level = "2"
	}
	r, err := j.run(LLC, slices.Concat([]string{"-mtriple=" + ir.triple, "-mcpu=" + j.Chip, "-O" + level},
		j.Flags, []string{"-o", "-", name})...)
	if failure, ok := errors.AsType[*ToolError](err); ok && ir.foreign && (failure.Crash != "" || strings.Contains(failure.Messages, "addrspace(5)")) {
		rule := "An alloca must be in addrspace(5)"
		if !targetOf(j.Chip).Arch.HasEncoding(isa.FLAT) {
			rule = "This chip has no generic pointers: memory must be in addrspace(1), LDS in addrspace(3) and an alloca in addrspace(5)"
		}
		return fmt.Errorf("%w\nThe IR is not for amdgcn. %s", err, rule)
	} else if err != nil {
		return err
	}
	return j.takeAssembly(LLC, r, groupShapes(ir.text))
}

func (j *job) irText(src Source) (string, error) {
	if !isBitcode(src.Data) {
		return decode(src.Data), nil
	}
	if err := j.chooseBitcodeTools(); err != nil {
		return "", err
	}
	name := j.stage(src.Path, "")
	if err := j.write(name, src.Data); err != nil {
		return "", err
	}
	r, err := j.run(LLVMDis, "-o", "-", name)
	return r.stdout, err
}

// chooseBitcodeTools finds llc, and if it can the llvm-dis of the same release:
// llc cannot read the text that a later release prints.
func (j *job) chooseBitcodeTools() error {
	if err := j.need(LLC, LLVMDis); err != nil {
		return err
	}
	readers, err := j.candidates(LLVMDis)
	if err != nil || len(readers) == 1 {
		return err
	}
	release := j.release(LLC, j.tools[LLC])
	if at := slices.IndexFunc(readers, func(path string) bool { return j.release(LLVMDis, path) == release }); at >= 0 {
		j.tools[LLVMDis] = readers[at]
	}
	return nil
}

// takeAssembly adds LLVM's output to the listing. It keeps the .file and .loc
// lines and drops the rest of the debug information, which would bury the code.
// It adds each kernel's required group shape.
func (j *job) takeAssembly(t Tool, r result, shapes map[string][3]int) error {
	j.passWarnings(t, r.stderr)
	if !strings.Contains(r.stdout, "@function") {
		return errors.New("it compiles, but defines no kernel or function")
	}
	j.listing.fromLLVM = true
	inDebugSection, function := false, ""
	for line := range strings.Lines(r.stdout) {
		directive, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		switch directive {
		case ".section", ".text", ".data", ".bss":
			inDebugSection = strings.HasPrefix(rest, ".debug_")
		case ".ident", ".amd_amdgpu_isa", ".amdgpu_metadata", ".amdgpu_pal_metadata", ".amd_amdgpu_pal_metadata":
			inDebugSection = false
		case ".loc":
			line = j.shortenLocation(line)
		case ".type":
			if name, ok := strings.CutSuffix(rest, ",@function"); ok {
				function = name
			}
		case "; Kernel info:":
			line += shapeComment(shapes[function])
		case ".file":
			line = j.restoreFileLine(line)
		}
		if !inDebugSection && !strings.HasPrefix(directive, ".cfi_") {
			j.listing.WriteString(line)
		}
	}
	if t != LLC {
		j.listUnrolledLoops(r.stderr)
	}
	return nil
}

// shortenLocation drops the comment of a .loc line, which repeats the place, unless it tells
// from where the code of a header was inlined.
func (j *job) shortenLocation(line string) string {
	head, comment, _ := strings.Cut(strings.TrimRight(line, " \n"), ";")
	head = strings.TrimRight(head, " ")
	if place, _, inlined := strings.Cut(comment, "@["); inlined && j.restoreNames(place) == place {
		head += " ;" + printable(j.restoreNames(comment))
	}
	return head + "\n"
}

// restoreFileLine gives a .file line the user's name for a staged file.
func (j *job) restoreFileLine(line string) string {
	head, names, _ := strings.Cut(line, `"`)
	for _, f := range j.staged {
		if strings.Contains(names, f.name+`"`) {
			return head + quoteString(f.path) + "\n"
		}
	}
	return line
}

// quoteString writes a string as the assembler reads it.
func quoteString(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			b.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}
