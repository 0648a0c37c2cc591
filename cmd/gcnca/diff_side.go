package main

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/permute"
	"github.com/spf13/cobra"
)

// sideFlags are the --old- or the --new- flags of diff. Each outranks the flag for both sides.
type sideFlags struct {
	side           string
	groups         shapeValue
	size           groupSizeValue
	defines        []string
	args           map[string]string
	launch, kernel string

	typed []string
}

func (f *sideFlags) register(cmd *cobra.Command, side string) {
	flags, only := cmd.Flags(), " for "+strings.ToUpper(side)+" only"
	f.side = side
	flags.Var(&f.groups, side+"-groups", "the dispatch of `X,Y,Z` groups"+only)
	flags.Var(&f.size, side+"-group-size", "the group size `N` or X,Y,Z"+only)
	flags.StringArrayVar(&f.defines, side+"-define", nil, "a macro `NAME[=VALUE]`"+only+" (may be repeated)")
	flags.Func(side+"-arg", "an argument `NAME=VALUE`"+only+" (may be repeated)",
		entryFlag(&f.args, "NAME=VALUE", parseLabel, func(text string) (string, error) { return text, nil }))
	flags.StringVar(&f.launch, side+"-launch", "", "the launch file `TOML`"+only)
	flags.StringVar(&f.kernel, side+"-kernel", "", "the kernel `NAME`"+only)
	complete(cmd, side+"-launch", cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt))
	for _, name := range [...]string{"groups", "group-size", "define", "arg", "launch"} {
		flag := flags.Lookup(side + "-" + name)
		flag.Value = &rememberedValue{flag.Value, name, &f.typed}
	}
}

// check refuses flags that a side would ignore, and groups that would have nothing to be held against.
func (f *sideFlags) check(cmd *cobra.Command, s *driver.Side, other *sideFlags) error {
	if s.Saved && len(f.typed) > 0 {
		return fmt.Errorf("--%s-%s cannot change a saved report; give %s to analyze when you save it", f.side, f.typed[0][2:], f.typed[0])
	}
	hasDispatch := s.Saved || f.groups != shapeValue{} || f.launch != "" || cmd.Flags().Changed("groups") || cmd.Flags().Changed("launch")
	if !hasDispatch && other.groups != (shapeValue{}) {
		return fmt.Errorf("--%s-groups needs a dispatch on the other side too: give --%s-groups or --groups", other.side, f.side)
	}
	return nil
}

// apply gives a side the settings of both, changed by its own flags.
func (f *sideFlags) apply(side *driver.Side, s driver.Settings) {
	o := &s.Analysis
	o.Groups, o.Resources.GroupShape = cmp.Or([3]int(f.groups), o.Groups), cmp.Or([3]int(f.size), o.Resources.GroupShape)
	o.Kernel, s.Run.Launch = cmp.Or(f.kernel, o.Kernel), cmp.Or(f.launch, s.Run.Launch)
	s.Source.Compile.Defines = permute.Override(s.Source.Compile.Defines, f.defines)
	if f.args != nil {
		args := map[string]string{}
		maps.Copy(args, o.Args)
		maps.Copy(args, f.args)
		o.Args = args
	}
	side.Settings, side.Flags, side.ByTime = s, strings.Join(f.typed, " "), o.Groups != [3]int{}
}
