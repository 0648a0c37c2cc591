package emu

import (
	"encoding/binary"
	"math"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
)

// The parameters of an attribute, numbered as in v_interp_mov_f32: the steps
// from the first vertex to the other two, and the first vertex's value.
const (
	p10 = iota
	p20
	p0
)

// parameter reads an attribute of the launch's one primitive.
func (w *wave) parameter(in *op, which int) uint32 {
	return w.parameterFrom(in, which, func(x uint32) uint32 { return x })
}

// halfParameter is parameter for an attribute whose channels each hold two halves.
func (w *wave) halfParameter(in *op, which int) uint32 {
	return w.parameterFrom(in, which, func(x uint32) uint32 { return widenHalf(chosenHalf(in, x)) })
}

func chosenHalf(in *op, x uint32) uint32 { return pick(in.Mods.Has(isa.High), x>>16, x) }

func (w *wave) parameterFrom(in *op, which int, widen func(uint32) uint32) uint32 {
	w.sgpr(isa.M0)
	if w.run.hasNoLaunch() {
		return math.Float32bits(float32(seeded(w.run.Seed, uint64(in.Imm)<<2|uint64(which))))
	}
	vertices, ok := w.run.launch.Attributes[int(in.Imm>>2)]
	if !ok {
		w.fail(WildAddress, noLane, "the launch file has no [[attribute]] with index = %d", in.Imm>>2)
	}
	channel := in.Imm & 3
	if which >= p0 {
		return widen(vertices[0][channel])
	}
	return math.Float32bits(single(widen(vertices[which+1][channel])) - single(widen(vertices[0][channel])))
}

// interpolate adds a step times a barycentric coordinate to the first vertex's
// value or, in the second stage, to the destination.
func interpolate(step int) handler {
	return func(w *wave, in *op) {
		exec := w.exec()
		slope, weight, start := w.parameter(in, step), w.source(in, 0, exec), &w.run.src[1]
		if step == p10 {
			broadcast(start, w.parameter(in, p0))
		} else {
			start = w.vgpr(in.Dst.Reg, exec)
		}
		m, d := &w.mode, w.destination(in, exec)
		fill(d, func(i int) uint32 {
			return m.settle(fma(m, m.in(slope), m.in(weight[i]), m.in(start[i])), weight[i], start[i])
		})
		w.commit(in, f32, exec, d)
	}
}

// startHalves is the first stage for halves, with an f32 result. The first vertex's
// value comes from the attribute, or else from a VGPR.
func startHalves(sources int) handler {
	return func(w *wave, in *op) {
		exec, m := w.exec(), &w.mode
		slope, first := w.halfParameter(in, p10), w.halfParameter(in, p0)
		s, d := w.sources(in, sources, exec), w.destination(in, exec)
		fill(d, func(i int) uint32 {
			return fmaLane(m, slope, s[0][i], pick(sources == 1, first, widenHalf(chosenHalf(in, s[1][i]))))
		})
		w.commit(in, f32, exec, d)
	}
}

func (w *wave) finishHalves(in *op, to part) {
	slope := w.halfParameter(in, p20)
	halfBits(2, func(m *mode, weight, start, _ uint32) uint32 {
		return m.settle16(fma(m, m.in(slope), m.in(weight), m.in(start)))
	}).run(w, in, to)
}

func graphics() table {
	return table{
		"v_interp_p1ll_f16":      startHalves(1),
		"v_interp_p1lv_f16":      startHalves(2),
		"v_interp_p2_legacy_f16": func(w *wave, in *op) { w.finishHalves(in, part{}) },
		"v_interp_p2_f16":        func(w *wave, in *op) { w.finishHalves(in, halfByOpSel(in)) },
		"v_interp_p1_f32":        interpolate(p10),
		"v_interp_p2_f32":        interpolate(p20),
		"v_interp_mov_f32": func(w *wave, in *op) {
			broadcast(&w.run.dst, w.parameter(in, int(in.Mask)))
			w.commit(in, f32, w.exec(), &w.run.dst)
		},
		"exp": export,
	}
}

func export(w *wave, in *op) {
	exec, target := w.exec(), int(in.Imm)%launch.ExportTargets
	w.readLate(2)
	var out *Output
	if !w.run.hasNoLaunch() && in.Mask&15 != 0 && target != launch.NullTarget {
		out = w.exportOutput(target)
	}
	for channel := range lanesOf(uint64(in.Mask & 15)) {
		source := &in.Src[pick(in.Has(isa.Compr), channel/2, channel)]
		if !isVector(source) {
			continue
		}
		v := w.vgpr(source.Reg, exec)
		w.readLate(1)
		if out == nil {
			continue
		}
		// Whole-quad mode can turn on lanes past the end of the group.
		for lane := range lanesOf(exec & w.Exec) {
			value := v[lane]
			if in.Has(isa.Compr) {
				value = unpackExport(value>>(channel%2*16)&0xffff, out.Type)
			}
			item := w.Number/len(w.run.waves)*w.run.launch.GroupItems() + w.InGroup*isa.Lanes + lane
			binary.LittleEndian.PutUint32(out.Got[item*launch.ExportBytes+4*channel:], value)
		}
	}
	queue := ColourQueue
	if target >= isa.FirstParameterTarget {
		queue = ParameterQueue
	} else if target >= isa.FirstPositionTarget {
		queue = PositionQueue
	}
	w.issue(queue, Counters{Exp: 1})
}

func unpackExport(half uint32, as launch.Type) uint32 {
	switch as {
	case launch.F32:
		return widenHalf(half)
	case launch.I32:
		return uint32(int16(half))
	}
	return half
}

// exportOutput returns where a target's exports are kept, or nil after a fault.
func (w *wave) exportOutput(target int) *Output {
	r := w.run
	if r.exports[target] == nil {
		bytes := int64(r.launch.GroupCount()) * int64(r.launch.GroupItems()) * launch.ExportBytes
		if r.memoryUsed += bytes; r.memoryUsed > launch.MaxBytes {
			w.fail(Unsupported, noLane, "the exports take the run past its limit of %d MiB", launch.MaxBytes>>20)
			return nil
		}
		resource := &launch.Resource{Kind: launch.Export, Name: launch.ExportName(target), Type: launch.F32, Target: target}
		r.exports[target] = &Output{resource, make([]byte, bytes)}
	}
	return r.exports[target]
}
