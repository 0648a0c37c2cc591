package toolreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/machines"
	"github.com/jedib0t/go-pretty/v6/table"
)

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

// Machine writes every figure of m, as "json" or else as a machine file.
func Machine(w io.Writer, m *machines.Machine, format string) error {
	if format != "json" {
		_, err := io.WriteString(w, m.TOML())
		return err
	}
	return JSON(w, struct {
		Schema     int               `json:"schema"`
		Machine    machineSummary    `json:"machine"`
		Figures    []machines.Figure `json:"figures"`
		References map[string]string `json:"references"`
	}{analysis.Schema, summarizeMachine(m, nil), m.Figures(), m.References()})
}

// Machines lists the built-in machines, as "json" or else as tables.
func Machines(w io.Writer, format string) error {
	var list []machineSummary
	boards := PlainTable("Name", "Board", "Chip", "Target", "Units", "MHz", "GB/s", "f64 rate")
	names := PlainTable("Name", "Also accepted")
	for _, entry := range machines.All() {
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
		return JSON(w, struct {
			Schema   int              `json:"schema"`
			Machines []machineSummary `json:"machines"`
		}{analysis.Schema, list})
	}
	fmt.Fprintf(w, "%s\n\n%s\n\nCase and punctuation do not matter. A rebrand gets the figures of the board in its row;\n"+
		"change them with --set. \"gcnca machines NAME\" prints every figure with its source.\n", boards.Render(), names.Render())
	return nil
}
