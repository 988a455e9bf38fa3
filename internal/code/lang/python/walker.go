package python

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

type walker struct {
	*extract.Builder
	// class is the class whose method is being walked, or None.
	class int
	// inFunction tells a function's variables from a class's or the module's, which are symbols.
	inFunction bool
	// assigned holds the variables and fields so far; only the first assignment declares one.
	assigned map[extract.MemberKey]bool
	// constants holds those of them that may have a string for a value.
	constants map[extract.MemberKey]int
}

var pyBuiltins = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`abs all any bool bytes callable classmethod dict enumerate float frozenset getattr hasattr id int
		isinstance issubclass iter len list map max min next object print property range repr reversed set setattr
		sorted staticmethod str sum super tuple type zip Exception ValueError TypeError KeyError AttributeError
		RuntimeError NotImplementedError ImportError __name__ __file__`)
})

func walk(ctx context.Context, b *extract.Builder) {
	root := b.Parse(ctx, grammar())
	b.Builtins, b.File.Doc = pyBuiltins(), docstring(root.First())
	b.Style.HashComments = true
	b.Collections = collections
	w := &walker{Builder: b, class: model.None, assigned: map[extract.MemberKey]bool{}, constants: map[extract.MemberKey]int{}}
	for n := range root.Children() {
		w.Expose(n.Field("definition").Or(n).Field("name").Text())
	}
	w.children(root)
	b.MarkImplementations()
}

// docstring returns the text of a statement that is only a string.
func docstring(statement cst.Node) string {
	if statement.Kind() != "expression_statement" {
		return ""
	}
	doc, _ := pyString(statement.First())
	return extract.Dedent(text.Lines(text.Clip(doc, extract.MaxDocBytes)))
}

func pyString(n cst.Node) (string, bool) {
	if n.Kind() != "string" {
		return "", false
	}
	return extract.Unquote(n.Text())
}

func pyVisibility(name string) model.Flags {
	if special := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"); special {
		return model.Exported | model.Entry
	}
	return extract.When(!strings.HasPrefix(name, "_"), model.Exported) | extract.When(strings.HasPrefix(name, "__"), model.Private)
}

func (w *walker) declare(s model.Declaration, name, whole cst.Node, doc string) int {
	s.Name = name.Text()
	s.Flags |= pyVisibility(s.Name)
	above := extract.Comment{Text: doc, Start: whole.Start()}
	if doc == "" {
		// A comment above a block's first statement hangs on what holds the block.
		if whole.Prev().Exists() {
			above = w.DocOf(whole)
		} else {
			above = w.DocOf(whole.Parent())
		}
	}
	return w.Add(s, extract.Place{Name: name.Start(), Start: whole.Start(), End: pyEnd(whole)}, above)
}

// pyEnd is where n's code ends; the parser gives a block the comments that follow it.
func pyEnd(n cst.Node) int {
	for n.Kind() != "expression_statement" {
		var last cst.Node
		for child := n.Head(); child.Exists(); child = child.Next() {
			if !child.IsComment() {
				last = child
			}
		}
		if !last.Exists() {
			break
		}
		n = last
	}
	return n.End()
}

func (w *walker) imports(n cst.Node) {
	module := n.Field("module_name")
	for part := range n.Children() {
		name, alias := part.Field("name").Or(part).Text(), part.Field("alias")
		imported := model.Import{From: module.Text(), Name: name, Local: name, Renamed: alias.Exists()}
		if alias.Exists() {
			imported.Local = alias.Text()
		}
		if !module.Exists() {
			imported.From, imported.Name = name, model.All
		}
		if part != module {
			w.AddImport(imported, part.Start())
			w.noteFramework(imported)
		}
	}
}

// definition visits a function or class; whole includes its decorators.
func (w *walker) definition(n, whole cst.Node) {
	s := model.Declaration{Signature: w.Header(n.Start(), n, n.Field("body"))}
	var decorators []cst.Node
	for decorator := range whole.Children() {
		if decorator.Kind() == "decorator" {
			decorators = append(decorators, decorator.First())
			markPyDecorator(&s, model.LastName(decorator.First().Field("function").Or(decorator.First()).Text()))
		}
	}
	w.Expose(n.Field("name").Text())
	if n.Kind() == "class_definition" {
		w.classDefinition(s, n, whole, decorators)
	} else {
		w.function(s, n, whole, decorators)
	}
}

func markPyDecorator(s *model.Declaration, name string) {
	switch name {
	case "property", "cached_property", "setter", "deleter":
		s.Kind = model.Field
	case "staticmethod", "classmethod":
		s.Flags |= model.Static
	case "abstractmethod":
		s.Flags |= model.Abstract
	case "overload":
		s.Flags |= model.Overload
	case "override":
		s.Flags |= model.Override
	case "deprecated":
		s.Flags |= model.Deprecated
	case "fixture":
		s.Flags |= model.Test
	default:
		s.Flags |= model.Decorated
	}
}

func (w *walker) classDefinition(s model.Declaration, n, whole cst.Node, decorators []cst.Node) {
	name, bases, body := n.Field("name"), n.Field("superclasses"), n.Field("body")
	s.Kind = model.Class
	for base := range bases.Children() {
		switch parent := extract.TypeName(base.Text()); {
		case base.Kind() == "keyword_argument", parent == "object", model.LastName(parent) == "Generic":
		default:
			s.Extends = append(s.Extends, parent)
			s.Flags |= extract.When(model.LastName(parent) == "ABC" || model.LastName(parent) == "Protocol", model.Abstract) | extract.When(strings.HasSuffix(parent, "TestCase"), model.Test)
		}
	}
	s.Flags |= extract.When(strings.HasPrefix(name.Text(), "Test") && len(s.Extends) == 0, model.Test)
	defer w.Leave(w.Enter(w.declare(s, name, whole, docstring(body.First()))))
	defer func(outer bool) { w.inFunction = outer }(w.inFunction)
	w.inFunction = false
	w.typeParams(n)
	for _, decorator := range decorators {
		w.value(decorator)
	}
	w.children(bases)
	w.children(body)
}

