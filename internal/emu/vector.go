package emu

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// A vector operation computes all 64 lanes, and the lanes under EXEC are then
// kept. It may be given its own destination as a source, so it reads a lane
// before it writes that lane. Common operations are written as whole loops; the
// others give a function of one lane.
type (
	wholeFunc   func(m *mode, d, a, b, c *vec)
	wholeFunc64 func(m *mode, d, a, b, c *vec64)
)

// noSource stands for the sources that an operation lacks. Nothing writes to it.
var noSource vec

// vector makes a handler of an operation on 32-bit values with 1 to 3 sources.
func vector(result kind, sources int, f wholeFunc) handler {
	return func(w *wave, in *op) {
		exec := w.lanes(in)
		a, b, c := w.source(in, 0, exec), &noSource, &noSource
		if sources > 1 {
			b = w.source(in, 1, exec)
		}
		if sources > 2 {
			c = w.source(in, 2, exec)
		}
		d := w.destination(in, exec)
		f(&w.mode, d, a, b, c)
		w.commit(in, result, exec, d)
	}
}

// destination returns where to compute a result, which commit then completes.
func (w *wave) destination(in *op, exec uint64) *vec {
	if exec == allLanes && in.to.isWhole() {
		return w.target(in.Dst.Reg, exec)
	}
	return &w.run.dst
}

// modifyAll applies an instruction's omod and clamp to singles.
func (m *mode) modifyAll(in *op, d *vec) {
	if in.OMod == 0 && !in.Has(isa.Clamp) {
		return
	}
	for i, x := range d {
		if !isNaN(x) || in.Has(isa.Clamp) && m.has(modeDX10Clamp) {
			d[i] = m.out(m.modify(float64(single(x)), in.OMod, in.Has(isa.Clamp), m.floorOut != 0))
		}
	}
}

func (w *wave) commit(in *op, result kind, exec uint64, d *vec) {
	if result == f32 {
		w.mode.modifyAll(in, d)
	}
	if result == f16 {
		fill(d, func(i int) uint32 { return w.mode.modify16(in, d[i]) })
	}
	if d == &w.run.dst {
		w.setPart(in.Dst.Reg, exec, d, in.to)
	}
}

// vector64 makes a handler of an operation with a 64-bit source or result.
func vector64(s shape, f wholeFunc64) handler {
	return func(w *wave, in *op) {
		exec := w.lanes(in)
		f(&w.mode, &w.run.dst64, w.source64(in, 0, s.a, exec), w.source64(in, 1, s.b, exec), w.source64(in, 2, s.c, exec))
		w.commit64(in, s.dst, exec)
	}
}

// commit64 writes the result that was computed in dst64.
func (w *wave) commit64(in *op, result kind, exec uint64) {
	d := &w.run.dst64
	if m := &w.mode; result == f64 && (in.OMod != 0 || in.Has(isa.Clamp)) {
		for i, x := range d {
			if !isNaN64(x) || in.Has(isa.Clamp) && m.has(modeDX10Clamp) {
				d[i] = m.out64(m.modify(double(x), in.OMod, in.Has(isa.Clamp), m.floorOut64 != 0))
			}
		}
	}
	if !result.wide() {
		lo := w.destination(in, exec)
		fill(lo, func(i int) uint32 { return uint32(d[i]) })
		w.commit(in, result, exec, lo)
		return
	}
	lo, hi := w.target(in.Dst.Reg, exec), w.target(in.Dst.Reg+1, exec)
	if exec == allLanes {
		for i, x := range d {
			lo[i], hi[i] = uint32(x), uint32(x>>32)
		}
		return
	}
	for i := range lanesOf(exec) {
		lo[i], hi[i] = uint32(d[i]), uint32(d[i]>>32)
	}
}

// perLane makes a handler of a function of one lane's bits.
func perLane(result kind, sources int, f func(m *mode, a, b, c uint32) uint32) handler {
	return vector(result, sources, func(m *mode, d, a, b, c *vec) {
		fill(d, func(i int) uint32 { return f(m, a[i], b[i], c[i]) })
	})
}

func perLane64(s shape, f func(m *mode, a, b, c uint64) uint64) handler {
	return vector64(s, func(m *mode, d, a, b, c *vec64) {
		fill(d, func(i int) uint64 { return f(m, a[i], b[i], c[i]) })
	})
}

// firstLane returns the lowest lane of a mask, or lane 0 if it is empty.
func firstLane(mask uint64) int { return bits.TrailingZeros64(mask) % isa.Lanes }

func crossLane() table {
	return table{
		"v_readfirstlane_b32": func(w *wave, in *op) { w.readLane(in, firstLane(w.exec())) },
		"v_readlane_b32":      func(w *wave, in *op) { w.readLane(in, int(w.scalar(in, 1, b32)%isa.Lanes)) },
		"v_writelane_b32": func(w *wave, in *op) {
			value, lane := uint32(w.scalar(in, 0, b32)), w.scalar(in, 1, b32)%isa.Lanes
			w.target(in.Dst.Reg, 1<<lane)[lane] = value
		},
		"v_swap_b32": func(w *wave, in *op) {
			exec, r := w.exec(), w.run
			r.src[0], r.src[1] = *w.vgpr(in.Src[0].Reg, exec), *w.vgpr(in.Dst.Reg, exec)
			r.writesUpTo(int(in.Src[0].Reg-isa.V0) + 1)
			w.setVGPR(in.Dst.Reg, exec, &r.src[0])
			w.setVGPR(in.Src[0].Reg, exec, &r.src[1])
		},
		"v_movrels_b32":  moveRelative(true, false),
		"v_movreld_b32":  moveRelative(false, true),
		"v_movrelsd_b32": moveRelative(true, true),
		"v_mbcnt_lo_u32_b32": vector(b32, 2, func(_ *mode, d, a, b, _ *vec) {
			fill(d, func(i int) uint32 { return uint32(bits.OnesCount64(uint64(a[i])&(1<<i-1))) + b[i] })
		}),
		"v_mbcnt_hi_u32_b32": vector(b32, 2, func(_ *mode, d, a, b, _ *vec) {
			fill(d, func(i int) uint32 { return uint32(bits.OnesCount64(uint64(a[i])<<32&(1<<i-1))) + b[i] })
		}),
	}
}

func (w *wave) readLane(in *op, lane int) {
	w.setSGPR(in.Dst.Reg, w.source(in, 0, 1<<lane)[lane])
}

// moveRelative adds M0 to the number of the source, the destination or both.
func moveRelative(source, destination bool) handler {
	return func(w *wave, in *op) {
		exec, offset := w.exec(), isa.Reg(min(w.sgpr(isa.M0), isa.NumVGPRs))
		var values *vec
		if source && isVector(&in.Src[0]) {
			values = w.vgpr(in.Src[0].Reg+offset, exec)
		} else {
			values = w.source(in, 0, exec)
		}
		to := in.Dst.Reg
		if destination {
			to += offset
			w.run.writesUpTo(int(to-isa.V0) + 1)
		}
		w.setVGPR(to, exec, values)
	}
}
