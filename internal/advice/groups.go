package advice

// A dispatch of few groups leaves compute units, or their SIMDs, with nothing to do. No
// figure of one wave shows that, so these changes are judged by the dispatch's time.

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// moreGroups proposes the same work in more groups.
type moreGroups struct{}

func (moreGroups) name() string { return "few-groups" }

// leastTripsLeft is how many trips a loop keeps when it is split among groups.
const leastTripsLeft = 4

// A spread is another launch, with the words for it.
type spread struct {
	Launch
	at   []int
	cure string
}

func (moreGroups) propose(ctx context.Context, s *Subject) (o offer, _ error) {
	if s.Microseconds == 0 || s.Relaunch == nil || !s.isWhole() || s.Kernel.Stage != kernel.Compute {
		return o, nil
	}
	g, units := s.Launch.Groups, s.Machine.Chip.ComputeUnits
	groups, room := max(g[0], 1)*max(g[1], 1)*max(g[2], 1), units*max(s.Load.Waves/s.Load.GroupWaves, 1)
	if groups >= units && (groups*s.Load.GroupWaves >= units*s.Machine.Unit.SIMDs || 2*groups > room) {
		return o, nil
	}
	best := Advice{Basis: OfDispatch, Share: worthRestructuring}
	for _, other := range [...]*spread{s.smallerGroups(groups), s.splitLoop(groups, room)} {
		if other == nil {
			continue
		}
		relaunched, err := s.Relaunch(other.Launch)
		if err != nil {
			continue // it cannot be launched so
		}
		after, err := relaunched.Microseconds(ctx)
		if err != nil {
			return o, err
		}
		if share := 1 - after/s.Microseconds; share > best.Share {
			best.Share, best.GainMicroseconds, best.Lines = share, s.Microseconds-after, s.lines(other.at)
			best.Message = fmt.Sprintf("%s of %s cannot fill %d compute units. %s", words.Count(groups, "group"),
				words.Count(s.Load.GroupWaves, "wave"), units, other.cure)
		}
	}
	if best.Message != "" {
		best.After = s.Focus.Steady
		o.timed = []Advice{best}
	}
	return o, nil
}

// smallerGroups deals the same work-items out in groups of one wave.
func (s *Subject) smallerGroups(groups int) *spread {
	shape := s.shape()
	if groups >= s.Machine.Chip.ComputeUnits || s.Load.GroupWaves == 1 || s.sharesWork() || shape[2] > 1 {
		return nil
	}
	shape[0] = min(1<<(bits.Len(uint(shape[0]))-1), isa.Lanes)
	if shape[1] = isa.Lanes / shape[0]; shape[1] > s.shape()[1] {
		return nil
	}
	return &spread{
		Launch: Launch{Shape: shape, Groups: s.groupsFor(shape)},
		cure:   s.regroup(shape),
	}
}

// splitLoop shares the trips of the longest outer loop among more groups, if it walks through memory.
func (s *Subject) splitLoop(groups, room int) *spread {
	loop, trips := kernel.None, 0.0
	for l := range s.Kernel.Loops {
		if runs := s.Function.Plan().Runs(l); s.Kernel.Loops[l].Parent == kernel.None && s.Function.Entries(l) > 0 && runs > trips {
			loop, trips = l, runs
		}
	}
	parts := min(room/groups, int(trips)/leastTripsLeft)
	if parts < 2 || !s.walksMemory(loop) {
		return nil
	}
	parts = 1 << (bits.Len(uint(parts)) - 1)
	more := s.Launch.Groups
	more[0] *= parts
	header := []int{s.Kernel.Blocks[s.Kernel.Loops[loop].Header].First}
	if other, err := s.Relaunch(Launch{Groups: more}); err == nil && s.tripsUnder(other) < 0.99 {
		return &spread{Launch{Groups: more}, header, fmt.Sprintf("Launch %d: the loop on %s already strides by the whole dispatch", groups*parts, s.place(header))}
	}
	return &spread{
		Launch{Groups: more, Trips: map[string]float64{s.Kernel.Loops[loop].Name: trips / float64(parts)}}, header,
		fmt.Sprintf("If the trips of the loop on %s are independent, or only add up, share them among %d times as many groups", s.place(header), parts),
	}
}

// walksMemory reports whether some access of a loop moves on with each of its trips.
func (s *Subject) walksMemory(loop int) bool {
	for a := range s.accesses() {
		if s.inst(a.Index).Space().IsVectorMemory() && s.Kernel.InLoop(s.Kernel.BlockAt(a.Index), loop) {
			if found, ok := s.siteOf(a.Index); ok && found.isEvaluated() && found.Depends&lanes.OnLoop(1) != 0 {
				return true
			}
		}
	}
	return false
}
