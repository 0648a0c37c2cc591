package advice

// What advice says in each language, and how it names a place.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Language is what the user writes the kernel in.
type Language string

// The languages that have words of their own.
const (
	Assembly Language = ""
	OpenCL   Language = "opencl"
	HIP      Language = "hip"
	GLSL     Language = "glsl"
	HLSL     Language = "hlsl"
)

// A phrase is one thing said in each language. Where its own is missing, source takes anySource.
type phrase struct{ assembly, anySource, openCL, hip, glsl, hlsl string }

func (s *Subject) say(p phrase) string {
	switch s.Language {
	case Assembly:
		return cmp.Or(p.assembly, p.anySource)
	case OpenCL:
		return cmp.Or(p.openCL, p.anySource)
	case HIP:
		return cmp.Or(p.hip, p.anySource)
	case GLSL:
		return cmp.Or(p.glsl, p.anySource)
	case HLSL:
		return cmp.Or(p.hlsl, p.anySource)
	}
	return p.anySource
}

var (
	workItem  = phrase{assembly: "lane", anySource: "work-item", hip: "thread", glsl: "invocation", hlsl: "thread"}
	ldsMemory = phrase{anySource: "LDS", openCL: "__local", hip: "__shared__", glsl: "shared", hlsl: "groupshared"}
)

// mostPlaces is how many lines of source a message names.
const mostPlaces = 4

// place names instructions: "blur.cl:4 and 9" in source, and "lines 12 and 40 (blur.cl:4)" in a listing.
func (s *Subject) place(indexes []int) string {
	inListing, inSource := lineRuns(s.lines(indexes)), s.sourcePlace(indexes)
	isElsewhere := func(i int) bool { return s.Kernel.PositionNear(i).Line != s.line(i) }
	switch {
	case s.Language == Assembly && (inSource == "" || !slices.ContainsFunc(indexes, isElsewhere)):
		return inListing
	case s.Language == Assembly:
		return inListing + " (" + inSource + ")"
	case inSource != "":
		return inSource
	}
	var resources []string
	for _, index := range indexes {
		if name := s.Kernel.BindingAt(index).Name; name != "" && !slices.Contains(resources, "`"+name+"`") {
			resources = append(resources, "`"+name+"`")
		}
	}
	if lines := s.lines(indexes); resources == nil && len(lines) > mostPlaces {
		inListing = fmt.Sprintf("lines %d to %d", lines[0], lines[len(lines)-1])
	}
	if resources == nil {
		return inListing + " of the compiled listing"
	}
	return words.List(resources)
}

// libraryCall matches a call of a function whose own code divides or fuses for precision.
var libraryCall = regexp.MustCompile(`\b(a?(sin|cos|tan)(h|2|pi)?|sincos|(exp|log)(2|10|m1|1p)?|pow[nr]?|r?sqrt|cbrt|erfc?|[lt]gamma|hypot|fmod|remainder|length|distance|normalize)f?\s*\(`)

// isOfLibrary reports whether an instruction comes from a math function, and not from
// a token on its line of source. No edit of that line would change it.
func (s *Subject) isOfLibrary(index int, token string) bool {
	at, module := s.Kernel.PositionNear(index), s.Kernel.Module
	if s.Language == Assembly || at.Line == 0 || module == nil || module.SourceText == nil {
		return false
	}
	if s.texts == nil {
		s.texts = map[string][]string{}
	}
	if s.texts[at.File] == nil {
		s.texts[at.File] = strings.Split(module.SourceText(at.File), "\n")
	}
	if at.Line > len(s.texts[at.File]) {
		return false
	}
	code, _, _ := strings.Cut(s.texts[at.File][at.Line-1], "//")
	return !strings.Contains(code, token) && libraryCall.MatchString(code)
}

// lineRuns names sorted lines, as in "lines 4 to 9 and 12".
func lineRuns(lines []int) string {
	var runs []string
	for first, end := 0, 1; first < len(lines); first, end = end, end+1 {
		for end < len(lines) && lines[end] == lines[end-1]+1 {
			end++
		}
		if end-first < 3 {
			runs, end = append(runs, strconv.Itoa(lines[first])), first+1
		} else {
			runs = append(runs, fmt.Sprintf("%d to %d", lines[first], lines[end-1]))
		}
	}
	return words.Form(len(lines), "line ", "lines ") + words.List(runs)
}

