package crosscheck

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

var (
	programs  = flag.Int("programs", 400, "how many random programs to cross-check")
	firstSeed = flag.Int("first", 0, "the seed of the first random program")
)

// A generator writes programs in the shapes that compilers use. Data is in v1 to
// v7 and s20 to s27; each depth of nesting has its own masks and counters.
type generator struct {
	*rand.Rand
	strings.Builder
	labels int
	// careful says that every memory operation is waited for at once.
	careful bool
	calls   bool
	// subroutines says that callees have no symbol, and wait neither on entry nor before they return.
	subroutines bool
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }
func (g *generator) pick(choices ...string) string   { return choices[g.IntN(len(choices))] }
func (g *generator) vdst() string                    { return fmt.Sprint("v", 1+g.IntN(7)) }
func (g *generator) sgpr() string                    { return fmt.Sprint("s", 20+g.IntN(8)) }
func (g *generator) small() string {
	return g.pick("0", "1", "2", "3", "4", "5", "7", "16", "31", "64", "-1")
}
func (g *generator) vgpr() string   { return g.pick("v0", g.vdst(), g.vdst()) }
func (g *generator) scalar() string { return g.pick(g.sgpr(), g.small()) }
func (g *generator) source() string { return g.pick(g.vgpr(), g.sgpr(), g.small(), g.small()) }
func (g *generator) relation() string {
	return g.pick("lt", "le", "gt", "ge", "eq") + g.pick("_u32", "_i32")
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint(".L", g.labels)
}

func (g *generator) arithmetic() {
	switch g.IntN(14) {
	case 0, 1, 2:
		g.line("%s %s, %s, %s", g.pick("v_and_b32", "v_or_b32", "v_xor_b32", "v_mul_u32_u24", "v_min_u32", "v_max_i32", "v_mac_f32"), g.vdst(), g.source(), g.vgpr())
	case 3, 4:
		g.line("%s %s, vcc, %s, %s", g.pick("v_add_i32", "v_sub_i32", "v_subrev_i32"), g.vdst(), g.source(), g.vgpr())
	case 5, 6:
		g.line("%s %s, %d, %s", g.pick("v_lshlrev_b32", "v_lshlrev_b32", "v_lshrrev_b32", "v_ashrrev_i32"), g.vdst(), g.IntN(6), g.vgpr())
	case 7:
		g.line("v_mov_b32 %s, %s", g.vdst(), g.source())
	case 8:
		g.line("%s %s, %s, %s", g.pick("s_add_i32", "s_sub_i32", "s_and_b32", "s_or_b32", "s_mul_i32", "s_min_u32", "s_lshl_b32", "s_cselect_b32"), g.sgpr(), g.scalar(), g.scalar())
	case 9:
		g.line("%s %s, %s", g.pick("s_mov_b32", "s_mov_b32", "s_cmov_b32"), g.sgpr(), g.small())
	case 10:
		g.line("v_cmp_%s vcc, %s, %s\nv_cndmask_b32 %s, %s, %s, vcc", g.relation(), g.source(), g.vgpr(), g.vdst(), g.small(), g.vgpr())
	case 11:
		g.line("%s %s, %s, %s, %s", g.pick("v_mad_u32_u24", "v_bfe_u32"), g.vdst(), g.vgpr(), g.small(), g.scalar())
	case 12:
		g.line("%s", g.pick("v_readfirstlane_b32 "+g.sgpr()+", "+g.vgpr(), fmt.Sprintf("v_readlane_b32 %s, %s, %d", g.sgpr(), g.vgpr(), g.IntN(3)),
			fmt.Sprintf("v_writelane_b32 %s, %s, %d", g.vdst(), g.sgpr(), g.IntN(3))))
	default:
		g.line("s_mov_b32 m0, %d\n%s\ns_mov_b32 m0, -1", g.IntN(2), g.pick("v_movrels_b32 "+g.vdst()+", v5", "v_movreld_b32 v5, "+g.vgpr(), "s_movrels_b32 s20, s24"))
	}
}

