package csharp

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/lsp"
)

func server() *lsp.Server {
	return &lsp.Server{
		Language: "csharp", Commands: []string{"csharp-ls"}, VersionArg: "--version", IDs: map[string]string{".cs": "csharp"},
		Manifests: []string{"*.csproj", "*.sln", "*.slnx", "*.props", "*.targets"}, Configure: configureServer,
	}
}

func configureServer(_ context.Context, l *lsp.Launch) error {
	if !l.Trusted {
		return lsp.Failure("the C# server runs a project's MSBuild files, so it is started only on a trusted working folder").
			WithHint("For a folder of your own, add --exact-restore.")
	}
	l.Env = []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "MSBUILDDISABLENODEREUSE=1"}
	return nil
}
