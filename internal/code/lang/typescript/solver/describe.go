package solver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (s *solver) describeTarget(t target) model.Result {
	s.refuel()
	if t.symbol.foreign != "" {
		r := s.describe(t.name, t.via.Or(t.symbol.home()))
		r.Kind, r.Package = model.KindReexport, layout.PackageOf(t.symbol.foreign)
		r.Signature = cmp.Or(t.symbol.name, "*") + ` from "` + t.symbol.foreign + `"`
		return r
	}
	m := s.memberOf(t)
	if m == nil {
		return s.describe(t.name, t.symbol.decl(func(n cst.Node) bool { return !isNamespace(n) }).Or(t.symbol.home()))
	}
	decl := t.symbol.home()
	if len(m.decls) > 0 && s.isWritten(m.decls[0]) {
		decl = m.decls[0]
	}
	r := s.describe(m.name, decl)
	r.Container = strings.Join(slices.Concat([]string{t.name}, t.members[:len(t.members)-1]), ".")
	return r
}

// describe says what the text of a declaration says.
func (s *solver) describe(name string, decl cst.Node) model.Result {
	r := model.Result{Name: name, Kind: kindOf(decl), Location: s.locate(decl), Signature: s.header(decl), Doc: docOf(decl)}
	r.Package, r.Version = s.packageAt(decl).Name, s.packageAt(decl).Version
	_, r.Deprecated = model.Deprecation(r.Doc)
	if callable := callableOf(decl); callable.Exists() {
		r.Parameters = s.parameters(&signature{node: callable})
		r.ReturnType = s.spell(jsnode.ResultType(callable), nil)
	}
	for _, parent := range parentsOf(decl, "extends") {
		r.Extends = append(r.Extends, model.OneLine(parent.Field("name").Or(parent).Text()))
	}
	for _, parent := range parentsOf(decl, "implements") {
		r.Implements = append(r.Implements, parent.Field("name").Or(parent).Text())
	}
	return r
}

// packageAt names the dependency that holds n. It is zero for the source itself.
func (c *Checker) packageAt(n cst.Node) model.Package {
	if f := c.fileOf(n); f != nil && f.pkg != nil && f.pkg != c.root {
		return f.pkg.source.Package
	}
	return model.Package{}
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
	if value := valueIn(decl); jsnode.IsFunction(value) {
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
		return model.KindReexport
	case whole(decl).Parent().Has("const"):
		return "constant"
	}
	return "variable"
}

func (c *Checker) locate(decl cst.Node) model.Span {
	f := c.fileOf(decl)
	if f == nil {
		return model.Span{}
	}
	if anchor, isComment := c.anchors[rootOf(decl)]; isComment {
		return c.locate(anchor)
	}
	if is(decl, "program") {
		return model.Span{File: f.path, Line: 1}
	}
	name := nameOf(decl)
	return model.Span{File: f.path, Line: name.Line(), Column: name.Column(), EndLine: whole(decl).EndLine()}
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
