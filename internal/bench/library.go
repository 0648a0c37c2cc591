package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/jedib0t/go-pretty/v6/table"
)

// The library holds each OpenCL kernel of testdata/kernels so many times, under names
// of their own. Neither program that is timed gains by a repeat.
const (
	libraryCopies = 20
	libraryTarget = "gfx942"
)

var kernelDirective = regexp.MustCompile(`\.amdhsa_kernel (\w+)`)

// library times the summary of a code object against its disassembly by LLVM.
func (b *bench) library() error {
	path := filepath.Join(b.dir, "library.co")
	kernels, err := b.buildLibrary(path)
	if err != nil {
		return err
	}
	summary := []string{b.gcnca, "analyze", "--summary", path}
	commands := []command{
		{args: []string{"llvm-objdump-22", "-d", path}},
		{args: summary},
		{args: summary, env: []string{"GOMAXPROCS=1"}},
		{args: append(summary, "--kernel", "saxpy_0")},
	}
	usages, err := measure(b.rounds, 2*patience, commands...)
	if err != nil {
		return err
	}
	t := table.NewWriter()
	t.AppendHeader(table.Row{"Command", "ms", "CPU ms", "MB"})
	for i, title := range []string{"llvm-objdump -d", "gcnca analyze --summary", "on one core", "with --kernel"} {
		t.AppendRow(table.Row{title, milliseconds(usages[i]), usages[i].cpu.Milliseconds(), megabytes(usages[i])})
	}
	show(fmt.Sprintf("A code object of %d kernels for %s:", kernels, libraryTarget), t)
	return nil
}

func (b *bench) buildLibrary(path string) (kernels int, err error) {
	sources, err := filepath.Glob("testdata/kernels/*/kernel.cl")
	if err != nil {
		return 0, err
	}
	// Kernels call functions of the same names.
	link := []string{"ld.lld-22", "-shared", "--allow-multiple-definition", "-o", path}
	for i, source := range sources {
		listing, err := b.compile(source)
		if err != nil {
			return 0, err
		}
		for n := range libraryCopies {
			renamed := listing
			for _, match := range kernelDirective.FindAllStringSubmatch(listing, -1) {
				renamed = regexp.MustCompile(`\b`+match[1]+`\b`).ReplaceAllString(renamed, match[1]+"_"+strconv.Itoa(n))
				kernels++
			}
			object, err := b.assemble(fmt.Sprintf("library/%d-%d.s", i, n), renamed)
			if link = append(link, object); err != nil {
				return 0, err
			}
		}
	}
	_, err = command{args: link}.start()
	return kernels, err
}

func (b *bench) compile(source string) (string, error) {
	path := filepath.Join(b.dir, "compiled.s")
	_, err := command{args: []string{
		"clang-22", "-x", "cl", "-cl-std=CL1.2", "-w", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + libraryTarget, "-nogpulib", "-O2",
		"-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/amdgcn--amdhsa.bc", "-include", "testdata/kernels/workitem.h",
		"-mcode-object-version=5", "-DHSA", "-S", "-o", path, source,
	}}.start()
	if err != nil {
		return "", err
	}
	listing, err := os.ReadFile(path)
	return string(listing), err
}

func (b *bench) assemble(name, listing string) (object string, err error) {
	path, err := b.write(name, listing)
	if err != nil {
		return "", err
	}
	_, err = command{args: []string{"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=" + libraryTarget, "-filetype=obj", "-o", path + ".o", path}}.start()
	return path + ".o", err
}
