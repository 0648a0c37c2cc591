package randcl

import "fmt"

// digest uses every variable of data, so that no work is dead.
const digest = "a ^ b ^ as_uint(x + y)"

// A counter is an integer that follows from constants and ids.
type counter struct {
	name    string
	uniform bool // the same in the whole group
}

// A scope is what holds at a place in a function.
type scope struct {
	counters []counter
	together bool // the whole group comes here, or none of it
	runs     int  // the most times that a work-item does
	depth    int
}

// counter returns a counter in scope, or a constant if none will do.
func (g *generator) counter(s scope, uniform bool) string {
	var names []string
	for _, c := range s.counters {
		if c.uniform || !uniform {
			names = append(names, c.name)
		}
	}
	if len(names) == 0 {
		return fmt.Sprintf("%du", g.IntN(8))
	}
	return pick(g, append(names, names[len(names)-1])...)
}

// term returns a value that may decide a path or an address.
func (g *generator) term(s scope, uniform bool) string {
	switch {
	case g.mode == Data && g.oneIn(3) && (uniform || g.oneIn(3)):
		return fmt.Sprintf("(in[%s & 1023] >> 24)", g.counter(s, true))
	case g.mode == Data && !uniform && g.oneIn(3):
		return pick(g, "(a >> 24)", "(b & 255)")
	case uniform || len(s.counters) > 0 && g.oneIn(2):
		return g.counter(s, uniform)
	}
	return "l"
}

// index returns an expression of terms, not yet reduced to any range.
func (g *generator) index(s scope) string {
	first, step := g.term(s, false), g.counter(s, false)
	stride := pick(g, 1, 1, 1, 2, 3, 4, 8, 16, 17, 32, 33, 64)
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("(%s / %d + %s)", first, pick(g, 2, 3, 4, 7, 16, 64), step)
	case 1:
		return fmt.Sprintf("(%s %% %d * %d + %s)", first, pick(g, 3, 4, 5, 16, 24), stride, step)
	case 2:
		return fmt.Sprintf("(%s ^ %s)", first, step)
	case 3:
		return fmt.Sprintf("(l * (%s + 1))", step)
	case 4:
		return fmt.Sprintf("(l << (%s & 7))", step)
	case 5, 6:
		return fmt.Sprintf("(%s * %d + l)", step, pick(g, 1, 16, 64, g.items))
	}
	return fmt.Sprintf("(%s * %d + %s)", first, stride, step)
}

func (g *generator) condition(s scope, uniform bool) string {
	if g.oneIn(6) {
		return fmt.Sprintf("(%s) %s (%s)", g.comparison(s, uniform), pick(g, "&&", "||"), g.comparison(s, uniform))
	}
	return g.comparison(s, uniform)
}

func (g *generator) comparison(s scope, uniform bool) string {
	term := g.term(s, uniform)
	switch choice := g.IntN(8); {
	case choice == 0:
		modulus := pick(g, 2, 3, 5, 7)
		return fmt.Sprintf("%s %% %d %s %d", term, modulus, pick(g, "==", "!="), g.IntN(modulus))
	case choice == 1:
		return fmt.Sprintf("(%s & %d) %s 0", term, pick(g, 1, 3, 4, 7, 15, 63, 64), pick(g, "==", "!="))
	case choice == 2:
		return fmt.Sprintf("%s %s %s * %d", g.term(s, uniform), pick(g, "<", ">="), g.counter(s, uniform), pick(g, 1, 2, 8, 32))
	case term != "l":
		return fmt.Sprintf("%s %s %d", term, pick(g, "<", ">", "==", "!="), g.between(1, 9))
	case choice == 3:
		return fmt.Sprintf("l / 64 %s %d", pick(g, "==", "!="), g.IntN((g.items+63)/64))
	case choice == 4:
		return fmt.Sprintf("l == %d", pick(g, 0, 0, g.items-1))
	}
	return fmt.Sprintf("l %s %d", pick(g, "<", "<", ">="), pick(g, 16, 32, 64, g.items/2, g.between(1, g.items-1)))
}

// arithmetic returns a statement on the data that no compiler turns into a branch.
func (g *generator) arithmetic(s scope) string {
	u, v, p, q := "a", "b", "x", "y"
	if g.oneIn(2) {
		u, v, p, q = v, u, q, p
	}
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("%s = %[1]s * %du + %s;", u, g.Uint32()|1, v)
	case 1:
		return fmt.Sprintf("%s ^= %s %s %d;", u, v, pick(g, ">>", "<<"), g.between(1, 20))
	case 2:
		return fmt.Sprintf("%s += %s %s %du;", u, v, pick(g, "/", "%"), pick(g, 3, 7, 10, 100, 641))
	case 3:
		return fmt.Sprintf("%s += %s ^ %s;", u, v, g.counter(s, false))
	case 4:
		return fmt.Sprintf("%s += (%s & 0xffff) * (%[1]s >> 20);", u, v)
	case 5:
		return fmt.Sprintf("%s += (float)(%s & 1023);", p, u)
	case 6:
		return fmt.Sprintf("%s = %s(%[1]s * %[1]s + 1.0f) + %[3]s;", p, pick(g, "native_sqrt", "native_rsqrt", "native_log2"), q)
	case 7:
		return fmt.Sprintf("%s ^= as_uint(%s);", u, p)
	case 8:
		return fmt.Sprintf("%s = (%[1]s + %s) * (%[2]s - 0.%df) * 0.001f;", p, q, g.between(1, 99))
	}
	return fmt.Sprintf("%s = %[1]s * 0.%df + %s;", p, g.between(1, 99), q)
}
