// Package permute makes the builds of a source from lists of values for its
// macros, and works out the flags that depend on those values.
package permute

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MostBuilds limits the permutations of one source.
const MostBuilds = 256

// An Axis is a macro with the values that it takes in turn.
type Axis struct {
	Name   string
	Values []string
}

func isName(text string) bool {
	matched, _ := regexp.MatchString(`^[A-Za-z_][A-Za-z0-9_]*$`, text) // the pattern is valid
	return matched
}

// ParseAxis reads NAME=A,B,C.
func ParseAxis(text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	a := Axis{Name: strings.TrimSpace(name)}
	for value := range strings.SplitSeq(list, ",") {
		switch value = strings.TrimSpace(value); {
		case value == "" || !isName(a.Name):
			return a, errors.New("want NAME=A,B,C, such as TILE=8,16,32")
		case slices.Contains(a.Values, value):
			return a, fmt.Errorf("%s has the value %s twice", a.Name, value)
		case len(a.Values) == MostBuilds:
			return a, fmt.Errorf("want at most %d values", MostBuilds)
		}
		a.Values = append(a.Values, value)
	}
	return a, nil
}

// Builds lists the definitions, each NAME=VALUE, of every permutation. The last axis
// varies fastest. With no axis there is one build, which has none.
func Builds(axes []Axis) ([][]string, error) {
	builds := [][]string{nil}
	for i, a := range axes {
		if slices.ContainsFunc(axes[:i], func(b Axis) bool { return b.Name == a.Name }) {
			return nil, fmt.Errorf("%s is swept twice; give all its values in one list", a.Name)
		}
		if len(builds)*len(a.Values) > MostBuilds {
			return nil, fmt.Errorf("the values make more than %d builds", MostBuilds)
		}
		var longer [][]string
		for _, build := range builds {
			for _, value := range a.Values {
				longer = append(longer, append(slices.Clip(build), a.Name+"="+value))
			}
		}
		builds = longer
	}
	return builds, nil
}

// Override returns the entries of base and then those of own, each NAME or
// NAME=VALUE, without those of base that own names again.
func Override(base, own []string) []string {
	kept := slices.DeleteFunc(slices.Clone(base), func(entry string) bool {
		return slices.ContainsFunc(own, func(other string) bool { return nameOf(other) == nameOf(entry) })
	})
	return append(kept, own...)
}

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return strings.TrimSpace(name)
}
