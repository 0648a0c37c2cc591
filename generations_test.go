package gcnca_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Only isa knows how generations differ. Code elsewhere that tests which one it
// has, orders formats, or reads a mnemonic's parts gives a wrong answer with no
// error when a generation is added. It should ask isa a question instead.

const isaPath = modulePrefix + "isa"

const (
	testsGeneration = "decides on which generation it has"
	ordersEncodings = "relies on the order of isa.Encoding"
	splitsMnemonic  = "decides on a part of a mnemonic"
)

func TestOnlyISAKnowsHowGenerationsDiffer(t *testing.T) {
	mode := packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	imports := importedPackages{}
	for _, p := range loaded {
		imports[p.PkgPath] = p.Types
		for _, imported := range p.Types.Imports() {
			imports[imported.Path()] = imported
		}
		if p.PkgPath != isaPath {
			for _, b := range findBreaches(p.TypesInfo, p.Syntax) {
				t.Errorf("%s: %s", p.Fset.Position(b.pos), b.rule)
			}
		}
	}
	t.Run("planted", func(t *testing.T) { checkPlantedBreaches(t, imports) })
}

func checkPlantedBreaches(t *testing.T, imports types.Importer) {
	for _, c := range []struct{ code, want string }{
		{`_ = in.Arch == isa.GFX6`, testsGeneration},
		{`_ = 0 != in.Arch`, testsGeneration},
		{`_ = in.Arch < other`, testsGeneration},
		{`_ = int(in.Arch)+6 >= 8`, testsGeneration},
		{`n := uint8(in.Arch); _ = n == 0`, testsGeneration},
		{`first := isa.GFX6; _ = in.Arch == first`, testsGeneration},
		{`_ = in.Arch.String() == "gfx6"`, testsGeneration},
		{`_ = strings.HasPrefix(in.Arch.String(), "gfx9")`, testsGeneration},
		{`switch in.Arch { case isa.GFX6: }`, testsGeneration},
		{`switch int(in.Arch) { case 1: }`, testsGeneration},
		{`_ = map[isa.Arch]int{isa.GFX6: 4}`, testsGeneration},
		{`_ = map[string]int{"gfx6": 4}[in.Arch.String()]`, testsGeneration},
		{`_ = [...]int{isa.GFX6: 4}`, testsGeneration},
		{`_ = []int{4, 1}[in.Arch]`, testsGeneration},
		{`_ = slices.Contains([]isa.Arch{isa.GFX6}, in.Arch)`, testsGeneration},
		{`_ = in.Enc >= isa.DS`, ordersEncodings},
		{`_ = int(in.Op.Encoding()) < 7`, ordersEncodings},
		{`_ = max(in.Enc, isa.VOP1)`, ordersEncodings},
		{`_ = strings.HasPrefix(in.Op.String(), "v_")`, splitsMnemonic},
		{`name := strings.ToUpper(in.Mnemonic()); _, _ = strings.CutSuffix(name, "_F64")`, splitsMnemonic},
		{`_ = in.Mnemonic()[:2] == "s_"`, splitsMnemonic},

		{`_ = in.Arch != other`, ""},
		{`_, _ = isa.GFX6.Lookup("s_nop")`, ""},
		{`_ = in.Arch.SGPRs() > 100`, ""},
		{`seen := map[isa.Arch]bool{}; seen[in.Arch] = true`, ""},
		{`_ = in.Enc == isa.DS`, ""},
		{`_ = in.Mnemonic() + " is slow"`, ""},
	} {
		source := fmt.Sprintf(`package planted
			import ("slices"; "strings"; %q)
			var _, _ = slices.Max[[]int], strings.Cut
			func _(in *isa.Inst, other isa.Arch) { %s }`, isaPath, c.code)
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "planted.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
		if _, err := (&types.Config{Importer: imports}).Check("planted", fset, []*ast.File{file}, info); err != nil {
			t.Fatal(err)
		}
		got := ""
		if found := findBreaches(info, []*ast.File{file}); len(found) > 0 {
			got = found[0].rule
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.code, got, c.want)
		}
	}
}

type importedPackages map[string]*types.Package

func (p importedPackages) Import(path string) (*types.Package, error) {
	if p[path] == nil {
		return nil, fmt.Errorf("no package of the project imports %s", path)
	}
	return p[path], nil
}

type breach struct {
	pos  token.Pos
	rule string
}

// An origin is the kind of value from isa that an expression was made from.
type origin uint8

const (
	elsewhere origin = iota
	fromArch
	fromEncoding
	fromMnemonic
)

// A breachFinder follows values through conversions, arithmetic and variables
// that are assigned once. It does not follow them into other functions.
type breachFinder struct {
	*types.Info
	onlyValue map[types.Object]ast.Expr // nil for a variable that is assigned again
	found     []breach
}

func findBreaches(info *types.Info, files []*ast.File) []breach {
	f := &breachFinder{Info: info, onlyValue: map[types.Object]ast.Expr{}}
	for _, visit := range []func(ast.Node){f.noteAssignments, f.check} {
		for _, file := range files {
			for node := range ast.Preorder(file) {
				visit(node)
			}
		}
	}
	return f.found
}

