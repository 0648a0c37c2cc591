// Package compile turns source into a listing through outside compilers,
// with no GPU. OpenCL C, HIP and LLVM IR go through LLVM. HLSL, GLSL and SPIR-V go
// through glslang or DXC, and then Mesa's Vulkan driver, RADV, on its null device.
//
// Every route ends in text in the form of LLVM's .s files, which package load
// reads as it would any other listing.
package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcnca/gcnca/internal/compile/amber"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// How long one outside program may run by default. LLVM takes far longer over an
// unrolled kernel than anything takes over a shader.
const (
	defaultTimeout = time.Minute
	llvmTimeout    = 10 * time.Minute
)

// MaxSourceBytes limits a source file, and each file that it includes.
const MaxSourceBytes = 64 << 20

// A Source is a file to compile.
type Source struct {
	Path  string // names the file in messages; its includes are found beside it
	Data  []byte // as saved, in any text encoding
	Kind  Kind
	Entry string       // the entry point, or an Amber script's shader; "" for the default
	Stage kernel.Stage // "" to infer it

	spirvMinor int // asks for this minor version of SPIR-V 1, if that is above the default
	// virtualFolder is where it lies among an Amber script's virtual files, or "" for a file on disk.
	virtualFolder string
}

// Options apply to every source of one compilation.
type Options struct {
	Chip     string   // LLVM's name for it; "" for pitcairn, or gfx942 for HIP, or the later chip that LLVM IR names
	Defines  []string // NAME or NAME=VALUE
	Includes []string // folders
	Optimize string   // 0, 1, 2, 3, s or z; "" for 2, or 3 for HIP
	Flags    []string // further arguments for clang, llc, glslang or DXC
	// Link is another stage of a graphics pipeline. The stages that are still missing are generated.
	Link    *Source
	Timeout time.Duration // for each program; 0 for the default
	Tools   Overrides
}

// An Output is a listing, and what the compilers said beside it.
type Output struct {
	Listing []byte
	Kind    Kind
	Chip    string
	Steps   []Step
	Shaders []Shader // those that RADV compiled, in the listing's order
	// Arguments holds, by the name of a kernel in the listing, the inputs that its source names.
	Arguments map[string]kernel.SourceArgs
	// Texts holds the user's files in a language like C, by the names that the listing gives them.
	Texts map[string]string
	// Diagnostics have no line, since lines count in the listing. A place in the
	// source is part of the message.
	Diagnostics []kernel.Diagnostic
}

// A Step is one run of a compiler.
type Step struct {
	Tool    Tool     `json:"tool"`
	Version string   `json:"version"`
	Command []string `json:"command,omitempty"` // none for the driver, which is a library
}

// A Shader holds the facts of one kernel that its listing does not.
type Shader struct {
	Name       string // the kernel's name in the listing
	Statistics []Statistic
	Groups     [3]int // the dispatch of an Amber script's RUN line, or zeros
}

// A Statistic is a figure of the driver's, under the driver's name for it.
type Statistic struct {
	Name  string `json:"name"`
	Value uint64 `json:"value"`
}

// Shader returns the facts of the named kernel, or nil if there are none.
func (o *Output) Shader(name string) *Shader {
	for i := range o.Shaders {
		if o.Shaders[i].Name == name {
			return &o.Shaders[i]
		}
	}
	return nil
}

