package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/model"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const kernelUsage = "only the kernels with this `NAME`: a symbol, a demangled name, a shader stage, or a pattern such as 'gemm*'"

// analysisFlags are the flags that make analysis.Options.
type analysisFlags struct {
	group  groupFlags
	groups shapeValue
	chosen analysis.Options
	memory *pflag.Flag
}

func (f *analysisFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.chosen
	flags.StringVar(&o.Kernel, "kernel", "", kernelUsage)
	flags.StringVar(&o.Region, "region", "", "only the loop or marked region with this `NAME`")
	flags.StringArrayVar(&o.Ranges, "range", nil, "make a region of `FROM:TO`, each a label or a line (may be repeated)")
	flags.Func("waves", "`N` waves per SIMD for the throughput (default: the occupancy)", func(text string) (err error) {
		if o.Waves, err = strconv.Atoi(text); err != nil || o.Waves < 1 {
			return errors.New("want a whole number of waves, at least 1")
		}
		return nil
	})
	memoryFlag(cmd, &o.Memory)
	f.memory = flags.Lookup("memory")
	flags.Func("trips", "a loop's trip count, as `LABEL=N` or LINE=N; here and in --branch and --load, LINE may be FILE:LINE or an address (may be repeated)",
		entryFlag(&o.Trips, "LABEL=N", parseLabel, analysis.ParseTrips))
	flags.Func("arg", "a kernel argument, uniform or push constant, as `NAME=VALUE`, INDEX=VALUE or +OFFSET=VALUE (may be repeated)",
		entryFlag(&o.Args, "NAME=VALUE", parseLabel, func(text string) (string, error) { return text, nil }))
	flags.Func("branch", "a branch's direction or probability, as `LINE=taken|not|P` (may be repeated)",
		entryFlag(&o.BranchesAt, "LINE=taken, LINE=not or LINE=P", parsePlace, analysis.ParseBranch))
	flags.Func("load", "a load's level or latency, as `LINE=l1|l2|dram|CYCLES`, or its texel format and filter (may be repeated)",
		entryFlag(&o.LoadsAt, "LINE=LEVEL or LINE=CYCLES", parseAccess, analysis.ParseLoad))
	flags.Var(&f.groups, "groups", "time a whole dispatch of `X,Y,Z` groups")
	flags.BoolVar(&o.Full, "full", false, "schedule every side figure, however long it takes")
	f.group.register(cmd)
}

func memoryFlag(cmd *cobra.Command, level *model.Level) {
	cmd.Flags().Func("memory", "the `LEVEL` that serves vector memory: l1, l2, dram, or auto for the cache model (default l1)", func(text string) (err error) {
		*level, err = analysis.ParseLevel(text)
		return err
	})
	complete(cmd, "memory", cobra.FixedCompletions([]string{"l1", "l2", "dram", "auto"}, cobra.ShellCompDirectiveNoFileComp))
}

// options returns what the flags say. The caller adds Detail, Lenient and Profiles.
func (f *analysisFlags) options() analysis.Options {
	o := f.chosen
	o.Resources, o.Groups = f.group.overrides(), f.groups
	return o
}

// entryFlag parses KEY=VALUE into a map. A later entry replaces an earlier one.
func entryFlag[K comparable, V any](entries *map[K]V, form string, parseKey func(string) (K, bool), parseValue func(string) (V, error)) func(string) error {
	return func(text string) error {
		at := strings.LastIndex(text, "=")
		key, ok := parseKey(strings.TrimSpace(text[:max(at, 0)]))
		if !ok {
			return fmt.Errorf("want %s", form)
		}
		value, err := parseValue(text[at+1:])
		if err != nil {
			return err
		}
		if *entries == nil {
			*entries = map[K]V{}
		}
		(*entries)[key] = value
		return nil
	}
}

func parseLabel(text string) (string, bool) { return text, text != "" }

// parsePlace takes a line, an address or a source line.
func parsePlace(text string) (string, bool) {
	if line, err := strconv.Atoi(text); err == nil {
		return strconv.Itoa(line), line > 0
	}
	return text, strings.HasPrefix(strings.ToLower(text), "0x") || strings.Contains(text, ":")
}

// parseAccess also takes the name of a shader's resource.
func parseAccess(text string) (string, bool) {
	place, ok := parsePlace(text)
	return place, ok || text != "" && text[0] > '9'
}
