package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/internal/compile/radv"
)

// A Tool is an outside program or library.
type Tool string

// The tools.
const (
	Clang    Tool = "clang"
	Libclc   Tool = "libclc"
	LLC      Tool = "llc"
	LLVMDis  Tool = "llvm-dis"
	Glslang  Tool = "glslang"
	SPIRVAs  Tool = "spirv-as"
	SPIRVVal Tool = "spirv-val"
	RADV     Tool = "radv"
)

type toolRow struct {
	tool     Tool
	programs []string // its names on the PATH; none for a library
	pkg      string   // Debian's package
	use      string
}

var toolTable = []toolRow{
	{Clang, []string{"clang"}, "clang-19", "OpenCL C"},
	{Libclc, nil, "libclc-19", "OpenCL C"},
	{LLC, []string{"llc"}, "llvm-19", "LLVM IR"},
	{LLVMDis, []string{"llvm-dis"}, "llvm-19", "LLVM bitcode"},
	{Glslang, []string{"glslangValidator", "glslang"}, "glslang-tools", "HLSL, GLSL"},
	{SPIRVAs, []string{"spirv-as"}, "spirv-tools", "SPIR-V assembly"},
	{SPIRVVal, []string{"spirv-val"}, "spirv-tools", "all shaders"},
	{RADV, nil, "mesa-vulkan-drivers", "all shaders"},
}

func (t Tool) row() toolRow {
	return toolTable[slices.IndexFunc(toolTable, func(r toolRow) bool { return r.tool == t })]
}

// Variable is the environment variable that overrides the search for the tool.
func (t Tool) Variable() string {
	return "GCNCA_" + strings.ToUpper(strings.ReplaceAll(string(t), "-", "_"))
}

// Overrides give the paths of tools. They win over the environment.
type Overrides map[Tool]string

// ParseOverrides reads the values of --tool, each NAME=PATH.
func ParseOverrides(values []string) (Overrides, error) {
	overrides := Overrides{}
	for _, value := range values {
		name, path, _ := strings.Cut(value, "=")
		var names []string
		for _, row := range toolTable {
			names = append(names, string(row.tool))
		}
		if path == "" || !slices.Contains(names, name) {
			return nil, fmt.Errorf("--tool %q: write NAME=PATH, where NAME is one of %s", value, strings.Join(names, ", "))
		}
		overrides[Tool(name)] = path
	}
	return overrides, nil
}

// A MissingError lists the tools that a source needs and the machine lacks.
type MissingError struct{ Tools []Tool }

func (e *MissingError) Error() string {
	var names, packages []string
	for _, t := range e.Tools {
		names = append(names, string(t))
		if pkg := t.row().pkg; !slices.Contains(packages, pkg) {
			packages = append(packages, pkg)
		}
	}
	return fmt.Sprintf("cannot compile without %s\nOn Debian or Ubuntu: apt install %s\n"+
		"Or give a path with --tool %s=PATH. `gcnca doctor` lists what is installed.",
		strings.Join(names, ", "), strings.Join(packages, " "), e.Tools[0])
}

// need finds tools before any of them runs, so that one message names all that are missing.
func (j *job) need(tools ...Tool) error {
	var missing []Tool
	for _, t := range tools {
		if j.tools[t] != "" || slices.Contains(missing, t) {
			continue
		}
		path, err := j.find(t)
		if err != nil {
			return err
		}
		if j.tools[t] = path; path == "" {
			missing = append(missing, t)
		}
	}
	if missing != nil {
		return &MissingError{missing}
	}
	return nil
}

