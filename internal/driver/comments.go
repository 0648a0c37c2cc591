package driver

// The GCNCA comments of source files become hints and marks of the code that their lines became.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// sourceFiles finds the files that a module's line tables name.
type sourceFiles struct {
	module *kernel.Module
	// compiled has the texts that were just compiled, and is nil for a file that was built before.
	compiled map[string]string
	read     sync.Map
}

// pathOf looks beside the built file, and then where the compiler would have looked from here.
func (s *sourceFiles) pathOf(name string) (path string, info os.FileInfo) {
	folder := filepath.Dir(s.module.File)
	paths := []string{filepath.Join(folder, name), name, filepath.Join(folder, filepath.Base(name))}
	if s.compiled != nil {
		paths = paths[1:2]
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, info
		}
	}
	return "", nil
}

func (s *sourceFiles) text(name string) string {
	if text, ok := s.compiled[name]; ok {
		return text
	}
	if text, ok := s.read.Load(name); ok {
		return text.(string)
	}
	path, _ := s.pathOf(name)
	data, _ := compile.ReadSource(path) // The code can do without it.
	text := string(textfile.Clean(data))
	s.read.Store(name, text)
	return text
}

// names lists the files in a language like C.
func (s *sourceFiles) names() []string {
	found := map[string]bool{}
	for name := range s.compiled {
		found[name] = true
	}
	for _, k := range s.module.Kernels {
		for _, source := range k.Sources {
			found[source.File] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool {
		return name == "" || slices.Contains([]string{".s", ".asm", ".inc", ".py", ".ll", ".mlir"}, strings.ToLower(filepath.Ext(name)))
	})
}

// isStale reports whether a file was saved after the code was built, so that its lines may have moved.
func (s *sourceFiles) isStale(name string) bool {
	_, source := s.pathOf(name)
	built, err := os.Stat(s.module.File)
	return s.compiled == nil && source != nil && err == nil && source.ModTime().After(built.ModTime().Add(time.Second))
}

// readSourceComments gives a module its source files, and makes their comments take effect.
// Compiled has the texts that it was just compiled from, if it was.
func readSourceComments(module *kernel.Module, compiled map[string]string) error {
	// The lines of expanded code are those of assembly, whose comments the loader has read.
	if len(module.Origins) > 0 || module.SourceText != nil {
		return nil
	}
	files := &sourceFiles{module: module, compiled: compiled}
	module.SourceText = files.text
	for _, name := range files.names() {
		if !sourceline.MayHaveComments(files.text(name)) {
			continue
		}
		r := &commentReader{module: module, name: name, text: sourceline.Read(files.text(name)), whole: compiled != nil}
		comments := r.text.Comments()
		if len(comments) > 0 && files.isStale(name) {
			r.warn(diag.SourcePlace, comments[0].Line,
				"this file is newer than "+module.File+", so its comments may land on the wrong code; build it again")
		}
		if err := r.apply(comments); err != nil {
			return err
		}
	}
	return nil
}

// A commentReader applies the comments of one file.
type commentReader struct {
	module *kernel.Module
	name   string
	text   *sourceline.Text
	whole  bool // the module has all the code that the file became
	files  []kernelFile
	open   []sourceline.Comment // the marks that have begun
}

type kernelFile struct {
	*sourceline.File
	kernel *kernel.Kernel
}

func (r *commentReader) apply(comments []sourceline.Comment) error {
	for _, k := range r.module.Kernels {
		if f := sourceline.Open(k, r.name, r.text); f != nil {
			r.files = append(r.files, kernelFile{f, k})
		}
	}
	for _, c := range comments {
		var err error
		switch kind := kernel.HintKind(c.Word); {
		case c.Word == "BEGIN":
			r.open = append(r.open, c)
		case c.Word == "END":
			err = r.closeMark(c)
		case kind == kernel.TripsHint || kind == kernel.BranchHint || kind == kernel.LoadHint:
			err = r.hint(kind, c)
		default:
			r.warn(diag.UnusedComment, c.Line,
				"GCNCA-"+c.Word+" is not known; the markers are GCNCA-BEGIN, GCNCA-END, GCNCA-TRIPS, GCNCA-BRANCH and GCNCA-LOAD")
		}
		if err != nil {
			return &kernel.Error{File: r.name, Line: c.Line, Cause: fmt.Sprintf("GCNCA-%s: %v", c.Word, err)}
		}
	}
	for _, c := range r.open {
		r.warn(diag.OpenMark, c.Line, "this region is never closed, so it runs to the end of its function")
		r.mark(c, r.text.Function(c.Line).Last)
	}
	for _, f := range r.files {
		slices.SortStableFunc(f.kernel.Hints, func(a, b kernel.Hint) int { return a.Index - b.Index })
		slices.SortStableFunc(f.kernel.Marks, func(a, b kernel.Mark) int { return a.First - b.First })
	}
	return nil
}

func (r *commentReader) hint(kind kernel.HintKind, c sourceline.Comment) error {
	value := strings.Fields(c.Value + " ?")[0]
	if c.Value == "" {
		return errors.New("it needs a value")
	}
	matched := false
	add := func(k *kernel.Kernel, index int, value string) {
		k.Hints, matched = append(k.Hints, kernel.Hint{Kind: kind, Value: value, Index: index, Line: int(k.Code[index].Line)}), true
	}
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	var cause string
	switch kind {
	case kernel.TripsHint:
		trips, err := analysis.ParseTrips(value)
		if err != nil {
			return err
		}
		for _, f := range r.files {
			loops, remark := f.Trips(c.Target, trips)
			for _, l := range loops {
				add(f.kernel, f.kernel.Blocks[f.kernel.Loops[l.Loop].Header].First, number(l.Trips))
			}
			if remark != nil {
				f.kernel.Diagnostics = append(f.kernel.Diagnostics, *remark)
			}
		}
		cause = "no loop; the compiler may have unrolled it fully"
	case kernel.BranchHint:
		odds, err := analysis.ParseBranch(value)
		if err != nil {
			return err
		}
		for _, f := range r.files {
			for _, branch := range f.Branches(c.Target, odds) {
				add(f.kernel, branch.Index, number(branch.Odds))
			}
		}
		cause = "no branch; a short if runs both sides, whatever its condition"
	case kernel.LoadHint:
		load, err := analysis.ParseLoad(value)
		if err != nil {
			return err
		}
		for _, f := range r.files {
			for _, index := range f.Accesses(c.Target, load.TexelBytes > 0) {
				add(f.kernel, index, value)
			}
		}
		cause = "no memory instruction; one in a called function has that function's line"
	}
	if !matched {
		r.unused(c, fmt.Sprintf("line %d became %s", c.Target, cause))
	}
	return nil
}

func (r *commentReader) closeMark(end sourceline.Comment) error {
	for i, begin := range slices.Backward(r.open) {
		if end.Value == "" || end.Value == begin.Value {
			r.open = slices.Delete(r.open, i, i+1)
			r.mark(begin, end.Line)
			return nil
		}
	}
	return errors.New("it matches no open region")
}

func (r *commentReader) mark(begin sourceline.Comment, last int) {
	matched := false
	for _, f := range r.files {
		first, end, lost, foreign := f.Region(sourceline.Span{First: begin.Line, Last: last})
		if first == end {
			continue
		}
		k, name := f.kernel, freeName(f.kernel, begin.Value)
		k.Marks, matched = append(k.Marks, kernel.Mark{Name: name, First: first, End: end}), true
		if lost+foreign > 0 {
			k.Diagnostics = append(k.Diagnostics, r.remark(kernel.SeverityNote, diag.SourcePlace, begin.Line, fmt.Sprintf(
				"the compiler moved %s out of the region %s, and %d into it", words.Count(lost, "instruction"), name, foreign)))
		}
	}
	if !matched {
		r.unused(begin, "the region's lines became no code")
	}
}

// freeName names a region as the loader would.
func freeName(k *kernel.Kernel, stated string) string {
	for n := 1; ; n++ {
		name := cmp.Or(stated, "mark"+strconv.Itoa(n))
		if stated != "" && n > 1 {
			name += "#" + strconv.Itoa(n)
		}
		if !slices.ContainsFunc(k.Marks, func(m kernel.Mark) bool { return m.Name == name }) {
			return name
		}
	}
}

// unused warns of a comment that has no effect, unless its function's code may be elsewhere.
func (r *commentReader) unused(c sourceline.Comment, cause string) {
	function := r.text.Function(c.Line)
	if !r.whole && !slices.ContainsFunc(r.files, func(f kernelFile) bool { return f.Has(function) }) {
		return
	}
	if !slices.ContainsFunc(r.module.Kernels, func(k *kernel.Kernel) bool { return len(k.Sources) > 0 }) {
		cause = "the compiler gives no source lines; use a flag with a loop's label, a resource's name or a line of the listing that --isa saves"
	}
	r.warn(diag.UnusedComment, c.Line, "GCNCA-"+c.Word+" has no effect, since "+cause)
}

func (r *commentReader) warn(code diag.Code, line int, message string) {
	r.module.Diagnostics = append(r.module.Diagnostics, r.remark(kernel.SeverityWarning, code, line, message))
}

func (r *commentReader) remark(severity kernel.Severity, code diag.Code, line int, message string) kernel.Diagnostic {
	return kernel.Diagnostic{Severity: severity, Code: code.String(), Message: message, Source: kernel.Position{File: r.name, Line: line}}
}
