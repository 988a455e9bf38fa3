package lang

import (
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestCurrentSyntaxParses(t *testing.T) {
	for _, file := range testkit.Must(txtar.ParseFile("testdata/syntax/current.txtar"))(t).Files {
		facts := factsOf(t.Context(), file.Name, string(file.Data))
		if checkPlaces(t, facts, string(file.Data)); facts.HasErrors {
			t.Errorf("%s does not parse%s:\n%s", file.Name, facts.Damage(), file.Data)
		}
	}
}
