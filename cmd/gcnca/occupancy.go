package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/spf13/cobra"
)

var _ = register(newOccupancyCommand)

type occupancyCommand struct {
	asic         machineFlags
	group        groupFlags
	in           inputFlags
	out          outputFlags
	vgprs, sgprs int
	kernel       string
}

// An occupancyEntry is one kernel's answer. The calculator's has no file.
type occupancyEntry struct {
	File        string               `json:"file,omitempty"`
	Name        string               `json:"name,omitempty"`
	ASIC        string               `json:"asic"`
	Usage       occupancy.Usage      `json:"usage"`
	Resources   *occupancy.Resources `json:"resources,omitempty"`
	Occupancy   occupancy.Result     `json:"occupancy"`
	Stairs      staircases           `json:"staircase"`
	Diagnostics []kernel.Diagnostic  `json:"diagnostics,omitempty"`

	assumedGroup bool
}

type staircases struct {
	VGPRs     []occupancy.Stair `json:"vgprs"`
	SGPRs     []occupancy.Stair `json:"sgprs"`
	LDS       []occupancy.Stair `json:"lds_bytes"`
	GroupSize []occupancy.Stair `json:"group_size"`
}

func newOccupancyCommand() *cobra.Command {
	c := &occupancyCommand{}
	cmd := &cobra.Command{
		Use:   "occupancy [FILE]",
		Short: "Waves per SIMD from registers, LDS and group size",
		Long: `Print the waves that a SIMD holds, what limits them, the least change that
gives more, and the waves against each resource. The resources come from the
flags, or from each kernel of a FILE, where the flags then override them.`,
		Example: `  gcnca occupancy --vgprs 43 --sgprs 30 --lds 4096 --group-size 256
  gcnca occupancy kernel.s --group-size 16,16`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().IntVar(&c.vgprs, "vgprs", 0, "`N` vector registers for each wave")
	cmd.Flags().IntVar(&c.sgprs, "sgprs", 0, "`N` scalar registers for each wave, VCC included")
	cmd.Flags().StringVar(&c.kernel, "kernel", "", "only the kernel with this `NAME`")
	c.group.register(cmd)
	c.asic.register(cmd)
	c.in.register(cmd)
	c.out.register(cmd, "text", "json")
	return cmd
}

func (c *occupancyCommand) run(cmd *cobra.Command, args []string) error {
	flags := cmd.Flags()
	module := &kernel.Module{Kernels: []*kernel.Kernel{{Stage: kernel.Compute}}} // the calculator's has no code
	if len(args) == 1 {
		input, err := c.in.open(cmd.Context(), args[0], c.asic.asic)
		if err != nil {
			return err
		}
		module = input.Module
	} else if !flags.Changed("vgprs") && !flags.Changed("sgprs") && !flags.Changed("lds") && !flags.Changed("group-size") {
		return usageError(cmd, errors.New("give a FILE, or at least one of --vgprs, --sgprs, --lds and --group-size"))
	}
	m, err := c.asic.machine(module.Target)
	if err != nil {
		return err
	}
	var (
		entries []occupancyEntry
		names   []string
		faults  []error
	)
	for _, k := range module.Kernels {
		if names = append(names, k.Name); c.kernel != "" && k.Name != c.kernel {
			continue
		}
		entry, err := c.entry(cmd, m, module.File, k)
		switch {
		case err == nil:
			entries = append(entries, entry)
		case module.File == "":
			return err
		default:
			faults = append(faults, fmt.Errorf("%s: error: %s: %w", module.File, k.Name, err))
		}
	}
	if len(entries) == 0 {
		return cmp.Or(errors.Join(faults...), fmt.Errorf("no kernel is named %q; the input has: %.400s", c.kernel, strings.Join(names, ", ")))
	}
	entries[0].Diagnostics = append(entries[0].Diagnostics, module.Diagnostics...)
	return errors.Join(append(faults, c.out.write(cmd, func(w io.Writer) error { return c.render(w, m, entries) }))...)
}

func (c *occupancyCommand) entry(cmd *cobra.Command, m *machines.Machine, file string, k *kernel.Kernel) (occupancyEntry, error) {
	resources, diagnostics := occupancy.ResourcesOf(m, k, c.group.overrides())
	e := occupancyEntry{File: file, Name: k.Name, ASIC: m.Name, Usage: resources.Usage, assumedGroup: resources.GroupSizeFrom == occupancy.FromDefault}
	if file != "" {
		e.Resources, e.Diagnostics = &resources, slices.Concat(diagnostics, k.Diagnostics)
	}
	if cmd.Flags().Changed("vgprs") {
		e.Usage.VGPRs = c.vgprs
	}
	if cmd.Flags().Changed("sgprs") {
		e.Usage.SGPRs = c.sgprs
	}
	var err error
	if e.Occupancy, err = occupancy.Of(m, e.Usage); err != nil {
		return e, err
	}
	stairs := func(resource occupancy.Limiter) []occupancy.Stair { return occupancy.Staircase(m, e.Usage, resource) }
	e.Stairs = staircases{stairs(occupancy.VGPRs), stairs(occupancy.SGPRs), stairs(occupancy.LDS), stairs(occupancy.Groups)}
	return e, nil
}

func (c *occupancyCommand) render(w io.Writer, m *machines.Machine, entries []occupancyEntry) error {
	if c.out.format == "json" {
		// The first kernel stands at the top too, so that one script reads both forms.
		report := struct {
			Schema int `json:"schema"`
			occupancyEntry
			Overrides []machines.Figure `json:"overrides,omitempty"`
			Kernels   []occupancyEntry  `json:"kernels,omitempty"`
		}{Schema: jsonSchema, occupancyEntry: entries[0], Overrides: m.Overrides()}
		if entries[0].File != "" {
			report.Kernels = entries
		}
		return writeJSON(w, report)
	}
	for i := range entries {
		if i > 0 {
			fmt.Fprintln(w)
		}
		entries[i].writeText(w, m)
	}
	return nil
}
