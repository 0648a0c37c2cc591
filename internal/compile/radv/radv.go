// Package radv compiles SPIR-V with Mesa's Vulkan driver on its null device.
//
// The driver crashes on some valid shaders, so it is only ever loaded in a child
// process: this same program, which Serve takes over when it finds the variable
// that Environ sets. The child reads a Request from its standard input and
// writes a Reply to a file, since the driver may print what it likes.
//
// Vulkan has no call that returns machine code, only one for a disassembly. From
// gfx8 on the driver makes that with LLVM, and prints each instruction's words. On
// gfx6 and gfx7 it does so by running the program "clrxdisasm" on the raw code,
// and printing each line of its output beside the words that the line covers. So
// the child's PATH holds this program a third time, under that name. It claims
// that each dword is an instruction, and the words come back.
package radv

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/kernel"
)

// The names of two files in the child's working folder.
const (
	Disassembler = "clrxdisasm" // a link to this program, which the parent makes
	ReplyFile    = "reply.json"
)

const childVariable = "GCNCA_RADV_CHILD"

// A Request is one pipeline: a compute shader, or graphics stages in
// their order. One with no stages only asks for the driver's version.
type Request struct {
	Library   string
	Chip      string
	Stages    []Stage
	Layout    spirv.Layout
	Inputs    []spirv.Slot // of the vertex shader
	Targets   []spirv.Slot // the fragment shader's outputs
	Primitive Primitive
	Debug     string // the value of RADV_DEBUG
}

// A Primitive is what a pipeline draws. The zero Primitive is a triangle.
type Primitive struct {
	Patch    bool
	Vertices int // of a patch; or else 1 to 3, or 4 or 6 with those adjacent
}

// A Stage is one shader of a pipeline.
type Stage struct {
	Stage kernel.Stage
	Entry string
	SPIRV []byte
}

// A Reply is the driver's answer.
type Reply struct {
	Error       string
	Version     string // Mesa's
	Executables []Executable
	Bindings    []PlacedBinding // the request's, by set and binding
	Log         string          `json:"-"` // what the driver printed
}

// An Executable is one compiled stage.
type Executable struct {
	Stage      kernel.Stage
	Stages     []kernel.Stage // all that it runs, of which Stage is the last: gfx9 merges some
	Statistics []Statistic
	Assembly   string
	NIR        string // the shader as the driver hands it to its compiler
	IR         string // the compiler's, before it schedules
}

// A Statistic is one of the driver's figures.
type Statistic struct {
	Name  string
	Value uint64
}

// Statistic returns the figure of that name.
func (e *Executable) Statistic(name string) (value int, ok bool) {
	for _, s := range e.Statistics {
		if s.Name == name {
			return int(s.Value), true
		}
	}
	return 0, false
}

// Words returns the code, and the constant data that follows it in memory.
func (e *Executable) Words() (code, data []uint32, err error) {
	into, lastStart := &code, 0
	for line := range strings.Lines(e.Assembly) {
		var hex string
		if repeats := repeatsIn(line); repeats > 0 {
			last := code[lastStart:]
			code = append(code, slices.Repeat(last, repeats)...)
			continue
		}
		switch {
		case strings.Contains(line, "/* constant data */"):
			into = &data
		case into == &data:
			_, hex, _ = strings.Cut(line, "]")
		default:
			_, hex, _ = strings.Cut(line, ";")
			lastStart = len(code)
		}
		for field := range strings.FieldsSeq(hex) {
			word, err := strconv.ParseUint(field, 16, 32)
			if err != nil {
				return nil, nil, fmt.Errorf("cannot read this line of the driver's disassembly: %q", line)
			}
			*into = append(*into, uint32(word))
		}
	}
	if size, _ := e.Statistic("Code size"); size != 4*len(code) || size == 0 {
		return nil, nil, fmt.Errorf("the driver counts %d bytes of code, but shows %d", size, 4*len(code))
	}
	return code, data, nil
}

// repeatsIn reads the line that stands for copies of the instruction before it, and is 0 for any other.
func repeatsIn(line string) (repeats int) {
	_, _ = fmt.Sscanf(line, " (then repeated %d times)", &repeats)
	return repeats
}

