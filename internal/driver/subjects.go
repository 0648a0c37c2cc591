package driver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/machines"
)

// Subjects loads the named machines, with figures overridden by sets, and the code
// for each: a listing once, source once for each chip. An empty name is the input's
// own target. The caller fills in each subject's Options.
func (p *Pipeline) Subjects(ctx context.Context, path string, source Source, names, sets []string) ([]compare.Subject, error) {
	subjects := make([]compare.Subject, len(names))
	var chips, nameOfChip []string
	for i, name := range names {
		m, err := p.LoadMachine(cmp.Or(name, machines.Default), sets)
		if err != nil {
			return nil, err
		}
		if subjects[i].Machine = m; !slices.Contains(chips, m.Processor) {
			chips, nameOfChip = append(chips, m.Processor), append(nameOfChip, name)
		}
	}
	source.Many = len(chips) > 1
	inputs, err := p.openFor(ctx, path, source, nameOfChip)
	if err != nil {
		return nil, err
	}
	for i := range subjects {
		s := &subjects[i]
		in := inputs[min(slices.Index(chips, s.Machine.Processor), len(inputs)-1)]
		if names[i] == "" {
			if s.Machine, err = p.Machine(MachineChoice{Sets: sets}, in.Module.Target); err != nil {
				return nil, err
			}
		}
		s.Module, s.Compiled, s.Analyze = in.Module, in.Compiled != nil, in.Analyze
	}
	label(subjects, names)
	return subjects, nil
}

// openFor returns an input for each machine, or only one if it needs no compiler.
func (p *Pipeline) openFor(ctx context.Context, path string, source Source, names []string) ([]*Input, error) {
	first, err := p.Open(ctx, path, names[0], source)
	if err != nil || first.Compiled == nil {
		return []*Input{first}, err
	}
	type opened struct {
		in  *Input
		err error
	}
	inputs := []*Input{first}
	for o := range inOrder(ctx, names[1:], func(ctx context.Context, name string) opened {
		in, err := p.Open(ctx, path, name, source)
		if err != nil {
			err = fmt.Errorf("%w\nnote: this is in the compilation for %s", err, name)
		}
		return opened{in, err}
	}) {
		if o.err != nil {
			return nil, o.err
		}
		inputs = append(inputs, o.in)
	}
	return inputs, ctx.Err()
}

// label names each machine. Where names clash, a file goes by its own name, and then by its place.
func label(subjects []compare.Subject, names []string) {
	uses := map[string]int{}
	for _, s := range subjects {
		uses[s.Machine.Name]++
	}
	seen := map[string]int{}
	for i := range subjects {
		text := subjects[i].Machine.Name
		if _, err := machines.Builtin(names[i]); uses[text] > 1 && err != nil {
			text = filepath.Base(names[i])
		}
		if seen[text]++; seen[text] > 1 {
			text = fmt.Sprintf("%s#%d", text, seen[text])
		}
		subjects[i].Label = text
	}
}
