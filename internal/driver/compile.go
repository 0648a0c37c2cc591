package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

func (p *Pipeline) compile(ctx context.Context, src compile.Source, chip string, s Source) (in *Input, err error) {
	opts := s.Compile
	if chip != "" {
		m, err := machines.Load(chip)
		if err != nil {
			return nil, err
		}
		opts.Chip = m.Processor
	}
	if src.Stage, err = compile.ParseStage(s.Stage, s.Profile); err != nil {
		return nil, err
	}
	if opts.Tools, err = compile.ParseOverrides(s.Tools); err != nil {
		return nil, err
	}
	if opts.Link, err = s.linked(src); err != nil {
		return nil, err
	}
	out, err := compile.Compile(ctx, src, opts)
	if err != nil {
		return nil, err
	}
	listing := s.listingPath(src.Path, out.Chip)
	if listing != "" { // before loading, so that a listing which fails to load can be seen
		if err := p.saveListing(ctx, listing, src.Path, s.Link, out.Chip, out.Listing); err != nil {
			return nil, err
		}
	}
	reading := LoadOptions(false)
	reading.Chip = out.Chip
	module, err := load.Bytes(cmp.Or(listing, src.Path+" (compiled listing)"), out.Listing, reading)
	if err != nil {
		return nil, err
	}
	module.File, module.Target = src.Path, out.Chip
	module.Diagnostics = append(module.Diagnostics, out.Diagnostics...)
	dropUncalledBodies(module)
	for _, k := range module.Kernels {
		k.SourceArgs = out.Arguments[k.Name]
	}
	warnOfMissingCallees(module)
	if err := readSourceComments(module, out.Texts); err != nil {
		return nil, err
	}
	if src.Entry != "" && (src.Kind == compile.OpenCL || src.Kind == compile.HIP || src.Kind == compile.LLVMIR) {
		err = keepKernel(module, src.Entry)
	}
	return &Input{Module: module, Compiled: out, listing: listing, rebuild: p.rebuilder(src, chip, s)}, err
}

// dropUncalledBodies removes the copies that clang keeps of OpenCL kernels.
func dropUncalledBodies(module *kernel.Module) {
	called := map[*kernel.Kernel]bool{}
	for _, k := range module.Kernels {
		for _, call := range k.Calls {
			called[call.Callee] = true
		}
	}
	module.Kernels = slices.DeleteFunc(module.Kernels, func(k *kernel.Kernel) bool {
		return strings.HasPrefix(k.Name, compile.KernelBodyPrefix) && !called[k]
	})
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
				Severity: kernel.SeverityWarning, Code: diag.UndefinedFunction.String(),
				Message: "neither the source nor a library defines " + strings.Join(slices.Compact(names), ", ") +
					": only the jump is counted, and the registers are those of a kernel that makes calls",
			})
		}
	}
}

// linked returns the other stage of src's pipeline, or nil. With LinkEntry
// alone, that stage is in src too.
func (s *Source) linked(src compile.Source) (*compile.Source, error) {
	if s.Link == "" && s.LinkEntry == "" {
		return nil, nil
	}
	other := &compile.Source{Path: src.Path, Data: src.Data, Kind: src.Kind, Entry: s.LinkEntry}
	if s.Link != "" {
		data, err := compile.ReadSource(s.Link)
		if err != nil {
			return nil, fmt.Errorf("--link: %w", err)
		}
		other.Path, other.Data, other.Kind = s.Link, data, cmp.Or(compile.Detect(s.Link, data), src.Kind)
	}
	return other, nil
}

// keepKernel drops the kernels but those of a name. Functions stay if one of those calls any.
func keepKernel(module *kernel.Module, name string) error {
	kept := module.Select(name)
	if len(kept) == 0 {
		var names []string
		for _, k := range module.Kernels {
			names = append(names, cxxname.Short(k.Name))
		}
		return fmt.Errorf("%s has no kernel or function %q; it has %s", module.File, name, strings.Join(names, ", "))
	}
	calls := slices.ContainsFunc(kept, func(k *kernel.Kernel) bool { return len(k.Calls) > 0 })
	module.Kernels = slices.DeleteFunc(module.Kernels, func(other *kernel.Kernel) bool {
		return !slices.Contains(kept, other) && (other.Stage != kernel.Function || !calls)
	})
	return nil
}

// listingPath is where the code of a source is saved, or "".
func (s *Source) listingPath(source, chip string) string {
	if !s.Many || s.ISA == "" {
		return s.ISA
	}
	dir, base := filepath.Split(s.ISA)
	return dir + chip + "_" + strings.Trim(filepath.Base(source), "<>") + "_" + base
}

func (p *Pipeline) saveListing(ctx context.Context, path, source, link, chip string, text []byte) error {
	if path == "-" {
		return errors.New("--isa needs the name of a file, since the report goes to standard output")
	}
	if _, replaced := outfile.Replaced(path, []string{source, link}); replaced {
		return fmt.Errorf("--isa %s would overwrite the source", path)
	}
	if err := p.listings.claim(path, source+" for "+chip); err != nil {
		return err
	}
	return outfile.Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// savedListings keeps two compilations from writing one file.
type savedListings struct {
	mu     sync.Mutex
	owners map[string]string
}

func (s *savedListings) claim(path, owner string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, taken := s.owners[path]; taken && earlier != owner {
		return fmt.Errorf("--isa: the listings of %s and of %s would both be %s", earlier, owner, path)
	}
	if s.owners == nil {
		s.owners = map[string]string{}
	}
	s.owners[path] = owner
	return nil
}

// FindArguments gives k the arguments that its OpenCL source at path declares. The
// usual target has no metadata, so this compiles again for one that has. If that
// fails, k stays as it is.
func (p *Pipeline) FindArguments(ctx context.Context, path, chip string, s Source, k *kernel.Kernel) {
	s.ISA = ""
	s.Compile.Flags = slices.Concat(s.Compile.Flags, []string{"--target=amdgcn-amd-amdhsa", "-cl-kernel-arg-info"})
	if in, err := p.Open(ctx, path, chip, s); err == nil {
		if described, err := KernelToRun(in.Module, k.Name, nil); err == nil {
			k.ABI.Args = described.ABI.Args
		}
	}
}
