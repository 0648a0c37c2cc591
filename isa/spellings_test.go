package isa

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var spellingTries = flag.Int("spellings", 1, "how many edits to make to each recorded line")

var operandSpellings = strings.Fields(`
	v7 v[7] v[7:7] [v7] v[6:7] [v6,v7] v[3+4] v[4:7] v255 v[254:255] s7 s[7] [s7] s[6:7] [s6,s7] s[8:11] [s8,s9,s10,s11] s[8:15] s[5:6] s101 s103
	s[102:103] vcc vcc_lo vcc_hi [vcc_lo,vcc_hi] [vcc] exec exec_lo exec_hi [exec_lo,exec_hi] m0 [m0] ttmp3 ttmp[3] ttmp[2:3] ttmp[4:7]
	[ttmp2,ttmp3] ttmp[4:11] ttmp15 tba tba_lo tma tma_hi [tba_lo,tba_hi] flat_scratch flat_scratch_hi xnack_mask xnack_mask_lo off null
	scc vccz execz src_scc src_vccz src_execz lds_direct src_lds_direct src_shared_base private_limit src_pops_exiting_wave_id
	0 1 -1 64 65 -16 -17 255 256 0x7fff 0x8000 0xffff 0x10000 -32768 -32769 0xfffff 0xfff0 0xffffffff 0xfffffff0 0x80000000 -0x80000000
	0x100000000 0xffffffffffffffff 0x3c00 0x3800 0x3118 0x3f800000 0x3e22f983 0x3ff00000 0x3ff0000000000000 0x3c003c00 0x00010001
	0b101 017 0ah 0ffH 10U 7ull 'a' '\n' 1+2 (3) ~0 !0 1<<4 5!3 +3 -(2)
	0.0 -0.0 0.5 -0.5 1.0 1. .5 1e0 1E+1 2.5e-1 -4.0 1.5 -1.5 0.1 65504.0 65536.0 1e-7 1e-40 1e39 0.15915494 0.15915494309189532 0x1p1 0x1.8p0 -0x.8p0
	lit(1) lit(1.0) lit(0x1234) lit(-1)
	-v7 |v7| -|v7| abs(v7) neg(v7) neg(abs(v7)) neg(|v7|) -abs(v7) sext(v7) -s7 |s7| sext(s7) -v[6:7] |s[6:7]| -vcc_lo -scc |lds_direct|
	neg(1) neg(1.0) abs(-1) abs(-1.0) |-2.0| -|1| -|0.5| |1.5| neg(1.5) neg(100) sext(1) sext(-1) sext(1.0)`)

var modifierSpellings = strings.Fields(`
	clamp mul:1 mul:2 mul:4 div:1 div:2 glc slc tfe lwe lds gds da unorm r128 a16 d16 high noglc noslc notfe nogds noclamp done compr vm nodone
	offset:0 offset:1 offset:4095 offset:4096 offset:-1 offset:65535 offset:1+1 offset0:1 offset1:255 dmask:0 dmask:3
	op_sel:[1] op_sel:[0,1] op_sel:[0,0,1] op_sel:[0,0,0,1] op_sel_hi:[0,0] op_sel_hi:[1,0,1] neg_lo:[1,0] neg_hi:[0,1,0]
	dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:WORD_0 row_shr:1 row_mirror quad_perm:[3,2,1,0] row_bcast:31 bound_ctrl:0
	format:22 format:[BUF_DATA_FORMAT_32] format:[BUF_NUM_FORMAT_FLOAT,BUF_DATA_FORMAT_16_16] format:[BUF_NUM_FORMAT_RESERVED_6]`)

