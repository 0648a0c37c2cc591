package isa

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Errors for text that is right on other chips. They name those chips.

// An addition is what a generation added, as patterns for path.Match. The first
// match counts, and none is tried before the names in the generations' records.
type addition struct {
	major    int // as in definition
	patterns string
}

var laterMnemonics = [...]addition{
	{12, "s_wait_*cnt s_wait_alu s_barrier_signal* s_barrier_wait"},
	{11, "s_delay_alu s_load_b[0-9]* s_buffer_load_b[0-9]* buffer_load_[biu][0-9]* buffer_store_b[0-9]* ds_load_* ds_store_* " +
		"global_load_[biu][0-9]* global_store_b[0-9]* v_dual_* s_and_not1_* s_or_not1_* lds_param_load v_wmma_* s_sendmsg_rtn_*"},
	{10, "s_clause s_code_end s_inst_prefetch s_waitcnt_* s_*_saveexec_b32 s_denorm_mode s_round_mode s_version v_*_nc_[iu]* " +
		"v_*_co_ci_u32 v_fmaak_* v_fmamk_* v_permlane* v_xor3_b32 buffer_gl[01]_inv s_gl1_inv image_bvh*"},
	// These let a misspelt mnemonic reach the generation that can suggest the right one.
	{9, "global_* scratch_* v_pk_* v_fmac_* v_dot[248]* " + matrixMnemonics},
	{7, "flat_*"},
}

const matrixMnemonics = "v_mfma_* v_smfmac_* v_accvgpr_*"

var laterWords = [...]addition{
	{10, "dim dlc dpp8 row_share row_xmask vscnt buf_fmt_*"},
	{9, "op_sel op_sel_hi neg_lo neg_hi"},
	{8, "row_sh[lr] row_ror row_mirror row_half_mirror row_bcast row_mask bank_mask bound_ctrl wave_sh[lr] wave_ro[lr] quad_perm " +
		"dst_sel dst_unused src[01]_sel"},
}

// varyingWords are the registers and flags that only some generations have.
const varyingWords = "flat_scratch* xnack_mask* t[bm]a t[bm]a_?? ttmp1[2-5] s10[23] src_shared_* src_private_* src_pops_* addr64 r128 [ad]16 " +
	"glc slc sc[01] nt tfe lds *lds_direct"

func matchesAny(patterns, word string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if ok, _ := path.Match(pattern, word); ok {
			return true
		}
	}
	return false
}

// addedBy returns the major number of the later generation that added a word, or 0.
func (g *generation) addedBy(word string, additions []addition) int {
	for _, a := range additions {
		if a.major > g.major && matchesAny(a.patterns, word) {
			return a.major
		}
	}
	return 0
}

func archsWhere(has func(*generation) bool) ArchSet {
	return ArchSetOf(slices.DeleteFunc(Archs(), func(a Arch) bool { return !has(a.generation()) })...)
}

func unifiedArchs() ArchSet { return archsWhere(func(g *generation) bool { return g.unified }) }

// later fails because something first appears in the generation with a major number.
func (s *scanner) later(at span, what string, major int) {
	having := slices.DeleteFunc(Archs(), func(a Arch) bool { return a.Major() < major })
	if len(having) > 0 {
		s.lacks(at, what, ArchSetOf(having...))
	} else {
		s.laterByName(at, what, "gfx"+strconv.Itoa(major))
	}
}

func (s *scanner) laterByName(at span, what, generation string) {
	if s.err == nil {
		s.fail(at, fmt.Sprintf("%s is not in %s (%s): it first appears in %s", what, s.gen.family, s.gen.name, generation))
		s.err.Generation = generation
	}
}

// lacks fails because only other instruction sets have something.
func (s *scanner) lacks(at span, what string, having ArchSet) {
	if s.err != nil {
		return
	}
	archs := having.Archs()
	if i := slices.IndexFunc(archs, func(a Arch) bool { return a > s.gen.arch }); i < 0 {
		s.fail(at, fmt.Sprintf("%s is not in %s (%s): it is", what, s.gen.family, s.gen.name))
	} else {
		first := archs[i]
		if first.Major() != s.gen.major {
			first = first.Generation()
		}
		s.laterByName(at, what, first.String())
		s.err.Cause += ", and is"
	}
	s.err.Cause += " on " + nameTargets(archs)
	s.err.Archs = having
}

