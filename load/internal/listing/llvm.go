package listing

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// LLVM states a kernel's resources up to four times: as register values in
// .AMDGPU.config before it, in a descriptor, in comments after it, and in
// metadata at the end. They are applied in that order, the most exact last.

type symbolKind uint8

const (
	globalSymbol symbolKind = iota + 1
	functionSymbol
	objectSymbol
)

const (
	configSection   = ".AMDGPU.config"
	pendingLocation = -1
)

type llvmState struct {
	kinds       map[string]symbolKind
	convention  kernel.Convention
	version     int
	config      *section
	configUsed  int // of its bytes
	descriptors []*descriptorBlock
	blockLine   int
	facts       []fact
	yamlLine    int // where the open metadata block began, or 0
	yaml        strings.Builder
	metadata    []meta.Metadata
	files       map[string]string
	location    kernel.Source
}

// A fact is a comment such as "NumVgprs: 8". Its value may name later symbols.
type fact struct {
	fn         *function
	key, value string
}

func (r *reader) llvmDirective(name, args string) bool {
	l := &r.llvm
	first, second, _ := strings.Cut(args, ",")
	first, second = unquote(trim(first)), trim(second)
	declare := func(kind symbolKind) {
		if l.kinds == nil {
			l.kinds = map[string]symbolKind{}
		}
		l.kinds[first] = max(l.kinds[first], kind)
	}
	switch name {
	case ".globl", ".global", ".weak":
		declare(globalSymbol)
		return true
	case ".type":
		if strings.HasSuffix(strings.ToLower(second), "object") {
			declare(objectSymbol)
		} else {
			declare(functionSymbol)
		}
	case ".amdgpu_hsa_kernel":
		declare(functionSymbol)
	case ".size":
		if r.open() && r.fn.Name == first {
			r.rejectStray()
			r.endFunction()
		}
	case ".amdgcn_target", ".amd_amdgpu_isa":
		var processor string
		l.convention, processor = meta.Triple(first)
		r.nameTarget(processor)
	case ".hsa_code_object_isa":
		if list := arguments(args); len(list) >= 3 && list[0] != "0" {
			r.nameVersion(r.number(list[0], math.MaxUint8), r.number(list[1], maxVersionDigit), r.number(list[2], maxVersionDigit))
		}
	case ".amdhsa_code_object_version":
		l.version = int(r.number(first, math.MaxUint8))
	case ".amdhsa_kernel":
		r.beginDescriptor(first, ".end_amdhsa_kernel")
	case ".amd_kernel_code_t":
		r.beginDescriptor(r.described().Name, ".end_amd_kernel_code_t")
		r.next, r.alignment = alignUp(r.next, kernelAlignment)+meta.KernelCodeBytes, 0
	case ".amdgpu_metadata", ".amd_amdgpu_hsa_metadata", ".amdgpu_code_object_metadata", ".amdgpu_pal_metadata":
		l.yamlLine = r.line
	case ".amd_amdgpu_pal_metadata":
		var words []uint32
		for _, word := range arguments(args) {
			if word != "" {
				words = append(words, uint32(r.number(word, math.MaxUint32)))
			}
		}
		l.metadata = append(l.metadata, meta.OldPAL(words))
	case ".amdgpu_lds":
		r.declareLDS(arguments(args))
	case ".file":
		r.file(args)
	case ".loc":
		if fields := strings.Fields(args); len(fields) >= 2 {
			l.location = kernel.Source{Index: pendingLocation, File: l.files[fields[0]], Line: int(r.number(fields[1], math.MaxInt32))}
		}
	default:
		return false
	}
	r.suggestDialect(dialectLLVM)
	return true
}

const maxVersionDigit = 0xf

// nameVersion takes the target that code object 2 names by three numbers.
func (r *reader) nameVersion(major, minor, stepping int64) {
	r.nameTarget(fmt.Sprintf("gfx%d%x%x", major, minor, stepping))
}

// declareLDS reads ".amdgpu_lds name, size, alignment". The name counts as 0
// until the variable is placed.
func (r *reader) declareLDS(args []string) {
	const most = 1 << 16
	v := &link.LDSVariable{Name: unquote(args[0]), Align: 4}
	if len(args) > 1 {
		v.Bytes = int(r.number(args[1], most))
	}
	if len(args) > 2 {
		v.Align = int(r.number(args[2], most))
	}
	r.symbols[v.Name] = &symbol{section: &section{}, lds: v, line: r.line}
}

