package advice

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// moreWaves proposes the next step of occupancy. The code is taken to stay the same.
type moreWaves struct{}

func (moreWaves) name() string { return "occupancy" }

func (moreWaves) propose(_ context.Context, s *Subject) (offer, error) {
	step := s.NextStep
	if step == nil || s.FixedWaves {
		return offer{}, nil
	}
	load := sched.LoadOf(step.WavesPerSIMD, s.Load.GroupWaves)
	for _, change := range step.Changes {
		if change.Resource == occupancy.Groups {
			usage := s.Resources.Usage
			usage.GroupSize = change.To
			if next, err := occupancy.Of(s.Machine, usage); err == nil {
				load.GroupWaves = next.WavesPerGroup
			}
		}
	}
	measure := func(level model.Level) *timing.Measure {
		if level == s.Level {
			return s.Focus.Measure
		}
		return s.expectedMeasure()
	}
	return offerOf(proposal{message: step.Text + s.howToTake(step), measure: measure, load: load})
}

// howToTake gives the edits of a step in source, as the end of a sentence.
func (s *Subject) howToTake(step *occupancy.Step) string {
	if s.Language == Assembly {
		return ""
	}
	var edits []string
	for _, change := range step.Changes {
		switch change.Resource {
		case occupancy.LDS:
			edits = append(edits, fmt.Sprintf("shrink the %s arrays to %d bytes in all", s.say(ldsMemory), change.To))
		case occupancy.Groups:
			edits = append(edits, s.groupsOf([3]int{change.To, 1, 1}))
		default:
			edits = append(edits, s.say(phrase{anySource: "keep fewer values live at once, without more work"}))
		}
	}
	return ": " + words.And(slices.Compact(edits))
}
