package golang_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/astquery/check"
	"github.com/searchdocs/searchdocs/internal/code/astquery/golang"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestReceiversThatComeThroughAnImport(t *testing.T) {
	files := testkit.Files{
		"go.mod": "module m.example/m\nrequire far.example/Box v1.2.0",
		"m.go": `package m
import ("cell"; box "far.example/Box")
type T struct{}
func (T) Run() {}
func a(c cell.Of[T]) { c.Load().Run() }
func b(c box.Of[T]) { c.Load().Run() }`,
	}
	source := check.Source{Paths: slices.Sorted(maps.Keys(files)), Read: func(name string) []byte { return []byte(files[name]) }}
	const holder = "\ntype Of[V any] struct{}\nfunc (Of[V]) Load() (v V) { return }"
	library := testkit.Folder(t, testkit.Files{"cell/cell.go": "package cell" + holder})
	cache := testkit.Folder(t, testkit.Files{"far.example/!box@v1.2.0/box.go": "package box" + holder})
	for _, test := range []struct {
		roots      golang.Roots
		uses       int
		unresolved string
	}{
		{golang.Roots{Library: library, ModuleCache: cache}, 2, ""},
		{golang.Roots{Library: library}, 1, check.Unresolved + ": m.go:6."},
		{golang.Roots{}, 0, check.Unresolved + ": m.go:5, m.go:6."},
	} {
		matches, err := golang.New(source, test.roots).Lookup(t.Context(), "T.Run", "")
		if err != nil || len(matches) != 1 {
			t.Fatal(matches, err)
		}
		answer, err := matches[0].Answer(t.Context(), check.References)
		if err != nil || len(answer.Results) != test.uses || strings.Join(answer.Warnings, "") != test.unresolved {
			t.Errorf("%+v: got %+v, %v", test, answer, err)
		}
	}
}