// find returns a tool's absolute path, or "" if it is not installed.
func (j *job) find(t Tool) (string, error) {
	if t == RADV && !radv.Built {
		return "", errors.New("this build of gcnca cannot load Mesa's driver, which compiles shaders: " +
			"that takes 64-bit Linux and a build without the tag \"static\"")
	}
	path, origin := j.Tools[t], "--tool "+string(t)
	if path == "" {
		path, origin = os.Getenv(t.Variable()), t.Variable()
	}
	programs := t.row().programs
	var err error
	switch {
	case path == "" && t == Libclc:
		return j.findLibclc(), nil
	case path == "" && t == RADV:
		return radv.FindManifest(), nil
	case path == "":
		return findProgram(programs), nil
	case programs != nil:
		path, err = exec.LookPath(path)
	default:
		var info os.FileInfo
		if info, err = os.Stat(path); err == nil && t == Libclc && info.IsDir() {
			path = filepath.Join(path, j.libclcName())
			_, err = os.Stat(path)
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", origin, err)
	}
	return filepath.Abs(path)
}

// findProgram searches the PATH in order. Within one folder the highest
// versioned name, such as clang-19, wins over the plain one, which is often older.
func findProgram(names []string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		entries, _ := os.ReadDir(dir) // an unreadable folder may still hold the plain name
		for _, name := range names {
			best, _ := exec.LookPath(filepath.Join(dir, name))
			highest := 0
			for _, entry := range entries {
				suffix, ok := strings.CutPrefix(entry.Name(), name)
				if !ok {
					continue
				}
				if runtime.GOOS == "windows" {
					suffix = strings.TrimSuffix(suffix, ".exe")
				}
				if version, err := strconv.Atoi(strings.TrimPrefix(suffix, "-")); err == nil && version > highest {
					if path, err := exec.LookPath(filepath.Join(dir, entry.Name())); err == nil {
						best, highest = path, version
					}
				}
			}
			if best != "" {
				return best
			}
		}
	}
	return ""
}

func (j *job) libclcName() string { return j.Chip + "-" + mesaTriple + ".bc" }

func (j *job) findLibclc() string {
	prefixes := []string{"/usr", "/usr/local", "/opt/homebrew"}
	if clang := j.tools[Clang]; clang != "" {
		prefixes = slices.Insert(prefixes, 0, filepath.Dir(filepath.Dir(clang)))
	}
	for _, prefix := range prefixes {
		for _, dir := range []string{"lib", "share", "lib64"} {
			path := filepath.Join(prefix, dir, "clc", j.libclcName())
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// versions remembers each program's version, for runs over many files.
var versions sync.Map

// version returns the first dotted number that a program prints for --version.
func (j *job) version(t Tool) (string, error) {
	path := j.tools[t]
	if v, ok := versions.Load(path); ok {
		return v.(string), nil
	}
	result, err := j.execute(string(t), j.command(path, "--version"))
	if err != nil {
		return "", err
	}
	version := ""
	for word := range strings.FieldsFuncSeq(result.stdout+" "+result.stderr, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		if word = strings.Trim(word, "."); strings.Contains(word, ".") {
			version = word
			break
		}
	}
	versions.Store(path, version)
	return version, nil
}

// A Status says whether one tool is there and works.
type Status struct {
	Tool    Tool   `json:"tool"`
	Use     string `json:"needed_for"`
	Package string `json:"package"` // Debian's
	Path    string `json:"path"`    // "" if it was not found
	Version string `json:"version"`
	Problem string `json:"problem,omitempty"` // why it does not work
}

// Doctor looks for every tool, and starts those that it finds.
func Doctor(ctx context.Context, opts Options) (report []Status, err error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "gcnca-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	j := &job{Options: opts, ctx: ctx, dir: dir, tools: map[Tool]string{}}
	for _, row := range toolTable {
		status := Status{Tool: row.tool, Use: row.use, Package: row.pkg}
		var problem error
		status.Path, problem = j.find(row.tool)
		j.tools[row.tool] = status.Path
		switch {
		case status.Path == "":
		case row.tool == RADV:
			var reply *radv.Reply
			if reply, problem = j.callDriver(radv.Request{}); problem == nil {
				status.Version = reply.Version
			}
		case row.programs != nil:
			status.Version, problem = j.version(row.tool)
		}
		if problem != nil {
			status.Problem = problem.Error()
		}
		report = append(report, status)
	}
	return report, ctx.Err()
}
