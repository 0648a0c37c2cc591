package machines

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/isa"
)

const (
	formatVersion = 1
	maxFileBytes  = 256 << 10
	// maxNesting caps the characters that can open a table or a list, since the
	// decoder's time is quadratic in the depth. A complete file has about 500.
	maxNesting = 3000
)

var topKeys = []string{"version", "extends", "name", "board", "processor", "target", "isa", "references"}

// A file is one link of a chain of machine files.
type file struct {
	path    string
	text    string
	builtin bool
	info    os.FileInfo

	tree    map[string]any
	extends string
}

func readFile(path string) (*file, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	data, readErr := io.ReadAll(io.LimitReader(in, maxFileBytes+1))
	info, statErr := in.Stat()
	if err := cmp.Or(readErr, statErr, in.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: too large for a machine file (the limit is %d KiB)", path, maxFileBytes>>10)
	}
	return &file{path: path, text: string(textfile.Clean(data)), info: info}, nil
}

func (f *file) same(other *file) bool {
	return !f.builtin && !other.builtin && os.SameFile(f.info, other.info)
}

// parse decodes the text, and reads the keys that say how to go on.
func (f *file) parse() error {
	if strings.Count(f.text, "{")+strings.Count(f.text, "[")+strings.Count(f.text, ".") > maxNesting {
		return fmt.Errorf("%s: too many brackets and dots for a machine file (the limit is %d)", f.path, maxNesting)
	}
	if _, err := toml.Decode(f.text, &f.tree); err != nil {
		if bad, ok := errors.AsType[toml.ParseError](err); ok {
			if bad.LastKey != "" {
				bad.Message = bad.LastKey + ": " + bad.Message
			}
			return fmt.Errorf("%s:%d: %s", f.path, bad.Position.Line, bad.Message)
		}
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if version, ok := f.tree["version"]; ok && version != int64(formatVersion) {
		return f.errorAt(fmt.Sprintf("this program reads version %d of the format, got %s", formatVersion, describe(version)), "version")
	}
	return f.readText(f.tree, &f.extends, "extends")
}

// readText copies the value at the end of path, if table has it, to dst.
func (f *file) readText(table map[string]any, dst *string, path ...string) error {
	value, ok := table[path[len(path)-1]]
	if !ok {
		return nil
	}
	if *dst, ok = value.(string); !ok {
		return f.errorAt("want text in quotes, got "+describe(value), path...)
	}
	return nil
}

// apply writes what the file states into m, and reports each figure to stated.
func (f *file) apply(m *Machine, stated func(*field)) error {
	texts := map[string]*string{"name": &m.Name, "board": &m.Board, "processor": &m.Processor, "target": &m.Target}
	for _, key := range slices.Sorted(maps.Keys(f.tree)) {
		var err error
		table, isTable := f.tree[key].(map[string]any)
		switch {
		case key == "version" || key == "extends" || key == "isa":
		case texts[key] != nil:
			err = f.readText(f.tree, texts[key], key)
		case isTable && key == "references":
			err = f.applyReferences(m, table)
		case isTable && (len(table) > 0 || isSection(key)):
			err = f.applySection(m, key, table, stated)
		case isSection(key) || key == "references":
			err = f.errorAt("want a table, got "+describe(f.tree[key]), key)
		default:
			err = f.errorAt(unknownKey(key), key)
		}
		if err != nil {
			return err
		}
	}
	if !f.builtin && f.tree["processor"] != nil && !isProcessor(m.Processor, m.Arch) {
		example, _ := defaultProcessor(m.Arch)
		return f.errorAt(fmt.Sprintf("want LLVM's name of a %s chip, such as %s, got %s", m.Arch.Generation(), example, describe(m.Processor)), "processor")
	}
	return nil
}

func isSection(name string) bool {
	return slices.ContainsFunc(schema().fields, func(f field) bool { return strings.HasPrefix(f.key, name+".") })
}

func isProcessor(name string, arch isa.Arch) bool {
	m, err := Builtin(name)
	return err == nil && m.Processor == name && m.CheckArch(arch) == nil
}

func (f *file) applyReferences(m *Machine, table map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		var text string
		if err := f.readText(table, &text, "references", name); err != nil {
			return err
		}
		m.references[name] = text
	}
	return nil
}

func (f *file) applySection(m *Machine, section string, table map[string]any, stated func(*field)) error {
	common := origin{grade: User, source: f.path}
	if err := f.readOrigin(table, &common, section); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		figure, ok := schema().byKey[section+"."+name]
		if !ok {
			if (name == "grade" || name == "source") && isSection(section) {
				continue
			}
			if slices.Contains(topKeys, name) {
				return f.errorAt("unknown key; "+name+" belongs above the first table", section, name)
			}
			return f.errorAt(unknownKey(section+"."+name), section, name)
		}
		if !f.builtin && !m.has(figure) {
			return f.errorAt(m.unusedFigure(), section, name)
		}
		value, from := table[name], common
		if long, ok := value.(map[string]any); ok {
			for _, part := range slices.Sorted(maps.Keys(long)) {
				if part != "value" && part != "grade" && part != "source" {
					return f.errorAt("unknown key; a figure has a value, a grade and a source", section, name, part)
				}
			}
			if err := f.readOrigin(long, &from, section, name); err != nil {
				return err
			}
			if value, ok = long["value"]; !ok {
				return f.errorAt("the figure has no value", section, name)
			}
		}
		if err := figure.set(m, value); err != nil {
			return f.errorAt(err.Error(), section, name)
		}
		m.origins[figure.index] = from
		stated(figure)
	}
	return nil
}

func (f *file) readOrigin(table map[string]any, from *origin, path ...string) error {
	if err := f.readText(table, (*string)(&from.grade), append(path, "grade")...); err != nil {
		return err
	}
	if !slices.Contains([]Grade{Documented, Measured, Compiler, Estimate, User}, from.grade) {
		return f.errorAt("want documented, measured, compiler, estimate or user, got "+describe(string(from.grade)), append(path, "grade")...)
	}
	return f.readText(table, &from.source, append(path, "source")...)
}

func (f *file) errorAt(message string, path ...string) error {
	return fmt.Errorf("%s: %s: %s", f.place(path), toml.Key(path), message)
}

// A lineProbe fails to decode, which is the only way to have the decoder tell a key's line.
type lineProbe struct{}

func (*lineProbe) UnmarshalTOML(any) error { return errors.ErrUnsupported }

// place returns "file:line" for a key, or for the nearest table around it that has a line.
func (f *file) place(path []string) string {
	place := f.path
	var table map[string]toml.Primitive
	meta, err := toml.Decode(f.text, &table)
	for ; err == nil && len(path) > 0; path = path[1:] {
		value, ok := table[path[0]]
		if !ok {
			break
		}
		if at, ok := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, &lineProbe{})); ok && at.Position.Line > 0 {
			place = fmt.Sprintf("%s:%d", f.path, at.Position.Line)
		}
		table = nil
		err = meta.PrimitiveDecode(value, &table)
	}
	return place
}
