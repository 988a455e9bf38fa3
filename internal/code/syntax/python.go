package syntax

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

type pyWalker struct {
	*builder
	// class is the class whose method is being walked, or None.
	class int
	// inFunction tells a function's variables from a class's or the module's, which are symbols.
	inFunction bool
	// framework is the web framework that the file imports, if any.
	framework string
	// assigned holds the variables and fields so far; only the first assignment declares one.
	assigned map[memberKey]bool
}

var pyBuiltins = sync.OnceValue(func() map[string]bool {
	return wordSet(`abs all any bool bytes callable classmethod dict enumerate float frozenset getattr hasattr id int
		isinstance issubclass iter len list map max min next object print property range repr reversed set setattr
		sorted staticmethod str sum super tuple type zip Exception ValueError TypeError KeyError AttributeError
		RuntimeError NotImplementedError ImportError __name__ __file__`)
})

func extractPython(ctx context.Context, b *builder) {
	root := b.parse(ctx, cst.Python)
	b.builtins, b.file.Doc = pyBuiltins(), docstring(root.First())
	w := &pyWalker{builder: b, class: None, assigned: map[memberKey]bool{}}
	for n := range root.Children() {
		w.expose(n.Field("definition").Or(n).Field("name").Text())
	}
	w.children(root)
	b.markImplementations()
}

// docstring returns the text of a statement that is only a string.
func docstring(statement cst.Node) string {
	if statement.Kind() != "expression_statement" {
		return ""
	}
	doc, _ := pyString(statement.First())
	return dedent(text.Lines(text.Clip(doc, maxDocBytes)))
}

func pyString(n cst.Node) (string, bool) {
	if n.Kind() != "string" {
		return "", false
	}
	return unquote(n.Text())
}

func pyVisibility(name string) Flags {
	if special := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"); special {
		return Exported | Entry
	}
	return when(!strings.HasPrefix(name, "_"), Exported) | when(strings.HasPrefix(name, "__"), Private)
}