// file reads `.file 1 "name"` and `.file 1 "folder" "name" md5 ...`.
func (r *reader) file(args string) {
	number := firstWord(args)
	var parts []string
	for rest := trim(args[len(number):]); strings.HasPrefix(rest, `"`) && len(parts) < 2; {
		n := quotedLength(rest)
		part, err := strconv.Unquote(rest[:n])
		if err != nil {
			part = unquote(rest[:n])
		}
		parts, rest = append(parts, part), trim(rest[n:])
	}
	if len(parts) == 0 {
		return
	}
	if r.llvm.files == nil {
		r.llvm.files = map[string]string{}
	}
	// The name stays as the compiler was given it, without its working folder.
	r.llvm.files[number] = path.Clean(parts[len(parts)-1])
}

// noteInlining moves a library's line to the user's that calls it. Later releases of LLVM
// put the calls beside a .loc, as in "; math.h:401:10 @[ blur.hip:4:36 ]".
func (r *reader) noteInlining(comment string) {
	frames := strings.Split(strings.Trim(comment, "; ]"), " @[ ")
	at := slices.IndexFunc(frames, func(frame string) bool { return !meta.IsLibrarySource(frame) })
	if at < 1 {
		return
	}
	m := inlinedFrame().FindStringSubmatch(frames[at])
	if m == nil {
		return
	}
	// A .file line may give the folder apart, and then the file goes by the rest of its path.
	full, name := path.Clean(m[1]), ""
	for _, known := range r.llvm.files {
		if strings.HasSuffix("/"+full, "/"+known) && len(known) > len(name) {
			name = known
		}
	}
	r.llvm.location.File = cmp.Or(name, full)
	r.llvm.location.Line, _ = strconv.Atoi(m[2])
}

var inlinedFrame = lazyre.New(`^(.+?):(\d{1,9})(?::\d+)?$`)

func (r *reader) attachLocation() {
	f, at := r.fn, &r.llvm.location
	at.Index = len(f.Code)
	if n := len(f.Sources); n == 0 || f.Sources[n-1].File != at.File || f.Sources[n-1].Line != at.Line {
		f.Sources = append(f.Sources, *at)
	}
}

// claimConfig gives a function the register values that came before it. They
// are read at the end, since they may name later symbols.
func (r *reader) claimConfig(f *function) {
	s := r.byName[configSection]
	if s == nil {
		if s = r.byName[strings.ToLower(configSection)]; s == nil {
			return
		}
	}
	r.suggestDialect(dialectLLVM)
	r.llvm.config = s
	f.config = region{r.llvm.configUsed, len(s.bytes)}
	r.llvm.configUsed = len(s.bytes)
}

// llvmComment reads a comment of the block that follows a function.
func (r *reader) llvmComment(text string) bool {
	key, value, found := strings.Cut(text, ":")
	if !found || len(key) > len("TotalNumSgprs") {
		return false
	}
	switch key = strings.ToLower(key); key {
	case "chip":
		if t := meta.ParseTarget(trim(value)); t.Processor != "" && t.Among(r.Archs) && (!r.named || t.Arch == r.arch) {
			r.nameTarget(trim(value))
			r.module.Target = t.Chip // It is more exact than a processor's number.
		}
	case "unrolled":
		r.noteUnrolling(trim(value))
	case "function info", "numvgprs", "numsgprs", "totalnumsgprs", "scratchsize", "ldsbytesize",
		"stage", "groupshape", "convention", "spilledsgprs", "spilledvgprs", "vgprblocks", "sgprblocks",
		"numagprs", "accumoffset", "preloaddwords":
		r.llvm.facts = append(r.llvm.facts, fact{r.described(), key, trim(value)})
	default:
		return false
	}
	return true
}

