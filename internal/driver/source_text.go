package driver

// The text of the source files that a result's lines name, for reports to quote.

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/machines"
)

// The limits of what is quoted: the size of a file, and the files of one input.
const maxQuotedBytes, maxQuotedFiles = 4 << 20, 64

// analyzeWithSourceText spares the analyses that list no rows, as when a comparison swaps causes.
func (in *Input) analyzeWithSourceText(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
	result, err := in.Analyze(ctx, m, opts)
	if err == nil && opts.Detail&analysis.WithRows != 0 {
		addSourceText(in, result)
	}
	return result, err
}

func addSourceText(in *Input, result *analysis.Result) {
	read := map[string][]string{}
	for _, k := range result.Kernels {
		for _, line := range k.SourceLines {
			text, tried := read[line.File]
			if !tried && len(read) < maxQuotedFiles {
				text = in.readSource(line.File)
				read[line.File] = text
			}
			if k.SourceText == nil {
				k.SourceText = map[string][]string{}
			}
			k.SourceText[line.File] = text
		}
		for _, line := range k.SourceLines {
			if lines := len(k.SourceText[line.File]); lines == 0 || line.Line > lines { // it is not the file that was compiled
				delete(k.SourceText, line.File)
			}
		}
	}
}

// readSource finds a file as the compiler named it, or else beside the input. A listing may
// name any file, and reports get passed on, so only files named as source are read.
func (in *Input) readSource(name string) []string {
	if name != in.Module.File && !namedAsSource(name) {
		return nil
	}
	folder := filepath.Dir(in.Module.File)
	paths := []string{filepath.Join(folder, name), name, filepath.Join(folder, filepath.Base(name))}
	if in.Compiled != nil || name == in.Module.File {
		paths = []string{name}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if data, err := textfile.ReadFile(path, maxQuotedBytes); err == nil && !compile.IsBinary(data) {
			return strings.Split(strings.TrimSuffix(string(textfile.Clean(data)), "\n"), "\n")
		}
	}
	return nil
}

func namedAsSource(name string) bool {
	return compile.KindOfName(name) != "" || compile.MayBeHIP(name) || slices.Contains(
		[]string{".c", ".h", ".hh", ".hpp", ".cuh", ".clh", ".inc", ".inl", ".hlsli", ".fxh", ".glsli", ".py", ".s", ".asm"}, strings.ToLower(filepath.Ext(name)))
}
