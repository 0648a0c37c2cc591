package permute

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBuildsAreEveryPermutationOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var axes []Axis
		want := 1
		for i, n := range rapid.SliceOfN(rapid.IntRange(1, 6), 0, 4).Draw(t, "sizes") {
			axes, want = append(axes, Axis{fmt.Sprint("M", i), strings.Split("abcdef"[:n], "")}), want*n
		}
		builds, err := Builds(axes)
		if (err != nil) != (want > MostBuilds) {
			t.Fatalf("%d builds: %v", want, err)
		}
		seen := map[string]bool{}
		for _, build := range builds {
			seen[strings.Join(build, " ")] = len(build) == len(axes)
		}
		if err == nil && (len(builds) != want || len(seen) != want) {
			t.Fatalf("got %q, want %d different ones", builds, want)
		}
	})
}

func TestFormulasAreIntegerArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, tile := rapid.IntRange(1, 1<<20).Draw(t, "n"), rapid.IntRange(1, 64).Draw(t, "tile")
		got, err := Expand("groups", "(N+TILE-1)/TILE,N%TILE*2,AREA", []string{fmt.Sprint("N=", n), fmt.Sprint("TILE=", tile), "AREA=(TILE*TILE)"})
		if want := fmt.Sprintf("%d,%d,%d", (n+tile-1)/tile, n%tile*2, tile*tile); err != nil || got != want {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
	})
}

func TestExpand(t *testing.T) {
	defines := []string{"T=8", "ON", "LOOP=LOOP", "TYPE=float"}
	for _, c := range []struct{ flag, value, want string }{
		{"trips", "a.cl:4=64/T", "a.cl:4=8"}, {"arg", "T=T+ON", "T=9"}, {"launch", "tile{T}.toml", "tile8.toml"},
		{"groups", "16x16", "16x16"}, {"kernel", "T", "T"},
		{"groups", "T/0", ""}, {"groups", "LOOP", ""}, {"groups", "TYPE", ""}, {"groups", "T+", ""}, {"groups", "T*OTHER", ""},
	} {
		if got, err := Expand(c.flag, c.value, defines); (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("--%s %s gives %q, %v; want %q", c.flag, c.value, got, err, c.want)
		}
	}
}

func TestOverrideReplacesByName(t *testing.T) {
	if got := Override([]string{"A=1", "B", "AB=2"}, []string{"B=3", "A"}); !slices.Equal(got, []string{"AB=2", "B=3", "A"}) {
		t.Error(got)
	}
}
