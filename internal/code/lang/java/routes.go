package java

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// mapping reads one of Spring's route annotations.
func (w *walker) mapping(annotation cst.Node, handler string) {
	verb, ok := strings.CutSuffix(model.LastName(annotation.Field("name").Text()), "Mapping")
	if !ok || verb != "Request" && extract.HTTPMethod(verb) == "" {
		return
	}
	var methods []string
	for _, method := range annotationValues(annotation, "method") {
		methods = append(methods, model.LastName(method.Text()))
	}
	methods = extract.OrElse(methods, cmp.Or(extract.HTTPMethod(verb), extract.AnyMethod))
	for _, prefix := range extract.OrElse(w.prefixes, "") {
		for _, path := range extract.OrElse(w.paths(annotation), "") {
			for _, method := range methods {
				e := model.Endpoint{Method: method, Path: extract.JoinRoute("/", extract.JoinRoute(prefix, path)), Handler: handler, Framework: "spring"}
				w.AddRoute("", e, annotation.Start())
			}
		}
	}
}

// paths returns the paths that a mapping annotation gives.
func (w *walker) paths(annotation cst.Node) (paths []string) {
	for _, value := range annotationValues(annotation, "value", "path") {
		paths = append(paths, w.RoutePath(w.stringValue(value)))
	}
	return paths
}

func (w *walker) stringValue(n cst.Node) model.String {
	switch n.Kind() {
	case "string_literal":
		return extract.Quoted(n.Text())
	case "identifier", "field_access":
		return w.NamedString(n.Text(), n.Field("field").Or(n).Start())
	case "parenthesized_expression":
		return w.stringValue(n.First())
	case "binary_expression":
		if n.Has("+") {
			return extract.Concat(w.stringValue(n.Field("left")), w.stringValue(n.Field("right")))
		}
	}
	return extract.Computed(n.Text())
}

// annotationValues returns what an annotation gives for any of keys.
func annotationValues(annotation cst.Node, keys ...string) (values []cst.Node) {
	for argument := range annotation.Field("arguments").Children() {
		key, value := "value", argument
		if argument.Kind() == "element_value_pair" {
			key, value = argument.Field("key").Text(), argument.Field("value")
		}
		if !slices.Contains(keys, key) {
			continue
		}
		if value.Kind() == "element_value_array_initializer" {
			values = slices.AppendSeq(values, value.Children())
		} else {
			values = append(values, value)
		}
	}
	return values
}
