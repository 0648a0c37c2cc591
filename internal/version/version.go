// Package version says which version of gcnca is running, as a command or as a
// library in another program.
package version

import (
	"cmp"
	"runtime/debug"
	"sync"
)

const module = "github.com/gcnca/gcnca"

// release is set by scripts/release, with -ldflags -X.
var release string

// String returns the version of the module, or "(devel)" if the build recorded none.
var String = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(release, inBuild(info), "(devel)")
})

func inBuild(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == module {
			return cmp.Or(m.Replace, m).Version
		}
	}
	return ""
}
