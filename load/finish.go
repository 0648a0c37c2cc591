package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/marks"
)

// finish does what every format needs: it makes regions of the marks, and builds the graphs.
func finish(m *kernel.Module, comments commentMarks, opts Options) error {
	var errs kernel.ErrorList
	instructions := 0
	for _, k := range m.Kernels {
		if instructions += len(k.Code); instructions > MaxInstructions {
			return &kernel.Error{File: m.File, Cause: fmt.Sprintf("the file has more than the limit of %d instructions", MaxInstructions)}
		}
		k.Module = m
		events := comments[k]
		if !opts.KeepMarks {
			events = marks.Strip(k, events)
		}
		e := marks.Pair(k, events, MaxMarkDepth)
		if e == nil && len(k.Code) == 0 {
			e = &kernel.Error{Cause: k.Name + " holds no instruction but marks"}
		}
		if e == nil {
			if err := k.BuildGraph(); err != nil && !errors.As(err, &e) {
				return err
			}
		}
		if e != nil {
			e.File = m.File
			errs.Add(e)
		}
		slices.SortStableFunc(k.Diagnostics, func(a, b kernel.Diagnostic) int { return a.Line - b.Line })
	}
	return errs.Err()
}
