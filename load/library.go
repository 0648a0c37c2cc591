package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/container"
	"github.com/gcnca/gcnca/load/internal/meta"
	"github.com/gcnca/gcnca/load/internal/object"
)

// A Library is an open input. A container, which is an offload bundle or a host's program,
// library or archive, holds an Object for each source file and target. Any other input is one.
type Library struct {
	name    string
	opts    Options
	data    []byte                                                     // if it is no container
	entries func(container.Chooser) iter.Seq2[container.Object, error] // if it is one
	file    *os.File
	skipped []string
}

// IsBinary reports whether head, the first 32 bytes of a file, starts an ELF file or a container.
func IsBinary(head []byte) bool { return object.IsELF(head) || container.Is(head) }

// Open opens the file at path. It reads a container only as far as its objects are asked for.
func Open(path string, opts Options) (l *Library, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer func() {
		if l == nil || l.file == nil {
			_ = file.Close() // it was only read
		}
	}()
	limit := int64(MaxFileBytes)
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && !opts.Raw {
		head := make([]byte, container.HeadBytes)
		n, _ := file.ReadAt(head, 0) // A fault shows when the rest is read.
		if container.Is(head[:n]) {
			if l, err = openContainer(path, file, info.Size(), opts); err == nil {
				l.file = file
			}
			return l, err
		}
		if object.IsELF(head) {
			limit = container.MaxObjectBytes
		}
	}
	data, err := textfile.Read(file, limit)
	if err != nil {
		return nil, readError(path, err)
	}
	return openData(path, data, opts)
}

// OpenBytes is Open for data, which must not change afterwards.
func OpenBytes(name string, data []byte, opts Options) (*Library, error) {
	if len(data) > MaxFileBytes {
		return nil, tooLarge(name)
	}
	return openData(name, data, opts)
}

func openData(name string, data []byte, opts Options) (*Library, error) {
	l := &Library{name: name, opts: opts, data: data}
	switch {
	case opts.Raw:
	case container.Is(data):
		return openContainer(name, bytes.NewReader(data), int64(len(data)), opts)
	case container.StartsAsText(textfile.Clean(data[:min(len(data), 256)])):
		if text := textfile.Clean(data); container.Listings(text) > 1 {
			l.entries = func(choose container.Chooser) iter.Seq2[container.Object, error] {
				return container.TextObjects(text, choose)
			}
		}
	}
	return l, nil
}

func openContainer(name string, r io.ReaderAt, size int64, opts Options) (*Library, error) {
	f, err := container.Open(r, size)
	switch {
	case errors.Is(err, container.ErrNoBundle):
		return nil, &kernel.Error{File: name, Cause: "this is a host's file, not an AMD GPU object, and " + err.Error(), Err: ErrNoCode,
			Suggestion: "give a file that hipcc built; for a Catalyst OpenCL binary, give the listing that clrxdisasm prints"}
	case err != nil:
		return nil, &kernel.Error{File: name, Cause: err.Error(), Err: err}
	}
	return &Library{name: name, opts: opts, entries: f.Objects}, nil
}

// Close closes the file. Objects that were yielded stay usable.
func (l *Library) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Objects yields the objects in the file's order. From a container it yields those for
// the chip of the options, or else all that can be read. After an error it goes on if it can.
func (l *Library) Objects() iter.Seq2[*Object, error] {
	return func(yield func(*Object, error) bool) {
		for s, err := range l.sources() {
			var o *Object
			if err == nil {
				o, err = s.open()
			}
			if !yield(o, err) {
				return
			}
		}
	}
}

// Skipped returns the targets that Objects left out because their code cannot be read.
func (l *Library) Skipped() []string { return l.skipped }

// A source is the bytes of one object.
type source struct {
	name     string
	data     []byte
	opts     Options
	from, to float64
}

func (l *Library) sources() iter.Seq2[source, error] {
	return func(yield func(source, error) bool) {
		choice, err := l.opts.choice(l.name)
		if err != nil || l.entries == nil {
			yield(source{l.name, l.data, l.opts, 0, 1}, err)
			return
		}
		targets, found := targetChooser{choice: choice}, false
		for entry, err := range l.entries(targets.choose) {
			l.skipped, found = targets.unreadable, true
			if err != nil {
				err = &kernel.Error{File: l.name, Cause: err.Error(), Err: err}
			}
			place := targetOf(entry.Triple)
			if entry.Bundle > 1 {
				place = fmt.Sprint(entry.Bundle, ":", place)
			}
			s := source{l.name + "[" + place + "]", entry.Bytes, l.opts, entry.From, entry.To}
			if err == nil && bytes.HasPrefix(entry.Bytes, []byte("BC\xc0\xde")) {
				err = &kernel.Error{File: s.name, Cause: "this is LLVM bitcode, as -fgpu-rdc leaves it", Suggestion: "give the linked program"}
			}
			if !yield(s, err) {
				return
			}
		}
		if l.skipped = targets.unreadable; !found {
			yield(source{}, targets.noneFound(l.name))
		}
	}
}

// only returns the one object that the functions without a Library can take.
func (l *Library) only() (only source, err error) {
	for s, err := range l.sources() {
		if err != nil {
			return source{}, err
		}
		if only.name != "" {
			return source{}, &kernel.Error{File: l.name, Cause: fmt.Sprintf("it holds several code objects, such as %s and %s", only.name, s.name),
				Suggestion: "choose a target with --asic"}
		}
		only = s
	}
	return only, nil
}

func (l *Library) loadOnly() (*kernel.Module, error) {
	s, err := l.only()
	if err != nil {
		return nil, err
	}
	return s.loadWhole()
}

// targetOf returns a triple's processor with its features, or else the triple.
func targetOf(triple string) string {
	_, processor := meta.Triple(triple)
	return cmp.Or(processor, triple)
}

// A targetChooser picks from each bundle, and remembers what it has seen.
type targetChooser struct {
	choice           meta.Choice
	seen, unreadable []string
}

// choose keeps the objects for the chosen processor or, if there are none, those for its instruction set.
func (c *targetChooser) choose(triples []string) []string {
	const mostRemembered = 64
	remember := func(list *[]string, name string) {
		if len(*list) < mostRemembered && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	var exact, alike []string
	for _, triple := range triples {
		name := targetOf(triple)
		remember(&c.seen, name)
		switch t, chosen := c.choice.Named(name), c.choice.Chosen; {
		case !chosen.Readable && !t.Among(c.choice.Archs):
			remember(&c.unreadable, name)
		case !chosen.Readable, t.Readable && t.Processor == chosen.Processor && strings.HasPrefix(name, t.Processor):
			exact = append(exact, triple)
		case t.Readable && (t.Arch == chosen.Arch || strings.Contains(name, "-generic") && t.Arch.Generation() == chosen.Arch.Generation()):
			alike = append(alike, triple)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return alike
}

func (c *targetChooser) noneFound(name string) error {
	switch held := strings.Join(c.seen, ", "); {
	case held == "":
		return noCode(name, "its offload bundle is empty")
	case c.choice.Chosen.Readable:
		return &kernel.Error{File: name, Cause: fmt.Sprintf("it has no code for %s, only for %s", c.choice.Chosen.ProcessorOrOldest(), held),
			Suggestion: "choose one of those with --asic, or leave that flag out"}
	default:
		e := meta.OtherGeneration(cmp.Or(meta.ParseTarget(c.seen[0]).Generation, "other"), "its bundles are for "+held)
		e.File = name
		return e
	}
}
