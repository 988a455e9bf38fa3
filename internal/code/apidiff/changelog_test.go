package apidiff

import (
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// A release cites only lines that exist.
func FuzzChangelog(f *testing.F) {
	f.Add([]byte("# Changes\n\n## [1.1.0] - 2020-01-01\n### Added\n- a\n\n\n1.0.0\r\n-----\r\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		content, _ := text.Decode(raw)
		for _, file := range []string{"CHANGELOG.md", "NEWS", "changes.rst"} {
			for _, r := range releasesIn(t.Context(), file, content) {
				if r.StartLine < 1 || r.EndLine < r.StartLine || r.EndLine > len(text.Lines(string(content))) {
					t.Errorf("%s gave %+v", file, r)
				}
			}
		}
	})
}
