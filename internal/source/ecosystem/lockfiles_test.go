package ecosystem_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkManyDependencies shows that cost grows in step with a lockfile when
// the manifest grows too: it declares one package in ten.
func BenchmarkManyDependencies(b *testing.B) {
	type list struct{ file, head, entry, tail string }
	packageJSON := list{"package.json", `{"dependencies": {`, `"p#": "1",`, `"//": ""}}`}
	pyproject := list{"pyproject.toml", "project.dependencies = [", `"p#",`, "]"}
	const pythonEntry = "\nname = \"p#\"\nversion = \"1.0.0\"\n"
	for _, files := range [][2]list{
		{packageJSON, {"package-lock.json", `{"lockfileVersion": 3, "packages": {`, `"node_modules/p#": {"version": "1.0.0"},`, `"": {}}}`}},
		{packageJSON, {"yarn.lock", "", "p#@1:\n  version \"1.0.0\"\n", ""}},
		{packageJSON, {"bun.lock", `{"workspaces": {"": {}}, "packages": {`, `"p#": ["p#@1.0.0"],`, "}}"}},
		{packageJSON, {"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n", "  p#@1.0.0:\n    resolution: {}\n", "importers:\n  .:\n    dependencies:\n"}},
		{pyproject, {"uv.lock", "", "[[package]]" + pythonEntry + "source = { registry = \"r\" }\n[package.metadata]\nrequires-dist = []\n", ""}},
		{pyproject, {"poetry.lock", "", "[[package]]" + pythonEntry + "[package.dependencies]\nq# = \"*\"\n", ""}},
		{pyproject, {"pylock.toml", "", "[[packages]]" + pythonEntry + "[[packages.wheels]]\nname = \"p#.whl\"\n", ""}},
		{pyproject, {"Pipfile.lock", `{"default": {`, `"p#": {"version": "==1.0.0"},`, `"q": {}}}`}},
		{pyproject, {"requirements.txt", "", "p#==1.0.0\n", ""}},
	} {
		for _, packages := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(files[1].file, "/", packages), func(b *testing.B) {
				repeat := func(entry string, count int) string {
					var all strings.Builder
					for i := range count {
						all.WriteString(strings.ReplaceAll(entry, "#", fmt.Sprint(i)))
					}
					return all.String()
				}
				root, manifest, lock := isolate(b), files[0], files[1]
				if lock.file == "pnpm-lock.yaml" {
					lock.tail += repeat("      p#:\n        specifier: '1'\n        version: 1.0.0\n", packages/10)
				}
				writeAll(b, root, map[string]string{
					manifest.file: manifest.head + repeat(manifest.entry, packages/10) + manifest.tail,
					lock.file:     lock.head + repeat(lock.entry, packages) + lock.tail,
				})
				for b.Loop() {
					if found := open(b, root).Find("", "p1"); len(found) != 1 || found[0].Version != "1.0.0" {
						b.Fatalf("found %+v", found)
					}
				}
			})
		}
	}
}
