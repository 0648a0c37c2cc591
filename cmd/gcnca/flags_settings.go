package main

import (
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// settingFlags are the flags that decide the figures and budgets of one input. A build
// of a sweep, or an input of a project file, gets a set of its own.
type settingFlags struct {
	*pflag.FlagSet
	asic     machineFlags
	analysis analysisFlags
	launch   runFlags
	budgets  budgetFlags
	in       inputFlags
}

func newSettingFlags() *settingFlags {
	cmd := new(cobra.Command)
	f := &settingFlags{FlagSet: cmd.Flags()}
	f.asic.register(cmd)
	f.analysis.register(cmd)
	f.launch.registerForAnalysis(cmd)
	f.budgets.register(cmd)
	f.budgets.registerRegression(cmd)
	f.in.register(cmd)
	return f
}

// Settings returns what the flags say, for a job that runs beside others.
func (f *settingFlags) Settings() driver.Settings {
	return driver.Settings{
		Source: f.in.Source, Machine: f.asic.MachineChoice, Run: f.launch.settings(true),
		Analysis: f.analysis.options(), MemoryChosen: f.analysis.memory.Changed,
	}
}

// Budgets returns the limits that the flags set.
func (f *settingFlags) Budgets() driver.Budgets { return f.budgets.Budgets }
