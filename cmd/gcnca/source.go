package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/spf13/cobra"
)

// The program runs itself to host Mesa's driver. This is here and not in main,
// so that a test binary does the same.
func init() { compile.ServeChild() }

// stdinName stands for standard input in reports and messages.
const stdinName = "<stdin>"

// inputFlags say how to read an input, and how to compile it if it is source.
type inputFlags struct {
	raw                   bool
	kind                  string
	entry, stage, profile string
	link, linkEntry       string
	isa                   string
	tools                 []string
	options               compile.Options

	// many says that the command opens several files, or one for several chips.
	// Each --isa listing then gets the chip and the source's name in front of its own.
	many bool

	listings savedListings
	piped    pipedInputs
}

// An input is a loaded file.
type input struct {
	Module *kernel.Module
	// Compiled is nil for a listing or machine code, which is the same on every
	// chip. Its diagnostics are also among the Module's.
	Compiled *compile.Output
	// listing is the file in which --isa saved the compiled code.
	listing string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.raw, "raw", false, "the input is bare machine code (a .bin name implies it)")
	flags.StringVarP(&f.kind, "source-kind", "s", "", "compile the input as `KIND`: opencl, llvm, hlsl, glsl, spirv or amber")
	flags.StringArrayVarP(&f.options.Defines, "define", "D", nil, "source: define a macro, as `NAME[=VALUE]` (may be repeated)")
	flags.StringArrayVarP(&f.options.Includes, "include", "I", nil, "source: look for included files in `DIR` (may be repeated)")
	flags.StringVarP(&f.options.Optimize, "optimize", "O", "", "source: optimization `LEVEL` for OpenCL C and LLVM IR: 0, 1, 2, 3, s or z (default 2)")
	flags.StringVar(&f.entry, "entry", "", "source: the `NAME` of the entry point, kernel or Amber shader (default for HLSL: main)")
	flags.StringVarP(&f.entry, "function", "f", "", "source: the same as --entry `NAME`")
	flags.StringVar(&f.stage, "stage", "", "source: the shader's `STAGE`: compute, vertex or fragment (default: inferred)")
	flags.StringVarP(&f.profile, "profile", "p", "", "source: the stage as an HLSL `PROFILE`, such as cs_5_0")
	flags.Bool("intrinsics", false, "source: accepted as in RGA; the AGS intrinsics are always on")
	flags.StringVar(&f.link, "link", "", "source: the `FILE` with the other stage of a vertex and fragment pair")
	flags.StringVar(&f.linkEntry, "link-entry", "", "source: the `NAME` of that stage's entry point")
	flags.StringVar(&f.isa, "isa", "", "source: save the compiled listing, in which the report's lines count, as `FILE`")
	flags.StringArrayVar(&f.options.Flags, "compiler-flag", nil, "source: pass `ARG` on to clang, llc or glslang (may be repeated)")
	registerToolFlags(cmd, &f.tools, &f.options.Timeout)
	complete(cmd, "source-kind", cobra.FixedCompletions([]string{"opencl", "llvm", "hlsl", "glsl", "spirv", "amber"}, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "stage", cobra.FixedCompletions([]string{"compute", "vertex", "fragment"}, cobra.ShellCompDirectiveNoFileComp))
}

func registerToolFlags(cmd *cobra.Command, tools *[]string, timeout *time.Duration) {
	cmd.Flags().StringArrayVar(tools, "tool", nil, "source: use this compiler, as `NAME=PATH`; gcnca doctor lists the names (may be repeated)")
	cmd.Flags().Var((*timeoutValue)(timeout), "timeout", "source: stop a compiler after this `TIME`, such as 90s or 5m (default: 10m for clang and llc, else 1m)")
}

// looksLikeInput reports whether a file in a folder is worth opening. Files that
// often hold something else (.txt, .log, .bin, headers) count only when they are named.
func looksLikeInput(name string) bool {
	if strings.HasPrefix(filepath.Base(name), ".") {
		return false
	}
	return compile.KindOfName(name) != "" || slices.Contains(
		[]string{".s", ".asm", ".isa", ".amdisa", ".gcn", ".clrx", ".o", ".co", ".hsaco", ".elf", ".hex"},
		strings.ToLower(filepath.Ext(name)))
}

// open loads the file at path, or standard input for "-". It compiles source for
// chip, which is anything that --asic takes, or "" for the default. It is safe in parallel.
func (f *inputFlags) open(ctx context.Context, path, chip string) (*input, error) {
	name := path
	if path == "-" {
		name = stdinName
	}
	if f.raw && f.kind != "" {
		return nil, errors.New("--raw and --source-kind contradict each other")
	}
	data, err := f.read(path, name)
	if err != nil {
		return nil, err
	}
	var kind compile.Kind
	switch named := compile.KindOfName(path); {
	case f.kind != "":
		if kind, err = compile.ParseKind(f.kind, path, data); err != nil {
			return nil, err
		}
	case !f.raw && (compile.IsBinary(data) || named != "" && !hasPastedListing(named, data)):
		kind = compile.Detect(path, data)
	default:
		module, err := load.Bytes(name, data, load.Options{Raw: f.raw})
		if err == nil {
			f.warnOfUnusedFlags(module)
			return &input{Module: module}, nil
		}
		if !errors.Is(err, load.ErrNoCode) || f.raw {
			if named != "" && !f.raw {
				err = fmt.Errorf("%w\nnote: this is in a listing in a comment; --source-kind %s compiles the source instead", err, named)
			}
			return nil, err
		}
		if kind = compile.Detect(path, data); kind == "" && f.profile != "" {
			kind = compile.HLSL
		}
		if kind == "" {
			return nil, err
		}
	}
	return f.compile(ctx, compile.Source{Path: name, Data: data, Kind: kind, Entry: f.entry}, chip)
}

