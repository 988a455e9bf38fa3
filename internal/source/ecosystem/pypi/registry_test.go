package pypi

import "testing"

func FuzzPipOutput(f *testing.F) {
	f.Add("Found link https://registry.example/a-1.0-cp38-abi3-win32.whl (from x)\nAvailable versions: 1.0\nERROR: no")
	f.Add("Name: a\nProject-URL: Source, https://git.example/a\n\na/__init__.py,,\n../x,,")
	f.Fuzz(func(t *testing.T, output string) {
		r := parseReport(output)
		for _, v := range r.listing("a").Versions {
			if !scheme().Valid(v) {
				t.Errorf("listed %q", v)
			}
		}
		targetOf(r.files)
		_, _ = parseMetadata([]byte(output))
		for _, path := range ownedPaths([]byte(output)) {
			if path == "" || path[0] == '/' || len(path) > 2 && path[:3] == "../" {
				t.Errorf("a distribution owns %q", path)
			}
		}
	})
}
