package reports

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// A Table says what each line of a CSV file stands for.
type Table string

// The tables.
const (
	KernelTable Table = "kernels" // with the figures of its focus
	RegionTable Table = "regions"
	RowTable    Table = "rows" // each instruction of each region that has rows
	GapTable    Table = "gaps" // a thread trace's regions and then its instructions, largest gap first
)

// CSV writes one table, under a line of titles that are the names of the JSON. Text
// that a spreadsheet would run as a formula gets an apostrophe in front.
func CSV(w io.Writer, kernels iter.Seq[*analysis.Kernel], table Table) error {
	if table != KernelTable && table != RegionTable && table != RowTable && table != GapTable {
		return fmt.Errorf("there is no CSV table %q", table)
	}
	s := &sheet{out: csv.NewWriter(w)}
	for k := range kernels {
		if table == KernelTable {
			s.kernel(k)
		}
		if table == GapTable {
			if err := s.gaps(k); err != nil {
				return err
			}
		}
		for _, r := range k.Regions {
			if table == RegionTable {
				s.region(k, r)
			}
			for i := 0; table == RowTable && i < len(r.Rows); i++ {
				s.row(k, r, &r.Rows[i])
			}
		}
		if err := s.out.Error(); err != nil {
			return err
		}
	}
	s.out.Flush()
	return s.out.Error()
}

// A sheet takes each cell with its title, so that the two cannot drift apart.
type sheet struct {
	out           *csv.Writer
	titles, cells []string
	titled        bool
}

func (s *sheet) cell(title, value string) {
	if s.cells = append(s.cells, value); !s.titled {
		s.titles = append(s.titles, title)
	}
}

func (s *sheet) text(title, value string) {
	value = printable(value)
	if start := strings.TrimSpace(value); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		value = "'" + value
	}
	s.cell(title, value)
}

func (s *sheet) number(title string, x float64) { s.cell(title, words.Exact(x)) }
func (s *sheet) count(title string, n int)      { s.cell(title, strconv.Itoa(n)) }
func (s *sheet) flag(title string, on bool)     { s.cell(title, strconv.FormatBool(on)) }

// end writes the line. The writer keeps its first error.
func (s *sheet) end() {
	if !s.titled {
		_ = s.out.Write(s.titles)
	}
	_ = s.out.Write(s.cells)
	s.cells, s.titled = s.cells[:0], true
}

func (s *sheet) place(k *analysis.Kernel, r *analysis.Region) {
	s.text("file", k.File)
	s.text("name", k.Name)
	s.text("asic", k.ASIC)
	s.text("region", r.Name)
	s.text("kind", string(r.Kind))
}

func (s *sheet) ports(ports *analysis.Ports) {
	for _, port := range ports.Shares() {
		s.number(port.Name, port.Cycles)
	}
}

func (s *sheet) cycles(r *analysis.Region) {
	s.number("waves", r.Waves)
	s.number("throughput_cycles", r.Throughput)
	s.text("throughput_from", string(r.Method))
	s.number("latency_cycles", r.Latency)
	s.number("shortest_latency_cycles", r.Shortest)
	s.number("waitcnt_stall_cycles", r.WaitStall)
	s.text("bottleneck", r.Bottleneck)
	s.ports(&r.Ports)
}

func (s *sheet) certainty(r *analysis.Region) {
	s.number("throughput_error_cycles", r.Error)
	s.flag("at_least", r.AtLeast)
	s.count("wave_classes", max(len(r.WaveClasses), 1))
}

func (s *sheet) kernel(k *analysis.Kernel) {
	res := &k.Resources
	s.place(k, k.Headline())
	s.text("stage", string(k.Stage))
	s.count("instructions", k.Instructions)
	s.count("code_bytes", k.CodeBytes)
	s.count("vgprs", res.VGPRs)
	s.count("sgprs", res.SGPRs)
	s.count("allocated_vgprs", res.AllocatedVGPRs)
	s.count("allocated_sgprs", res.AllocatedSGPRs)
	s.count("lds_bytes", res.LDSBytes)
	s.count("scratch_bytes", res.ScratchBytes)
	s.count("group_size", res.GroupSize)
	s.number("waves_per_simd", k.Occupancy.WavesPerSIMD)
	s.text("limiter", string(k.Occupancy.Limiter))
	s.cycles(k.Headline())
	s.text("memory", k.Memory)
	s.number("waves_per_second", k.WavesPerSecond)
	if k.Dispatch != nil {
		s.number("microseconds", k.Dispatch.Microseconds)
	} else {
		s.cell("microseconds", "")
	}
	s.count("warnings", warningCount(k))
	var assumed []string
	for _, a := range k.Assumptions {
		if a.Headline {
			assumed = append(assumed, a.Brief)
		}
	}
	s.text("assumes", strings.Join(assumed, "; "))
	s.certainty(k.Headline())
	s.text("demangled_name", k.Demangled)
	s.number("matrix", k.Headline().Ports.Matrix)
	s.count("agprs", res.AGPRs)
	s.matrix(k.Headline().Matrix)
	s.end()
}

