package toolreport

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// shownDifferences is how many differing elements of an output a report lists.
const shownDifferences = 8

// A Simulation is the report of the simulate command.
type Simulation struct {
	Schema       int           `json:"schema"`
	OK           bool          `json:"ok"`
	File         string        `json:"file"`
	Kernel       string        `json:"kernel"`
	Groups       int           `json:"groups"`
	GroupSize    [3]int        `json:"group_size"`
	Waves        int           `json:"waves"`
	Steps        int64         `json:"steps"`
	Reached      int           `json:"instructions_reached"`
	Instructions int           `json:"instructions"`
	Expects      []outputCheck `json:"expects"`
	Notes        []emu.Note    `json:"notes"`
	Fault        *runFault     `json:"fault,omitempty"`
	Against      *secondRun    `json:"against,omitempty"`
	Trace        []tracedStep  `json:"trace,omitempty"`
	TraceCut     bool          `json:"trace_truncated,omitempty"`

	fault *emu.Fault // of either run
}

// An outputCheck holds one output against what it should be.
type outputCheck struct {
	Name      string              `json:"name"`
	OK        bool                `json:"ok"`
	Type      launch.Type         `json:"type"`
	Elements  int                 `json:"elements"`
	SameBits  bool                `json:"same_bits"`
	Tolerance *float64            `json:"tolerance,omitempty"`
	Differing int                 `json:"differing"`
	First     []launch.Difference `json:"first_differences,omitempty"`
}

type runFault struct {
	Kind    emu.FaultKind `json:"kind"`
	Line    int           `json:"line"`
	Wave    int           `json:"wave"`
	Group   [3]int        `json:"group"`
	Lane    int           `json:"lane"`
	Message string        `json:"message"`
}

type secondRun struct {
	File    string        `json:"file"`
	Steps   int64         `json:"steps"`
	Outputs []outputCheck `json:"outputs"`
	// Unpaired names the buffers and images that only one side's launch has.
	Unpaired []string  `json:"unpaired,omitempty"`
	Fault    *runFault `json:"fault,omitempty"`
}

func checkOutput(r *launch.Resource, got, want []byte) outputCheck {
	c := outputCheck{Name: r.Name, Type: r.Type, Elements: len(want) / r.Type.Size(), Tolerance: r.Tolerance, SameBits: bytes.Equal(got, want)}
	c.Differing, c.First = r.Compare(got, want, shownDifferences)
	c.OK = c.Differing == 0
	return c
}

func (s *Simulation) faulted(f *emu.Fault) *runFault {
	s.fault = f
	return &runFault{f.Kind, f.Line(), f.Wave.Number, f.Wave.Group, f.Lane, f.Message}
}

// Describe fills in the first run, which ended in fault unless that is nil.
func (s *Simulation) Describe(k *kernel.Kernel, l *launch.Launch, r *emu.Result, fault *emu.Fault) {
	s.Schema, s.File, s.Kernel, s.GroupSize = analysis.Schema, k.Module.File, k.Name, l.GroupSize
	s.Groups, s.Waves, s.Steps, s.Reached, s.Instructions = r.Groups, r.Waves, r.Steps, r.Reached, r.Instructions
	s.Expects, s.Notes = []outputCheck{}, append([]emu.Note{}, r.Notes...)
	if fault != nil {
		s.Fault = s.faulted(fault)
		return
	}
	for _, out := range r.Outputs {
		if out.Expect != nil {
			s.Expects = append(s.Expects, checkOutput(out.Resource, out.Got, out.Expect))
		}
	}
}

// CompareWith holds the first run's outputs against the second's. An export
// target that only one of them wrote is zero in the other.
func (s *Simulation) CompareWith(other *kernel.Kernel, first, second *emu.Result, fault *emu.Fault) {
	s.Against = &secondRun{File: other.Module.File, Steps: second.Steps, Outputs: []outputCheck{}}
	if fault != nil {
		s.Against.Fault = s.faulted(fault)
		return
	}
	contents := func(r *emu.Result, like emu.Output) []byte {
		if i := slices.IndexFunc(r.Outputs, func(o emu.Output) bool { return o.Name == like.Name && o.Kind == like.Kind }); i >= 0 {
			return r.Outputs[i].Got
		}
		if like.Kind != launch.Export {
			return nil
		}
		return make([]byte, len(like.Got))
	}
	seen := map[string]bool{}
	for _, out := range slices.Concat(first.Outputs, second.Outputs) {
		key := string(out.Kind) + " " + out.Name
		switch got, want := contents(first, out), contents(second, out); {
		case seen[key]:
		case len(got) != len(want):
			s.Against.Unpaired = append(s.Against.Unpaired, out.Name)
		default:
			s.Against.Outputs = append(s.Against.Outputs, checkOutput(out.Resource, got, want))
		}
		seen[key] = true
	}
}

