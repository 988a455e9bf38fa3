package lang_test

import (
	"os"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestFetchedCodeIsNeverTrusted(t *testing.T) {
	source, err := tree.Open(testkit.Folder(t, testkit.Files{"a.cs": ""}), false)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	w := lsp.New(source, lang.Servers(), lsp.Config{Trust: true, Scratch: t.TempDir(), Commands: map[string]string{"csharp": `"` + os.Args[0] + `" -test.run=none`}})
	defer w.Close()
	if err := w.Use(t.Context(), "a.cs", lsp.Files{"a.cs": ""}, nil); err == nil || !strings.Contains(err.Error(), "MSBuild") {
		t.Errorf("got %v", err)
	}
}
