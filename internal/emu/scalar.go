package emu

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// A shape gives the kinds of a result and its sources.
type shape struct{ dst, a, b, c kind }

type scalarFunc func(a, b uint64) uint64

// plain is a scalar operation that leaves SCC alone.
func plain(s shape, f scalarFunc) handler {
	return func(w *wave, in *op) {
		w.setScalar(in.Dst.Reg, s.dst, f(w.scalar(in, 0, s.a), w.scalar(in, 1, s.b)))
	}
}

// nonzero is a scalar operation that sets SCC if its result is not zero.
func nonzero(s shape, f scalarFunc) handler {
	return func(w *wave, in *op) {
		d := f(w.scalar(in, 0, s.a), w.scalar(in, 1, s.b))
		if !s.dst.wide() {
			d = uint64(uint32(d))
		}
		w.setScalar(in.Dst.Reg, s.dst, d)
		w.setSCC(d != 0)
	}
}

// flagging is a 32-bit scalar operation with a rule of its own for SCC.
func flagging(f func(w *wave, a, b uint64) (uint64, bool)) handler {
	return func(w *wave, in *op) {
		d, scc := f(w, w.scalar(in, 0, b32), w.scalar(in, 1, b32))
		w.setSGPR(in.Dst.Reg, uint32(d))
		w.setSCC(scc)
	}
}

func signed(x uint64) int64 { return int64(int32(x)) }

func withCarry(x uint64) (uint64, bool) { return x, x>>32 != 0 }

func withOverflow(x int64) (uint64, bool) { return uint64(x), x != int64(int32(x)) }

// choosing gives a if first holds and b if not, and sets SCC to first.
func choosing(first func(a, b uint64) bool) handler {
	return flagging(func(_ *wave, a, b uint64) (uint64, bool) {
		if first(a, b) {
			return a, true
		}
		return b, false
	})
}

// extract returns a bit field of x. The field may reach past the top bit.
func extract(x, offset, width uint64) uint64 { return x >> offset & (1<<width - 1) }

func extractSigned(x int64, offset, width uint64) uint64 {
	spare := 64 - min(width, 64)
	return uint64(x >> offset << spare >> spare)
}

// position returns a bit's position, or -1 if the search ran through all the bits.
func position(n, width int) uint64 {
	if n >= width {
		return allLanes
	}
	return uint64(n)
}

// quads returns a bit for each group of four bits that is not zero, step bits
// apart and as wide as ones.
func quads(x uint64, step int, ones uint64) (d uint64) {
	for i := range 16 {
		if x>>(4*i)&15 != 0 {
			d |= ones << (step * i)
		}
	}
	return d
}

