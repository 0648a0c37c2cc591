package emu

// A matrix product ignores EXEC and rounds to nearest. Singles and doubles go
// through one fused multiply-add for each k. AMD does not say how narrower inputs
// are summed: here it is in double precision, with one rounding at the end.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// A matrixOp is a matrix instruction that is ready to run.
type matrixOp struct {
	isa.Matrix
	*layout
	readA, readB func(bits uint64) float64
}

// matrixTemporaries hold the elements of one product, in the order of its layout.
type matrixTemporaries struct {
	rows, columns, sums []float64
	picked              []float64 // the items of a column that a sparse row meets
}

// scaleRun is how many items along K share a scale.
const scaleRun = 32

// scales are the exponents for A and for B that a wave's next product takes.
type scales struct {
	loaded bool
	codes  [2][isa.Lanes]uint8
}

func (r *run) prepareMatrix(m isa.Matrix) *matrixOp {
	return &matrixOp{m, r.layoutOf(geometryOf(&m)), r.rules.reader(m.AType), r.rules.reader(m.BType)}
}

// operand is the registers of a matrix, or of the values that a conversion takes.
type operand [32]*vec

// field returns the bits from a place on, with others above them.
func (o *operand) field(p place, width int) uint64 {
	n, at := p.bit/32, p.bit%32
	x := uint64(o[n][p.lane%isa.Lanes])
	if int(at)+width > 32 {
		x |= uint64(o[n+1][p.lane%isa.Lanes]) << 32
	}
	return x >> at
}

func (w *wave) registersOf(o *isa.Operand, lanes uint64) (registers operand) {
	for n := range o.Count {
		registers[n] = w.vgpr(o.Reg+isa.Reg(n), lanes)
	}
	return registers
}

// unpack reads a matrix into values, which it may reallocate.
func (w *wave) unpack(values []float64, o *isa.Operand, places []place, width int, read func(uint64) float64) []float64 {
	registers := w.registersOf(o, allLanes)
	values = values[:0]
	for _, p := range places {
		values = append(values, read(registers.field(p, width)))
	}
	return values
}

func multiplyMatrices(w *wave, in *op) {
	m, t := in.matrix, &w.run.matrixTemporaries
	if m.Scaled {
		w.loadScales(&m.Scale, m.ScaleByte)
	}
	t.rows = w.unpack(t.rows, &m.A, m.a, m.aBits, m.readA)
	t.columns = w.unpack(t.columns, &m.B, m.b, m.bBits, m.readB)
	w.readAddend(in)
	w.adjustInputs(m)
	var index operand
	if m.Sparse {
		index = w.registersOf(&m.Index, allLanes)
	}
	side, depth, accumulate := m.side, m.depth(), accumulator(m.AType)
	for row := range m.blocks * side {
		a := t.rows[row*depth:][:depth]
		for j := range side {
			b := t.columns[(row/side*side+j)*m.k:][:m.k]
			if m.Sparse {
				t.picked = t.picked[:0]
				for n, p := range m.index[row*depth:][:depth] {
					t.picked = append(t.picked, b[n/2*4+int(index[0][p.lane]>>p.bit&3)])
				}
				b = t.picked
			}
			t.sums[row*side+j] = accumulate(t.sums[row*side+j], a, b)
		}
	}
	w.writeProduct(m)
}

// readAddend starts the sums from C. A constant stands for each of its elements.
func (w *wave) readAddend(in *op) {
	m, t := in.matrix, &w.run.matrixTemporaries
	read := w.run.rules.reader(m.DType)
	if isVector(&m.C) {
		t.sums = w.unpack(t.sums, &m.C, m.d, m.dBits, read)
		return
	}
	x := read(w.scalar(in, 2, pick(m.DType == isa.ElementF64, f64, b32)))
	t.sums = t.sums[:0]
	for range m.d {
		t.sums = append(t.sums, x)
	}
}