func (f *breachFinder) noteAssignments(node ast.Node) {
	note := func(name *ast.Ident, i, names int, values []ast.Expr) {
		if _, again := f.onlyValue[f.ObjectOf(name)]; again || f.Defs[name] == nil || len(values) != names {
			f.onlyValue[f.ObjectOf(name)] = nil
		} else {
			f.onlyValue[f.Defs[name]] = values[i]
		}
	}
	switch n := node.(type) {
	case *ast.ValueSpec:
		for i, name := range n.Names {
			note(name, i, len(n.Names), n.Values)
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if name, ok := left.(*ast.Ident); ok && name.Name != "_" {
				note(name, i, len(n.Lhs), n.Rhs)
			}
		}
	}
}

// resolve replaces a variable that is assigned once with its value.
func (f *breachFinder) resolve(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if name, ok := e.(*ast.Ident); ok && f.onlyValue[f.Uses[name]] != nil {
		return f.resolve(f.onlyValue[f.Uses[name]])
	}
	return e
}

func isISAType(t types.Type, name string) bool {
	return t != nil && types.Unalias(t).String() == isaPath+"."+name
}

// callee returns a called function's full name, such as "strings.Cut" or "max".
func (f *breachFinder) callee(call *ast.CallExpr) string {
	switch fun := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		if function, ok := f.Uses[fun.Sel].(*types.Func); ok {
			return strings.ReplaceAll(function.FullName(), modulePrefix, "")
		}
	}
	return ""
}

func (f *breachFinder) originOf(e ast.Expr) origin {
	switch t := f.TypeOf(e); {
	case isISAType(t, "Arch"):
		return fromArch
	case isISAType(t, "Encoding"):
		return fromEncoding
	}
	switch e := f.resolve(e).(type) {
	case *ast.BinaryExpr:
		if t, ok := f.TypeOf(e).Underlying().(*types.Basic); ok && t.Info()&types.IsNumeric != 0 {
			return max(f.originOf(e.X), f.originOf(e.Y))
		}
	case *ast.CallExpr:
		switch name := f.callee(e); {
		case f.Types[e.Fun].IsType(), name == "strings.ToLower", name == "strings.ToUpper":
			return f.originOf(e.Args[0])
		case name == "(isa.Arch).String", name == "(isa.Arch).Family":
			return fromArch
		case name == "(isa.Op).String", name == "(*isa.Inst).Mnemonic":
			return fromMnemonic
		}
	}
	return elsewhere
}

// isFixed reports whether an expression is a constant, or a literal that holds one.
func (f *breachFinder) isFixed(e ast.Expr) bool {
	switch e := f.resolve(e).(type) {
	case *ast.CompositeLit:
		return slices.ContainsFunc(e.Elts, f.isFixed)
	case *ast.KeyValueExpr:
		return f.isFixed(e.Key)
	default:
		return f.Types[e].Value != nil
	}
}

func (f *breachFinder) check(node ast.Node) {
	report := func(breached bool, rule string) {
		if breached {
			f.found = append(f.found, breach{node.Pos(), rule})
		}
	}
	// compare checks an operation that tells its two operands apart, or ranks them.
	compare := func(x, y ast.Expr, ranks bool) {
		a, b := f.originOf(x), f.originOf(y)
		report(a == fromArch && (ranks || f.isFixed(y)) || b == fromArch && (ranks || f.isFixed(x)), testsGeneration)
		report(ranks && (a == fromEncoding || b == fromEncoding), ordersEncodings)
	}
	switch n := node.(type) {
	case *ast.BinaryExpr:
		ranks := slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, n.Op)
		if ranks || n.Op == token.EQL || n.Op == token.NEQ {
			compare(n.X, n.Y, ranks)
		}
	case *ast.SwitchStmt:
		for _, clause := range n.Body.List {
			report(n.Tag != nil && f.originOf(n.Tag) == fromArch && slices.ContainsFunc(clause.(*ast.CaseClause).List, f.isFixed), testsGeneration)
		}
	case *ast.KeyValueExpr:
		report(f.originOf(n.Key) == fromArch && f.isFixed(n.Key), testsGeneration)
	case *ast.IndexExpr:
		_, isLiteral := f.resolve(n.X).(*ast.CompositeLit)
		report(isLiteral && f.originOf(n.Index) == fromArch && !f.Types[n.Index].IsType() && f.isFixed(n.X), testsGeneration)
		report(f.originOf(n.X) == fromMnemonic, splitsMnemonic)
	case *ast.SliceExpr:
		report(f.originOf(n.X) == fromMnemonic, splitsMnemonic)
	case *ast.CallExpr:
		switch name := f.callee(n); {
		case len(n.Args) < 2:
		case name == "min", name == "max", name == "cmp.Compare", name == "cmp.Less":
			compare(n.Args[0], n.Args[1], true)
		case strings.HasPrefix(name, "strings."), name == "slices.Contains", name == "slices.Index":
			compare(n.Args[0], n.Args[1], false)
			report(f.originOf(n.Args[0]) == fromMnemonic && name != "strings.EqualFold" && name != "strings.Compare", splitsMnemonic)
		}
	}
}