// nameTargets lists the targets of some instruction sets, with three or more neighbours as a range.
func nameTargets(archs []Arch) string {
	var names []string
	for i := 0; i < len(targets); i++ {
		first := i
		for i < len(targets) && slices.Contains(archs, targets[i].Arch) {
			i++
		}
		if i-first >= 3 {
			names = append(names, targets[first].Name+" to "+targets[i-1].Name)
			continue
		}
		for _, t := range targets[first:i] {
			names = append(names, t.Name)
		}
	}
	return strings.Join(names, ", ")
}

// blameMnemonic fails, and reports that it did, if other chips have a mnemonic.
func (p *parser) blameMnemonic(stem, suffix string) bool {
	var having ArchSet
	// Building every record is worth it only for a name that some opcode may have.
	if allOps.byName[stem] != 0 || strings.HasSuffix(stem, "_u32") || matchesAny(matrixMnemonics, stem) {
		having = archsWhere(func(g *generation) bool { return g.find(stem) != 0 })
	}
	switch major := p.gen.addedBy(stem, laterMnemonics[:]); {
	case p.gen.find(stem) != 0:
		return false
	case having != ArchSet{}:
		p.lacks(p.mnemonic, stem, having)
		if p.hasCarryOperand() {
			p.err.Suggestion = p.carrySpelling(stem, suffix, having.Archs()[0])
		}
	case major != 0:
		p.laterByName(p.mnemonic, stem, "gfx"+strconv.Itoa(major))
	case matchesAny(matrixMnemonics, stem) && !p.gen.arch.HasAGPRs():
		p.laterByName(p.mnemonic, stem, GFX908.String())
	default:
		return false
	}
	return true
}

// carrySpelling returns this generation's name for what a mnemonic means in another with a carry operand, or "".
func (p *parser) carrySpelling(stem, suffix string, in Arch) string {
	op := in.generation().find(stem)
	if r := op.row(); r.enc != VOP2 || !r.carries() {
		return ""
	}
	if suffix == "" && p.gen.major < 8 && strings.Contains(stem, "_co_") && op.SrcType(2) == NoType {
		suffix = "_e64" // as llvm-mc assembles it for gfx6 and gfx7
	}
	return p.gen.row(op).name + suffix
}

// namesAGPR reports whether a word starts the name of AGPRs, given the byte after it.
func namesAGPR(word string, next byte) bool {
	first, _, rest := GFX908.generation().cutFilePrefix(word)
	_, isNumber := index(rest)
	return first == A0 && (isNumber || rest == "" && next == '[')
}

// hasWord reports whether a word is one of the generation's registers, or a flag of an opcode.
func (g *generation) hasWord(word string, op Op) bool {
	if o, ok := g.registerNamed(word); ok {
		return o.Count > 0
	}
	return slices.ContainsFunc(g.format(g.row(op).enc).flags, func(f flagBit) bool { return f.name == word })
}

// blameOtherGeneration replaces the error if the line has a word of another
// generation, since that explains whatever else is wrong.
func (p *parser) blameOtherGeneration() {
	s := scanner{text: p.text, pos: p.mnemonic.to, gen: p.gen}
	for tries := 0; tries < 64 && !s.atEnd(); tries++ {
		word, at := s.word()
		if word == "" {
			s.pos++
		}
		if word == "" || len(word) > longestWord || p.defines(word) || is(word, "quad_perm") && p.row.enc == DS {
			continue
		}
		if major := p.gen.addedBy(strings.ToLower(word), laterWords[:]); major != 0 {
			p.err = nil
			p.later(at, word, major)
			return
		}
		if !p.gen.unified && p.Inst.Space() != NoSpace && p.Inst.Enc.IsVector() && namesAGPR(word, s.peek()) {
			p.err = nil
			p.lacks(at, "an AGPR as memory data", unifiedArchs())
			return
		}
		if folded := strings.ToLower(word); matchesAny(varyingWords, folded) && !p.gen.hasWord(folded, p.Inst.Op) {
			if having := archsWhere(func(g *generation) bool { return g.hasWord(folded, p.Inst.Op) }); having != (ArchSet{}) {
				p.err = nil
				p.lacks(at, word, having)
				return
			}
		}
	}
}
