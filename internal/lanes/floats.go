package lanes

import (
	"math"
	"slices"
	"sync"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A loop may count in floats. The graph follows the sums, products, conversions and
// compares of such counters, and the reciprocal by which a limit is divided, where
// no denormal or NaN takes part.

// roughReciprocal may be wrong in its last bit, and only some code corrects that.
var roughReciprocal = rule{op: opReciprocal, flags: signed}

var counterRules = sync.OnceValue(func() map[isa.Op]rule {
	table := map[isa.Op]rule{}
	for name, r := range map[string]rule{
		"v_add_f32": {op: opFloatAdd}, "v_sub_f32": {op: opFloatAdd, flags: notSecond}, "v_subrev_f32": {op: opFloatAdd, flags: notFirst},
		"v_mul_f32": {op: opFloatMul}, "v_rcp_iflag_f32": {op: opReciprocal}, "v_rcp_f32": roughReciprocal,
		"v_cvt_f32_u32": {op: opToFloat}, "v_cvt_f32_i32": {op: opToFloat, flags: signed},
		"v_cvt_u32_f32": {op: opFromFloat}, "v_cvt_i32_f32": {op: opFromFloat, flags: signed},
	} {
		table[isa.MustOp(name)] = r
	}
	return table
})

func roundsToNearest(k *kernel.Kernel) bool {
	return k.Entry().FloatMode&roundingBits == 0 && !slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return in.Op.Has(isa.SetsHWReg) })
}

// onlySigns reports whether an instruction would be plain without abs and neg.
func onlySigns(in isa.Inst) bool {
	for i := range in.Src {
		in.Src[i].Abs, in.Src[i].Neg = false, false
	}
	return in.Plain()
}

// floatSource returns a source with its modifiers, and negated if asked.
func (b *builder) floatSource(in *isa.Inst, i int, negate bool) ref {
	const signBit = 1 << 31
	x := b.source(in, i, 0)
	if in.Src[i].Abs {
		x = b.with(opAnd, x, signBit-1)
	}
	if in.Src[i].Neg != negate {
		x = b.with(opAdd, x, signBit)
	}
	return x
}

// floatResult returns a node for an operation that a counter may take, or else the opaque one.
func (b *builder) floatResult(in *isa.Inst, opaque ref) ref {
	if !b.launch.countsFloats || opaque == unknown {
		return opaque
	}
	r, ok := counterRules()[in.Op]
	if !ok || !onlySigns(*in) {
		return opaque
	}
	x, y := b.floatSource(in, 0, r.has(notFirst)), b.floatSource(in, 1, r.has(notSecond))
	return b.add(node{op: r.op, flag: r.has(signed), uniform: b.nodes[opaque].uniform, a: x, b: y})
}

// floatTest is floatResult for a compare.
func (b *builder) floatTest(in *isa.Inst, c isa.Compare, opaque ref) ref {
	if opaque != unknown && c.Type == isa.F64 && !c.Class && in.Plain() {
		return b.add(node{op: opCompareFloat, condition: c.Condition, flag: true, uniform: b.nodes[opaque].uniform, a: b.wideSource(in, 0), b: b.wideSource(in, 1)})
	}
	if !b.launch.countsFloats || opaque == unknown || c.Type != isa.F32 || c.Class || !onlySigns(*in) {
		return opaque
	}
	x, y := b.floatSource(in, 0, false), b.floatSource(in, 1, false)
	return b.add(node{op: opCompareFloat, condition: c.Condition & anyOutcome, uniform: b.nodes[opaque].uniform, a: x, b: y})
}

// eachFloat calls f with the operands of each lane that matters, and reports whether it had them all and took them all.
func (e *evaluator) eachFloat(n *node, f func(lane int, x, y uint32) bool) (lanes int, ok bool) {
	a, b := e.word(n.a), e.word(n.b)
	if lanes = isa.Lanes; a.pattern == flat && b.pattern == flat {
		lanes = 1
	}
	ok = a.exact() && b.exact()
	for l := 0; ok && l < lanes; l++ {
		ok = f(l, e.lane(a, l), e.lane(b, l))
	}
	return lanes, ok
}

