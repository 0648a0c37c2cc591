package main

// What the commands that run a kernel share.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/kernel"
	"github.com/jedib0t/go-pretty/v6/progress"
	"github.com/spf13/cobra"
)

// runFlags are --launch and --max-steps.
type runFlags struct {
	launch   string
	maxSteps int64
}

func (f *runFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.launch, "launch", "", "run the kernel as the launch file `TOML` describes")
	cmd.Flags().Int64Var(&f.maxSteps, "max-steps", emu.DefaultMaxSteps, "end a run after `N` wave instructions")
	complete(cmd, "launch", cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt))
}

// options reads the launch file, if one was named.
func (f *runFlags) options() (opts emu.Options, err error) {
	if opts.MaxSteps = f.maxSteps; f.maxSteps < 1 {
		return opts, errors.New("--max-steps must be at least 1")
	}
	if f.launch != "" {
		opts.Launch, err = launch.Load(f.launch)
	}
	return opts, err
}

// kernelToRun returns the kernel that --kernel names, else the one that the
// launch names, else the module's only one. The launch may be nil.
func kernelToRun(module *kernel.Module, name string, l *launch.Launch) (*kernel.Kernel, error) {
	asker := "--kernel"
	if name == "" && l != nil {
		name, asker = l.Kernel, l.File
	}
	var launchable []*kernel.Kernel
	var names []string
	for _, k := range module.Kernels {
		if k.Name == name && name != "" {
			return k, nil
		}
		if k.Stage != kernel.Function || len(module.Kernels) == 1 {
			launchable, names = append(launchable, k), append(names, k.Name)
		}
	}
	list := cmp.Or(strings.Join(names, ", "), "only functions")
	switch {
	case name != "":
		return nil, fmt.Errorf("%s asks for the kernel %q, but %s has %s", asker, name, module.File, list)
	case len(launchable) != 1:
		return nil, fmt.Errorf("choose a kernel with --kernel: %s has %s", module.File, list)
	}
	return launchable[0], nil
}

// runKernel is emu.Run, with progress on a terminal once the run proves long.
// A fault comes back with the Result, as an error of the status of a failed run.
func runKernel(cmd *cobra.Command, k *kernel.Kernel, opts emu.Options, showProgress bool) (*emu.Result, error) {
	if showProgress && opts.Launch != nil && isTerminal(os.Stderr) {
		bar := progressBar{name: safetext.Line(k.Name), groups: opts.Launch.GroupCount(), next: time.Now().Add(time.Second)}
		opts.Progress = bar.update
		defer bar.stop()
	}
	result, err := emu.Run(cmd.Context(), k, opts)
	if _, ok := errors.AsType[*emu.Fault](err); ok {
		err = &exitError{statusFailed, err}
	}
	return result, err
}

const progressPeriod = 200 * time.Millisecond

// A progressBar shows the groups that have ended, on standard error.
type progressBar struct {
	name    string
	groups  int
	next    time.Time
	tracker *progress.Tracker
	stopped chan struct{}
}

func (b *progressBar) update(groups int, steps int64) {
	if time.Now().Before(b.next) {
		return
	}
	b.next = time.Now().Add(progressPeriod)
	message := fmt.Sprintf("%s: %4d million wave instructions", b.name, steps/1e6)
	if b.tracker == nil {
		b.start(message)
	}
	b.tracker.UpdateMessage(message)
	b.tracker.SetValue(int64(groups))
}

func (b *progressBar) start(message string) {
	b.tracker, b.stopped = &progress.Tracker{Message: message, Total: int64(b.groups)}, make(chan struct{})
	writer := progress.NewWriter()
	writer.SetOutputWriter(os.Stderr)
	writer.SetAutoStop(true)
	writer.SetUpdateFrequency(progressPeriod)
	writer.Style().Options.DoneString = "stopped"
	writer.AppendTracker(b.tracker)
	go func() {
		writer.Render()
		close(b.stopped)
	}()
}

func (b *progressBar) stop() {
	if b.tracker != nil {
		b.tracker.MarkAsDone()
		<-b.stopped
	}
}
