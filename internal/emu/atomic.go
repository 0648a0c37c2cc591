package emu

import "github.com/gcnca/gcnca/isa"

// An update gives an atomic's new value from the old one and up to two operands,
// all of size bytes.
type update func(old, a, b uint64, size int) uint64

func asSigned(x uint64, size int) int64 { return int64(signExtend(x, size)) }

func asFloat(x uint64, size int) float64 {
	if size == 4 {
		return float64(single(uint32(x)))
	}
	return double(x)
}

// updates returns the atomics under their names in buffer and image opcodes.
// The compare-and-swaps store a if memory equals b.
func updates() map[string]update {
	var m mode
	extreme := func(sign int64) update {
		return func(old, a, _ uint64, size int) uint64 {
			if size == 4 {
				return uint64(m.extreme(int64(rank(uint32(a)))*sign > int64(rank(uint32(old)))*sign, uint32(a), uint32(old)))
			}
			return m.extreme64(rank64(a) > rank64(old) == (sign > 0), a, old)
		}
	}
	return map[string]update{
		"swap":     func(_, a, _ uint64, _ int) uint64 { return a },
		"add":      func(old, a, _ uint64, _ int) uint64 { return old + a },
		"sub":      func(old, a, _ uint64, _ int) uint64 { return old - a },
		"rsub":     func(old, a, _ uint64, _ int) uint64 { return a - old },
		"and":      func(old, a, _ uint64, _ int) uint64 { return old & a },
		"or":       func(old, a, _ uint64, _ int) uint64 { return old | a },
		"xor":      func(old, a, _ uint64, _ int) uint64 { return old ^ a },
		"umin":     func(old, a, _ uint64, _ int) uint64 { return min(old, a) },
		"umax":     func(old, a, _ uint64, _ int) uint64 { return max(old, a) },
		"smin":     func(old, a, _ uint64, size int) uint64 { return uint64(min(asSigned(old, size), asSigned(a, size))) },
		"smax":     func(old, a, _ uint64, size int) uint64 { return uint64(max(asSigned(old, size), asSigned(a, size))) },
		"inc":      func(old, a, _ uint64, _ int) uint64 { return pick(old >= a, 0, old+1) },
		"dec":      func(old, a, _ uint64, _ int) uint64 { return pick(old == 0 || old > a, a, old-1) },
		"fmin":     extreme(-1),
		"fmax":     extreme(1),
		"cmpswap":  func(old, a, b uint64, _ int) uint64 { return pick(old == b, a, old) },
		"fcmpswap": func(old, a, b uint64, size int) uint64 { return pick(asFloat(old, size) == asFloat(b, size), a, old) },
	}
}

// integerUpdates are those of updates that every kind of memory has.
func integerUpdates() map[string]update {
	return without(updates(), "rsub", "fmin", "fmax", "fcmpswap")
}

func without(all map[string]update, names ...string) map[string]update {
	for _, name := range names {
		delete(all, name)
	}
	return all
}

// addAtomics adds each update in both sizes.
func addAtomics(t table, stem string, all map[string]update, atomic func(f update, operands, size int) handler) {
	for name, f := range all {
		t[stem+"_atomic_"+name] = atomic(f, operandsOf(name), 4)
		t[stem+"_atomic_"+name+"_x2"] = atomic(f, operandsOf(name), 8)
	}
}

// operandsOf returns how many operands the named update takes.
func operandsOf(name string) int { return pick(name == "cmpswap" || name == "fcmpswap", 2, 1) }

func dwordsIn(size int) int { return (size + 3) / 4 }

// data reads an integer of size bytes for each lane from the VGPRs at first,
// into the temporary for operand n.
func (w *wave) data(n int, first isa.Reg, size int, exec uint64, late bool) *vec64 {
	lo, hi := w.vgpr(first, exec), &noSource
	if size == 8 {
		hi = w.vgpr(first+1, exec)
	}
	if late {
		w.readLate(dwordsIn(size))
	}
	values := &w.run.src64[n]
	fill(values, func(i int) uint64 { return uint64(lo[i]) | uint64(hi[i])<<32 })
	return values
}

// setResult puts a lane's integer of size bytes among a load's results, as element n.
func (w *wave) setResult(n, lane, size int, value uint64) {
	if size == 8 {
		w.run.result[2*n][lane], w.run.result[2*n+1][lane] = uint32(value), uint32(value>>32)
	} else {
		w.run.result[n][lane] = uint32(value)
	}
}

// updateMemory returns the old value.
func (w *wave) updateMemory(lane int, address uint64, size int, f update, a, b uint64) uint64 {
	old := w.load(lane, address, size)
	if value := f(old, a, b, size); value != old {
		w.store(lane, address, size, value)
	}
	return old
}

// vectorAtomic has apply update memory for each lane in turn, and give the old value.
func (w *wave) vectorAtomic(in *op, exec uint64, operands, size int, apply func(lane int, a, b uint64) uint64) {
	late := w.run.rules.storesReadLate
	a := w.data(0, in.Src[1].Reg, size, exec, late)
	b := a
	if operands == 2 {
		b = w.data(1, in.Src[1].Reg+isa.Reg(dwordsIn(size)), size, exec, late)
	}
	for lane := range lanesOf(exec) {
		w.setResult(0, lane, size, apply(lane, a[lane], b[lane]))
	}
	if in.Has(isa.GLC) {
		w.setResults(in.Dst.Reg, dwordsIn(size), exec)
		if in.Space() == isa.SpaceImage && in.Has(isa.TFE) {
			w.setStatus(in, dwordsIn(size), exec)
		}
	}
	w.issueVector(in, true)
}
