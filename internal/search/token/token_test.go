package token

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for identifier, want := range map[string]string{
		"parseHTTPHeader2": "parse http header 2", "MAX_IDLE_conns": "max idle conns", "$ref": "ref", "utf8": "utf8",
		"userIDs": "user ids", "IDsByName": "ids by name", "größeÄndern": "größe ändern", "__": "",
	} {
		if got := strings.Join(Split(identifier), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	if got := strings.Join(Terms("How does the parser use maxRetries? 窯変"), " "); got != "pars use max retri 窯 変" {
		t.Errorf("got %q", got)
	}
}
