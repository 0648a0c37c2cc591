package analysis

// The values of options as flags and hint comments spell them.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/model"
)

// ParseTrips reads a trip count from 0 to MaxTrips, which may be fractional.
func ParseTrips(text string) (float64, error) {
	trips, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(trips >= 0 && trips <= MaxTrips) {
		return 0, fmt.Errorf("trips must be a number from 0 to %.0e, not %q", float64(MaxTrips), text)
	}
	return trips, nil
}

// ParseBranch reads "taken", "not" or a probability, such as "0.25" or "25%".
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

var levelNames = [...]string{model.FromL1: "l1", model.FromL2: "l2", model.FromDRAM: "dram", model.Auto: "auto"}

// ParseLevel reads "l1", "l2", "dram" or "auto".
func ParseLevel(text string) (model.Level, error) {
	for level, name := range levelNames {
		if strings.EqualFold(text, name) {
			return model.Level(level), nil
		}
	}
	return 0, fmt.Errorf("the memory level is l1, l2, dram or auto, not %q", text)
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
		if level, err := ParseLevel(word); err == nil && level != model.Auto {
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