// hasPastedListing looks only at comments, so that inline assembly and the
// checks of an LLVM test do not pass for a listing.
func hasPastedListing(kind compile.Kind, data []byte) bool {
	if kind == compile.LLVMIR || kind == compile.SPIRV {
		return false
	}
	_, err := load.Bytes("", compile.Comments(data), load.Options{})
	return !errors.Is(err, load.ErrNoCode)
}

func (f *inputFlags) warnOfUnusedFlags(module *kernel.Module) {
	o := &f.options
	if !f.many && (len(o.Defines)+len(o.Includes)+len(o.Flags) > 0 || cmp.Or(o.Optimize, f.entry, f.stage, f.profile, f.link, f.isa) != "") {
		module.Diagnostics = append(module.Diagnostics, kernel.Diagnostic{
			Severity: kernel.SeverityWarning, Code: "unused-flag",
			Message: "nothing was compiled, so the flags for source (such as -D, --entry and --isa) had no effect",
		})
	}
}

func (f *inputFlags) compile(ctx context.Context, src compile.Source, chip string) (in *input, err error) {
	opts := f.options
	if chip != "" {
		m, err := machines.Load(chip)
		if err != nil {
			return nil, err
		}
		opts.Chip = m.Processor
	}
	if src.Stage, err = compile.ParseStage(f.stage, f.profile); err != nil {
		return nil, err
	}
	if opts.Tools, err = compile.ParseOverrides(f.tools); err != nil {
		return nil, err
	}
	if opts.Link, err = f.linked(src); err != nil {
		return nil, err
	}
	out, err := compile.Compile(ctx, src, opts)
	if err != nil {
		return nil, err
	}
	listing := f.listingPath(src.Path, out.Chip)
	if listing != "" { // before loading, so that a listing which fails to load can be seen
		if err := f.saveListing(ctx, listing, src.Path, out); err != nil {
			return nil, err
		}
	}
	module, err := load.Bytes(cmp.Or(listing, src.Path+" (compiled listing)"), out.Listing, load.Options{})
	if err != nil {
		return nil, err
	}
	module.File, module.Target = src.Path, out.Chip
	module.Diagnostics = append(module.Diagnostics, out.Diagnostics...)
	warnOfMissingCallees(module)
	if src.Entry != "" && (src.Kind == compile.OpenCL || src.Kind == compile.LLVMIR) {
		err = keepKernel(module, src.Entry)
	}
	return &input{Module: module, Compiled: out, listing: listing}, err
}

// warnOfMissingCallees names the functions that nothing defines. A compiler
// leaves those to a linker, so they are easily taken for compiled.
func warnOfMissingCallees(module *kernel.Module) {
	for _, k := range module.Kernels {
		var names []string
		for _, call := range k.Calls {
			if call.Callee == nil && call.Symbol != "" {
				names = append(names, call.Symbol)
			}
		}
		if slices.Sort(names); names != nil {
			k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{
				Severity: kernel.SeverityWarning, Code: "undefined-function",
				Message: "neither the source nor a library defines " + strings.Join(slices.Compact(names), ", ") +
					": only the jump is counted, and the registers are those of a kernel that makes calls",
			})
		}
	}
}

// linked returns the other stage of src's pipeline, or nil. With --link-entry
// alone, that stage is in src too.
func (f *inputFlags) linked(src compile.Source) (*compile.Source, error) {
	if f.link == "" && f.linkEntry == "" {
		return nil, nil
	}
	other := &compile.Source{Path: src.Path, Data: src.Data, Kind: src.Kind, Entry: f.linkEntry}
	if f.link != "" {
		data, err := compile.ReadSource(f.link)
		if err != nil {
			return nil, fmt.Errorf("--link: %w", err)
		}
		other.Path, other.Data, other.Kind = f.link, data, cmp.Or(compile.Detect(f.link, data), src.Kind)
	}
	return other, nil
}

// keepKernel drops the kernels but one. Functions stay if that kernel calls any.
func keepKernel(module *kernel.Module, name string) error {
	var names []string
	for _, k := range module.Kernels {
		if k.Name == name {
			module.Kernels = slices.DeleteFunc(module.Kernels, func(other *kernel.Kernel) bool {
				return other != k && (other.Stage != kernel.Function || len(k.Calls) == 0)
			})
			return nil
		}
		names = append(names, k.Name)
	}
	return fmt.Errorf("%s has no kernel or function %q; it has %s", module.File, name, strings.Join(names, ", "))
}

// listingPath is where --isa saves the code of a source, or "".
func (f *inputFlags) listingPath(source, chip string) string {
	if !f.many || f.isa == "" {
		return f.isa
	}
	dir, base := filepath.Split(f.isa)
	return dir + chip + "_" + strings.Trim(filepath.Base(source), "<>") + "_" + base
}

func (f *inputFlags) saveListing(ctx context.Context, path, source string, out *compile.Output) error {
	if path == "-" {
		return errors.New("--isa needs the name of a file, since the report goes to standard output")
	}
	if target, err := os.Stat(path); err == nil {
		for _, read := range []string{source, f.link} {
			if info, err := os.Stat(read); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("--isa %s would overwrite the source", path)
			}
		}
	}
	if err := f.listings.claim(path, source+" for "+out.Chip); err != nil {
		return err
	}
	return writeFile(ctx, path, func(w io.Writer) error {
		_, err := w.Write(out.Listing)
		return err
	})
}