// Compilers names the programs that made the code, with their versions.
func (o *Output) Compilers() string {
	var names []string
	for _, s := range o.Steps {
		name := strings.TrimSpace(string(s.Tool) + " " + s.Version)
		if s.Tool != SPIRVVal && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// A job is one compilation. All its programs run in dir, which is removed at the end.
type job struct {
	Options
	ctx     context.Context
	dir     string
	out     Output
	staged  []stagedFile
	tools   map[Tool]string // the paths of those chosen so far
	listing listing
	// shimChip is what Mesa's shim imitates, once the driver has proved to need it.
	shimChip string
	// prefersDXC is nil until usesDXC has looked.
	prefersDXC *bool
	// The files that an Amber script defines, and the folder of that script.
	virtualFiles map[string]amber.Text
	scriptFolder string
}

// Compile compiles one source. It leaves no file and no process behind, also
// when ctx is cancelled.
func Compile(ctx context.Context, src Source, opts Options) (out *Output, err error) {
	chipIsOpen := opts.Chip == ""
	if err := opts.complete(); err != nil {
		return nil, err
	}
	if err := src.check(&opts); err != nil {
		return nil, fmt.Errorf("%s: %w", src.Path, err)
	}
	dir, err := os.MkdirTemp("", "gcnca-")
	if err != nil {
		return nil, fmt.Errorf("%s: compiling needs a temporary folder: %w", src.Path, err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	j := &job{Options: opts, ctx: ctx, dir: dir, tools: map[Tool]string{}}
	j.out.Kind, j.out.Arguments = src.Kind, map[string]kernel.SourceArgs{}
	switch src.Kind {
	case OpenCL:
		err = j.openCL(src)
	case HIP:
		err = j.hip(src, chipIsOpen)
	case LLVMIR:
		err = j.llvmIR(src, chipIsOpen)
	case Amber:
		err = j.amber(src)
	default:
		err = j.shaders(src)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.Path, err)
	}
	j.out.Chip, j.out.Texts = j.Chip, j.userTexts(src.Kind)
	j.out.Listing = j.listing.finish(&j.out)
	return &j.out, nil
}

// complete fills in the defaults and checks the rest.
func (o *Options) complete() error {
	o.Chip = cmp.Or(strings.ToLower(o.Chip), defaultChip)
	if _, known := isa.LookupTarget(o.Chip); !known || !isIdentifier(o.Chip) {
		return fmt.Errorf("cannot compile for the processor %q: give LLVM's name of a chip or target from gfx6 to gfx950", o.Chip)
	}
	if o.Timeout < 0 {
		return fmt.Errorf("--timeout %v: the time must be above zero", o.Timeout)
	}
	if !slices.Contains([]string{"", "0", "1", "2", "3", "s", "z"}, o.Optimize) {
		return fmt.Errorf("-O %q: the levels are 0, 1, 2, 3, s and z", o.Optimize)
	}
	for _, d := range o.Defines {
		name, _, _ := strings.Cut(d, "=")
		name, _, _ = strings.Cut(name, "(")
		if !isIdentifier(name) || strings.ContainsAny(d, "\n\r\x00") {
			return fmt.Errorf("-D %q: write NAME or NAME=VALUE, on one line", d)
		}
	}
	return nil
}

func (s *Source) check(opts *Options) error {
	switch {
	case !slices.Contains(kinds, s.Kind):
		return errors.New("its language is not known: give --source-kind")
	case len(s.Data) > MaxSourceBytes:
		return fmt.Errorf("a source file may have at most %d MiB", MaxSourceBytes>>20)
	case s.Entry != "" && (s.Kind == HLSL || s.Kind == GLSL) && !isIdentifier(s.Entry):
		return fmt.Errorf("--entry %q is not the name of a function", s.Entry)
	case opts.Link != nil && (!s.Kind.isShader() || !opts.Link.Kind.isShader()):
		return errors.New("--link joins two shaders in HLSL, GLSL or SPIR-V")
	case s.Kind == OpenCL && s.Stage != "" && s.Stage != kernel.Compute:
		return fmt.Errorf("OpenCL C has no %s stage", s.Stage)
	case s.Kind == HIP && s.Stage != "" && s.Stage != kernel.Compute:
		return fmt.Errorf("HIP has no %s stage", s.Stage)
	case !s.Kind.CompilesFor(opts.Chip) && s.Kind != HIP && opts.Chip != "":
		return fmt.Errorf("Mesa compiles no shaders for %s, which is built for compute alone: write the kernel in HIP or OpenCL C", opts.Chip) //nolint:staticcheck // a name
	case opts.Link != nil:
		return opts.Link.check(&Options{})
	}
	return nil
}

func (j *job) warn(code diag.Code, format string, args ...any) {
	j.remark(kernel.SeverityWarning, code, fmt.Sprintf(format, args...))
}

func (j *job) note(code diag.Code, format string, args ...any) {
	j.remark(kernel.SeverityNote, code, fmt.Sprintf(format, args...))
}

func (j *job) remark(severity kernel.Severity, code diag.Code, message string) {
	d := kernel.Diagnostic{Severity: severity, Code: code.String(), Message: message}
	if !slices.Contains(j.out.Diagnostics, d) {
		j.out.Diagnostics = append(j.out.Diagnostics, d)
	}
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isIdentifier(s string) bool {
	for i := range len(s) {
		if !isWordByte(s[i]) {
			return false
		}
	}
	return s != "" && s[0] > '9'
}