func (w *walker) function(s model.Declaration, n, whole cst.Node, decorators []cst.Node) {
	name, body, class := n.Field("name"), n.Field("body"), w.In
	isMethod := w.Symbol(class).Kind == model.Class
	hasSelf := isMethod && !slices.ContainsFunc(decorators, func(d cst.Node) bool { return d.Text() == "staticmethod" })
	switch {
	case !isMethod:
		s.Kind = model.Function
	case name.Text() == "__init__":
		s.Kind = model.Constructor
	case s.Kind == "":
		s.Kind = model.Method
	}
	if s.Params = w.params(n.Field("parameters")); hasSelf && len(s.Params) > 0 && !s.Params[0].Rest {
		s.Params = s.Params[1:]
	}
	s.Type = w.Code(n.Field("return_type"))
	s.Flags |= extract.When(n.Has("async"), model.Async) | extract.When(strings.HasPrefix(name.Text(), "test_"), model.Test)
	w.assigned[extract.MemberKey{Parent: class, Name: name.Text()}] = true
	id := w.declare(s, name, whole, docstring(body.First()))

	defer w.Leave(w.Enter(id))
	defer func(class int, inFunction bool) { w.class, w.inFunction = class, inFunction }(w.class, w.inFunction)
	for _, decorator := range decorators {
		w.value(decorator)
		w.route(decorator, name.Text())
	}
	w.typeParams(n)
	w.Yield(id, w.typ(n.Field("return_type")))
	if w.bindParams(n.Field("parameters"), hasSelf); isMethod {
		w.class = class
	}
	w.Local, w.inFunction = true, true
	w.hoist(body)
	for statement := range body.Children() {
		if value := w.value(statement); statement.Kind() == "return_statement" && s.Type == "" {
			w.Yield(id, extract.Constructed(value))
		}
	}
}

func (w *walker) typeParams(n cst.Node) {
	for param := range n.Field("type_parameters").Children() {
		name, _, _ := strings.Cut(strings.TrimLeft(param.Text(), "*"), ":")
		w.Bind(strings.TrimSpace(name), model.Unknown)
	}
}

// pyParamName returns the name in any form of parameter, with its stars.
func pyParamName(param cst.Node) cst.Node {
	if param.Kind() == "typed_parameter" {
		return param.First()
	}
	return param.Field("name").Or(param)
}

func (w *walker) params(list cst.Node) (params []model.Param) {
	for n := range list.Children() {
		if name, value := pyParamName(n).Text(), n.Field("value"); !strings.HasSuffix(n.Kind(), "_separator") {
			params = append(params, model.Param{
				Name: strings.TrimLeft(name, "*"), Type: w.Code(n.Field("type")), Default: w.OneLine(value.Text(), extract.MaxValueBytes),
				Optional: value.Exists(), Rest: strings.HasPrefix(name, "*"),
			})
		}
	}
	return params
}

// bindParams reads every annotation and default before it binds any name, as Python does.
func (w *walker) bindParams(list cst.Node, hasSelf bool) {
	var values []model.Expr
	for n := range list.Children() {
		values = append(values, w.typ(n.Field("type")).Or(w.value(n.Field("value"))))
	}
	for n := range list.Children() {
		name, value := pyParamName(n).Text(), values[0]
		if strings.HasPrefix(name, "*") {
			value = value.Collection()
		} else if hasSelf {
			value = model.This
		}
		w.Bind(strings.TrimLeft(name, "*"), value)
		values, hasSelf = values[1:], false
	}
}

// variable declares a module's or class's variable at its first assignment.
func (w *walker) variable(name, assignment cst.Node) (id int, isNew bool) {
	key := extract.MemberKey{Parent: w.In, Name: name.Text()}
	if w.assigned[key] {
		return model.None, false
	}
	w.assigned[key] = true
	s := model.Declaration{Kind: model.Variable, Type: w.Code(assignment.Field("type")), Signature: name.Text()}
	switch parent := w.Symbol(w.In); {
	case len(parent.Extends) > 0 && strings.HasSuffix(parent.Extends[len(parent.Extends)-1], "Enum") && name.Parent() == assignment:
		s.Kind = model.EnumMember
	case parent.Kind == model.Class:
		s.Kind = model.Field
	case model.LastName(s.Type) == "TypeAlias":
		s.Kind = model.Type
	case name.Text() == strings.ToUpper(name.Text()):
		s.Kind = model.Constant
	}
	if s.Type != "" {
		s.Signature += ": " + s.Type
	}
	s.Signature = w.WithValue(s.Signature, assignment.Field("right").Text())
	statement := assignment
	if assignment.Parent().Kind() == "expression_statement" {
		statement = assignment.Parent()
	}
	w.Expose(name.Text())
	return w.declare(s, name, statement, docstring(statement.Next())), true
}

// exportList notes the names in what is assigned or added to __all__.
func (w *walker) exportList(n cst.Node) {
	if name, ok := pyString(n); ok {
		w.AddExport(model.Export{Name: name, Local: name}, n.Start())
		return
	}
	for child := range n.Children() {
		w.exportList(child)
	}
}
