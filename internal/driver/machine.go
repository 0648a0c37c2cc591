package driver

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A MachineChoice says which machine an input is analyzed on.
type MachineChoice struct {
	// ASIC is a chip, a board or a machine file. "" is the input's own target, or
	// else the default machine.
	ASIC string
	Sets []string // figures to override, each KEY=VALUE
}

type machineKey struct{ name, sets string }

// Machine returns the machine for an input whose own target is given, or "".
func (p *Pipeline) Machine(choice MachineChoice, target string) (*machines.Machine, error) {
	if choice.ASIC != "" {
		return p.LoadMachine(choice.ASIC, choice.Sets)
	}
	// A target comes from the input, so it never names a file.
	return p.readMachine(cmp.Or(target, machines.Default), choice.Sets, machines.Builtin)
}

// LoadMachine returns a chip, a board or a machine file, with figures overridden by sets.
func (p *Pipeline) LoadMachine(name string, sets []string) (*machines.Machine, error) {
	return p.readMachine(name, sets, machines.Load)
}

func (p *Pipeline) readMachine(name string, sets []string, read func(string) (*machines.Machine, error)) (*machines.Machine, error) {
	return p.machines.get(machineKey{name, fmt.Sprintf("%q", sets)}, func() (*machines.Machine, error) {
		m, err := read(name)
		if err != nil || len(sets) == 0 {
			return m, err
		}
		if m, err = m.SetAll(sets...); err != nil {
			return nil, fmt.Errorf("--set %w", err)
		}
		return m, nil
	})
}

// checkGeneration refuses code on a machine of another generation, and says what would work.
func checkGeneration(module *kernel.Module, m *machines.Machine) error {
	err := m.CheckArch(module.Arch)
	if err == nil {
		return nil
	}
	return &kernel.Error{
		File: module.File, Cause: err.Error(), Err: err,
		Suggestion: fmt.Sprintf("machine code runs on one generation only; give its source, which is compiled for each chip, or choose a %s chip",
			module.Arch.Generation()),
	}
}

// stateAssumedTarget puts it beside each headline if the machine is only the oldest
// that reads the code. Chips of one generation differ even in their occupancy.
func stateAssumedTarget(in *Input, result *analysis.Result) {
	if !slices.ContainsFunc(in.Module.Diagnostics, func(d kernel.Diagnostic) bool { return d.Code == diag.AssumedTarget.String() }) {
		return
	}
	why := ", as the oldest that its code fits"
	if in.Compiled != nil {
		why = ""
	}
	for _, k := range result.Kernels {
		k.Assumptions = slices.Insert(k.Assumptions, 0, analysis.Assumption{
			Topic: "target", Flag: "--asic NAME", Headline: true, Brief: "the chip " + k.ASIC,
			Message: "The file names no chip; " + k.ASIC + " is assumed" + why,
		})
	}
}
