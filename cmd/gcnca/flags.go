package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/machines"
	"github.com/spf13/cobra"
)

// machineFlags are --asic and --set.
type machineFlags struct {
	asic string
	sets []string

	mu     sync.Mutex
	loaded map[string]*machines.Machine
}

func (f *machineFlags) register(cmd *cobra.Command) {
	cmd.Flags().VarP((*chipValue)(&f.asic), "asic", "c", "chip, board or machine file `NAME` (default: the input's own target, else "+machines.Default+")")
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

func (f *machineFlags) registerSet(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "override one machine figure, as `KEY=VALUE` (may be repeated)")
	complete(cmd, "set", completeFigure)
}

// machine returns the machine for an input whose own target is given, or "".
// It is safe in parallel.
func (f *machineFlags) machine(target string) (*machines.Machine, error) {
	if f.asic != "" {
		return f.load(f.asic, machines.Load)
	}
	return f.load(cmp.Or(target, machines.Default), machines.Builtin)
}

// load reads a machine once, with machines.Load or machines.Builtin, and applies --set.
func (f *machineFlags) load(name string, read func(string) (*machines.Machine, error)) (*machines.Machine, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if m := f.loaded[name]; m != nil {
		return m, nil
	}
	m, err := read(name)
	if err != nil {
		return nil, err
	}
	if len(f.sets) > 0 {
		if m, err = m.SetAll(f.sets...); err != nil {
			return nil, fmt.Errorf("--set %w", err)
		}
	}
	if f.loaded == nil {
		f.loaded = map[string]*machines.Machine{}
	}
	f.loaded[name] = m
	return m, nil
}

func complete(cmd *cobra.Command, flag string, values cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, values); err != nil {
		panic(err) // the command has no such flag
	}
}

// completeMachine also completes the last name of a list. Where no name fits,
// the shell offers files.
func completeMachine(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	before := typed[:strings.LastIndex(typed, ",")+1]
	for _, entry := range machines.List() {
		if name := before + entry.Name; strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

func completeFigure(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var keys []string
	for _, figure := range new(machines.Machine).Figures() {
		if strings.HasPrefix(figure.Key, typed) {
			keys = append(keys, cobra.CompletionWithDesc(figure.Key+"=", figure.Meaning))
		}
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

// A shapeValue is a flag of the form N or X,Y,Z. It is all zero until set; after
// that, an extent that was left out is 1.
type shapeValue [3]int

func (v *shapeValue) Type() string { return "shape" }

func (v *shapeValue) String() string {
	if *v == (shapeValue{}) {
		return ""
	}
	return fmt.Sprintf("%d,%d,%d", v[0], v[1], v[2])
}

func (v *shapeValue) Set(text string) error {
	parts := strings.Split(strings.ReplaceAll(text, "x", ","), ",")
	*v = shapeValue{1, 1, 1}
	for i, part := range parts {
		n, err := strconv.ParseInt(strings.TrimSpace(part), 10, 32)
		if err != nil || n < 1 || i >= len(v) {
			return fmt.Errorf("want N or X,Y,Z, each from 1 to %d", 1<<31-1)
		}
		v[i] = int(n)
	}
	return nil
}
