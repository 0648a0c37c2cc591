package analysis

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// Limits on what options and hint comments may ask for.
const (
	MaxTrips       = 1_000_000_000_000_000
	MaxLoadLatency = 1_000_000
)

// ErrNoMatch is in the chain of the error for an option that names a kernel,
// region, label or line that the input does not have.
var ErrNoMatch = errors.New("no match")

type noMatchError string

func (e noMatchError) Error() string { return string(e) }
func (noMatchError) Unwrap() error   { return ErrNoMatch }

func noMatch(format string, args ...any) error { return noMatchError(fmt.Sprintf(format, args...)) }

// Options say what the code does not. The zero value gives the default report.
type Options struct {
	// Kernel keeps only the kernels of this name or stage. Region keeps those that
	// have a region of this name, and makes it their focus.
	Kernel, Region string
	// Ranges make regions as marks do. Each is FROM:TO, by label or line. A line
	// as TO is included, and a label is not.
	Ranges []string

	Resources occupancy.Overrides
	// Waves is the number of waves on each SIMD; 0 means the occupancy.
	Waves int
	// Memory is the level that serves vector memory.
	Memory model.Level
	// Groups is the size of a dispatch to time; zero means none.
	Groups [3]int

	// Trips maps a loop's label, or a line in it, to its trips.
	Trips map[string]float64
	// Branches maps a line to the probability that its branch is taken.
	Branches map[int]float64
	// Loads maps a line to what is known of its memory instruction.
	Loads map[int]Load
	// Lenient turns an entry of Ranges, Trips, Branches or Loads that matches nothing
	// from an error into one of Result.Unmatched, for options that are meant for many files.
	Lenient bool
	// Profiles holds the counts of a run. They rank below the user's word and above inference.
	Profiles map[*kernel.Kernel]*Profile

	// Full schedules every side figure, however long that takes.
	Full   bool
	Detail Detail
}

// Detail selects parts of a Result.
type Detail uint8

// The parts. Each but FiguresOnly adds to the default.
const (
	FiguresOnly  Detail = 1 << iota // no curve, levels, advice, waits, live registers or lint
	WithRows                        // the rows of every region
	WithGraphs                      // Blocks, Dependencies and Staircases
	WithRuler                       // Ruler
	WithTimeline                    // Timeline
)

// A Profile counts what a run did in one kernel or function, over all its waves.
type Profile struct {
	// By index in Code: its executions, those that branched, and the sum of their active lanes.
	Executions, Taken, Lanes []uint64
	// Patterns counts, by index in Code, the executions that had each pattern of addresses.
	Patterns map[int]map[model.Pattern]uint64
	// TexelBytes gives, by index in Code, the texel size that an image instruction met.
	TexelBytes map[int]int
}

// A Load is what the user says of one memory instruction.
type Load struct {
	Level      model.Level
	HasLevel   bool
	Latency    int // in cycles; 0 leaves it to the level
	TexelBytes int // 0 leaves the default
	Filter     model.Filter
	Anisotropy int // the taps of an anisotropic filter; 0 for none
}

// ParseTrips reads a trip count.
func ParseTrips(text string) (float64, error) {
	trips, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(trips >= 0 && trips <= MaxTrips) {
		return 0, fmt.Errorf("trips must be a number from 0 to %.0e, not %q", float64(MaxTrips), text)
	}
	return trips, nil
}

// ParseBranch reads "taken", "not" or a probability.
func ParseBranch(text string) (float64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch text {
	case "taken":
		return 1, nil
	case "not", "not-taken":
		return 0, nil
	}
	number, percent := strings.CutSuffix(text, "%")
	odds, err := strconv.ParseFloat(number, 64)
	if percent {
		odds /= 100
	}
	if err != nil || !(odds >= 0 && odds <= 1) {
		return 0, fmt.Errorf("a branch is taken, not, or a probability from 0 to 1, not %q", text)
	}
	return odds, nil
}

var levelNames = [...]string{model.FromL1: "l1", model.FromL2: "l2", model.FromDRAM: "dram"}

// ParseLevel reads "l1", "l2" or "dram".
func ParseLevel(text string) (model.Level, error) {
	for level, name := range levelNames {
		if strings.EqualFold(text, name) {
			return model.Level(level), nil
		}
	}
	return 0, fmt.Errorf("the memory level is l1, l2 or dram, not %q", text)
}

// ParseLoad reads any of a level, a latency in cycles, a texel format such as
// "rgba16f" and a filter, joined by commas or spaces.
func ParseLoad(text string) (Load, error) {
	var load Load
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(words) == 0 {
		words = []string{""}
	}
	for _, word := range words {
		if level, err := ParseLevel(word); err == nil {
			load.Level, load.HasLevel = level, true
		} else if cycles, err := strconv.Atoi(word); err == nil && cycles >= 1 && cycles <= MaxLoadLatency {
			load.Latency = cycles
		} else if bytes := texelBytes(word); bytes > 0 {
			load.TexelBytes = bytes
		} else if filter, ok := filterNamed(word); ok {
			load.Filter = filter
		} else if taps := anisotropy(word); taps > 0 {
			load.Filter, load.Anisotropy = model.Trilinear, taps
		} else {
			return Load{}, fmt.Errorf("a load takes l1, l2, dram, a latency of 1 to %d cycles, a texel format such as "+
				"rgba16f, or point, bilinear, trilinear or aniso2 to aniso16; not %q", MaxLoadLatency, word)
		}
	}
	return load, nil
}

func filterNamed(word string) (model.Filter, bool) {
	switch word {
	case "point":
		return model.Point, true
	case "bilinear":
		return model.Bilinear, true
	case "trilinear":
		return model.Trilinear, true
	}
	return 0, false
}

func anisotropy(word string) int {
	if rest, ok := strings.CutPrefix(word, "aniso"); ok {
		if taps, _ := strconv.Atoi(rest); taps >= 2 && taps <= 16 {
			return taps
		}
	}
	return 0
}

// texelBytes gives the size of a format such as "r8" or "rgba32f", or else 0.
func texelBytes(format string) int {
	switch format {
	case "rgb10a2", "r11g11b10f":
		return 4
	}
	for _, channels := range [...]string{"rgba", "rgb", "rg", "r"} {
		rest, ok := strings.CutPrefix(format, channels)
		if !ok {
			continue
		}
		for _, suffix := range [...]string{"ui", "i", "f", "unorm", "snorm"} {
			if trimmed, ok := strings.CutSuffix(rest, suffix); ok {
				rest = trimmed
				break
			}
		}
		if bits, _ := strconv.Atoi(rest); bits == 8 || bits == 16 || bits == 32 {
			return len(channels) * bits / 8
		}
	}
	return 0
}

// round keeps two decimals, or four digits of a small number, so that reports
// do not show the noise of floating point.
func round(x float64) float64 {
	switch size := math.Abs(x); {
	case size == 0 || size >= 1e13:
		return x
	case size >= 10:
		return math.Round(x*100) / 100
	case size >= 1e-3:
		return math.Round(x*1e4) / 1e4
	case size >= 1e-9:
		return math.Round(x*1e10) / 1e10
	}
	return 0
}
