package crosscheck

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// claims are what the static side says of one kernel or function, before any run.
type claims struct {
	resources occupancy.Resources
	depends   func(producer, consumer int, r isa.Reg) bool
	// unfollowed are the registers with more producers than the graph keeps.
	unfollowed []isa.Reg
	live       []isa.Regs // before each instruction
	waits      *flow.Waits
	facts      *lanes.Facts
}

func claimsOf(k *kernel.Kernel, m *machines.Machine, overrides occupancy.Overrides) claims {
	code := flow.New(k)
	graph := code.Dependencies()
	c := claims{
		depends: graph.Has, unfollowed: graph.Incomplete,
		live: make([]isa.Regs, len(k.Code)), waits: code.Waits(lint.Limits(m)),
	}
	for i, sets := range code.Liveness().Sets(0, len(k.Code)) {
		c.live[i] = sets.Before
	}
	c.resources, _ = occupancy.ResourcesOf(m, k, overrides)
	shape := c.resources.GroupShape
	c.facts = lanes.Analyze(k, lanes.Options{
		GroupSize: c.resources.GroupSize, Shape: shape, ShapeStated: shape != [3]int{}, SizeStated: c.resources.GroupSizeFrom != occupancy.FromDefault,
	})
	return c
}
