package main

import (
	"errors"
	"io"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/spf13/cobra"
)

func newMachinesCommand() *cobra.Command {
	var (
		asic machineFlags
		out  outputFlags
	)
	cmd := &cobra.Command{
		Use:   "machines [NAME]",
		Short: "List the chips and boards, or print one as a machine file",
		Long: `With no NAME, list the built-in machines. With a name or a file, print every
figure with its grade and source, as a complete TOML file that --asic accepts.`,
		Example: `  gcnca machines
  gcnca machines tahiti --set chip.clock_mhz=1100 -o mine.toml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				if len(asic.Sets) > 0 {
					return errors.New("--set needs the NAME of a machine")
				}
				return out.write(cmd, func(w io.Writer) error { return toolreport.Machines(w, out.format) })
			}
			m, err := new(driver.Pipeline).LoadMachine(args[0], asic.Sets)
			if err != nil {
				return err
			}
			return out.write(cmd, func(w io.Writer) error { return toolreport.Machine(w, m, out.format) })
		},
	}
	asic.registerSet(cmd)
	out.register(cmd, "text", "json")
	return cmd
}