func (s *Subject) sourcePlace(indexes []int) string {
	var places []kernel.Position
	for _, index := range indexes {
		if at := s.Kernel.PositionNear(index); at.Line > 0 {
			places = append(places, kernel.Position{File: filepath.Base(at.File), Line: at.Line})
		}
	}
	slices.SortFunc(places, func(a, b kernel.Position) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	places = slices.Compact(places)
	var names []string
	for i, at := range places {
		if names = append(names, strconv.Itoa(at.Line)); i == 0 || at.File != places[i-1].File {
			names[i] = at.File + ":" + names[i]
		}
	}
	if len(names) > mostPlaces+1 {
		return words.AndMore(names, mostPlaces) + " lines"
	}
	return words.And(names)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// underMisses warns, as a further sentence, where most of a gain is lost once loads miss as the cache model expects.
func underMisses(share, expected float64) string {
	switch {
	case expected >= share/2:
		return ""
	case expected < Noticeable:
		return ". With the expected cache misses, this alone saves nothing"
	}
	return ". With the expected cache misses, this alone saves " + percent(expected)
}

var portTitles = map[model.Port]string{
	model.VALU: "the vector ALU", model.SALU: "the scalar unit", model.SMEM: "the scalar cache", model.VMEM: "the vector memory pipe",
	model.LDS: "LDS", model.Export: "the export unit", model.Branch: "the branch unit", model.L2: "the L2 cache",
	model.DRAM: "DRAM", model.Matrix: "the matrix unit",
}

// whatBounds says what limits a focus for which there is no advice.
func (s *Subject) whatBounds() string {
	return s.busiestUnit() + s.loneLane() + s.chiefCallee()
}

// chiefCallee points, as a further sentence, to a function that runs most of the focus's instructions.
func (s *Subject) chiefCallee() string {
	executed := map[*kernel.Kernel]float64{}
	for _, call := range s.Function.CallsIn(s.Focus.First, s.Focus.End) {
		runs, _ := s.Focus.Measure.Pass.Runs(call.Index)
		if len(call.Targets) == 0 {
			continue
		}
		callee := call.Targets[0].Function.Listing().Kernel
		if executed[callee] += runs * call.Work().Executed; 2*executed[callee] > s.Focus.Measure.Work.Executed && callee != s.Kernel {
			return " Most of the work is in the function " + cxxname.Short(callee.Name) + ", whose own report has the advice on it."
		}
	}
	return ""
}

func (s *Subject) busiestUnit() string {
	const full = 0.8 // of the time, for a port to be the limit
	m, cycles, when := s.Focus.Measure, s.Focus.Cycles, ""
	if expected := s.Focus.ExpectedCycles; s.Level == model.FromL1 && expected > cycles*(1+worthRestructuring) {
		m, cycles, when = s.expectedMeasure(), expected, " with the expected cache misses"
	}
	port, busy := m.Work.Busiest()
	if busy == 0 {
		return "No unit has work that could be saved."
	}
	use := fmt.Sprintf("is busy %s of the time%s", percent(min(busy/cycles, 1)), when)
	title := strings.ToUpper(portTitles[port][:1]) + portTitles[port][1:]
	switch {
	case when != "" && s.GuessedLoads != nil:
		onHits, _ := s.Focus.Measure.Work.Busiest()
		return fmt.Sprintf("The bound depends on the unknown addresses on %s, which --arg or --launch may settle. The busiest unit is %s if those loads miss, and %s if they hit.",
			s.place(s.GuessedLoads), portTitles[port], portTitles[onHits])
	case busy < full*cycles:
		return fmt.Sprintf("Stalls bound it: the busiest unit, %s, %s.", portTitles[port], use)
	case (port == model.DRAM || port == model.L2) && s.GuessedTrips:
		return fmt.Sprintf("%s %s. That rests on assumed trips: set them before you work on memory.", title, use)
	case port == model.DRAM || port == model.L2:
		return fmt.Sprintf("%s %s, so only moving fewer bytes makes the code faster.", title, use)
	}
	return fmt.Sprintf("%s %s, so only less work for it makes the code faster.", title, use)
}
