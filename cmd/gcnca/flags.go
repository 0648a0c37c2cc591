package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

func complete(cmd *cobra.Command, flag string, values cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, values); err != nil {
		panic(err) // the command has no such flag
	}
}

// A shapeValue is a flag of the form N or X,Y,Z. It is all zero until set; after
// that, an extent that was left out is 1.
type shapeValue [3]int

func (v *shapeValue) Type() string { return "shape" }

func (v *shapeValue) String() string {
	if *v == (shapeValue{}) {
		return ""
	}
	return fmt.Sprintf("%d,%d,%d", v[0], v[1], v[2])
}

func (v *shapeValue) Set(text string) error {
	parts := strings.Split(strings.ReplaceAll(text, "x", ","), ",")
	*v = shapeValue{1, 1, 1}
	for i, part := range parts {
		n, err := strconv.ParseInt(strings.TrimSpace(part), 10, 32)
		if err != nil || n < 1 || i >= len(v) {
			return fmt.Errorf("want N or X,Y,Z, each from 1 to %d", 1<<31-1)
		}
		v[i] = int(n)
	}
	return nil
}

// choiceFlag adds a flag that takes one of some words. The first is the default.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	*value = choices[0]
	cmd.Flags().Func(name, fmt.Sprintf("%s: %s (default %s)", usage, strings.Join(choices, ", "), choices[0]), func(text string) error {
		if *value = strings.ToLower(text); !slices.Contains(choices, *value) {
			return fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		return nil
	})
	complete(cmd, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
