package ecosystem

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
)

// TestTheTableIsComplete tells whoever adds an ecosystem what is still missing.
func TestTheTableIsComplete(t *testing.T) {
	var listed []searchdocs.Ecosystem
	for _, rules := range table() {
		listed = append(listed, rules.Ecosystem)
		for _, field := range strings.Fields("ValidName Example Normalize Manifests ParseManifest BuildFiles Dependencies Installed Environment HasSource Probes Versions Download") {
			if reflect.ValueOf(rules).FieldByName(field).IsZero() {
				t.Errorf("the rules of %s have no %s", rules.Ecosystem, field)
			}
		}
		for _, word := range slices.Concat(rules.Languages, rules.Aliases) {
			if got := Called(word); got != rules.Ecosystem {
				t.Errorf("%q stands for both %s and %s", word, got, rules.Ecosystem)
			}
		}
	}
	if !slices.Equal(listed, searchdocs.Ecosystems()) {
		t.Errorf("the table has %v, but searchdocs.Ecosystems has %v", listed, searchdocs.Ecosystems())
	}
}
