// Package project reads a project file, which lists inputs with their flags,
// permutations and budgets, and holds them to those budgets and to a baseline.
//
// A key is the name of a flag, with underscores. The package knows no list of them:
// it asks a set of Flags, and has that parse each value.
package project

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/permute"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/pflag"
)

// Version is the latest version of the format.
const Version = 1

// mostBytes limits a project file.
const mostBytes = 1 << 20

// Flags are the flags of one input.
type Flags interface {
	Lookup(name string) *pflag.Flag
	VisitAll(func(*pflag.Flag))
	Settings() driver.Settings
	Budgets() driver.Budgets
}

// A Project is a project file that has been read.
type Project struct {
	Path string
	// Baseline is the path of its baseline, which need not exist.
	Baseline string

	inputs   []*input
	newFlags func() Flags
}

// An input is one [[input]] table, with the defaults merged in.
type input struct {
	line           int
	files, exclude setting
	settings       settings
	own            []string // the keys that the table itself sets
}

// A setting is a key's value, as the texts that its flag would be given in turn.
type setting struct {
	texts []string
	line  int
}

type settings map[string]setting

func (p *Project) errorAt(line int, format string, args ...any) *kernel.Error {
	return &kernel.Error{File: p.Path, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// resolve turns a path of the file into one of the working folder.
func (p *Project) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if path = filepath.Join(filepath.Dir(p.Path), path); path == "-" { // which is standard input
		return "./-"
	}
	return path
}

// Load reads the project file at path. NewFlags makes a set of flags that are all unset.
func Load(path string, newFlags func() Flags) (*Project, error) {
	data, err := textfile.ReadFile(path, mostBytes)
	if err != nil {
		return nil, &kernel.Error{File: path, Cause: textfile.Cause(err), Err: err}
	}
	values, lines, err := tomlfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	p := &Project{Path: path, Baseline: strings.TrimSuffix(path, ".toml") + ".baseline.toml", newFlags: newFlags}
	r := &reader{p, lines, keysOf(newFlags())}
	return p, r.readTop(values)
}

type reader struct {
	*Project
	lines tomlfile.Lines
	keys  map[string]key // those that the top and an input share
}

func (r *reader) readTop(values map[string]any) error {
	if version, given := values["version"]; given {
		switch n, _ := version.(int64); {
		case n < 1:
			return r.errorAt(r.lines.Of("version"), "version: want a whole number from 1, not %s", tomlfile.Describe(version))
		case n > Version:
			return r.errorAt(r.lines.Of("version"), "this gcnca reads project files up to version %d, not %d", Version, n)
		}
	}
	defaults, err := r.readTable("", values, map[string]key{"version": {}, "input": {}, "baseline": {kind: text}})
	if err != nil {
		return err
	}
	if baseline, given := defaults.take("baseline"); given {
		r.Baseline = r.resolve(baseline.texts[0])
	}
	tables, err := r.inputTables(values["input"])
	for i := 0; i < len(tables) && err == nil; i++ {
		err = r.readInput(fmt.Sprint("input.", i), tables[i], defaults)
	}
	return err
}

func (r *reader) inputTables(value any) (tables []map[string]any, err error) {
	tables, _ = value.([]map[string]any)
	inline, _ := value.([]any)
	for _, element := range inline {
		table, ok := element.(map[string]any)
		if tables = append(tables, table); !ok {
			tables = nil
			break
		}
	}
	if len(tables) > 0 {
		return tables, nil
	}
	fault := r.errorAt(r.lines.Of("input"), "the project lists no input")
	fault.Suggestion = `start each with the line [[input]], and give it files = ["shaders/*.hlsl"]`
	return nil, fault
}

func (r *reader) readInput(path string, values map[string]any, defaults settings) error {
	own, err := r.readTable(path+".", values, map[string]key{"files": {kind: text, list: true}, "exclude": {kind: text, list: true}})
	if err != nil {
		return err
	}
	in := &input{line: r.lines.Of(path), settings: maps.Clone(defaults)}
	in.exclude, _ = own.take("exclude")
	if in.files, _ = own.take("files"); len(in.files.texts) == 0 {
		return r.errorAt(r.lines.Of(path+".files"), `this input has no files; give it files = ["shaders/*.hlsl"]`)
	}
	for name, s := range own {
		if r.keys[name].list && name != "asic" && len(s.texts) > 0 { // a list adds to the default, and an empty one clears it
			s.texts = permute.Override(defaults[name].texts, s.texts)
			if name == "compiler_flag" { // whose words may repeat
				s.texts = slices.Concat(defaults[name].texts, own[name].texts)
			}
		}
		in.settings[name], in.own = s, append(in.own, name)
	}
	r.inputs = append(r.inputs, in)
	return nil
}

// readTable checks the keys of a table, from the top down. Extra has those of this kind of table alone.
func (r *reader) readTable(path string, values map[string]any, extra map[string]key) (settings, error) {
	keys, all := maps.Clone(r.keys), settings{}
	maps.Copy(keys, extra)
	names := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(names, func(a, b string) int { return r.lineOf(path, a) - r.lineOf(path, b) })
	for _, name := range names {
		k, known := keys[name]
		line := r.lineOf(path, name)
		if !known {
			fault := r.errorAt(line, "unknown key %s", name)
			fault.Suggestion = suggest(name, slices.Sorted(maps.Keys(keys)))
			return nil, fault
		}
		if k.kind == readApart {
			continue
		}
		texts, err := k.texts(values[name])
		if err != nil {
			fault := r.errorAt(line, "%s: %v", name, err)
			fault.Suggestion = k.example(name)
			return nil, fault
		}
		all[name] = setting{texts, line}
	}
	return all, nil
}

// lineOf finds a key, or else the first of the tables that it heads.
func (r *reader) lineOf(path, name string) int { return r.lines.Of(path + name + ".0") }

func (s settings) take(name string) (value setting, given bool) {
	value, given = s[name]
	delete(s, name)
	return value, given
}
