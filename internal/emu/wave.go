package emu

import (
	"cmp"
	"iter"
	"math"
	"math/bits"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A vec is a VGPR, and a vec64 a pair of them.
type (
	vec   = [isa.Lanes]uint32
	vec64 = [isa.Lanes]uint64
)

const allLanes = ^uint64(0)

type waveState uint8

const (
	running waveState = iota
	atBarrier
	queued // at a counter of the global wave sync
	halted
	ended
	faulted
)

// scalarState is a wave's state, but for its VGPRs.
type scalarState struct {
	s          [isa.ExecHi + 1]uint32
	unwritten  uint64 // of s0 to s63, in a run that watches for reads of them
	scc        bool
	mode       mode
	trapStatus uint32
	fn         *function
	pc         int // the next instruction, once the current one has been fetched
}

// A wave is the state of one wave. Semantics reach its registers only through
// the accessors in this file, which keep the Step.
type wave struct {
	Wave
	scalarState
	v      []vec // the VGPRs, and then any AGPRs
	scales scales
	state  waveState
	run    *run
	step   *Step // nil unless an Observer watches
	// spinsUntil is set when the wave is known to repeat itself for as long as
	// the run's count of changes keeps this value.
	spinsUntil int64
}

// temporaries hold the operands of one vector instruction.
type temporaries struct {
	src         [3]vec
	dst         vec
	src64       [3]vec64
	dst64       vec64
	dstHalves   [2]vec
	result      [4]vec // of a load
	converted   [32]vec
	element     [16]byte // of a format
	coordinates [4]vec   // of an image, widened from 16 bits

	matrixTemporaries

	indexed            op // the instruction as index mode changes it
	indexedInstruction kernel.Instruction
}

func bit[T uint32 | uint64](b bool) T {
	if b {
		return 1
	}
	return 0
}

// lanesOf yields the lanes of a mask in rising order.
func lanesOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)%isa.Lanes) {
			mask &= mask - 1
		}
	}
}

func (w *wave) noteRead(r isa.Reg, lanes uint64) {
	if w.step != nil {
		w.step.Reads = append(w.step.Reads, Access{Reg: r, Lanes: lanes})
	}
}

func (w *wave) noteWrite(r isa.Reg, lanes uint64) {
	if w.step != nil {
		w.step.Writes = append(w.step.Writes, Access{Reg: r, Lanes: lanes})
	}
}

// pair returns two scalar registers without recording a read.
func (w *wave) pair(r isa.Reg) uint64 { return uint64(w.s[r]) | uint64(w.s[r+1])<<32 }

func (w *wave) exec() uint64 {
	w.noteRead(isa.ExecLo, allLanes)
	w.noteRead(isa.ExecHi, allLanes)
	return w.pair(isa.ExecLo)
}

func (w *wave) readSCC() bool {
	w.noteRead(isa.SCC, allLanes)
	return w.scc
}

func (w *wave) setSCC(value bool) {
	w.noteWrite(isa.SCC, allLanes)
	w.scc = value
}

// sgpr reads any register that is not a VGPR.
func (w *wave) sgpr(r isa.Reg) uint32 {
	if int(r) < len(w.s) {
		if w.noteRead(r, allLanes); w.unwritten>>r&1 != 0 {
			w.readUnwritten(r)
		}
		return w.s[r]
	}
	switch r {
	case isa.VCCZ:
		return bit[uint32](w.sgpr64(isa.VCCLo) == 0)
	case isa.ExecZ:
		return bit[uint32](w.exec() == 0)
	case isa.SCC:
		return bit[uint32](w.readSCC())
	case isa.LDSDirect:
		return w.ldsDirect()
	case isa.SharedBase, isa.SharedLimit, isa.PrivateBase, isa.PrivateLimit:
		return uint32(w.sgpr64(r))
	case isa.ExitingWaveID: // no other wave's pixels overlap
		return 0
	}
	w.fail(Unsupported, noLane, "operand code %d is not a scalar register", r)
	return 0
}

func (w *wave) sgpr64(r isa.Reg) uint64 {
	switch {
	case r < isa.ExecHi:
		return uint64(w.sgpr(r)) | uint64(w.sgpr(r+1))<<32
	case r >= isa.SharedBase && r <= isa.PrivateLimit:
		return [...]uint64{sharedAperture, sharedAperture | math.MaxUint32, privateAperture, privateAperture | math.MaxUint32}[r-isa.SharedBase]
	}
	return uint64(w.sgpr(r))
}

func (w *wave) setSGPR(r isa.Reg, value uint32) {
	if int(r) < len(w.s) {
		w.noteWrite(r, allLanes)
		w.s[r] = value
		w.unwritten &^= 1 << r
	}
}

func (w *wave) setSGPR64(r isa.Reg, value uint64) {
	w.setSGPR(r, uint32(value))
	w.setSGPR(r+1, uint32(value>>32))
}

// descriptor reads the SGPRs from first into words.
func (w *wave) descriptor(first isa.Reg, words []uint32) {
	for i := range words {
		words[i] = w.sgpr(first + isa.Reg(i))
	}
}

// vgpr reads some lanes of a VGPR or an AGPR. One that does not exist reads as v0.
func (w *wave) vgpr(r isa.Reg, lanes uint64) *vec {
	if int(r-isa.V0) >= len(w.v) {
		r = isa.V0
	}
	w.noteRead(r, lanes)
	return &w.v[r-isa.V0]
}

