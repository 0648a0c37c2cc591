package machines

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

// A Grade says how far a figure can be trusted.
type Grade string

// The grades, firmest first.
const (
	Documented Grade = "documented" // AMD says so
	Measured   Grade = "measured"   // a published benchmark shows it
	Compiler   Grade = "compiler"   // LLVM or Mesa believes it
	Estimate   Grade = "estimate"   // a simulator's guess, or ours
	User       Grade = "user"       // given by Set, or by a file that states no grade
)

// An origin is where a figure's value came from.
type origin struct {
	grade  Grade
	source string
}

// A Figure is one number or switch of a machine.
type Figure struct {
	Key     string `json:"key"`   // such as "cycles.fma32"
	Value   string `json:"value"` // as a file or Set takes it
	Unit    string `json:"unit,omitempty"`
	Grade   Grade  `json:"grade"`
	Source  string `json:"source"` // its words in capitals are keys of References
	Meaning string `json:"meaning"`
}

// Figures lists every figure that the machine's generation uses, in the same
// order for all machines.
func (m *Machine) Figures() []Figure {
	fields := schema().fields
	figures := make([]Figure, 0, len(fields))
	for i := range fields {
		if m.has(&fields[i]) {
			figures = append(figures, m.figure(&fields[i]))
		}
	}
	return figures
}

// Figure returns the figure with the given key.
func (m *Machine) Figure(key string) (Figure, bool) {
	f, ok := schema().byKey[key]
	if !ok || !m.has(f) {
		return Figure{}, false
	}
	return m.figure(f), true
}

// Overrides lists the figures that Set has changed, in the order of the calls.
func (m *Machine) Overrides() []Figure {
	var figures []Figure
	for _, key := range m.overrides {
		if figure, ok := m.Figure(key); ok {
			figures = append(figures, figure)
		}
	}
	return figures
}

// References spells out the short names that the figures' sources use.
func (m *Machine) References() map[string]string { return maps.Clone(m.references) }

func (m *Machine) figure(f *field) Figure {
	from := origin{grade: User}
	if m.origins != nil {
		from = m.origins[f.index]
	}
	return Figure{Key: f.key, Value: f.text(m), Unit: f.unit, Grade: from.grade, Source: from.source, Meaning: f.meaning()}
}

// Set returns a copy of the machine with one figure changed.
func (m *Machine) Set(key, value string) (*Machine, error) { return m.SetAll(key + "=" + value) }

// SetAll returns a copy of the machine with each "key=value" applied. Only the
// outcome has to be consistent, so figures that depend on each other can change together.
func (m *Machine) SetAll(assignments ...string) (*Machine, error) {
	return m.WithArch(m.Arch, assignments...)
}

// WithArch is SetAll for a copy that runs code of the given generation. The copy
// loses the figures that its generation does not use, and has defaults for those
// that it gains.
func (m *Machine) WithArch(arch isa.Arch, assignments ...string) (*Machine, error) {
	changed := *m
	changed.origins = make([]origin, len(schema().fields))
	copy(changed.origins, m.origins)
	changed.overrides = slices.Clone(m.overrides)
	if arch != m.Arch {
		changed.Arch, changed.references = arch, map[string]string{}
		maps.Copy(changed.references, m.references)
		if err := changed.takeDefaults(); err != nil {
			return nil, err
		}
	}
	for _, assignment := range assignments {
		key, text, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not KEY=VALUE, such as latency.l1=150", assignment)
		}
		key = strings.ToLower(strings.TrimSpace(key))
		f, ok := schema().byKey[key]
		if !ok {
			return nil, fmt.Errorf("%q: %s", key, unknownKey(key))
		}
		if !changed.has(f) {
			return nil, fmt.Errorf("%s: %s", key, changed.unusedFigure())
		}
		if err := f.set(&changed, parseValue(strings.TrimSpace(text))); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		changed.origins[f.index] = origin{grade: User, source: "set by the user"}
		if !slices.Contains(changed.overrides, key) {
			changed.overrides = append(changed.overrides, key)
		}
	}
	if c := changed.conflict(); c != nil {
		return nil, errors.New(c.message)
	}
	return &changed, nil
}

// parseValue gives text the type that the TOML decoder would.
func parseValue(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		if n, err := strconv.ParseInt(digits, 16, 64); err == nil {
			return n
		}
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x
	}
	if b, err := strconv.ParseBool(text); err == nil {
		return b
	}
	return text
}
