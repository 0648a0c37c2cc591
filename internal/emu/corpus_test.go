package emu_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func kernelOf(t testing.TB, module *kernel.Module, name string) *kernel.Kernel {
	t.Helper()
	for _, k := range module.Kernels {
		if k.Name == name || name == "" && k.Stage != kernel.Function {
			return k
		}
	}
	t.Fatalf("%s has no kernel %q", module.File, name)
	return nil
}

func loadFile(t testing.TB, path string) *kernel.Module {
	t.Helper()
	module, err := load.File(path, codetest.AnyArch)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// check runs a launch, and fails the test unless it expects something and gets it.
func check(t testing.TB, module *kernel.Module, l *launch.Launch) *emu.Result {
	t.Helper()
	result, err := emu.Run(t.Context(), kernelOf(t, module, l.Kernel), emu.Options{Launch: l})
	if err != nil {
		t.Fatal(err)
	}
	expected := 0
	for _, out := range result.Outputs {
		if out.Expect == nil {
			continue
		}
		expected++
		if count, first := out.Compare(out.Got, out.Expect, 5); count > 0 {
			t.Errorf("%s: %d elements differ: %+v", out.Name, count, first)
		}
	}
	if expected == 0 {
		t.Error("the launch expects nothing")
	}
	return result
}

func TestEveryBuildGivesItsOutputs(t *testing.T) {
	codetest.EachCorpus(t, everyBuildGivesItsOutputs)
}

func everyBuildGivesItsOutputs(t *testing.T, corpus codetest.Corpus) {
	for _, path := range corpus.Files(t, "kernels/*/launch.toml") {
		l, err := launch.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		builds, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*-*-O?.*"))
		if len(builds) == 0 {
			t.Errorf("%s has no builds", path)
		}
		for _, build := range builds {
			t.Run(l.Kernel+"/"+filepath.Base(build), func(t *testing.T) {
				if result := check(t, loadFile(t, build), l); len(result.Notes) > 0 {
					t.Errorf("notes: %+v", result.Notes)
				}
			})
		}
	}
}

func checkBuild(t *testing.T, b codetest.Build, listing string) {
	t.Helper()
	l, err := launch.Load(b.Launch())
	if err != nil {
		t.Fatal(err)
	}
	if result := check(t, loadFile(t, listing), l); len(result.Notes) > 0 {
		t.Errorf("notes: %+v", result.Notes)
	}
}

// Southern Islands computes with halves through conversions, which carry the modifiers.
func TestLaterKernelsOnSouthernIslands(t *testing.T) {
	for _, b := range codetest.Builds(t, "gfx601") {
		if filepath.Base(filepath.Dir(b.Dir)) == "kernels-later" {
			t.Run(b.Name(), func(t *testing.T) { checkBuild(t, b, b.Listing(t)) })
		}
	}
}

func TestEveryLaterBuildGivesItsOutputs(t *testing.T) { codetest.EachLaterBuild(t, checkBuild) }

// The builds for Mesa list no arguments, so their pointers must be found too.
func TestStartersRun(t *testing.T) {
	codetest.EachCorpus(t, func(t *testing.T, corpus codetest.Corpus) {
		for _, k := range corpus.Kernels(t, "kernels/*/*-O[12].s") {
			if k.Stage == kernel.Function {
				continue
			}
			starter, err := emu.FindStarter(t.Context(), k)
			if err != nil {
				t.Errorf("%s: %v", k.Module.File, err)
				continue
			}
			var text bytes.Buffer
			starter.Write(&text)
			l, err := launch.Parse("start.toml", text.Bytes())
			if err != nil {
				t.Fatal(err)
			}
			result, err := emu.Run(t.Context(), k, emu.Options{Launch: l})
			if err != nil || len(result.Notes) > 0 || result.Reached < result.Instructions/2 {
				t.Errorf("%s: %v; notes %v, and %d of %d reached", k.Module.File, err, result.Notes, result.Reached, result.Instructions)
			}
		}
	})
}
