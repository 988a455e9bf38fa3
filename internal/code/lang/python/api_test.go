package python_test

import (
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/general"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func shopChecker(t *testing.T) *general.Checker {
	shop := testkit.Must(open(t, "public").Open(t.Context(), model.Wanted{Ecosystem: searchdocs.PyPI, Import: "shop", File: "app.py"}))(t)[0].Source
	python := lang.Of("a.py").Language
	return general.New(lang.NewResolver(t.Context(), shop), lang.FilesOf(shop, python), python.API)
}

func TestResolveAndImportLine(t *testing.T) {
	c := shopChecker(t)
	for _, tt := range []struct{ name, want, line string }{
		{"shop.orm.Session", "Session", "from shop.orm import Session"},
		{"Session.open", "Session.open", "from shop.orm import Session"},
		{"shop.Tasks", "shop/tasks.py#Tasks", "from shop import Tasks"},
		{"shop.Tasks.add", "core/tasks.py#Queue.add", "from core.tasks import Queue"},
		{"shop.Request.url", "core/requests.py#Request.url", "from shop import Request"},
		{"Probe", "core/requests.py#Probe", "from shop.testing import Probe"},
		{"Unlisted", "Unlisted", "from shop.tasks import Unlisted"},
		{"Hidden", "Hidden", ""},
		{"shop.orm.mapped", "!", ""},
		{"shop.Tasks.drop", "!", ""},
		{"shop.Request.body", "!", ""},
		{"shop.loose.anything", "?defines __getattr__", ""},
	} {
		r := testkit.Must(c.Resolve(t.Context(), tt.name))(t)
		if got := describe(t, r); !matches(got, tt.want) {
			t.Errorf("%s is %s, want %s", tt.name, got, tt.want)
		} else if r.Found() {
			if line := testkit.Must(c.ImportLine(t.Context(), r.Sites[0]))(t); line != tt.line {
				t.Errorf("%s is imported by %q, want %q", tt.name, line, tt.line)
			}
		}
	}
}

func TestQueriesNameTheDependency(t *testing.T) {
	c := shopChecker(t)
	if m := testkit.Must(c.Lookup(t.Context(), "Request", ""))(t); len(m) != 1 || m[0].Package != "core" || m[0].Version != "1.0" {
		t.Errorf("a re-export gives %+v", m)
	}
	tasks := testkit.Must(c.Lookup(t.Context(), "Tasks", ""))(t)[0]
	got := testkit.Must(tasks.Answer(t.Context(), model.ResolveType))(t).Results[0].Properties
	want := []model.Property{{Name: "run", Type: "def run(self)"}, {Name: "add", Type: "def add(self)", From: "Queue", Package: "core", Version: "1.0"}}
	if !slices.Equal(got, want) {
		t.Errorf("got the members %+v", got)
	}
}
