package research_test

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/research"
)

// A spec is only ever cut up, and a URL is never also a package.
func FuzzParseSpec(f *testing.F) {
	for _, seed := range []string{"", "@", "npm:@acme/kit@^1.2", "kit == 1.0", "org.acme:kit:4", "git@forge.example:a/b.git", "pypi:", "::"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		r := research.ParseSpec(spec)
		if !strings.Contains(spec, r.Package+r.URL) || !strings.HasSuffix(strings.TrimSpace(spec), r.Version) || r.URL != "" && r.Package+r.Version != "" {
			t.Errorf("%q gave %+v", spec, r)
		}
	})
}