func (g *generator) memory() {
	offset := 4 * g.IntN(40)
	switch g.IntN(10) {
	case 9:
		g.line("v_mov_b32 v8, %s\n%s\nv_lshl_b64 v[8:9], v[8:9], %d", g.vgpr(), g.pick("v_mov_b32 v9, 0", "v_ashrrev_i32 v9, 31, v8"), g.IntN(5))
		if g.IntN(2) == 0 {
			g.line("v_add_i32 v8, vcc, %s, v8\nv_addc_u32 v9, vcc, 0, v9, vcc", g.sgpr())
		}
		g.line("buffer_load_dword %s, v[8:9], s[8:11], 0 addr64 offset:%d", g.vdst(), offset)
	case 0, 1:
		g.line("v_lshlrev_b32 v8, %d, %s\nv_and_b32 v8, 0x3fff, v8", g.IntN(8), g.vgpr())
		g.line("%s offset:%d", g.pick("ds_read_b32 "+g.vdst()+", v8", "ds_write_b32 v8, "+g.vgpr(), "ds_read_u8 "+g.vdst()+", v8",
			"ds_read_b64 v[2:3], v8", "ds_add_u32 v8, "+g.vgpr(), "ds_write_b16 v8, "+g.vgpr()), offset)
	case 2:
		g.line("v_and_b32 v8, 0xfff, %s\nds_read2_b32 v[4:5], v8 offset1:%d", g.vgpr(), offset)
	case 3, 4:
		g.line("v_lshlrev_b32 v8, %d, %s", 2+g.IntN(3), g.vgpr())
		g.line("%s, v8, s[8:11], 0 offen offset:%d", g.pick("buffer_load_dword "+g.vdst(), "buffer_store_dword "+g.vgpr(),
			"buffer_load_dwordx2 v[6:7]", "buffer_atomic_add "+g.vgpr()), offset)
	case 5:
		g.line("%s %s, %s, s[8:11], 0 %s", g.pick("buffer_load_ubyte", "buffer_load_dword", "buffer_load_ushort"), g.vdst(), g.vgpr(), g.pick("offen", "idxen"))
	case 6:
		g.line("%s, s[4:5], %d", g.pick("s_load_dword "+g.sgpr(), "s_load_dwordx2 s[22:23]"), g.IntN(8))
	case 7:
		g.line("image_load %s, v[%s], s[12:19] dmask:1 unorm", g.vdst(), g.pick("0:3", "2:5"))
	default:
		g.line("%s", g.pick("s_dcache_inv", "ds_swizzle_b32 "+g.vdst()+", v0 offset:0x41f", "s_memtime s[26:27]"))
	}
	if g.careful || g.IntN(3) == 0 {
		g.line("s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)")
	} else if g.IntN(2) == 0 {
		g.line("s_waitcnt %s(%d)", g.pick("vmcnt", "lgkmcnt", "expcnt"), g.IntN(3))
	}
}

func (g *generator) block(depth int) {
	for range 1 + g.IntN(5) {
		switch choice := g.IntN(12); {
		case choice < 6 || choice >= 9 && depth == 3:
			g.arithmetic()
		case choice < 9:
			g.memory()
		default:
			g.control(depth)
		}
	}
}