// adjustInputs applies negation, the flush of denormals and the scales.
func (w *wave) adjustInputs(m *matrixOp) {
	t := &w.run.matrixTemporaries
	for n, values := range [...][]float64{t.rows, t.columns, t.sums} {
		if m.Neg[n] {
			for i := range values {
				values[i] = -values[i]
			}
		}
	}
	flushes := m.AType == isa.ElementF32 && w.mode.floorIn != 0 || w.flushesHalves(m)
	for n, values := range [...][]float64{t.rows, t.columns} {
		if flushes {
			flushBelow(values, pick(m.AType == isa.ElementF16, 0x1p-14, 0x1p-126))
		}
		if w.scales.loaded && m.AnyFormat {
			for i := range values {
				values[i] *= ieee.Scale(w.scales.codes[n][i/m.k+m.side*(i%m.k/scaleRun)])
			}
		}
	}
	if w.scales.loaded = false; w.flushesHalves(m) {
		flushBelow(t.sums, 0x1p-126)
	}
}

func (w *wave) flushesHalves(m *matrixOp) bool {
	return w.run.rules.matricesFlushHalves && m.aBits == 16
}

func flushBelow(values []float64, least float64) {
	for i, x := range values {
		if math.Abs(x) < least {
			values[i] = math.Copysign(0, x)
		}
	}
}

// loadScales takes a byte of a register, or the exponent of a constant.
func (w *wave) loadScales(operands *[2]isa.Operand, bytes [2]uint8) {
	w.scales.loaded = true
	for n := range operands {
		o, v, shift := &operands[n], &w.run.src[n], 8*bytes[n]
		switch {
		case isVector(o):
			v = w.vgpr(o.Reg, allLanes)
		case o.Kind == isa.Register:
			broadcast(v, w.sgpr(o.Reg))
		default:
			broadcast(v, uint32(inlineConstant(o.Reg, f32)))
			shift = uint8(ieee.Single.Fraction)
		}
		for lane, x := range v {
			w.scales.codes[n][lane] = uint8(x >> shift)
		}
	}
}

// loadScalesAlone is the first half of a scaled product, written as an instruction of its own.
func loadScalesAlone(w *wave, in *op) {
	byteOf := func(n int) uint8 { return in.Mods.OpSel>>n&1 | in.Mods.OpSelHi>>n&1<<1 }
	w.loadScales((*[2]isa.Operand)(in.Src[:2]), [2]uint8{byteOf(0), byteOf(1)})
}

// accumulator returns the function that adds a row's product with a column to a sum.
func accumulator(input isa.Element) func(sum float64, a, b []float64) float64 {
	switch input {
	case isa.ElementF64:
		return func(sum float64, a, b []float64) float64 {
			for k := range a {
				sum = math.FMA(a[k], b[k], sum)
			}
			return sum
		}
	case isa.ElementF32:
		return func(sum float64, a, b []float64) float64 {
			for k := range a {
				sum = float64(float32(ieee.SumToOdd(a[k]*b[k], sum, ieee.Nearest)))
			}
			return sum
		}
	}
	// Each product is exact, so a host that fuses these gives the same sum.
	return func(sum float64, a, b []float64) float64 {
		b = b[:len(a)]
		for k := range a {
			sum += a[k] * b[k]
		}
		return sum
	}
}

func (w *wave) writeProduct(m *matrixOp) {
	var d operand
	for n := range m.D.Count {
		d[n] = w.target(m.D.Reg+isa.Reg(n), allLanes)
	}
	saturates := w.run.rules.matricesSaturate && w.mode.has(modeHalfOverflow)
	floor := smallestNormal * bit[uint32](w.flushesHalves(m))
	for i, p := range m.d {
		to := &d[p.bit/32][p.lane]
		switch x := w.run.sums[i]; {
		case m.DType == isa.ElementI32:
			*to = pick(saturates, toInt32(x), uint32(int64(x)))
		case m.DType == isa.ElementF64:
			bits := pick(math.IsNaN(x), defaultNaN64, math.Float64bits(x))
			*to, d[p.bit/32+1][p.lane] = uint32(bits), uint32(bits>>32)
		case math.IsNaN(x):
			*to = defaultNaN
		case saturates && !math.IsInf(x, 0):
			*to = math.Float32bits(float32(within(x, math.MaxFloat32)))
		default:
			*to = flush(math.Float32bits(float32(x)), floor)
		}
	}
}
