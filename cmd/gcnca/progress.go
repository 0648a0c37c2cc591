package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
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

// A fileProgress is a one-line bar. Work that ends draws it, and no timer does. After it is
// wiped it stays away for a pause, so that something else can be printed.
type fileProgress struct {
	w     io.Writer // nil draws nothing
	total int

	mu             sync.Mutex
	files, kernels int
	share          float64 // of a lone file
	drawn          time.Time
	showing        bool
}

// newFileProgress returns a bar that draws only if it is wanted and standard error is a terminal.
func newFileProgress(cmd *cobra.Command, total int, wanted bool) *fileProgress {
	p := &fileProgress{total: total, drawn: time.Now()}
	if wanted && isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		p.w = cmd.ErrOrStderr()
	}
	return p
}

// newTally returns a tally that steps the bar, and prints each fault and note clear of it.
func (p *fileProgress) newTally(stderr io.Writer) *driver.Tally {
	return &driver.Tally{
		OnFile: func() { p.step(1, 0, 0) },
		OnFault: func(err error) {
			p.wipe()
			printError(stderr, err)
		},
		OnNote: func(note driver.Note) {
			p.wipe()
			fmt.Fprintln(stderr, safetext.Line(string(note)))
		},
	}
}

// stepKernel is a driver.Pipeline's OnKernel.
func (p *fileProgress) stepKernel(share float64) { p.step(0, 1, share) }

func (p *fileProgress) step(files, kernels int, share float64) {
	const width = 40
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files, p.kernels, p.share = p.files+files, p.kernels+kernels, p.share+share
	if p.w == nil || time.Since(p.drawn) < fileBarPause || p.total == 1 && p.kernels < 2 {
		return
	}
	done, count := float64(p.files)/float64(p.total), fmt.Sprintf("%d of %d files", p.files, p.total)
	if p.total == 1 {
		done, count = min(p.share, 1), fmt.Sprintf("%d kernels", p.kernels)
	} else if p.kernels > 0 {
		count += fmt.Sprintf(", %d kernels", p.kernels)
	}
	chars, filled := progress.StyleCharsDefault, int(width*done)
	fmt.Fprintf(p.w, "\r%s%s%s%s %s", chars.BoxLeft, strings.Repeat(chars.Finished, filled), strings.Repeat(chars.Unfinished, width-filled), chars.BoxRight, count)
	p.drawn, p.showing = time.Now(), true
}

func (p *fileProgress) wipe() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn = time.Now(); p.showing {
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
