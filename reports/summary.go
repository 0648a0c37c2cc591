package reports

import (
	"io"
	"iter"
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
		settings = append(settings, "--waves "+words.Figure(kernels[i].Headline().Waves))
	}
	if len(settings) == 0 {
		return ""
	}
	return ", with " + strings.Join(settings, ", ")
}

func (p *printer) summaryTable(kernels []*analysis.Kernel) {
	oneFile, oneMachine := sameFileAndMachine(kernels)
	folder, unit := sharedFolder(kernels), "Cycles: throughput per wave."
	if i := slices.IndexFunc(kernels, func(k *analysis.Kernel) bool { return k.Focus > 0 }); i >= 0 {
		unit = "Cycles: throughput " + (&kernelReport{p, kernels[i], kernels[i].Headline()}).onePass() + "."
	}
	if slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return basisOf(k.Headline()).showsError() }) {
		unit += " Noise: that of gcnca's own sampling."
	}
	if slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.Headline().Matrix != nil }) {
		unit += " Matrix: the matrix unit's busy share of those cycles."
	}
	p.paragraph("Waves: occupancy per SIMD. " + unit + " Latency: cycles for a wave alone.")
	g := grid{columns: []column{
		{"File", elided}, {"Kernel", heading}, {"Machine", elided}, {"VGPRs", numeric}, {"AGPRs", numeric}, {"Waves", numeric},
		{"Limit", fixed}, {"Cycles", numeric}, {"Noise", numeric}, {"Latency", numeric}, {"Matrix", numeric}, {"Bottleneck", fixed}, {"Notes", fixed},
	}}
	var (
		notes     summaryNotes
		marks     legend
		names     = distinctNames(kernels)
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
			marks.figure(h.Throughput, basisOf(h)), strings.TrimSpace(basisOf(h).plusMinus()), marks.figure(h.Latency, basisOf(h).exact()),
			efficiencyCell(h), h.Bottleneck, notes.of(k))
	}
	if p.table(&g); g.headings != nil {
		p.paragraph("Each kernel's name stands above its row.")
	}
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

// summaryMarks are the letters that stand for what a row's figures rest on.
var summaryMarks = [...]struct {
	letter  byte
	topics  []string
	meaning string
}{
	{'t', []string{"trips"}, "t: trips assumed (--trips)"},
	{'b', []string{"branches"}, "b: branches assumed (--branch)"},
	{'g', []string{"group-size", "lds"}, "g: group size or LDS assumed (--group-size, --lds)"},
	{'m', []string{"memory"}, "m: memory level assumed (--memory)"},
	{'c', []string{"target"}, "c: chip assumed (--asic)"},
	{'a', nil, "a: addresses or the like assumed"},
	{'D', nil, "D: DRAM would change the bottleneck"},
	{'w', nil, "w: a group's waves differ, so Cycles is their mean and Latency the slowest's"},
	{'!', nil, "!: has warnings"},
	{'f', nil, "f: a function, which its callers' figures include"},
}

// The marks that stand for no topic.
const (
	otherMark = iota + len(summaryMarks) - 5
	dramMark
	wavesMark
	warningMark
	functionMark
)

// summaryNotes remembers which marks were used.
type summaryNotes [len(summaryMarks)]bool

func notesOf(k *analysis.Kernel) (own summaryNotes) {
	for _, a := range k.Assumptions {
		if a.Topic == "waves" {
			continue // the title says so
		}
		mark := otherMark
		for i := range summaryMarks {
			if slices.Contains(summaryMarks[i].topics, a.Topic) {
				mark = i
			}
		}
		own[mark] = own[mark] || a.Headline
	}
	own[dramMark] = slices.ContainsFunc(k.Levels, func(l analysis.Level) bool { return l.Name == "dram" && l.Bottleneck != k.Headline().Bottleneck })
	own[wavesMark] = len(k.Headline().WaveClasses) > 1
	own[warningMark], own[functionMark] = warningCount(k) > 0, k.Stage == kernel.Function
	return own
}

// of gives the letters that any of the kernels has.
func (used *summaryNotes) of(kernels ...*analysis.Kernel) string {
	var letters []byte
	for i := range summaryMarks {
		if slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return notesOf(k)[i] }) {
			letters, used[i] = append(letters, summaryMarks[i].letter), true
		}
	}
	return string(letters)
}

func (used *summaryNotes) legend() string {
	var meanings []string
	for i, has := range used {
		if has {
			meanings = append(meanings, summaryMarks[i].meaning)
		}
	}
	if len(meanings) == 0 {
		return ""
	}
	return "Notes. " + strings.Join(meanings, "; ") + "."
}

func warningCount(k *analysis.Kernel) (n int) {
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote {
			n++
		}
	}
	return n
}
