package java

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// mapping reads one of Spring's route annotations.
func (w *walker) mapping(annotation cst.Node, handler string) {
	verb, ok := strings.CutSuffix(model.LastName(annotation.Field("name").Text()), "Mapping")
	if !ok || verb != "Request" && extract.HttpMethod(verb) == "" {
		return
	}
	methods := []string{extract.HttpMethod(verb)}
	if verb == "Request" {
		methods = extract.OrElse(annotationValues(annotation, "method"), extract.AnyMethod)
	}
	for _, prefix := range extract.OrElse(w.prefixes, "") {
		for _, path := range extract.OrElse(annotationValues(annotation, "value", "path"), "") {
			for _, method := range methods {
				e := model.Endpoint{Method: model.LastName(method), Path: extract.JoinRoute("/", extract.JoinRoute(prefix, path)), Handler: handler, Framework: "spring"}
				w.AddRoute("", e, annotation.Start())
			}
		}
	}
}

// annotationValues returns the strings, or names of constants, that an annotation gives for any of keys.
func annotationValues(annotation cst.Node, keys ...string) (values []string) {
	for argument := range annotation.Field("arguments").Children() {
		key, value := "value", argument
		if argument.Kind() == "element_value_pair" {
			key, value = argument.Field("key").Text(), argument.Field("value")
		}
		if !slices.Contains(keys, key) {
			continue
		}
		elements := []cst.Node{value}
		if value.Kind() == "element_value_array_initializer" {
			elements = slices.Collect(value.Children())
		}
		for _, element := range elements {
			values = append(values, strings.Trim(element.Text(), `"`))
		}
	}
	return values
}
