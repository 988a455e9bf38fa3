package extract

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// A route's path is often a constant, which may be declared in another file. So a
// walker turns string expressions into a [model.String], and the builder notes the
// names that a path needs. Whoever can resolve those walks the file again, with
// [Builder.Constants] set.

// Literal is a string as written between its quotes.
func Literal(content string) model.String { return model.String{{Text: content}} }

// Computed is an expression whose value cannot be told from the source.
func Computed(code string) model.String {
	return model.String{{Text: text.Clip(code, MaxValueBytes), IsCode: true}}
}

// Quoted reads a string literal. Any other code is [Computed].
func Quoted(code string) model.String {
	if content, ok := Unquote(code); ok {
		return Literal(content)
	}
	return Computed(code)
}

// NamedString is the value of a name or a path of names, whose last name is at offset.
func (b *Builder) NamedString(code string, offset int) model.String {
	if bound, ok := b.Lookup(code); ok && !bound.Declared && bound.text != nil {
		return bound.text
	}
	value := Computed(code)
	if HandlerName(code) != "" {
		value[0].Name.Line, value[0].Name.Column = b.lines.Position(offset)
	}
	return value
}

// Concat joins strings. One that grows too long to be a path becomes [Computed].
func Concat(parts ...model.String) model.String {
	const maxPieces = 32
	joined := slices.Concat(parts...)
	if len(joined) > maxPieces {
		return Computed("...")
	}
	return joined
}

// SetValue records the string that a symbol always holds.
func (b *Builder) SetValue(id int, value model.String) {
	size := 0
	for _, piece := range value {
		if size += len(piece.Text); size > model.MaxExprBytes || piece.IsCode && piece.Name.Line == 0 {
			return
		}
	}
	b.Symbol(id).Value = value
}

// SetLocal records the string that a local variable holds from here on, or with nil that this is not known.
func (b *Builder) SetLocal(name string, value model.String) {
	if i := b.Index(name); i >= 0 {
		b.bindings[i].text = value
	}
}

// unknownMark opens what is not known in a path. Spring writes its properties so too.
const unknownMark = "${"

// RoutePath spells out a route's path or prefix, with ${code} for what is not known.
func (b *Builder) RoutePath(value model.String) string {
	var path strings.Builder
	for _, piece := range value {
		known, ok := b.Constants[piece.Name]
		switch {
		case !piece.IsCode:
			path.WriteString(piece.Text)
		case ok:
			path.WriteString(known)
		default:
			path.WriteString(unknownMark + b.OneLine(piece.Text, MaxValueBytes) + "}")
			if piece.Name.Line > 0 {
				b.File.RouteNames = append(b.File.RouteNames, piece.Name)
			}
		}
	}
	return path.String()
}

// StartsUnknown reports whether nothing can be said of how a path starts.
func StartsUnknown(path string) bool { return strings.HasPrefix(path, unknownMark) }

// IsRouterName reports whether a variable is named as routers are. That decides
// whether a call is a route when its path gives no sign.
func IsRouterName(variable string) bool {
	name := strings.ToLower(model.LastName(variable))
	return name == "app" || strings.HasSuffix(name, "router") || strings.HasSuffix(name, "blueprint") || name == "bp" || strings.HasSuffix(name, "_bp")
}
