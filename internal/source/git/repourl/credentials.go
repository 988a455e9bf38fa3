package repourl

import (
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// credentials matches a URL up to its host, if it has a password or a user as
// long as a token. A request is stored, and its question goes to a model.
var credentials = text.Pattern(`://(?:([^/\s:]*:)[^/\s]+|[\w.-]{26,})@`)

func hasCredentials(s string) bool { return strings.Contains(s, "://") && credentials().MatchString(s) }

// WithoutCredentials masks the passwords and tokens of the URLs in a question. It
// keeps the rest, as a question may be about the URL's shape.
func WithoutCredentials(question string) string {
	if !hasCredentials(question) {
		return question
	}
	return credentials().ReplaceAllString(question, "://${1}***@")
}

// RefuseCredentials returns INVALID_URL for an address that holds a password or a token.
func RefuseCredentials(address string) error {
	if hasCredentials(address) || strings.Contains(address, "://***@") {
		return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "the URL holds a password or a token").
			WithHint("Leave it out, and use a token variable or git's credential helper.")
	}
	return nil
}
