package lexical

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// MinQuoteBytes keeps a word or two, which stand anywhere, from counting as a quote.
const MinQuoteBytes = 12

var commentMark = text.Pattern(`(?m)^[ \t]*(/\*+|\*+/?|//[/!]?|#+|>)([ \t]|$)`)

// Uncomment drops the marks that start the lines of a comment, a list or a quotation.
func Uncomment(s string) string { return commentMark().ReplaceAllString(s, "") }

// Holds reports whether quote stands in source. Spacing may differ, and a
// comment may be quoted without the marks that start its lines.
func Holds(source, quote string) bool {
	quote = text.Collapse(quote)
	return len(quote) >= MinQuoteBytes &&
		(strings.Contains(text.Collapse(source), quote) || strings.Contains(text.Collapse(Uncomment(source)), quote))
}
