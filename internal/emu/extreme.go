package emu

// The least, the greatest and the median of floats.

// rank orders floats that are not NaN by their bits, with -0 below +0.
func rank(x uint32) int32 { return int32(x ^ uint32(int32(x)>>31)>>1) }

func (m *mode) minimum(a, b uint32) uint32 { return m.extreme(rank(a) < rank(b), a, b) }
func (m *mode) maximum(a, b uint32) uint32 { return m.extreme(rank(a) > rank(b), a, b) }

func (m *mode) extreme(first bool, a, b uint32) uint32 {
	switch {
	case !isNaN(a) && !isNaN(b):
		return pick(first, a, b)
	case m.has(modeIEEE) && isNaN(a) && a&quietBit == 0:
		return a | quietBit
	case m.has(modeIEEE) && isNaN(b) && b&quietBit == 0:
		return b | quietBit
	}
	return pick(isNaN(a), b, a)
}

func rank64(x uint64) int64 { return int64(x ^ uint64(int64(x)>>63)>>1) }

func (m *mode) extreme64(first bool, a, b uint64) uint64 {
	switch {
	case !isNaN64(a) && !isNaN64(b):
		return pick(first, a, b)
	case m.has(modeIEEE) && isNaN64(a) && a&quietBit64 == 0:
		return a | quietBit64
	case m.has(modeIEEE) && isNaN64(b) && b&quietBit64 == 0:
		return b | quietBit64
	}
	return pick(isNaN64(a), b, a)
}

// extreme16 returns the lesser or the greater half. It obeys the denormal mode
// only if told to.
func (m *mode) extreme16(largest, flushes bool, a, b uint32) uint32 {
	flushes = flushes && m.floorIn64|m.floorOut64 != 0
	a, b = flush16(a, flushes), flush16(b, flushes)
	switch {
	case !isNaN16(a) && !isNaN16(b):
		return pick(rank(a<<16) > rank(b<<16) == largest, a, b)
	case m.has(modeIEEE) && isNaN16(a) && a&quietBit16 == 0:
		return a | quietBit16
	case m.has(modeIEEE) && isNaN16(b) && b&quietBit16 == 0:
		return b | quietBit16
	}
	return pick(isNaN16(a), b, a)
}

func halfExtreme(largest, flushes bool) halfOp {
	return halfBits(2, func(m *mode, a, b, _ uint32) uint32 { return m.extreme16(largest, flushes, a, b) })
}

func extremeLoop(largest bool) wholeFunc {
	return func(m *mode, d, a, b, _ *vec) {
		for i := range d {
			x, y := a[i], b[i]
			if first := rank(x) > rank(y) == largest; isNaN(x) || isNaN(y) {
				y = m.extreme(first, x, y)
			} else if first {
				y = x
			}
			d[i] = y
		}
	}
}

func (m *mode) median(a, b, c uint32) uint32 {
	if isNaN(a) || isNaN(b) || isNaN(c) {
		return m.minimum(m.minimum(a, b), c)
	}
	return m.maximum(m.minimum(a, b), m.minimum(m.maximum(a, b), c))
}

// extremes return one of their inputs as it is, denormal or not.
func extremes() table { return extremesThat(false) }

// flushingExtremes obey the denormal modes.
func flushingExtremes() table {
	t := extremesThat(true)
	t["v_min_f16"], t["v_max_f16"] = halfExtreme(false, true).zeroing(), halfExtreme(true, true).zeroing()
	return t
}

// extremesThat flushes results, if at all. That keeps the order, so inputs need no flush.
func extremesThat(flushes bool) table {
	singles := func(sources int, f wholeFunc) handler {
		if !flushes {
			return vector(f32, sources, f)
		}
		return vector(f32, sources, func(m *mode, d, a, b, c *vec) {
			f(m, d, a, b, c)
			fill(d, func(i int) uint32 { return flush(d[i], m.floorIn|m.floorOut) })
		})
	}
	ofThree := func(f func(m *mode, a, b, c uint32) uint32) handler {
		return singles(3, func(m *mode, d, a, b, c *vec) { fill(d, func(i int) uint32 { return f(m, a[i], b[i], c[i]) }) })
	}
	doubles := func(largest bool) handler {
		return perLane64(doubleShape(2), func(m *mode, a, b, _ uint64) uint64 {
			return flush64(m.extreme64(rank64(a) > rank64(b) == largest, a, b), (m.floorIn64|m.floorOut64)*bit[uint64](flushes))
		})
	}
	return table{
		"v_min_f32":  singles(2, extremeLoop(false)),
		"v_max_f32":  singles(2, extremeLoop(true)),
		"v_min3_f32": ofThree(func(m *mode, a, b, c uint32) uint32 { return m.minimum(m.minimum(a, b), c) }),
		"v_max3_f32": ofThree(func(m *mode, a, b, c uint32) uint32 { return m.maximum(m.maximum(a, b), c) }),
		"v_med3_f32": ofThree((*mode).median),
		"v_min_f64":  doubles(false),
		"v_max_f64":  doubles(true),
	}
}
