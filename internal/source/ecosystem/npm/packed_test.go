package npm

import (
	"testing"

	"github.com/searchdocs/searchdocs"
)

func TestEachShapeOfAPackReplyIsRead(t *testing.T) {
	const tarball = `{"name": "kiln", "version": "2.1.3", "integrity": "sha512-AAAA", "files": [{"path": "index.js"}]}`
	for _, printed := range []string{`[` + tarball + `]`, `{"kiln": ` + tarball + `}`, tarball} {
		if got, err := parsePacked([]byte(printed), "kiln"); err != nil || got != (packed{"2.1.3", "sha512-AAAA"}) {
			t.Errorf("%s: got %+v, %v", printed, got, err)
		}
	}
	for _, printed := range []string{"", "kiln-2.1.3.tgz", "[]", `{"kiln": {}}`} {
		if _, err := parsePacked([]byte(printed), "kiln"); err == nil || searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) {
			t.Errorf("%q: got %v", printed, err)
		}
	}
}
