package lang_test

import (
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

func TestRoleOf(t *testing.T) {
	for file, want := range map[string]classify.Role{
		"src/kiln.ts": classify.Code, "dist/kiln.d.ts": classify.Code, "lib/kiln.rb": classify.Code, "kiln/testing.py": classify.Code, "src/history.ts": classify.Code,
		"Readme.md": classify.Docs, "README": classify.Docs, "docs/firing.rst": classify.Docs, "doc.go": classify.Docs,
		"History.md": classify.Changelog, "VERSION_HISTORY.md": classify.Changelog, "CHANGES.txt": classify.Changelog,
		"example_test.go": classify.Example, "_examples/basic/main.go": classify.Example,
		"kiln_test.go": classify.Test, "src/__tests__/kiln.ts": classify.Test, "Kiln.Tests/Oven.cs": classify.Test, "KilnTest.java": classify.Test, "testdata/a.json": classify.Test,
		"src/main/java/com/example/Kiln.java": classify.Code, "e2e/open.ts": classify.Test, "Kiln.stories.tsx": classify.Example, "KilnTest.kt": classify.Test,
		"internal/testpots/pots.go": classify.Test,
		"vendor/clay/clay.go":       classify.Aside, "package.json": classify.Data, "LICENSE.md": classify.Data,
	} {
		if got := lang.RoleOf(file); got != want {
			t.Errorf("RoleOf(%q) = %s, want %s", file, got, want)
		}
	}
}