func (w *pyWalker) declare(s Symbol, name, whole cst.Node, doc string) int {
	s.Name = name.Text()
	s.Flags |= pyVisibility(s.Name)
	above := comment{doc, whole.Start()}
	if doc == "" {
		// A comment above a block's first statement hangs on what holds the block.
		if whole.Prev().Exists() {
			above = w.docOf(whole)
		} else {
			above = w.docOf(whole.Parent())
		}
	}
	return w.add(s, place{name.Start(), whole.Start(), pyEnd(whole)}, above)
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

func (w *pyWalker) imports(n cst.Node) {
	module := n.Field("module_name")
	for part := range n.Children() {
		name, alias := part.Field("name").Or(part).Text(), part.Field("alias")
		imported := Import{From: module.Text(), Name: name, Local: name, Renamed: alias.Exists()}
		if alias.Exists() {
			imported.Local = alias.Text()
		}
		if !module.Exists() {
			imported.From, imported.Name = name, All
		}
		if part != module {
			w.addImport(imported, part.Start())
			w.noteFramework(imported.From)
		}
	}
}

// definition visits a function or class; whole includes its decorators.
func (w *pyWalker) definition(n, whole cst.Node) {
	s := Symbol{Signature: w.header(n.Start(), n, n.Field("body"))}
	var decorators []cst.Node
	for decorator := range whole.Children() {
		if decorator.Kind() == "decorator" {
			decorators = append(decorators, decorator.First())
			markPyDecorator(&s, LastName(decorator.First().Field("function").Or(decorator.First()).Text()))
		}
	}
	w.expose(n.Field("name").Text())
	if n.Kind() == "class_definition" {
		w.classDefinition(s, n, whole, decorators)
	} else {
		w.function(s, n, whole, decorators)
	}
}

func markPyDecorator(s *Symbol, name string) {
	switch name {
	case "property", "cached_property", "setter", "deleter":
		s.Kind = Field
	case "staticmethod", "classmethod":
		s.Flags |= Static
	case "abstractmethod":
		s.Flags |= Abstract
	case "overload":
		s.Flags |= Overload
	case "override":
		s.Flags |= Override
	case "deprecated":
		s.Flags |= Deprecated
	case "fixture":
		s.Flags |= Test
	default:
		s.Flags |= Decorated
	}
}

func (w *pyWalker) classDefinition(s Symbol, n, whole cst.Node, decorators []cst.Node) {
	name, bases, body := n.Field("name"), n.Field("superclasses"), n.Field("body")
	s.Kind = Class
	for base := range bases.Children() {
		switch parent := typeName(base.Text()); {
		case base.Kind() == "keyword_argument", parent == "object", LastName(parent) == "Generic":
		default:
			s.Extends = append(s.Extends, parent)
			s.Flags |= when(LastName(parent) == "ABC" || LastName(parent) == "Protocol", Abstract) | when(strings.HasSuffix(parent, "TestCase"), Test)
		}
	}
	s.Flags |= when(strings.HasPrefix(name.Text(), "Test") && len(s.Extends) == 0, Test)
	defer w.leave(w.enter(w.declare(s, name, whole, docstring(body.First()))))
	defer func(outer bool) { w.inFunction = outer }(w.inFunction)
	w.inFunction = false
	w.typeParams(n)
	for _, decorator := range decorators {
		w.value(decorator)
	}
	w.children(bases)
	w.children(body)
}

func (w *pyWalker) function(s Symbol, n, whole cst.Node, decorators []cst.Node) {
	name, body, class := n.Field("name"), n.Field("body"), w.in
	isMethod := w.symbol(class).Kind == Class
	hasSelf := isMethod && !slices.ContainsFunc(decorators, func(d cst.Node) bool { return d.Text() == "staticmethod" })
	switch {
	case !isMethod:
		s.Kind = Function
	case name.Text() == "__init__":
		s.Kind = Constructor
	case s.Kind == "":
		s.Kind = Method
	}
	if s.Params = w.params(n.Field("parameters")); hasSelf && len(s.Params) > 0 && !s.Params[0].Rest {
		s.Params = s.Params[1:]
	}
	s.Type = w.code(n.Field("return_type"))
	s.Flags |= when(n.Has("async"), Async) | when(strings.HasPrefix(name.Text(), "test_"), Test)
	w.assigned[memberKey{class, name.Text()}] = true
	id := w.declare(s, name, whole, docstring(body.First()))

	defer w.leave(w.enter(id))
	defer func(class int, inFunction bool) { w.class, w.inFunction = class, inFunction }(w.class, w.inFunction)
	for _, decorator := range decorators {
		w.value(decorator)
		w.route(decorator, name.Text())
	}
	w.typeParams(n)
	w.yield(id, w.typ(n.Field("return_type")))
	if w.bindParams(n.Field("parameters"), hasSelf); isMethod {
		w.class = class
	}
	w.local, w.inFunction = true, true
	w.hoist(body)
	for statement := range body.Children() {
		if value := w.value(statement); statement.Kind() == "return_statement" && s.Type == "" {
			w.yield(id, constructed(value))
		}
	}
}

func (w *pyWalker) typeParams(n cst.Node) {
	for param := range n.Field("type_parameters").Children() {
		name, _, _ := strings.Cut(strings.TrimLeft(param.Text(), "*"), ":")
		w.bind(strings.TrimSpace(name), Unknown)
	}
}

// pyParamName returns the name in any form of parameter, with its stars.
func pyParamName(param cst.Node) cst.Node {
	if param.Kind() == "typed_parameter" {
		return param.First()
	}
	return param.Field("name").Or(param)
}

func (w *pyWalker) params(list cst.Node) (params []Param) {
	for n := range list.Children() {
		if name, value := pyParamName(n).Text(), n.Field("value"); !strings.HasSuffix(n.Kind(), "_separator") {
			params = append(params, Param{
				Name: strings.TrimLeft(name, "*"), Type: w.code(n.Field("type")), Default: w.oneLine(value.Text(), maxValueBytes),
				Optional: value.Exists(), Rest: strings.HasPrefix(name, "*"),
			})
		}
	}
	return params
}

// bindParams reads every annotation and default before it binds any name, as Python does.
func (w *pyWalker) bindParams(list cst.Node, hasSelf bool) {
	var values []Expr
	for n := range list.Children() {
		values = append(values, w.typ(n.Field("type")).or(w.value(n.Field("value"))))
	}
	for n := range list.Children() {
		name, value := pyParamName(n).Text(), values[0]
		if strings.HasPrefix(name, "*") {
			value = value.collection()
		} else if hasSelf {
			value = This
		}
		w.bind(strings.TrimLeft(name, "*"), value)
		values, hasSelf = values[1:], false
	}
}

// variable declares a module's or class's variable at its first assignment.
func (w *pyWalker) variable(name, assignment cst.Node) (id int, isNew bool) {
	key := memberKey{w.in, name.Text()}
	if w.assigned[key] {
		return None, false
	}
	w.assigned[key] = true
	s := Symbol{Kind: Variable, Type: w.code(assignment.Field("type")), Signature: name.Text()}
	switch parent := w.symbol(w.in); {
	case len(parent.Extends) > 0 && strings.HasSuffix(parent.Extends[len(parent.Extends)-1], "Enum") && name.Parent() == assignment:
		s.Kind = EnumMember
	case parent.Kind == Class:
		s.Kind = Field
	case LastName(s.Type) == "TypeAlias":
		s.Kind = Type
	case name.Text() == strings.ToUpper(name.Text()):
		s.Kind = Constant
	}
	if s.Type != "" {
		s.Signature += ": " + s.Type
	}
	s.Signature = w.withValue(s.Signature, assignment.Field("right").Text())
	statement := assignment
	if assignment.Parent().Kind() == "expression_statement" {
		statement = assignment.Parent()
	}
	w.expose(name.Text())
	return w.declare(s, name, statement, docstring(statement.Next())), true
}

// exportList notes the names in what is assigned or added to __all__.
func (w *pyWalker) exportList(n cst.Node) {
	if name, ok := pyString(n); ok {
		w.addExport(Export{Name: name, Local: name}, n.Start())
		return
	}
	for child := range n.Children() {
		w.exportList(child)
	}
}
