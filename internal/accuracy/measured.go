package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/BurntSushi/toml"
)

//go:embed measured.toml kernels/*.s kernels/*.tmpl
var files embed.FS

// A suite is a set of measurements from one source, with one set-up.
type suite struct {
	Source string
	Kind   string // "issue", "memory", "latency" or "kernel"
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

	Rows []measurement
}

// A measurement is one published figure.
type measurement struct {
	ID        string
	Published float64
	// These are the suite's unless the row has its own.
	Role, Unit string
	Work       float64

	Kernel  string // of a listing that has several
	Format  string // of a typed buffer or an image
	Dwords  int    // of a raw load
	Offset  int    // bytes by which a raw load is shifted
	Pattern string // "invariant", "linear" or "random"
	Type    string // of a chain of arithmetic
	Unroll  int    // its steps between two branches

	suite *suite
}

func measurements() ([]*measurement, error) {
	var file struct{ Suite []*suite }
	meta, err := toml.DecodeFS(files, "measured.toml", &file)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("measured.toml has the unknown key %s", unknown[0])
	}
	var all []*measurement
	for _, s := range file.Suite {
		for _, m := range s.Rows {
			m.suite, m.Role, m.Unit, m.Work = s, cmp.Or(m.Role, s.Role), cmp.Or(m.Unit, s.Unit), cmp.Or(m.Work, s.Work)
			all = append(all, &m)
		}
	}
	return all, nil
}

// Channels is the number of registers that a load fills.
func (m *measurement) Channels() int {
	return cmp.Or(m.Dwords, strings.IndexAny(m.Format, "0123456789"))
}

// Result names those registers.
func (m *measurement) Result() string {
	if m.Channels() == 1 {
		return "v8"
	}
	return fmt.Sprintf("v[8:%d]", 7+m.Channels())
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
		"half": func(n int) int { return n / 2 },
	}).ParseFS(files, "kernels/*.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = templates.ExecuteTemplate(&text, m.suite.Template, m)
	return text.Bytes(), err
}

// figure turns the time of the whole dispatch into the published unit.
func (m *measurement) figure(microseconds float64, groupItems int) (float64, error) {
	groups := m.suite.Groups
	perMicrosecond := m.Work * float64(groupItems*groups[0]*groups[1]*groups[2]) / microseconds
	switch m.Unit {
	case "ms":
		return microseconds / 1e3, nil
	case "ns": // for each piece of work
		return 1e3 / perMicrosecond, nil
	case "MB/s":
		return perMicrosecond, nil
	case "GB/s", "GFLOPS", "GIOPS":
		return perMicrosecond / 1e3, nil
	}
	return 0, fmt.Errorf("unknown unit %q", m.Unit)
}
