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
		{"a/package.json", `{"name": "n", "main": "./m.js", "browser": false, "bin": {"x": "x.js"}, "workspaces": {"packages": ["p/*"]}}`, "npm n [a/p/*] [] []"},
		{"pnpm-workspace.yaml", "packages:\n  - 'p/*'", "npm  [p/*] [] []"},
		{"a/tsconfig.json", `{"extends": ["./tsconfig", "absent"], /* loops */ "compilerOptions": {"baseUrl": "src",}} // end`, "typescript  [] [] []"},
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

func FuzzDetect(f *testing.F) {
	for _, m := range manifests() {
		f.Add(m[0], m[1])
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		for _, p := range detect(map[string]string{name: content}) {
			if !Affects(p.Manifest) {
				t.Errorf("a change to %s would go unnoticed", p.Manifest)
			}
		}
	})
}
