package analysis

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
)

// cachesTopic is that of all that only the expected figure assumes.
const cachesTopic = "caches"

// assumedCaches says what the expected figure rests on.
func assumedCaches(s *study, scopes []scope, e *Expected) (list []Assumption) {
	if e == nil {
		return nil
	}
	var by [len(basisNames)]places
	var bunched places
	for _, sc := range scopes {
		for _, a := range sc.fn.timed.Listing().Accesses {
			if a.Traffic != nil && !a.OwnLevel {
				by[sc.fn.traffic.of[a.Index]].add(sc, a.Index)
				if a.Traffic.Bunching >= 1 && a.Traffic.L2Bytes > 0 && sc.fn.kernel.Code[a.Index].Op.Has(isa.Load) {
					bunched.add(sc, a.Index)
				}
			}
		}
	}
	m := s.setup.machine
	const topic, launch = cachesTopic, "--launch TOML"
	if e.Served != nil {
		list = append(list, Assumption{
			Topic: topic, Flag: "--load LINE=l2", Brief: "the caches start empty",
			Message: "The expected figure takes the caches to start empty and to drop the line that was used longest ago, " +
				"the groups on the chip to keep in step, and buffers not to overlap",
		})
	}
	if g := s.fn.traffic.assumedGroups; g != [3]int{} {
		list = append(list, Assumption{
			Topic: topic, Flag: "--groups X,Y,Z", Brief: fmt.Sprintf("the dispatch has %dx%dx%d groups", g[0], g[1], g[2]),
			Message: fmt.Sprintf("The dispatch is not known; the cache model takes %dx%dx%d groups", g[0], g[1], g[2]),
		})
	}
	if s.fn.traffic.guessedIDs {
		list = append(list, Assumption{
			Topic: topic, Flag: launch, Brief: "the group's ids are in the SGPRs that look like it",
			Message: "The file does not say where the group's ids are; the cache model takes the last SGPRs that the code scales by constants",
		})
	}
	list = slices.Concat(list,
		by[cache.FirstTrips].usual(topic, "The addresses on LINES move unevenly from trip to trip; the cache model takes them to go on as on the first trips",
			"addresses move on as in the first trips", launch),
		by[cache.Pitched].state(topic, "An unknown argument scales the addresses on LINES; the cache model takes it to be so large that rows do not meet",
			rowsApart, "--arg NAME=VALUE"),
		by[cache.Indexed].state(topic, "Data chooses the addresses on LINES within a table; the cache model takes them as random", "data picks table entries at random, at LINES", launch),
		by[cache.Dependent].state(topic, "The addresses on LINES are not known; the cache model gives them new bytes for each lane, group and trip that they depend on, and moves no others",
			"the unknown addresses at LINES never repeat", launch),
		by[cache.Neighbours].state(topic, "The coordinates on LINES are not known; the cache model takes a work-item to need one new texel of each image",
			"each work-item needs one new texel of each image", launch),
		bunched.usual(topic, fmt.Sprintf("The rows that are loaded on LINES are taken to lie a multiple of %d bytes apart. "+
			"They then meet in one bank of L1, and fewer can be in flight; a padded pitch ends that", m.VMEM.TagBanks*m.Cache.LineBytes),
			"", "--arg NAME=VALUE or --set vmem.tag_banks=1"),
	)
	if !e.Checked {
		list = append(list, Assumption{
			Topic: topic, Flag: "--set chip.expected_spread=N", Brief: "the range of Expected is unchecked on this generation",
			Message: "No timed kernel checks the expected figure on this generation; its range, a factor of " + words.Precise(e.Spread) + " either way, is an estimate",
		})
	}
	if d := e.ExpectedDispatch; d != nil && d.ClockMHz < words.Round(m.SustainedMHz()) {
		list = append(list, Assumption{
			Topic: topic, Flag: "--set chip.matrix_clock=SHARE",
			Message: fmt.Sprintf("Matrix work on random data is taken to lower the clock, to %s MHz if it never pauses", words.Figure(m.SustainedMHz()*m.Chip.MatrixClock)),
		})
	}
	if d := e.ExpectedDispatch; d != nil {
		list = append(list, Assumption{
			Topic: topic, Flag: "--set chip.launch_us=N or --set chip.sustained_clock=SHARE",
			Brief:   fmt.Sprintf("a launch costs %s microseconds, and the clock is %s MHz", words.Precise(d.LaunchMicroseconds), words.Precise(d.ClockMHz)),
			Message: fmt.Sprintf("The expected time has %s microseconds for the launch, and a sustained clock of %s MHz", words.Precise(d.LaunchMicroseconds), words.Precise(d.ClockMHz)),
		})
	}
	return list
}
