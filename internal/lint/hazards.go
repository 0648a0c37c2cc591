package lint

// The search for each rule of hazard_rules.go starts from the second of its pair,
// which is usually the rarer, and looks back a few instructions along every path
// for the first.
//
// Waits and s_nops are wait states that an edit could take away, so the search
// looks past them, and notes which pairs depend on them.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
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
	spansMatrix   bool    // one of those is a matrix instruction
}

func (h *hazard) lacks() int { return h.needs - h.has }

// A spacing is what the search finds of a kernel's wait states.
type spacing struct {
	hazards   []hazard // each instruction's worst
	contested []hazard // the same, of the rules that only one source has
	spacers   []bool   // by instruction: an s_waitcnt or s_nop that has to stay as it is
	paddings  []padding
}

// A subject is a kernel on a machine.
type subject struct {
	*flow.Code
	machine *machines.Machine
	samples map[isa.Op]*isa.Inst // one for each opcode of the kernel
	products
}

// An activeRule is a rule with what it means for one subject.
type activeRule struct {
	*hazardRule
	figure  int
	reports bool // else it only keeps waits and s_nops in place
}

type hazardSearch struct {
	subject
	spacing
	weighsNops bool
	cures      map[int]int // by instruction, after a matrix one: the states that its warning asks for

	// These describe the search from one instruction.
	second                int
	rule                  *activeRule
	waits, nops           []int // on the path so far
	passed                passed
	worst, worstContested hazard
	entries               int              // into blocks
	nearest               map[crossing]int // the fewest states with which each was made
}

// passed is what else a path has met so far.
type passed struct {
	matrix bool
	cures  int // the wait states that earlier warnings ask for
}

// A crossing is a search's entry into a block, from its end.
type crossing struct {
	block  int
	wanted isa.Regs
}

func findSpacing(code *flow.Code, rules []hazardRule, m *machines.Machine) spacing {
	k := code.Kernel
	s := &hazardSearch{subject: subject{code, m, sampleOpcodes(k), findProducts(k, m)}, weighsNops: m.WaitStates.Complete}
	s.spacers, s.cures = make([]bool, len(k.Code)), map[int]int{}
	longest := s.longestWait
	for r := range rules {
		longest = max(longest, s.figureOf(&rules[r]))
	}
	active := s.activeRules(rules, longest)
	leaving, arriving := &activeRule{&intoOtherCode, longest, false}, &activeRule{&fromOtherCode, longest, false}
	candidates := make(map[isa.Op][]*activeRule, len(s.samples))
	for op, in := range s.samples {
		for _, rule := range active {
			if rule.second.hasOpcodeOf(in) {
				candidates[op] = append(candidates[op], rule)
			}
		}
	}
	for b := range k.Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End && k.Blocks[b].Order != kernel.None; i++ {
			in := &k.Code[i].Inst
			s.second, s.worst, s.worstContested = i, hazard{}, hazard{}
			for _, rule := range candidates[in.Op] {
				if (rule.after == nil || s.inShadow[i]) && (rule.second.test == nil || rule.second.test(in)) {
					s.apply(rule, b, i)
				}
			}
			if s.worst.lacks() > 0 {
				if s.hazards = append(s.hazards, s.worst); s.worst.rule.after != nil {
					s.cures[i] = s.worst.lacks()
				}
			} else if s.worstContested.lacks() > 0 {
				s.contested = append(s.contested, s.worstContested)
			}
			isWeighedNop := s.weighsNops && in.Op.Has(isa.Nop)
			if in.Op.Has(isa.Call) || i == k.Blocks[b].End-1 && leavesForOtherCode(k, &k.Blocks[b]) {
				s.spacers[i] = s.spacers[i] || isWeighedNop
				s.apply(leaving, b, i)
			}
			if isWeighedNop {
				s.apply(arriving, b, i+1)
			}
		}
	}
	return s.spacing
}

// figureOf returns the most wait states that a rule asks for.
func (c *subject) figureOf(rule *hazardRule) int {
	if rule.after != nil {
		return c.longestWait
	}
	return rule.states(&c.machine.WaitStates)
}

