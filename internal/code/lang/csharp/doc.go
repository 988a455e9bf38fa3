package csharp

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/extract"
)

// xmlDocTag matches an opening or closing tag.
var xmlDocTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</?\w+[^<>]*>`)
})

// plainXMLDoc keeps the words of an XML doc comment.
func plainXMLDoc(doc string) string {
	if !strings.Contains(doc, "<") {
		return doc
	}
	doc = xmlDocTag().ReplaceAllStringFunc(doc, func(tag string) string {
		_, value, hasValue := strings.Cut(tag, `"`)
		value, _, _ = strings.Cut(value, `"`)
		switch {
		case hasValue && strings.HasSuffix(tag, "/>"):
			return value
		case hasValue && extract.HasAnyPrefix(tag, "<param ", "<typeparam ", "<exception "):
			return value + ": "
		}
		return ""
	})
	return html.UnescapeString(extract.Dedent(text.Lines(strings.TrimSpace(doc))))
}
