package driver

// Object files, bundles and libraries are read lazily: a code object at a time, and of
// each only the kernels that the user picked.

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// A Note stands among a file's errors, but only says what was passed over.
type Note string

func (n Note) Error() string { return string(n) }

// A library is an open binary file, with the pattern that picks its kernels.
type library struct {
	*load.Library
	name, pattern string
}

// openLibrary returns nil for a file that is not binary, or cannot be read.
func (p *Pipeline) openLibrary(path, chip string, s Source) (*library, error) {
	if s.Raw || s.Kind != "" || !load.IsBinary(p.head(path)) {
		return nil, nil
	}
	opts, err := p.LoadOptionsFor(chip, s)
	if err != nil {
		return nil, err
	}
	l := &library{name: nameOf(path), pattern: s.Kernel}
	if IsPiped(path) {
		data, _ := p.readPipe(path) // its head was read
		l.Library, err = load.OpenBytes(l.name, data, opts)
	} else {
		l.Library, err = load.Open(path, opts)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// head returns a file's first bytes. If it cannot be read, that shows when it is opened.
func (p *Pipeline) head(path string) []byte {
	const headBytes = 1024
	file, err := p.stream(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	return head
}

func (l *library) close() { _ = l.Close() } // it was only read

// A picked is a code object, with the symbols to decode. None stands for all.
type picked struct {
	*load.Object
	names []string
}

// objects yields the code objects that may have a picked kernel, or else an error.
func (l *library) objects() iter.Seq2[picked, error] {
	return func(yield func(picked, error) bool) {
		var (
			others  []string
			yielded bool
		)
		for object, err := range l.Objects() {
			found := picked{Object: object}
			if err == nil && l.pattern != "" {
				for _, s := range pick.Among(object.Symbols, l.pattern, func(s load.Symbol) (string, string) { return s.Name, string(s.Stage) }) {
					found.names = append(found.names, s.Name)
				}
				// The pattern may be a stage that only the code tells.
				mayMatch := len(object.Symbols) == 0 || object.Name == l.name && slices.ContainsFunc(object.Symbols, func(s load.Symbol) bool { return s.Stage == "" })
				if found.names == nil && !mayMatch {
					for _, s := range object.Symbols {
						others = append(others, s.Name)
					}
					continue
				}
			}
			if yielded = true; !yield(found, err) {
				return
			}
		}
		if !yielded {
			slices.Sort(others)
			yield(picked{}, noKernelError{l.name, l.pattern, slices.Compact(others)})
		}
	}
}

type noKernelError struct {
	file, pattern string
	symbols       []string
}

func (noKernelError) Unwrap() error { return analysis.ErrNoMatch }
func (e noKernelError) Error() string {
	return fmt.Sprintf("%s has no kernel %q; it has %s", e.file, e.pattern, pick.Offer(e.symbols, e.pattern))
}

// withOnlyObject calls use on the library's one picked code object.
func (l *library) withOnlyObject(use func(picked) error) error {
	var names, targets []string
	for object, err := range l.objects() {
		if err == nil && names == nil {
			err = use(object)
		}
		if err != nil {
			return err
		}
		names, targets = append(names, object.Name), append(targets, object.Target)
	}
	if len(names) == 1 {
		return nil
	}
	flag := "--kernel"
	if slices.ContainsFunc(targets, func(target string) bool { return target != targets[0] }) {
		flag = "--asic"
	}
	return fmt.Errorf("this command takes one code object, and %s has %d: %s; choose with %s", l.name, len(names), words.List(names), flag)
}

func (l *library) onlyInput(s Source) (in *Input, err error) {
	err = l.withOnlyObject(func(object picked) error {
		module, err := object.Load(object.names...)
		if err == nil {
			s.warnOfUnusedFlags(module)
			in = &Input{Module: module, bundled: object.Name != l.name}
			err = readSourceComments(module, nil)
		}
		return err
	})
	return in, err
}

// inputs yields the picked kernels, a batch at a time.
func (l *library) inputs(ctx context.Context, s Source) iter.Seq2[*Input, error] {
	return func(yield func(*Input, error) bool) {
		for object, err := range l.objects() {
			if err != nil {
				if !yield(nil, err) {
					return
				}
				continue
			}
			for batch, err := range object.Batches(object.names...) {
				var in *Input
				if err == nil {
					if in = l.inputOf(object, batch); in.partial && len(in.kernels) == 0 {
						continue
					}
					s.warnOfUnusedFlags(in.Module)
					s.Many = true // one warning is enough
					err = readSourceComments(in.Module, nil)
				}
				if ctx.Err() != nil || !yield(in, err) {
					return
				}
			}
		}
		if skipped := l.Skipped(); len(skipped) > 0 {
			yield(nil, Note(fmt.Sprintf("%s: note: its code for %s is not GCN or CDNA, and is left out", l.name, words.List(skipped))))
		}
	}
}

func (l *library) inputOf(object picked, batch load.Batch) *Input {
	wanted := len(object.names)
	if wanted == 0 {
		wanted = len(object.Symbols)
	}
	in := &Input{Module: batch.Module, bundled: object.Name != l.name, picked: wanted, kernelShare: (object.To - object.From) / float64(max(wanted, 1))}
	if in.partial = in.bundled || len(batch.Kernels) < wanted; in.partial {
		own := map[*kernel.Kernel]bool{}
		for _, k := range batch.Kernels {
			own[k] = true
		}
		in.kernels = slices.DeleteFunc(batch.Module.Select(l.pattern), func(k *kernel.Kernel) bool { return !own[k] })
	}
	return in
}

// Inputs is Open for a file that may hold more code than fits in memory, or code for
// several chips. It yields a part at a time, and goes on after an error if it can.
func (p *Pipeline) Inputs(ctx context.Context, path, chip string, s Source) iter.Seq2[*Input, error] {
	return func(yield func(*Input, error) bool) {
		switch l, err := p.openLibrary(path, chip, s); {
		case err != nil:
			yield(nil, err)
		case l == nil:
			yield(p.openText(ctx, path, chip, s))
		default:
			defer l.close()
			l.inputs(ctx, s)(yield)
		}
	}
}

// bundledTargets lists the targets for which a container has a picked kernel. Any other file has none.
func (p *Pipeline) bundledTargets(path string, s Source) (targets []string) {
	l, _ := p.openLibrary(path, "", s) // an error shows when the file is opened for a chip
	if l == nil {
		return nil
	}
	defer l.close()
	for object, err := range l.objects() {
		if err == nil && object.Name != l.name && !slices.Contains(targets, object.Target) {
			targets = append(targets, object.Target)
		}
	}
	return targets
}

// Disassemble writes the listing in which the lines of a report on the same file and kernels count.
func (p *Pipeline) Disassemble(w io.Writer, path, chip string, s Source) error {
	l, err := p.openLibrary(path, chip, s)
	if err != nil {
		return err
	}
	if l != nil {
		defer l.close()
		// The first round only makes sure that there is one, so that a refusal prints no listing.
		if err := l.withOnlyObject(func(picked) error { return nil }); err != nil {
			return err
		}
		return l.withOnlyObject(func(object picked) error { return object.Disassemble(w, object.names...) })
	}
	if s.Kernel != "" {
		return fmt.Errorf("--kernel picks in an object file or a bundle, and %s is neither", nameOf(path))
	}
	opts, err := p.LoadOptionsFor(chip, s)
	if err != nil {
		return err
	}
	name, data, err := p.Read(path)
	if err != nil {
		return err
	}
	return load.Disassemble(w, name, data, opts)
}
