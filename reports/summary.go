package reports

import (
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// Summary writes a table with one row for each kernel. It needs no rows of instructions.
func Summary(w io.Writer, kernels iter.Seq[*analysis.Kernel], style Style) error {
	p := newPrinter(w, style, false)
	p.summary(slices.Collect(kernels))
	return p.Flush()
}

// MarkdownSummary writes what Summary writes, as GitHub-flavoured Markdown.
func MarkdownSummary(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error {
	p := newPrinter(w, Style{}, true)
	p.summary(slices.Collect(kernels))
	return p.Flush()
}

// kernelCount counts kernels and functions apart.
func kernelCount(kernels []*analysis.Kernel) string {
	functions := 0
	for _, k := range kernels {
		if k.Stage == kernel.Function {
			functions++
		}
	}
	var counts []string
	if functions < len(kernels) {
		counts = append(counts, words.CountFigure(float64(len(kernels)-functions), "kernel"))
	}
	if functions > 0 {
		counts = append(counts, words.CountFigure(float64(functions), "function"))
	}
	return strings.Join(counts, " and ")
}

// sameFileAndMachine reports whether the kernels are of one file, and whether on one machine.
func sameFileAndMachine(kernels []*analysis.Kernel) (oneFile, oneMachine bool) {
	return !slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.File != kernels[0].File }),
		!slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.ASIC != kernels[0].ASIC })
}

func (p *printer) summary(kernels []*analysis.Kernel) {
	if len(kernels) == 0 {
		return
	}
	first, title := kernels[0], kernelCount(kernels)
	oneFile, oneMachine := sameFileAndMachine(kernels)
	if folder := sharedFolder(kernels); oneFile {
		title += " in " + elide(first.File, 60)
	} else if container := sharedContainer(kernels); container != "" {
		title += " in " + elide(container, 60)
	} else if folder != "" {
		title += " under " + elide(folder, 60)
	}
	if oneMachine {
		title += " on " + first.ASIC
	}
	p.paragraph(title + settingsText(kernels) + ".")
	p.summaryTable(kernels)
}

// settingsText names the flags that changed every kernel's figures, to follow a title.
func settingsText(kernels []*analysis.Kernel) string {
	first := kernels[0]
	settings := slices.Clone(first.Machine.Overrides)
	if first.Memory != "" && first.Memory != "l1" {
		settings = append(settings, "--memory "+first.Memory)
	}
	if i := slices.IndexFunc(kernels, func(k *analysis.Kernel) bool { return k.Headline().Waves != k.Occupancy.WavesPerSIMD }); i >= 0 {
		differs := func(k *analysis.Kernel) bool {
			return k.Headline().Measured > 0 && k.Headline().Waves != kernels[i].Headline().Waves
		}
		if slices.ContainsFunc(kernels, differs) {
			settings = append(settings, "each trace's own waves")
		} else {
			settings = append(settings, "--waves "+words.Figure(kernels[i].Headline().Waves))
		}
	}
	if len(settings) == 0 {
		return ""
	}
	return ", with " + strings.Join(settings, ", ")
}

// summaryTable lists the kernels. Functions count in their callers, so they follow only if there is no kernel,
// if they have warnings, or if every row is wanted.
func (p *printer) summaryTable(all []*analysis.Kernel) {
	kernels := slices.DeleteFunc(slices.Clone(all), isFunction)
	var unlisted []string
	hasKernel := len(kernels) > 0
	for _, k := range all {
		switch {
		case !isFunction(k):
		case !hasKernel || p.All || p.markdown || warningCount(k) > 0 || k.Focus > 0:
			kernels = append(kernels, k)
		default:
			unlisted = append(unlisted, elide(cxxname.Short(k.Name), nameWidth))
		}
	}
	p.paragraph(p.summaryLegend(kernels))
	p.summaryRows(kernels)
	if n := len(unlisted); n > 0 {
		const named = 3
		p.paragraph("Counted in " + words.Form(n, "its", "their") + " callers, and listed with --all: the " + words.Form(n, "function ", "functions ") +
			words.AndMore(slices.Compact(slices.Sorted(slices.Values(unlisted))), named) + ".")
	}
}

func isFunction(k *analysis.Kernel) bool { return k.Stage == kernel.Function }

