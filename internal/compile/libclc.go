package compile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Up to release 22, libclc has a file for each chip under mesaTriple, and one for
// amdhsa, which serves the chips that Mesa does not drive. From 23 on it has only libclc.bc for amdhsa, in a folder that is named after its triple.
const (
	mesaTriple = "amdgcn-mesa-mesa3d"
	hsaTriple  = "amdgcn-amd-amdhsa"
)

// tripleOf returns the target of a libclc, which its name or its folder's name gives.
func tripleOf(libclc string) string {
	switch name := filepath.Join(filepath.Base(filepath.Dir(libclc)), filepath.Base(libclc)); {
	case strings.Contains(name, "-mesa3d") || !strings.Contains(name, "-amdhsa"):
		return mesaTriple
	case strings.Contains(name, "-amdhsa-llvm"):
		return hsaTriple + "-llvm"
	}
	return hsaTriple
}

// A pairing is a clang, and a libclc for it to link.
type pairing struct {
	clang, libclc string // paths
	// The major versions of LLVM that they come from, or 0 where that is not known.
	clangRelease, libclcRelease int
}

func (p pairing) sameRelease() bool { return p.clangRelease == p.libclcRelease && p.clangRelease > 0 }

// linkArgs makes clang link libraries. Of two functions with one name, the first wins.
func linkArgs(libraries ...string) (args []string) {
	for _, library := range libraries {
		args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
	}
	return args
}

// noCodeObjectVersion keeps clang's default version out of a module. That default
// differs between releases, and modules that state different versions do not link.
var noCodeObjectVersion = []string{"-Xclang", "-mcode-object-version=none"}

// versionArgs lets clang link the libclc of another release, unless the user chose a version.
func (j *job) versionArgs(p pairing) []string {
	if p.sameRelease() || slices.ContainsFunc(j.Flags, func(flag string) bool { return strings.HasPrefix(flag, "-mcode-object-version") }) {
		return nil
	}
	return noCodeObjectVersion
}

// chooseOpenCLTools finds a clang and a libclc that work together: the first two
// of one release, or else the first two that link a trial kernel.
func (j *job) chooseOpenCLTools() (pairing, error) {
	if err := j.need(Clang, Libclc); err != nil {
		return pairing{}, err
	}
	clangs, clangErr := j.clangsForChip()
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

// clangsForChip lists the copies of clang that know the job's chip.
func (j *job) clangsForChip() ([]string, error) {
	clangs, err := j.candidates(Clang)
	if err != nil {
		return nil, err
	}
	knowing := slices.DeleteFunc(slices.Clone(clangs), func(clang string) bool {
		answer, err := j.ask(Clang, clang, "-target", hsaTriple, "-nogpulib", "--print-supported-cpus")
		chips := strings.Fields(answer.bothStreams())
		return err == nil && slices.Contains(chips, defaultChip) && !slices.Contains(chips, j.Chip) // a wrapper need not answer
	})
	if len(knowing) == 0 && len(clangs) > 0 {
		return nil, fmt.Errorf("%s is too old to know %s: install a later one, such as clang-22, or choose it with --tool clang=PATH", clangs[0], j.Chip)
	}
	return knowing, nil
}

// tryPairing says why a clang cannot link a libclc, or returns nil if it can.
func (j *job) tryPairing(p pairing) error {
	if _, err := bitcodeVersion(p.libclc); err != nil {
		return err
	}
	if p.clangRelease > 0 && p.libclcRelease > p.clangRelease {
		return fmt.Errorf("clang %d cannot read the bitcode of LLVM %d", p.clangRelease, p.libclcRelease)
	}
	trial := j.command(p.clang, slices.Concat(linkArgs(p.libclc), j.targetArgs(tripleOf(p.libclc), "2"), j.versionArgs(p), []string{"-S", "-o", "-", "-"})...)
	trial.stdin = []byte("kernel void trial(global float *p) { *p = sqrt(*p); }")
	_, err := j.execute(string(Clang), trial)
	return err
}

// libclcIn lists the copies of libclc for the job's chip in some folders.
func (j *job) libclcIn(folders ...string) []string {
	var paths []string
	for _, folder := range folders {
		if name := mesaName(j.Chip); name != "" {
			paths = append(paths, filepath.Join(folder, j.Chip+"-"+mesaTriple+".bc"), filepath.Join(folder, name+"-"+mesaTriple+".bc"))
		} else {
			paths = append(paths, filepath.Join(folder, "amdgcn--amdhsa.bc"))
		}
		for _, triple := range []string{"amdgcn-amd-amdhsa-llvm", "amdgpu-amd-amdhsa-llvm", hsaTriple} {
			paths = append(paths, filepath.Join(folder, triple, "libclc.bc"))
		}
		paths = append(paths, filepath.Join(folder, "libclc.bc"))
	}
	return distinctFiles(paths)
}

// findLibclc lists the copies of libclc that belong to each clang, and then the system's.
func (j *job) findLibclc() []string {
	var folders []string
	addPrefix := func(prefix string) {
		for _, dir := range []string{"lib", "share", "lib64"} {
			folders = append(folders, filepath.Join(prefix, dir, "clc"))
		}
	}
	clangs, _ := j.candidates(Clang) // a bad choice of clang is reported when clang is sought
	for _, clang := range clangs {
		addPrefix(filepath.Dir(filepath.Dir(clang)))
		// A clang that does not answer has no library of its own.
		if answer, err := j.ask(Clang, clang, "-print-resource-dir"); err == nil && filepath.IsAbs(answer.stdout) {
			lib := filepath.Join(strings.TrimSpace(answer.stdout), "lib")
			folders = append(folders, filepath.Join(lib, "libclc"), lib)
		}
	}
	for _, prefix := range []string{"/usr", "/usr/local", "/opt/homebrew"} {
		addPrefix(prefix)
	}
	return j.libclcIn(folders...)
}
