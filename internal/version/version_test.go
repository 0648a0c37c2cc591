package version

import (
	"runtime/debug"
	"testing"
)

func TestVersionIsGcncasAndNotItsHosts(t *testing.T) {
	host := debug.Module{Path: "example.com/host", Version: "v9.0.0"}
	for want, info := range map[string]*debug.BuildInfo{
		"v1.0.0":  {Main: debug.Module{Path: module, Version: "v1.0.0"}},
		"v1.1.0":  {Main: host, Deps: []*debug.Module{&host, {Path: module, Version: "v1.1.0"}}},
		"(devel)": {Main: host, Deps: []*debug.Module{{Path: module, Version: "v1.1.0", Replace: &debug.Module{Version: "(devel)"}}}},
		"":        nil,
	} {
		if got := inBuild(info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
