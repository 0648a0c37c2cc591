package reports

import (
	"io"
	"iter"
	"strings"

	"github.com/gcnca/gcnca/analysis"
)

// Text writes each kernel's whole report, in lines of at most 100 columns but for
// diagnostics and a wide ruler. The ruler and the timeline are drawn if the kernel has
// them. Where a file has several kernels, a summary of them follows the first one's
// answer, unless they are too many to hold.
func Text(w io.Writer, kernels iter.Seq[*analysis.Kernel], style Style) error {
	return newPrinter(w, style, false).reports(kernels)
}

// Markdown writes what Text writes, as GitHub-flavoured Markdown.
func Markdown(w io.Writer, kernels iter.Seq[*analysis.Kernel], style Style) error {
	return newPrinter(w, style, true).reports(kernels)
}

func (p *printer) reports(kernels iter.Seq[*analysis.Kernel]) error {
	started := false
	separate := func() {
		if started && p.markdown {
			p.line("\n---\n")
		} else if started {
			p.line("\n", strings.Repeat("=", pageWidth), "\n")
		}
		started = true
	}
	const mostHeld = 100
	var (
		file     []*analysis.Kernel
		streamed string // a file that has more kernels than are held
	)
	flush := func() {
		for i, k := range file {
			if p.err() != nil {
				break
			}
			separate()
			r := &kernelReport{p, k, k.Headline()}
			switch r.headline(); {
			case i > 0 || len(file) == 1 || k.File == streamed:
			case len(file) > mostHeld:
				streamed = k.File
				p.heading("This file", "It has more than "+whole(mostHeld)+" kernels, whose reports follow. --summary lists them, and --kernel NAME picks some.")
			default:
				p.heading("This file", "It has "+kernelCount(file)+". The report of the first goes on below, and the others' follow; --kernel NAME picks one.")
				p.summaryTable(file)
			}
			r.explain()
		}
		file = nil
	}
	for k := range kernels {
		if len(file) > mostHeld || len(file) > 0 && file[0].File != k.File {
			if flush(); p.err() != nil {
				break
			}
		}
		file = append(file, k)
	}
	flush()
	return p.Flush()
}

// A kernelReport writes the sections of one kernel. An empty section writes nothing.
type kernelReport struct {
	*printer
	k     *analysis.Kernel
	focus *analysis.Region // the region that the headline concerns
}

// explain writes what follows the headline.
func (r *kernelReport) explain() {
	for _, section := range [...]func(){
		r.matrixGaps, r.regions, r.bounds, r.loneTime, r.advice, r.curve, r.levels, r.dispatch, r.expected,
		r.listing, r.timeline, r.waits, r.accesses, r.peak, r.carried, r.sourceLines,
		r.compiler, r.diagnostics, r.assumptions,
	} {
		section()
	}
}
