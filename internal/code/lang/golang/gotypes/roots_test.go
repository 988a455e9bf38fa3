package gotypes_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/model"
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
	source := &model.Source{Paths: slices.Sorted(maps.Keys(files)), Read: func(name string) []byte { return []byte(files[name]) }}
	const holder = "\ntype Of[V any] struct{}\nfunc (Of[V]) Load() (v V) { return }"
	library := testkit.Folder(t, testkit.Files{"cell/cell.go": "package cell" + holder})
	cache := testkit.Folder(t, testkit.Files{"far.example/!box@v1.2.0/box.go": "package box" + holder})
	for _, test := range []struct {
		roots      gotypes.Roots
		uses       int
		unresolved string
	}{
		{gotypes.Roots{Library: library, ModuleCache: cache}, 2, ""},
		{gotypes.Roots{Library: library}, 1, model.WarnUnresolved + ": m.go:6."},
		{gotypes.Roots{}, 0, model.WarnUnresolved + ": m.go:5, m.go:6."},
	} {
		matches, err := gotypes.New(source, test.roots).Lookup(t.Context(), "T.Run", "")
		if err != nil || len(matches) != 1 {
			t.Fatal(matches, err)
		}
		answer, err := matches[0].Answer(t.Context(), model.GetReferences)
		if err != nil || len(answer.Results) != test.uses || strings.Join(answer.Warnings, "") != test.unresolved {
			t.Errorf("%+v: got %+v, %v", test, answer, err)
		}
	}
}
