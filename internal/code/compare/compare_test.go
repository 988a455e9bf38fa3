package main

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// fixedLinker has the same uses in every file.
type fixedLinker []model.Use

func (l fixedLinker) Uses(context.Context, string, func(string) bool) ([]model.Use, error) {
	return l, nil
}

func TestEachOutcomeIsCounted(t *testing.T) {
	project, kit := &model.Source{Dir: "/app", Paths: []string{"a.py"}}, &model.Source{Dir: "/kit"}
	var references []reference
	for line := 1; line <= 5; line++ {
		references = append(references, reference{At: place{"a.py", line, 1}, Declarations: []place{{"/kit/k.pyi", 2, 5}, {"/kit/k.py", 7, 5}}})
	}
	references = append(references, reference{At: place{"a.py", 1, 1}, Declarations: []place{{"/app/a.py", 7, 5}}})
	use := func(line int, r model.Resolution) model.Use { return model.Use{Line: line, Column: 1, Resolution: r} }
	verdicts, err := judge(t.Context(), project, fixedLinker{
		use(1, model.Resolution{Sites: []model.Site{{Source: kit, File: "k.py", Line: 7, Column: 5}}}),
		use(2, model.Resolution{Sites: []model.Site{{Source: kit, File: "k.py", Line: 7, Column: 9}}}),
		use(3, model.Resolution{Missing: true}),
		use(4, model.Resolution{Unknown: "it is a proxy"}),
	}, references)
	testkit.OK(t, err)
	var out strings.Builder
	report(&out, verdicts, true)
	for _, want := range []string{
		"dependencies 5 20.00% (1) 20.00% (1) 40.00% (2) 20.00% (1)", "project 1 0.00% (0) 100.00% (1)",
		"1 it is a proxy 1 " + unnoticed, "another dependencies a.py:2:1 /kit/k.py:7:9 want /kit/k.pyi:2:5",
	} {
		if !strings.Contains(text.Collapse(out.String()), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

// countingOracle finds one use in each file, and keeps the files that it was asked about.
type countingOracle struct{ asked []string }

func (o *countingOracle) References(_ context.Context, _ *model.Source, files []string) (found []reference, _ error) {
	o.asked = append(o.asked, files...)
	for _, file := range files {
		found = append(found, reference{At: place{file, 1, 1}})
	}
	return found, nil
}

func TestCacheAsksOnlyAboutChangedFiles(t *testing.T) {
	files, o, cache := testkit.Files{"a.py": "a", "b.py": "b"}, &countingOracle{}, filepath.Join(t.TempDir(), "answers.json")
	project := &model.Source{Read: func(file string) []byte { return []byte(files[file]) }}
	for range 2 {
		if found := testkit.Must(ask(t.Context(), o, project, []string{"a.py", "b.py"}, cache))(t); len(found) != 2 {
			t.Errorf("found %v", found)
		}
		files["b.py"] += "b"
	}
	if got := strings.Join(o.asked, " "); got != "a.py b.py b.py" {
		t.Errorf("asked about %s", got)
	}
}
