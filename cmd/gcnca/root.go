package main

import (
	"context"
	"fmt"
	"io"

	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gcnca",
		Short: "Static throughput analyzer for AMD GCN and CDNA kernels",
		Long: `gcnca predicts the cycles, occupancy and bottleneck of a GPU kernel on AMD's
GCN and CDNA chips, from Southern Islands (gfx6) to gfx950, with no GPU.

Exit status: 0 done; 1 a budget, an expectation, a run or a cross-check failed;
2 bad input or usage, or output that could not be written; 130 interrupted;
141 the reader of the output went away.`,
		Example: `  gcnca analyze kernel.s --asic tahiti
  gcnca occupancy --vgprs 43 --sgprs 30 --lds 4096 --group-size 256`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("gcnca {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	for _, cmd := range []*cobra.Command{
		newAnalyzeCommand(),
		newAsmCommand(),
		newCheckCommand(),
		newCompareCommand(),
		newCrosscheckCommand(),
		newDiffCommand(),
		newDisasmCommand(),
		newDoctorCommand(),
		newMachinesCommand(),
		newOccupancyCommand(),
		newSimulateCommand(),
	} {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, check(cmd, args)) }
		}
		root.AddCommand(cmd)
	}
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nusage: %s\nRun \"%s --help\" for more", err, cmd.UseLine(), cmd.CommandPath())
}

// execute runs one command line.
func execute(ctx context.Context, args []string, stdout io.Writer) error {
	out := outfile.Watch(ctx, stdout)
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(out)
	err := root.ExecuteContext(ctx)
	if err == nil && out.Err() != nil { // help and its kin drop their write errors
		return outfile.Error("standard output", out.Err())
	}
	return err
}