var wholeLines = strings.Split(`s_getreg_b32 s0, hwreg(HW_REG_MODE)
s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES, 16, 16)
s_getreg_b32 s0, hwreg(HW_REG_TMA_HI)
s_getreg_b32 s0, hwreg(2+1, 3, 1<<2)
s_getreg_b32 s0, {id: 6, offset: 3, size: 7}
s_setreg_b32 {size: 2, id: 1}, s0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 1.0
s_sendmsg sendmsg(MSG_INTERRUPT)
s_sendmsg sendmsg(MSG_GS, GS_OP_CUT)
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_EMIT, 3)
s_sendmsg sendmsg(2, GS_OP_EMIT_CUT, 1)
s_sendmsg sendmsg(MSG_SYSMSG, SYSMSG_OP_REG_RD)
s_sendmsg sendmsg(MSG_SYSMSG, SYSMSG_OP_HOST_TRAP_ACK)
s_sendmsg sendmsg(MSG_SAVEWAVE)
s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
s_sendmsghalt sendmsg(MSG_GET_DOORBELL)
s_waitcnt vmcnt(0+1) & expcnt(2), lgkmcnt(3)
s_waitcnt lgkmcnt_sat(99) vmcnt_sat(99)
s_waitcnt vmcnt(0) vmcnt(1)
s_waitcnt vmcnt(40)
s_waitcnt (1+2)
s_endpgm 1+2
s_endpgm (3)
s_set_gpr_idx_on s0, gpr_idx()
s_set_gpr_idx_on s0, gpr_idx(DST,SRC0)
s_set_gpr_idx_mode 15
ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 0, 1, 2, 3)
ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
ds_gws_init v1 gds
ds_gws_init v1
ds_gws_sema_v gds
ds_ordered_count v0, v1 gds
tbuffer_load_format_x v0, off, s[0:3], nfmt:7, dfmt:4, s4
tbuffer_load_format_x v0, off, s[0:3], format:22, s4
buffer_load_dword v0, s[0:3], 0 offen lds
buffer_load_dword v1, off, s[0:3], 0, offset:4, glc
exp param31 v0, off, off, off
exp null, off, off, off, off
exp mrt0, v0, v0, v1, v1 vm done compr
v_interp_mov_f32 v0, p20, attr32.w
v_interp_mov_f32 v0, p0, attr63.w
v_add_i32 v0, vcc, v1, v2
v_add_u32 v0, vcc, v1, v2
v_add_u32 v0, v1, v2
v_add_co_u32 v0, v1, v2
v_addc_u32 v0, vcc, v1, v2, vcc
v_mul_lo_i32 v0, v1, v2
v_cndmask_b32_sdwa v0, v1, v2, vcc
v_cmp_lt_f32 vcc, v1, v2 src0_sel:WORD_1
v_mov_b32_sdwa v0, v1
v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0
v_nop_e64
v_clrexcp_e64
s_mov_b32_e32 s0, s1
s_load_dword s0, s[2:3]
s_load_dword s0, s[2:3], s4 offset:8
s_load_dword s0, s[2:3] glc
global_load_dword v0, v[1:2], off offset:-4096
scratch_load_dword v0, off, s1
flat_atomic_add v0, v[2:3], v4`, "\n")

// respell gives a recorded line another operand or one more modifier, and sometimes leaves the form open.
func respell(random *rand.Rand, line string) string {
	mnemonic, rest, _ := strings.Cut(line, " ")
	if random.IntN(2) == 0 {
		mnemonic, _ = cutForm(mnemonic)
	}
	operands := strings.Split(rest, ", ")
	last, modifiers, _ := strings.Cut(operands[len(operands)-1], " ")
	operands[len(operands)-1] = last
	switch added := modifierSpellings[random.IntN(len(modifierSpellings))]; {
	case random.IntN(4) == 0:
		modifiers = added
	case strings.Contains(rest, "("): // such as hwreg(), whose commas part no operands
		return line
	default:
		operands[random.IntN(len(operands))] = operandSpellings[random.IntN(len(operandSpellings))]
	}
	return mnemonic + " " + strings.Join(operands, ", ") + " " + modifiers
}

