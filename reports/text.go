package reports

import (
	"io"
	"iter"
	"strings"

	"github.com/gcnca/gcnca/analysis"
)

// Text writes each kernel's whole report, in lines of at most 100 columns but for
// diagnostics and a wide ruler. The ruler and the timeline are drawn if the kernel has
// them. Several kernels of one file follow a summary of them.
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
	var file []*analysis.Kernel
	flush := func() {
		if len(file) > 1 {
			separate()
			p.summary(file)
		}
		for _, k := range file {
			if p.err() == nil {
				separate()
				(&kernelReport{p, k, k.Headline()}).write()
			}
		}
		file = nil
	}
	for k := range kernels {
		if len(file) > 0 && file[0].File != k.File {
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
	focus *analysis.Region
}

func (r *kernelReport) write() {
	for _, section := range [...]func(){
		r.headline, r.regions, r.bounds, r.loneTime, r.advice, r.curve, r.levels, r.dispatch,
		r.listing, r.timeline, r.waits, r.accesses, r.peak, r.carried, r.sourceLines,
		r.compiler, r.diagnostics, r.assumptions,
	} {
		section()
	}
}