func (e *evaluator) float(n *node) value {
	var results pattern
	lanes, ok := e.eachFloat(n, func(l int, x, y uint32) (ok bool) {
		results[l], ok = applyFloat(n.op, n.flag, x, y)
		return ok
	})
	// Only a sample, which proves nothing, takes a reciprocal for exact.
	alike, ok := e.operandsAlike(n), ok && (n.op != opReciprocal || !n.flag || e.launch.group != nil)
	switch {
	case ok && lanes == 1:
		return withShapeAssumption(exactly(results[0]), alike.assumed)
	case ok:
		return withShapeAssumption(e.intern(&results), alike.assumed)
	case alike.uniform:
		return value{bits: allBits, assumed: alike.assumed}
	}
	return varying(allBits)
}

func (e *evaluator) operandsAlike(n *node) laneSet {
	a, b := e.word(n.a), e.word(n.b)
	return lanesUnknown(a.uniform() && b.uniform()).assuming((a.assumed | b.assumed) & AssumedShape)
}

func applyFloat(op operation, isSigned bool, x, y uint32) (result uint32, ok bool) {
	a, b := math.Float32frombits(x), math.Float32frombits(y)
	var r float32
	switch {
	case op == opToFloat && isSigned:
		return math.Float32bits(float32(int32(x))), true
	case op == opToFloat:
		return math.Float32bits(float32(x)), true
	case op == opFromFloat:
		return toInteger(float64(a), isSigned), isOrdinary(a)
	case op == opReciprocal:
		r = 1 / a
	case op == opFloatAdd:
		r = a + b
	default:
		r = a * b
	}
	return math.Float32bits(r), isOrdinary(a) && isOrdinary(b) && isOrdinary(r)
}

// toInteger truncates a number, and saturates it.
func toInteger(x float64, isSigned bool) uint32 {
	if isSigned {
		return uint32(int32(min(max(x, math.MinInt32), math.MaxInt32)))
	}
	return uint32(min(max(x, 0), math.MaxUint32))
}

// compareDoubles decides a test of two constants, as of an argument against zero.
func (e *evaluator) compareDoubles(n *node) laneSet {
	var numbers [2]float64
	known, alike := true, lanesUnknown(true)
	for i, r := range [...]ref{n.a, n.b} {
		lo, hi := e.word(e.nodes[r].a), e.word(e.nodes[r].b)
		numbers[i] = math.Float64frombits(uint64(hi.offset)<<32 | uint64(lo.offset))
		known = known && lo.constant() && hi.constant() && (numbers[i] == 0 || math.Abs(numbers[i]) >= 0x1p-1022)
		own := e.operandsAlike(&e.nodes[r])
		alike = lanesUnknown(alike.uniform && own.uniform).assuming(alike.assumed | own.assumed)
	}
	switch {
	case !known:
		return alike
	case n.condition&outcomeOf(numbers[0], numbers[1]) != 0:
		return lanesExactly(everyLane).assuming(alike.assumed)
	}
	return lanesExactly(0).assuming(alike.assumed)
}

func (e *evaluator) compareFloats(n *node) laneSet {
	if n.flag {
		return e.compareDoubles(n)
	}
	var holds uint64
	lanes, ok := e.eachFloat(n, func(l int, x, y uint32) bool {
		a, b := math.Float32frombits(x), math.Float32frombits(y)
		if n.condition&outcomeOf(float64(a), float64(b)) != 0 {
			holds |= 1 << l
		}
		return isOrdinary(a) && isOrdinary(b)
	})
	if lanes == 1 {
		holds = -holds
	}
	if ok {
		return lanesExactly(holds).assuming(e.operandsAlike(n).assumed)
	}
	return e.operandsAlike(n)
}

