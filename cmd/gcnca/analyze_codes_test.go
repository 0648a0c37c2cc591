package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

// TestDiagnosticCodes holds the codes that --fail-on takes against the source: the
// strings given as a field named Code or a parameter named code.
func TestDiagnosticCodes(t *testing.T) {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir(testenv.Root(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	found, constants := map[string]bool{}, map[string]ast.Expr{}
	for range 2 { // the second round knows the constants of every package
		for _, files := range packages {
			findCodes(files, constants, found)
		}
	}
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, diagnosticCodes) {
		t.Errorf("diagnosticCodes should be\n%q", got)
	}
}

func findCodes(files []*ast.File, constants map[string]ast.Expr, found map[string]bool) {
	inspect := func(visit func(ast.Node)) {
		for _, file := range files {
			ast.Inspect(file, func(n ast.Node) bool { visit(n); return true })
		}
	}
	codeParameter := map[string]int{}
	noteFunction := func(name string, f *ast.FuncType) {
		at := 0
		for _, field := range f.Params.List {
			for _, parameter := range field.Names {
				if kind, _ := field.Type.(*ast.Ident); parameter.Name == "code" && kind != nil && kind.Name == "string" {
					codeParameter[name] = at
				}
				at++
			}
		}
	}
	inspect(func(n ast.Node) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for i := range n.Values {
				constants[files[0].Name.Name+"."+n.Names[i].Name] = n.Values[i]
			}
		case *ast.FuncDecl:
			noteFunction(n.Name.Name, n.Type)
		case *ast.AssignStmt:
			if f, ok := n.Rhs[0].(*ast.FuncLit); ok {
				noteFunction(lastName(n.Lhs[0]), f.Type)
			}
		}
	})
	add := func(value ast.Expr) {
		switch name := value.(type) {
		case *ast.Ident:
			value = constants[files[0].Name.Name+"."+name.Name]
		case *ast.SelectorExpr:
			value = constants[lastName(name.X)+"."+name.Sel.Name]
		}
		if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			code, _ := strconv.Unquote(literal.Value)
			found[code] = true
		}
	}
	inspect(func(n ast.Node) {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			if lastName(n.Key) == "Code" {
				add(n.Value)
			}
		case *ast.CallExpr:
			if at, ok := codeParameter[lastName(n.Fun)]; ok && at < len(n.Args) {
				add(n.Args[at])
			}
		}
	})
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func TestEveryCodeIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/diagnostics.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, code := range diagnosticCodes {
		if !strings.Contains(string(page), "## `"+code+"`") && !strings.Contains(string(page), "| `"+code+"` |") {
			t.Errorf("docs/diagnostics.md does not explain %s", code)
		}
	}
}
