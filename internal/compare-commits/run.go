package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// outFolder is where a case's commands write files. Each case finds it empty.
const outFolder = "out"

// An output is one thing that a case left: a stream, an exit status or a file.
type output struct {
	Name string
	Data []byte
}

func (w *workspace) run(ctx context.Context, p *program, c testCase) ([]output, error) {
	out := filepath.Join(w.dir, outFolder)
	if err := os.Mkdir(out, 0o755); err != nil {
		return nil, err
	}
	var stdout, stderr, statuses bytes.Buffer
	for _, args := range c.commands {
		command := exec.CommandContext(ctx, p.path, args...)
		command.Dir, command.Stdout, command.Stderr = w.dir, &stdout, &stderr
		err := command.Run()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// A run that a signal ended is no result, and must not reach the cache.
		state := command.ProcessState
		if state == nil || !state.Exited() {
			return nil, err
		}
		fmt.Fprintln(&statuses, state.ExitCode())
		p.cpu += state.UserTime() + state.SystemTime()
	}
	files, err := readFiles(out)
	outputs := []output{{"exit status", statuses.Bytes()}, {"standard error", stderr.Bytes()}, {"standard output", stdout.Bytes()}}
	return append(outputs, files...), errors.Join(err, os.RemoveAll(out))
}

// runCached runs a case only if this program has not yet run it on the same inputs.
func (w *workspace) runCached(ctx context.Context, p *program, c testCase) ([]output, error) {
	key := sha256.New()
	// These variables choose the compilers.
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		if strings.HasPrefix(variable, "GCNCA_") && !strings.HasPrefix(variable, "GCNCA_SHARED=") {
			fmt.Fprintln(key, variable)
		}
	}
	for _, args := range c.commands {
		for _, arg := range args {
			digest, err := w.inputDigest(arg)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(key, "%q %s ", arg, digest)
		}
		fmt.Fprintln(key)
	}
	path := filepath.Join(w.cache, p.digest, fmt.Sprintf("%x.gz", key.Sum(nil)[:16]))
	if outputs, err := readOutputs(path); !errors.Is(err, fs.ErrNotExist) {
		return outputs, err
	}
	outputs, err := w.run(ctx, p, c)
	if err != nil {
		return nil, err
	}
	return outputs, writeOutputs(path, outputs)
}

func readOutputs(path string) (outputs []output, err error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = gob.NewDecoder(r).Decode(&outputs)
	}
	return outputs, err
}

// writeOutputs renames a whole file into place, since comparisons may share the cache.
func writeOutputs(path string, outputs []output) error {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // its only error is an unknown level
	draft := fmt.Sprint(path, ".", os.Getpid())
	err := errors.Join(gob.NewEncoder(w).Encode(outputs), w.Close(),
		os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(draft, packed.Bytes(), 0o644))
	if err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// readFiles returns the files at any depth below a folder, in the order of their names.
func readFiles(folder string) (files []output, err error) {
	tree := os.DirFS(folder)
	err = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		files = append(files, output{"file " + path, data})
		return err
	})
	return files, err
}
