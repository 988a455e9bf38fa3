package syntax

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

// mapping reads one of Spring's route annotations.
func (w *javaWalker) mapping(annotation cst.Node, handler string) {
	verb, ok := strings.CutSuffix(LastName(annotation.Field("name").Text()), "Mapping")
	if !ok || verb != "Request" && httpMethod(verb) == "" {
		return
	}
	methods := []string{httpMethod(verb)}
	if verb == "Request" {
		methods = orElse(annotationValues(annotation, "method"), anyMethod)
	}
	for _, prefix := range orElse(w.prefixes, "") {
		for _, path := range orElse(annotationValues(annotation, "value", "path"), "") {
			for _, method := range methods {
				e := Endpoint{Method: LastName(method), Path: joinRoute("/", joinRoute(prefix, path)), Handler: handler, Framework: "spring"}
				w.addRoute("", e, annotation.Start())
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
