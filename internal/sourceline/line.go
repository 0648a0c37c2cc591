package sourceline

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Parse reads a place such as "blur.cl:14".
func Parse(place string) (kernel.Position, bool) {
	at := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[at+1:])
	return kernel.Position{File: place[:max(at, 0)], Line: line}, at > 0 && err == nil && line > 0
}

// SameFile reports whether two paths may name one file: one ends with the other.
func SameFile(a, b string) bool {
	clean := func(p string) string { return path.Clean("/" + strings.ReplaceAll(p, `\`, "/")) }
	a, b = clean(a), clean(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// A File is one source file, as one kernel's line table names it.
type File struct {
	kernel *kernel.Kernel
	name   string
	text   *Text // empty if the file is not at hand
	lines  []int // of each instruction; 0 for none, and -1 for a line of another file
}

// Open returns the file that a name stands for, or nil if k has no code from it.
// Without a text, it reads the one that k's module has, if any.
func Open(k *kernel.Kernel, name string, text *Text) *File {
	at := slices.IndexFunc(k.Sources, func(s kernel.Source) bool { return s.File == name })
	if at < 0 && text == nil {
		at = slices.IndexFunc(k.Sources, func(s kernel.Source) bool { return s.File != "" && SameFile(s.File, name) })
	}
	if at < 0 {
		return nil
	}
	f := &File{kernel: k, name: k.Sources[at].File, text: text, lines: make([]int, len(k.Code))}
	if text == nil {
		if f.text = Read(""); k.Module != nil && k.Module.SourceText != nil {
			f.text = Read(k.Module.SourceText(f.name))
		}
	}
	for i := range k.Code {
		if p := k.PositionAt(i); p.File == f.name {
			f.lines[i] = p.Line
		} else if !p.IsZero() {
			f.lines[i] = -1
		}
	}
	return f
}

// Has reports whether the kernel has code from some lines.
func (f *File) Has(lines Span) bool { return slices.ContainsFunc(f.lines, lines.Has) }

// Accesses lists the memory instructions of the statement on a line. It keeps to those of
// vector memory if there are any, and of those to the loads, unless stores is set.
func (f *File) Accesses(line int, stores bool) (list []int) {
	statement := Span{line, line}
	if _, at := f.text.codeOn(line); at < len(f.text.code) && f.text.keywordOn(line, "if", "else", "for", "while", "do", "switch") < 0 {
		if end := f.text.past(at, ";"); !strings.ContainsAny(f.text.code[at:end], "{}") {
			statement.Last = f.text.lineAt(end - 1)
		}
	}
	code := f.kernel.Code
	for i := range code {
		if statement.Has(f.lines[i]) && code[i].Op.Has(isa.Load|isa.Store|isa.Atomic) {
			list = append(list, i)
		}
	}
	prefer := func(wanted func(int) bool) {
		if slices.ContainsFunc(list, wanted) {
			list = slices.DeleteFunc(list, func(i int) bool { return !wanted(i) })
		}
	}
	prefer(func(i int) bool { return code[i].Space().IsVectorMemory() })
	prefer(func(i int) bool { return stores || code[i].Op.Has(isa.Load|isa.Atomic) })
	return list
}

// Region gives the run of code that some lines became. A compiler moves code across
// lines, so it is the run in which their instructions most outweigh those of the function's
// other lines. Lost counts their instructions outside it, and foreign the others inside.
func (f *File) Region(lines Span) (first, end, lost, foreign int) {
	function := f.text.Function(lines.First)
	weight := func(line int) int {
		switch {
		case lines.Has(line):
			return 2
		case function.Has(line):
			return -1
		}
		return 0 // It may come from a function that the lines call.
	}
	best, sum, start := 0, 0, 0
	for i, line := range f.lines {
		if sum <= 0 {
			sum, start = 0, i
		}
		if sum += weight(line); sum > best {
			best, first, end = sum, start, i+1
		}
	}
	k := f.kernel
	for l := range k.Loops { // A loop of these lines is held whole.
		if p := k.LoopPosition(l); p.File == f.name && lines.Has(p.Line) {
			if from, to := extent(k, l); from < end && to > first {
				first, end = min(first, from), max(end, to)
			}
		}
	}
	for i, line := range f.lines {
		if inside := first <= i && i < end; inside && weight(line) < 0 {
			foreign++
		} else if !inside && weight(line) > 0 {
			lost++
		}
	}
	return first, end, lost, foreign
}

func extent(k *kernel.Kernel, loop int) (first, end int) {
	first = len(k.Code)
	for _, b := range k.Loops[loop].Blocks {
		first, end = min(first, k.Blocks[b].First), max(end, k.Blocks[b].End)
	}
	return first, end
}
