package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/internal/threadtrace"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// A Source says how to read an input, and how to compile it if it is source.
type Source struct {
	Raw  bool   // the input is bare machine code
	Kind string // the language, as compile.ParseKind takes it; "" detects it
	// Kernel is the name or pattern of the kernels that are wanted. Of a library only those are decoded.
	Kernel string

	Entry          string
	Stage, Profile string // as compile.ParseStage takes them
	// Link is the file with another stage of the same graphics pipeline, and
	// LinkEntry is that stage's entry point.
	Link, LinkEntry string
	Tools           []string // each NAME=PATH
	// Compile has its Chip, Tools and Link set for each compilation.
	Compile compile.Options

	// ISA is the file in which to save the compiled listing, or "".
	ISA string
	// Many says that these settings serve several files, or one for several chips.
	// Each saved listing then gets the chip and the source's name in front of its own.
	Many bool
}

// prefixListing keeps the saved listing of one build of a file apart from that of another.
func (s *Source) prefixListing(build string) {
	if dir, base := filepath.Split(s.ISA); s.ISA != "" && s.ISA != "-" {
		s.ISA = dir + build + "_" + base
	}
}

// An Input is a loaded file.
type Input struct {
	Module *kernel.Module
	// Compiled is nil for a listing or machine code, which is the same on every
	// chip. Its diagnostics are also among the Module's.
	Compiled *compile.Output
	// listing is the file in which the compiled code was saved, or "".
	listing string
	// rebuild compiles the source again with more flags. It is nil where Compiled is.
	rebuild func(ctx context.Context, flags []string) (*Input, error)

	// bundled says that it comes from a container, which may have other code for other chips.
	// A partial input is not all of its file, and its kernels are those to report.
	bundled, partial bool
	kernels          []*kernel.Kernel
	kernelShare      float64 // the share of the file that each kernel stands for; 0 if not known
	picked           int     // the kernels that were picked in its code object; 0 for text

	trace       *threadtrace.Run // nil unless the input is a thread trace
	assumedChip bool             // that names no chip
}

// Kernels returns those that a name or pattern picks. It must be the one that the file was opened with.
func (in *Input) Kernels(pattern string) []*kernel.Kernel {
	if in.partial {
		return in.kernels
	}
	return in.Module.Select(pattern)
}

// isOwnBuild reports whether another chip would get other code from the file.
func (in *Input) isOwnBuild() bool { return in.Compiled != nil || in.bundled }

// LoadOptions let the loader read code of every generation. Raw says that the
// input is bare machine code.
func LoadOptions(raw bool) load.Options {
	return load.Options{Raw: raw, Archs: isa.ArchSetOf(isa.Archs()...)}
}

// LoadOptionsFor adds the source's -D and -I to LoadOptions, and the chosen chip,
// which is anything that --asic takes, or "".
func (p *Pipeline) LoadOptionsFor(chip string, s Source) (load.Options, error) {
	opts := LoadOptions(s.Raw)
	opts.Definitions = &load.Definitions{Symbols: s.Compile.Defines, Folders: s.Compile.Includes}
	if chip == "" {
		return opts, nil
	}
	m, err := p.LoadMachine(chip, nil)
	if err != nil {
		return opts, err
	}
	opts.Chip = m.Arch.Targets()[0].Name
	for _, name := range [...]string{m.Target, m.Processor} { // The processor is the more exact.
		if t, ok := isa.LookupTarget(name); ok && t.Arch == m.Arch {
			opts.Chip = name
		}
	}
	return opts, nil
}

// Open loads the file at path, or standard input for "-". It reads code and
// compiles source for chip, which is anything that --asic takes, or "" for the default.
func (p *Pipeline) Open(ctx context.Context, path, chip string, s Source) (*Input, error) {
	l, err := p.openLibrary(path, chip, s)
	if err != nil {
		return nil, err
	}
	if l == nil {
		return p.openText(ctx, path, chip, s)
	}
	defer l.close()
	return l.onlyInput(s)
}