func (s *sheet) region(k *analysis.Kernel, r *analysis.Region) {
	s.place(k, r)
	s.count("first_line", r.FirstLine)
	s.count("last_line", r.LastLine)
	s.count("instructions", r.Instructions)
	if r.Loop != nil {
		s.number("trips", r.Trips)
		s.text("trips_from", string(r.TripsFrom))
	} else {
		s.cell("trips", "")
		s.cell("trips_from", "")
	}
	s.number("passes", r.Passes)
	s.number("share", r.Share)
	s.cycles(r)
	s.certainty(r)
	s.number("matrix", r.Ports.Matrix)
	s.matrix(r.Matrix)
	s.source(r.Source)
	s.numberIf(r.Measured > 0, "measured_cycles", r.Measured)
	s.numberIf(r.MeasuredWave > 0, "measured_wave_cycles", r.MeasuredWave)
	s.end()
}

func (s *sheet) row(k *analysis.Kernel, r *analysis.Region, row *analysis.Row) {
	s.place(k, r)
	s.count("line", row.Line)
	s.count("offset", row.Offset)
	s.text("label", row.Label)
	s.text("text", row.Text)
	s.text("class", row.Class)
	s.text("port", row.Port)
	s.number("executions", row.Executions)
	s.count("issue_cycles", int(row.Issue))
	s.count("latency_cycles", int(row.Latency))
	s.number("stall_cycles", row.Stall)
	s.number("exposed_cycles", row.Exposed)
	reason := ""
	if len(row.Reasons) > 0 {
		reason = row.Reasons[0].Name
	}
	s.text("stall_reason", reason)
	s.text("waits_for", joinInts(row.WaitsFor, " "))
	s.count("live_vgprs", int(row.LiveVGPRs))
	s.count("live_sgprs", int(row.LiveSGPRs))
	s.flag("critical", row.Critical)
	ports := cmp.Or(row.Ports, &analysis.Ports{})
	s.ports(ports)
	s.number("matrix", ports.Matrix)
	s.count("live_agprs", int(row.LiveAGPRs))
	s.source(*cmp.Or(row.Source, &kernel.Position{}))
	s.numberIf(row.Loaded > 0, "loaded_cycles", words.Round(float64(row.Loaded)))
	s.numberIf(row.Measured > 0, "measured_cycles", words.Round(float64(row.Measured)))
	s.end()
}

func (s *sheet) gaps(k *analysis.Kernel) error {
	gaps := append(k.RegionGaps(), k.RowGaps()...)
	if len(gaps) == 0 {
		return fmt.Errorf("%s has no measured cycles: the table of gaps needs a thread trace", k.File)
	}
	for _, gap := range gaps {
		row := cmp.Or(gap.Row, &analysis.Row{Line: gap.Region.FirstLine, Executions: gap.Region.Passes, Source: &gap.Region.Source})
		s.place(k, gap.Region)
		s.count("line", row.Line)
		s.text("text", row.Text)
		s.number("executions", row.Executions)
		s.number("measured_cycles", gap.Measured)
		s.number("predicted_cycles", gap.Predicted)
		s.number("total_gap_cycles", gap.Total)
		s.source(*cmp.Or(row.Source, &kernel.Position{}))
		s.end()
	}
	return nil
}

func (s *sheet) source(p kernel.Position) {
	s.text("source_file", p.File)
	s.numberIf(!p.IsZero(), "source_line", float64(p.Line))
}

// matrix writes the columns of a region's use of the matrix unit, which may be nil.
func (s *sheet) matrix(use *analysis.MatrixUse) {
	known := cmp.Or(use, &analysis.MatrixUse{})
	s.numberIf(use != nil, "matrix_efficiency", known.Efficiency)
	s.numberIf(use != nil, "matrix_tflops", known.TFLOPS)
}
