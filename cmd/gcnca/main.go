// Gcnca is a static throughput analyzer for AMD GCN and CDNA kernels.
// Run "gcnca help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gcnca/gcnca/internal/outfile"
)

// cleanupTime is how long an interrupted command gets to stop its child
// processes and remove its files, before the program ends without it.
const cleanupTime = 500 * time.Millisecond

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// With a listener, a closed pipe is an error from Write and not a silent death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := untilInterrupted(ctx, func() error { return execute(ctx, os.Args[1:], os.Stdout) })
	stop()
	outfile.DiscardAll()
	os.Exit(report(os.Stderr, err))
}

// untilInterrupted runs work, and gives up on it soon after ctx ends, whether
// or not it watches ctx.
func untilInterrupted(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case err := <-done:
			if err == nil {
				return nil
			}
		case <-time.After(cleanupTime):
		}
	}
	return context.Canceled
}