// Environ returns the child's environment. Mesa's own variables are left out,
// as they change the code. Mesa 26 has no null device; there shim names the
// library that imitates a kernel driver.
func Environ(chip, shim string) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return slices.ContainsFunc([]string{"RADV_", "ACO_", "NIR_", "MESA_", "AMD_", "AMDGPU_", "VK_"},
			func(prefix string) bool { return strings.HasPrefix(v, prefix) })
	})
	env = append(env, childVariable+"=1", "PATH=.", "MESA_SHADER_CACHE_DISABLE=true", "GOTRACEBACK=single")
	if shim != "" {
		return append(env, "LD_PRELOAD="+shim, "AMDGPU_GPU_ID="+chip)
	}
	return append(env, "RADV_FORCE_FAMILY="+chip)
}

// FindManifest returns the path of RADV's manifest, or "".
func FindManifest() string {
	arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	dirs := slices.Concat(filepath.SplitList(os.Getenv("XDG_DATA_DIRS")), []string{"/etc", "/usr/local/share", "/usr/share", "/run/opengl-driver/share"})
	for _, dir := range dirs {
		for _, name := range []string{"radeon_icd." + arch + ".json", "radeon_icd.json"} {
			path := filepath.Join(dir, "vulkan", "icd.d", name)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				return path
			}
		}
	}
	return ""
}

// Library returns the driver that a manifest names. A path that is not a
// manifest's is taken for the driver itself.
func Library(manifest string) (string, error) {
	if filepath.Ext(manifest) != ".json" {
		return manifest, nil
	}
	data, err := os.ReadFile(manifest)
	if err != nil {
		return "", err
	}
	var m struct {
		ICD struct {
			Path string `json:"library_path"`
		}
	}
	if json.Unmarshal(data, &m) != nil || m.ICD.Path == "" {
		return "", fmt.Errorf("%s is not the manifest of a Vulkan driver", manifest)
	}
	if strings.Contains(m.ICD.Path, "/") && !filepath.IsAbs(m.ICD.Path) {
		return filepath.Join(filepath.Dir(manifest), m.ICD.Path), nil
	}
	return m.ICD.Path, nil
}

// FindShim returns the path of Mesa's imitation of the amdgpu kernel driver, or "".
func FindShim(library string) string {
	const name = "libamdgpu_noop_drm_shim.so"
	for _, pattern := range []string{filepath.Join(filepath.Dir(library), name), "/usr/lib/*-linux-gnu/" + name, "/usr/lib*/" + name} {
		if paths, _ := filepath.Glob(pattern); paths != nil && filepath.IsAbs(paths[0]) {
			return paths[0]
		}
	}
	return ""
}

// Serve returns at once, unless this process is one of the two children. Then
// it does that child's work and exits.
func Serve() {
	if os.Getenv(childVariable) == "" {
		return
	}
	serve := serveDriver
	if filepath.Base(os.Args[0]) == Disassembler {
		serve = serveDisassembler
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serveDriver() error {
	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	reply, err := compile(&request)
	if err != nil {
		reply = Reply{Error: err.Error()}
	}
	data, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return os.WriteFile(ReplyFile, data, 0o600)
}

// serveDisassembler answers "--version" and "--gpuType=CHIP -r FILE".
func serveDisassembler() error {
	at := slices.Index(os.Args, "-r")
	if at < 0 || at+1 == len(os.Args) {
		return nil
	}
	path := os.Args[at+1]
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// Mesa 22 makes this file in /tmp, whatever TMPDIR says, and never removes it.
	if err := os.Remove(path); err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for offset := int64(0); offset < info.Size(); offset += 4 {
		fmt.Fprintf(out, "/*%012x*/ word\n", offset)
	}
	return out.Flush()
}

// CodeFiles returns the files of raw code that a running child has made for the
// disassembler. If the child is killed before that program starts, they stay.
func CodeFiles(pid int) []string {
	open := func(pid int) (paths []string) {
		links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, link := range links {
			path, _ := os.Readlink(link)
			if ok, _ := filepath.Match("/tmp/file??????", path); ok {
				paths = append(paths, path)
			}
		}
		return paths
	}
	inherited := open(os.Getpid())
	return slices.DeleteFunc(open(pid), func(path string) bool { return slices.Contains(inherited, path) })
}
