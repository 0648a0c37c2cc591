package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/testenv"
)

func TestMain(m *testing.M) {
	compile.ServeChild()
	os.Exit(m.Run())
}

func TestEveryLanguageWorks(t *testing.T) {
	if !radv.Built {
		t.Skip("this build has no driver loader")
	}
	report, err := Examine(t.Context(), compile.Options{})
	if err != nil || len(report.Languages) != len(languages) {
		t.Fatalf("got %+v, %v", report, err)
	}
	for _, l := range report.Languages {
		t.Run(l.Name, func(t *testing.T) {
			if l.Missing != nil {
				testenv.Missing(t, string(l.Missing[0]))
			}
			if !l.Works {
				t.Error(l.Problem)
			}
		})
	}
}

func TestFaultyCompilersAreFound(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	llc := testenv.Tool(t, "llc-19")
	for body, want := range map[string]string{
		llc + ` "$@" | sed /buffer_store/d`: "work-item 0 stores 0 in place of 1",
		`echo "no such target" >&2; exit 1`: "no such target",
	} {
		wrapper := filepath.Join(t.TempDir(), "llc")
		if err := os.WriteFile(wrapper, []byte("#!/bin/sh\n"+body), 0o777); err != nil {
			t.Fatal(err)
		}
		err := trySample(t.Context(), "fill.ll", compile.Options{Tools: compile.Overrides{compile.LLC: wrapper}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestNothingWorksWithoutCompilers(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, tool := range []compile.Tool{compile.Clang, compile.LLC, compile.SPIRVVal} {
		t.Setenv(tool.Variable(), "")
	}
	report, err := Examine(t.Context(), compile.Options{})
	if err != nil || slices.ContainsFunc(report.Languages, func(l Language) bool { return l.Works }) ||
		!slices.Contains(report.Languages[0].Missing, compile.Clang) {
		t.Errorf("got %+v, %v", report, err)
	}
}
