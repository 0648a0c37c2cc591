package lint

// The search for each rule of hazard_rules.go starts from the second of its pair,
// which is usually the rarer, and looks back a few instructions along every path
// for the first.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A hazard is a pair of instructions that are too close.
type hazard struct {
	first, second int
	rule          *hazardRule
	reg           isa.Reg // that the first writes, if the rule has registers
	needs, has    int     // wait states between them
}

func (h *hazard) lacks() int { return h.needs - h.has }

// A subject is a kernel on a machine.
type subject struct {
	*flow.Code
	machine *machines.Machine
}

// An activeRule is a rule with what it means for one subject.
type activeRule struct {
	*hazardRule
	figure  int
	reports bool // else it only keeps waits in place
}

type hazardSearch struct {
	subject
	spacers []bool // by instruction: an s_waitcnt that is also needed as a wait state

	// These describe the search from one instruction.
	second int
	rule   *activeRule
	waits  []int // the s_waitcnts on the path so far
	worst  hazard
}

// findHazards returns each instruction's worst hazard, and marks the s_waitcnts
// without which there would be more.
func findHazards(code *flow.Code, rules []hazardRule, m *machines.Machine) (hazards []hazard, spacers []bool) {
	k := code.Kernel
	s := &hazardSearch{subject: subject{code, m}, spacers: make([]bool, len(k.Code))}
	longest := 0
	for r := range rules {
		longest = max(longest, rules[r].states(&m.WaitStates))
	}
	active, leaving := s.activeRules(rules, longest), &activeRule{&intoOtherCode, longest, false}
	// Most instructions have none of the traits that the rules ask of a second one.
	var traits isa.Trait
	for _, rule := range active {
		traits |= rule.second.traits
	}
	traitless := slices.DeleteFunc(slices.Clone(active), func(r *activeRule) bool { return r.second.traits != 0 })
	for b := range k.Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End && k.Blocks[b].Order != kernel.None; i++ {
			in := &k.Code[i].Inst
			s.second, s.worst = i, hazard{}
			candidates := traitless
			if in.Op.Has(traits) {
				candidates = active
			}
			for _, rule := range candidates {
				if rule.second.includes(in) {
					s.apply(rule, b)
				}
			}
			if s.worst.lacks() > 0 {
				hazards = append(hazards, s.worst)
			}
			if in.Op.Has(isa.Call) || i == k.Blocks[b].End-1 && leavesForOtherCode(k, &k.Blocks[b]) {
				s.apply(leaving, b)
			}
		}
	}
	return hazards, s.spacers
}

// activeRules returns the rules that can matter. A disputed one that is off takes the longest figure.
func (c *subject) activeRules(rules []hazardRule, longest int) (active []*activeRule) {
	for r := range rules {
		rule := &activeRule{&rules[r], rules[r].states(&c.machine.WaitStates), true}
		if rule.figure == 0 && rule.disputed {
			rule.figure, rule.reports = longest, false
		}
		if rule.figure == 0 {
			continue
		}
		p := present
		if rule.presence != nil {
			p = rule.presence(c)
		}
		if rule.reports = rule.reports && p == present; p != absent && (!rule.rareFirst || c.hasAny(&rule.first)) {
			active = append(active, rule)
		}
	}
	return active
}

func (c *subject) hasAny(kind *kind) bool {
	for i := range c.Kernel.Code {
		if kind.includes(&c.Kernel.Code[i].Inst) {
			return true
		}
	}
	return false
}

// apply searches for a rule's first instruction before the second, which is in block b.
func (s *hazardSearch) apply(rule *activeRule, b int) {
	s.rule = rule
	if rule.registers == nil {
		s.search(isa.Regs{}, b, s.second, 0)
		return
	}
	k := s.Kernel
	for _, o := range rule.registers(&s.subject, &k.Code[s.second].Inst) {
		if o.Kind == isa.Register {
			var wanted isa.Regs
			wanted.Add(o.Reg, int(o.Count))
			s.search(wanted, b, s.second, 0)
		}
	}
}

