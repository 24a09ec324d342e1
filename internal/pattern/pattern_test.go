package pattern

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestAnExpressionIsCompiledOnceAndOnlyWhenUsed(t *testing.T) {
	Lazy(`(`) // would panic
	digits := Lazy(`^\d+$`)
	if first := digits(); first != digits() || !first.MatchString("42") {
		t.Errorf("got %v", first)
	}
}

// A mistake in an expression would otherwise show only in the run that first uses it.
func TestEveryExpressionOfTheProgramCompiles(t *testing.T) {
	found := 0
	compile := func(n ast.Node) bool {
		if call, isCall := n.(*ast.CallExpr); isCall && types.ExprString(call.Fun) == "pattern.Lazy" {
			found++
			if _, err := regexp.Compile(textOf(call.Args[0])); err != nil {
				t.Error(err)
			}
		}
		return true
	}
	for _, folder := range []string{"../../fn", "../../internal", "../../transformers"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, compile)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if found == 0 {
		t.Error("no expression was found")
	}
}

// textOf joins the literals of a sum of strings, with a word for each other part.
func textOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return textOf(e.X) + textOf(e.Y)
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value) // it has been parsed
		return text
	}
	return "word"
}
