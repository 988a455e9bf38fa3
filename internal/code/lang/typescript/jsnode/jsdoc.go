package jsnode

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Tag is a JSDoc tag that states a type, such as "@param {Type} [name=default]".
type Tag struct {
	// Kind is param, returns, type or typedef.
	Kind, Type, Name string
	Optional         bool
}

// Tags reads those tags from a doc comment.
func Tags(doc string) (tags []Tag) {
	for {
		_, rest, found := strings.Cut(doc, "@")
		if !found {
			return tags
		}
		doc = strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
		tag := Tag{Kind: rest[:len(rest)-len(doc)]}
		switch tag.Kind {
		case "return":
			tag.Kind = "returns"
		case "param", "returns", "type", "typedef":
		default:
			continue
		}
		if tag.Type, doc = braced(doc); tag.Type == "" {
			continue
		}
		tag.Type, tag.Optional = strings.CutSuffix(tag.Type, "=")
		name, bracketed := strings.CutPrefix(strings.TrimLeft(doc, " \t"), "[")
		if end := strings.IndexAny(name, " \t\r\n=]*"); end >= 0 {
			name = name[:end]
		}
		tag.Name, tag.Optional = name, tag.Optional || bracketed
		tags = append(tags, tag)
	}
}

// FindTag returns the first tag of a kind, and with that name if one is given, or the zero Tag.
func FindTag(doc, kind, name string) Tag {
	for _, tag := range Tags(doc) {
		if tag.Kind == kind && (name == "" || tag.Name == name) {
			return tag
		}
	}
	return Tag{}
}

// braced splits "{Type} rest". A brace that is never closed takes all the rest.
func braced(text string) (typ, rest string) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		return "", text
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return model.OneLine(text[1:i]), text[i+1:]
			}
		}
	}
	return "", ""
}
