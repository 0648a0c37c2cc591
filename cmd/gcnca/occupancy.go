package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/spf13/cobra"
)

type occupancyCommand struct {
	asic                machineFlags
	group               groupFlags
	in                  inputFlags
	out                 outputFlags
	vgprs, agprs, sgprs int
	kernel              string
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
  gcnca occupancy --asic mi300x --vgprs 66 --agprs 60 --group-size 256
  gcnca occupancy kernel.s --group-size 16,16`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().IntVar(&c.vgprs, "vgprs", 0, "`N` vector registers for each wave")
	cmd.Flags().IntVar(&c.agprs, "agprs", 0, "`N` accumulation registers for each wave, beside the VGPRs (CDNA)")
	cmd.Flags().IntVar(&c.sgprs, "sgprs", 0, "`N` scalar registers for each wave, VCC included")
	cmd.Flags().StringVar(&c.kernel, "kernel", "", "only the kernel with this `NAME`")
	c.group.register(cmd)
	c.asic.register(cmd)
	c.in.register(cmd)
	c.out.register(cmd, "text", "json")
	return cmd
}

func (c *occupancyCommand) run(cmd *cobra.Command, args []string) error {
	flags, p := cmd.Flags(), new(driver.Pipeline)
	module := &kernel.Module{Kernels: []*kernel.Kernel{{Stage: kernel.Compute}}} // the calculator's has no code
	var (
		m   *machines.Machine
		err error
	)
	if len(args) == 1 {
		var input *driver.Input
		if input, m, err = p.OpenOn(cmd.Context(), args[0], c.in.Source, c.asic.MachineChoice); err != nil {
			return err
		}
		module = input.Module
	} else if !slices.ContainsFunc([]string{"vgprs", "agprs", "sgprs", "lds", "group-size"}, flags.Changed) {
		return usageError(cmd, errors.New("give a FILE, or at least one of --vgprs, --sgprs, --lds and --group-size"))
	} else if m, err = p.Machine(c.asic.MachineChoice, ""); err != nil {
		return err
	}
	var (
		entries []toolreport.OccupancyEntry
		names   []string
		faults  []error
	)
	for _, k := range module.Kernels {
		if names = append(names, k.Name); c.kernel != "" && k.Name != c.kernel {
			continue
		}
		entry, err := toolreport.NewOccupancyEntry(m, module.File, k, c.overrides(cmd))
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
	return errors.Join(append(faults, c.out.write(cmd, func(w io.Writer) error { return toolreport.Occupancy(w, m, entries, c.out.format) }))...)
}

func (c *occupancyCommand) overrides(cmd *cobra.Command) toolreport.OccupancyOverrides {
	given := toolreport.OccupancyOverrides{Group: c.group.overrides()}
	if cmd.Flags().Changed("vgprs") {
		given.VGPRs = &c.vgprs
	}
	if cmd.Flags().Changed("agprs") {
		given.AGPRs = &c.agprs
	}
	if cmd.Flags().Changed("sgprs") {
		given.SGPRs = &c.sgprs
	}
	return given
}
