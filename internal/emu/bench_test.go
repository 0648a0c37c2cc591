package emu

import (
	"math"
	"testing"
	"time"

	"github.com/gcnca/gcnca/isa"
)

type plainRegisters struct {
	a, b, c, d [isa.Lanes]float32
	i, j, k    [isa.Lanes]uint32
	x, y, z    [isa.Lanes]float64
}

// Each plain function makes one pass over the lanes for each instruction of its case.

func plainFloat(r *plainRegisters) {
	for l := range r.d {
		r.c[l] = r.a[l] * r.b[l]
	}
	for l := range r.d {
		r.d[l] = r.c[l] + r.a[l]
	}
	for l := range r.d {
		r.c[l] = float32(r.d[l]*r.b[l]) + r.a[l]
	}
	for l := range r.d {
		r.d[l] = r.c[l] - 0.5
	}
}

func plainInteger(r *plainRegisters) {
	for l := range r.k {
		r.k[l] = r.i[l] + r.j[l]
	}
	for l := range r.k {
		r.j[l] = r.k[l] << 3
	}
	for l := range r.k {
		r.k[l] = r.j[l] ^ r.i[l]
	}
	for l := range r.k {
		r.j[l] = r.k[l] * r.i[l]
	}
}

func plainSelect(r *plainRegisters) {
	var mask uint64
	for l := range r.a {
		if r.a[l] < r.b[l] {
			mask |= 1 << l
		}
	}
	for l := range r.k {
		if r.k[l] = r.i[l]; mask>>l&1 != 0 {
			r.k[l] = r.j[l]
		}
	}
	for l := range r.k {
		r.j[l] = r.k[l] >> 4 & 255
	}
	for l := range r.k {
		r.c[l] = float32(r.j[l])
	}
}

func plainFused(r *plainRegisters) {
	for l := range r.d {
		r.d[l] = float32(math.FMA(float64(r.a[l]), float64(r.b[l]), float64(r.a[l])))
	}
	for l := range r.d {
		r.c[l] = max(r.d[l], r.b[l])
	}
	for l := range r.d {
		r.d[l] = 1 / r.c[l]
	}
}

func plainDouble(r *plainRegisters) {
	for l := range r.z {
		r.z[l] = r.x[l] * r.y[l]
	}
	for l := range r.z {
		r.z[l] = math.FMA(r.z[l], r.x[l], r.y[l])
	}
}

// BenchmarkVectorALU reports the simulator's time as a multiple of plain Go
// loops that do the same lane arithmetic. The two take turns, and the best turn
// of each counts, so that other work on the host does not.
func BenchmarkVectorALU(b *testing.B) {
	for _, c := range []struct {
		name, text string
		plain      func(*plainRegisters)
	}{
		{"float", "v_mul_f32 v4, v0, v1; v_add_f32 v5, v4, v0; v_mad_f32 v4, v5, v1, v0; v_subrev_f32 v5, 0.5, v4", plainFloat},
		{"integer", "v_add_i32 v4, vcc, v0, v5; v_lshlrev_b32 v5, 3, v4; v_xor_b32 v4, v5, v0; v_mul_lo_u32 v5, v4, v0", plainInteger},
		{"select", "v_cmp_lt_f32 vcc, v0, v1; v_cndmask_b32 v4, v2, v3, vcc; v_bfe_u32 v5, v4, 4, 8; v_cvt_f32_u32 v4, v5", plainSelect},
		{"fused", "v_fma_f32 v4, v0, v1, v0; v_max_f32 v5, v4, v1; v_rcp_f32 v4, v5", plainFused},
		{"double", "v_mul_f64 v[4:5], v[0:1], v[2:3]; v_fma_f64 v[4:5], v[4:5], v[0:1], v[2:3]", plainDouble},
	} {
		b.Run(c.name, func(b *testing.B) {
			w, r := bench(b, usualFloatMode, c.text), new(plainRegisters)
			for l := range isa.Lanes {
				r.a[l], r.b[l], r.x[l], r.y[l] = float32(l)+0.3, 1.7, float64(l)+0.3, 1.7
				w.v[0][l], w.v[1][l], w.v[2][l], w.v[3][l] = math.Float32bits(r.a[l]), math.Float32bits(r.b[l]), 9, math.Float32bits(2)
			}
			const passes = 100
			simulated, plain := time.Hour, time.Hour
			for b.Loop() {
				start := time.Now()
				for range passes {
					w.again(b)
				}
				middle := time.Now()
				for range passes {
					c.plain(r)
				}
				simulated, plain = min(simulated, middle.Sub(start)), min(plain, time.Since(middle))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(simulated)/float64(passes*len(w.fn.ops)), "ns/instruction")
			b.ReportMetric(float64(simulated)/float64(plain), "times-plain")
		})
	}
}
