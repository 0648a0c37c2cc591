package isa

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord is more than any name has; nothing is suggested for a longer word.
const longestWord = 48

func (p *parser) unknownMnemonic(name string, at span) {
	stem, suffix := cutForm(strings.ToLower(name))
	// Loaders try prose too, which is not worth a search.
	likely := (strings.Contains(stem, "_") || stem == "exp") && len(stem) <= longestWord
	switch {
	case name == "":
		p.expected("a mnemonic")
	case likely && p.blameMnemonic(stem, suffix):
	case !likely && len(stem) < len("snop"):
		p.fail(at, "unknown mnemonic "+p.quote(at))
	default:
		best := p.gen.nearestMnemonic(stem)
		if op := p.gen.find(best); op.Encoding().IsVALU() {
			best += suffix
		}
		p.failSuggesting(at, "unknown mnemonic "+p.quote(at), best)
	}
}

func (p *parser) unknownModifier(word string, at span) {
	_, isRegister := p.gen.registerNamed(word)
	if word == "" || !isLetter(word[0]) || isRegister || p.at(at.to) == '[' {
		p.expected("the end of " + p.row.name + "'s operands")
		return
	}
	var known []string
	for _, f := range p.gen.format(p.row.enc).flags {
		known = append(known, f.name)
	}
	switch r := p.row; {
	case r.class == ClassMatrix:
		options := p.gen.matrixOptions(r)
		known = options[:]
	case r.hasSyntax(takesScope):
	case !r.takesFlags():
		known = nil
	case r.has(TwoAddress):
		known = append(known, "offset0:", "offset1:")
	case r.enc == DS, r.enc == MUBUF, r.enc.facts().space.IsFlat():
		known = append(known, "offset:")
	case r.enc == MTBUF:
		known = append(known, "offset:", "format:")
	case r.enc == MIMG:
		known = append(known, "dmask:")
	case r.enc.facts().modifiers:
		known = append(known, "clamp", "mul:", "div:")
		known = append(known, p.laterVectorModifiers()...)
	}
	p.failSuggesting(at, p.quote(at)+" is not a modifier of "+p.row.name, nearest(word, known))
}

// nearest returns the first of the candidates that are closest to word, or ""
// if more than about a third of it would have to change.
func nearest(word string, candidates []string) string {
	if len(word) > longestWord {
		return ""
	}
	word = strings.ToLower(word)
	best, bestDistance := "", max(1, (len(word)+1)/3)+1
	for _, c := range candidates {
		if gap := len(c) - len(word); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if d := distance(word, strings.ToLower(c)); d < bestDistance {
			best, bestDistance = c, d
		}
	}
	return best
}

// distance is the edit distance, in which two swapped neighbours count once.
func distance(a, b string) int {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	if len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func (g *generation) nearestMnemonic(word string) string {
	var candidates []string
	for op := range g.ops() {
		for _, name := range strings.Fields(g.rows[op].name + " " + g.rows[op].olderName) {
			// Without an underscore, only a name that starts alike is worth the time.
			if name[0] == word[0] || strings.Contains(word, "_") {
				candidates = append(candidates, name)
			}
		}
	}
	return nearest(word, candidates)
}

func (g *generation) nearestRegister(word string) string {
	candidates := []string{"off"}
	for _, named := range g.namedRegisters {
		candidates = append(candidates, named.name)
	}
	if len(word) < 3 {
		return ""
	}
	return nearest(word, candidates)
}

func (n *names) nearest(word string) string {
	if hasPrefix(word, n.prefix) {
		word = word[len(n.prefix):]
	}
	if value, ok := n.find(nearest(word, n.words)); ok {
		return string(n.append(nil, int(value)))
	}
	return ""
}
