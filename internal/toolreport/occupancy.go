package toolreport

import (
	"fmt"
	"io"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// An OccupancyEntry is one kernel's answer. The calculator's has no file.
type OccupancyEntry struct {
	File        string               `json:"file,omitempty"`
	Name        string               `json:"name,omitempty"`
	Demangled   string               `json:"demangled_name,omitempty"`
	ASIC        string               `json:"asic"`
	Usage       occupancy.Usage      `json:"usage"`
	Resources   *occupancy.Resources `json:"resources,omitempty"`
	Occupancy   occupancy.Result     `json:"occupancy"`
	Stairs      Staircases           `json:"staircase"`
	Diagnostics []kernel.Diagnostic  `json:"diagnostics,omitempty"`

	machine      *machines.Machine
	assumedGroup bool
}

// Staircases give the waves against each resource, with the others as they are.
type Staircases struct {
	VGPRs     []occupancy.Stair `json:"vgprs"`
	AGPRs     []occupancy.Stair `json:"agprs,omitempty"`
	SGPRs     []occupancy.Stair `json:"sgprs"`
	LDS       []occupancy.Stair `json:"lds_bytes"`
	GroupSize []occupancy.Stair `json:"group_size"`
}

// OccupancyOverrides are the resources that the user states, in place of a kernel's own.
type OccupancyOverrides struct {
	Group               occupancy.Overrides
	VGPRs, AGPRs, SGPRs *int // nil if not stated
}

// NewOccupancyEntry answers for a kernel of a file, or for the calculator if file is "".
func NewOccupancyEntry(m *machines.Machine, file string, k *kernel.Kernel, given OccupancyOverrides) (OccupancyEntry, error) {
	resources, diagnostics := occupancy.ResourcesOf(m, k, given.Group)
	e := OccupancyEntry{
		File: file, Name: k.Name, Demangled: pick.Demangled(k.Name), ASIC: m.Name, machine: m,
		Usage: resources.Usage, assumedGroup: resources.GroupSizeFrom == occupancy.FromDefault,
	}
	if file != "" {
		e.Resources, e.Diagnostics = &resources, slices.Concat(diagnostics, k.Diagnostics)
	}
	if given.VGPRs != nil {
		e.Usage.VGPRs = *given.VGPRs
	}
	if given.AGPRs != nil {
		e.Usage.AGPRs = *given.AGPRs
	}
	if given.SGPRs != nil {
		e.Usage.SGPRs = *given.SGPRs
	}
	var err error
	if e.Occupancy, err = occupancy.Of(m, e.Usage); err != nil {
		return e, err
	}
	stairs := func(resource occupancy.Limiter) []occupancy.Stair { return occupancy.Staircase(m, e.Usage, resource) }
	e.Stairs = Staircases{stairs(occupancy.VGPRs), stairs(occupancy.AGPRs), stairs(occupancy.SGPRs), stairs(occupancy.LDS), stairs(occupancy.Groups)}
	return e, nil
}

// Occupancy writes one or more entries, as "json" or else as text.
func Occupancy(w io.Writer, entries []OccupancyEntry, format string) error {
	if format == "json" {
		// The first kernel stands at the top too, so that one script reads both forms.
		report := struct {
			Schema int `json:"schema"`
			OccupancyEntry
			Overrides []machines.Figure `json:"overrides,omitempty"`
			Kernels   []OccupancyEntry  `json:"kernels,omitempty"`
		}{Schema: analysis.Schema, OccupancyEntry: entries[0], Overrides: entries[0].machine.Overrides()}
		if entries[0].File != "" {
			report.Kernels = entries
		}
		return JSON(w, report)
	}
	for i := range entries {
		if i > 0 {
			fmt.Fprintln(w)
		}
		entries[i].writeText(w)
	}
	return nil
}
