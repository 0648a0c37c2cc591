package reports

import (
	"io"
	"iter"
	"math"
	"strings"

	"github.com/gcnca/gcnca/analysis"
)

// Text writes each kernel's report, in lines of at most 100 columns but for diagnostics
// and a wide ruler. The ruler and the timeline are drawn if the kernel has them. A file
// of several kernels also gets a summary of them, unless they are too many to hold.
func Text(w io.Writer, kernels iter.Seq[*analysis.Kernel], style Style) error {
	return newPrinter(w, style, false).reports(kernels)
}

// Markdown writes what Text writes, as GitHub-flavoured Markdown.
func Markdown(w io.Writer, kernels iter.Seq[*analysis.Kernel], style Style) error {
	return newPrinter(w, style, true).reports(kernels)
}

func (p *printer) reports(kernels iter.Seq[*analysis.Kernel]) error {
	const mostHeld = 100
	var (
		file     []*analysis.Kernel
		streamed string // a file that has more kernels than are held
	)
	flush := func() {
		switch {
		case len(file) == 0:
			return
		case file[0].File == streamed:
			p.fileReports(file, "", false)
		case len(file) > mostHeld:
			streamed = file[0].File
			p.fileReports(file, "It has more than "+whole(mostHeld)+" kernels, whose reports follow. --summary lists them, and --kernel NAME picks some.", false)
		case len(file) == 1:
			p.fileReports(file, "", false)
		default:
			p.fileReports(file, "It has "+kernelCount(file)+"; --kernel NAME picks one.", true)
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

// fileReports writes the reports of one file's kernels. The remark on the file, if any,
// and its summary follow the first answer, or end short reports.
func (p *printer) fileReports(file []*analysis.Kernel, remark string, summarize bool) {
	if p.Short {
		p.shortReports(file, remark, summarize)
		return
	}
	for i, k := range file {
		if p.err() != nil {
			return
		}
		p.separate()
		r := p.reportOn(k)
		if r.headline(); i == 0 && remark != "" {
			if p.heading("This file", remark); summarize {
				p.summaryTable(file)
			}
		}
		r.explain()
	}
}

// separate parts a report from the one before it.
func (p *printer) separate() {
	if p.started && p.markdown {
		p.line("\n---\n")
	} else if p.started {
		p.line("\n", strings.Repeat("=", pageWidth), "\n")
	}
	p.started = true
}

// A kernelReport writes the sections of one kernel. An empty section writes nothing.
type kernelReport struct {
	*printer
	k     *analysis.Kernel
	focus *analysis.Region // the region that the headline concerns
	most  limits
}

// limits are the rows that the sections of both reports keep, unless Style.All is set.
type limits struct{ advice, diagnostics, matrixGaps, traceGaps, sourceLines, regions int }

func (p *printer) reportOn(k *analysis.Kernel) *kernelReport {
	return &kernelReport{p, k, k.Headline(), limits{
		advice: len(k.Advice), diagnostics: 30, matrixGaps: math.MaxInt, traceGaps: 30, sourceLines: 15, regions: 40,
	}}
}

// explain writes what follows the headline of the whole report.
func (r *kernelReport) explain() {
	for _, section := range [...]func(){
		r.traceGaps, r.matrixGaps, r.advice, r.sourceLines, r.regions, r.bounds, r.loneTime, r.curve, r.levels, r.dispatch, r.expected,
		r.listing, r.timeline, r.waits, r.accesses, r.peak, r.carried,
		r.compiler, r.diagnostics, r.assumptions,
	} {
		section()
	}
}
