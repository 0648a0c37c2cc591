package isa

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// What a later generation added, as patterns for path.Match. The first match
// counts, and none is tried before a generation's own names.
type addition struct {
	major    int // as in definition
	patterns string
}

var laterMnemonics = [...]addition{
	{12, "s_wait_*cnt s_wait_alu s_barrier_signal* s_barrier_wait"},
	{11, "s_delay_alu s_load_b[0-9]* s_buffer_load_b[0-9]* buffer_load_[biu][0-9]* buffer_store_b[0-9]* ds_load_* ds_store_* " +
		"v_dual_* s_and_not1_* s_or_not1_* lds_param_load v_wmma_* s_sendmsg_rtn_*"},
	{10, "s_clause s_code_end s_inst_prefetch s_waitcnt_* s_*_saveexec_b32 s_denorm_mode s_round_mode s_version v_*_nc_[iu]* " +
		"v_*_co_ci_u32 v_fmaak_* v_fmamk_* v_permlane* v_xor3_b32 buffer_gl[01]_inv s_gl1_inv image_bvh*"},
	{9, "global_* scratch_* v_pk_* v_*_co_u32 v_add3_u32 v_lshl_add_u32 v_add_lshl_u32 v_lshl_or_b32 v_and_or_b32 v_or3_b32 " +
		"v_xad_u32 v_mad_mix* v_fma_mix* v_fmac_* v_dot[248]* v_mfma_* v_accvgpr_* v_swap_b32 v_xnor_b32 v_pack_b32_f16 s_pack_* " +
		"s_mul_hi_[iu]32 s_lshl[1-4]_add_u32 s_call_b64 s_andn1_* s_*_wrexec_b64 *_d16 *_d16_hi"},
	{8, "v_add_u32 v_sub_u32 v_subrev_u32 v_*_[fiub]16 v_cvt_[iu]16_f16 v_perm_b32 v_ls[hl][lr]rev_b64 v_ashrrev_i64 v_*_sdwa v_*_dpp " +
		"s_store_dword* s_buffer_store_* s_dcache_wb* s_memrealtime s_set_gpr_idx_* s_cmp_eq_u64 s_cmp_lg_u64 " +
		"ds_permute_b32 ds_bpermute_b32 ds_add_f32 ds_add_rtn_f32 *_format_d16_*"},
	{7, "flat_* v_trunc_f64 v_ceil_f64 v_floor_f64 v_rndne_f64 v_mad_u64_u32 v_mad_i64_i32 v_exp_legacy_f32 v_log_legacy_f32 " +
		"v_qsad_pk_u16_u8 v_mqsad_u32_u8 ds_*_b96 ds_*_b128 ds_nop ds_wrap_rtn_b32 ds_condxchg32_rtn_b64 ds_gws_sema_release_all " +
		"s_dcache_inv_vol buffer_wbinvl1_vol"},
}

var laterWords = [...]addition{
	{10, "dim dlc dpp8 row_share row_xmask vscnt buf_fmt_*"},
	{9, "op_sel op_sel_hi neg_lo neg_hi a16 src_shared_* src_private_* ttmp1[2-5]"},
	{8, "row_sh[lr] row_ror row_mirror row_half_mirror row_bcast row_mask bank_mask bound_ctrl wave_sh[lr] wave_ro[lr] quad_perm " +
		"dst_sel dst_unused src[01]_sel d16 xnack_mask*"},
	{7, "flat_scratch*"},
}

// longestWord is more than any name has; nothing is suggested for a longer word.
const longestWord = 48

// addedBy returns the major number of the later generation that added a word, or 0.
func (g *generation) addedBy(word string, additions []addition) int {
	if len(word) > longestWord {
		return 0
	}
	for _, a := range additions {
		for pattern := range strings.FieldsSeq(a.patterns) {
			if ok, _ := path.Match(pattern, word); ok && a.major > g.major {
				return a.major
			}
		}
	}
	return 0
}

// later fails because something first appears in the generation with a major number.
func (s *scanner) later(at span, what string, major int) {
	if s.err == nil {
		generation := "gfx" + strconv.Itoa(major)
		s.fail(at, fmt.Sprintf("%s is not in %s (%s): it first appears in %s", what, s.gen.family, s.gen.name, generation))
		s.err.Generation = generation
	}
}

