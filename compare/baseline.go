package compare

// A project's baseline keeps one line of figures for each kernel, so that a pull
// request shows what a change did. It is TOML, sorted, with no padding that a
// longer name would shift:
//
//	["shaders/blur.hlsl TILE=16 on rx580"]
//	main = { cycles = 1204, bottleneck = "vmem", waves = 8, vgprs = 29, sgprs = 22 }

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// BaselineVersion is the version of the format that Baseline.Write gives.
const BaselineVersion = 1

const baselineHeader = `# The baseline of gcnca. "gcnca check --update" writes it.`

// ErrDamagedBaseline is in the chain of the error for a baseline that cannot be read, as after a merge.
var ErrDamagedBaseline = errors.New("the baseline is damaged")

// A Baseline holds the figures of a project.
type Baseline struct {
	// MadeBy is the version of the gcnca that last changed a figure.
	MadeBy string
	// Builds maps a file, with what sets that build of it apart, to its lines by kernel.
	Builds map[string]map[string]Line
}

// A Line is a kernel's figures in a baseline.
type Line struct {
	// Microseconds is the expected time of a dispatch of so many Groups, where that is known.
	Microseconds float64 `json:"microseconds,omitempty" toml:"microseconds"`
	Groups       float64 `json:"groups,omitempty" toml:"groups"`
	Cycles       float64 `json:"throughput_cycles" toml:"cycles"`
	Bottleneck   string  `json:"bottleneck" toml:"bottleneck"`
	Waves        float64 `json:"waves_per_simd" toml:"waves"`
	VGPRs        int     `json:"vgprs" toml:"vgprs"`
	AGPRs        int     `json:"agprs,omitempty" toml:"agprs"`
	SGPRs        int     `json:"sgprs" toml:"sgprs"`
	LDS          int     `json:"lds_bytes" toml:"lds"`
	Scratch      int     `json:"scratch_bytes" toml:"scratch"`
	// Stores is the bytes that a wave stores, by which a change in its work shows.
	Stores       float64 `json:"stored_bytes,omitempty" toml:"stores"`
	Estimated    bool    `json:"estimated,omitempty" toml:"estimated"`
	AtLeast      bool    `json:"at_least,omitempty" toml:"at_least"`
	AssumedTrips bool    `json:"assumed_trips,omitempty" toml:"assumed_trips"`
}

// lineOf gives the figures of one of k's regions.
func lineOf(k *analysis.Kernel, r *analysis.Region) Line {
	l := Line{
		Cycles: fewDigits(r.Throughput), Bottleneck: r.Bottleneck, Waves: k.Occupancy.WavesPerSIMD, Stores: fewDigits(r.StoredBytes),
		VGPRs: k.Resources.VGPRs, AGPRs: k.Resources.AGPRs, SGPRs: k.Resources.SGPRs, LDS: k.Resources.LDSBytes, Scratch: k.Resources.ScratchBytes,
		Estimated: r.Method == analysis.Bounded, AtLeast: r.AtLeast, AssumedTrips: restsOnTrips(k),
	}
	if hasTime(k) {
		g := k.Dispatch.Groups
		l.Microseconds, l.Groups = fewDigits(k.Expected.Microseconds), float64(g[0])*float64(g[1])*float64(g[2])
		l.Estimated = k.Expected.Method == analysis.Bounded
	}
	return l
}

