package compile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// mesaTriple is the target for which libclc is built.
const mesaTriple = "amdgcn-mesa-mesa3d"

// A pairing is a clang, and a libclc for it to link.
type pairing struct {
	clang, libclc string // paths
	// The major versions of LLVM that they come from, or 0 where that is not known.
	clangRelease, libclcRelease int
}

func (p pairing) sameRelease() bool { return p.clangRelease == p.libclcRelease && p.clangRelease > 0 }

// linkArgs makes clang link libraries ahead of libclc, so that their functions win.
func (p pairing) linkArgs(libraries ...string) (args []string) {
	if !p.sameRelease() {
		args = slices.Clone(noCodeObjectVersion)
	}
	for _, library := range append(libraries, p.libclc) {
		args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
	}
	return args
}

// noCodeObjectVersion keeps clang's default version out of a module. That default
// differs between releases, and modules that state different versions do not link.
var noCodeObjectVersion = []string{"-Xclang", "-mcode-object-version=none"}

// chooseOpenCLTools finds a clang and a libclc that work together: the first two
// of one release, or else the first two that link a trial kernel.
func (j *job) chooseOpenCLTools() (pairing, error) {
	if err := j.need(Clang, Libclc); err != nil {
		return pairing{}, err
	}
	clangs, clangErr := j.candidates(Clang)
	libraries, libraryErr := j.candidates(Libclc)
	if err := errors.Join(clangErr, libraryErr); err != nil {
		return pairing{}, err
	}
	choose := func(p pairing) (pairing, error) {
		j.tools[Clang], j.tools[Libclc] = p.clang, p.libclc
		return p, nil
	}
	var mixed []pairing
	for _, clang := range clangs {
		for _, libclc := range libraries {
			version, _ := bitcodeVersion(libclc) // tryPairing reports a file that is no bitcode
			p := pairing{clang, libclc, j.release(Clang, clang), majorOf(version)}
			if p.sameRelease() {
				return choose(p)
			}
			mixed = append(mixed, p)
		}
	}
	var refusals strings.Builder
	for _, p := range mixed {
		err := j.tryPairing(p)
		if err == nil {
			return choose(p)
		}
		if _, timedOut := errors.AsType[*TimeoutError](err); timedOut || j.ctx.Err() != nil {
			return pairing{}, err
		}
		fmt.Fprintf(&refusals, "%s with %s: %v\n", p.clang, p.libclc, err)
	}
	return pairing{}, fmt.Errorf("clang and libclc do not work together:\n%s"+
		"Install both from one release of LLVM, or choose them with --tool clang=PATH and --tool libclc=PATH", &refusals)
}

// tryPairing says why a clang cannot link a libclc, or returns nil if it can.
func (j *job) tryPairing(p pairing) error {
	if _, err := bitcodeVersion(p.libclc); err != nil {
		return err
	}
	if p.clangRelease > 0 && p.libclcRelease > p.clangRelease {
		return fmt.Errorf("clang %d cannot read the bitcode of LLVM %d", p.clangRelease, p.libclcRelease)
	}
	trial := j.command(p.clang, slices.Concat(p.linkArgs(), j.targetArgs("2"), []string{"-S", "-o", "-", "-"})...)
	trial.stdin = []byte("kernel void trial(global float *p) { *p = sqrt(*p); }")
	_, err := j.execute(string(Clang), trial)
	return err
}

func (j *job) libclcName() string { return j.Chip + "-" + mesaTriple + ".bc" }

// findLibclc lists the copies of libclc beside each clang, and then the system's.
func (j *job) findLibclc() []string {
	var prefixes, paths []string
	clangs, _ := j.candidates(Clang) // a bad choice of clang is reported when clang is sought
	for _, clang := range clangs {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(clang)))
	}
	for _, prefix := range append(prefixes, "/usr", "/usr/local", "/opt/homebrew") {
		for _, dir := range []string{"lib", "share", "lib64"} {
			paths = append(paths, filepath.Join(prefix, dir, "clc", j.libclcName()))
		}
	}
	return distinctFiles(paths)
}
