package advice

import (
	"context"
	"fmt"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// idleLanes proposes groups of whole waves: a wave takes as long with few lanes as with all.
type idleLanes struct{}

func (idleLanes) name() string { return "idle-lanes" }

func wavesOf(items int) int { return (items + isa.Lanes - 1) / isa.Lanes }

func (idleLanes) propose(_ context.Context, s *Subject) (offer, error) {
	size := s.Resources.GroupSize
	slots := wavesOf(size) * isa.Lanes
	if float64(size) > float64(slots)*(1-worthRestructuring) || s.Relaunch == nil || s.Kernel.Stage != kernel.Compute || s.sharesWork() || !s.hasManyGroups() {
		return offer{}, nil
	}
	shape := filled(s.shape())
	items := shape[0] * shape[1] * shape[2]
	growth := float64(items) / float64(size)
	other, err := s.Relaunch(Launch{Shape: shape, Groups: s.groupsFor(shape)})
	if err != nil {
		return offer{}, nil //nolint:nilerr // the kernel cannot be launched so, and that is no fault of the user's
	}
	p := proposal{load: other.Load, least: worthRestructuring, work: float64(slots) / float64(size) * float64(items) / float64(wavesOf(items)*isa.Lanes)}
	if s.tripsUnder(other) < 0.99 && s.Focus.Measure.Pass.Extent != timing.Trip { // its loops stride by the group, which so does the same work
		p.work /= growth
	} else if s.Resources.GroupSizeFrom != occupancy.FromUser {
		s.scaleTraffic(other.Group, p.work) // the old size is in the code, whose addresses would now overlap
	}
	p.measure = func(level model.Level) *timing.Measure {
		return s.measureFocus(other.Group.AtLevel(level), s.Focus.First, s.Focus.End)
	}
	p.message = fmt.Sprintf("A group of %d leaves %d of %d lanes idle, and takes as long as a full one. %s", size, slots-size, slots, s.regroup(shape))
	return offerOf(p)
}

// hasManyGroups reports whether there may be other groups to fill the lanes with: code that
// writes to the same places in all of them is meant to run once.
func (s *Subject) hasManyGroups() bool {
	if g := s.Launch.Groups; g != [3]int{} {
		return max(g[0], g[1], g[2]) > 1
	}
	for a := range s.accesses() {
		if found, ok := s.siteOf(a.Index); ok && found.Depends&lanes.OnGroup != 0 {
			return true
		}
	}
	return false
}

// loneLane points, as a further sentence, to loops that make most of the focus's vector accesses, and
// load and store at one address for all lanes. That is sound only where one lane runs them.
func (s *Subject) loneLane() string {
	var lone, stores []int
	var loneRuns, allRuns float64
	for a, runs := range s.accesses() {
		in := s.inst(a.Index)
		allRuns += runs
		if !in.Space().IsVectorMemory() || in.Op.Has(isa.Atomic) || s.Kernel.Blocks[s.Kernel.BlockAt(a.Index)].Loop == kernel.None {
			continue
		}
		if !a.Pattern.Known || a.Pattern.Elements != 1 {
			return ""
		}
		if lone, loneRuns = append(lone, a.Index), loneRuns+runs; in.Op.Has(isa.Store) {
			stores = append(stores, a.Index)
		}
	}
	if s.Kernel.Stage != kernel.Compute || s.Resources.GroupSize == 1 || stores == nil || 2*loneRuns <= allRuns {
		return ""
	}
	return fmt.Sprintf(" The loop around %s does the work of one %s; a parallel sum or scan would use the other lanes.", s.place(lone), s.say(workItem))
}

// regroup gives the sentence that asks for the same work in groups of another shape.
func (s *Subject) regroup(shape [3]int) string {
	return fmt.Sprintf("If only global ids matter to the code, %s, for the same %ss in all", s.groupsOf(shape), s.say(workItem))
}

// shape gives the group's, as one row if none is stated.
func (s *Subject) shape() [3]int {
	if shape := s.Resources.GroupShape; shape != [3]int{} {
		return [3]int{shape[0], max(shape[1], 1), max(shape[2], 1)}
	}
	return [3]int{s.Resources.GroupSize, 1, 1}
}

// filled gives the least shape of whole waves that holds another. It stays a row or a tile.
func filled(shape [3]int) [3]int {
	if shape[1]*shape[2] == 1 {
		return [3]int{wavesOf(shape[0]) * isa.Lanes, 1, 1}
	}
	best := [3]int{isa.Lanes, 1, 1}
	for x := isa.Lanes; x >= shape[0]; x /= 2 {
		if y := isa.Lanes / x; y <= x {
			best = [3]int{x, y, 1}
		}
	}
	return best
}

// groupsFor gives the dispatch that has the same work-items in groups of another shape; zero if there is none.
func (s *Subject) groupsFor(shape [3]int) (groups [3]int) {
	if s.Launch.Groups == [3]int{} {
		return groups
	}
	for axis, was := range s.shape() {
		groups[axis] = (max(s.Launch.Groups[axis], 1)*was + shape[axis] - 1) / shape[axis]
	}
	return groups
}

// tripsUnder gives the least ratio of a loop's trips under another launch to its present ones.
func (s *Subject) tripsUnder(other *Relaunched) float64 {
	ratio := 1.0
	for l := range s.Kernel.Loops {
		if was := s.Group[0].Function.Plan().Runs(l); was > 0 {
			ratio = min(ratio, other.Group[0].Function.Plan().Runs(l)/was)
		}
	}
	return ratio
}

// scaleTraffic gives each access of another group so many times its present traffic.
func (s *Subject) scaleTraffic(group timing.Group, times float64) {
	for _, class := range group {
		accesses := class.Function.Listing().Accesses
		for i := range accesses {
			if was := s.Function.Listing().AccessAt(accesses[i].Index); was != nil {
				accesses[i].Traffic = scaled(was.Traffic, times)
			}
		}
	}
}

// groupsOf says how to ask for groups of a shape.
func (s *Subject) groupsOf(shape [3]int) string {
	x, y, z := shape[0], shape[1], shape[2]
	size, layout := fmt.Sprint(x), fmt.Sprintf("local_size_x = %d", x)
	if y*z > 1 {
		size, layout = fmt.Sprintf("%d x %d", x, y), fmt.Sprintf("%s, local_size_y = %d", layout, y)
	}
	return s.say(phrase{
		anySource: "launch groups of " + size,
		openCL:    "launch with a local size of " + size,
		hip:       "launch blocks of " + size,
		glsl:      "declare layout(" + layout + ")",
		hlsl:      fmt.Sprintf("declare [numthreads(%d, %d, %d)]", x, y, z),
	})
}
