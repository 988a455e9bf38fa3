package python

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) stringValue(n cst.Node) model.String {
	var value model.String
	switch n.Kind() {
	case "string":
		isFormat := strings.ContainsAny(n.Head().Text(), "fF")
		for part := range n.Children() {
			switch content := part.Text(); {
			case part.Kind() == "interpolation" && extract.Count(part) == 1:
				value = extract.Concat(value, w.stringValue(part.First()))
			case part.Kind() == "interpolation":
				value = extract.Concat(value, extract.Computed(strings.Trim(content, "{}")))
			case part.Kind() == "string_content" && isFormat && len(content) <= model.MaxExprBytes:
				value = extract.Concat(value, extract.Literal(strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")))
			case part.Kind() == "string_content":
				value = extract.Concat(value, extract.Literal(content))
			}
		}
		return extract.Concat(value, extract.Literal(""))
	case "concatenated_string", "parenthesized_expression":
		for part := range n.Children() {
			value = extract.Concat(value, w.stringValue(part))
		}
		return value
	case "identifier", "attribute":
		if member := n.Field("object"); member.Kind() == "attribute" && n.Field("attribute").Text() == "value" {
			n = member // of an enum
		}
		return w.NamedString(n.Text(), n.Field("attribute").Or(n).Start())
	case "binary_operator":
		if n.Has("+") {
			return extract.Concat(w.stringValue(n.Field("left")), w.stringValue(n.Field("right")))
		}
	}
	return extract.Computed(n.Text())
}

// noteString records the string that an assignment gives a name. The name is the
// new symbol id, or else a local or a symbol that has been assigned before.
func (w *walker) noteString(assignment cst.Node, id int) {
	name, right := assignment.Field("left"), assignment.Field("right")
	if name.Kind() != "identifier" || !right.Exists() {
		return
	}
	key := extract.MemberKey{Parent: w.In, Name: name.Text()}
	switch bound, _ := w.Lookup(key.Name); {
	case id != model.None:
		// An annotated field is a default, which a settings class reads from the environment.
		if s := w.Symbol(id); s.Kind != model.Field || s.Type == "" || strings.Contains(s.Type, "Final") || strings.Contains(s.Type, "ClassVar") {
			w.SetValue(id, w.stringValue(right))
			w.constants[key] = id
		}
	case !w.inFunction || bound.Declared:
		if w.inFunction {
			key.Parent = model.None
		}
		if id, ok := w.constants[key]; ok {
			w.Symbol(id).Value = nil
		}
	case assignment.Kind() == "assignment" && assignment.Parent().Parent().Parent().Kind() == "function_definition":
		w.SetLocal(key.Name, w.stringValue(right))
	default: // it may not run
		w.SetLocal(key.Name, nil)
	}
}
