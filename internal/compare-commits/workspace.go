package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A workspace is the folder in which both versions run. It links to the inputs under
// fixed names, so that the paths in a cached result are the same from any checkout.
type workspace struct {
	dir, cache string
	digests    map[string]string // of folders, by their paths in dir
}

// A program is one built version of gcnca.
type program struct {
	path, digest string
	cpu          time.Duration
}

func newWorkspace(ctx context.Context, cache string) (*workspace, error) {
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	listings, err := benchListings(ctx, cache)
	if err != nil {
		return nil, err
	}
	links := map[string]string{"testdata": "testdata", "refused": "internal/compare-commits/testdata", "bench": listings}
	shared := filepath.Join(cmp.Or(os.Getenv("GCNCA_SHARED"), "../shared"), "data")
	if _, err := os.Stat(shared); err == nil {
		links["shared"] = shared
	} else {
		fmt.Printf("The shared corpus is left out: %v\n", err)
	}
	dir, err := os.MkdirTemp("", "gcnca-compare")
	if err != nil {
		return nil, err
	}
	for name, target := range links {
		if target, err = filepath.Abs(target); err == nil {
			err = os.Symlink(target, filepath.Join(dir, name))
		}
		if err != nil {
			return nil, errors.Join(err, os.RemoveAll(dir))
		}
	}
	return &workspace{dir: dir, cache: cache, digests: map[string]string{}}, nil
}

// benchListings returns a folder of the benchmark's listings, and makes it on first use.
func benchListings(ctx context.Context, cache string) (string, error) {
	generator, err := fileDigest("internal/bench/listing.go")
	if err != nil {
		return "", fmt.Errorf("run this from the top of the repository: %w", err)
	}
	dir := filepath.Join(cache, "bench-"+generator)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Println("Running the benchmark once for its listings; this takes a minute or two.")
	draft := fmt.Sprint(dir, ".", os.Getpid())
	for _, part := range []string{"mca", "growth"} {
		// Only the listings matter, so "true" stands in for llvm-mca.
		if err := runTool(ctx, ".", "go", "run", "./internal/bench", "-only", part, "-rounds", "1", "-mca", "true", "-keep", draft); err != nil {
			return "", err
		}
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return "", err
	}
	// The listings of a million instructions would take most of the time, and show nothing more.
	for _, size := range []string{"30", "1000", "10000", "100000"} {
		files, _ := filepath.Glob(filepath.Join(draft, "*-"+size+".s"))
		for _, file := range files {
			err = errors.Join(err, os.Rename(file, filepath.Join(dir, filepath.Base(file))))
		}
	}
	return dir, errors.Join(err, os.RemoveAll(draft))
}

// build turns a version into a program. The build holds neither its folder nor its
// commit, so the same source gives the same digest and finds its cached results.
func (w *workspace) build(ctx context.Context, side, version string) (*program, error) {
	path, err := filepath.Abs(version)
	if err != nil {
		return nil, err
	}
	if info, statErr := os.Stat(path); statErr != nil || info.IsDir() {
		source := path
		if statErr != nil {
			source = filepath.Join(w.dir, side)
			archive := source + ".tar"
			if err := runTool(ctx, ".", "git", "archive", "--prefix", side+"/", "-o", archive, "--end-of-options", version); err != nil {
				return nil, err
			}
			if err := runTool(ctx, w.dir, "tar", "-xf", archive); err != nil {
				return nil, err
			}
		}
		path = filepath.Join(w.dir, "gcnca-"+side)
		if err := runTool(ctx, source, "go", "build", "-trimpath", "-buildvcs=false", "-o", path, "./cmd/gcnca"); err != nil {
			return nil, err
		}
	}
	digest, err := fileDigest(path)
	return &program{path: path, digest: digest}, err
}

func runTool(ctx context.Context, dir, name string, args ...string) error {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// glob returns the inputs that match the patterns, by their paths in the workspace.
func (w *workspace) glob(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(w.dir), pattern) // its only error is a malformed pattern
		paths = append(paths, matches...)
	}
	return paths
}

// inputDigest covers the folder that an argument is or lies in, since an input may
// name the files beside it. It is empty for an argument that is no input.
func (w *workspace) inputDigest(arg string) (string, error) {
	folder := filepath.Join(w.dir, arg)
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		folder = filepath.Dir(folder)
	} else if err != nil || folder == w.dir {
		return "", nil //nolint:nilerr // flags and their values name no file
	}
	if digest, ok := w.digests[folder]; ok {
		return digest, nil
	}
	files, err := readFiles(folder)
	sum := sha256.New()
	for _, file := range files {
		fmt.Fprintf(sum, "%s %x\n", file.Name, sha256.Sum256(file.Data))
	}
	w.digests[folder] = fmt.Sprintf("%x", sum.Sum(nil))
	return w.digests[folder], err
}

func fileDigest(path string) (string, error) {
	data, err := os.ReadFile(path)
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8]), err
}
