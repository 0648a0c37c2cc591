package lint

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/machines"
)

// A Lack is wait states that are missing before an instruction.
type Lack struct{ Index, States int }

// MissingWaitStates lists, in code order, what any source asks for and the code lacks.
func MissingWaitStates(code *flow.Code, m *machines.Machine) (lacks []Lack) {
	found := findSpacing(code, hazardRules, m)
	for _, h := range slices.Concat(found.hazards, found.contested) {
		lacks = append(lacks, Lack{h.second, h.lacks()})
	}
	slices.SortFunc(lacks, func(a, b Lack) int { return cmp.Compare(a.Index, b.Index) })
	return lacks
}
