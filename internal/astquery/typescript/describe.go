package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
	"github.com/searchdocs/searchdocs/internal/syntax/cst"
	"github.com/searchdocs/searchdocs/internal/text"
)

func (s *solver) describeTarget(t target) check.Result {
	s.refuel()
	if t.symbol.foreign != "" {
		r := s.describe(t.name, t.via.Or(t.symbol.home()))
		r.Kind, r.Package = check.KindReexport, packageOf(t.symbol.foreign)
		r.Signature = cmp.Or(t.symbol.name, "*") + ` from "` + t.symbol.foreign + `"`
		return r
	}
	m := s.memberOf(t)
	if m == nil {
		return s.describe(t.name, t.symbol.decl(func(n cst.Node) bool { return !isNamespace(n) }).Or(t.symbol.home()))
	}
	decl := t.symbol.home()
	if len(m.decls) > 0 && s.isOwn(m.decls[0]) {
		decl = m.decls[0]
	}
	r := s.describe(m.name, decl)
	r.Container = strings.Join(slices.Concat([]string{t.name}, t.members[:len(t.members)-1]), ".")
	return r
}

// describe says what the text of a declaration says.
func (s *solver) describe(name string, decl cst.Node) check.Result {
	r := check.Result{Name: name, Kind: kindOf(decl), Location: s.locate(decl), Signature: s.header(decl), Doc: s.docOf(decl)}
	_, r.Deprecated = check.Deprecation(r.Doc)
	if callable := callableOf(decl); callable.Exists() {
		r.Parameters = s.parameters(&signature{node: callable})
		r.ReturnType = s.spell(annotated(resultOf(callable)), nil)
	}
	for _, parent := range parentsOf(decl, "extends") {
		r.Extends = append(r.Extends, check.OneLine(parent.Field("name").Or(parent).Text()))
	}
	for _, parent := range parentsOf(decl, "implements") {
		r.Implements = append(r.Implements, parent.Field("name").Or(parent).Text())
	}
	return r
}

// whole widens a variable's name to its declarator.
func whole(decl cst.Node) cst.Node {
	if is(decl.Parent(), "variable_declarator") && decl.FieldName() == "name" {
		return decl.Parent()
	}
	return decl
}

// valueIn returns the value that a variable, a field or an assignment is given.
func valueIn(decl cst.Node) cst.Node {
	if decl = whole(decl); is(decl, "type_alias_declaration") {
		return cst.Node{}
	}
	return unwrap(decl.Field("value").Or(decl.Field("right")))
}

// callableOf returns the function that a declaration is or is given, or no node.
func callableOf(decl cst.Node) cst.Node {
	if isCallable(decl) && !isAccessor(decl) {
		return decl
	}
	if value := valueIn(decl); isFunctionValue(value) {
		return value
	}
	return cst.Node{}
}

func kindOf(decl cst.Node) string {
	isMember := isMethod(decl) || isParameter(decl) || is(decl, "public_field_definition", "property_signature", "pair") ||
		is(decl, "assignment_expression") && !isExportAssignment(decl)
	switch {
	case isClass(decl) || isClass(valueIn(decl)):
		return "class"
	case isConstructor(decl):
		return "constructor"
	case isMember && callableOf(decl).Exists():
		return "method"
	case isMember:
		return "field"
	case callableOf(decl).Exists():
		return "function"
	case isNamespace(decl) || is(decl, "program"):
		return "module"
	case is(decl.Parent(), "enum_body"):
		return "enum_member"
	case is(decl, "interface_declaration", "enum_declaration", "type_alias_declaration"):
		return strings.Split(decl.Kind(), "_")[0]
	case isImport(decl) || is(decl, "export_specifier"):
		return check.KindReexport
	case whole(decl).Parent().Has("const"):
		return "constant"
	}
	return "variable"
}

func (c *Checker) locate(decl cst.Node) check.Location {
	f := c.fileOf(decl)
	if f == nil {
		return check.Location{}
	}
	if is(decl, "program") {
		return check.Location{File: f.path, Line: 1}
	}
	name := nameOf(decl)
	return check.Location{File: f.path, Line: name.Line(), Column: name.Column(), EndLine: whole(decl).EndLine()}
}

// header returns a declaration without its body, on one line.
func (s *solver) header(decl cst.Node) string {
	const longestValue = 120
	if is(decl, "program") {
		return `module "` + s.fileOf(decl).path + `"`
	}
	n, value := whole(decl), valueIn(decl)
	var keyword string
	if is(n, "variable_declarator") {
		keyword = n.Parent().Head().Text() + " "
	}
	if body := n.Field("body").Or(value.Field("body")); body.Exists() {
		return keyword + strings.TrimSuffix(s.spellTo(n, body.Start(), nil), " =>")
	}
	if value.Exists() && len(value.Text()) > longestValue {
		return keyword + s.spellTo(n, value.Start(), nil) + " " + text.Clip(s.spellTo(value, value.Start()+2*longestValue, nil), longestValue)
	}
	return keyword + strings.TrimRight(s.spell(n, nil), ";,")
}

// annotated drops the colon from a type annotation.
func annotated(n cst.Node) cst.Node {
	if strings.HasSuffix(n.Kind(), "_annotation") {
		return n.First()
	}
	return n
}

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
	return strings.NewReplacer("( ", "(", ", )", ")", " )", ")", "< ", "<", ", >", ">").Replace(check.OneLine(out.String()))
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
		return s.spell(annotated(l.node), l.env)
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
	return parameters + " => " + cmp.Or(s.spell(annotated(resultOf(sig.node)), sig.env), "…")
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
			return check.OneLine(strings.Join(words, " | "))
		}
		return check.OneLine(strings.Join(words, " & "))
	}
	if m.retyped || len(m.decls) == 0 {
		return s.spellLazy(m.value)
	}
	decl := m.decls[0]
	if annotation := resultOf(decl); annotation.Exists() && !m.isMethod() {
		return s.spell(annotated(annotation), m.env)
	}
	t := s.force(m.value)
	if t.kind() == kindLiteral && !decl.Has("readonly") && is(decl, "public_field_definition", "assignment_expression") {
		return t.base
	}
	return s.spellType(t, 0)
}
