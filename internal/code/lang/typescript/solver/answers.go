package solver

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// signaturesOf returns the ways to call a target, or else to construct it.
func (s *solver) signaturesOf(t target) []*signature {
	types := []*typ{s.valueOf(t.symbol, nil), s.instantiate(t.symbol, nil)}
	if m := s.memberOf(t); m != nil {
		types = []*typ{s.force(m.value)}
	}
	for _, callee := range types {
		if sh := s.shapeOf(callee); len(sh.calls) > 0 {
			return sh.calls
		} else if len(sh.constructs) > 0 {
			return sh.constructs
		}
	}
	return nil
}

func (s *solver) overloads(t target) []model.Result {
	var results []model.Result
	declaration := s.describeTarget(t)
	for _, sig := range s.signaturesOf(t) {
		s.refuel()
		r := declaration
		r.Parameters, r.ReturnType = s.parameters(sig), s.spellResult(sig)
		if s.isWritten(sig.node) {
			// A constant's signatures may be written elsewhere, with their own docs.
			if at := s.locate(sig.node); at.File == r.Location.File && s.packageAt(sig.node).Name == r.Package && (isMethod(sig.node) || isFunctionDeclaration(sig.node)) {
				r.Location = at
			}
			r.Doc = cmp.Or(docOf(sig.node), declaration.Doc)
			_, r.Deprecated = model.Deprecation(docOf(sig.node))
		}
		r.Signature = s.spellSignature(r.Name, sig, r.ReturnType)
		results = append(results, r)
	}
	return results
}

func (s *solver) spellSignature(name string, sig *signature, result string) string {
	line := name + s.spell(sig.generic().Field("type_parameters"), nil) +
		cmp.Or(s.spell(sig.node.Field("parameters"), sig.env), "("+sig.node.Field("parameter").Text()+")")
	switch {
	case sig.makes != nil:
		return "new " + line
	case result != "":
		return line + ": " + result
	}
	return line
}

func (s *solver) spellResult(sig *signature) string {
	if annotation := jsnode.Result(sig.node); annotation.Exists() {
		return s.spell(jsnode.Annotated(annotation), sig.env)
	}
	if documented := s.documented(sig.node, "returns", "").Type; documented != "" {
		return documented
	}
	t := s.result(sig)
	if t.kind() == kindLiteral {
		return t.base
	}
	return s.spellType(t, 0)
}

func (s *solver) parameters(sig *signature) []model.Parameter {
	var parameters []model.Parameter
	for _, n := range parametersOf(sig.node) {
		name := nameOf(n)
		if isRest(n) {
			name = name.First()
		}
		p := model.Parameter{Name: s.spell(name, nil), Type: s.spell(jsnode.Annotated(n.Field("type")), sig.env), Optional: isOptional(n), Rest: isRest(n)}
		if p.Type == "" {
			documented := s.documented(sig.node, "param", p.Name)
			p.Type, p.Optional = documented.Type, p.Optional || documented.Optional && !p.Rest
		}
		if value := constant(n.Field("value")); p.Type == "" && value != nil {
			p.Type = value.base
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// resolveType lists a type's members, with those that it inherits from any package,
// but not those of a standard type.
func (s *solver) resolveType(t target) model.Answer {
	r := s.describeTarget(t)
	subject := s.sides(t.symbol)[0]
	if m := s.memberOf(t); m != nil {
		subject = s.force(m.value)
	}
	sh := s.shapeOf(subject)
	var partial []string
	for _, m := range s.ownMembers(sh) {
		if s.refuel(); m.partial {
			partial = append(partial, m.name)
			continue
		}
		p := model.Property{Name: m.name, Type: s.spellMember(m), Optional: m.optional}
		if len(m.decls) > 0 {
			p.Doc = model.Summary(docOf(m.decls[0]))
			if owner := ownerOf(m.decls[0]); !slices.Contains(t.symbol.decls, owner) {
				p.From = owner.Field("name").Text()
			}
		}
		r.Properties = append(r.Properties, p)
	}
	if t.members == nil {
		r.Extends, r.Implements = nil, nil
		for _, decl := range s.merged(t.symbol).decls {
			part := s.describe(t.name, decl)
			r.Extends, r.Implements = append(r.Extends, part.Extends...), append(r.Implements, part.Implements...)
		}
	}
	return model.Answer{Results: []model.Result{r}, Warnings: slices.Concat(
		model.Warn(model.WarnNotListed, sh.missing),
		model.Warn("Only some alternatives of this union have these members, which are not listed", partial))}
}

func (s *solver) ownMembers(sh *shape) []*member {
	return slices.DeleteFunc(slices.Clone(sh.members), func(m *member) bool {
		return len(m.decls) > 0 && !s.isWritten(m.decls[0]) || m.name == "prototype" && len(m.decls) == 0
	})
}

// ownerOf returns the named type whose text holds a member, or no node.
func ownerOf(n cst.Node) cst.Node {
	for n.Exists() && !isClass(n) && !is(n, "interface_declaration", "type_alias_declaration") {
		n = n.Parent()
	}
	return n
}