func (r *reader) applyFact(x fact) {
	f, d := x.fn, &x.fn.Declared
	text, _, _ := strings.Cut(strings.Replace(x.value, " BYTES", " bytes", 1), " bytes")
	value, _, err := r.arch.Eval(text, r.resolve)
	n := int(min(max(value, 0), math.MaxInt32))
	switch stage := kernel.Stage(strings.ToLower(text)); {
	case x.key == "function info":
		f.Stage, f.ABI = kernel.Function, kernel.ABI{}
		d.AllocatedVGPRs, d.AllocatedSGPRs = 0, 0
	case x.key == "stage":
		switch stage {
		case kernel.Compute, kernel.Vertex, kernel.Hull, kernel.Domain, kernel.Geometry, kernel.Pixel:
			f.Stage = stage
		}
	case x.key == "convention" && strings.EqualFold(text, string(kernel.RADV)):
		f.ABI.Convention = kernel.RADV
	case x.key == "groupshape":
		d.GroupShape = shapeOf(text)
	case err != nil:
	case x.key == "numvgprs":
		d.VGPRs, d.From = n, "NumVgprs and NumSgprs"
	case x.key == "numsgprs", x.key == "totalnumsgprs":
		d.SGPRs = n
	case x.key == "vgprblocks":
		d.AllocatedVGPRs = cmp.Or(d.AllocatedVGPRs, (n+1)*meta.VGPRBlock(r.arch))
	case x.key == "numagprs":
		d.AGPRs = n
	case x.key == "accumoffset":
		d.AccumOffset = cmp.Or(d.AccumOffset, n)
	case x.key == "preloaddwords" && r.arch.PreloadsKernargs():
		rsrc.PreloadDwords.Set(&f.descriptor.Preload, value)
		f.ABI.PreloadDwords = rsrc.PreloadDwords.Get(f.descriptor.Preload)
	case x.key == "sgprblocks":
		d.AllocatedSGPRs = cmp.Or(d.AllocatedSGPRs, (n+1)*rsrc.SGPRBlock)
	// A comment goes stale when someone edits the descriptor, which is what the driver reads.
	case x.key == "scratchsize" && f.descriptor.ScratchBytes == 0:
		d.ScratchBytes = n
	case x.key == "ldsbytesize" && n > 0 && f.descriptor.LDSBytes == 0:
		d.LDSBytes = n
	case x.key == "spilledsgprs":
		d.SpilledSGPRs = n
	case x.key == "spilledvgprs":
		d.SpilledVGPRs = n
	}
}

// leadingNumber returns the number that opens s, and whether there is one.
func leadingNumber(s string) (int, bool) {
	n, err := strconv.ParseUint(firstWord(trim(s)), 0, 32)
	return int(n), err == nil
}

// shapeOf reads "8, 8, 1". Extents that are left out are 1.
func shapeOf(text string) [3]int {
	shape := [3]int{1, 1, 1}
	for i, extent := range strings.SplitN(text, ",", len(shape)) {
		if shape[i], _ = leadingNumber(extent); shape[i] == 0 {
			return [3]int{}
		}
	}
	return shape
}

func (r *reader) finishLLVM() {
	l := &r.llvm
	if l.yamlLine > 0 {
		r.warn(nil, diag.BadMetadata, l.yamlLine, "the metadata has no end, so the group size and the arguments are unknown; the file may be cut short")
	}
	for _, f := range r.functions {
		if f.config.end > 0 {
			meta.ApplyConfig(f.Kernel, l.config.bytes[f.config.start:f.config.end])
		}
	}
	if len(l.descriptors) > 0 {
		byName := map[string]*function{}
		for _, f := range r.functions {
			byName[f.Name] = f
		}
		for _, d := range l.descriptors {
			if f := byName[d.kernel]; f != nil {
				r.applyDescriptor(d, f)
			}
		}
	}
	for _, x := range l.facts {
		r.applyFact(x)
	}
	for _, k := range r.module.Kernels {
		k.ABI.CodeObjectVersion = l.version
		switch {
		case !r.is(dialectLLVM), k.ABI.Convention == kernel.RADV:
		case l.convention != kernel.Unstated:
			k.ABI.Convention = l.convention
		case k.ABI.Convention == kernel.Unstated && k.ABI.HasRSRC1:
			k.ABI.Convention = kernel.OldMesa
		}
	}
	meta.ApplyAll(l.metadata, r.module.Kernels)
	link.PlaceLDS(r.ldsUses)
}
