package crosscheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
)

// shareTolerance is how far inferred odds, the shares of a mix, and mean trips may
// lie from the run's. They are counted and not estimated, so it is small.
const shareTolerance = 0.01

// A view is one set of inferred facts about a function, with a record of the calls
// that it speaks of. A function's own facts speak of all. Those of a class of waves,
// and those that follow from a caller's arguments, speak of some.
type view struct {
	facts *lanes.Facts
	where string // its waves in words, if it speaks of some
	// decides says that the report goes by it for some wave, having nothing more exact.
	decides  bool
	loops    []loopRecord
	branches []branchRecord // by block
	accesses map[int]*accessClaim
}

// classOf returns the most exact facts about a wave of the group.
func classOf(group *lanes.Facts, wave int) *lanes.Facts {
	for _, class := range group.Classes {
		if slices.Contains(class.Waves, wave) {
			return class.Facts
		}
	}
	return group
}

// viewsOf appends the views that speak of the wave's next frame, the most exact last.
func (w *wave) viewsOf(fn *function, depth int, views []*view) []*view {
	exact, group := w.class, fn.facts
	if depth > 0 {
		exact, group = w.class.Callees[fn.Kernel], w.frames[0].fn.facts
	}
	views = append(views, fn.view(fn.facts, nil))
	if exact != nil && exact != fn.facts {
		var waves []int
		if at := slices.IndexFunc(group.Classes, func(c lanes.Class) bool { return c.Facts == w.class }); at >= 0 {
			waves = group.Classes[at].Waves
		}
		views = append(views, fn.view(exact, waves))
	}
	views[len(views)-1].decides = true
	return views
}

func (fn *function) view(facts *lanes.Facts, waves []int) *view {
	if at := slices.IndexFunc(fn.views, func(v *view) bool { return v.facts == facts }); at >= 0 {
		return fn.views[at]
	}
	v := &view{facts: facts, loops: make([]loopRecord, len(fn.Loops)), branches: make([]branchRecord, len(fn.Blocks)), accesses: map[int]*accessClaim{}}
	if waves != nil {
		v.where = " in a group's wave " + strings.ReplaceAll(strings.Trim(fmt.Sprint(waves), "[]"), " ", " or ")
	}
	fn.views = append(fn.views, v)
	return v
}

// closeView makes the comparisons that need the whole run.
func (c *checker) closeView(fn *function, v *view) {
	for l := range fn.Loops {
		if v.decides {
			c.noteLoop(fn, v, l)
		}
	}
	if c.clock.unfinished > 0 || c.lostTrack {
		return
	}
	for l := range fn.Loops {
		c.compareMeanTrips(fn, v, l)
	}
	for b := range fn.Blocks {
		c.compareOdds(fn, v, b)
	}
	for _, index := range slices.Sorted(maps.Keys(v.accesses)) {
		c.compareMix(place{fn, index}, v)
	}
}

// differOverall records a wrong mean or share. Where data steered the run, it also
// chose which waves and trips came to a place, so the difference is only a note.
func (c *checker) differOverall(which check, at place, assumed lanes.Assumptions, message string) {
	switch {
	case !c.dataSteered:
		c.differ(which, at, assumed, func() string { return message })
	case c.isNew(which, at, 0, false):
		c.note(which, at, "%s, but data chose the paths that lead here", message)
	}
}
