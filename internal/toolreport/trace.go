package toolreport

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/isa"
)

// maxKeptSteps bounds a trace in JSON, which is held in memory.
const maxKeptSteps = 50_000

// A tracedStep is an instruction of the traced wave.
type tracedStep struct {
	Line   int32         `json:"line"`
	Text   string        `json:"text"`
	Exec   string        `json:"exec"`
	Taken  bool          `json:"taken,omitempty"`
	Writes []tracedWrite `json:"writes,omitempty"`

	float bool // its result is a single-precision float
}

// A tracedWrite holds a scalar register's value, or those of a VGPR's Lanes in rising order.
type tracedWrite struct {
	Register string   `json:"register"`
	Lanes    string   `json:"lanes,omitempty"`
	Values   []uint32 `json:"values"`

	lanes uint64
}

// A tracer watches one wave.
type tracer struct {
	wave int
	emit func(*tracedStep)
}

func (*tracer) Start(*emu.Wave)     {}
func (*tracer) End(*emu.Wave, bool) {}

func (t *tracer) Step(s *emu.Step) {
	if s.Wave.Number != t.wave {
		return
	}
	in := &s.Kernel.Code[s.Index]
	step := tracedStep{Line: in.Line, Text: in.Text, Exec: fmt.Sprintf("%016x", s.Exec), Taken: s.Taken, float: in.Op.DstType() == isa.F32}
	for _, access := range s.Writes {
		write := tracedWrite{Register: in.Arch.RegName(access.Reg), lanes: 1}
		if access.Reg.IsVGPR() {
			write.Lanes, write.lanes = fmt.Sprintf("%016x", access.Lanes), access.Lanes
		}
		for lane := range isa.Lanes {
			if write.lanes>>lane&1 != 0 {
				write.Values = append(write.Values, s.Value(access.Reg, lane))
			}
		}
		if write.Values != nil {
			step.Writes = append(step.Writes, write)
		}
	}
	t.emit(&step)
}

// TextTrace returns an observer that writes each step of a wave to w at once. It
// calls stop if a write fails.
func TextTrace(w io.Writer, wave int, stop func()) emu.Observer {
	return &tracer{wave, func(step *tracedStep) {
		if _, err := w.Write(step.text()); err != nil {
			stop()
		}
	}}
}

// KeepTrace returns an observer that keeps the steps of a wave for the JSON of s.
func (s *Simulation) KeepTrace(wave int) emu.Observer { return &tracer{wave, s.keepStep} }

func (s *Simulation) keepStep(step *tracedStep) {
	if s.TraceCut = len(s.Trace) == maxKeptSteps; !s.TraceCut {
		s.Trace = append(s.Trace, *step)
	}
}

// text shows the instruction with its scalar results, and then each VGPR.
func (step *tracedStep) text() []byte {
	var scalars, vectors strings.Builder
	for _, write := range step.Writes {
		if write.Lanes == "" {
			fmt.Fprintf(&scalars, " %s=%#x", write.Register, write.Values[0])
		} else {
			fmt.Fprintf(&vectors, "%10s%s = %s\n", "", write.Register, write.laneText(step.float))
		}
	}
	if step.Taken {
		scalars.WriteString(" taken")
	}
	line := fmt.Sprintf("%6d  %-48s%s", step.Line, safetext.Line(strings.Join(strings.Fields(step.Text), " ")), scalars.String())
	return []byte(strings.TrimRight(line, " ") + "\n" + vectors.String())
}

// laneText lists the lanes, with a dash for one that was not written. A run of
// equal entries is given once, with its length.
func (write *tracedWrite) laneText(float bool) string {
	var lanes, runs []string
	for values := write.Values; len(lanes) < isa.Lanes; {
		if write.lanes>>len(lanes)&1 == 0 {
			lanes = append(lanes, "-")
			continue
		}
		lanes, values = append(lanes, valueText(values[0], float)), values[1:]
	}
	for len(lanes) > 0 {
		n := slices.IndexFunc(lanes, func(text string) bool { return text != lanes[0] })
		if n < 0 {
			n = len(lanes)
		}
		if runs = append(runs, lanes[0]); n > 1 {
			runs[len(runs)-1] += fmt.Sprintf(" (x%d)", n)
		}
		lanes = lanes[n:]
	}
	return strings.Join(runs, ", ")
}

func valueText(value uint32, float bool) string {
	switch {
	case float:
		return strconv.FormatFloat(float64(math.Float32frombits(value)), 'g', -1, 32)
	case int32(value) == int32(int16(value)):
		return strconv.Itoa(int(int32(value)))
	}
	return fmt.Sprintf("%#x", value)
}
