package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

//go:embed measured*.toml kernels/*.s kernels/*.tmpl
var files embed.FS

// A suite is a set of measurements from one source, with one set-up.
type suite struct {
	Name   string // the benchmark and its board
	Source string
	Kind   string // "issue", "memory", "latency", "launch" or "kernel"
	Role   string // "calibration", "consistency" or "independent"
	Unit   string
	Work   float64
	// The code is a template of kernels/*.tmpl, or a compiled listing in kernels/.
	Template, Listing string

	Board     string
	Set       []string
	Memory    string
	Groups    [3]int
	GroupSize [3]int `toml:"group_size"`
	LDS       *int
	Trips     map[string]float64

	// Reference, where the source gives no clock, is a result that sets it: the
	// suite's predictions are scaled by what makes this one exact.
	Reference *measurement
	// Net says that the source subtracts the time of its loop without the accesses.
	Net  bool
	Rows []measurement

	board *machines.Machine // before Set
	scale float64           // what makes the reference exact, once it is known
}

// A measurement is one published figure.
type measurement struct {
	ID        string
	Published float64
	// These are the suite's unless the row has its own.
	Role, Unit, Template, Memory string
	Work                         float64
	GroupSize                    [3]int `toml:"group_size"`

	Kernel  string // of a listing that has several
	Format  string // of a typed buffer or an image
	Dwords  int    // of a raw load
	Offset  int    // bytes by which a raw load is shifted
	Pattern string // "invariant", "linear" or "random"
	Type    string // of a chain of arithmetic
	Unroll  int    // its steps, or the buffer loads, between two branches
	Op      string // the instruction whose rate is measured, but for its result
	Stride  int    // dwords between two lanes in LDS
	Store   bool   // the kernel writes its elements
	Copy    bool   // the loop copies the result to its address
	// HalfCached adds, for each load, one that hits the last-level cache.
	HalfCached bool `toml:"half_cached"`
	Bare       bool `toml:"-"` // the loop without its accesses

	suite *suite
}

func measurements() ([]*measurement, error) {
	var suites []*suite
	for _, name := range []string{"measured.toml", "measured_cdna.toml"} {
		var file struct{ Suite []*suite }
		meta, err := toml.DecodeFS(files, name, &file)
		if err != nil {
			return nil, err
		}
		if unknown := meta.Undecoded(); len(unknown) > 0 {
			return nil, fmt.Errorf("%s has the unknown key %s", name, unknown[0])
		}
		suites = append(suites, file.Suite...)
	}
	var all []*measurement
	for _, s := range suites {
		board, err := machines.Load(s.Board)
		if err != nil {
			return nil, err
		}
		s.board = board
		for i := range s.Rows {
			all = append(all, s.adopt(&s.Rows[i]))
		}
		if s.Reference != nil {
			s.adopt(s.Reference)
		}
	}
	return all, nil
}

// adopt gives m what it leaves to its suite.
func (s *suite) adopt(m *measurement) *measurement {
	m.suite, m.Template = s, cmp.Or(m.Template, s.Template)
	m.Role, m.Unit, m.Work = cmp.Or(m.Role, s.Role), cmp.Or(m.Unit, s.Unit), cmp.Or(m.Work, s.Work)
	m.Memory, m.GroupSize = cmp.Or(m.Memory, s.Memory), cmp.Or(m.GroupSize, s.GroupSize)
	return m
}

// Has reports whether the board has an opcode.
func (m *measurement) Has(op string) bool { return m.suite.board.Arch.Has(isa.MustOp(op)) }

// Name gives the board's mnemonic for an opcode.
func (m *measurement) Name(op string) string {
	in := m.suite.board.Arch.Inst(isa.MustOp(op))
	return in.Mnemonic()
}

// LastLevelLatency is that of the board.
func (m *measurement) LastLevelLatency() int { return m.suite.board.Latency.LLC }

// Add starts an add into a register whose carry is not needed, as a compiler would write it.
func (m *measurement) Add(result string) string {
	if m.Has("v_add_nc_u32") {
		return m.Name("v_add_nc_u32") + " " + result
	}
	return m.Name("v_add_i32") + " " + result + ", vcc"
}

// Channels is the number of registers that a load fills.
func (m *measurement) Channels() int {
	return cmp.Or(m.Dwords, strings.IndexAny(m.Format, "0123456789"))
}

// Loads is the number of loads in a trip of the loop.
func (m *measurement) Loads() int { return max(m.Unroll, 1) }

// First is the first register of one of them. The sums lie between the first two loads'.
func (m *measurement) First(load int) int { return 8 + 8*load }

// Result names a load's registers.
func (m *measurement) Result(load int) string {
	if m.Channels() == 1 {
		return fmt.Sprintf("v%d", m.First(load))
	}
	return fmt.Sprintf("v[%d:%d]", m.First(load), m.First(load)+m.Channels()-1)
}

// Step is the distance between a buffer's elements: bytes if it is raw, else one index.
func (m *measurement) Step() int { return max(4*m.Dwords, 1) }

// code returns the listing that rebuilds the measurement.
func (m *measurement) code() ([]byte, error) {
	if m.suite.Listing != "" {
		return files.ReadFile("kernels/" + m.suite.Listing)
	}
	templates, err := template.New("").Funcs(template.FuncMap{
		"add":  func(a, b int) int { return a + b },
		"mod":  func(a, b int) int { return a % b },
		"half": func(n int) int { return n / 2 },
	}).ParseFS(files, "kernels/*.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = templates.ExecuteTemplate(&text, m.Template, m)
	return text.Bytes(), err
}

// figure turns the time of the whole dispatch into the published unit.
func (m *measurement) figure(microseconds, clockMHz float64, groupItems int) (float64, error) {
	groups := m.suite.Groups
	perMicrosecond := m.Work * float64(groupItems*groups[0]*groups[1]*groups[2]) / microseconds
	switch m.Unit {
	case "ms":
		return microseconds / 1e3, nil
	case "ns": // for each piece of work
		return 1e3 / perMicrosecond, nil
	case "cycles": // for each piece of work of one work-item
		return microseconds * clockMHz / m.Work, nil
	case "work-items per cycle":
		return perMicrosecond / clockMHz, nil
	case "MB/s":
		return perMicrosecond, nil
	case "GiB/s":
		return perMicrosecond * 1e6 / (1 << 30), nil
	case "GB/s", "GFLOPS", "GIOPS":
		return perMicrosecond / 1e3, nil
	}
	return 0, fmt.Errorf("unknown unit %q", m.Unit)
}