// search looks back from the point before Code[end] in block b, for the latest
// writers of the wanted registers. The wait states passed so far are found, and
// those of s.waits, which are kept apart to learn which ones cannot be spared.
// The rule's figure bounds the recursion.
func (s *hazardSearch) search(wanted isa.Regs, b, end, found int) {
	k := s.Kernel
	defer func(n int) { s.waits = s.waits[:n] }(len(s.waits))
	for i := end - 1; i >= k.Blocks[b].First; i-- {
		in := &k.Code[i].Inst
		if in.Op.Has(isa.Wait) {
			if s.waits = append(s.waits, i); len(s.waits) >= 2*s.rule.figure {
				s.keepWaits()
				return
			}
			continue
		}
		reg, writes := s.takeWrites(&wanted, i)
		if (writes || s.rule.registers == nil) && s.rule.first.includes(in) &&
			(s.rule.related == nil || s.rule.related(&s.subject, i, s.second)) {
			if needs := s.recordPair(i, reg, found); needs >= s.rule.figure {
				return // no earlier instruction can lack more
			}
		}
		found += in.WaitStates()
		if found >= s.rule.figure || writes && wanted == (isa.Regs{}) {
			return
		}
		if in.Op.Has(isa.Call) {
			s.keepWaits() // the callee may end with a first instruction
			return
		}
	}
	if b == 0 && k.Stage == kernel.Function {
		s.keepWaits()
	}
	for _, pred := range k.Blocks[b].Preds {
		s.search(wanted, pred, k.Blocks[pred].End, found)
	}
}

// takeWrites removes from wanted what instruction i writes for certain, and
// returns the lowest such register.
func (s *hazardSearch) takeWrites(wanted *isa.Regs, i int) (lowest isa.Reg, writes bool) {
	for _, t := range slices.Backward(s.Touches(i)) {
		if r, role := t.Reg(), t.Role(); role.Writes() && role.Certain() && wanted.Has(r) {
			wanted[r/64] &^= 1 << (r % 64)
			lowest, writes = r, true
		}
	}
	return lowest, writes
}

// recordPair notes the pair that starts at first, and returns the wait states that it needs.
func (s *hazardSearch) recordPair(first int, reg isa.Reg, found int) (needs int) {
	h := hazard{first: first, second: s.second, rule: s.rule.hazardRule, reg: reg, needs: s.rule.figure, has: found + len(s.waits)}
	if s.rule.statesAfter != nil {
		h.needs = s.rule.statesAfter(&s.machine.WaitStates, &s.Kernel.Code[first].Inst)
	}
	if found < h.needs {
		s.keepWaits()
	}
	if s.rule.reports && h.lacks() > s.worst.lacks() {
		s.worst = h
	}
	return h.needs
}

func (s *hazardSearch) keepWaits() {
	for _, i := range s.waits {
		s.spacers[i] = true
	}
}

func (f *findings) missingWaitStates(hazards []hazard) {
	k := f.kernel
	longestNop := k.Arch.MaxWaitStates()
	f.addEach(diag.MissingWaitStates, len(hazards), func(i int) int { return hazards[i].second }, func(i int) {
		h := &hazards[i]
		deed, more := cmp.Or(h.rule.deed, "writes a hardware register"), ""
		if h.rule.registers != nil {
			deed = "writes " + k.Arch.RegName(h.reg)
		}
		if h.lacks() > longestNop {
			more = ", and more to make up the rest,"
		}
		f.add(kernel.SeverityWarning, diag.MissingWaitStates, h.second, "%s needs %s after %s %s, and has %d; put s_nop %d%s before this line",
			k.Code[h.second].Mnemonic(), words.Count(h.needs, "wait state"), f.name(h.first), deed, h.has, min(h.lacks(), longestNop)-1, more)
	})
}
