package solver_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/searchdocs/searchdocs/internal/code/dependency"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/solver"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// open returns the project in an archive of testdata, with its node_modules.
func open(t *testing.T, name string) *model.Source {
	t.Helper()
	files := testkit.Files{".gitignore": "node_modules"}
	for _, file := range testkit.Must(txtar.ParseFile(filepath.Join("testdata", name)))(t).Files {
		files[file.Name] = string(file.Data)
	}
	source, closer, err := dependency.OpenFolder(t.Context(), testkit.Folder(t, files), lang.Parse)
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, closer.Close()) })
	return source
}

// outcomes spells a resolution: missing, unknown, or the labels of its sites. A
// line is labelled by "//@ label", and a module by its package's name and its file.
func outcomes(r model.Resolution) (all []string) {
	for _, site := range r.Sites {
		label := strings.TrimPrefix(site.Source.Package.Name+"/"+site.File, "/")
		if site.Line > 0 {
			_, label, _ = strings.Cut(strings.Split(string(site.Source.Read(site.File)), "\n")[site.Line-1], "//@ ")
		}
		all = append(all, label)
	}
	switch {
	case r.Missing:
		return []string{"missing"}
	case !r.Found():
		return []string{"unknown"}
	}
	return all
}

// A line's comment "//= name=outcome[+outcome][=kind] …" says what the last use of
// each name on it must resolve to, or "none" if it is no use. Nothing else may be
// missing, and every site must be where the facts have a symbol.
func TestUses(t *testing.T) {
	for _, archive := range testkit.Must(filepath.Glob("testdata/uses-*.txtar"))(t) {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			source := open(t, filepath.Base(archive))
			checker := solver.New(source)
			for _, file := range source.Paths {
				if layout.IsCode(file) {
					checkUses(t, source, file, testkit.Must(checker.Uses(t.Context(), file, nil))(t))
				}
			}
		})
	}
}

func checkUses(t *testing.T, source *model.Source, file string, uses []model.Use) {
	t.Helper()
	for i, line := range strings.Split(string(source.Read(file)), "\n") {
		_, marks, _ := strings.Cut(line, "//= ")
		onLine := map[string]model.Use{}
		for _, use := range uses {
			if use.Line == i+1 {
				onLine[use.Name] = use
				checkSites(t, use)
			}
			if use.Line == i+1 && use.Missing && !strings.Contains(marks, use.Name+"=missing") {
				t.Errorf("%s:%d: %s is called missing", file, i+1, use.Name)
			}
		}
		for mark := range strings.FieldsSeq(marks) {
			want := strings.Split(mark, "=")
			use, isUse := onLine[want[0]]
			got := []string{want[0], "none", string(use.Kind)}
			if isUse {
				got[1] = strings.Join(slices.Compact(outcomes(use.Resolution)), "+")
			}
			if !slices.Equal(got[:len(want)], want) {
				t.Errorf("%s:%d: got %s (%s), want %s", file, i+1, strings.Join(got, "="), use.Unknown, mark)
			}
		}
	}
}

func checkSites(t *testing.T, use model.Use) {
	t.Helper()
	for _, site := range use.Sites {
		at := func(s model.Declaration) bool { return s.Line == site.Line && s.Column == site.Column }
		if site.Line > 0 && !slices.ContainsFunc(site.Source.Facts(t.Context(), site.File).Symbols, at) {
			t.Errorf("%s: the facts have no symbol at %s:%d:%d", use.Name, site.File, site.Line, site.Column)
		}
	}
}

func TestOnlyWantedNamesAreResolved(t *testing.T) {
	uses := testkit.Must(solver.New(open(t, "uses-packages.txtar")).Uses(t.Context(), "src/chain.ts", func(name string) bool { return name == "email" }))(t)
	if len(uses) != 1 || uses[0].Sites[0].Source.Package.String() != "shape@3.1.0" {
		t.Errorf("got %+v", uses)
	}
}

func TestLookupCrossesPackages(t *testing.T) {
	checker := solver.New(open(t, "uses-packages.txtar"))
	for _, test := range []struct {
		query        model.Query
		target, want string
	}{
		{model.GetSignature, "s.object", "shape@3.1.0 lib/types.d.ts object<T>(fields: T, strict?: boolean): Fields<T> []"},
		{model.ResolveType, "Label", "@ src/chain.ts class Label extends s.Text [own email<Text parse<Schema]"},
	} {
		matches := testkit.Must(checker.Lookup(t.Context(), test.target, ""))(t)
		if len(matches) != 1 || len(matches[0].Sites) != 1 {
			t.Fatalf("%s: got %+v", test.target, matches)
		}
		r := testkit.Must(matches[0].Answer(t.Context(), test.query))(t).Results[0]
		var members []string
		for _, p := range r.Properties {
			members = append(members, strings.TrimSuffix(p.Name+"<"+p.From, "<"))
		}
		if got := fmt.Sprint(r.Package, "@", r.Version, " ", r.Location.File, " ", r.Signature, " ", members); got != test.want {
			t.Errorf("%s: got %s, want %s", test.target, got, test.want)
		}
	}
}
