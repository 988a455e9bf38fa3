package gotypes

import (
	"fmt"
	"testing"

	"github.com/searchdocs/searchdocs"

	"github.com/searchdocs/searchdocs/internal/code/project"
)

func TestFolders(t *testing.T) {
	modules := project.Set{{Ecosystem: searchdocs.Go, Name: "m.example/x", Dir: "."}, {Ecosystem: searchdocs.Go, Name: "m.example/x/v2", Dir: "v2"}}
	for _, test := range []struct {
		set                        project.Set
		importer, importPath, want string
	}{
		{modules, "a.go", "m.example/x", "[. vendor/m.example/x]"},
		{modules, "a.go", "m.example/xy", "[vendor/m.example/xy]"},
		{modules, "", "m.example/y", "[vendor/m.example/y v2/vendor/m.example/y]"},
		{nil, "a.go", "m.example/x/y", "[x/y y]"},
		{nil, "a.go", "net/http", "[]"},
	} {
		if got := fmt.Sprint(Folders(test.set, test.importer, test.importPath)); got != test.want {
			t.Errorf("%s in %s: got %s, want %s", test.importPath, test.importer, got, test.want)
		}
	}
}
