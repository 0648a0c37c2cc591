package compile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A rocmFolder is a tool that is a folder of a ROCm installation.
type rocmFolder struct {
	mark   string   // a file that it holds
	places []string // patterns, below the installation's root
}

var rocmFolders = map[Tool]rocmFolder{
	HIPRoot: {"include/hip/hip_version.h", []string{"."}},
	DeviceLibs: {"ocml.bc", []string{
		"amdgcn/bitcode", "lib/amdgcn/bitcode", "lib/*/amdgcn/bitcode", "lib*/llvm*/lib/clang/*/amdgcn/bitcode", "lib*/llvm*/lib/clang/*/lib/amdgcn/bitcode",
	}},
}

// rocmRoots are the places of AMD's own installations, which are not on the PATH.
func rocmRoots() []string {
	return slices.DeleteFunc([]string{os.Getenv("ROCM_PATH"), "/opt/rocm"}, func(root string) bool { return !filepath.IsAbs(root) })
}

// find lists the folder's copies: AMD's, and then the system's.
func (f rocmFolder) find() (folders []string) {
	for _, root := range append(rocmRoots(), "/usr/local", "/usr") {
		for _, place := range f.places {
			matches, _ := fs.Glob(os.DirFS(root), place) // the patterns are well-formed
			for _, match := range matches {
				if folder := filepath.Join(root, match); exists(folder, f.mark) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}

// findHIPCC lists the copies of hipcc on the PATH, and then in AMD's installations.
func findHIPCC() []string {
	paths := findPrograms(HIPCC.row().programs)
	for _, root := range rocmRoots() {
		paths = append(paths, filepath.Join(root, "bin", string(HIPCC)))
	}
	return distinctFiles(paths)
}

func exists(folder, name string) bool {
	_, err := os.Stat(filepath.Join(folder, name))
	return err == nil
}

// hipVersion reads the release of HIP's headers.
func hipVersion(root string) (string, error) {
	path := filepath.Join(root, rocmFolders[HIPRoot].mark)
	header, err := ReadSource(path)
	if err != nil {
		return "", err
	}
	var numbers []string
	for _, match := range regexp.MustCompile(`#define HIP_VERSION_(?:MAJOR|MINOR) +(\d+)`).FindAllSubmatch(header, 2) {
		numbers = append(numbers, string(match[1]))
	}
	if numbers == nil {
		return "", fmt.Errorf("%s states no version", path)
	}
	return strings.Join(numbers, "."), nil
}
