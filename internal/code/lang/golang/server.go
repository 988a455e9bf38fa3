package golang

import (
	"context"
	"path/filepath"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
)

func server() *lsp.Server {
	return &lsp.Server{
		Language: "go", Commands: []string{"gopls"}, VersionArg: "version", IDs: map[string]string{".go": "go"},
		Manifests: []string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, Configure: configureServer,
	}
}

func configureServer(_ context.Context, l *lsp.Launch) error {
	l.Options = `{"diagnosticsTrigger": "Save", "diagnosticsDelay": "1h", "staticcheck": false, "expandWorkspaceToModule": false}`
	l.Sections = map[string]string{"gopls": l.Options}
	if l.Trusted {
		return nil
	}
	// An empty value would leave the one from "go env -w" in force.
	l.Env = []string{
		"GOTOOLCHAIN=local", "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOVCS=*:off",
		"CGO_ENABLED=0", "GOPACKAGESDRIVER=off", "GOFLAGS=-buildvcs=false", "GOWORK=off",
	}
	if work := filepath.Join(l.Root, "go.work"); disk.Exists(work) {
		l.Env = append(l.Env, "GOWORK="+work)
	}
	return nil
}
