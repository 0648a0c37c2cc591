package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The test binary is also a fake compiler, which misbehaves as fakeVariable says.
const (
	fakeVariable    = "GCNCA_TEST_FAKE"
	fakePIDVariable = "GCNCA_TEST_PID_FILE"
)

func serveFakeTool() {
	switch os.Getenv(fakeVariable) {
	case "":
		return
	case "refuse":
		fmt.Fprintf(os.Stderr, "%s:3:1: error: \x1b[31mno\n", os.Args[len(os.Args)-1])
		os.Exit(1)
	case "crash":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
	case "hang": // with a child, and a temporary file
		_, _ = os.CreateTemp("", "left")
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), fakeVariable+"=sleep")
		if child.Start() == nil {
			_ = os.WriteFile(os.Getenv(fakePIDVariable), []byte(strconv.Itoa(child.Process.Pid)), 0o666)
		}
	case "silent":
		os.Exit(0)
	}
	time.Sleep(time.Minute)
	os.Exit(0)
}

const smallIR = "define void @f() {\n  ret void\n}\n"

// compileWithFake compiles with a fake llc, and checks that no file is left.
func compileWithFake(ctx context.Context, t *testing.T, behaviour string, timeout time.Duration) error {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv(fakeVariable, behaviour)
	_, err = Compile(ctx, sourceOf("dir/f.ll", smallIR), Options{Tools: Overrides{LLC: self}, Timeout: timeout})
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return err
}

func TestToolRefuses(t *testing.T) {
	err := compileWithFake(t.Context(), t, "refuse", 0)
	wantError(t, err, "llc failed", "dir/f.ll:3:1: error")
	if err != nil && strings.Contains(err.Error(), "\x1b") {
		t.Errorf("an escape code was passed on: %q", err)
	}
}

func TestToolCrashes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a killed process looks like any failure")
	}
	wantError(t, compileWithFake(t.Context(), t, "crash", 0), "llc crashed (killed)")
}

func TestToolWritesNothing(t *testing.T) {
	wantError(t, compileWithFake(t.Context(), t, "silent", 0), "no kernel or function")
}

func TestToolTimesOut(t *testing.T) {
	t.Setenv(fakePIDVariable, filepath.Join(t.TempDir(), "pid"))
	wantError(t, compileWithFake(t.Context(), t, "hang", 200*time.Millisecond), "llc timed out after 200ms", "--timeout")
}

func TestCancelStopsTheProcessGroup(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	pidFile := filepath.Join(t.TempDir(), "pid")
	t.Setenv(fakePIDVariable, pidFile)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			if pid, _ := os.ReadFile(pidFile); len(pid) > 0 {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	}()
	if err := compileWithFake(ctx, t, "hang", 0); !errors.Is(err, context.Canceled) {
		t.Fatalf("error = %v, want a cancellation", err)
	}
	pid, _ := os.ReadFile(pidFile)
	for range 1000 {
		if stat, err := os.ReadFile("/proc/" + string(pid) + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the tool's child %s still runs", pid)
}

func TestMissingToolsNameTheirPackages(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	clearToolVariables(t)
	for name, want := range map[string]string{"a.cl": "clang-19", "a.ll": "llvm-19"} {
		_, err := Compile(t.Context(), sourceOf(name, smallIR), Options{})
		wantError(t, err, name, "apt install "+want)
	}
	t.Setenv(LLC.Variable(), "/no/such/llc")
	_, err := Compile(t.Context(), sourceOf("a.ll", smallIR), Options{})
	wantError(t, err, "GCNCA_LLC", "/no/such/llc")
}

func TestFindProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("programs have other names")
	}
	first, second := t.TempDir(), t.TempDir()
	t.Setenv("PATH", first+":"+second)
	for _, c := range []struct{ dir, add, want string }{
		{second, "clang", "clang"},
		{second, "clang-9", "clang-9"},
		{second, "clang-19", "clang-19"},
		{second, "clang-tidy-20", "clang-19"},
		{first, "clang", "clang"},
	} {
		if err := os.WriteFile(filepath.Join(c.dir, c.add), nil, 0o777); err != nil {
			t.Fatal(err)
		}
		if got, want := findPrograms([]string{"clang"})[0], filepath.Join(c.dir, c.want); got != want {
			t.Errorf("after adding %s: found %s, want %s", c.add, got, want)
		}
	}
}

func TestTimeLimits(t *testing.T) {
	usual, chosen := &job{}, &job{Options: Options{Timeout: time.Second}}
	if usual.limitFor("clang") != 10*time.Minute || usual.limitFor(driverTitle) != time.Minute || chosen.limitFor("llc") != time.Second {
		t.Error("want ten minutes for LLVM, one for the rest, and the user's limit for all")
	}
}