func (g *generator) control(depth int) {
	saved, left := fmt.Sprintf("s[%d:%d]", 40+4*depth, 41+4*depth), fmt.Sprintf("s[%d:%d]", 42+4*depth, 43+4*depth)
	counter, lane := fmt.Sprint("s", 60+depth), fmt.Sprint("v", 10+depth)
	first, second := g.label(), g.label()
	skip := func(label string) {
		if g.IntN(3) > 0 {
			g.line("s_cbranch_execz %s", label)
		}
	}
	switch g.IntN(13) {
	case 9: // a loop with a second way in
		g.line("s_mov_b32 %s, 0\ns_cmp_%s %s, %s\ns_cbranch_scc1 %s\n%s:", counter, g.relation(), g.sgpr(), g.scalar(), second, first)
		g.block(depth + 1)
		g.line("%s:", second)
		g.block(depth + 1)
		g.line("s_add_i32 %s, %[1]s, 1\ns_cmp_lt_u32 %[1]s, %d\ns_cbranch_scc1 %s", counter, g.IntN(6), first)
	case 10: // an early end, or a stretch in whole quads or in all lanes
		if g.IntN(3) == 0 {
			g.line("v_cmp_%s vcc, %s, %s\ns_cbranch_vccnz %s\ns_endpgm\n%[4]s:", g.relation(), g.source(), g.vgpr(), first)
			return
		}
		g.line("s_mov_b64 %s, exec\n%s", saved, g.pick("s_wqm_b64 exec, exec", "s_mov_b64 exec, -1", "s_not_b64 exec, exec"))
		g.block(depth + 1)
		g.line("s_mov_b64 exec, %s", saved)
	case 11: // AMD's if and else
		g.line("s_mov_b64 %s, exec\nv_cmpx_%s vcc, %s, %s", saved, g.relation(), g.source(), g.vgpr())
		skip(first)
		g.block(depth + 1)
		g.line("%s:\ns_andn2_b64 exec, %s, exec", first, saved)
		skip(second)
		g.block(depth + 1)
		g.line("%s:\ns_mov_b64 exec, %s", second, saved)
	case 12: // AMD's loop, which lanes leave at the top
		g.line("v_and_b32 %s, 7, %s\ns_mov_b64 %s, exec\ns_mov_b64 %s, exec\n%s:", lane, g.vgpr(), saved, left, first)
		g.line("v_cmp_le_i32 vcc, %d, %s\ns_andn2_b64 %s, %[3]s, vcc\ns_cbranch_scc0 %s\ns_and_b64 exec, exec, %[3]s", g.IntN(9), lane, left, second)
		g.block(depth + 1)
		g.line("v_add_i32 %s, vcc, 1, %[1]s\ns_branch %s\n%s:\ns_mov_b64 exec, %s", lane, first, second, saved)
	case 0, 1: // a divergent if, or if and else
		g.line("v_cmp_%s vcc, %s, %s\ns_and_saveexec_b64 %s, vcc", g.relation(), g.source(), g.vgpr(), saved)
		otherwise := g.IntN(2) == 0
		if otherwise {
			g.line("s_xor_b64 %s, exec, %[1]s", saved)
		}
		skip(first)
		g.block(depth + 1)
		if g.line("%s:", first); otherwise {
			g.line("s_or_saveexec_b64 %s, %[1]s\ns_xor_b64 exec, exec, %[1]s", saved)
			skip(second)
			g.block(depth + 1)
		}
		g.line("%s:\ns_or_b64 exec, exec, %s", second, saved)
	case 2: // a scalar if and else
		g.line("s_cmp_%s %s, %s\ns_cbranch_scc%d %s", g.relation(), g.sgpr(), g.scalar(), g.IntN(2), first)
		g.block(depth + 1)
		g.line("s_branch %s\n%s:", second, first)
		g.block(depth + 1)
		g.line("%s:", second)
	case 3: // a vote
		g.line("v_cmp_%s vcc, %s, %s\ns_cbranch_%s %s", g.relation(), g.source(), g.vgpr(), g.pick("vccz", "vccnz"), first)
		g.block(depth + 1)
		g.line("%s:", first)
	case 4: // a counted loop, perhaps with a break
		g.line("s_and_b32 %s, %s, 7\n%s:", counter, g.pick(g.sgpr(), g.small(), g.small()), first)
		g.block(depth + 1)
		if g.IntN(3) == 0 {
			g.line("s_cmp_%s %s, %s\ns_cbranch_scc1 %s", g.relation(), g.pick(counter, g.sgpr()), g.scalar(), second)
			g.block(depth + 1)
		}
		g.line("s_add_i32 %s, %[1]s, %d\ns_cmp_lt_u32 %[1]s, %[3]d\ns_cbranch_scc1 %s\n%s:", counter, 1+g.IntN(3), g.IntN(14), first, second)
	case 5: // a loop that lanes leave one by one
		g.line("v_and_b32 %s, 7, %s\ns_mov_b64 %s, 0\n%s:", lane, g.vgpr(), left, first)
		g.block(depth + 1)
		g.line("v_add_i32 %s, vcc, %d, %[1]s\nv_cmp_le_u32 vcc, %[3]d, %[1]s", lane, 1+g.IntN(3), g.IntN(12))
		g.line("s_or_b64 %s, vcc, %[1]s\ns_andn2_b64 exec, exec, %[1]s\ns_cbranch_execnz %s\ns_or_b64 exec, exec, %[1]s", left, first)
	case 6: // a waterfall
		g.line("v_and_b32 %s, 3, %s\ns_mov_b64 %s, exec\n%s:", lane, g.vgpr(), saved, first)
		g.line("v_readfirstlane_b32 %s, %s\nv_cmp_eq_u32 vcc, %[1]s, %[2]s\ns_and_saveexec_b64 %s, vcc", counter, lane, left)
		g.block(depth + 1)
		g.line("s_xor_b64 exec, exec, %s\ns_cbranch_execnz %s\ns_mov_b64 exec, %s", left, first, saved)
	case 7: // a loop that is tested at the top
		g.line("s_mov_b32 %s, %d\n%s:\ns_cmp_eq_u32 %[1]s, 0\ns_cbranch_scc1 %[4]s", counter, g.IntN(5), first, second)
		g.block(depth + 1)
		g.line("s_sub_i32 %s, %[1]s, 1\ns_branch %s\n%s:", counter, first, second)
	default:
		if g.calls {
			g.call("outer", 30)
		}
	}
}

