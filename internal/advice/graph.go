package advice

// Where values come from and go to, and where accesses lie. Both cost time, so a kind
// asks for them only once it has a candidate.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A graph is the kernel's dependencies, both ways. It leaves out EXEC, which nearly all code reads.
type graph struct {
	deps  *flow.Dependencies
	users [][]int // by instruction
}

func isExec(r isa.Reg) bool { return r == isa.ExecLo || r == isa.ExecHi }

func (s *Subject) dataFlow() *graph {
	if s.graph != nil {
		return s.graph
	}
	g := &graph{s.Code.Dependencies(), make([][]int, len(s.Kernel.Code))}
	for i := range g.users {
		for _, dep := range g.deps.Of(i) {
			if users := &g.users[dep.Producer]; len(*users) == 0 || (*users)[len(*users)-1] != i {
				*users = append(*users, i)
			}
		}
	}
	s.graph = g
	return g
}

// producers lists the instructions that may have written an operand.
func (g *graph) producers(index int, o isa.Operand) (list []int) {
	for _, dep := range g.deps.Of(index) {
		if flow.Names(o, dep.Reg) && !slices.Contains(list, int(dep.Producer)) {
			list = append(list, int(dep.Producer))
		}
	}
	return list
}

// producer gives the one instruction that wrote an operand, or kernel.None.
func (g *graph) producer(index int, o isa.Operand) int {
	if list := g.producers(index, o); len(list) == 1 {
		return list[0]
	}
	return kernel.None
}

// behind gives some instructions and all that feed them, going back only through those that pass a test.
func (g *graph) behind(from []int, passes func(index int) bool) map[int]bool {
	found := map[int]bool{}
	for stack := slices.Clone(from); len(stack) > 0; {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; found[i] || !passes(i) {
			continue
		}
		found[i] = true
		for _, dep := range g.deps.Of(i) {
			if !isExec(dep.Reg) {
				stack = append(stack, int(dep.Producer))
			}
		}
	}
	return found
}

// ahead gives all that some instructions feed, going on only through those that pass a test.
func (g *graph) ahead(from []int, passes func(index int) bool) map[int]bool {
	found := map[int]bool{}
	for stack := slices.Clone(from); len(stack) > 0; {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, user := range g.users[i] {
			if !found[user] && passes(user) {
				found[user], stack = true, append(stack, user)
			}
		}
	}
	return found
}

// isArithmetic reports whether an instruction does nothing but give its result.
func isArithmetic(in *isa.Inst) bool {
	const effects = isa.Branch | isa.Call | isa.IndirectJump | isa.Fork | isa.ReadsPC | isa.WritesExec | isa.GetsHWReg | isa.SetsHWReg |
		isa.SetsVSkip | isa.StartsIndexing | isa.EndsIndexing | isa.Relative
	return (in.Enc.IsVALU() || in.Enc.IsSALU()) && !in.Op.Has(effects) && in.Op.Class() != isa.ClassMatrix &&
		!flow.Names(in.Dst, isa.ExecLo) && !flow.Names(in.SDst, isa.ExecLo) && !flow.Names(in.Dst, isa.ExecHi)
}

func isScalarLoad(in *isa.Inst) bool { return in.Op.Has(isa.Load) && in.Space() == isa.SpaceScalar }

func isScalarStore(in *isa.Inst) bool {
	return in.Op.Has(isa.Store|isa.Atomic) && in.Space() == isa.SpaceScalar
}

// isPlainAccess reports whether an instruction loads registers from global memory, or stores them, as they are.
func (s *Subject) isPlainAccess(index int) bool {
	in := s.inst(index)
	space := in.Space()
	return in.Op.Has(isa.Load|isa.Store) && (space == isa.SpaceBuffer || space == isa.SpaceFlat || space == isa.SpaceGlobal) &&
		!in.Op.Has(isa.Formatted) && !in.Has(isa.ToLDS) && !s.isScratch(index)
}

func (s *Subject) isScratch(index int) bool {
	access := s.Facts.Access(index)
	return access != nil && access.Scratch || s.inst(index).Space() == isa.SpaceScratch
}

// A site is where the first two work-items of some group make a vector access.
type site struct {
	lanes.Site
	first, second lanes.Spot
}

// isEvaluated reports whether the address follows from no data.
func (t *site) isEvaluated() bool { return t.Depends&(lanes.OnData|lanes.OnIndex) == 0 }

// siteOf gives the site of a vector access, if it has one.
func (s *Subject) siteOf(index int) (site, bool) {
	if s.sites == nil {
		runs := make([]float64, len(s.Kernel.Loops))
		for l := range runs {
			runs[l] = s.Function.Plan().Runs(l)
		}
		sampler := lanes.NewSampler(s.Kernel, s.Launch, lanes.Way{Runs: runs}, func(i int) int {
			if !s.inst(i).Space().IsVectorMemory() {
				return 0
			}
			return s.Timer.Model().ElementBytes(s.inst(i), model.Access{})
		})
		sampler.Start([3]int{}, [3]int{1, 1, 1})
		first, second := make([]lanes.Spot, len(sampler.Sites)), make([]lanes.Spot, len(sampler.Sites))
		sampler.OfItem(0, first)
		sampler.OfItem(min(1, sampler.Items()-1), second)
		s.sites = map[int]site{}
		for i, found := range sampler.Sites {
			s.sites[found.Inst] = site{found, first[i], second[i]}
		}
	}
	found, ok := s.sites[index]
	return found, ok
}

// mayAlias reports whether two vector accesses may be to one buffer, if no two pointers of the kernel are.
func (s *Subject) mayAlias(a, b int) bool {
	one, knownA := s.siteOf(a)
	other, knownB := s.siteOf(b)
	return !knownA || !knownB || one.Buffer == other.Buffer || !one.isEvaluated() || !other.isEvaluated()
}

// consecutive gives the pattern of an access whose lanes touch one element after another.
func (s *Subject) consecutive(in *isa.Inst, active uint8) model.Pattern {
	var addresses [isa.Lanes]uint64
	element := uint64(s.laneBytes(in))
	for lane := range addresses {
		addresses[lane] = uint64(lane) * element
	}
	return s.Timer.Model().Pattern(in, &model.Lanes{Active: ^uint64(0) >> (isa.Lanes - max(active, 1)), Address: &addresses})
}

// laneBytes gives the bytes that one lane of a vector access touches.
func (s *Subject) laneBytes(in *isa.Inst) int {
	return s.Timer.Model().ElementBytes(in, model.Access{})
}

// scaled gives the traffic of an access that moves so many times as much.
func scaled(t *model.Traffic, times float64) *model.Traffic {
	if t == nil {
		return nil
	}
	more := *t
	for _, part := range [...]*float64{&more.Lines, &more.L2Bytes, &more.LastLevelBytes, &more.DRAMReadBytes, &more.DRAMWriteBytes} {
		*part *= times
	}
	return &more
}
