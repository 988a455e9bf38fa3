package typescript

import (
	"iter"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// controllerRoutes reads the route decorators of a method of a NestJS controller.
func (w *walker) controllerRoutes(method cst.Node) {
	for decorator := range decoratorsOf(method) {
		name := decorator.Field("function").Text()
		e := model.Endpoint{Method: extract.HTTPMethod(name), Handler: method.Field("name").Text(), Framework: "nestjs"}
		if e.Method == "" || w.ImportOf(name) != "@nestjs/common" {
			continue
		}
		for _, prefix := range w.controllerPaths(method.Parent().Parent()) {
			for _, path := range extract.OrElse(w.paths(decorator.Field("arguments").First()), "") {
				e.Path = extract.JoinRoute("/", extract.JoinRoute(prefix, path))
				w.AddRoute("", e, decorator.Start())
			}
		}
	}
}

func (w *walker) controllerPaths(class cst.Node) []string {
	for decorator := range decoratorsOf(class) {
		if path := decorator.Field("arguments").First(); decorator.Field("function").Text() == "Controller" {
			if path.Kind() == "object" {
				path = jsnode.Property(path, "path")
			}
			return extract.OrElse(w.paths(path), "")
		}
	}
	return []string{""}
}

// decoratorsOf yields the expressions that decorate n. The grammars put them in n or before it.
func decoratorsOf(n cst.Node) iter.Seq[cst.Node] {
	return func(yield func(cst.Node) bool) {
		for prev := n.Prev(); prev.Kind() == "decorator" || prev.Kind() == "export" || prev.Kind() == "default" || prev.IsComment(); prev = prev.Prev() {
			if prev.Kind() == "decorator" && !yield(prev.First()) {
				return
			}
		}
		for child := n.Head(); child.Kind() == "decorator"; child = child.Next() {
			if !yield(child.First()) {
				return
			}
		}
	}
}