func (p *parser) unknownMnemonic(name string, at span) {
	stem, suffix := strings.ToLower(name), ""
	if strings.HasSuffix(stem, "_e32") || strings.HasSuffix(stem, "_e64") {
		stem, suffix = stem[:len(stem)-4], stem[len(stem)-4:]
	}
	// Loaders try prose too, which is not worth a search.
	likely := strings.Contains(stem, "_") && len(stem) <= longestWord
	major := 0
	if likely {
		major = p.gen.addedBy(stem, laterMnemonics[:])
	}
	switch {
	case name == "":
		p.expected("a mnemonic")
	case major != 0:
		p.later(at, stem, major)
		if verb, ok := strings.CutSuffix(stem, "_co_u32"); ok && p.gen.find(verb+"_i32") != 0 && suffix != "_e32" {
			p.err.Suggestion = verb + "_i32_e64" // as llvm-mc assembles it for gfx6
		}
	case !likely && len(stem) < len("snop"):
		p.fail(at, "unknown mnemonic "+p.quote(at))
	default:
		best := p.gen.nearestMnemonic(stem)
		if op := p.gen.find(best); op.Encoding().IsVALU() {
			best += suffix
		}
		p.failSuggesting(at, "unknown mnemonic "+p.quote(at), best)
	}
}

// blameLaterGeneration replaces the error if the line has a word of a later
// generation, since that explains whatever else is wrong.
func (p *parser) blameLaterGeneration() {
	s := scanner{text: p.text, pos: p.mnemonic.to, gen: p.gen}
	for tries := 0; tries < 64 && !s.atEnd(); tries++ {
		word, at := s.word()
		if word == "" {
			s.pos++
			continue
		}
		isSwizzle := is(word, "quad_perm") && p.row.enc == DS
		if major := p.gen.addedBy(strings.ToLower(word), laterWords[:]); major != 0 && !isSwizzle && !p.defines(word) {
			p.err = nil
			p.later(at, word, major)
			return
		}
	}
}

func (p *parser) unknownModifier(word string, at span) {
	_, isRegister := p.gen.registerNamed(word)
	if word == "" || !isLetter(word[0]) || isRegister || p.at(at.to) == '[' {
		p.expected("the end of " + p.row.name + "'s operands")
		return
	}
	var known []string
	for _, f := range p.gen.format(p.row.enc).flags {
		known = append(known, f.name)
	}
	switch r := p.row; {
	case r.has(Invalidate):
		known = nil
	case r.has(TwoAddress):
		known = append(known, "offset0:", "offset1:")
	case r.enc == DS, r.enc == MUBUF:
		known = append(known, "offset:")
	case r.enc == MTBUF:
		known = append(known, "offset:", "format:")
	case r.enc == MIMG:
		known = append(known, "dmask:")
	case r.enc.facts().modifiers:
		known = append(known, "clamp", "mul:", "div:")
	}
	p.failSuggesting(at, p.quote(at)+" is not a modifier of "+p.row.name, nearest(word, known))
}

// nearest returns the first of the candidates that are closest to word, or ""
// if more than about a third of it would have to change.
func nearest(word string, candidates []string) string {
	if len(word) > longestWord {
		return ""
	}
	word = strings.ToLower(word)
	best, bestDistance := "", max(1, (len(word)+1)/3)+1
	for _, c := range candidates {
		if gap := len(c) - len(word); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if d := distance(word, strings.ToLower(c)); d < bestDistance {
			best, bestDistance = c, d
		}
	}
	return best
}

// distance is the edit distance, in which two swapped neighbours count once.
func distance(a, b string) int {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	if len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func (g *generation) nearestMnemonic(word string) string {
	var candidates []string
	for op := range g.ops() {
		for _, name := range [...]string{g.rows[op].name, g.rows[op].olderName} {
			// Without an underscore, only a name that starts alike is worth the time.
			if name != "" && (name[0] == word[0] || strings.Contains(word, "_")) {
				candidates = append(candidates, name)
			}
		}
	}
	return nearest(word, candidates)
}

func (g *generation) nearestRegister(word string) string {
	candidates := []string{"off"}
	for _, named := range g.namedRegisters {
		candidates = append(candidates, named.name)
	}
	if len(word) < 3 {
		return ""
	}
	return nearest(word, candidates)
}

func (n *names) nearest(word string) string {
	if hasPrefix(word, n.prefix) {
		word = word[len(n.prefix):]
	}
	if value, ok := n.find(nearest(word, n.words)); ok {
		return string(n.append(nil, int(value)))
	}
	return ""
}
