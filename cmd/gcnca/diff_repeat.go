package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// rememberFlags keeps the flags that a command for one kernel must repeat.
func (c *diffCommand) rememberFlags(cmd *cobra.Command) {
	unrepeated := []string{
		"kernel", "file", "format", "output", "details", "all", "isa",
		"max-regression", "max-cycles", "min-waves", "fail-on",
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(unrepeated, f.Name) {
			f.Value = &rememberedValue{f.Value, f.Name, &c.typed}
			f.DefValue = strings.TrimPrefix(f.DefValue, "[]") // the help knows an empty list only by its type
		}
	})
}

type rememberedValue struct {
	pflag.Value
	name  string
	typed *[]string
}

func (v *rememberedValue) Set(text string) error {
	switch {
	case v.Type() != "bool":
		*v.typed = append(*v.typed, "--"+v.name, text)
	case text == "true":
		*v.typed = append(*v.typed, "--"+v.name)
	}
	return v.Value.Set(text)
}

// fullReportCommand gives the command that prints one pair alone, with the same
// figures. It is empty if a version came from a pipe.
func (c *diffCommand) fullReportCommand(p *compare.Pair, v *driver.Versions) string {
	args := []string{"gcnca", "diff"}
	var selectors []string
	for _, s := range []struct {
		*driver.Side
		file string
	}{{v.Old, p.Old.File}, {v.New, p.New.File}} {
		path := s.file
		if s.Piped {
			return ""
		}
		if s.Saved {
			if path = s.Name; !slices.Contains(selectors, s.file) {
				selectors = append(selectors, "--file", s.file)
			}
		}
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		args = append(args, path)
	}
	if p.Old.Name == p.New.Name {
		selectors = append(selectors, "--kernel", p.New.Name)
	}
	args = slices.Concat(args, selectors, c.typed)
	for i, word := range args {
		args[i] = shellWord(word)
	}
	return strings.Join(args, " ")
}

// shellWord quotes a word for a POSIX shell, where it needs that.
func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./,:=+@", r)
	}
	if word != "" && word[0] != '=' && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