// target returns a VGPR of which the caller will write the given lanes. Writes
// to one that does not exist vanish.
func (w *wave) target(r isa.Reg, lanes uint64) *vec {
	if int(r-isa.V0) >= len(w.v) {
		return &w.run.dst
	}
	w.noteWrite(r, lanes)
	return &w.v[r-isa.V0]
}

func (w *wave) setVGPR(r isa.Reg, lanes uint64, values *vec) {
	dst := w.target(r, lanes)
	if lanes == allLanes {
		*dst = *values
		return
	}
	for lane := range lanesOf(lanes) {
		dst[lane] = values[lane]
	}
}

// setResults writes the first count of a load's results to the VGPRs from first.
func (w *wave) setResults(first isa.Reg, count int, lanes uint64) {
	for i := range count {
		w.setVGPR(first+isa.Reg(i), lanes, &w.run.result[i])
	}
}

// A kind is the type in which an instruction takes an operand.
type kind uint8

const (
	none kind = iota
	b32
	f32
	f16 // in the low half
	bf16
	b64
	i64 // differs from b64 in how a literal widens
	f64
)

func (k kind) wide() bool { return k >= b64 }

// The operand codes of the inline constants.
const (
	inlineZero     = 128
	inlineLargest  = 192 // 64; the negative integers follow
	inlineSmallest = 208 // -16
	inlineHalf     = 240 // then -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi)
)

func inlineConstant(code isa.Reg, k kind) uint64 {
	switch {
	case code <= inlineLargest:
		return uint64(code - inlineZero)
	case code <= inlineSmallest && k.wide():
		return -uint64(code - inlineLargest)
	case code <= inlineSmallest:
		return uint64(-uint32(code - inlineLargest))
	}
	x := inlineFloats[min(int(code-inlineHalf), len(inlineFloats)-1)]
	switch {
	case k.wide():
		return math.Float64bits(x)
	case k == f16:
		return uint64(ieee.Half.Round(x, ieee.Nearest))
	case k == bf16:
		return uint64(ieee.BFloat.Round(x, ieee.ToZero))
	}
	return uint64(math.Float32bits(float32(x)))
}

// inlineFloats ends with 1/(2 pi), which the chip rounds down as a double.
var inlineFloats = [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3}

// scalar reads source n, which is not a VGPR.
func (w *wave) scalar(in *op, n int, k kind) uint64 {
	o := &in.Src[n]
	switch {
	case k == none || o.Kind == isa.NoOperand:
		return 0
	case o.Kind == isa.Inline:
		return inlineConstant(o.Reg, cmp.Or(in.constants[n], k))
	case o.Kind == isa.Register && k.wide():
		return w.sgpr64(o.Reg)
	case o.Kind == isa.Register:
		return uint64(w.sgpr(o.Reg))
	case k == f64:
		return uint64(in.Literal) << 32
	case k == i64:
		return uint64(int32(in.Literal))
	}
	return uint64(in.Literal)
}

func (w *wave) setScalar(r isa.Reg, k kind, value uint64) {
	if k.wide() {
		w.setSGPR64(r, value)
	} else {
		w.setSGPR(r, uint32(value))
	}
}

func isVector(o *isa.Operand) bool { return o.Kind == isa.Register && o.Reg.IsVector() }

// signMasks returns the bits that abs clears and that neg then flips.
func signMasks[T uint32 | uint64](o *isa.Operand, sign T) (cleared, flipped T) {
	return sign * bit[T](o.Abs), sign * bit[T](o.Neg)
}

// source reads the 32-bit source n of a vector instruction, with abs and neg.
// The caller must not write to the result.
func (w *wave) source(in *op, n int, lanes uint64) *vec {
	if in.reshapes {
		return w.reshapedSource(in, n, lanes)
	}
	o, tmp := &in.Src[n], &w.run.src[n]
	cleared, flipped := signMasks(o, in.signs[n])
	if !isVector(o) {
		broadcast(tmp, uint32(w.scalar(in, n, b32))&^cleared^flipped)
		return tmp
	}
	v := w.vgpr(o.Reg, lanes)
	if cleared|flipped == 0 {
		return v
	}
	fill(tmp, func(i int) uint32 { return v[i]&^cleared ^ flipped })
	return tmp
}

// source64 is source for an instruction with any 64-bit operand. It widens a
// 32-bit source with zeros.
func (w *wave) source64(in *op, n int, k kind, lanes uint64) *vec64 {
	o, tmp := &in.Src[n], &w.run.src64[n]
	cleared, flipped := signMasks[uint64](o, signBit64)
	switch {
	case k == none:
	case !k.wide():
		v := w.source(in, n, lanes)
		fill(tmp, func(i int) uint64 { return uint64(v[i]) })
	case isVector(o):
		lo, hi := w.shuffled(in, n, 0, lanes), w.shuffled(in, n, 1, lanes)
		fill(tmp, func(i int) uint64 { return (uint64(lo[i])|uint64(hi[i])<<32)&^cleared ^ flipped })
	default:
		broadcast(tmp, w.scalar(in, n, k)&^cleared^flipped)
	}
	return tmp
}

// fill sets each lane. The compiler inlines it with its function, so that a
// one-line definition runs as a plain loop.
func fill[T uint32 | uint64](d *[isa.Lanes]T, lane func(i int) T) {
	for i := range d {
		d[i] = lane(i)
	}
}

func broadcast[T uint32 | uint64](d *[isa.Lanes]T, x T) {
	for i := 0; i < isa.Lanes; i += 4 {
		d[i], d[i+1], d[i+2], d[i+3] = x, x, x, x
	}
}
