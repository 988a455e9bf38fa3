package setting

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/search/token"
)

func TestWhichLinesAreSettings(t *testing.T) {
	for code, want := range map[string]string{
		"const MAX_RETRIES = 3;":                             "MAX_RETRIES = 3 in ",
		"class Pool:\n    def send(self, retries: int = 2):": "retries: int = 2 in Pool.send",
		"const defaults = {\n  retryLimit: 2,":               "retryLimit: 2 in defaults",
		"function run() {\n  let retries = 0;":               "",
		"const MAX_RETRIES = limits.retries();":              "",
		"const MAX_REDIRECTS = 10;":                          "",
	} {
		lines, got := strings.Split(code, "\n"), ""
		if s, ok := settingAt(lines, len(lines)-1, token.Terms("retry")); ok {
			got = s.Assignment + " in " + s.Block
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}
