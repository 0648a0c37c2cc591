package analysis

// The parts of a kernel's result that need no timing.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

func describeKernel(s *study) *Kernel {
	k, m, module := s.fn.kernel, s.setup.machine, s.setup.module
	out := &Kernel{
		File: module.File, Name: k.Name, Demangled: pick.Demangled(k.Name), Stage: k.Stage, Dialect: module.Dialect, ASIC: m.Name,
		Machine:      Machine{Board: m.Board, Target: m.Target, ComputeUnits: m.Chip.ComputeUnits, ClockMHz: m.Chip.ClockMHz},
		Instructions: len(k.Code), Resources: s.fn.resources, Occupancy: s.occupancy,
		Memory: levelNames[s.setup.opts.Memory], Focus: slices.Index(s.regions, s.focus),
	}
	for _, figure := range m.Overrides() {
		out.Machine.Overrides = append(out.Machine.Overrides, figure.Key+"="+figure.Value)
	}
	for i := range k.Code {
		out.CodeBytes += k.Code[i].Size()
	}
	return out
}

// gatherDiagnostics sorts those of the steps, the loader and the lint by line.
func gatherDiagnostics(s *study) []kernel.Diagnostic {
	k := s.fn.kernel
	for l := range k.Loops {
		endless := func(fn *function) bool { return fn.evidence.facts.Loops[l].Endless }
		if class := slices.IndexFunc(s.classes, endless); class >= 0 {
			s.note(kernel.SeverityWarning, diag.EndlessLoop, k.Blocks[k.Loops[l].Header].First,
				"the loop "+k.Loops[l].Name+" never ends; the figures count "+words.CountPrecise(s.classes[class].trips(l), "trip", "trips")+" of it")
		}
	}
	var linted []kernel.Diagnostic
	if s.flow != nil {
		linted = s.flow.lint.Diagnostics
	}
	return byLine(s.notes, k.Diagnostics, s.fn.resourceNotes, s.fn.evidence.hints.remarks, linted)
}

// byLine joins lists of diagnostics, and is never nil.
func byLine(lists ...[]kernel.Diagnostic) []kernel.Diagnostic {
	all := append([]kernel.Diagnostic{}, slices.Concat(lists...)...)
	slices.SortStableFunc(all, func(a, b kernel.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return all
}
