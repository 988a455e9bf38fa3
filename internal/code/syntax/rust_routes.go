package syntax

import (
	"strconv"

	"github.com/searchdocs/searchdocs/internal/code/syntax/cst"
)

// router returns the key of the router that a chain of calls builds on: a
// variable, a function's result, or the chain's own "Router::new()".
func (w *rustWalker) router(n cst.Node) string {
	for n.Field("function").Kind() == "field_expression" {
		n = n.Field("function").Field("value")
	}
	switch function := n.Field("function"); {
	case n.Kind() == "identifier":
		return w.routerKey(n.Text())
	case !function.Exists():
		return ""
	case function.Field("name").Text() == "new":
		return functionKey(w.symbol(w.in).Name) + strconv.Itoa(n.Start())
	default:
		return functionKey(function.Field("name").Or(function).Text())
	}
}

func (w *rustWalker) nameRouter(variable cst.Node, router string) {
	if len(w.routes.routes) > 0 {
		w.routes.mount(router, w.routerKey(variable.Text()), "")
	}
}

// routeCall reads axum's route, nest and merge.
func (w *rustWalker) routeCall(call cst.Node) {
	name, arguments := call.Field("function").Field("field"), call.Field("arguments")
	path, hasPath := unquote(arguments.First().Text())
	switch {
	case name.Text() == "nest" && hasPath, name.Text() == "merge":
		w.routes.mount(w.router(arguments.Last()), w.router(call), path)
	case name.Text() == "route" && hasPath:
		w.methodRouter(arguments.Last(), w.router(call), path)
	}
}

// methodRouter reads "get(a).post(b)".
func (w *rustWalker) methodRouter(call cst.Node, router, path string) {
	function := call.Field("function")
	if !function.Exists() {
		return
	}
	w.methodRouter(function.Field("value"), router, path)
	name := function.Field("field").Or(function.Field("name")).Or(function)
	if method := httpMethod(name.Text()); method != "" {
		handler := handlerName(call.Field("arguments").First().Text())
		w.addRoute(router, Endpoint{Method: method, Path: path, Handler: handler, Framework: "axum"}, name.Start())
	}
}