// openText opens any file but a library, all at once.
func (p *Pipeline) openText(ctx context.Context, path, chip string, s Source) (*Input, error) {
	if s.Raw && s.Kind != "" {
		return nil, errors.New("--raw and --source-kind contradict each other")
	}
	if !s.Raw && s.Kind == "" && threadtrace.Is(path) {
		return p.openTrace(ctx, path, chip, s)
	}
	name, data, err := p.Read(path)
	if err != nil {
		return nil, err
	}
	var kind compile.Kind
	switch named := compile.KindOfFile(path, data); {
	case s.Kind != "":
		if kind, err = compile.ParseKind(s.Kind, path, data); err != nil {
			return nil, err
		}
	case !s.Raw && (compile.IsBinary(data) || named != "" && !hasPastedListing(named, data)):
		kind = compile.Detect(path, data)
	default:
		opts, err := p.LoadOptionsFor(chip, s)
		if err != nil {
			return nil, err
		}
		module, err := load.Bytes(name, data, opts)
		if err == nil {
			s.warnOfUnusedFlags(module)
			return &Input{Module: module}, readSourceComments(module, nil)
		}
		if !errors.Is(err, load.ErrNoCode) || s.Raw {
			if named != "" && !s.Raw {
				err = fmt.Errorf("%w\nnote: this is in a listing in a comment; --source-kind %s compiles the source instead", err, named)
			}
			return nil, err
		}
		if kind = compile.Detect(path, data); kind == "" && s.Profile != "" {
			kind = compile.HLSL
		}
		if kind == "" {
			return nil, err
		}
	}
	return p.compile(ctx, compile.Source{Path: name, Data: data, Kind: kind, Entry: s.Entry}, chip, s)
}

// hasPastedListing looks only at comments, so that inline assembly and the
// checks of an LLVM test do not pass for a listing.
func hasPastedListing(kind compile.Kind, data []byte) bool {
	if kind == compile.LLVMIR || kind == compile.SPIRV {
		return false
	}
	_, err := load.Bytes("", compile.Comments(data), LoadOptions(false))
	return !errors.Is(err, load.ErrNoCode)
}

func (s *Source) warnOfUnusedFlags(module *kernel.Module) {
	o := &s.Compile
	unusedDefinitions := len(o.Defines)+len(o.Includes) > 0 && !module.UsesDefinitions
	if !s.Many && (unusedDefinitions || len(o.Flags) > 0 || cmp.Or(o.Optimize, s.Entry, s.Stage, s.Profile, s.Link, s.ISA) != "") {
		module.Diagnostics = append(module.Diagnostics, kernel.Diagnostic{
			Severity: kernel.SeverityWarning, Code: diag.UnusedFlag.String(),
			Message: "nothing was compiled, so the flags for source (such as -D, --entry and --isa) had no effect",
		})
	}
}

// Read returns the bytes of the file at path, or of standard input for "-", and
// its name in reports and messages.
func (p *Pipeline) Read(path string) (name string, data []byte, err error) {
	if name = nameOf(path); IsPiped(path) {
		data, err = p.readPipe(path)
	} else {
		data, err = readPath(path)
	}
	if err != nil {
		return name, nil, &kernel.Error{File: name, Cause: textfile.Cause(err), Err: err}
	}
	return name, data, nil
}

func nameOf(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

func (p *Pipeline) readPipe(path string) ([]byte, error) {
	return p.pipes.get(path, func() ([]byte, error) { return readPath(path) })
}

// IsPiped reports whether path is standard input, a pipe or a device, which cannot be read twice.
func IsPiped(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func readPath(path string) ([]byte, error) {
	if path == "-" {
		return textfile.Read(os.Stdin, load.MaxFileBytes)
	}
	return textfile.ReadFile(path, load.MaxFileBytes)
}
