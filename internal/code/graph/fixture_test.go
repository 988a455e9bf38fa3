package graph

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

type files = testkit.Files

func graphOf(t testing.TB, content files) *Graph {
	return New(t.Context(), lang.NewSource(slices.Sorted(maps.Keys(content)), func(path string) []byte {
		if text, ok := content[path]; ok {
			return []byte(text)
		}
		return nil
	}, lang.Parse))
}

func (g *Graph) lookup(name string) []model.Symbol {
	return resolve.Lookup(name, func(_, _ string) []*resolve.File { return g.Files(g.Source().Paths) })
}

func archive(t testing.TB, name string) files {
	content := files{}
	for _, f := range testkit.Must(txtar.ParseFile("testdata/" + name + ".txtar"))(t).Files {
		content[f.Name] = string(f.Data)
	}
	return content
}

func projectNames() []string {
	return []string{"typescript", "commonjs", "go", "python", "rust", "java", "csharp"}
}

func label(s model.Symbol) string {
	switch {
	case s.Foreign != "":
		return s.Foreign + "!" + s.Name
	case s.Kind == model.WholeFile:
		return s.File
	}
	return s.File + ":" + s.Qualified
}

func labels(symbols []model.Symbol) []string {
	var list []string
	for _, s := range symbols {
		list = append(list, label(s))
	}
	return list
}

func same(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n  %s\nwant:\n  %s", what, strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