func scalarALU() table {
	one, two := shape{dst: b32, a: b32}, shape{dst: b32, a: b32, b: b32}
	t := table{
		"s_add_u32":  flagging(func(_ *wave, a, b uint64) (uint64, bool) { return withCarry(a + b) }),
		"s_sub_u32":  flagging(func(_ *wave, a, b uint64) (uint64, bool) { return withCarry(a - b) }),
		"s_addc_u32": flagging(func(w *wave, a, b uint64) (uint64, bool) { return withCarry(a + b + bit[uint64](w.readSCC())) }),
		"s_subb_u32": flagging(func(w *wave, a, b uint64) (uint64, bool) { return withCarry(a - b - bit[uint64](w.readSCC())) }),
		"s_add_i32":  flagging(func(_ *wave, a, b uint64) (uint64, bool) { return withOverflow(signed(a) + signed(b)) }),
		"s_sub_i32":  flagging(func(_ *wave, a, b uint64) (uint64, bool) { return withOverflow(signed(a) - signed(b)) }),
		"s_min_i32":  choosing(func(a, b uint64) bool { return signed(a) < signed(b) }),
		"s_max_i32":  choosing(func(a, b uint64) bool { return signed(a) > signed(b) }),
		"s_min_u32":  choosing(func(a, b uint64) bool { return a < b }),
		"s_max_u32":  choosing(func(a, b uint64) bool { return a > b }),

		"s_mul_i32":      plain(two, func(a, b uint64) uint64 { return a * b }),
		"s_mul_hi_u32":   plain(two, func(a, b uint64) uint64 { return a * b >> 32 }),
		"s_mul_hi_i32":   plain(two, func(a, b uint64) uint64 { return uint64(signed(a) * signed(b) >> 32) }),
		"s_abs_i32":      nonzero(one, func(a, _ uint64) uint64 { return uint64(max(signed(a), -signed(a))) }),
		"s_absdiff_i32":  nonzero(two, func(a, b uint64) uint64 { return uint64(max(signed(a-b), -signed(a-b))) }),
		"s_sext_i32_i8":  plain(one, func(a, _ uint64) uint64 { return uint64(int8(a)) }),
		"s_sext_i32_i16": plain(one, func(a, _ uint64) uint64 { return uint64(int16(a)) }),

		"s_ashr_i32": nonzero(two, func(a, b uint64) uint64 { return uint64(signed(a) >> (b & 31)) }),
		"s_ashr_i64": nonzero(shape{dst: b64, a: i64, b: b32}, func(a, b uint64) uint64 { return uint64(int64(a) >> (b & 63)) }),
		"s_bfe_u32":  nonzero(two, func(a, b uint64) uint64 { return extract(a, b&31, b>>16&127) }),
		"s_bfe_i32":  nonzero(two, func(a, b uint64) uint64 { return extractSigned(signed(a), b&31, b>>16&127) }),
		"s_bfe_u64":  nonzero(shape{dst: b64, a: b64, b: b32}, func(a, b uint64) uint64 { return extract(a, b&63, b>>16&127) }),
		"s_bfe_i64":  nonzero(shape{dst: b64, a: i64, b: b32}, func(a, b uint64) uint64 { return extractSigned(int64(a), b&63, b>>16&127) }),

		"s_flbit_i32": plain(one, func(a, _ uint64) uint64 { return uint64(firstUnlikeSign(uint32(a))) }),
		"s_flbit_i32_i64": plain(shape{dst: b32, a: i64}, func(a, _ uint64) uint64 {
			return position(bits.LeadingZeros64(a^uint64(int64(a)>>63)), 64)
		}),

		"s_pack_ll_b32_b16": plain(two, func(a, b uint64) uint64 { return a&0xffff | b<<16 }),
		"s_pack_lh_b32_b16": plain(two, func(a, b uint64) uint64 { return a&0xffff | b&^0xffff }),
		"s_pack_hh_b32_b16": plain(two, func(a, b uint64) uint64 { return a>>16 | b&^0xffff }),
		"s_bitreplicate_b64_b32": plain(shape{dst: b64, a: b32}, func(a, _ uint64) (d uint64) {
			for i := range lanesOf(a) {
				d |= 3 << (2 * i)
			}
			return d
		}),

		"s_andn1_saveexec_b64": saveExec(func(a, b uint64) uint64 { return b &^ a }),
		"s_orn1_saveexec_b64":  saveExec(func(a, b uint64) uint64 { return ^a | b }),
		"s_andn1_wrexec_b64":   writeExec(func(a, b uint64) uint64 { return b &^ a }),
		"s_andn2_wrexec_b64":   writeExec(func(a, b uint64) uint64 { return a &^ b }),

		"s_movk_i32": func(w *wave, in *op) { w.setSGPR(in.Dst.Reg, uint32(int16(in.Imm))) },
		"s_cmovk_i32": func(w *wave, in *op) {
			if w.readSCC() {
				w.setSGPR(in.Dst.Reg, uint32(int16(in.Imm)))
			}
		},
		"s_mulk_i32": func(w *wave, in *op) { w.setSGPR(in.Dst.Reg, w.sgpr(in.Dst.Reg)*uint32(int16(in.Imm))) },
		"s_addk_i32": func(w *wave, in *op) {
			d, overflow := withOverflow(int64(int32(w.sgpr(in.Dst.Reg))) + int64(int16(in.Imm)))
			w.setSGPR(in.Dst.Reg, uint32(d))
			w.setSCC(overflow)
		},
	}
	for shift := 1; shift <= 4; shift++ {
		t[fmt.Sprintf("s_lshl%d_add_u32", shift)] = flagging(func(_ *wave, a, b uint64) (uint64, bool) { return withCarry(a<<shift + b) })
	}
	addBitOperations(t, "_b32", b32, 32)
	addBitOperations(t, "_b64", b64, 64)
	addMoves(t, "_b32", b32)
	addMoves(t, "_b64", b64)
	return t
}