func (p *printer) summaryLegend(kernels []*analysis.Kernel) string {
	unit, noise := "per wave", 0.0
	for _, k := range kernels {
		if h := k.Headline(); basisOf(h).showsError() {
			noise = max(noise, h.Error/h.Throughput)
		}
	}
	if i := slices.IndexFunc(kernels, func(k *analysis.Kernel) bool { return k.Focus > 0 }); i >= 0 {
		unit = p.reportOn(kernels[i]).onePass()
	}
	s := "Waves: occupancy per SIMD. Cycles: throughput " + unit + ", lower is better"
	if noise > 0 {
		s += "; gcnca's own sampling moves it by up to " + words.Figure(math.Ceil(1000*noise)/10) + "%"
	}
	if slices.ContainsFunc(kernels, assumes("quick")) {
		s += ". For speed, so many kernels get short schedules and no cache model; --full or --kernel gives both"
	}
	if s += ". Latency: cycles for a wave alone."; slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.Headline().Matrix != nil }) {
		s += " Matrix: the matrix unit's busy share of the throughput."
	}
	return s
}

func (p *printer) summaryRows(kernels []*analysis.Kernel) {
	oneFile, oneMachine := sameFileAndMachine(kernels)
	g := grid{columns: []column{
		{"File", heading}, {"Kernel", heading}, {"Machine", elided}, {"VGPRs", numeric}, {"AGPRs", numeric}, {"Waves", numeric},
		{"Limit", fixed}, {"Cycles", numeric}, {"Latency", numeric}, {"Matrix", numeric}, {"Bottleneck", fixed}, {"Notes", fixed},
	}}
	var (
		notes     summaryNotes
		marks     legend
		names     = distinctNames(kernels)
		folder    = sharedFolder(kernels)
		container = sharedContainer(kernels)
	)
	if container != "" {
		g.columns[0] = column{"Object", fixed}
	}
	for _, k := range kernels {
		file, machine, limiter, h := strings.TrimPrefix(k.File, folder), k.ASIC, words.Resource(k.Occupancy.Limiter), k.Headline()
		if oneFile {
			file = ""
		} else if container != "" {
			file = strings.Trim(k.File[len(container):], "[]")
		}
		if oneMachine {
			machine = ""
		}
		if k.Occupancy.Limiter == occupancy.None {
			limiter = ""
		}
		g.add(file, names[k.Name], machine, whole(k.Resources.VGPRs), unlessZero(float64(k.Resources.AGPRs)), words.Figure(k.Occupancy.WavesPerSIMD), limiter,
			marks.figure(h.Throughput, basisOf(h)), marks.figure(h.Latency, basisOf(h).exact()), efficiencyCell(h), notes.bottleneck(k), notes.of(k))
	}
	p.table(&g)
	p.paragraph(marks.String())
	p.paragraph(notes.legend())
}

// distinctNames gives each symbol its short demangled name, with the parameters where only those tell two apart.
func distinctNames(kernels []*analysis.Kernel) map[string]string {
	names, uses := map[string]string{}, map[string]int{}
	for _, k := range kernels {
		if _, seen := names[k.Name]; !seen {
			names[k.Name] = cxxname.Short(k.Name)
			uses[names[k.Name]]++
		}
	}
	for symbol, short := range names {
		if uses[short] > 1 {
			names[symbol] = cxxname.Full(symbol)
		}
	}
	return names
}

// sharedContainer returns the bundle or library that holds every kernel, or "". Each
// kernel's file is then that name with its code object in brackets.
func sharedContainer(kernels []*analysis.Kernel) string {
	container := kernels[0].File[:max(strings.LastIndex(kernels[0].File, "["), 0)]
	if slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool {
		return !strings.HasPrefix(k.File, container+"[") || !strings.HasSuffix(k.File, "]")
	}) {
		return ""
	}
	return container
}

// sharedFolder returns the folder that holds every file, with its separator, or "".
func sharedFolder(kernels []*analysis.Kernel) string {
	folder := kernels[0].File
	for _, k := range kernels {
		for folder = folder[:strings.LastIndexAny(folder, `/\`)+1]; !strings.HasPrefix(k.File, folder); {
			folder = folder[:strings.LastIndexAny(folder[:len(folder)-1], `/\`)+1]
		}
	}
	return folder
}

func warningCount(k *analysis.Kernel) (n int) {
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote {
			n++
		}
	}
	return n
}
