package compile

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/amber"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/internal/textfile"
)

// The compilers never see a user's file or its name. Each file is decoded to
// plain UTF-8 and copied into the job's folder under a name of ours, and so is
// each file that it includes in quotes. No name can then pass for a flag, and
// no encoding can confuse a compiler. Lines keep their numbers, and restoreNames
// puts the user's names back into whatever a compiler prints.

//go:embed ags.hlsl
var agsHeader string

// marksHeader is a copy of include/gcnca_marks.h, which is outside this package.
//
//go:embed marks.h
var marksHeader string

// maxStagedFiles ends a chain of includes that a link loop makes endless.
const maxStagedFiles = 2000

type stagedFile struct {
	name string // in the job's folder
	path string // as the user knows it
	text string
	ours bool // a header of ours, in place of the user's
	// virtualFolder is where it lies among an Amber script's virtual files, or "" for a file on disk.
	virtualFolder string
}

// decode returns a file as UTF-8, with "\n" at the end of a line.
func decode(data []byte) string { return string(textfile.Clean(data)) }

// ReadSource reads a file that a source or a flag refers to.
func ReadSource(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > MaxSourceBytes:
		return nil, fmt.Errorf("%s: a source file may have at most %d MiB", path, MaxSourceBytes>>20)
	}
	return os.ReadFile(path)
}

// stage gives a text a place in the job's folder, without writing it.
func (j *job) stage(path, text string) string {
	name := fmt.Sprintf("gcnca-%d.src", len(j.staged))
	j.staged = append(j.staged, stagedFile{name: name, path: path, text: text})
	return name
}

func (j *job) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(j.dir, name), data, 0o600)
}

// stageWithIncludes writes a text and the files that it includes, and returns
// them all, the text first.
func (j *job) stageWithIncludes(src Source, text string) ([]stagedFile, error) {
	first := len(j.staged)
	j.stage(src.Path, text)
	j.staged[first].virtualFolder = src.virtualFolder
	names := map[headerPlace]string{}
	for i := first; i < len(j.staged); i++ {
		if len(j.staged)-first > maxStagedFiles {
			return nil, fmt.Errorf("it includes more than %d files", maxStagedFiles)
		}
		file := j.staged[i]
		lines := strings.Split(file.text, "\n")
		for n, line := range lines {
			before, header, after := cutInclude(line)
			if header == "" {
				if i == first && strings.HasPrefix(strings.TrimSpace(line), "#version") && strings.Contains(file.text, "#include") {
					// glslc takes includes in GLSL unasked, and glslang does not.
					lines[n] = fmt.Sprintf("%s\n#extension GL_GOOGLE_include_directive : enable\n#line %d", line, n+2)
				}
				continue
			}
			if name := j.stageHeader(header, file, names); name != "" {
				lines[n] = before + `"` + name + `"` + after
			}
		}
		text := strings.Join(lines, "\n") + "\n"
		if src.Kind == HLSL {
			text = respellHLSL(text)
		}
		if i > first && slices.ContainsFunc(strings.Split(sourceline.Blank(text), "\n"), isPragmaOnce) {
			text = fmt.Sprintf("#ifndef GCNCA_ONCE_%[1]d\n#define GCNCA_ONCE_%[1]d\n#line 1\n%[2]s\n#endif\n", i, text) // glslang ignores the pragma
		}
		if err := j.write(file.name, []byte(text)); err != nil {
			return nil, err
		}
	}
	return j.staged[first:], nil
}

func isPragmaOnce(line string) bool {
	return strings.Contains(line, "pragma") && strings.Join(strings.Fields(line), "") == "#pragmaonce"
}

// cutInclude splits an #include line around its header, which keeps its quotes or brackets.
func cutInclude(line string) (before, header, after string) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
	if !ok {
		return "", "", ""
	}
	rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \t"), "include")
	rest = strings.TrimLeft(rest, " \t")
	if !ok || rest == "" || rest[0] != '"' && rest[0] != '<' {
		return "", "", ""
	}
	end := strings.IndexAny(rest[1:], `">`)
	if end < 1 {
		return "", "", ""
	}
	return line[:len(line)-len(rest)], rest[:end+2], rest[end+2:]
}

