package solver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (s *solver) spell(n cst.Node, e *env) string { return s.spellTo(n, n.End(), e) }

// spellTo writes n up to an offset on one line, without comments or decorators,
// and with the type parameters that e binds filled in.
func (s *solver) spellTo(n cst.Node, end int, e *env) string {
	const longest, longestPattern = 4000, 80
	if !s.enter() {
		return "…"
	}
	defer s.leave()
	var out strings.Builder
	source, at := n.Text(), n.Start()
	isDropped := func(part cst.Node) bool { return part.IsComment() || is(part, "decorator") }
	for part := range walk(n, isDropped) {
		if part.Start() >= end || out.Len() > longest {
			break
		} else if part.Start() < at {
			continue
		}
		replacement := " "
		if isImportPrefix(part) {
			replacement = ""
		} else if is(part, "object_pattern") && len(part.Text()) > longestPattern {
			replacement = "{…}"
		} else if !isDropped(part) {
			if e == nil || e.get(s.parameterIn(part)) == nil {
				continue
			}
			replacement = s.spellLazy(e.get(s.parameterIn(part)))
		}
		out.WriteString(source[at-n.Start():part.Start()-n.Start()] + replacement)
		at = part.End()
	}
	out.WriteString(source[at-n.Start() : max(at, min(end, n.End()))-n.Start()])
	return strings.NewReplacer("( ", "(", ", )", ")", " )", ")", "< ", "<", ", >", ">").Replace(model.OneLine(out.String()))
}

// isImportPrefix reports whether n is part of the import("./a"). before a type's name.
func isImportPrefix(n cst.Node) bool {
	if is(n, ".") {
		n = n.Prev()
	}
	return is(n.Next(), ".") && (is(n, "identifier") && strings.HasPrefix(n.Text(), "import(") || is(n.Field("function"), "import"))
}

func (s *solver) spellLazy(l *lazy) string {
	if l.node.Exists() {
		return s.spell(jsnode.Annotated(l.node), l.env)
	}
	return cmp.Or(s.spellType(s.force(l), 0), "unknown")
}

// spellType writes a type that was inferred, and is empty if it is unknown.
func (s *solver) spellType(t *typ, depth int) string {
	const deepest = 3
	if t == nil || depth > deepest {
		return ""
	}
	var words []string
	for _, part := range t.parts {
		words = append(words, s.spellType(part, depth+1))
	}
	for i := range t.args {
		words = append(words, cmp.Or(s.spellType(s.argument(t, i), depth+1), "unknown"))
	}
	switch {
	case t.form == kindLiteral && t.base == "string":
		return `"` + t.name + `"`
	case t.name != "":
		return t.name
	case t.form == kindParameter:
		return t.node.First().Text()
	case t.form == kindUnion:
		return cmp.Or(strings.Join(slices.Compact(words), " | "), "never")
	case t.form == kindIntersection:
		return strings.Join(words, " & ")
	case t.form == kindTuple:
		return "[" + strings.Join(words, ", ") + "]"
	case t.symbol != nil && len(words) > 0:
		return t.symbol.name + "<" + strings.Join(words, ", ") + ">"
	case t.symbol != nil:
		return t.symbol.name
	}
	return s.spellShape(s.shapeOf(t))
}

func (s *solver) spellShape(sh *shape) string {
	const mostNames = 12
	if len(sh.calls) > 0 {
		return s.spellCallable(sh.calls[0])
	}
	var names []string
	for _, m := range sh.members[:min(mostNames, len(sh.members))] {
		names = append(names, m.name)
	}
	if len(sh.members) > mostNames {
		names = append(names, "…")
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (s *solver) spellCallable(sig *signature) string {
	parameters := s.spell(sig.node.Field("type_parameters"), nil) + s.spell(sig.node.Field("parameters").Or(sig.node.Field("parameter")), sig.env)
	return parameters + " => " + cmp.Or(s.spell(jsnode.ResultType(sig.node), sig.env), "…")
}

// spellMember writes a member's type.
func (s *solver) spellMember(m *member) string {
	if len(m.versions) > 0 && !m.retyped && s.enter() {
		defer s.leave()
		var words []string
		for _, version := range m.versions {
			if word := s.spellMember(version); !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
		if m.form == kindUnion {
			return model.OneLine(strings.Join(words, " | "))
		}
		return model.OneLine(strings.Join(words, " & "))
	}
	if m.retyped || len(m.decls) == 0 {
		return s.spellLazy(m.value)
	}
	decl := m.decls[0]
	if annotation := jsnode.Result(decl); annotation.Exists() && !m.isMethod() {
		return s.spell(jsnode.Annotated(annotation), m.env)
	}
	t := s.force(m.value)
	if t.kind() == kindLiteral && is(decl, "assignment_expression") {
		return t.base
	}
	return s.spellType(t, 0)
}
