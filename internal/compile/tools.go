package compile

import (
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
	Clang  Tool = "clang"
	Libclc Tool = "libclc"
	HIPCC  Tool = "hipcc"
	// HIPRoot is the folder that holds include/hip, and DeviceLibs the one with ROCm's bitcode.
	HIPRoot    Tool = "hip-root"
	DeviceLibs Tool = "device-libs"
	LLC        Tool = "llc"
	LLVMDis    Tool = "llvm-dis"
	Glslang    Tool = "glslang"
	DXC        Tool = "dxc"
	SPIRVAs    Tool = "spirv-as"
	SPIRVVal   Tool = "spirv-val"
	RADV       Tool = "radv"
)

type toolRow struct {
	tool     Tool
	programs []string // its names on the PATH; none for a library
	pkg      string   // Debian's package
	use      string
}

var toolTable = []toolRow{
	{Clang, []string{"clang"}, "clang-19", "OpenCL C, HIP"},
	{Libclc, nil, "libclc-19", "OpenCL C"},
	{HIPCC, []string{"hipcc"}, "hipcc", "HIP, in place of clang"},
	{HIPRoot, nil, "libamdhip64-dev", "HIP with clang"},
	{DeviceLibs, nil, "rocm-device-libs", "HIP with clang"},
	{LLC, []string{"llc"}, "llvm-19", "LLVM IR"},
	{LLVMDis, []string{"llvm-dis"}, "llvm-19", "LLVM bitcode"},
	{Glslang, []string{"glslangValidator", "glslang"}, "glslang-tools", "HLSL, GLSL"},
	{DXC, []string{"dxc"}, "", "HLSL, in place of glslang"},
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
	paths, err := j.candidates(t)
	if len(paths) == 0 {
		return "", err
	}
	return paths[0], nil
}

// candidates returns the absolute paths at which a tool is installed, best first.
// A path that the user chose is the only candidate.
func (j *job) candidates(t Tool) ([]string, error) {
	if t == RADV && !radv.Built {
		return nil, errors.New("this build of gcnca cannot load Mesa's driver, which compiles shaders: " +
			"that takes 64-bit Linux and a build without the tag \"static\"")
	}
	path, origin := j.chosen(t)
	programs := t.row().programs
	var err error
	switch {
	case path == "" && t == Libclc:
		return j.findLibclc(), nil
	case path == "" && t == HIPCC:
		return findHIPCC(), nil
	case path == "" && rocmFolders[t].mark != "":
		return rocmFolders[t].find(), nil
	case path == "" && t == RADV:
		return slices.DeleteFunc([]string{radv.FindManifest()}, func(manifest string) bool { return manifest == "" }), nil
	case path == "":
		return findPrograms(programs), nil
	case programs != nil:
		path, err = exec.LookPath(path)
	case rocmFolders[t].mark != "":
		_, err = os.Stat(filepath.Join(path, rocmFolders[t].mark))
	default:
		var info os.FileInfo
		if info, err = os.Stat(path); err == nil && t == Libclc && info.IsDir() {
			copies := j.libclcIn(path)
			if copies == nil {
				return nil, fmt.Errorf("%s: %s holds no libclc for %s", origin, path, j.Chip)
			}
			path = copies[0]
		}
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return []string{path}, nil
}

// chosen returns the path that the user gave for a tool, or "", and where that was.
func (j *job) chosen(t Tool) (path, origin string) {
	if path := j.Tools[t]; path != "" {
		return path, "--tool " + string(t)
	}
	return os.Getenv(t.Variable()), t.Variable()
}

// findPrograms searches the PATH in order. Within one folder the versioned names,
// such as clang-19, come highest first and before the plain one, which is often older.
func findPrograms(names []string) []string {
	var paths []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		entries, _ := os.ReadDir(dir) // an unreadable folder may still hold the plain name
		for _, name := range names {
			for _, file := range append(versionedNames(entries, name), name) {
				if path, err := exec.LookPath(filepath.Join(dir, file)); err == nil {
					paths = append(paths, path)
				}
			}
		}
	}
	return distinctFiles(paths)
}

// versionedNames returns the entries that are called name-N or nameN, highest N first.
func versionedNames(entries []os.DirEntry, name string) []string {
	number := func(file string) int {
		suffix, ok := strings.CutPrefix(file, name)
		if !ok {
			return 0
		}
		if runtime.GOOS == "windows" {
			suffix = strings.TrimSuffix(suffix, ".exe")
		}
		n, _ := strconv.Atoi(strings.TrimPrefix(suffix, "-"))
		return n
	}
	var files []string
	for _, entry := range entries {
		if number(entry.Name()) > 0 {
			files = append(files, entry.Name())
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return number(b) - number(a) })
	return files
}

// distinctFiles keeps the first path to each file that exists.
func distinctFiles(paths []string) (distinct []string) {
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			distinct, seen = append(distinct, path), append(seen, info)
		}
	}
	return distinct
}

// answers remembers what each program has said about itself, for runs over many files.
var answers sync.Map

// ask runs a program with flags that only print a fact, such as --version.
func (j *job) ask(t Tool, path string, flags ...string) (result, error) {
	question := path + "\x00" + strings.Join(flags, "\x00")
	if answer, ok := answers.Load(question); ok {
		return answer.(result), nil
	}
	answer, err := j.execute(string(t), j.command(path, flags...))
	if err == nil {
		answers.Store(question, answer)
	}
	return answer, err
}

// version returns the first dotted number that a program prints for --version.
func (j *job) version(t Tool, path string) (string, error) {
	answer, err := j.ask(t, path, "--version")
	if err != nil {
		return "", err
	}
	for word := range strings.FieldsFuncSeq(answer.bothStreams(), func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		if word = strings.Trim(word, "."); strings.Contains(word, ".") {
			return word, nil
		}
	}
	return "", nil
}

// release returns a program's major version, or 0 if it tells none.
func (j *job) release(t Tool, path string) int {
	version, _ := j.version(t, path) // a wrapper need not know --version
	return majorOf(version)
}

// majorOf returns 19 for "19.1.7", and 0 for what is no version.
func majorOf(version string) int {
	digits, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(digits)
	return major
}
