package importmap

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/searchdocs/searchdocs"
)

const sample = `{
  "$schema": "import-map.schema.json",
  "aliases": {
    "sprocket": "git@forge.example:acme/sprocket.git",
    "loom": {"url": "acme/loom", "tag": "v4.1.0", "searchPath": "./packages/loom/"}
  },
  "overrides": {
    "@acme/timers": {"strategy": "monorepo", "tagPrefix": "timers-", "searchPath": "libs/timers"},
    "ledger": {"url": "acme/ledger", "strategy": "single"}
  },
  "imports": {
    "@acme/": "https://github.com/acme/mono",
    "@acme/ui-": "https://github.com/acme/ui/",
    "@each/": "https://github.com/each/",
    "kit": "https://github.com/acme/kit"
  }
}`

func saved(t *testing.T, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLookup(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for spelling, content := range map[string]string{
		"clean": sample, "UTF-16": wide, "a mark and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"comments and commas": strings.Replace(sample, `"single"}`, "\"Single\",}, // ours", 1) + "// the end",
	} {
		m, err := Read(saved(t, content))
		if err != nil {
			t.Fatalf("%s: %v", spelling, err)
		}
		for name, want := range map[string]Entry{
			"Sprocket":      {URL: "git@forge.example:acme/sprocket.git"},
			"loom":          {URL: "acme/loom", Tag: "v4.1.0", SearchPath: "packages/loom"},
			"ledger":        {URL: "acme/ledger", Strategy: "single"},
			"@acme/timers":  {URL: "https://github.com/acme/mono", Strategy: "monorepo", TagPrefix: "timers-", SearchPath: "libs/timers", Folder: "timers"},
			"@acme/ui-grid": {URL: "https://github.com/acme/ui/", Folder: "grid"},
			"@each/relay":   {URL: "https://github.com/each/relay"},
			"kit/extra":     {URL: "https://github.com/acme/kit", Folder: "extra"},
			"kitchen":       {},
			"@each/../evil": {},
		} {
			if got, ok := m.Lookup(name); got != want || ok != (want.URL != "") {
				t.Errorf("%s: Lookup(%q) = %+v", spelling, name, got)
			}
		}
		if got := m.Names(); !slices.Equal(got, []string{"@acme/timers", "kit", "ledger", "loom", "sprocket"}) {
			t.Errorf("%s: Names = %v", spelling, got)
		}
	}
}

// Each mistake is refused by the reader, naming its place, and by the schema
// where a schema can see it.
func TestMistakes(t *testing.T) {
	var schema jsonschema.Schema
	raw, err := os.ReadFile("../../../../schema/import-map.schema.json")
	if err != nil || json.Unmarshal(raw, &schema) != nil {
		t.Fatalf("the schema cannot be read: %v", err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	fits := func(content string) bool {
		var value any
		return json.Unmarshal([]byte(content), &value) == nil && resolved.Validate(value) == nil
	}
	if !fits(sample) {
		t.Error("the schema refuses the sample")
	}
	for _, test := range []struct {
		content, want string
		fitsSchema    bool
	}{
		{"{\n\"aliases\" {}}", "line 2", false},
		{`[]`, "the file must be an object", false},
		{`{"alias": {}}`, "did you mean aliases", false},
		{`{"aliases": {"a": {"url": "x/y", "serchPath": "z"}}}`, `aliases["a"].serchPath is not a known key; did you mean searchPath`, false},
		{`{"aliases": {"a": {"tag": "v1"}}}`, `aliases["a"]: url is missing`, false},
		{`{"aliases": {"a": {"url": ["x/y"]}}}`, `aliases["a"].url must be text`, false},
		{`{"aliases": {"a": {"url": "x/y", "commit": "main"}}}`, "not a hash", false},
		{`{"overrides": {"a": {"url": "x/y", "strategy": "many"}}}`, "not monorepo or single", false},
		{`{"overrides": {"a": {"tagPrefix": "a-"}}}`, `overrides["a"]: url is missing`, true},
		{`{"aliases": {"a": "nowhere"}}`, `aliases["a"]: "nowhere" is not a repository`, true},
		{`{"aliases": {"a": "x/y", "a": "x/z"}}`, `the key "a" twice`, true},
		{`{"aliases": {"a": {"url": "x/y", "searchPath": "../z"}}}`, "outside the repository", true},
		{strings.Repeat("[", 1<<20), "nests more than", false},
	} {
		dir := saved(t, test.content)
		if _, err := Read(dir); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), dir) {
			t.Errorf("%.60s: got %v, want %q", test.content, err, test.want)
		}
		if fits(test.content) != test.fitsSchema {
			t.Errorf("%.60s: fits the schema = %t", test.content, !test.fitsSchema)
		}
	}
}

func TestABrowsersMapIsNotOurs(t *testing.T) {
	root := saved(t, `{"imports": {"a": "https://cdn.example/a@1/mod.js", "b": "npm:b@1", "c/": "./src/", "d": "/d.js", "e": "https://github.com/acme/e"}, "scopes": {}}`)
	m, err := ReadProject(filepath.Join(root, "apps", "shop"))
	if _, ok := m.Lookup("c/x"); err != nil || ok || !slices.Equal(m.Names(), []string{"e"}) {
		t.Errorf("got %v, %v", m.Names(), err)
	}
}

func TestARelativePathStartsAtTheFile(t *testing.T) {
	dir := saved(t, `{"aliases": {"a": "../clones/a"}}`)
	m, err := Read(dir)
	if got, _ := m.Lookup("a"); err != nil || got.URL != filepath.Join(dir, "..", "clones", "a") {
		t.Errorf("got %q, %v", got.URL, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample), "@acme/timers")
	f.Fuzz(func(t *testing.T, content []byte, name string) {
		m, _ := parse(content, len(name)%2 == 0)
		for _, name := range append(m.Names(), name) {
			if entry, _ := m.Lookup(name); strings.HasPrefix(entry.SearchPath, "../") || strings.HasPrefix(entry.Folder, "../") {
				t.Errorf("%q leads outside: %+v", name, entry)
			}
		}
	})
}
