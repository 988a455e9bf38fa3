package project

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
)

func detect(files map[string]string) Set {
	return Detect(slices.Collect(maps.Keys(files)), func(name string) ([]byte, error) {
		if content, ok := files[name]; ok {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	})
}

// manifests gives, for each, its kind, name, members, roots and entries.
func manifests() [][3]string {
	return [][3]string{
		{"a/package.json", `{"name": "n", "main": "./m.js", "browser": false, "bin": {"x": "x.js"}, "workspaces": {"packages": ["p/*"]}}`, "npm n [a/p/*] [] [a/m.js a/x.js]"},
		{"pnpm-workspace.yaml", "packages:\n  - 'p/*'", "npm  [p/*] [] []"},
		{"a/tsconfig.json", `{"extends": ["./tsconfig", "absent"], /* loops */ "compilerOptions": {"baseUrl": "src",}} // end`, "typescript  [] [a/src] []"},
		{"go.mod", "// c\nmodule \"m.example/x\"\r\n", "go m.example/x [] [] []"},
		{"go.work", "go 1.22\nuse ./a", "go  [a] [] []"},
		{"pyproject.toml", "[project]\nname='n'\n[tool.setuptools.package-dir]\n''='py'\n[tool.uv.workspace]\nmembers=['m']", "python n [m] [. src lib py] []"},
		{"a/Cargo.toml", "[package]\nname='a-b'\n[lib]\npath='l.rs'\n[workspace]\nmembers=['m']", "cargo a_b [a/m] [] [a/l.rs a/src/main.rs]"},
		{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><project><parent><groupId>g</groupId></parent><artifactId>a</artifactId><modules><module>m</module></modules></project>`, "maven g:a [m] [] []"},
		{"a/build.gradle.kts", "plugins {}", "gradle a [] [] []"},
		{"A.B.csproj", "<Project/>", "dotnet A.B [] [] []"},
	}
}

func TestDetect(t *testing.T) {
	for _, m := range manifests() {
		p := detect(map[string]string{m[0]: m[1], "other.txt": ""})[0]
		if got := fmt.Sprintf("%s %s %v %v %v%s", p.Kind, p.Name, p.Members, p.Roots, p.Entries, p.Problem); got != m[2] {
			t.Errorf("%s: got %s, want %s", m[0], got, m[2])
		}
	}
}

func TestABrokenManifestStillMarksAProject(t *testing.T) {
	for _, name := range []string{"package.json", "tsconfig.json", "Cargo.toml", "pom.xml"} {
		if set := detect(map[string]string{name: strings.Repeat("[", 1_000_000)}); len(set) != 1 || set[0].Problem == "" {
			t.Errorf("%s: got %+v", name, set)
		}
	}
}

func TestAliasesOfTheInnermostProject(t *testing.T) {
	set := detect(map[string]string{
		"package.json":    `{"name": "outer"}`,
		"a/package.json":  `{"name": "n", "exports": {"./*": "./d/*.js", "./x/*": "./x/*.js", "./x/y": {"default": "./y.js", "types": "./y.d.ts"}}, "imports": {"#i": "./i.js"}}`,
		"ab/package.json": `{"name": "beside"}`,
	})
	for specifier, want := range map[string]string{"n/x/y": "[a/y.d.ts a/y.js a/x/y.js a/d/x/y.js]", "#i": "[a/i.js]", "#ii": "[]", "n": "[]"} {
		if got := fmt.Sprint(set.Owner(NPM, "a/b/c.ts").Expand(specifier)); got != want {
			t.Errorf("%s: got %s, want %s", specifier, got, want)
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, m := range manifests() {
		f.Add(m[0], m[1])
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		for _, p := range detect(map[string]string{name: content}) {
			if p.Expand(p.Name); !Affects(p.Manifest) {
				t.Errorf("a change to %s would go unnoticed", p.Manifest)
			}
		}
	})
}

func TestScripts(t *testing.T) {
	files := map[string]string{
		"package.json":       `{"name": "loom", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.mjs"}}, "imports": {"#knot": "./dist/knot.js"}}`,
		"tsconfig.json":      `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
		"yarn/package.json":  `{"main": "spin.js"}`,
		"yarn/spin.js":       "",
		"dist/index.d.ts":    "",
		"dist/index.mjs":     "",
		"dist/a.js":          "",
		"dist/a.d.ts":        "",
		"dist/a.mjs":         "",
		"dist/a.d.mts":       "",
		"src/index.ts":       "",
		"src/knot.ts":        "",
		"src/knot.test.ts":   "",
		"src/weave/index.ts": "",
		"src/data.json":      "",
		"src/knot.mjs":       "",
		"src/view.js":        "",
		"src/view.jsx":       "",
		"src/view/index.js":  "",
	}
	set := detect(files)
	for _, test := range []struct {
		importer, specifier string
		sourceFirst         bool
		want                string
	}{
		{"dist/b.d.ts", "./a.js", false, "dist/a.d.ts"},
		{"dist/b.d.ts", "./a.mjs", false, "dist/a.d.mts"},
		{"dist/b.js", "./a", false, "dist/a.js"},
		{"dist/b.js", "./a.mjs", false, "dist/a.mjs"},
		{"src/b.ts", "./knot.test", false, "src/knot.test.ts"},
		{"src/knot.ts", "./knot.mjs", false, "src/knot.mjs"},
		{"src/view.js", "./view.jsx", false, "src/view.jsx"},
		{"src/b.js", "./view/", false, "src/view/index.js"},
		{"src/view/b.js", ".", false, "src/view/index.js"},
		{"src/view/c/b.js", "..", false, "src/view/index.js"},
		{"src/b.ts", "./data.json", false, "src/data.json"},
		{"src/b.ts", "@/weave", false, "src/weave/index.ts"},
		{"src/b.ts", "../yarn", false, "yarn/spin.js"},
		{"src/b.ts", "#knot", false, "src/knot.ts"},
		{"src/b.ts", "loom", false, "dist/index.d.ts"},
		{"src/b.js", "loom", false, "dist/index.mjs"},
		{"src/b.ts", "loom", true, "src/index.ts"},
		{"src/b.ts", "loomy", true, ""},
	} {
		scripts := Scripts{
			Has:      func(file string) bool { _, ok := files[file]; return ok },
			Projects: func(Kind) Set { return set }, SourceFirst: test.sourceFirst,
		}
		if got := scripts.Resolve(test.importer, test.specifier); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestGoFolders(t *testing.T) {
	modules := detect(map[string]string{"go.mod": "module m.example/x", "v2/go.mod": "module m.example/x/v2"})
	for _, test := range []struct {
		set                        Set
		importer, importPath, want string
	}{
		{modules, "a.go", "m.example/x", "[. vendor/m.example/x]"},
		{modules, "a.go", "m.example/xy", "[vendor/m.example/xy]"},
		{modules, "", "m.example/y", "[vendor/m.example/y v2/vendor/m.example/y]"},
		{nil, "a.go", "m.example/x/y", "[x/y y]"},
		{nil, "a.go", "net/http", "[]"},
	} {
		if got := fmt.Sprint(test.set.GoFolders(test.importer, test.importPath)); got != test.want {
			t.Errorf("%s in %s: got %s, want %s", test.importPath, test.importer, got, test.want)
		}
	}
}
