package python

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/searchdocs/searchdocs/internal/code/lsp"
)

func server() *lsp.Server {
	return &lsp.Server{
		Language: "python", Commands: []string{"pyright-langserver --stdio"}, IDs: map[string]string{".py": "python", ".pyi": "python"},
		Manifests: []string{"py.typed"}, Configure: configureServer,
	}
}

// configureServer names an interpreter that is not there. pyright would run a
// real one to find packages, and with it their .pth files.
func configureServer(_ context.Context, l *lsp.Launch) error {
	const analysis = `{"autoSearchPaths": true, "typeCheckingMode": "off", "diagnosticMode": "openFilesOnly"}`
	l.Sections = map[string]string{"python.analysis": analysis, "python": `{"analysis": ` + analysis + `}`}
	if !l.Trusted {
		l.Sections["python"] = fmt.Sprintf(`{"analysis": %s, "pythonPath": %s}`, analysis, lsp.Quote(filepath.Join(l.Scratch, "none", "no-python")))
	}
	return nil
}