// addBitOperations adds the operations that come in both widths.
func addBitOperations(t table, suffix string, k kind, width int) {
	one, two := shape{dst: k, a: k}, shape{dst: k, a: k, b: k}
	shift, count := shape{dst: k, a: k, b: b32}, shape{dst: b32, a: k}
	top, spare := uint64(width-1), 64-width
	for name, f := range map[string]scalarFunc{
		"s_and":   func(a, b uint64) uint64 { return a & b },
		"s_or":    func(a, b uint64) uint64 { return a | b },
		"s_xor":   func(a, b uint64) uint64 { return a ^ b },
		"s_andn2": func(a, b uint64) uint64 { return a &^ b },
		"s_orn2":  func(a, b uint64) uint64 { return a | ^b },
		"s_nand":  func(a, b uint64) uint64 { return ^(a & b) },
		"s_nor":   func(a, b uint64) uint64 { return ^(a | b) },
		"s_xnor":  func(a, b uint64) uint64 { return ^(a ^ b) },
	} {
		t[name+suffix] = nonzero(two, f)
		if k.wide() {
			t[name+"_saveexec"+suffix] = saveExec(f)
		}
	}
	for name, h := range (table{
		"s_not":       nonzero(one, func(a, _ uint64) uint64 { return ^a }),
		"s_wqm":       nonzero(one, func(a, _ uint64) uint64 { return quads(a, 4, 15) }),
		"s_quadmask":  nonzero(one, func(a, _ uint64) uint64 { return quads(a, 1, 1) }),
		"s_brev":      plain(one, func(a, _ uint64) uint64 { return bits.Reverse64(a) >> spare }),
		"s_lshl":      nonzero(shift, func(a, b uint64) uint64 { return a << (b & top) }),
		"s_lshr":      nonzero(shift, func(a, b uint64) uint64 { return a >> (b & top) }),
		"s_bfm":       plain(shape{dst: k, a: b32, b: b32}, func(a, b uint64) uint64 { return (1<<(a&top) - 1) << (b & top) }),
		"s_bcnt0_i32": nonzero(count, func(a, _ uint64) uint64 { return uint64(width - bits.OnesCount64(a)) }),
		"s_bcnt1_i32": nonzero(count, func(a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }),
		"s_ff0_i32":   plain(count, func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(^a), width) }),
		"s_ff1_i32":   plain(count, func(a, _ uint64) uint64 { return position(bits.TrailingZeros64(a), width) }),
		"s_flbit_i32": plain(count, func(a, _ uint64) uint64 { return position(bits.LeadingZeros64(a<<spare), width) }),
		"s_bitcmp0":   func(w *wave, in *op) { w.setSCC(w.scalar(in, 0, k)>>(w.scalar(in, 1, b32)&top)&1 == 0) },
		"s_bitcmp1":   func(w *wave, in *op) { w.setSCC(w.scalar(in, 0, k)>>(w.scalar(in, 1, b32)&top)&1 == 1) },
		"s_bitset0": func(w *wave, in *op) {
			w.setScalar(in.Dst.Reg, k, w.register(in.Dst.Reg, k)&^(1<<(w.scalar(in, 0, b32)&top)))
		},
		"s_bitset1": func(w *wave, in *op) {
			w.setScalar(in.Dst.Reg, k, w.register(in.Dst.Reg, k)|1<<(w.scalar(in, 0, b32)&top))
		},
	}) {
		t[name+suffix] = h
	}
}