// activeRules returns the rules that can matter. A disputed one that is off takes the longest figure.
func (c *subject) activeRules(rules []hazardRule, longest int) (active []*activeRule) {
	for r := range rules {
		rule := &activeRule{&rules[r], c.figureOf(&rules[r]), true}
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

func sampleOpcodes(k *kernel.Kernel) map[isa.Op]*isa.Inst {
	samples := map[isa.Op]*isa.Inst{}
	for i := range k.Code {
		samples[k.Code[i].Op] = &k.Code[i].Inst
	}
	return samples
}

func (c *subject) hasAny(kind *kind) bool {
	hasOpcode := false
	for _, in := range c.samples {
		hasOpcode = hasOpcode || kind.hasOpcodeOf(in)
	}
	for i := 0; hasOpcode && i < len(c.Kernel.Code); i++ {
		if kind.includes(&c.Kernel.Code[i].Inst) {
			return true
		}
	}
	return false
}

// apply searches for a rule's first instruction before Code[end], which is in block b.
func (s *hazardSearch) apply(rule *activeRule, b, end int) {
	var wanted isa.Regs
	second := &s.Kernel.Code[s.second].Inst
	if rule.registers != nil {
		for _, o := range rule.registers(&s.subject, second) {
			if o.Kind == isa.Register {
				wanted.Add(o.Reg, int(o.Count))
			}
		}
	}
	if rule.touches != nil {
		for _, t := range s.Touches(s.second) {
			if t.Role().Certain() && rule.touches(t) {
				wanted.Add(t.Reg(), 1)
			}
		}
	}
	if !rule.followsRegisters() || wanted != (isa.Regs{}) {
		s.rule, s.entries, s.nearest = rule, 0, nil
		s.search(wanted, b, end, 0)
	}
}

// mostNops bounds the s_nops that one path is followed over.
const mostNops = 128

// search looks back from the point before Code[end] in block b, for the latest
// writers of the wanted registers. The wait states passed so far are found, and
// those of s.waits and s.nops. The rule's figure bounds the recursion.
func (s *hazardSearch) search(wanted isa.Regs, b, end, found int) {
	k, byRegister := s.Kernel, s.rule.followsRegisters()
	defer func(waits, nops int, p passed) { s.waits, s.nops, s.passed = s.waits[:waits], s.nops[:nops], p }(len(s.waits), len(s.nops), s.passed)
	for i := end - 1; i >= k.Blocks[b].First; i-- {
		in := &k.Code[i].Inst
		if in.Op.Has(isa.Wait) || s.weighsNops && in.Op.Has(isa.Nop) {
			if in.Op.Has(isa.Wait) {
				s.waits = append(s.waits, i)
			} else {
				s.nops = append(s.nops, i)
			}
			if len(s.waits) >= 2*s.rule.figure || len(s.nops) >= max(mostNops, s.rule.figure) {
				s.keepPath()
				return
			}
			continue
		}
		var reg isa.Reg
		writes := false
		if byRegister {
			reg, writes = s.takeWrites(&wanted, i)
		}
		if (writes || !byRegister) && s.rule.first.includes(in) && (s.rule.related == nil || s.rule.related(&s.subject, i, s.second)) {
			if needs := s.recordPair(i, reg, found); needs >= s.rule.figure {
				return // no earlier instruction can lack more
			}
		}
		if found += in.WaitStates(); s.rule.after != nil {
			s.passed = passed{s.passed.matrix || s.product[i] != nil, s.passed.cures + s.cures[i]}
		}
		if found >= s.rule.figure || writes && wanted == (isa.Regs{}) {
			return
		}
		if in.Op.Has(isa.Call) {
			s.keepPath() // the callee may end with a first instruction
			return
		}
	}
	if b == 0 && k.Stage == kernel.Function {
		s.keepPath()
	}
	for _, pred := range k.Blocks[b].Preds {
		if s.isRepeat(crossing{pred, wanted}, found) {
			s.keepPath()
		} else {
			s.search(wanted, pred, k.Blocks[pred].End, found)
		}
	}
}

// isRepeat reports whether a search with many paths has already come this way with no
// more wait states. Without that, a run of short ifs would take exponential time.
func (s *hazardSearch) isRepeat(c crossing, found int) bool {
	const freeEntries = 32
	if s.entries++; s.entries <= freeEntries {
		return false
	}
	states := found + len(s.waits) + s.nopStates()
	if least, seen := s.nearest[c]; seen && least <= states {
		return true
	}
	if s.nearest == nil {
		s.nearest = map[crossing]int{}
	}
	s.nearest[c] = states
	return false
}

// takeWrites removes from wanted what instruction i writes for certain, and
// returns the lowest such register.
func (s *hazardSearch) takeWrites(wanted *isa.Regs, i int) (lowest isa.Reg, writes bool) {
	touches := s.Touches(i)
	for n := len(touches) - 1; n >= 0 && touches[n].Role().Writes(); n-- {
		if r := touches[n].Reg(); wanted.Has(r) && touches[n].Role().Certain() {
			wanted[r/64] &^= 1 << (r % 64)
			lowest, writes = r, true
		}
	}
	return lowest, writes
}

func (s *hazardSearch) nopStates() (states int) {
	for _, i := range s.nops {
		states += s.Kernel.Code[i].WaitStates()
	}
	return states
}

// recordPair notes the pair that starts at first, and returns the wait states that it needs.
func (s *hazardSearch) recordPair(first int, reg isa.Reg, found int) (needs int) {
	needs = s.rule.figure
	if s.rule.after != nil {
		needs = s.rule.after(&s.subject, first, s.second)
	}
	if found >= needs {
		return needs
	}
	withNops := found + s.nopStates()
	h := hazard{first: first, second: s.second, rule: s.rule.hazardRule, reg: reg, needs: needs, has: withNops + len(s.waits), spansMatrix: s.passed.matrix}
	spare := withNops - needs
	if spare < 0 {
		s.keep(s.waits)
		spare = max(-h.lacks(), 0)
	}
	if len(s.nops) > 0 {
		s.paddings = append(s.paddings, padding{slices.Clone(s.nops), spare})
	}
	worst := &s.worst
	if s.rule.onlyIn != bothSources {
		worst = &s.worstContested
	}
	// A result has many readers in a row, and the cure for the first serves them all.
	if s.rule.reports && h.lacks() > max(worst.lacks(), s.passed.cures) {
		*worst = h
	}
	return needs
}

func (s *hazardSearch) keepPath() {
	s.keep(s.waits)
	s.keep(s.nops)
}

func (s *hazardSearch) keep(indexes []int) {
	for _, i := range indexes {
		s.spacers[i] = true
	}
}
