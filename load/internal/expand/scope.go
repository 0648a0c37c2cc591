package expand

import (
	"slices"
	"strconv"
	"strings"
)

// CLRX's scopes are flattened: a name that one defines gets the scope's number,
// as in "loop$2". A name that is used before any scope defines it is looked up
// again at the end, when it may be a label further down.

const scopeSeparator = "::"

type scope struct {
	suffix   string
	parent   *scope
	children map[string]*scope
	used     []*scope
}

type scopes struct {
	global     *scope
	open       []*scope // the innermost last
	made       int
	scopeLines []scopeLine
}

// A scopeLine is a line of the output with the scope that it was written in.
type scopeLine struct {
	index int
	scope *scope
}

// maxUsed bounds the scopes that one scope searches.
const maxUsed = 64

func (x *expander) startScopes() {
	x.global = &scope{}
	x.open = []*scope{x.global}
}

func (x *expander) innermost() *scope { return x.open[len(x.open)-1] }

// child returns a scope's child, and makes it if need be. One with no name is always new.
func (x *expander) child(parent *scope, name string) *scope {
	if s := parent.children[name]; s != nil {
		return s
	}
	x.made++
	s := &scope{suffix: "$" + strconv.Itoa(x.made), parent: parent}
	if name != "" {
		if parent.children == nil {
			parent.children = map[string]*scope{}
		}
		parent.children[name] = s
	}
	return s
}

// scopeAt follows a path such as "a::b" or "::a" from a scope.
func (x *expander) scopeAt(from *scope, path string) *scope {
	names := strings.Split(path, scopeSeparator)
	at := x.global
	if names[0] != "" {
		for at = from; at != nil && at.children[names[0]] == nil; {
			at = at.parent
		}
		if at == nil {
			at = from
		}
	}
	for _, name := range names[:min(len(names), x.Depth)] {
		if name != "" {
			at = x.child(at, name)
		}
	}
	return at
}

func (x *expander) scopeDirective(directive, operands string) error {
	current := x.innermost()
	switch directive {
	case ".scope":
		if len(x.open) > x.Depth {
			return x.refusef("scopes nest deeper than the limit of %d", x.Depth)
		}
		x.open = append(x.open, x.child(current, operands))
	case ".using", ".unusing":
		named := x.scopeAt(current, operands)
		current.used = slices.DeleteFunc(current.used, func(s *scope) bool { return s == named || operands == "" })
		if directive == ".using" {
			if current.used = append(current.used, named); len(current.used) > maxUsed {
				return x.refusef("a scope uses more than the limit of %d others", maxUsed)
			}
		}
	default:
		if current == x.global {
			return x.failf("this %s has no .scope", directive)
		}
		x.open = x.open[:len(x.open)-1]
	}
	return nil
}

// ownName returns the name under which the current line defines a symbol.
func (x *expander) ownName(name string) string {
	if at := strings.LastIndex(name, scopeSeparator); at >= 0 {
		return name[at+len(scopeSeparator):] + x.scopeAt(x.innermost(), name[:at]).suffix
	}
	return name + x.innermost().suffix
}

// find returns the flattened name of what a name means in a scope, or the name if nothing defines it.
func (x *expander) find(from *scope, reference string) string {
	name, outwards := reference, true
	if at := strings.LastIndex(name, scopeSeparator); at >= 0 {
		from, name, outwards = x.scopeAt(from, name[:at]), name[at+len(scopeSeparator):], false
	}
	for s := from; s != nil && (outwards || s == from); s = s.parent {
		if x.symbols[name+s.suffix] != nil {
			return name + s.suffix
		}
		for _, used := range slices.Backward(s.used) {
			if x.symbols[name+used.suffix] != nil {
				return name + used.suffix
			}
		}
	}
	return reference
}

// qualify replaces the names in text by those that they mean in the current scope.
func (x *expander) qualify(text string) string {
	if x.made == 0 && (!x.CLRX || !strings.Contains(text, scopeSeparator)) {
		return text
	}
	return replaceNames(text, func(name, _ string) (string, int) { return x.find(x.innermost(), name), 0 })
}

// awaitForwardReferences notes the latest line of the output for qualifyForwardReferences.
func (x *expander) awaitForwardReferences() {
	if x.made > 0 {
		x.scopeLines = append(x.scopeLines, scopeLine{len(x.lines) - 1, x.innermost()})
	}
}

func (x *expander) qualifyForwardReferences() {
	for _, l := range x.scopeLines {
		x.lines[l.index] = replaceNames(x.lines[l.index], func(name, _ string) (string, int) {
			if x.symbols[name] != nil && x.symbols[name].line <= l.index {
				return name, 0
			}
			return x.find(l.scope, name), 0
		})
	}
}
