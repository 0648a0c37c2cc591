package compile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/safetext"
)

const (
	maxOutputBytes  = 256 << 20 // of a program's standard output: as much as a listing may have
	maxMessageBytes = 1 << 20   // of its standard error
	maxMessageLines = 40        // that are passed on
)

// A TimeoutError says that a program was stopped at the time limit.
type TimeoutError struct {
	Program string
	Limit   time.Duration
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("%s timed out after %v and was stopped; --timeout allows more", e.Program, e.Limit)
}

// A ToolError says that a program refused its input, or crashed.
type ToolError struct {
	Program  string
	Crash    string // the signal, or "" for an orderly refusal
	Messages string // what it printed, with the user's file names
}

func (e *ToolError) Error() string {
	head := e.Program + " failed"
	if e.Crash != "" {
		head = fmt.Sprintf("%s crashed (%s)", e.Program, e.Crash)
	}
	if e.Messages == "" {
		return head
	}
	return head + ":\n" + e.Messages
}

// A cappedBuffer keeps the first bytes written to it, and counts the rest as lost.
type cappedBuffer struct {
	kept  bytes.Buffer
	limit int
	lost  bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := min(len(p), b.limit-b.kept.Len())
	b.kept.Write(p[:room])
	b.lost = b.lost || room < len(p)
	return len(p), nil
}

type invocation struct {
	path  string
	args  []string
	env   []string
	stdin []byte
	// strays finds the files that a running program has outside the job's folder. It may be nil.
	strays func(pid int) []string
}

type result struct{ stdout, stderr string }

// bothStreams is for a program that may print on either. glslang's log is on
// standard output before version 16.5, and on standard error from then on.
func (r result) bothStreams() string { return r.stdout + "\n" + r.stderr }

func (j *job) command(path string, args ...string) invocation {
	return invocation{path: path, args: args, env: os.Environ()}
}

func (j *job) limitFor(program string) time.Duration {
	if t := Tool(program); t == Clang || t == HIPCC || t == LLC {
		return cmp.Or(j.Timeout, llvmTimeout)
	}
	return cmp.Or(j.Timeout, defaultTimeout)
}

// execute runs a program in the job's folder, under the time limit. When it
// returns, the program and all that it started are gone.
func (j *job) execute(title string, inv invocation) (result, error) {
	limit := j.limitFor(title)
	ctx, cancel := context.WithTimeout(j.ctx, limit)
	defer cancel()
	dir, err := filepath.Abs(j.dir)
	if err != nil {
		return result{}, err
	}
	stdout, stderr := &cappedBuffer{limit: maxOutputBytes}, &cappedBuffer{limit: maxMessageBytes}
	cmd := exec.CommandContext(ctx, inv.path, inv.args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(inv.env, []string{"TMPDIR=" + dir, "TMP=" + dir, "TEMP=" + dir, "LLVM_DISABLE_SYMBOLIZATION=1"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(inv.stdin), stdout, stderr
	cmd.WaitDelay = time.Second
	isolate(cmd, inv.strays)
	err = cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, but left a child that holds its output open
		_ = cmd.Cancel()
		err = nil
	}

	r := result{stdout.kept.String(), stderr.kept.String()}
	var exit *exec.ExitError
	switch {
	case j.ctx.Err() != nil:
		return r, j.ctx.Err()
	case err != nil && ctx.Err() != nil:
		return r, &TimeoutError{title, limit}
	case errors.As(err, &exit):
		failure := &ToolError{Program: title, Messages: j.messages(r.stderr)}
		if failure.Messages == "" || Tool(title) == Glslang {
			failure.Messages = j.messages(r.bothStreams())
		}
		if !exit.Exited() {
			failure.Crash = strings.TrimPrefix(exit.String(), "signal: ")
		}
		return r, failure
	case err != nil:
		return r, fmt.Errorf("cannot run %s: %w", title, err)
	case stdout.lost:
		return r, fmt.Errorf("%s wrote more than %d MB", title, maxOutputBytes>>20)
	}
	return r, nil
}

// run runs a tool, and records the step.
func (j *job) run(t Tool, args ...string) (result, error) {
	if err := j.need(t); err != nil {
		return result{}, err
	}
	r, err := j.execute(string(t), j.command(j.tools[t], args...))
	if err != nil {
		return r, err
	}
	step := Step{Tool: t, Command: []string{filepath.Base(j.tools[t])}}
	for _, arg := range args {
		step.Command = append(step.Command, j.restoreNames(arg))
	}
	step.Version, _ = j.version(t, j.tools[t]) // a wrapper need not know --version
	j.out.Steps = append(j.out.Steps, step)
	return r, nil
}

// read returns a file that a tool should have written.
func (j *job) read(t Tool, name string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(j.dir, name))
	if err != nil || len(data) == 0 {
		return nil, fmt.Errorf("%s reported success, but wrote no code", t)
	}
	return data, nil
}

// messages makes a program's output fit to pass on: with the user's file names,
// without stack traces and control characters, and of bounded length.
func (j *job) messages(output string) string {
	var lines []string
	for line := range strings.Lines(withoutRemarks(output)) {
		line = strings.TrimRight(line, " \t\r\n")
		if strings.HasPrefix(line, "PLEASE submit a bug report") || line == "Stack dump:" {
			break
		}
		if line == "" || strings.Contains(line, "is not a conformant Vulkan implementation") || slices.ContainsFunc(j.staged, func(f stagedFile) bool { return f.name == line }) {
			continue
		}
		if len(lines) == maxMessageLines {
			lines = append(lines, "(further messages left out)")
			break
		}
		lines = append(lines, printable(j.restoreNames(line[:min(len(line), 1000)])))
	}
	return strings.Join(lines, "\n")
}

// passWarnings keeps the warnings of a compiler that succeeded.
func (j *job) passWarnings(t Tool, output string) {
	for line := range strings.Lines(j.messages(output)) {
		if (strings.Contains(line, "warning: ") || strings.HasPrefix(line, "WARNING: ")) && !strings.Contains(line, "'#pragma once'") {
			j.warn(diag.CompilerWarning, "%s: %s", t, strings.TrimSpace(line))
		}
	}
}

// printable keeps tabs, which line a compiler's caret up with the source.
func printable(s string) string {
	parts := strings.Split(s, "\t")
	for i := range parts {
		parts[i] = safetext.Line(parts[i])
	}
	return strings.Join(parts, "\t")
}
