package compare

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a saved report, far above what an analysis gives.
const (
	largestFigure = 1e300
	mostOpcodes   = 10_000
	mostClasses   = 4 * int(isa.MaxClasses)
)

// decoded follows a byte-order mark, as PowerShell and Notepad write one.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// IsReport reports whether the first bytes of a file are those of a JSON object.
func IsReport(start []byte) bool {
	text, _ := io.ReadAll(decoded(bytes.NewReader(start[:min(len(start), 1024)])))
	const space = " \t\r\n"
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(text, space), []byte("{"))
	return ok && bytes.HasPrefix(bytes.TrimLeft(rest, space), []byte(`"`))
}

// ReadReport reads the JSON that analyze, compare or crosscheck printed, in UTF-8
// or, with a byte-order mark, UTF-16. It holds one kernel's text at a time, and
// ignores fields that it does not know.
func ReadReport(name string, r io.Reader) (*Version, error) {
	lines := &lineCounter{r: bufio.NewReaderSize(decoded(r), 64<<10)}
	s := &savedReport{Decoder: json.NewDecoder(lines), version: &Version{Name: name, savedBy: new(string)}}
	err := s.read()
	if err == nil {
		if s.version.madeBy() == "" {
			s.version.allowForMissingErrors()
		}
		return s.version, nil
	}
	e := &kernel.Error{File: name, Cause: err.Error(), Err: err}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		e.Line, e.Cause = lines.lineOfFault(s.Decoder), "this is not valid JSON: "+syntax.Error()
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		e.Cause = "the report is empty or cut short"
	}
	return nil, e
}

type savedReport struct {
	*json.Decoder
	version *Version
}

var errNoReport = errors.New(`this is not a report of "gcnca analyze --format json"`)

func (s *savedReport) expect(delimiter json.Delim, what string) error {
	token, err := s.Token()
	if err == nil && token != delimiter {
		return fmt.Errorf("%w: %s", errNoReport, what)
	}
	return err
}

