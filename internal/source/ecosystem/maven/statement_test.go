package maven

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// Whatever follows a block costs none of its declarations, and no rule in it panics.
func FuzzScript(f *testing.F) {
	f.Add("configurations.all { resolutionStrategy { force 'a:b:1'\neachDependency { if (it.requested.name == 'b') it.useVersion '2' else it.useTarget 'c:d:3' } } }")
	f.Add("substitute module('a:b') using project(':c')\nrepositories { maven { url \"${x}\"\ncontent { includeModuleByRegex '(', 'b' } } }")
	f.Add("if (a\n} } else else { [ ( \"${'\n/* '''")
	f.Fuzz(func(t *testing.T, rest string) {
		b := &gradleBuild{Folder: &dep.Folder{}, getenv: func(string) string { return "" }}
		s := script{gradleBuild: b, statement: parseScript("dependencies { api 'org.acme:kit:1.0' }\nplain()\n" + rest), variables: map[string]string{}}
		s.addVariables(map[string]string{})
		b.scripts = []script{s}
		all := b.declarations()
		if len(all) == 0 || all[0].Name != "org.acme:kit" || all[0].Version != "1.0" {
			t.Fatalf("got %+v", all)
		}
		if !strings.Contains(rest, "project") && !strings.Contains(rest, "include") { // these would read other folders
			_, _ = settle(all[:1], b.overrides())
			b.remotes(all[0].Name)
		}
	})
}
