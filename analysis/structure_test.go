package analysis_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tangles lists the structs that embed another, and the types that reach each other
// through their fields.
func tangles(files []*ast.File) (found []string) {
	uses := map[string][]string{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok {
				continue
			}
			name := spec.Name.Name
			uses[name] = namesIn(spec.Type)
			if fields, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					// Region embeds Loop to put a loop's fields in the region's JSON object, and Expected a dispatch's.
					if len(field.Names) == 0 && name != "Region" && name != "Expected" {
						found = append(found, name+" embeds a type")
					}
				}
			}
		}
	}
	reaches := func(from, to string) bool {
		seen := slices.Clone(uses[from])
		for i := 0; i < len(seen); i++ {
			for _, next := range uses[seen[i]] {
				if !slices.Contains(seen, next) {
					seen = append(seen, next)
				}
			}
		}
		return slices.Contains(seen, to)
	}
	names := slices.Sorted(maps.Keys(uses))
	for i, a := range names {
		for _, b := range names[i+1:] {
			if reaches(a, b) && reaches(b, a) {
				found = append(found, fmt.Sprintf("%s and %s point at each other", a, b))
			}
		}
	}
	return found
}

// namesIn lists the package's own names that a type is made of.
func namesIn(expr ast.Expr) (names []string) {
	ast.Inspect(expr, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			names = append(names, namesIn(node.Type)...)
			return false
		case *ast.SelectorExpr:
			return false
		case *ast.Ident:
			names = append(names, node.Name)
		}
		return true
	})
	return names
}

func TestTypesAreNotTangled(t *testing.T) {
	parse := func(path, text string) *ast.File {
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	planted := parse("planted.go", "package p\ntype a struct{ *b }\ntype b struct{ all map[int]c }\ntype c struct{ owner *a }\ntype tree struct{ kids []tree }")
	if got := tangles([]*ast.File{planted}); len(got) != 4 {
		t.Errorf("one embedding and three pairs were planted; found %q", got)
	}
	paths, _ := filepath.Glob("*.go")
	var files []*ast.File
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, parse(path, string(text)))
		}
	}
	for _, tangle := range tangles(files) {
		t.Error(tangle)
	}
}