func firstFailure(checks []outputCheck) *outputCheck {
	if i := slices.IndexFunc(checks, func(c outputCheck) bool { return !c.OK }); i >= 0 {
		return &checks[i]
	}
	return nil
}

// Failure gives a run's fault, else the first output that is wrong, else nil.
func (s *Simulation) Failure() error {
	if s.fault != nil {
		return s.fault
	}
	if s.Against != nil {
		if c := firstFailure(s.Against.Outputs); c != nil {
			return fmt.Errorf("%s[%d] is the first output that differs from %s", c.Name, c.First[0].Index, s.Against.File)
		}
	}
	if c := firstFailure(s.Expects); c != nil {
		return fmt.Errorf("%s[%d] is not as expected", c.Name, c.First[0].Index)
	}
	return nil
}

// Write writes the report, as "json" or else as text.
func (s *Simulation) Write(w io.Writer, format string) error {
	if s.OK = s.Failure() == nil; format == "json" {
		return JSON(w, s)
	}
	fmt.Fprintf(w, "%s in %s: ran %s of %dx%dx%d, %s, %s\n", safetext.Line(s.Kernel), safetext.Line(s.File), words.Count(s.Groups, "group"),
		s.GroupSize[0], s.GroupSize[1], s.GroupSize[2], words.Count(s.Waves, "wave"), words.Count(s.Steps, "wave instruction"))
	fmt.Fprintf(w, "reached %d of %s\n", s.Reached, words.Count(s.Instructions, "instruction"))
	for _, note := range s.Notes {
		fmt.Fprintf(w, "note: line %d: %s (%s in all)\n", note.Line, note.Message, words.Count(note.Count, "time"))
	}
	switch {
	case s.Fault != nil:
		fmt.Fprintf(w, "the run stopped on line %d, so no output was checked\n", s.Fault.Line)
	case len(s.Expects) == 0 && s.Against == nil:
		fmt.Fprintln(w, "the launch has no expect, so no output was checked")
	}
	for _, c := range s.Expects {
		c.write(w, "expect", "want")
	}
	if other := s.Against; other != nil {
		fmt.Fprintf(w, "against %s: %s\n", safetext.Line(other.File), words.Count(other.Steps, "wave instruction"))
		if other.Fault != nil {
			fmt.Fprintf(w, "that run stopped on line %d, so nothing was compared\n", other.Fault.Line)
		} else if len(other.Outputs) == 0 {
			fmt.Fprintln(w, "neither run has an output, so nothing was compared")
		}
		for _, c := range other.Outputs {
			c.write(w, "compare", "the other has")
		}
		for _, name := range other.Unpaired {
			fmt.Fprintf(w, "compare %s: skipped, since the other launch has none of its name and size\n", name)
		}
	}
	return nil
}

func (c *outputCheck) write(w io.Writer, verb, wanted string) {
	all := words.Count(c.Elements, string(c.Type)+" element")
	switch {
	case c.SameBits:
		fmt.Fprintf(w, "%s %s: ok, the same bits in %s\n", verb, c.Name, all)
	case c.OK:
		fmt.Fprintf(w, "%s %s: ok, %s within %g\n", verb, c.Name, all, *c.Tolerance)
	default:
		fmt.Fprintf(w, "%s %s: FAILED in %d of %s\n", verb, c.Name, c.Differing, all)
	}
	for _, d := range c.First {
		fmt.Fprintf(w, "  %s[%d]: got %s, %s %s\n", c.Name, d.Index, d.Got, wanted, d.Want)
	}
	if more := c.Differing - len(c.First); more > 0 {
		fmt.Fprintf(w, "  and %d more\n", more)
	}
}
