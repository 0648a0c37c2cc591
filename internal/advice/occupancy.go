package advice

import (
	"context"

	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// moreWaves proposes the next step of occupancy. The code is taken to stay the same.
type moreWaves struct{}

func (moreWaves) name() string { return "occupancy" }

func (moreWaves) propose(_ context.Context, s *Subject) (offer, error) {
	step := s.NextStep
	if step == nil {
		return offer{}, nil
	}
	load := sched.LoadOf(step.WavesPerSIMD, s.Load.GroupWaves)
	for _, change := range step.Changes {
		if change.Resource == occupancy.Groups {
			usage := s.Usage
			usage.GroupSize = change.To
			if next, err := occupancy.Of(s.Machine, usage); err == nil {
				load.GroupWaves = next.WavesPerGroup
			}
		}
	}
	return offer{proposals: []proposal{{message: step.Text, measure: s.Focus.Measure, load: load}}}, nil
}
