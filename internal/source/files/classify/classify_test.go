package classify_test

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

func TestPaths(t *testing.T) {
	for _, c := range []struct {
		name    string
		is      func(string) bool
		yes, no string
	}{
		{
			"IsAuxiliary", classify.IsAuxiliary,
			"test/a.js a_test.go a.spec.ts Kiln.Tests/A.cs vendor/a/a.go src/test/java/A.java examples/a/src/main/java/A.java test_utils.py",
			"a.go spec/a.go mocks/a.go contest/a.py src/main/java/com/example/A.java app/src/main/java/test/A.java",
		},
		{"IsSample", classify.IsSample, "e2e packages/a/__fixtures__/b templates/app third_party/a playground", "packages/a docs scripts"},
		{"IsBuildOutput", classify.IsBuildOutput, "dist/a.js a/fesm2022/b.mjs dist-cjs/a.js a.min.js", "src/build.js distance/a.js browser/a.js"},
		{"BuildDepth", func(file string) bool { return classify.BuildDepth(file) == 2 }, "dist/esm/a.js build/browser/a.js", "a.js dist/build"},
	} {
		for want, paths := range map[bool]string{true: c.yes, false: c.no} {
			for name := range strings.FieldsSeq(paths) {
				if c.is(name) != want {
					t.Errorf("%s(%q) is not %t", c.name, name, want)
				}
			}
		}
	}
}
