package nuget

import (
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// Text that follows "true Or" never makes a condition false.
func FuzzCondition(f *testing.F) {
	f.Add(`!('$(A)|x' == 'b|x' And Exists('c')) Or $([MSBuild]::Is('a', F(1))) >= 2`)
	f.Add(`((' != $(`)
	f.Fuzz(func(t *testing.T, rest string) {
		e := &evaluation{properties: map[string]value{"a": {"b", true}}}
		if e.holds("true Or "+rest, "App.csproj") == dep.No {
			t.Errorf("true Or %s does not hold", rest)
		}
	})
}