func headerName(header string) string {
	return filepath.FromSlash(strings.ReplaceAll(header[1:len(header)-1], `\`, "/"))
}

// stageHeader returns the staged name of an included file. It returns "" for
// one that it cannot read: that is the compiler's to report, if its line counts.
func (j *job) stageHeader(header string, includer stagedFile, names map[headerPlace]string) string {
	name := headerName(header)
	base := strings.ToLower(filepath.Base(name))
	switch base { // AMD's own headers encode each intrinsic as atomics that only AMD's compiler undoes
	case "ags_shader_intrinsics_dx11.hlsl":
		return j.stageOurs(base, agsHeader)
	case "ags_shader_intrinsics_dx12.hlsl":
		return j.stageOurs(base, strings.ReplaceAll(agsHeader, "AmdDxExtShader", "AmdExtD3DShader"))
	}
	for _, place := range j.headerPlaces(name, header[0] == '"', includer) {
		if names[place] == "" {
			names[place] = j.stageFrom(place)
		}
		if names[place] != "" {
			return names[place]
		}
	}
	if base == "gcnca_marks.h" {
		return j.stageOurs(base, marksHeader)
	}
	return ""
}

// A headerPlace is a path on disk, or among an Amber script's virtual files.
type headerPlace struct {
	path    string
	virtual bool
}

// headerPlaces lists where to look for an included file, in order. A name in
// quotes is first sought beside the file that includes it.
func (j *job) headerPlaces(name string, quoted bool, includer stagedFile) []headerPlace {
	virtual := func(folder string) headerPlace {
		return headerPlace{amber.VirtualPath(filepath.Join(folder, name)), true}
	}
	onDisk := func(folder string) headerPlace { return headerPlace{filepath.Join(folder, name), false} }
	places := []headerPlace{virtual("")}
	switch {
	case filepath.IsAbs(name):
		return append(places, onDisk(""))
	case quoted && includer.virtualFolder != "":
		places = []headerPlace{virtual(includer.virtualFolder), virtual(""), onDisk(filepath.Join(j.scriptFolder, includer.virtualFolder))}
	case quoted:
		places = []headerPlace{onDisk(filepath.Dir(includer.path)), virtual("")}
	}
	for _, folder := range j.Includes {
		places = append(places, onDisk(folder))
	}
	return places
}

// stageFrom returns the staged name of the file at a place, or "" if there is none.
func (j *job) stageFrom(place headerPlace) string {
	if !place.virtual {
		data, err := ReadSource(place.path)
		if err != nil {
			return ""
		}
		return j.stage(place.path, decode(data))
	}
	text, ok := j.virtualFiles[place.path]
	if !ok {
		return ""
	}
	name := j.stage(place.path, text.Body)
	j.staged[len(j.staged)-1].virtualFolder = filepath.Dir(place.path)
	return name
}

func (j *job) stageOurs(path, text string) string {
	name := j.stage(path, text)
	j.staged[len(j.staged)-1].ours = true
	return name
}

// preprocessorArgs gives the macros, and the folders for includes that a macro
// names. Each value is joined to its flag, so that it stays a value.
func (j *job) preprocessorArgs(path string) ([]string, error) {
	var args []string
	for _, d := range j.Defines {
		if !strings.Contains(d, "=") {
			d += "=1" // as in C; glslang alone would leave it empty
		}
		args = append(args, "-D"+d)
	}
	for _, folder := range append([]string{filepath.Dir(path)}, j.Includes...) {
		abs, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		args = append(args, "-I"+abs)
	}
	return args, nil
}

func (j *job) userTexts(kind Kind) map[string]string {
	if kind == LLVMIR || kind == SPIRV {
		return nil
	}
	texts := map[string]string{}
	for _, f := range j.staged {
		if !f.ours && f.text != "" {
			texts[filepath.ToSlash(filepath.Clean(f.path))] = f.text
		}
	}
	return texts
}

// restoreNames replaces the names of staged files with the user's.
func (j *job) restoreNames(text string) string {
	var pairs []string
	for _, f := range j.staged {
		pairs = append(pairs, "./"+f.name, f.path, f.name, f.path)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// findWord returns the position of the first whole word, or -1.
func findWord(text, word string) int {
	for from := 0; word != ""; {
		n := strings.Index(text[from:], word)
		if n < 0 {
			break
		}
		at := from + n
		from = at + len(word)
		if (at == 0 || !isWordByte(text[at-1])) && (from == len(text) || !isWordByte(text[from])) {
			return at
		}
	}
	return -1
}

// placeOf returns "file:line" for the first use of a word in the user's files, or "".
func placeOf(files []stagedFile, word string) string {
	for _, f := range files {
		if at := findWord(sourceline.Blank(f.text), word); at >= 0 && !f.ours {
			return fmt.Sprintf("%s:%d", f.path, 1+strings.Count(f.text[:at], "\n"))
		}
	}
	return ""
}

// Comments returns the C comments of a source file, each on its own lines, with
// the code around them blanked.
func Comments(data []byte) []byte {
	text := decode(data)
	comments := []byte(text)
	for i, c := range []byte(sourceline.Blank(text)) {
		if c != ' ' && c != '\n' {
			comments[i] = ' '
		}
	}
	return comments
}