func (w *wave) register(r isa.Reg, k kind) uint64 {
	if k.wide() {
		return w.sgpr64(r)
	}
	return uint64(w.sgpr(r))
}

func saveExec(f scalarFunc) handler {
	return func(w *wave, in *op) {
		old := w.exec()
		exec := f(w.scalar(in, 0, b64), old)
		w.setSGPR64(in.Dst.Reg, old)
		w.setSGPR64(isa.ExecLo, exec)
		w.setSCC(exec != 0)
	}
}

// writeExec is saveExec, but for giving the destination the new EXEC.
func writeExec(f scalarFunc) handler {
	return func(w *wave, in *op) {
		exec := f(w.scalar(in, 0, b64), w.exec())
		w.setSGPR64(in.Dst.Reg, exec)
		w.setSGPR64(isa.ExecLo, exec)
		w.setSCC(exec != 0)
	}
}

func addMoves(t table, suffix string, k kind) {
	// relative adds M0 to a register's number, and says whether that is an SGPR.
	relative := func(w *wave, r isa.Reg) (isa.Reg, bool) {
		n := uint64(r) + uint64(w.sgpr(isa.M0))
		return isa.Reg(n), n+bit[uint64](k.wide()) < uint64(w.fn.Arch.SGPRs())
	}
	t["s_mov"+suffix] = func(w *wave, in *op) { w.setScalar(in.Dst.Reg, k, w.scalar(in, 0, k)) }
	t["s_cmov"+suffix] = func(w *wave, in *op) {
		if a := w.scalar(in, 0, k); w.readSCC() {
			w.setScalar(in.Dst.Reg, k, a)
		}
	}
	t["s_cselect"+suffix] = func(w *wave, in *op) {
		a, b := w.scalar(in, 0, k), w.scalar(in, 1, k)
		if w.readSCC() {
			b = a
		}
		w.setScalar(in.Dst.Reg, k, b)
	}
	t["s_movrels"+suffix] = func(w *wave, in *op) {
		from, ok := relative(w, in.Src[0].Reg)
		if !ok {
			from = 0
		}
		w.setScalar(in.Dst.Reg, k, w.register(from, k))
	}
	t["s_movreld"+suffix] = func(w *wave, in *op) {
		if to, ok := relative(w, in.Dst.Reg); ok {
			w.setScalar(to, k, w.scalar(in, 0, k))
		}
	}
}

// A relation is a set of the ways in which two numbers can stand.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
	unordered
)

func (r relation) holds(a, b int64) bool { return r>>(cmp.Compare(a, b)+1)&1 != 0 }

func scalarCompares() table {
	t := table{
		"s_cmp_eq_u64": func(w *wave, in *op) { w.setSCC(w.scalar(in, 0, b64) == w.scalar(in, 1, b64)) },
		"s_cmp_lg_u64": func(w *wave, in *op) { w.setSCC(w.scalar(in, 0, b64) != w.scalar(in, 1, b64)) },
	}
	for name, r := range map[string]relation{
		"eq": equal, "lg": less | greater, "gt": greater, "ge": greater | equal, "lt": less, "le": less | equal,
	} {
		t["s_cmp_"+name+"_i32"] = func(w *wave, in *op) {
			w.setSCC(r.holds(signed(w.scalar(in, 0, b32)), signed(w.scalar(in, 1, b32))))
		}
		t["s_cmp_"+name+"_u32"] = func(w *wave, in *op) {
			w.setSCC(r.holds(int64(w.scalar(in, 0, b32)), int64(w.scalar(in, 1, b32))))
		}
		t["s_cmpk_"+name+"_i32"] = func(w *wave, in *op) {
			w.setSCC(r.holds(signed(w.scalar(in, 0, b32)), int64(int16(in.Imm))))
		}
		t["s_cmpk_"+name+"_u32"] = func(w *wave, in *op) {
			w.setSCC(r.holds(int64(w.scalar(in, 0, b32)), int64(uint16(in.Imm))))
		}
	}
	return t
}