func (g *generator) call(name string, link int) {
	if g.subroutines {
		g.line("s_getpc_b64 s[36:37]\n%s:\ns_add_u32 s36, s36, %s-%[1]s\ns_addc_u32 s37, s37, 0", g.label(), name)
		g.line("s_swappc_b64 s[%d:%d], s[36:37]", link, link+1)
		return
	}
	g.line("s_getpc_b64 s[36:37]\ns_add_u32 s36, s36, %s@rel32@lo+4\ns_addc_u32 s37, s37, %[1]s@rel32@hi+12", name)
	g.line("s_swappc_b64 s[%d:%d], s[36:37]", link, link+1)
}

// function writes a function that returns by the pair at link. Its depth keeps it from its callers' masks.
func (g *generator) function(name string, link int, body func()) {
	if g.subroutines {
		g.line("%s:", name)
		body()
		g.line("s_setpc_b64 s[%d:%d]", link, link+1)
		return
	}
	g.line(".type %s,@function\n%[1]s:\ns_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)", name)
	body()
	g.line("s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\ns_setpc_b64 s[%d:%d]\n.Lend_%s:\n.size %[3]s, .Lend_%[3]s-%[3]s", link, link+1, name)
}

func randomProgram(seed uint64) (text string, careful bool) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.careful, g.calls = g.IntN(2) == 0, g.IntN(4) == 0
	g.subroutines = seed%2 == 1
	g.line(".text\n.globl main\n.type main,@function\nmain:\ns_mov_b32 m0, -1")
	g.line("s_mov_b32 s9, %#x\ns_mov_b32 s10, -1\ns_mov_b32 s11, 0xf000\ns_lshl_b32 s8, s8, 8", g.IntN(3)*4<<16)
	for v := range 7 {
		g.line("v_mov_b32 v%d, %s", v+1, g.pick("v0", "v0", g.scalar()))
	}
	for range 3 {
		g.block(0)
	}
	if g.line("s_endpgm"); !g.subroutines {
		g.line(".Lend_main:\n.size main, .Lend_main-main")
	}
	if g.calls {
		g.function("outer", 30, func() { g.block(3); g.call("inner", 38); g.block(3) })
		g.function("inner", 38, func() { g.block(3) })
	}
	return g.String(), g.careful
}

// A random program may use a register too soon, but then the lint must say so.
// Nothing else may fail.
func TestRandomPrograms(t *testing.T) {
	m := pitcairn(t)
	lds, failed, worst := 1<<15, 0, 0.0
	for seed := *firstSeed; seed < *firstSeed+*programs && failed < 5; seed++ {
		shape := [][3]int{{64, 1, 1}, {128, 1, 1}, {8, 8, 1}, {24, 3, 1}, {}}[seed%5]
		text, careful := randomProgram(uint64(seed))
		r := run(t, parse(t, text), m, Options{
			Run: emu.Options{Seed: uint64(seed), MaxSteps: 100_000}, Resources: occupancy.Overrides{GroupShape: shape, LDSBytes: &lds},
		})
		warned := slices.ContainsFunc(r.Kernel.Diagnostics, func(d kernel.Diagnostic) bool { return d.Code == diag.MissingWaitcnt.String() })
		// The lint does not follow relative addressing or calls' arguments, and only main is linted.
		excused := !careful && (warned || strings.Contains(text, "movrel") || strings.Contains(text, "swappc") || strings.Contains(text, "image_"))
		at := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Failure && (f.Check != "in-flight" || !excused) })
		if at >= 0 {
			failed++
			t.Errorf("seed %d, group %v: %+v\n%s", seed, shape, r.Findings[at], numbered(text))
		}
		if r.Ran.Stopped == nil {
			worst = max(worst, math.Abs(r.Kernel.Regions[0].Latency/r.RunCycles-1))
		}
	}
	t.Logf("the timing is at worst %.2f%% apart", 100*worst)
}

func numbered(text string) string {
	var b strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&b, "%4d %s\n", i+1, line)
	}
	return b.String()
}
