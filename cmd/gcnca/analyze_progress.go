package main

import (
	"fmt"
	"io"
	"time"

	"github.com/jedib0t/go-pretty/v6/progress"
)

// progressPause is the time before the bar first shows, and between its redraws.
const progressPause = 150 * time.Millisecond

// A fileProgress is a one-line bar. Its caller draws it, and no timer does, so
// that it can be wiped before anything else is printed.
type fileProgress struct {
	w           io.Writer // nil draws nothing
	done, total int
	drawn       time.Time
	showing     bool
}

func newFileProgress(w io.Writer, total int) *fileProgress {
	return &fileProgress{w: w, total: total, drawn: time.Now()}
}

func (p *fileProgress) step() {
	const width = 40
	if p.done++; p.w == nil || time.Since(p.drawn) < progressPause {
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
