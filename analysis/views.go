package analysis

// The parts of a result that only some formats draw.

import (
	"bytes"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

func drawBlocks(s *study) (blocks []Block) {
	k := s.fn.kernel
	for run := range s.whole().measure.Pass.Blocks() {
		block := &k.Blocks[len(blocks)]
		out := Block{Label: s.whole().out.Rows[block.First].Label, First: block.First, End: block.End, Executions: words.Round(run.Runs), Edges: []Edge{}}
		if block.Loop != kernel.None {
			out.Loop = k.Loops[block.Loop].Name
		}
		for _, e := range [...]Edge{
			{To: block.Next, Executions: words.Round(run.Runs - run.Taken)},
			{To: block.Taken, Taken: true, Executions: words.Round(run.Taken)},
		} {
			if e.To != kernel.None {
				e.Back = block.Order != kernel.None && k.Blocks[e.To].Order <= block.Order
				out.Edges = append(out.Edges, e)
			}
		}
		blocks = append(blocks, out)
	}
	return blocks
}

func drawDependencies(s *study) (list []Dependency) {
	graph := s.flow.code.Dependencies()
	for i := s.focus.out.First; i < s.focus.out.End; i++ {
		for _, d := range graph.Of(i) {
			list = append(list, Dependency{int(d.Producer), i, s.regName(d.Reg), d.Loop != kernel.None})
		}
	}
	if len(graph.Incomplete) > 0 {
		s.note(kernel.SeverityNote, diag.DependenciesIncomplete, kernel.None,
			"too many definitions of "+s.regName(graph.Incomplete[0])+" meet somewhere, so the graph of dependencies leaves some out")
	}
	return list
}

func drawStaircases(s *study) []Staircase {
	u := s.fn.resources.Usage
	staircases := []Staircase{
		{Resource: occupancy.VGPRs, Amount: u.VGPRs}, {Resource: occupancy.SGPRs, Amount: u.SGPRs},
		{Resource: occupancy.LDS, Amount: u.LDSBytes}, {Resource: occupancy.Groups, Amount: u.GroupSize},
	}
	if u.AGPRs > 0 {
		staircases = append(staircases, Staircase{Resource: occupancy.AGPRs, Amount: u.AGPRs})
	}
	for i := range staircases {
		staircases[i].Stairs = occupancy.Staircase(s.setup.machine, u, staircases[i].Resource)
	}
	return staircases
}

func rulerCount(arch isa.Arch, marked isa.Regs, counted *isa.Regs) RulerCount {
	var uncounted, unmarked []string
	for reg := isa.Reg(arch.SGPRs()); reg <= isa.VCCHi; reg++ {
		if counted.Has(reg) {
			unmarked = append(unmarked, arch.RegName(reg))
		}
	}
	marked.Exclude(counted)
	for reg := range marked.All() {
		if reg.IsVector() || int(reg) < arch.SGPRs() {
			uncounted = append(uncounted, arch.RegName(reg))
		}
	}
	return RulerCount{strings.Join(uncounted, " "), strings.Join(unmarked, " ")}
}

func drawRuler(s *study) *Ruler {
	if s.setup.opts.Detail&WithRuler == 0 {
		return nil
	}
	const chunk = 4096 // instructions whose live sets are held at once
	n, arch := len(s.fn.kernel.Code), s.setup.module.Arch
	ruler := &Ruler{VGPRs: make([]string, n), SGPRs: make([]string, n), Counts: make([]RulerCount, n)}
	if s.flow.liveness.AGPRs != nil {
		ruler.AGPRs = make([]string, n)
	}
	var marks [isa.NumAllRegs]byte
	draw := func(first isa.Reg, count int) string { return string(bytes.TrimRight(marks[first:][:count], " ")) }
	for first := 0; first < n; first += chunk {
		for at, sets := range s.flow.liveness.Sets(first, min(first+chunk, n)) {
			for reg := range marks {
				marks[reg] = ' '
			}
			counted := sets.Counted()
			sets.Before.Include(&sets.After)
			ruler.Counts[first+at] = rulerCount(arch, sets.Before, &counted)
			for reg := range sets.Before.All() {
				marks[reg] = ':'
			}
			for _, touch := range s.flow.code.Touches(first + at) {
				switch mark := &marks[touch.Reg()]; {
				case *mark == ' ':
				case !touch.Role().Writes():
					*mark = 'v'
				case *mark == 'v' || *mark == 'x':
					*mark = 'x'
				default:
					*mark = '^'
				}
			}
			ruler.VGPRs[first+at], ruler.SGPRs[first+at] = draw(isa.V0, isa.NumVGPRs), draw(0, arch.SGPRs())
			if ruler.AGPRs != nil {
				ruler.AGPRs[first+at] = draw(isa.A0, arch.VectorRegs()-isa.NumVGPRs)
			}
		}
	}
	return ruler
}
