package ecosystem_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

func TestEachShapeOfNPMPack(t *testing.T) {
	const packed = `{"name": "kit", "version": "1.0.0", "files": [{"path": "index.js"}]}`
	for _, printed := range []string{"[" + packed + "]", `{"kit": ` + packed + "}", `{"version": ` + packed + "}"} {
		isolate(t)
		standIn(t, "npm", reply{Stdout: printed, Files: map[string][]byte{"kit.tgz": tarOf(t, map[string]string{"package/index.js": ""})}})
		c, err := ecosystem.Registry{}.Download(t.Context(), ecosystem.Release{Ecosystem: searchdocs.NPM, Name: "kit", Version: "1.0.0"}, filepath.Join(t.TempDir(), "new"))
		if got := outcome(c.Release, err); got != "kit 1.0.0" {
			t.Errorf("%s gave %s (%v)", printed, got, err)
		}
	}
}

func TestAnUnreadableReplyProvesNothing(t *testing.T) {
	for manager, kind := range map[string]searchdocs.Ecosystem{"npm": searchdocs.NPM, "pip": searchdocs.PyPI} {
		for _, printed := range []string{"", "{}", "[]", "Welcome to the proxy", `{"result": {"release": "1.0.0"}}`, `[{"name": "kit"}]`} {
			t.Run(manager+" "+printed, func(t *testing.T) {
				isolate(t)
				standIn(t, manager, reply{Stdout: printed})
				registry, release := ecosystem.Registry{}, ecosystem.Release{Ecosystem: kind, Name: "kit", Version: "1.0.0"}
				_, resolving := registry.Resolve(t.Context(), kind, "kit", "1.0.0")
				_, describing := registry.Describe(t.Context(), release)
				_, downloading := registry.Download(t.Context(), release, t.TempDir())
				for _, err := range []error{resolving, describing, downloading} {
					if !searchdocs.HasCode(err, searchdocs.CodeToolFailed) || !strings.Contains(err.Error(), "cannot be read") {
						t.Errorf("got %v", err)
					}
				}
			})
		}
	}
}
