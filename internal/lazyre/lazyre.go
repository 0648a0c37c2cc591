// Package lazyre compiles regular expressions on first use, so that they cost a command nothing at its start.
package lazyre

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern. That panics if the pattern is wrong.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
