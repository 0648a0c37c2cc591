package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/machines"
	"github.com/spf13/cobra"
)

// machineFlags are --asic and --set.
type machineFlags struct{ driver.MachineChoice }

func (f *machineFlags) register(cmd *cobra.Command) {
	cmd.Flags().VarP((*chipValue)(&f.ASIC), "asic", "c", "chip, board or machine file `NAME` (default: the input's own target, else "+machines.Default+" or the oldest target that reads it)")
	complete(cmd, "asic", completeMachine)
	f.registerSet(cmd)
}

// A chipValue refuses a second chip, with which RGA would compile for both.
type chipValue string

func (v *chipValue) Type() string   { return "string" }
func (v *chipValue) String() string { return string(*v) }

func (v *chipValue) Set(name string) error {
	if *v != "" && string(*v) != name {
		return errors.New("this command takes one chip; gcnca compare takes several")
	}
	*v = chipValue(name)
	return nil
}

// registerCodeChip adds --asic to a command that reads code and needs no machine's figures.
func registerCodeChip(cmd *cobra.Command, chip *string) {
	cmd.Flags().VarP((*chipValue)(chip), "asic", "c", "read the code as that of the chip, board or machine file `NAME` (default: the input's own target, else the oldest that fits)")
	complete(cmd, "asic", completeMachine)
}

func (f *machineFlags) registerSet(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.Sets, "set", nil, "override one machine figure, as `KEY=VALUE` (may be repeated)")
	complete(cmd, "set", completeFigure)
}

// completeMachine also completes the last name of a list. Where no name fits,
// the shell offers files.
func completeMachine(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	before := typed[:strings.LastIndex(typed, ",")+1]
	for _, entry := range machines.All() {
		if name := before + entry.Name; strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// completeFigure offers the figures of the machine that the command line names, or else of the default one.
func completeFigure(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	m, err := machines.Load(cmp.Or(machineTyped(cmd, args), machines.Default))
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var keys []string
	for _, figure := range m.Figures() {
		if strings.HasPrefix(figure.Key, typed) {
			keys = append(keys, cobra.CompletionWithDesc(figure.Key+"=", figure.Meaning))
		}
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

// machineTyped gives the first machine of --asic, or the argument of a command without that flag.
func machineTyped(cmd *cobra.Command, args []string) string {
	if list, err := cmd.Flags().GetStringArray("asic"); err == nil {
		args = list
	} else if flag := cmd.Flags().Lookup("asic"); flag != nil {
		return flag.Value.String()
	}
	first, _, _ := strings.Cut(strings.Join(args, ","), ",")
	return first
}
