package csharp

import (
	"iter"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func attributesOf(n cst.Node) iter.Seq[cst.Node] {
	return func(yield func(cst.Node) bool) {
		for list := n.Head(); strings.HasSuffix(list.Kind(), "attribute_list") || list.IsComment(); list = list.Next() {
			for attribute := range list.Child("attribute_list").Or(list).Children() { // it may stand in an #if
				if attribute.Kind() == "attribute" && !yield(attribute) {
					return
				}
			}
		}
	}
}

func attributeName(attribute cst.Node) string {
	return strings.TrimSuffix(model.LastName(attribute.Field("name").Text()), "Attribute")
}

func (w *walker) attributes(n cst.Node) {
	for attribute := range attributesOf(n) {
		w.attribute(attribute)
	}
}

// attribute notes the name as written, which may leave out its "Attribute" suffix.
func (w *walker) attribute(n cst.Node) {
	w.typ(n.Field("name"))
	for argument := range n.Child("attribute_argument_list").Children() {
		value := argument.Last()
		if value.Kind() == "assignment_expression" {
			value = value.Field("right")
		}
		w.value(value)
	}
}

// template returns the path that an attribute gives first, or by the name template.
func (w *walker) template(attribute cst.Node) (string, bool) {
	for argument := range attribute.Child("attribute_argument_list").Children() {
		isProperty := argument.Has("=") || argument.Last().Kind() == "assignment_expression"
		if !isProperty && (!argument.Has(":") || argument.First().Text() == "template") {
			return w.RoutePath(w.stringValue(argument.Last())), true
		}
	}
	return "", false
}

func (w *walker) stringValue(n cst.Node) model.String {
	switch n.Kind() {
	case "string_literal", "verbatim_string_literal", "raw_string_literal":
		return extract.Quoted(n.Text())
	case "identifier", "member_access_expression":
		return w.NamedString(n.Text(), n.Field("name").Or(n).Start())
	case "parenthesized_expression", "argument":
		return w.stringValue(n.Last())
	case "binary_expression":
		if n.Has("+") {
			return extract.Concat(w.stringValue(n.Field("left")), w.stringValue(n.Field("right")))
		}
	case "invocation_expression":
		if n.Field("function").Text() == "nameof" {
			return extract.Literal(model.LastName(n.Field("arguments").First().Text()))
		}
	case "interpolated_string_expression":
		var value model.String
		for part := range n.Children() {
			if part.Kind() == "string_content" {
				value = extract.Concat(value, extract.Literal(strings.NewReplacer("{{", "{", "}}", "}").Replace(part.Text())))
			} else if part.Kind() == "interpolation" {
				value = extract.Concat(value, w.stringValue(part.Nth(1)))
			}
		}
		return value
	}
	return extract.Computed(n.Text())
}

// routeTemplates returns what n's Route attributes say.
func (w *walker) routeTemplates(n cst.Node) (templates []string) {
	for attribute := range attributesOf(n) {
		if name := attributeName(attribute); name != "Route" && name != "RoutePrefix" {
			continue
		}
		if path, ok := w.template(attribute); ok {
			templates = append(templates, path)
		}
	}
	return templates
}

// actionRoutes reads the HttpGet and Route attributes of a controller's method.
func (w *walker) actionRoutes(n cst.Node, controller, action string) {
	add := func(method string, paths []string, at cst.Node) {
		tokens := strings.NewReplacer("[controller]", strings.TrimSuffix(controller, "Controller"), "[action]", strings.TrimSuffix(action, "Async"))
		for _, prefix := range extract.OrElse(w.prefixes, "") {
			for _, path := range extract.OrElse(paths, "") {
				if !extract.HasAnyPrefix(path, "/", "~/") {
					path = extract.JoinRoute(prefix, path)
				}
				path = extract.JoinRoute("/", tokens.Replace(strings.TrimPrefix(path, "~")))
				w.AddRoute("", model.Endpoint{Method: method, Path: path, Handler: action, Framework: "aspnet"}, at.Start())
			}
		}
	}
	templates, hasVerb := w.routeTemplates(n), false
	for attribute := range attributesOf(n) {
		verb, ok := strings.CutPrefix(attributeName(attribute), "Http")
		if !ok || extract.HTTPMethod(verb) == "" {
			continue
		}
		paths := templates
		if path, ok := w.template(attribute); ok {
			paths = []string{path}
		}
		add(extract.HTTPMethod(verb), paths, attribute)
		hasVerb = true
	}
	if !hasVerb && len(templates) > 0 {
		add(extract.AnyMethod, templates, n)
	}
}

// router returns the key of the variable or MapGroup call that a chain of calls builds on.
func (w *walker) router(n cst.Node) string {
	for range extract.MaxMounts {
		object, name := accessParts(n.Field("function"))
		if name.Text() == "MapGroup" {
			return "group" + strconv.Itoa(name.Start())
		}
		if !object.Exists() {
			break
		}
		n = object
	}
	return w.RouterKey(extract.HandlerName(n.Text()))
}

// mapCall reads the minimal API's MapGet and MapGroup.
func (w *walker) mapCall(call cst.Node) {
	object, name := accessParts(call.Field("function"))
	verb, ok := strings.CutPrefix(name.Text(), "Map")
	if !ok || verb != "Group" && extract.HTTPMethod(verb) == "" {
		return
	}
	arguments := call.Field("arguments")
	switch path := w.RoutePath(w.stringValue(arguments.First())); {
	case verb == "Group":
		w.Routes.Mount(w.router(call), w.router(object), path)
	case extract.Count(arguments) > 1:
		e := model.Endpoint{Method: extract.HTTPMethod(verb), Path: extract.JoinRoute("/", path), Handler: extract.HandlerName(arguments.Last().Text()), Framework: "aspnet"}
		w.AddRoute(w.router(object), e, name.Start())
	}
}
