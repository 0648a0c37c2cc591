package machines

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxChain is the most of a user's files that may extend one another.
const maxChain = 16

// Load returns a built-in machine, by any of its names in any case, or reads a
// TOML file. An argument that ends in ".toml" or holds a slash is a path.
func Load(nameOrPath string) (*Machine, error) {
	f, err := find(nameOrPath, nil)
	if err != nil {
		return nil, err
	}
	return build(f)
}

// Builtin is Load for names that must never be taken as a path, such as the
// target that a listing states.
func Builtin(name string) (*Machine, error) {
	f, err := builtinFile(name, false)
	if err != nil {
		return nil, err
	}
	return build(f)
}

// find reads the file that the user, or else the file child, refers to.
func find(name string, child *file) (*file, error) {
	path := name
	if child != nil && !filepath.IsAbs(name) {
		path = filepath.Join(filepath.Dir(child.path), name)
	}
	if strings.ContainsAny(name, `/\`) || strings.EqualFold(filepath.Ext(name), ".toml") {
		return readFile(path)
	}
	f, err := builtinFile(name, child != nil)
	if err != nil {
		if info, statErr := os.Stat(path); statErr == nil && !info.IsDir() {
			return readFile(path)
		}
	}
	return f, err
}

// chain parses f and all that it extends, and returns them base first.
func chain(f *file) ([]*file, error) {
	var files []*file
	for {
		if err := f.parse(); err != nil {
			return nil, err
		}
		files = append(files, f)
		if f.extends == "" {
			slices.Reverse(files)
			return files, nil
		}
		base, err := find(f.extends, f)
		switch {
		case err != nil:
			return nil, f.errorAt(err.Error(), "extends")
		case slices.ContainsFunc(files, base.same):
			var paths []string
			for _, link := range append(files, base) {
				paths = append(paths, link.path)
			}
			return nil, f.errorAt("the files form a cycle: "+strings.Join(paths, " -> "), "extends")
		case len(files) == maxChain && !base.builtin:
			return nil, f.errorAt(fmt.Sprintf("more than %d files extend one another", maxChain), "extends")
		}
		f = base
	}
}

// newMachine returns a machine with the generation of a chain of files, and no figures.
func newMachine(files []*file) (*Machine, error) {
	arch, err := archOf(files)
	return &Machine{Arch: arch, origins: make([]origin, len(schema().fields)), references: map[string]string{}}, err
}

// apply writes a chain of files into m. It returns, by figure, the last file to state it.
func (m *Machine) apply(files []*file) (setBy []int, err error) {
	setBy = make([]int, len(m.origins))
	for i, f := range files {
		if err := f.apply(m, func(figure *field) { setBy[figure.index] = i }); err != nil {
			return nil, err
		}
	}
	return setBy, nil
}

func build(top *file) (*Machine, error) {
	files, err := chain(top)
	if err != nil {
		return nil, err
	}
	m, err := newMachine(files)
	if err != nil {
		return nil, err
	}
	// A chain that starts with a built-in file starts with the family's, and so has the defaults.
	if !files[0].builtin {
		if err := m.takeDefaults(); err != nil {
			return nil, fmt.Errorf("%s: %w", top.path, err)
		}
	}
	setBy, err := m.apply(files)
	if err != nil {
		return nil, err
	}
	for _, f := range schema().fields {
		if !f.added && m.origins[f.index] == (origin{}) {
			return nil, fmt.Errorf(`%s: %s: missing; state every figure, or start from a chip with extends = %q`, top.path, f.key, Default)
		}
	}
	if c := m.conflict(); c != nil {
		layer := func(key string) int { return setBy[schema().byKey[key].index] }
		key := slices.MaxFunc(c.keys, func(a, b string) int { return layer(a) - layer(b) })
		f := files[layer(key)]
		return nil, fmt.Errorf("%s: %s", f.place(strings.Split(key, ".")), c.message)
	}
	// A user's machine must not pass for the one that it extends.
	if top.tree["name"] == nil || m.Name == "" {
		m.Name = strings.TrimSuffix(filepath.Base(top.path), filepath.Ext(top.path))
	}
	if top.tree["board"] == nil && m.Board != "" {
		m.Board = "based on " + m.Board
	}
	if m.Processor == "" {
		m.Processor, err = defaultProcessor(m.Arch)
	}
	return m, err
}