// What llvm-mc assembles, we assemble to the same bytes. What it refuses, we refuse, or
// warn of, or take as another dialect's way to write an instruction that llvm-mc has.
func TestSpellingsAgainstLLVM(t *testing.T) {
	for _, target := range recordedTargets {
		a, random, lines := target.Arch, rand.New(rand.NewPCG(uint64(target.Arch), 3)), slices.Clone(wholeLines)
		for _, s := range samplesOf(t, target.Name) {
			for range *spellingTries {
				lines = append(lines, respell(random, s.text))
			}
		}
		var lenient []sample
		var printed []string
		for i, want := range llvmAssemble(t, a, lines) {
			in, label, err := a.Parse(lines[i], nil)
			got, _ := Encode(nil, &in)
			switch {
			case label != "":
			case len(want) > 0 && (err != nil || !bytes.Equal(got, want)):
				if !acceptedDifferences.MatchString(fmt.Sprint(lines[i], ": ", err)) {
					t.Errorf("%s: %s: got %x (%v), want %x", a, lines[i], got, err, want)
				}
			case len(want) > 0 && in.LLVMRefusal() != "":
				if !acceptedWarnings.MatchString(lines[i] + ": " + in.LLVMRefusal()) {
					t.Errorf("%s: %s: llvm-mc takes it, though %s", a, lines[i], in.LLVMRefusal())
				}
			case len(want) == 0 && err == nil && in.LLVMRefusal() == "":
				lenient, printed = append(lenient, sample{lines[i], got}), append(printed, in.String())
			}
		}
		for i, code := range llvmAssemble(t, a, printed) {
			// Version 22 takes no m0 for a lane read's result, which earlier compilers write.
			if len(code) == 0 && !strings.Contains(printed[i], "lane_b32 m0") {
				t.Errorf("%s: %s: is taken in silence, but llvm-mc refuses even %s", a, lenient[i].text, printed[i])
			}
		}
	}
}

// Where llvm-mc takes a line and we differ, by the line and our error.
var acceptedDifferences = regexp.MustCompile(strings.Join([]string{
	// llvm-mc cuts a number or a register's code to the width of its field, and we refuse it.
	`must be from|does not fit in 16 bits`,
	`needs a scalar register here, not "(src_|scc|vccz|execz|private_|lds_direct)`,
	// It takes a float's bits for an integer field.
	`^s_.*(\.\d|\d\.|\dp|\d[eE]).*: .*(offset must|neither a register|not an integer)`, `^s_setreg_imm32_b32.*1\.0`,
	`lit\(`,                                         // version 19 ignores it; we force a literal, as CLRX and later versions do
	`sext\(-?\d`,                                    // it drops sext from a constant
	`^v_div_scale.*cannot take`,                     // it drops abs, which the format has no room for
	`not "off"`,                                     // it takes off for a symbol
	`(noclamp|mul:1|div:1): <nil>`,                  // for a modifier that does nothing it takes a longer form
	`0xff(f0|ff).*_sel`,                             // in the SDWA form it writes the code of a literal, and no literal
	`^v_mad[am]k_f16.*-.*: <nil>`,                   // it extends the sign into the half of the literal that is not read
	`^v_ldexp_f16.*cannot take a literal`,           // it cuts the exponent to 16 bits
	`^v_pk_fmac_f16.*(not a modifier|sext)`,         // it takes op_sel and sext, and drops them
	`_dpp .*needs 32 bits`,                          // from gfx90a on it takes a pair for any source of DPP
	`^v_(dot2c|pk_fmac).*(abs\(|\||neg\().*: <nil>`, // it applies a modifier to the low half of a constant
	`given twice`,                                   // it lets the last count stand
	`^exp .*compr`,                                  // it reads only the first of each pair
	`"no(glc|slc)" is not a modifier of s_`,
}, "|"))

// Where llvm-mc takes a line and we warn: it loses bits or registers, or only version 19 takes it.
var acceptedWarnings = regexp.MustCompile(`low 16 bits|past the last VGPR|sext\(.*only on a float`)
