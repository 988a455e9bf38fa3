package solver

import (
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/grammar"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
)

// docOf returns the comment just before a declaration, without its markers.
func docOf(decl cst.Node) string {
	n := decl
	for is(n.Parent(), "variable_declarator", "lexical_declaration", "variable_declaration", "ambient_declaration", "export_statement",
		"expression_statement", "assignment_expression", "type_annotation") || n.FieldName() == "value" && is(n.Parent(), "pair", "public_field_definition") {
		n = n.Parent()
	}
	for is(n.Prev(), "decorator") {
		n = n.Prev()
	}
	if doc := extract.DocBefore(n); !strings.Contains(doc, "@license") {
		return doc
	}
	return ""
}

// documented returns a tag of a declaration's comment. Only JavaScript declares types so.
func (c *Checker) documented(decl cst.Node, kind, name string) jsnode.Tag {
	if f := c.fileOf(decl); f == nil || !f.isJavaScript() || !strings.Contains(f.content, "@"+strings.TrimSuffix(kind, "s")) {
		return jsnode.Tag{}
	}
	return jsnode.FindTag(docOf(decl), kind, name)
}

// documentedType evaluates the type in a tag, or returns nil if there is none.
func (s *solver) documentedType(decl cst.Node, kind, name string) *typ {
	tag := s.documented(decl, kind, name)
	if tag.Type == "" {
		return nil
	}
	s.doubt() // nothing has checked it
	if t := s.typeFrom(s.inComment(decl, aliasFor("T", tag.Type)).First().Field("value"), nil); t != nil {
		return t
	}
	return s.instantiate(s.lookup(decl, tag.Type, asValue), []*lazy{}) // a constructor function
}

func aliasFor(name, written string) string {
	written = strings.NewReplacer(".<", "<", "*", "any").Replace(strings.Trim(written, "?!"))
	return "type " + name + " = " + written + ";\n"
}

// comment is TypeScript that stands for the JSDoc at a place.
type comment struct {
	at   cst.Node
	code string
}

// inComment parses code as if it were written at a place in a file.
func (s *solver) inComment(at cst.Node, code string) cst.Node {
	root, known := s.comments[comment{at, code}]
	if !known {
		root, _ = cst.Parse(s.ctx, grammar.TypeScript(), code) // a failure leaves no type
		if s.comments[comment{at, code}] = root; root.Exists() {
			s.byRoot[root], s.anchors[root] = s.fileOf(at), at
		}
	}
	return root
}

var importTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(import\s[^@;]*?\sfrom\s*["'][^"'\n]*["'])`) })

// typedef returns what a JavaScript file's @typedef or @import declares under a name, or nil.
func (s *solver) typedef(f *file, name string) *symbol {
	if f.typedefs == nil {
		var code strings.Builder
		for n := range walk(f.root, nil) {
			if !n.IsComment() || !strings.Contains(n.Text(), "@typedef") && !strings.Contains(n.Text(), "@import") {
				continue
			}
			doc := extract.CleanComment(n.Text())
			for _, found := range importTag().FindAllStringSubmatch(doc, -1) {
				code.WriteString(found[1] + ";\n")
			}
			for _, tag := range jsnode.Tags(doc) {
				if tag.Kind == "typedef" && !strings.EqualFold(tag.Type, "object") {
					code.WriteString(aliasFor(tag.Name, tag.Type))
				}
			}
		}
		f.typedefs = s.scopeOf(s.inComment(f.root.Head(), code.String()))
	}
	return f.typedefs.names[name]
}
