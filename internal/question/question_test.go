package question_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/catalog"
	"github.com/searchdocs/searchdocs/internal/question"
)

// summary writes a reading as the cases do: "ecosystem:name@wish", or "?" if it asks.
func summary(r question.Reading) string {
	if !r.Sure {
		return "?"
	}
	s := cmp.Or(r.URL, string(r.Ecosystem)+":"+r.Package)
	if r.Version != "" {
		s += "@" + r.Version
	}
	return s
}

func known(spec string) question.Known {
	ecosystem, name, _ := strings.Cut(spec, ":")
	return question.Known{Name: name, Ecosystem: searchdocs.Ecosystem(ecosystem)}
}

// contextOf reads a section heading of the cases, such as "dep=npm:next current=npm:zod".
func contextOf(heading string) (c question.Context, about *question.Known) {
	c.Catalog = catalog.New(nil)
	for field := range strings.FieldsSeq(heading) {
		key, value, _ := strings.Cut(field, "=")
		switch k := known(value); key {
		case "dep":
			c.Dependencies = append(c.Dependencies, k)
		case "recent":
			c.Recent = append(c.Recent, k)
		case "alias":
			c.Aliases = append(c.Aliases, value)
		case "ecosystem":
			c.Ecosystem = searchdocs.Ecosystem(value)
		case "current":
			c.Current = &k
		case "about":
			about = &k
		}
	}
	return c, about
}

func TestRequests(t *testing.T) {
	raw, err := os.ReadFile(cmp.Or(os.Getenv("CASES"), "testdata/requests.txt"))
	if err != nil {
		t.Fatal(err)
	}
	c, about := contextOf("")
	for line := range strings.Lines(string(raw)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "=="); ok {
			c, about = contextOf(heading)
			continue
		}
		want, query, ok := strings.Cut(line, " | ")
		if !ok {
			continue
		}
		query = strings.ReplaceAll(query, `\n`, "\n")
		reading, err := question.Read(t.Context(), query, c)
		if about != nil {
			reading, err = question.ReadAbout(t.Context(), query, *about, c)
		}
		if got := summary(reading); err != nil || got != want {
			t.Errorf("%q: got %s, want %s (error %v)", query, got, want, err)
		}
	}
}