func (s *savedReport) read() error {
	if err := s.expect('{', "it is no JSON object"); err != nil {
		return err
	}
	var schema *int
	var fault error // of a kernel; a later schema would explain it
	for s.More() {
		key, err := s.Token()
		switch {
		case err != nil:
		case key == "schema":
			if err = s.Decode(&schema); isTypeError(err) {
				err = fmt.Errorf(`%w: "schema" is not a whole number`, errNoReport)
			} else if err == nil && schema != nil && *schema > analysis.Schema {
				err = fmt.Errorf("this report has schema %d, and this gcnca reads schema %d; use a later gcnca", *schema, analysis.Schema)
			}
		case key == "gcnca_version":
			if err = s.Decode(s.version.savedBy); isTypeError(err) {
				err = errors.New(`the report is damaged: "gcnca_version" is not text`)
			}
		case key == "kernels":
			fault, err = s.readKernels()
		case key == "totals" || key == "old":
			err = fmt.Errorf("%w: it is the output of diff", errNoReport)
		default:
			err = s.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := s.Token(); err != nil {
		return err
	}
	switch _, err := s.Token(); {
	case schema == nil || *schema < 1:
		return fmt.Errorf(`%w: it has no "schema"`, errNoReport)
	case fault != nil:
		return fault
	case s.version.Len() == 0:
		return fmt.Errorf(`%w: it has no "kernels"`, errNoReport)
	case !errors.Is(err, io.EOF):
		return errors.New("more text follows the end of the report; save many files with one run of analyze")
	}
	return nil
}

func isTypeError(err error) bool {
	_, ok := errors.AsType[*json.UnmarshalTypeError](err)
	return ok
}

// readKernels returns the first fault of a kernel apart from an error that ends the reading.
func (s *savedReport) readKernels() (fault, err error) {
	if err := s.expect('[', `"kernels" is not a list`); err != nil {
		return nil, err
	}
	for i := 0; s.More(); i++ {
		var saved savedKernel
		err := s.Decode(&saved)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%q cannot be the %s that it is", wrong.Field, wrong.Value)
		} else if err != nil {
			return nil, err
		} else {
			err = saved.addTo(s.version)
		}
		if err != nil && fault == nil {
			fault = fmt.Errorf("the report is damaged: kernels[%d]: %w", i, err)
		}
	}
	_, err = s.Token()
	return fault, err
}

// A savedKernel has what a diff reads. Its pointers tell what is missing or null from zero.
type savedKernel struct {
	File         *string
	Name         *string
	ASIC         *string
	Stage        kernel.Stage
	Machine      analysis.Machine
	Memory       string
	Focus        int
	Instructions *int
	CodeBytes    *int `json:"code_bytes"`
	Resources    *struct {
		occupancy.Resources
		VGPRs        *int `json:"vgprs"`
		SGPRs        *int `json:"sgprs"`
		LDSBytes     *int `json:"lds_bytes"`
		ScratchBytes *int `json:"scratch_bytes"`
	}
	Occupancy *struct {
		WavesPerSIMD *float64 `json:"waves_per_simd"`
		Limiter      occupancy.Limiter
	}
	Regions     []*savedRegion
	Accesses    []analysis.Access
	Assumptions []analysis.Assumption
	Diagnostics []kernel.Diagnostic
	Compiler    *analysis.Compiler
	Dispatch    *analysis.Dispatch
	Expected    *analysis.Expected
}

type savedRegion struct {
	Name         *string
	Kind         *analysis.RegionKind
	FirstLine    int `json:"first_line"`
	LastLine     int `json:"last_line"`
	Instructions int
	Executed     float64 `json:"executed_instructions"`
	Waves        float64
	Passes       float64
	Matrix       *analysis.MatrixUse
	Throughput   *float64 `json:"throughput_cycles"`
	Basis
	Latency      *float64 `json:"latency_cycles"`
	WaitStall    *float64 `json:"waitcnt_stall_cycles"`
	Bottleneck   *string
	Trips        *float64
	TripsFrom    *analysis.Origin `json:"trips_from"`
	Depth        int
	Time, Bounds []analysis.Share
	Classes      []analysis.Class
	Opcodes      []analysis.Opcode
	First        int `json:"first_row"`
	End          int `json:"end_row"`
	Source       kernel.Position
	LoadedBytes  float64 `json:"loaded_bytes"`
	StoredBytes  float64 `json:"stored_bytes"`
	Rows         []struct{ Text string }
}

// need takes a field that must be there, and keeps the first fault.
func need[T any](fault *error, name string, field *T) (value T) {
	if field != nil {
		return *field
	}
	if *fault == nil {
		*fault = fmt.Errorf("%q is null or missing", name)
	}
	return value
}

func needFigure[T int | float64](fault *error, name string, field *T) T {
	value := need(fault, name, field)
	if (value < 0 || float64(value) > largestFigure) && *fault == nil {
		*fault = fmt.Errorf("%q cannot be %v", name, value)
	}
	return value
}

func (s *savedKernel) addTo(v *Version) (err error) {
	k := &analysis.Kernel{
		File: need(&err, "file", s.File), Name: need(&err, "name", s.Name), ASIC: need(&err, "asic", s.ASIC),
		Instructions: needFigure(&err, "instructions", s.Instructions), CodeBytes: needFigure(&err, "code_bytes", s.CodeBytes),
		Stage: s.Stage, Machine: s.Machine, Memory: s.Memory, Focus: s.Focus, Accesses: s.Accesses, Assumptions: s.Assumptions,
		Diagnostics: s.Diagnostics, Compiler: s.Compiler, Dispatch: s.Dispatch, Expected: s.Expected,
	}
	if e := k.Expected; e != nil && e.ExpectedDispatch != nil && k.Dispatch != nil {
		needFigure(&err, "microseconds", &e.Microseconds)
		needFigure(&err, "best_microseconds", &e.BestMicroseconds)
		needFigure(&err, "dram_bytes", &e.DRAMBytes)
		needFigure(&err, "waves", &k.Dispatch.Waves)
	}
	resources, waves := need(&err, "resources", s.Resources), need(&err, "occupancy", s.Occupancy)
	k.Resources = resources.Resources
	k.Resources.VGPRs, k.Resources.SGPRs = needFigure(&err, "vgprs", resources.VGPRs), needFigure(&err, "sgprs", resources.SGPRs)
	k.Resources.LDSBytes = needFigure(&err, "lds_bytes", resources.LDSBytes)
	k.Resources.ScratchBytes = needFigure(&err, "scratch_bytes", resources.ScratchBytes)
	k.Occupancy = occupancy.Result{WavesPerSIMD: needFigure(&err, "waves_per_simd", waves.WavesPerSIMD), Limiter: waves.Limiter}
	if err != nil {
		return err
	}
	for i, saved := range s.Regions {
		r, err := saved.region()
		if err != nil {
			return fmt.Errorf("regions[%d]: %w", i, err)
		}
		k.Regions = append(k.Regions, r)
	}
	switch {
	case len(k.Regions) == 0 || k.Regions[0].Kind != analysis.KernelRegion:
		return errors.New(`"regions" does not begin with the whole kernel`)
	case k.Focus < 0 || k.Focus >= len(k.Regions):
		return fmt.Errorf(`"focus" cannot be %d`, k.Focus)
	}
	v.Add(k)
	v.kernels[len(v.kernels)-1].Diagnostics = s.Diagnostics
	return nil
}

func (s *savedRegion) region() (r *analysis.Region, err error) {
	if s == nil {
		return nil, errors.New("it is null")
	}
	r = &analysis.Region{
		Name: need(&err, "name", s.Name), Kind: need(&err, "kind", s.Kind), Bottleneck: need(&err, "bottleneck", s.Bottleneck),
		Throughput: needFigure(&err, throughputKey, s.Throughput), Latency: needFigure(&err, latencyKey, s.Latency),
		WaitStall: needFigure(&err, stallKey, s.WaitStall), FirstLine: s.FirstLine, LastLine: s.LastLine,
		Instructions: s.Instructions, Executed: s.Executed, Waves: s.Waves, Time: s.Time, Bounds: s.Bounds, Classes: s.Classes,
		Method: s.Method, Error: needFigure(&err, "throughput_error_cycles", &s.Error), AtLeast: s.AtLeast, Passes: s.Passes, Matrix: s.Matrix,
		First: s.First, End: s.End, Opcodes: s.Opcodes,
		Source: s.Source, LoadedBytes: needFigure(&err, "loaded_bytes", &s.LoadedBytes), StoredBytes: needFigure(&err, "stored_bytes", &s.StoredBytes),
	}
	for _, row := range s.Rows {
		r.Rows = append(r.Rows, analysis.Row{Text: row.Text})
	}
	if r.Kind == analysis.LoopRegion {
		r.Loop = &analysis.Loop{Trips: needFigure(&err, "trips", s.Trips), TripsFrom: need(&err, "trips_from", s.TripsFrom), Depth: s.Depth}
	}
	if use := s.Matrix; use != nil {
		needFigure(&err, "efficiency", &use.Efficiency)
		needFigure(&err, "tflops", &use.TFLOPS)
		if len(use.Causes) > mostClasses {
			return nil, fmt.Errorf("it cannot have %d causes of idle time", len(use.Causes))
		}
		for _, c := range use.Causes {
			needFigure(&err, "cycles", &c.Cycles)
		}
	}
	if len(s.Opcodes) > mostOpcodes {
		return nil, fmt.Errorf("it cannot have %d opcodes", len(s.Opcodes))
	}
	for _, o := range s.Opcodes {
		needFigure(&err, "executions", &o.Executions)
		needFigure(&err, "cycles", &o.Cycles)
	}
	if len(s.Classes) > mostClasses {
		return nil, fmt.Errorf("it cannot have %d classes", len(s.Classes))
	}
	for _, c := range s.Classes {
		needFigure(&err, "cycles", &c.Cycles)
		needFigure(&err, "executions", &c.Executions)
	}
	return r, err
}

// A lineCounter counts the line ends that it hands on.
type lineCounter struct {
	r     io.Reader
	lines int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// lineOfFault finds the line of a syntax error. The decoder still holds the text
// from the start of the value that failed, and its own offsets do not count from there.
func (c *lineCounter) lineOfFault(d *json.Decoder) int {
	rest, _ := io.ReadAll(d.Buffered())
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage))); ok && startsValue(rest) {
		rest = rest[min(max(syntax.Offset-1, 0), int64(len(rest))):]
	}
	return 1 + c.lines - bytes.Count(rest, []byte("\n"))
}

func startsValue(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && slices.Contains([]byte("{["), text[0])
}
