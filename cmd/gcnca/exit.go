package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/safetext"
)

// The exit statuses. The last two are what a shell gives for SIGINT and SIGPIPE.
const (
	statusDone        = 0
	statusFailed      = 1 // a budget, an expectation, a run or a cross-check
	statusBadInput    = 2 // any error that states no status
	statusInterrupted = 130
	statusClosedPipe  = 141
)

// An exitError ends the program with a given status. With no err it prints
// nothing, for a command that has said what went wrong.
type exitError struct {
	status int
	err    error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

// failed gives the status of a check that ran and did not pass to err, which may be nil.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return &exitError{statusFailed, err}
}

// report prints err and returns the exit status for it.
func report(stderr io.Writer, err error) int {
	status := statusBadInput
	if exit, ok := errors.AsType[*exitError](err); ok {
		status = exit.status
	} else if driver.IsRunFault(err) {
		status = statusFailed
	}
	switch {
	case err == nil:
		return statusDone
	case errors.Is(err, context.Canceled):
		status, err = statusInterrupted, errors.New("interrupted")
	case errors.Is(err, syscall.EPIPE):
		status, err = statusClosedPipe, errors.New("the output was cut short: its reader closed the pipe")
	}
	printError(stderr, err)
	return status
}

// printError writes err safely for a terminal. An error in the form that editors
// read, "file:line:column: error: ...", gets no prefix.
func printError(stderr io.Writer, err error) {
	message := strings.TrimRight(safetext.Block(err.Error()), "\n")
	if message == "" {
		return
	}
	if first, _, _ := strings.Cut(message, "\n"); !strings.Contains(first, ": error: ") {
		message = "gcnca: " + message
	}
	fmt.Fprintln(stderr, message)
}
