package layout

import (
	"maps"
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

func layoutOf(files map[string]string, empty ...string) *Layout {
	for _, name := range empty {
		files[name] = ""
	}
	return New(&model.Source{Paths: slices.Sorted(maps.Keys(files)), Read: func(name string) []byte { return []byte(files[name]) }}, nil)
}

func TestResolve(t *testing.T) {
	l := layoutOf(map[string]string{
		"package.json":        `{"name": "loom", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.mjs"}}, "imports": {"#knot": "./dist/knot.js"}}`,
		"tsconfig.json":       `{"extends": ["./tsconfig", "absent"], /* loops */ "compilerOptions": {"paths": {"@/*": ["./src/*"], "@/w*": ["./src/weave"]},}} // end`,
		"yarn/package.json":   `{"main": "spin.js"}`,
		"base/package.json":   `{"name": "@loom/base"}`,
		"base/tsconfig.json":  `{"compilerOptions": {"paths": {"~/*": ["${configDir}/lib/*"]}}}`,
		"web/tsconfig.json":   `{"files": [], "references": [{"path": "./tsconfig.a.json"}, {"path": "./tsconfig.b.json"}, {"path": "."}]}`,
		"web/tsconfig.a.json": `{"include": ["**/*.ts"], "exclude": ["tools"], "extends": "@loom/base"}`,
		"web/tsconfig.b.json": `{"include": ["tools"], "compilerOptions": {"baseUrl": "tools"}}`,
	}, "yarn/spin.js", "dist/index.d.ts", "dist/index.mjs", "dist/a.js", "dist/a.d.ts", "dist/a.mjs", "dist/a.d.mts",
		"src/index.ts", "src/knot.ts", "src/knot.test.ts", "src/weave/index.ts", "src/data.json", "src/knot.mjs",
		"src/view.js", "src/view.jsx", "src/view/index.js", "web/lib/x.ts", "web/tools/y.ts")
	for _, test := range [][3]string{
		{"dist/b.d.ts", "./a.js", "dist/a.d.ts"},
		{"dist/b.d.ts", "./a.mjs", "dist/a.d.mts"},
		{"dist/b.js", "./a", "dist/a.js"},
		{"dist/b.js", "./a.mjs", "dist/a.mjs"},
		{"src/b.ts", "./knot.test", "src/knot.test.ts"},
		{"src/knot.ts", "./knot.mjs", "src/knot.mjs"},
		{"src/view.js", "./view.jsx", "src/view.jsx"},
		{"src/b.js", "./view/", "src/view/index.js"},
		{"src/view/b.js", ".", "src/view/index.js"},
		{"src/view/c/b.js", "..", "src/view/index.js"},
		{"src/b.ts", "./data.json", "src/data.json"},
		{"src/b.ts", "@/knot", "src/knot.ts"},
		{"src/b.ts", "@/warp", "src/weave/index.ts"},
		{"src/b.ts", "../yarn", "yarn/spin.js"},
		{"src/b.ts", "#knot", "src/knot.ts"},
		{"src/b.ts", "loom", "src/index.ts"},
		{"dist/b.js", "loom", "dist/index.d.ts"},
		{"src/b.ts", "loomy", ""},
		{"web/a.ts", "~/x", "web/lib/x.ts"},
		{"web/a.ts", "y", ""},
		{"web/tools/a.ts", "y", "web/tools/y.ts"},
		{"web/tools/a.ts", "~/x", ""},
	} {
		if got := l.Resolve(test[0], test[1]); got != test[2] {
			t.Errorf("%q: got %q", test, got)
		}
	}
}

func TestPublished(t *testing.T) {
	l := layoutOf(map[string]string{"package.json": `{"name": "n", "exports": {
		".": {"types@<5": "./old.d.ts", "mine": "./mine.ts", "default": "./main.js"},
		"./*": "./d/*.js", "./x/*": "./x/*.js", "./x/hidden": null, "./folder/": "./d/"}}`,
	}, "old.d.ts", "mine.ts", "main.js", "main.d.ts", "d/a.js", "x/b.d.ts", "x/hidden.js")
	plain := l.Conditions("a.ts", nil, false)
	for subpath, want := range map[string]string{"": "main.d.ts", "a": "d/a.js", "x/b": "x/b.d.ts", "x/hidden": "", "none": "", "folder/a.js": "d/a.js"} {
		if got := l.Published(".", subpath, plain); got != want || l.Lacks(subpath) != (want == "") {
			t.Errorf("%q: got %q, want %q; lacks is %t", subpath, got, want, l.Lacks(subpath))
		}
	}
	if got := l.Published(".", "", l.Conditions("a.ts", &Config{customConditions: []string{"mine"}}, false)); got != "mine.ts" {
		t.Errorf("a custom condition gave %q", got)
	}
}

func TestRangesOfCompilers(t *testing.T) {
	for versions, want := range map[string]bool{
		"*": true, ">=4.2": true, ">= 5": true, "<=5.6": false, ">5": false, "<4 || >=5.9.0-0": true, ">=4 <5": false, "5.x": true, "^4.1": false,
	} {
		if admitsCompiler(versions) != want {
			t.Errorf("%s: want %t", versions, want)
		}
	}
}

func FuzzManifests(f *testing.F) {
	f.Add(`{"name": "n", "exports": {"./*": ["./*.js", null]}, "typesVersions": {"*": {"*": ["../*"]}}}`, "n/a")
	f.Add(`{"extends": "./tsconfig", "references": [{"path": "."}], "include": ["["], "compilerOptions": {"paths": {"*": ["*"]}}}`, "a")
	f.Fuzz(func(t *testing.T, content, specifier string) {
		l := layoutOf(map[string]string{"package.json": content, "tsconfig.json": content}, "a.js")
		_, entries := l.Entries()
		published := l.Published(".", specifier, l.Conditions("a.js", l.Config("a.js"), false))
		for _, file := range []string{l.Resolve("a.js", specifier), published, entries[""]} {
			if file != "" && !l.source.Has(file) {
				t.Errorf("%q is not in the source", file)
			}
		}
	})
}
