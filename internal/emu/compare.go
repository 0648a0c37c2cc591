package emu

import "github.com/gcnca/gcnca/isa"

// A test returns the lanes in which the first two sources pass it.
type test func(w *wave, in *op, exec uint64) uint64

func vectorCompares() table {
	t := table{}
	define := func(name string, passes test, signalling bool) {
		t["v_cmp_"+name], t["v_cmpx_"+name] = comparing(passes, false), comparing(passes, true)
		if signalling { // these differ only in the exceptions that they raise
			t["v_cmps_"+name], t["v_cmpsx_"+name] = t["v_cmp_"+name], t["v_cmpx_"+name]
		}
	}
	// A name's place in its list is its relation.
	for r, name := range []string{"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"} {
		define(name+"_f16", relation(r).ofHalves, false)
		define(name+"_f32", relation(r).ofSingles, true)
		define(name+"_f64", relation(r).ofDoubles, true)
	}
	for r, name := range []string{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"} {
		define(name+"_u16", relation(r).ofShorts(0), false)
		define(name+"_i16", relation(r).ofShorts(signBit16), false)
		define(name+"_u32", relation(r).ofIntegers(0), false)
		define(name+"_i32", relation(r).ofIntegers(signBit), false)
		define(name+"_u64", relation(r).ofLongs(b64, 0), false)
		define(name+"_i64", relation(r).ofLongs(i64, signBit64), false)
	}
	define("class_f16", inClass(f16, signBit16, infinity16, smallestNormal16), false)
	define("class_f32", inClass(f32, signBit, infinity, smallestNormal), false)
	define("class_f64", inClass(f64, signBit64, infinity64, smallestNormal64), false)
	return t
}

func comparing(passes test, setsExec bool) handler {
	return func(w *wave, in *op) {
		exec := w.lanes(in)
		mask := passes(w, in, exec) & exec
		w.setSGPR64(in.SDst.Reg, mask)
		if setsExec {
			w.setSGPR64(isa.ExecLo, mask)
		}
	}
}

// lanes returns the lanes in which the relation holds, given those in which
// a <= b and those in which a >= b.
func (r relation) lanes(atMost, atLeast uint64) (mask uint64) {
	for i, lanes := range [...]uint64{atMost &^ atLeast, atMost & atLeast, atLeast &^ atMost, ^(atMost | atLeast)} {
		mask |= lanes * uint64(r>>i&1)
	}
	return mask
}

// order compares the values of each lane. It is inlined as fill is.
func order[T uint32 | uint64 | float32 | float64](values func(i int) (a, b T)) (atMost, atLeast uint64) {
	for i := isa.Lanes - 1; i >= 0; i-- {
		a, b := values(i)
		atMost, atLeast = 2*atMost+bit[uint64](a <= b), 2*atLeast+bit[uint64](a >= b)
	}
	return atMost, atLeast
}

func (r relation) ofHalves(w *wave, in *op, exec uint64) uint64 {
	a, b := w.source(in, 0, exec), w.source(in, 1, exec)
	return r.lanes(order(func(i int) (float64, float64) { return w.mode.in16(a[i]), w.mode.in16(b[i]) }))
}

func (r relation) ofShorts(flip uint32) test {
	return func(w *wave, in *op, exec uint64) uint64 {
		a, b := w.source(in, 0, exec), w.source(in, 1, exec)
		return r.lanes(order(func(i int) (uint32, uint32) { return a[i]&0xffff ^ flip, b[i]&0xffff ^ flip }))
	}
}

func (r relation) ofSingles(w *wave, in *op, exec uint64) uint64 {
	a, b, floor := w.source(in, 0, exec), w.source(in, 1, exec), w.mode.floorIn
	return r.lanes(order(func(i int) (float32, float32) { return single(flush(a[i], floor)), single(flush(b[i], floor)) }))
}

func (r relation) ofDoubles(w *wave, in *op, exec uint64) uint64 {
	a, b := w.source64(in, 0, f64, exec), w.source64(in, 1, f64, exec)
	return r.lanes(order(func(i int) (float64, float64) { return w.mode.in64(a[i]), w.mode.in64(b[i]) }))
}

// ofIntegers compares signed values if flip is the sign bit.
func (r relation) ofIntegers(flip uint32) test {
	return func(w *wave, in *op, exec uint64) uint64 {
		a, b := w.source(in, 0, exec), w.source(in, 1, exec)
		return r.lanes(order(func(i int) (uint32, uint32) { return a[i] ^ flip, b[i] ^ flip }))
	}
}

func (r relation) ofLongs(k kind, flip uint64) test {
	return func(w *wave, in *op, exec uint64) uint64 {
		a, b := w.source64(in, 0, k, exec), w.source64(in, 1, k, exec)
		return r.lanes(order(func(i int) (uint64, uint64) { return a[i] ^ flip, b[i] ^ flip }))
	}
}

// inClass tests a float against a mask of classes: signalling NaN, quiet NaN,
// then from negative infinity through the two zeros up to positive infinity.
func inClass(k kind, sign, infinite, normal uint64) test {
	return func(w *wave, in *op, exec uint64) (mask uint64) {
		a, classes := w.source64(in, 0, k, exec), w.source(in, 1, exec)
		for i, x := range a {
			size := x & (sign - 1)
			rank := bit[uint64](size > 0) + bit[uint64](size >= normal) + bit[uint64](size == infinite)
			class := 6 + rank
			if size > infinite {
				class = bit[uint64](x&(normal/2) != 0)
			} else if x&sign != 0 {
				class = 5 - rank
			}
			mask |= uint64(classes[i]>>class&1) << i
		}
		return mask
	}
}