// fewDigits keeps four digits, or all those of a whole number.
func fewDigits(x float64) float64 {
	if x >= 1000 {
		return math.Round(x)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return x
}

// Basis says how firm the line's time is.
func (l *Line) Basis() Basis {
	if l.Estimated {
		return Basis{Method: analysis.Bounded, AtLeast: l.AtLeast}
	}
	return Basis{AtLeast: l.AtLeast}
}

func (l *Line) text() string {
	var fields []string
	number := func(key string, x float64, always bool) {
		switch {
		case x >= 1e15: // past TOML's integers
			fields = append(fields, fmt.Sprintf("%s = %e", key, x))
		case x != 0 || always:
			fields = append(fields, key+" = "+words.Exact(x))
		}
	}
	flag := func(key string, set bool) {
		if set {
			fields = append(fields, key+" = true")
		}
	}
	number("microseconds", l.Microseconds, false)
	number("groups", l.Groups, false)
	number("cycles", l.Cycles, true)
	fields = append(fields, "bottleneck = "+quoted(l.Bottleneck))
	number("waves", l.Waves, true)
	number("vgprs", float64(l.VGPRs), true)
	number("agprs", float64(l.AGPRs), false)
	number("sgprs", float64(l.SGPRs), true)
	number("lds", float64(l.LDS), false)
	number("scratch", float64(l.Scratch), false)
	number("stores", l.Stores, false)
	flag("estimated", l.Estimated)
	flag("at_least", l.AtLeast)
	flag("assumed_trips", l.AssumedTrips)
	return "{ " + strings.Join(fields, ", ") + " }"
}

func quoted(text string) string {
	encoded, _ := toml.Marshal(text) // a string always encodes
	return string(encoded)
}

// Write writes the baseline as text.
func (b *Baseline) Write(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s\nversion = %d\ngcnca = %s\n", baselineHeader, BaselineVersion, quoted(b.MadeBy))
	for _, build := range slices.Sorted(maps.Keys(b.Builds)) {
		fmt.Fprintf(&text, "\n[%s]\n", quoted(build))
		for _, name := range slices.Sorted(maps.Keys(b.Builds[build])) {
			fmt.Fprintf(&text, "%s = %s\n", toml.Key{name}, new(b.Builds[build][name]).text())
		}
	}
	_, err := text.WriteTo(w)
	return err
}

// ReadBaseline reads what Write gave, in any encoding. It ignores figures that it does not know.
func ReadBaseline(name string, data []byte) (*Baseline, error) {
	text := string(textfile.Clean(data))
	b, err := readBaseline(name, text)
	if fault, ok := errors.AsType[*kernel.Error](err); ok && fault.Suggestion == "" {
		if fault.Suggestion = "this is no baseline, so it is left alone; the key baseline names another file"; strings.Contains(text, baselineHeader) || strings.TrimSpace(text) == "" {
			fault.Err, fault.Suggestion = ErrDamagedBaseline, `"gcnca check --update" writes the baseline again`
		}
	}
	return b, err
}

func readBaseline(name, text string) (*Baseline, error) {
	values, lines, err := tomlfile.Decode(name, []byte(text))
	if err != nil {
		return nil, err
	}
	switch version, _ := values["version"].(int64); {
	case version > BaselineVersion:
		return nil, &kernel.Error{
			File: name, Line: lines.Of("version"), Suggestion: "use a later gcnca",
			Cause: fmt.Sprintf("this baseline has version %d, and this gcnca reads up to version %d", version, BaselineVersion),
		}
	case version < 1 || values["gcnca"] == nil:
		return nil, &kernel.Error{File: name, Line: 1, Cause: "a baseline begins with the keys version and gcnca"}
	}
	var tables map[string]toml.Primitive
	meta, err := toml.Decode(text, &tables)
	b := &Baseline{Builds: map[string]map[string]Line{}}
	for _, build := range slices.Sorted(maps.Keys(tables)) {
		var kernels map[string]Line
		switch _, isTable := values[build].(map[string]any); {
		case build == "gcnca":
			err = cmp.Or(err, meta.PrimitiveDecode(tables[build], &b.MadeBy))
		case isTable:
			err = cmp.Or(err, meta.PrimitiveDecode(tables[build], &kernels))
			b.Builds[build] = kernels
		}
		for _, kernelName := range slices.Sorted(maps.Keys(kernels)) {
			l := kernels[kernelName]
			if sum := l.Cycles + l.Microseconds + l.Groups + l.Waves + l.Stores; !meta.IsDefined(build, kernelName, "cycles") || min(l.Cycles, l.Microseconds) < 0 || !(math.Abs(sum) < largestFigure) {
				err = cmp.Or(err, fmt.Errorf("the figures of %s in %s are missing or impossible", kernelName, build))
			}
		}
	}
	if err != nil {
		return nil, &kernel.Error{File: name, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return b, nil
}
