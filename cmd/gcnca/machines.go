package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gcnca/gcnca/machines"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"
)

var _ = register(newMachinesCommand)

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
				if len(asic.sets) > 0 {
					return errors.New("--set needs the NAME of a machine")
				}
				return out.write(cmd, func(w io.Writer) error { return listMachines(w, out.format) })
			}
			m, err := asic.load(args[0], machines.Load)
			if err != nil {
				return err
			}
			return out.write(cmd, func(w io.Writer) error { return printMachine(w, m, out.format) })
		},
	}
	asic.registerSet(cmd)
	out.register(cmd, "text", "json")
	return cmd
}

type machineSummary struct {
	Name         string   `json:"name"`
	Board        string   `json:"board"`
	Processor    string   `json:"processor"`
	Target       string   `json:"target"`
	ComputeUnits int      `json:"compute_units"`
	ClockMHz     float64  `json:"clock_mhz"`
	DRAM         float64  `json:"dram_gb_per_s"`
	Aliases      []string `json:"aliases,omitempty"`
}

func summarizeMachine(m *machines.Machine, aliases []string) machineSummary {
	return machineSummary{
		Name: m.Name, Board: m.Board, Processor: m.Processor, Target: m.Target, Aliases: aliases,
		ComputeUnits: m.Chip.ComputeUnits, ClockMHz: m.Chip.ClockMHz, DRAM: m.Chip.DRAMGBPerSecond,
	}
}

func printMachine(w io.Writer, m *machines.Machine, format string) error {
	if format != "json" {
		_, err := io.WriteString(w, m.TOML())
		return err
	}
	return writeJSON(w, struct {
		Schema     int               `json:"schema"`
		Machine    machineSummary    `json:"machine"`
		Figures    []machines.Figure `json:"figures"`
		References map[string]string `json:"references"`
	}{jsonSchema, summarizeMachine(m, nil), m.Figures(), m.References()})
}

func listMachines(w io.Writer, format string) error {
	var list []machineSummary
	boards := plainTable("Name", "Board", "Chip", "Target", "Units", "MHz", "GB/s", "f64 rate")
	names := plainTable("Name", "Also accepted")
	for _, entry := range machines.List() {
		m, err := machines.Builtin(entry.Name)
		if err != nil {
			return err
		}
		list = append(list, summarizeMachine(m, entry.Aliases))
		boards.AppendRow(table.Row{m.Name, m.Board, m.Processor, m.Target, m.Chip.ComputeUnits, m.Chip.ClockMHz,
			m.Chip.DRAMGBPerSecond, fmt.Sprintf("1/%d", m.Cycles.Mul64/m.Cycles.VALU)})
		names.AppendRow(table.Row{m.Name, strings.Join(entry.Aliases, ", ")})
	}
	if format == "json" {
		return writeJSON(w, struct {
			Schema   int              `json:"schema"`
			Machines []machineSummary `json:"machines"`
		}{jsonSchema, list})
	}
	fmt.Fprintf(w, "%s\n\n%s\n\nCase and punctuation do not matter. A rebrand gets the figures of the board in its row;\n"+
		"change them with --set. \"gcnca machines NAME\" prints every figure with its source.\n", boards.Render(), names.Render())
	return nil
}
