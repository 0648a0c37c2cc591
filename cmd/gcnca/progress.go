package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/kernel"
	"github.com/jedib0t/go-pretty/v6/progress"
	"github.com/spf13/cobra"
)

// fileBarPause is the time before the bar first shows, and between its redraws.
const fileBarPause = 150 * time.Millisecond

// A fileProgress is a one-line bar. Its caller draws it, and no timer does, so
// that it can be wiped before anything else is printed.
type fileProgress struct {
	w           io.Writer // nil draws nothing
	done, total int
	drawn       time.Time
	showing     bool
}

// newFileProgress returns a bar that draws only if it is wanted and standard error is a terminal.
func newFileProgress(cmd *cobra.Command, total int, wanted bool) *fileProgress {
	p := &fileProgress{total: total, drawn: time.Now()}
	if wanted && isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		p.w = cmd.ErrOrStderr()
	}
	return p
}

// newTally returns a tally that steps the bar, and prints each fault clear of it.
func (p *fileProgress) newTally(stderr io.Writer) *driver.Tally {
	return &driver.Tally{OnFile: p.step, OnFault: func(err error) {
		p.wipe()
		printError(stderr, err)
	}}
}

func (p *fileProgress) step() {
	const width = 40
	if p.done++; p.w == nil || time.Since(p.drawn) < fileBarPause {
		return
	}
	chars, bar := progress.StyleCharsDefault, ""
	for i := range width {
		if i < width*p.done/p.total {
			bar += chars.Finished
		} else {
			bar += chars.Unfinished
		}
	}
	fmt.Fprintf(p.w, "\r%s%s%s %d of %d files", chars.BoxLeft, bar, chars.BoxRight, p.done, p.total)
	p.drawn, p.showing = time.Now(), true
}

func (p *fileProgress) wipe() {
	if p.showing {
		fmt.Fprintf(p.w, "\r%79s\r", "")
		p.showing = false
	}
}

// runWithProgress is emu.Run, with a bar on a terminal once the run proves long.
func runWithProgress(ctx context.Context, k *kernel.Kernel, opts emu.Options) (*emu.Result, error) {
	if opts.Launch != nil && isTerminal(os.Stderr) {
		bar := runProgress{name: safetext.Line(k.Name), groups: opts.Launch.GroupCount(), next: time.Now().Add(time.Second)}
		opts.Progress = bar.update
		defer bar.stop()
	}
	return emu.Run(ctx, k, opts)
}

// runBarPause is the time between the redraws of a run's bar.
const runBarPause = 200 * time.Millisecond

// A runProgress shows the groups that have ended, on standard error.
type runProgress struct {
	name    string
	groups  int
	next    time.Time
	tracker *progress.Tracker
	stopped chan struct{}
}

func (b *runProgress) update(groups int, steps int64) {
	if time.Now().Before(b.next) {
		return
	}
	b.next = time.Now().Add(runBarPause)
	message := fmt.Sprintf("%s: %4d million wave instructions", b.name, steps/1e6)
	if b.tracker == nil {
		b.start(message)
	}
	b.tracker.UpdateMessage(message)
	b.tracker.SetValue(int64(groups))
}

func (b *runProgress) start(message string) {
	b.tracker, b.stopped = &progress.Tracker{Message: message, Total: int64(b.groups)}, make(chan struct{})
	writer := progress.NewWriter()
	writer.SetOutputWriter(os.Stderr)
	writer.SetAutoStop(true)
	writer.SetUpdateFrequency(runBarPause)
	writer.Style().Options.DoneString = "stopped"
	writer.AppendTracker(b.tracker)
	go func() {
		writer.Render()
		close(b.stopped)
	}()
}

func (b *runProgress) stop() {
	if b.tracker != nil {
		b.tracker.MarkAsDone()
		<-b.stopped
	}
}
