package main

import (
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/spf13/cobra"
)

// runFlags are --launch and --max-steps.
type runFlags struct{ driver.Run }

func (f *runFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Launch, "launch", "", "run the kernel as the launch file `TOML` describes")
	cmd.Flags().Int64Var(&f.MaxSteps, "max-steps", emu.DefaultMaxSteps, "end a run after `N` wave instructions")
	complete(cmd, "launch", cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt))
}

// registerForAnalysis adds the flags to a command in which the run only feeds the analysis.
func (f *runFlags) registerForAnalysis(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().Lookup("launch").Usage = "take trips, branches and addresses from a run of the launch file `TOML`"
}

// settings returns what the flags say. Runs of many files go on at once, so only
// that of a single file shows its progress.
func (f *runFlags) settings(many bool) driver.Run {
	run := f.Run
	if !many {
		run.Simulate = runWithProgress
	}
	return run
}
