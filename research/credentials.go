package research

import (
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs"
)

// credentials matches a URL up to its host, if it has a password or a user as
// long as a token. A request is stored, and its question goes to a model.
var credentials = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`://(?:([^/\s:]*:)[^/\s]+|[\w.-]{26,})@`)
})

func hasCredentials(s string) bool { return strings.Contains(s, "://") && credentials().MatchString(s) }

// withoutCredentials masks them, as a question may be about the URL's shape.
func withoutCredentials(question string) string {
	if !hasCredentials(question) {
		return question
	}
	return credentials().ReplaceAllString(question, "://${1}***@")
}

func checkURL(address string) error {
	if hasCredentials(address) || strings.Contains(address, "://***@") {
		return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "the URL holds a password or a token").
			WithHint("Leave it out, and use a token variable or git's credential helper.")
	}
	return nil
}
