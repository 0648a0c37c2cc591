package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/internal/safetext"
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
	cmd.Flags().StringVar(&c.kernel, "kernel", "", kernelUsage)
	c.group.register(cmd)
	c.asic.register(cmd)
	c.in.register(cmd)
	c.out.register(cmd, "text", "json")
	return cmd
}

func (c *occupancyCommand) run(cmd *cobra.Command, args []string) error {
	answer := c.calculate
	if len(args) == 1 {
		answer = func(cmd *cobra.Command) ([]toolreport.OccupancyEntry, error) { return c.ofFile(cmd, args[0]) }
	}
	entries, faults := answer(cmd)
	if len(entries) == 0 {
		return faults
	}
	return errors.Join(faults, c.out.write(cmd, func(w io.Writer) error { return toolreport.Occupancy(w, entries, c.out.format) }))
}

func (c *occupancyCommand) calculate(cmd *cobra.Command) ([]toolreport.OccupancyEntry, error) {
	if !slices.ContainsFunc([]string{"vgprs", "agprs", "sgprs", "lds", "group-size"}, cmd.Flags().Changed) {
		return nil, usageError(cmd, errors.New("give a FILE, or at least one of --vgprs, --sgprs, --lds and --group-size"))
	}
	m, err := new(driver.Pipeline).Machine(c.asic.MachineChoice, "")
	if err != nil {
		return nil, err
	}
	entry, err := toolreport.NewOccupancyEntry(m, "", &kernel.Kernel{Stage: kernel.Compute}, c.overrides(cmd))
	if err != nil {
		return nil, err
	}
	return []toolreport.OccupancyEntry{entry}, nil
}

// ofFile answers for each kernel that it can, and joins the faults of the others.
func (c *occupancyCommand) ofFile(cmd *cobra.Command, path string) (entries []toolreport.OccupancyEntry, _ error) {
	var (
		p      driver.Pipeline
		names  []string
		faults []error
	)
	for in, err := range p.Inputs(cmd.Context(), path, c.asic.ASIC, c.in.WithKernel(c.kernel, nil)) {
		if note, ok := errors.AsType[driver.Note](err); ok {
			fmt.Fprintln(cmd.ErrOrStderr(), safetext.Line(string(note)))
			continue
		}
		var m *machines.Machine
		if err == nil {
			m, err = p.MachineFor(in, c.asic.MachineChoice)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		for _, k := range in.Module.Kernels {
			names = append(names, k.Name)
		}
		notes := in.Module.Diagnostics
		for _, k := range in.Kernels(c.kernel) {
			entry, err := toolreport.NewOccupancyEntry(m, in.Module.File, k, c.overrides(cmd))
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: error: %s: %w", in.Module.File, k.Name, err))
				continue
			}
			entry.Diagnostics, notes = append(entry.Diagnostics, notes...), nil
			entries = append(entries, entry)
		}
	}
	if len(entries)+len(faults) == 0 {
		return nil, fmt.Errorf("no kernel is named %q; the input has: %s", c.kernel, pick.Offer(names, c.kernel))
	}
	return entries, errors.Join(faults...)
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
