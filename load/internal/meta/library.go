package meta

import (
	"slices"
	"strings"
)

// libraryFolders are parts of the paths at which compilers and their libraries are installed.
var libraryFolders = []string{"/usr/include/", "/lib/clang/", "/include/hip/", "/include/c++/", "/opt/rocm", "/triton/language/"}

// IsLibrarySource reports whether a file is a compiler's or an installed library's. Code that is
// inlined from such a file counts for the line that calls it, which is the one that a user can edit.
func IsLibrarySource(path string) bool {
	return slices.ContainsFunc(libraryFolders, func(folder string) bool { return strings.Contains(path, folder) })
}
