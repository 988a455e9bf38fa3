package typescript

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/lsp"
)

func server() *lsp.Server {
	return &lsp.Server{
		Language: "typescript", Commands: []string{"tsgo --lsp --stdio", "typescript-language-server --stdio"}, VersionArg: "--version",
		IDs: map[string]string{
			".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
			".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
		},
		Manifests: []string{"package.json", "tsconfig*.json", "jsconfig*.json"}, Harmless: "tsgo", Configure: configureServer,
	}
}

// configureServer stops both servers from installing @types packages. The
// workspace's own TypeScript and plugins are in node_modules, which no copy has.
func configureServer(_ context.Context, l *lsp.Launch) error {
	const noTypes = `{"disableAutomaticTypeAcquisition": true, "tsserver": {"automaticTypeAcquisition": {"enabled": false}}}`
	l.Options = `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}, "userPreferences": ` + noTypes + `}`
	l.Sections = map[string]string{"js/ts": noTypes, "typescript": noTypes, "javascript": noTypes}
	l.Env = []string{"npm_config_offline=true", "npm_config_ignore_scripts=true"}
	return nil
}
