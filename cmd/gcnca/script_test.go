package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "refresh the files that the scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gcnca": main})
}

// TestScripts runs testdata/script/*.txtar. Beyond the usual commands a script has:
//
//	status N ARGS...  run gcnca, and require that exit status
//	needs PROGRAM...  skip without these programs; "shared" stands for the corpus and sets $SHARED
//	$ROOT             the repository
func TestScripts(t *testing.T) {
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:             filepath.Join("testdata", "script"),
		UpdateScripts:   *update,
		ContinueOnError: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Values[scriptTest{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus, "needs": scriptNeeds},
	})
}

type scriptTest struct{}

func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: status N ARGS...")
	}
	got := 0
	err := ts.Exec("gcnca", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func scriptNeeds(ts *testscript.TestScript, _ bool, args []string) {
	tb, ok := ts.Value(scriptTest{}).(testing.TB)
	if !ok {
		ts.Fatalf("the script has no test")
	}
	for _, name := range args {
		if name == "shared" {
			ts.Setenv("SHARED", testenv.Shared(tb))
		} else {
			testenv.Tool(tb, name)
		}
	}
}