// floatCounter returns the first value and the step of a word that is a loop's phi, or that phi after its step.
func (e *evaluator) floatCounter(l *loopShape, r ref) (start, step value, ok bool) {
	r = e.chosen(r)
	n, phi := e.nodes[r], r
	if n.op == opFloatAdd {
		if phi = e.chosen(n.a); !e.isPhiOf(l, phi) || e.word(phi).exact() {
			phi = e.chosen(n.b)
		}
	}
	if !e.isPhiOf(l, phi) {
		return start, step, false
	}
	next := e.chosen(e.nodes[phi].b)
	sum := e.nodes[next]
	if e.chosen(sum.b) == phi {
		sum.a, sum.b = sum.b, sum.a
	}
	if sum.op != opFloatAdd || e.chosen(sum.a) != phi || r != phi && r != next {
		return start, step, false
	}
	if start, step = e.word(e.nodes[phi].a), e.word(sum.b); r == next {
		start = e.float(&node{op: opFloatAdd, a: e.nodes[phi].a, b: sum.b})
	}
	return start, step, start.exact() && step.exact()
}

// chosen looks through the selects that take one side in every lane, with nothing assumed.
func (e *evaluator) chosen(r ref) ref {
	for e.nodes[r].op == opSelect {
		switch lanes := e.lanesOf(e.nodes[r].mask()); {
		case lanes.assumed == 0 && lanes.surely == everyLane:
			r = e.nodes[r].a
		case lanes.assumed == 0 && lanes.never():
			r = e.nodes[r].b
		default:
			return r
		}
	}
	return r
}

// solveFloats is solveCompare for floats, given the condition that is waited for.
func (e *evaluator) solveFloats(l *loopShape, n node, c isa.Condition, lanes uint64, out *laneTrips) bool {
	if e.word(n.a).exact() {
		n.a, n.b, c = n.b, n.a, mirrored(c)
	}
	limit := e.word(n.b)
	start, step, ok := e.floatCounter(l, n.a)
	if !ok || !limit.exact() {
		return false
	}
	out.assumed = start.assumed | step.assumed | limit.assumed
	alike := start.pattern|step.pattern|limit.pattern == flat
	for lane := 0; ok && lane < isa.Lanes; lane++ {
		at := func(v value) float32 { return math.Float32frombits(e.lane(v, lane)) }
		if alike && lane > 0 {
			out.trip[lane] = out.trip[0]
		} else if alike || lanes>>lane&1 != 0 {
			out.trip[lane], ok = firstFloatTrip(c, at(start), at(step), at(limit))
		}
	}
	return ok
}

// firstFloatTrip returns how often a step must be added, with rounding, before a sum stands
// in a condition to limit. Between two powers of two, each sum but the first moves by the same
// amount, so it leaps there. It fails where a number is not ordinary.
func firstFloatTrip(c isa.Condition, x, step, limit float32) (trip uint64, ok bool) {
	const mantissaBits = 23
	binade := func(x float32) uint32 { return math.Float32bits(x) >> mantissaBits }
	for within := 0; isOrdinary(x) && isOrdinary(step) && isOrdinary(limit); trip++ {
		next := x + step
		switch {
		case c&outcomeOf(float64(x), float64(limit)) != 0:
			return trip, true
		case next == x:
			return never, true
		case binade(next) != binade(x):
			within, x = 0, next
			continue
		}
		if within++; within > 2 && x != limit {
			move := float64(next) - float64(x)
			edge := float64(math.Float32frombits(binade(x) << mantissaBits))
			if (move > 0) == (x > 0) {
				edge *= 2
			}
			room := (edge - float64(next)) / move
			if toLimit := (float64(limit) - float64(x)) / move; toLimit > 0 {
				room = min(room, toLimit-1)
			}
			leap := max(math.Floor(room)-1, 0)
			next, trip = float32(float64(next)+leap*move), trip+uint64(leap)
		}
		x = next
	}
	return 0, false
}
