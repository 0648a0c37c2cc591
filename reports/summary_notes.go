package reports

// The few words that a summary has for what a kernel's figures rest on.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
)

// noteWords are the notes that a row may have, weightiest first.
var noteWords = [...]struct {
	word, meaning string
	holds         func(*analysis.Kernel) bool
}{
	{"function", "its callers' figures include it", isFunction},
	{"warnings", "", func(k *analysis.Kernel) bool { return warningCount(k) > 0 }},
	{"chip?", "", assumes("target")},
	{"trips?", "", assumes("trips")},
	{"calls?", "", assumes("calls")},
	{"group?", "", assumes("group-size")},
	{"LDS?", "", assumes("lds")},
	{"branches?", "", assumes("branches")},
	{"addresses?", "", assumes("addresses", "descriptors", "caches")},
	{"uneven", "a group's waves differ, so Cycles is their mean and Latency the slowest's",
		func(k *analysis.Kernel) bool { return len(k.Headline().WaveClasses) > 1 }},
}

func assumes(topics ...string) func(*analysis.Kernel) bool {
	return func(k *analysis.Kernel) bool {
		return slices.ContainsFunc(k.Assumptions, func(a analysis.Assumption) bool { return a.Headline && slices.Contains(topics, a.Topic) })
	}
}

// summaryNotes remembers what the notes of a table need explained.
type summaryNotes struct {
	shown                 [len(noteWords)]bool
	guessed, more, misses bool
	memory                string // the level that is assumed to serve
}

// of gives the weightiest note that any of the kernels has, and counts the others: "trips? +2".
func (used *summaryNotes) of(kernels ...*analysis.Kernel) string {
	first, others := "", 0
	for i, note := range noteWords {
		switch {
		case !slices.ContainsFunc(kernels, note.holds):
		case first == "":
			first, used.shown[i], used.guessed = note.word, true, used.guessed || strings.HasSuffix(note.word, "?")
		default:
			others++
		}
	}
	if at := slices.IndexFunc(kernels, assumes("memory")); at >= 0 {
		used.memory = strings.ToUpper(kernels[at].Memory)
	}
	if others == 0 {
		return first
	}
	used.more = true
	return first + " +" + strconv.Itoa(others)
}

// bottleneck adds the one that the expected cache misses give, if that is another.
func (used *summaryNotes) bottleneck(k *analysis.Kernel) string {
	own := k.Headline().Bottleneck
	if e := k.Expected; e != nil && k.Focus == 0 && e.Bottleneck != own {
		used.misses = true
		return own + " (" + e.Bottleneck + ")"
	}
	return own
}

func (used *summaryNotes) legend() string {
	var s []string
	if used.memory != "" {
		s = append(s, "Every load is taken to find its data in "+used.memory+" (--memory).")
	}
	if used.misses {
		s = append(s, "A bottleneck in parentheses is the one with the expected cache misses.")
	}
	if used.guessed {
		s = append(s, "A note with ? is something that had to be assumed.")
	}
	for i, note := range noteWords {
		if used.shown[i] && note.meaning != "" {
			s = append(s, `"`+note.word+`": `+note.meaning+".")
		}
	}
	if used.more {
		s = append(s, "+N counts further notes, which the kernel's own report gives.")
	}
	return strings.Join(s, " ")
}
